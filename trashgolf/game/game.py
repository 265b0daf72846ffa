"""`Game`, which checks moves and keeps the replay, and `View`, which is what one seat knows.

They share a module because each makes the other, in `Game.view` and `View.sample`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from numbers import Number
from random import Random
from typing import TYPE_CHECKING, Any, overload

from attrs import frozen

from trashgolf import render
from trashgolf._util.conversion import as_json, to_builtin
from trashgolf._util.files import PathLike, locked_atomic_write
from trashgolf._util.wording import quote, quote_with_type
from trashgolf.core.actions import Action, action_of, describe_legal_actions
from trashgolf.core.events import AnyEvent, ForfeitReason, Outcome
from trashgolf.core.seats import DEFAULT_NAMES, checked_seat
from trashgolf.engine.match import Match
from trashgolf.engine.round import Round
from trashgolf.engine.sample import sample_match
from trashgolf.engine.view_data import ViewData, build_view
from trashgolf.errors import IllegalAction, InvalidArgument, NoReplay, UnreadableAction
from trashgolf.game.checkpoints import checkpoint_of, event_count_at, is_checkpoint
from trashgolf.game.history import History
from trashgolf.game.view_json import view_from_json
from trashgolf.replay.canonical import commit_of, entry_lines, header_line, seat_records
from trashgolf.replay.header import Header, RestackLike, StackLike, make_header
from trashgolf.rules.options import AnyRules
from trashgolf.rules.resolve import RulesLike

_set_field = object.__setattr__  # bypasses `Game.__setattr__`


def new_game(
    game: str,
    *,
    players: int | Iterable[str] = 2,
    seed: str | int | None = None,
    rules: RulesLike = None,
    stack: StackLike = None,
    agents: Iterable[str] | None = None,
    meta: Mapping[str, str] | None = None,
    restack: RestackLike = None,
) -> Game:
    """Deal a game of `golf`, `trash` or `garbage`, or raise `InvalidRules`.

    Args:
        game: which game.
        players: how many, or their names.
        seed: decides every shuffle. The default is 128 random bits.
        rules: a mapping of options, a preset's name or a rules object.
        stack: for each round, cards to put on top of the pack, as a list or as "As Kh ...".
        agents: a word for who plays each seat, such as `human`, kept in the replay.
        meta: your own tags, text to text, kept in the replay.
        restack: for each round, a list with the cards to put on top after each reshuffle.
    """
    header = make_header(
        game,
        players=players,
        seed=seed,
        rules=rules,
        stack=stack,
        agents=agents,
        meta=meta,
        restack=restack,
    )
    return Game(header)


class Game:
    """A game under way or over. Get one from `new_game`, `load` or `play`.

    A game knows every card. Hand players and bots a `view` or a `seat_log` instead.
    """

    # `is_over` is a slot that `__setattr__` guards, as a property would slow a game loop by 5%.
    __slots__ = {
        "_header": None,
        "_match": None,
        "_round": None,  # a cache of `_match.round`
        "is_over": "Whether the game has ended.",
    }
    _header: Header
    _match: Match
    _round: Round

    def __init__(self, header: Header, match: Match | None = None) -> None:
        _set_field(self, "_header", header)
        self._set_match(match or header.deal())

    def legal_actions(self) -> tuple[Action, ...]:
        """Return what the player to act may do, in the rules' order; nothing once it is over."""
        return self._round.legal

    def apply(
        self, action: Action | str, *, player: int | None = None, at: str | int | None = None
    ) -> None:
        """Make a move, or raise `IllegalAction` and change nothing.

        With `player`, it must be that seat's turn. With `at`, the move is refused if the game has
        changed since that checkpoint, as in `check_at`.
        """
        round = self._round
        if player is not None or at is not None:
            self._check_turn(to_builtin(player), at)
        if type(action) is not Action or action not in round.legal:
            action = legal_action(self, action)
        round.step(action)
        if not round.legal:  # the round has ended, so deal the next or end the game
            self._match.finish_round()
            self._set_match(self._match)

    def stop(self) -> None:
        """End the game by agreement, once a round is scored. The round under way is void."""
        self._match.stop()
        self._set_match(self._match)

    def forfeit(self, player: int, reason: ForfeitReason = "resign") -> None:
        """End the game with that seat's loss, for `resign`, `timeout`, `crash` or `illegal`."""
        self._match.forfeit(player, to_builtin(reason))
        self._set_match(self._match)

    def undo(self) -> None:
        """Take back the last action, stop or forfeit, or raise `IllegalAction` if there is none.

        >>> game = tg.new_game("golf")
        >>> game.apply("flip 1")
        >>> game.undo()
        >>> game.actions
        ()
        """
        was_ended_early = any(event.type in {"stop", "forfeit"} for event in self.events[-2:])
        if not was_ended_early and not self.action_count:
            raise IllegalAction("cannot undo: no move has been made")
        kept_action_count = self.action_count if was_ended_early else self.action_count - 1
        self._set_match(self._match.at(kept_action_count))

    def take_back(self, *seats: int, forced: bool = False) -> Action:
        """Go back to before the last choice of one of these seats, and return that action.

        All that followed is undone, whoever played it. With `forced`, an action that was the only
        legal one counts as a choice too. Raises `IllegalAction` if there is none.

        >>> game = tg.new_game("golf", rules={"flips": 1})
        >>> game.apply("flip 4")
        >>> tg.play(game, [None, "greedy"]).take_back(0), game.action_count
        (Action('flip 4'), 0)
        """
        if not seats:
            raise InvalidArgument("name the seat whose choice is taken back, as in take_back(0)")
        seat_set = {checked_seat(seat, len(self.players)) for seat in seats}
        for action_index, action in reversed(list(enumerate(self.actions))):
            match_before = self._match.at(action_index)
            round_before = match_before.round
            if round_before.mover in seat_set and (forced or len(round_before.legal) > 1):
                self._set_match(match_before)
                return action
        raise IllegalAction("cannot undo: no choice has been made")

    def check_at(self, at: str | int) -> None:
        """Raise `IllegalAction` with the reason `stale` unless the game stands at that checkpoint.

        `at` may also be a number of actions, but that cannot tell when moves were taken back and
        others made in their place.

        >>> game = tg.new_game("golf")
        >>> game.check_at(game.checkpoint)
        """
        at, log = to_builtin(at), self._match.log()
        if is_checkpoint(at):
            if event_count_at(at, self.seed, log) < log.length:
                raise IllegalAction(f"the game has moved on since {at}", reason="stale")
        elif not _is_number(at):
            raise IllegalAction(f"at is a checkpoint or a whole number, not {quote_with_type(at)}")
        elif at != self.action_count:
            message = f"the move was meant for after {quote(at)} actions"
            raise IllegalAction(
                f"{message}, but {self.action_count} have been made", reason="stale"
            )

    def at(self, actions: int) -> Game:
        """Return a new game, as this one stood after that many actions.

        >>> tg.play("golf", ["greedy", "greedy"]).at(4).view(0).phase
        'start'
        """
        actions = to_builtin(actions)
        if type(actions) is not int or not 0 <= actions <= self.action_count:
            expected = f"a whole number from 0 to {self.action_count} in this game"
            raise InvalidArgument(f"at takes {expected}, not {quote_with_type(actions)}")
        return Game(self._header, self._match.at(actions))

    def copy(self) -> Game:
        """Return an independent game in the same position, with the same hidden cards."""
        return Game(self._header, self._match.copy())

    __copy__ = copy

    @overload
    def view(self, seat: int) -> View: ...
    @overload
    def view(self, seat: None) -> OnlookerView: ...
    def view(self, seat: int | None) -> View:
        """Return what that seat may know now, or with None what an onlooker may.

        >>> game = tg.new_game("trash")
        >>> game.apply("draw")
        >>> game.view(0).held is None, game.view(None).held is None
        (False, True)
        """
        match = self._match
        if seat is not None:
            seat = checked_seat(seat, match.round.seat_count)
        return build_view(View, match.round, seat, match.outcome)

    def seat_log(self, seat: int | None, *, since: str | int = 0) -> list[dict[str, Any]]:
        """Return the records as that seat saw them, or with None an onlooker, as JSON.

        With a checkpoint as `since`, only the records after it are returned. If a move from
        before it has been taken back, that is an `IllegalAction` with the reason `stale`. `since`
        may also be a number of records to skip, counting the `seat_header`.

        >>> game = tg.new_game("trash")
        >>> game.apply("draw")
        >>> game.seat_log(None, since=2)
        [{'type': 'draw', 'player': 0, 'card': None}]
        """
        header, since = self._replay_header(), to_builtin(since)
        if seat is not None:
            seat = checked_seat(seat, len(header.players))
        if is_checkpoint(since):
            since = 1 + event_count_at(since, self.seed, self._match.log())
        elif type(since) is not int or since < 0:
            raise InvalidArgument(
                f"since is a checkpoint or a count of records, not {quote_with_type(since)}"
            )
        return seat_records(header, self._match, seat, since)

    def summary(self, seat: int | None = None) -> dict[str, Any]:
        """Return how the game stands, as JSON, with that seat's view or else an onlooker's.

        >>> game = tg.new_game("trash", rules={"upcard": False})
        >>> game.summary()["legal"], game.summary(seat=0)["legal"]
        ([], ['draw'])
        """
        view, is_over = self.view(seat), self.is_over
        needed = [{"player": owner, "slots": list(slots)} for owner, slots in self.needed.items()]
        return {
            "game": self.game,
            "seed": self.seed if is_over else None,
            "players": list(self.players),
            "over": is_over,
            "round": self.round,
            "player": self.player,
            "legal": as_json(view.legal),
            "actions": self.action_count,
            "checkpoint": self.checkpoint,
            "scores": as_json(self.scores),
            "totals": list(self.totals),
            "winners": list(self.winners),
            "view": None if is_over else view.to_dict(),
            **({"needed": needed} if needed else {}),
        }

    def dumps(self) -> bytes:
        """Return the replay in its canonical form."""
        return header_line(self._replay_header()) + entry_lines(self._match.log().since())

    def save(self, path: PathLike) -> None:
        """Write the replay atomically, in place of any file there; as gzip for a `.gz` name."""
        replay = self.dumps()
        with locked_atomic_write(path) as file:
            file.write(replay)

    @property
    def digest(self) -> str:
        """The SHA-256 of `dumps()`, in hex."""
        return sha256(self.dumps()).hexdigest()

    @property
    def commit(self) -> str:
        """The SHA-256 of the header, in hex. It does not give away a random seed.

        Publish it before play, to prove later that the deck was not changed.
        """
        return commit_of(self._replay_header())

    @property
    def checkpoint(self) -> str:
        """Short text that names the history so far, for `at=` and `since=`. It shows no card."""
        log = self._match.log()
        return checkpoint_of(self.seed, log, log.length)

    if TYPE_CHECKING:

        @property
        def is_over(self) -> bool:
            """Whether the game has ended."""

    else:  # a type checker that saw this would accept an assignment to any name

        def __setattr__(self, name: str, value: object) -> None:
            if name == "is_over":
                raise AttributeError("is_over cannot be set; stop and forfeit end a game")
            _set_field(self, name, value)

    @property
    def game(self) -> str:
        """`golf`, `trash` or `garbage`."""
        return self._header.game_name

    @property
    def seed(self) -> str:
        """The seed, which gives away every card."""
        return self._header.seed

    @property
    def players(self) -> tuple[str, ...]:
        """Each seat's name."""
        return self._header.players

    @property
    def rules(self) -> AnyRules:
        """The rules object, whose attributes are the options."""
        return self._header.rules

    @property
    def stack(self) -> tuple[tuple[str, ...], ...]:
        """For each round, the cards that were put on top of the pack."""
        return self._header.stack

    @property
    def restack(self) -> tuple[tuple[tuple[str, ...], ...], ...]:
        """For each round and each of its reshuffles, the cards that were put on top."""
        return self._header.restack

    @property
    def agents(self) -> tuple[str, ...]:
        """A word for who plays each seat; empty if none were given."""
        return self._header.agents

    @property
    def meta(self) -> Mapping[str, str]:
        """The user's own tags."""
        return self._header.meta

    @property
    def recorded(self) -> bool:
        """Whether the game was recorded from real cards."""
        return self._header.is_from_real_cards

    @property
    def made_up(self) -> bool:
        """Whether this is an old recording in which cards that nobody named were invented."""
        return self._header.has_made_up_cards

    @property
    def needed(self) -> dict[int, tuple[int, ...]]:
        """By seat, the slots whose cards must be named before a recorded round can be scored."""
        round = self._round
        if round.legal or self.is_over:
            return {}
        seats = range(round.seat_count)
        return {seat: slots for seat in seats if (slots := round.slots_needed_to_score(seat))}

    @property
    def player(self) -> int | None:
        """The seat to act, or None once the game is over or while cards are `needed`."""
        round = self._round
        return round.mover if round.legal else None

    @property
    def round(self) -> int:
        """The round under way, from 1, or the last that was dealt."""
        return self._round.number

    @property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """For each scored round, each seat's score."""
        return self._match.scores

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's total. Lower is better in every game."""
        return self._round.totals

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won; empty until the end."""
        return self._match.outcome.winners if self._match.outcome else ()

    @property
    def outcome(self) -> Outcome | None:
        """None until the end, and then its `reason` and `winners`.

        >>> game = tg.new_game("golf")
        >>> game.forfeit(0)
        >>> game.outcome
        Outcome(reason='forfeit', winners=(1,))
        """
        return self._match.outcome

    @property
    def events(self) -> Sequence[AnyEvent]:
        """All that has happened, hidden cards included: the records after the header.

        It is a read-only sequence, and reading its end costs the same however long the game is.

        >>> tg.play("golf", ["random", "random"]).events[-1].type
        'game_end'
        """
        return History(self._match.log())

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions made so far, in order."""
        return tuple(filter(None, map(action_of, self._match.log().since())))

    @property
    def action_count(self) -> int:
        """`len(actions)`, without building them."""
        return self._round.action_count

    def __setstate__(self, state: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        """Restore a pickle or a deep copy, which would otherwise go through `__setattr__`."""
        subclass_fields, own_fields = state
        for name, value in {**(subclass_fields or {}), **own_fields}.items():
            _set_field(self, name, value)

    def __repr__(self) -> str:
        status = "cards needed" if self.needed else f"seat {self.player} to act"
        status = "over" if self.is_over else status
        return f"<Game of {self.game}, round {self.round}, {status}>"

    def __str__(self) -> str:
        return render.scene_to_text(render.scene_of(self.view(None), self.players))

    def _repr_svg_(self) -> str:
        return render.scene_to_svg(render.scene_of(self.view(None), self.players))

    _repr_html_ = _repr_svg_

    def _set_match(self, match: Match) -> None:
        _set_field(self, "_match", match)
        _set_field(self, "_round", match.round)
        _set_field(self, "is_over", match.outcome is not None)

    def _check_turn(self, player: object, at: str | int | None) -> None:
        """Check `player` and `at`. No error lists the legal moves, which could reveal a card."""
        if at is not None and (is_checkpoint(at) or not self.is_over):
            self.check_at(at)
        if self.is_over:
            raise IllegalAction("the game is over", reason="over")
        if player is not None and not _is_number(player):
            raise IllegalAction(f"player is a seat's number, not {quote_with_type(player)}")
        # A recording that waits for cards to be named has no player, and refuses every action.
        if player is not None and self.player not in {player, None}:
            message = f"it is seat {self.player}'s turn, not seat {quote(player)}'s"
            raise IllegalAction(message, reason="turn")

    def _replay_header(self) -> Header:
        """Return the header. Raises `NoReplay` for a game made from a view or a seat log."""
        if self._match.initial_state:  # only set if the match did not start from its seed
            raise NoReplay(
                "this game has no replay, as its hidden cards were made up to fit a view"
            )
        return self._header


def _is_number(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def legal_action(game: Game, text: str) -> Action:
    """Return the legal action that the text names, or raise `IllegalAction`."""
    round = game._round
    try:
        action = text if type(text) is Action else Action(text)
    except UnreadableAction:
        what_ended = "game" if game.is_over else "round"
        hint = describe_legal_actions(round.legal) if round.legal else f"the {what_ended} is over"
        message = f"{quote(text)} is not a move; {hint}"
        raise UnreadableAction(message, reason="rule" if round.legal else "over") from None
    if action not in round.legal:
        raise round.illegal_action_error(action)
    return action


@frozen(slots=False)
class View(ViewData):
    """An immutable snapshot of what one seat may know. It has no path to the game or its seed.

    Attributes:
        seat: whose view this is; None for an onlooker.
        game, rules, round, dealer, totals, outcome: as in the game.
        player: the seat to act, or None once the game is over.
        turns: the turns finished in this round.
        phase: `opening`, `start`, `drawn`, `taken` or `flip` in Golf; `start`, `chain` or
            `taken` in the Trash family, where `chain` is placing one card after another; `over`.
        layouts: each seat's cards, with None where face down.
        known: in that shape, the face-down cards that this seat has seen, and None elsewhere.
        seen_by: in that shape, `owner` or `all` for a face-down card that has been seen.
        held: the card in the mover's hand; None if there is none or it is hidden.
        held_seen_by: `owner` while only the mover has seen that card, `all` once everyone has,
            and None if no card is held.
        discard: the discard pile, bottom first.
        stock: how many cards the stock has.
        unseen: for each rank, how many this seat has not seen: face down, in the stock or in
            another's hand.
        stock_ranks: None until a reshuffle; then the same count for the stock alone (with
            another's hidden card), which everyone can work out. Always None under
            `place_face_down`.
        out: the seat that is out, or None.
        finished: the seats that have completed their layouts, in order.
        missing: in the Trash family, each seat's missing slots once a reveal has fixed them.
        legal: this seat's actions; empty unless it is its turn.
    """

    if TYPE_CHECKING:

        @property
        def seat(self) -> int: ...  # so that a bot can index with it

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> View:
        """Return the view whose `to_dict()` this is, or raise `InvalidArgument`.

        >>> view = tg.new_game("golf").view(0)
        >>> tg.View.from_dict(view.to_dict()) == view
        True
        """
        return view_from_json(cls, data)

    def sample(self, rng: Random, *, one_round: bool = False) -> Game:
        """Return a playable game that agrees with this view, its hidden cards dealt by `rng`.

        It is made from the view alone, so it has no earlier events, scores or replay. With
        `one_round` it ends with this round.

        >>> view = tg.new_game("garbage").view(0)
        >>> len(tg.play(view.sample(random.Random(1), one_round=True), ["greedy"] * 2).scores)
        1
        """
        match = sample_match(self, rng, one_round)
        names = DEFAULT_NAMES[: len(self.layouts)]
        return Game(Header(self.game, match.round.deck.seed, names, self.rules), match)

    def __str__(self) -> str:
        return render.scene_to_text(render.scene_of(self))

    def _repr_svg_(self) -> str:
        return render.scene_to_svg(render.scene_of(self))

    _repr_html_ = _repr_svg_


if TYPE_CHECKING:

    class OnlookerView(View):
        """Only for type checkers: what `game.view(None)` gives."""

        @property
        def seat(self) -> None: ...  # type: ignore[override]
