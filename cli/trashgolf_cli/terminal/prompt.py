"""People playing at the prompt. It is all on standard error, and only what they may see."""

import sys
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

import trashgolf as tg
from trashgolf import render
from trashgolf._util import (
    printable,
    quote,
)
from trashgolf_cli.seats import HUMAN, Seat
from trashgolf_cli.terminal.advice import hint_lines
from trashgolf_cli.terminal.keyboard import forget_early_keys
from trashgolf_cli.terminal.keys import nearest, offer, read_line, spelled_out
from trashgolf_cli.terminal.scorecard import scorecard
from trashgolf_cli.terminal.screen import Screen

_WORDS = {
    "hint": "the best move, and why",
    "rules": "how to play this game",
    "score": "the scorecard so far",
    "table": "draw the table again",
    "fast": "switch the pauses between moves off or on",
    "stop": "end the game by agreement, once a round is scored",
    "resign": "give up the game",
    "quit": "leave; the game is saved, and you can go on later",
    "help": "this list",
}
_PLAY_ON = {"", "y", "yes"}
_PLAY_NO_MORE = {"n", "no"}


class Prompt:
    """`move` and `watch` return False to pause the game."""

    def __init__(
        self, game: tg.Game, seats: Sequence[Seat], humans: Sequence[int], pace: float
    ) -> None:
        self._game = game
        self._humans = humans
        self._pace = pace
        self._is_paced = pace > 0
        self._screen = Screen(sys.stderr)
        self._seat = humans[0]  # whose eyes the screen is: the person who acted last
        self._camera = render.Camera(game, render.Audience(self._seat))
        self._told = len(game.events)
        self._since_drawn: list[dict[str, Any]] = []
        self._introduce(seats)

    def move(self) -> bool:
        self._seat = self._game.player or 0
        view = self._game.view(self._seat)
        forget_early_keys()
        self._draw_table()
        self._since_drawn = []
        while True:
            self._screen.wrapped(offer(view, self._screen.symbols), style="bold")
            typed = self._ask(view, view.legal)
            if typed == "quit":
                return False
            if typed and not self._answered(typed, view) and self._attempt(typed):
                return True

    def watch(self) -> bool:
        events = self._game.events[self._told :]
        self._told += len(events)
        if events and getattr(events[0], "player", None) in self._humans:
            self._seat = events[0].player
        self._camera.audience = render.Audience(self._seat)
        ends_round = False
        for frame in self._camera.film(events):
            if ends_round:  # so this frame is the next round's deal
                if not self._plays_on():
                    return False
                if self._game.is_over:
                    return True
            self._show(frame)
            ends_round = bool(frame.working)
        return True

    def _introduce(self, seats: Sequence[Seat]) -> None:
        screen, game = self._screen, self._game
        screen.wrapped(render.opening_line(game.game, game.rules), style="bold")
        screen.wrapped(render.goal(game.rules))
        you = "you" if len(self._humans) == 1 else HUMAN
        who = (f"{seat.name} ({you if seat.agent == HUMAN else seat.word})" for seat in seats)
        screen.wrapped(printable(f"At the table: {', '.join(who)}."))
        screen.wrapped("Type a key in [brackets] and Enter; or rules, hint, help or quit.")
        screen.lines([""])
        for frame in deque(self._camera.film(game.events), maxlen=1):
            if frame.kind != "deal":
                screen.wrapped(f"Going on in round {game.round}.")
            screen.story(frame.records, game.players)

    def _show(self, frame: render.Frame) -> None:
        if frame.kind in {"stop", "forfeit"}:
            return  # the scorecard tells it
        self._screen.story(frame.records, self._game.players)
        self._since_drawn = [] if frame.kind == "deal" else [*self._since_drawn, *frame.records]
        if frame.working:
            self._screen.lines([""])
            self._screen.table(frame.scene, self._seat)
            self._screen.working(self._game.players, frame.working)
        elif (
            self._is_paced
            and frame.kind != "deal"
            and not self._awaits_a_person(frame.records[0]["player"])
        ):
            is_minor = frame.phase == "opening" or frame.kind == "draw"
            time.sleep(self._pace / 4 if is_minor else self._pace)

    def _awaits_a_person(self, mover: int) -> bool:
        """Whether a person's own move leads straight to a choice, which needs no pause first."""
        return (
            mover in self._humans
            and self._game.player in self._humans
            and len(self._game.legal_actions()) > 1
        )

    def _draw_table(self) -> None:
        scene = render.scene_of(self._game.view(self._seat), self._game.players, self._since_drawn)
        self._screen.lines([""])
        self._screen.table(scene, self._seat)

    def _plays_on(self) -> bool:
        """Ask between rounds. False means quit; a stop or a resignation ends the game itself."""
        forget_early_keys()
        self._show_scores()
        while True:
            question = "Play on? Yes [Enter], stop the game here [n], or quit for now [q]."
            self._screen.wrapped(question, style="bold")
            typed = self._ask(None, ["yes", "no"])
            if typed == "quit":
                return False
            if typed in _PLAY_ON:
                return True
            if typed in {"stop", "resign", *_PLAY_NO_MORE}:
                return self._attempt("resign" if typed == "resign" else "stop")
            if not self._answered(typed, None):
                self._screen.wrapped("That is not one of the answers.")

    def _ask(self, view: tg.View | None, choices: Sequence[str]) -> str:
        name = printable(self._game.players[self._seat])
        name = name.encode(sys.stderr.encoding, "backslashreplace").decode(sys.stderr.encoding)
        line = read_line(f"{name}> ", [*choices, *_WORDS])
        return "quit" if line is None else spelled_out(line, view)

    def _attempt(self, typed: str) -> bool:
        try:
            if typed == "stop":
                self._game.stop()
            elif typed == "resign":
                self._game.forfeit(self._seat)
            else:
                self._game.apply(typed)
        except tg.UnreadableAction:
            advice = nearest(typed, [*self._game.legal_actions(), *_WORDS])
            advice = advice or " Type one move at a time, or help."
            self._screen.wrapped(f"{quote(typed)} is not a move.{advice}", style="yellow")
            return False
        except tg.IllegalAction as error:
            # The legal moves are offered again on the next line.
            cause = render.with_labels(
                error.message.partition("; legal now")[0], self._screen.symbols
            )
            more = "; resign or quit instead" if typed == "stop" else ""
            self._screen.wrapped(f"{cause[0].upper()}{cause[1:]}{more}.", style="yellow")
            return False
        return True

    def _answered(self, typed: str, view: tg.View | None) -> bool:
        """Do what a word asks that leaves the game as it is. False if it is no such word."""
        screen = self._screen
        if typed == "help":
            self._show_help()
        elif typed == "rules":
            for paragraph in render.how_to_play(self._game.rules):
                screen.wrapped(paragraph, hanging=2)
        elif typed == "score":
            self._show_scores()
        elif typed == "hint":
            for line in (
                hint_lines(view) if view else ["There is no move to make until you play on."]
            ):
                screen.wrapped(line)
        elif typed == "table":
            self._draw_table()
        elif typed == "fast":
            self._is_paced = not self._is_paced
            screen.wrapped(f"Pauses are {'on' if self._is_paced and self._pace else 'off'}.")
        else:
            return False
        return True

    def _show_scores(self) -> None:
        game = self._game
        self._screen.lines(scorecard(game.players, game.scores, game.totals, self._screen.width))

    def _show_help(self) -> None:
        screen = self._screen
        screen.wrapped("Type a move by its key, as in d or 3, or in full, as in draw or place 3.")
        screen.lines(f"  {word:8}{meaning}" for word, meaning in _WORDS.items())
        legend = "A slot's number is under its card, and * marks what has just changed."
        if isinstance(self._game.rules, tg.GolfRules):
            legend += (
                ' A double border is a cancelled column, and "shows" adds up the face-up cards.'
            )
        screen.wrapped(legend)
