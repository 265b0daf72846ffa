"""A game in a browser: the `viewer` and the `server`, which draw the same `pictures`."""
