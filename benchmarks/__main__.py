"""`make bench`: prints the tables of docs/performance.md, and fails if a target is missed."""

import shutil
import sys

from benchmarks import commands, custom, figures, goals, hardship, library, matches, serving

SECTIONS = {
    section.__name__: section
    for section in (
        commands.solving,
        commands.maxi,
        goals.chance_tables,
        commands.simulating,
        goals.winning,
        library.python,
        commands.starting,
        serving.serving,
        serving.rule_sets,
        goals.goal_requests,
        matches.match_actions,
        matches.skills,
        matches.looking_ahead,
        custom.custom_rulesets,
        hardship.hardship,
        hardship.costly_cards,
        hardship.small_jobs,
        serving.workers,
        serving.endpoints,
        commands.commands,
    )
}

if unknown := set(sys.argv[1:]) - SECTIONS.keys():
    sys.exit(f"Unknown section {unknown.pop()}. Choose from: {' '.join(SECTIONS)}.")
if not shutil.which("wrk"):
    sys.exit("The benchmarks need wrk on the PATH.")
for name in sys.argv[1:] or SECTIONS:
    SECTIONS[name]()
if figures.missed:
    sys.exit(f"Missed: {'; '.join(figures.missed)}")
