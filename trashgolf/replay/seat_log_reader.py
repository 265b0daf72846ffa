"""Reading a seat log without its replay.

The engine needs every card, so the log's cards are put back where they lay in the pack, and the
gaps are filled with the cards that are left. Playing the log's moves from that pack must then give
the log again, which also checks it.

A card's origin is (pile number, position from the top). Pile 0 is the pack, and pile k is the
stock after the round's k-th reshuffle.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import chain
from typing import Any, NamedTuple

from trashgolf._util.conversion import as_json, to_builtin
from trashgolf._util.streams import Source, StreamError, read_line_blocks
from trashgolf.core.cards import JOKER, UNKNOWN, cards_in_packs, find_excess_card
from trashgolf.core.events import RECORD_KEYS, Entry, visible_record
from trashgolf.core.seats import checked_seat
from trashgolf.engine.deck import RecordedDeck, SeatLogDeck, Stack
from trashgolf.engine.match import Match, first_round
from trashgolf.engine.origins import Origin, Origins
from trashgolf.errors import HouseRuleError, InvalidArgument, ReplayError
from trashgolf.replay.header import Header
from trashgolf.replay.parsing import NotJson, parse_line
from trashgolf.replay.typed_records import entry_from_record, header_from_record
from trashgolf.replay.verifier import mismatch_error, play_entry

Record = Mapping[str, Any]

SeatLogSource = Source | list[dict[str, Any]] | tuple[dict[str, Any], ...]
_PLACEHOLDER_SEED = "seat log"


class SeatLogResult(NamedTuple):
    """A checked seat log, with the line number of each record in `line_numbers`.

    `match` has made-up hidden cards, and stops at the last move whose records are all in the log.
    """

    header: Header
    match: Match
    seat: int | None
    records: list[Record]
    line_numbers: list[int]


def numbered_records(log: SeatLogSource) -> Iterator[tuple[int, Mapping[str, Any]]]:
    if isinstance(log, list | tuple):
        if not all(isinstance(record, dict) for record in log):
            raise InvalidArgument("a seat log given as a list must hold its records as dicts")
        return enumerate(to_builtin(log, depth=5), 1)
    return parse_numbered_records(read_line_blocks(log))


def parse_numbered_records(blocks: Iterable[bytes]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Yield each record with its line number. A truncated last line is ignored."""
    line_number, line = 0, b""
    try:
        for line_number, line in enumerate(chain.from_iterable(map(BytesIO, blocks)), 1):
            if (record := parse_line(line)) is not None:
                yield line_number, record
    except StreamError as error:
        raise ReplayError(error.message, code=error.code, line=line_number + 1) from None
    except ReplayError as error:
        is_truncated = line_number > 1 and isinstance(error, NotJson) and not line.endswith(b"\n")
        if not is_truncated:
            raise ReplayError(error.message, line=line_number) from None


def read_seat_log(records_with_line_numbers: Iterable[tuple[int, Record]]) -> SeatLogResult:
    """Check a seat log by playing it. Raises `ReplayError` for the first invalid line."""
    remaining_records = iter(records_with_line_numbers)
    line_number, first_record = next(remaining_records, (1, {}))
    with _errors_on_line(line_number):
        header, seat = _header_and_seat_from_record(first_record)
    records, line_numbers, entries = [first_record], [line_number], []
    for line_number, record in remaining_records:
        with _errors_on_line(line_number):
            entries.append(_seat_entry_from_record(record, header.recorded))
        records.append(record)
        line_numbers.append(line_number)
    piles_by_round = list(_round_piles(header, entries, line_numbers[1:]))
    deck_class = RecordedDeck if header.recorded else SeatLogDeck
    stack = tuple(piles[0] for piles in piles_by_round)
    restack = tuple(piles[1:] for piles in piles_by_round)
    deck = deck_class(_PLACEHOLDER_SEED, stack, restack)
    if isinstance(deck, SeatLogDeck):
        deck.seat = seat
    match = Match(first_round(header.game_name, header.rules, len(header.players), deck))
    match.initial_state = match.copy()  # marks it as made up, so that it cannot be saved
    action_count = None  # as it was after the log's last complete move
    for index, entry in enumerate(entries):
        with _errors_on_line(line_numbers[index + 1]):
            if index == match.log().length:  # the engine has not made this entry, so it is a move
                play_entry(match, entry)
            expected = as_json(visible_record(match.log().between(index, index + 1)[0], seat))
            if expected != records[index + 1]:
                raise mismatch_error(expected, records[index + 1])
        if index + 1 == match.log().length:
            action_count = match.round.action_count
    if action_count is None:
        raise ReplayError("the seat log ends before its deal is complete", line=line_numbers[-1])
    is_last_move_whole = match.log().length == len(entries)
    match = match if is_last_move_whole else match.at(action_count)
    return SeatLogResult(header, match, seat, records, line_numbers)


@contextmanager
def _errors_on_line(line_number: int) -> Iterator[None]:
    try:
        yield
    except (ReplayError, HouseRuleError) as error:
        raise ReplayError(error.message, code=error.code, line=line_number) from None


def _header_and_seat_from_record(record: Record) -> tuple[Header, int | None]:
    if record.get("type") != "seat_header":
        raise ReplayError("a seat log starts with a seat_header", code="schema")
    header_fields = {key: value for key, value in record.items() if key not in {"seat", "commit"}}
    header = header_from_record({**header_fields, "seed": _PLACEHOLDER_SEED})
    if "seat" not in record or not re.fullmatch("[0-9a-f]{64}", str(record.get("commit"))):
        raise ReplayError('a seat_header needs a "seat" and a "commit"', code="schema")
    try:
        seat = record["seat"]
        return header, None if seat is None else checked_seat(seat, len(header.players))
    except InvalidArgument as error:
        raise ReplayError(error.message, code="schema") from None


def _seat_entry_from_record(record: Record, recorded: bool) -> Entry:
    if record.get("type") in ("header", "seat_header"):
        raise ReplayError("a second game starts here, where one game is wanted", code="several")
    cards = {
        key: _with_placeholders(record[key])
        for key in ("card", "cards", "layouts")
        if key in record
    }
    record_type = entry_from_record({**record, **cards}, recorded)[0]  # this checks the types
    return tuple(record[key] for key in RECORD_KEYS[record_type])


def _with_placeholders(cards: object) -> object:
    """Put a joker in place of each hidden card, so that the record passes the type checks."""
    if isinstance(cards, list):
        return list(map(_with_placeholders, cards))
    return JOKER if cards is None else cards


def _round_piles(
    header: Header, entries: Sequence[Entry], line_numbers: Sequence[int]
) -> Iterator[Stack]:
    """Yield each round's piles in order from the top: the pack, then each reshuffle's stock."""
    deal_indexes = [index for index, entry in enumerate(entries) if entry[0] == "deal"]
    for start, end in zip(deal_indexes, [*deal_indexes[1:], len(entries)], strict=False):
        origins, card_by_origin = Origins(), dict[Origin, str]()
        unseen_counts_by_pile = [Counter(cards_in_packs(header.rules.decks, header.rules.jokers))]
        with suppress(IndexError):  # the engine will say what is wrong with that record
            for entry, line_number in zip(entries[start:end], line_numbers[start:end], strict=True):
                for origin, card in origins.apply_entry(entry):
                    if card and origin not in card_by_origin:
                        card_by_origin[origin] = card
                        pile_number, _ = origin
                        with _errors_on_line(line_number):
                            if not header.recorded:
                                _remove_card(card, unseen_counts_by_pile[pile_number])
                            elif pile_number == 0:
                                _check_pack_counts(header, card_by_origin)
                if entry[0] == "reshuffle":
                    new_stock = origins.reshuffled_piles[-1]
                    unseen_counts_by_pile.append(
                        Counter(card_by_origin[key] for key in new_stock if key in card_by_origin)
                    )
        if header.recorded:
            # The empty last pile says that there was no further reshuffle.
            yield (*_piles_with_unknowns(card_by_origin, len(unseen_counts_by_pile)), ())
        else:
            yield tuple(
                _filled_pile(pile_number, card_by_origin, unseen_counts)
                for pile_number, unseen_counts in enumerate(unseen_counts_by_pile)
            )


def _check_pack_counts(header: Header, card_by_origin: Mapping[Origin, str]) -> None:
    from_pack = (card for (pile_number, _), card in card_by_origin.items() if pile_number == 0)
    if excess := find_excess_card(from_pack, header.rules.decks, header.rules.jokers):
        card, _, _ = excess
        raise ReplayError(f"no {card} is left among the hidden cards", code="mismatch")


def _piles_with_unknowns(card_by_origin: Mapping[Origin, str], pile_count: int) -> Stack:
    """Return a recording's piles, with UNKNOWN at each position whose card was never seen."""
    positions = range(1 + max((position for _, position in card_by_origin), default=0))
    return tuple(
        tuple(card_by_origin.get((pile_number, position), UNKNOWN) for position in positions)
        for pile_number in range(pile_count)
    )


def _remove_card(card: str, unseen_counts: Counter[str]) -> None:
    if not unseen_counts[card]:
        raise ReplayError(f"no {card} is left among the hidden cards", code="mismatch")
    unseen_counts[card] -= 1


def _filled_pile(
    pile_number: int, card_by_origin: Mapping[Origin, str], unseen_counts: Counter[str]
) -> tuple[str, ...]:
    """Return the pile with each seen card in its place, and the remaining cards in the gaps."""
    size = unseen_counts.total() + sum(number == pile_number for number, _ in card_by_origin)
    spare_cards = unseen_counts.elements()
    return tuple(
        card_by_origin.get((pile_number, index)) or next(spare_cards, JOKER)
        for index in range(size)
    )
