"""What a visitor may ask of a table. Each either does it all, or refuses and changes nothing."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import trashgolf as tg
from trashgolf.web.server.limits import Refusal
from trashgolf.web.server.seating import Seat, Seating, Visitor
from trashgolf.web.server.sitting import Sitting

T = TypeVar("T")

_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


class Asked(NamedTuple):
    visitor: Visitor
    body: dict[str, Any]

    def field(self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self.body.get(name, default)
        if type(value) is not kind:
            raise tg.InvalidArgument(f"{name} must be {_KINDS[kind]}")
        return value

    def rules(self) -> list[str]:
        rules = self.field("rules", list, [])
        if not all(isinstance(rule, str) for rule in rules):
            raise tg.InvalidArgument("rules must be a list of KEY=VALUE")
        return rules


def new_seating(asked: Asked) -> Seating:
    hints, manual, memory = (asked.field(way, bool, False) for way in ("hints", "manual", "memory"))
    seating = Seating(
        asked.field("game", str), asked.rules(), asked.visitor.host_key, hints, manual, memory
    )
    if (bots := asked.field("bots", int, 0)) < 0:
        raise tg.InvalidArgument("bots must be 0 or more")
    seating.rules_for(bots + 1)
    seating.add_person(asked.field("name", str), asked.visitor.seat_key)
    if bots:
        seating.add_bots(asked.field("bot", str), bots)
    return seating


def join(sitting: Sitting, asked: Asked) -> None:
    name, key = asked.field("name", str), asked.visitor.seat_key
    for seat in sitting.seating.seats:
        if seat.is_open and seat.name == name:
            seat.key, seat.bot, seat.is_open = key, None, False
            return
    _check_phase(sitting, "the game has begun, so you can only watch", "lobby")
    sitting.seating.add_person(name, key)


def view_to_hint(sitting: Sitting, asked: Asked) -> tg.View:
    if not sitting.seating.hints:
        raise Refusal(403, "hints are off at this table")
    return sitting.game.view(_mover(sitting, asked))


def may_resign(seating: Seating) -> bool:
    """It ends the game for everyone, so not where others could play on."""
    return len(seating.seats) == 2 or sum(bool(seat.key) for seat in seating.seats) == 1


def _add_bot(sitting: Sitting, asked: Asked) -> None:
    _check_host(sitting, asked)
    _check_moment(sitting, asked, "lobby")
    sitting.seating.add_bots(asked.field("bot", str), 1)


def _remove(sitting: Sitting, asked: Asked) -> None:
    _check_phase(sitting, "the game has begun; a bot can stand in instead", "lobby")
    del sitting.seating.seats[_seat_named(sitting, asked)]


def _hand_over(sitting: Sitting, asked: Asked) -> None:
    """To a bot, or without one back to the person."""
    seat = _persons_seat(sitting, asked)
    if bot := asked.field("bot", str, ""):
        tg.builtin_bot(bot)
    seat.bot = bot or None
    _go_on_if_ready(sitting)


def _open_seat(sitting: Sitting, asked: Asked) -> None:
    _check_host(sitting, asked)
    _persons_seat(sitting, asked).is_open = asked.field("is_open", bool)


def _move(sitting: Sitting, asked: Asked) -> None:
    seat = _mover(sitting, asked)
    sitting.play(asked.field("move", str), seat)
    sitting.seating.seats[seat].is_open = False  # its player is back


def _ready(sitting: Sitting, asked: Asked) -> None:
    seat = _seat_of(sitting, asked)
    _check_moment(sitting, asked, "scored", "over")
    sitting.seating.seats[seat].is_open = False
    sitting.seating.ready = sorted({*sitting.seating.ready, seat})
    _go_on_if_ready(sitting)


def _deal(sitting: Sitting, asked: Asked) -> None:
    _check_host(sitting, asked)
    _check_moment(sitting, asked, "lobby", "scored", "over")
    sitting.go_on()


def _stop(sitting: Sitting, asked: Asked) -> None:
    _check_host(sitting, asked)
    _check_game(sitting, asked)
    sitting.game.stop()
    sitting.seating.ready = []


def _resign(sitting: Sitting, asked: Asked) -> None:
    seat = _seat_of(sitting, asked)
    _check_game(sitting, asked)
    if not may_resign(sitting.seating):
        raise Refusal(403, "that would end the others' game too; let a bot play for you instead")
    sitting.game.forfeit(seat)
    sitting.seating.ready = []


CHANGES: dict[str, Callable[[Sitting, Asked], None]] = {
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


def _go_on_if_ready(sitting: Sitting) -> None:
    if sitting.phase != "play" and sitting.seating.ready and not sitting.seating.awaited():
        sitting.go_on()


def _seat_of(sitting: Sitting, asked: Asked) -> int:
    if (seat := sitting.seating.seat_of(asked.visitor)) is None:
        raise Refusal(403, "you have no seat at this table")
    return seat


def _mover(sitting: Sitting, asked: Asked) -> int:
    seat = _seat_of(sitting, asked)
    _check_moment(sitting, asked, "play")
    if sitting.seating.seats[seat].bot:
        raise tg.IllegalAction("a bot is playing for you; take your seat back first", reason="turn")
    if seat != sitting.game.player:
        raise tg.IllegalAction("it is not your turn", reason="turn")
    return seat


def _seat_named(sitting: Sitting, asked: Asked) -> int:
    """One's own, or for the host any. Names stay true when others leave, as numbers would not."""
    name, names = asked.field("name", str), [seat.name for seat in sitting.seating.seats]
    if name not in names:
        raise tg.IllegalAction("nobody here has that name", reason="stale")
    if names.index(name) != sitting.seating.seat_of(asked.visitor):
        _check_host(sitting, asked)
    return names.index(name)


def _persons_seat(sitting: Sitting, asked: Asked) -> Seat:
    _check_phase(sitting, "the cards have not been dealt", "play", "scored", "over")
    seat = sitting.seating.seats[_seat_named(sitting, asked)]
    if not seat.key:
        raise tg.InvalidArgument("that seat is a bot's own")
    return seat


def _check_host(sitting: Sitting, asked: Asked) -> None:
    if not sitting.seating.is_host(asked.visitor):
        raise Refusal(403, "only the host can do that")


def _check_phase(sitting: Sitting, otherwise: str, *phases: str) -> None:
    if sitting.phase not in phases:
        raise Refusal(409, otherwise)


def _check_moment(sitting: Sitting, asked: Asked, *phases: str) -> None:
    if asked.field("moment", list) != sitting.moment or sitting.phase not in phases:
        raise tg.IllegalAction("that was meant for another moment", reason="stale")


def _check_game(sitting: Sitting, asked: Asked) -> None:
    if asked.field("moment", list)[:1] != sitting.moment[:1]:
        raise tg.IllegalAction("that was meant for another game", reason="stale")
