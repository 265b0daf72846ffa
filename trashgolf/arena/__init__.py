"""Bots against each other: one game played out, or a tournament with its statistics."""
