"""Many games between bots. `simulate` (in `simulation.py`) and `league` both call `run`."""
