"""Exact expectimax: the rules as arrays, the evaluation of a turn, and the tables that it builds."""
