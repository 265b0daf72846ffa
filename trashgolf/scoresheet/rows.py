"""Parting a line into cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trashgolf._util.lines import Line
from trashgolf.scoresheet.labels import ROUND_WORDS

MARKS = ("\t", ";", "|", ",")
SPACES = ("  ", " ")  # wide gaps are tried first, since a name may hold a single space

_SPACED = {
    "  ": re.compile(r"\S+(?: \S+)*"),
    " ": re.compile(
        rf'"[^"]*"|(?:{"|".join(ROUND_WORDS)}|team'
        r"|player(?! [0-9]+ +[0-9]+ +3\b)) [0-9]+:?(?!\S)|\S+",
        re.IGNORECASE,
    ),
}
_LEAD = re.compile(r"(?:[-•] )?([^:=]*[^\W\d][^:=]*):(?!\d\d\b.*[ap]m) *(\S.*)")


class Row(NamedTuple):
    """`cells` has no empty ones at its end."""

    line: int
    cells: list[str]
    text: str


def likely_marks(lines: Sequence[Line]) -> list[str]:
    """What may part the cells, that which is on the most lines first."""
    counts = {mark: sum(mark in text for _, text in lines) for mark in MARKS}
    return [*sorted(filter(counts.get, MARKS), key=lambda mark: -counts[mark]), *SPACES]


def split_row(text: str, mark: str) -> list[str]:
    if mark in SPACES:
        cells = [cell.strip('"') for cell in _SPACED[mark].findall(text)]
    elif mark == "|":
        cells = text.strip().removeprefix("|").split("|")
    else:
        cells = next(csv.reader([text], delimiter=mark, skipinitialspace=True), [])
    cells = [unstyled(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def unstyled(cell: str) -> str:
    """Without spaces or Markdown's bold around it."""
    cell = cell.strip()
    return cell[2:-2].strip() if len(cell) > 4 and cell[:2] == cell[-2:] in {"**", "__"} else cell


def split_rows(lines: Sequence[Line], mark: str) -> Iterator[Row]:
    """The rows that have cells. In `Ann: 12, 5` the colon parts a cell too."""
    for number, text in lines:
        if cells := split_row(text, mark):
            if ":" in cells[0] and (lead := _LEAD.fullmatch(cells[0])):
                cells[:1] = lead[1].strip(), lead[2]
            cells[0] = cells[0].removesuffix(":")
            yield Row(number, cells, text)


def without_empty_columns(rows: list[Row]) -> list[Row]:
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    return [
        row._replace(cells=[cell for column, cell in enumerate(row.cells) if column in used])
        for row in rows
    ]


def lined_up(row: Row, model: Row, mark: str) -> Row:
    """Spaces show no empty cell, so a short row's cells go under the nearest of a full row's."""
    if mark not in SPACES or len(row.cells) >= len(model.cells):
        return row
    middles = [sum(found.span()) for found in _SPACED[mark].finditer(model.text)]
    spans = [sum(found.span()) for found in _SPACED[mark].finditer(row.text)]
    if len(middles) != len(model.cells) or len(spans) != len(row.cells) or len(middles) > 40:
        return row
    columns = [min(range(len(middles)), key=lambda n: abs(middles[n] - at)) for at in spans]
    if len(set(columns)) < len(columns):
        return row
    placed = dict(zip(columns, row.cells, strict=True))
    return row._replace(cells=[placed.get(column, "") for column in range(columns[-1] + 1)])
