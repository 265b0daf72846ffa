"""Sheets without a header: a line for each score, or a row of scores for each player."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, repeat

from trashgolf._util.lines import LineError
from trashgolf._util.wording import quote
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import is_cards
from trashgolf.realcards.names import default_name, name_key
from trashgolf.realcards.sheets.cells import (
    DASHES,
    MONTH,
    Label,
    counts_up,
    has_date,
    is_value,
    may_be_score,
    read_number,
    total_label,
)
from trashgolf.realcards.sheets.labelled import Block, Entry, Reading, check_once, entry, no_names
from trashgolf.realcards.sheets.parsed_line import ParsedLine, Scores, is_layout, parse_line
from trashgolf.realcards.sheets.rows import SPACE, Row
from trashgolf.rules.families import traits

_TITLE_WORD = re.compile(
    r"\b(?:golf|trash|garbage|games?|night|evening|week|table|sheet|scores?|results?|players|date"
    r"|time|place|where|when|holes|rounds|cards)\b",
    re.IGNORECASE,
)
_NAME_WITH_A_NUMBER = re.compile(r"[^\W\d]+[0-9]{4}|(?:player|team|seat) [0-9]+", re.IGNORECASE)
_DAY = re.compile(rf"(?:.* )?(?:{MONTH}|[a-z]{{3,6}}day),? [0-3]?[0-9]", re.IGNORECASE)


def read_lines(rows: list[Row], reading: Reading) -> tuple[str, list[Block]]:
    """The shape, `lines` or `down`, and the blocks."""
    starred = [row.text.startswith("* ") for row in rows if row.text[-1:].isdigit()]
    # One star marks who went out. On most lines they are bullets.
    has_bullets = 2 * sum(starred) > len(starred) + 1 or (len(starred) > 1 and all(starred))
    lines = []
    for row in rows:
        try:
            lines.append(parse_line(row, reading, "* " * has_bullets))
        except InvalidInput as error:
            raise LineError(error.message, row.line) from None
    lines = [*_without_non_players(_below_titles(lines, reading), reading)]
    series = [(it.row, hand) for it in lines for hand in it.hands if len(hand.values) > 1]
    # A dash after every name is punctuation. After some, it is a round that was sat out.
    is_dashed = all(hand.is_dashed for _, hand in series)
    series = [(row, hand) for row, hand in series if len(hand.values) > 1 + is_dashed]
    if series and _are_scores(series, lines, reading):
        return "down", _by_columns(lines, is_dashed, reading)
    return "lines", _by_lines(lines)


def _below_titles(lines: list[ParsedLine], reading: Reading) -> list[ParsedLine]:
    names = Counter(name_key(hand.name or "") for it in lines for hand in it.hands)
    has_rounds = any(name and count > 1 for name, count in names.items())
    for index, (row, label, hands) in enumerate(lines):
        name = hands[0].name or "" if hands else ""
        is_player = name and (names[name_key(name)] > 1 or reading.names_player(name))
        if (label and not has_date(row.text)) or (is_player and not has_date(row.text)):
            return lines[index:]
        if any(it.name and it.values and names[name_key(it.name)] > 1 for it in hands[1:]):
            return lines[index:]  # whatever it starts with, it has the players' scores
        below = next(iter(lines[index + 1 : index + 2]), None)
        if hands and not _is_title(row, hands[0], below, has_rounds, reading):
            return lines[index:]
    return lines  # with no score below them, they are faulty scores and not titles


def _is_title(
    row: Row, hand: Scores, below: ParsedLine | None, has_rounds: bool, reading: Reading
) -> bool:
    text, name = row.text.strip(' \t,;"'), hand.name or ""
    stands_apart = below is not None and not below.hands
    if reading.ignores(text):
        return True
    if hand.is_one:
        return bool(name) and has_date(hand.values[0]) and not is_value(hand.values[0])
    if has_date(text) and not (
        _NAME_WITH_A_NUMBER.fullmatch(name) and not _TITLE_WORD.search(name)
    ):
        # Players may also be called 1 and 2, as in 1:12.
        others = below.hands if below and not has_date(below.row.text) else []
        return not (name.isdigit() and any((other.name or "").isdigit() for other in others))
    if _TITLE_WORD.search(name or text) and sum(map(is_value, hand.values)) < 2:
        return True
    if _DAY.fullmatch(text):
        is_apart = stands_apart or has_rounds or (below and len(below.hands[0].values) > 1)
        if not is_apart and not reading.players:
            advice = f"leave it out with --ignore, or write {name}: {text.split()[-1]}"
            raise LineError(f"{quote(text)} could be a date or a score; {advice}", row.line)
        return True
    if any(map(may_be_score if name.count(SPACE) > 1 else _is_scored, hand.values)):
        return False
    # What is left has no score, but may be one that was mistyped, as in `Cy: twelve` or `Ann-12`.
    is_doubtful = not stands_apart and (bool(hand.values) or re.search(r"\d", text) is not None)
    return not is_doubtful and not re.fullmatch(r"[^\W\d]+-[0-9]{1,2}", text)


def _is_scored(value: str) -> bool:
    return is_value(value) or may_be_score(value)


def _without_non_players(lines: list[ParsedLine], reading: Reading) -> Iterator[ParsedLine]:
    for parsed in lines:
        line = parsed.row.line
        kept = [
            hand
            for hand in parsed.hands
            if not (hand.name and reading.leaves_out(line, hand.name, hand.values))
        ]
        for hand in kept:
            if not hand.values and re.search(r"\d", hand.name or "") and ":" not in parsed.row.text:
                advice = "write Ann 12 or Ann -12, or start the line with #"
                raise LineError(f"{quote(hand.name)} is not a name and a score; {advice}", line)
        if kept or parsed.label or not parsed.hands:
            yield parsed._replace(hands=kept)


def _are_scores(
    series: list[tuple[Row, Scores]], lines: list[ParsedLine], reading: Reading
) -> bool:
    """Whether rows like `Ann,8,5,9,8,5,4` hold a score for each round, and not a layout."""
    rules, hands = reading.rules, [hand for parsed in lines for hand in parsed.hands]
    values = {value for _, hand in series for value in hand.values if value}
    numbers = {value for value in values if value in DASHES or read_number(value) is not None}
    nameless = next((row for row, hand in series if not (hand.name or "").strip("*")), None)
    if nameless and values == numbers and reading.cells != "cards":
        raise no_names(nameless.line)
    is_headed = any(it.label and it.label.kind == "round" for it in lines)
    if reading.cells or is_headed or any(hand.is_one for hand in hands):
        return reading.cells == "scores" and not is_headed
    if not traits(rules).counts_down and any(SPACE in it and is_layout(rules, it) for it in values):
        return True  # each cell is a round, if one holds a whole layout
    if any(is_value(value) or "/" in value for value in values - numbers):
        return False
    if not all(map(is_cards, numbers)):
        return True
    if any("*" in (hand.name or "") for hand in hands):
        return False
    if any(hand.total == str(sum(read_number(v) or 0 for v in hand.values)) for hand in hands):
        return True
    for row, hand in series:
        if is_layout(rules, " ".join(hand.values)):
            sizes = ", or --running for hand sizes" * traits(rules).counts_down
            raise LineError(
                f"{quote(row.text)} could be scores or cards; give --cells scores or --cells "
                f"cards{sizes}",
                row.line,
            )
    return True


def _entries(line: int, hand: Scores, seat: int, text: str) -> list[Entry]:
    marked = hand.name or ""
    name = marked.strip("* ") or default_name(seat, line)
    scored = entry(line, name, text)
    totals = [Entry(line, f"{name} total", hand.total)] if hand.total else []
    return [scored._replace(went_out=scored.went_out or marked.strip("*") != marked), *totals]


def _by_lines(lines: list[ParsedLine]) -> list[Block]:
    """A blank line, a heading or a repeated name starts the next round."""
    blocks = [Block(1, None, [])]
    names: set[str] = set()
    for row, label, hands in lines:
        if label or (not hands and names):
            blocks.append(Block(row.line, label, [], row.is_ruled))
            names = set()
        for hand in hands:
            text = " ".join(filter(None, hand.values[hand.is_dashed :]))
            entries = _entries(row.line, hand, len(names), text)
            if name_key(entries[0].name) in names:
                blocks.append(Block(row.line, None, []))
                names = set()
            names.add(name_key(entries[0].name))
            blocks[-1].entries.extend(entries)
        if label and hands and label.kind != "round":
            blocks.append(Block(row.line, None, []))
            names = set()
    return blocks


def _by_columns(lines: list[ParsedLine], is_dashed: bool, reading: Reading) -> list[Block]:
    """Each name with its scores, and perhaps a section of totals after them."""
    end = next((index for index, it in enumerate(lines) if it.label), len(lines))
    rows = [(it.row.line, hand) for it in lines[:end] for hand in it.hands]
    check_once([(line, hand.name or "") for line, hand in rows], "rows")
    if rows and len((first := rows[0][1]).values) > 2 and counts_up(first.values):
        name = first.name or ""
        if not reading.names_player(name):
            raise LineError(
                f"the 1, 2, 3 after {quote(name)} could be rounds or scores; leave that row out "
                "with --ignore, or name everyone with --players",
                rows[0][0],
            )
    played = max((len(hand.values) for _, hand in rows), default=0)
    rounds = [Block(rows[0][0], None, []) for _ in range(played)]
    totals = Block(1, Label("total"), [])
    for seat, (line, hand) in enumerate(rows):
        values = hand.values[is_dashed and hand.is_dashed :]
        if total_label(hand.name or "") and len(values) == 1:  # that of the whole sheet
            totals.entries.append(Entry(line, "Total", values[0]))
            continue
        for block, text in zip(rounds, chain(values, repeat("")), strict=False):
            block.entries.append(_entries(line, hand, seat, text)[0])
        totals.entries.extend(_entries(line, hand, seat, "")[1:])
    return [*rounds, totals, *_by_lines(lines[end:])]
