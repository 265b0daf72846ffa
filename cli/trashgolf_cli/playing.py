"""One call of `play`, from a game in hand to its report."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, NamedTuple

import trashgolf as tg
from trashgolf import render
from trashgolf._util import (
    is_device,
    listed,
    printable,
)
from trashgolf_cli import output, printed_commands, saved_games
from trashgolf_cli.failures import Failure
from trashgolf_cli.paths import STANDARD_STREAM, check_new
from trashgolf_cli.seats import HUMAN, Seat

if TYPE_CHECKING:
    from trashgolf_cli.terminal.prompt import Prompt


class PlayOptions(NamedTuple):
    """With no `script`, people type at the prompt."""

    script: tg.Script | None
    seat: str | None
    auto: bool
    pace: float
    show_known: bool
    bot_timeout: float
    out: str | None
    force: bool


class Scripted:
    """The human seats, played from a script. `seat` is the word given to `--seat`, if any."""

    def __init__(
        self, game: tg.Game, humans: Sequence[int], script: tg.Script, seat: str | None
    ) -> None:
        self._game, self._humans, self._script = game, humans, script
        named = None if seat is None else tg.viewpoint(game, seat).seat
        self._word = None if seat is None else seat.strip().lower()
        self._author = None if self._word == "next" else named
        self.events_before_last_move = len(game.events)

    def viewpoint(self) -> tg.Viewpoint:
        """Who is shown the result of this call."""
        game, humans, last_mover = self._game, self._humans, self._script.last_seat
        if self._word not in {None, "next"}:
            return tg.Viewpoint(self._author)
        if not humans:
            return tg.viewpoint(game)
        if self._word == "next" and not game.is_over:
            return tg.Viewpoint(game.player)
        return tg.Viewpoint(humans[0] if len(humans) == 1 else last_mover)

    def move(self) -> bool:
        before = len(self._game.events)
        try:
            if has_moved := self._script.play_next(self._game, self._humans, seat=self._author):
                self.events_before_last_move = before
        except (tg.IllegalAction, tg.InvalidInput) as error:
            path, line = self._script.place
            raise Failure(self._without_secrets(error), path=path, line=line) from None
        return has_moved

    def _without_secrets(self, error: tg.TrashgolfError) -> tg.TrashgolfError:
        """In Trash, the legal moves tell the others which card is held."""
        view = self._game.view(None)
        holds_secret = view.phase == "chain" and view.held is None
        is_about_a_rule = isinstance(error, tg.IllegalAction) and error.reason == "rule"
        is_shown = self.viewpoint().sees(view.player) or self._author is not None
        if holds_secret and is_about_a_rule and not is_shown:
            return type(error)(
                "that move is not legal now; with --seat NAME its player is told why"
            )
        return error

    def watch(self) -> bool:
        return True


def play(
    game: tg.Game,
    seats: Sequence[Seat],
    given: PlayOptions,
    journal: tg.Journal | None,
    earlier_events: int,
) -> None:
    """`journal` is that of a file resumed in place. It had `earlier_events` before this call."""
    humans = [index for index, seat in enumerate(seats) if seat.agent == HUMAN]
    is_typed, path = given.script is None and bool(humans), given.out
    scripted = Scripted(game, humans, given.script or tg.Script(), given.seat)
    with ExitStack() as held:
        if is_typed and path is None:
            path = saved_games.new_path(game.game)
        if journal is None and path is not None:
            check_new(path, given.force)
            out = output.claim_stdout() if path == STANDARD_STREAM else path
            journal = held.enter_context(tg.Journal(game, out, overwrite=given.force))
        saved = None if path is None or path == STANDARD_STREAM or is_device(path) else path
        bots = [None if seat.agent == HUMAN else seat.agent for seat in seats]
        with output.bot_prints_to_stderr():
            table = tg.Table(
                game,
                bots,
                journal=journal,
                auto=given.auto,
                bot_timeout=given.bot_timeout,
            )
        held.enter_context(table)
        try:
            if is_typed:
                # The terminal is slow to load, and a script with --json never needs it.
                from trashgolf_cli.terminal.prompt import Prompt, PromptOptions  # noqa: PLC0415

                prompt_options = PromptOptions(
                    given.pace, given.show_known, not given.auto, can_undo=saved is not None
                )
                with closing(Prompt(game, table, seats, prompt_options)) as prompt:
                    _play_on(game, table, prompt, earlier_events)
            else:
                _play_on(game, table, scripted, earlier_events)
        except tg.BotError as error:
            # The seed gives away every card, so it is kept from people who can still play on.
            is_secret = bool(humans) and path is not None
            advice = [printed_commands.to_play_again(game, seats)] * (not is_secret)
            if saved and not game.is_over:
                advice.append(printed_commands.to_go_on(saved, game, seats))
            raise Failure(error, advice="\n".join(advice)) from None
        except KeyboardInterrupt:
            if saved and not game.is_over:
                output.note("\nInterrupted. " + printed_commands.to_go_on(saved, game, seats))
            raise
    if game.is_over:
        scripted.move()  # which refuses one that is left over
    _report(game, scripted, is_typed, earlier_events)
    if saved and not game.is_over and (is_typed or not output.wants_json()):
        output.note(printed_commands.to_go_on(saved, game, seats))
    elif saved and is_typed:
        output.note(printed_commands.to_review(saved))


def _play_on(
    game: tg.Game, table: tg.Table, people: "Prompt | Scripted", earlier_events: int
) -> None:
    """People pause play by returning False."""
    watches_stack = bool(game.stack) and not _is_past_the_stack(game, game.events[:earlier_events])
    while True:
        steps = table.steps()
        while True:
            with output.bot_prints_to_stderr():
                if next(steps, True):
                    break
            if not people.watch():
                return
            if watches_stack and _is_past_the_stack(game, game.events):
                output.note("note: the stack has run out, so cards now come from the shuffled pack")
                watches_stack = False
        if game.is_over or not people.move():
            return


def _is_past_the_stack(game: tg.Game, events: Sequence["tg.events.AnyEvent"]) -> bool:
    left = 0
    for event in events:
        if event.type == "deal":
            if event.round > len(game.stack):
                return True
            left = (
                len(game.stack[event.round - 1]) - sum(map(len, event.layouts)) - bool(event.upcard)
            )
        elif event.type == "draw" and (left := left - 1) < 0:
            return True
    return False


def _report(game: tg.Game, scripted: Scripted, is_typed: bool, earlier_events: int) -> None:
    shown = scripted.viewpoint()
    if output.wants_json():
        if shown.sees_every_move:
            events = [event.to_dict() for event in game.events[earlier_events:]]
        else:
            events = game.seat_log(shown.seat, since=earlier_events + 1)
        output.say_json({**game.summary(shown.seat), "events": events})
        return
    from trashgolf_cli.terminal.scorecard import game_scorecard  # noqa: PLC0415
    from trashgolf_cli.terminal.screen import Screen  # noqa: PLC0415

    screen = Screen(output.results())
    if not shown.sees_every_move and not is_typed:
        recent = game.seat_log(shown.seat, since=scripted.events_before_last_move + 1)
        screen.narrate((r for r in recent if r["type"] not in {"stop", "forfeit"}), game.players)
        if game.player is not None:
            view = game.view(shown.seat)
            screen.table(render.scene_of(view, game.players, recent), own_seat=shown.seat)
            legal = f"; legal now: {listed(view.legal, 'or')}" if view.legal else "."
            screen.wrapped(f"{printable(game.players[game.player])} to play{legal}")
    if game.is_over:
        screen.lines(game_scorecard(game, screen.width))
