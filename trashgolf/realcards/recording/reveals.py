"""Whose cards a `reveal` note names, and in which slots.

It has the cards that the player turned up, those that are still unnamed, or the whole layout.
"""

from collections.abc import Sequence

from trashgolf._util.wording import counted, listed
from trashgolf.core.cards import UNKNOWN
from trashgolf.engine.recorded import RecordedRound
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.realcards.recording.notes import MissingCard, agree

BySlot = dict[int, str]


def seats_to_ask(round: RecordedRound) -> list[int]:
    """Those whose cards the score of a round that is over still needs, in the order of reveals."""
    seats = () if round.legal else dict.fromkeys([*round.revealed, *range(round.seats)])
    return [seat for seat in seats if round.needed(seat)]


def revealing_seat(round: RecordedRound, cards: Sequence[str]) -> int:
    """For a note with no name: the next seat to reveal, if no other can be meant.

    A reveal that named nothing new leaves no trace, so any later seat may be the next one too.
    """
    waiting = [seat for seat in round.revealed if not _is_noted(round, seat)]
    seats = waiting or seats_to_ask(round)
    if not seats:
        raise IllegalAction("nobody has cards to reveal now")
    fitting = [seat for seat in waiting if _consistent(round, seat, [round.revealed[seat]], cards)]
    if len(seats) > 1 and (not waiting or fitting not in ([], seats[:1])):
        raise InvalidInput("these could be another player's cards; put a name before the reveal")
    return seats[0]


def revealed_cards(round: RecordedRound, seat: int, name: str, cards: Sequence[str]) -> BySlot:
    turned_up, whole = round.revealed.get(seat, ()), range(1, len(round.layouts[seat]) + 1)
    if round.legal and not turned_up:
        raise IllegalAction(f"{name} has no cards to reveal now")
    unnamed = [] if round.legal else [round.needed(seat), round.unnamed(seat)]
    choices = [slots for slots in dict.fromkeys([turned_up, *unnamed, tuple(whole)]) if slots]
    right_size = [slots for slots in choices if len(slots) == len(cards)]
    if not right_size:
        slots = next(filter(None, unnamed), choices[0])
        raise MissingCard(
            f"this reveal has {counted(len(slots), 'card')}, not {len(cards)}: {name}'s "
            f"slot{'s' * (len(slots) > 1)} {listed(slots)}; ? is one unknown"
        )
    candidates = _consistent(round, seat, right_size, cards)
    if _is_noted(round, seat):  # a second reveal presumably names a new card
        candidates = [each for each in candidates if _newly_named(round, seat, each)] or candidates
    if not candidates:  # the caller's `naming` will report the conflicting card
        return dict(zip(right_size[0], cards, strict=True))
    first, *others = candidates
    for other in others:
        if not _newly_named(round, seat, first).items() <= other.items():
            raise MissingCard(
                f"these could be {name}'s slots {listed(first)}, or slots {listed(other)}; "
                f"give all {len(whole)} cards of the layout"
            )
    return first


def _is_noted(round: RecordedRound, seat: int) -> bool:
    """Whether a card has a name that only the seat's reveal can have given it."""
    unseen = (slot for slot in round.revealed.get(seat, ()) if (seat, slot) not in round.seen_by)
    return any(round.layouts[seat][slot - 1] != UNKNOWN for slot in unseen)


def _consistent(
    round: RecordedRound, seat: int, choices: Sequence[Sequence[int]], cards: Sequence[str]
) -> list[BySlot]:
    layout = round.layouts[seat]
    candidates = (dict(zip(it, cards, strict=True)) for it in choices if len(it) == len(cards))
    return [it for it in candidates if all(agree(layout[s - 1], card) for s, card in it.items())]


def _newly_named(round: RecordedRound, seat: int, reading: BySlot) -> BySlot:
    unnamed = round.unnamed(seat)
    return {slot: card for slot, card in reading.items() if slot in unnamed and card != UNKNOWN}
