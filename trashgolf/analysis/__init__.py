"""Judging moves: `values` and `hints` for a position, a game's `review`, a player's `losses`."""
