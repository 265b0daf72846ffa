"""The built-in Golf players. Here a rank is its index in `RANKS`, for speed.

`expert` works on arrays, where "by a and b" in a comment gives the axes. It uses these terms:

- A position is one game as the mover sees it. Training passes many at once, and play passes one.
- An ending is one way to end the turn, such as placing a given rank in a given slot.
- The discard features say how much the card left on the discard pile would help the others.
"""
