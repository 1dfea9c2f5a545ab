"""What a house rule may say without meaning it: slips that make a sound game, but another one."""

from collections.abc import Iterator
from itertools import pairwise

from yatzy.errors import invalid, lookalike, probably_meant
from yatzy.rules.documents import Document
from yatzy.rules.ruleset import RuleSet


def review(rules: RuleSet, parent: RuleSet | None, file: Document) -> Iterator[str]:
    """Say what the `file` did where that may surprise its author, and refuse what can only be a slip."""
    tables = file["categories"]
    yield from _places(rules, tables)
    if parent:
        yield from _additions(rules, parent)
        yield from _yatzy_of_fewer_dice(rules, parent, tables)


def _places(rules: RuleSet, tables: Document) -> Iterator[str]:
    before = {later: earlier for earlier, later in pairwise(rules.index)}
    for name, table in tables.items():
        if "after" in table and before.get(name) != table["after"]:
            place = f"follows {before[name]}" if name in before else "comes first"
            sections = {rules.categories[rules.index[each]].section for each in (name, table["after"])}
            cause = (
                "the upper section comes first" if len(sections) > 1 else "a later `after` moved them apart"
            )
            yield f"categories.{name}.after: It {place} and not {table['after']}, since {cause}."


def _additions(rules: RuleSet, parent: RuleSet) -> Iterator[str]:
    """A misspelt id adds a category, where it was meant to change one."""
    inherited = {category.id: category for category in rules.categories if category.id in parent.index}
    for category in rules.categories:
        if (name := category.id) in inherited:
            continue
        meant, any_dice = lookalike(name, inherited), category.pattern.takes_any_dice
        # A reward for fitting suggests a pattern, so then a looser likeness will do, or a name.
        if any_dice and (category.pattern.plus or category.served or category.wins_if_served):
            named = (each.id for each in inherited.values() if name in map(str.lower, each.name.values()))
            meant = meant or next(named, None) or probably_meant(name, inherited)
        if any_dice and meant and not inherited[meant].pattern.takes_any_dice:
            detail = f"Did you mean {meant!r}? If this is a new one for any dice, give it groups = [1]."
            raise invalid(f"Unknown category {name!r}. {detail}", "categories", name)
        if any_dice:
            yield f"categories.{name}: Added as a new category that takes any dice."
        elif meant:
            yield f"categories.{name}: Added as a new category, beside {meant}."


def _yatzy_of_fewer_dice(rules: RuleSet, parent: RuleSet, tables: Document) -> Iterator[str]:
    for category in rules.categories:
        was_yatzy = category.id in parent.ids(parent.yatzy) and "groups" not in tables.get(category.id, {})
        if was_yatzy and category.pattern.groups == (parent.dice,) != (rules.dice,):
            yield (
                f"dice: {category.id} still asks for {parent.dice} alike, of {rules.dice} dice. "
                f"To ask for all of them, set categories.{category.id}.groups = [{rules.dice}]."
            )
