"""A whole game in Firefox and in WebKit."""

import pytest

from tests.browser.other_browsers import eventually, firefox, webkit

# A tap within 400 ms of a move counts as half of a double tap.
IS_READY = """
const busy = document.querySelector("#game[data-busy=true], dialog[open][aria-busy=true]");
if (busy || !window.readySince) window.readySince = Date.now();
return Date.now() - window.readySince > 450 && delete window.readySince;
"""


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_game_against_the_computer(launch, site, tmp_path):
    with launch(tmp_path) as browser:

        def click(selector):
            eventually(lambda: browser.run(IS_READY))
            browser.click(selector)

        def shown(selector):
            script = f"return document.querySelector('{selector}:not([hidden])')?.textContent"
            return eventually(lambda: browser.run(script))

        browser.open(f"{site.url}/?rules=short")
        shown("#rules-summary p")
        click("[value=computer]")
        click("#start")
        for _ in range(3):
            click("#roll")
            click(".die")
            click("#roll")
            click("#hint")
            assert shown("#message strong")
            click("#card .choice")
            eventually(lambda: browser.run("return document.querySelector('#game').dataset.busy === 'false'"))
            browser.run("document.querySelector('#skip').click()")
        view = browser.run("return JSON.parse(localStorage.yatzy).game.view")
        assert [len(player["turns"]) for player in view["players"]] == [3, 3]
        assert shown("#account .total dd") == f"= {view['players'][0]['totals']['total']}"
