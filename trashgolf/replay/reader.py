"""Reading a whole file: where each game starts and ends, and which line an error is on."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from attrs import frozen

from trashgolf._util.streams import StreamError
from trashgolf._util.wording import quote
from trashgolf.errors import HouseRuleError, ReplayError
from trashgolf.replay.parsing import NotJson, parse_line
from trashgolf.replay.typed_records import (
    SEAT_LOG_GIVEN_MESSAGE,
    header_from_record,
    parse_canonical_header,
)
from trashgolf.replay.verifier import Verifier

_RECORD_WITH_A_SECRET = re.compile(r'"type":"(?:deal|peek|draw|place)"')
_CARD = re.compile(r'"(?:[2-9TJQKA][cdhs]|Jk)"')


@frozen
class InvalidGame:
    """An invalid game: the line where it starts, and its first error.

    Until the game is known to have ended, the message of `error` hides its cards, and
    `unredacted_error` has the message that shows them.
    """

    start_line_number: int
    error: ReplayError
    unredacted_error: ReplayError | None = None


ReadResult = Verifier | InvalidGame  # a `Verifier` holds a game that is valid so far


def read_games(blocks: Iterable[bytes], earlier_line_count: int = 0) -> Iterator[ReadResult]:
    """Yield each game when the next one starts or the file ends."""
    reader = _Reader()
    line_number = earlier_line_count
    try:
        for block in blocks:
            if not block.lstrip(b" \t\r\n"):
                line_number += block.count(b"\n")
                continue
            for line in BytesIO(block):
                line_number += 1
                game = reader.current_game
                try:  # the fast path first, which compares bytes and parses nothing
                    if type(game) is not Verifier or not game.accept_canonical(line, line_number):
                        yield from reader.parse_and_check(line, line_number)
                except HouseRuleError as error:
                    reader.fail(error.code, error.message, line_number)
    except StreamError as stream_error:
        yield from reader.fail_on_stream_error(stream_error, line_number + 1)
    empty_file_error = ReplayError("the file is empty; a replay starts with a header")
    yield reader.current_game or InvalidGame(1, empty_file_error)


def is_header(line: bytes) -> bool:
    """Whether the line is a header, which always starts a new game."""
    try:
        record = parse_line(line) if b"header" in line or b"\\u" in line else None
    except ReplayError:
        return False
    return record is not None and record.get("type") == "header"


class _Reader:
    """The state of reading a file. Its methods yield `current_game` when a line ends it."""

    def __init__(self) -> None:
        self.current_game: ReadResult | None = None

    def parse_and_check(self, line: bytes, line_number: int) -> Iterator[ReadResult]:
        if isinstance(self.current_game, InvalidGame) and not is_header(line):
            if self.current_game.unredacted_error and b'"game_end"' in line:  # no longer secret
                self.current_game = InvalidGame(
                    self.current_game.start_line_number, self.current_game.unredacted_error
                )
            return
        if header := parse_canonical_header(line):
            if self.current_game is not None:
                yield self.current_game
            self.current_game = (
                None  # if a house rule fails in the deal below, do not blame the last game
            )
            self.current_game = Verifier(header, line_number)
            return
        try:
            record = parse_line(line)
        except ReplayError as error:
            yield from self._fail_on_syntax_error(
                error, line_number, has_line_feed=line.endswith(b"\n")
            )
            return
        if record is None:
            return
        if record.get("type") == "header" and self.current_game is not None:
            yield self.current_game
            self.current_game = None
        try:
            if isinstance(self.current_game, Verifier):
                self.current_game.accept(record, line_number)
            else:
                self.current_game = Verifier(
                    header_from_record(_require_header(record)), line_number
                )
        except ReplayError as error:
            self.fail(error.code, error.message, line_number)

    def fail_on_stream_error(
        self, stream_error: StreamError, line_number: int
    ) -> Iterator[ReadResult]:
        if isinstance(self.current_game, InvalidGame):
            first_error = self.current_game.error
            message = f"{first_error.message} (and at line {line_number}, {stream_error.message})"
            self.fail(first_error.code, message, first_error.line)
        else:
            yield from self._fail_on_unreadable_line(
                stream_error.code, stream_error.message, line_number
            )

    def _fail_on_syntax_error(
        self, error: ReplayError, line_number: int, has_line_feed: bool
    ) -> Iterator[ReadResult]:
        if not has_line_feed and isinstance(error, NotJson):
            if isinstance(self.current_game, Verifier) and not self.current_game.is_complete:
                return  # a truncated last line is ignored
            if self.current_game is None:
                line_number = 1
        yield from self._fail_on_unreadable_line("syntax", error.message, line_number)

    def _fail_on_unreadable_line(
        self, code: str, message: str, line_number: int
    ) -> Iterator[ReadResult]:
        """Report the error. A complete game before that line stays valid."""
        if isinstance(self.current_game, Verifier) and self.current_game.is_complete:
            yield self.current_game
            self.current_game = None
        self.fail(code, message, line_number)

    def fail(self, code: str, message: str, line_number: int) -> None:
        start_line = (
            line_number if self.current_game is None else self.current_game.start_line_number
        )
        error = ReplayError(message, code=code, line=line_number)
        verifier = self.current_game if isinstance(self.current_game, Verifier) else None
        has_secrets = (
            verifier and not verifier.match.outcome and not verifier.header.is_from_real_cards
        )
        if has_secrets and _RECORD_WITH_A_SECRET.search(message):
            redacted = (
                _CARD.sub('"hidden"', message) + " (cards are hidden, as the game has not ended)"
            )
            self.current_game = InvalidGame(
                start_line, ReplayError(redacted, code=code, line=line_number), error
            )
        else:
            self.current_game = InvalidGame(start_line, error)


def _require_header(record: dict[str, Any]) -> dict[str, Any]:
    record_type = record.get("type")
    if record_type == "header":
        return record
    message = f"a replay starts with a header, but this record's type is {quote(record_type)}"
    if "checkpoint" in record:
        message = "this is a game's summary; give its replay, or a seat log from replay --seat"
    raise ReplayError(
        SEAT_LOG_GIVEN_MESSAGE if record_type == "seat_header" else message, code="schema"
    )
