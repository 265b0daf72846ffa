"""Laying out text in columns, measured in terminal cells so that wide characters line up."""

import re
from collections.abc import Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from trashgolf._util import printable

_COLUMN_GAP = 2
_MIN_LABEL_WIDTH = 8


def clip_text(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, width - 2) + ".."


def pad_text(text: str, width: int, align_right: bool = False) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if align_right else text + padding


def wrap(text: str, width: int, hanging_indent: int = 0) -> list[str]:
    """Wrap at spaces, measuring in terminal cells, which `textwrap` does not do."""
    lines = [""]
    for space, word in re.findall(r"( *)([^ ]+)", text):
        for index, piece in enumerate(chop_cells(word, max(width - hanging_indent, 2))):
            if lines[-1] and (index > 0 or cell_len(lines[-1] + space + piece) > width):
                lines.append(" " * hanging_indent + piece)
            else:
                lines[-1] += space + piece
    return lines


def format_table(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """Format a table, with only its first column aligned left. A wide one is split up."""
    columns = [[printable(text) for text in column] for column in zip(*rows, strict=True)]
    widths = [max(map(cell_len, column)) for column in columns]
    available_width = width - sum(widths[1:]) - _COLUMN_GAP * (len(columns) - 1)
    label_width = min(widths[0], max(available_width, _MIN_LABEL_WIDTH))
    labels = [pad_text(clip_text(text, label_width), label_width) for text in columns[0]]
    sections = [labels[:]]
    for column, column_width in zip(columns[1:], widths[1:], strict=True):
        if (
            cell_len(sections[-1][0]) + _COLUMN_GAP + column_width > width
            and sections[-1] != labels
        ):
            sections.append(labels[:])
        for row_index, text in enumerate(column):
            sections[-1][row_index] += pad_text(text, _COLUMN_GAP + column_width, align_right=True)
    lines = [line.rstrip() for section in sections for line in ["", *section]]
    return lines[1:]  # blank lines go only between sections
