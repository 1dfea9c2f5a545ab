"""Varied requests, from games that the server's computers play with fresh dice in each run."""

import random
import secrets
from collections import defaultdict
from datetime import date, timedelta
from itertools import cycle, islice
from typing import NamedTuple


class Games(NamedTuple):
    ruleset: str
    strategy: str  # the strongest that is available
    positions: list  # after every roll, shuffled
    scorings: list
    records: list  # a seed and its turns
    cards: dict  # by the turns played


def play(server, ruleset, count, seed=None):
    rules = server.get(f"/v1/rulesets/{ruleset}").json()
    games = Games(ruleset, rules["strategies"][0], [], [], [], defaultdict(list))
    for strategy in islice(cycle(rules["strategies"]), count):
        card, record = {"scores": {}, "saved_rolls": 0}, {"seed": seed or secrets.token_hex(8), "turns": []}
        for _ in rules["categories"]:
            request = {"ruleset": ruleset, "strategy": strategy, "seed": record["seed"], "scorecard": card}
            turn = server.post("/v1/computer-turn", request).json()
            declared = {"declared": turn["category"]} if rules["declared_by"] else {}
            for made, roll in enumerate(turn["rolls"], 1):
                left = rules["rolls"] + card["saved_rolls"] - made
                games.positions.append(
                    {"dice": roll["dice"], "rolls_left": left, "scorecard": card, **declared}
                )
            games.scorings.append({**games.positions[-1], "category": turn["category"]})
            record["turns"].append({"rolls": turn["rolls"], "category": turn["category"]})
            card = turn["scorecard"]
            games.cards[turn["turn"]].append(card)
        games.records.append(record)
    random.shuffle(games.positions)
    return games


def documents(**changes):
    """Rules of `yatzy`'s size, each different from all the others, in an order that is new in each run."""
    for number in random.sample(range(500 * 100), 500 * 100):
        plus, bonus = divmod(number, 100)
        categories = {"yatzy": {"points": "all", "plus": plus}} | changes.get("categories", {})
        yield {"extends": "yatzy", "upper_bonus": {"points": bonus + 1}, **changes, "categories": categories}


def posts(path, games, bodies, **extra):
    return [(path, {"ruleset": games.ruleset, **body, **extra}) for body in bodies]


def only(bodies, *keys):
    return [{key: body[key] for key in keys if key in body} for body in bodies]


def advice(games, **extra):
    return posts("/v1/advice", games, games.positions, **{"strategy": games.strategy} | extra)


def with_goals(games, opponents=0, finished=False):
    """A target near a usual total, or opponents from other games who have had this turn or are about to."""
    last = games.cards[max(games.cards)]

    def goal(card):
        if not opponents:
            return {"target": sum(random.choice(last)["scores"].values()) + 35}
        played = len(card["scores"])
        cards = last if finished else games.cards[played + 1] + games.cards.get(played, [])
        return {"opponents": random.choices(cards, k=opponents)}

    return games._replace(positions=[each | goal(each["scorecard"]) for each in games.positions])


def costliest_endgames():
    """In `yatzy`: each of six players has five upper categories open, and can still earn the bonus."""
    lower = "one_pair two_pairs three_of_a_kind four_of_a_kind small_straight large_straight full_house yatzy"
    scores = dict.fromkeys(lower.split(), 0) | {"chance": 20}
    faces = enumerate(("ones", "twos", "threes", "fours", "fives", "sixes"), 1)
    own, *others = ({"scores": scores | {name: 3 * face}} for face, name in faces)
    return [{"dice": [1, 2, 3, 3, 5], "rolls_left": 2, "scorecard": own, "opponents": others}]


def batches(games, size, limit=1):
    bodies = [{"positions": random.choices(games.positions, k=size)} for _ in range(8)]
    return posts("/v1/advice/batch", games, bodies, limit=limit, strategy=games.strategy)


def last_turns(server, ruleset, size, costly):
    """Advice on cards with one open category, alone or in a batch of `size`.

    A `costly` card has the most extra bonus that zeros in the upper section allow, which takes the longest
    to check. The others come from games.
    """
    games = play(server, ruleset, 20)
    categories = server.get(f"/v1/rulesets/{ruleset}").json()["categories"]
    last = [each for each in games.positions if len(each["scorecard"]["scores"]) == len(categories) - 1]
    if costly:
        scores = {
            each["id"]: each["possible_points"][-1] * (each["section"] == "lower") for each in categories[1:]
        }
        last = [
            each | {"scorecard": each["scorecard"] | {"scores": scores, "extra_bonus": 800}} for each in last
        ]
    games = games._replace(positions=last)
    return batches(games, size)[:1] if size else advice(games)


def reviews(games, turns=None):
    return posts("/v1/reviews", games, [{**game, "turns": game["turns"][:turns]} for game in games.records])


def scores_alone(server, games):
    reviewed = (server.post(*request).json()["turns"] for request in reviews(games))
    return [{"turns": only(turns, "category", "points", "extra_bonus", "rolls_left")} for turns in reviewed]


def dailies(games):
    dates = [f"2024-{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 29)]
    return [(f"/v1/daily/{date}?ruleset={games.ruleset}", None) for date in dates]


def match(server, games, players, hints=True):
    """The roller's turns left and the request, for each action of a match whose people follow the hints."""
    state = server.post("/v1/matches", {"ruleset": games.ruleset, "players": players, "hints": True}).json()
    while not (view := state["view"])["finished"]:
        if "declaration" in view:
            action = {"type": "declare", "category": view["declaration"]["options"][0]["category"]}
        elif "category" in (best := view.get("advice", {}).get("best", {})):
            action = {"type": "score", "category": best["category"]}
        else:
            action = {"type": "roll", "hold": best.get("hold", [])}
        request = {"match": state["match"], "action": action, "hints": hints}
        yield view["players"][view["roller"]]["totals"]["turns_left"], request
        state = server.post("/v1/matches/actions", request | {"hints": True}).json()


def matches(server, games, computer):
    """Requests by name, for a lone player and for a full table."""
    alone = [*match(server, games, [{}], hints=False)]
    two, six = ([*match(server, games, [{}, *[computer] * others])] for others in (1, 5))

    def actions(requests, **extra):
        return [("/v1/matches/actions", request | extra) for _, request in requests]

    return {
        "match, start": posts("/v1/matches", games, [{"players": [{}, computer]}]),
        "match of six computers": posts("/v1/matches", games, [{"players": [computer] * 6}]),
        "action, alone": actions(alone),
        "action, two seats": actions(two, hints=False),
        "action, two seats, `hints`": actions(two),
        "action, six seats, `hints`": actions(six),
    }


def verifications(server, games, days):
    """A finished game for each of so many days."""
    dates = [date(2024, 1, 1) + timedelta(day) for day in range(days)]
    seeds = [server.get(f"/v1/daily/{day}?ruleset={games.ruleset}").json()["seed"] for day in dates]
    return [
        request
        for day, seed in zip(dates, seeds, strict=True)
        for request in posts(
            f"/v1/daily/{day}/verify", games, only(play(server, games.ruleset, 1, seed).records, "turns")
        )
    ]


def simulation(games, count):
    return posts("/v1/simulations", games, [{"games": count, "players": [{"strategy": games.strategy}]}])


def operations(server, games):
    """Requests for every operation on one rule set, small and large, by name."""
    ruleset, cards = games.ruleset, only(games.positions, "scorecard")
    rules = server.get(f"/v1/rulesets/{ruleset}").json()
    verified, has_table = verifications(server, games, 20), games.strategy == "optimal"
    puzzles = [(path.replace("?", "/puzzles?"), None) for path, _ in dailies(games)] * has_table
    first_rolls = only(games.positions, "scorecard", *["dice"] * (rules["declared_by"] == "opponent"))
    rivals = with_goals(games, opponents=1)
    duels = only(rivals.positions, "scorecard", "opponents")
    to_win = [{"strategy": games.strategy, "goal": goal} for goal in ("win", "mean")]
    return {
        "rule set": [(f"/v1/rulesets/{ruleset}", None)],
        "points": [(f"/v1/rulesets/{ruleset}/points", None)],
        "score": posts("/v1/score", games, games.scorings),
        "categories": posts("/v1/categories", games, games.positions),
        "categories, `odds`": posts("/v1/categories", games, games.positions, odds=True),
        "scorecard": posts("/v1/scorecard", games, cards),
        "scorecard, an opponent": posts("/v1/scorecard", games, duels),
        "advice": advice(games),
        "advice, `classic`": advice(games, strategy="classic"),
        "advice, `skill`": advice(games, strategy=None, skill=0.3) * has_table,
        "advice, bought rolls": [] if rules["saving"] else advice(games, rolls_left=5, extra_rolls=4),
        "advice, `explain`": advice(games, explain=True) * has_table,
        "advice, an opponent": advice(rivals),
        "batch of 10": batches(games, 10),
        "batch of 10, an opponent": batches(rivals, 10),
        "batch of 1,000": batches(games, 1000),
        "batch of 1,000, `limit` 10": batches(games, 1000, 10),
        "declaration": posts("/v1/declaration", games, first_rolls) if rules["declared_by"] else [],
        "computer turn": posts("/v1/computer-turn", games, cards, strategy=games.strategy),
        "computer turn, an opponent": posts("/v1/computer-turn", games, duels, strategy=games.strategy),
        **matches(server, games, {"skill": 0.8} if has_table else {"strategy": games.strategy}),
        "dice": [(f"/v1/dice?ruleset={ruleset}", None)],
        "review of 1 turn": reviews(games, 1),
        "review of a game": reviews(games),
        "review of scores alone": posts("/v1/reviews", games, scores_alone(server, games)),
        "daily with par": dailies(games),
        "verify": verified[:1],
        "verify, a day's first": verified,  # more days than a worker remembers
        "puzzles": puzzles[:1],
        "20 puzzles, a day's first": [(f"{path}&count=20", None) for path, _ in puzzles],
        "simulation of 100": simulation(games, 100),
        "simulation at the limit": simulation(games, rules["max_simulated_games"]),
        "simulation to win, by default": posts("/v1/simulations", games, [{"players": to_win}]),
    }
