"""A game in a browser: the replay `viewer`, and the `server` for live tables."""
