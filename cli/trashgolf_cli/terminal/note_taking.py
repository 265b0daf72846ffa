"""`record` at the prompt: it draws the table, and asks for each move and each card."""

import sys
from collections.abc import Callable

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf_cli.terminal.advice import hint_lines
from trashgolf_cli.terminal.keys import offer, read_line, spelled_out
from trashgolf_cli.terminal.screen import Screen

_HELP = (
    "Type a move by its key, as in d or 3, and then the card when asked; or both, as in d 7. "
    "A card is K, 10, 7h or joker, and ? is one that nobody remembers. Suits that you leave out "
    "are made up. Or type undo, hint, stop, resign or quit."
)


class _Leaving(Exception):
    """The person typed `undo` or `quit` in answer to a question."""


def take_notes(recorder: tg.Recorder, save: Callable[[], object]) -> None:
    screen = Screen(sys.stderr)
    screen.wrapped(_HELP)
    taker = _NoteTaker(recorder, screen)
    while awaited := recorder.awaited:
        try:
            taker.ask(*awaited)
        except _Leaving as leaving:
            if str(leaving) == "quit":
                return
        except (tg.IllegalAction, tg.InvalidInput) as error:
            cause = error.message.partition("; legal now")[0]
            screen.wrapped(f"{cause[0].upper()}{cause[1:]}.", style="yellow")
        save()


class _NoteTaker:
    def __init__(self, recorder: tg.Recorder, screen: Screen) -> None:
        self._recorder, self._screen = recorder, screen
        self._told = 0  # the events that the last picture showed
        self._is_unsure = False  # after a ?, a move is forced only by a card that was made up
        self._unasked: list[int] = []  # how many notes followed each answer by themselves

    def ask(self, kind: str, seat: int | None) -> None:
        game = self._recorder.game
        name = "" if seat is None else printable(game.players[seat])
        self._show_scored_round(game)
        if kind == "move":
            self._ask_move(game, name)
            return
        questions = {
            "upcard": f"Round {game.round}: which card is turned up?",
            "peek": f"Which cards did {name} peek at, in the order of their slots?",
            "reveal": f"Which face-down cards does {name} turn up, in the order of their slots?",
        }
        self._add(f"{kind} {self._answer(questions[kind]).replace(',', ' ')}")

    def _ask_move(self, game: tg.Game, name: str) -> None:
        view = game.view(game.player)
        if len(view.legal) == 1 and not self._is_unsure:
            words = render.move_in_words(view, view.legal[0])
            self._move(view.legal[0], f"{name} must {words}.", is_forced=True)
            return
        recent = game.seat_log(None, since=self._told + 1)
        self._screen.lines([""])
        self._screen.table(render.scene_of(view, game.players, recent), view.seat)
        self._told = len(game.events)
        question = (
            "What happened next?"
            if self._is_unsure and len(view.legal) == 1
            else offer(view, self._screen.symbols)
        )
        typed = self._answer(f"{name}: {question}", view)
        key, _, rest = typed.partition(" ")
        is_short = len(key) < 3 or key[-1].isdigit()
        if typed:
            self._move(
                f"{spelled_out(key, view)} {rest}" if is_short else typed, "", is_forced=False
            )

    def _move(self, note: str, preface: str, is_forced: bool) -> None:
        try:
            self._add(note, is_forced)
            self._screen.lines([preface] * bool(preface))
        except tg.InvalidInput as error:
            if error.code != "card" or "," in note:
                raise
            what = "drawn" if note.startswith("draw") else "there"
            self._add(f"{note} {self._answer(f'{preface} Which card was {what}?'.strip())}")

    def _add(self, note: str, is_forced: bool = False) -> None:
        self._recorder.add(note)
        self._is_unsure = note.rstrip().endswith("?") or (
            self._is_unsure and note.startswith("disc")
        )
        if is_forced and self._unasked:
            self._unasked[-1] += 1
        else:
            self._unasked.append(0)

    def _answer(self, question: str, view: tg.View | None = None) -> str:
        while True:
            self._screen.wrapped(question, style="bold")
            typed = read_line("> ", ["undo", "hint", "help", "quit", *(view.legal if view else ())])
            if typed is None or typed in {"quit", "exit"} or (typed == "q" and view):
                raise _Leaving("quit")
            if typed == "undo":
                for _ in range(1 + (self._unasked.pop() if self._unasked else 0)):
                    self._recorder.undo()
                self._screen.wrapped("The last answer is taken back.")
                raise _Leaving("undo")
            if typed not in {"help", "hint"}:
                return typed
            for line in hint_lines(view) if view and typed == "hint" else [_HELP]:
                self._screen.wrapped(line)

    def _show_scored_round(self, game: tg.Game) -> None:
        if any(event.type == "round_end" for event in game.events[self._told :]):
            frames = render.Camera(game, render.Audience()).film(game.events)
            last = [frame for frame in frames if frame.working][-1]
            self._screen.working(game.players, last.working)
            self._told = len(game.events)
