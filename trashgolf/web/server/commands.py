"""The commands that a visitor can send to a table. A refused command changes nothing.

A table's phase is `lobby`, `play`, `scored` (between rounds) or `over`. Its state version is the
game's number and its event count, and a request carries the version that its page last saw.
"""

from collections.abc import Callable

import trashgolf as tg
from trashgolf.web.server import seating
from trashgolf.web.server.config import TableConfig, parse_rules
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.requests import (
    CommandRequest,
    check_host,
    check_phase,
    check_version_and_phase,
    own_seat_index,
)
from trashgolf.web.server.session import TableSession


def new_config(request: CommandRequest) -> TableConfig:
    body = request.body
    bot_name, bot_count = body.bot, body.bots
    if bot_count < 0:
        raise tg.InvalidArgument("bots must be 0 or more")
    config = TableConfig(
        body.game,
        rule_texts=[*body.rules],
        host_browser_id=request.new_browser_id,
        allows_hints=body.hints,
        people_make_forced_moves=body.manual,
        hides_peeked_cards=body.memory,
    )
    config.rules_for(bot_count + 1)  # raises if the rules are invalid
    config.add_person(body.name, request.new_browser_id)
    if bot_count:
        config.add_bots(bot_name, bot_count)
    return config


def view_for_hint(session: TableSession, request: CommandRequest) -> tg.View:
    if not session.config.allows_hints:
        raise Refusal(403, "hints are off at this table")
    return session.game.view(_check_turn_and_get_seat(session, request))


def may_resign(config: TableConfig) -> bool:
    """Resigning ends the game for everyone, so it needs a two-seat table or only one person."""
    people = [seat for seat in config.seats if seat.is_person]
    return len(config.seats) == 2 or len(people) == 1


def _set_rules(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_phase(session, "the rules can be changed only between games", "lobby")
    body, config = request.body, session.config
    parse_rules(body.game, [*body.rules], len(config.seats))  # raises if the rules are invalid
    config.game, config.rule_texts = body.game, [*body.rules]
    config.allows_hints, config.hides_peeked_cards = body.hints, body.memory
    config.people_make_forced_moves = body.manual


def _return_to_lobby(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_version_and_phase(session, request, "over")
    session.return_to_lobby()


def _move(session: TableSession, request: CommandRequest) -> None:
    session.play(request.body.move, _check_turn_and_get_seat(session, request))


def _mark_ready(session: TableSession, request: CommandRequest) -> None:
    seat = own_seat_index(session, request)
    check_version_and_phase(session, request, "scored", "over")
    session.config.ready_seats = sorted({*session.config.ready_seats, seat})
    session.deal_if_ready()


def _deal(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    check_version_and_phase(session, request, "lobby", "scored", "over")
    session.deal()


def _stop(session: TableSession, request: CommandRequest) -> None:
    check_host(session, request)
    _check_same_game(session, request)
    session.game.stop()
    session.config.ready_seats = []


def _resign(session: TableSession, request: CommandRequest) -> None:
    seat = own_seat_index(session, request)
    _check_same_game(session, request)
    if not may_resign(session.config):
        raise Refusal(403, "that would end the others' game too; let a bot play for you instead")
    session.game.forfeit(seat)
    session.config.ready_seats = []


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
    if session.config.seats[seat].bot:
        raise tg.IllegalAction("a bot is playing for you; take your seat back first", reason="turn")
    if seat != session.game.player:
        raise tg.IllegalAction("it is not your turn", reason="turn")
    return seat


def _check_same_game(session: TableSession, request: CommandRequest) -> None:
    version, current_game_number = request.body.state_version, session.config.game_number
    requested_game_number = version[0] if version else None
    if requested_game_number != current_game_number:
        raise tg.IllegalAction("that was meant for another game", reason="stale")
