"""The coach: the `values` of a position, `hints`, the `review` of a game, a player's `losses`."""
