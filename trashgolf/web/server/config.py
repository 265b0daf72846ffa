"""A table's saved settings: its rules and its seats.

A browser keeps a secret in a cookie. A key is the hash of that secret, and identifies the browser.
"""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from itertools import chain, count, islice
from typing import NamedTuple, Self

import cattrs
import orjson
from attrs import Factory, asdict, define

import trashgolf as tg

MAX_SEATS = 12

_VERSION = 2  # version 1 is read too: it lacks only fields that have a default


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def hash_secret(secret: str) -> str:
    """Only this hash is stored, so reading the files does not reveal a seat's secret."""
    return sha256(secret.encode()).hexdigest()


def parse_rules(game: str, rule_texts: list[str], players: int = 2) -> tg.GolfRules | tg.TrashRules:
    """Make the rules from `--rule` texts, for that many players but at least two."""
    overrides = [tg.read_rule(game, text) for text in rule_texts]
    return tg.make_rules(game, overrides, players=max(players, 2))


class Visitor(NamedTuple):
    """The hashes of the secrets in a browser's cookies. The host cookie is no longer issued."""

    seat_key: str
    host_key: str


@define
class Seat:
    """A seat at the table. A person's seat has a `key`. If `bot` is also set, it plays for them.

    When the host gives the seat to another browser, that browser's key waits in `next_key` until
    the transfer would not reveal a card that only this seat has seen. The old key then joins
    `former_keys`, and its owner can take the seat back until the next game is dealt.
    """

    name: str
    key: str | None = None
    bot: str | None = None
    next_key: str | None = None
    former_keys: list[str] = Factory(list)

    @property
    def is_person(self) -> bool:
        return bool(self.key)


@define
class SeatRequest:
    """A browser's request for the named seat. The browser shows `code`, which identifies it."""

    name: str
    key: str
    code: int


@define
class TableConfig:
    """A table's settings and progress. The field names are the keys of its saved JSON file."""

    game: str
    rules: list[str]  # texts, as for `--rule`
    host_key: str
    hints: bool  # players may ask for hints
    manual: bool  # players make their forced moves themselves
    memory: bool  # players must remember the cards that they peeked at
    seats: list[Seat] = Factory(list)
    number: int = 0  # the current game's number, from 1
    rounds_read: int = 0  # how many rounds' scores everyone has dismissed
    ready: list[int] = Factory(list)  # the seats that have dismissed the scores now shown
    is_between_games: bool = False  # the table is back in its lobby
    requests: list[SeatRequest] = Factory(list)
    # By game number, the action counts at which a bot chose for a person.
    bot_moves: dict[str, list[int]] = Factory(dict)

    @classmethod
    def loads(cls, data: bytes) -> Self:
        try:
            fields = orjson.loads(data)
            if fields["version"] in range(1, _VERSION + 1):
                return cattrs.structure(fields, cls)
        except (ValueError, KeyError, TypeError, cattrs.BaseValidationError):
            raise tg.InvalidInput("the table's file is damaged") from None
        raise tg.InvalidInput("the table's file is from a later release")

    def dumps(self) -> bytes:
        return orjson.dumps({"version": _VERSION, **asdict(self)}) + b"\n"

    def seat_of(self, visitor: Visitor) -> int | None:
        return next((i for i, seat in enumerate(self.seats) if seat.key == visitor.seat_key), None)

    def is_host(self, visitor: Visitor) -> bool:
        return self.host_key in (visitor.seat_key, visitor.host_key)

    def is_participant(self, visitor: Visitor) -> bool:
        """Whether the visitor is more than an onlooker: the host, or one with a claim to a seat."""
        keys = [key for seat in self.seats for key in (seat.key, seat.next_key, *seat.former_keys)]
        keys += [request.key for request in self.requests]
        return self.is_host(visitor) or visitor.seat_key in keys

    @property
    def is_full(self) -> bool:
        return len(self.seats) >= MAX_SEATS

    def unready_seats(self) -> list[int]:
        """The seats played by people who have not yet dismissed the scores."""
        return [i for i, seat in enumerate(self.seats) if not seat.bot and i not in self.ready]

    def rules_for(self, player_count: int) -> tg.GolfRules | tg.TrashRules:
        return parse_rules(self.game, self.rules, player_count)

    def add_person(self, name: str, key: str) -> None:
        name = " ".join(name.split())
        if not name:
            raise tg.InvalidArgument("type a name, so that the others know who you are")
        if self._is_name_taken(name):
            raise tg.InvalidArgument("someone at this table has that name; choose another")
        self._add_seats([Seat(name, key=key)])

    def transfer_seat(self, seat: Seat, key: str) -> None:
        """Move the seat to another browser. If it is the host's seat, the role goes with it."""
        if self.host_key == seat.key:
            self.host_key = key
        seat.key, seat.next_key, seat.bot = key, None, None

    def add_bots(self, bot: str, bot_count: int) -> None:
        tg.builtin_bot(bot)  # refuses other bots, since they would run a visitor's code
        base_name = bot.capitalize()
        names = chain([base_name], (f"{base_name} {number}" for number in count(2)))
        free_names = (name for name in names if not self._is_name_taken(name))
        self._add_seats([Seat(name, bot=bot) for name in islice(free_names, bot_count)])

    def check(self, game: tg.Game | None) -> None:
        """Refuse a file that parses, but cannot be played or is not this game's."""
        self.rules_for(len(self.seats))
        for bot in filter(None, (seat.bot for seat in self.seats)):
            tg.builtin_bot(bot)
        if game and list(game.players) != [seat.name for seat in self.seats]:
            raise tg.InvalidInput("the table's file and its replay have different players")

    def deal(self) -> tg.Game:
        return self._game_for(self.seats)

    def _is_name_taken(self, name: str) -> bool:
        return any(seat.name.casefold() == name.casefold() for seat in self.seats)

    def _add_seats(self, seats: list[Seat]) -> None:
        """Add the seats, after a trial deal has checked their names and their number."""
        if self.is_full:
            raise tg.InvalidArgument(f"this table is full, with {MAX_SEATS} players")
        # A game needs two players, so the first seat is checked with a dummy opponent.
        other_seats = self.seats or [Seat("B" if seats[0].name == "A" else "A")]
        self._game_for(other_seats + seats)
        self.seats += seats

    def _game_for(self, seats: Sequence[Seat]) -> tg.Game:
        return tg.new_game(
            self.game,
            players=[seat.name for seat in seats],
            rules=self.rules_for(len(seats)),
            agents=["human" if seat.is_person else str(seat.bot) for seat in seats],
        )
