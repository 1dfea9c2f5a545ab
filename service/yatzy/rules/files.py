"""Reading rule sets from TOML: the built-in ones, and an operator's house rules."""

import re
import tomllib
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from typing import Any

from marshmallow import ValidationError

from yatzy.errors import Refusal, SetupError, flatten, invalid, unknown
from yatzy.rules import slips
from yatzy.rules.category import LANGUAGES, Category, Names, Pattern
from yatzy.rules.format import PATTERN_KEYS, CategorySchema, RuleSetSchema, check_pattern, check_ruleset
from yatzy.rules.ruleset import MAX_CATEGORIES, Joker, RuleSet, UpperBonus

BUILTIN = Path(__file__).with_name("builtin")
DEFAULT_RULESET = "yatzy"
MAX_FILE_BYTES = 64 * 1024

Document = dict[str, Any]
Notify = Callable[[str], object]


def load_rulesets(
    house_rules: Path | None = None, notify: Notify = lambda notice: None
) -> dict[str, RuleSet]:
    """Every rule set by id, the default and its family first."""
    files = RuleFiles(house_rules, notify)
    rulesets = {name: files.load(name) for name in files.paths}
    return {
        name: rulesets[name] for name in sorted(rulesets, key=lambda n: not n.startswith(DEFAULT_RULESET))
    }


class RuleFiles:
    """The built-in files and those in a folder. Each is read when it is first needed.

    A bad file raises SetupError. `notify` hears of what is allowed, and yet may not be what was meant.
    """

    def __init__(self, house_rules: Path | None, notify: Notify) -> None:
        self.paths, self._notify = {path.stem: path for path in _files(BUILTIN, notify)}, notify
        self._builtin = self.paths.copy()
        for path in _files(house_rules, notify) if house_rules else ():
            self.paths[_new_id(path, self.paths)] = path
        self._loaded: dict[Path, tuple[RuleSet, Document]] = {}

    def load(self, name: str) -> RuleSet:
        return self._load(name, self.paths[name], ())[0]

    def load_file(self, path: Path) -> RuleSet:
        """A file from anywhere."""
        return self._load(_new_id(path, self._builtin), path, ())[0]

    def _load(self, name: str, path: Path, heirs: tuple[Path, ...]) -> tuple[RuleSet, Document]:
        if path not in self._loaded:
            try:
                self._loaded[path] = self._load_anew(name, path, heirs)
            except Refusal as refusal:
                key = repr(".".join(map(str, refusal.path)))[1:-1]  # one line, whatever a key holds
                raise SetupError(f"{path}: {key}: {refusal.detail}") from None
        return self._loaded[path]

    def _load_anew(self, name: str, path: Path, heirs: tuple[Path, ...]) -> tuple[RuleSet, Document]:
        own, parent, inherited = _read(path), None, Document()
        if (extends := own.pop("extends", None)) is not None:
            # A built-in comes first, and then a file in the same folder.
            beside = {other.stem.lower(): other for other in path.parent.glob("*.[tT][oO][mM][lL]")}
            known = self.paths | beside | self._builtin
            if extends not in known:
                raise invalid(unknown("rule set", extends, known), "extends")
            if known[extends] in (*heirs, path):
                raise invalid(f"{name} would extend itself.", "extends")
            parent, inherited = self._load(extends, known[extends], (*heirs, path))
        document = _extend(inherited, own)
        rules = _build(name, document)
        for notice in () if name in self._builtin else slips.review(rules, parent, own):
            self._notify(f"{path}: {notice}")
        return rules, document


def _new_id(path: Path, taken: Container[str]) -> str:
    if not (match := re.fullmatch(r"([a-z0-9][a-z0-9-]{0,63})\.toml", path.name.lower())):
        raise SetupError(f"{path}: name the file ID.toml, with an ID of up to 64 of a-z, 0-9 and '-'.")
    if match[1] in taken:
        raise SetupError(f"{path}: there is already a rule set {match[1]!r}. Rename the file.")
    return match[1]


def _files(directory: Path, notify: Notify) -> Iterator[Path]:
    """Those that are meant to be rule sets."""
    unread = []
    for path in sorted(directory.iterdir(), key=lambda path: path.stem):
        # Hidden entries are editors' lock files and the innards of a Kubernetes ConfigMap.
        if path.name.startswith("."):
            continue
        if path.name.lower().endswith((".toml", ".toml.txt")):
            yield path
        else:
            unread.append(repr(path.name + "/" * path.is_dir()))
    if unread:
        notify(
            f"{directory}: not read: {', '.join(unread)}. A rule set is a file ID.toml in this very folder."
        )


def _read(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SetupError(f"{path}: a rule set file is at most {MAX_FILE_BYTES} bytes.")
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise SetupError(f"{path}: the file is not UTF-8. Save it with that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path}: not valid TOML: {error}") from None
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    return _validate(RuleSetSchema(), document)


def _validate(schema: RuleSetSchema | CategorySchema, data: object, *path: str) -> Document:
    try:
        document: Document = schema.load(data)  # type: ignore[arg-type]
    except ValidationError as error:
        key, message = next(flatten(error.messages))
        raise invalid(message, *path, *key) from None
    return document


def _extend(parent: Document, own: Document) -> Document:
    """`own` laid over `parent`. Tables merge key by key; the name is not inherited."""
    merged = {**parent, "name": {}, **own}
    for table in ("upper_bonus", "joker"):
        if own.get(table) is not None and parent.get(table):
            merged[table] = parent[table] | own[table]
    categories = dict(parent.get("categories", {}))
    for name in merged.pop("remove", ()):
        if categories.pop(name, None) is None:
            raise invalid(unknown("category", name, categories), "remove")
    schema = CategorySchema()
    for name, table in own.get("categories", {}).items():
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            raise invalid("An id is up to 40 of a-z, 0-9 and '_', from a letter.", "categories", name)
        categories = _change(categories, name, _validate(schema, table, "categories", name))
    return {**merged, "categories": categories}


def _change(categories: Document, name: str, changes: Document) -> Document:
    """`categories` with one of them changed, moved or added."""
    has_pattern = changes.keys() & PATTERN_KEYS
    # Fixed points for any dice are far more likely a misspelt id than a new category.
    if name not in categories and not has_pattern and changes.get("points") not in ("all", "matched"):
        hint = unknown("category", name, categories)
        raise invalid(f'{hint} A new one needs a pattern, or points = "all".', "categories", name)
    replaced = (*PATTERN_KEYS, "same_face") if has_pattern else ()
    kept = {key: value for key, value in categories.get(name, {}).items() if key not in replaced}
    after = changes.pop("after", None)
    categories = {**categories, name: kept | changes}
    if after is None:
        return categories
    order = [other for other in categories if other != name]
    if after not in order:
        raise invalid(unknown("category", after, order), "categories", name, "after")
    order.insert(order.index(after) + 1, name)
    return {other: categories[other] for other in order}


def _names(given: Names, default: str) -> Names:
    fallback = given.get("en") or next(iter(given.values()), default)
    return {language: given.get(language, fallback) for language in LANGUAGES}


def _frozen(table: Document) -> Document:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _build(name: str, document: Document) -> RuleSet:
    settings = dict(document)
    tables, bonus, joker = (settings.pop(key, None) for key in ("categories", "upper_bonus", "joker"))
    if not 1 <= len(tables) <= MAX_CATEGORIES:
        raise invalid(f"A card has 1 to {MAX_CATEGORIES} categories, not {len(tables)}.", "categories")
    categories = []
    for category, table in tables.items():
        pattern = _frozen(table)
        names = _names(pattern.pop("name", {}), category)
        check_pattern(pattern, "categories", category)
        categories.append(Category(category, names, Pattern(**pattern)))
    for key, table, required in ("upper_bonus", bonus, UpperBonus._fields), ("joker", joker, ("category",)):
        if table is not None and (missing := [field for field in required if field not in table]):
            raise invalid("Missing data for required field.", key, missing[0])
    rules = RuleSet(
        id=name,
        names=_names(settings.pop("name"), name),
        categories=tuple(sorted(categories, key=lambda category: category.section != "upper")),
        upper_bonus=UpperBonus(**bonus) if bonus else None,
        joker=Joker(**_frozen(joker)) if joker else None,
        **settings,
    )
    check_ruleset(rules)
    return rules
