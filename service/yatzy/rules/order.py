"""Orders of play. Each is a list of *tiers*, and a turn must go in the first that has an open category."""

from collections.abc import Sequence
from typing import TypeAlias

from yatzy.errors import invalid, unknown
from yatzy.rules.category import Category

NAMED_ORDERS = ("free", "forced", "half-forced", "bottom-up")

Tiers: TypeAlias = tuple[tuple[str, ...], ...]
"""Category ids, in card order within each tier."""

Order: TypeAlias = str | Tiers


def tiers_of(order: Order, categories: Sequence[Category]) -> Tiers:
    if not isinstance(order, str):
        return order
    ids = [category.id for category in categories]
    free = {"free": len(ids), "half-forced": sum(each.section == "upper" for each in categories)}.get(order)
    singles = [(name,) for name in (ids[::-1] if order == "bottom-up" else ids[free:])]
    return (tuple(ids[:free]), *singles) if free else tuple(singles)


def as_order(given: Order, categories: Sequence[Category]) -> Order:
    """A list must have each category once. It becomes a name if there is one for it."""
    if isinstance(given, str):
        return given
    ids, listed = [category.id for category in categories], set[str]()
    for index, tier in enumerate(given):
        for name in tier:
            if name not in ids:
                raise invalid(unknown("category", name, ids), "order", index)
            if name in listed:
                raise invalid(f"{name} is listed twice.", "order", index)
            listed.add(name)
    if missing := [name for name in ids if name not in listed]:
        raise invalid(f"The order of play must list every category. It lacks: {', '.join(missing)}.", "order")
    tiers = tuple(tuple(sorted(tier, key=ids.index)) for tier in given)
    return next((name for name in NAMED_ORDERS if tiers_of(name, categories) == tiers), tiers)
