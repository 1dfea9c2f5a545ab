"""Small rule sets for Hypothesis, each as a file for the engine and as a game for the slow solver."""

import itertools
import json

from hypothesis import strategies as st

from tests.slow_solver import FACES, UPPER, Game, Joker, face, odds, poker


def matched_sum(table, dice):
    """The most that the dice which make up a pattern can add up to, by trying every choice of them."""
    if sum(dice) != table.get("sum", sum(dice)):
        return 0
    if "groups" in table:
        sizes = table["groups"]
        choices = itertools.product(set(dice), repeat=len(sizes))
        wanted = [
            [shown for shown, size in zip(faces, sizes, strict=True) for _ in range(size)]
            for faces in choices
            if table["same_face"] or len(set(faces)) == len(faces)
        ]
    elif "run" in table:
        wanted = [list(range(low, low + table["run"])) for low in FACES]
    elif "straight" in table:
        wanted = table["straight"] if isinstance(table["straight"][0], list) else [table["straight"]]
    else:
        wanted = [dice]
    return max((sum(each) for each in wanted if all(dice.count(n) >= each.count(n) for n in each)), default=0)


def scorer(table):
    def points(dice):
        matched = matched_sum(table, dice)
        base = {"matched": matched, "all": sum(dice)}.get(table["points"], table["points"])
        return matched and base + table.get("plus", 0)

    return face(table["face"]) if "face" in table else poker if "ranking" in table else points


def sometimes(draw, **keys):
    """Each of these keys, about every other time."""
    return {key: draw(values) for key, values in keys.items() if draw(st.booleans())}


@st.composite
def lower_categories(draw, dice):
    sizes = st.lists(st.integers(1, dice), min_size=1, max_size=3).filter(lambda sizes: sum(sizes) <= dice)
    straights = st.lists(st.sampled_from(FACES), min_size=1, max_size=dice, unique=True)
    several = st.lists(straights, min_size=1, max_size=3, unique_by=frozenset)
    table = draw(
        st.fixed_dictionaries({"groups": sizes, "same_face": st.booleans()})
        | st.fixed_dictionaries({"run": st.integers(2, dice)})
        | st.fixed_dictionaries({"straight": straights | several})
        | st.builds(dict)
    )
    if draw(st.integers(0, 2)) == 2:
        rolls = draw(st.randoms(use_true_random=True)).sample(odds(dice).rolls, len(odds(dice).rolls))
        table["sum"] = next(sum(roll) for roll in rolls if matched_sum(table, roll))
    from_dice = st.sampled_from(["matched", "all"])
    return table | {"points": draw(from_dice | st.integers(1, 100) if table else from_dice)}


@st.composite
def orders(draw, names):
    """A name, or all the categories in steps of one and of several."""
    if draw(st.booleans()):
        return draw(st.sampled_from(["free", "forced", "half-forced", "bottom-up"]))
    rest, steps = draw(st.permutations(names)), []
    while rest:
        size = draw(st.integers(0, min(3, len(rest))))
        steps.append(rest[:size] or rest[0])
        rest = rest[size or 1 :]
    return steps


def add_requirements(draw, document, dependants):
    """Some of these come to require one category, which the order of play does not put after them."""
    game, names = as_slow_game(document), list(document["categories"])
    required = "yahtzee" if game.joker and game.joker.bonus else draw(st.sampled_from(names))
    while required not in game.playable(names):
        names = [name for name in names if name not in game.playable(names)]
    for name in names:
        if name in dependants and name != required and "wins_if_served" not in document["categories"][name]:
            document["categories"][name] |= sometimes(draw, requires=st.just(required))


JOKERS = st.fixed_dictionaries(
    {
        "category": st.just("yahtzee"),
        "tiers": st.lists(st.sampled_from(["own", "upper", "lower", "fixed"]), max_size=4),
        "when": st.sampled_from(["own-filled", "always", "never"]),
        "scores_upper": st.booleans(),
        "extra_bonus": st.sampled_from([0, 0, 7, 100]),
        "extra_bonus_in": st.sampled_from(["any", "own"]),
    }
)


@st.composite
def documents(draw, family):
    ranked = draw(st.integers(0, 7)) == 7
    dice = 5 if ranked else draw(st.integers(2, 6))
    faces = draw(st.lists(st.sampled_from(FACES), max_size=3, unique=True))
    tables = st.lists(lower_categories(dice), min_size=0 if faces else 1, max_size=5 - ranked - len(faces))
    lower = {f"c{i}": table for i, table in enumerate(draw(tables))}
    if family == "joker":
        lower["yahtzee"] = {
            "groups": [dice],
            "same_face": False,
            "points": draw(st.sampled_from([50, "all"])),
        }
    for table in lower.values():
        table |= sometimes(draw, plus=st.integers(1, 50), wins_if_served=st.just(True))
        if family != "saving":
            table |= sometimes(draw, served=st.integers(1, 50))
    categories = {UPPER[n - 1]: {"face": n} for n in faces} | lower
    if ranked:
        categories["hand"] = {"ranking": "poker"}
    document = {"dice": dice, "rolls": draw(st.integers(1, 4)), "categories": categories} | FAMILIES[family]
    if faces and draw(st.booleans()):
        threshold = draw(st.integers(1, dice * sum(faces)))
        document["upper_bonus"] = {"threshold": threshold, "points": draw(st.integers(1, 100))}
    document |= {"joker": draw(JOKERS)} if family == "joker" else {"order": draw(orders(list(categories)))}
    if family != "saving":
        add_requirements(draw, document, lower)
    return document


FAMILIES = {
    "plain": {},
    "joker": {},
    "saving": {"saving": True},
    "preselect": {"declared_by": "player"},
    "sabotage": {"declared_by": "opponent"},
}


def as_toml(document):
    def value(part):
        if isinstance(part, dict):
            return "{" + ", ".join(f"{key} = {value(inner)}" for key, inner in part.items()) + "}"
        return json.dumps(part)

    return "\n".join(f"{key} = {value(part)}" for key, part in document.items())


def as_slow_game(document):
    tables, bonus, joker = (document.get(key, {}) for key in ("categories", "upper_bonus", "joker"))
    fixed = [
        (name, table["points"] + table.get("plus", 0))
        for name, table in tables.items()
        if type(table.get("points")) is int
    ]
    return Game(
        {name: scorer(table) for name, table in tables.items()},
        served={name: table["served"] for name, table in tables.items() if "served" in table},
        requires={name: table["requires"] for name, table in tables.items() if "requires" in table},
        dice=document["dice"],
        rolls=document["rolls"],
        threshold=bonus.get("threshold", 0),
        bonus=bonus.get("points", 0),
        order=document.get("order", "free"),
        declarer=document.get("declared_by"),
        saving=document.get("saving", False),
        joker=Joker(
            tuple(joker["tiers"]),
            joker["when"],
            joker["scores_upper"],
            joker["extra_bonus"],
            joker["extra_bonus_in"] == "any",
            tuple(fixed),
        )
        if joker
        else None,
    )
