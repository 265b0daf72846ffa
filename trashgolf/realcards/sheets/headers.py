"""Finding a sheet's header row, which decides its arrangement. The rows above it are titles.

The corner cell is the top left one, which is blank or a word such as `Hole`. A label names a round
or a total.
"""

import re
from collections.abc import Sequence

from trashgolf.realcards.sheets.cells import (
    PLAYER_WORDS,
    ROUND_WORDS,
    SCORE_WORDS,
    has_date,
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
from trashgolf.realcards.sheets.groups import Arrangement
from trashgolf.realcards.sheets.rows import SPACE, Row

MAX_TITLE_LINES = 50
_MAX_ROWS_SEARCHED = 20 * MAX_TITLE_LINES  # this includes blank rows


def find_header(rows: Sequence[Row]) -> tuple[int, Arrangement] | None:
    """The header's index and the sheet's arrangement, or None if there is no header."""
    filled_indexes = [index for index, row in enumerate(rows[:_MAX_ROWS_SEARCHED]) if row.cells]
    for position, index in enumerate(filled_indexes[:MAX_TITLE_LINES]):
        later_rows = (rows[i] for i in filled_indexes[position + 1 : position + MAX_TITLE_LINES])
        row_below = next((row for row in later_rows if not is_label_only_row(row)), None)
        if (
            row_below
            and "=" not in rows[index].text
            and (arrangement := _shape_if_header(rows[index], row_below))
        ):
            return index, arrangement
    return None


def _shape_if_header(row: Row, row_below: Row) -> Arrangement | None:
    player_columns = find_columns(row, PLAYER_WORDS)
    if player_columns and find_columns(row, SCORE_WORDS) and find_columns(row, ROUND_WORDS):
        return "row_per_score"
    has_player_below = _is_player_row(row_below, player_columns[0] if player_columns else None)
    if has_player_below and is_round_header(row):
        return "players_in_rows"
    if not may_be_names(row) or row.delimiter != row_below.delimiter or row.cells[0].endswith(":"):
        return None
    if player_columns and has_player_below:
        score_columns = find_columns(row, (*SCORE_WORDS, "total", "totals"))
        score_count = sum(map(may_be_score, row_below.cells))
        return "one_round" if len(score_columns) == 1 and score_count == 1 else "players_in_rows"
    if _has_scores_for_header(row_below, row):
        return "players_in_columns"
    # Treat unrecognised words above a player's scores as a header: one may head a subtotal column.
    spans_row_below = row.delimiter != SPACE and len(row.cells) >= len(row_below.cells) > 2
    return "players_in_rows" if has_player_below and spans_row_below else None


def find_columns(header: Row, words: Sequence[str]) -> list[int]:
    """The columns whose header is one of the words, alone or as in `Hole #` or `hand_id`."""
    header_cells = (
        re.sub(r" (?:no|number|id)$| ?[#№]$", "", normalize_cell(cell)) for cell in header.cells
    )
    return [column for column, header_cell in enumerate(header_cells) if header_cell in words]


def is_label_only_row(row: Row) -> bool:
    """Whether the row holds only a label such as `Round 2` or `Total`."""
    return len(row.filled_cells) == 1 and unambiguous_label(row.filled_cells[0]) is not None


def may_be_names(row: Row) -> bool:
    """Whether the row could be names, perhaps after a corner cell. Initials may look like cards."""
    if len(row.cells) < 2 or has_date(row.cells[-1]):
        return False
    is_layout = len(row.cells) > 3 and all(map(is_score_or_cards, row.cells))
    return not is_layout and not any(map(may_be_score, row.cells))


def is_round_header(row: Row) -> bool:
    """Whether the row numbers the rounds, as in `Player,1,2,3`, `Spieler,1,2,Total` or `H1 H2`."""
    round_cells = [
        cell for cell in row.cells if (label := parse_label(cell)) and label.kind == "round"
    ]
    if sum(unambiguous_label(cell) is not None for cell in round_cells) > 1:
        return True
    has_player_header = bool(find_columns(row, PLAYER_WORDS)) and row.delimiter != SPACE
    has_corner = has_player_header or may_be_corner(row.cells[0])
    has_total = any(map(total_label, row.cells[1:]))
    if len(round_cells) < 2:
        return bool(round_cells) and (has_player_header or (has_corner and has_total))
    if is_round_sequence(round_cells):
        return has_corner or row.cells[0] in round_cells or has_total
    # The numbers skip or repeat, so they are rounds only after a corner cell such as `Hole`.
    return has_corner and (
        is_round_sequence(round_cells[:2]) or (bool(row.cells[0]) and row.delimiter != SPACE)
    )


def _is_player_row(row: Row, name_column: int | None) -> bool:
    """Whether the row has a name, in `name_column` if that is given, and a score or cards."""
    name, *other_cells = (
        row.filled_cells if name_column is None else [row.cell_at(name_column), *row.cells]
    )
    is_name = (
        bool(name) and not may_be_score(name) and (name_column is not None or not parse_label(name))
    )
    return is_name and any(map(is_score_or_cards, other_cells))


def _has_scores_for_header(row: Row, header: Row) -> bool:
    """Whether the row has scores for the header's names, and is not like `1,Ann,12`."""
    first_cell, *other_cells = row.filled_cells
    if header.delimiter == SPACE and unambiguous_label(header.cells[0]):
        return False
    score_cells = (
        other_cells
        if other_cells and (parse_label(first_cell) or has_date(first_cell))
        else row.filled_cells
    )
    if is_score_or_cards(score_cells[0]) and not score_cells[0].isalpha():
        return bool(other_cells) or row.delimiter != SPACE
    starts_with_text_column = is_non_score_header(header.cells[0]) or first_cell in header.cells
    first_cell_may_be_text = starts_with_text_column or bool(find_columns(header, ROUND_WORDS))
    return (
        first_cell_may_be_text
        and header.delimiter != SPACE
        and any(map(is_score_or_cards, row.cells))
    )
