"""Running a game: the `loop` that plays bots, the `Table` around it, `Journal` and `Script`."""
