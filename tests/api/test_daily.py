import hmac
from datetime import datetime

import pytest

from tests.api.contract import Api, fault
from tests.api.games import computer_game
from tests.server import SECRET, TOKEN, Server
from yatzy.api import days
from yatzy.loading.zones import zone_named

DAY = "/v1/daily/2026-01-15"
VERIFY = f"{DAY}/verify"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def set_clock(monkeypatch):
    return lambda utc: monkeypatch.setattr(days, "now", lambda: datetime.fromisoformat(f"{utc}Z"))


@pytest.fixture(scope="module")
def game(api):
    return computer_game(api, seed=api.get(DAY)["seed"], strategy="casual")


def test_the_published_day(api):
    challenge = api.get("/v1/daily/2027-01-02", headers=OPERATOR)
    assert challenge["seed"].startswith("1b3b490a")
    assert challenge["schedule"][0][0] == [1, 2, 4, 2, 2]


@pytest.mark.parametrize(("series", "ruleset"), [("default", "yatzy"), ("my-app-2", "yahtzee")])
def test_the_seed_is_signed_from_series_rule_set_and_date(api, series, ruleset):
    challenge = api.get(DAY, series=series, ruleset=ruleset, tz="Asia/Tokyo")
    seed = hmac.new(SECRET.encode(), f"{series}:{ruleset}:2026-01-15".encode(), "sha256").hexdigest()
    assert {
        "date": "2026-01-15",
        "series": series,
        "ruleset": ruleset,
        "seed": seed,
    }.items() <= challenge.items()
    assert challenge["schedule"] == api.get("/v1/dice", ruleset=ruleset, seed=seed)["schedule"]
    assert api.response.headers["Cache-Control"].startswith("public")


@pytest.mark.parametrize("ruleset", ["yatzy", "yatzy-sabotage", "maxi-yatzy"])
def test_par_is_each_available_strategys_total(api, ruleset):
    challenge = api.get(DAY, ruleset=ruleset)
    assert challenge["par"] == {
        strategy: computer_game(api, ruleset, challenge["seed"], strategy)[1]["totals"]["total"]
        for strategy in api.get(f"/v1/rulesets/{ruleset}")["strategies"]
    }


@pytest.mark.parametrize(
    ("utc", "zone", "date", "hours_left"),
    [
        ("2026-06-01T23:30", None, "2026-06-01", 0.5),
        ("2026-06-01T00:00", "Asia/Kathmandu", "2026-06-01", 18.25),
        ("2026-03-28T23:00", "Europe/Copenhagen", "2026-03-29", 23),  # the clocks go forward
        ("2026-10-24T22:00", "Europe/Copenhagen", "2026-10-25", 25),  # and back
        ("2025-09-06T04:00", "America/Santiago", "2025-09-06", 24),  # its next midnight is skipped
        ("2025-04-05T03:00", "America/Santiago", "2025-04-05", 25),  # its last hour is repeated
        ("2025-11-01T04:00", "America/Havana", "2025-11-01", 24),  # its next midnight comes twice
        ("2026-06-01T10:00", "Pacific/Kiritimati", "2026-06-02", 24),  # west of the date line
        ("2026-06-01T10:00", "Pacific/Pago_Pago", "2026-05-31", 1),  # and east, at the same moment
    ],
)
def test_today_lasts_until_the_zones_midnight(api, set_clock, utc, zone, date, hours_left):
    set_clock(utc)
    challenge = api.get("/v1/daily/today", **({"tz": zone} if zone else {}))
    assert api.response.headers["Cache-Control"] == f"public, max-age={int(hours_left * 3600)}"
    assert challenge == api.get(f"/v1/daily/{date}")


def test_a_copy_of_today_is_stale_after_midnight(api, set_clock):
    set_clock("2026-06-01T23:00")
    api.get("/v1/daily/today")
    copy = {"If-None-Match": api.response.headers["ETag"]}
    set_clock("2026-06-01T23:59")
    api.get("/v1/daily/today", 304, copy)
    assert api.response.headers["Cache-Control"] == "public, max-age=60"
    set_clock("2026-06-02T00:00")
    assert api.get("/v1/daily/today", 200, copy)["date"] == "2026-06-02"


def test_a_date_is_public_once_it_has_begun_anywhere(api, set_clock, game):
    set_clock("2026-01-14T09:59:59")
    assert api.get(DAY, 403)["code"] == "forbidden"
    assert api.response.headers["Cache-Control"] == "no-store"
    api.post(VERIFY, 403, turns=game[0])
    api.post(VERIFY, 200, OPERATOR, turns=game[0])
    set_clock("2026-01-14T10:00")
    api.get(DAY)
    api.post(VERIFY, turns=game[0])


@pytest.mark.parametrize(
    ("path", "series"), [(DAY, "private-cup"), ("/v1/daily/9999-12-31", "default"), (DAY, "default")]
)
def test_the_operator_sees_every_day_and_is_never_cached(api, client, path, series):
    response = client.get(f"{path}?series={series}", headers=OPERATOR)
    assert (response.status_code, response.headers["Cache-Control"]) == (200, "no-store")
    turns, _ = computer_game(api, seed=response.json["seed"])
    assert api.post(f"{path}/verify", 200, OPERATOR, series=series, turns=turns)["series"] == series
    assert api.response.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    "authorization",
    ["", "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", "Bearer æ"],
)
def test_a_private_series_needs_the_very_token(api, authorization):
    headers = {"Authorization": authorization}
    api.get("/v1/daily/today", 403, headers, series="private-cup")
    api.post(VERIFY, 403, headers, series="private-cup", turns=[])


def test_with_no_token_set_nobody_is_the_operator(make_client):
    api = Api(make_client(operator_token=None))
    for token in "", "None", TOKEN:
        api.get(DAY, 403, {"Authorization": f"Bearer {token}"}, series="private-cup")
        api.get("/v1/daily/9999-12-31", 403, {"Authorization": f"Bearer {token}"})


@pytest.mark.parametrize("date", ["2026-02-30", "2026-1-5", "20260115", "2026-W03-4", "0000-01-01", "Today"])
def test_a_bad_date(api, date):
    assert fault(api.get(f"/v1/daily/{date}", 422)) == ("invalid-request", "/date")


@pytest.mark.parametrize(
    ("name", "value"),
    [("tz", "Mars/Olympus"), ("tz", "Europe"), ("tz", ""), ("series", "Cup"), ("series", "a:b")],
)
def test_a_bad_parameter(api, name, value):
    assert fault(api.get("/v1/daily/today", 422, **{name: value})) == ("invalid-request", f"/{name}")


def test_servers_agree_if_and_only_if_their_secrets_do(api, server, data_dir, game):
    challenge = api.get(DAY)
    assert Api(server).get(DAY) == challenge
    assert Api(server).post(VERIFY, turns=game[0]) == api.post(VERIFY, turns=game[0])
    with Server(data_dir, daily_secret=SECRET[::-1]) as stranger:
        other = Api(stranger).get(DAY)
        assert all(other[key] != challenge[key] for key in ("key_id", "seed", "schedule"))
        assert Api(stranger).post(VERIFY, 422, turns=game[0])["code"] == "dice-mismatch"


def test_verify_derives_the_score_and_takes_none(api, game):
    (turns, end), challenge = game, api.get(DAY)
    heading = {key: challenge[key] for key in ("date", "ruleset", "revision", "series", "key_id")}
    verified = api.post(VERIFY, turns=turns)
    meaning = {key: verified[key] for key in ("best_possible", "percentile")}
    assert verified["best_possible"] > max(challenge["par"].values())
    assert verified == heading | meaning | api.post("/v1/reviews", turns=turns)
    assert verified["totals"] == end["totals"]
    for claim in "total", "scorecard", "seed":
        api.refuses(VERIFY, "invalid-request", f"/{claim}", turns=turns, **{claim: 374})


def test_verify_needs_a_finished_game_and_its_own_date_and_series(api, game):
    turns, first_roll = game[0], "/turns/0/rolls/0/dice"
    api.refuses(VERIFY, "game-unfinished", "/turns", turns=turns[:-1])
    api.refuses("/v1/daily/today/verify", "invalid-request", "/date", turns=turns)
    api.refuses("/v1/daily/2026-01-14/verify", "dice-mismatch", first_roll, turns=turns)
    api.refuses(VERIFY, "dice-mismatch", first_roll, turns=turns, series="other")
    api.refuses(VERIFY, "dice-mismatch", first_roll, turns=turns, ruleset="yatzy-sabotage")


def test_sabotage_verifies_only_with_the_saboteurs_best_declarations(api):
    ruleset = "yatzy-sabotage"
    seed = api.get(DAY, ruleset=ruleset)["seed"]
    assert api.post(VERIFY, ruleset=ruleset, turns=computer_game(api, ruleset, seed)[0])["gift"] == 0
    plain, _ = computer_game(api, "yatzy", seed)  # the right dice, but the player chose the categories
    assert api.post("/v1/reviews", ruleset=ruleset, turns=plain, seed=seed)["gift"] > 0
    code, pointer = fault(api.post(VERIFY, 422, ruleset=ruleset, turns=plain))
    assert code == "declaration-mismatch"
    assert pointer.endswith("/category")


@pytest.mark.parametrize("series", ["private", "privateleague", "private-"])
def test_a_missing_dash_does_not_make_a_series_public(api, game, series):
    api.get(DAY, 403, series=series)
    api.post(VERIFY, 403, series=series, turns=game[0])
    api.get(DAY, 200, OPERATOR, series=series)


@pytest.mark.parametrize(
    ("headers", "challenge"),
    [
        ({}, 'Bearer realm="yatzy"'),
        ({"Authorization": "Basic YTpi"}, 'Bearer realm="yatzy"'),
        ({"Authorization": "bearer wrong"}, 'Bearer realm="yatzy", error="invalid_token"'),
    ],
)
def test_a_refusal_asks_for_the_token(api, headers, challenge):
    api.get(DAY, 403, headers, series="private-cup")
    assert api.response.headers["WWW-Authenticate"] == challenge


@pytest.mark.parametrize(("date", "cause"), [("2027-02-30", "day"), ("2027-13-01", "month")])
def test_a_date_that_does_not_exist_is_told_so(api, date, cause):
    assert f"no such date as {date}: {cause}" in api.get(f"/v1/daily/{date}", 422)["detail"]


@pytest.fixture(scope="module")
def in_chicago(make_client):
    return Api(make_client(daily_zone=zone_named("America/Chicago")))


def test_with_a_zone_a_date_opens_at_its_midnight(in_chicago, set_clock, game):
    match = {"players": [{}], "daily": {"date": "2026-01-15"}}
    for utc, status in ("2026-01-15T05:59:59", 403), ("2026-01-15T06:00", 200):
        set_clock(utc)
        answers = [
            in_chicago.get(DAY, status),
            in_chicago.get(f"{DAY}/puzzles", status),
            in_chicago.post(VERIFY, status, turns=game[0]),
            in_chicago.post("/v1/matches", status, **match),
        ]
        assert status == 200 or all("not begun in America/Chicago" in each["detail"] for each in answers)
        in_chicago.get(DAY, 200, OPERATOR)


@pytest.mark.parametrize(
    ("zone", "date", "hours_left"),
    [(None, "2026-01-14", 1), ("Asia/Tokyo", "2026-01-14", 1), ("America/Los_Angeles", "2026-01-14", 3)],
)
def test_today_is_then_never_a_closed_date(in_chicago, set_clock, zone, date, hours_left):
    set_clock("2026-01-15T05:00")
    assert in_chicago.get("/v1/daily/today", **({"tz": zone} if zone else {}))["date"] == date
    assert in_chicago.response.headers["Cache-Control"] == f"public, max-age={hours_left * 3600}"


def test_puzzles_are_the_same_for_everyone_and_advice_solves_them(api, server):
    answer = api.get(f"{DAY}/puzzles", ruleset="yatzy-preselect", count=3)
    assert api.response.headers["Cache-Control"] == "public, max-age=86400"
    assert Api(server).get(f"{DAY}/puzzles", ruleset="yatzy-preselect", count=3) == answer
    assert (len(answer["puzzles"]), len(api.get(f"{DAY}/puzzles")["puzzles"])) == (3, 5)
    for puzzle in answer["puzzles"]:
        del puzzle["difficulty"]
        assert api.post("/v1/advice", **puzzle)["options"][1]["loss"] >= 1


def test_puzzles_have_the_days_access_rules_and_need_a_table(api):
    api.get(f"{DAY}/puzzles", 403, series="private-cup")
    api.get("/v1/daily/9999-12-31/puzzles", 403)
    api.get(f"{DAY}/puzzles", 200, OPERATOR, series="private-cup")
    assert api.response.headers["Cache-Control"] == "no-store"
    assert api.get(f"{DAY}/puzzles", 422, ruleset="maxi-yatzy")["code"] == "strategy-unavailable"


@pytest.mark.parametrize("count", ["0", "21", "", "2.0", " 2", "1_0", "\u0663"])
def test_a_bad_count_of_puzzles(api, count):
    assert fault(api.get(f"{DAY}/puzzles", 422, count=count)) == ("invalid-request", "/count")
