"""What every shape of sheet comes down to, before its cells are read."""

from typing import NamedTuple

from trashgolf.scoresheet.labels import Label


class Entry(NamedTuple):
    """One cell, and the name that it stands under."""

    line: int
    name: str
    text: str
    went_out: bool = False


class Block(NamedTuple):
    """A round, or the totals that the table wrote down."""

    line: int
    label: Label | None
    entries: list[Entry]


class Draft(NamedTuple):
    """`shape` is `lines`, `across`, `down` or `long`."""

    shape: str
    blocks: list[Block]
    warnings: list[str]
