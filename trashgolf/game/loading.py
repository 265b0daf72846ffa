"""Games from replays."""

from collections.abc import Iterator, Sequence

from trashgolf._util.streams import Source, read_blocks
from trashgolf.core.actions import Action, action_of
from trashgolf.core.events import Event, entry_of
from trashgolf.errors import ReplayError
from trashgolf.game.game import Game
from trashgolf.replay import reader
from trashgolf.replay.report import Report, report_on


class SavedGame:
    """A game as a file has it: its `report`, and the `lines` of its records after the header."""

    def __init__(self, reading: reader.Reading) -> None:
        self.report: Report = report_on(reading)
        self.lines: Sequence[int] = ()
        if not isinstance(reading, reader.Faulty):
            self.lines, self._game = reading.lines, Game(reading.header, reading.match)

    @property
    def game(self) -> Game:
        """The verified game, ready to go on. Raises the report's error if it is invalid."""
        if self.report.error:
            raise self.report.error
        return self._game


def read_games(source: Source) -> Iterator[SavedGame]:
    """Yield each game of a source with its report, going on past those that are invalid.

    >>> [saved.report.status for saved in tg.read_games(b"?\\n" + tg.new_game("golf").dumps())]
    ['invalid', 'unfinished']
    """
    return map(SavedGame, reader.read_games(read_blocks(source)))


def load(source: Source) -> Game:
    """Return the one game in a path, bytes or a binary file, verified and ready to go on.

    Raises `ReplayError` if it is invalid, or with the code `several` if there are more.
    """
    return read_game(source).game


def load_all(source: Source) -> Iterator[Game]:
    """Yield each game of a source, verified. Raises `ReplayError` at the first invalid one."""
    return (saved.game for saved in read_games(source))


def read_game(source: Game | SavedGame | Source) -> SavedGame:
    """As `load`, but with the game's report and lines.

    >>> tg.read_game(tg.new_game("golf").dumps()).report.status
    'unfinished'
    """
    if isinstance(source, SavedGame):
        return source
    found = read_games(source.dumps() if isinstance(source, Game) else source)
    first = next(found)
    if first.game and (second := next(found, None)) and second.game:
        message = "a second game starts here, where one game is wanted"
        raise ReplayError(message, code="several", line=second.report.line)
    return first


def moves_of(game: Game) -> Iterator[tuple[int, Game, Event, Action]]:
    """For each action: its event's index, the game before it (one object, which moves on)."""
    before = game.at(0)
    for index, event in enumerate(game.events):
        if action := action_of(entry_of(event)):
            yield index, before, event, action
            before.apply(action)
