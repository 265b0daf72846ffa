"""What validation says about a game."""

from __future__ import annotations

from attrs import frozen

from trashgolf.errors import ReplayError
from trashgolf.header import Header
from trashgolf.replay.reader import Faulty, Reading
from trashgolf.rules.kinds import option_text
from trashgolf.rules.resolve import changed_options
from trashgolf.text import counted
from trashgolf.values import Value


@frozen
class Report(Value):
    """The verdict on one game, true only if it is valid.

    `line` is where the game starts. `status` is `valid`, `unfinished` or `invalid`. An invalid
    game has an `error` and no `digest`. `house_rules` names the options that are not the
    game's defaults, and `stacked` says whether someone chose cards of the deal. `unwitnessed`
    counts the game's last records that a given seat log stops short of.
    """

    line: int
    status: str
    digest: str | None
    error: ReplayError | None
    house_rules: tuple[str, ...] = ()
    stacked: bool = False
    unwitnessed: int = 0

    def __bool__(self) -> bool:
        return self.status == "valid"


class Reports(tuple[Report, ...]):
    """The reports on a file's games, true only if there is one and all are valid."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)


def report_on(reading: Reading) -> Report:
    if isinstance(reading, Faulty):
        return Report(reading.line, "invalid", None, reading.error)
    status = "valid" if reading.is_complete else "unfinished"
    caveats = house_rules(reading.header), any(reading.header.stack), reading.unwitnessed
    return Report(reading.line, status, reading.digest, None, *caveats)


def house_rules(header: Header) -> tuple[str, ...]:
    """The options that are not the defaults, written as for `--rule`."""
    changed = changed_options(header.game, len(header.players), header.rules)
    return tuple(f"{name}={option_text(value)}" for name, value in changed.items())


def caveat(report: Report, seat: int | None = None) -> str:
    """What a reader should know before trusting a valid game's result, or nothing.

    A seat is not told of a stack, as its log does not show one.
    """
    parts = ["the deck was stacked"] if report.stacked and seat is None else []
    if report.house_rules:
        parts.append(f"rules that are not the defaults: {' '.join(report.house_rules)}")
    if report.unwitnessed:
        rest = counted(report.unwitnessed, "record")
        parts.append(f"the seat log stops early, so it does not vouch for the last {rest}")
    return "; ".join(parts)
