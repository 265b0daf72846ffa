"""The reports that validation returns, one for each game in a file."""

from typing import Literal

from attrs import frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf.errors import ReplayError
from trashgolf.replay.reader import InvalidGame, ReadResult
from trashgolf.replay.terms import AgreedTerms
from trashgolf.rules.descriptions import describe_rules


@frozen
class Report(JsonMixin):
    """The verdict on one game. As a bool, it is true only if the game is valid.

    `line` is where the game starts. `status` is `valid`, `unfinished` or `invalid`. `digest` is the
    SHA-256 of the replay in canonical form. An invalid game has an `error` and no `digest`.
    `house_rules` lists the options that are not the game's defaults, and `rules` names the rules
    as the nearest preset plus any differences. `stacked` says whether someone chose cards of a deal
    or a reshuffle. That holds too for a game that was `recorded` from real cards. `made_up` marks
    an old recording in which cards that nobody named were invented. If a seat log was checked
    against the game, `unwitnessed` is the number of final records that it lacks.

    `game`, `seed`, `players` and `totals` are None for an invalid game, unless it is legal but
    breaks what the players agreed. The `seed` of an unfinished game is None too, as it gives away
    every card.
    """

    line: int
    status: Literal["valid", "unfinished", "invalid"]
    digest: str | None
    error: ReplayError | None
    house_rules: tuple[str, ...]
    stacked: bool
    unwitnessed: int
    game: str | None
    seed: str | None
    players: tuple[str, ...] | None
    totals: tuple[int, ...] | None
    rules: str
    recorded: bool
    made_up: bool

    def __bool__(self) -> bool:
        return self.status == "valid"


class Reports(tuple[Report, ...]):
    """The reports on a file's games, true only if there is one and all are valid."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)


def invalid_report(line_number: int, error: ReplayError) -> Report:
    return Report(
        line=line_number, status="invalid", digest=None, error=error, house_rules=(), stacked=False,
        unwitnessed=0, game=None, seed=None, players=None, totals=None, rules="", recorded=False,
        made_up=False,
    )  # fmt: skip


def build_report(result: ReadResult, terms: AgreedTerms | None = None) -> Report:
    """Report on a game that was read."""
    if isinstance(result, InvalidGame):
        return invalid_report(result.start_line_number, result.error)
    header, error = result.header, terms.violation_error(result) if terms else None
    return Report(
        line=result.start_line_number,
        status="invalid" if error else "valid" if result.is_complete else "unfinished",
        digest=None if error else result.digest,
        error=error,
        house_rules=header.changed_options(),
        stacked=header.is_stacked,
        unwitnessed=result.records_past_seat_log,
        game=header.game_name,
        seed=header.seed if result.is_complete else None,
        players=header.players,
        totals=result.match.round.totals,
        rules=describe_rules(header.game_name, len(header.players), header.rules),
        recorded=header.is_from_real_cards,
        made_up=header.has_made_up_cards,
    )
