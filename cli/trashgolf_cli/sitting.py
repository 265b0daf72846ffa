"""One call of `play`, from a game in hand to its report: files, bots, people and what is said."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from trashgolf.actions import describe_legal
from trashgolf.bots.agents import opened
from trashgolf.bots.seats import BotError
from trashgolf.display.frames import Eyes, picture
from trashgolf.errors import InvalidArgument
from trashgolf.events import record_of
from trashgolf.files import is_device, locked
from trashgolf.game.game import Game, internals
from trashgolf.game.loading import game_of, only_transcript
from trashgolf.replay.canonical import as_seen
from trashgolf.replay.journal import Journal, file_journal, stream_journal
from trashgolf.stream import is_gzip
from trashgolf.system import shell_word
from trashgolf.text import printable
from trashgolf.typed.script import Script
from trashgolf_cli import output, saved_games, session
from trashgolf_cli.failures import Failure, reading
from trashgolf_cli.paths import STANDARD_STREAM, check_new, source_of
from trashgolf_cli.seating import HUMAN, Seat
from trashgolf_cli.terminal.prompt import Prompt
from trashgolf_cli.terminal.scorecard import game_scorecard
from trashgolf_cli.terminal.screen import Screen


class Manner(NamedTuple):
    """How to play. With no `script`, people type at the prompt."""

    script: Script | None
    auto: bool
    pace: float
    bot_timeout: float


class Sitting(ExitStack):
    """Holds the lock, the journal and the bots until it is left."""

    def __init__(self, out: str | None, force: bool) -> None:
        super().__init__()
        self._path = out
        self._force = force
        self._is_locked = False
        self._logged_before = 0

    def resume(self, path: str) -> Game:
        """Load the game. Unless it is to be copied, its file is locked first."""
        out = self._path
        is_file = path != STANDARD_STREAM and not is_device(path)
        if out is None or (is_file and os.path.exists(out) and os.path.samefile(path, out)):
            if not is_file or is_gzip(path):
                raise InvalidArgument(
                    f"{printable(path)} cannot be added to, as it is a gzip or a stream; "
                    "give --out FILE, and the game goes on in that copy"
                )
            self.enter_context(locked(path))
            self._path, self._is_locked = path, True
        with reading(path):
            transcript = only_transcript(source_of(path))
        self._logged_before = len(transcript.lines)
        return game_of(transcript)

    def play(self, game: Game, seats: Sequence[Seat], manner: Manner) -> None:
        humans = [index for index, seat in enumerate(seats) if seat.agent == HUMAN]
        others = [index for index in range(len(seats)) if index not in humans]
        with session.bots_muted():
            players = self.enter_context(
                opened([seats[i].agent for i in others], manner.bot_timeout)
            )
        is_typed = manner.script is None and bool(humans)
        if is_typed and self._path is None:
            self._path = saved_games.new_path(game.game)
        journal = self._open_journal(game)
        scripted = session.Scripted(game, humans, manner.script or Script(), manner.auto)
        people = Prompt(game, seats, humans, manner.pace) if is_typed else scripted
        try:
            session.play_on(game, dict(zip(others, players, strict=True)), people, journal)
        except BotError as error:
            raise Failure(error, advice=self._how_to_go_on(game, seats, again=True)) from None
        except KeyboardInterrupt:
            if self._is_saved:
                output.note("\nInterrupted. " + self._how_to_go_on(game, seats))
            raise
        scripted.refuse_leftovers()
        self._report(game, scripted, is_typed)
        if self._is_saved and not game.is_over and (is_typed or not output.wants_json()):
            output.note(self._how_to_go_on(game, seats))
        elif self._is_saved and is_typed:
            output.note(printable(f"To review it: trashgolf analyze {shell_word(str(self._path))}"))

    @property
    def _is_saved(self) -> bool:
        return self._path not in {None, STANDARD_STREAM} and not is_device(str(self._path))

    def _open_journal(self, game: Game) -> Journal | None:
        path = self._path
        if path is None:
            return None
        if path == STANDARD_STREAM:
            return stream_journal(output.claim_stdout(), "standard output", *internals(game))
        if not self._is_locked:
            if path.lower().endswith(".gz"):
                raise InvalidArgument(
                    "a game is written as it goes, which a gzip cannot be; end the name in .jsonl"
                )
            check_new(path, self._force)
            self.enter_context(locked(path))
            check_new(path, self._force)  # another writer may have made it meanwhile
        return self.enter_context(file_journal(path, *internals(game)))

    def _how_to_go_on(self, game: Game, seats: Sequence[Seat], again: bool = False) -> str:
        header, _ = internals(game)
        lines = []
        # The seed gives away every card, so it is kept from people who can still play on.
        if again and not (self._is_saved and any(seat.agent == HUMAN for seat in seats)):
            lines.append(f"To play that game again: {session.command_to_play(header, seats)}")
        if self._is_saved and not game.is_over:
            lines.append(f"To go on: {session.command_to_resume(str(self._path), header, seats)}")
        return "\n".join(lines)

    def _report(self, game: Game, scripted: session.Scripted, is_typed: bool) -> None:
        header, state = internals(game)
        seat = scripted.last_mover if game.player is None else game.player
        if output.wants_json():
            entries = state.entries(self._logged_before)
            seen = entries if seat is None else (as_seen(entry, seat) for entry in entries)
            output.say_json({**game.summary(), "events": [record_of(entry) for entry in seen]})
            return
        screen = Screen(output.results())
        if seat is not None and not is_typed:
            recent = [as_seen(e, seat) for e in state.entries(scripted.logged_before_last_move)]
            screen.story((e for e in recent if e[0] not in {"stop", "forfeit"}), game.players)
            if not game.is_over:
                screen.table(picture(header, state, Eyes(seat), recent), own_seat=seat)
                name = printable(game.players[seat])
                screen.wrapped(f"{name} to play; {describe_legal(state.legal)}")
        if game.is_over:
            screen.lines(game_scorecard(game, screen.width))
