import hashlib
import random
from itertools import product

import pytest
from msgspec.structs import replace

from tests.play.players import computer_game, play_through
from tests.server import SECRET
from tests.solver.odd import ODD_RULES, SLOW_GAMES, solved, with_chance_table
from yatzy import Action, MatchPlayer, Refusal, Turn
from yatzy.play.seeds import roll_dice

PERSON = MatchPlayer()
ROLL = Action("roll")


def seed_of(seed, players, seat):
    """As the manual gives it."""
    people = [number for number, each in enumerate(players) if each.strategy is None and each.skill is None]
    return seed if seat == (people or [0])[0] else hashlib.sha256(f"{seed}/{seat}".encode()).hexdigest()


def legal_actions(view, count, rng, physical=False):
    """One of each kind that the view allows, and every category."""
    hold = rng.sample(range(count), rng.randrange(count)) if view.dice else []
    dice = [view.dice[i] if i in hold else rng.randint(1, 6) for i in range(count)] if physical else None
    roll = Action("roll", hold, dice=dice and rng.sample(dice, count))
    actions = [roll] * ("roll" in view.actions) + [replace(roll, extra=True)] * view.may_buy
    kinds = {"score", "declare"} & {*view.actions}
    return actions + [
        Action(kind, category=each.id) for kind in kinds for each in view.categories if each.legal
    ]


def other_actions(engine, view, legal, physical):
    count = engine.rules.dice
    dice, wrong_dice = ([1] * count, None) if physical else (None, [1] * count)
    rolls = [Action("roll", dice=dice, extra=extra) for extra in (False, True)]
    yield from (
        each for each in rolls if not any((it.type, it.extra) == ("roll", each.extra) for it in legal)
    )
    chosen = (Action(kind, category=name) for kind, name in product(("score", "declare"), engine.rules.index))
    yield from (each for each in chosen if each not in legal)
    for extra in False, True:
        yield Action("roll", dice=wrong_dice, extra=extra)
        yield Action("roll", range(count), dice=view.dice if physical else None, extra=extra)
    if not view.dice:
        yield Action("roll", [0], dice=dice)


@pytest.fixture(params=SLOW_GAMES)
def any_engine(request, engines):
    """Also those without a table."""
    return engines.get(request.param) or solved(ODD_RULES[request.param])


def test_legal_actions_end_in_cards_that_review_alike_and_all_others_are_refused(any_engine):
    engine, rng = any_engine, random.Random(any_engine.ruleset)
    computers = [MatchPlayer(strategy=name, goal="mean") for name in engine.strategies]
    computers += [MatchPlayer(skill=rng.random(), goal="mean")] * ("optimal" in engine.strategies)
    for physical in False, True:
        players = [PERSON, *rng.sample([PERSON, *computers], rng.randrange(3))]
        rng.shuffle(players)
        seed = None if physical else f"seed-{engine.ruleset}"
        state = engine.match(
            players, seed=seed, physical=physical, max_extra_rolls=2 * engine.rules.sells_rolls
        )
        while True:
            view, legal = state.view, legal_actions(state.view, engine.rules.dice, rng, physical)
            others = [*other_actions(engine, view, legal, physical)]
            for action in others if view.finished or rng.random() < 0.05 else rng.sample(others, 2):
                with pytest.raises(Refusal):
                    engine.act(state.match, action)
            if view.finished:
                break
            assert players[view.player] == PERSON
            action = legal[0] if rng.random() < 0.6 else rng.choice(legal)
            state = engine.act(state.match, action, player=view.player)
        totals = [player.totals.total for player in view.players]
        for seat, player in enumerate(view.players):
            review = engine.review(player.turns, seed=seed and seed_of(seed, players, seat))
            assert (review.scorecard, review.totals) == (player.scorecard, player.totals)
            assert review.complete or view.dice
        assert view.dice or view.winners == tuple(i for i, total in enumerate(totals) if total == max(totals))
        assert (legal, view.player, view.may_buy) == ([], None, False)


def test_the_same_action_gives_the_same_answer_and_undo_is_the_value_before(engines):
    engine = engines["yatzy"]
    before = engine.act(engine.match([PERSON, MatchPlayer(skill=0.5)]).match, ROLL)
    after = engine.act(before.match, Action("score", category="chance"))
    assert [len(player.turns) for player in after.view.players] == [1, 1]
    assert engine.act(before.match, Action("score", category="chance")) == after
    assert engine.act(before.match) == before


def test_a_view_depends_on_no_die_that_has_not_been_rolled(engines, monkeypatch):
    """With all later dice changed, each view is the same. The seats' own seeds are not in it either."""
    engine, players = engines["crag"], [MatchPlayer(skill=0.3, goal="mean"), PERSON, PERSON]
    states = [*play_through(engine, engine.match(players, seed="hidden", hints=True))][:14]
    seeds = [seed_of("hidden", players, seat) for seat in range(3)]
    for number, state in enumerate(states):
        seen = {
            (seed, turn, made)
            for seat, (seed, player) in enumerate(zip(seeds, state.view.players, strict=True))
            for turn, rolls in enumerate(
                [t.rolls for t in player.turns] + [state.view.rolls * (seat == state.view.roller)], 1
            )
            for made in range(1, len(rolls) + 1)
        }

        def changed(seed, turn, made, count, seen=seen):
            return roll_dice(seed if (seed, turn, made) in seen else "other", turn, made, count)

        with monkeypatch.context() as patch:
            for module in "seeds", "replay":
                patch.setattr(f"yatzy.play.{module}.roll_dice", changed)
            again = play_through(engine, engine.match(players, seed="hidden", hints=True))
            assert [next(again) for _ in range(number + 1)][-1].view == state.view
        assert not [seed for seed in seeds if seed in repr(state.view)]
    assert len({str(engine.dice(seed)) for seed in seeds}) == 3


def test_an_action_out_of_turn_is_refused(engines):
    state = engines["yatzy"].match([PERSON, PERSON])
    with pytest.raises(Refusal, match="for player 0 to act, not 1") as raised:
        engines["yatzy"].act(state.match, ROLL, player=1)
    assert raised.value.code == "out-of-turn"


@pytest.mark.parametrize(
    ("name", "before", "action", "cause"),
    [
        ("yatzy", 0, Action("score", category="ones"), "type: No dice have been rolled. Allowed now: roll."),
        ("yatzy", 0, Action("roll", [0]), "hold: There is nothing to hold"),
        ("yatzy", 1, Action("declare", category="ones"), "type: yatzy has no declarations"),
        ("yatzy", 1, Action("roll", extra=True), "extra: .* only when the turn's own have run out"),
        ("yatzy", 1, Action("roll", dice=[6] * 5), "dice: The service rolls the dice"),
        ("yatzy", 1, Action("roll", category="ones"), "category: To roll takes no `category`"),
        ("yatzy", 1, Action("score"), "category: This field is required"),
        ("yatzy", 1, Action("hold"), "type: Unknown action 'hold'"),
        ("yatzy", 3, ROLL, "type: No roll is left. One can be bought"),
        ("maxi-yatzy", 3, Action("roll", extra=True), "extra: .* saves unused rolls"),
        ("yatzy-preselect", 0, ROLL, "type: A category must be declared first"),
        ("yatzy-forced", 1, Action("score", category="twos"), "category: twos is not next in the order"),
    ],
)
def test_a_refusal_names_its_cause(engines, name, before, action, cause):
    state = engines[name].match()
    for _ in range(before):
        state = engines[name].act(state.match, ROLL)
    with pytest.raises(Refusal, match=f"^action/{cause}"):
        engines[name].act(state.match, action)


def test_rolls_are_bought_up_to_the_matchs_limit(engines):
    engine = engines["yatzy"]
    state = engine.match(seed="seed", max_extra_rolls=1)
    for extra in False, False, False, True:
        assert state.view.may_buy == extra
        state = engine.act(state.match, Action("roll", extra=extra))
    assert (state.view.dice, state.view.extra_rolls, state.view.may_buy) == (
        roll_dice("seed", 1, 4, 5),
        1,
        False,
    )
    with pytest.raises(Refusal, match="buy at most 1"):
        engine.act(state.match, Action("roll", extra=True))
    with pytest.raises(Refusal, match="in a daily challenge"):
        engine.daily(SECRET, "2027-01-01").match(max_extra_rolls=1)


def test_the_next_seat_is_the_saboteur(engines):
    engine = engines["yatzy-sabotage"]
    view = (state := engine.match([MatchPlayer(strategy="optimal", goal="mean"), PERSON], seed="seed")).view
    assert (view.roller, view.player, view.actions, len(view.dice)) == (0, 1, ("declare",), 5)
    state = engine.act(state.match, Action("declare", category="yatzy"), player=1)
    assert state.view.players[0].turns[0].category == "yatzy"
    view = engine.act(state.match, ROLL).view
    assert (view.player, view.declared) == (1, engine.declaration(dice=view.dice).options[0].category)


def test_a_daily_match_verifies_whoever_else_plays(engines):
    engine = engines["yatzy-sabotage"]
    daily = engine.daily(SECRET, "2027-01-01", "league")
    players = [MatchPlayer(strategy="casual", goal="mean"), MatchPlayer(goal="mean")]
    state = daily.match(players)
    while not state.view.finished:
        state = engine.act(state.match, legal_actions(state.view, 5, random.Random(0))[0])
    assert daily.verify(state.view.players[1].turns).totals == state.view.players[1].totals
    assert (state.view.daily.date, state.view.daily.series) == ("2027-01-01", "league")


def test_a_served_generala_wins_at_once_unless_one_plays_alone(engines):
    engine, five = engines["generala"], Action("roll", dice=[3] * 5)
    view = engine.act(engine.match([PERSON, PERSON], physical=True).match, five, hints=True).view
    assert (view.finished, view.winners, view.dice, view.actions) == (True, (0,), (3,) * 5, ())
    assert [player.chance for player in view.players] == [1, 0]
    assert not engine.act(engine.match(physical=True).match, five).view.finished
    second = engine.act(
        engine.match([PERSON, PERSON], physical=True).match, Action("roll", dice=[1, 2, 3, 4, 6])
    )
    assert not engine.act(second.match, five).view.finished
    seed = next(f"{n}" for n in range(10**5) if len(set(roll_dice(f"{n}", 1, 1, 5))) == 1)
    view = engine.match([MatchPlayer(strategy="greedy", seed=seed), PERSON]).view
    assert (view.winners, view.dice) == ((0,), roll_dice(seed, 1, 1, 5))


def test_a_served_generala_ends_no_daily_and_no_match_is_taken_up_after_one(engines):
    engine, bot = engines["generala"], MatchPlayer(strategy="optimal", goal="mean")
    daily = engine.daily(SECRET, "2026-03-26")
    turns = daily.match([bot, bot]).view.players[0].turns
    assert daily.verify(turns).complete
    with pytest.raises(Refusal, match="players/0/turns/9/rolls/0: This roll won the match at once"):
        engine.match([MatchPlayer(turns=turns)] * 2)


def test_a_match_with_a_drawn_seed_is_taken_up_from_its_view(engines):
    engine, players = engines["yatzy"], [PERSON, MatchPlayer(skill=0.5)]
    view = engine.act(
        engine.act(engine.match(players).match, ROLL).match, Action("score", category="ones")
    ).view
    again = [replace(each, turns=seat.turns) for each, seat in zip(players, view.players, strict=True)]
    assert engine.match(again).view == view


def test_hints_put_no_price_on_a_roll_that_cannot_be_bought(engines):
    engine = engines["yatzy"]
    for most in 0, 1:
        view = engine.act(engine.match(max_extra_rolls=most).match, ROLL, hints=True).view
        assert (view.advice.extra_roll_value is None) == (most == 0)


def test_a_tie_is_shared(engines):
    engine = engines["poker-dice"]
    state = engine.match([PERSON] * 3, physical=True)
    for dice in [6, 6, 5, 4, 3], [1, 2, 3, 4, 6], [3, 4, 5, 6, 6]:
        state = engine.act(state.match, Action("roll", dice=dice))
        state = engine.act(state.match, Action("score", category="hand"), hints=True)
    assert (state.view.winners, [player.chance for player in state.view.players]) == ((0, 2), [0.5, 0, 0.5])


@pytest.fixture(scope="module")
def small(loader):
    return with_chance_table(solved(ODD_RULES["no-upper"]))


def test_computers_play_to_win_unless_told_otherwise(small):
    differ = 0
    for seed in map(str, range(30)):
        to_win, for_mean = (
            small.match([MatchPlayer(strategy="optimal", goal=goal)] * 2, seed=seed).view
            for goal in (None, "mean")
        )
        assert for_mean.players[0].scorecard == computer_game(small, "optimal", seed)[1]
        cards, seeds = [small.scorecard()] * 2, [seed, seed_of(seed, [], 1)]
        while cards[1].turns_left:
            for seat in 0, 1:
                cards[seat] = small.computer_turn(
                    cards[seat], seed=seeds[seat], opponents=[cards[1 - seat]]
                ).scorecard
        assert [player.scorecard for player in to_win.players] == cards
        differ += to_win.players != for_mean.players
    assert differ


@pytest.mark.parametrize("seats", [2, 4])
def test_hints_are_the_advice_for_a_win_and_chances_that_add_up(small, seats):
    for state in [*play_through(small, small.match([PERSON] * seats, seed="hints", hints=True))][:-1]:
        view, chances = state.view, [player.chance for player in state.view.players]
        others = [player.scorecard for player in view.players]
        card = others.pop(view.player)
        assert sum(chances) == pytest.approx(1, abs=1e-5)
        if view.dice:
            assert view.advice == small.advise(view.dice, view.rolls_left, card, opponents=others)
            assert chances[view.player] == view.advice.chance
        elif card.turns_left > 1:
            for seat, player in enumerate(view.players):
                rest = [each.scorecard for each in view.players if each is not player]
                assert chances[seat] == pytest.approx(
                    small.chance(player.scorecard, opponents=rest).chance, abs=1e-4
                )
        plain = small.act(state.match).view
        assert (plain.advice, plain.players[0].chance) == (None, None)


def test_a_lone_player_has_the_chance_of_a_target(small):
    *states, last = play_through(small, small.match(seed="alone", target=40, hints=True))
    assert states[0].view.players[0].chance == small.chance(target=40).chance
    assert last.view.players[0].chance == (last.view.players[0].totals.total >= 40)
    assert small.match(hints=True).view.players[0].chance is None


@pytest.mark.parametrize("name", ["half-forced-preselect", "listed-sabotage", "mini-maxi", "served-joker"])
def test_hints_are_always_a_legal_action(loader, name):
    engine = solved(ODD_RULES[name])
    players = [PERSON, MatchPlayer(skill=0.5), MatchPlayer(goal="mean")]
    for state in play_through(engine, engine.match(players, seed=name, hints=True)):
        assert sum(player.chance for player in state.view.players) == pytest.approx(1, abs=1e-5)


def test_a_game_from_elsewhere_is_taken_up(engines):
    engine = engines["yatzy"]
    (mine, _), (theirs, _) = (
        computer_game(engine, "casual", "mine"),
        computer_game(engine, "greedy", "theirs"),
    )
    players = [
        MatchPlayer(seed="mine", turns=mine[:5]),
        MatchPlayer(strategy="greedy", goal="mean", seed="theirs", turns=theirs[:4]),
    ]
    view = engine.act(engine.match(players).match, ROLL).view
    assert [turn.rolls for turn in view.players[1].turns] == [turn.rolls for turn in theirs[:5]]
    assert view.dice == mine[5].rolls[0].dice
    paper = engine.match([MatchPlayer(turns=[Turn((), "chance", 22)]), PERSON], physical=True).view
    assert (paper.player, paper.players[0].totals.total) == (1, 22)
    for wrong, cause in (
        (
            [replace(players[0], seed="other"), players[1]],
            "players/0/turns/0/rolls/0/dice: These are not the dice",
        ),
        ([players[0], replace(players[1], turns=theirs[:3])], "players/1/turns: Players take turns"),
        ([players[0], replace(players[1], turns=theirs[:6])], "players/1/turns: Players take turns"),
        ([MatchPlayer(seed="same")] * 2, "players/0/seed: Another player has these dice"),
    ):
        with pytest.raises(Refusal, match=cause):
            engine.match(wrong)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"players": []}, "players: Must be a list of 1 to 6"),
        ({"players": [PERSON] * 7}, "players: Must be a list of 1 to 6"),
        ({"players": ["Ann"]}, "players/0: Must be a MatchPlayer"),
        ({"players": [MatchPlayer("")]}, "players/0/name"),
        ({"players": [MatchPlayer("a\nb")]}, "players/0/name"),
        ({"players": [MatchPlayer("\ud800")]}, "players/0/name"),
        ({"players": [MatchPlayer(goal="win")]}, "players/0/goal: .* another player"),
        ({"players": [PERSON, MatchPlayer(goal="target")]}, "players/1/goal: .* needs a `target`"),
        ({"players": [MatchPlayer(strategy="optimal", skill=1)]}, "players/0/skill: .* not both"),
        ({"seed": "a", "physical": True}, "physical: .* not both"),
        ({"physical": "false"}, "physical: Must be true or false"),
        ({"target": 10**30}, "target: "),
    ],
)
def test_bad_terms(engines, arguments, cause):
    with pytest.raises(Refusal, match=f"^{cause}"):
        engines["yatzy"].match(**arguments)


def test_a_computer_that_lacks_its_table_is_refused_at_the_start(engines):
    with pytest.raises(Refusal, match=r"^players/1/strategy: optimal needs the table"):
        engines["maxi-yatzy"].match([PERSON, MatchPlayer(strategy="optimal")])
