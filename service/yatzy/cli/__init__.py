"""The `yatzy` command."""
