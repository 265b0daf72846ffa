"""The records that follow a replay's header, and who sees what of them.

These classes are the one statement of each record's fields and their order. The engine logs
an `Entry`, the same values in a bare tuple after the type, since that is far cheaper to make.
"""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NewType, TypeVar, get_args, get_origin

from attrs import astuple, fields, frozen

from trashgolf._util.values import Value

Card = NewType("Card", str)
Entry = tuple[Any, ...]

ROUND_REASONS = ("out", "limit", "blocked")
GAME_REASONS = ("won", "target", "rounds", "stopped", "forfeit")
BOT_FAILURES = ("timeout", "crash", "illegal")
FORFEIT_REASONS = ("resign", *BOT_FAILURES)
OWNER, ALL = "owner", "all"  # who has seen a card; None is nobody

# Everyone sees a public field, and the record's `player` a private one. Nobody sees any other.
T = TypeVar("T")
Public = Annotated[T, ALL]
Private = Annotated[T, OWNER]
Laid = Annotated[T, "laid"]  # public, unless the card is `FaceDown`


class FaceDown(str):
    """In an entry, a card that was laid face down, so that only its player has seen it there."""

    __slots__ = ()


def sees(seat: int | None, seen_by: str | None, owner: int | None) -> bool:
    """The one rule of secrecy. The seat None is an onlooker."""
    return seen_by == ALL or (seen_by == OWNER and seat is not None and seat == owner)


def marked(declared: Any) -> tuple[Any, str | None]:
    """An attrs field's own type, and who sees it."""
    return (
        get_args(declared.type) if get_origin(declared.type) is Annotated else (declared.type, None)
    )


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
    round: Public[int]
    dealer: Public[int]
    layouts: tuple[tuple[Card, ...], ...]
    upcard: Public[Card | None]


@frozen
class Peek(Event):
    type = "peek"
    player: Public[int]
    slots: Public[tuple[int, ...]]
    cards: Private[tuple[Card, ...]]


@frozen
class Draw(Event):
    type = "draw"
    player: Public[int]
    card: Private[Card]


@frozen
class Take(Event):
    type = "take"
    player: Public[int]
    card: Public[Card]


@frozen
class Discard(Event):
    type = "discard"
    player: Public[int]
    card: Public[Card]


@frozen
class Pass(Event):
    type = "pass"
    player: Public[int]


@frozen
class Knock(Event):
    type = "knock"
    player: Public[int]


@frozen
class Place(Event):
    type = "place"
    player: Public[int]
    slot: Public[int]
    card: Laid[Card]
    replaced: Public[Card]


@frozen
class Flip(Event):
    type = "flip"
    player: Public[int]
    slot: Public[int]
    card: Public[Card]


@frozen
class Out(Event):
    type = "out"
    player: Public[int]


@frozen
class Skip(Event):
    type = "skip"
    player: Public[int]


@frozen
class Reveal(Event):
    type = "reveal"
    player: Public[int]
    slots: Public[tuple[int, ...]]
    cards: Public[tuple[Card, ...]]


@frozen
class Reshuffle(Event):
    type = "reshuffle"
    stock: Public[int]


@frozen
class RoundEnd(Event):
    type = "round_end"
    round: Public[int]
    reason: Public[str]
    layouts: Public[tuple[tuple[Card, ...], ...]]
    scores: Public[tuple[int, ...]]
    totals: Public[tuple[int, ...]]


@frozen
class Stop(Event):
    type = "stop"


@frozen
class Forfeit(Event):
    type = "forfeit"
    player: Public[int]
    reason: Public[str]


@frozen
class GameEnd(Event):
    type = "game_end"
    reason: Public[str]
    totals: Public[tuple[int, ...]]
    winners: Public[tuple[int, ...]]


@frozen
class Outcome(Value):
    """How a game ended: its `reason`, as in `game_end`, and the seats that are its `winners`."""

    reason: str
    winners: tuple[int, ...]


EVENT_CLASSES: dict[str, Any] = {
    cls.type: cls
    for cls in (
        *(Deal, Peek, Draw, Take, Discard, Pass, Knock, Place, Flip),
        *(Out, Skip, Reveal, Reshuffle, RoundEnd, Stop, Forfeit, GameEnd),
    )
}
RECORD_KEYS = {
    kind: ("type", *(f.name for f in fields(cls))) for kind, cls in EVENT_CLASSES.items()
}


def event_of(entry: Entry) -> Event:
    values = (str(value) if type(value) is FaceDown else value for value in entry[1:])
    event: Event = EVENT_CLASSES[entry[0]](*values)
    return event


def entry_of(event: Any) -> Entry:
    return (event.type, *astuple(event, recurse=False))


def record_of(entry: Entry) -> dict[str, Any]:
    """The entry with its keys. Its lists are still the entry's own tuples."""
    return dict(zip(RECORD_KEYS[entry[0]], entry, strict=True))


def record_seen(entry: Entry, seat: int | None) -> dict[str, Any]:
    """The record as that seat saw it."""
    record = record_of(entry)
    for name, seen_by in _secret_fields(entry[0]):
        if seen_by == "laid":
            seen_by = OWNER if type(record[name]) is FaceDown else ALL
        if not sees(seat, seen_by, record.get("player")):
            record[name] = _blank(record[name])
    return record


@cache
def _secret_fields(kind: str) -> list[tuple[str, str | None]]:
    marks = ((declared.name, marked(declared)[1]) for declared in fields(EVENT_CLASSES[kind]))
    return [(name, seen_by) for name, seen_by in marks if seen_by != ALL]


def _blank(value: object) -> object:
    return tuple(map(_blank, value)) if isinstance(value, tuple) else None
