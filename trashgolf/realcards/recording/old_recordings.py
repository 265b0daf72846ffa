"""Upgrading recordings of format versions 1 and 2, which made up each card that was not named.

They keep their state in tags, which are the keys of `header.meta`. The tag `made_up` counts the
made-up cards. In an unfinished game, the `to_resume` tags hold three lists:

- the made-up cards;
- the pending notes, which were typed but could not be played until a reveal had been noted;
- the seats whose peeks had not been noted yet.
"""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import orjson
from attrs import evolve

from trashgolf._util.conversion import parse_integer
from trashgolf._util.dicts import FrozenDict
from trashgolf.core.actions import ACTION_KINDS
from trashgolf.core.cards import UNKNOWN, without_suit
from trashgolf.engine.match import Match
from trashgolf.engine.origins import Origin, Origins
from trashgolf.engine.round import Round
from trashgolf.errors import InvalidInput
from trashgolf.realcards.recording.notes import Note
from trashgolf.realcards.recording.transcript import notes_by_round
from trashgolf.replay.header import MADE_UP_TAG, TO_RESUME_TAG_PREFIX, Header
from trashgolf.rules.families import traits


class _CardId(NamedTuple):
    """A card's identity in a game: its round, and its `Origin` in that round."""

    round_number: int
    pile_number: int  # 0 is the pack, and k is the stock after the k-th reshuffle
    position: int


def upgrade_recording(header: Header, match: Match, record_count: int) -> tuple[Header, list[Note]]:
    """Return the header without its out-of-date tags, and the notes that give the same game.

    The file does not say which suits were typed, so all are left out. Made-up cards become
    unknown, except in a scored round. If any remain, the `made_up` tag stays to count them.
    """
    made_up_ids, pending_notes, seats_yet_to_peek = _parse_resume_tags(header.meta)
    entries = match.log().between(0, record_count)
    scored_round_count = sum(kind == "round_end" for kind, *_ in entries)
    unscored_made_up_ids = {
        card_id for card_id in made_up_ids if card_id.round_number > scored_round_count
    }
    ids_to_make_unknown = unscored_made_up_ids - _discards_that_skipped_a_turn(match.round)
    # The cards that the pending notes reveal may be made up too, but the tags do not list them.
    pending_notes, revealed_ids = _play_pending_notes(match.round, pending_notes)

    def card_to_write(round_number: int, origin: Origin, card: str) -> str:
        is_unknown = _CardId(round_number, *origin) in ids_to_make_unknown | revealed_ids
        return UNKNOWN if is_unknown else without_suit(card)

    *earlier_rounds_notes, last_round_notes = notes_by_round(entries, card_to_write) or [[]]
    last_round_notes = [
        note
        for note in last_round_notes
        if note.kind != "peek" or note.seat not in seats_yet_to_peek
    ]
    tags = {
        key: text for key, text in header.meta.items() if not key.startswith(TO_RESUME_TAG_PREFIX)
    }
    if made_up_count := parse_integer(tags.get(MADE_UP_TAG, "")):
        tags[MADE_UP_TAG] = str(made_up_count - len(ids_to_make_unknown))
        if made_up_count == len(ids_to_make_unknown):
            del tags[MADE_UP_TAG]
    notes = [*chain(*earlier_rounds_notes, last_round_notes, pending_notes)]
    return evolve(header, meta=FrozenDict(tags)), notes


def _discards_that_skipped_a_turn(round: Round) -> set[_CardId]:
    """Return the discards that made a player miss a turn, if more than one rank can do that.

    Such a card must keep its rank, as the missed turn does not show which of those ranks it had.
    """
    if len(traits(round.rules).skipping_ranks) < 2:
        return set()
    origins, discard_ids = Origins(), set()
    for entry in round.entries:
        origins.apply_entry(entry)
        if entry[0] == "skip":
            discard_ids.add(_CardId(round.number, *origins.discard[-1]))
    return discard_ids


def _play_pending_notes(round: Round, notes: list[Note]) -> tuple[list[Note], set[_CardId]]:
    """Play the notes on a copy of the round.

    Return them with any missing seats filled in, and the cards in the reveals that they cause.
    """
    round, saved_entry_count = round.copy(), len(round.entries)
    seats_with_reveal_note = {note.seat for note in notes if note.kind == "reveal"}
    notes_with_seats = []
    for note in notes:
        default_seat = round.mover
        if note.kind == "reveal":
            # Without a seat, it belongs to the first revealed seat that has no reveal note yet.
            new_entries = round.entries[saved_entry_count:]
            revealed_seats = (entry[1] for entry in new_entries if entry[0] == "reveal")
            seats_left = (seat for seat in revealed_seats if seat not in seats_with_reveal_note)
            default_seat = next(seats_left, default_seat)
            seats_with_reveal_note.add(default_seat if note.seat is None else note.seat)
        elif note.kind in ACTION_KINDS and note.action in round.legal:
            round.step(note.action)
        notes_with_seats.append(note._replace(seat=default_seat) if note.seat is None else note)
    origins, revealed_ids = Origins(), set()
    for index, entry in enumerate(round.entries):
        origins_and_cards = origins.apply_entry(entry)
        if index >= saved_entry_count and entry[0] == "reveal":
            revealed_ids |= {_CardId(round.number, *origin) for origin, _ in origins_and_cards}
    return notes_with_seats, revealed_ids


def _parse_resume_tags(tags: Mapping[str, str]) -> tuple[set[_CardId], list[Note], set[int]]:
    """Return the made-up cards, the pending notes, and the seats yet to peek."""
    text = "".join(tags[key] for key in sorted(tags) if key.startswith(TO_RESUME_TAG_PREFIX))
    try:
        id_lists, note_lists, seats_yet_to_peek = orjson.loads(text or "[[], [], []]")
        pending_notes = [
            Note(
                kind, seat, slot, [UNKNOWN if card == "?" else without_suit(card) for card in cards]
            )
            for kind, seat, slot, cards in note_lists
        ]
        made_up_ids = {_CardId(*map(int, numbers)) for numbers in id_lists}
        return made_up_ids, pending_notes, set(seats_yet_to_peek)
    except (ValueError, TypeError, KeyError):
        raise InvalidInput(
            f"the replay's {TO_RESUME_TAG_PREFIX} tags have been changed; remove them"
        ) from None
