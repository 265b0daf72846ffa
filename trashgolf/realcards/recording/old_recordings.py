"""Upgrading recordings of format versions 1 and 2, which invented each card that was not named.

The tag `made_up` counts such cards. While the game is unfinished, `to_resume` tags say where they
are, which notes wait for a reveal, and whose peeks have not been noted.
"""

from collections.abc import Mapping
from itertools import chain

import orjson
from attrs import evolve

from trashgolf._util.values import FrozenDict, read_integer
from trashgolf.core.actions import KINDS
from trashgolf.core.cards import UNKNOWN, without_suit
from trashgolf.engine.match import Match
from trashgolf.engine.origins import Origin, Origins
from trashgolf.engine.round import Round
from trashgolf.errors import InvalidInput
from trashgolf.realcards.recording.notes import Note
from trashgolf.realcards.recording.transcript import notes_by_round
from trashgolf.replay.header import MADE_UP_TAG, TO_RESUME_TAG_PREFIX, Header
from trashgolf.rules.families import traits

# A round's number, and then a card's `Origin`: its pile (0 is the pack) and its position in it.
CardPlace = tuple[int, int, int]


def upgrade_recording(header: Header, match: Match, record_count: int) -> tuple[Header, list[Note]]:
    """The header with the tags that still hold, and the notes that give the same game.

    The file does not say which suits were typed, so all are left out. A scored round keeps its
    invented cards, and then the game keeps its tag.
    """
    invented_places, waiting_notes, seats_to_peek = _read_resume_tags(header.meta)
    entries = match.log().between(0, record_count)
    scored_rounds = sum(entry[0] == "round_end" for entry in entries)
    unscored_places = {place for place in invented_places if place[0] > scored_rounds}
    unknown_places = unscored_places - _skipping_cards(match.round)
    waiting_notes, revealed_places = _awaited_reveals(match.round, waiting_notes)

    def card_to_write(round_number: int, origin: Origin, card: str) -> str:
        is_unknown = (round_number, *origin) in unknown_places | revealed_places
        return UNKNOWN if is_unknown else without_suit(card)

    *rounds, last_round = notes_by_round(entries, card_to_write) or [[]]
    last_round = [
        note for note in last_round if note.kind != "peek" or note.seat not in seats_to_peek
    ]
    tags = {
        key: text for key, text in header.meta.items() if not key.startswith(TO_RESUME_TAG_PREFIX)
    }
    if invented_count := read_integer(tags.get(MADE_UP_TAG, "")):
        tags[MADE_UP_TAG] = str(invented_count - len(unknown_places))
        if invented_count == len(unknown_places):
            del tags[MADE_UP_TAG]
    return evolve(header, meta=FrozenDict(tags)), [*chain(*rounds, last_round, waiting_notes)]


def _skipping_cards(round: Round) -> set[CardPlace]:
    """The discards that skipped a turn. If several ranks skip, these cannot be made unknown."""
    if len(traits(round.rules).skipping_ranks) < 2:
        return set()
    origins, places = Origins(), set()
    for entry in round.log:
        origins.apply_entry(entry)
        if entry[0] == "skip":
            places.add((round.number, *origins.discard[-1]))
    return places


def _awaited_reveals(round: Round, waiting_notes: list[Note]) -> tuple[list[Note], set[CardPlace]]:
    """The waiting notes, each with its seat, and the cards of the reveals that they lead to.

    The tags list none of those cards, although any may be invented.
    """
    round, saved_count, notes = round.copy(), len(round.log), []
    revealed_seats = {note.seat for note in waiting_notes if note.kind == "reveal"}
    for note in waiting_notes:
        seat = round.player
        if note.kind == "reveal":
            seats = (entry[1] for entry in round.log[saved_count:] if entry[0] == "reveal")
            seat = next((candidate for candidate in seats if candidate not in revealed_seats), seat)
            revealed_seats.add(seat if note.seat is None else note.seat)
        elif note.kind in KINDS and note.action in round.legal:
            round.step(note.action)
        notes.append(note._replace(seat=seat) if note.seat is None else note)
    origins = Origins()
    cards_by_entry = [(entry[0], origins.apply_entry(entry)) for entry in round.log][saved_count:]
    reveals = (origin for kind, pairs in cards_by_entry if kind == "reveal" for origin, _ in pairs)
    return notes, {(round.number, *origin) for origin in reveals}


def _read_resume_tags(tags: Mapping[str, str]) -> tuple[set[CardPlace], list[Note], set[int]]:
    """The invented cards' rounds and origins, the waiting notes, and the seats yet to peek."""
    text = "".join(tags[key] for key in sorted(tags) if key.startswith(TO_RESUME_TAG_PREFIX))
    try:
        invented_places, waiting_notes, seats_to_peek = orjson.loads(text or "[[], [], []]")
        notes = [
            Note(
                kind, seat, slot, [UNKNOWN if card == "?" else without_suit(card) for card in cards]
            )
            for kind, seat, slot, cards in waiting_notes
        ]
        return (
            {(int(number), int(pile), int(position)) for number, pile, position in invented_places},
            notes,
            set(seats_to_peek),
        )
    except (ValueError, TypeError, KeyError):
        raise InvalidInput(
            f"the replay's {TO_RESUME_TAG_PREFIX} tags have been changed; remove them"
        ) from None
