"""Bots against each other: `simulate` in `tournament`, and its statistics."""
