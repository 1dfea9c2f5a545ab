from tests.solver.conftest import engine

__all__ = ["engine"]
