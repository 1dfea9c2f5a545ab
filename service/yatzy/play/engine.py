"""The public Python API. The HTTP endpoints call it too, but for work that they do in steps."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from yatzy.errors import Code, Refusal, invalid, within
from yatzy.play.advice import Advice, advise, advise_many
from yatzy.play.computer import Computer
from yatzy.play.daily import secrecy
from yatzy.play.daily.dealer import DEFAULT_SERIES, Daily, Dealer
from yatzy.play.declarations import Declaration, rate_declarations
from yatzy.play.explanation import explain as with_outcomes
from yatzy.play.foresight import Prospect, goals_of_strength, prospect
from yatzy.play.games import ComputerTurn, computer_turn
from yatzy.play.goal_advice import advise_for_goal, declare_for_goal
from yatzy.play.matches import stored
from yatzy.play.matches.hosting import MatchState, open_match, resume_match
from yatzy.play.matches.referee import Action
from yatzy.play.matches.terms import MatchPlayer, dice_of
from yatzy.play.odds import with_odds
from yatzy.play.positions import Start, pack_position
from yatzy.play.replay import replay
from yatzy.play.review import Review, review
from yatzy.play.seeds import as_seed, schedule, seed_or_new
from yatzy.play.simulation import Player, Simulator
from yatzy.play.statistics import Simulation
from yatzy.play.strategies import as_strength
from yatzy.rules import faults
from yatzy.rules.dice import Dice, as_dice
from yatzy.rules.game import Turn
from yatzy.rules.goal import as_goal
from yatzy.rules.position import CategoryOption, Position, ScoreResult, check_position
from yatzy.rules.scorecard import Scorecard, not_a_card
from yatzy.rules.values import at_least
from yatzy.solver.workspace import MAX_MOVES

MAX_GAMES = 10**9

GivenDice: TypeAlias = Sequence[int] | NDArray[np.integer]
Opponents: TypeAlias = Sequence[Scorecard] | None


class Engine:
    """One rule set, ready for play. Get one from `yatzy.load`. Threads may share it.

    Where a `scorecard` is left out, the card is empty. Bad input raises a `Refusal`. Play is for the highest
    mean, unless it is to reach a `target` or to win against the cards of `opponents`.
    """

    def __init__(self, computer: Computer, threads: int = 1) -> None:
        if not isinstance(computer, Computer):
            raise invalid("Get an engine from `yatzy.load(ruleset)`.")
        self.computer, self.rules, self._threads = computer, computer.rules, threads

    def __repr__(self) -> str:
        return f"<Engine {self.ruleset}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("An engine cannot be sent to another process. Call `yatzy.load` there.")

    @property
    def ruleset(self) -> str:
        """The rule set's id."""
        return self.rules.id

    @property
    def revision(self) -> str:
        """It changes whenever the rules do."""
        return self.computer.compiled.revision

    @property
    def strategies(self) -> tuple[str, ...]:
        """Those that are available, strongest first."""
        return self.computer.strategies

    def scorecard(
        self, scores: Mapping[str, int | None] | None = None, *, extra_bonus: int = 0, saved_rolls: int = 0
    ) -> Scorecard:
        """A card with these points by category id, if a game can reach it."""
        return Scorecard(self.rules, scores, extra_bonus, saved_rolls)

    def position(
        self,
        dice: GivenDice,
        rolls_left: int,
        scorecard: Scorecard | None = None,
        *,
        declared: str | None = None,
        extra_rolls: int = 0,
        target: int | None = None,
        opponents: Opponents = (),
    ) -> Position:
        """A moment after a roll, for `advise_batch`."""
        return Position(self._own(scorecard), dice, rolls_left, declared, extra_rolls, target, opponents)  # type: ignore[arg-type]

    def categories(
        self,
        dice: GivenDice,
        scorecard: Scorecard | None = None,
        *,
        declared: str | None = None,
        rolls_left: int | None = None,
        extra_rolls: int = 0,
        odds: bool = False,
    ) -> tuple[CategoryOption, ...]:
        """Every category with the points that the dice earn there, and whether they may go there.

        With `odds`, each open one says how it can fare in the `rolls_left`. Served hands need those too.
        """
        if odds and rolls_left is None:
            raise invalid("This field is required with `odds`.", "rolls_left")
        left = self._rolls_left(rolls_left)
        position = self.position(dice, left, scorecard, declared=declared, extra_rolls=extra_rolls)
        return with_odds(self.computer, position) if odds else position.categories()

    def score(
        self,
        dice: GivenDice,
        category: str,
        scorecard: Scorecard | None = None,
        *,
        rolls_left: int | None = None,
        declared: str | None = None,
        extra_rolls: int = 0,
    ) -> ScoreResult:
        """End a turn. Where unused rolls are saved or hands are served, `rolls_left` is required."""
        if rolls_left is None and self.rules.saving:
            raise invalid(f"{self.rules.label} saves unused rolls, so this field is required.", "rolls_left")
        left = self._rolls_left(rolls_left)
        return self.position(dice, left, scorecard, declared=declared, extra_rolls=extra_rolls).score(
            category
        )

    def expected_score(self, scorecard: Scorecard | None = None) -> float | None:
        """The mean final total from a card between turns, under optimal play. None without a table."""
        return self.computer.expected_score(self._own(scorecard))

    def chance(
        self, scorecard: Scorecard | None = None, *, target: int | None = None, opponents: Opponents = None
    ) -> Prospect:
        """The chance of reaching a goal from a card between turns, and whether that figure is exact."""
        card = self._own(scorecard)
        if not (goal := as_goal(self.rules, target, opponents)):
            raise invalid("Give a target or opponents.", "target")
        return prospect(self.computer, card, goal)

    def advise(
        self,
        dice: GivenDice,
        rolls_left: int,
        scorecard: Scorecard | None = None,
        *,
        declared: str | None = None,
        extra_rolls: int = 0,
        strategy: str | None = None,
        skill: float | None = None,
        limit: int | None = None,
        explain: bool = False,
        target: int | None = None,
        opponents: Opponents = None,
    ) -> Advice:
        """The strategy's move, and up to `limit` options. With `explain`, holds say where they lead."""
        computer, card = self.computer, self._own(scorecard)
        rolled, left, bought = check_position(card, dice, rolls_left, declared, extra_rolls)
        strength = "optimal" if strategy is None and skill is None else as_strength(strategy, skill)
        card.require_unfinished()
        if (target is not None or opponents is not None) and (goal := as_goal(self.rules, target, opponents)):
            position = Position(card, rolled, left, declared, bought)
            return advise_for_goal(computer, strength, position, goal, _limit(limit), explain)
        if explain:  # refused first, since another strategy would not help
            computer.require_table("explain", "explain")
        advice = advise(
            computer, strength, pack_position(card, rolled, left, declared, bought), _limit(limit)
        )
        if explain:
            return with_outcomes(computer, Position(card, rolled, left, declared, bought), advice)
        return advice

    def advise_batch(
        self,
        positions: Iterable[Position],
        *,
        strategy: str | None = None,
        skill: float | None = None,
        limit: int | None = 1,
    ) -> list[Advice]:
        """The same answers as `advise` gives one by one, several times faster."""
        computer, strength, packed, with_goals = self.computer, as_strength(strategy, skill), [], []
        for index, position in enumerate(_listed(positions, Position, "positions")):
            try:
                self._own(position.scorecard).require_unfinished()
            except Refusal as refusal:
                raise refusal.under("positions", index) from None
            if (position.target is not None or position.opponents) and (goal := position.goal):
                with_goals.append((index, position, goal))
            else:
                card, dice, left = position.scorecard, position.dice, position.rolls_left
                packed.append(pack_position(card, dice, left, position.declared, position.extra_rolls))
        limit = _limit(limit)
        advice = advise_many(computer, strength, packed, limit) if packed or not with_goals else []
        for index, position, goal in with_goals:
            advice.insert(index, advise_for_goal(computer, strength, position, goal, limit))
        return advice

    def declaration(
        self,
        scorecard: Scorecard | None = None,
        *,
        dice: GivenDice | None = None,
        target: int | None = None,
        opponents: Opponents = None,
    ) -> Declaration:
        """What may be declared. An opponent needs the first roll, and a goal is the roller's."""
        rules, card = self.rules, self._own(scorecard)
        if not rules.declared_by:
            raise invalid(f"{rules.label} has no declarations.", "ruleset")
        if rules.declared_by == "player" and dice is not None:
            raise invalid(f"In {rules.label} the category is declared before any dice are rolled.", "dice")
        card.require_unfinished()
        start = Start(card, as_dice(dice, rules.dice) if rules.declared_by == "opponent" else ())
        if goal := as_goal(rules, target, opponents):
            return declare_for_goal(self.computer, start, goal)
        return Declaration(rate_declarations(self.computer, [start])[0])

    def dice(self, seed: str, *, extra_rolls: int = 0) -> list[list[Dice]]:
        """Every roll that a game with this seed can have, by turn. A die takes the face at its place."""
        return schedule(self.rules, as_seed(seed), self.rules.as_extra_rolls(extra_rolls))

    def computer_turn(
        self,
        scorecard: Scorecard | None = None,
        *,
        seed: str | None = None,
        strategy: str | None = None,
        skill: float | None = None,
        declared: str | None = None,
        target: int | None = None,
        opponents: Opponents = None,
    ) -> ComputerTurn:
        """Play the card's next turn with the seed's dice, or a new seed's."""
        start, seed = Start.between_turns(self._own(scorecard), declared), seed_or_new(seed)
        start.card.require_unfinished()
        strength, goal = as_strength(strategy, skill), as_goal(self.rules, target, opponents)
        computer, goals = goals_of_strength(self.computer, strength, start.card, goal)
        return ComputerTurn.of(computer_turn(computer, strength, start, seed, goals), seed)

    def match(
        self,
        players: Sequence[MatchPlayer] = (MatchPlayer(),),
        *,
        seed: str | None = None,
        physical: bool = False,
        hints: bool = False,
        target: int | None = None,
        max_extra_rolls: int | None = None,
    ) -> MatchState:
        """Begin a match, with the seed's dice, a new seed's or real ones. Computers move by themselves."""
        source = dice_of(seed, physical)
        return open_match(
            self.computer, players, source, hints=hints, target=target, max_extra_rolls=max_extra_rolls
        )

    def act(
        self, match: str, action: Action | None = None, *, player: int | None = None, hints: bool = False
    ) -> MatchState:
        """The match after an action, if any. With `player`, it is refused unless it is theirs to make."""
        return resume_match(self.computer, stored.unpack(match), action, player, hints)

    def daily(self, secret: str, date: datetime.date | str, series: str = DEFAULT_SERIES) -> Daily:
        """A day's challenge, as a server with this YATZY_DAILY_SECRET deals it. Every date is open."""
        if not secrecy.is_strong(secret):
            raise invalid(secrecy.REQUIREMENT, "secret")
        return Daily(self.computer, Dealer(secret), date, series)

    def review(
        self, turns: Iterable[Turn], scorecard: Scorecard | None = None, *, seed: str | None = None
    ) -> Review:
        """Each roll's luck and each move's loss, in turns that follow the card. A seed's dice are checked."""
        return review(
            self.computer, replay(self._own(scorecard), turns, None if seed is None else as_seed(seed))
        )

    def simulate(
        self,
        games: int = 10_000,
        players: Iterable[Player] = (Player(),),
        *,
        seed: str | None = None,
        target: int | None = None,
    ) -> Simulation:
        """Play many games on all cores. Those that reach `target` are counted, and players may aim for it."""
        players, games = _listed(players, Player, "players"), at_least(1, games, "games")
        if games > MAX_GAMES:
            detail = (
                f"At most {MAX_GAMES:,} games, as each one's total is kept. `yatzy simulate` has no limit."
            )
            raise Refusal(Code.LIMIT_EXCEEDED, detail, "games")
        for seat, player in enumerate(players):
            with within("players", seat):
                self._own(player.scorecard)
        target = None if target is None else at_least(0, target, "target")
        simulator = Simulator(self.computer, players, seed_or_new(seed), target)
        simulator.keep_totals(games)
        return simulator.play_all(games, self._threads).result()

    def _rolls_left(self, given: int | None) -> int:
        if given is None and self.rules.served:
            detail = f"{self.rules.label} scores more on a turn's first roll, so this field is required."
            raise invalid(detail, "rolls_left")
        return 0 if given is None else given

    def _own(self, card: Scorecard | None) -> Scorecard:
        """The card, if it is of these rules. The kernels trust that it is."""
        if card is None:
            return self.computer.empty_card
        if type(card) is not Scorecard:
            raise not_a_card()
        if card.rules is not self.rules and card.rules != self.rules:
            raise faults.of_other_rules(card.ruleset, self.ruleset)
        return card


def _limit(limit: object) -> int:
    return MAX_MOVES if limit is None else min(MAX_MOVES, at_least(1, limit, "limit"))


def _listed(items: Any, kind: type, name: str) -> list[Any]:
    if not np.iterable(items):
        raise invalid("Must be a list.", name)
    listed = list(items)
    for index, item in enumerate(listed):
        if type(item) is not kind:  # a subclass could skip the checks that the kernels rely on
            raise invalid(f"Must be a {kind.__name__}.", name, index)
    return listed
