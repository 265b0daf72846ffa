"""Reading sheets with a column for each player: a row of names, then a row for each round.

Each row of scores becomes a `CellGroup`: the cells of one round, or of one set of totals. The
corner is the header's first cell, above the rounds' labels. A label names a round or a total.
"""

import re

from trashgolf._util.lines import LineError
from trashgolf._util.wording import join_words, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import (
    ROUND_WORDS,
    SCORE_WORDS,
    has_date,
    has_only_text,
    is_non_score_header,
    is_round_sequence,
    is_score_or_cards,
    may_be_corner,
    may_be_score,
    normalize_cell,
    parse_label,
    total_label,
    unambiguous_label,
)
from trashgolf.realcards.sheets.groups import (
    CellGroup,
    SheetOptions,
    check_unique_names,
    to_score_cell,
)
from trashgolf.realcards.sheets.headers import find_columns, is_label_only_row, may_be_names
from trashgolf.realcards.sheets.rows import Row, align_columns, split_at_headers


def read_players_in_columns(rows: list[Row], options: SheetOptions) -> list[CellGroup]:
    def is_header(row: Row) -> bool:
        first = row.filled_cells[0]
        # A subtotal's label, such as `Back nine`, may be the first cell of a header.
        is_round = parse_label(first) and not total_label(first)
        starts_with_non_name = is_round or options.is_ignored(first) or is_non_score_header(first)
        return row.cells == rows[0].cells or (may_be_names(row) and not starts_with_non_name)

    groups: list[CellGroup] = []
    label_above, has_divider = None, False  # for the next row of scores
    grid = None
    for header, *body in split_at_headers(rows, is_header):
        name_keys = {name_key(name) for name in grid.name_by_column.values()} if grid else set()
        if grid and grid.round_column == 0 and name_key(header.cells[0]) not in name_keys:
            header = header._replace(cells=["", *header.cells[1:]])  # ignore its corner cell
        score_rows = align_columns(
            [row for row in body if row.cells and not is_label_only_row(row)]
        )
        grid = _Grid(header, score_rows, options)
        score_row_by_line = {row.line_number: row for row in score_rows}
        for row in body:
            if row.line_number in score_row_by_line:
                if group := grid.read_row(score_row_by_line[row.line_number]):
                    groups.append(
                        group._replace(
                            label=group.label or label_above, is_below_divider=has_divider
                        )
                    )
                label_above, has_divider = None, False
            elif row.cells:
                label_above = (
                    unambiguous_label(row.filled_cells[0]) if grid.round_column is None else None
                )
            has_divider = has_divider or row.is_divider
    return groups


class _Grid:
    """The columns under one header.

    `round_column` labels the rounds, if any column does.
    """

    def __init__(self, header: Row, body: list[Row], options: SheetOptions) -> None:
        self._line_number, self._options = header.line_number, options
        round_rows = [row for row in body if not total_label(row.filled_cells[0])]
        self._header_cells = header_cells = _header_cells_with_corner(header, round_rows)
        column_count = max(len(header_cells), *(len(row.cells) for row in round_rows), 0)
        header_cells += [""] * (column_count - len(header_cells))
        self._cells_by_column = [
            [row.cell_at(column) for row in round_rows] for column in range(column_count)
        ]
        has_total_row = any(
            len(row.cells) == column_count and total_label(row.cells[0]) for row in body
        )
        candidate_columns = find_columns(header._replace(cells=header_cells), ROUND_WORDS)
        candidate_columns = [
            column
            for column in candidate_columns
            if not options.is_listed_player(header_cells[column])
        ]
        self.round_column = (
            self._choose_round_column(candidate_columns)
            if candidate_columns
            else self._guess_round_column(has_total_row)
        )
        self.name_by_column = {
            column: name
            for column in range(column_count)
            if column != self.round_column
            and column not in candidate_columns
            and (name := self._player_name(column, body))
        }
        # If single spaces separate the cells, a name that has a space in it looks like two names.
        is_single_spaced = header.is_space_separated and "  " not in header.text
        has_empty_column = not all(
            any(self._cells_by_column[column]) for column in self.name_by_column
        )
        if is_single_spaced and round_rows and has_empty_column:
            advice = "put commas between the names if one has a space"
            raise LineError(f"there are more names than scores; {advice}", header.line_number)
        check_unique_names(
            [(header.line_number, name) for name in self.name_by_column.values()], "columns"
        )
        self._refuse_one_game_per_row()

    def _refuse_one_game_per_row(self) -> None:
        """Refuse a header such as `Player 1,Score 1,Player 2,Score 2`."""
        score_pattern = re.compile(rf"(?:.+ )?(?:{'|'.join(SCORE_WORDS)})(?: ?\w)?")
        text_column_count = sum(map(has_only_text, self._cells_by_column))
        score_column_count = sum(
            bool(score_pattern.fullmatch(normalize_cell(name)))
            for name in self.name_by_column.values()
        )
        if text_column_count > 1 and score_column_count > 1:
            raise LineError(
                "this has one game to a row, with the names in the rows; a sheet holds one game, "
                "with a row or a column for each player",
                self._line_number,
            )

    def read_row(self, row: Row) -> CellGroup | None:
        """The row's scores, or None for a row of remarks."""
        label_text = "" if self.round_column is None else row.cell_at(self.round_column)
        cells = row.cells
        if not label_text and total_label(row.filled_cells[0]):
            label_text = row.filled_cells[0]
            label_has_extra_cell = (
                self.round_column is None and len(cells) > max(self.name_by_column, default=0) + 1
            )
            row = row._replace(cells=cells[1:]) if label_has_extra_cell else row
        label = parse_label(label_text)
        if self._options.is_ignored(label_text) or (
            label_text and not label and not has_date(label_text)
        ):
            scores_in_label = re.findall(r"[\s=:](-?\d+)$", label_text)  # as in `Bonus: 5`
            self._options.check_safe_to_skip(
                row.line_number, [*cells, *scores_in_label], label_text
            )
            return None
        score_cells = [
            to_score_cell(row.line_number, name, row.cell_at(column))
            for column, name in self.name_by_column.items()
        ]
        if not label and not any(
            is_score_or_cards(score_cell.text) or may_be_score(score_cell.text)
            for score_cell in score_cells
        ):
            self._options.check_safe_to_skip(row.line_number, cells)
            return None
        return CellGroup(row.line_number, label, score_cells)

    def _choose_round_column(self, candidate_columns: list[int]) -> int:
        """Choose the round column from those with a header such as `Round` or `Game`."""
        varying_columns = [
            column for column in candidate_columns if len(set(self._cells_by_column[column])) > 1
        ]
        varying_columns = [
            column
            for column in varying_columns
            if not self._options.is_ignored(self._header_cells[column])
        ]
        if len(varying_columns) > 1:
            headers_text = join_words(
                quote(self._header_cells[column]) for column in varying_columns
            )
            raise LineError(
                f"{headers_text} both change, but a sheet holds one game", self._line_number
            )
        return (varying_columns or candidate_columns)[-1]

    def _guess_round_column(self, has_total_row: bool) -> int | None:
        """Guess the round column when no header names one: the first column that counts rounds."""
        numbered_columns = (
            column
            for column, cells in enumerate(self._cells_by_column)
            if any(map(parse_label, cells))
        )
        column = next(numbered_columns, None)
        if column is not None and self._is_round_column(column, has_total_row):
            return column
        return 0 if may_be_corner(self._header_cells[0]) and any(self._cells_by_column[0]) else None

    def _is_round_column(self, column: int, has_total_row: bool) -> bool:
        """Whether a column of numbers counts the rounds. Raises if it could be a player's too."""
        options, header_cell = self._options, self._header_cells[column]
        cells = [cell for cell in self._cells_by_column[column] if cell]
        if options.is_listed_player(header_cell):
            return False
        if may_be_corner(header_cell) or any(map(unambiguous_label, cells)):
            return True
        if not is_round_sequence(cells):
            return False
        header_words = re.split(r"\W+", normalize_cell(header_cell))
        has_round_word = any(word in ROUND_WORDS for word in header_words)
        cannot_be_player = options.is_ignored(header_cell) or options.listed_player_keys
        if has_round_word or has_date(header_cell) or has_total_row or cannot_be_player:
            return True
        if len(cells) > 1:
            raise LineError(
                f"the 1, 2 and so on under {quote(header_cell)} could be rounds or scores; "
                "leave that column out with --ignore, or name everyone with --players",
                self._line_number,
            )
        return False

    def _player_name(self, column: int, body: list[Row]) -> str | None:
        """The player's name for a column, or None if it is not a player's."""
        header_cell, cells = self._header_cells[column], self._cells_by_column[column]
        if not header_cell:
            if bad_row := next((row for row in body if may_be_score(row.cell_at(column))), None):
                raise LineError(
                    f"{quote(bad_row.cell_at(column))} has no name above it", bad_row.line_number
                )
            return None
        if has_only_text(cells) and not self._options.is_listed_player(header_cell):
            return None
        if total_label(header_cell) and len([*filter(total_label, self._header_cells)]) > 1:
            # Each player has a Total column on their right.
            header_cell = f"{self._header_cells[column - 1]} total"
        is_skipped = self._options.should_skip(self._line_number, header_cell, cells)
        return None if is_skipped else header_cell


def _header_cells_with_corner(header: Row, round_rows: list[Row]) -> list[str]:
    """The header's cells, with an empty corner cell added if the round column has no header."""
    first_cells = [row.cells[0] for row in round_rows]
    numbers = [label.number or 0 for label in map(parse_label, first_cells) if label]
    is_ascending = (
        len(numbers) == len(first_cells) and numbers[:1] == [1] and numbers == sorted(numbers)
    )
    first_column_has_rounds = (
        is_ascending or is_round_sequence(first_cells) or any(map(unambiguous_label, first_cells))
    )
    corner = [""] if first_column_has_rounds and not may_be_corner(header.cells[0]) else []
    header_cells, column_count = (
        header.cells,
        max((len(row.cells) for row in round_rows), default=0),
    )
    if header.is_space_separated and len(corner) + len(header_cells) < column_count:
        # Some names have only one space between them.
        header_cells = header.text.split()
    return [*corner, *header_cells] if len(header_cells) < column_count else [*header_cells]
