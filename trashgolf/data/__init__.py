"""Replays for other tools: flat `rows`, and the JSON `schema`."""
