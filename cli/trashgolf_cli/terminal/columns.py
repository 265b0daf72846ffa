"""Laying out text in columns, measured in terminal cells so that wide characters line up."""

import re
from collections.abc import Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from trashgolf._util import printable

_COLUMN_GAP = 2
_MIN_NAME_WIDTH = 8


def clip_text(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, width - 2) + ".."


def pad_text(text: str, width: int, align_right: bool = False) -> str:
    space = " " * (width - cell_len(text))
    return space + text if align_right else text + space


def wrap(text: str, width: int, hanging: int = 0) -> list[str]:
    """Wrap at spaces, counting cells (unlike `textwrap`). `hanging` indents the later lines."""
    lines = [""]
    for space, word in re.findall(r"( *)([^ ]+)", text):
        for index, piece in enumerate(chop_cells(word, max(width - hanging, 2))):
            if lines[-1] and (index > 0 or cell_len(lines[-1] + space + piece) > width):
                lines.append(" " * hanging + piece)
            else:
                lines[-1] += space + piece
    return lines


def format_table(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """Format a table, with only its first column aligned left. A wide one is split into blocks."""
    columns = [[printable(cell) for cell in column] for column in zip(*rows, strict=True)]
    widths = [max(map(cell_len, column)) for column in columns]
    available_width = width - sum(widths[1:]) - _COLUMN_GAP * (len(columns) - 1)
    first_width = min(widths[0], max(available_width, _MIN_NAME_WIDTH))
    labels = [pad_text(clip_text(cell, first_width), first_width) for cell in columns[0]]
    blocks = [labels[:]]
    for column, column_width in zip(columns[1:], widths[1:], strict=True):
        if cell_len(blocks[-1][0]) + _COLUMN_GAP + column_width > width and blocks[-1] != labels:
            blocks.append(labels[:])
        for row, cell in enumerate(column):
            blocks[-1][row] += pad_text(cell, _COLUMN_GAP + column_width, align_right=True)
    return [line.rstrip() for block in blocks for line in ["", *block]][1:]
