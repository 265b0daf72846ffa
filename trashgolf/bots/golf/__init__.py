"""The built-in Golf players. Here a rank is its index in `RANKS`, for speed.

`expert` works on arrays, whose comments use these terms:

- A table is one position. Training passes many at once, and play passes one.
- A way is one way to end the turn, such as placing a card in a given slot.
- The handout is the discard that a way leaves for the next player.
- A column's potential is what it stands to gain from more draws.
"""
