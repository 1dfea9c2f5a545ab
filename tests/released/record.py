"""Records what a release answers: `python -m tests.released.record PATH/TO/ITS/yatzy`.

The release reads the files in `rules` and `daily-secret`, which it writes itself if there is none.
That secret is for these tests alone.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.operation.processes import samples
from tests.server import TOKEN, Server

HERE = Path(__file__).parent
SECRET_FILE, EXCHANGES, SERIES = (HERE / name for name in ("daily-secret", "exchanges.jsonl", "metrics.json"))
SETTINGS = {"rulesets_dir": HERE / "rules", "daily_secret": None, "operator_token": TOKEN}
HEADERS = ("Content-Type", "Cache-Control", "Access-Control-Allow-Origin", "Allow")
BUILT_IN = (
    "yatzy",
    "yahtzee",
    "kniffel",
    "yatzy-half-forced",
    "yatzy-preselect",
    "yatzy-sabotage",
    "maxi-yatzy",
)
DAY = "/v1/daily/2026-12-24"


def exchange(server, path, body=None, operator=False):
    headers = {"Origin": "https://app.example"} | ({"Authorization": f"Bearer {TOKEN}"} if operator else {})
    response = server.get(path, headers=headers) if body is None else server.post(path, body, headers=headers)
    return {
        "request": {"path": path, "body": body, "operator": operator},
        "status": response.status_code,
        "headers": {name: response.headers[name] for name in HEADERS if name in response.headers},
        "body": response.json(),
    }


def series(server):
    return {(sample.name, *sorted(sample.labels.items())) for sample in samples(server)}


def play(call, ruleset):
    """A day's game by the computer, and every question about a late moment of it."""
    rules, day = call(f"/v1/rulesets/{ruleset}?lang=da"), call(f"{DAY}?ruleset={ruleset}")
    game = {"ruleset": ruleset, "scorecard": {"saved_rolls": 0}}
    strategy, turns = rules["strategies"][0], []
    for left in range(len(rules["categories"]), 0, -1):
        turn = call(
            "/v1/computer-turn", game | {"seed": day["seed"], "strategy": strategy}, keep=left % 4 == 1
        )
        turns.append({"rolls": turn["rolls"], "category": turn["category"]})
        if left == 3:
            dice = {"dice": turn["rolls"][0]["dice"], "declared": rules["declared_by"] and turn["category"]}
            position = game | dice | {"rolls_left": rules["rolls"] - 1}
            call("/v1/scorecard", game)
            call("/v1/categories", game | dice)
            call("/v1/score", position | {"category": turn["category"]})
            call(
                "/v1/declaration",
                game | {"dice": dice["dice"] if rules["declared_by"] == "opponent" else None},
            )
            call("/v1/advice", position | {"explain": True, "limit": 3})
            batch = [{key: value for key, value in position.items() if key != "ruleset"}]
            call("/v1/advice/batch", {"ruleset": ruleset, "strategy": "greedy", "positions": batch})
            players = [{"strategy": name, "scorecard": game["scorecard"]} for name in (strategy, "classic")]
            call("/v1/simulations", {"ruleset": ruleset, "games": 8, "seed": "a", "players": players})
        game = game | {"scorecard": turn["scorecard"]}
    call("/v1/reviews", {"ruleset": ruleset, "turns": turns[:2], "seed": day["seed"]})
    if ruleset in ("yatzy", "yatzy-sabotage"):
        call(f"{DAY}/verify", {"ruleset": ruleset, "turns": turns})


def record(server):
    exchanges = []

    def call(*request, keep=True, **options):
        made = exchange(server, *request, **options)
        exchanges.extend([made] * keep)
        return made["body"]

    for ruleset in *BUILT_IN, *sorted(path.stem for path in SETTINGS["rulesets_dir"].iterdir()):
        play(call, ruleset)
    for path in "/healthz", "/readyz", "/v1/dice?seed=a", "/v1/rulesets/pocket/points", "/v1/advice", "/v1":
        call(path)
    for operator in False, True:
        call(f"{DAY}?series=private-league", operator=operator)
        call("/v1/daily/2999-01-01?series=my-app", operator=operator)
    for scores in {"ones": 3}, {"ones": 7}, {"once": 1}, []:
        call("/v1/scorecard", {"scorecard": {"scores": scores}})
    return exchanges


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data_dir:
        if SECRET_FILE.exists():
            shutil.copy(SECRET_FILE, data_dir)
        with Server(data_dir, [sys.argv[1], "serve"], **SETTINGS) as server:
            lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in record(server))
            EXCHANGES.write_text("\n".join(lines) + "\n", "utf-8")
            # A version, and a table's file, belong to one release.
            lasting = sorted(
                each for each in series(server) if not {"version", "file"} & dict(each[1:]).keys()
            )
            SERIES.write_text(json.dumps(lasting, separators=(",", ":")) + "\n")
        shutil.copyfile(Path(data_dir, SECRET_FILE.name), SECRET_FILE)
