"""The viewer: one HTML file that shows states which the engine computed."""
