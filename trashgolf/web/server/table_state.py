"""What is saved of a table besides its replays: its settings, its seats and its progress."""

from collections.abc import Sequence
from itertools import chain, count, islice
from typing import Any, Self

import cattrs
import orjson
from attrs import Factory, define
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

import trashgolf as tg
from trashgolf.web.server.visitors import Visitor

MAX_SEATS = 12

_VERSION = 2  # version 1 is read too: it lacks only fields that have a default
_JSON_KEY_BY_FIELD = {  # where the two differ; saved tables depend on these keys
    "game_name": "game",
    "bot_name": "bot",
    "seat_name": "name",
    "confirmation_code": "code",
    "browser_id": "key",
    "next_browser_id": "next_key",
    "former_browser_ids": "former_keys",
    "host_browser_id": "host_key",
    "allows_hints": "hints",
    "people_make_forced_moves": "manual",
    "hides_peeked_cards": "memory",
    "game_number": "number",
    "dismissed_round_count": "rounds_read",
    "ready_seats": "ready",
    "seat_requests": "requests",
    "substitute_action_indexes": "bot_moves",
    "rule_texts": "rules",
}


def parse_rules(
    game_name: str, rule_texts: list[str], player_count: int = 2
) -> tg.GolfRules | tg.TrashRules:
    """Make the rules from `--rule` texts, for that many players but at least two."""
    overrides = [tg.read_rule(game_name, text) for text in rule_texts]
    return tg.make_rules(game_name, overrides, players=max(player_count, 2))


@define
class Seat:
    """A seat. A person's has a `browser_id`, and also a `bot_name` while a bot plays for them.

    When the host gives the seat to another browser, that one waits in `next_browser_id` until the
    transfer would not reveal a card that only this seat has seen. The old browser then joins
    `former_browser_ids`, and can take the seat back until the next game is dealt.
    """

    name: str
    browser_id: str | None = None
    bot_name: str | None = None
    next_browser_id: str | None = None
    former_browser_ids: list[str] = Factory(list)

    @property
    def is_person(self) -> bool:
        return bool(self.browser_id)


@define
class SeatRequest:
    """A browser's request for a seat. The browser shows the code, so that it can be recognised."""

    seat_name: str
    browser_id: str
    confirmation_code: int


@define
class TableState:
    """A table's settings and progress."""

    game_name: str
    rule_texts: list[str]  # as for `--rule`
    host_browser_id: str
    allows_hints: bool
    people_make_forced_moves: bool
    hides_peeked_cards: bool  # so that players must remember them
    seats: list[Seat] = Factory(list)
    game_number: int = 0  # from 1, once a game has been dealt
    dismissed_round_count: int = 0  # how many rounds' scores everyone has dismissed
    ready_seats: list[int] = Factory(list)  # those that have dismissed the scores now shown
    is_between_games: bool = False  # the table is back in its lobby
    seat_requests: list[SeatRequest] = Factory(list)
    # By game number, the actions that a bot chose for a person.
    substitute_action_indexes: dict[str, list[int]] = Factory(dict)

    @classmethod
    def loads(cls, data: bytes) -> Self:
        try:
            fields = orjson.loads(data)
            if fields["version"] in range(1, _VERSION + 1):
                return _converter.structure(fields, cls)
            is_later = fields["version"] > _VERSION
        except (ValueError, KeyError, TypeError, cattrs.BaseValidationError):
            is_later = False
        cause = "is from a later release" if is_later else "is damaged"
        raise tg.InvalidInput(f"the table's file {cause}")

    def dumps(self) -> bytes:
        return orjson.dumps({"version": _VERSION, **_converter.unstructure(self)}) + b"\n"

    def seat_of(self, visitor: Visitor) -> int | None:
        return next(
            (
                index
                for index, seat in enumerate(self.seats)
                if seat.browser_id == visitor.browser_id
            ),
            None,
        )

    def is_host(self, visitor: Visitor) -> bool:
        return self.host_browser_id in (visitor.browser_id, visitor.host_cookie_id)

    def is_participant(self, visitor: Visitor) -> bool:
        """Whether the visitor is more than an onlooker: the host, or one with a claim to a seat."""
        browser_ids: set[str | None] = {request.browser_id for request in self.seat_requests}
        for seat in self.seats:
            browser_ids |= {seat.browser_id, seat.next_browser_id, *seat.former_browser_ids}
        return self.is_host(visitor) or visitor.browser_id in browser_ids

    @property
    def is_full(self) -> bool:
        return len(self.seats) >= MAX_SEATS

    def unready_seats(self) -> list[int]:
        """The seats played by people who have not yet dismissed the scores."""
        return [
            index
            for index, seat in enumerate(self.seats)
            if not seat.bot_name and index not in self.ready_seats
        ]

    def rules_for(self, player_count: int) -> tg.GolfRules | tg.TrashRules:
        return parse_rules(self.game_name, self.rule_texts, player_count)

    def add_person(self, name: str, browser_id: str) -> None:
        name = " ".join(name.split())
        if not name:
            raise tg.InvalidArgument("type a name, so that the others know who you are")
        if self._is_name_taken(name):
            raise tg.InvalidArgument("someone at this table has that name; choose another")
        self._add_seats([Seat(name, browser_id=browser_id)])

    def transfer_seat(self, seat: Seat, browser_id: str) -> None:
        """Move the seat to another browser. If it is the host's seat, the role goes with it."""
        if self.host_browser_id == seat.browser_id:
            self.host_browser_id = browser_id
        seat.browser_id, seat.next_browser_id, seat.bot_name = browser_id, None, None

    def add_bots(self, bot_name: str, bot_count: int) -> None:
        tg.builtin_bot(bot_name)  # refuses other bots, since they would run a visitor's code
        base_name = bot_name.capitalize()
        names = chain([base_name], (f"{base_name} {number}" for number in count(2)))
        free_names = (name for name in names if not self._is_name_taken(name))
        self._add_seats([Seat(name, bot_name=bot_name) for name in islice(free_names, bot_count)])

    def check_against_game(self, game: tg.Game | None) -> None:
        """Refuse a file that parses, but cannot be played or is not this game's."""
        self.rules_for(len(self.seats))
        for bot_name in filter(None, (seat.bot_name for seat in self.seats)):
            tg.builtin_bot(bot_name)
        if game and list(game.players) != [seat.name for seat in self.seats]:
            raise tg.InvalidInput("the table's file and its replay have different players")

    def deal_game(self) -> tg.Game:
        return self._new_game_with(self.seats)

    def _is_name_taken(self, name: str) -> bool:
        return any(seat.name.casefold() == name.casefold() for seat in self.seats)

    def _add_seats(self, seats: list[Seat]) -> None:
        """Add the seats, after a trial deal has checked their names and their number."""
        if self.is_full:
            raise tg.InvalidArgument(f"this table is full, with {MAX_SEATS} players")
        # A game needs two players, so the first seat is checked with a dummy opponent.
        other_seats = self.seats or [Seat("B" if seats[0].name == "A" else "A")]
        self._new_game_with(other_seats + seats)
        self.seats += seats

    def _new_game_with(self, seats: Sequence[Seat]) -> tg.Game:
        return tg.new_game(
            self.game_name,
            players=[seat.name for seat in seats],
            rules=self.rules_for(len(seats)),
            agents=["human" if seat.is_person else str(seat.bot_name) for seat in seats],
        )


def _make_converter() -> cattrs.Converter:
    converter = cattrs.Converter()
    renames: dict[str, Any] = {
        field: override(rename=key) for field, key in _JSON_KEY_BY_FIELD.items()
    }
    for cls in (Seat, SeatRequest, TableState):
        converter.register_structure_hook(cls, make_dict_structure_fn(cls, converter, **renames))
        converter.register_unstructure_hook(
            cls, make_dict_unstructure_fn(cls, converter, **renames)
        )
    return converter


_converter = _make_converter()
