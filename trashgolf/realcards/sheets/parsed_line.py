"""One row of a sheet without a header, as its heading and each player's scores."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trashgolf._util.lines import unquoted
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import read_layout
from trashgolf.realcards.sheets.cells import (
    DASHES,
    Label,
    has_date,
    is_value,
    may_be_score,
    plain_word,
    read_number,
    split_heading,
    total_label,
    without_dates,
)
from trashgolf.realcards.sheets.labelled import Reading
from trashgolf.realcards.sheets.rows import SPACE, Row
from trashgolf.rules.options import AnyRules

_BULLET = re.compile(r"(?:[-–—+] +|[•·◦] *)(?=\*?[^\W\d])")
_NUMBERED = re.compile(r"([0-9]{1,6})(?:[.)] +|[:,;\t|] *(?=[^\W\d].*[\s,;=:|]\S))(?=[^\W\d])")
_PAIR = re.compile(
    r"(\*?(?:(?i:player|team) )?(?:(?<= )[0-9]+|[^\W\d][^\d,;=:]{0,40}?[0-9]??))"
    r"(?: [-–—] |[\s,;=:]+)([-+−–(]?[0-9]+\)?)"
    r"(?:,? (?:and|&) |[\s,;|/]+|$)"
)
_STATED_TOTAL = re.compile(r"([^\s,;:]*[\s,;:].*[\w)]) *= *([-+−–(]?[0-9]+\)?)")
_ENDS_IN_A_SCORE = re.compile(r"[^\W\d][ :=-]+[0-9]+$")
_NUMBERED_NAMES = {"player", "team", "seat"}


class Scores(NamedTuple):
    """A name and what follows it. After an `=` the `values` are one score or one layout.

    `is_dashed` says that the first value is a dash that may only be punctuation.
    """

    name: str | None
    values: list[str]
    is_one: bool = False
    is_dashed: bool = False
    total: str | None = None


class ParsedLine(NamedTuple):
    row: Row
    label: Label | None
    hands: list[Scores]


def parse_line(row: Row, reading: Reading, bullet: str) -> ParsedLine:
    """`bullet` is what starts most lines of this sheet, if anything does."""
    delimiter = row.delimiter
    text = row.text if delimiter == SPACE else delimiter.join(row.cells).lstrip(delimiter)
    text = _BULLET.sub("", text.removeprefix(bullet).replace("**", ""), count=1).replace(
        f":{delimiter}", ": "
    )
    label, rest = _heading(text, delimiter)
    numbered = None if label else _NUMBERED.match(rest)
    if numbered and not is_value(rest[numbered.end() :]):
        rest = rest[numbered.end() :]
    hands = _hands(rest, delimiter, reading) if rest else []
    if numbered and len(hands) > 1:
        label = Label("round", int(numbered[1]))
    if len(hands) > 1:  # a word beside scores is a note
        scored = [hand for hand in hands if any(hand.values)]
        hands = [hand for hand in hands if scored and _has_a_score(hand)] or hands[:1]
    return ParsedLine(row, label, hands)


def _has_a_score(hand: Scores) -> bool:
    """Also a mistyped one, as in `Ann-12`."""
    return any(hand.values) or _ENDS_IN_A_SCORE.search(without_dates(hand.name or "")) is not None


def is_layout(rules: AnyRules, text: str) -> bool:
    try:
        read_layout(rules, text)
    except InvalidInput:
        return False
    return True


def _heading(text: str, delimiter: str) -> tuple[Label | None, str]:
    """The `Round 2` or `Total` that the text starts with, if it does, and the rest."""
    bare = text.strip(' \t,;"*_=[]-')
    if re.fullmatch(r"(?:front|back) (?:9|nine)", plain_word(bare)):
        return None, ""
    if label := total_label(bare):
        return label, ""
    if heading := split_heading(bare):
        rest = text[text.index(bare) + len(bare) - len(heading[1]) :]
        rest = re.sub(r"^(?:[\s:,;|.)*_=\]]|[-–—](?![0-9]))*", "", rest)
        is_remark = not re.search(r"[0-9=]", rest) or re.fullmatch(
            r"(?:of|/) ?[0-9]+:?|\(.*\)", rest
        )
        return heading[0], "" if is_remark else rest
    lead = re.match(rf"(.{{1,20}}?)(?:[:{re.escape(delimiter.strip())}]| -) *(?=[^\W\d])", text)
    label = total_label(lead[1]) if lead else None
    return label, text[lead.end() :] if lead and label else text


def _hands(text: str, delimiter: str, reading: Reading) -> list[Scores]:
    if stated := _STATED_TOTAL.fullmatch(text):  # as in Ann 12 5 3 = 20
        terms = re.sub(r"(?<=[0-9]) ?\+ ?(?=-?[0-9])", SPACE, stated[1])
        match _hands(terms, delimiter, reading) if "=" not in terms else []:
            case [hand] if hand.name and len(hand.values) > 1 + hand.is_dashed:
                return [hand._replace(total=stated[2])]
    whole = text.replace(delimiter, " / " if delimiter == "|" else SPACE)
    if reading.cells != "scores" and is_layout(reading.rules, whole.strip("* ")):
        first = re.split(r"[\s/]", whole)[0]
        if len(first) > 2 and first.isalpha() and "/" not in whole:
            raise InvalidInput(f'"{first}" could be a name or a card; put = or : after a name')
        return [Scores("*" * text.startswith("*") or None, [whole.strip("* ")], is_one=True)]
    if pairs := [*_pairs(text)]:
        return [Scores(pair[1].strip(), [pair[2]]) for pair in pairs]
    cells = [text] if delimiter == SPACE else [cell.strip() for cell in text.split(delimiter)]
    hands: list[Scores] = []
    for cell in cells:
        if not hands or not (
            not cell or is_value(cell) or (may_be_score(cell) and ":" not in cell)
        ):
            if not (hands and has_date(cell)) or _ENDS_IN_A_SCORE.search(without_dates(cell)):
                hands += _in_cell(cell, len(cells) > 1, delimiter)
        elif hands[-1].is_one:
            joint = " / " if delimiter == "|" else delimiter
            hands[-1].values[0] = f"{hands[-1].values[0]}{joint}{cell}".lstrip(joint)
        else:
            hands[-1].values.append(cell)
    return hands


def _in_cell(cell: str, has_neighbours: bool, delimiter: str) -> list[Scores]:
    if "=" in cell:
        name, _, rest = cell.rpartition("=")
        return [Scores(unquoted(name), [unquoted(rest)], is_one=True)]
    if ":" in cell:
        name, _, rest = cell.rpartition(":")
        is_whole = (has_neighbours and rest.strip()) or not all(map(is_value, rest.split()))
        return [Scores(unquoted(name), [unquoted(rest)] if is_whole else rest.split())]
    if has_neighbours and (
        cell.strip("*").isalpha() or (delimiter not in ",;" and not may_be_score(cell))
    ):
        return [Scores(cell, [])]
    if has_neighbours and is_value(cell):
        return [Scores(None, [cell])]
    return [_spaced(cell)]


def _pairs(text: str) -> Iterator[re.Match[str]]:
    """Those of `Ann 12 Bob 5`, or none if the text is not like that."""
    pairs, at = [], 0
    while pair := _PAIR.match(text, at):
        pairs.append(pair)
        at = pair.end()
    is_alike = len({"=" in pair[0] or ":" in pair[0] for pair in pairs}) == 1
    if (
        at == len(text)
        and len(pairs) > 1
        and is_alike
        and not any(is_value(p[1]) and len(p[1]) < 3 for p in pairs[1:])
    ):
        yield from pairs


def _spaced(text: str) -> Scores:
    """`Ann 12`, `Ann - 12` or `Mary Ann K 5 7 / K 3 9`: the name comes before the values."""
    words = re.sub(r" (?:points?|pts?)\.?$", "", re.sub(r"(?<=\w)- ", " - ", text)).split()
    start = len(words)
    while start and (is_value(words[start - 1]) or words[start - 1] == "|"):
        start -= 1
    if start == 0 and len(words) > 1 and words[0].strip("*").isalpha():
        start = 1  # the words are not a layout, so a leading Jack or K is a name
    if 0 < start < len(words):
        later = words[start + 1 :]
        is_initial = words[start].isalpha() and (
            len(later) == 1 or (bool(later) and later[0] in DASHES)
        )
        is_numbered = (
            words[start - 1].lower() in _NUMBERED_NAMES and read_number(words[start]) is not None
        )
        start += is_initial or is_numbered
    name, values = unquoted(" ".join(words[:start])), words[start:]
    return Scores(name or None, values, is_dashed=len(values) > 1 and values[0] in DASHES)
