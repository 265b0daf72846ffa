"""The public interface to the engine: `Game`, `View`, and the loading of replays."""
