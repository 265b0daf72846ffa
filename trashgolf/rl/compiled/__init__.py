"""Many games at once, compiled with Numba. `games.Games` is the interface.

This is the one place where the rules are stated a second time. Its lookups come from the engine,
and tests hold the two equal move by move. Suits never matter here, so a card is its rank's index.
"""
