"""Judging moves: `hints` for a position, the `review` of a game, and a player's `losses`."""
