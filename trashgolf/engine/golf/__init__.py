"""Golf: its `turn` and its `score`."""
