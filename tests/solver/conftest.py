import pytest

from tests.solver.odd import ODD_RULES, SOLVED, solved


@pytest.fixture(params=SOLVED)
def engine(request, engines):
    """Each rule set that has a table here: the five-dice built-ins and the odd house rules."""
    return engines.get(request.param) or solved(ODD_RULES[request.param])
