"""An exact Yatzy engine as a REST service. Imports run one way: rules, solver, play, api, cli."""

__version__ = "0.1.0"
