"""*Custom* rule sets, which come in a request and need no file. Their id holds the rules:

    yatzy_1Zc0Y0JPEBmJ8...    the base, the version, and in base64url a CRC-32 and a MessagePack array

The array has the base's revision, what differs from the base, and the card's order if that differs too.
Clients store ids, so what one means never changes. Nothing is compressed, since zlib's output differs
between its versions, and so that decoding costs no more than an id is long.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import msgspec

from yatzy.errors import Code, Refusal, invalid, unknown
from yatzy.rules import sealing, slips
from yatzy.rules.documents import Document, as_document, build, extend, inherited, revision_of, validate
from yatzy.rules.format import RULESET_ID
from yatzy.rules.ruleset import RuleSet

MAX_ID_LENGTH = 3000  # which leaves room in a request line of 4 KiB
AS_A_FILE = (
    "An operator can install it as a house rule: a file ID.toml with these keys in YATZY_RULESETS_DIR."
)

_VERSION = "1"
_NO_BASE = "custom"
_ID = re.compile(rf"({RULESET_ID})_([0-9])([A-Za-z0-9_-]*)")
# An id has a key's place in this list, so new keys go at its end.
_KEYS = (
    "name", "description", "family", "faces", "dice", "rolls", "order", "declared_by", "saving",
    "upper_bonus.threshold", "upper_bonus.points",
    "joker.category", "joker.tiers", "joker.when", "joker.scores_upper", "joker.extra_bonus",
    "joker.extra_bonus_in",
    "face", "groups", "straight", "run", "ranking", "same_face", "sum", "points", "plus",
    "served", "wins_if_served", "requires",
)  # fmt: skip
_KEY_AT = dict(enumerate(_KEYS))
_SETTINGS = ""  # in place of a category id, for the rule set's own keys

_Parts: TypeAlias = dict[str, Document]
"""A document as flat tables: the settings, and then each category."""


class _Contents(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    revision: bytes  # empty if there is no base
    changes: dict[str, dict[int, Any] | None]  # to each part. None removes a part or a key.
    card: list[int]  # each category's place among the sorted ids, unless `_usual_card` is right


class Draft(NamedTuple):
    """A custom rule set, and what its document did that may not have been meant."""

    rules: RuleSet
    notices: list[str]


def is_custom(ruleset: str) -> bool:
    """A file's id has no underscore."""
    return _ID.fullmatch(ruleset) is not None


def from_document(data: Document, files: Mapping[str, RuleSet]) -> Draft:
    """For the keys of a rule file. It may also extend a custom rule set."""
    own, parent, base = validate(_without_blanks(data)), None, None
    if (extends := own.pop("extends", None)) is not None:
        try:
            parent, base = _read(extends, files) if is_custom(extends) else (_file(extends, files),) * 2
        except Refusal as refusal:
            raise refusal.at("extends") from None
    rules = build(_NO_BASE, "request", extend(as_document(parent) if parent else {}, own))
    notices = [*slips.review(rules, parent, own)]
    if len(name := _id_of(rules, base)) > MAX_ID_LENGTH:
        detail = f"These rules need an id of {len(name):,} characters, and the limit is {MAX_ID_LENGTH:,}."
        raise Refusal(Code.LIMIT_EXCEEDED, f"{detail} Shorten the names, or extend a rule set. {AS_A_FILE}")
    return Draft(from_id(name, files), notices)  # as every other replica will read it


def from_id(name: str, files: Mapping[str, RuleSet]) -> RuleSet:
    return _read(name, files)[0]


def _without_blanks(table: Any, key: str = "", depth: int = 4) -> Any:
    """As in any request, null and an empty list mean absent. Not so for `tiers`, or a whole category."""
    if type(table) is not dict or not depth:
        return table
    return {
        inner: _without_blanks(value, inner, depth - 1)
        for inner, value in table.items()
        if key == "categories" or (value is not None and (value != [] or inner == "tiers"))
    }


def _file(name: str, files: Mapping[str, RuleSet]) -> RuleSet:
    if name not in files:
        raise invalid(unknown("rule set", name, files), "ruleset")
    return files[name]


# Writing


def _parts(document: Document) -> _Parts:
    settings = dict(document)
    categories = settings.pop("categories", {})
    for table in "upper_bonus", "joker":
        settings |= {f"{table}.{key}": value for key, value in settings.pop(table, {}).items()}
    return {_SETTINGS: settings, **categories}


def _parts_of_base(base: RuleSet | None) -> _Parts:
    return _parts(inherited(as_document(base)) if base else {})


def _usual_card(before: _Parts, after: _Parts) -> list[str]:
    """The base's order, with new categories last."""
    return [name for name in (*before, *sorted(after.keys() - before)) if name in after and name != _SETTINGS]


def _id_of(rules: RuleSet, base: RuleSet | None) -> str:
    before, after = _parts_of_base(base), _parts(as_document(rules))
    changes: dict[str, dict[int, Any] | None] = dict.fromkeys(before.keys() - after)
    for name, new in after.items():
        old = before.get(name, {})
        changed = {_KEYS.index(key): new.get(key) for key in old | new if old.get(key) != new.get(key)}
        if changed or name not in before:
            changes[name] = changed
    is_usual = _usual_card(before, after) == [*rules.index]
    card = [] if is_usual else [*map(sorted(rules.index).index, rules.index)]
    revision = bytes.fromhex(revision_of(base)) if base else b""
    return seal(base.id if base else _NO_BASE, _pack(_Contents(revision, changes, card)))


def _pack(contents: _Contents) -> bytes:
    return msgspec.msgpack.encode(_sorted(msgspec.structs.astuple(contents)))


def _sorted(value: Any) -> Any:
    """msgspec sorts only keys that are strings."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [*map(_sorted, value)] if isinstance(value, tuple) else value


def seal(base: str, packed: bytes) -> str:
    return f"{base}_{_VERSION}{sealing.seal(base, packed)}"


# Reading. Anyone can make up an id, so its rules get all the checks of a file's.


def _refuse(detail: str) -> Refusal:
    return Refusal(Code.UNKNOWN_RULESET, detail, "ruleset")


def unseal(name: str) -> tuple[str, bytes]:
    """The base's id and the packed contents. It is quick, and refuses what was cut short or mistyped."""
    if len(name) > MAX_ID_LENGTH or not (match := _ID.fullmatch(name)):
        raise _refuse(f"A custom rule set's id has at most {MAX_ID_LENGTH:,} characters.")
    base, version, text = match.groups()
    if version != _VERSION or (packed := sealing.unseal(base, text)) is None:
        cause = "is cut short or mistyped" if version == _VERSION else "is mistyped, or from a later release"
        raise _refuse(f"This is not the id of a rule set. If it is a custom one's, it {cause}.")
    return base, packed


def _read(name: str, files: Mapping[str, RuleSet]) -> tuple[RuleSet, RuleSet | None]:
    """The rules, and their base."""
    base_id, packed = unseal(name)
    try:
        msgspec.msgpack.decode(packed, type=msgspec.Raw)  # finds a false length, without making room for it
        contents = msgspec.msgpack.decode(packed, type=_Contents)
    except (ValueError, RecursionError):
        raise _refuse("This id does not hold rules.") from None
    base = _base(base_id, contents.revision, files) if contents.revision else None
    try:
        return build(name, "request", validate(_document(_parts_of_base(base), contents))), base
    except Refusal as refusal:
        raise _refuse(f"This id holds rules that are not valid: {refusal}") from None


def _base(name: str, revision: bytes, files: Mapping[str, RuleSet]) -> RuleSet:
    if name not in files:
        raise _refuse(f"This id extends the rule set {name!r}, which is not here.")
    if revision_of(files[name]) != revision.hex():
        detail = f"This id extends the rule set {name!r}, whose rules have changed since it was made."
        raise _refuse(f"{detail} Send its document again for a new id.")
    return files[name]


def _document(before: _Parts, contents: _Contents) -> Document:
    parts = dict(before)
    for name, changed in contents.changes.items():
        if changed is None:
            parts.pop(name, None)
        else:
            table = parts.get(name, {}) | {_KEY_AT.get(at, str(at)): value for at, value in changed.items()}
            parts[name] = {key: value for key, value in table.items() if value is not None}
    document: Document = {}
    for key, value in parts.get(_SETTINGS, {}).items():
        table_name, _, inner = key.rpartition(".")
        (document.setdefault(table_name, {}) if table_name else document)[inner] = value
    card = _usual_card(before, parts)
    return document | {"categories": {name: parts[name] for name in _ordered(card, contents.card)}}


def _ordered(card: list[str], places: list[int]) -> Iterable[str]:
    if places and sorted(places) != [*range(len(card))]:
        raise invalid("The card's order does not fit its categories.")
    return map(sorted(card).__getitem__, places) if places else card
