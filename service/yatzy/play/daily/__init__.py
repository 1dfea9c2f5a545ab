"""The daily challenge: its dice and dates, what a result means, and its puzzles."""
