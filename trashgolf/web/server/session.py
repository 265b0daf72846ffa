"""`TableSession`, which holds a table's state and game, and saves them to its files."""

from contextlib import ExitStack
from pathlib import Path

import trashgolf as tg
from trashgolf import render
from trashgolf._util import atomic_write, printable, write_lock
from trashgolf.web.server.table_state import TableState


class TableSession:
    """A table's state and game. Call `save` after a change. Its files are locked until `close`.

    `last_scored_frame` is the table at the end of the last scored round. `last_move_event_index`
    is the index of the latest move's first event. `error_message` says why play cannot go on, if
    it cannot. `seat_messages` announce changes to the seats, and are not saved.
    """

    def __init__(self, path: Path, new_state: TableState | None = None) -> None:
        self._path, self.error_message = path, ""
        self.seat_messages: list[str] = []
        self._journal: tg.Journal | None = None
        self._game: tg.Game | None = None
        with ExitStack() as resources:
            resources.enter_context(write_lock(path))
            resources.callback(self._close_journal)
            self._saved_state_json = b"" if new_state else path.read_bytes()
            self.state = new_state or TableState.loads(self._saved_state_json)
            if self.state.game_number and not self.state.is_between_games:
                self._journal = tg.Journal.resume(self.replay_path(self.state.game_number))
                self._set_game(self._journal.game)
            self.state.check_against_game(self._game)
            self.save()
            self.close = resources.pop_all().close

    @property
    def game(self) -> tg.Game:
        if self._game is None:
            raise tg.IllegalAction("the cards have not been dealt")
        return self._game

    @property
    def phase(self) -> str:
        """`lobby`, `play`, `scored` while a finished round's scores are on show, or `over`."""
        if self._game is None:
            return "lobby"
        if self._game.is_over:
            return "over"
        return "scored" if self.is_showing_scores else "play"

    @property
    def is_showing_scores(self) -> bool:
        """Whether a round's scores are on show. They hide the next deal, even in a stopped game."""
        return len(self.game.scores) > self.state.dismissed_round_count

    @property
    def state_version(self) -> list[int]:
        """The game's number and its progress. Requests carry it, so that stale ones are refused."""
        progress = len(self._game.events) if self._game else len(self.state.seats)
        return [self.state.game_number, progress]

    @property
    def shows_peeked_cards(self) -> bool:
        """If players must remember their peeked cards, those show until all have had a turn."""
        game = self.game
        return not self.state.hides_peeked_cards or game.view(None).turns < len(game.players)

    @property
    def finished_game_count(self) -> int:
        is_under_way = self.phase in {"play", "scored"}
        return self.state.game_number - 1 if is_under_way else self.state.game_number

    def replay_path(self, game_number: int) -> Path:
        return self._path.with_name(f"{self._path.stem}-{game_number}.jsonl")

    def is_auto_played(self, view: tg.View) -> bool:
        """Whether the server plays this forced move. A person always starts their own turn."""
        is_forced = len(view.legal) == 1 and view.phase != "start"
        return is_forced and not self.state.people_make_forced_moves

    def apply_move(self, move: str, seat_index: int) -> None:
        game, seat = self.game, self.state.seats[seat_index]
        first_event_index = len(game.events)
        is_substitute_choice = seat.is_person and seat.bot_name and len(game.legal_actions()) > 1
        game.apply(move, player=seat_index)
        if is_substitute_choice:  # a bot chose for a person, so the review will leave it out
            indexes_by_game = self.state.substitute_action_indexes
            indexes = indexes_by_game.setdefault(str(self.state.game_number), [])
            indexes.append(game.action_count - 1)
        self.last_move_event_index, self.error_message = first_event_index, ""
        self._update_last_scored_frame()

    def deal(self) -> None:
        """Show the next round's deal if a round's scores are on show, or else start a new game."""
        if self.phase != "scored":
            self._start_new_game()
        self._dismiss_scores()

    def _start_new_game(self) -> None:
        self._set_game(self.state.deal_game())
        self.state.game_number += 1
        self.state.is_between_games = False
        # Forget each seat's earlier browsers, so that they cannot reclaim it in a later game.
        for seat in self.state.seats:
            seat.former_browser_ids.clear()

    def _dismiss_scores(self) -> None:
        self.state.dismissed_round_count, self.state.ready_seats = len(self.game.scores), []
        self.last_move_event_index = len(self.game.events)

    def deal_if_ready(self) -> None:
        if self.phase != "play" and self.state.ready_seats and not self.state.unready_seats():
            self.deal()

    def return_to_lobby(self) -> None:
        self._close_journal()
        self._journal = self._game = None
        self.state.is_between_games, self.state.ready_seats = True, []
        for seat in self.state.seats:
            if seat.is_person:
                seat.bot_name = None  # people get their seats back from substitute bots

    def transfer_waiting_seats(self) -> None:
        """Give each seat to the browser that waits for it, unless that would show a hidden card."""
        for seat_index, seat in enumerate(self.state.seats):
            old_id, new_id = seat.browser_id, seat.next_browser_id
            if old_id and new_id and not self._knows_hidden_cards(seat_index):
                seat.former_browser_ids.append(old_id)
                self.state.transfer_seat(seat, new_id)
                self.seat_messages.append(
                    f"{printable(seat.name)}'s seat has passed to another browser."
                )

    def _knows_hidden_cards(self, seat_index: int) -> bool:
        """Whether the seat has been sent a card that is still hidden from the others."""
        if self.phase != "play":  # while scores are shown, the next deal's peeks are not yet sent
            return False
        own_view, public_view = self.game.view(seat_index), self.game.view(None)
        return (own_view.held, own_view.known) != (public_view.held, public_view.known)

    def save(self) -> None:
        """Save the replay and then the state, so that the state never names a missing game."""
        if self._game:
            if not self._journal or self._journal.game is not self._game:
                self._close_journal()
                # An existing file with no moves is from a crash just after the deal.
                path = self.replay_path(self.state.game_number)
                self._journal = tg.Journal(self._game, path, overwrite=not _has_moves(path))
            if self._journal.written != len(self._game.events):
                self._journal.write()
        if (state_json := self.state.dumps()) != self._saved_state_json:
            with atomic_write(self._path) as file:
                file.write(state_json)
            self._saved_state_json = state_json

    def _set_game(self, game: tg.Game) -> None:
        self._game, self.last_move_event_index = game, len(game.events)
        self._frame_builder = render.FrameBuilder(game, tg.Viewpoint())
        self._fed_event_count = 0  # how many events the frame builder has been given
        self.last_scored_frame: render.Frame | None = None
        self._update_last_scored_frame()

    def _update_last_scored_frame(self) -> None:
        new_events = self.game.events[self._fed_event_count :]
        for frame in self._frame_builder.frames(new_events, only_scored=True):
            self.last_scored_frame = frame
        self._fed_event_count = len(self.game.events)

    def _close_journal(self) -> None:
        if self._journal:
            self._journal.close()


def _has_moves(path: Path) -> bool:
    return path.exists() and tg.load(path).action_count > 0
