"""A simulation's result for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from yatzy.play.statistics import ScoreCount, Simulation

_BAR = 50
_ROWS = 25


def simulation_report(result: Simulation) -> Iterator[str]:
    yield f"{result.games:,} games of {result.ruleset}, seed {result.seed}"
    if len(result.players) > 1:
        yield f"{result.tie_rate:.1%} end in a tie"
    for player in result.players:
        facts = [f"standard deviation {player.std_dev:.1f}", f"bonus {player.bonus_rate:.1%}"]
        if len(result.players) > 1:
            facts.append(f"wins {player.win_rate:.1%}")
        if player.target_rate is not None:
            facts.append(f"reaches the target {player.target_rate:.1%}")
        mean = f"mean {player.mean:.2f} ± {player.standard_error:.2f}"
        yield f"\n{player.strategy}: {mean}, {', '.join(facts)}"
        yield "  ".join(f"{name} {score}" for name, score in player.percentiles.items()) + "\n"
        yield from _histogram(player.histogram, result.games)


def _histogram(histogram: Sequence[ScoreCount], games: int) -> Iterator[str]:
    low, high = histogram[0].score, histogram[-1].score
    step = 10 * ((high - low) // (10 * _ROWS) + 1)
    counts: Counter[int] = Counter()
    for entry in histogram:
        counts[entry.score // step] += entry.games
    for row in range(low // step, high // step + 1):
        bar = "#" * round(_BAR * counts[row] / max(counts.values()))
        yield f"{row * step:5}-{(row + 1) * step - 1:<5} {counts[row] / games:6.1%} {bar}".rstrip()
