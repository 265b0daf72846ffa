"""Rule options: their table, their defaults and presets, and their checks."""
