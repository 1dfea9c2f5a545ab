"""Ids that hold their rules."""

import contextlib
import json
import random
import re
import time
from pathlib import Path

import msgspec
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.rules.cards import RULESETS
from tests.solver.generated import FAMILIES, as_toml, documents
from tests.solver.odd import load_files
from yatzy.errors import Refusal
from yatzy.rules import custom
from yatzy.rules.documents import as_document, revision_of
from yatzy.rules.format import CategorySchema, JokerSchema, RuleSetSchema, UpperBonusSchema

STORED = json.loads(Path(__file__).with_name("custom_ids.json").read_bytes())
KEYS = sorted({*RuleSetSchema().fields, *CategorySchema().fields, *JokerSchema().fields, "threshold"})
WORDS = st.sampled_from(
    [
        *KEYS,
        *RULESETS["yahtzee"].index,
        "yatzy",
        "generala",
        "all",
        "poker",
        "never",
        "own",
        "forced",
        "en",
        "",
    ]
)
SCALARS = st.none() | st.booleans() | st.integers(-1, 7) | st.integers(-(2**63), 2**63) | st.floats() | WORDS
VALUES = st.recursive(
    SCALARS | st.sampled_from(["é", " ", "{0}", "a_1", "\ud800"]),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


def made(document, files=RULESETS):
    return custom.from_document(document, files).rules


def refusal(action, *arguments):
    with pytest.raises(Refusal) as raised:
        action(*arguments)
    return raised.value


def like(ruleset, **changes):
    return {"extends": ruleset, **changes}


@pytest.mark.parametrize("stored", STORED["ids"], ids=lambda stored: stored["id"][:24])
def test_an_id_that_a_client_has_stored_still_means_the_same(stored):
    rules = custom.from_id(stored["id"], RULESETS)
    assert revision_of(rules) == stored["revision"]
    assert made(stored["document"]).id == stored["id"]


def test_no_built_in_has_changed_under_the_ids_that_extend_it():
    assert {name: revision_of(rules) for name, rules in RULESETS.items()} == STORED["revisions"]


def test_an_id_has_room_for_every_key():
    tables = {"upper_bonus": UpperBonusSchema, "joker": JokerSchema}
    keys = {f"{table}.{key}" for table, schema in tables.items() for key in schema().fields}
    keys |= {*RuleSetSchema().fields, *CategorySchema().fields}
    assert keys - {*tables, "extends", "remove", "categories", "after"} == set(custom._KEYS)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=15)
@given(data=st.data())
def test_a_document_gives_the_rules_that_a_file_of_it_does(family, data):
    document = data.draw(documents(family))
    from_file, rules = load_files({"custom": as_toml(document)})["custom"], made(document)
    assert as_document(rules) == as_document(from_file)
    assert re.fullmatch(r"[\w-]+", rules.id, re.ASCII)


@pytest.mark.parametrize("name", RULESETS)
def test_a_built_in_can_be_stated_from_nothing_or_left_as_it_is(name):
    rules = RULESETS[name]
    document = as_document(rules) | {"name": "Ours", "description": "Ours."}
    document["categories"] = {
        each: {"points": "matched"} | table | {"name": each} for each, table in document["categories"].items()
    }
    assert revision_of(made(document)) == revision_of(made(like(name))) == revision_of(rules)
    assert [each.name for each in made(like(name)).categories] == [each.name for each in rules.categories]


def test_a_small_change_gives_a_short_id():
    assert len(made(like("yatzy", rolls=4)).id) <= 36
    assert len(made(like("yatzy", categories={"yatzy": {"points": "all", "plus": 50}})).id) <= 50
    assert len(made(like("yatzy", order=[*RULESETS["yatzy"].index][::-1])).id) <= 48


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"rolls": 4, "dice": 6}, {"dice": 6, "rolls": 4}),
        ({}, {"rolls": 3, "saving": False, "joker": False, "upper_bonus": {"points": 50}, "faces": False}),
        ({"remove": ["chance", "yatzy"]}, {"remove": ["yatzy", "chance"]}),
        ({"name": "Mormors ö"}, {"name": {"EN": " Mormors o\u0308"}}),
        ({"name": {"sv": "Våra", "da": "Vores"}}, {"name": {"da": "Vores", "sv": "Våra"}}),
        ({"order": "forced"}, {"order": [[each] for each in RULESETS["yatzy"].index]}),
        ({}, {"categories": {"full_house": {"groups": [2, 3], "served": 0, "requires": False}}}),
        ({}, {"categories": {"small_straight": {"straight": [[5, 4, 3, 2, 1]]}}}),
        (
            {"categories": {"ones": {"name": "I"}, "yatzy": {"plus": 1, "served": 2}}},
            {"categories": {"yatzy": {"served": 2, "plus": 1}, "ones": {"name": "I"}}},
        ),
    ],
)
def test_documents_that_say_the_same_give_one_id(one, other):
    assert made(like("yatzy", **one)).id == made(like("yatzy", **other)).id


def test_a_name_changes_the_id_and_only_a_rule_the_revision():
    plain, *renamed = (
        made(like("yatzy", **words))
        for words in ({}, {"name": "A"}, {"description": "A"}, {"faces": [*"abcdef"]}, {"family": "a"})
    )
    moved = made(like("yatzy", categories={"chance": {"after": "sixes"}}))
    assert len({rules.id for rules in (plain, *renamed, moved)}) == 6
    assert {revision_of(rules) for rules in renamed} == {revision_of(plain)} != {revision_of(moved)}
    assert [*moved.index][6] == "chance"


def test_a_document_may_extend_an_id():
    four_rolls = made(like("yatzy", rolls=4)).id
    assert made(like(four_rolls, dice=6)).id == made(like("yatzy", rolls=4, dice=6)).id
    assert made(like(made(like("generala", rolls=1)).id, rolls=3)).id == made(like("generala")).id
    assert refusal(made, like(four_rolls[:-2])).pointer == "/extends"


def test_an_id_is_refused_once_the_file_that_it_extends_has_changed_or_gone():
    def files(text):
        return load_files({"club": f'extends = "yatzy"\n{text}'})

    name = made(like("club", rolls=4), files("upper_bonus.points = 35")).id
    assert custom.from_id(name, files('upper_bonus.points = 35\nname = "Renamed"')).upper_bonus == (63, 35)
    assert "have changed" in refusal(custom.from_id, name, files("upper_bonus.points = 36")).detail
    assert "not here" in refusal(custom.from_id, name, RULESETS).detail


def test_no_slip_of_the_pen_gives_other_rules():
    name = made(like("yatzy", rolls=4, name="Ours")).id
    slips = {name[:end] for end in range(len(name))} | {name + "A", name.replace("yatzy", "yacht")}
    slips |= {name[:at] + letter + name[at + 1 :] for at in range(len(name)) for letter in "ABz_-0é%"}
    for slip in slips - {name}:
        assert refusal(custom.from_id, slip, RULESETS).code == "unknown-ruleset"


def test_an_id_that_would_be_too_long_is_refused_with_its_length():
    names = {f"a{letter}": "x" * 80 for letter in "abcdefghijklmnopqrstuvwxyz"}
    refused = refusal(made, like("yatzy", name=names, description=names))
    assert refused.code == "limit-exceeded"
    assert re.search(r"id of 5,\d{3} characters, and the limit is 3,000.*YATZY_RULESETS_DIR", refused.detail)


@pytest.mark.parametrize(
    "packed",
    [
        b"",
        b"\x93\xc4\x00\x81\xa0\x81\x00\xdd\xff\xff\xff\xff\x90",  # a list of four billion items
        b"\x93\xc4\x00\x81\xa0\x81\x00" + b"\x91" * 2000 + b"\x01\x90",
        b"\x93\xc4\x00\x81\xa2\xff\xfe\x80\x90",  # not UTF-8
        b"\x93\xc4\x00\x81\xa0\x81\x00\x81\x80\x01\x90",  # a map as a key
        b"\x93\xc4\x00\x81\xa0\x81\x00\xc7\x0c\xff" + b"\x00" * 4 + b"\x7f" * 8 + b"\x90",  # a far timestamp
        b"\x00" * 3000,
    ],
    ids=["empty", "false-length", "deep", "bytes", "key", "time", "long"],
)
def test_a_made_up_id_is_refused_at_once(packed):
    began = time.process_time()
    assert refusal(custom.from_id, custom.seal("custom", packed), RULESETS).code == "unknown-ruleset"
    assert time.process_time() - began < 2


def assert_sound_or_refused(read, *arguments):
    with contextlib.suppress(Refusal):
        rules = read(*arguments)
        assert revision_of(made(like(rules.id))) == revision_of(rules)


def test_ids_with_random_bytes_changed_and_a_true_checksum():
    rng = random.Random(13)
    for _ in range(1500):
        base, packed = custom.unseal(rng.choice(STORED["ids"])["id"])
        changed = bytearray(packed)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(changed))
            changed[at : at + rng.choice([0, 1, 1, 1, 2])] = [
                rng.choice([rng.randrange(8), rng.randrange(256)])
            ]
        assert_sound_or_refused(custom.from_id, custom.seal(base, bytes(changed)), RULESETS)


@settings(max_examples=200)
@given(
    base=st.sampled_from(["yahtzee", "generala"]),
    changes=st.dictionaries(
        WORDS, st.none() | st.dictionaries(st.integers(-1, 30), VALUES, max_size=2), max_size=2
    ),
    card=st.just([]) | st.lists(st.integers(-1, 13)),
)
def test_ids_of_the_right_shape_with_any_values(base, changes, card):
    assume("ud800" not in ascii(changes))  # which MessagePack cannot hold
    packed = msgspec.msgpack.encode([bytes.fromhex(revision_of(RULESETS[base])), changes, card])
    assert_sound_or_refused(custom.from_id, custom.seal(base, packed), RULESETS)


@settings(max_examples=300)
@given(
    base=st.sampled_from(["yahtzee", "generala", "poker-dice"]),
    own=st.dictionaries(st.sampled_from([*RuleSetSchema().fields]), VALUES, max_size=1),
    tables=st.dictionaries(
        WORDS, st.dictionaries(st.sampled_from([*CategorySchema().fields]), VALUES, max_size=2), max_size=1
    ),
)
def test_documents_with_any_values(base, own, tables):
    assert_sound_or_refused(made, like(base, categories=tables) | own)
