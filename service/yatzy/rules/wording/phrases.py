"""The phrases of each language, from the file beside this one that has its tag for a name."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from yatzy.rules.category import Category
from yatzy.rules.language import ENGLISH, in_language, nearest_language

Phrase: TypeAlias = str | dict[str, str]
"""A format string, or one for each plural form."""


def _read(path: Path) -> dict[str, Phrase]:
    sections = tomllib.loads(path.read_text(encoding="utf-8"))
    return {f"{name}.{key}": phrase for name, section in sections.items() for key, phrase in section.items()}


# Read at once, so that no request waits for a file.
PHRASES = {path.stem: _read(path) for path in sorted(Path(__file__).parent.glob("*.toml"))}
LANGUAGES = tuple(PHRASES)


def _plural_form(n: int) -> str:
    """As in Polish. The other languages have no `few`, and fall back on `other`."""
    if n == 1:
        return "one"
    return "few" if 2 <= n % 10 <= 4 and not 12 <= n % 100 <= 14 else "other"


class Phrasebook:
    """Says things in the nearest language that has phrases. Users' text only ever fills a placeholder."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._phrases = PHRASES[nearest_language(language, LANGUAGES) or ENGLISH]

    def __call__(self, key: str, n: int = 0, **values: object) -> str:
        """The phrase, in the plural form for `n`."""
        phrase = self._phrases[key]
        if not isinstance(phrase, str):
            phrase = phrase.get(_plural_form(n), phrase["other"])
        return phrase.format(n=n, **values)

    def spelled(self, key: str, n: int) -> str:
        """A phrase about so many dice. The number is a word, since a digit would look like a face."""
        return self(key, n, number=self(f"number.{n}"))

    def points(self, n: int) -> str:
        return self("word.points", n)

    def joined(self, conjunction: str, items: Iterable[str]) -> str:
        """As "a, b and c"."""
        *most, last = items
        return self(f"word.{conjunction}", most=", ".join(most), last=last) if most else last

    def name(self, category: Category) -> str:
        return in_language(category.name, self._language, category.id)

    def quoted(self, category: Category) -> str:
        """Its name within a sentence, where quotes spare it from being inflected."""
        return self("word.quoted", name=self.name(category))
