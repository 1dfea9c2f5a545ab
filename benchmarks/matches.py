"""Matches and their opponents: what an action costs, what each skill scores, and what exposes a cheat."""

import secrets
from datetime import date, timedelta

import numpy as np

import yatzy
from benchmarks import inputs
from benchmarks.commands import DATA, run
from benchmarks.figures import alternate, goal_of, row, table, target, targets
from benchmarks.goals import load_with
from benchmarks.load import BROWSER
from benchmarks.serving import one_core, rate
from tests.play.cheats import cheat
from tests.play.players import computer_game
from tests.rules.cards import RULESETS

TENTHS = [tenth / 10 for tenth in range(11)]
SUSPECT = 4  # the `luck_z` that the manual gives


def match_actions():
    run("tables build --chances yatzy")
    targets("The last three turns of a `yatzy` match with hints, in plain advice requests")
    with one_core() as server:
        games = inputs.play(server, "yatzy", 20)
        plain = inputs.advice(games)
        for label, opponent in ("a computer", {"skill": 0.8}), ("a person", {}):
            actions = [each for _ in range(12) for each in inputs.match(server, games, [{}, opponent])]
            late = [(body["action"]["type"], body) for turns_left, body in actions if turns_left <= 3]
            for kind in "roll", "score":
                requests = [("/v1/matches/actions", body) for each, body in late if each == kind]
                rates = alternate(
                    3,
                    plain=rate(server, plain, 2),
                    bare=rate(server, requests, 2),
                    plain_browser=rate(server, plain, 2, headers=BROWSER),
                    browser=rate(server, requests, 2, headers=BROWSER),
                )
                bare, browser = rates["plain"] / rates["bare"], rates["plain_browser"] / rates["browser"]
                figures = (
                    f"{1000 / rates['bare']:.2f} ms, or {bare:.3g}x; with a browser's headers {browser:.3g}x"
                )
                target(f"A {kind}, against {label}", figures, max(bare, browser), at_most=5)


def skills():
    table("Mean total by skill", "Rule set", *(f"{skill:g}" for skill in TENTHS))
    for name in RULESETS:
        if (engine := load_with(DATA, name)).expected_score():
            games = 400_000 if engine.rules.dice < 6 else 50_000
            means = [
                engine.simulate(games, [yatzy.Player(skill=skill)]).players[0].mean for skill in TENTHS[:-1]
            ]
            means.append(engine.expected_score())
            row(f"`{name}`", *(f"{mean:.0f}" for mean in means))
            if name == "yatzy":
                goal_of("A beginner's mean", means[0], at_most=190)
                goal_of("The least step of skill", min(np.diff(means)), at_least=2)
                goal_of("The largest step of skill", max(np.diff(means)), at_most=12)


def looking_ahead():
    engine, secret, results = load_with(DATA, "yatzy"), secrets.token_hex(16), []
    for days in range(1000):
        daily = engine.daily(secret, date(2027, 1, 1) + timedelta(days))
        challenge = daily.challenge()
        honest = [computer_game(engine, skill, challenge.seed)[0] for skill in TENTHS]
        games = map(daily.verify, [cheat(engine.rules, challenge.schedule), *honest])
        results.append([(game.totals.total, game.luck_z) for game in games])
    totals, luck = np.transpose(results)
    flagged = 100 * (luck > SUSPECT).mean(axis=1)
    table("A thousand days", "Player", "Mean total", "`luck_z`", f"Above {SUSPECT}", "Target")
    worst = 1 + flagged[1:].argmax()
    for name, player, limit in (
        ("Full foresight", 0, {"at_least": 90}),
        ("Skill 0", 1, {"at_most": 1}),
        ("Skill 1", 11, {"at_most": 1}),
        (f"The most flagged tenth, {TENTHS[worst - 1]:g}", worst, {"at_most": 1}),
    ):
        spread, verdict = (
            f"{luck[player].mean():.2f} ± {luck[player].std():.2f}",
            goal_of(name, flagged[player], "%", **limit),
        )
        row(name, f"{totals[player].mean():.1f}", spread, f"**{flagged[player]:.1f}%**", verdict)
