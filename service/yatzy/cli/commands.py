"""The `yatzy` command. Each command imports what it needs, so that help and errors come at once."""

import gc
import os
import re
import signal
import sys
from collections.abc import Callable
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import click
import msgspec

from yatzy import __version__
from yatzy.errors import Refusal, SetupError, unknown
from yatzy.loading.settings import Settings

if TYPE_CHECKING:
    from yatzy.loading.loader import Loader
    from yatzy.loading.recipes import Recipe

_ruleset = click.option("--ruleset", default="yatzy", show_default=True, metavar="ID")


def _say(message: str) -> None:
    click.echo(message, err=True)


def _print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def _start() -> "Loader":
    """Read the settings and the rules."""
    from yatzy.loading.loader import Loader

    return Loader(Settings.load(), _say, bars=True)


def _require(option: str, value: str, pattern: str) -> None:
    if not re.fullmatch(pattern, value):
        raise click.BadParameter(f"must match {pattern}", param_hint=option)


def _date(text: str) -> date:
    from yatzy.play.daily.dates import parse_date

    try:
        return parse_date(text)
    except Refusal as refusal:
        raise click.BadParameter(refusal.detail) from None


def _date_option(*names: str) -> Callable[[Any], Any]:
    return click.option(*names, required=True, type=_date, metavar="YYYY-MM-DD")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="yatzy")
@click.pass_context
def yatzy(context: click.Context) -> None:
    """An exact Yatzy engine. Settings come from YATZY_* environment variables."""
    if context.invoked_subcommand != "serve":  # whose workers need short pauses
        gc.set_threshold(200_000)  # loading the solver makes many objects and little garbage


@yatzy.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", metavar="PORT", help="[default: 8000]")
@click.option("--workers", metavar="N", help="[default: one for each core, at most 8]")
def serve(**options: str | None) -> None:
    """Run the HTTP service."""
    settings = Settings.load(**options)  # type: ignore[arg-type]
    from yatzy.server.master import serve

    serve(settings)


@yatzy.group()
def tables() -> None:
    """Build and inspect strategy tables."""


@tables.command()
@click.argument("names", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Every rule set, the large ones too.")
@click.option("--chances", is_flag=True, help="Chance tables, for playing whole games to a goal.")
@click.option("--force", is_flag=True, help="Rebuild tables that are already sound.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each table.")
def build(names: tuple[str, ...], everything: bool, chances: bool, force: bool, as_json: bool) -> None:
    """Build the named tables, or else those that start-up would build."""
    if names and everything:
        raise click.UsageError("Give rule sets or --all, not both.")
    if chances and everything:
        raise click.UsageError("Name the rule sets for --chances: each one can take hundreds of megabytes.")
    from yatzy.solver.table import Table

    loader = _start()
    for name in names:
        loader.require_known(name)
    recipes: list[Recipe[Any]]
    if chances:
        recipes = [loader.chances[name] for name in names or loader.settings.chance_tables]
        if not recipes:
            _say("No chance table is built, as none is named and YATZY_CHANCE_TABLES lists none.")
    else:
        usual = [name for name, recipe in loader.means.items() if everything or not recipe.is_large]
        recipes = [loader.means[name] for name in names or usual]
    for recipe in recipes:
        recipe.require_solvable()
    for recipe in recipes:
        seconds = 0.0
        if force or not (file := loader.store.find(recipe)):
            loader.store.require_room(recipe)
            table, seconds = loader.solve(recipe)
            file = loader.store.save(recipe, table)
            del table  # before the next one takes as much memory
        facts: dict[str, Any] = {"chance_table": True}
        if isinstance(file.table, Table):
            facts = {"expected_score": round(file.table.game_value(recipe.compiled), 4)}
        if as_json:
            _print_json(
                {"ruleset": recipe.ruleset, **facts, "solve_seconds": round(seconds, 4), "bytes": file.size}
            )
        else:
            what = recipe.kind if chances else f"expected score {facts['expected_score']:.4f}"
            how = f"solved in {seconds:.2f} s" if seconds else "already built"
            click.echo(f"{recipe.ruleset}: {what}, {file.size / 1e6:,.1f} MB, {how}")


@tables.command("list")
@click.option("--chances", is_flag=True, help="The chance tables.")
def list_tables(chances: bool) -> None:
    """Check every rule set's table."""
    from yatzy.cli.report import chance_table_list, table_list

    for line in (chance_table_list if chances else table_list)(_start()):
        click.echo(line)


def _strength(text: str) -> str | float:
    """`--strategy` and `--skill` fill one list, since the order of the players matters."""
    from yatzy.play.strategies import as_strength

    try:
        return (
            as_strength(None, float(text)) if re.fullmatch(r"-?\d*\.?\d+", text) else as_strength(text, None)
        )
    except Refusal as refusal:
        raise click.BadParameter(refusal.detail, param_hint="--strategy or --skill") from None


@yatzy.command()
@_ruleset
@click.option("--strategy", "strengths", multiple=True, metavar="NAME",
              help="optimal, classic, casual or greedy. Repeat it for up to four players.  "
                   "[default: optimal]")  # fmt: skip
@click.option("--skill", "strengths", multiple=True, metavar="0..1", help="In place of a --strategy.")
@click.option("--goal", "goals", multiple=True,
              help="mean, target or win. Give it once for each player.  [default: mean]")  # fmt: skip
@click.option("--games", type=click.IntRange(1, 10**15), default=100_000, show_default=True)
@click.option("--seed", help="[default: a random one]")
@click.option("--target", type=click.IntRange(0), help="Count the games that reach this score.")
@click.option("--json", "as_json", is_flag=True, help="Print what POST /v1/simulations returns.")
def simulate(
    ruleset: str, strengths: tuple[str, ...], goals: tuple[str, ...],
    games: int, seed: str | None, target: int | None, as_json: bool,
) -> None:  # fmt: skip
    """Play many games on all cores."""
    from tqdm import tqdm

    from yatzy.cli.report import simulation_report
    from yatzy.play import seeds, simulation
    from yatzy.play.strategies import strategy_and_skill

    if seed is not None:
        _require("--seed", seed, seeds.SEED_PATTERN)
    strategies = [*map(_strength, strengths or ["optimal"])]
    if len(strategies) > simulation.MAX_PLAYERS:
        raise click.BadParameter(f"at most {simulation.MAX_PLAYERS} can play", param_hint="--strategy")
    for name in goals:
        if name not in simulation.PLAYER_GOALS:
            raise click.BadParameter(unknown("goal", name, simulation.PLAYER_GOALS), param_hint="--goal")
    goals = goals or ("mean",) * len(strategies)
    for is_wrong, fault in (
        (len(goals) != len(strategies), "give it once for each --strategy or --skill"),
        ("target" in goals and target is None, "target needs --target"),
        (goals == ("win",), "win needs a second --strategy to play against"),
    ):
        if is_wrong:
            raise click.BadParameter(fault, param_hint="--goal")
    loader = _start()
    engine = loader.engine(ruleset, chances=set(goals) != {"mean"})
    players = [
        simulation.Player(strategy, goal=goal, skill=skill)
        for (strategy, skill), goal in zip(map(strategy_and_skill, strategies), goals, strict=True)
    ]
    simulator = simulation.Simulator(engine.computer, players, seeds.seed_or_new(seed), target)
    with tqdm(total=games, unit=" games", unit_scale=True, mininterval=0.5) as bar:
        result = simulator.play_all(games, loader.settings.threads, bar.update).result()
    if as_json:
        _print_json(result)
    else:
        click.echo("\n".join(simulation_report(result)))


@yatzy.command()
@_date_option("--from", "first")
@_date_option("--to", "last")
@_ruleset
@click.option("--series", default="default", show_default=True)
def daily(first: date, last: date, ruleset: str, series: str) -> None:
    """Print daily challenges as JSON lines, later dates and private series too."""
    from yatzy.loading.secret import find_daily_secret
    from yatzy.play.daily.dealer import SERIES_PATTERN, Daily, Dealer

    _require("--series", series, SERIES_PATTERN)
    if last < first:
        raise click.BadParameter("is before --from", param_hint="--to")
    loader = _start()
    dealer = Dealer(find_daily_secret(loader.settings, _say))
    engine = loader.engine(ruleset, chances=False)
    for days in range((last - first).days + 1):
        _print_json(Daily(engine.computer, dealer, first + timedelta(days), series).challenge())


@yatzy.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    from yatzy.api.app import openapi_document

    click.echo(openapi_document(), nl=False)


def _exit_on_signals() -> None:
    """By an exception, so that an interrupted build cleans up after itself."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, frame: sys.exit(128 + number))

    def exit_anyway(unraisable: "sys.UnraisableHookArgs") -> None:
        # The compiler spends much time in callbacks and finalisers, which cannot pass an exception on.
        if isinstance(stop := unraisable.exc_value, SystemExit) and isinstance(stop.code, int):
            os._exit(stop.code)
        sys.__unraisablehook__(unraisable)

    sys.unraisablehook = exit_anyway


def _open_closed_streams() -> None:
    """As after `2>&-`. Else the next file or socket would get the stream's number, and the log with it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    sys.stderr = sys.stderr or os.fdopen(2, "w")


def main() -> None:
    _open_closed_streams()
    _exit_on_signals()
    try:
        yatzy()
    except MemoryError:
        sys.exit("yatzy: Out of memory.")
    except (SetupError, Refusal, OSError) as error:
        # A file's name can hold line breaks and terminal codes.
        sys.exit("yatzy: " + "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(error)))
    finally:
        gc.freeze()  # spares a last collection, which would take longer than most commands' work
