"""A picture of the table, holding only what its viewer is to be shown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from attrs import frozen

from trashgolf.cards import RANK_OF, SUIT_SYMBOLS
from trashgolf.engine.scoring import cancels, golf_columns, twin_pairs
from trashgolf.rules.options import AnyRules, GolfRules

T = TypeVar("T")


@frozen
class Slot:
    """`card` is None unless it is face up, or the viewer may look under it."""

    number: int
    card: str | None
    face_up: bool
    matched: bool = False
    changed: bool = False


@frozen
class Seat:
    """`showing` is the score so far: Golf's points face up, or the slots left to fill."""

    name: str
    rows: tuple[tuple[Slot, ...], ...]
    total: int
    showing: str
    is_out: bool

    @property
    def status(self) -> str:
        return f"{self.showing}, total {self.total}"


@frozen
class Scene:
    """`holder` is the seat with a card in hand, and `held` that card if the viewer sees it."""

    game: str
    round: int
    seats: tuple[Seat, ...]
    player: int | None
    stock: int
    top_discard: str | None
    holder: int | None
    held: str | None


def card_label(card: str, symbols: bool = True) -> str:
    """A card as people write it: `10♥`, or without symbols `Th`."""
    rank = RANK_OF[card]
    if not symbols or rank == card:
        return card
    return ("10" if rank == "T" else rank) + SUIT_SYMBOLS[card[1]]


def in_rows(game: str, rules: AnyRules, slots: Sequence[T]) -> tuple[tuple[T, ...], ...]:
    """A layout as people lay it out."""
    if isinstance(rules, GolfRules):
        width = rules.columns
    else:
        width = 3 if game == "garbage" and rules.size <= 9 else 5
    return tuple(tuple(slots[start : start + width]) for start in range(0, len(slots), width))


def picture_seat(
    game: str,
    rules: AnyRules,
    name: str,
    face_up: Sequence[str | None],
    *,
    total: int,
    is_out: bool,
    missing: int | None,
    under: Sequence[str] | None = None,
    changed: Sequence[int] = (),
) -> Seat:
    """`face_up` has None for each face-down slot; `under` has every card, to look under them."""
    matched = [False] * len(face_up)
    if isinstance(rules, GolfRules):
        ranks = [RANK_OF[card] if card else "" for card in face_up]
        columns = golf_columns(rules, ranks)
        matched = [all(column) and cancels(rules, column) for column in columns] * rules.rows
        counted = [rank for rank, free in zip(ranks, matched, strict=True) if rank and not free]
        cancelled = [column[0] for column, free in zip(columns, matched, strict=False) if free]
        twins = rules.twin_columns * twin_pairs(cancelled)
        showing = f"shows {sum(rules.points[rank] for rank in counted) + twins}"
    elif missing is not None:
        showing = f"{missing} missing" if missing else "complete"
    else:
        showing = f"{face_up.count(None)} to go" if None in face_up else "complete"
    slots = [
        Slot(i + 1, under[i] if under else card, card is not None, matched[i], i + 1 in changed)
        for i, card in enumerate(face_up)
    ]
    return Seat(name, in_rows(game, rules, slots), total, showing, is_out)
