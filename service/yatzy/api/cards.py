"""Cards and turns, between their JSON and the core's types. The core checks all but their shape."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from yatzy.api.reading import as_object, without_nulls
from yatzy.errors import Refusal, clip, invalid, lookalike, unknown, within
from yatzy.rules.faults import MAX_FAULTS, of_other_rules, of_turns
from yatzy.rules.game import Roll, Turn
from yatzy.rules.ruleset import RuleSet, not_written
from yatzy.rules.scorecard import Scorecard

_FIELDS = dict.fromkeys(("ruleset", "scores", "extra_bonus", "saved_rolls")).keys()


def read_card(rules: RuleSet, fields: Any) -> Scorecard:
    """Null is an empty card. One that is refused is told every fault."""
    if fields is None:
        return Scorecard(rules)
    if type(fields) is not dict:
        raise invalid("Must be an object.", "scorecard")
    if (named := fields.get("ruleset")) is not None and named != rules.id:
        # By these rules, its other faults would be no faults.
        not_text = invalid("Must be a rule set id.", "scorecard", "ruleset")
        raise of_other_rules(named, rules.id) if type(named) is str else not_text
    bonus, saved = fields.get("extra_bonus"), fields.get("saved_rolls")
    try:
        card = Scorecard(
            rules, fields.get("scores"), 0 if bonus is None else bonus, 0 if saved is None else saved
        )
        if fields.keys() <= _FIELDS:
            return card
        faults: tuple[Refusal, ...] = ()
    except Refusal as refusal:
        faults = refusal.errors
    strays = (
        invalid(_why_no_field(rules, key), "scorecard", clip(key)) for key in fields if key not in _FIELDS
    )
    first, *others = islice(chain(strays, faults), MAX_FAULTS)
    raise first.along_with(others)


def _why_no_field(rules: RuleSet, key: str) -> str:
    if key in rules.index:
        return 'Points go under "scores".'
    return (not lookalike(key, _FIELDS) and not_written(key)) or unknown("field", key, _FIELDS)


def card_json(card: Scorecard) -> dict[str, Any]:
    return {
        "ruleset": card.ruleset,
        "scores": {name: card.scores[name] for name in card.rules.ids(card.filled)},
        "extra_bonus": card.extra_bonus,
        "saved_rolls": card.saved_rolls,
    }


def read_turns(card: Scorecard, turns: Any) -> Iterator[Turn]:
    """Those after the card. One at a time, so that the first with any kind of fault is the one refused."""
    if type(turns) is not list or len(turns) > card.turns_left:
        raise of_turns(card.turns_left)
    for index, turn in enumerate(turns):
        with within("turns", index):
            fields = without_nulls(as_object(turn, Turn.__struct_fields__))
            if type(rolls := fields.get("rolls", [])) is list:
                rolls = [_read_roll(*each) for each in enumerate(rolls)]
        yield Turn(**{"category": None, **fields, "rolls": rolls})


def _read_roll(index: int, roll: object) -> Roll:
    fields = as_object(roll, ("dice", "hold"), "rolls", index)
    return Roll(fields.get("dice"), fields.get("hold"))  # type: ignore[arg-type]
