"""What a rule file may say. Each value is checked alone here, and brought to one form."""

import re
import unicodedata
from typing import Any

from marshmallow import Schema, ValidationError, fields, pre_load
from marshmallow.validate import Length, OneOf, Range

from yatzy.errors import clip, unknown
from yatzy.rules.dice import FACES, MAX_DICE, Faces
from yatzy.rules.language import ENGLISH, LANGUAGE_PATTERN
from yatzy.rules.order import NAMED_ORDERS, Order
from yatzy.rules.ruleset import MAX_CATEGORIES, MAX_POINTS, MAX_ROLLS

RULESET_ID = r"[a-z0-9][a-z0-9-]{0,63}"
CATEGORY_ID = r"[a-z][a-z0-9_]{0,39}"
MAX_STRAIGHTS = 20


def _integer(low: int, high: int) -> fields.Integer:
    return fields.Integer(strict=True, validate=Range(low, high))


def _choice(*choices: str) -> fields.Raw:
    return fields.Raw(validate=OneOf(choices))  # which lists the choices for a value of any type


def _string(value: object, what: str, longest: int) -> str:
    text = unicodedata.normalize("NFC", value.strip()) if isinstance(value, str) else ""
    if not 1 <= len(text) <= longest or re.search(r"[\ud800-\udfff]", text):  # half a character is none
        raise ValidationError(f"A {what} is a string of 1 to {longest} characters.")
    return text


class Flag(fields.Boolean):
    """True or false, and nothing that only resembles them."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if type(value) is not bool:
            raise ValidationError("Must be true or false.")
        return value


def _text(what: str, longest: int) -> fields.Function:
    """One string for every language, or a table of them."""

    def read(value: object) -> dict[str, str]:
        text = {}
        for tag, words in (value if isinstance(value, dict) else {ENGLISH: value}).items():
            if not isinstance(tag, str) or not re.fullmatch(LANGUAGE_PATTERN, tag):
                raise ValidationError(f"{clip(str(tag))!r} is not a language tag, such as en, da or pt-BR.")
            if tag.lower() in text:
                raise ValidationError(f"The language {tag} is given twice.")
            text[tag.lower()] = _string(words, what, longest)
        return text

    return fields.Function(deserialize=read)


def _family(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(RULESET_ID, value):
        raise ValidationError("Must be up to 64 of a-z, 0-9 and '-'.")
    return value


def _labels(value: object) -> tuple[str, ...]:
    labels = tuple(_string(each, "label", 16) for each in value) if isinstance(value, list | tuple) else ()
    if not len(labels) == len(set(labels)) == len(FACES):
        raise ValidationError("Must be six different labels, for the faces from 1 to 6.")
    return labels


def _points(value: Any) -> Any:
    if value in ("matched", "all") or (type(value) is int and 1 <= value <= MAX_POINTS):
        return value
    raise ValidationError(f'Must be "matched", "all" or an integer from 1 to {MAX_POINTS}.')


_SIZES = fields.List(_integer(1, MAX_DICE), validate=Length(1, MAX_DICE))
_STRAIGHT = fields.List(_integer(1, 6), validate=Length(1, 6))
_STRAIGHTS = fields.List(_STRAIGHT, validate=Length(1, MAX_STRAIGHTS))


def _groups(value: object) -> tuple[int, ...]:
    sizes: Any = _SIZES.deserialize(value)
    return tuple(sorted(sizes, reverse=True))


def _straights(value: object) -> tuple[Faces, ...]:
    has_several = isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple)
    straights: Any = _STRAIGHTS.deserialize(value) if has_several else [_STRAIGHT.deserialize(value)]
    if any(len(faces) != len(set(faces)) for faces in straights):
        raise ValidationError("A straight names each face once.")
    return tuple(sorted({tuple(sorted(faces)) for faces in straights}))


def _order(value: object) -> Order:
    if isinstance(value, str) and value in NAMED_ORDERS:
        return value
    if not isinstance(value, list | tuple) or not 1 <= len(value) <= MAX_CATEGORIES:
        raise ValidationError(f"Must be one of: {', '.join(NAMED_ORDERS)}, or a list of all the categories.")
    tiers = [item if isinstance(item, list | tuple) else [item] for item in value]
    for index, tier in enumerate(tiers):
        if not tier or not all(isinstance(name, str) for name in tier):
            raise ValidationError({index: ["Must be a category id, or a list of ids to play in any order."]})
    return tuple(map(tuple, tiers))


class _OrFalse(fields.Field[Any]):
    """A setting that `false` turns off, since TOML has no null. `true` would not say which kind is meant."""

    def __init__(self, field: fields.Field[Any], choices: str) -> None:
        super().__init__()
        self._field, self._choices = field, choices

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if value is True:
            raise ValidationError(f"Must be {self._choices}, or false. true does not say enough.")
        return None if value is False else self._field.deserialize(value)


class _Table(Schema):
    shape = "Must be a table."

    @pre_load
    def refuse_unknown_keys(self, data: Any, **kwargs: Any) -> Any:
        if not isinstance(data, dict):
            raise ValidationError(self.shape)
        for key in data:
            if key not in self.fields:
                raise ValidationError(unknown("key", str(key), self.fields), clip(str(key)))
        return data


class CategorySchema(_Table):
    shape = "Must be a table of keys, such as { points = 50 }. To drop a category, list it in `remove`."
    name = _text("name", 80)
    after = fields.String()
    face = _integer(1, 6)
    groups = fields.Function(deserialize=_groups)
    straight = fields.Function(deserialize=_straights)
    run = _integer(2, 6)
    ranking = _choice("poker")
    same_face = Flag()
    sum = _OrFalse(_integer(2, MAX_DICE * 6), "a number")
    points = fields.Function(deserialize=_points)
    plus = _integer(0, MAX_POINTS)
    served = _integer(0, MAX_POINTS)
    wins_if_served = Flag()
    requires = _OrFalse(fields.String(), "a category id")


class UpperBonusSchema(_Table):
    shape = "Must be a table of keys, such as { threshold = 63, points = 50 }, or false."
    threshold = _integer(1, MAX_POINTS)
    points = _integer(1, MAX_POINTS)


class JokerSchema(_Table):
    shape = 'Must be a table of keys, such as { category = "yatzy" }, or false.'
    category = fields.String()
    tiers = fields.List(_choice("own", "upper", "lower", "fixed"), validate=Length(max=4))
    when = _choice("own-filled", "always", "never")
    scores_upper = Flag()
    extra_bonus = _integer(0, MAX_POINTS)
    extra_bonus_in = _choice("any", "own")


class RuleSetSchema(_Table):
    extends = fields.String()
    name = _text("name", 80)
    description = _text("description", 500)
    family = fields.Function(deserialize=_family)
    dice = _integer(2, MAX_DICE)
    faces = _OrFalse(fields.Function(deserialize=_labels), "six labels")
    rolls = _integer(1, MAX_ROLLS)
    order = fields.Function(deserialize=_order)
    declared_by = _OrFalse(_choice("player", "opponent"), '"player" or "opponent"')
    saving = Flag()
    upper_bonus = _OrFalse(fields.Nested(UpperBonusSchema), "a table of threshold and points")
    joker = _OrFalse(fields.Nested(JokerSchema), "a table that names its category")
    remove = fields.List(fields.String())
    categories = fields.Dict(error_messages={"invalid": "Must be a mapping from category ids to their keys."})
