"""Playing under house rules: calling their `hooks`, and the `rounds` that do so."""
