"""Upgrading recordings of format versions 1 and 2, which invented each card that was not named.

The tag `made_up` counts such cards. While the game is unfinished, `to_resume` tags list them, the
seats whose peeks have not been noted, and the unsaved notes. Those were typed, but not yet written
as records, because they lead to a reveal (face-down cards being turned up) that was not yet noted.
A card's origin is where it lay in the shuffled pack, or in a reshuffled stock.
"""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

import orjson
from attrs import evolve

from trashgolf._util.values import FrozenDict, read_integer
from trashgolf.core.actions import KINDS as ACTION_KINDS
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
    shuffle_number: int  # 0 is the pack, and k is the stock after the k-th reshuffle
    position: int


def upgrade_recording(header: Header, match: Match, record_count: int) -> tuple[Header, list[Note]]:
    """Return the header without its out-of-date tags, and the notes that give the same game.

    The file does not say which suits were typed, so all are left out. Invented cards become
    unknown, except in a scored round. If any remain, the `made_up` tag stays to count them.
    """
    invented_cards, unsaved_notes, seats_yet_to_peek = _read_resume_tags(header.meta)
    entries = match.log().between(0, record_count)
    scored_round_count = sum(kind == "round_end" for kind, *_ in entries)
    invented_in_unscored_round = {
        card_id for card_id in invented_cards if card_id.round_number > scored_round_count
    }
    cards_to_make_unknown = invented_in_unscored_round - _skip_cards_to_keep(match.round)
    # The cards that the unsaved notes reveal may be invented too, but the tags do not list them.
    unsaved_notes, revealed_cards = _play_unsaved_notes(match.round, unsaved_notes)

    def card_to_write(round_number: int, origin: Origin, card: str) -> str:
        is_unknown = _CardId(round_number, *origin) in cards_to_make_unknown | revealed_cards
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
    if invented_count := read_integer(tags.get(MADE_UP_TAG, "")):
        tags[MADE_UP_TAG] = str(invented_count - len(cards_to_make_unknown))
        if invented_count == len(cards_to_make_unknown):
            del tags[MADE_UP_TAG]
    notes = [*chain(*earlier_rounds_notes, last_round_notes, unsaved_notes)]
    return evolve(header, meta=FrozenDict(tags)), notes


def _skip_cards_to_keep(round: Round) -> set[_CardId]:
    """Return the discards that made a player miss a turn, if more than one rank can do that.

    Such a card must keep its rank, as the missed turn does not show which of those ranks it had.
    """
    if len(traits(round.rules).skipping_ranks) < 2:
        return set()
    origins, skip_cards = Origins(), set()
    for entry in round.log:
        origins.apply_entry(entry)
        if entry[0] == "skip":
            skip_cards.add(_CardId(round.number, *origins.discard[-1]))
    return skip_cards


def _play_unsaved_notes(round: Round, notes: list[Note]) -> tuple[list[Note], set[_CardId]]:
    """Play the notes on a copy of the round.

    Return them with any missing seats filled in, and the cards in the reveals that they cause.
    """
    round, saved_entry_count = round.copy(), len(round.log)
    seats_with_reveal_note = {note.seat for note in notes if note.kind == "reveal"}
    notes_with_seats = []
    for note in notes:
        default_seat = round.player
        if note.kind == "reveal":  # it is for the first revealed seat that has no such note
            new_entries = round.log[saved_entry_count:]
            revealed_seats = (entry[1] for entry in new_entries if entry[0] == "reveal")
            seats_left = (seat for seat in revealed_seats if seat not in seats_with_reveal_note)
            default_seat = next(seats_left, default_seat)
            seats_with_reveal_note.add(default_seat if note.seat is None else note.seat)
        elif note.kind in ACTION_KINDS and note.action in round.legal:
            round.step(note.action)
        notes_with_seats.append(note._replace(seat=default_seat) if note.seat is None else note)
    origins, revealed_cards = Origins(), set()
    for index, entry in enumerate(round.log):
        origins_and_cards = origins.apply_entry(entry)
        if index >= saved_entry_count and entry[0] == "reveal":
            revealed_cards |= {_CardId(round.number, *origin) for origin, _ in origins_and_cards}
    return notes_with_seats, revealed_cards


def _read_resume_tags(tags: Mapping[str, str]) -> tuple[set[_CardId], list[Note], set[int]]:
    """Return the invented cards, the unsaved notes, and the seats yet to peek."""
    text = "".join(tags[key] for key in sorted(tags) if key.startswith(TO_RESUME_TAG_PREFIX))
    try:
        invented_cards, unsaved_notes, seats_yet_to_peek = orjson.loads(text or "[[], [], []]")
        notes = [
            Note(
                kind, seat, slot, [UNKNOWN if card == "?" else without_suit(card) for card in cards]
            )
            for kind, seat, slot, cards in unsaved_notes
        ]
        card_ids = {_CardId(*map(int, numbers)) for numbers in invented_cards}
        return card_ids, notes, set(seats_yet_to_peek)
    except (ValueError, TypeError, KeyError):
        raise InvalidInput(
            f"the replay's {TO_RESUME_TAG_PREFIX} tags have been changed; remove them"
        ) from None
