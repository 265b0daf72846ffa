"""Trash and Garbage: their `turn` and their `score`."""
