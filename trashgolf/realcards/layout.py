"""Parsing a player's layout or score from a real table, as in `Ann*=K 5 7 / K 3 9` or `Bob=12`.

A `*` marks the player who went out, a `/` ends a row, and a `?` is a face-down card.
"""

import csv
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from trashgolf._util.conversion import parse_integer
from trashgolf._util.lines import unquoted
from trashgolf._util.wording import join_words, pluralize, quote
from trashgolf.core.cards import RANK_OF, parse_card_or_rank, parse_rank, rank_label, split_words
from trashgolf.engine.house.hooks import rule_that_needs_suit
from trashgolf.errors import InvalidInput
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules

FACE_DOWN = "?"
_MAX_LINE_LENGTH = 1000
_ROW_END = re.compile(r"[/|\n]")  # some people type | for /


class PlayerLine(NamedTuple):
    """One player's line. `name` is None if the line has none."""

    name: str | None
    went_out: bool
    cards_text: str


def split_player_line(line: str) -> PlayerLine:
    """Split a line into name, `*` and cards. A spreadsheet's first cell may be a name."""
    if len(line) > _MAX_LINE_LENGTH:
        raise InvalidInput(f"a layout may have at most {_MAX_LINE_LENGTH} characters")
    cells = line_cells(line)
    name, separator, cards_text = " ".join(cells).rpartition("=" if "=" in line else ":")
    if _includes_another_player(name):
        raise InvalidInput("a line holds one player; put each name on a line of its own")
    if not separator and len(cells) > 1 and cells[0].lower() in {"ace", "jack", "queen", "king"}:
        raise InvalidInput(f"{quote(cells[0])} could be a name or a card; put = after a name")
    if not separator and len(cells) > 1 and not is_card_list(cells[0].strip("*")):
        name, cards_text = cells[0], " ".join(cells[1:])
    elif not separator and cards_text.startswith("*"):
        name, cards_text = "*", cards_text[1:]
    name = unquoted(name)
    unstarred_name = name.removesuffix("*") if name.endswith("*") else name.removeprefix("*")
    went_out = unstarred_name != name
    return PlayerLine(unstarred_name.strip() or None, went_out, unquoted(cards_text))


def parse_layout(rules: AnyRules, text: str) -> list[str]:
    """Parse the cards in slot order. A card with no suit is its rank, and a face-down one `?`."""
    # Only in a layout with a / may a card be typed as its points, such as -5 for a joker.
    points_by_rank = traits(rules).points_by_rank if "/" in text else {}
    rows = [
        [_parse_card(word, points_by_rank) for word in split_words(row)]
        for row in _ROW_END.split(text)
    ]
    rows = [row for row in rows if row]
    cards = [card for row in rows for card in row]
    if isinstance(rules, GolfRules):
        if FACE_DOWN in cards:
            raise InvalidInput("every card counts in Golf, so turn up the ? and give its rank")
        _check_golf_shape(rules, [len(row) for row in rows])
    else:
        _check_trash_size(rules, len(cards))
    if traits(rules).changes_scores:
        check_suits(rules, cards)
    return cards


def check_suits(rules: AnyRules, cards: Iterable[str]) -> None:
    """Refuse a card without a suit, if a house rule reads that card's suit."""
    if not rules.house:
        return
    for card in cards:
        if rule_name := rule_that_needs_suit(rules, card):
            rank_text = rank_label(RANK_OF[card])
            raise InvalidInput(
                f"the house rule {rule_name} depends on the suit of a {rank_text}; "
                f"give it, as in {rank_text}h"
            )


def rank_of(card: str) -> str:
    return FACE_DOWN if card == FACE_DOWN else RANK_OF[card]


def parse_score(rules: AnyRules, text: str) -> int | None:
    """The score that the text gives, or None if the text is a layout."""
    score = parse_integer(re.sub(r"[.,]0{1,2}$", "", text))  # a spreadsheet's 12.00
    is_golf = not traits(rules).has_ranked_slots
    if score is None or is_golf:
        return score
    if parse_rank(text) and traits(rules).counts_down:
        return None  # a layout of one card
    if traits(rules).counts_down and score not in {-1, 0}:
        raise InvalidInput(f"under countdown a round scores -1 or 0, not {score}")
    if parse_rank(text) and traits(rules).layout_size == 1:
        raise InvalidInput(f"{score} could be a score or a card; give the card's suit, or +{score}")
    return score


def line_cells(line: str) -> list[str]:
    """Split a line at tabs or, if it has no `=` or `:`, at commas or semicolons."""
    delimiters = "\t" if "=" in line or ":" in line else "\t;,"
    delimiter = next((candidate for candidate in delimiters if candidate in line), None)
    if delimiter is None or "\n" in line or "\r" in line:
        return [unquoted(line)]
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row if cell.strip()]


def _includes_another_player(name: str) -> bool:
    """Whether the name is like `Ann=5, Bob`, and so includes another player's score or cards."""
    match = re.search(r"\S\s*[=:]\s*([^\s,;]+)[\s,;]+\S", name)
    return match is not None and (is_card_list(match[1]) or parse_integer(match[1]) is not None)


def _card_or_none(word: str, points_by_rank: Mapping[str, int] = {}) -> str | None:
    return FACE_DOWN if word in {"?", "??"} else parse_card_or_rank(word, points_by_rank)


def is_card_list(text: str) -> bool:
    words = split_words(_ROW_END.sub(" ", text))
    return bool(words) and all(map(_card_or_none, words))


def _parse_card(word: str, points_by_rank: Mapping[str, int]) -> str:
    if card := _card_or_none(word, points_by_rank):
        return card
    if points_by_rank and (number := parse_integer(word)) is not None:
        ranks = [rank for rank, value in points_by_rank.items() if value == number]
        subject = f"{join_words(ranks)} are all" if ranks else "no rank is"
        advice = "write the rank" if ranks else "check the rules, as with --preset eight-card"
        raise InvalidInput(f"{quote(word)} is not a card, and {subject} worth {number}; {advice}")
    hint = "an ace is A" if word == "1" else "write cards as in Ann=K 5 10 / Kh 3 joker"
    raise InvalidInput(f"{quote(word)} is not a card; {hint}")


def _check_golf_shape(rules: GolfRules, row_lengths: list[int]) -> None:
    card_count = sum(row_lengths)
    if row_lengths in ([rules.columns] * rules.rows, [traits(rules).layout_size]):
        return
    if len(row_lengths) > 1:
        has_few_rows = len(row_lengths) <= 4
        actual_text = (
            f"rows of {join_words(row_lengths)} cards"
            if has_few_rows
            else f"{len(row_lengths)} rows"
        )
        likely_shapes = [(len(row_lengths), row_lengths[0])] if len(set(row_lengths)) == 1 else []
    else:
        actual_text = pluralize(card_count, "card")
        likely_shapes = [
            (row_count, card_count // row_count)
            for row_count in (rules.rows, 2, 3)
            if card_count % row_count == 0
        ]
    advice = "the options rows (2 or 3) and columns (2 to 5) set the shape"
    for row_count, column_count in reversed(likely_shapes):
        if row_count in {2, 3} and 2 <= column_count <= 5:
            changes = [f"rows={row_count}"] if row_count != rules.rows else []
            changes += [f"columns={column_count}"] if column_count != rules.columns else []
            advice = f"if that is how you play, set {' and '.join(changes)}"
    raise InvalidInput(
        f"a layout is {rules.rows} rows of {rules.columns}, not {actual_text}; {advice}"
    )


def _check_trash_size(rules: TrashRules, card_count: int) -> None:
    min_size = 1 if traits(rules).counts_down else rules.size
    if not min_size <= card_count <= rules.size:
        expected_text = (
            pluralize(rules.size, "card") if min_size == rules.size else f"1 to {rules.size} cards"
        )
        advice = (
            f"if that is how you play, set size={card_count}"
            if 1 <= card_count <= 10
            else "size is 1 to 10"
        )
        raise InvalidInput(
            f"a layout has {expected_text}, with ? for one face down, not {card_count}; {advice}"
        )
