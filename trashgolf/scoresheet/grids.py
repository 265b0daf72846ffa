"""Sheets with rows and columns: players across, players down, or long."""

import re
from collections.abc import Callable, Iterable
from itertools import zip_longest

from trashgolf._util.lines import LineError
from trashgolf._util.wording import quote
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.scoresheet.cells import is_value
from trashgolf.scoresheet.draft import Block, Draft, Entry
from trashgolf.scoresheet.labels import (
    PLAYER_WORDS,
    ROUND_WORDS,
    SCORE_WORDS,
    Label,
    has_date,
    is_aside,
    is_corner,
    plain_word,
    read_label,
    total_label,
    worded_label,
)
from trashgolf.scoresheet.names import check_name, name_key
from trashgolf.scoresheet.rows import SPACES, Row, lined_up, without_empty_columns

_MOST_NAMES = 3 * MAX_PLAYERS  # with room for totals and notes


def across(header: Row, body: list[Row], mark: str) -> Draft:
    """A row of names, and then a row for each round."""
    header, *body = _rounds_first(without_empty_columns([header, *body]))
    warnings: list[str] = []
    has_corner, is_labelled = _corner(header, body, warnings)
    names = _names_across(header, has_corner)
    warnings += [left_out(header.line, name) for name in names if is_aside(name)]
    model = max(body, key=lambda row: len(row.cells))
    is_numbered = is_labelled and bool(body[0].cells[0])
    blocks, section = [], None
    for row in body:
        cells = lined_up(row, model, mark).cells
        has_label = is_labelled or worded_label(cells[0]) is not None
        word, cells = (cells[0], cells[1:]) if has_label else ("", cells)
        label = read_label(word) if word else section
        section = label if label and not cells and not is_labelled else None
        if word and not label and not has_date(word):
            warnings.append(_beside_the_scores(row.line, word, cells))
            continue
        if is_numbered and not word:
            warnings.append(f"line {row.line} has no round number, and was counted as a round")
        pairs = _under(names, cells, row.line, "name")
        entries = [_entry(row.line, name, cell) for name, cell in pairs if not is_aside(name)]
        blocks.append(Block(row.line, label, entries))
    return Draft("across", blocks, warnings)


def _rounds_first(rows: list[Row]) -> list[Row]:
    """With the column of round numbers moved to the left, wherever it was."""
    heads = [plain_word(cell) for cell in rows[0].cells]
    at = next((column for column, head in enumerate(heads) if head in ROUND_WORDS), 0)
    if not at or not read_label(_at(rows[1], at)):
        return rows
    return [
        row._replace(cells=[_at(row, at), *row.cells[:at], *row.cells[at + 1 :]]) for row in rows
    ]


def _corner(header: Row, body: list[Row], warnings: list[str]) -> tuple[bool, bool]:
    """Whether the header starts with a corner cell, and whether each row starts with its round."""
    corner, width = header.cells[0], len(header.cells)
    if is_corner(corner):
        return True, True
    # A heading on a row of its own says nothing about the first column.
    rounds = [
        row
        for row in body
        if not total_label(row.cells[0]) and (row.cells[1:] or not worded_label(row.cells[0]))
    ]
    firsts = [row.cells[0] for row in rounds]
    is_worded = any(map(worded_label, firsts))
    is_wider = [len(row.cells) > width for row in rounds if row.cells[1:]]
    if 2 * sum(is_wider) >= len(is_wider) > 0:
        return False, is_worded or _rises(firsts)
    has_total = any(total_label(row.cells[0]) and len(row.cells) == width for row in body)
    if is_worded or (has_total and _counts_up(firsts)):
        return True, True
    if len(firsts) < (3 if width == 2 else 2) or not _counts_up(firsts):
        return False, False
    is_numbering = width > 2 and len(firsts) > 2
    warnings.append(
        f"line {header.line}: the 1, 2 and so on under {quote(corner)} were taken for "
        f"{'round numbers' if is_numbering else 'scores'}; a first column headed Round settles it"
    )
    return is_numbering, is_numbering


def _names_across(header: Row, has_corner: bool) -> list[str]:
    names = header.cells[has_corner:]
    if sum(total_label(name) is not None for name in names) > 1:  # each player has a Total beside
        names = [
            f"{before} total" if total_label(name) else name
            for before, name in zip(["", *names], names, strict=False)
        ]
    _check_once([(header.line, name) for name in names if name], "columns")
    return names


def _counts_up(cells: list[str]) -> bool:
    return all(read_label(cell) == ("round", number) for number, cell in enumerate(cells, 1))


def _rises(cells: list[str]) -> bool:
    numbers = [label.number or 0 for cell in cells if (label := read_label(cell))]
    return len(numbers) == len(cells) and numbers[0] == 1 and numbers == sorted(numbers)


def is_round_header(row: Row) -> bool:
    """Whether it is like `Player,1,2,3,Total` or `H1 H2 H3`."""
    cells = [cell for cell in row.cells if cell]
    has_corner = bool(cells) and read_label(cells[0]) is None
    heads = [cell for cell in cells[has_corner:] if not is_aside(cell)]
    labels = [label for cell in heads if (label := read_label(cell))]
    numbers = [label.number for label in labels if label.number is not None]
    if len(labels) < 2 or not numbers or 2 * len(labels) <= len(heads):
        return False
    if any(re.search(r"[0-9]", cell) or is_value(cell) for cell in heads if not read_label(cell)):
        return False  # cards, as in Player 1=2 5 7
    if sum(worded_label(cell) is not None for cell in heads) == len(labels):
        return True
    if has_corner:
        has_total = len(numbers) < len(labels) and numbers[:2] == [1, 2]
        return (is_corner(cells[0]) or has_total) and numbers == sorted(numbers)
    counts_up = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return len(labels) == len(heads) and (
        (counts_up and numbers[0] in {1, 10}) or (not row.cells[0] and numbers[:2] == [1, 2])
    )


def down(header: Row, body: list[Row], mark: str) -> Draft:
    """A row of rounds, and then a row for each player. The back nine may have its own header."""
    tables = [[header]]
    for row in body:
        if is_round_header(row):
            tables.append([])
        tables[-1].append(row)
    blocks: list[Block] = []
    warnings: list[str] = []
    for table in tables:
        top, *rows = without_empty_columns(table)
        heads = top.cells if read_label(top.cells[0]) else top.cells[1:]
        if mark in SPACES and rows:
            model = max(rows, key=lambda row: len(row.cells))
            rows = [lined_up(_with_whole_name(row), model, mark) for row in rows]
        end = next(
            (n for n, row in enumerate(rows) if _starts_totals(row, rows[n + 1 : n + 2])), None
        )
        rows, sums = _players_down(rows[:end], warnings), rows[end + 1 :] if end else []
        for row in rows:
            _under(heads, row.cells[1:], row.line, "round")
        for column, head in enumerate(heads, 1):
            cells = [_at(row, column) for row in rows]
            if label := read_label(head):
                entries = [_entry(row.line, row.cells[0], _at(row, column)) for row in rows]
                blocks.append(Block(top.line, label, entries))
            elif head:
                warnings.append(_beside_the_scores(top.line, head, cells))
        entries = [_entry(row.line, row.cells[0], " ".join(row.cells[1:])) for row in sums]
        blocks.append(Block(top.line, Label("total"), entries))
    return Draft("down", blocks, warnings)


def down_without_header(rows: list[tuple[Label | None, Row]]) -> Draft:
    """Each name with its scores, and perhaps a section of totals after them."""
    warnings: list[str] = []
    players = _players_down([row for label, row in rows if not label], warnings)
    cells = [row.cells for row in players]
    if cells and len(cells[0]) > 3 and _counts_up(cells[0][1:]):
        warnings.append(
            f"line {players[0].line}: the 1, 2, 3 after {quote(cells[0][0])} were taken for "
            "scores; if they number the rounds, start the row with Player"
        )
    # A lone number after Total is that of the whole sheet.
    sums = [row for row in players if total_label(row.cells[0]) and len(row.cells) == 2]
    players = [row for row in players if row not in sums]
    blocks = [
        Block(
            players[0].line,
            None,
            [_entry(row.line, row.cells[0], _at(row, column)) for row in players],
        )
        for column in range(1, max(map(len, cells), default=0))
        if players
    ]
    sections: dict[Label, Block] = {}
    for label, row in [*rows, *((Label("total"), row) for row in sums)]:
        if label and (label.kind == "round" or len(row.cells) > 2):
            raise LineError("under a heading, a line holds one score or one layout", row.line)
        if label:
            section = sections.setdefault(label, Block(row.line, label, []))
            section.entries.append(_entry(row.line, row.cells[0], _at(row, 1)))
    return Draft("down", [*blocks, *sections.values()], warnings)


def _starts_totals(row: Row, below: list[Row]) -> bool:
    return len(row.cells) == 1 and total_label(row.cells[0]) == Label("total") and bool(below)


def _with_whole_name(row: Row) -> Row:
    words = next((n for n, cell in enumerate(row.cells) if n and is_value(cell)), 1)
    return row._replace(cells=[" ".join(row.cells[:words]), *row.cells[words:]])


def _players_down(rows: list[Row], warnings: list[str]) -> list[Row]:
    players = []
    for row in rows:
        name = row.cells[0]
        if not name:
            raise LineError("this row of scores has no name", row.line)
        if is_aside(name):
            warnings.append(left_out(row.line, name))
        elif len(row.cells) > 1 or not total_label(name):
            players.append(row)
    _check_once([(row.line, row.cells[0]) for row in players], "rows")
    return players


def long_columns(header: Row) -> list[list[int]] | None:
    """The columns that could be the round, the player and the score, the likeliest first."""
    heads = [re.sub(r" (?:no|number)$| ?[#№]$", "", plain_word(cell)) for cell in header.cells]
    columns = [
        [column for word in words for column, head in enumerate(heads) if head == word]
        for words in (ROUND_WORDS, PLAYER_WORDS, SCORE_WORDS)
    ]
    return columns if all(columns) else None


def long(header: Row, body: list[Row], _mark: str) -> Draft:
    """A row for each score, which names its round and its player."""
    columns = long_columns(header) or []
    heads = [plain_word(cell) for cell in header.cells]
    warnings = [
        f"line {header.line}: column {first + 1}, {quote(header.cells[first])}, was read, and not "
        f"column {other + 1}, {quote(header.cells[other])}"
        for first, *others in columns
        for other in others
        if heads[other] != "game"
    ]
    blocks: dict[Label, Block] = {}
    seen = set()
    for row in body:
        word, name, text = (_at(row, first) for first, *_ in columns)
        named = dict(zip(heads, row.cells, strict=False))
        if not (name or text):
            continue
        if len(row.cells) > len(heads):
            raise LineError(f"{quote(row.cells[-1])} has no heading above it", row.line)
        if not (label := read_label(word) or total_label(name)):
            raise LineError(f"{quote(word)} is not the number of a round", row.line)
        if not name and label.kind == "round":
            raise LineError("this score has no player", row.line)
        name = (
            re.sub(r"^'(?=\s*[-=+@＝＋－＠])", "", name) or "Total"
        )  # `export` guards formulas so
        if (label, name_key(name)) in seen:
            raise LineError(
                f"{quote(name)} has a second score for round {word}; a sheet holds one game",
                row.line,
            )
        seen.add((label, name_key(name)))
        entries = blocks.setdefault(label, Block(row.line, label, [])).entries
        went_out = named.get("went out", "").lower() == "true"
        entries.append(Entry(row.line, name, text, went_out))
        if named.get("total"):
            entries.append(Entry(row.line, f"{name} total", named["total"]))
    in_order = sorted(blocks, key=lambda label: (label.kind != "round", label.number or 0))
    return Draft("long", [blocks[label] for label in in_order], warnings)


READERS: dict[str, Callable[[Row, list[Row], str], Draft]] = {
    "across": across,
    "down": down,
    "long": long,
}


def _at(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _under(heads: list[str], cells: list[str], line: int, what: str) -> list[tuple[str, str]]:
    pairs = list(zip_longest(heads, cells, fillvalue=""))
    if stray := next((cell for head, cell in pairs if cell and not head), None):
        raise LineError(f"{quote(stray)} has no {what} above it", line)
    return [pair for pair in pairs if pair[0]]


def _entry(line: int, name: str, cell: str) -> Entry:
    text = cell.strip("* ")
    return Entry(line, name, text, went_out=bool(text) and text != cell)


def _check_once(names: Iterable[tuple[int, str]], where: str) -> None:
    seen: set[str] = set()
    for line, name in names:
        check_name(name, line)
        if name_key(name) in seen:
            raise LineError(f"two {where} are named {quote(name)}; names must differ", line)
        if len(seen) == _MOST_NAMES:
            raise LineError(f"a sheet has at most {MAX_PLAYERS} players", line)
        seen.add(name_key(name))


def _beside_the_scores(line: int, word: str, cells: list[str]) -> str:
    """The warning for notes. What may be scores is not left out."""
    if not is_aside(word) and any(map(is_value, cells)):
        raise LineError(f"{quote(word)} is neither a round nor a total", line)
    return left_out(line, word)


def left_out(line: int, word: str) -> str:
    return f"line {line}: {quote(word)} is no player, round or total, so it was left out"
