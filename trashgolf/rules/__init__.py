"""The table of `options`, their `kinds`, how layers `resolve` into rules, and rule `files`."""
