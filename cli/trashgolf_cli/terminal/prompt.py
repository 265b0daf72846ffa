"""The interactive prompt of `play`. It writes to standard error, and shows no hidden card."""

import re
import sys
import time
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable, quote
from trashgolf_cli.seating import HUMAN, SeatSpec
from trashgolf_cli.terminal.hints import hint_lines
from trashgolf_cli.terminal.instructions import COMMANDS, print_help, print_introduction
from trashgolf_cli.terminal.keyboard import discard_typed_ahead, read_line
from trashgolf_cli.terminal.legal_moves import describe_moves
from trashgolf_cli.terminal.screen import PrivateScreen, Screen
from trashgolf_cli.terminal.shortcuts import expand_shortcut, typo_suggestion

_YES_ANSWERS = {"", "y", "yes"}
_NO_ANSWERS = {"n", "no"}


class PromptOptions(NamedTuple):
    """The prompt's settings."""

    pace_seconds: float  # the seconds to pause after a bot's action
    show_known: bool  # keep showing the face-down cards that a player has seen
    asks_for_forced_moves: bool  # people make their forced moves too
    can_undo: bool


class _QuestionCancelled(Exception):
    """Raised when an undo or a quit cancels the current question."""

    def __init__(self, should_continue: bool) -> None:
        self.should_continue = should_continue


class Prompt:
    """The human seats, played at the prompt.

    Methods that may wait for an answer return False if the person quits. The `_try_` methods
    instead return whether they acted.
    """

    def __init__(
        self, game: tg.Game, table: tg.Table, seat_specs: Sequence[SeatSpec], options: PromptOptions
    ) -> None:
        self._game, self._table, self._options = game, table, options
        self._human_seats = [
            seat for seat, seat_spec in enumerate(seat_specs) if seat_spec.agent == HUMAN
        ]
        self._pauses_are_on = options.pace_seconds > 0
        self._screen = Screen(sys.stderr)
        self._private_screen = PrivateScreen(self._screen)
        # Only peeked cards and those placed face down are still secret after a turn.
        has_secrets = render.traits(game.rules).peek_count or render.traits(game.rules).hides_draws
        self._must_pass_keyboard = bool(has_secrets) and len(self._human_seats) > 1
        self._current_seat = self._human_seats[0]  # the person who acted last
        self._frame_builder = render.FrameBuilder(game, self._viewpoint(), options.show_known)
        self._narrated_event_count = len(game.events)
        self._event_count_at_last_table = 0
        self._seat_specs_to_introduce: Sequence[SeatSpec] | None = (
            seat_specs  # None once introduced
        )

    def close(self) -> None:
        self._private_screen.close()

    def play_move(self) -> bool:
        try:
            return self._play_move()
        except _QuestionCancelled as cancelled:
            return cancelled.should_continue

    def show_new_events(self) -> bool:
        try:
            return self._show_new_events()
        except _QuestionCancelled as cancelled:
            return cancelled.should_continue

    def _play_move(self) -> bool:
        self._current_seat = self._game.player or 0
        view = self._game.view(self._current_seat)
        if self._must_pass_keyboard and self._private_screen.seat is None:
            if not self._open_private_screen(self._current_seat):
                return False
            self._screen.print_narration(
                self._game.seat_log(None, since=self._event_count_at_last_table + 1),
                self._game.players,
            )
        discard_typed_ahead()
        self._show_table()
        while True:
            self._screen.print_wrapped(
                describe_moves(view, self._screen.use_symbols, self._options.asks_for_forced_moves),
                style="bold",
            )
            answer = self._read_answer(view, view.legal)
            if answer == "quit":
                return False
            if answer and not self._try_info_command(answer, view):
                event_count = len(self._game.events)
                if self._try_game_command(answer):
                    self._event_count_at_last_table = min(event_count, len(self._game.events))
                    return True

    def _show_new_events(self) -> bool:
        if self._seat_specs_to_introduce:
            return self._introduce()
        if self._private_screen.seat is not None and self._is_mid_turn():
            return True  # the others are told once the turn is over
        self._private_screen.close()
        events = self._game.events[self._narrated_event_count :]
        self._narrated_event_count += len(events)
        if events and (mover := getattr(events[0], "player", -1)) in self._human_seats:
            self._current_seat = mover
        self._frame_builder.viewpoint = self._viewpoint()
        for frame in self._frame_builder.frames(events):
            if frame.record_type == "deal" and self._human_seats:
                if not self._ask_to_play_on():
                    return False
                was_deal_undone = self._game.round < frame.scene.round_number
                if self._game.is_over or was_deal_undone:
                    return True
            if not self._show_frame(frame):
                return False
        return True

    def _viewpoint(self) -> tg.Viewpoint:
        return tg.Viewpoint(None if self._must_pass_keyboard else self._current_seat)

    def _is_mid_turn(self) -> bool:
        game = self._game
        is_same_round = all(
            event.type != "deal" for event in game.events[self._narrated_event_count :]
        )
        is_same_player = game.player == self._current_seat
        return is_same_round and is_same_player and game.view(None).phase != "start"

    def _introduce(self) -> bool:
        screen, game = self._screen, self._game
        print_introduction(screen, game, self._seat_specs_to_introduce or ())
        self._seat_specs_to_introduce = None
        (frame,) = deque(self._frame_builder.frames(game.events), maxlen=1)  # the last one
        if frame.record_type == "deal":
            return self._show_frame(frame)
        screen.print_wrapped(f"Going on in round {game.round}.")
        screen.print_narration(frame.records, game.players)
        self._event_count_at_last_table = self._narrated_event_count
        return True

    def _show_frame(self, frame: render.Frame) -> bool:
        if frame.record_type == "deal":
            self._event_count_at_last_table = self._narrated_event_count
            records = self._game.seat_log(
                None, since=self._narrated_event_count + 1 - len(frame.records)
            )
            self._screen.print_narration(records, self._game.players)
            has_peeks = len(records) > 1  # they follow the deal's own record
            return not has_peeks or all(map(self._show_peeked_cards, self._human_seats))
        if frame.record_type in {"stop", "forfeit"}:
            return True  # the scorecard reports it
        self._screen.print_narration(frame.records, self._game.players)
        if frame.working_by_seat:
            self._screen.print_blank_line()
            self._screen.print_card_table(frame.scene, self._current_seat)
            self._screen.print_working(self._game.players, frame.working_by_seat)
        elif self._pauses_are_on and not self._leads_straight_to_choice(frame.records[0]["player"]):
            is_minor_move = frame.phase == "opening" or frame.record_type == "draw"
            time.sleep(
                self._options.pace_seconds / 4 if is_minor_move else self._options.pace_seconds
            )
        return True

    def _show_peeked_cards(self, seat: int) -> bool:
        """Show a person their peeked cards once. They must remember them afterwards."""
        if self._options.show_known and not self._must_pass_keyboard:
            return True
        self._current_seat = seat
        if not self._open_private_screen(seat):
            return False
        game = self._game
        peek_records = game.seat_log(seat, since=self._narrated_event_count + 1 - len(game.players))
        self._screen.print_narration([peek_records[seat]], game.players)
        self._screen.print_card_table(render.scene_of(game.view(seat), game.players), seat)
        should_continue = self._wait_for_enter(
            "Remember your cards, then press [Enter] to hide them."
        )
        self._private_screen.close()
        return should_continue

    def _open_private_screen(self, seat: int) -> bool:
        name = printable(self._game.players[seat])
        instruction = f"Pass to {name}. Press [Enter] when nobody else can see."
        if not self._must_pass_keyboard:
            instruction = "Press [Enter] to peek."
        if not self._wait_for_enter(instruction):
            return False
        self._private_screen.open(seat)
        return True

    def _wait_for_enter(self, instruction: str) -> bool:
        discard_typed_ahead()
        while True:
            self._screen.print_wrapped(instruction, style="bold")
            answer = self._read_answer(None, [])
            # If these commands counted as Enter, they would show the next player's cards.
            if answer == "undo":
                if self._try_undo():
                    raise _QuestionCancelled(should_continue=True)
            elif answer in {"stop", "resign"}:
                self._screen.print_wrapped(f"Type {answer} when you are asked for a move.")
            elif not self._try_info_command(answer, None):
                return answer != "quit"

    def _leads_straight_to_choice(self, mover: int) -> bool:
        """Whether a person has just moved, and a person is now to be asked for a move."""
        return (
            mover in self._human_seats
            and self._game.player in self._human_seats
            and (len(self._game.legal_actions()) > 1 or self._options.asks_for_forced_moves)
        )

    def _show_table(self) -> None:
        game = self._game
        is_public = self._must_pass_keyboard and self._private_screen.seat is None
        view = game.view(None if is_public else self._current_seat)
        records = game.seat_log(None, since=self._event_count_at_last_table + 1)
        self._screen.print_blank_line()
        self._screen.print_card_table(
            render.scene_of(view, game.players, records, show_known=self._options.show_known),
            self._current_seat,
        )

    def _ask_to_play_on(self) -> bool:
        """Ask between rounds. False means quit; a stop or a resignation ends the game itself."""
        discard_typed_ahead()
        self._screen.print_scores(self._game)
        while True:
            question = "Play on? Yes [Enter], stop the game here [n], or quit for now [q]."
            self._screen.print_wrapped(question, style="bold")
            answer = self._read_answer(None, ["yes", "no"])
            if answer == "quit":
                return False
            if answer in _YES_ANSWERS:
                return True
            if answer in {"stop", "resign", "undo", *_NO_ANSWERS}:
                if self._try_game_command("stop" if answer in _NO_ANSWERS else answer):
                    return True
            elif not self._try_info_command(answer, None):
                self._screen.print_wrapped("That is not one of the answers.")

    def _read_answer(self, view: tg.View | None, completions: Sequence[str]) -> str:
        name = printable(self._game.players[self._current_seat])
        line = read_line(f"{name}> ", [*completions, *COMMANDS])
        return "quit" if line is None else expand_shortcut(line, view)

    def _try_game_command(self, answer: str) -> bool:
        """Make a move, or undo, stop or resign. Return whether that was done."""
        if answer in {"undo", "resign"}:
            return self._try_undo() if answer == "undo" else self._try_resign()
        try:
            if answer == "stop":
                self._game.stop()
            else:
                self._game.apply(answer)
        except tg.UnreadableAction:
            advice = typo_suggestion(answer, [*self._game.legal_actions(), *COMMANDS])
            advice = advice or " Type one move at a time, or help."
            self._screen.print_wrapped(f"{quote(answer)} is not a move.{advice}", style="yellow")
            return False
        except tg.IllegalAction as error:
            self._explain_refusal(answer, error)
            return False
        return True

    def _explain_refusal(self, answer: str, error: tg.IllegalAction) -> None:
        screen, view = self._screen, self._game.view(self._current_seat)
        if answer == "stop":
            screen.print_refusal(error.message, advice="; resign or quit instead")
        elif explanation := render.explain_illegal_move(view, tg.Action(answer)):
            screen.print_wrapped(explanation, style="yellow")
        else:
            screen.print_refusal(_with_card_labels(error.message, screen.use_symbols))

    def _try_undo(self) -> bool:
        game, options = self._game, self._options
        message = None
        if options.can_undo:
            message = _take_back(game, self._human_seats, options.asks_for_forced_moves)
        if message is None:
            reason = (
                "nobody has made a choice yet" if options.can_undo else "the replay is streamed"
            )
            self._screen.print_wrapped(f"Cannot undo: {reason}.", style="yellow")
            return False
        self._private_screen.close()
        self._screen.print_wrapped(message)
        self._frame_builder = render.FrameBuilder(game, self._viewpoint(), options.show_known)
        self._narrated_event_count = len(game.events)
        deque(self._frame_builder.frames(game.events), maxlen=0)  # bring the builder up to date
        self._event_count_at_last_table = self._narrated_event_count
        return True

    def _try_resign(self) -> bool:
        """Confirm a resignation. With over two players, a bot can take the seat instead."""
        name = printable(self._game.players[self._current_seat])
        has_over_two_players = len(self._game.players) > 2
        bot_offer = "let a bot finish the seat [b], " if has_over_two_players else ""
        question = f"Resign as {name} and end the game [y], {bot_offer}or play on [Enter]?"
        self._screen.print_wrapped(question, style="bold")
        answer = self._read_answer(None, ["yes", "no"])
        if answer == "quit":
            raise _QuestionCancelled(should_continue=False)
        if answer in {"y", "yes"}:
            self._game.forfeit(self._current_seat)
        elif answer in {"b", "bot"} and has_over_two_players:
            self._private_screen.close()
            self._table.hand_over(self._current_seat, "expert")
            self._screen.print_wrapped(f"The expert plays for {name} until you leave this game.")
            self._human_seats.remove(self._current_seat)
            self._current_seat = next(iter(self._human_seats), self._current_seat)
        else:
            return False
        return True

    def _try_info_command(self, answer: str, view: tg.View | None) -> bool:
        """Run a command that does not change the game. Return False if `answer` is not one."""
        screen = self._screen
        if answer == "help":
            print_help(screen, self._game.rules, self._options.show_known)
        elif answer == "rules":
            for paragraph in render.rulebook_for(self._game.rules).paragraphs:
                screen.print_wrapped(paragraph, hanging_indent=2)
        elif answer == "score":
            self._screen.print_scores(self._game)
        elif answer == "hint":
            for line in hint_lines(view) if view else ["There is no move to make yet."]:
                screen.print_wrapped(line)
        elif answer == "table":
            self._show_table()
        elif answer == "fast":
            self._pauses_are_on = not self._pauses_are_on
            will_pause = self._pauses_are_on and self._options.pace_seconds
            screen.print_wrapped(f"Pauses are {'on' if will_pause else 'off'}.")
        else:
            return False
        return True


def _take_back(game: tg.Game, human_seats: Iterable[int], include_forced: bool) -> str | None:
    """Undo a person's last choice. Return the message to show, or None if there was no choice."""
    before_undo = game.copy()
    try:
        move = game.take_back(*human_seats, forced=include_forced)
    except tg.IllegalAction:
        return None
    earlier_view = game.view(game.player)
    has_seen_new_card = before_undo.view(game.player).unseen != earlier_view.unseen or any(
        event.type in {"draw", "deal"} for event in before_undo.events[len(game.events) :]
    )
    message = f"Back to before {printable(game.players[earlier_view.seat])}'s move: {move}."
    if has_seen_new_card:
        message += " A card has been seen since then, and the hidden cards stay where they were."
    return message


def _with_card_labels(sentence: str, use_symbols: bool) -> str:
    """The sentence with each card in it written as people write it."""
    return re.sub(
        r"\b[2-9TJQKA][cdhs]\b", lambda match: render.card_label(match[0], use_symbols), sentence
    )
