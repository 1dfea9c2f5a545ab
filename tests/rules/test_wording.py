"""The text that rule sets get from their rules."""

import gc
import weakref
from dataclasses import replace
from string import Formatter

import msgspec
import pytest

from tests.rules.cards import RULESETS
from tests.solver.odd import ODD_RULES, load_files
from yatzy.rules.format import CategorySchema, JokerSchema, RuleSetSchema, UpperBonusSchema
from yatzy.rules.wording import LANGUAGES, Example, Hand, describe
from yatzy.rules.wording.phrases import PHRASES, Phrasebook


def load(text):
    return load_files({"ours": text})["ours"]


def category(rules, name, language="en"):
    return describe(rules, language).categories[rules.index[name]]


def generated(rules, language="en"):
    return describe(replace(rules, description={}), language).description


# Known answers


def test_a_game_can_be_played_from_its_description():
    assert describe(RULESETS["yahtzee"], "en").description == (
        "Hasbro's rules, with the forced joker. Each player has 13 turns. "
        "In a turn you roll 5 dice up to 3 times, keeping any you like between rolls. "
        "You then fill one open category, with 0 if the dice do not fit. "
        "The categories can be filled in any order. "
        "Score at least 63 points in the upper section (“Ones” to “Sixes”) to earn a bonus of 35 points. "
        "Special rules apply if you roll five dice of the same value when “Yahtzee” is already filled. "
        "The roll earns an extra bonus of 100 points, unless “Yahtzee” was filled with 0. "
        "If there is room, you must score the roll in the matching upper category, "
        "otherwise in the lower section, and only as a last resort elsewhere. "
        "Unless the matching upper category is still open, the roll is a joker "
        "and scores full points in “Full house”, “Small straight” or “Large straight”. "
        "The highest score wins."
    )


@pytest.mark.parametrize(
    ("where", "description"),
    [
        ("yatzy ones en", "Scores 1 point for each die that shows 1."),
        ("yatzy fives pl", "Dostajesz 5 punktów za każdą kość, na której wypadło 5."),
        ("yatzy small_straight sv", "Du behöver tärningar som visar 1-2-3-4-5. Ger 15 poäng."),
        ("yatzy chance da", "Alle slag kan bruges. Giver summen af alle terningerne."),
        ("crag thirteen es", "Todos los dados juntos deben sumar 13. Vale 26 puntos."),
        (
            "kniffel three_of_a_kind de",
            "Du brauchst mindestens drei gleiche Würfel. Zählt die Summe aller Würfel.",
        ),
        (
            "maxi-yatzy tower en",
            "You need four dice of one value and two of another. Scores the sum of all the dice.",
        ),
        (
            "generala double_generala es",
            "Necesitas cinco dados iguales. Vale 100 puntos. Solo cuenta si ya tienes puntos en «Generala».",
        ),
    ],
)
def test_built_in_categories(where, description):
    ruleset, name, language = where.split()
    assert category(RULESETS[ruleset], name, language).description == description


@pytest.mark.parametrize(
    ("keys", "description"),
    [
        ("face = 4", "Scores 4 points for each die that shows Q."),
        ("groups = [1]", "Any dice will do. Scores the value of the highest die."),
        ("groups = [1, 1], same_face = true", "Any dice will do. Scores the sum of the 2 highest dice."),
        ("groups = [1, 1, 1], points = 1", "You need three dice of different values. Scores 1 point."),
        (
            "groups = [2]",
            "You need two dice of the same value. Scores the sum of just those dice. "
            "If there is a choice, the highest combination counts.",
        ),
        (
            "groups = [2, 2, 1], plus = 10",
            "You need two dice of one value, two of another and one die of a different value. "
            "Scores the sum of all the dice, plus 10 points.",
        ),
        ("straight = [4, 5, 6], plus = 1", "You need dice that show Q-K-A. Scores 16 points."),
        (
            "run = 5, points = 20, served = 5",
            "You need five values in a row: 9-10-J-Q-K or 10-J-Q-K-A. Scores 20 points. "
            "If you get it on the first roll of a turn, add 5 points.",
        ),
    ],
)
def test_house_categories(keys, description):
    rules = load(f'extends = "poker-dice"\ncategories.ours = {{ {keys} }}')
    assert category(rules, "ours").description == description


@pytest.mark.parametrize(
    ("points", "word"),
    [(1, "punkt"), (2, "punkty"), (5, "punktów"), (12, "punktów"), (21, "punktów"), (63, "punkty")],
)
def test_polish_plurals(points, word):
    assert Phrasebook("pl").points(points) == f"{points} {word}"


def test_examples_are_typical():
    assert category(RULESETS["yatzy"], "fours").example == Example((4, 4, 4, 2, 6), 12)
    assert category(RULESETS["yatzy"], "two_pairs").example == Example((2, 2, 6, 6, 4), 16)
    assert category(RULESETS["yahtzee"], "small_straight").example == Example((1, 3, 4, 5, 6), 30)
    assert category(RULESETS["generala"], "straight").example == Example((2, 3, 4, 5, 6), 20)


def test_poker_hands_share_out_the_ranks_from_the_best_down():
    hands = category(RULESETS["poker-dice"], "hand").hands
    assert hands[0] == Hand("Five of a kind", 247, 252)
    ranks = [rank for hand in reversed(hands) for rank in range(hand.lowest, hand.highest + 1)]
    assert ranks == [*range(1, 253)]
    assert category(RULESETS["yatzy"], "chance").hands == ()


@pytest.mark.parametrize(
    ("ruleset", "language", "names"),
    [
        (
            "kniffel",
            "de",
            "Einser, Zweier, Dreier, Vierer, Fünfer, Sechser, Dreierpasch, Viererpasch, Full House, "
            "Kleine Straße, Große Straße, Kniffel, Chance",
        ),
        (
            "generala",
            "es",
            "Unos, Doses, Treses, Cuatros, Cincos, Seises, Escalera, Full, Póker, Generala, Generala doble",
        ),
        (
            "yahtzee",
            "pl",
            "Jedynki, Dwójki, Trójki, Czwórki, Piątki, Szóstki, Trzy jednakowe, Cztery jednakowe, Ful, "
            "Mały strit, Duży strit, Generał, Szansa",
        ),
    ],
)
def test_games_have_the_names_that_their_players_know(ruleset, language, names):
    assert ", ".join(each.name for each in describe(RULESETS[ruleset], language).categories) == names


# Completeness


def placeholders(phrase):
    forms = [phrase] if isinstance(phrase, str) else [phrase["other"], *phrase.values()]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


@pytest.mark.parametrize("language", LANGUAGES)
def test_languages_have_the_same_phrases_and_placeholders(language):
    ours, english = (
        {key: placeholders(each) for key, each in PHRASES[tag].items()} for tag in (language, "en")
    )
    assert ours == english


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_built_ins_have_every_language(rules):
    assert set(rules.description) == set(LANGUAGES) == {"en", "da", "sv", "de", "es", "pl"}
    for named in rules, *rules.categories:
        assert set(named.name) in ({"en"}, set(LANGUAGES))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_built_ins_read_alike(language):
    texts = [describe(rules, language) for rules in RULESETS.values()]
    assert len({text.name for text in texts}) == len(RULESETS)
    assert len({rules.description[language] for rules in RULESETS.values()}) == len(RULESETS)
    assert all(len({each.name for each in text.categories}) == len(text.categories) for text in texts)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_alone_tell_the_jokers_apart(language):
    family = [rules for rules in RULESETS.values() if rules.family == "yahtzee"]
    unnamed = [replace(rules, categories=RULESETS["yahtzee"].categories) for rules in family]
    assert len({generated(rules, language) for rules in unnamed}) == len(family) == 8


@pytest.mark.parametrize("rules", [*RULESETS.values(), *ODD_RULES.values()], ids=lambda rules: rules.id)
def test_texts_are_whole_and_examples_score_what_they_say(rules):
    for language in LANGUAGES:
        text = describe(rules, language)
        for each in text, *text.categories:
            assert each.description.endswith(".")
            assert not any(slip in each.description for slip in ("{", "}", "..", "  "))
        for index, each in enumerate(text.categories):
            assert each.example.points == rules.points[tuple(sorted(each.example.dice))][index] > 0


BASE = """
upper_bonus = { threshold = 10, points = 5 }
categories.fives.face = 5
categories.sixes.face = 6
categories.ours.groups = [2, 2]
categories.steps = { run = 3, points = 9 }
categories.alike = { groups = [5], points = 50 }
"""
JOKER = 'extends = "base"\njoker = { category = "alike", when = "always", extra_bonus = 10 }'
EDITS = {
    "base": [
        'name = "Ours"', 'description = "Ours"', 'remove = ["steps"]', "dice = 6", "rolls = 1", "rolls = 4",
        'faces = ["a", "b", "c", "d", "e", "f"]', 'order = "forced"', 'order = "half-forced"',
        'order = "bottom-up"', 'order = [["ours", "alike"], "sixes", ["fives", "steps"]]',
        'declared_by = "player"', 'declared_by = "opponent"', "saving = true", "upper_bonus = false",
        "upper_bonus.threshold = 11", "upper_bonus.points = 6",
        *(
            f"categories.ours.{edit}"
            for edit in (
                'name = "Ours"', 'after = "steps"', "face = 1", "groups = [3]", "straight = [1, 2]",
                "straight = [[1, 2], [5, 6]]", "run = 2", 'ranking = "poker"', "same_face = true", "sum = 20",
                'points = "all"', "points = 7", "plus = 7", "served = 7", "wins_if_served = true",
                'requires = "alike"', 'requires = "steps"',
            )
        ),
    ],
    "joker": [
        "joker.category = 'twin'\ncategories.twin.groups = [5]", 'joker.tiers = ["own"]',
        'joker.tiers = ["upper"]', 'joker.tiers = ["lower", "own"]', 'joker.tiers = ["own", "lower"]',
        'joker.tiers = ["fixed"]', 'joker.when = "own-filled"', 'joker.when = "never"',
        "joker.scores_upper = false", "joker.extra_bonus = 0", "joker.extra_bonus = 1",
        'joker.extra_bonus_in = "own"',
    ],
}  # fmt: skip


def test_every_key_changes_the_text():
    edits = [f"extends = {parent!r}\n{edit}" for parent in EDITS for edit in EDITS[parent]]
    schemas = RuleSetSchema, CategorySchema, UpperBonusSchema, JokerSchema
    keys = {key for schema in schemas for key in schema().fields} - {"family"}  # which only sorts rule sets
    assert [key for key in keys if not any(f"{key} =" in edit or f"{key}." in edit for edit in edits)] == []

    files = load_files({"base": BASE, "joker": JOKER} | {f"edit-{i}": edit for i, edit in enumerate(edits)})
    variants = [replace(rules, id="same") for rules in files.values()]
    for language in LANGUAGES:
        assert len({describe(rules, language) for rules in variants}) == len(variants)


# Odd rule sets, and what users can write


def test_the_smallest_game():
    rules = load("dice = 2\nrolls = 1\nsaving = true\ncategories.pair = { groups = [2], points = 1 }")
    assert msgspec.json.decode(msgspec.json.encode(describe(rules, "en"))) == {
        "name": "ours",
        "description": "House rules. Each player has a single turn. In a turn you roll 2 dice, just once. "
        "The highest score wins.",
        "categories": [
            {
                "name": "pair",
                "description": "You need two dice of the same value. Scores 1 point.",
                "example": {"dice": [4, 4], "points": 1},
                "hands": [],
            }
        ],
    }


def test_a_listed_order():
    rules = load(f'order = [["ours", "alike"], "sixes", ["fives", "steps"]]\n{BASE}')
    steps = "first “ours” and “alike” in any order, then “sixes”, then “fives” and “steps” in any order."
    assert steps in generated(rules)


def test_a_card_with_no_upper_section_mentions_none():
    upper = ["ones", "twos", "threes", "fours", "fives", "sixes"]
    kniffel = load(f'extends = "kniffel"\nupper_bonus = false\nremove = {upper}')
    assert "always a joker" in generated(kniffel)
    assert "upper" not in generated(kniffel) + generated(ODD_RULES["no-upper"])


def test_users_text_stays_text():
    rules = load(
        """extends = "generala"
        name = "{n}"
        description = "{0} %s {x"
        faces = ["{", "}", "{}", "{n}", "{0}", "%s"]
        categories.generala.name = "{name.__class__}" """
    )
    text = describe(rules, "en")
    assert text.name == "{n}"
    assert text.description.startswith("{0} %s {x. Each")
    assert "the faces are {, }, {}, {n}, {0} and %s. They count as 1 to 6" in text.description
    assert text.categories[-1].description.endswith("points in “{name.__class__}”.")


def test_the_nearest_language_is_used():
    assert describe(RULESETS["yatzy"], "DE-at") == describe(RULESETS["yatzy"], "de")
    text = describe(load('extends = "yatzy"\nname = { en = "Ours", fr = "Les nôtres" }'), "fr-CA")
    assert text.name == "Les nôtres"
    assert text.description.startswith("House rules. Each player")


def test_a_requests_rules_have_a_name_and_are_not_kept():
    rules = replace(RULESETS["yatzy"], origin="request", name={})
    assert [describe(rules, language).name for language in ("en", "da")] == ["House rules", "Husregler"]
    reference = weakref.ref(rules)
    del rules
    gc.collect()
    assert reference() is None
