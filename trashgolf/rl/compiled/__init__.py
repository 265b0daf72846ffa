"""Many games at once, compiled with Numba. `rl.batch` runs them through `games.CompiledGames`.

This is the one place where the rules are stated a second time. Its lookup tables come from the main
engine, and tests check that the two agree, move by move. Suits never matter here, so a card is
stored as the index of its rank.
"""
