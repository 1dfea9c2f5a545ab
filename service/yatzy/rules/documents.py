"""Between a rule set and its *document*, which has the keys of a rule file as plain values."""

import hashlib
import re
from dataclasses import MISSING, fields
from typing import Any, TypeAlias

import msgspec
from marshmallow import Schema, ValidationError

from yatzy.errors import clip, flatten, invalid, unknown
from yatzy.rules.category import Category, Pattern
from yatzy.rules.checks import PATTERN_KEYS, check_ruleset
from yatzy.rules.format import CATEGORY_ID, CategorySchema, RuleSetSchema
from yatzy.rules.joker import Joker
from yatzy.rules.order import as_order
from yatzy.rules.ruleset import MAX_CATEGORIES, Origin, RuleSet, UpperBonus

Document: TypeAlias = dict[str, Any]

NOT_INHERITED = ("name", "description")
_NOT_RULES = (*NOT_INHERITED, "family", "faces")
_RULESET, _CATEGORY = RuleSetSchema(), CategorySchema()


def validate(data: object) -> Document:
    """The document, if each value on its own is allowed."""
    document = _load(_RULESET, data)
    tables = document["categories"] = dict(document.get("categories", {}))
    _require_count(len(tables), fewest=0)
    for name, table in tables.items():
        if not isinstance(name, str) or not re.fullmatch(CATEGORY_ID, name):
            detail = "An id is up to 40 of a-z, 0-9 and '_', from a letter."
            raise invalid(detail, "categories", clip(str(name)))
        tables[name] = _load(_CATEGORY, table, "categories", name)
    return document


def _load(schema: Schema, data: Any, *path: str) -> Document:
    try:
        document: Document = schema.load(data)
    except ValidationError as error:
        key, message = next(flatten(error.messages))
        raise invalid(message, *path, *key) from None
    return document


def _require_count(categories: int, fewest: int = 1) -> None:
    if not fewest <= categories <= MAX_CATEGORIES:
        raise invalid(f"A card has 1 to {MAX_CATEGORIES} categories, not {categories}.", "categories")


def inherited(parent: Document) -> Document:
    return {key: value for key, value in parent.items() if key not in NOT_INHERITED}


def extend(parent: Document, own: Document) -> Document:
    """`own` laid over `parent`. Tables merge key by key."""
    merged = inherited(parent) | own
    for table in ("upper_bonus", "joker"):
        if own.get(table) is not None and parent.get(table):
            merged[table] = parent[table] | own[table]
    if (joker := own.get("joker")) and joker.get("when") == "never":
        # The parent's tiers go with its joker.
        merged["joker"] = merged["joker"] | {"tiers": joker.get("tiers", ())}
    categories = dict(parent.get("categories", {}))
    for name in merged.pop("remove", ()):
        if categories.pop(name, None) is None:
            raise invalid(unknown("category", name, categories), "remove")
    for name, table in own["categories"].items():
        categories = _change(categories, name, table)
    if "order" not in own and isinstance(order := merged.get("order"), tuple):
        tiers = (tuple(name for name in tier if name in categories) for tier in order)
        merged["order"] = tuple(filter(None, tiers))
    return merged | {"categories": categories}


def _change(categories: Document, name: str, changes: Document) -> Document:
    """`categories` with one of them changed, moved or added."""
    has_pattern = changes.keys() & PATTERN_KEYS
    # Fixed points for any dice are far more likely a misspelt id than a new category.
    is_complete = has_pattern or changes.get("sum") or changes.get("points") in ("all", "matched")
    if name not in categories and not is_complete:
        hint = unknown("category", name, categories)
        raise invalid(f'{hint} A new one needs a pattern, or points = "all".', "categories", name)
    replaced = (*PATTERN_KEYS, "same_face", "sum") if has_pattern else ()
    table = {key: value for key, value in categories.get(name, {}).items() if key not in replaced} | changes
    after = table.pop("after", None)
    categories = {**categories, name: table}
    if after is None:
        return categories
    order = [other for other in categories if other != name]
    if after not in order:
        raise invalid(unknown("category", after, order), "categories", name, "after")
    order.insert(order.index(after) + 1, name)
    return {other: categories[other] for other in order}


def build(name: str, origin: Origin, document: Document) -> RuleSet:
    """From a valid document that extends nothing."""
    settings = {key: value for key, value in document.items() if value is not None}
    tables, bonus, joker = (settings.pop(key, None) for key in ("categories", "upper_bonus", "joker"))
    _require_count(len(tables))
    for key, table, required in ("upper_bonus", bonus, UpperBonus._fields), ("joker", joker, ("category",)):
        if table is not None and (missing := [field for field in required if field not in table]):
            raise invalid(f"Missing, and there is no {key} to inherit it from.", key, missing[0])
    categories = [_category(*each) for each in tables.items()]
    categories.sort(key=lambda category: category.section != "upper")
    rules = RuleSet(
        id=name,
        origin=origin,
        order=as_order(settings.pop("order", "free"), categories),
        categories=tuple(categories),
        upper_bonus=UpperBonus(**bonus) if bonus else None,
        joker=Joker(**joker | {"tiers": tuple(joker.get("tiers", ()))}) if joker else None,
        **settings,
    )
    check_ruleset(rules)
    return rules


def _category(name: str, table: Document) -> Category:
    of_pattern = {each.name for each in fields(Pattern)}
    pattern = Pattern(**{key: table[key] for key in table.keys() & of_pattern})
    return Category(name, pattern, **{key: table[key] for key in table.keys() - of_pattern})


def as_document(rules: RuleSet) -> Document:
    """The shortest one that extends nothing. It leaves out defaults, so a new key changes no old document."""
    document = _stated(rules, but=("id", "origin"))
    document["categories"] = {
        each.id: _stated(each.pattern) | _stated(each, but=("id", "pattern")) for each in rules.categories
    }
    if rules.upper_bonus:
        document["upper_bonus"] = rules.upper_bonus._asdict()
    if rules.joker:
        document["joker"] = _stated(rules.joker)
    return document


def _stated(part: Any, but: tuple[str, ...] = ()) -> Document:
    defaults: Document = {each.name: {} if each.default is MISSING else each.default for each in fields(part)}
    return {
        key: value for key in defaults if key not in but and (value := getattr(part, key)) != defaults[key]
    }


def revision_of(rules: RuleSet) -> str:
    """A digest of all that affects play, which names and labels do not. It is the same in every release."""

    def rules_in(table: Document) -> Document:
        return {key: value for key, value in table.items() if key not in _NOT_RULES}

    document = as_document(rules)
    document["categories"] = [(name, rules_in(table)) for name, table in document["categories"].items()]
    return hashlib.sha256(msgspec.msgpack.encode(rules_in(document), order="sorted")).hexdigest()[:12]
