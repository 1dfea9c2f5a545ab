"""What the games allow and what they score, in plain Python."""
