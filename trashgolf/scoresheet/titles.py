"""Telling the titles, dates and times at the top of a sheet from its first scores."""

import re
from collections import Counter

from trashgolf._util.wording import quote
from trashgolf.core.cards import split_words
from trashgolf.scoresheet.cells import is_value, read_number
from trashgolf.scoresheet.labels import has_date, has_title_word, worded_label
from trashgolf.scoresheet.lines import Jotting
from trashgolf.scoresheet.names import name_key
from trashgolf.scoresheet.rows import Row


def above_a_grid(titles: list[Row]) -> list[str]:
    """Warnings for the rows above a header that might have been scores."""
    return [
        _taken_for_a_title(row.line, row.text)
        for row in titles
        if re.search(r"[\s,;|=:][-+−]?[0-9]+[\s,;|]*$", row.text[-200:])
        and not has_date(row.text)
        and not has_title_word(row.text)
        and not worded_label(row.text.strip(" \t,;"))
    ]


def below_titles(jottings: list[Jotting]) -> tuple[list[Jotting], list[str]]:
    """The jottings from the first score on, and warnings for titles that might have been scores."""
    seen = Counter(name_key(it.name) for it in jottings if it.name)
    has_rounds = any(count > 1 for count in seen.values())
    warnings: list[str] = []
    for index, jotting in enumerate(jottings):
        if jotting.is_break:
            if jotting.label and not has_date(jotting.whole):
                return jottings[index:], warnings
            continue
        if jotting.name and seen[name_key(jotting.name)] > 1 and not has_date(jotting.text):
            return jottings[index:], warnings
        below = jottings[index + 1 : index + 6]
        if _is_dated(jotting, below):
            continue
        if not _is_title(jotting, below, has_rounds):
            return jottings[index:], warnings
        if _is_doubtful(jotting, below):
            warnings.append(_taken_for_a_title(jotting.line, jotting.whole))
    return jottings, []  # with no score below them, they are faulty scores and not titles


def _is_dated(jotting: Jotting, below: list[Jotting]) -> bool:
    name = jotting.name or ""
    if "=" in jotting.whole:
        return has_date(jotting.text) and not is_value(jotting.text)
    if not has_date(jotting.whole.strip(' \t,;"')):
        return False
    if name.isdigit():  # players may be called 1 and 2, as in 1:12
        return not any(it.name and it.name.isdigit() and not has_date(it.whole) for it in below)
    is_name = re.fullmatch(r"(?i)\D+[0-9]{4}|(?:player|team|seat) [0-9]+", name)
    return not (is_name and not has_title_word(name) and is_value(jotting.text))


def _looks_scored(jotting: Jotting) -> bool:
    words = split_words(re.sub("[/|]", " ", jotting.text))
    fitting = sum(is_value(word) or word[0].isdigit() for word in words)
    return 2 * fitting > len(words)


def _is_title(jotting: Jotting, below: list[Jotting], has_rounds: bool) -> bool:
    if "=" in jotting.whole.strip("= ") or re.fullmatch(r"[^\W\d]+-[0-9]{1,2}", jotting.whole):
        return False
    if not _looks_scored(jotting):
        return True
    if not jotting.name or (read_number(jotting.text) is None and not has_title_word(jotting.name)):
        return False
    # `Week 12` is a title only where it cannot be part of the first round.
    stands_apart = bool(below) and below[0].is_break and sum(map(_looks_scored, below)) > 1
    return stands_apart or (has_rounds and has_title_word(jotting.name))


def _is_doubtful(jotting: Jotting, below: list[Jotting]) -> bool:
    joins_a_score = bool(below) and _looks_scored(below[0]) and not has_date(below[0].whole)
    if _looks_scored(jotting):
        return joins_a_score or not has_title_word(jotting.whole)
    is_named = bool(jotting.name) and (bool(jotting.text) or ":" in jotting.whole)
    is_plain = not is_named and not re.search(r"[0-9]", jotting.whole)
    return joins_a_score and not is_plain and not has_title_word(jotting.whole)


def _taken_for_a_title(line: int, text: str) -> str:
    return f"line {line}: {quote(text.strip())} was taken for a title, and not counted"
