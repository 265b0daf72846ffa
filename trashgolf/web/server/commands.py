"""The commands that a visitor can send to a table. A refused command changes nothing."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from attrs import frozen

import trashgolf as tg
from trashgolf._util import strict_converter, structured
from trashgolf.web.server.config import Seat, TableConfig, Visitor
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.session import TableSession

_CONVERTER = strict_converter()


@frozen
class Body:
    """Every field that a page may send. Each command reads those that it needs."""

    game: str = ""
    rules: tuple[str, ...] = ()
    name: str = ""
    bot: str = ""
    bots: int = 0
    move: str = ""
    moment: tuple[int, ...] = ()
    hints: bool = False
    manual: bool = False
    memory: bool = False
    is_open: bool = False


class CommandRequest(NamedTuple):
    visitor: Visitor
    body: Body


def read_body(data: Mapping[str, Any]) -> Body:
    try:
        return structured(_CONVERTER, Body, "the request", data)
    except TypeError as error:
        raise tg.InvalidArgument(str(error)) from None


def new_config(request: CommandRequest) -> TableConfig:
    body, bots = request.body, request.body.bots
    if bots < 0:
        raise tg.InvalidArgument("bots must be 0 or more")
    config = TableConfig(
        body.game, [*body.rules], request.visitor.host_key, body.hints, body.manual, body.memory
    )
    config.rules_for(bots + 1)
    config.add_person(request.body.name, request.visitor.seat_key)
    if bots:
        config.add_bots(request.body.bot, bots)
    return config


def join(session: TableSession, request: CommandRequest) -> None:
    name, key = request.body.name, request.visitor.seat_key
    for seat in session.config.seats:
        if seat.is_open and seat.name == name:
            seat.key, seat.bot, seat.is_open = key, None, False
            return
    _check_phase(session, "the game has begun, so you can only watch", "lobby")
    session.config.add_person(name, key)


def view_to_hint(session: TableSession, request: CommandRequest) -> tg.View:
    if not session.config.hints:
        raise Refusal(403, "hints are off at this table")
    return session.game.view(_check_turn_and_get_seat(session, request))


def may_resign(config: TableConfig) -> bool:
    """Resigning ends the game for everyone, so it needs a two-seat table or only one person."""
    return len(config.seats) == 2 or sum(bool(seat.key) for seat in config.seats) == 1


def _add_bot(session: TableSession, request: CommandRequest) -> None:
    _check_host(session, request)
    _check_moment(session, request, "lobby")
    session.config.add_bots(request.body.bot, 1)


def _remove(session: TableSession, request: CommandRequest) -> None:
    _check_phase(session, "the game has begun; a bot can stand in instead", "lobby")
    del session.config.seats[_seat_named(session, request)]


def _hand_over(session: TableSession, request: CommandRequest) -> None:
    """Give the seat to a bot, or back to its person if no bot is named."""
    seat = _persons_seat(session, request)
    if bot := request.body.bot:
        tg.builtin_bot(bot)
    seat.bot = bot or None
    _advance_if_ready(session)


def _open_seat(session: TableSession, request: CommandRequest) -> None:
    _check_host(session, request)
    _persons_seat(session, request).is_open = request.body.is_open


def _move(session: TableSession, request: CommandRequest) -> None:
    seat = _check_turn_and_get_seat(session, request)
    session.play(request.body.move, seat)
    session.config.seats[seat].is_open = False  # its player is back


def _ready(session: TableSession, request: CommandRequest) -> None:
    seat = _seat_of(session, request)
    _check_moment(session, request, "scored", "over")
    session.config.seats[seat].is_open = False
    session.config.ready = sorted({*session.config.ready, seat})
    _advance_if_ready(session)


def _deal(session: TableSession, request: CommandRequest) -> None:
    _check_host(session, request)
    _check_moment(session, request, "lobby", "scored", "over")
    session.advance()


def _stop(session: TableSession, request: CommandRequest) -> None:
    _check_host(session, request)
    _check_game(session, request)
    session.game.stop()
    session.config.ready = []


def _resign(session: TableSession, request: CommandRequest) -> None:
    seat = _seat_of(session, request)
    _check_game(session, request)
    if not may_resign(session.config):
        raise Refusal(403, "that would end the others' game too; let a bot play for you instead")
    session.game.forfeit(seat)
    session.config.ready = []


COMMANDS: dict[str, Callable[[TableSession, CommandRequest], None]] = {
    "add-bot": _add_bot,
    "remove": _remove,
    "hand-over": _hand_over,
    "open-seat": _open_seat,
    "move": _move,
    "ready": _ready,
    "deal": _deal,
    "stop": _stop,
    "resign": _resign,
}


def _advance_if_ready(session: TableSession) -> None:
    if session.phase != "play" and session.config.ready and not session.config.unready_seats():
        session.advance()


def _seat_of(session: TableSession, request: CommandRequest) -> int:
    if (seat := session.config.seat_of(request.visitor)) is None:
        raise Refusal(403, "you have no seat at this table")
    return seat


def _check_turn_and_get_seat(session: TableSession, request: CommandRequest) -> int:
    seat = _seat_of(session, request)
    _check_moment(session, request, "play")
    if session.config.seats[seat].bot:
        raise tg.IllegalAction("a bot is playing for you; take your seat back first", reason="turn")
    if seat != session.game.player:
        raise tg.IllegalAction("it is not your turn", reason="turn")
    return seat


def _seat_named(session: TableSession, request: CommandRequest) -> int:
    """The named seat, which must be the visitor's own unless they are the host.

    Seats are identified by name because their numbers change when others leave.
    """
    name, names = request.body.name, [seat.name for seat in session.config.seats]
    if name not in names:
        raise tg.IllegalAction("nobody here has that name", reason="stale")
    if names.index(name) != session.config.seat_of(request.visitor):
        _check_host(session, request)
    return names.index(name)


def _persons_seat(session: TableSession, request: CommandRequest) -> Seat:
    _check_phase(session, "the cards have not been dealt", "play", "scored", "over")
    seat = session.config.seats[_seat_named(session, request)]
    if not seat.key:
        raise tg.InvalidArgument("that seat is a bot's own")
    return seat


def _check_host(session: TableSession, request: CommandRequest) -> None:
    if not session.config.is_host(request.visitor):
        raise Refusal(403, "only the host can do that")


def _check_phase(session: TableSession, error_message: str, *phases: str) -> None:
    if session.phase not in phases:
        raise Refusal(409, error_message)


def _check_moment(session: TableSession, request: CommandRequest, *phases: str) -> None:
    if [*request.body.moment] != session.moment or session.phase not in phases:
        raise tg.IllegalAction("that was meant for another moment", reason="stale")


def _check_game(session: TableSession, request: CommandRequest) -> None:
    if [*request.body.moment][:1] != session.moment[:1]:
        raise tg.IllegalAction("that was meant for another game", reason="stale")
