"""Files that people type: move scripts, rule files, layouts and score sheets."""
