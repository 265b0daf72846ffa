"""Scores from a real table: a `layout`, a `sheet`, and `standings`."""
