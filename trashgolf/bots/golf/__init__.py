"""The built-in Golf players. Here a rank is its index in `RANKS`, for speed."""
