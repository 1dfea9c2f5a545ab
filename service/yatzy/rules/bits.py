"""A set of categories is an integer, with bit i for the i-th on the card. The kernels compile these too."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

Categories: TypeAlias = int


def only(category: int) -> Categories:
    return 1 << category


def has(categories: Categories, category: int) -> bool:
    return categories >> category & 1 != 0


def has_all(categories: Categories, wanted: Categories) -> bool:
    return wanted & ~categories == 0


def has_several(categories: Categories) -> bool:
    return categories & (categories - 1) != 0


def members(categories: Categories) -> Iterator[int]:
    """In card order."""
    return (category for category in range(categories.bit_length()) if has(categories, category))


def first_open(tiers: Iterable[Categories], filled: Categories) -> Categories:
    """The open categories of the first tier that has any. Orders of play and jokers are both tiers."""
    for tier in tiers:
        if tier & ~filled:
            return tier & ~filled
    return 0
