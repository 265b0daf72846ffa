"""What validation says about a game."""

from attrs import frozen

from trashgolf._util.values import Value
from trashgolf.errors import ReplayError
from trashgolf.replay.reader import Faulty, Reading


@frozen
class Report(Value):
    """The verdict on one game, true only if it is valid.

    `line` is where the game starts. `status` is `valid`, `unfinished` or `invalid`. An invalid
    game has an `error` and no `digest`. `house_rules` names the options that are not the
    game's defaults, and `stacked` says whether someone chose cards of a deal or a reshuffle.
    `unwitnessed` counts the game's last records that a given seat log stops short of.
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
    header = reading.header
    stacked = any(header.stack) or any(map(any, header.restack))
    caveats = header.house_rules(), stacked, reading.unwitnessed
    return Report(reading.line, status, reading.digest, None, *caveats)
