"""Running a game: the loop that plays bots, `Table`, the `Journal` that saves it, and scripts."""
