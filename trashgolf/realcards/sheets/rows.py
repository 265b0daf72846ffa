"""Splitting the lines of a text file into rows of cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from trashgolf._util.lines import LineError, unquoted
from trashgolf._util.wording import shorten
from trashgolf.realcards.layout import is_card_list
from trashgolf.realcards.sheets.cells import ROUND_WORDS, parse_number

MAX_LINE_LENGTH = 20_000
SPACE = " "

_MAX_ALIGNED_COLUMNS = 40
_MAX_NUMBERS_IN_PHRASE = 3  # more than this, with single spaces between, are one cell: a layout
_DELIMITERS = "\t;|,"
_DELIMITER_DIRECTIVE = re.compile(r'"?sep=(.)"?[\s,;]*', re.IGNORECASE)
_BLANK = re.compile(r"[\s,;\"|]*|```\w*\s*")
_DIVIDER = re.compile(r"[\s,;\"|:+=_*~─—-]*")
# The # in `Hole #1` or `Player #2`, which does not start a comment.
_NUMBER_SIGN = re.compile(
    rf"\b({'|'.join(ROUND_WORDS)}|player|team) #(?: ?(?=[0-9])|(?= *[,;\t|\"]|  |$))", re.IGNORECASE
)
# No comment starts within quotes, at a # that is the top left cell, or at a spreadsheet's #REF!.
_COMMENT_OR_EXEMPT_TEXT = re.compile(
    r'(?<![^,;\t])"[^"]*"|^[|\s]*#(?= *[,;\t|]|  +\S+  )'
    r"|(?P<comment>(?<!\S)#(?!N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!))"
)
# A quoted phrase, `Hole 1`, `Player 2` or a word. But `Player 1 2 3` is a header of round numbers.
_SPACE_SEPARATED_CELL = re.compile(
    rf'"[^"]*"|(?:{"|".join(ROUND_WORDS)}|team|player(?! [0-9]+ +[0-9]+ +3\b)) [0-9]+:?(?!\S)|\S+',
    re.IGNORECASE,
)
# `Ann: 12`, but not a time such as `Friday 7:30 pm`.
_NAME_COLON_VALUE = re.compile(r"((?=[^:=]*[^\W\d])[^:=]*:)(?!\d\d\b.*[ap]m|\*) *(\S.*)")


class Row(NamedTuple):
    """One row of a sheet, without any empty cells at its end.

    A blank row has no cells, and nor has a divider such as `-----`. A space-separated row cannot
    show empty cells, so `cell_centres` says where in the line each cell's centre is. It is empty
    for any other row.
    """

    line_number: int
    cells: list[str]
    text: str = ""
    delimiter: str = "\t"
    is_divider: bool = False
    cell_centres: Sequence[float] = ()

    @property
    def filled_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_space_separated(self) -> bool:
        return bool(self.cell_centres)

    def cell_at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def rows_from_lines(lines: Sequence[str]) -> Iterator[Row]:
    numbered_lines = enumerate(lines, 1)
    if directive := _DELIMITER_DIRECTIVE.fullmatch(lines[0]):
        delimiters = [directive[1]]
        next(numbered_lines)
    else:  # guess the delimiter from the lower half, since titles would mislead
        filled_lines = [line for line in lines if line.strip()]
        lower_half = filled_lines[len(filled_lines) // 2 :]
        delimiters = sorted(
            _DELIMITERS, key=lambda candidate: -sum(candidate in line for line in lower_half)
        )
    for line_number, line_text in numbered_lines:
        if len(line_text) > MAX_LINE_LENGTH:
            raise LineError(f"a line may have at most {MAX_LINE_LENGTH:,} characters", line_number)
        text = _without_comment(line_text) if "#" in line_text else line_text
        if re.fullmatch(r'"[^"]*"', text.strip()):  # a spreadsheet with one column
            text = unquoted(text)
        delimiter = next((candidate for candidate in delimiters if candidate in text), SPACE)
        if _BLANK.fullmatch(text) and text != line_text:
            continue  # unlike a blank line, a comment does not end a round
        if _DIVIDER.fullmatch(text) or _BLANK.fullmatch(text):
            yield row_from_cells(line_number, text.split(delimiter), text, delimiter)
        elif delimiter == SPACE and text.count('"') % 2 == 0:
            yield _split_at_spaces(line_number, text)
        else:
            delimiter = delimiters[0] if delimiter == SPACE else delimiter
            first_line = text.strip().removeprefix("|") if delimiter == "|" else text
            later_lines = (line for _, line in numbered_lines)  # a quoted cell may go on below
            cells = _parse_csv_row(line_number, chain([first_line], later_lines), delimiter)
            yield row_from_cells(line_number, cells, text, delimiter)


def row_from_cells(line_number: int, cells: Sequence[str], text: str, delimiter: str = "\t") -> Row:
    cells = [_clean_cell(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    joined = "".join(cells)
    if _BLANK.fullmatch(joined):
        return Row(line_number, [])
    # Outside Markdown, a lone - is a round that was sat out.
    if _DIVIDER.fullmatch(joined) and (delimiter == "|" or any(len(cell) > 1 for cell in cells)):
        return Row(line_number, [], is_divider=True)
    if ":" in cells[0] and (match := _NAME_COLON_VALUE.fullmatch(cells[0])):
        cells[:1] = match.groups()
    return Row(line_number, cells, text.strip(), delimiter)


def _parse_csv_row(line_number: int, lines: Iterator[str], delimiter: str) -> list[str]:
    try:
        reader = csv.reader(_as_csv(lines), delimiter=delimiter, skipinitialspace=True, strict=True)
        return next(reader)
    except csv.Error as error:
        raise LineError(f"a quote is out of place ({shorten(str(error))})", line_number) from None


def _as_csv(lines: Iterator[str]) -> Iterator[str]:
    """The lines with line feeds, and with no space between a closing quote and a delimiter."""
    return (re.sub(r'" +(?=[\t;|,]|$)', '"', line) + "\n" for line in lines)


def _split_at_spaces(line_number: int, text: str) -> Row:
    """Split a row at its spaces. If it has wide gaps, single spaces stay within a cell."""
    cell_matches = []
    if "  " in text.strip():
        for phrase in re.finditer(r"\S+(?: \S+)*", text):
            parts = list(_SPACE_SEPARATED_CELL.finditer(text, *phrase.span()))
            are_numbers = 1 < len(parts) <= _MAX_NUMBERS_IN_PHRASE and all(
                parse_number(part[0]) is not None for part in parts
            )
            cell_matches += parts if are_numbers else [phrase]
    cell_matches = cell_matches or list(_SPACE_SEPARATED_CELL.finditer(text))
    row = row_from_cells(line_number, [match[0].strip('"') for match in cell_matches], text, SPACE)
    return row._replace(cell_centres=[(match.start() + match.end()) / 2 for match in cell_matches])


def _clean_cell(cell: str) -> str:
    """The cell on one line, and without Markdown's bold."""
    parts = [part.strip() for part in cell.splitlines() if part.strip()]
    cell = (" / " if len(parts) > 1 and all(map(is_card_list, parts)) else " ").join(parts)
    return re.sub(r"(\*\*|__)(.+?)\1", r"\2", cell) if cell[:2] in {"**", "__"} else cell


def _without_comment(text: str) -> str:
    text = _NUMBER_SIGN.sub(r"\1 ", text)
    comment = next(
        (match for match in _COMMENT_OR_EXEMPT_TEXT.finditer(text) if match["comment"]), None
    )
    return text[: comment.start()] if comment else text


def align_columns(rows: Sequence[Row]) -> list[Row]:
    """Align each short space-separated row's cells with the nearest columns of a full row."""
    widest_row = max(rows, key=lambda row: len(row.cells), default=Row(0, []))
    column_centres = widest_row.cell_centres[:_MAX_ALIGNED_COLUMNS]

    def align(row: Row) -> Row:
        if len(row.cell_centres) != len(row.cells) or not 1 < len(row.cells) < len(column_centres):
            return row
        columns = [
            min(range(len(column_centres)), key=lambda i: abs(column_centres[i] - centre))
            for centre in row.cell_centres
        ]
        by_column = dict(zip(columns, row.cells, strict=True))
        cells = [by_column.get(column, "") for column in range(columns[-1] + 1)]
        return row._replace(cells=cells) if len(by_column) == len(columns) else row

    return list(map(align, rows))


def split_at_headers(rows: Sequence[Row], is_header: Callable[[Row], bool]) -> Iterator[list[Row]]:
    """Split the rows at each header, since rounds 10 to 18 may have a header of their own."""
    starts = [
        index for index, row in enumerate(rows) if index == 0 or (row.cells and is_header(row))
    ]
    return (list(rows[start:end]) for start, end in pairwise([*starts, len(rows)]))
