"""The first worksheet of an .xlsx file that has cells, streamed within limits."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from trashgolf._util.lines import MIB, LineError
from trashgolf._util.wording import listed, quote, shorten

MAX_UNPACKED_BYTES = 8 * MIB
MAX_ROWS = 10_000
MAX_COLUMNS = 1_000
MAX_SPAN = 2_000_000  # cells passed over, as empty ones take no room in the file

Rows = list[tuple[int, list[str]]]


def read_workbook(data: bytes) -> tuple[Rows, list[str]]:
    """The numbered rows that have cells, as text, and warnings."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles that it would not keep
            return _Workbook(data).read()
    except LineError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise LineError(
            f"this is no .xlsx workbook, or a damaged one ({shorten(str(error))}); "
            "save it as .xlsx or as CSV"
        ) from None


class _Workbook:
    def __init__(self, data: bytes) -> None:
        with ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise LineError(f"a workbook may unpack to at most {MAX_UNPACKED_BYTES // MIB} MiB")
        self._data = data
        self._span = 0

    def read(self) -> tuple[Rows, list[str]]:
        from openpyxl import load_workbook  # noqa: PLC0415 - slow to import

        # One reading shows which cells are formulas, and the other their saved values.
        with (
            closing(load_workbook(BytesIO(self._data), read_only=True)) as typed,
            closing(load_workbook(BytesIO(self._data), read_only=True, data_only=True)) as saved,
        ):
            filled = [sheet for sheet in typed.worksheets if any(self._filled_rows(sheet))]
            if not filled:
                return [], []
            first, *others = filled
            rows = self._rows(first, saved[first.title])
        if not others:
            return rows, []
        names = listed(quote(sheet.title) for sheet in others)
        return rows, [f"only the worksheet {quote(first.title)} was read, and not {names}"]

    def _filled_rows(self, sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()  # the size that a file states may be wrong, or vast
        for number, row in enumerate(sheet.iter_rows(), 1):
            self._span += len(row) or 1
            if self._span > MAX_SPAN:
                raise LineError(
                    f"a workbook may span at most {MAX_SPAN:,} cells, empty ones included; "
                    "copy the scores to a new one",
                    number,
                )
            # A formula that gave empty text has no value either, but it has this type.
            if cells := [c for c in row if c.value is not None or c.data_type == "str"]:
                yield cells

    def _rows(self, typed: Any, saved: Any) -> Rows:
        self._span = 0
        places = [cell for row in self._filled_rows(typed) for cell in map(_within_limits, row)]
        self._span = 0
        values = {(c.row, c.column): c.value for row in self._filled_rows(saved) for c in row}
        rows: dict[int, list[str]] = {}
        for cell in places:
            if (cell.row, cell.column) not in values:
                raise LineError(
                    f"the formula in {cell.coordinate} has no saved value; open the workbook in "
                    "a spreadsheet program and save it",
                    cell.row,
                )
            row = rows.setdefault(cell.row, [])
            row += [""] * (cell.column - len(row))
            row[cell.column - 1] = _as_text(values[cell.row, cell.column])
        return list(rows.items())


def _within_limits(cell: Any) -> Any:
    if cell.row > MAX_ROWS or cell.column > MAX_COLUMNS:
        raise LineError(
            f"a worksheet may have at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and "
            f"{cell.coordinate} lies beyond them",
            cell.row,
        )
    return cell


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
