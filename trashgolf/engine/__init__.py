"""The rules of play, with no I/O. A `Match` is a series of `Round`s dealt from a `Deck`."""
