"""The commands that a visitor can send to a table. A refused command changes nothing.

A table's phase is `lobby`, `play`, `scored` (between rounds) or `over`. Its state version is the
game's number and its event count, and a request carries the version that its page last saw.
"""

from collections.abc import Callable

import trashgolf as tg
from trashgolf.web.server import seating
from trashgolf.web.server.limits import HttpError
from trashgolf.web.server.requests import (
    CommandRequest,
    check_host,
    check_phase,
    check_version_and_phase,
    own_seat_index,
)
from trashgolf.web.server.session import TableSession
from trashgolf.web.server.table_state import TableState, parse_rules


def new_table_state(request: CommandRequest) -> TableState:
    body = request.body
    bot_name, bot_count = body.bot, body.bot_count
    if bot_count < 0:
        raise tg.InvalidArgument("the number of bots must be 0 or more")
    state = TableState(
        body.game,
        rule_texts=[*body.rules],
        host_browser_id=request.new_browser_id,
        allows_hints=body.allows_hints,
        people_make_forced_moves=body.people_make_forced_moves,
        hides_peeked_cards=body.hides_peeked_cards,
    )
    state.rules_for(bot_count + 1)  # raises if the rules are invalid
    state.add_person(body.name, request.new_browser_id)
    if bot_count:
        state.add_bots(bot_name, bot_count)
    return state


def view_for_hint(session: TableSession, request: CommandRequest) -> tg.View:
    if not session.state.allows_hints:
        raise HttpError(403, "hints are off at this table")
    return session.game.view(_check_turn_and_get_seat(session, request))


def may_resign(state: TableState) -> bool:
    """Resigning ends the game for everyone, so it needs a two-seat table or only one person."""
    people = [seat for seat in state.seats if seat.is_person]
    return len(state.seats) == 2 or len(people) == 1


def _set_rules(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_phase(session, "the rules can be changed only between games", "lobby")
    body, state = request.body, session.state
    parse_rules(body.game, [*body.rules], len(state.seats))  # raises if the rules are invalid
    state.game_name, state.rule_texts = body.game, [*body.rules]
    state.allows_hints, state.hides_peeked_cards = body.allows_hints, body.hides_peeked_cards
    state.people_make_forced_moves = body.people_make_forced_moves


def _return_to_lobby(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_version_and_phase(session, request, "over")
    session.return_to_lobby()


def _move(session: TableSession, request: CommandRequest) -> None:
    session.apply_move(request.body.move, _check_turn_and_get_seat(session, request))


def _mark_ready(session: TableSession, request: CommandRequest) -> None:
    seat = own_seat_index(session, request)
    check_version_and_phase(session, request, "scored", "over")
    session.state.ready_seats = sorted({*session.state.ready_seats, seat})
    session.deal_if_ready()


def _deal(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_version_and_phase(session, request, "lobby", "scored", "over")
    session.deal()


def _stop(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    _check_same_game(session, request)
    session.game.stop()
    session.state.ready_seats = []


def _resign(session: TableSession, request: CommandRequest) -> None:
    seat = own_seat_index(session, request)
    _check_same_game(session, request)
    if not may_resign(session.state):
        raise HttpError(403, "that would end the others' game too; let a bot play for you instead")
    session.game.forfeit(seat)
    session.state.ready_seats = []


COMMANDS: dict[str, Callable[[TableSession, CommandRequest], None]] = {
    **seating.COMMANDS,
    "set-rules": _set_rules,
    "lobby": _return_to_lobby,
    "move": _move,
    "ready": _mark_ready,
    "deal": _deal,
    "stop": _stop,
    "resign": _resign,
}


def _check_turn_and_get_seat(session: TableSession, request: CommandRequest) -> int:
    seat = own_seat_index(session, request)
    check_version_and_phase(session, request, "play")
    if session.state.seats[seat].bot_name:
        raise tg.IllegalAction("a bot is playing for you; take your seat back first", reason="turn")
    if seat != session.game.player:
        raise tg.IllegalAction("it is not your turn", reason="turn")
    return seat


def _check_same_game(session: TableSession, request: CommandRequest) -> None:
    version, current_game_number = request.body.state_version, session.state.game_number
    requested_game_number = version[0] if version else None
    if requested_game_number != current_game_number:
        raise tg.IllegalAction("that was meant for another game", reason="stale")
