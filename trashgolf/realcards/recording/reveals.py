"""Working out whose cards a `reveal` note names, and in which slots.

The note may list the cards that the player turned up, those still unknown, or the whole layout.
`MissingCard` means that the user must give more cards.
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
    if not _has_ended(round):
        return []
    unique_seats = dict.fromkeys([*round.revealed_slots_by_seat, *range(round.seat_count)])
    return [seat for seat in unique_seats if round.slots_needed_to_score(seat)]


def revealing_seat(round: RecordedRound, cards: Sequence[str]) -> int:
    """The seat for a reveal that names no player: the next to reveal, unless that is ambiguous.

    An earlier reveal that named no new card left no trace, so this note may be for a later seat.
    """
    seats_without_note = [
        seat for seat in round.revealed_slots_by_seat if not _has_reveal_note(round, seat)
    ]
    seats = seats_without_note or seats_awaiting_reveal(round)
    if not seats:
        raise IllegalAction("nobody has cards to reveal now")
    matching_seats = [
        seat
        for seat in seats_without_note
        if _consistent_assignments(round, seat, [round.revealed_slots_by_seat[seat]], cards)
    ]
    if len(seats) > 1 and (not seats_without_note or matching_seats not in ([], seats[:1])):
        raise InvalidInput("these could be another player's cards; put a name before the reveal")
    return seats[0]


def assign_cards_to_slots(
    round: RecordedRound, seat: int, player_name: str, cards: Sequence[str]
) -> CardsBySlot:
    """Match the note's cards to slots, or raise `MissingCard` if that is ambiguous."""
    revealed_slots = round.revealed_slots_by_seat.get(seat, ())
    all_slots = range(1, len(round.layouts[seat]) + 1)
    if not _has_ended(round) and not revealed_slots:
        raise IllegalAction(f"{player_name} has no cards to reveal now")
    # The sets of slots that the note might be listing.
    unknown_slot_sets = (
        [round.slots_needed_to_score(seat), round.unknown_slots(seat)] if _has_ended(round) else []
    )
    slot_sets = [
        slots
        for slots in dict.fromkeys([revealed_slots, *unknown_slot_sets, tuple(all_slots)])
        if slots
    ]
    same_size_slot_sets = [slots for slots in slot_sets if len(slots) == len(cards)]
    if not same_size_slot_sets:
        slots = next(filter(None, unknown_slot_sets), slot_sets[0])
        noun = "slots" if len(slots) > 1 else "slot"
        raise MissingCard(
            f"this reveal needs {pluralize(len(slots), 'card')}, not {len(cards)}: {player_name}'s "
            f"{noun} {join_words(slots)}; write ? for one that you do not know"
        )
    assignments = _consistent_assignments(round, seat, same_size_slot_sets, cards)
    if _has_reveal_note(round, seat):  # a second reveal presumably names a new card
        assignments = [
            assignment for assignment in assignments if _newly_named_cards(round, seat, assignment)
        ] or assignments
    if not assignments:  # the caller's `with_named_cards` will report the conflicting card
        return dict(zip(same_size_slot_sets[0], cards, strict=True))
    first_assignment, *other_assignments = assignments
    for other_assignment in other_assignments:
        if (
            not _newly_named_cards(round, seat, first_assignment).items()
            <= other_assignment.items()
        ):
            raise MissingCard(
                f"these could be {player_name}'s slots {join_words(first_assignment)}, or slots "
                f"{join_words(other_assignment)}; give all {len(all_slots)} cards of the layout"
            )
    return first_assignment


def _has_ended(round: RecordedRound) -> bool:
    return not round.legal


def _has_reveal_note(round: RecordedRound, seat: int) -> bool:
    """Whether a reveal was noted for the seat.

    That is the case if a card is known although nobody saw it before the seat turned it up.
    """
    slots = (
        slot
        for slot in round.revealed_slots_by_seat.get(seat, ())
        if (seat, slot) not in round.seen_by
    )
    return any(round.layouts[seat][slot - 1] != UNKNOWN for slot in slots)


def _consistent_assignments(
    round: RecordedRound, seat: int, slot_sets: Sequence[Sequence[int]], cards: Sequence[str]
) -> list[CardsBySlot]:
    """For each set of slots, the cards by slot, if they agree with what is known."""
    layout = round.layouts[seat]
    assignments = (
        dict(zip(slots, cards, strict=True)) for slots in slot_sets if len(slots) == len(cards)
    )
    return [
        assignment
        for assignment in assignments
        if all(cards_agree(layout[slot - 1], card) for slot, card in assignment.items())
    ]


def _newly_named_cards(round: RecordedRound, seat: int, assignment: CardsBySlot) -> CardsBySlot:
    unknown_slots = round.unknown_slots(seat)
    return {
        slot: card for slot, card in assignment.items() if slot in unknown_slots and card != UNKNOWN
    }
