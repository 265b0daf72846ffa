"""The rule options of each game: their definitions, presets and checks, and rule files."""
