"""One typed layout from a real table, such as `Ann*=K 5 7 / K 3 9`."""

import csv
import re
from collections.abc import Mapping
from typing import NamedTuple

from trashgolf._util.lines import unquoted
from trashgolf._util.values import read_integer
from trashgolf._util.wording import counted, listed, quote
from trashgolf.core.cards import RANK_OF, read_rank, split_words, typed_card
from trashgolf.errors import InvalidInput
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules

FACE_DOWN = "?"
_LONGEST_LAYOUT = 1000


class Hand(NamedTuple):
    """A line before its cards are read. `name` is None if it has none."""

    name: str | None
    went_out: bool
    cards: str


def split_hand(line: str) -> Hand:
    """Split a line into name, `*` and cards. A spreadsheet's first cell may be a name."""
    if len(line) > _LONGEST_LAYOUT:
        raise InvalidInput(f"a layout may have at most {_LONGEST_LAYOUT} characters")
    cells = line_cells(line)
    name, equals, cards = " ".join(cells).rpartition("=" if "=" in line else ":")
    if _holds_a_hand(name):
        raise InvalidInput("a line holds one player; put each name on a line of its own")
    if not equals and len(cells) > 1 and cells[0].lower() in {"ace", "jack", "queen", "king"}:
        raise InvalidInput(f"{quote(cells[0])} could be a name or a card; put = after a name")
    if not equals and len(cells) > 1 and not is_cards(cells[0].strip("*")):
        name, cards = cells[0], " ".join(cells[1:])
    elif not equals and cards.startswith("*"):
        name, cards = "*", cards[1:]
    name = unquoted(name)
    bare = name.removesuffix("*") if name.endswith("*") else name.removeprefix("*")
    return Hand(bare.strip() or None, bare != name, unquoted(cards))


def read_layout(rules: AnyRules, text: str) -> list[str]:
    """The cards, slot 1 first. One without a suit is its rank, and one face down is `?`."""
    points = traits(rules).points if "/" in text else {}
    rows = [[_card(word, points) for word in split_words(row)] for row in re.split(r"[/|\n]", text)]
    rows = [row for row in rows if row]
    cards = [card for row in rows for card in row]
    if isinstance(rules, GolfRules):
        if FACE_DOWN in cards:
            raise InvalidInput("every card counts in Golf, so turn up the ? and give its rank")
        _check_golf_shape(rules, [len(row) for row in rows])
    else:
        _check_trash_size(rules, len(cards))
    return cards


def rank_of(card: str) -> str:
    return FACE_DOWN if card == FACE_DOWN else RANK_OF[card]


def counted_score(rules: AnyRules, text: str) -> int | None:
    """The number in `Ann=12`, or None if the text is a layout."""
    score = read_integer(re.sub(r"[.,]0{1,2}$", "", text))  # a spreadsheet's 12.00
    if score is None or not traits(rules).ranked_slots:
        return score
    if read_rank(text) and traits(rules).counts_down:
        return None
    if traits(rules).counts_down and score not in {-1, 0}:
        raise InvalidInput(f"under countdown a round scores -1 or 0, not {score}")
    if read_rank(text) and traits(rules).layout_size == 1:
        raise InvalidInput(f"{score} could be a score or a card; give the card's suit, or +{score}")
    return score


def line_cells(line: str) -> list[str]:
    """A row's cells: parted by tabs or, with no `=` or `:`, by commas or semicolons."""
    parts = "\t" if "=" in line or ":" in line else "\t;,"
    delimiter = next((mark for mark in parts if mark in line), None)
    if delimiter is None or "\n" in line or "\r" in line:
        return [unquoted(line)]
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row if cell.strip()]


def _holds_a_hand(name: str) -> bool:
    """Whether it is like `Ann=5, Bob`, and no name that merely has an `=` in it."""
    found = re.search(r"\S\s*[=:]\s*([^\s,;]+)[\s,;]+\S", name)
    return found is not None and (is_cards(found[1]) or read_integer(found[1]) is not None)


def _known_card(word: str, points: Mapping[str, int] = {}) -> str | None:
    return FACE_DOWN if word in {"?", "??"} else typed_card(word, points)


def is_cards(text: str) -> bool:
    words = split_words(text.replace("/", " "))
    return bool(words) and all(map(_known_card, words))


def _card(word: str, points: Mapping[str, int]) -> str:
    if card := _known_card(word, points):
        return card
    if points and (number := read_integer(word)) is not None:
        worth = [rank for rank, value in points.items() if value == number]
        which = f"{listed(worth)} are all" if worth else "no rank is"
        fix = "write the rank" if worth else "check the rules, as with --preset eight-card"
        raise InvalidInput(f"{quote(word)} is not a card, and {which} worth {number}; {fix}")
    hint = "an ace is A" if word == "1" else "write cards as in Ann=K 5 10 / Kh 3 joker"
    raise InvalidInput(f"{quote(word)} is not a card; {hint}")


def _check_golf_shape(rules: GolfRules, rows: list[int]) -> None:
    cards = sum(rows)
    if rows in ([rules.columns] * rules.rows, [traits(rules).layout_size]):
        return
    if len(rows) > 1:
        found = f"rows of {listed(rows[:4])} cards"
        shapes = [(len(rows), rows[0])] if len(set(rows)) == 1 else []
    else:
        found = counted(cards, "card")
        shapes = [(high, cards // high) for high in (rules.rows, 2, 3) if cards % high == 0]
    fix = "the options rows (2 or 3) and columns (2 to 5) set the shape"
    for high, wide in reversed(shapes):
        if high in {2, 3} and 2 <= wide <= 5:
            changes = [f"rows={high}"] * (high != rules.rows)
            changes += [f"columns={wide}"] * (wide != rules.columns)
            fix = f"if that is how you play, set {' and '.join(changes)}"
    raise InvalidInput(f"a layout is {rules.rows} rows of {rules.columns}, not {found}; {fix}")


def _check_trash_size(rules: TrashRules, cards: int) -> None:
    fewest = 1 if traits(rules).counts_down else rules.size
    if not fewest <= cards <= rules.size:
        wanted = counted(rules.size, "card") if fewest == rules.size else f"1 to {rules.size} cards"
        fix = (
            f"if that is how you play, set size={cards}" if 1 <= cards <= 10 else "size is 1 to 10"
        )
        raise InvalidInput(f"a layout has {wanted}, with ? for one face down, not {cards}; {fix}")
