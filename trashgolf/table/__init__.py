"""Playing a game on: the one `loop`, the `Table` around it, a `Journal` and a `Script`."""
