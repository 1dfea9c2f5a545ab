"""The game as a person uses it: by clicks and keys, and by what is on the screen."""

import itertools
import json

from playwright.sync_api import expect

from yatzy.play.seeds import roll_dice

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 640}
TOUCH = {"is_mobile": True, "has_touch": True}

# Seeds count up and the day is fixed, so that every run has the same dice. The clock by which the page tells
# a double tap from two moves stands still until a test moves it.
RIGGING = """
window.nextSeed = 0;
crypto.getRandomValues = () => [nextSeed++];
window.today = "2025-03-01T12:00Z";
Date = class extends Date {
  constructor(...parts) {
    super(...(parts.length ? parts : [today]));
  }
};
window.now = 0;
performance.now = () => now;
"""
_IDLE = "#game[data-busy=false]:not(body:has(dialog[open][aria-busy=true]) *)"


def seed_with(test):
    """The first seed for which `test(dice)` holds, where `dice(turn, roll)` is what that roll throws."""

    def dice_of(seed):
        return lambda turn, roll: list(roll_dice(str(seed), turn, roll, 5))

    return next(seed for seed in itertools.count() if test(dice_of(seed)))


class Player:
    def __init__(self, page, site):
        self.page, self.site, self.errors = page, site, []
        page.on("console", self._check_console)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", self._check_host)

    def _check_console(self, message):
        """Chromium logs each call that fails. What the page then does is for a test to check."""
        is_call = "/v1/" in message.location["url"] and message.text.startswith("Failed to load")
        if message.type == "error" and not is_call:
            self.errors.append(message.text)

    def _check_host(self, request):
        if not request.url.startswith((self.site.url, "data:")):
            self.errors.append(f"A request to {request.url}")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self, milliseconds=1000):
        """Wait for the page, and then let so much time pass."""
        self.page.evaluate(
            """async ([idle, milliseconds]) => {
                const deadline = Date.now() + 60_000;
                while (!document.querySelector(idle)) {
                    if (Date.now() > deadline) throw new Error("The page stays busy.");
                    await scheduler.postTask(() => {}, { delay: 3 });
                }
                now += milliseconds;
            }""",
            [_IDLE, milliseconds],
        )

    def click(self, selector):
        self[selector].click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def choose(self, selector, value):
        self[selector].select_option(value)
        self.settle()

    def open(self, url):
        self.page.goto(url)
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def text(self, selector):
        return " ".join(self[selector].text_content().split())

    def set_up(self, mode="solo", ruleset="yatzy", skill=None, players=()):
        """Fill in the form for a new game. A player is a name, or a name and a computer's skill."""
        self.click("#new-game")
        self.click(f"[name=mode][value={mode}]")
        self.choose("[name=ruleset]", ruleset)
        if skill is not None:
            self["#opponent input"].fill(str(skill))
        if players:
            self._seat([(each, None) if isinstance(each, str) else each for each in players])

    def _seat(self, players):
        """The form's own players make way as soon as they may."""
        leaving = self._make_way(self["#seats li"].count())
        for name, skill in players:
            self["#add-person" if skill is None else "#add-computer"].click()
            self["#seats li:last-child [type=text]"].fill(name)
            if skill is not None:
                self["#seats li:last-child [type=range]"].fill(str(skill))
            leaving = self._make_way(leaving)

    def _make_way(self, leaving):
        while (buttons := self[f"#seats li:nth-child(-n + {leaving}) button:enabled"]).count():
            buttons.first.click()
            leaving -= 1
        return leaving

    def start(self, *choices, seed=None, **more):
        self.set_up(*choices, **more)
        if seed is not None:
            self.page.evaluate("seed => { nextSeed = seed }", seed)
        self.click("#start")
        expect(self["#setup"]).to_be_hidden()

    def each(self, selector, function):
        return self.page.evaluate(
            f"selector => [...document.querySelectorAll(selector)].map({function})", selector
        )

    @property
    def stage(self):
        return self.each("#game", "game => game.dataset.stage")[0]

    @property
    def dice(self):
        """The faces, counted from their pips."""
        return self.each(".die", "die => die.querySelectorAll('circle').length")

    def dice_matching(self, selector):
        return [i for i, match in enumerate(self.each(".die", f"die => die.matches('{selector}')")) if match]

    @property
    def held(self):
        return self.dice_matching("[aria-pressed=true]")

    @property
    def choices(self):
        """What each category that can be picked shows."""
        return dict(self.each("#card .choice", "button => [button.id.slice(5), button.textContent]"))

    def column(self, seat=0):
        """The points written for a player."""
        selector = f"td.written:nth-child({seat + 2})"
        return dict(self.each(selector, "cell => [cell.parentNode.dataset.category, +cell.textContent]"))

    def total(self, seat=0):
        return int(self.text(f"#player-{seat} .total"))

    @property
    def stored(self):
        return json.loads(self.page.evaluate("localStorage.yatzy"))

    @property
    def view(self):
        return self.stored["game"]["view"]

    def store(self, text):
        self.page.evaluate("text => { localStorage.yatzy = text }", text)
        self.reload()

    def roll(self):
        self.press("s")

    def enter(self, *dice):
        """Real dice."""
        self.press(*map(str, dice))

    def pick(self, category=None):
        self[f"#pick-{category}" if category else "#card .choice >> nth=0"].dispatch_event("click")
        self.settle()

    def write(self, category, *dice):
        """A turn of one roll of real dice."""
        self.enter(*dice)
        self.pick(category)

    def play_turn(self):
        """One roll into the first category on offer, with any declarations around it."""
        if self.stage == "declare":
            self.pick()
        self.roll()
        self.pick()
        if self.stage == "sabotage":
            self.pick()

    def finish(self):
        for _ in range(200):
            if self.stage == "over":
                return expect(self["#result"]).to_be_visible()
            self.play_turn()
        raise AssertionError(self.text("#banners"))

    def follow_hint(self):
        """Tap what is marked."""
        self.press("h")
        if self["tr.hinted"].count():
            self.press("Enter")
        else:
            self.press(*(str(die + 1) for die in self.dice_matching(".hinted")), "s")

    def finish_by_hints(self):
        for _ in range(200):
            if self.stage == "over":
                return
            if self.stage == "play" and not self.choices:
                self.roll()
            self.follow_hint()
        raise AssertionError(self.text("#banners"))

    def intercept(self, path, handle, when=lambda body: True):
        """`handle` the route of the next request for `path` whose body passes `when`."""
        seen = []

        def once(route):
            if seen or not when(route.request.post_data_json or {}):
                return route.fallback()
            seen.append(route)
            return handle(route)

        self.page.route(f"**/v1/{path}", once)

    def fail_once(self, path, **response):
        """The next request for `path`, other than for the chances, gets `response` or else no answer."""
        self.intercept(
            path,
            lambda route: route.fulfill(**response) if response else route.abort(),
            when=lambda body: not body.get("hints"),
        )

    def ask(self, path, **body):
        """The API's own answer, to compare the page with."""
        response = self.site.post(f"/v1/{path}", body)
        assert response.ok, response.text
        return response.json()

    def review(self, seat=0):
        return self.ask("reviews", ruleset=self.view["ruleset"], turns=self.view["players"][seat]["turns"])
