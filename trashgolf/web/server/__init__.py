"""The live table: a `Server` keeps a `registry` of tables, and sends each browser its state."""
