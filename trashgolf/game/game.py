"""`Game`: the checked, recorded way to play."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from hashlib import sha256
from numbers import Number
from typing import TYPE_CHECKING, Any

from trashgolf.actions import Action, action_of, describe_legal
from trashgolf.engine import start
from trashgolf.engine.state import State
from trashgolf.errors import IllegalAction, InvalidArgument, NoReplay, UnreadableAction
from trashgolf.events import Event, event_of, record_of
from trashgolf.files import PathLike, saving
from trashgolf.game.shown import Shown
from trashgolf.game.view import View, view_of
from trashgolf.header import Header, StackLike, checked_seat, make_header
from trashgolf.replay.canonical import as_seen, commit_of, entry_lines, header_line, seat_header
from trashgolf.rules.options import AnyRules
from trashgolf.rules.resolve import RulesLike
from trashgolf.text import quote, typed
from trashgolf.values import as_json, plain

if TYPE_CHECKING:
    from trashgolf.display.scene import Scene


def new_game(
    game: str,
    *,
    players: int | Iterable[str] = 2,
    seed: str | int | None = None,
    rules: RulesLike = None,
    stack: StackLike = None,
    agents: Iterable[str] | None = None,
    meta: Mapping[str, str] | None = None,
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
    """
    header = make_header(
        game, players=players, seed=seed, rules=rules, stack=stack, agents=agents, meta=meta
    )
    return Game(header, start(header))


class Game(Shown):
    """A game under way or over. Get one from `new_game`, `load` or `play`.

    A game knows every card. Hand players and bots a `view` or a `seat_log` instead.
    """

    __slots__ = {
        "_has_replay": None,
        "_header": None,
        "_state": None,
        # Stored, as a property would add a twentieth to every move.
        "is_over": "Whether the game has ended. Read it only; `stop` and `forfeit` end a game.",
    }

    def __init__(self, header: Header, state: State, has_replay: bool = True) -> None:
        self._header = header
        self._state = state
        self._has_replay = has_replay
        self.is_over = not state.legal

    def legal_actions(self) -> tuple[Action, ...]:
        """Return what the player to act may do, in the rules' order; nothing once it is over."""
        return self._state.legal

    def apply(
        self, action: Action | str, *, player: int | None = None, at: int | None = None
    ) -> None:
        """Make a move, or raise `IllegalAction` and change nothing.

        With `player`, it must be that seat's turn. With `at`, exactly that many actions must
        have been made, so that a request that is late or sent twice is refused.
        """
        state = self._state
        if player is not None or at is not None:
            self._check_turn(player, at)
        if type(action) is not Action or action not in state.legal:
            action = legal_action(self, action)
        state.step(action)
        self.is_over = not state.legal

    def stop(self) -> None:
        """End the game by agreement, once a round is scored. The round under way is void."""
        self._state.stop()
        self.is_over = True

    def forfeit(self, player: int, reason: str = "resign") -> None:
        """End the game with that seat's loss, for `resign`, `timeout`, `crash` or `illegal`."""
        self._state.forfeit(plain(player), plain(reason))
        self.is_over = True

    def copy(self) -> Game:
        """Return an independent game in the same position, with the same hidden cards."""
        return Game(self._header, self._state.copy(), self._has_replay)

    __copy__ = copy

    def view(self, seat: int) -> View:
        """Return what that seat may know now."""
        if type(seat) is not int or not 0 <= seat < self._state.seats:
            seat = self._checked_seat(seat)
        return view_of(self._header.game, self._state, seat)

    def seat_log(self, seat: int, *, since: int = 0) -> list[dict[str, Any]]:
        """Return the records as that seat saw them, as JSON, without the first `since`.

        Record 0 is the `seat_header`. Pass the number already sent to get only the new ones.
        """
        header = self._recorded_header()
        seat, since = self._checked_seat(seat), plain(since)
        if type(since) is not int or since < 0:
            raise InvalidArgument(f"since must be a count of records, not {typed(since)}")
        entries = self._state.entries(max(since - 1, 0))
        records = [as_json(record_of(as_seen(entry, seat))) for entry in entries]
        return records if since else [seat_header(header, seat), *records]

    def summary(self) -> dict[str, Any]:
        """Return how the game stands, as JSON, with the view of the seat to act."""
        player, is_over = self.player, not self._state.legal
        return {
            "game": self.game,
            "seed": self.seed if is_over else None,
            "players": list(self.players),
            "over": is_over,
            "round": self.round,
            "player": player,
            "legal": as_json(self.legal_actions()),
            "actions": self.action_count,
            "scores": as_json(self.scores),
            "totals": list(self.totals),
            "winners": list(self.winners),
            "view": None if player is None else self.view(player).to_dict(),
        }

    def dumps(self) -> bytes:
        """Return the replay in its canonical form."""
        return header_line(self._recorded_header()) + entry_lines(self._state.entries())

    def save(self, path: PathLike) -> None:
        """Write the replay atomically, in place of any file there; as gzip for a `.gz` name."""
        replay = self.dumps()
        with saving(path) as file:
            file.write(replay)

    @property
    def digest(self) -> str:
        """The SHA-256 of `dumps()`, in hex."""
        return sha256(self.dumps()).hexdigest()

    @property
    def commit(self) -> str:
        """The SHA-256 of the header, in hex. It fixes the deck without showing a random seed."""
        return commit_of(self._recorded_header())

    @property
    def game(self) -> str:
        """`golf`, `trash` or `garbage`."""
        return self._header.game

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
    def agents(self) -> tuple[str, ...]:
        """A word for who plays each seat; empty if none were given."""
        return self._header.agents

    @property
    def meta(self) -> Mapping[str, str]:
        """The user's own tags."""
        return self._header.meta

    @property
    def player(self) -> int | None:
        """The seat to act, or None once the game is over."""
        state = self._state
        return state.player if state.legal else None

    @property
    def round(self) -> int:
        """The round under way, from 1, or the last that was dealt."""
        return self._state.round

    @property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """For each scored round, each seat's score."""
        return self._state.scores

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's total. Lower is better in every game."""
        return self._state.totals

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won; empty until the end."""
        return self._state.winners

    @property
    def events(self) -> tuple[Event, ...]:
        """All that has happened, hidden cards included: the records after the header."""
        return tuple(map(event_of, self._state.entries()))

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions made so far, in order."""
        return tuple(filter(None, map(action_of, self._state.entries())))

    @property
    def action_count(self) -> int:
        """`len(actions)`, without building them."""
        return self._state.action_count

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"seat {self.player} to act"
        return f"<Game of {self.game}, round {self.round}, {status}>"

    def _scene(self) -> Scene:
        from trashgolf.display.frames import Eyes, picture  # noqa: PLC0415 - seldom needed

        return picture(self._header, self._state, Eyes())

    def _check_turn(self, player: int | None, at: int | None) -> None:
        """These messages never list the legal moves, which would tell of another's card."""
        state = self._state
        if not state.legal:
            raise IllegalAction("the game is over")
        player, at = plain(player), plain(at)
        for value, what in ((player, "player is a seat's number"), (at, "at is a whole number")):
            if value is not None and (isinstance(value, bool) or not isinstance(value, Number)):
                raise IllegalAction(f"{what}, not {typed(value)}")
        if player is not None and player != state.player:
            raise IllegalAction(f"it is seat {state.player}'s turn, not seat {quote(player)}'s")
        if at is not None and at != state.action_count:
            raise IllegalAction(
                f"the move was meant for after {quote(at)} actions, "
                f"but {state.action_count} have been made"
            )

    def _checked_seat(self, seat: int) -> int:
        return checked_seat(seat, self._state.seats)

    def _recorded_header(self) -> Header:
        if not self._has_replay:
            raise NoReplay("a sampled game has no replay, as its cards come from no seed")
        return self._header


def internals(game: Game) -> tuple[Header, State]:
    """A game's header and live state, for the layers of this package above it."""
    return game._recorded_header(), game._state


def legal_action(game: Game, text: str) -> Action:
    """The legal action that the text names, or `IllegalAction`."""
    state = game._state
    try:
        action = text if type(text) is Action else Action(text)
    except UnreadableAction:
        hint = describe_legal(state.legal) if state.legal else "the game is over"
        raise UnreadableAction(f"{quote(text)} is not a move; {hint}") from None
    if action not in state.legal:
        raise state.refusal(action)
    return action
