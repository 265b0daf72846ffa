"""Reading the worksheets of an .xlsx file as rows of cells, with limits on their size."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from trashgolf._util.lines import MIB, PLAIN_SPACES, LineError
from trashgolf._util.wording import quote, shorten, suggest
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import is_score_or_cards, may_be_score
from trashgolf.realcards.sheets.groups import SheetOptions
from trashgolf.realcards.sheets.rows import Row, row_from_cells, rows_from_lines

ZIP_MAGIC = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 8 * MIB
MAX_ROWS = 10_000
MAX_COLUMNS = 1_000
MAX_SCANNED_CELLS = 2_000_000  # cells scanned, including empty ones, which take no room in the file


class _ScanCounter:
    """Counts the cells scanned in a workbook, and refuses one that has too many."""

    def __init__(self) -> None:
        self._cells_left = 2 * MAX_SCANNED_CELLS  # each is scanned for its formula and its value

    def count_row(self, row_number: int, cell_count: int) -> None:
        self._cells_left -= cell_count + 1
        if self._cells_left < 0:
            limit_text = (
                f"a workbook may span at most {MAX_SCANNED_CELLS:,} cells, empty ones included"
            )
            raise LineError(f"{limit_text}; copy the scores to a new one", row_number)


class _Cell(NamedTuple):
    """One cell of a worksheet.

    `text` is None for a formula with no saved value. `hidden_by` is "row", "column" or empty.
    """

    row_number: int
    column_number: int
    address: str
    text: str | None
    hidden_by: str


def read_workbook(
    data: bytes, wanted_title: str | None, options: SheetOptions
) -> dict[str, Callable[[], list[Row]]]:
    """For each visible worksheet that may have scores, its title and a function for its rows.

    With `wanted_title`, only that worksheet is read, even if it is hidden.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles that it would not keep
            cells_by_title = _read_worksheets(data, wanted_title)
    except LineError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise LineError(
            f"this is no .xlsx workbook, or a damaged one ({shorten(str(error))}); "
            "save it as .xlsx or as CSV"
        ) from None
    titles_with_scores = [
        title
        for title, cells in cells_by_title.items()
        if any(cell.text is None or is_score_or_cards(cell.text) for cell in cells)
    ]
    return {
        title: partial(_rows_from_cells, cells_by_title[title], options)
        for title in titles_with_scores or cells_by_title
    }


def _read_worksheets(data: bytes, wanted_title: str | None) -> dict[str, list[_Cell]]:
    from openpyxl import load_workbook  # noqa: PLC0415 - slow to import

    with ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise LineError(f"a workbook may unpack to at most {MAX_UNPACKED_BYTES // MIB} MiB")
    # Load it twice: once to see which cells are formulas, and once for their saved values.
    with (
        closing(load_workbook(BytesIO(data), read_only=True)) as formula_book,
        closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as value_book,
    ):
        sheets = [sheet for sheet in formula_book.worksheets if sheet.sheet_state == "visible"]
        if wanted_title is not None:
            sheets = [
                sheet
                for sheet in formula_book.worksheets
                if name_key(sheet.title) == name_key(wanted_title)
            ]
            if not sheets:
                advice = suggest(wanted_title, map(shorten, formula_book.sheetnames))
                raise LineError(f"there is no worksheet {quote(wanted_title)}; {advice}")
        scan_counter = _ScanCounter()
        return {
            sheet.title: [*_read_cells(sheet, value_book[sheet.title], scan_counter)]
            for sheet in sheets
        }


def _read_cells(
    formula_sheet: Any, value_sheet: Any, scan_counter: _ScanCounter
) -> Iterator[_Cell]:
    value_by_position = {
        (cell.row, cell.column): cell.value for cell in _filled_cells(value_sheet, scan_counter)
    }
    hidden_rows, hidden_columns = _hidden_rows_and_columns(formula_sheet)
    for cell in _filled_cells(formula_sheet, scan_counter):
        value = value_by_position.get((cell.row, cell.column))
        normalized = int(value) if isinstance(value, float) and value.is_integer() else value
        text = None
        if (cell.row, cell.column) in value_by_position:
            text = "" if value is None else str(normalized).translate(PLAIN_SPACES)
        hidden_by = (
            "row" if cell.row in hidden_rows else "column" if cell.column in hidden_columns else ""
        )
        yield _Cell(cell.row, cell.column, cell.coordinate, text, hidden_by)


def _filled_cells(sheet: Any, scan_counter: _ScanCounter) -> Iterator[Any]:
    sheet.reset_dimensions()  # the size that a file states may be wrong, or vast
    for row_number, row in enumerate(sheet.iter_rows(), 1):
        scan_counter.count_row(row_number, len(row))
        # A formula that gave empty text has no value either, but its `data_type` is "str".
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _hidden_rows_and_columns(sheet: Any) -> tuple[set[int], set[int]]:
    """Read the hidden rows and columns from the XML, as openpyxl's streaming omits them."""
    hidden_rows, hidden_columns = set(), set[int]()
    with sheet._get_source() as xml:
        for _, element in iterparse(xml):
            if element.get("hidden") in {"1", "true"} and element.tag.endswith("}row"):
                hidden_rows.add(int(element.get("r", 0)))
            elif element.get("hidden") in {"1", "true"} and element.tag.endswith("}col"):
                last_column = min(int(element.get("max", 0)), MAX_COLUMNS)
                hidden_columns.update(range(max(int(element.get("min", 0)), 0), last_column + 1))
            element.clear()
    return hidden_rows, hidden_columns


def _rows_from_cells(cells: list[_Cell], options: SheetOptions) -> list[Row]:
    cells_with_ignored_label = [cell for cell in cells if options.is_ignored(cell.text or "")]
    ignored_rows = {cell.row_number for cell in cells_with_ignored_label}
    ignored_columns = {cell.column_number for cell in cells_with_ignored_label}
    texts_by_row: dict[int, list[str]] = {}
    text_length = 0
    for cell in cells:
        if cell.row_number > MAX_ROWS or cell.column_number > MAX_COLUMNS:
            limit_text = (
                f"a worksheet may have at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
            )
            raise LineError(f"{limit_text}, and {cell.address} lies beyond them", cell.row_number)
        if cell.text is None:
            if cell.row_number in ignored_rows or cell.column_number in ignored_columns:
                continue
            advice = "open the workbook in a spreadsheet program and save it"
            raise LineError(
                f"the formula in {cell.address} has no saved value; {advice}", cell.row_number
            )
        if (text_length := text_length + len(cell.text) + 1) > MIB:
            raise LineError("a worksheet may have at most 1 MiB of text", cell.row_number)
        is_hidden_part_ignored = (
            cell.row_number in ignored_rows
            if cell.hidden_by == "row"
            else cell.column_number in ignored_columns
        )
        if cell.hidden_by and may_be_score(cell.text) and not is_hidden_part_ignored:
            heading = (
                cell.row_number if cell.hidden_by == "row" else cell.address.rstrip("0123456789")
            )
            advice = "show it, delete it, or leave it out with --ignore"
            raise LineError(
                f"{cell.hidden_by} {heading} is hidden, but holds numbers; {advice}",
                cell.row_number,
            )
        texts = texts_by_row.setdefault(cell.row_number, [])
        texts += [""] * (cell.column_number - len(texts))
        texts[cell.column_number - 1] = cell.text
    grid = [
        texts_by_row.get(row_number, [])
        for row_number in range(1, max(texts_by_row, default=1) + 1)
    ]
    if len({cell.column_number for cell in cells}) == 1:  # lines that were pasted into one column
        # A line break within a cell separates the rows of a layout, as a / does.
        return [*rows_from_lines([" / ".join("".join(texts).splitlines()) for texts in grid])]
    is_comment = re.compile(r"#\s+\S").match
    return [
        row_from_cells(row_number, texts, " ".join(filter(None, texts)))
        for row_number, texts in enumerate(grid, 1)
        if not (texts and is_comment(texts[0]))
    ]
