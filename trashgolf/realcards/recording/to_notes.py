"""`to_notes`, which converts any game to the notes that would record it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from trashgolf._util.streams import Source
from trashgolf._util.system import shell_quote
from trashgolf._util.wording import printable
from trashgolf.core.events import RECORD_KEYS, Entry
from trashgolf.errors import TrashgolfError
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, SeatLog, read_game
from trashgolf.game.viewpoints import viewpoint
from trashgolf.realcards.recording.notes import Note
from trashgolf.realcards.recording.recorder import Recorder
from trashgolf.realcards.recording.transcript import notes_by_round
from trashgolf.render.narration import MADE_UP_WARNING
from trashgolf.rules.house.registry import name_of
from trashgolf.table.script import Script, iter_moves


def to_notes(
    game: Game | SavedGame | Source, *, seat: int | str | None = None, reveal: bool = False
) -> str:
    """Return a game as notes, which a `Recorder` turns into the same game.

    `seat` and `reveal` are as for `viewpoint`, and a card that it hides is `?`. The first line is
    a comment with the command that records them.

    >>> game = tg.new_game("golf", players=["Ann", "Bob"], stack="Kh 5c", rules={"upcard": False})
    >>> game.apply("flip 1")
    >>> tg.to_notes(game).splitlines()[-1]
    'Ann: flip 1 Kh'
    """
    saved_game = read_game(game)
    is_old_recording = saved_game.game.recorded and not saved_game.game._header.recorded
    if is_old_recording and not isinstance(saved_game, SeatLog):
        saved_game = read_game(Recorder.resume(saved_game).dumps())  # without its invented suits
    game = saved_game.game
    names = [_name_in_notes(game.players, index) for index in range(len(game.players))]
    lines = [f"# {_record_command(game)}"]
    if game.made_up:
        lines.append(f"# Note: {MADE_UP_WARNING}.")
    for number, notes in enumerate(notes_by_round(_visible_entries(saved_game, seat, reveal)), 1):
        lines += ["", f"# Round {number}", *_turn_lines(notes, names)]
    return "".join(f"{line}\n" for line in lines)


def _visible_entries(saved_game: SavedGame, seat: int | str | None, reveal: bool) -> list[Entry]:
    game, chosen_viewpoint = saved_game.game, viewpoint(saved_game, seat, reveal=reveal)
    if isinstance(saved_game, SeatLog):
        records = saved_game.records[1:]
    elif chosen_viewpoint.sees_every_move:
        records = [event.to_dict() for event in game.events]
    else:
        records = game.seat_log(chosen_viewpoint.seat, since=1)
    return [
        tuple(map(record.get, RECORD_KEYS[record["type"]]))
        for record in records[: len(saved_game.lines)]
    ]


def _record_command(game: Game) -> str:
    """The command line that would record this game. Only a user's house rule has a dotted name."""
    needs_plugin = any("." in name_of(rule) for rule in game.rules.house)
    plugin_flag = " --plugin RULES.py" if needs_plugin else ""
    words = [
        f"trashgolf{plugin_flag} record",
        game.game,
        *(f"-p {shell_quote(name)}" for name in game.players),
    ]
    words += [f"-r {shell_quote(option)}" for option in game._header.changed_options()]
    tags = game.meta.items() if game.recorded else ()
    words += [f"--tag {shell_quote(f'{key}={text}')}" for key, text in tags]
    return printable(" ".join([*words, "--moves NOTES -o REPLAY"]))


def _name_in_notes(names: Sequence[str], seat: int) -> str:
    """The player's name, or the seat's number if notes with that name could not be read back."""
    for name in (names[seat], f"seat{seat}"):
        script = Script()
        with suppress(TrashgolfError):
            script.add_file(f"{name}: draw".encode())
            seats_read_back = [move.seat(names) for move in iter_moves(script)]
            if printable(name) == name and seats_read_back == [seat]:
                return name
    return str(seat)


def _turn_lines(notes: Sequence[Note], names: Sequence[str]) -> Iterator[str]:
    """Join the notes into one line for each turn."""
    line, turn_seat = "", None
    for note in notes:
        continues_turn = (
            note.kind in {"place", "discard", "flip", "pass"} and note.seat == turn_seat
        )
        if line and not continues_turn:
            yield line
        prefix = "" if note.seat is None else f"{names[note.seat]}: "
        line = f"{line}, {note}" if continues_turn else f"{prefix}{note}"
        turn_seat = None if note.kind in {"peek", "reveal"} else note.seat
    if line:
        yield line
