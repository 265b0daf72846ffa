"""The format: the `header`, `canonical` bytes, the `reader`, the `verifier` and `seat_logs`."""
