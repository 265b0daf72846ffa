"""Converting notes on a game with real cards to a replay, and a replay back to notes."""
