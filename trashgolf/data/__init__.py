"""Replays for other tools: flat tables of rows, and the JSON Schemas of the format."""
