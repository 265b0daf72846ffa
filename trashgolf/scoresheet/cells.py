"""What one cell holds: a score, a layout, or the mark of a round that was sat out."""

import re
from typing import Literal

from trashgolf._util.wording import quote
from trashgolf.core.cards import split_words
from trashgolf.errors import InvalidInput
from trashgolf.rules.options import AnyRules, GolfRules
from trashgolf.scoresheet.labels import has_date
from trashgolf.scoresheet.layout import counted_score, is_cards, read_layout

Cells = Literal["scores", "cards"] | None
Reading = int | list[str] | None

DASHES = frozenset("-−–—")

_NUMBER = re.compile(
    r"(?:(?P<sign>[-+−–]?)|(?P<open>\())(?P<digits>\d{1,18})(?:[.,]0{1,6})?(?(open)\))"
    r"(?: ?(?:points?|pts?)\.?)?"
)


def read_number(text: str) -> int | None:
    """The whole number in `12`, `12.0`, `12,0`, `+5`, `-3` or, as accountants write it, `(3)`."""
    if not (found := _NUMBER.fullmatch(text)):
        return None
    return int(found["digits"]) * (-1 if found["open"] or found["sign"] in DASHES else 1)


def is_value(text: str) -> bool:
    """Whether it looks like a score, a dash or cards, whatever the rules."""
    text = text.strip("* ").replace("|", "/")
    if text in DASHES or read_number(text) is not None:
        return True
    if "/" not in text:
        return is_cards(text)
    words = split_words(text.replace("/", " "))
    is_layout_like = all(read_number(word) is not None or is_cards(word) for word in words)
    return is_layout_like and not has_date(text)


def is_layout(rules: AnyRules, text: str) -> bool:
    try:
        read_layout(rules, text)
    except InvalidInput:
        return False
    return True


def read_cell(rules: AnyRules, text: str, cells: Cells) -> Reading:
    """A score, the cards of a layout, or None for a round that was sat out."""
    if text in DASHES:
        return None
    if (number := read_number(text)) is not None:
        # In the Trash family a lone 3 can be a card, and a signed one cannot.
        may_be_card = is_cards(text) and cells != "scores"
        score = counted_score(rules, text if may_be_card else f"{number:+}")
        return read_layout(rules, text) if score is None else score
    is_one_word = not re.search(r"[\s/|]|[,;].*[,;]", text)
    if is_one_word and (isinstance(rules, GolfRules) or not is_cards(text)):
        raise InvalidInput(
            f"{quote(text)} is neither a whole score nor a layout; write 12, K 5 7 / K 3 9, "
            "or - for a round that was sat out"
        )
    return read_layout(rules, text)
