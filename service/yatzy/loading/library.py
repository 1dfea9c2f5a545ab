"""`yatzy.load`: one engine for a Python program."""

import os
import warnings
from pathlib import Path
from typing import Any

from yatzy.errors import Code, Refusal, SetupError, invalid, unknown
from yatzy.loading.loader import kernel_directory, store_of
from yatzy.loading.recipes import ChanceRecipe, MeanRecipe, Recipe, T
from yatzy.loading.settings import Settings
from yatzy.play.computer import Computer, Kept
from yatzy.play.engine import Engine
from yatzy.rules import custom
from yatzy.rules.files import DEFAULT_RULESET, RuleFiles
from yatzy.rules.ruleset import RuleSet
from yatzy.solver.compiled import CompiledRules
from yatzy.solver.kernel_cache import compile_kernels


def load(
    ruleset: str | os.PathLike[str] | dict[str, Any] = DEFAULT_RULESET, *, chances: bool = False
) -> Engine:
    """An engine for a rule set's id, for the path of a rule file, or for a dict with such a file's keys.

    It uses the table that the service or `yatzy tables build` has stored. Without one it solves a small rule
    set now, in memory, and leaves a large one to the strategies that need no table. A stored chance table
    is used too. With `chances`, a missing one is solved now, which takes seconds.
    """
    settings, notices = Settings.load(), list[str]()
    files = RuleFiles(settings.rulesets_dir, notices.append)
    try:
        compiled = CompiledRules(_read(files, ruleset, notices))
        MeanRecipe(compiled).require_solvable()
        if chances:
            ChanceRecipe(compiled).require_solvable()
    except SetupError as error:  # here the file is the caller's input, and not an operator's
        raise invalid(str(error)) from None
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    compile_kernels(kernel_directory(settings))
    mean = _obtain(settings, MeanRecipe(compiled), solve=not MeanRecipe(compiled).is_large)
    computer = Computer(compiled, mean, _obtain(settings, ChanceRecipe(compiled), solve=chances))
    return Engine(computer, settings.threads)


def _obtain(settings: Settings, recipe: Recipe[T], solve: bool) -> Kept[T] | None:
    if file := store_of(settings).find(recipe):
        return file.kept
    return Kept(recipe.solve(settings.threads)) if solve else None


def _read(files: RuleFiles, ruleset: object, notices: list[str]) -> RuleSet:
    if isinstance(ruleset, dict):
        rules, more = custom.from_document(ruleset, files)
        notices += more
        return rules
    if not isinstance(ruleset, str | os.PathLike):
        raise invalid("Must be a rule set's id, the path of a rule file, or a dict of its keys.", "ruleset")
    if isinstance(ruleset, os.PathLike) or "." in ruleset or os.sep in ruleset:  # an id has neither
        if not os.path.isfile(ruleset):  # noqa: PTH113 (pathlib's raises without permission)
            raise Refusal(Code.UNKNOWN_RULESET, f"There is no rule file {os.fspath(ruleset)!r}.", "ruleset")
        return files.load_file(Path(ruleset))
    if custom.is_custom(ruleset):
        return custom.from_id(ruleset, files)
    if ruleset not in files:
        raise Refusal(Code.UNKNOWN_RULESET, unknown("rule set", ruleset, files), "ruleset")
    return files[ruleset]
