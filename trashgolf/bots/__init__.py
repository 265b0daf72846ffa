"""The `builtin` bots, and users' own, opened by name (`agents`) as `players`."""
