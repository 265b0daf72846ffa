"""`Recorder`, which turns notes on a game with real cards into a replay."""

from collections import deque
from collections.abc import Iterable, Mapping
from itertools import chain, takewhile
from typing import Self

from attrs import evolve

from trashgolf._util.files import PathLike, locked_atomic_write
from trashgolf._util.streams import Source
from trashgolf._util.wording import join_words, printable
from trashgolf.core.actions import ACTION_KINDS
from trashgolf.core.events import Entry
from trashgolf.engine.match import Match
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.game.game import Game
from trashgolf.game.loading import SavedGame, read_game
from trashgolf.realcards.recording.notes import (
    MissingCard,
    Note,
    card_text,
    is_unnamed_peek,
    parse_note,
)
from trashgolf.realcards.recording.old_recordings import upgrade_recording
from trashgolf.realcards.recording.recording import Recording
from trashgolf.realcards.recording.transcript import notes_by_round
from trashgolf.replay.canonical import header_line
from trashgolf.replay.header import MAX_HEADER_BYTES, RECORDING_SEED, make_header
from trashgolf.rules.resolve import RulesLike, layered_rules
from trashgolf.table.script import Script, iter_moves

_MAX_UNDO = 200  # how many notes can be taken back
_SPARE_BYTES = 100  # reserved in the header for the stacks' keys and a larger `rounds`


class Recorder:
    """A recorder of notes on a game with real cards. The options are those of `new_game`.

    A note is a move followed by the card that it showed, or `upcard`, `peek`, `reveal`
    or `card` with cards. Suits are optional, and `?` is a card that nobody saw or remembers.

    >>> recorder = tg.Recorder("golf", players=["Ann", "Bob"])
    >>> recorder.add("upcard 4, Ann: flip 1 Kh, flip 2 5, Bob: flip 1 ?")
    >>> [layout[:2] for layout in recorder.game.view(None).layouts]
    [('Kh', '5?'), ('??', None)]
    >>> recorder.save("real.jsonl")
    >>> tg.Recorder.resume("real.jsonl").awaited
    ('move', 1)
    """

    _recording: Recording
    _undo_stack: deque[Recording]

    def __init__(
        self,
        game: str,
        *,
        players: int | Iterable[str] = 2,
        rules: RulesLike = None,
        meta: Mapping[str, str] | None = None,
    ) -> None:
        header = make_header(game, players=players, seed=RECORDING_SEED, rules=rules, meta=meta)
        agents = ("human",) * len(header.players)
        self._initialize(Recording.from_header(evolve(header, agents=agents, recorded=True)))

    @classmethod
    def resume(cls, source: SavedGame | Source) -> Self:
        """Continue recording the one game in a path, bytes or a binary file."""
        saved_game, recorder = read_game(source), cls.__new__(cls)
        if not saved_game.game.recorded:
            raise InvalidInput("this game was not recorded from real cards; resume it with play")
        header, match, record_count = (
            saved_game.game._header,
            saved_game.game._match,
            len(saved_game.lines),
        )
        if header.recorded:
            notes = [*chain(*notes_by_round(_entries_to_resume_from(match, record_count)))]
        else:  # an old recording, from before the header had that flag
            header, notes = upgrade_recording(header, match, record_count)
        recorder._initialize(
            Recording.from_header(evolve(header, stack=(), restack=(), recorded=True))
        )
        for note in notes:
            recorder._push_state(_apply_note(recorder._recording, note))
        return recorder

    def add(self, notes: str | Script) -> None:
        """Add notes from text or a `Script`. If one is refused, the earlier ones stay.

        Raises `IllegalAction`, or `InvalidInput`, whose `code` is `card` if a card must be named.
        """
        script = notes if isinstance(notes, Script) else Script()
        if not isinstance(notes, Script):
            script.add_text(notes)
        header = self._recording.header
        for move in iter_moves(script):
            note = parse_note(move, header.players, header.rules)
            if note.kind == "resign" and note.seat is not None:
                mover = self._recording.with_next_round_dealt().noted_round.round.mover
                move.check_turn(note.seat, mover, header.players)
            new_recording = _apply_note(self._recording, note)
            if new_recording.estimated_stack_bytes() > self._max_stack_bytes:
                raise InvalidInput("the replay's header has no room for more cards; stop the game")
            self._push_state(new_recording)

    def add_round(self) -> None:
        """Let a game that has played all its `rounds` go on for one more.

        >>> recorder = tg.Recorder("golf", rules={"max_turns": 1, "flips": 0, "upcard": False})
        >>> recorder.add("flip 1 K, P1: reveal 2 3 4 5 6 7, P0: reveal 8 9 10 J Q")
        >>> recorder.add_round()
        >>> recorder.game.round
        2
        """
        game, header = self.game, self._recording.header
        if not game.outcome or game.outcome.reason != "rounds":
            raise IllegalAction("a round can be added only when the game has played its last")
        rules = layered_rules(
            game.game, len(game.players), [game.rules, {"rounds": game.round + 1}]
        )
        self._push_state(evolve(self._recording, header=evolve(header, rules=rules)))

    def undo(self) -> None:
        """Take back the last note, or raise `IllegalAction` if there is none."""
        if not self._undo_stack:
            raise IllegalAction("cannot undo: there is no note to take back")
        self._recording = self._undo_stack.pop()

    @property
    def awaited(self) -> tuple[str, int | None] | None:
        """The next note's kind (`upcard`, `peek`, `reveal` or `move`) and seat; None at the end."""
        return self._recording.next_expected_note()

    @property
    def game(self) -> Game:
        """The game so far. A card that nobody has named is `??`, and a king with no suit `K?`."""
        return Game(*self._recording.build_header_and_match())

    def dumps(self) -> bytes:
        """Return the replay. It leaves out a deal that has no notes yet."""
        return self._recording.build_replay()

    def save(self, path: PathLike) -> None:
        """Write the replay as `Game.save` does."""
        replay = self.dumps()
        with locked_atomic_write(path) as file:
            file.write(replay)

    def _initialize(self, recording: Recording) -> None:
        self._recording, self._undo_stack = recording, deque(maxlen=_MAX_UNDO)
        self._max_stack_bytes = MAX_HEADER_BYTES - _SPARE_BYTES - len(header_line(recording.header))

    def _push_state(self, recording: Recording) -> None:
        self._undo_stack.append(self._recording)
        self._recording = recording


def _entries_to_resume_from(match: Match, record_count: int) -> list[Entry]:
    """The saved entries, and those the engine added up to the next deal, less unnamed peeks."""
    later_entries = takewhile(lambda entry: entry[0] != "deal", match.log().since(record_count))
    noted_entries = (entry for entry in later_entries if not is_unnamed_peek(entry))
    return [*match.log().between(0, record_count), *noted_entries]


def _apply_note(recording: Recording, note: Note) -> Recording:
    """Apply a note. If it is refused, try the other outcomes of an unknown discard in Trash.

    Only the next note shows whether that card skipped a turn or ended the round.
    """
    noted_round = recording.noted_round
    if note.kind in ACTION_KINDS and note.seat is None and noted_round.alternatives_that_skip():
        name = printable(recording.header.players[noted_round.round.mover])
        raise MissingCard(
            f"the unknown card that was discarded may have skipped {name}; put the player's name "
            "before this move, or first name that card, as in: card Q"
        )
    try:
        return recording.with_note(note)
    except (IllegalAction, InvalidInput) as error:
        if note.kind in {"stop", "resign", "card"}:
            raise
        note_error, accepted_recordings = error, []
    for alternative in noted_round.alternative_outcomes():
        try:
            accepted_recordings.append(evolve(recording, noted_round=alternative).with_note(note))
        except (IllegalAction, InvalidInput) as error:
            is_out_of_turn = isinstance(note_error, IllegalAction) and note_error.reason == "turn"
            note_error = error if is_out_of_turn else note_error
    if not accepted_recordings:
        raise note_error
    skip_ranks = [
        card_text(alternative.round.discard[-1])
        for alternative in noted_round.alternatives_that_skip()
    ]
    if len(accepted_recordings) > 1 and len(skip_ranks) > 1:
        raise MissingCard(
            "a turn was skipped, so the card that was discarded is "
            f"{join_words(skip_ranks, 'or')}; first name it, as in: card {skip_ranks[0]}"
        )
    return accepted_recordings[0]
