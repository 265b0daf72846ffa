"""Many games between bots. `simulate` (in `tournament.py`) and `league` both call `run`."""
