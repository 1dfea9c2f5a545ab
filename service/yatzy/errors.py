"""The two ways to say no: to a request, and to an operator."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import Any, TypeAlias

Path: TypeAlias = tuple[str | int, ...]


class Code(StrEnum):
    """Why something was refused. Programs may rely on these, and more may come."""

    INVALID_REQUEST = "invalid-request"
    UNKNOWN_RULESET = "unknown-ruleset"
    RULESET_MISMATCH = "ruleset-mismatch"
    UNKNOWN_CATEGORY = "unknown-category"
    ILLEGAL_CATEGORY = "illegal-category"
    IMPOSSIBLE_SCORECARD = "impossible-scorecard"
    GAME_OVER = "game-over"
    STRATEGY_UNAVAILABLE = "strategy-unavailable"
    LIMIT_EXCEEDED = "limit-exceeded"
    IMPOSSIBLE_GAME = "impossible-game"
    DICE_MISMATCH = "dice-mismatch"
    DECLARATION_MISMATCH = "declaration-mismatch"
    GAME_UNFINISHED = "game-unfinished"
    ILLEGAL_ACTION = "illegal-action"
    OUT_OF_TURN = "out-of-turn"
    INVALID_MATCH = "invalid-match"
    RULESET_CHANGED = "ruleset-changed"

    # only over HTTP
    BAD_REQUEST = "bad-request"
    MALFORMED_JSON = "malformed-json"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not-found"
    METHOD_NOT_ALLOWED = "method-not-allowed"
    REQUEST_TIMEOUT = "request-timeout"
    CLIENT_LEFT = "client-left"
    PRECONDITION_FAILED = "precondition-failed"
    TOO_LARGE = "too-large"
    UNSUPPORTED_MEDIA_TYPE = "unsupported-media-type"
    FEATURE_OFF = "feature-off"
    BUSY = "busy"
    INTERNAL_ERROR = "internal-error"


class Refusal(ValueError):
    """Input that cannot be served: a stable `code`, the cause in words, and the `path` to the culprit.

    `others` are further faults that were found with this one.
    """

    def __init__(self, code: Code, detail: str, *path: str | int, others: Iterable["Refusal"] = ()) -> None:
        super().__init__(code, detail, *path)
        self.code, self.detail, self.path, self.others = code, detail, path, tuple(others)

    def __str__(self) -> str:
        return " ".join(
            f"{fault.pointer[1:]}: {fault.detail}" if fault.path else fault.detail for fault in self.errors
        )

    @property
    def errors(self) -> tuple["Refusal", ...]:
        """Every fault, this one first."""
        return self, *self.others

    @property
    def pointer(self) -> str:
        """The path as a JSON pointer."""
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.path)

    def along_with(self, others: Iterable["Refusal"]) -> "Refusal":
        return Refusal(self.code, self.detail, *self.path, others=others)

    def under(self, *path: str | int) -> "Refusal":
        others = (other.under(*path) for other in self.others)
        return Refusal(self.code, self.detail, *path, *self.path, others=others)

    def at(self, *path: str | int) -> "Refusal":
        """With `path` for the first step, as for a card that is not the request's "scorecard"."""
        others = (other.at(*path) for other in self.others)
        return Refusal(self.code, self.detail, *path, *self.path[1:], others=others)


class SetupError(Exception):
    """A setting, file or machine that the operator must mend. The message is one line that names it."""


def invalid(detail: str, *path: str | int) -> Refusal:
    """A value of the wrong shape, as opposed to one that the game forbids."""
    return Refusal(Code.INVALID_REQUEST, detail, *path)


class within:
    """Locate refusals raised in the block below `path`. It is a class, as a replay uses it at each roll."""

    def __init__(self, *path: str | int) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Refusal):
            raise error.under(*self._path) from None


def clip(text: str) -> str:
    """Users' text, short enough to repeat in an error."""
    return text if len(text) <= 64 else text[:61] + "..."


_NUMBERS = dict(zip("123456", ("one", "two", "three", "four", "five", "six"), strict=True))


def _nearest(name: str, known: Iterable[str], likeness: float) -> str | None:
    """A leading digit is spelt out, or "3_of_a_kind" would be nearest to "four_of_a_kind"."""
    spelt = _NUMBERS.get(name[:1], name[:1]) + name[1:]
    return next(iter(difflib.get_close_matches(spelt.lower(), known, 1, likeness)), None)


def lookalike(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is so close to that it may be a slip of the pen."""
    return _nearest(clip(name), known, 0.75)


def probably_meant(name: str, known: Collection[str]) -> str | None:
    """A looser likeness needs something more in common, or "bonus" would be taken for "ones"."""
    name = clip(name).lower()
    related = (other for other in known if other[0] == name[:1] or name in other.lower())
    return lookalike(name, known) or _nearest(name, related, 0.6)


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is not one of `known`, and which one was probably meant."""
    name = clip(name)
    if meant := probably_meant(name, known):
        return f"Unknown {kind} {name!r}. Did you mean {meant!r}?"
    choices = f" Choose from: {', '.join(known)}." if 0 < len(known) <= 40 else ""
    return f"Unknown {kind} {name!r}.{choices}"


def flatten(messages: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Marshmallow's nested messages as (path, message) pairs."""
    if isinstance(messages, dict):
        for key, inner in messages.items():
            yield from flatten(inner, path if key == "_schema" else (*path, key))
    else:
        yield from ((path, message) for message in messages)
