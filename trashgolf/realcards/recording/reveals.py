"""Working out whose cards a `reveal` note names, and in which slots.

The note may list the cards that the player turned up, those still unnamed, or the whole layout.
`round.revealed` has, by seat, the slots that were turned up.
"""

from collections.abc import Sequence

from trashgolf._util.wording import join_words, pluralize
from trashgolf.core.cards import UNKNOWN
from trashgolf.engine.recorded import RecordedRound
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.realcards.recording.notes import MissingCard, cards_agree

CardsBySlot = dict[int, str]


def seats_awaiting_reveal(round: RecordedRound) -> list[int]:
    """The seats whose cards must be named before an ended round can be scored, in reveal order."""
    if round.legal:  # the round is still being played
        return []
    seats = dict.fromkeys([*round.revealed, *range(round.seats)])  # without repeats
    return [seat for seat in seats if round.slots_needed_to_score(seat)]


def revealing_seat(round: RecordedRound, cards: Sequence[str]) -> int:
    """The seat for a reveal that names no player: the next to reveal, unless that is ambiguous.

    A reveal that named no new card leaves no trace, so the note could belong to a later seat.
    """
    waiting_seats = [seat for seat in round.revealed if not _has_noted_reveal(round, seat)]
    seats = waiting_seats or seats_awaiting_reveal(round)
    if not seats:
        raise IllegalAction("nobody has cards to reveal now")
    matching_seats = [
        seat
        for seat in waiting_seats
        if _consistent_assignments(round, seat, [round.revealed[seat]], cards)
    ]
    if len(seats) > 1 and (not waiting_seats or matching_seats not in ([], seats[:1])):
        raise InvalidInput("these could be another player's cards; put a name before the reveal")
    return seats[0]


def revealed_cards(round: RecordedRound, seat: int, name: str, cards: Sequence[str]) -> CardsBySlot:
    """Match the note's cards to slots, or raise `MissingCard` if that is ambiguous."""
    turned_up, all_slots = round.revealed.get(seat, ()), range(1, len(round.layouts[seat]) + 1)
    if round.legal and not turned_up:
        raise IllegalAction(f"{name} has no cards to reveal now")
    # Each choice is a set of slots that the note might be listing.
    unnamed = [] if round.legal else [round.slots_needed_to_score(seat), round.unnamed(seat)]
    choices = [slots for slots in dict.fromkeys([turned_up, *unnamed, tuple(all_slots)]) if slots]
    right_size_choices = [slots for slots in choices if len(slots) == len(cards)]
    if not right_size_choices:
        slots = next(filter(None, unnamed), choices[0])
        noun = "slots" if len(slots) > 1 else "slot"
        raise MissingCard(
            f"this reveal has {pluralize(len(slots), 'card')}, not {len(cards)}: {name}'s "
            f"{noun} {join_words(slots)}; ? is one unknown"
        )
    candidates = _consistent_assignments(round, seat, right_size_choices, cards)
    if _has_noted_reveal(round, seat):  # a second reveal presumably names a new card
        candidates = [
            candidate for candidate in candidates if _newly_named_cards(round, seat, candidate)
        ] or candidates
    if not candidates:  # the caller's `with_named_cards` will report the conflicting card
        return dict(zip(right_size_choices[0], cards, strict=True))
    first, *others = candidates
    for other in others:
        if not _newly_named_cards(round, seat, first).items() <= other.items():
            raise MissingCard(
                f"these could be {name}'s slots {join_words(first)}, or slots {join_words(other)}; "
                f"give all {len(all_slots)} cards of the layout"
            )
    return first


def _has_noted_reveal(round: RecordedRound, seat: int) -> bool:
    """Whether the seat's reveal was noted: a card that nobody saw before it has been named."""
    slots = (slot for slot in round.revealed.get(seat, ()) if (seat, slot) not in round.seen_by)
    return any(round.layouts[seat][slot - 1] != UNKNOWN for slot in slots)


def _consistent_assignments(
    round: RecordedRound, seat: int, choices: Sequence[Sequence[int]], cards: Sequence[str]
) -> list[CardsBySlot]:
    """For each choice of slots, the cards by slot, if they agree with what is known."""
    layout = round.layouts[seat]
    candidates = (
        dict(zip(slots, cards, strict=True)) for slots in choices if len(slots) == len(cards)
    )
    return [
        candidate
        for candidate in candidates
        if all(cards_agree(layout[slot - 1], card) for slot, card in candidate.items())
    ]


def _newly_named_cards(round: RecordedRound, seat: int, cards: CardsBySlot) -> CardsBySlot:
    unnamed_slots = round.unnamed(seat)
    return {slot: card for slot, card in cards.items() if slot in unnamed_slots and card != UNKNOWN}
