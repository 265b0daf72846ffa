"""The interactive prompt of `record`, which draws the table and asks for each move and card."""

import re
import sys
from collections import deque
from collections.abc import Callable

import trashgolf as tg
from trashgolf import render
from trashgolf._util import join_words, printable
from trashgolf_cli.terminal.hints import hint_lines
from trashgolf_cli.terminal.keyboard import read_line
from trashgolf_cli.terminal.legal_moves import UNKNOWN_CARD, describe_moves
from trashgolf_cli.terminal.screen import Screen
from trashgolf_cli.terminal.shortcuts import expand_shortcut

_COMMANDS = ("undo", "table", "score", "hint", "stop", "resign", "quit", "help")
_HELP = (
    "Type a move by its key, as in d or 3, and then the card when asked; or both, as in d 7. "
    "A card is K, 10, 7h or joker, and ? is one that you did not see or do not remember. "
    f"Or type {join_words(_COMMANDS, 'or')}."
)
_SHORTCUT_AND_CARD = re.compile(r"([pf]? ?[0-9]+|[a-z])(?: (.*))?")  # as in d, d 7 or p3 K
_MOVE_WITHOUT_CARD = re.compile(r"(?:.*: *)?(?:draw|take|(?:place|flip) *[0-9]+)")
# These are narrated, since the table does not show them well.
_NARRATED_EVENTS = {"out", "skip", "reshuffle", "stop", "forfeit"}


class _UserQuit(Exception):
    pass


class _QuestionCancelled(Exception):
    """Raised when undo, stop or resign cancels the current question."""


def take_notes(recorder: tg.Recorder, save: Callable[[], object]) -> None:
    screen = Screen(sys.stderr)
    screen.print_wrapped(_HELP)
    taker = _NoteTaker(recorder, screen)
    while True:
        try:
            taker.ask_next_question()
        except _UserQuit:
            return
        except _QuestionCancelled:
            pass
        except (tg.IllegalAction, tg.InvalidInput, tg.InvalidArgument) as error:
            taker.report_error(error)
        save()


class _NoteTaker:
    def __init__(self, recorder: tg.Recorder, screen: Screen) -> None:
        self._recorder, self._screen = recorder, screen
        self._narrated_event_count = len(recorder.game.events)
        self._event_count_at_last_table: int | None = None  # None until the table is drawn
        self._queued_moves: deque[str] = deque()  # the rest of a line with several moves

    def ask_next_question(self) -> None:
        """Ask for the note that the recorder awaits: the upcard, a peek, a reveal or a move."""
        game, awaited = self._recorder.game, self._recorder.awaited
        self._show_new_events(game)
        if awaited is None:
            self._ask_whether_to_finish(game)
            return
        kind, seat = awaited
        if seat is None:
            stop_offer = " Or stop the game here [stop]." if game.round > 1 else ""
            question = f"Round {game.round}: which card starts the discard pile?{stop_offer}"
            self._ask_cards(kind, question)
        elif kind == "peek":
            name = printable(game.players[seat])
            self._ask_cards(kind, f"Which cards did {name} peek at, in the order of their slots?")
        elif kind == "reveal":
            self._ask_reveal(game, seat)
        else:
            self._ask_move(game, seat)

    def _ask_whether_to_finish(self, game: tg.Game) -> None:
        """Ask before finishing, so that a mistake in the last answer can still be undone."""
        self._queued_moves.clear()
        noun = "hole" if game.game == "golf" else "round"
        can_go_on = game.outcome is not None and game.outcome.reason == "rounds"
        offer = f", play another {noun} [a]" if can_go_on else ""
        answer = self._read_answer(f"The game is over. Finish [Enter]{offer}, or undo.", "record")
        if answer in {"", "y", "yes"}:
            raise _UserQuit
        if can_go_on and answer in {"a", "another", f"another {noun}"}:
            self._recorder.add_round()
            self._narrated_event_count -= 1  # the game's end is no longer among its events

    def _ask_reveal(self, game: tg.Game, seat: int) -> None:
        """Ask for the seat's unknown cards that the score needs."""
        slots, layout_size = game.needed[seat], len(game.view(None).layouts[seat])

        def pad_to_whole_layout(cards: list[str]) -> list[str]:
            """Pad with ? to a full layout, because a shorter list may be ambiguous."""
            if len(cards) != len(slots):
                return cards
            card_by_slot = dict(zip(slots, cards, strict=True))
            return [card_by_slot.get(slot, "?") for slot in range(1, layout_size + 1)]

        self._show_table(only_if_changed=True)
        exit_command = "stop" if game.round > 1 else "quit"
        question = (
            f"The score needs {render.cards_needed_text(game.players, {seat: slots})}. "
            f"Name {'them in that order' if len(slots) > 1 else 'it'}, or else {exit_command}."
        )
        self._ask_cards("reveal", question, seat, pad_cards=pad_to_whole_layout)

    def report_error(self, error: tg.TrashgolfError) -> None:
        self._queued_moves.clear()
        # The error quotes the note, as in "seat0: draw X", but the user did not type its prefix.
        without_seat_prefix = re.sub(r'(?<=")seat[0-9]+: ', "", error.message)
        self._screen.print_refusal(without_seat_prefix)

    def _ask_move(self, game: tg.Game, seat: int) -> None:
        view, name = game.view(seat), printable(game.players[seat])
        if len(view.legal) == 1 and not self._queued_moves:
            move = view.legal[0]
            forced_text = f"{name} must {render.move_in_words(view, move)}."
            if self._try_add_note(_with_seat_prefix(seat, move)):
                self._screen.print_wrapped(forced_text)
                return
            if not view.held:
                self._show_turn(game, view)
            self._ask_cards(move, f"{forced_text} {_card_question(move)}", seat)
            return
        if not self._queued_moves:
            self._show_turn(game, view)
            self._queued_moves += _split_moves(
                self._read_answer(describe_moves(view, self._screen.use_symbols), name, view)
            )
        if self._queued_moves:
            note = _expand_note(self._queued_moves.popleft(), view)
            if view.held == UNKNOWN_CARD and _exposes_held_card(view, note):
                question = f"Which card did {name} lay down?"
                self._ask_cards("card", question, has_pending_move=True)
            if not self._try_add_note(_with_seat_prefix(seat, note)):
                self._ask_cards(note, _card_question(note), seat, has_pending_move=True)

    def _show_turn(self, game: tg.Game, view: tg.View) -> None:
        """Show the table. After an unknown discard, explain how to note a skipped turn."""
        self._show_table(only_if_changed=True)
        next_seat = (view.seat + 1) % len(game.players)
        if (
            not view.held
            and view.discard[-1:] == (UNKNOWN_CARD,)
            and self._is_acceptable_note(_with_seat_prefix(next_seat, "draw"))
        ):
            example = printable(f"{game.players[next_seat]}: draw 7")
            self._screen.print_wrapped(f"If this turn was skipped, say who played, as in {example}")

    def _is_acceptable_note(self, note: str) -> bool:
        try:
            if self._try_add_note(note):
                self._recorder.undo()
        except (tg.IllegalAction, tg.InvalidInput):
            return False
        return True

    def _try_add_note(self, note: str) -> bool:
        """Add the note. Return False if it is a legal move whose card must be named first."""
        try:
            self._recorder.add(note)
        except tg.InvalidInput as error:
            if error.code != "card" or not _MOVE_WITHOUT_CARD.fullmatch(note):
                raise
            return False
        return True

    def _ask_cards(
        self,
        note_start: str,
        question: str,
        seat: int | None = None,
        *,
        has_pending_move: bool = False,  # a move has been typed, and is noted only with its card
        pad_cards: Callable[[list[str]], list[str]] = lambda cards: cards,
    ) -> None:
        """Ask until the cards complete the note that `note_start` begins."""
        if self._queued_moves:
            self._queued_moves.clear()
            self._screen.print_wrapped("A card comes first, so the rest of that line is left out.")
        while True:
            text = self._read_answer(question, "card", has_pending_move=has_pending_move)
            # Someone who knows the notation may type the whole note, as in `Ann: draw 7` or `d 7`.
            player_name, colon, answer = text.rpartition(":")
            start_pattern = "draw|d" if note_start.endswith("draw") else re.escape(note_start)
            cards_text = re.sub(rf"^ ?({start_pattern}) ", "", answer)
            cards = cards_text.replace(",", " ").split()
            noted_cards = cards if player_name else pad_cards(cards)
            note = " ".join([f"{player_name}{colon}{note_start}", *noted_cards])
            try:
                if cards:
                    is_standalone_note = cards[0] in {"card", "resign"}
                    self._recorder.add(
                        text if is_standalone_note else _with_seat_prefix(seat, note)
                    )
                    return
            except tg.InvalidInput as error:
                self.report_error(error)

    def _read_answer(
        self,
        question: str,
        prompt_label: str,
        view: tg.View | None = None,
        has_pending_move: bool = False,
    ) -> str:
        while True:
            self._screen.print_wrapped(question, style="bold")
            text = read_line(f"{prompt_label}> ", [*_COMMANDS, *(view.legal if view else ())])
            if text is None or text == "exit":
                raise _UserQuit
            # Where a card is asked for, q is a queen and ? is a card that nobody remembers.
            asks_for_card = prompt_label == "card" and view is None
            command = text if asks_for_card else expand_shortcut(text, view)
            if command not in _COMMANDS:
                return text
            self._run_command(command, view, has_pending_move)

    def _run_command(self, command: str, view: tg.View | None, has_pending_move: bool) -> None:
        screen, game = self._screen, self._recorder.game
        if command == "quit":
            raise _UserQuit
        if command == "undo":
            if not has_pending_move:  # a move whose card is still awaited has not been noted
                self._undo()
            screen.print_wrapped("The last answer is taken back.")
            raise _QuestionCancelled
        if command in {"stop", "resign"}:
            self._recorder.add(command)
            raise _QuestionCancelled
        if command == "table":
            self._show_table(only_if_changed=False)
        elif command == "score":
            screen.print_scores(game)
        elif command == "hint":
            for line in hint_lines(view) if view else ["There is no move to choose now."]:
                screen.print_wrapped(line)
        else:
            screen.print_wrapped(_HELP)

    def _undo(self) -> None:
        """Go back past forced moves, or they would at once be made again."""
        self._recorder.undo()
        while self._next_move_is_automatic():
            self._recorder.undo()
        self._narrated_event_count = len(self._recorder.game.events)
        self._event_count_at_last_table = None

    def _next_move_is_automatic(self) -> bool:
        game, awaited = self._recorder.game, self._recorder.awaited
        awaited_kind, _seat = awaited or (None, None)
        if awaited_kind != "move":
            return False
        moves = game.legal_actions()
        if len(moves) > 1 or not self._try_add_note(_with_seat_prefix(game.player, moves[0])):
            return False
        self._recorder.undo()
        return True

    def _show_table(self, only_if_changed: bool) -> None:
        game = self._recorder.game
        if only_if_changed and self._event_count_at_last_table == len(game.events):
            return
        recent_records = []
        if self._event_count_at_last_table is not None:
            recent_records = game.seat_log(None, since=self._event_count_at_last_table + 1)
        self._event_count_at_last_table = len(game.events)
        self._screen.print_blank_line()
        self._screen.print_card_table(
            render.scene_of(game.view(game.player), game.players, recent_records), game.player
        )

    def _show_new_events(self, game: tg.Game) -> None:
        new_records = game.seat_log(None, since=self._narrated_event_count + 1)
        self._narrated_event_count = len(game.events)
        self._screen.print_narration(
            (record for record in new_records if record["type"] in _NARRATED_EVENTS), game.players
        )
        if any(record["type"] == "round_end" for record in new_records):
            frames = render.FrameBuilder(game, tg.Viewpoint()).frames(game.events)
            scored_frame = [frame for frame in frames if frame.working_by_seat][-1]
            self._screen.print_blank_line()
            self._screen.print_card_table(scored_frame.scene)
            self._screen.print_working(game.players, scored_frame.working_by_seat)


def _with_seat_prefix(seat: int | None, note: str) -> str:
    """Prefix the note with the seat that the prompt asked about, unless it names a player."""
    return note if seat is None or ":" in note else f"seat{seat}: {note}"


def _exposes_held_card(view: tg.View, note: str) -> bool:
    """Whether the noted move puts the held card face up on the table."""
    words = note.split()
    move = " ".join(words[:2])
    if move not in view.legal or render.traits(view.rules).has_ranked_slots:
        return False
    if move == "discard" or not render.traits(view.rules).hides_draws:
        return True
    slot = int(words[1])  # a card may be placed face down, unless it replaces a face-up one
    return view.layouts[view.seat][slot - 1] is not None


def _split_moves(line: str) -> list[str]:
    return [part.strip() for part in line.split(",") if part.strip()]


def _expand_note(text: str, view: tg.View) -> str:
    """Expand the shortcut at the start of the text, so that `d 7` becomes `draw 7`."""
    match = _SHORTCUT_AND_CARD.fullmatch(text)
    if not match:
        return text
    shortcut, card = match.groups(default="")
    return f"{expand_shortcut(shortcut, view)} {card}".strip()


def _card_question(move: str) -> str:
    return f"Which card was {'drawn' if move.endswith('draw') else 'there'}?"
