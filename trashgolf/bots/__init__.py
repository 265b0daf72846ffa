"""Bots: the built-in ones, and users' own, loaded from Python or run as a process."""
