"""Sheets with the names in a column: players down, one round, or a long table."""

import re
from itertools import takewhile

from trashgolf._util.lines import LineError
from trashgolf._util.wording import listed, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import (
    PLAYER_WORDS,
    ROUND_WORDS,
    SCORE_WORDS,
    Label,
    has_date,
    is_text,
    is_value,
    plain_word,
    read_label,
    total_label,
)
from trashgolf.realcards.sheets.headers import columns_headed, is_heading, is_round_numbers
from trashgolf.realcards.sheets.labelled import Block, Entry, Reading, check_once, entry
from trashgolf.realcards.sheets.rows import SPACE, Row, lined_up, sections


def read_down(rows: list[Row], reading: Reading) -> list[Block]:
    """A row of rounds, and then a row for each player."""
    blocks = []
    for header, *body in sections(rows, lambda row: is_round_numbers(row) or is_heading(row)):
        body = lined_up([_with_whole_name(row) for row in body if row.cells])
        heads = header.cells
        if is_heading(header) or (read_label(heads[0]) and not total_label(heads[0])):
            heads = ["", *header.filled]  # it has no corner cell
        width = max(len(heads), *(len(row.cells) for row in body), 0)
        at = _name_column(header._replace(cells=heads), body, width)
        players = [row for row in body if _is_player_row(row, at, reading)]
        check_once([(row.line, row.at(at)) for row in players], "rows")
        for column, head in enumerate([*heads, *[""] * (width - len(heads))]):
            label = None if reading.ignores(head) else read_label(head)
            if label:
                entries = [entry(row.line, row.at(at), row.at(column)) for row in players]
                blocks.append(Block(header.line, label, entries))
            elif column != at:
                reading.pass_over(header.line, head, (row.at(column) for row in players))
    return blocks


def _with_whole_name(row: Row) -> Row:
    if row.delimiter != SPACE:
        return row
    words = 1 + len([*takewhile(lambda cell: not is_value(cell), row.cells[1:])])
    cells = [" ".join(row.cells[:words]), *row.cells[words:]]
    return row._replace(cells=cells, middles=[*row.middles[:1], *row.middles[words:]])


def _name_column(header: Row, body: list[Row], width: int) -> int:
    def holds_names(column: int) -> bool:
        cells = [row.at(column) for row in body]
        return is_text(cells) and not any(map(has_date, cells))

    return next(iter(columns_headed(header, PLAYER_WORDS) or filter(holds_names, range(width))), 0)


def _is_player_row(row: Row, at: int, reading: Reading) -> bool:
    name, cells = row.at(at), row.cells[at + 1 :]
    if not name:
        if not total_label(row.filled[0]):
            reading.pass_over(row.line, "", row.cells)
        return False
    if not any(cells):  # a guest who did not play, unless the scores are out of place
        reading.pass_over(row.line, "", row.cells[1:])
    if is_text(cells) and not reading.names_player(name):
        return False
    return not reading.leaves_out(row.line, name, cells)


def one_round(rows: list[Row]) -> list[Row]:
    """Each row under a header like `Name,Score`, as a name and a score alone."""
    header, *body = rows
    name = columns_headed(header, PLAYER_WORDS)[0]
    (score,) = columns_headed(header, (*SCORE_WORDS, "total", "totals"))
    return [
        row._replace(cells=[row.at(name), row.at(score)])
        if len(header.cells) > 2 and len(row.filled) > 1
        else row
        for row in body
        if row.cells != header.cells
    ]


def read_long(rows: list[Row], reading: Reading) -> list[Block]:
    """A row for each score, which names its round and its player."""
    header, *body = rows
    heads = [plain_word(cell) for cell in header.cells]
    columns = [_only_column(header, w, reading) for w in (ROUND_WORDS, PLAYER_WORDS, SCORE_WORDS)]
    blocks: dict[Label, Block] = {}
    seen = set()
    for row in body:
        word, name, text = map(row.at, columns)
        name = re.sub(r"^'(?=\s*[-=+@＝＋－＠])", "", name)  # undo `export`'s formula escape
        is_left_out = reading.ignores(word) or reading.leaves_out(row.line, name, [text])
        if row.cells == header.cells or is_left_out or not (text or (name and word)):
            continue
        reading.pass_over(row.line, "", row.cells[len(heads) :])
        if not (label := read_label(word) or total_label(name)):
            raise LineError(f"{quote(word)} is not the number of a round", row.line)
        if not name and label.kind == "round":
            raise LineError("this score has no player", row.line)
        if (label, name_key(name)) in seen:
            raise LineError(
                f"{quote(name)} has a second score for round {word}; a sheet holds one game",
                row.line,
            )
        seen.add((label, name_key(name)))
        others = dict(zip(heads, row.cells, strict=False))
        entries = blocks.setdefault(label, Block(row.line, label, [])).entries
        went_out = others.get("went out", "").lower() == "true"
        entries.append(Entry(row.line, name or "Total", text, went_out))
        if others.get("total") and not reading.ignores("total"):
            entries.append(Entry(row.line, f"{name} total", others["total"]))
    return [
        blocks[key] for key in sorted(blocks, key=lambda it: (it.kind != "round", it.number or 0))
    ]


def _only_column(header: Row, words: tuple[str, ...], reading: Reading) -> int:
    found = columns_headed(header, words)
    found = [c for c in found if not reading.ignores(header.cells[c])] or found
    # Prefer a round column to a game column. Several games are then caught as duplicate scores.
    found = [c for c in found if c not in columns_headed(header, ["game"])] or found
    if len(found) > 1:
        both = listed(quote(header.cells[column]) for column in found)
        raise LineError(f"{both} could each be the {words[0]}; --ignore all but one", header.line)
    return found[0]
