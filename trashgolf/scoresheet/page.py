"""From a file, text or workbook, to the numbered lines of a sheet."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trashgolf._util.lines import MIB, ODD_SPACES, Line, LineError, read_whole
from trashgolf._util.streams import Source
from trashgolf.scoresheet.labels import ROUND_WORDS
from trashgolf.scoresheet.layout import is_cards
from trashgolf.scoresheet.rows import MARKS, split_row
from trashgolf.scoresheet.workbook import Rows, read_workbook

MAX_SHEET_BYTES = MIB
MAX_LINE = 20_000

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_ZIP_MARK = b"PK\x03\x04"
_TALLEST_CELL = 5
_SEPARATOR = re.compile(r'"?sep=(.)"?[\s,;]*', re.IGNORECASE)
_RULE = re.compile(r"[\s,;\"|:+=_*~─-]*|```\w*\s*")
_NUMBER_SIGN = re.compile(
    rf"\b({'|'.join(ROUND_WORDS)}|player|team) #(?: ?(?=[0-9])|(?= *[,;\t|\"]|  ))", re.IGNORECASE
)
# A spreadsheet's #REF! is a faulty cell, which a comment would hide.
_QUOTED_OR_COMMENT = re.compile(
    r'(?<![^,;\t])"[^"]*"|(?P<comment>(?<!\S)#(?!N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!))'
)


class Page(NamedTuple):
    """Lines without comments; a blank or ruled one is empty. `mark` parts cells, if it is known."""

    lines: list[Line]
    mark: str | None
    warnings: list[str]


def read_page(source: Source) -> Page:
    data = read_whole(source, "a score sheet", MAX_SHEET_BYTES)
    if data.startswith(_ZIP_MARK):
        rows, warnings = read_workbook(data)
        return Page(list(_tidied(list(_tabbed(rows)))), None, warnings)
    lines = list(_whole_rows(_split_lines(_decoded(data))))
    if stated := _SEPARATOR.fullmatch(lines[0][1]):
        return Page(list(_tidied(lines[1:])), stated[1], [])
    return Page(list(_tidied(lines)), None, [])


def _decoded(data: bytes) -> str:
    import chardet  # noqa: PLC0415 - only sheets need it

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_SHEET_BYTES)
    # It names none for a short text with a control character, like the Ctrl-Z that `copy` adds.
    return data.decode(found["encoding"] or "utf-8", "replace")


def _split_lines(text: str) -> list[str]:
    lines = re.split(r"\r\r\n|\r\n|\r|\n", text)  # PowerShell can double the CR of a CRLF
    for number, line in enumerate(lines, 1):
        if "\0" in line or "\ufffd" in line:
            raise LineError(
                "this is not text in UTF-8, UTF-16 or Windows-1252; save the sheet as CSV in "
                "UTF-8, or as .xlsx",
                number,
            )
    return [line.lstrip("\ufeff") for line in lines]


def _whole_rows(lines: list[str]) -> Iterator[Line]:
    """A quoted cell may go on over a few lines."""
    index = 0
    while index < len(lines):
        first, text = index, lines[index]
        start, _, opened = text.rpartition('"')
        if text.count('"') % 2 and start[-1:] in ("", *MARKS) and "#" not in start:
            below = lines[index + 1 : index + _TALLEST_CELL]
            last = next((n for n, line in enumerate(below) if '"' in line), None)
            if last is not None and below[last].count('"') % 2:
                closed, _, end = below[last].partition('"')
                text = f'{start}"{_one_line([opened, *below[:last], closed])}"{end}'
                index += last + 1
        yield first + 1, text
        index += 1


def _one_line(parts: list[str]) -> str:
    parts = [part for part in parts if part.strip()]
    return (" / " if all(map(is_cards, parts)) else " ").join(parts)


def _tabbed(rows: Rows) -> Iterator[Line]:
    """A worksheet as it would be pasted, so that it reads just as text does."""
    previous = size = 0
    for number, cells in rows:
        size += sum(map(len, cells)) + len(cells)
        if size > MAX_SHEET_BYTES:
            raise LineError("a worksheet may have at most 1 MiB of text", number)
        if number > previous + 1:
            yield number - 1, ""
        yield number, "\t".join(_pasted(_one_line(cell.splitlines())) for cell in cells)
        previous = number


def _pasted(cell: str) -> str:
    if re.search(r'["\t]|^#\S|\s#', cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def _tidied(lines: list[Line]) -> Iterator[Line]:
    for index, (number, raw) in enumerate(lines):
        whole = text = raw.translate(ODD_SPACES)
        if "#" in text:
            text = _without_comment(text, [line for _, line in lines[index + 1 : index + 3]])
        if len(text) > MAX_LINE:
            raise LineError(f"a line may have at most {MAX_LINE:,} characters", number)
        if not _is_empty(text):
            yield number, text
        elif _is_empty(whole):
            yield number, ""


def _is_empty(text: str) -> bool:
    return bool(_RULE.fullmatch(text)) and text.strip(" \t,;") != "-"  # a lone dash was sat out


def _without_comment(text: str, below: list[str]) -> str:
    """A `#` that begins a word starts a comment, but for `Hole #2` and the corner of a grid."""
    text = _NUMBER_SIGN.sub(r"\1 ", text)
    under = next((line for line in below if not _is_empty(line)), "")
    if text.lstrip("| ").startswith("#") and max(len(text), len(under)) <= MAX_LINE:
        for mark in (*MARKS, " "):
            top, row = split_row(text, mark), split_row(under, mark)
            if len(top) == len(row) > 2 and top[0] == "#" and "1" in {top[1], row[0]}:
                return text.replace("#", "№", 1)
    found = next((it for it in _QUOTED_OR_COMMENT.finditer(text) if it["comment"]), None)
    return text[: found.start()] if found else text
