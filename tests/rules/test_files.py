import unicodedata

import pytest

from tests.rules.cards import RULESETS
from yatzy.errors import SetupError
from yatzy.loading.recipes import MAX_STATES, MeanRecipe
from yatzy.rules.documents import as_document
from yatzy.rules.files import RuleFiles, load_rulesets
from yatzy.rules.language import in_language
from yatzy.solver.compiled import CompiledRules

FAMILY = """extends = "yatzy"
name = { en = "Family", da = "Særregler på øen", sv = "Mormors regler på ön" }
[categories.yatzy]
points = 100
"""


@pytest.fixture
def notices():
    return []


@pytest.fixture
def load(tmp_path, notices):
    def load(text, extends=None):
        heading = f'extends = "{extends}"\n' if extends else ""
        (tmp_path / "ours.toml").write_bytes(text if isinstance(text, bytes) else (heading + text).encode())
        return RuleFiles(tmp_path, notices.append)["ours"]

    return load


def more_categories(count):
    return "".join(f"categories.extra_{i}.groups = [2]\n" for i in range(count))


@pytest.mark.parametrize(
    ("extends", "text", "key", "cause"),
    [
        ("yahtzee", 'order = "forced"', "joker", "fixed or declared order"),
        ("yahtzee", 'order = "half-forced"', "joker", "fixed or declared order"),
        ("yahtzee", 'declared_by = "player"', "joker", "fixed or declared order"),
        ("yahtzee", "saving = true", "joker", "with saving"),
        ("yatzy-sabotage", "saving = true", "declared_by", "with saving"),
        ("yatzy", "categories.yatzy.points = -50", "categories.yatzy.points", "1 to 1000"),
        ("yatzy", "categories.yatzy.points = 1001", "categories.yatzy.points", "1 to 1000"),
        ("yatzy", 'categories.yatzy.points = "50"', "categories.yatzy.points", "an integer"),
        ("yatzy", "categories.yatzy.points = true", "categories.yatzy.points", "an integer"),
        ("yatzy", "upper_bonus.points = -1", "upper_bonus.points", "greater than or equal to 1"),
        ("yahtzee", "joker.extra_bonus = -1", "joker.extra_bonus", "greater than or equal to 0"),
        ("yatzy", "upper_bonus.threshold = 106", "upper_bonus.threshold", "at most 105"),
        ("yatzy", "upper_bonus = true", "upper_bonus", "Must be a table of threshold and points, or false"),
        ("yatzy", "declared_by = true", "declared_by", 'Must be "player" or "opponent", or false'),
        ("yatzy", "order = true", "order", "one of: free, forced, half-forced"),
        *(
            (
                "yatzy",
                f'categories.{slip}.points = "{points}"',
                f"categories.{slip}",
                f"Did you mean '{meant}'?",
            )
            for slip, points, meant in [
                ("three_of_kind", "all", "three_of_a_kind"),
                ("fullhouse", "matched", "full_house"),
                ("two_pair", "all", "two_pairs"),
                ("small_straigth", "matched", "small_straight"),
                ("yatzi", "all", "yatzy"),
            ]
        ),
        ("yacht", "upper_bonus.points = 50", "upper_bonus.threshold", "Missing"),
        ("yatzy", "[joker]", "joker.category", "Missing"),
        ("yatzy", 'joker.category = "chance"', "joker.category", "groups = [5]"),
        ("yahtzee", 'remove = ["yahtzee"]', "joker.category", "Unknown category"),
        ("yahtzee", 'joker.tiers = ["own", "any"]', "joker.tiers.1", "one of: own, upper, lower, fixed"),
        ("yatzy", "dice = 7", "dice", "less than or equal to 6"),
        ("yatzy", "dice = 5.0", "dice", "integer"),
        ("yatzy", "rolls = 0", "rolls", "greater than or equal to 1"),
        ("yatzy", 'saving = "yes"', "saving", "true or false"),
        ("yatzy", "rols = 4", "rols", "Did you mean 'rolls'?"),
        ("yatzy", '"a\\nb" = 4', "a\\nb", "Unknown key"),
        ("yatzy", 'name.norsk = "Yatzy"', "name", "not a language tag"),
        ("yatzy", 'name = { pt-BR = "A", pt-br = "B" }', "name", "given twice"),
        ("yatzy", 'description = " "', "description", "1 to 500"),
        ("yatzy", 'faces = ["A", "A", "C", "D", "E", "F"]', "faces", "six different labels"),
        ("yatzy", "faces = [1, 2, 3, 4, 5, 6]", "faces", "A label is a string"),
        ("poker-dice", 'order = ["hand", "hand"]', "order.1", "listed twice"),
        ("poker-dice", 'order = ["hands"]', "order.0", "Did you mean 'hand'?"),
        ("poker-dice", "order = [[]]", "order.0", "a list of ids"),
        ("crag", 'order = ["crag"]', "order", "It lacks: ones, twos"),
        ("poker-dice", "dice = 6", "categories.hand.ranking", "have 5 dice"),
        ("poker-dice", "categories.hand.served = 5", "categories.hand.served", "its rank"),
        ("yatzy", 'categories.chance.ranking = "poker"', "categories.chance.points", "its rank"),
        (
            "poker-dice",
            "".join(f'categories.{n}.ranking = "poker"\n' for n in "abc"),
            "categories",
            "1,008 ways",
        ),
        ("yatzy", "categories.ones.plus = 5", "categories.ones.plus", "sum of its face"),
        ("yatzy", "categories.yatzy.plus = 951", "categories.yatzy", "1,001 points"),
        ("yatzy", "categories.yatzy.sum = 13", "categories.yatzy", "No roll"),
        ("yatzy", "categories.big.straight = [[1, 2], 3]", "categories.big.straight.1", "list"),
        ("yahtzee", "categories.yahtzee.sum = 30", "joker.category", "no sum"),
        ("maxi-yatzy", "categories.tower.served = 5", "categories.tower.served", "with saving"),
        ("maxi-yatzy", 'categories.tower.requires = "villa"', "categories.tower.requires", "with saving"),
        ("yatzy", 'categories.chance.requires = "chance"', "categories.chance.requires", "itself"),
        ("yatzy", 'categories.chance.requires = ""', "categories.chance.requires", "Unknown category"),
        ("generala", 'remove = ["generala"]', "categories.double_generala.requires", "Unknown category"),
        (
            "generala",
            "categories.double_generala.wins_if_served = true",
            "categories.double_generala.requires",
            "whatever",
        ),
        ("generala", 'order = "bottom-up"', "categories.double_generala.requires", "comes later"),
        (
            "generala",
            'categories.straight.requires = "ones"',
            "categories.straight.requires",
            "ones, generala",
        ),
        ("yahtzee", 'categories.chance.requires = "ones"', "categories.chance.requires", "ones, yahtzee"),
        ("yatzy", 'remove = ["chanse"]', "remove", "Did you mean 'chance'?"),
        ("yatzy", "categories = 3", "categories", "mapping"),
        ("yatzy", "categories.yatzi.points = 100", "categories.yatzi", "Did you mean 'yatzy'?"),
        ("yatzy", 'categories."tvåor".face = 2', "categories.tvåor", "An id is"),
        ("yatzy", 'categories.chance.after = "chance"', "categories.chance.after", "Unknown category"),
        ("yatzy", "categories.big.groups = [3, 3]", "categories.big", "No roll of 5 dice"),
        ("yatzy", "categories.big = { groups = [2], run = 3 }", "categories.big.run", "one pattern"),
        ("yatzy", "categories.big.straight = [1, 1]", "categories.big.straight", "each face once"),
        ("yatzy", "categories.big.face = 6", "categories.big.face", "already has its upper category"),
        ("yatzy", "categories.ones.points = 10", "categories.ones.points", "sum of its face"),
        ("yatzy", "categories.chance.same_face = true", "categories.chance.same_face", "Only groups"),
        pytest.param("yatzy", more_categories(8), "categories", "1 to 22 categories, not 23", id="23"),
        ("yatzi", "", "extends", "Did you mean 'yatzy'?"),
        ("ours", "", "extends", "extend itself"),
        (None, "", "categories", "not 0"),
    ],
)
def test_a_bad_file_is_refused_with_the_file_the_key_and_the_cause(load, tmp_path, extends, text, key, cause):
    with pytest.raises(SetupError) as raised:
        load(text, extends)
    message = str(raised.value)
    assert message.startswith(f"{tmp_path / 'ours.toml'}: {key}: ")
    assert cause in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"dice = 5\nrolls =", "not valid TOML"),
        (b"dice = " + b"[" * 5000, "not valid TOML"),
        (FAMILY.encode("cp1252"), "not UTF-8"),
        (FAMILY.encode("utf-16"), "not UTF-8"),
        (b"#" * 70_000, "at most 65536 bytes"),
    ],
    ids=["syntax", "nesting", "cp1252", "utf-16", "size"],
)
def test_an_unreadable_file_is_refused(load, content, cause):
    with pytest.raises(SetupError, match=rf"ours\.toml: .*{cause}"):
        load(content)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Theirs.TOML", "already a rule set"), ("our rules.toml", "ID.toml"), ("ours.toml.txt", "ID.toml")],
)
def test_a_badly_named_file_is_refused(tmp_path, name, cause):
    for each in name, "theirs.toml":
        (tmp_path / each).write_text('extends = "yacht"')
    with pytest.raises(SetupError, match=f"(?i){name}: .*{cause}"):
        load_rulesets(tmp_path)


def test_other_files_are_left_alone_and_named_unless_hidden(tmp_path, notices):
    (tmp_path / "more").mkdir()
    for name in ".#ours.toml", "more/ours.toml", "ours.tml", "ours.toml~":
        (tmp_path / name).write_text("not TOML")
    assert list(load_rulesets(tmp_path, notices.append)) == list(RULESETS)
    (notice,) = notices
    assert ".#" not in notice
    for name in "'more/'", "'ours.tml'", "'ours.toml~'", "ID.toml":
        assert name in notice


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            'categories.chance_2.points = "all"',
            "categories.chance_2: Added as a new category that takes any dice",
        ),
        (
            'categories.bonus.points = "matched"',
            "categories.bonus: Added as a new category that takes any dice",
        ),
        (
            "categories.fullhouse.groups = [3, 2]",
            "categories.fullhouse: Added as a new category, beside full_house",
        ),
        ('categories.three_of_kind = { groups = [1], points = "all" }', "beside three_of_a_kind"),
        (
            'categories.chance.after = "ones"',
            "It follows sixes and not ones, since the upper section comes first",
        ),
        (
            'categories.ones.after = "chance"',
            "It follows sixes and not chance, since the upper section comes first",
        ),
        (
            'categories.chance.after = "one_pair"\ncategories.yatzy.after = "one_pair"',
            "categories.chance.after: It follows yatzy and not one_pair, since a later `after`",
        ),
        ("dice = 6", "dice: yatzy still asks for 5 alike, of 6 dice"),
    ],
)
def test_what_may_be_a_slip_is_loaded_and_said(load, tmp_path, notices, text, said):
    load(text, "yatzy")
    (notice,) = notices
    assert notice.startswith(f"{tmp_path / 'ours.toml'}: ")
    assert said in notice


@pytest.mark.parametrize(
    "text",
    [
        'categories.three_of_a_kind.points = "all"',
        'categories.chance.after = "sixes"',
        'categories.ones.after = "sixes"',
        "categories.three_in_a_row.run = 3",
        "dice = 6\ncategories.yatzy.groups = [6]",
        "dice = 6\ncategories.yatzy.groups = [5]",
    ],
)
def test_what_is_plainly_meant_is_loaded_in_silence(load, notices, text):
    load(text, "yatzy")
    assert notices == []


def test_house_rules_extend_each_other_but_not_in_a_circle(load, tmp_path):
    (tmp_path / "theirs.toml").write_text('extends = "yacht"\nrolls = 4')
    assert load("", "theirs").rolls == 4
    (tmp_path / "theirs.toml").write_text('extends = "ours"')
    with pytest.raises(SetupError, match="extend itself"):
        load("", "theirs")


def test_a_file_replaces_the_built_in_of_its_id_for_other_files_and_not_for_other_built_ins(
    tmp_path, notices
):
    (tmp_path / "yatzy.toml").write_text('extends = "yatzy"\nrolls = 4')
    (tmp_path / "generala.toml").write_text('extends = "yacht"')
    (tmp_path / "ours.toml").write_text('extends = "generala"')
    rulesets = load_rulesets(tmp_path, notices.append)
    assert list(rulesets) == [*RULESETS, "ours"]
    assert [name for name, rules in RULESETS.items() if rulesets[name] != rules] == ["yatzy", "generala"]
    assert (rulesets["yatzy"].rolls, rulesets["ours"].categories) == (4, RULESETS["yacht"].categories)
    assert [notice.partition("replaces the built-in ")[2][:5] for notice in notices] == ["gener", "yatzy"]


def test_an_inherited_order_loses_what_is_removed_and_must_be_told_of_what_is_added(load, tmp_path):
    upper = ["ones", "twos", "threes", "fours", "fives", "sixes"]
    lower = [name for name in RULESETS["yacht"].index if name not in upper]
    (tmp_path / "theirs.toml").write_text(f'extends = "yacht"\norder = {[*lower[::-1], upper[::-1]]}')
    rules = load('remove = ["yacht", "ones"]', "theirs")
    assert rules.order_of_play == (*zip(lower[-2::-1]), tuple(upper[1:]))
    with pytest.raises(SetupError, match="It lacks: pair"):
        load("categories.pair.groups = [2]", "theirs")


def test_what_is_inherited_can_be_turned_off(load):
    text = """categories.straight.served = 0
        categories.generala.wins_if_served = false
        categories.double_generala.requires = false"""
    rules = load(text, "generala")
    assert (rules.ids(rules.served), rules.dependent, rules.winning_rolls) == (
        ["full_house", "four_of_a_kind"],
        0,
        set(),
    )
    assert load("categories.crag.sum = false", "crag").points[1, 1, 2][-1] == 50
    assert load("categories.crag.groups = [3]", "crag").points[1, 1, 1][-1] == 50
    assert load("faces = false", "poker-dice").faces == tuple("123456")
    assert load('joker.when = "never"', "yahtzee").joker.tiers == ()
    assert load('joker = { when = "never", tiers = ["own"] }', "yahtzee").joker.tiers == ("own",)


def test_an_empty_table_changes_nothing(load):
    rules, parent = load("[joker]\n[upper_bonus]", "yahtzee"), RULESETS["yahtzee"]
    assert (rules.joker, rules.upper_bonus) == (parent.joker, parent.upper_bonus)


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + FAMILY, "\ufeff" + FAMILY.replace("\n", "\r\n"), unicodedata.normalize("NFD", FAMILY)],
    ids=["bom", "bom-crlf", "decomposed"],
)
def test_editors_habits_give_the_same_rules(load, saved):
    assert as_document(load(saved)) == as_document(load(FAMILY))
    assert load(saved).name["da"] == "Særregler på øen"


def test_changing_a_rule_asks_for_another_table_and_changing_a_name_does_not(load):
    edits = [
        "",
        "rolls = 4",
        "joker = false",
        "joker = false\ndice = 6",
        "joker.tiers = []",
        "joker.extra_bonus = 50",
        "upper_bonus.points = 36",
        "categories.yahtzee.points = 60",
        "categories.full_house.same_face = true",
        'categories.chance.after = "sixes"',
        'joker = false\norder = "forced"',
        'joker = false\ndeclared_by = "player"',
        "joker = false\nsaving = true",
    ]
    *names, renamed = (recipe(load(edit, "yahtzee")).file_name for edit in (*edits, 'name = "Ours"'))
    assert len(set(names)) == len(edits)
    assert renamed == recipe(load("", "yahtzee")).file_name


def recipe(rules):
    return MeanRecipe(CompiledRules(rules))


def test_a_rule_set_too_large_to_solve_is_refused_with_the_limit(load):
    with pytest.raises(SetupError, match=f"ours has .* states, and the solver's limit is {MAX_STATES:,}"):
        recipe(load(more_categories(2), "maxi-yatzy")).require_solvable()


@pytest.mark.parametrize("name", RULESETS)
def test_built_ins_can_be_solved_and_only_maxi_waits_for_a_request(name):
    recipe(RULESETS[name]).require_solvable()
    assert recipe(RULESETS[name]).is_large == name.startswith("maxi")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [("pt-BR", "pt-br"), ("pt", "pt-br"), ("de-AT-1996", "de-at"), ("de-CH", "de"), ("fi", "en")],
)
def test_text_comes_in_the_nearest_language(wanted, found):
    text = {tag: tag for tag in ("da", "de", "de-at", "en", "pt-br")}
    assert in_language(text, wanted) == found
    assert (in_language({"sv": "Våra", "da": "Vores"}, wanted), in_language({}, wanted, "id")) == (
        "Våra",
        "id",
    )
