"""Loading games from replays and seat logs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import TYPE_CHECKING, Any

from trashgolf._util.conversion import as_json
from trashgolf._util.streams import Source, StreamError, read_line_blocks
from trashgolf.core.actions import Action, action_of
from trashgolf.core.events import ActionEvent, entry_of
from trashgolf.errors import InvalidArgument, ReplayError
from trashgolf.game.game import Game, View
from trashgolf.replay import reader, seat_log_reader
from trashgolf.replay.report import Report, build_report
from trashgolf.replay.seat_log_reader import SeatLogSource, numbered_records, parse_numbered_records
from trashgolf.rules.descriptions import describe_rules

if TYPE_CHECKING:
    from trashgolf.game.game import OnlookerView


class SavedGame:
    """A game read from a file: its `report`, and in `lines` each event's line number."""

    def __init__(self, result: reader.ReadResult) -> None:
        self.report: Report = build_report(result)
        self.lines: Sequence[int] = ()
        if not isinstance(result, reader.InvalidGame):
            self.lines, self._game = result.line_numbers, Game(result.header, result.match)

    @property
    def game(self) -> Game:
        """The verified game, ready to be played on. Raises the report's error if it is invalid."""
        if self.report.error:
            raise self.report.error
        return self._game


class SeatLog(SavedGame):
    """A seat log that was read without its replay, by `read_seat_log`.

    `seat` is whose it is, or None for an onlooker's, and `records` are its lines as JSON. Its
    `game` agrees with it, but like a view's sample has made-up hidden cards and no replay. If the
    log `is_cut` within a move's records, that game stops just before the move.
    """

    def __init__(self, result: seat_log_reader.SeatLogResult) -> None:
        header, self.seat, self.lines = result.header, result.seat, result.line_numbers[1:]
        self.records: list[dict[str, Any]] = as_json(result.records)
        self._game = game = Game(header, result.match)
        self.is_cut = len(game.events) < len(self.lines)
        self.report = Report(
            line=result.line_numbers[0],
            status="valid" if game.is_over else "unfinished",
            digest=None,
            error=None,
            house_rules=header.changed_options(),
            stacked=False,
            unwitnessed=0,
            game=game.game,
            seed=None,
            players=game.players,
            totals=game.totals,
            rules=describe_rules(game.game, len(game.players), game.rules),
            recorded=game.recorded,
            made_up=False,
        )

    def view(self) -> "View | OnlookerView":
        """Return what the seat knows at the log's end, or `InvalidArgument` if it `is_cut`."""
        if self.is_cut:
            raise InvalidArgument("the seat log ends within a move's records; ask for all of it")
        return self._game.view(self.seat)


def read_seat_log(source: SeatLogSource) -> SeatLog:
    """Read and check a seat log, from a source or from its records. Raises `ReplayError`.

    >>> game = tg.new_game("golf", rules="four-card")
    >>> tg.read_seat_log(game.seat_log(1)).view() == game.view(1)
    True
    """
    return SeatLog(seat_log_reader.read_seat_log(numbered_records(source)))


def read_games(source: Source, *, seat_log: bool = False) -> Iterator[SavedGame]:
    """Yield each game of a source with its report, going on past those that are invalid.

    With `seat_log`, a source that is a seat log is read as by `read_seat_log`.

    >>> [saved.report.status for saved in tg.read_games(b"?\\n" + tg.new_game("golf").dumps())]
    ['invalid', 'unfinished']
    """
    blocks: Iterable[bytes] = read_line_blocks(source)
    if seat_log:
        first_type, blocks = _peek_first_type(blocks)
        if first_type == "seat_header":
            return iter([SeatLog(seat_log_reader.read_seat_log(parse_numbered_records(blocks)))])
    return map(SavedGame, reader.read_games(blocks))


def _peek_first_type(blocks: Iterable[bytes]) -> tuple[object, Iterable[bytes]]:
    """Return the first record's type, or None, and an iterator that still yields every block."""
    lookahead, blocks = tee(blocks)
    try:
        _, first_record = next(parse_numbered_records(lookahead), (1, {}))
        return first_record.get("type"), blocks
    except ReplayError as error:
        if isinstance(error.__context__, StreamError):
            raise  # the stream has ended, so the reader would not get this error again
        return None, blocks


def load(source: Source) -> Game:
    """Return the one game in a path, bytes or a binary file, verified and ready to go on.

    Raises `ReplayError` if it is invalid, or with the code `several` if there are more.
    """
    return read_game(source).game


def load_all(source: Source) -> Iterator[Game]:
    """Yield each game of a source, verified. Raises `ReplayError` at the first invalid one."""
    return (saved.game for saved in read_games(source))


def read_game(source: Game | SavedGame | Source, *, seat_log: bool = False) -> SavedGame:
    """As `load`, but with the game's report and lines. `seat_log` is as for `read_games`.

    >>> tg.read_game(tg.new_game("golf").dumps()).report.status
    'unfinished'
    """
    if isinstance(source, SavedGame):
        return source
    replay_source = source.dumps() if isinstance(source, Game) else source
    saved_games = read_games(replay_source, seat_log=seat_log)
    first = next(saved_games)
    # Reading `.game` raises the error of an invalid game.
    if first.game and (second := next(saved_games, None)) and second.game:
        message = "a second game starts here, where one game is wanted"
        raise ReplayError(message, code="several", line=second.report.line)
    return first


def iter_actions(game: Game) -> Iterator[tuple[int, Game, ActionEvent, Action]]:
    """Yield, for each action, its event's index, the game before it, the event and the action.

    The same `Game` object is yielded each time, and is advanced between yields.
    """
    game_before = game.at(0)
    for index, event in enumerate(game.events):
        if isinstance(event, ActionEvent) and (action := action_of(entry_of(event))):
            yield index, game_before, event, action
            game_before.apply(action)
