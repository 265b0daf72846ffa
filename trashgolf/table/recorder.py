"""`Recorder`: from notes on a game with real cards to an ordinary replay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import orjson
from attrs import evolve

from trashgolf._util.files import PathLike, saving
from trashgolf._util.streams import Source
from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import counted, printable
from trashgolf.core.actions import KINDS
from trashgolf.core.cards import RANK_OF
from trashgolf.core.events import Entry, Event
from trashgolf.engine.match import Match
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.game.game import Game
from trashgolf.game.loading import read_game
from trashgolf.replay.header import MAX_TAG_TEXT, RECORDING_SEED, Header, make_header
from trashgolf.rules.resolve import RulesLike
from trashgolf.table.arranging import Spot
from trashgolf.table.noted_round import NotedRound
from trashgolf.table.notes import FORGOTTEN, Note, read_note
from trashgolf.table.script import Script, moves_in

_MOST_UNDONE = 200  # notes that can be taken back
_MADE_UP = "made_up"
_TO_RESUME = "to_resume"  # tags with what an unfinished replay's records cannot say


class MissingCard(InvalidInput):
    code = "card"


class _State(NamedTuple):
    """`told` has the kinds and seats of the notes in this round that were no moves.

    `waiting` has the notes since a reveal whose cards have not been named yet.
    """

    rounds: tuple[NotedRound, ...]
    told: frozenset[tuple[str, int | None]] = frozenset()
    waiting: tuple[Note, ...] = ()
    ending: Entry | None = None


class Recorder:
    """Turns notes on a game with real cards into a replay. The options are those of `new_game`.

    A note is a move followed by the card that it brought to light, or `upcard`, `peek` or
    `reveal` with cards. Suits are optional, and `?` is a card that nobody remembers.

    >>> recorder = tg.Recorder("golf", players=["Ann", "Bob"])
    >>> recorder.add("upcard 4, Ann: flip 1 K, flip 2 5")
    >>> [card[0] for card in recorder.game.view(None).layouts[0][:2]]
    ['K', '5']
    >>> recorder.save("real.jsonl")
    >>> tg.Recorder.resume("real.jsonl").awaited
    ('move', 1)
    """

    def __init__(
        self,
        game: str,
        *,
        players: int | Iterable[str] = 2,
        rules: RulesLike = None,
        meta: Mapping[str, str] | None = None,
    ) -> None:
        header = make_header(game, players=players, seed=RECORDING_SEED, rules=rules, meta=meta)
        self._begin(evolve(header, agents=("human",) * len(header.players)))

    @classmethod
    def resume(cls, source: Source) -> Self:
        """Go on with the one game in a path, bytes or a binary file."""
        saved, recorder = read_game(source), cls.__new__(cls)
        game = saved.game
        if game.seed != RECORDING_SEED:
            raise InvalidInput("this game was not recorded from real cards; resume it with play")
        recorder._begin(
            Header(game.game, game.seed, game.players, game.rules, (), game.agents, game.meta)
        )
        recorder._forgotten, waiting, to_peek = _left_to_resume(game.meta)
        notes = list(_notes_of(game.events[: len(saved.lines)]))
        for left, note in zip(range(len(notes), 0, -1), notes, strict=True):
            if not (note.kind == "peek" and note.seat in to_peek and left <= len(game.players)):
                recorder._take(note, is_from_replay=True)
        recorder._forgotten = set()
        for note in waiting:
            recorder._take(note)
        return recorder

    def add(self, notes: str | Script) -> None:
        """Take in one note or several, or all that a `Script` has. A refusal keeps those before it.

        Raises `IllegalAction`, or `InvalidInput`, whose `code` is `card` if a card must be named.
        """
        script = notes if isinstance(notes, Script) else Script()
        if not isinstance(notes, Script):
            script.add_text(notes)
        names = self._header.players
        for move in moves_in(script):
            note = read_note(move, names, self._header.rules)
            if note.kind == "resign" and note.seat is not None:
                move.check_turn(note.seat, self._state.rounds[-1].table.player, names)
            self._take(note)

    def undo(self) -> None:
        """Take back the last note, or raise `IllegalAction` if there is none."""
        if not self._earlier:
            raise IllegalAction("cannot undo: there is no note to take back")
        self._state = self._earlier.pop()

    @property
    def awaited(self) -> tuple[str, int | None] | None:
        """The next note's kind (`upcard`, `peek`, `reveal` or `move`) and seat; None at the end."""
        if self._state.ending:
            return None
        if owing := self._owing(self._state):
            return "reveal", owing[0]
        state = self._in_next_round(self._state)
        noted = state.rounds[-1]
        if not noted.table.legal:
            return None
        if not noted.moves:
            wanted = [("upcard", None)] * len(noted.where.upcard) + [
                ("peek", s) for s in noted.where.peeked
            ]
            if missing := [each for each in wanted if each not in state.told]:
                return missing[0]
        return "move", noted.table.player

    @property
    def game(self) -> Game:
        """The game so far, short of any move whose reveal is still awaited.

        Cards that have not come to light are placeholders, which later notes will change.
        """
        state = self._state
        header = evolve(self._stacked(state), meta=self._tags(state))
        return Game(
            header, self._played(state, header, sum(n.kind in KINDS for n in state.waiting))
        )

    def dumps(self) -> bytes:
        """Return the replay. It leaves out a deal that no note has spoken of."""
        game, state = self.game, self._state
        noted, replay = state.rounds[-1], game.dumps()
        is_noted = game.round == len(state.rounds) and (noted.moves or state.told)
        has_upcard = ("upcard", None) in state.told or not noted.where.upcard
        if game.is_over or (is_noted and has_upcard):
            return replay
        return replay[: replay.rindex(b'\n{"type":"deal"') + 1]

    def save(self, path: PathLike) -> None:
        """Write the replay as `Game.save` does."""
        replay = self.dumps()
        with saving(path) as file:
            file.write(replay)

    def _begin(self, header: Header) -> None:
        tags = {
            k: v for k, v in header.meta.items() if k != _MADE_UP and not k.startswith(_TO_RESUME)
        }
        self._header = evolve(header, meta=FrozenDict(tags))
        self._state = _State((NotedRound(header.deal().round),))
        self._earlier: list[_State] = []
        self._forgotten: set[tuple[int, ...]] = set()

    def _take(self, note: Note, is_from_replay: bool = False) -> None:
        state = self._state
        if state.ending:
            raise IllegalAction("the game has ended", reason="over")
        self._is_from_replay = is_from_replay
        if note.kind != "reveal" and not state.rounds[-1].table.legal:
            state = self._past_the_round(state, note)
        if note.kind in KINDS:
            state = self._moved(state, note)
        elif note.kind in {"stop", "resign"}:
            state = self._ended(state, note)
        else:
            state = self._shown(state, note)
        waiting = (*state.waiting, note) if self._owing(state) and not state.ending else ()
        self._earlier = [*self._earlier[-_MOST_UNDONE:], self._state]
        self._state = state._replace(waiting=waiting)

    def _past_the_round(self, state: _State, note: Note) -> _State:
        noted = state.rounds[-1]
        is_blocked = noted.table.log[-1][2] == "blocked"  # perhaps only by a card that was made up
        if is_blocked and note.kind in KINDS and noted.moving(note.seat, note.action):
            return state
        if owing := self._owing(state):
            name = printable(self._header.players[owing[0]])
            raise InvalidInput(f"the round is over, and needs a reveal with {name}'s cards")
        if (later := self._in_next_round(state)) is state:
            raise IllegalAction("the game has ended", reason="over")
        return later

    def _in_next_round(self, state: _State) -> _State:
        if state.rounds[-1].table.legal:
            return state
        match = self._played(state, self._stacked(state))
        return state if match.outcome else _State((*state.rounds, NotedRound(match.round)))

    def _moved(self, state: _State, note: Note) -> _State:
        noted, action = state.rounds[-1], note.action
        if noted.where.upcard and ("upcard", None) not in state.told:
            raise InvalidInput("the round starts with the card that was turned up, as in: upcard 4")
        moved = noted.moving(note.seat, action)
        if moved is None:
            raise noted.refusal(note.seat, action, list(map(printable, self._header.players)))
        spot = moved.where.touched
        if spot and note.cards:
            moved = self._naming(moved, {spot: note.cards[0]})
        elif spot and (
            spot not in noted.where.seen or (action.slot and self._is_unknown(noted, spot))
        ):
            raise MissingCard(f"name the card after the move, or ? if unknown, as in: {action} Q")
        return state._replace(rounds=(*state.rounds[:-1], moved))

    def _is_unknown(self, noted: NotedRound, spot: Spot) -> bool:
        """Whether the card lies face down, and nobody has named it."""
        seat = noted.table.player
        layout = noted.where.layouts[seat]
        return (
            spot in layout
            and not noted.rank_at(spot)
            and bool(noted.table.down[seat] >> layout.index(spot) & 1)
        )

    def _shown(self, state: _State, note: Note) -> _State:
        noted, seat = state.rounds[-1], None
        if note.kind == "upcard":
            spots = noted.where.upcard
            if not spots or noted.moves:
                why = "this round is not over" if spots else "these rules have no upcard"
                raise IllegalAction(f"upcard starts a round, but {why}")
        else:
            by_seat = noted.where.peeked if note.kind == "peek" else noted.where.revealed
            untold = (each for each in by_seat if (note.kind, each) not in state.told)
            seat = next(untold, None) if note.seat is None else note.seat
            if seat is None or seat not in by_seat:
                who = (
                    "nobody has"
                    if seat is None
                    else f"{printable(self._header.players[seat])} has no"
                )
                raise IllegalAction(f"{who} cards to {note.kind} now")
            spots = by_seat[seat]
        if len(note.cards) != len(spots):
            wanted = counted(len(spots), "card")
            raise MissingCard(
                f"this {note.kind} has {wanted}, not {len(note.cards)}; ? is one unknown"
            )
        named = self._naming(noted, dict(zip(spots, note.cards, strict=True)))
        return state._replace(
            rounds=(*state.rounds[:-1], named), told=state.told | {(note.kind, seat)}
        )

    def _ended(self, state: _State, note: Note) -> _State:
        seat = state.rounds[-1].table.player if note.seat is None else note.seat
        ending = (
            ("stop",)
            if note.kind == "stop"
            else ("forfeit", seat, note.cards[0] if note.cards else "resign")
        )
        ended = state._replace(ending=ending)
        self._played(ended, self._stacked(ended))  # the engine refuses a stop that is too early
        return ended

    def _naming(self, noted: NotedRound, words: dict[Spot, str]) -> NotedRound:
        if not self._is_from_replay:
            return noted.naming(words)
        # A replay does not say which suits were typed, so they are kept only while they agree.
        number = noted.table.number
        ranks = {
            s: FORGOTTEN if (number, *s) in self._forgotten else RANK_OF[c]
            for s, c in words.items()
        }
        return noted.naming(ranks, liked=words)

    def _owing(self, state: _State) -> list[int]:
        noted = state.rounds[-1]
        return [
            seat
            for seat, spots in noted.where.revealed.items()
            if ("reveal", seat) not in state.told and not all(map(noted.rank_at, spots))
        ]

    def _stacked(self, state: _State) -> Header:
        piles = [noted.stacks() for noted in state.rounds]
        restack = [each[1:] for each in piles]
        while restack and not restack[-1]:
            restack.pop()
        return evolve(self._header, stack=tuple(each[0] for each in piles), restack=tuple(restack))

    def _played(self, state: _State, header: Header, held_back: int = 0) -> Match:
        match, actions = header.deal(), [a for noted in state.rounds for _, a in noted.moves]
        for action in actions[: len(actions) - held_back]:
            match.step(action)
        if state.ending:
            match.play(state.ending)
        return match

    def _tags(self, state: _State) -> Mapping[str, str]:
        *earlier, last = state.rounds
        awaited = {spot for seat in self._owing(state) for spot in last.where.revealed[seat]}
        peeked = {} if last.moves or not state.told else last.where.peeked
        to_peek = [seat for seat in peeked if ("peek", seat) not in state.told]
        awaited |= {spot for seat in to_peek for spot in peeked[seat]}
        unnamed = [
            (noted.table.number, *spot)
            for noted in (state.rounds if last.moves or state.told else earlier)
            for spot in sorted(noted.where.seen - noted.named)
            if noted is not last or spot not in awaited
        ]
        tags = {**self._header.meta, **({_MADE_UP: str(len(unnamed))} if unnamed else {})}
        if self.awaited and (unnamed or state.waiting or to_peek):
            text = orjson.dumps([unnamed, list(map(tuple, state.waiting)), to_peek]).decode()
            for number, start in enumerate(range(0, len(text), MAX_TAG_TEXT)):
                tags[f"{_TO_RESUME}_{number:02}"] = text[start : start + MAX_TAG_TEXT]
        return FrozenDict(tags)


def _left_to_resume(tags: Mapping[str, str]) -> tuple[set[tuple[int, ...]], list[Note], set[int]]:
    """Made-up cards' rounds and spots, the waiting notes, and the seats whose peek is awaited."""
    text = "".join(tags[key] for key in sorted(tags) if key.startswith(_TO_RESUME))
    try:
        unnamed, waiting, to_peek = orjson.loads(text or "[[], [], []]")
        notes = [Note(*note) for note in waiting]
        if not all(card in RANK_OF or card == FORGOTTEN for note in notes for card in note.cards):
            raise ValueError
        return set(map(tuple, unnamed)), notes, set(to_peek)
    except (ValueError, TypeError):
        raise InvalidInput(
            f"the replay's {_TO_RESUME} tags have been changed; remove them"
        ) from None


def _notes_of(events: Sequence[Event]) -> Iterator[Note]:
    for event in events:
        record: dict[str, Any] = event.to_dict()
        kind, seat = event.type, record.get("player")
        if kind == "deal" and event.upcard:
            yield Note("upcard", None, None, [event.upcard])
        elif kind in {"peek", "reveal"}:
            yield Note(kind, seat, None, event.cards)
        elif kind in KINDS:
            card = record.get("replaced") or record.get("card")
            yield Note(kind, seat, record.get("slot"), [card] if card else [])
        elif kind == "stop":
            yield Note(kind, None, None, [])
        elif kind == "forfeit":
            yield Note("resign", seat, None, [event.reason])
