"""Requests with a goal: reading it, and solving for it beside the request loop if no table answers."""

from collections.abc import Callable
from itertools import count
from typing import Any, TypeVar

import msgspec

from yatzy.api.cards import read_card
from yatzy.api.gate import beside_the_loop, give_way
from yatzy.api.service import Service
from yatzy.errors import Refusal, invalid
from yatzy.play.advice import Advice
from yatzy.play.declarations import Declaration
from yatzy.play.effort import Runner
from yatzy.play.endgames import MOST_WORK
from yatzy.play.engine import Engine
from yatzy.play.foresight import goal_work
from yatzy.rules.goal import MAX_OPPONENTS, Goal, as_goal, not_opponents
from yatzy.rules.ruleset import RuleSet
from yatzy.rules.scorecard import Scorecard

T = TypeVar("T")


def read_goal(rules: RuleSet, fields: dict[str, Any]) -> Goal | None:
    if "target" not in fields and "opponents" not in fields:
        return None
    entries = fields.get("opponents", [])
    if type(entries) is not list or len(entries) > MAX_OPPONENTS:
        raise not_opponents()
    return as_goal(rules, fields.get("target"), [_read_opponent(rules, *each) for each in enumerate(entries)])


def _read_opponent(rules: RuleSet, index: int, entry: object) -> Scorecard:
    if entry is None:
        raise invalid("Must be an object.", "opponents", index)
    try:
        return read_card(rules, entry)
    except Refusal as refusal:
        raise refusal.at("opponents", index) from None


def with_goal(service: Service, engine: Engine, card: Scorecard, goal: Goal, answer: Callable[..., T]) -> T:
    """`answer(target=..., opponents=...)`"""
    work = goal_work(engine.computer, card, goal)
    return solve(service, work, lambda: answer(target=goal.target, opponents=goal.opponents))


def solve(service: Service, work: float, job: Callable[[], T]) -> T:
    if not work:
        return job()
    with service.endgames.admit(work / MOST_WORK) as step, step():
        return beside_the_loop(job)


def solve_in_steps(service: Service) -> Runner:
    """For a request of many jobs. Even if they are quick, others get their turn between them."""
    quick_jobs = count(1)

    def run(work: float, job: Callable[[], T], /) -> T:
        if not work and next(quick_jobs) > 2:
            give_way()
        return solve(service, work, job)

    return run


def with_null_chances(answer: Advice | Declaration) -> object:
    """With a goal, a chance that is not known is null. Without one it is absent."""
    if answer.exact is None or (answer.options and answer.options[0].chance is not None):
        return answer
    plain = msgspec.to_builtins(answer)
    for part in plain, plain.get("best", {}), *plain["options"]:
        part.setdefault("chance", None)
    return plain
