"""Games from replays."""

from __future__ import annotations

from collections.abc import Iterator

from trashgolf.errors import ReplayError
from trashgolf.game.game import Game
from trashgolf.replay.reader import Faulty, Reading, read_games
from trashgolf.replay.transcript import Transcript
from trashgolf.stream import Source, read_blocks


def load(source: Source) -> Game:
    """Return the one game in a path, bytes or a binary file, verified and ready to go on.

    Raises `ReplayError` if it is invalid, or with the code `several` if there are more.
    """
    return game_of(only_transcript(source))


def load_all(source: Source) -> Iterator[Game]:
    """Yield each game of a source, verified. Raises `ReplayError` at the first invalid one."""
    return map(game_of, transcripts(source))


def game_of(transcript: Transcript) -> Game:
    return Game(transcript.header, transcript.state)


def verified(reading: Reading) -> Transcript:
    if isinstance(reading, Faulty):
        raise reading.error
    return reading


def transcripts(source: Source) -> Iterator[Transcript]:
    return map(verified, read_games(read_blocks(source)))


def only_transcript(source: Source) -> Transcript:
    found = transcripts(source)
    first = next(found)
    if second := next(found, None):
        message = "a second game starts here, where one game is wanted"
        raise ReplayError(message, code="several", line=second.line)
    return first


def transcript_of(game: Game | Source) -> Transcript:
    return only_transcript(game.dumps() if isinstance(game, Game) else game)
