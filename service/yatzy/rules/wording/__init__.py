"""Rules in words. The text is built from the rules, so a house rule has it too and it cannot go stale."""

from yatzy.rules.wording.phrases import LANGUAGES
from yatzy.rules.wording.text import CategoryText, Example, Hand, RuleSetText, describe

__all__ = ["LANGUAGES", "CategoryText", "Example", "Hand", "RuleSetText", "describe"]
