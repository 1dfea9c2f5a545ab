"""Text in several languages."""

from collections.abc import Collection, Mapping
from typing import TypeAlias

LANGUAGE_PATTERN = r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,4}"
ENGLISH = "en"

Text: TypeAlias = Mapping[str, str]
"""By language tag, in lower case. It is empty where the rules give none."""


def nearest_language(wanted: str, offered: Collection[str]) -> str | None:
    """The tag itself, one that it starts with, another of its language, English, or else the first."""
    tag = wanted.lower()
    while tag not in offered and "-" in tag:
        tag = tag.rpartition("-")[0]
    relatives = (other for other in offered if other.startswith(f"{tag}-"))
    return next((each for each in (tag, *relatives, ENGLISH, *offered) if each in offered), None)


def in_language(text: Text, wanted: str, default: str = "") -> str:
    return text.get(wanted) or text.get(nearest_language(wanted, text) or "", default)
