"""The live table: a `Server` keeps `tables`, and sends each visitor their `screen`."""
