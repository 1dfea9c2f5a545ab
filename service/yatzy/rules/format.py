"""What a rule set file may say, and the combinations that the engine would not solve exactly."""

import unicodedata
from typing import Any

from marshmallow import Schema, ValidationError, fields, pre_load
from marshmallow.validate import Length, OneOf, Range

from yatzy.errors import invalid, unknown
from yatzy.rules.bits import members
from yatzy.rules.category import LANGUAGES
from yatzy.rules.dice import MAX_DICE
from yatzy.rules.ruleset import MAX_POINTS, MAX_ROLLS, RuleSet

PATTERN_KEYS = ("face", "groups", "straight", "run")


def _integer(low: int, high: int) -> fields.Integer:
    return fields.Integer(strict=True, validate=Range(low, high))


def _choice(*choices: str) -> fields.Raw:
    return fields.Raw(validate=OneOf(choices))  # which lists the choices for a value of any type


class Flag(fields.Boolean):
    """True or false, and nothing that only resembles them."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
        if type(value) is not bool:
            raise ValidationError("Must be true or false.")
        return value


class _Name(fields.Field[dict[str, str]]):
    """One string for every language, or a table of them."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> dict[str, str]:
        names = value if isinstance(value, dict) else {"en": value}
        for language, name in names.items():
            if language not in LANGUAGES:
                raise ValidationError(unknown("language", language, LANGUAGES))
            if not isinstance(name, str) or not 1 <= len(name.strip()) <= 80:
                raise ValidationError("A name is a string of 1 to 80 characters.")
        return {language: unicodedata.normalize("NFC", name.strip()) for language, name in names.items()}


class _Points(fields.Field[int | str]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int | str:
        if value in ("matched", "all") or (type(value) is int and 1 <= value <= MAX_POINTS):
            return value  # type: ignore[no-any-return]
        raise ValidationError(f'Must be "matched", "all" or an integer from 1 to {MAX_POINTS}.')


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
    error_messages = {"type": "Must be a table."}  # noqa: RUF012

    @pre_load
    def refuse_unknown_keys(self, data: Any, **kwargs: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in self.fields:
                raise ValidationError(unknown("key", key, self.fields), key)
        return data


class CategorySchema(_Table):
    name = _Name()
    after = fields.String()
    face = _integer(1, 6)
    groups = fields.List(_integer(1, MAX_DICE), validate=Length(1, MAX_DICE))
    straight = fields.List(_integer(1, 6), validate=Length(1, 6))
    run = _integer(2, 6)
    same_face = Flag()
    points = _Points()


class UpperBonusSchema(_Table):
    threshold = _integer(1, MAX_POINTS)
    points = _integer(1, MAX_POINTS)


class JokerSchema(_Table):
    category = fields.String()
    tiers = fields.List(_choice("own", "upper", "lower", "fixed"), validate=Length(max=4))
    when = _choice("own-filled", "always")
    scores_upper = Flag()
    extra_bonus = _integer(0, MAX_POINTS)
    extra_bonus_in = _choice("any", "own")


class RuleSetSchema(_Table):
    extends = fields.String()
    name = _Name()
    dice = _integer(2, MAX_DICE)
    rolls = _integer(1, MAX_ROLLS)
    order = _choice("free", "forced", "half-forced")
    declared_by = _OrFalse(_choice("player", "opponent"), '"player" or "opponent"')
    saving = Flag()
    upper_bonus = _OrFalse(fields.Nested(UpperBonusSchema), "a table of threshold and points")
    joker = _OrFalse(fields.Nested(JokerSchema), "a table that names its category")
    remove = fields.List(fields.String())
    categories = fields.Dict()


def check_pattern(pattern: dict[str, Any], *path: str) -> None:
    kinds = [key for key in PATTERN_KEYS if key in pattern]
    if len(kinds) > 1:
        raise invalid(f"A category has one pattern, not both {kinds[0]} and {kinds[1]}.", *path, kinds[1])
    if pattern.get("same_face") and kinds != ["groups"]:
        raise invalid("Only groups can share a face.", *path, "same_face")
    if "face" in pattern and pattern.get("points", "matched") != "matched":
        raise invalid("An upper category scores the sum of its face.", *path, "points")
    if len(straight := pattern.get("straight", ())) != len(set(straight)):
        raise invalid("A straight names each face once.", *path, "straight")


def check_ruleset(rules: RuleSet) -> None:
    for i, category in enumerate(rules.categories):
        if not any(points[i] for points in rules.points.values()):
            raise invalid(f"No roll of {rules.dice} dice fits this category.", "categories", category.id)
        if (face := category.pattern.face) and next(members(rules.own(face))) != i:
            raise invalid(f"Face {face} already has its upper category.", "categories", category.id, "face")
    if rules.saving and rules.declared_by:
        raise invalid("Declaring cannot be combined with saving.", "declared_by")
    if joker := rules.joker:
        if joker.category not in rules.index:
            raise invalid(unknown("category", joker.category, rules.index), "joker", "category")
        if not rules.joker_category & rules.yatzy:
            raise invalid(f"{joker.category} must have groups = [{rules.dice}].", "joker", "category")
        if rules.order != "free" or rules.declared_by:
            raise invalid("Jokers cannot be combined with a fixed or declared order.", "joker")
        if rules.saving:
            raise invalid("Jokers cannot be combined with saving.", "joker")
    if rules.upper_bonus and not rules.bonus_in_reach(0, 0):
        most = rules.upper_headroom[0]
        detail = f"The upper section holds at most {most}. Lower the threshold, or set upper_bonus = false."
        raise invalid(detail, "upper_bonus", "threshold")
