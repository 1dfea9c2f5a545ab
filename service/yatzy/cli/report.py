"""Results for a terminal."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from yatzy.loading.loader import Loader
from yatzy.loading.recipes import MAX_CHANCE_BYTES
from yatzy.play.statistics import ScoreCount, Simulation

_BAR = 50
_ROWS = 25
_AIMS = {"mean": "", "target": ", for the target", "win": ", to win"}


def table_list(loader: Loader) -> Iterator[str]:
    width = max(map(len, loader.rulesets))
    yield f"{'RULE SET':{width}}  {'TABLE':10}  {'MB':>7}  {'EXPECTED':>9}  FILE"
    for name, recipe in loader.means.items():
        if file := loader.store.find(recipe):
            state, rest = "ready", f"  {file.table.game_value(recipe.compiled):9.4f}  {file.path}"
        else:
            state, path = loader.store.fault(recipe)
            rest = "" if state == "missing" else f"  {'':9}  {path}"
            if state == "missing" and recipe.is_large:
                state = "on request"
        yield f"{name:{width}}  {state:10}  {recipe.most_bytes / 1e6:7.1f}{rest}"


def chance_table_list(loader: Loader) -> Iterator[str]:
    """The size of one that is not built is an estimate."""
    width = max(map(len, loader.rulesets))
    yield f"{'RULE SET':{width}}  {'TABLE':10}  {'MB':>10}  FILE"
    for name, recipe in loader.chances.items():
        if file := loader.store.find(recipe):
            yield f"{name:{width}}  {'ready':10}  {file.size / 1e6:10,.1f}  {file.path}"
            continue
        state, path = loader.store.fault(recipe)
        rest = "" if state == "missing" else f"  {path}"
        if state == "missing" and name not in loader.settings.chance_tables:
            state = "too large" if recipe.most_bytes > MAX_CHANCE_BYTES else "on request"
        yield f"{name:{width}}  {state:10}  {f'~{math.ceil(recipe.most_bytes / 1e6):,}':>10}{rest}"


def simulation_report(result: Simulation) -> Iterator[str]:
    yield f"{result.games:,} games of {result.ruleset}, seed {result.seed}"
    if len(result.players) > 1:
        yield f"{result.tie_rate:.1%} end in a tie"
    for player in result.players:
        facts = [f"standard deviation {player.std_dev:.1f}", f"bonus {player.bonus_rate:.1%}"]
        if len(result.players) > 1:
            facts.append(f"wins {player.win_rate:.1%} ({player.win_share:.1%} with ties shared)")
        if player.target_rate is not None:
            facts.append(f"reaches the target {player.target_rate:.1%}")
        mean = f"mean {player.mean:.2f} ± {player.standard_error:.2f}"
        name = player.strategy if player.skill is None else f"skill {player.skill:g}"
        yield f"\n{name}{_AIMS[player.goal]}: {mean}, {', '.join(facts)}"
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
