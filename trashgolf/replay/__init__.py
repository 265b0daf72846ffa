"""The replay file format: writing its canonical bytes, reading and verifying it, and seat logs."""
