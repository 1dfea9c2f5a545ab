"""A match at one moment: whose move it is, and who has won."""

from msgspec import Struct

from yatzy.play.matches.terms import Terms
from yatzy.rules.game import Declare, Game, PlayedTurn, Turn
from yatzy.rules.goal import Goal
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard


class Match(Struct, frozen=True):
    """Players have their *seats* in the order of play, from 0."""

    terms: Terms
    cards: tuple[Scorecard, ...]
    turns: tuple[Turn, ...]  # everyone's, as they were played
    game: Game  # the roller's, from the start of the turn that is under way

    @classmethod
    def between_turns(cls, terms: Terms, cards: tuple[Scorecard, ...], turns: tuple[Turn, ...]) -> "Match":
        return cls(terms, cards, turns, Game(cards[len(turns) % len(cards)]))

    def after(self, turn: PlayedTurn) -> "Match":
        cards = (*self.cards[: self.roller], turn.after, *self.cards[self.roller + 1 :])
        return self.between_turns(self.terms, cards, (*self.turns, turn.record))

    @property
    def rules(self) -> RuleSet:
        return self.game.scorecard.rules

    @property
    def roller(self) -> int:
        """The seat whose turn it is."""
        return len(self.turns) % len(self.cards)

    @property
    def awaits_saboteur(self) -> bool:
        return self.rules.declared_by == "opponent" and Declare in self.game.awaits

    @property
    def mover(self) -> int | None:
        """The seat that must act. A saboteur is the next one, or else None for the house."""
        if not self.awaits_saboteur:
            return self.roller
        return None if self.terms.has_house else (self.roller + 1) % len(self.cards)

    @property
    def is_won_at_once(self) -> bool:
        """By the roller's served hand."""
        rolls = self.game.rolls
        return len(rolls) == 1 and self.terms.wins_at_once(self.rules, rolls[0].dice)

    @property
    def winners(self) -> tuple[int, ...]:
        """Nobody until the match is finished."""
        if self.game.scorecard.turns_left:
            return (self.roller,) if self.is_won_at_once else ()
        highest = max(card.total for card in self.cards)
        return tuple(seat for seat, card in enumerate(self.cards) if card.total == highest)

    @property
    def may_buy(self) -> bool:
        game = self.game
        has_run_out = not game.rolls_left and Declare not in game.awaits
        return has_run_out and game.extra_rolls < self.terms.max_extra_rolls

    @property
    def rollers_seed(self) -> str:
        return self.terms.seed_of(self.roller)

    def goal(self, kind: str) -> Goal | None:
        """The roller's, if it plays for a "win", the "target" or the "mean"."""
        if kind == "win":
            return Goal(None, self.cards[: self.roller] + self.cards[self.roller + 1 :])
        return Goal(self.terms.target) if kind == "target" else None
