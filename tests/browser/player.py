"""The game as a person uses it: by clicks and keys, and by what is on the screen."""

import itertools
import json

from playwright.sync_api import expect

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}


class Player:
    def __init__(self, page, site):
        self.page, self.site, self.errors = page, site, []
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", self._check_host)
        # Known seeds, so that every run has the same dice. The player's is asked for first.
        seeds = (f"browser-{number}" for number in itertools.count())
        page.route(
            "**/v1/dice?*", lambda route: route.continue_(url=f"{route.request.url}&seed={next(seeds)}")
        )

    def _check_host(self, request):
        if not request.url.startswith((self.site.url, "data:")):
            self.errors.append(f"A request to {request.url}")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self):
        self.page.wait_for_selector("#game[data-busy=false]", state="attached")

    def click(self, selector):
        self[selector].click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def text(self, selector):
        return " ".join(self[selector].text_content().split())

    def start(self, mode="solo", ruleset="yatzy", strategy=None):
        self["#new-game"].click()
        self[f"[name=mode][value={mode}]"].check()
        self["[name=ruleset]"].select_option(ruleset)
        if strategy:
            self["[name=strategy]"].select_option(strategy)
        self.click("#start")

    def _each(self, selector, function):
        return self[selector].evaluate_all(f"elements => elements.map({function})")

    @property
    def stage(self):
        return self["#game"].get_attribute("data-stage")

    @property
    def dice(self):
        """The faces, counted from their pips."""
        return self._each(".die", "die => die.querySelectorAll('circle').length")

    def dice_matching(self, selector):
        return [i for i, match in enumerate(self._each(".die", f"die => die.matches('{selector}')")) if match]

    @property
    def held(self):
        return self.dice_matching("[aria-pressed=true]")

    @property
    def choices(self):
        """What each category that can be picked shows."""
        return dict(self._each(".choice", "button => [button.id.slice(5), button.textContent]"))

    def column(self, number=1):
        """The points written for the player (1) or the computer (2)."""
        selector = f"td.written:nth-child({number + 1}):not(:empty)"
        return dict(self._each(selector, "cell => [cell.parentNode.dataset.category, +cell.textContent]"))

    @property
    def stored(self):
        return json.loads(self.page.evaluate("localStorage.yatzy"))

    def roll(self):
        self.press("s")

    def pick(self, category=None):
        self.click(f"#pick-{category}" if category else ".choice >> nth=0")

    def play_turn(self):
        """One roll into the first category on offer, with any declarations around it."""
        if self.stage == "declare":
            self.pick()
        self.roll()
        self.pick()
        if self.stage == "sabotage":
            self.pick()

    def finish(self):
        while self.stage != "over":
            self.play_turn()
            assert self["#failure"].is_hidden(), self.text("#failure")
        expect(self["#review"]).to_be_visible()

    def follow_hint(self):
        self.press("h")
        if self["tr.hinted"].count():
            self.click("tr.hinted .choice")
        else:
            self.press(*(str(i + 1) for i in set(self.dice_matching(".hinted")) ^ set(self.held)), "s")

    def finish_by_hints(self):
        while self.stage != "over":
            if self.stage == "play" and not self.choices:
                self.roll()
            self.follow_hint()
            assert self["#failure"].is_hidden(), self.text("#failure")

    def fail_once(self, path, **response):
        """The next request for `path` gets `response`, or else no answer."""
        self.page.route(
            f"**/v1/{path}", lambda route: route.fulfill(**response) if response else route.abort(), times=1
        )

    def expect_failure(self, words):
        """Chromium logs a failed request, and that is the only error that may be there."""
        expect(self["#failure"]).to_contain_text(words)
        (error,) = self.errors
        assert error.startswith("Failed to load resource")
        self.errors.clear()

    def ask(self, path, **body):
        """The API's own answer, to compare the page with."""
        response = self.site.post(f"/v1/{path}", body)
        assert response.ok, response.text
        return response.json()

    def review(self):
        game = self.stored["game"]
        turns = [{"rolls": turn["rolls"], "category": turn["category"]} for turn in game["you"]["turns"]]
        return self.ask("reviews", ruleset=game["ruleset"], seed=game["seed"], turns=turns)
