"""Games played through the API, as a client would."""


def computer_game(api, ruleset="yatzy", seed="example", strategy="optimal", declare=lambda card: None):
    """The turns of a whole game, and the answer to the last."""
    turns, played = [], {"scorecard": None}
    while not turns or played["totals"]["turns_left"]:
        card = played["scorecard"]
        played = api.post(
            "/v1/computer-turn",
            ruleset=ruleset,
            seed=seed,
            strategy=strategy,
            scorecard=card,
            declared=declare(card),
        )
        turns.append({"rolls": played["rolls"], "category": played["category"]})
    return turns, played


def advised_game(api, ruleset, seed, strategy="optimal"):
    """The same, by following advice with the seed's dice."""
    rules = api.get(f"/v1/rulesets/{ruleset}")
    turns, scored = [], {"scorecard": {"saved_rolls": 0}}
    for dealt in api.get("/v1/dice", ruleset=ruleset, seed=seed)["schedule"]:
        rolls, dice = [], dealt[0]
        game = {"ruleset": ruleset, "scorecard": scored["scorecard"]}
        if rules["declared_by"]:
            seen = dice if rules["declared_by"] == "opponent" else None
            game["declared"] = api.post("/v1/declaration", **game, dice=seen)["options"][0]["category"]
        for rolls_left in reversed(range(rules["rolls"] + scored["scorecard"]["saved_rolls"])):
            position = game | {"dice": dice, "rolls_left": rolls_left}
            best = api.post("/v1/advice", **position, strategy=strategy, limit=1)["best"]
            rolls.append({"dice": dice, "hold": best.get("hold")})
            if best["action"] == "score":
                break
            dice = [dice[i] if i in best["hold"] else face for i, face in enumerate(dealt[len(rolls)])]
        scored = api.post("/v1/score", **position, category=best["category"])
        assert scored["points"] == best["points"]
        turns.append({"rolls": rolls, "category": best["category"]})
    return turns, scored
