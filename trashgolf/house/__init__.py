"""The house rules that ship. They use only public names, so each can serve as an example.

docs/rules.md defines them. Replays name them, so what one does must never change.
"""

from trashgolf.house import cards, play, round_end

__all__ = ["cards", "play", "round_end"]
