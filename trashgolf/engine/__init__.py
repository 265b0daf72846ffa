"""The rules in motion, with no I/O: a `Match` of `Round`s from a `Deck`, and a seat's `Sight`."""
