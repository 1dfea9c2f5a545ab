"""`helm test`. Takes the service's URL, and the rule sets that must have their tables."""

import json
import sys
from urllib.request import Request, urlopen

url, *rulesets = sys.argv[1:]


def ask(path, body=None):
    request = Request(url + path, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=30) as response:
        return json.load(response)


best = ask("/v1/advice", {"dice": [6, 6, 6, 6, 6], "rolls_left": 0})["best"]
if best["category"] != "yatzy":
    sys.exit(f"Five sixes got the advice {best}.")

# Each request is a new connection, which may reach another pod.
if len(keys := {ask("/v1/daily/today")["key_id"] for _ in range(20)}) > 1:
    sys.exit(f"The pods have different daily secrets: {sorted(keys)}.")

for ruleset in ("yatzy", *rulesets):
    if (value := ask(f"/v1/rulesets/{ruleset}")["expected_score"]) is None:
        sys.exit(f"{ruleset} has no table.")
    print(f"{ruleset}: expected score {value}")
