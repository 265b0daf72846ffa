"""The games' nouns: `cards`, `actions`, `seats`, and the `events` of a game."""
