"""Why no game can have reached a card. A number is None here if what was given is no integer."""

from collections.abc import Iterator

from yatzy.errors import Code, Refusal, clip, invalid, probably_meant
from yatzy.rules.bits import Categories, first_open, has_all, only
from yatzy.rules.ruleset import RuleSet

MAX_FAULTS = 32  # more than a card has entries; each costs a search for the name that was meant


def _impossible(detail: str, *path: str) -> Refusal:
    return Refusal(Code.IMPOSSIBLE_SCORECARD, detail, *path)


def of_other_rules(of_card: str, wanted: str) -> Refusal:
    other = "other rules named " * (of_card == wanted)
    detail = f"This card is of {other}{clip(of_card)!r}, and the request is for {clip(wanted)!r}."
    return Refusal(Code.RULESET_MISMATCH, detail, "scorecard", "ruleset")


def of_turns(most: int) -> Refusal:
    return invalid(f"Must be a list of at most {most} turns.", "turns")


def of_entry(rules: RuleSet, name: object, points: int | None) -> Refusal:
    """For what is not one of `rules.entries`."""
    name = str(name)
    if name not in rules.index:
        return rules.unknown_category(name, "scores", clip(name))
    if points is None:
        return invalid("Must be an integer.", "scores", name)
    choices = ", ".join(map(str, rules.possible_points[rules.index[name]]))
    return _impossible(f"{name} cannot hold {clip(str(points))} points, only {choices}.", "scores", name)


def category_meant(rules: RuleSet, name: object) -> Categories:
    meant = probably_meant(str(name), rules.index)
    return only(rules.index[meant]) if meant else 0


def of_order(rules: RuleSet, filled: Categories) -> Iterator[Refusal]:
    playable, reached = first_open(rules.tiers, filled), 0
    for tier in rules.tiers:
        reached |= tier
        if tier & playable:
            break
    if early := filled & ~reached:
        name, skipped = rules.ids(early)[0], rules.ids(playable)[0]
        yield _impossible(f"The order of play puts {skipped} before {name}.", "scores", name)


def of_requirements(rules: RuleSet, scores: dict[str, int], filled: Categories) -> Iterator[Refusal]:
    """For a card that is not armed."""
    (required,) = rules.ids(rules.arming)
    if required in scores or not filled & rules.arming:  # else its wrong points may be mended to any
        for name in filter(scores.get, rules.ids(rules.dependent)):
            yield _impossible(f"{name} scores only once {required} holds points.", "scores", name)


def of_extra_bonus(
    rules: RuleSet, scores: dict[str, int], filled: Categories, bonus: int | None
) -> Iterator[Refusal]:
    joker, key = rules.joker, "extra_bonus"
    if bonus is None:
        yield invalid("Must be an integer.", key)
    elif not joker or not joker.extra_bonus:
        yield _impossible(f"{rules.label} has no extra bonus.", key)
    elif bonus % joker.extra_bonus or bonus < 0:
        yield _impossible(f"The extra bonus comes in steps of {joker.extra_bonus} from 0.", key)
    elif scores.get(joker.category) == 0 or not filled & rules.joker_category:
        yield _impossible(f"An extra bonus needs points in {joker.category}.", key)
    elif bonus > (most := joker.extra_bonus * _most_extra_yahtzees(rules, scores, filled)):
        yield _impossible(f"These scores allow an extra bonus of at most {most}.", key)


def _most_extra_yahtzees(rules: RuleSet, scores: dict[str, int], filled: Categories) -> int:
    """The categories that could each have earned the bonus, had all the others been filled first.

    No game earns more. A few cards cannot earn as many, but only a search of all orders would tell.
    """
    needs = rules.extra_bonus_needs
    most = filled.bit_count() - len(scores)  # wrong points may be mended to any
    for entry in scores.items():
        for needed in needs.get(entry, ()):
            if has_all(filled, needed):
                most += 1
                break
    return most


def of_saved_rolls(rules: RuleSet, filled: Categories, saved: int | None) -> Iterator[Refusal]:
    turns, key = filled.bit_count(), "saved_rolls"
    if saved is None:
        yield invalid("Must be an integer.", key)
    elif not rules.saving:
        yield _impossible(f"{rules.label} does not save rolls.", key)
    elif saved < 0:
        yield _impossible("Must be 0 or more.", key)
    elif not turns:
        yield _impossible("No turn has been played, so no roll can have been saved.", key)
    elif saved > (most := rules.most_rolls(turns) - rules.rolls):
        yield _impossible(f"Each turn saves at most {rules.rolls - 1}, so this card has at most {most}.", key)
