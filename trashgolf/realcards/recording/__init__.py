"""From notes on a game with real cards to a replay, and back."""
