"""The built-in Golf bots, `greedy` and `expert`. For speed, a rank here is its index in `RANKS`.

`expert` works on NumPy arrays, and a comment such as "(position, seat, rank)" names an array's
axes. A position is one game as the mover sees it: training passes many at once, and play one.
"""
