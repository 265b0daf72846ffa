"""Reading sheets that have a header, and the players' names in a column.

Each row is a player's scores for all rounds, a name and one score, or a (round, player, score).
Each `CellGroup` in the result has the cells of one round, or of one set of totals.
"""

import re
from itertools import takewhile

from trashgolf._util.lines import LineError
from trashgolf._util.wording import join_words, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import (
    PLAYER_WORDS,
    ROUND_WORDS,
    SCORE_WORDS,
    Label,
    has_date,
    has_only_text,
    is_score_or_cards,
    normalize_cell,
    parse_label,
    total_label,
)
from trashgolf.realcards.sheets.groups import (
    CellGroup,
    ScoreCell,
    SheetOptions,
    check_unique_names,
    to_score_cell,
)
from trashgolf.realcards.sheets.headers import (
    find_columns,
    is_label_only_row,
    is_round_header,
)
from trashgolf.realcards.sheets.rows import SPACE, Row, align_columns, split_at_headers


def read_players_in_rows(rows: list[Row], options: SheetOptions) -> list[CellGroup]:
    """Read a sheet with a header of round numbers, and then a row for each player."""
    groups = []
    for header, *body in split_at_headers(
        rows, lambda row: is_round_header(row) or is_label_only_row(row)
    ):
        body = align_columns([_with_whole_name(row) for row in body if row.cells])
        header_cells = header.cells
        if is_label_only_row(header) or (
            parse_label(header_cells[0]) and not total_label(header_cells[0])
        ):
            header_cells = ["", *header.filled_cells]  # it has no corner cell
        column_count = max(len(header_cells), *(len(row.cells) for row in body), 0)
        name_column = _name_column(header._replace(cells=header_cells), body, column_count)
        player_rows = [row for row in body if _is_player_row(row, name_column, options)]
        check_unique_names(
            [(row.line_number, row.cell_at(name_column)) for row in player_rows], "rows"
        )
        for column, header_cell in enumerate(
            [*header_cells, *[""] * (column_count - len(header_cells))]
        ):
            label = None if options.is_ignored(header_cell) else parse_label(header_cell)
            if label:
                score_cells = [
                    to_score_cell(row.line_number, row.cell_at(name_column), row.cell_at(column))
                    for row in player_rows
                ]
                groups.append(CellGroup(header.line_number, label, score_cells))
            elif column != name_column:
                options.check_safe_to_skip(
                    header.line_number, (row.cell_at(column) for row in player_rows), header_cell
                )
    return groups


def _with_whole_name(row: Row) -> Row:
    """Join the words of a name that was split at its spaces."""
    if row.delimiter != SPACE:
        return row
    word_count = 1 + len([*takewhile(lambda cell: not is_score_or_cards(cell), row.cells[1:])])
    cells = [" ".join(row.cells[:word_count]), *row.cells[word_count:]]
    return row._replace(
        cells=cells, cell_centres=[*row.cell_centres[:1], *row.cell_centres[word_count:]]
    )


def _name_column(header: Row, body: list[Row], column_count: int) -> int:
    def holds_names(column: int) -> bool:
        cells = [row.cell_at(column) for row in body]
        return has_only_text(cells) and not any(map(has_date, cells))

    if titled_columns := find_columns(header, PLAYER_WORDS):
        return titled_columns[0]
    return next(filter(holds_names, range(column_count)), 0)


def _is_player_row(row: Row, name_column: int, options: SheetOptions) -> bool:
    name, cells = row.cell_at(name_column), row.cells[name_column + 1 :]
    if not name:
        if not total_label(row.filled_cells[0]):
            options.check_safe_to_skip(row.line_number, row.cells)
        return False
    if not any(cells):  # this person did not play, unless their scores are in other columns
        options.check_safe_to_skip(row.line_number, row.cells[1:])
    if has_only_text(cells) and not options.is_listed_player(name):
        return False
    return not options.should_skip(row.line_number, name, cells)


def name_and_score_rows(rows: list[Row]) -> list[Row]:
    """Reduce each row under a header like `Name,Score` to just its name and its score."""
    header, *body = rows
    name_column = find_columns(header, PLAYER_WORDS)[0]
    (score_column,) = find_columns(header, (*SCORE_WORDS, "total", "totals"))
    return [
        row._replace(cells=[row.cell_at(name_column), row.cell_at(score_column)])
        if len(header.cells) > 2 and len(row.filled_cells) > 1
        else row
        for row in body
        if row.cells != header.cells
    ]


def read_row_per_score(rows: list[Row], options: SheetOptions) -> list[CellGroup]:
    """Read a table in which each row has one score, with its round and its player."""
    header, *body = rows
    header_cells = [normalize_cell(cell) for cell in header.cells]
    columns = [
        _only_column(header, words, options) for words in (ROUND_WORDS, PLAYER_WORDS, SCORE_WORDS)
    ]
    group_by_label: dict[Label, CellGroup] = {}
    seen_labels_and_names = set()
    for row in body:
        round_text, name, score_text = map(row.cell_at, columns)
        name = re.sub(r"^'(?=\s*[-=+@＝＋－＠])", "", name)  # undo `export`'s formula escape
        is_left_out = options.is_ignored(round_text) or options.should_skip(
            row.line_number, name, [score_text]
        )
        if row.cells == header.cells or is_left_out or not (score_text or (name and round_text)):
            continue
        options.check_safe_to_skip(row.line_number, row.cells[len(header_cells) :])
        if not (label := parse_label(round_text) or total_label(name)):
            raise LineError(f"{quote(round_text)} is not the number of a round", row.line_number)
        if not name and label.kind == "round":
            raise LineError("this score has no player", row.line_number)
        if (label, name_key(name)) in seen_labels_and_names:
            raise LineError(
                f"{quote(name)} has a second score for round {round_text}; a sheet holds one game",
                row.line_number,
            )
        seen_labels_and_names.add((label, name_key(name)))
        cells_by_header = dict(zip(header_cells, row.cells, strict=False))
        score_cells = group_by_label.setdefault(label, CellGroup(row.line_number, label, [])).cells
        went_out = cells_by_header.get("went out", "").lower() == "true"
        score_cells.append(ScoreCell(row.line_number, name or "Total", score_text, went_out))
        if cells_by_header.get("total") and not options.is_ignored("total"):
            score_cells.append(
                ScoreCell(row.line_number, f"{name} total", cells_by_header["total"])
            )
    labels = sorted(group_by_label, key=lambda label: (label.kind != "round", label.number or 0))
    return [group_by_label[label] for label in labels]


def _only_column(header: Row, words: tuple[str, ...], options: SheetOptions) -> int:
    columns = find_columns(header, words)
    columns = [
        column for column in columns if not options.is_ignored(header.cells[column])
    ] or columns
    # Prefer a round column to a game column. Several games are then caught as duplicate scores.
    columns = [
        column for column in columns if column not in find_columns(header, ["game"])
    ] or columns
    if len(columns) > 1:
        headers_text = join_words(quote(header.cells[column]) for column in columns)
        raise LineError(
            f"{headers_text} could each be the {words[0]}; --ignore all but one", header.line_number
        )
    return columns[0]
