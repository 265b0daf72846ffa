"""Reading a seat log without its replay.

The engine needs every card, so the log's cards are put back where they lay in the pack, and the
gaps are filled with the cards that are left. Playing the log's moves from that pack must then give
the log again, which also checks it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from trashgolf._util.values import as_json
from trashgolf.core.cards import JOKER, UNKNOWN, packs, surplus
from trashgolf.core.events import RECORD_KEYS, Entry, record_seen
from trashgolf.core.seats import checked_seat
from trashgolf.engine.deck import RecordedDeck, SeatLogDeck, Stack
from trashgolf.engine.match import Match, first_round
from trashgolf.engine.origins import Origin, Origins
from trashgolf.errors import HouseRuleError, InvalidArgument, ReplayError
from trashgolf.replay.header import Header
from trashgolf.replay.structure import read_entry, read_header
from trashgolf.replay.verifier import mismatch_error, play_entry

Record = Mapping[str, Any]

_PLACEHOLDER_SEED = "seat log"


class SeatLogResult(NamedTuple):
    """`match` has made-up hidden cards, and stops at the last move whose records are all there."""

    header: Header
    match: Match
    seat: int | None
    records: list[Record]
    lines: list[int]


def read_seat_log(numbered: Iterable[tuple[int, Record]]) -> SeatLogResult:
    """Raises `ReplayError` for the first invalid line."""
    numbered = iter(numbered)
    line, first = next(numbered, (1, {}))
    with _errors_on_line(line):
        header, seat = _read_seat_header(first)
    records, lines, entries = [first], [line], []
    for line, record in numbered:
        with _errors_on_line(line):
            entries.append(_read_seat_entry(record, header.recorded))
        records.append(record)
        lines.append(line)
    stacks = list(_stacks(header, entries, lines[1:]))
    deck_class = RecordedDeck if header.recorded else SeatLogDeck
    deck = deck_class(
        _PLACEHOLDER_SEED, tuple(piles[0] for piles in stacks), tuple(piles[1:] for piles in stacks)
    )
    if isinstance(deck, SeatLogDeck):
        deck.seat = seat
    match = Match(first_round(header.game, header.rules, len(header.players), deck))
    match.initial_state = match.copy()
    actions = None  # the action count at the log's last complete move
    for index, entry in enumerate(entries):
        with _errors_on_line(lines[index + 1]):
            if index == match.log().length:
                play_entry(match, entry)
            expected = as_json(record_seen(match.log().between(index, index + 1)[0], seat))
            if expected != records[index + 1]:
                raise mismatch_error(expected, records[index + 1])
        if index + 1 == match.log().length:
            actions = match.round.action_count
    if actions is None:
        raise ReplayError("the seat log ends before its deal is complete", line=lines[-1])
    is_complete = match.log().length == len(entries)
    return SeatLogResult(header, match if is_complete else match.at(actions), seat, records, lines)


@contextmanager
def _errors_on_line(line: int) -> Iterator[None]:
    try:
        yield
    except (ReplayError, HouseRuleError) as error:
        raise ReplayError(error.message, code=error.code, line=line) from None


def _read_seat_header(record: Record) -> tuple[Header, int | None]:
    if record.get("type") != "seat_header":
        raise ReplayError("a seat log starts with a seat_header", code="schema")
    header_fields = {key: value for key, value in record.items() if key not in {"seat", "commit"}}
    header = read_header({**header_fields, "seed": _PLACEHOLDER_SEED})
    if "seat" not in record or not re.fullmatch("[0-9a-f]{64}", str(record.get("commit"))):
        raise ReplayError('a seat_header needs a "seat" and a "commit"', code="schema")
    try:
        seat = record["seat"]
        return header, None if seat is None else checked_seat(seat, len(header.players))
    except InvalidArgument as error:
        raise ReplayError(error.message, code="schema") from None


def _read_seat_entry(record: Record, recorded: bool) -> Entry:
    if record.get("type") in ("header", "seat_header"):
        raise ReplayError("a second game starts here, where one game is wanted", code="several")
    cards = {
        key: _with_placeholders(record[key])
        for key in ("card", "cards", "layouts")
        if key in record
    }
    kind = read_entry({**record, **cards}, recorded)[0]  # which checks the types
    return tuple(record[key] for key in RECORD_KEYS[kind])


def _with_placeholders(cards: object) -> object:
    """A joker in place of each hidden card, so that the record passes the type checks."""
    if isinstance(cards, list):
        return list(map(_with_placeholders, cards))
    return JOKER if cards is None else cards


def _stacks(header: Header, entries: Sequence[Entry], lines: Sequence[int]) -> Iterator[Stack]:
    """For each round, the cards on top of the pack and then of each reshuffle's stock."""
    starts = [index for index, entry in enumerate(entries) if entry[0] == "deal"]
    for start, end in zip(starts, [*starts[1:], len(entries)], strict=False):
        origins, cards = Origins(), dict[Origin, str]()
        remaining = [Counter(packs(header.rules.decks, header.rules.jokers))]  # in each pile
        with suppress(IndexError):  # the engine will say what is wrong with that record
            for entry, line in zip(entries[start:end], lines[start:end], strict=True):
                for origin, card in origins.follow(entry):
                    if card and origin not in cards:
                        cards[origin] = card
                        with _errors_on_line(line):
                            if not header.recorded:
                                _remove_card(card, remaining[origin[0]])
                            elif not origin[0]:
                                _check_counts(header, (c for o, c in cards.items() if not o[0]))
                if entry[0] == "reshuffle":
                    remaining.append(
                        Counter(cards[o] for o in origins.reshuffled[-1] if o in cards)
                    )
        if header.recorded:
            yield (
                *_stack_with_unknowns(cards, len(remaining)),
                (),
            )  # there was no further reshuffle
        else:
            yield tuple(
                _filled_pile(number, cards, unused) for number, unused in enumerate(remaining)
            )


def _check_counts(header: Header, cards: Iterable[str]) -> None:
    if excess := surplus(cards, header.rules.decks, header.rules.jokers):
        raise ReplayError(f"no {excess[0]} is left among the hidden cards", code="mismatch")


def _stack_with_unknowns(cards: Mapping[Origin, str], piles: int) -> Stack:
    """For a recording: places whose card was never seen stay UNKNOWN."""
    places = range(1 + max((place for _, place in cards), default=0))
    return tuple(tuple(cards.get((n, place), UNKNOWN) for place in places) for n in range(piles))


def _remove_card(card: str, pile: Counter[str]) -> None:
    if not pile[card]:
        raise ReplayError(f"no {card} is left among the hidden cards", code="mismatch")
    pile[card] -= 1


def _filled_pile(
    number: int, cards: Mapping[Origin, str], remaining: Counter[str]
) -> tuple[str, ...]:
    """The pile with each seen card in its place, and the remaining cards in the gaps."""
    size = remaining.total() + sum(pile == number for pile, _ in cards)
    spare = remaining.elements()
    return tuple(cards.get((number, place)) or next(spare, JOKER) for place in range(size))
