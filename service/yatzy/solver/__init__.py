"""Exact expectimax: the rules as arrays, the kernels, and the tables that they build and read."""
