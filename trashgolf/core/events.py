"""The records that follow a replay's header, and who sees what of them.

These classes define each record's fields and their order. The engine logs an `Entry`, which is
a bare tuple of the type and the same values, since that is far cheaper to make.
"""

from functools import cache
from typing import Annotated, Any, ClassVar, Final, Literal, NewType, TypeVar, get_args, get_origin

from attrs import astuple, fields, frozen

from trashgolf._util.conversion import JsonMixin

Card = NewType("Card", str)
Entry = tuple[Any, ...]  # such as ("flip", player, slot, card)

RoundReason = Literal["out", "limit", "blocked"]
GameReason = Literal["won", "target", "rounds", "stopped", "forfeit"]
BotFailureReason = Literal["timeout", "crash", "illegal"]
ForfeitReason = Literal["resign", BotFailureReason]
SeenBy = Literal["owner", "all"]  # who has seen a card; None is nobody

GAME_REASONS: tuple[GameReason, ...] = get_args(GameReason)
BOT_FAILURE_REASONS: tuple[BotFailureReason, ...] = get_args(BotFailureReason)
FORFEIT_REASONS: tuple[ForfeitReason, ...] = get_args(ForfeitReason)
SEEN_BY_OWNER: Final = "owner"
SEEN_BY_ALL: Final = "all"
_UNLESS_FACE_DOWN: Final = "unless face down"

# Everyone sees a `Public` field. Only the record's `player` sees a `Private` one.
# Nobody sees a field that has no such mark.
T = TypeVar("T")
Public = Annotated[T, SEEN_BY_ALL]
Private = Annotated[T, SEEN_BY_OWNER]
PublicUnlessFaceDown = Annotated[T, _UNLESS_FACE_DOWN]  # private if the card is `FaceDown`


class FaceDown(str):
    """In an entry, a card that was laid face down, so that only its player has seen it there."""

    __slots__ = ()


def sees(seat: int | None, seen_by: str | None, owner: int | None) -> bool:
    """Whether `seat` (None for an onlooker) can see a card that `owner` has, given `seen_by`."""
    return seen_by == SEEN_BY_ALL or (
        seen_by == SEEN_BY_OWNER and seat is not None and seat == owner
    )


def type_and_visibility(field: Any) -> tuple[Any, str | None]:
    """Return an attrs field's type without its annotation, and who may see the field."""
    return get_args(field.type) if get_origin(field.type) is Annotated else (field.type, None)


class Event(JsonMixin):
    """Something that happened. `type` and the other attributes are its record's fields."""

    __slots__ = ()
    type: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """Return the event as its record in a replay."""
        return {"type": self.type, **super().to_dict()}


@frozen
class Deal(Event):
    """A round begins. `layouts` has each seat's cards, all face down."""

    type: ClassVar[Literal["deal"]] = "deal"
    round: Public[int]
    dealer: Public[int]
    layouts: tuple[tuple[Card, ...], ...]
    upcard: Public[Card | None]


@frozen
class Peek(Event):
    """A player looks at some of their own cards, straight after the deal."""

    type: ClassVar[Literal["peek"]] = "peek"
    player: Public[int]
    slots: Public[tuple[int, ...]]
    cards: Private[tuple[Card, ...]]


@frozen
class Draw(Event):
    """A player draws the top card of the stock."""

    type: ClassVar[Literal["draw"]] = "draw"
    player: Public[int]
    card: Private[Card]


@frozen
class Take(Event):
    """A player takes the top card of the discard pile."""

    type: ClassVar[Literal["take"]] = "take"
    player: Public[int]
    card: Public[Card]


@frozen
class Discard(Event):
    """A player discards the card in their hand."""

    type: ClassVar[Literal["discard"]] = "discard"
    player: Public[int]
    card: Public[Card]


@frozen
class Pass(Event):
    """A player declines to flip a card after a discard."""

    type: ClassVar[Literal["pass"]] = "pass"
    player: Public[int]


@frozen
class Knock(Event):
    """A player goes out in place of a turn."""

    type: ClassVar[Literal["knock"]] = "knock"
    player: Public[int]


@frozen
class Place(Event):
    """A player puts the `card` in their hand into a slot, in place of the `replaced` one."""

    type: ClassVar[Literal["place"]] = "place"
    player: Public[int]
    slot: Public[int]
    card: PublicUnlessFaceDown[Card]
    replaced: Public[Card]


@frozen
class Flip(Event):
    """A player turns up one of their cards."""

    type: ClassVar[Literal["flip"]] = "flip"
    player: Public[int]
    slot: Public[int]
    card: Public[Card]


@frozen
class Out(Event):
    """A player has gone out, so the round is ending."""

    type: ClassVar[Literal["out"]] = "out"
    player: Public[int]


@frozen
class Skip(Event):
    """A player loses their turn."""

    type: ClassVar[Literal["skip"]] = "skip"
    player: Public[int]


@frozen
class Reveal(Event):
    """A player's last face-down cards are turned up."""

    type: ClassVar[Literal["reveal"]] = "reveal"
    player: Public[int]
    slots: Public[tuple[int, ...]]
    cards: Public[tuple[Card, ...]]


@frozen
class Reshuffle(Event):
    """The discard pile becomes a new stock. `stock` is its number of cards."""

    type: ClassVar[Literal["reshuffle"]] = "reshuffle"
    stock: Public[int]


@frozen
class RoundEnd(Event):
    """A round is scored."""

    type: ClassVar[Literal["round_end"]] = "round_end"
    round: Public[int]
    reason: Public[RoundReason]
    layouts: Public[tuple[tuple[Card, ...], ...]]
    scores: Public[tuple[int, ...]]
    totals: Public[tuple[int, ...]]


@frozen
class Stop(Event):
    """The players agree to end the game."""

    type: ClassVar[Literal["stop"]] = "stop"


@frozen
class Forfeit(Event):
    """A player gives up the game, or their bot fails."""

    type: ClassVar[Literal["forfeit"]] = "forfeit"
    player: Public[int]
    reason: Public[ForfeitReason]


@frozen
class GameEnd(Event):
    """The last event of a game."""

    type: ClassVar[Literal["game_end"]] = "game_end"
    reason: Public[GameReason]
    totals: Public[tuple[int, ...]]
    winners: Public[tuple[int, ...]]


@frozen
class Outcome(JsonMixin):
    """How a game ended: its `reason`, as in `game_end`, and the seats that are its `winners`."""

    reason: GameReason
    winners: tuple[int, ...]


ActionEvent = Draw | Take | Discard | Pass | Knock | Place | Flip
AnyEvent = (
    Deal
    | Peek
    | ActionEvent
    | Out
    | Skip
    | Reveal
    | Reshuffle
    | RoundEnd
    | Stop
    | Forfeit
    | GameEnd
)
EVENT_CLASSES: dict[str, Any] = {cls.type: cls for cls in get_args(AnyEvent)}
RECORD_KEYS = {
    entry_type: ("type", *(attribute.name for attribute in fields(cls)))
    for entry_type, cls in EVENT_CLASSES.items()
}


def event_of(entry: Entry) -> AnyEvent:
    entry_type, *values = entry
    plain_values = (str(value) if type(value) is FaceDown else value for value in values)
    event: AnyEvent = EVENT_CLASSES[entry_type](*plain_values)
    return event


def entry_of(event: Any) -> Entry:
    return (event.type, *astuple(event, recurse=False))


def record_of(entry: Entry) -> dict[str, Any]:
    """Return the entry as a dict. Values that are lists in JSON are still tuples."""
    return dict(zip(RECORD_KEYS[entry[0]], entry, strict=True))


def visible_record(entry: Entry, seat: int | None) -> dict[str, Any]:
    """Return the entry as a dict, with None in place of each card that `seat` did not see."""
    record = record_of(entry)
    for name, visibility in _secret_fields(entry[0]):
        if visibility == _UNLESS_FACE_DOWN:
            visibility = SEEN_BY_OWNER if type(record[name]) is FaceDown else SEEN_BY_ALL
        if not sees(seat, visibility, record.get("player")):
            record[name] = _with_cards_hidden(record[name])
    return record


@cache
def _secret_fields(entry_type: str) -> list[tuple[str, str | None]]:
    """Return the name of each field that is not public, and who may see it."""
    return [
        (field.name, visibility)
        for field in fields(EVENT_CLASSES[entry_type])
        if (visibility := type_and_visibility(field)[1]) != SEEN_BY_ALL
    ]


def _with_cards_hidden(value: object) -> object:
    """Replace each card with None, keeping the shape of any nested tuples."""
    return tuple(map(_with_cards_hidden, value)) if isinstance(value, tuple) else None
