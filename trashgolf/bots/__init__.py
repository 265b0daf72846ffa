"""The built-in bots, and the loading and running of users' bots.

`builtin` has the built-in ones. `agents` turns any bot into a `Player`, which a game calls.
"""
