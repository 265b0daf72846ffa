"""The classes of `Game.events`, one for each record of a replay. `AnyEvent` is their union.

>>> from trashgolf.events import Deal
>>> match tg.new_game("golf").events[0]:
...     case Deal(dealer=dealer):
...         print(dealer)
1
"""

from trashgolf.core.events import (
    AnyEvent,
    Deal,
    Discard,
    Draw,
    Event,
    Flip,
    Forfeit,
    GameEnd,
    Knock,
    Out,
    Pass,
    Peek,
    Place,
    Reshuffle,
    Reveal,
    RoundEnd,
    Skip,
    Stop,
    Take,
)

__all__ = [
    "AnyEvent",
    "Deal",
    "Discard",
    "Draw",
    "Event",
    "Flip",
    "Forfeit",
    "GameEnd",
    "Knock",
    "Out",
    "Pass",
    "Peek",
    "Place",
    "Reshuffle",
    "Reveal",
    "RoundEnd",
    "Skip",
    "Stop",
    "Take",
]
