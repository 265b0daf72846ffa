"""Players across: a row of names, and then a row for each round."""

import re

from trashgolf._util.lines import LineError
from trashgolf._util.wording import listed, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import (
    ROUND_WORDS,
    SCORE_WORDS,
    counts_up,
    has_date,
    is_corner,
    is_extra,
    is_text,
    is_value,
    may_be_score,
    plain_word,
    read_label,
    total_label,
    worded_label,
)
from trashgolf.realcards.sheets.headers import columns_headed, is_heading, is_words
from trashgolf.realcards.sheets.labelled import Block, Reading, check_once, entry
from trashgolf.realcards.sheets.rows import Row, lined_up, sections


def read_across(rows: list[Row], reading: Reading) -> list[Block]:
    def is_header(row: Row) -> bool:
        first = row.filled[0]
        is_round = read_label(first) and not total_label(first)  # `Back nine` may be a corner
        is_labelled = is_round or reading.ignores(first) or is_extra(first)
        return row.cells == rows[0].cells or (is_words(row) and not is_labelled)

    blocks: list[Block] = []
    heading, is_ruled = None, False  # of the rows above the next one
    grid = None
    for header, *body in sections(rows, is_header):
        names = {name_key(name) for name in grid.players.values()} if grid else set()
        if grid and grid.rounds == 0 and not {name_key(header.cells[0])} & names:
            header = header._replace(cells=["", *header.cells[1:]])  # whatever its corner says
        scored = lined_up([row for row in body if row.cells and not is_heading(row)])
        grid, by_line = _Grid(header, scored, reading), {row.line: row for row in scored}
        for row in body:
            if row.line in by_line:
                if block := grid.block(by_line[row.line]):
                    blocks.append(block._replace(label=block.label or heading, is_ruled=is_ruled))
                heading, is_ruled = None, False
            elif row.cells:
                heading = worded_label(row.filled[0]) if grid.rounds is None else None
            is_ruled = is_ruled or row.is_ruled
    return blocks


class _Grid:
    """`rounds` is the column that labels the rounds, if any, and `players` names the others."""

    def __init__(self, header: Row, body: list[Row], reading: Reading) -> None:
        self._line, self._reading = header.line, reading
        played = [row for row in body if not total_label(row.filled[0])]
        self._heads = heads = _heads(header, played)
        width = max(len(heads), *(len(row.cells) for row in played), 0)
        heads += [""] * (width - len(heads))
        self._columns = [[row.at(column) for row in played] for column in range(width)]
        has_total = any(len(row.cells) == width and total_label(row.cells[0]) for row in body)
        named = columns_headed(header._replace(cells=heads), ROUND_WORDS)
        named = [column for column in named if not reading.names_player(heads[column])]
        self.rounds = self._named_rounds(named) if named else self._first_rounds(has_total)
        self.players = {
            column: name
            for column in range(width)
            if column != self.rounds
            and column not in named
            and (name := self._player(column, body))
        }
        is_tight = header.middles and "  " not in header.text  # so a name may hold a space
        if is_tight and played and not all(any(self._columns[c]) for c in self.players):
            advice = "put commas between the names if one has a space"
            raise LineError(f"there are more names than scores; {advice}", header.line)
        check_once([(header.line, name) for name in self.players.values()], "columns")
        scores = re.compile(rf"(?:.+ )?(?:{'|'.join(SCORE_WORDS)})(?: ?\w)?")
        if (
            sum(map(is_text, self._columns))
            > 1
            < sum(bool(scores.fullmatch(plain_word(name))) for name in self.players.values())
        ):
            raise LineError(
                "this has one game to a row, with the names in the rows; a sheet holds one game, "
                "with a row or a column for each player",
                header.line,
            )

    def block(self, row: Row) -> Block | None:
        """None for a row of notes."""
        word, cells = "" if self.rounds is None else row.at(self.rounds), row.cells
        if not word and total_label(row.filled[0]):
            word = row.filled[0]
            has_own_cell = self.rounds is None and len(cells) > max(self.players, default=0) + 1
            row = row._replace(cells=cells[1:]) if has_own_cell else row
        label = read_label(word)
        if self._reading.ignores(word) or (word and not label and not has_date(word)):
            self._reading.pass_over(row.line, word, [*cells, *re.findall(r"[\s=:](-?\d+)$", word)])
            return None
        entries = [entry(row.line, name, row.at(column)) for column, name in self.players.items()]
        if not label and not any(is_value(it.text) or may_be_score(it.text) for it in entries):
            self._reading.pass_over(row.line, "", cells)
            return None
        return Block(row.line, label, entries)

    def _named_rounds(self, named: list[int]) -> int:
        changing = [column for column in named if len(set(self._columns[column])) > 1]
        changing = [c for c in changing if not self._reading.ignores(self._heads[c])]
        if len(changing) > 1:
            both = listed(quote(self._heads[column]) for column in changing)
            raise LineError(f"{both} both change, but a sheet holds one game", self._line)
        return (changing or named)[-1]

    def _first_rounds(self, has_total: bool) -> int | None:
        """The first column with numbers, if they are those of rounds."""
        numbered = (c for c, cells in enumerate(self._columns) if any(map(read_label, cells)))
        column = next(numbered, None)
        if column is not None and not self._reading.names_player(head := self._heads[column]):
            cells = [cell for cell in self._columns[column] if cell]
            if is_corner(head) or any(map(worded_label, cells)):
                return column
            if counts_up(cells):
                is_round_word = not set(re.split(r"\W+", plain_word(head))).isdisjoint(ROUND_WORDS)
                is_settled = self._reading.ignores(head) or self._reading.players
                if is_round_word or has_date(head) or has_total or is_settled:
                    return column
                if len(cells) > 1:
                    raise LineError(
                        f"the 1, 2 and so on under {quote(head)} could be rounds or scores; leave "
                        "that column out with --ignore, or name everyone with --players",
                        self._line,
                    )
        return 0 if is_corner(self._heads[0]) and any(self._columns[0]) else None

    def _player(self, column: int, body: list[Row]) -> str | None:
        head, cells = self._heads[column], self._columns[column]
        if not head:
            if stray := next((row for row in body if may_be_score(row.at(column))), None):
                raise LineError(f"{quote(stray.at(column))} has no name above it", stray.line)
            return None
        if is_text(cells) and not self._reading.names_player(head):
            return None
        if total_label(head) and sum(map(bool, map(total_label, self._heads))) > 1:
            head = f"{self._heads[column - 1]} total"  # each player has a Total beside them
        return None if self._reading.leaves_out(self._line, head, cells) else head


def _heads(header: Row, played: list[Row]) -> list[str]:
    """With a corner cell, if the rounds have labels and the names have nothing before them."""
    firsts = [row.cells[0] for row in played]
    numbers = [label.number or 0 for label in map(read_label, firsts) if label]
    rises = len(numbers) == len(firsts) and numbers[:1] == [1] and numbers == sorted(numbers)
    is_labelled = rises or counts_up(firsts) or any(map(worded_label, firsts))
    corner = [""] * (is_labelled and not is_corner(header.cells[0]))
    heads, width = header.cells, max((len(row.cells) for row in played), default=0)
    if (
        header.middles and len(corner) + len(heads) < width
    ):  # some names have only one space between
        heads = header.text.split()
    return [*corner, *heads] if len(heads) < width else [*heads]
