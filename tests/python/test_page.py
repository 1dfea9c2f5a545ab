import doctest
import inspect
import re

import yatzy
from tests.server import ROOT

PAGE = ROOT / "docs/python.md"


def test_the_examples_run():
    failed, tried = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


def test_the_page_names_all_that_is_public():
    text = PAGE.read_text("utf-8")
    assert [name for name in yatzy.__all__ if not re.search(rf"`(yatzy\.)?{name}\b", text)] == []


def test_the_reference_gives_every_method_with_its_parameters():
    documented = dict(re.findall(r"^\| `(\w+)\((.*)\)` \|", PAGE.read_text("utf-8"), re.M))
    methods = {}
    for name, method in inspect.getmembers(yatzy.Engine, inspect.isfunction):
        if not name.startswith("_"):
            parameters = list(inspect.signature(method).parameters.values())[1:]
            bare = [each.replace(annotation=each.empty, default=each.empty) for each in parameters]
            methods[name] = str(inspect.Signature(bare))[1:-1]
    assert documented == methods
