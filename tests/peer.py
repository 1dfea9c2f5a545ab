"""yatzy-solver, another author's exact solver, in this project's terms."""

import os

import yatzy_solver

from tests.server import CACHE

VARIANTS = {
    "yatzy": "yatzy-scandinavian",
    "yatzy-forced": "yatzy-scandinavian+forced",
    "yahtzee": "american+forced-joker",
    "yahtzee-free-joker": "american",
    "yahtzee-no-extras": "american+no-bonus",
}


class Peer:
    """Its tables take seconds to solve, so they are kept between runs."""

    def __init__(self, ruleset):
        self.variant = yatzy_solver.Variant(VARIANTS[ruleset])
        path = CACHE / "peer" / f"{self.variant.id}-{yatzy_solver.__version__}.bin"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}")
            yatzy_solver.Solver.build_table(self.variant, str(partial))
            partial.replace(path)
        self.solver = yatzy_solver.Solver.load(str(path), self.variant)

    def options(self, position):
        """Every move's expected final total, keyed by the category or by the tuple of held faces."""
        card, rules = position.scorecard, position.scorecard.rules
        ours = dict(zip(self.variant.categories, rules.index, strict=True))
        filled = ",".join(theirs for theirs, name in ours.items() if name in card.scores)
        situation = [
            f"dice {' '.join(map(str, sorted(position.dice)))}",
            f"rolls {position.rolls_left}",
            f"upper {card.upper_total}",
            f"filled {filled or '-'}",
        ]
        if rules.joker and "yahtzee" in card.scores:
            situation.append(f"five_of_a_kind {card.scores['yahtzee']}")
        options = {}
        for action, value in self.solver.option_values(" | ".join(situation)):
            verb, *words = action.removesuffix(" -").split()
            options[ours[words[0]] if verb == "score" else tuple(map(int, words))] = card.total + value
        return options
