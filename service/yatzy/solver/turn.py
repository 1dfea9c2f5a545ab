"""The one evaluation of a turn, for any objective and for sixteen states at once.

It starts from `work.worth`, in which an objective has put the worth of every outcome, and works back through
the rolls. With no roll left, a roll is worth its best outcome. The down pass then gives each keep the mean
of the rolls that it can become. With one more roll left, the up pass gives each roll the best of its outcomes
and its keeps. And so on, to the first roll.
"""

from yatzy.rules.bits import Categories
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import Array, Record, has, i64, inlined, routine, span
from yatzy.solver.lanes import LANE_NUMBERS, LANES, load, maximum, splat, store, where
from yatzy.solver.lattice import NO_DICE, ORDERINGS, nodes_of_size
from yatzy.solver.moves import SCORE, is_score, members, placement_of
from yatzy.solver.passes import pass_down, pass_up, precise_pass_down
from yatzy.solver.workspace import NEVER, Workspace, playable_in_any_lane

_SAVING = 1.7  # times the work of a roll, since the outcomes enter anew at each


def work_of_turn(rules: RuleSet, turns_left: int, saved_layers: int) -> float:
    """At most, in evaluations of a turn with five dice and three rolls."""
    rolls = max(3, (rules.rolls + saved_layers - 1) * (turns_left if rules.declared_by else 1))
    nodes = nodes_of_size(max(5, rules.dice)).stop / nodes_of_size(5).stop
    return rolls / 3 * nodes * (_SAVING if rules.saving else 1)


@inlined
def copy(nodes: Array, destination: Array, which: Record) -> None:
    for node in span(which):
        store(destination[node], load(nodes[node]))


@inlined
def _restart(rules: Rules, nodes: Array, which: Record, worth: Array, categories: Categories) -> None:
    """Forget what some nodes are worth. Storing the widest category's outcomes costs no more than NEVER."""
    has_widest = has(categories, rules.widest)
    for node in span(which):
        store(nodes[node], load(worth[rules.widest_outcome[node]]) if has_widest else splat(NEVER))


@inlined
def _enter_outcomes(rules: Rules, nodes: Array, worth: Array, entrances: Record) -> None:
    for i in span(entrances):
        node, outcome = rules.entrances[i].node, rules.entrances[i].outcome
        store(nodes[node], maximum(load(nodes[node]), load(worth[outcome])))


@inlined
def _score_special_rolls(rules: Rules, work: Workspace, is_served: int) -> None:
    """A joker can forbid a roll what its entrances offer, so its own outcomes are listed instead.

    It is in all playable categories, and saves no rolls: jokers are refused with saving and with declaring.
    """
    as_scored = rules.as_scored[is_served, 1]
    for lane in range(LANES if rules.special_count else 0):
        if lane and (work.filled[lane], work.playable[lane]) == (
            work.filled[lane - 1],
            work.playable[lane - 1],
        ):
            continue  # each lane's result also goes to those after it, which are mostly in the same row
        for roll in rules.special[: rules.special_count]:
            placement, legal = placement_of(rules, work, lane, roll)
            outcomes, best = rules.placements[placement].outcomes, splat(NEVER)
            for category in members(legal):
                best = maximum(best, load(work.worth[0, as_scored[outcomes[category]]]))
            store(work.nodes[roll], where(load(LANE_NUMBERS) >= lane, best, load(work.nodes[roll])))


@routine
def value_rolls(rules: Rules, work: Workspace, categories: Categories, rolls_left: int) -> None:
    """Give each roll in `nodes` the value of its best move, if it may score only in some categories.

    With rolls left, `nodes` must be as the down pass left it: the keeps have their values, and each roll has
    its value with one roll fewer. Its best outcome is part of that, unless scoring now saves another roll.
    """
    nodes, saved = work.nodes, rules.saved[rolls_left]
    worth = work.worth[saved]
    if rolls_left == 0:  # nothing can be kept
        _restart(rules, nodes, rules.keep_nodes, worth, categories)
    if rolls_left == 0 or saved != rules.saved[rolls_left - 1]:
        _restart(rules, nodes, rules.roll_nodes, worth, categories)
        for category in members(categories):
            _enter_outcomes(rules, nodes, worth, rules.categories[category].entrances)
    pass_up(nodes, rules.dice)
    if rolls_left == 0:
        _score_special_rolls(rules, work, 0)


@routine
def serve(rules: Rules, work: Workspace, categories: Categories) -> None:
    """Before `value_rolls` for a first roll. Rules with served hands save no rolls, and have two or more."""
    for category in members(categories & rules.served):
        _enter_outcomes(rules, work.nodes, work.worth[0], rules.categories[category].served_entrances)
    _score_special_rolls(rules, work, 1)


@routine
def maximise(rules: Rules, work: Workspace, rolls_left: int) -> None:
    """Fill `keeps` for up to so many rolls left. `list_moves` can then value every move."""
    categories = playable_in_any_lane(work)
    for left in range(rolls_left):
        value_rolls(rules, work, categories, left)
        pass_down(work.nodes, rules.dice)
        copy(work.nodes, work.keeps[left + 1], rules.keep_nodes)


@routine
def maximise_whole_turns(rules: Rules, work: Workspace, categories: Categories, rolls: int) -> None:
    """As `maximise`, but it fills only `keeps[n, NO_DICE]`, which is the value of a turn of n rolls.

    The first roll's values remain in `nodes`.
    """
    for left in range(rolls):
        if rules.served and left + 1 == rolls:
            serve(rules, work, categories)
        value_rolls(rules, work, categories, left)
        if left + 1 < rolls:
            pass_down(work.nodes, rules.dice)
        else:
            roll_all_dice(rules, work.nodes)
        store(work.keeps[left + 1, NO_DICE], load(work.nodes[NO_DICE]))


@routine
def roll_all_dice(rules: Rules, nodes: Array) -> None:
    """What the down pass leaves at the node of no dice, without the other keeps."""
    # Small differences from one roll add up with far less rounding than the values themselves.
    origin = load(nodes[i64(rules.roll_nodes.stop) - 1])
    even = odd = splat(0.0)  # two sums, which the CPU can work on at once
    for roll in span(rules.roll_nodes):
        even, odd = odd, even + (load(nodes[roll]) - origin) * ORDERINGS[roll]
    store(nodes[NO_DICE], origin + (even + odd) / 6**rules.dice)


@routine
def average(rules: Rules, policy: Array, amounts: Array, rolls_left: int, nodes: Array) -> None:
    """Follow `policy[left, roll]` instead of choosing, and give each keep the mean of some amounts.

    It is for one state, so the lanes hold different amounts: `amounts[saved, outcome, lane]`. They are
    float64, since users see probabilities to the last digit.
    """
    for left in range(rolls_left):
        for roll in span(rules.roll_nodes):
            move = policy[left, roll]
            result = amounts[rules.saved[left], move - SCORE] if is_score(move) else nodes[move]
            for lane in range(len(result)):
                nodes[roll, lane] = result[lane]
        precise_pass_down(nodes, rules.dice)
