"""The one evaluation of a turn, for any objective and for sixteen states at once.

It starts from `work.worth`, in which an objective has put the worth of every outcome, and works back through
the rolls. With no roll left, a roll is worth its best outcome. The down pass then gives each keep the mean
of the rolls that it can become. With one more roll left, the up pass gives each roll the best of its outcomes
and its keeps. And so on, to the first roll.
"""

from yatzy.rules.bits import Categories
from yatzy.solver.compiled import Rules
from yatzy.solver.jit import Array, has, i64, inlined, only, routine, u64
from yatzy.solver.lanes import LANES, higher, load, splat, store
from yatzy.solver.lattice import NO_DICE, ORDERINGS
from yatzy.solver.moves import SCORE, list_moves, members, span
from yatzy.solver.passes import pass_down, pass_up, precise_pass_down
from yatzy.solver.workspace import NEVER, Workspace, playable_in_any_lane


@inlined
def copy(nodes: Array, destination: Array, first: int, end: int) -> None:
    for node in range(u64(first), u64(end)):
        store(destination[node], load(nodes[node]))


@routine
def value_rolls(rules: Rules, work: Workspace, categories: Categories, rolls_left: int) -> None:
    """Give each roll in `nodes` the value of its best move. With rolls left, the keeps' must be there."""
    nodes, saved = work.nodes, rules.saved[rolls_left]
    # Unless scoring is now worth something else, each roll's last value stays, with its best outcome in it.
    scoring_anew = rolls_left == 0 or saved != rules.saved[rolls_left - 1]
    if scoring_anew:
        worth, has_widest = work.worth[saved], has(categories, rules.widest)
        for node in range(u64(rules.first_roll if rolls_left else 0), u64(rules.node_count)):
            store(nodes[node], load(worth[rules.widest_outcome[node]]) if has_widest else splat(NEVER))
        for category in members(categories):
            for i in span(rules.categories[category].entrances):
                node, outcome = rules.entrances[i].node, rules.entrances[i].outcome
                store(nodes[node], higher(load(nodes[node]), load(worth[outcome])))
    pass_up(nodes, rules.dice)
    # A joker can forbid a roll what the nodes within it offer, so such rolls have their moves listed.
    for roll in rules.special[: rules.special_count * scoring_anew]:
        for lane in range(LANES):
            if work.playable[lane]:
                nodes[roll, lane] = list_moves(rules, work, lane, i64(roll), rolls_left)[1]


@routine
def maximise(rules: Rules, work: Workspace, rolls_left: int) -> None:
    """Fill `keeps` for up to so many rolls left. `list_moves` can then value every move."""
    categories = playable_in_any_lane(work)
    for left in range(rolls_left):
        value_rolls(rules, work, categories, left)
        pass_down(work.nodes, rules.dice)
        copy(work.nodes, work.keeps[left + 1], 0, rules.first_roll)


@routine
def maximise_whole_turns(rules: Rules, work: Workspace, categories: Categories, rolls: int) -> None:
    """As `maximise`, but it fills only `keeps[n, NO_DICE]`, which is the value of a turn of n rolls.

    The first roll's values remain in `nodes`.
    """
    for left in range(rolls):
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
    origin = load(nodes[rules.node_count - 1])
    even = odd = splat(0.0)  # two sums, which the CPU can work on at once
    for roll in range(u64(rules.first_roll), u64(rules.node_count)):
        even, odd = odd, even + (load(nodes[roll]) - origin) * ORDERINGS[roll]
    store(nodes[NO_DICE], origin + (even + odd) / 6**rules.dice)


@routine
def maximise_declarations(rules: Rules, work: Workspace) -> None:
    """Fill `declarations[category, node]`: the value of each first roll, and at NO_DICE of the turn."""
    for category in members(playable_in_any_lane(work)):
        maximise_whole_turns(rules, work, only(i64(category)), rules.rolls)
        store(work.declarations[category, NO_DICE], load(work.nodes[NO_DICE]))
        copy(work.nodes, work.declarations[category], rules.first_roll, rules.node_count)


@routine
def average(rules: Rules, policy: Array, amounts: Array, rolls_left: int, nodes: Array) -> None:
    """Follow `policy[left, roll]` instead of choosing, and give each keep the mean of some amounts.

    It is for one state, so the lanes hold different amounts: `amounts[saved, outcome, lane]`. They are
    float64, since users see probabilities to the last digit.
    """
    for left in range(rolls_left):
        for roll in range(rules.first_roll, rules.node_count):
            move = policy[left, roll]
            result = amounts[rules.saved[left], move - SCORE] if move >= SCORE else nodes[move]
            for lane in range(len(result)):
                nodes[roll, lane] = result[lane]
        precise_pass_down(nodes, rules.dice)
