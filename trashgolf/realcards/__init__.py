"""Games with real cards: typed layouts and positions, score `sheets`, and recordings."""
