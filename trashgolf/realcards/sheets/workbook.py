"""The worksheets of an .xlsx file as rows of cells, streamed within limits."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from trashgolf._util.lines import MIB, ODD_SPACES, LineError
from trashgolf._util.wording import quote, shorten, suggest
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import is_value, may_be_score
from trashgolf.realcards.sheets.labelled import Reading
from trashgolf.realcards.sheets.rows import Row, cell_row, text_rows

ZIP_MARK = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 8 * MIB
MAX_ROWS = 10_000
MAX_COLUMNS = 1_000
MAX_SPAN = 2_000_000  # cells passed over, as empty ones take no room in the file


class _Cell(NamedTuple):
    """`text` is None for a formula without a saved value. `hidden` is `row`, `column` or empty."""

    row: int
    column: int
    address: str
    text: str | None
    hidden: str


def read_workbook(
    data: bytes, title: str | None, reading: Reading
) -> dict[str, Callable[[], list[Row]]]:
    """By title, a way to get the rows of each visible worksheet that may have scores."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles that it would not keep
            sheets = _worksheets(data, title)
    except LineError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise LineError(
            f"this is no .xlsx workbook, or a damaged one ({shorten(str(error))}); "
            "save it as .xlsx or as CSV"
        ) from None
    scored = [
        t for t, cells in sheets.items() if any(c.text is None or is_value(c.text) for c in cells)
    ]
    return {each: partial(_rows, sheets[each], reading) for each in scored or sheets}


def _worksheets(data: bytes, title: str | None) -> dict[str, list[_Cell]]:
    from openpyxl import load_workbook  # noqa: PLC0415 - slow to import

    with ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise LineError(f"a workbook may unpack to at most {MAX_UNPACKED_BYTES // MIB} MiB")
    # One reading shows which cells are formulas, and the other their saved values.
    with (
        closing(load_workbook(BytesIO(data), read_only=True)) as typed,
        closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as saved,
    ):
        sheets = [sheet for sheet in typed.worksheets if sheet.sheet_state == "visible"]
        if title is not None:
            sheets = [it for it in typed.worksheets if name_key(it.title) == name_key(title)]
            if not sheets:
                advice = suggest(title, map(shorten, typed.sheetnames))
                raise LineError(f"there is no worksheet {quote(title)}; {advice}")
        cell_budget = iter(range(MAX_SPAN * 2))
        return {it.title: [*_cells(it, saved[it.title], cell_budget)] for it in sheets}


def _cells(typed: Any, saved: Any, cell_budget: Iterator[int]) -> Iterator[_Cell]:
    values = {(cell.row, cell.column): cell.value for cell in _filled(saved, cell_budget)}
    rows, columns = _hidden(typed)
    for cell in _filled(typed, cell_budget):
        value = values.get((cell.row, cell.column), ...)
        whole = int(value) if isinstance(value, float) and value.is_integer() else value
        text = None if value is ... else "" if value is None else str(whole).translate(ODD_SPACES)
        hidden = "row" if cell.row in rows else "column" if cell.column in columns else ""
        yield _Cell(cell.row, cell.column, cell.coordinate, text, hidden)


def _filled(sheet: Any, cell_budget: Iterator[int]) -> Iterator[Any]:
    sheet.reset_dimensions()  # the size that a file states may be wrong, or vast
    for number, row in enumerate(sheet.iter_rows(), 1):
        if next(islice(cell_budget, len(row), None), None) is None:
            limit = f"a workbook may span at most {MAX_SPAN:,} cells, empty ones included"
            raise LineError(f"{limit}; copy the scores to a new one", number)
        # A formula that gave empty text has no value either, but it has this type.
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _hidden(sheet: Any) -> tuple[set[int], set[int]]:
    """Its hidden rows and columns, which openpyxl does not give for a streamed worksheet."""
    rows, columns = set(), set[int]()
    with sheet._get_source() as xml:
        for _, element in iterparse(xml):
            if element.get("hidden") in {"1", "true"} and element.tag.endswith("}row"):
                rows.add(int(element.get("r", 0)))
            elif element.get("hidden") in {"1", "true"} and element.tag.endswith("}col"):
                last = min(int(element.get("max", 0)), MAX_COLUMNS)
                columns.update(range(max(int(element.get("min", 0)), 0), last + 1))
            element.clear()
    return rows, columns


def _rows(cells: list[_Cell], reading: Reading) -> list[Row]:
    ignored = [cell for cell in cells if reading.ignores(cell.text or "")]
    ignored_rows, ignored_columns = {it.row for it in ignored}, {it.column for it in ignored}
    rows: dict[int, list[str]] = {}
    size = 0
    for cell in cells:
        if cell.row > MAX_ROWS or cell.column > MAX_COLUMNS:
            limit = f"a worksheet may have at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
            raise LineError(f"{limit}, and {cell.address} lies beyond them", cell.row)
        if cell.text is None:
            if cell.row in ignored_rows or cell.column in ignored_columns:
                continue
            advice = "open the workbook in a spreadsheet program and save it"
            raise LineError(f"the formula in {cell.address} has no saved value; {advice}", cell.row)
        if (size := size + len(cell.text) + 1) > MIB:
            raise LineError("a worksheet may have at most 1 MiB of text", cell.row)
        is_ignored = (
            cell.row in ignored_rows if cell.hidden == "row" else cell.column in ignored_columns
        )
        if cell.hidden and may_be_score(cell.text) and not is_ignored:
            which = cell.row if cell.hidden == "row" else cell.address.rstrip("0123456789")
            advice = "show it, delete it, or leave it out with --ignore"
            raise LineError(
                f"{cell.hidden} {which} is hidden, but holds numbers; {advice}", cell.row
            )
        row = rows.setdefault(cell.row, [])
        row += [""] * (cell.column - len(row))
        row[cell.column - 1] = cell.text
    table = [rows.get(number, []) for number in range(1, max(rows, default=1) + 1)]
    if len({cell.column for cell in cells}) == 1:  # lines that were pasted into one column
        return [*text_rows([" / ".join("".join(row).splitlines()) for row in table])]
    is_comment = re.compile(r"#(?:$|\s)\s*\S").match
    return [
        cell_row(number, row, " ".join(filter(None, row)))
        for number, row in enumerate(table, 1)
        if not (row and is_comment(row[0]))
    ]
