"""The public front of the engine and the replay: games, and each seat's view of them."""
