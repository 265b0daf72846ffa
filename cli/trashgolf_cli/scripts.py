"""Scripts: reading one from `--moves`, `-m` or standard input, and playing its moves."""

import sys
from collections.abc import Sequence

import trashgolf as tg
from trashgolf._util import is_terminal
from trashgolf_cli.failures import Failure, errors_located_in
from trashgolf_cli.paths import STANDARD_STREAM, input_source

_NEXT_PLAYER = "next"  # `--seat next` shows the view of whoever is to move


def read_script(
    paths: Sequence[str], moves: Sequence[str] | None, stdin_is_taken: bool
) -> tg.Script | None:
    """Read the script, or return None if the moves are to be typed at a prompt."""
    script = tg.Script()
    for path in paths:
        with errors_located_in(path):
            script.add_file(input_source(path), path)
    for number, text in enumerate(moves or (), 1):
        script.add_text(text, f"-m number {number}" if len(moves or ()) > 1 else "-m")
    if not paths and moves is None and not stdin_is_taken:
        if is_terminal(sys.stdin):
            return None
        script.add_stream(sys.stdin.buffer, STANDARD_STREAM)
    return script


class ScriptedPlayers:
    """The human seats, played from a script. `seat_argument` is what `--seat` was given."""

    def __init__(
        self,
        game: tg.Game,
        human_seats: Sequence[int],
        script: tg.Script,
        seat_argument: str | None,
    ) -> None:
        self._game, self._human_seats, self._script = game, human_seats, script
        named_seat = None if seat_argument is None else tg.viewpoint(game, seat_argument).seat
        self._seat_argument = None if seat_argument is None else seat_argument.strip().lower()
        # `--seat next` follows the mover, so it fixes no seat.
        self._fixed_seat = None if self._seat_argument == _NEXT_PLAYER else named_seat
        self.event_count_before_last_move = len(game.events)

    def viewpoint(self) -> tg.Viewpoint:
        """The viewpoint from which the command's output is shown."""
        game, human_seats, last_mover = self._game, self._human_seats, self._script.last_seat
        if self._seat_argument not in {None, _NEXT_PLAYER}:
            return tg.Viewpoint(self._fixed_seat)
        if not human_seats:
            return tg.viewpoint(game)
        if self._seat_argument == _NEXT_PLAYER and not game.is_over:
            return tg.Viewpoint(game.player)
        return tg.Viewpoint(human_seats[0] if len(human_seats) == 1 else last_mover)

    def play_move(self) -> bool:
        """Play the script's next move. Return False if it has none."""
        event_count = len(self._game.events)
        try:
            if has_moved := self._script.play_next(
                self._game, self._human_seats, seat=self._fixed_seat
            ):
                self.event_count_before_last_move = event_count
        except (tg.IllegalAction, tg.InvalidInput) as error:
            path, line_number = self._script.place
            raise Failure(self._without_secrets(error), path=path, line=line_number) from None
        return has_moved

    def _without_secrets(self, error: tg.TrashgolfError) -> tg.TrashgolfError:
        """Hide why a move in Trash is illegal, if the reason would give away the held card."""
        view = self._game.view(None)
        is_placing_in_trash = view.phase == "chain"
        is_held_card_hidden = is_placing_in_trash and view.held is None
        breaks_a_rule = isinstance(error, tg.IllegalAction) and error.reason == "rule"
        viewer_may_see_card = self.viewpoint().sees(view.player) or self._fixed_seat is not None
        if is_held_card_hidden and breaks_a_rule and not viewer_may_see_card:
            return type(error)(
                "that move is not legal now; with --seat NAME its player is told why"
            )
        return error

    def show_new_events(self) -> bool:
        """Return True to play on. Unlike the prompt, a script shows nothing until its end."""
        return True
