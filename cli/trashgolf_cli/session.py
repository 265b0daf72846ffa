"""The loop of `play`: who is asked for each move, and when it is written down."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, redirect_stdout
from typing import TextIO

from trashgolf.bots.seats import Player
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.game.game import Game, internals
from trashgolf.header import Header
from trashgolf.replay.journal import Journal
from trashgolf.replay.report import house_rules
from trashgolf.system import shell_word
from trashgolf.text import printable
from trashgolf.typed.script import Move, Script, apply_move
from trashgolf_cli import output
from trashgolf_cli.failures import Failure
from trashgolf_cli.paths import STANDARD_STREAM
from trashgolf_cli.seating import Seat


class People(ABC):
    """The human seats. `plays_forced` is whether their forced actions need no asking."""

    plays_forced: bool

    @abstractmethod
    def move(self) -> bool:
        """Make the move of the seat to act. False means that play pauses here."""

    @abstractmethod
    def watch(self) -> bool:
        """See what has just happened. False means that play pauses here."""


class Scripted(People):
    def __init__(self, game: Game, seats: Sequence[int], script: Script, auto: bool) -> None:
        self._game = game
        self._seats = seats
        self._script = script
        self.plays_forced = auto
        self.last_mover = seats[0] if seats else None
        self.logged_before_last_move = internals(game)[1].log_length()

    def move(self) -> bool:
        return self._play(self._next(wait=True))

    def watch(self) -> bool:
        return True

    def refuse_leftovers(self) -> None:
        if self._game.is_over:
            self._play(self._next(wait=False))

    def _next(self, wait: bool) -> Move | None:
        try:
            return self._script.next_move(wait)
        except InvalidInput as error:
            raise Failure(error, path=self._script.reading) from None

    def _play(self, move: Move | None) -> bool:
        if move is None:
            return False
        self.last_mover = self._game.player
        self.logged_before_last_move = internals(self._game)[1].log_length()
        try:
            apply_move(self._game, move.text, self._seats)
        except IllegalAction as error:
            raise Failure(error, path=move.source, line=move.line) from None
        return True


def play_on(
    game: Game, bots: Mapping[int, Player], people: People, journal: Journal | None
) -> None:
    """Play until the game ends or pauses. Each action is written before anyone is asked again."""

    def write(sync: bool) -> None:
        if journal:
            journal.catch_up(sync)

    for seat, player in bots.items():
        player.sit(game, seat)
    while (mover := game.player) is not None:
        legal = game.legal_actions()
        bot = bots.get(mover)
        if len(legal) == 1 and (bot or people.plays_forced):
            game.apply(legal[0])
        elif bot:
            with bots_muted():
                game.apply(bot.choose())
        elif not people.move():
            return
        write(sync=bot is None)
        if not people.watch():
            return
    write(sync=True)  # people may have stopped the game while they watched
    with bots_muted():
        for player in bots.values():
            player.leave()


def guard_output(out: str | None) -> None:
    """Keep bots off standard output, and errors too if the replay is to go there."""
    output.keep_stdout_for_results()
    if out == STANDARD_STREAM:
        output.claim_stdout()


def bots_muted() -> AbstractContextManager[TextIO]:
    """What a Python bot prints is not a result, so it goes to standard error."""
    return redirect_stdout(sys.stderr)


def command_to_play(header: Header, seats: Sequence[Seat]) -> str:
    """The command that deals this game again."""
    words = ["trashgolf play", header.game, "--seed", shell_word(header.seed)]
    words += [seat.as_option() for seat in seats]
    words += [f"-r {shell_word(rule)}" for rule in house_rules(header)]
    words += [f"--stack {shell_word(' '.join(cards))}" for cards in header.stack]
    return printable(" ".join(words))


def command_to_resume(path: str, header: Header, seats: Sequence[Seat]) -> str:
    needs_seats = not header.agents or any(":" in seat.agent for seat in seats)
    options = [Seat(None, seat.agent).as_option() for seat in seats] if needs_seats else []
    return printable(" ".join(["trashgolf play --resume", shell_word(path), *options]))
