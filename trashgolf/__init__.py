"""Golf, Trash and Garbage: a seeded engine, verifiable replays, bots and analysis.

The public names are those in `__init__.pyi`, `trashgolf.events` and `trashgolf.rl`. They load on
first use, so that a command pays only for what it needs.
"""

import lazy_loader

__version__ = "2.0.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in __all__ if name not in {"errors", "events", "rl"}]  # rl needs an extra
