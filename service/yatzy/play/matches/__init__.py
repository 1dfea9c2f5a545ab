"""Whole matches: their state, their referee, what players see, and the value that is stored."""
