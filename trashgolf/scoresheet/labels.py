"""The words of a sheet that are no players: headings, totals, corners and dates."""

import re
from functools import lru_cache
from typing import NamedTuple

ROUND_WORDS = ("round", "hole", "hand", "deal", "rnd", "rd", "game", "runde", "ronde", "manche")
PLAYER_WORDS = ("player", "name", "player name", "players", "names", "who")
SCORE_WORDS = ("score", "points", "pts", "scores", "round score", "strokes")

_ROUND = "|".join(ROUND_WORDS)
_SPELLED = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBERS = f"{_SPELLED} fifteen sixteen seventeen eighteen".split()
_HEADING = re.compile(
    rf"(?:(?:round|hole)[\s:=,;|#.\"-]{{0,9}}(?:no\.? ?)?"
    rf"|(?:{_ROUND})[ #._]{{0,3}}|(?P<short>[hr]))"
    rf"(?P<number>[0-9]{{1,6}}|(?<= )(?:{'|'.join(_NUMBERS)}))(?:\.0+)?\b"
    rf"|(?P<ordinal>[0-9]{{1,6}})(?:st|nd|rd|th) (?:{_ROUND})\b",
    re.IGNORECASE | re.ASCII,
)
_NAMED_SCORES = re.compile(
    r"[:\s-]+[^\W\d]{2,}[ =:]+-?[0-9]+[,;] *[^\W\d]{2,}[ =:]+-?[0-9]+(?!.*/)"
)
_BARE_NUMBER = re.compile(r"[#+]?(\d{1,6})(?:[.,]0+|[.):]|st|nd|rd|th)?")
_TOTAL = (
    r"(?:grand |sub[ -]?|running |final )?(?:totals?|sum)(?: scores?| points)?|tot|final scores?"
)
_TOTALS = {
    "total": re.compile(_TOTAL),
    "out": re.compile(r"out|front (?:9|nine)"),
    "in": re.compile(r"in|back (?:9|nine)"),
}
_OWN_TOTAL = re.compile(rf"(?:{_TOTAL})(?: for)? (.+)|(.+?)(?:['’]s)? \(?(?:{_TOTAL})\)?")
_CORNER = re.compile(
    rf"(?:(?:{_ROUND}|player|name|number|no|nr|date|score)s?\b[ /\\#.:]*|[#№][ .]*)*"
)
_ASIDE = re.compile(
    r"notes?|comments?|remarks?|date|time|dealer|winner|leader|went out|par|rank|place|position"
    r"|average|avg|mean|diff|difference"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = re.compile(
    r"\b(?:\d{1,4}([./-])\d\d?\1\d{2,4}|(?:19|20)\d\d|[012]?\d:[0-5]\d|\d\d?(?:[.:]\d\d)? ?[ap]m"
    rf"|\d\d?h\d\d|[a-z]{{3,6}}day,? (?:{_MONTH} )?\d\d?(?:st|nd|rd|th)"
    rf"|[a-z]{{3,6}}day,? {_MONTH} \d\d?|{_MONTH} \d\d?(?:st|nd|rd|th))\b"
    rf"|^(?:[a-z]+day,? |(?:mon|tue|wed|thu|fri|sat|sun),? )?"
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[ -]{_MONTH}|\d\d?[./]0?[1-9]\d?\.?)$",
    re.IGNORECASE,
)
_TITLE_WORD = re.compile(
    rf"\b(?:{_MONTH}|[a-z]{{3,6}}day|golf|trash|garbage|games?|night|evening|week|table|scores?"
    r"|results?|players|date|time|place|where|when|holes|rounds|cards)\b",
    re.IGNORECASE,
)


class Label(NamedTuple):
    """`kind` is `round`, or for a sum `total`, `out` or `in`. Only a round has a `number`."""

    kind: str
    number: int | None = None


def plain_word(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").split()).strip(":.* ")


def split_heading(text: str) -> tuple[Label, str] | None:
    """The `Round 2` that the text starts with, and what follows it."""
    if not (found := _HEADING.match(text)):
        return None
    rest = text[found.end() :]
    if found["short"] and rest.strip(" :.,;\t") and not _NAMED_SCORES.match(rest):
        return None  # R2 may well be a player
    word = (found["number"] or found["ordinal"]).lower()
    return Label("round", int(word) if word.isdigit() else _NUMBERS.index(word) + 1), rest


@lru_cache(maxsize=256)
def total_label(cell: str) -> Label | None:
    word = plain_word(cell)
    return next((Label(kind) for kind, words in _TOTALS.items() if words.fullmatch(word)), None)


def worded_label(cell: str) -> Label | None:
    """A label that could not be a score, such as `H1`, `Hole 1 (Ann deals)` or `Total`."""
    heading = split_heading(cell)
    if heading and not re.search(r"[0-9]", heading[1]):
        return heading[0]
    return total_label(cell)


def read_label(cell: str) -> Label | None:
    """The label in a cell that is known to hold one, where `2` is a round too."""
    found = _BARE_NUMBER.fullmatch(cell)
    return Label("round", int(found[1])) if found else worded_label(cell)


@lru_cache(maxsize=256)
def total_owner(name: str) -> str | None:
    """The `ann` of `Ann total` or `Total Ann`."""
    found = _OWN_TOTAL.fullmatch(name.lower())
    return found[1] or found[2] if found else None


def is_corner(cell: str) -> bool:
    return bool(_CORNER.fullmatch(cell.lower()))


def is_aside(cell: str) -> bool:
    """Whether it heads what people keep beside the scores, such as `Notes` or `Dealer`."""
    return bool(_ASIDE.fullmatch(plain_word(cell)))


def has_date(text: str) -> bool:
    return bool(_DATE.search(text))


def has_title_word(text: str) -> bool:
    return bool(_TITLE_WORD.search(text))
