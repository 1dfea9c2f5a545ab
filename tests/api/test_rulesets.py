from itertools import combinations_with_replacement

import pytest

ALL_STRATEGIES = ["optimal", "classic", "casual", "greedy"]


def test_the_list_holds_each_description_and_the_default_first(api, engines):
    rulesets = api.get("/v1/rulesets")["rulesets"]
    assert [rules["id"] for rules in rulesets] == list(engines)
    assert len(rulesets) == 24
    assert rulesets[0] == api.get("/v1/rulesets/yatzy")


def test_yatzy(api):
    rules = api.get("/v1/rulesets/yatzy")
    assert rules["categories"][0].items() >= {
        "id": "ones", "name": "Ones", "section": "upper", "possible_points": [0, 1, 2, 3, 4, 5],
        "served": 0, "wins_if_served": False, "requires": None, "hands": [],
    }.items()  # fmt: skip
    assert [category["section"] for category in rules["categories"]] == ["upper"] * 6 + ["lower"] * 9
    assert rules["expected_score"] == pytest.approx(248.44, abs=0.0002)
    assert rules["strategies"] == ALL_STRATEGIES


@pytest.mark.parametrize(
    ("ruleset", "settings"),
    [
        (
            "yatzy",
            {"dice": 5, "rolls": 3, "order": "free", "declared_by": None, "saving": False, "joker": None},
        ),
        ("yatzy-forced-42", {"order": "forced", "upper_bonus": {"threshold": 42, "points": 50}}),
        ("yatzy-half-forced", {"order": "half-forced"}),
        ("yatzy-preselect", {"declared_by": "player"}),
        ("yatzy-sabotage-4", {"declared_by": "opponent", "rolls": 4}),
        ("yacht", {"upper_bonus": None, "family": "yacht", "faces": [*"123456"]}),
        ("kniffel", {"family": "yahtzee"}),
        ("poker-dice", {"faces": ["9", "10", "J", "Q", "K", "A"], "order_of_play": [["hand"]]}),
        ("maxi-yatzy", {"dice": 6, "saving": True, "upper_bonus": {"threshold": 84, "points": 100}}),
    ],
)
def test_settings(api, ruleset, settings):
    assert settings.items() <= api.get(f"/v1/rulesets/{ruleset}").items()


def test_a_joker_is_described_well_enough_to_play_offline(api):
    assert api.get("/v1/rulesets/kniffel")["joker"] == {
        "category": "yahtzee", "tiers": ["own", "lower", "any"], "when": "own-filled",
        "scores_upper": True, "extra_bonus": 50, "extra_bonus_in": "own",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("lang", "name"), [("en", "Twos"), ("da", "Toere"), ("sv-FI", "Tvåor"), ("fi", "Twos")]
)
def test_names(api, lang, name):
    assert api.get("/v1/rulesets/yatzy", lang=lang)["categories"][1]["name"] == name
    assert api.get("/v1/rulesets", lang=lang)["rulesets"][0]["categories"][1]["name"] == name


def test_what_is_no_language_tag_is_refused(api):
    assert api.get("/v1/rulesets", 422, lang="danish")["errors"][0]["pointer"] == "/lang"


def test_generala_is_described_well_enough_to_score_offline(api):
    categories = api.get("/v1/rulesets/generala", lang="es")["categories"][6:]
    assert [
        [each[key] for key in ("name", "served", "wins_if_served", "requires")] for each in categories
    ] == [
        ["Escalera", 5, False, None],
        ["Full", 5, False, None],
        ["Póker", 5, False, None],
        ["Generala", 0, True, None],
        ["Generala doble", 0, False, "generala"],
    ]


@pytest.mark.parametrize("path", ["/v1/rulesets/yatzi", "/v1/rulesets/yatzi/points"])
def test_an_unknown_rule_set_in_the_path_is_not_found(api, path):
    problem = api.get(path, 404)
    assert problem["code"] == "not-found"
    assert "'yatzy'?" in problem["detail"]


@pytest.mark.parametrize(("ruleset", "count"), [("yatzy", 5), ("yahtzee", 5), ("maxi-yatzy", 6)])
def test_the_points_table_scores_as_the_service_does(api, ruleset, count):
    table = api.get(f"/v1/rulesets/{ruleset}/points")
    rolls = combinations_with_replacement(range(1, 7), count)
    assert [roll["dice"] for roll in table["rolls"]] == [*map(list, rolls)]
    for roll in table["rolls"][::23]:
        offers = api.post("/v1/categories", ruleset=ruleset, dice=roll["dice"][::-1])["categories"]
        assert [offer["id"] for offer in offers] == table["categories"]
        assert [offer["points"] for offer in offers] == roll["points"]
