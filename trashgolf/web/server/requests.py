"""Parsing a command that a page sends, and checking who may send it and when."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from attrs import frozen

import trashgolf as tg
from trashgolf._util import strict_converter, structure_record
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.visitors import Visitor

_CONVERTER = strict_converter()


@frozen
class RequestBody:
    """Every field that a page may send. Each command reads those that it needs."""

    game: str = ""
    rules: tuple[str, ...] = ()
    name: str = ""
    bot: str = ""
    bot_count: int = 0
    move: str = ""
    state_version: tuple[int, ...] = ()  # the last that the page saw; see `TableSession`
    allows_hints: bool = False
    people_make_forced_moves: bool = False
    hides_peeked_cards: bool = False
    confirmation_code: int = 0  # identifies a request for a seat
    page_id: str = ""  # in a heartbeat


class CommandRequest(NamedTuple):
    """A command, with its sender and everyone whose page is open.

    The visitor gets `new_browser_id` if the command gives them a seat or a claim to one.
    """

    visitor: Visitor
    body: RequestBody
    present_visitors: Sequence[Visitor] = ()
    new_browser_id: str = ""


def parse_body(data: Mapping[str, Any]) -> RequestBody:
    try:
        return structure_record(_CONVERTER, RequestBody, "the request", data)
    except TypeError as error:
        raise tg.InvalidArgument(str(error)) from None


def own_seat_index(session: TableSession, request: CommandRequest) -> int:
    if (seat := session.state.seat_of(request.visitor)) is None:
        raise HttpError(403, "you have no seat at this table")
    return seat


def named_seat_index(session: TableSession, request: CommandRequest) -> int:
    """Seats are identified by name, because their numbers change when others leave."""
    names = [seat.name for seat in session.state.seats]
    if request.body.name not in names:
        raise tg.IllegalAction("nobody here has that name", reason="stale")
    return names.index(request.body.name)


def check_host(session: TableSession, request: CommandRequest) -> None:
    if not session.state.is_host(request.visitor):
        raise HttpError(403, "only the host can do that")


def check_phase(session: TableSession, error_message: str, *phases: str) -> None:
    if session.phase not in phases:
        raise HttpError(409, error_message)


def check_version_and_phase(session: TableSession, request: CommandRequest, *phases: str) -> None:
    """Refuse a request if the game has moved on since it was sent, or is in none of `phases`."""
    if [*request.body.state_version] != session.state_version or session.phase not in phases:
        raise tg.IllegalAction("that was meant for another moment", reason="stale")
