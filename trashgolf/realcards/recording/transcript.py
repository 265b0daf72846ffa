"""Converting a game's log entries back to notes.

A card is identified by its `Origin`: its place in the pack, or in a reshuffled stock.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from trashgolf.core.actions import ACTION_KINDS
from trashgolf.core.cards import UNKNOWN
from trashgolf.core.events import Entry
from trashgolf.engine.origins import Origin, Origins
from trashgolf.realcards.recording.notes import Note

# Given a round's number, an origin and the card there, it returns the card to write.
CardRewriter = Callable[[int, Origin, str], str]


def notes_by_round(
    entries: Sequence[Entry], rewrite: CardRewriter | None = None
) -> list[list[Note]]:
    """The notes of each round. A card that the entries never show is written as unknown."""
    deal_indexes = [index for index, entry in enumerate(entries) if entry[0] == "deal"]
    return [
        [*_notes_of_round(entries[start:end], rewrite)]
        for start, end in pairwise([*deal_indexes, len(entries)])
    ]


def _notes_of_round(entries: Sequence[Entry], rewrite: CardRewriter | None) -> Iterator[Note]:
    origins = Origins()
    # For each entry, the (origin, card) pairs that it shows.
    shown_pairs_by_entry = [origins.apply_entry(entry) for entry in entries]
    cards_by_origin = {
        origin: card for shown_pairs in shown_pairs_by_entry for origin, card in shown_pairs if card
    }
    if rewrite:
        _, round_number, *_ = entries[0]  # the deal
        cards_by_origin = {
            origin: rewrite(round_number, origin, card) for origin, card in cards_by_origin.items()
        }
    named_origins: set[Origin] = set()

    def cards_to_note(shown_origins: Sequence[Origin]) -> list[str]:
        """Return the cards for a note, and add the known ones to `named_origins`."""
        named_origins.update(
            origin for origin in shown_origins if cards_by_origin.get(origin, UNKNOWN) != UNKNOWN
        )
        return [cards_by_origin.get(origin, UNKNOWN) for origin in shown_origins]

    for entry, shown_pairs in zip(entries, shown_pairs_by_entry, strict=True):
        shown_origins = [origin for origin, _ in shown_pairs]
        match entry:
            case ("deal", *_, upcard) if upcard:
                yield Note("upcard", seat=None, slot=None, cards=cards_to_note(shown_origins[-1:]))
            case ("peek", seat, *_):
                yield Note("peek", seat, slot=None, cards=cards_to_note(shown_origins))
            case ("reveal", seat, *_):
                # If another card is still unknown, list the whole layout to avoid ambiguity.
                layout = origins.layouts[seat]
                others_are_named = named_origins.issuperset(set(layout) - set(shown_origins))
                listed_origins = shown_origins if others_are_named else layout
                yield Note("reveal", seat, slot=None, cards=cards_to_note(listed_origins))
            case ("draw", seat, _):
                yield Note("draw", seat, slot=None, cards=cards_to_note(shown_origins))
            case ("place" | "flip" as kind, seat, slot, *_):
                # Name each card once, so that a typo needs only one fix.
                unnamed_origins = [
                    origin for origin in shown_origins[-1:] if origin not in named_origins
                ]
                yield Note(kind, seat, slot, cards_to_note(unnamed_origins))
            case (kind, seat, *_) if kind in ACTION_KINDS:
                yield Note(kind, seat, slot=None, cards=[])
            case ("stop",):
                yield Note("stop", seat=None, slot=None, cards=[])
            case ("forfeit", seat, _):
                yield Note("resign", seat, slot=None, cards=[])
