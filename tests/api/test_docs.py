"""docs/api.md against the code. Its examples run in tests/clients."""

import re

from tests.api.contract import OPERATIONS
from tests.server import ROOT
from yatzy.api.batches import MAX_BATCH_MOVES, MAX_BATCH_SOLVES, MAX_POSITIONS
from yatzy.api.problems import STATUSES
from yatzy.api.reading import MAX_BATCH_BYTES, MAX_BODY_BYTES
from yatzy.play.daily.puzzles import MAX_PUZZLES
from yatzy.play.matches.terms import MAX_SEATS
from yatzy.play.simulation import MAX_PLAYERS
from yatzy.rules.goal import MAX_OPPONENTS
from yatzy.rules.position import REASONS
from yatzy.rules.ruleset import MAX_EXTRA_ROLLS


def table(heading):
    """The first two columns of a section's table."""
    section = (
        (ROOT / "docs/api.md").read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    )
    return dict(re.findall(r"^\| (.*?) \| (.*?) \|", section.replace("`", ""), re.MULTILINE)[1:])


def test_operations():
    listed = ", ".join(table("Operations")).split(", ")
    assert sorted(listed) == sorted(f"{method.upper()} {path}" for method, path, _ in OPERATIONS.values())


def test_error_codes():
    assert table("Errors") == {code: str(status) for code, status in STATUSES.items()}


def test_reasons():
    assert table("Reasons") == REASONS


def test_limits():
    assert table("Limits").items() >= {
        ("Body, chunked or not", f"{MAX_BODY_BYTES:,} bytes"),
        ("Body of a batch", f"{MAX_BATCH_BYTES:,} bytes"),
        ("Positions in a batch", f"{MAX_POSITIONS:,}"),
        ("Positions times limit", f"{MAX_BATCH_MOVES:,}"),
        (
            "Positions in a batch with goals and no chance table",
            f"{MAX_BATCH_SOLVES}, or more if they are late",
        ),
        ("Opponents", f"{MAX_OPPONENTS}"),
        ("Players in a match", f"{MAX_SEATS}"),
        ("Rolls bought in a turn", f"{MAX_EXTRA_ROLLS}"),
        ("Puzzles", f"{MAX_PUZZLES}"),
        ("Players in a simulation", f"{MAX_PLAYERS}"),
    }
