"""The groups of cells that every sheet is parsed into, and the user's options for reading it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from attrs import Factory, define

from trashgolf._util.lines import LineError
from trashgolf._util.wording import quote
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.realcards.names import check_name, name_key
from trashgolf.realcards.sheets.cells import (
    Label,
    is_non_score_header,
    may_be_score,
    player_of_total,
    total_label,
)
from trashgolf.replay.header import MAX_NAME_LENGTH
from trashgolf.rules.options import AnyRules

# How a sheet is arranged. `one_round` has a name and one score in each row, and `row_per_score` has
# a round, a player and a score.
Arrangement = Literal[
    "players_in_columns", "players_in_rows", "row_per_score", "one_round", "headerless"
]
CellKind = Literal["scores", "cards"] | None


class NoScores(LineError):
    """The input is not a score sheet at all, so a workbook's other worksheets may be tried."""


class ScoreCell(NamedTuple):
    """One score cell, with the name of its row or column."""

    line_number: int
    name: str
    text: str
    went_out: bool = False


class CellGroup(NamedTuple):
    """The cells of one round, or of one set of written totals.

    `label` says which round or total it is, if the sheet does. `is_below_divider` says that a
    horizontal line, such as `-----`, is drawn above it.
    """

    line_number: int
    label: Label | None
    cells: list[ScoreCell]
    is_below_divider: bool = False


@define
class SheetOptions:
    """The options for reading one sheet, and the warnings so far. A key is a normalised name."""

    rules: AnyRules
    has_running_totals: bool  # each number is a total so far, not one round's score
    cell_kind: CellKind  # what a row like `Ann,8,5,9,8,5,4` holds, if the user said
    listed_player_keys: frozenset[str]  # from --players
    ignored_keys: frozenset[str]  # from --ignore
    warnings: list[str] = Factory(list)

    def is_ignored(self, label_text: str) -> bool:
        return name_key(label_text.strip(":*")) in self.ignored_keys

    def is_listed_player(self, name: str) -> bool:
        return name_key(name.strip(":*")) in self.listed_player_keys

    def should_skip(self, line_number: int, name: str, cells: Iterable[str]) -> bool:
        """Whether this row or column is not a player's. Skipping one may add a warning."""
        if self.is_ignored(name):
            return True
        if self.is_listed_player(name):
            return False
        if self.listed_player_keys:
            return not total_label(name) and not self.is_listed_player(player_of_total(name) or "")
        if is_non_score_header(name):
            self.check_safe_to_skip(line_number, cells, name)
        return is_non_score_header(name)

    def check_safe_to_skip(
        self, line_number: int, cells: Iterable[str], label_text: str = ""
    ) -> None:
        """Check a row or column before it is skipped. Raises `LineError` if it may be a round."""
        if self.is_ignored(label_text):
            return
        if not (score_text := next(filter(may_be_score, cells), None)):
            return
        if not label_text:
            raise LineError(
                f"{quote(score_text)} has no label; give it a name, round or Total", line_number
            )
        if not is_non_score_header(label_text):
            raise LineError(
                f"{quote(label_text)} is neither a round nor a total; rename it, or leave it out "
                "with --ignore",
                line_number,
            )
        warning = (
            f"line {line_number}: {quote(label_text)} is no player, round or total, "
            "so it was left out"
        )
        if warning not in self.warnings[-1:]:
            self.warnings.append(warning)


def to_score_cell(line_number: int, name: str, starred_text: str) -> ScoreCell:
    """Read a cell's text, in which a `*` marks who went out."""
    text = starred_text.strip("* ")
    went_out = bool(text) and text != starred_text
    return ScoreCell(line_number, name.removesuffix(":"), text, went_out)


def no_names_error(line_number: int) -> NoScores:
    return NoScores(
        "these scores have no names; put the players' names above or before them", line_number
    )


def check_unique_names(numbered_names: Iterable[tuple[int, str]], rows_or_columns: str) -> None:
    """Refuse invalid, repeated or too many names."""
    seen_keys: set[str] = set()
    for line_number, name in numbered_names:
        # Long text may be a remark, and not a name.
        check_name(name[:MAX_NAME_LENGTH] or "?", line_number)
        if len(seen_keys) > 3 * MAX_PLAYERS:  # allow for totals and others who did not play
            raise LineError(f"a sheet has at most {MAX_PLAYERS} players", line_number)
        if name_key(name) in seen_keys:
            advice = "names must differ, a sheet holds one game, and --ignore leaves out the rest"
            raise LineError(f"two {rows_or_columns} are named {quote(name)}; {advice}", line_number)
        seen_keys.add(name_key(name))
