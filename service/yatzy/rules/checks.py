"""Rules that contradict each other, and the combinations that the engine would not solve exactly."""

from yatzy.errors import invalid, unknown, within
from yatzy.rules.bits import members
from yatzy.rules.category import Category, scores
from yatzy.rules.joker import Joker
from yatzy.rules.poker import POKER_DICE
from yatzy.rules.ruleset import MAX_OUTCOMES, MAX_POINTS, RuleSet

PATTERN_KEYS = ("face", "groups", "straight", "run", "ranking")


def check_ruleset(rules: RuleSet) -> None:
    for category in rules.categories:
        with within("categories", category.id):
            _check_pattern(category)
            _check_category(rules, category)
    if rules.saving and rules.declared_by:
        raise invalid("Declaring cannot be combined with saving.", "declared_by")
    if rules.joker:
        _check_joker(rules, rules.joker)
    for category in rules.categories:
        if category.requires is not None:
            with within("categories", category.id, "requires"):
                _check_requirement(rules, category, category.requires)
    if (count := len(rules.outcomes)) > MAX_OUTCOMES:
        detail = f"These categories can score in {count:,} ways, and the limit is {MAX_OUTCOMES}."
        raise invalid(detail, "categories")
    if rules.upper_bonus and not rules.bonus_in_reach(0, 0):
        most = rules.upper_headroom[0]
        detail = f"The upper section holds at most {most}. Lower the threshold, or set upper_bonus = false."
        raise invalid(detail, "upper_bonus", "threshold")


def _check_pattern(category: Category) -> None:
    pattern = category.pattern
    kinds = [key for key in PATTERN_KEYS if getattr(pattern, key)]
    if len(kinds) > 1:
        raise invalid(f"A category has one pattern, not both {kinds[0]} and {kinds[1]}.", kinds[1])
    if pattern.same_face and kinds != ["groups"]:
        raise invalid("Only groups can share a face.", "same_face")
    further = {
        "points": pattern.points != "matched",
        "plus": pattern.plus,
        "sum": pattern.sum,
        "served": category.served,
        "wins_if_served": category.wins_if_served,
        "requires": category.requires,
    }
    for key, value in further.items():
        if value and pattern.face:
            raise invalid("An upper category scores the sum of its face, and nothing else.", key)
        if value and pattern.ranking:
            raise invalid("A ranked hand scores its rank, and nothing else.", key)


def _check_category(rules: RuleSet, category: Category) -> None:
    pattern = category.pattern
    if pattern.ranking and rules.dice != POKER_DICE:
        raise invalid(f"Poker hands have {POKER_DICE} dice, not {rules.dice}.", "ranking")
    if not (highest := max(scores(pattern, rules.dice))):
        raise invalid(f"No roll of {rules.dice} dice fits this category.")
    if (highest := highest + category.served) > MAX_POINTS:
        raise invalid(f"It can score {highest:,} points, and the limit is {MAX_POINTS:,}.")
    if pattern.face and next(members(rules.own(pattern.face))) != rules.index[category.id]:
        raise invalid(f"Face {pattern.face} already has its upper category.", "face")
    if category.served and rules.saving:
        detail = (
            "Served hands cannot be combined with saving: the solver tells a first roll by the rolls left."
        )
        raise invalid(detail, "served")


def _check_joker(rules: RuleSet, joker: Joker) -> None:
    if joker.category not in rules.index:
        raise invalid(unknown("category", joker.category, rules.index), "joker", "category")
    if not rules.joker_category & rules.yatzy:
        raise invalid(f"{joker.category} must have groups = [{rules.dice}] and no sum.", "joker", "category")
    if rules.order != "free" or rules.declared_by:
        raise invalid("Jokers cannot be combined with a fixed or declared order.", "joker")
    if rules.saving:
        raise invalid("Jokers cannot be combined with saving.", "joker")


def _check_requirement(rules: RuleSet, category: Category, required: str) -> None:
    """Besides its upper total, a state remembers one thing: its saved rolls, or whether it is armed."""
    if required == category.id:
        raise invalid("A category cannot require itself.")
    if required not in rules.index:
        hint = unknown("category", required, [name for name in rules.index if name != category.id])
        raise invalid(f"{hint} If it is removed, set requires = false.")
    if category.wins_if_served:
        raise invalid("This cannot be combined with wins_if_served, which holds whatever is on the card.")
    if rules.saving:
        raise invalid("This cannot be combined with saving: the solver remembers only one of the two.")
    if rules.arming.bit_count() > 1:
        detail = "The solver remembers whether one category holds points, for `requires` and the extra bonus"
        raise invalid(f"{detail}. These rules need several: {', '.join(rules.ids(rules.arming))}.")
    place = {name: number for number, tier in enumerate(rules.order_of_play) for name in tier}
    if place[required] > place[category.id]:
        raise invalid(f"It could never score, since {required} comes later in the order of play.")
