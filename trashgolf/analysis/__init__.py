"""The coach: the `values` of a position, `hints`, and the `review` of a game."""
