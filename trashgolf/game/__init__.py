"""The public front of the engine: `Game`, `View`, and the `loading` of replays."""
