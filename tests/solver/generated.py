"""Small rule sets for Hypothesis, each as a file for the engine and as a game for the slow solver."""

import itertools
import json

from hypothesis import strategies as st

from tests.slow_solver import FACES, UPPER, Game, Joker, face


def matched_sum(table, dice):
    """The most that the dice which make up a pattern can add up to, by trying every choice of them."""
    if "groups" in table:
        sizes = table["groups"]
        choices = itertools.product(FACES, repeat=len(sizes))
        wanted = [
            [shown for shown, size in zip(faces, sizes, strict=True) for _ in range(size)]
            for faces in choices
            if table["same_face"] or len(set(faces)) == len(faces)
        ]
    elif "run" in table:
        wanted = [list(range(low, low + table["run"])) for low in FACES]
    else:
        wanted = [table.get("straight", list(dice))]
    return max((sum(each) for each in wanted if all(dice.count(n) >= each.count(n) for n in each)), default=0)


def scorer(table):
    def points(dice):
        matched = matched_sum(table, dice)
        return matched and {"matched": matched, "all": sum(dice)}.get(table["points"], table["points"])

    return points


@st.composite
def lower_categories(draw, dice):
    sizes = st.lists(st.integers(1, dice), min_size=1, max_size=3).filter(lambda sizes: sum(sizes) <= dice)
    pattern = draw(
        st.fixed_dictionaries({"groups": sizes, "same_face": st.booleans()})
        | st.fixed_dictionaries({"run": st.integers(2, dice)})
        | st.fixed_dictionaries(
            {"straight": st.lists(st.sampled_from(FACES), min_size=1, max_size=dice, unique=True)}
        )
        | st.just({})
    )
    from_dice = st.sampled_from(["matched", "all"])
    return pattern | {"points": draw(from_dice | st.integers(1, 100) if pattern else from_dice)}


JOKERS = st.fixed_dictionaries(
    {
        "category": st.just("yahtzee"),
        "tiers": st.lists(st.sampled_from(["own", "upper", "lower", "fixed"]), max_size=4),
        "when": st.sampled_from(["own-filled", "always"]),
        "scores_upper": st.booleans(),
        "extra_bonus": st.sampled_from([0, 7, 100]),
        "extra_bonus_in": st.sampled_from(["any", "own"]),
    }
)


@st.composite
def documents(draw, family):
    dice = draw(st.integers(2, 6))
    faces = draw(st.lists(st.sampled_from(FACES), max_size=3, unique=True))
    lower = draw(st.lists(lower_categories(dice), min_size=0 if faces else 1, max_size=5 - len(faces)))
    categories = {UPPER[n - 1]: {"face": n} for n in faces} | {f"c{i}": each for i, each in enumerate(lower)}
    document = {"dice": dice, "rolls": draw(st.integers(1, 4)), "categories": categories}
    if faces and draw(st.booleans()):
        threshold = draw(st.integers(1, dice * sum(faces)))
        document["upper_bonus"] = {"threshold": threshold, "points": draw(st.integers(1, 100))}
    if family == "joker":
        categories["yahtzee"] = {
            "groups": [dice],
            "same_face": False,
            "points": draw(st.sampled_from([50, "all"])),
        }
        return document | {"joker": draw(JOKERS)}
    return document | FAMILIES[family] | {"order": draw(st.sampled_from(["free", "forced", "half-forced"]))}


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
    fixed = [(name, table["points"]) for name, table in tables.items() if type(table.get("points")) is int]
    return Game(
        {name: face(table["face"]) if "face" in table else scorer(table) for name, table in tables.items()},
        dice=document["dice"],
        rolls=document["rolls"],
        threshold=bonus.get("threshold", 0),
        bonus=bonus.get("points", 0),
        order=document.get("order", "free"),
        declarer=document.get("declared_by"),
        saving=document.get("saving", False),
        joker=Joker(
            tuple(joker["tiers"]),
            joker["when"] == "always",
            joker["scores_upper"],
            joker["extra_bonus"],
            joker["extra_bonus_in"] == "any",
            tuple(fixed),
        )
        if joker
        else None,
    )
