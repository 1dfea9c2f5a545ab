"""Callers' values as plain ones. numpy's integers and arrays pass; `True`, `3.0` and `"123"` do not."""

from collections.abc import Sequence
from typing import Any

from yatzy.errors import invalid


def as_integer(value: Any) -> int | None:
    if type(value) is int:
        return value
    plain = value.tolist() if hasattr(value, "tolist") else value
    return int(plain) if isinstance(plain, int) and not isinstance(plain, bool) else None


def as_tuple(value: Any) -> tuple[Any, ...] | None:
    if type(value) in (list, tuple) or (isinstance(value, Sequence) and not isinstance(value, str | bytes)):
        return tuple(value)
    return as_tuple(value.tolist()) if hasattr(value, "tolist") else None


def at_least(lowest: int, value: object, name: str) -> int:
    if (number := as_integer(value)) is None or number < lowest:
        raise invalid(f"Must be an integer of {lowest} or more.", name)
    return number


def as_flag(value: object, name: str) -> bool:
    if type(value) is not bool:
        raise invalid("Must be true or false.", name)
    return value
