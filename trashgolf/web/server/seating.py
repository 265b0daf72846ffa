"""The commands that change the seats and the host. A refused command changes nothing.

A `request` is the command being run, whereas a `SeatRequest` asks to take over a seat.
"""

import secrets
from collections.abc import Callable

import trashgolf as tg
from trashgolf._util import printable
from trashgolf.web.server import limits
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.requests import (
    CommandRequest,
    check_host,
    check_phase,
    check_version_and_phase,
    named_seat_index,
    own_seat_index,
)
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.table_state import Seat, SeatRequest

_SUBSTITUTE_BOT = "greedy"


def _join(session: TableSession, request: CommandRequest) -> None:
    state = session.state
    if state.seat_of(request.visitor) is None:
        check_phase(session, "the game has begun, so you can only watch", "lobby")
        state.add_person(request.body.name, request.new_browser_id)
        state.seat_requests = _seat_requests_by_others(session, request)
        _keep_host_role(session, request)


def _add_bot(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_version_and_phase(session, request, "lobby")
    session.state.add_bots(request.body.bot, bot_count=1)


def _remove_seat(session: TableSession, request: CommandRequest) -> None:
    check_phase(session, "the game has begun; a bot can stand in instead", "lobby")
    seat = session.state.seats.pop(_seat_index_to_change(session, request))
    session.state.seat_requests = [
        seat_request
        for seat_request in session.state.seat_requests
        if seat_request.seat_name != seat.name
    ]


def _set_substitute_bot(session: TableSession, request: CommandRequest) -> None:
    """Give the seat to a bot, or back to its person if no bot is named."""
    check_phase(session, "the cards have not been dealt", "play", "scored", "over")
    seat = _require_person(session.state.seats[_seat_index_to_change(session, request)])
    if bot_name := request.body.bot:
        tg.builtin_bot(bot_name)  # raises if there is no such bot
    elif seat.next_browser_id:
        seat.next_browser_id = None
        session.seat_messages.append(f"{printable(seat.name)} keeps their seat.")
    seat.bot_name = bot_name or None
    session.deal_if_ready()


def _ask_for_seat(session: TableSession, request: CommandRequest) -> None:
    state = session.state
    seat = _require_person(state.seats[named_seat_index(session, request)])
    if state.seat_of(request.visitor) is not None:
        raise HttpError(409, "you have a seat already")
    browser_id = request.visitor.browser_id
    if any(
        browser_id in {other_seat.next_browser_id, *other_seat.former_browser_ids}
        for other_seat in state.seats
    ):
        raise HttpError(409, "a seat is already being kept for you")
    other_seat_requests = _seat_requests_by_others(session, request)
    codes_in_use = {other.confirmation_code for other in other_seat_requests}
    confirmation_code = secrets.choice(
        [number for number in range(100, 1000) if number not in codes_in_use]
    )
    seat_requests = [
        *other_seat_requests,
        SeatRequest(seat.name, request.new_browser_id, confirmation_code),
    ]
    state.seat_requests = seat_requests[-limits.MAX_SEAT_REQUESTS :]
    _keep_host_role(session, request)
    session.seat_messages.append(f"Someone asks for {printable(seat.name)}'s seat.")


def _approve(session: TableSession, request: CommandRequest) -> None:
    """Approve a request for a seat. The seat passes at once only if its owner approves.

    Otherwise it waits until its player has seen no card that is still hidden, since the host could
    be asking from a second browser in order to see those cards.
    """
    state, (seat, seat_request) = session.state, _find_seat_request(session, request)
    state.seat_requests = [other for other in state.seat_requests if other.seat_name != seat.name]
    if seat.browser_id == request.visitor.browser_id:
        if state.is_host(request.visitor):
            state.host_browser_id = seat_request.browser_id
        state.transfer_seat(seat, seat_request.browser_id)
        session.seat_messages.append(f"{printable(seat.name)} has moved to another browser.")
    else:
        seat.next_browser_id = seat_request.browser_id
        seat.bot_name = seat.bot_name or _SUBSTITUTE_BOT
        session.seat_messages.append(
            f"The host gives {printable(seat.name)}'s seat to another browser."
        )


def _decline(session: TableSession, request: CommandRequest) -> None:
    seat, seat_request = _find_seat_request(session, request)
    session.state.seat_requests.remove(seat_request)
    session.seat_messages.append(f"A request for {printable(seat.name)}'s seat was declined.")


def _take_back(session: TableSession, request: CommandRequest) -> None:
    """Return a seat to a former owner. Its later owners lose their claim to it."""
    browser_id = request.visitor.browser_id
    seat = session.state.seats[named_seat_index(session, request)]
    if browser_id not in seat.former_browser_ids:
        raise HttpError(403, "that seat is not yours to take back")
    del seat.former_browser_ids[seat.former_browser_ids.index(browser_id) :]
    session.state.transfer_seat(seat, browser_id)
    session.seat_messages.append(f"{printable(seat.name)} takes their seat back.")


def _make_host(session: TableSession, request: CommandRequest) -> None:
    """The host may name anyone. While the host is away, a player may name themselves."""
    state, index = session.state, named_seat_index(session, request)
    seat = _require_person(state.seats[index])
    if not state.is_host(request.visitor):
        if index != own_seat_index(session, request):
            raise HttpError(403, "only the host can pass the role to someone else")
        if any(map(state.is_host, request.present_visitors)):
            raise HttpError(403, "the host is here, so only they can pass the role on")
    state.host_browser_id = str(seat.browser_id)
    session.seat_messages.append(f"{printable(seat.name)} is now the host.")


COMMANDS: dict[str, Callable[[TableSession, CommandRequest], None]] = {
    "join": _join,
    "add-bot": _add_bot,
    "remove": _remove_seat,
    "set-substitute-bot": _set_substitute_bot,
    "ask-for-seat": _ask_for_seat,
    "approve": _approve,
    "decline": _decline,
    "take-back": _take_back,
    "make-host": _make_host,
}


def _keep_host_role(session: TableSession, request: CommandRequest) -> None:
    """If the visitor is the host, move the role to the browser id that they are about to get."""
    if session.state.is_host(request.visitor):
        session.state.host_browser_id = request.new_browser_id


def _seat_requests_by_others(session: TableSession, request: CommandRequest) -> list[SeatRequest]:
    return [
        seat_request
        for seat_request in session.state.seat_requests
        if seat_request.browser_id != request.visitor.browser_id
    ]


def _require_person(seat: Seat) -> Seat:
    if not seat.is_person:
        raise tg.InvalidArgument("that seat is a bot's own")
    return seat


def _seat_index_to_change(session: TableSession, request: CommandRequest) -> int:
    """The index of the named seat. The visitor must be its owner or the host."""
    if (index := named_seat_index(session, request)) != session.state.seat_of(request.visitor):
        check_host(session, request)
    return index


def _find_seat_request(session: TableSession, request: CommandRequest) -> tuple[Seat, SeatRequest]:
    seat = session.state.seats[_seat_index_to_change(session, request)]
    for seat_request in session.state.seat_requests:
        if (seat_request.seat_name, seat_request.confirmation_code) == (
            seat.name,
            request.body.confirmation_code,
        ):
            return seat, seat_request
    raise tg.IllegalAction("nobody is asking with that code", reason="stale")
