"""Bots against each other: `simulate` in `tournament`, and `league`. Both go through `run`."""
