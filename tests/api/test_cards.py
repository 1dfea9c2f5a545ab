"""A card carries its rule set."""

import pytest

STRAIGHT = {"dice": [2, 3, 4, 5, 6], "rolls_left": 0}
REQUESTS = {  # how each operation takes a card, and where
    "/v1/scorecard": ("", lambda card: {"scorecard": card}),
    "/v1/score": ("", lambda card: {"scorecard": card, **STRAIGHT, "category": "large_straight"}),
    "/v1/categories": ("", lambda card: {"scorecard": card, "dice": STRAIGHT["dice"]}),
    "/v1/advice": ("", lambda card: {"scorecard": card, **STRAIGHT}),
    "/v1/computer-turn": ("", lambda card: {"scorecard": card, "seed": "a"}),
    "/v1/advice/batch": (
        "/positions/1",
        lambda card: {"positions": [STRAIGHT, {"scorecard": card, **STRAIGHT}]},
    ),
    "/v1/simulations": (
        "/players/1",
        lambda card: {"players": [{}, {"scorecard": card}], "games": 9, "seed": "a"},
    ),
}


@pytest.fixture(scope="module")
def card(api):
    return api.post("/v1/score", ruleset="yahtzee", dice=[1, 1, 1, 2, 3], category="ones")["scorecard"]


def test_a_yahtzee_card_is_scored_as_yahtzee(api, card):
    scored = api.post("/v1/score", scorecard=card, **STRAIGHT, category="large_straight")
    assert (scored["points"], scored["scorecard"]["ruleset"]) == (40, "yahtzee")


def test_every_card_in_a_response_names_its_rule_set(api):
    assert api.post("/v1/computer-turn", ruleset="yacht")["scorecard"]["ruleset"] == "yacht"
    assert api.post("/v1/reviews", turns=[])["scorecard"]["ruleset"] == "yatzy"


@pytest.mark.parametrize("path", REQUESTS)
def test_a_request_takes_its_cards_rule_set_and_may_not_contradict_it(api, card, path):
    place, request = REQUESTS[path]
    pointer = f"{place}/scorecard/ruleset"
    assert api.post(path, **request(card)) == api.post(path, **request(card), ruleset="yahtzee")
    assert api.post(path, **request(card)) != api.post(path, **request(card | {"ruleset": None}))
    detail = api.refuses(path, "ruleset-mismatch", pointer, **request(card), ruleset="yatzy")
    assert "'yahtzee'" in detail
    api.refuses(path, "unknown-ruleset", pointer, **request(card | {"ruleset": "yahtze"}))
    api.refuses(path, "invalid-request", pointer, **request(card | {"ruleset": ["yahtzee"]}))


def test_a_declaration_takes_its_cards_rule_set(api):
    assert len(api.post("/v1/declaration", scorecard={"ruleset": "yatzy-preselect"})["options"]) == 15


def test_the_cards_of_one_request_must_agree(api, card):
    players = [{"scorecard": card}, {"scorecard": {"ruleset": "kniffel"}}]
    api.refuses("/v1/simulations", "ruleset-mismatch", "/players/1/scorecard/ruleset", players=players)
