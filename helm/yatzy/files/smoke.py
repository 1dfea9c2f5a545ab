"""`helm test`. Asks the service for advice, and checks that the named rule sets have their tables."""

import argparse
import json
import sys
from urllib.request import Request, urlopen

parser = argparse.ArgumentParser()
parser.add_argument("url")
parser.add_argument("rulesets", nargs="*")
parser.add_argument("--chances", action="append", default=[])
given = parser.parse_args()


def ask(path, body=None):
    data = body and json.dumps(body).encode()
    request = Request(given.url + path, data, {"Content-Type": "application/json"})
    with urlopen(request, timeout=30) as response:
        return json.load(response)


best = ask("/v1/advice", {"dice": [6, 6, 6, 6, 6], "rolls_left": 0})["best"]
if best["category"] != "yatzy":
    sys.exit(f"Five sixes got the advice {best}.")

# Each request is a new connection, which may reach another pod.
if len(keys := {ask("/v1/daily/today")["key_id"] for _ in range(20)}) > 1:
    sys.exit(f"The pods have different daily secrets: {sorted(keys)}.")

for ruleset in ("yatzy", *given.rulesets):
    if (value := ask(f"/v1/rulesets/{ruleset}")["expected_score"]) is None:
        sys.exit(f"{ruleset} has no table.")
    print(f"{ruleset}: expected score {value}")

for ruleset in given.chances:
    if not ask(f"/v1/rulesets/{ruleset}")["chance_table"]:
        sys.exit(f"{ruleset} has no chance table.")
    print(f"{ruleset}: chance table")
