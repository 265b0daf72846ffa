"""Classifying one cell: a score or cards, a label such as `Hole 2` or `Total`, a date, or text.

As on a golf scorecard, `Out` is the sum of rounds 1 to 9 (the front nine), and `In` of the rest.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from trashgolf.core.cards import split_words
from trashgolf.realcards.layout import is_card_list

DASHES = frozenset("-−–—")  # a minus sign, or alone a round that was sat out
ROUND_WORDS = ("round", "hole", "hand", "deal", "rnd", "rd", "game", "runde", "ronde", "manche")
PLAYER_WORDS = ("player", "name", "player name", "players", "names", "who")
SCORE_WORDS = ("score", "points", "pts", "scores", "round score", "strokes")

_NUMBER = re.compile(
    r"(?:(?P<sign>[-+−–]?)|(?P<open>\())(?P<digits>\d{1,18})(?:[.,]0{1,6})?(?(open)\))"
    r"(?: ?(?:points?|pts?)\.?)?"
)
_ANY_ROUND_WORD = "|".join(ROUND_WORDS)
_NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
)
_ROUND_HEADING = re.compile(
    rf"(?:(?:round|hole)[\s:=,;|#.\"_-]{{0,9}}(?:no\.? ?)?"
    rf"|(?:{_ANY_ROUND_WORD})[ #._]{{0,3}}|(?P<short>[hr]))"
    rf"(?P<number>[0-9]{{1,6}}|(?<= )(?:{'|'.join(_NUMBER_WORDS)}))(?:\.0+)?\b"
    rf"|(?P<ordinal>[0-9]{{1,6}})(?:st|nd|rd|th) (?:{_ANY_ROUND_WORD})\b",
    re.IGNORECASE | re.ASCII,
)
_BARE_NUMBER = re.compile(r"[#+]?(\d{1,6})(?:[.,]0+|[.):]|st|nd|rd|th)?")
_TOTAL = (
    r"(?:grand |sub[ -]?|running |final )?(?:totals?|sum)(?: scores?| points)?|tot|final scores?"
)
_TOTAL_LABEL = re.compile(
    rf"(?P<total>{_TOTAL})|(?P<out>out|front (?:9|nine))|(?P<in>in|back (?:9|nine))"
)
_PLAYER_TOTAL = re.compile(rf"(?:{_TOTAL})(?: for)? (.+)|(.+?)(?:['’]s)? \(?(?:{_TOTAL})\)?")
_CORNER = re.compile(
    rf"(?:(?:{_ANY_ROUND_WORD}|player|name|number|no|nr|date|score)s?\b[ /\\#.:]*|[#№][ .]*)*"
)
_NON_SCORE_HEADER = re.compile(
    r"notes?|comments?|remarks?|date|time|dealer|winner|leader|went out|par|rank|place|position"
    r"|average|avg|mean|diff|difference"
)
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = re.compile(
    r"\b(?:\d{1,4}([./-])\d\d?\1\d{2,4}|(?:19|20)\d\d|[012]?\d:[0-5]\d|\d\d?(?:[.:]\d\d)? ?[ap]m"
    rf"|\d\d?h\d\d|[a-z]{{3,6}}day,? (?:{MONTH} )?\d\d?(?:st|nd|rd|th)"
    rf"|[a-z]{{3,6}}day,? {MONTH} \d\d?|{MONTH} \d\d?(?:st|nd|rd|th))\b"
    r"|^(?:[a-z]+day,? |(?:mon|tue|wed|thu|fri|sat|sun),? )?"
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[ -]{MONTH}|\d\d?(?:/\d\d?|\.\d\d?\.))$",
    re.IGNORECASE,
)


LabelKind = Literal["round", "total", "out", "in"]


class Label(NamedTuple):
    """The label of a round or of a sum.

    `kind` is `round`, `total`, or `out` or `in` for the front or back nine. Only a round has a
    `number`.
    """

    kind: LabelKind
    number: int | None = None


def parse_number(text: str) -> int | None:
    """The whole number in `12`, `12.0`, `12,0`, `+5`, `-3` or, as accountants write it, `(3)`."""
    if not (match := _NUMBER.fullmatch(text)):
        return None
    return int(match["digits"]) * (-1 if match["open"] or match["sign"] in DASHES else 1)


@lru_cache(maxsize=1024)
def is_score_or_cards(cell: str) -> bool:
    """Whether the cell looks like a score, a dash or cards, under any rules."""
    text = cell.strip("* ").replace("|", "/")
    if text in DASHES or parse_number(text) is not None:
        return True
    if "/" not in text:
        return is_card_list(text)
    words = split_words(text.replace("/", " "))
    return not has_date(text) and all(
        parse_number(word) is not None or is_card_list(word) for word in words
    )


def may_be_score(cell: str) -> bool:
    """Whether the cell could be a score, even a mistyped one or a spreadsheet's `#REF!`.

    A lone card such as `Jack` does not count, as it may be a name.
    """
    if is_score_or_cards(cell):
        return not cell.isalpha() and cell not in DASHES
    return not has_date(cell) and re.match(r"[-+−(]?\d|#[A-Z]|.*\w */ *\w+ \w", cell) is not None


def has_date(text: str) -> bool:
    return _DATE.search(text) is not None


def without_dates(text: str) -> str:
    return _DATE.sub("", text)


def normalize_cell(cell: str) -> str:
    """The cell in lower case, with single spaces and no punctuation around it."""
    return " ".join(cell.lower().replace("_", " ").split()).strip(":.* ")


def split_heading(text: str) -> tuple[Label, str] | None:
    """Split a leading heading such as `Round 2` from the rest. None if there is no heading."""
    match = _ROUND_HEADING.match(text)
    if not match or (
        match["short"] and not re.fullmatch(r"[\s.]*|:\s*(?:[^\W\d]{2}.*)?", text[match.end() :])
    ):
        return None  # R2 with a score after it is a player
    word = (match["number"] or match["ordinal"]).lower()
    number = int(word) if word.isdigit() else _NUMBER_WORDS.index(word) + 1
    return Label("round", number), text[match.end() :]


@lru_cache(maxsize=256)
def total_label(cell: str) -> Label | None:
    match = _TOTAL_LABEL.fullmatch(normalize_cell(cell))
    return Label(cast("LabelKind", match.lastgroup)) if match else None


def unambiguous_label(cell: str) -> Label | None:
    """The cell's label if it could not be a score: `H1`, `Hole 1 (Ann deals)` or `Total`."""
    if heading := split_heading(cell):
        label, rest = heading
        if not re.search(r"[0-9]", rest):
            return label
    return total_label(cell)


def parse_label(cell: str) -> Label | None:
    """The label of a cell that is expected to hold one, so that a bare `2` is a round too."""
    match = _BARE_NUMBER.fullmatch(cell)
    return Label("round", int(match[1])) if match else unambiguous_label(cell)


def is_round_sequence(cells: list[str]) -> bool:
    """Whether the cells number the rounds 1, 2, 3, or 10, 11, 12 for the back nine."""
    labels = list(map(parse_label, cells))
    first = 10 if len(cells) > 2 and labels[0] == Label("round", 10) else 1
    return labels == [Label("round", number) for number in range(first, first + len(cells))]


@lru_cache(maxsize=256)
def player_of_total(name: str) -> str | None:
    """The player's name, in lower case, in a header such as `Ann total` or `Total Ann`."""
    match = _PLAYER_TOTAL.fullmatch(name.lower())
    return (match[1] or match[2]) if match else None


def may_be_corner(cell: str) -> bool:
    """Whether the cell could be a grid's top left corner: blank, or a word such as `Hole`."""
    return _CORNER.fullmatch(normalize_cell(cell)) is not None


def is_non_score_header(cell: str) -> bool:
    """Whether the cell heads something other than scores, such as `Notes` or `Par`."""
    return _NON_SCORE_HEADER.fullmatch(normalize_cell(cell)) is not None


def has_only_text(cells: list[str]) -> bool:
    """Whether a row or column has words or dates, and no scores or dashes."""
    return any(cells) and not any(cell in DASHES or may_be_score(cell) for cell in cells)
