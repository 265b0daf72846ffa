"""From a game's records back to notes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from trashgolf.core.actions import KINDS
from trashgolf.core.cards import UNKNOWN
from trashgolf.core.events import Entry
from trashgolf.engine.origins import Origin, Origins
from trashgolf.realcards.recording.notes import Note

Rename = Callable[[int, Origin, str], str]  # from a round's number, and a card with its origin


def notes_by_round(entries: Sequence[Entry], rename: Rename | None = None) -> list[list[Note]]:
    """A card that the entries hide throughout is unknown."""
    starts = [index for index, entry in enumerate(entries) if entry[0] == "deal"]
    return [[*_notes(entries[a:b], rename)] for a, b in pairwise([*starts, len(entries)])]


def _notes(entries: Sequence[Entry], rename: Rename | None) -> Iterator[Note]:
    origins = Origins()
    fields = [origins.follow(entry) for entry in entries]
    cards = {origin: card for pairs in fields for origin, card in pairs if card}
    if rename:
        cards = {origin: rename(entries[0][1], origin, card) for origin, card in cards.items()}
    named: set[Origin] = set()

    def words(shown: Sequence[Origin]) -> list[str]:
        named.update(it for it in shown if cards.get(it, UNKNOWN) != UNKNOWN)
        return [cards.get(it, UNKNOWN) for it in shown]

    for entry, pairs in zip(entries, fields, strict=True):
        shown = [origin for origin, _ in pairs]
        match entry:
            case ("deal", *_, upcard) if upcard:
                yield Note("upcard", None, None, words(shown[-1:]))
            case ("peek", seat, *_):
                yield Note("peek", seat, None, words(shown))
            case ("reveal", seat, *_):  # beside a face-up unknown card, it could be misread
                layout = origins.layouts[seat]
                is_clear = named.issuperset(set(layout) - set(shown))
                yield Note("reveal", seat, None, words(shown if is_clear else layout))
            case ("draw", seat, _):
                yield Note("draw", seat, None, words(shown))
            case (
                "place" | "flip" as kind,
                seat,
                slot,
                *_,
            ):  # name each card once, so that a typo needs only one fix
                yield Note(kind, seat, slot, words([it for it in shown[-1:] if it not in named]))
            case (kind, seat, *_) if kind in KINDS:
                yield Note(kind, seat, None, [])
            case ("stop",):
                yield Note("stop", None, None, [])
            case ("forfeit", seat, _):
                yield Note("resign", seat, None, [])
