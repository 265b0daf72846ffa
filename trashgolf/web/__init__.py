"""A game in a browser: the `viewer`."""
