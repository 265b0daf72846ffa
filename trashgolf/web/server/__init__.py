"""The server for live tables, which keeps each table's game and sends each browser its state."""
