"""The one evaluation of a turn, by expectimax, for sixteen states at once.

Table building, advice and play all fill the lanes of a TURN record and call `evaluate`. A roll costs two
passes over the lattice. Going *up*, each node becomes the best of itself and the holds within it, so a
roll ends with the value of its best move. Going *down*, each hold becomes the mean of its six children,
which is the value of rolling the other dice.
"""

from typing import Any

from yatzy.solver.encoding import FIELD_BITS, OPPONENT, Rules
from yatzy.solver.jit import Array, f32, i64, inlined, routine, u64
from yatzy.solver.lanes import (
    LANES,
    add,
    divide,
    higher,
    load,
    lower,
    lowest_bit,
    multiply,
    splat,
    store,
    subtract,
)
from yatzy.solver.turn import NEVER, Turn, field, first_open, list_moves, playable


@routine
def link_targets(rules: Rules, table: Any, turn: Turn, lanes: int) -> int:
    """Find each lane's next states in the table, and return the number of links to them.

    The table is read afterwards, in a loop so tight that its cache misses overlap.
    """
    start, _, packed, scales, cost = table
    saving, bonus = rules.saving, f32(rules.bonus)
    links, categories, layered = u64(0), 0, saving or len(packed)
    for lane in range(LANES):
        turn.playable[lane] = playable(rules, turn, lane) if lane < lanes else 0
        categories |= turn.playable[lane]
    # A category at a time, so that the CPU can predict how many targets there are.
    for category in range(u64(rules.categories)):
        bit, waiting = 1 << i64(category), 0
        if not categories & bit:
            continue
        for lane in range(LANES):
            waiting |= (turn.playable[lane] & bit != 0) << lane
        targets = range(rules.first_target[category], rules.first_target[category + u64(1)])
        while waiting:
            at = u64(lowest_bit(waiting))
            waiting &= waiting - 1
            upper, row = u64(turn.upper[at]), u64(turn.filled[at] | bit)
            armed = 0 if saving else turn.layer[at]
            needed = u64(rules.threshold - 1) - upper  # wraps to a huge number once the bonus is earned
            section = row & u64(rules.upper)
            first, width, slot = start[row], rules.width[section], rules.slot[section]
            low, step = (scales[row, 0], scales[row, 1]) if len(packed) else (f32(0), f32(1))
            low -= cost[category]
            with_bonus = low + bonus
            for target in targets:
                adds = rules.adds[target]
                index = u64(first + (armed | rules.arms[target]) * width + slot[upper + adds])
                base = with_bonus if adds > needed else low
                turn.link_cell[links] = target * LANES + at
                turn.link_index[links], turn.link_base[links] = index, base
                if layered:
                    turn.link_stride[links], turn.link_step[links] = width, step
                links += u64(1)
    return i64(links)


@routine
def follow_links(rules: Rules, table: Any, turn: Turn, links: int, saved: int) -> None:
    """Fill `futures[saved]`."""
    _, values, packed, _, _ = table
    futures = turn.futures[saved]
    for target in range(rules.targets):
        store(futures, target, splat(NEVER))
    cells, last = futures.flat, u64(len(values) + len(packed) - 1)
    for link in range(u64(links)):
        index = u64(turn.link_index[link])
        if saved:  # another lane may have more rolls than this one's row has layers
            index = min(index + u64(saved) * turn.link_stride[link], last)
        value = turn.link_step[link] * f32(packed[index]) if len(packed) else values[index]
        cells[turn.link_cell[link]] = turn.link_base[link] + value


@inlined
def best_within(rules: Rules, nodes: Array, node: int, best: Any) -> Any:
    parents = rules.parents[node]
    best = higher(best, load(nodes, field(parents, 0)))
    for i in range(1, 6):
        if not parents >> FIELD_BITS * i:
            break
        best = higher(best, load(nodes, field(parents, i)))
    return best


@routine
def pass_up(rules: Rules, nodes: Array) -> None:
    for node in range(u64(1), u64(rules.nodes)):
        store(nodes, node, best_within(rules, nodes, node, load(nodes, node)))


@routine
def pass_up_with_scores(rules: Rules, nodes: Array, futures: Array, holds: int) -> None:
    """The up pass from the seeds of `futures`, and from the values of the first `holds` nodes."""
    seed = u64(0)
    for node in range(u64(rules.nodes)):
        best = load(nodes, node) if node < u64(holds) else splat(NEVER)
        while rules.seed_node[seed] == node:
            best = higher(best, add(load(futures, rules.seed_target[seed]), splat(rules.seed_points[seed])))
            seed += u64(1)
        store(nodes, node, best_within(rules, nodes, node, best) if node else best)


@routine
def pass_down(rules: Rules, nodes: Array) -> None:
    six = splat(6)  # multiplying by a rounded sixth would bias a whole game by 0.0007
    for node in range(rules.holds - 1, -1, -1):
        children = rules.children[u64(node)]
        low, high = load(nodes, field(children, 0)), load(nodes, field(children, 3))
        for face in range(1, 3):
            low = add(low, load(nodes, field(children, face)))
            high = add(high, load(nodes, field(children, face + 3)))
        store(nodes, node, divide(add(low, high), six))


@routine
def roll_all_dice(rules: Rules, nodes: Array) -> None:
    """What the down pass leaves in node 0, without the other holds."""
    # Small differences from one roll add up with far less rounding than the values themselves.
    origin = load(nodes, rules.nodes - 1)
    even = odd = splat(0)
    for roll in range(u64(rules.nodes - rules.holds)):
        difference = subtract(load(nodes, u64(rules.holds) + roll), origin)
        even, odd = odd, add(even, multiply(difference, splat(rules.orderings[roll])))
    store(nodes, 0, add(origin, divide(add(even, odd), splat(6**rules.dice))))


@routine
def score_extra_yahtzees(rules: Rules, turn: Turn, lanes: int) -> None:
    """A joker's tiers can forbid what the seeds below it offer, so these six rolls are scored apart."""
    for face in range(6):
        node = i64(0)
        for _ in range(rules.dice):
            node = field(rules.children[node], face)
        for lane in range(lanes):
            if turn.filled[lane] & rules.joker:
                turn.nodes[node, lane] = list_moves(rules, turn, lane, node - rules.holds, i64(0))[1]


@routine
def evaluate(rules: Rules, table: Any, turn: Turn, lanes: int, rolls: int, kept: int) -> None:
    """Fill `futures`, and the first `kept` of `holds`, for up to `rolls` rolls left.

    Node 0 holds no dice, so `holds[n, 0]` is the value of a whole turn of n rolls. The rolls' own
    values, with one roll fewer left, remain in `nodes`.
    """
    nodes = turn.nodes
    links = link_targets(rules, table, turn, lanes)
    follow_links(rules, table, turn, links, i64(0))
    for left in range(rolls):
        if left == 0 or rules.saving:
            pass_up_with_scores(rules, nodes, turn.futures[left], rules.holds if left else 0)
        else:  # each roll keeps its value with one roll fewer, which includes its score
            pass_up(rules, nodes)
        if left == 0 and rules.joker:
            score_extra_yahtzees(rules, turn, lanes)
        if kept > 1 or left + 1 < rolls:
            pass_down(rules, nodes)
        else:
            roll_all_dice(rules, nodes)
        holds = turn.holds[left + 1]
        for node in range(kept):
            store(holds, node, load(nodes, node))
        if rules.saving and (left + 1 < rolls or kept > 1):
            follow_links(rules, table, turn, links, left + 1)


@routine
def evaluate_declarations(rules: Rules, table: Any, turn: Turn, lanes: int) -> None:
    """Fill `declarations`: before the first roll if the player declares, else after each lane's `roll`.

    `worst` gets every first roll's value under the declaration that suits it least. All lanes must
    have played the same number of turns.
    """
    for node in range(rules.holds, rules.nodes):
        store(turn.worst, node, splat(-NEVER))
    turn.declared[:] = 0
    while True:
        for lane in range(lanes):
            remaining = first_open(rules.tiers, turn.filled[lane]) & -max(1, 2 * turn.declared[lane])
            turn.declared[lane] = remaining & -remaining
        if not turn.declared[0]:
            return
        evaluate(rules, table, turn, lanes, rules.rolls, i64(0))
        for node in range(rules.holds, rules.nodes):
            store(turn.worst, node, lower(load(turn.worst, node), load(turn.nodes, node)))
        for lane in range(lanes):
            node = rules.holds + turn.roll[lane] if rules.declarer == OPPONENT else 0
            turn.declarations[lane, lowest_bit(turn.declared[lane])] = turn.nodes[node, lane]
