"""The daily challenge and its puzzles."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE, TOUCH, Player


def day_of(player):
    game = player.stored["game"]
    return player.site.get(f"/v1/daily/{game['daily']['date']}", params={"ruleset": game["ruleset"]}).json()


def test_a_challenge_is_verified_ranked_and_shared(visit, site):
    player = visit(permissions=["clipboard-read", "clipboard-write"])
    player.start("daily")
    day = day_of(player)
    par = day["par"]["optimal"]
    assert player.text("#yardstick") == f"Par {par} perfect play"
    player.press("s", "h")
    assert player.dice == day["schedule"][0][0]
    player.pick()
    player.finish()
    verified = player.ask(f"daily/{day['date']}/verify", turns=player.view["players"][0]["turns"])
    expect(player["#verified"]).to_be_visible()
    shown = [float(text) for text in player["#standing dd"].all_text_contents()]
    assert shown == pytest.approx([par, verified["percentile"], verified["best_possible"]], abs=0.5)
    assert "Par is what the play that is best on average scores with these dice." in player.text(
        "#standing-notes"
    )
    player.click("#result .copy")
    expect(player["#result .share .note"]).to_have_text("Copied.")
    line = player.page.evaluate("navigator.clipboard.readText()")
    assert line.startswith(f"Yatzy {day['date']}: {player.total()} points · Par {par} · Luck ")
    assert line.endswith(f" · 1 hint · {site.url}/?rules=yatzy&daily={day['date']}")


def test_a_shared_link_opens_that_day_with_those_rules(visit, site):
    player = visit("/?rules=yahtzee&daily=2025-02-14")
    expect(player["#rules-name"]).to_have_text("Yahtzee")
    player.settle()
    player.roll()
    first = site.get("/v1/daily/2025-02-14?ruleset=yahtzee").json()["schedule"][0][0]
    assert player.dice == first
    player.open(f"{site.url}/?rules=yahtzee&daily=2025-02-14")
    assert (player.dice, player["dialog[open]"].count()) == (first, 0), "the go is carried on"
    player.open(f"{site.url}/?rules=yatzy&daily=2025-02-14")
    expect(player["#warning"]).to_contain_text("ends the one you are playing")
    assert player.dice == first


def test_a_go_begins_with_its_first_roll_and_a_replay_is_announced(player):
    player.start("daily", "short")
    player.set_up("daily", "short")
    assert (player.text("#warning"), player.text("#start")) == ("", "Start")
    player.click("#start")
    player.roll()
    player.start()
    player.set_up("daily", "short")
    assert "marked as a replay" in player.text("#warning")
    assert player.text("#start") == "Start a replay"
    player.click("#start")
    player.finish_by_hints()
    assert player.text("#verdict") == "You made par exactly. This was a replay, so your records stand."
    assert " · Replay · " in player.text("#result .line")
    assert player.stored["records"] == {}


def test_a_verified_result_is_final(player):
    player.start("daily", "short")
    player.finish()
    finished = player.stored
    expect(player["#undo"]).to_be_disabled()
    player.press("Control+z")
    player.reload()
    assert player.stored == finished
    assert finished["records"]["short"]["games"] == 1


def test_a_sabotage_challenge_is_verified(player):
    player.start("daily", "short-sabotage")
    player.finish()
    expect(player["#verified"]).to_be_visible()


def test_without_a_table_par_is_the_best_computers(player):
    player.start("daily", "maxi-yatzy")
    assert player.text("#yardstick") == f"Par {day_of(player)['par']['classic']} best computer"
    player.finish()
    expect(player["#verified"]).to_be_visible()
    assert "Percentile" not in player["#standing dt"].all_text_contents()
    expect(player["#review"]).to_contain_text("luck cannot be measured")
    assert (player["#decisions li"].count(), player["#chart polyline"].count()) == (3, 1)
    assert not {"null", "NaN", "undefined", "false"} & set(player["#ending"].inner_text().split())


@pytest.mark.parametrize("locale", ["da", "sv"])
def test_par_does_not_read_as_a_pair(visit, locale):
    player = visit(locale=locale)
    player.start("daily", "short")
    assert player.text("#yardstick .name") == "Mål"


@pytest.mark.parametrize("name", ["+01:00", "Etc/Unknown"])
def test_the_day_is_the_devices_whatever_its_zone_is_called(visit, name):
    script = f"Intl.DateTimeFormat.prototype.resolvedOptions = () => ({{ timeZone: '{name}' }})"
    player = visit(timezone_id="Pacific/Kiritimati", script=script)
    player.start("daily")
    assert day_of(player)["date"] == "2025-03-02"


def test_a_device_that_is_ahead_gets_the_servers_day(visit):
    player = visit(script="today = '2999-01-01T12:00Z'")
    player.start("daily")
    player.roll()
    assert player.dice == day_of(player)["schedule"][0][0]


def test_the_days_puzzles(visit, site):
    player = visit(viewport=PHONE, **TOUCH)
    player.start("daily")
    player.finish()
    player.click("#to-puzzles")
    puzzles = site.get("/v1/daily/2025-03-01/puzzles").json()["puzzles"]
    for number, puzzle in enumerate(puzzles, 1):
        assert player.text("#puzzles-title") == f"Puzzle {number} of 5"
        position = {key: puzzle[key] for key in ("scorecard", "dice", "rolls_left")}
        best, second, *_ = player.ask("advice", **position)["options"]
        move = second if number == 2 else best
        for die in move.get("hold", ()):
            player[f"#puzzle-die-{die}"].tap()
        player.click(f"[data-answer={move['category']}]" if "category" in move else "#puzzle-go")
        wrong = rf"Not quite\..* Yours costs {second['loss']:.1f} points on average\."
        assert re.match(wrong if number == 2 else "Right!", player.text("#puzzle-text"))
        if number == 2:  # the answer stands
            player.reload()
            player.click("#to-puzzles")
        else:
            player.click("#puzzle-go")
    assert player.text("#puzzle-text").startswith("You solved 4 of 5.")


def test_puzzles_open_without_ending_the_game(player):
    player.roll()
    game = player.stored["game"]
    player.set_up("daily")
    player.click("#open-puzzles")
    assert (player.text("#puzzles-title"), player.stored["game"]) == ("Puzzle 1 of 5", game)


@pytest.mark.parametrize("date", ["9999-01-01", "garbage"])
def test_a_link_to_a_day_that_is_not_open_offers_today(visit, date):
    player = visit(f"/?rules=yatzy&daily={date}")
    expect(player["#setup .status"]).to_contain_text("That day has no challenge yet")
    player.click("#start")
    assert player.stored["game"]["daily"]["date"] == "2025-03-01"


def test_a_go_that_another_tab_begins_is_announced_as_a_replay_before_it_is_ended(player, site):
    player.start("daily")
    player.set_up("daily")
    other = Player(player.page.context.new_page(), site)
    other.open(site.url)
    other.roll()
    player.page.wait_for_function("() => document.querySelector('.die circle')")
    player.click("#start")
    expect(player["#start"]).to_have_text("Start a replay")
    assert (player.stored["game"]["daily"]["replay"], len(player.view["rolls"])) == (False, 1)
