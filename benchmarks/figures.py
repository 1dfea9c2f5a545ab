"""Printing results as Markdown, and keeping track of the targets that they miss."""

from statistics import median

missed = []


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def goal_of(name, value, unit="x", at_least=None, at_most=None):
    """The target in words, and whether the value misses it."""
    met = value >= at_least if at_most is None else value <= at_most
    if not met:
        missed.append(name)
    goal = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    return f"{goal}{unit}" + ("" if met else ", MISSED")


def target(name, figures, value, unit="x", **limit):
    """A row of the targets' table."""
    row(name, figures, f"**{value:.3g}{unit}**", goal_of(name, value, unit, **limit))


def targets(title):
    table(title, "Measure", "Figures", "Result", "Target")


def alternate(rounds, **measures):
    """Each measure's median, taking them in turn so that a noisy moment cannot favour one."""
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: median(result[name] for result in results) for name in measures}
