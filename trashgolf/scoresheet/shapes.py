"""Finding a sheet's shape, from the whole of it, before any cell is scored."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from trashgolf._util.lines import Line
from trashgolf._util.wording import listed, printable
from trashgolf.rules.options import AnyRules, counts_down
from trashgolf.scoresheet import grids
from trashgolf.scoresheet.cells import DASHES, Cells, is_layout, is_value, read_number
from trashgolf.scoresheet.draft import Draft
from trashgolf.scoresheet.labels import (
    PLAYER_WORDS,
    ROUND_WORDS,
    has_date,
    is_aside,
    is_corner,
    plain_word,
    read_label,
    worded_label,
)
from trashgolf.scoresheet.layout import is_cards
from trashgolf.scoresheet.lines import Jotting, as_rounds, as_rows, read_jottings
from trashgolf.scoresheet.names import name_key
from trashgolf.scoresheet.page import Page
from trashgolf.scoresheet.rows import SPACES, Row, likely_marks, split_rows
from trashgolf.scoresheet.titles import above_a_grid, below_titles

MAX_TITLE_LINES = 50


def draft_of(page: Page, rules: AnyRules, cells: Cells) -> Draft:
    """A sheet with a header is a grid. One without is lines, or players down."""
    for mark in [page.mark] if page.mark else likely_marks(page.lines):
        top = list(islice(split_rows(page.lines, mark), 2 * MAX_TITLE_LINES))
        for index, shape in _headers(top, mark):
            header, *body = islice(split_rows(page.lines, mark), index, None)
            if shape == "down" and cells == "cards":  # so its numbers are those of slots
                return _without_header(
                    [it for it in page.lines if it[0] > header.line], rules, cells
                )
            if shape != "down":  # a header may be repeated, as on a second page
                body = [row for row in body if row.cells != header.cells]
            if shape == "across" and 2 * sum(map(_is_round, body)) < max(len(body), 1):
                continue
            draft = grids.READERS[shape](header, body, mark)
            return draft._replace(warnings=above_a_grid(top[:index]) + draft.warnings)
    return _without_header(page.lines, rules, cells)


def _headers(top: list[Row], mark: str) -> Iterator[tuple[int, str]]:
    """The first row that could head a grid, if any, and that grid's shape."""
    for index, row in enumerate(top[:MAX_TITLE_LINES]):
        below = [it for it in top[index + 1 :] if not _is_unplayed(it)]
        if grids.long_columns(row):
            yield index, "long"
        elif below and _heads_rounds(row, mark) and any(map(_is_player, below[:2])):
            yield index, "down"
        elif _is_hand(row):
            return  # a header stands above every score
        elif below and _heads_players(row, below, mark):
            yield index, "across"
        else:
            continue
        return


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _is_hand(row: Row) -> bool:
    """Whether it ends in cards, and not merely in players' initials."""
    words = re.findall(r'[^\s,;|/"*=:]+', row.text)
    cards = list(takewhile(is_cards, reversed(words)))
    if len(cards) < 2 or has_date(row.text[-20:]):
        return False
    return len(cards) > 4 or not all(map(str.isalpha, cards)) or bool(re.search("[=:]", row.text))


def _is_unplayed(row: Row) -> bool:
    first, *rest = _filled(row) or [""]
    return not rest and worded_label(first) is not None


def _is_round(row: Row) -> bool:
    first, *rest = _filled(row) or [""]
    if read_label(first) or has_date(first):
        return not rest or any(map(is_value, rest[:1] if worded_label(first) else rest))
    return is_value(first)


def _is_player(row: Row) -> bool:
    first, *rest = _filled(row) or [""]
    return read_number(first) is None and not worded_label(first) and any(map(is_value, rest))


def _heads_rounds(row: Row, mark: str) -> bool:
    if grids.is_round_header(row):
        return True
    # With one round, `Hole,1` is a heading of lines, but `Player,1` is a header.
    cells = row.cells
    is_corner_cell = mark not in SPACES and plain_word(cells[0]) in PLAYER_WORDS
    return is_corner_cell and len(cells) == 2 and read_label(cells[1]) == ("round", 1)


def _heads_players(row: Row, below: list[Row], mark: str) -> bool:
    names, first_round = _filled(row), below[0]
    if len(names) < 2 and not (names and len(row.cells) == 2 == len(first_round.cells)):
        return False
    if any(read_number(name) is not None for name in names) or re.search(
        r"=|:\s*[^\s,;|]", row.text
    ):
        return False
    if any(is_value(name) and re.search(r"[\s/]", name) for name in names) or has_date(names[-1]):
        return False
    if mark not in SPACES and plain_word(names[0]) in ROUND_WORDS:
        return any(map(_is_round, below))
    # Initials can look like cards, and then only the scores tell.
    if all(map(is_cards, names[1:])) and all(
        is_cards(it.strip("*")) for it in _filled(first_round)
    ):
        return is_corner(row.cells[0]) and read_label(first_round.cells[0]) is not None
    if worded_label(names[0]) and mark in SPACES:
        return False
    return _is_round(first_round) and _fits(row, below, mark)


def _fits(header: Row, below: list[Row], mark: str) -> bool:
    """Whether the rows are as wide as the header, which tells it from a title."""
    first = _filled(below[0])
    if not any(map(is_value, first)) or (len(first) < 2 and mark not in below[0].text.lstrip()):
        return False
    if mark != SPACES[0]:
        return any(len(row.cells) > 1 for row in below) or mark not in SPACES
    widest = max(len(row.cells) for row in below if _is_round(row))
    return widest - len(header.cells) in ({0} if is_corner(header.cells[0]) else {0, 1})


def _without_header(lines: list[Line], rules: AnyRules, cells: Cells) -> Draft:
    jottings, warnings = below_titles(read_jottings(lines, rules, cells))
    notes = {
        it
        for it in jottings
        if it.name and is_aside(it.name) and it.text[:1].isalpha() and not is_value(it.text)
    }
    warnings += [grids.left_out(it.line, it.name or "") for it in jottings if it in notes]
    jottings = [it for it in jottings if it not in notes]
    series = [it for it in jottings if len(it.values) > 1 and read_number(it.text) is None]
    holds = cells or _scores_or_cards(jottings, series, rules)
    if series and holds == "scores" and all(it.values or not it.text for it in jottings):
        draft = grids.down_without_header(as_rows(jottings))
        return draft._replace(warnings=warnings + draft.warnings)
    if holds is None:
        warnings.append(_other_reading(jottings, series[0].line))
    return Draft("lines", as_rounds(jottings), warnings)


def _scores_or_cards(jottings: list[Jotting], series: list[Jotting], rules: AnyRules) -> Cells:
    """What rows like `Ann,8,5,9,8,5,4` hold, or None if there is nothing to go by."""
    values = {value for it in series for value in it.values if value}
    if not series or any(it.label and it.label.kind == "round" for it in jottings):
        return "cards"
    if not counts_down(rules) and any(" " in it and is_layout(rules, it) for it in values):
        return "scores"  # each cell is a round, if one holds a whole layout
    numbers = {value for value in values if value in DASHES or read_number(value) is not None}
    if any(is_value(value) or "/" in value for value in values - numbers):
        return "cards"
    if not all(map(is_cards, numbers)):
        return "scores"
    if counts_down(rules) or any(it.went_out or re.search("[/AJQK]", it.text) for it in jottings):
        return "cards"
    if any(len(it.values) == len(series[0].values) and is_layout(rules, it.text) for it in series):
        return None
    return "cards" if any(is_layout(rules, it.text) for it in series) else "scores"


def _other_reading(jottings: list[Jotting], line: int) -> str:
    totals: Counter[str] = Counter()
    names: dict[str, str] = {}
    for jotting in jottings:
        if jotting.name:
            name = names.setdefault(name_key(jotting.name), jotting.name)
            totals[name] += sum(read_number(it) or 0 for it in jotting.values or [jotting.text])
    other = listed(f"{printable(name)} {total}" for name, total in totals.items())
    return (
        f"line {line}: rows like this were read as cards; as scores they would total {other}. "
        "Say which with --cells scores or --cells cards"
    )
