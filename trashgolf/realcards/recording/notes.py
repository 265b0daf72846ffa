"""Parsing one note of a game with real cards: a move, and the cards that it showed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from trashgolf._util.wording import join_words, quote
from trashgolf.core.actions import ACTION_KINDS, SLOT_KINDS, Action
from trashgolf.core.cards import RANK_OF, UNKNOWN, parse_card_or_rank, without_suit
from trashgolf.core.events import Entry
from trashgolf.errors import InvalidInput, UnreadableAction
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules
from trashgolf.table.script import ScriptMove

_NON_ACTION_KINDS = ("upcard", "peek", "reveal", "card", "stop", "resign")
_MAX_CARDS_BY_KIND = {"peek": 15, "reveal": 15, "pass": 0, "knock": 0, "stop": 0, "resign": 0}
_NOTE = re.compile(r"\s*([a-z]+)\s*(.*)", re.DOTALL)


class MissingCard(InvalidInput):
    """The note cannot be applied until more cards are named."""

    code = "card"


class Note(NamedTuple):
    """One parsed note.

    `seat` is None if the note names no player. Cards are written as `Kh`, `K?` or `??`.
    """

    kind: str
    seat: int | None
    slot: int | None
    cards: Sequence[str]

    @property
    def action(self) -> Action:
        return Action(f"{self.kind} {'' if self.slot is None else self.slot}")

    def __str__(self) -> str:
        slot_words = [str(self.slot)] if self.slot else []
        return " ".join([self.kind, *slot_words, *map(card_text, self.cards)])


def parse_note(move: ScriptMove, names: Sequence[str], rules: AnyRules) -> Note:
    """Parse one typed move of a script. `names` are the players' names."""
    text, match = move.text, _NOTE.fullmatch(move.text_without_name.lower())
    if not match or match[1] not in {*ACTION_KINDS, *_NON_ACTION_KINDS}:
        kinds_text = join_words([*ACTION_KINDS, *_NON_ACTION_KINDS], "or")
        raise UnreadableAction(f"{quote(text)} is not a note; a note starts with {kinds_text}")
    kind, words, slot = match[1], match[2].replace("/", " ").split(), None
    if kind in SLOT_KINDS:
        if not words or not re.fullmatch(r"[0-9]{1,9}", words[0]):
            raise UnreadableAction(f"{quote(text)} needs a slot and then a card, as in {kind} 3 Q")
        slot = int(words.pop(0))
    if len(words) > _MAX_CARDS_BY_KIND.get(kind, 1):
        raise InvalidInput(f"{quote(text)} names too many cards; separate notes with commas")
    return Note(kind, move.seat(names), slot, [_parse_card(word, rules) for word in words])


def _parse_card(word: str, rules: AnyRules) -> str:
    if word in {"?", UNKNOWN}:
        return UNKNOWN
    # Trash has no points, but 1 may be typed for an ace.
    points_by_rank = traits(rules).points_by_rank or {"A": 1}
    if card := parse_card_or_rank(word.removesuffix("?"), points_by_rank):
        return without_suit(card) if card == RANK_OF[card] else card
    raise InvalidInput(
        f"{quote(word)} is not a card; write one as K, 10, 7h or joker, or ? if unknown"
    )


def card_text(card: str) -> str:
    """The card as a person would write it: `10` for `T?`, and `?` for an unknown card."""
    return card.removesuffix("?").replace("T", "10")


def is_unnamed_peek(entry: Entry) -> bool:
    """Whether the log entry is a peek in which no card has been named."""
    kind, cards = entry[0], entry[-1]
    return kind == "peek" and set(cards) == {UNKNOWN}


def cards_agree(card: str, other: str) -> bool:
    """Whether two cards, which may be partly unknown, could be the same card."""
    return card in {UNKNOWN, other, without_suit(other)} or other in {UNKNOWN, without_suit(card)}
