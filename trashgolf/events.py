"""The records that follow a replay's header.

These classes are the one statement of each record's fields and their order. The engine logs
an `Entry`, the same values in a bare tuple after the type, since that is far cheaper to make.
"""

from typing import TYPE_CHECKING, Any, ClassVar, NewType

from attrs import fields, frozen

from trashgolf.values import Value

Card = NewType("Card", str)
Entry = tuple[Any, ...]

ROUND_REASONS = ("out", "limit", "blocked")
GAME_REASONS = ("won", "target", "rounds", "stopped", "forfeit")
BOT_FAILURES = ("timeout", "crash", "illegal")
FORFEIT_REASONS = ("resign", *BOT_FAILURES)


class Event(Value):
    """Something that happened. `type` and the other attributes are its record's fields."""

    __slots__ = ()
    type: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """Return the event as its record in a replay."""
        return {"type": self.type, **super().to_dict()}

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@frozen
class Deal(Event):
    type = "deal"
    round: int
    dealer: int
    layouts: tuple[tuple[Card, ...], ...]
    upcard: Card | None


@frozen
class Draw(Event):
    type = "draw"
    player: int
    card: Card


@frozen
class Take(Event):
    type = "take"
    player: int
    card: Card


@frozen
class Discard(Event):
    type = "discard"
    player: int
    card: Card


@frozen
class Pass(Event):
    type = "pass"
    player: int


@frozen
class Place(Event):
    type = "place"
    player: int
    slot: int
    card: Card
    replaced: Card


@frozen
class Flip(Event):
    type = "flip"
    player: int
    slot: int
    card: Card


@frozen
class Out(Event):
    type = "out"
    player: int


@frozen
class Skip(Event):
    type = "skip"
    player: int


@frozen
class Reveal(Event):
    type = "reveal"
    player: int
    slots: tuple[int, ...]
    cards: tuple[Card, ...]


@frozen
class Reshuffle(Event):
    type = "reshuffle"
    stock: int


@frozen
class RoundEnd(Event):
    type = "round_end"
    round: int
    reason: str
    layouts: tuple[tuple[Card, ...], ...]
    scores: tuple[int, ...]
    totals: tuple[int, ...]


@frozen
class Stop(Event):
    type = "stop"


@frozen
class Forfeit(Event):
    type = "forfeit"
    player: int
    reason: str


@frozen
class GameEnd(Event):
    type = "game_end"
    reason: str
    totals: tuple[int, ...]
    winners: tuple[int, ...]


@frozen
class Outcome(Value):
    """How a game ended: `won`, `target`, `rounds`, `stopped` or `forfeit`, and who won."""

    reason: str
    winners: tuple[int, ...]


EVENT_CLASSES: dict[str, Any] = {
    cls.type: cls
    for cls in (
        *(Deal, Draw, Take, Discard, Pass, Place, Flip),
        *(Out, Skip, Reveal, Reshuffle, RoundEnd, Stop, Forfeit, GameEnd),
    )
}
RECORD_KEYS = {
    kind: ("type", *(field.name for field in fields(cls))) for kind, cls in EVENT_CLASSES.items()
}


def event_of(entry: Entry) -> Event:
    event: Event = EVENT_CLASSES[entry[0]](*entry[1:])
    return event


def record_of(entry: Entry) -> dict[str, Any]:
    """The entry with its keys. Its lists are still the entry's own tuples."""
    return dict(zip(RECORD_KEYS[entry[0]], entry, strict=True))
