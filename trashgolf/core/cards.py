"""Cards and ranks, which are plain strings, and the parsing of those that people type."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Literal, cast, get_args

from trashgolf._util.conversion import parse_integer
from trashgolf._util.wording import quote
from trashgolf.errors import InvalidArgument, UnknownCard

Rank = Literal["A", "2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "Jk"]
Suit = Literal["c", "d", "h", "s"]
CardOrRank = Annotated[str, "a card such as Jh, or a rank"]  # a type for a house rule's setting

JOKER = "Jk"
RANKS: tuple[str, ...] = get_args(Rank)
SUITS: tuple[str, ...] = get_args(Suit)
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))

_SUITED_RANKS = tuple(rank for rank in RANKS if rank != JOKER)
_SUITED_CARDS = tuple(rank + suit for suit in SUITS for rank in _SUITED_RANKS)
CARDS = (*_SUITED_CARDS, JOKER)

# In a recording of real cards, ? stands for a suit or a rank that nobody named.
UNKNOWN = "??"
_SUITLESS_CARDS = tuple(rank + "?" for rank in _SUITED_RANKS)
RECORDED_CARDS = (*CARDS, *_SUITLESS_CARDS, UNKNOWN)  # all that a recording may hold

# Maps a card, or a rank, to its rank. UNKNOWN is left out, so that no rule reads it by mistake.
RANK_OF = {card: card[0] for card in _SUITED_CARDS + _SUITLESS_CARDS}
RANK_OF |= {rank: rank for rank in RANKS}

_RANK_BY_SPELLING = {rank.lower(): rank for rank in RANKS} | {
    "10": "T",
    "ace": "A",
    "jack": "J",
    "queen": "Q",
    "king": "K",
    "joker": JOKER,
}
# Phones add a variation selector after a suit symbol.
_SYMBOLS_TO_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0e\ufe0f")


def rank(card: str) -> Rank:
    """Return a card's rank, which is `T` for a 10 and `Jk` for a joker.

    >>> tg.rank("Th"), tg.rank("Jk")
    ('T', 'Jk')
    """
    if card == UNKNOWN:
        raise UnknownCard("nobody has named that card")
    if card not in RANK_OF:
        raise InvalidArgument(f"{quote(card)} is not a card, such as As, Th or Jk")
    return cast("Rank", RANK_OF[card])


def suit(card: str) -> Suit | None:
    """Return a card's suit: `c`, `d`, `h` or `s`, or None for a joker.

    >>> tg.suit("Th"), tg.suit("Jk")
    ('h', None)
    """
    if rank(card) == JOKER:
        return None
    if card[1:] not in SUITS:
        raise UnknownCard(
            f"nobody has named the suit of that {rank_label(card[0])}; a house rule that reads "
            "suits must say so with reads_suit"
        )
    return cast("Suit", card[1])


def without_suit(card: str) -> str:
    """Return a card or a rank as a recording writes it when nobody named its suit: `K?`."""
    return card if card in {JOKER, UNKNOWN} else RANK_OF[card] + "?"


@cache
def cards_in_packs(pack_count: int, jokers_per_pack: int) -> tuple[str, ...]:
    """Return all the cards of a game, in the order that the shuffle starts from."""
    return (_SUITED_CARDS + (JOKER,) * jokers_per_pack) * pack_count


def find_excess_card(
    cards: Iterable[str], pack_count: int, jokers_per_pack: int
) -> tuple[str, int, int] | None:
    """Find a card or rank that occurs more often than the packs allow.

    Return it, its count in `cards` and its count in the packs, or None if there is none.
    """
    counts_in_packs = _counts_in_packs(pack_count, jokers_per_pack)
    for card_or_rank, count in _count_cards_and_ranks(cards).items():
        if count > counts_in_packs[card_or_rank]:
            return card_or_rank, count, counts_in_packs[card_or_rank]
    return None


def _count_cards_and_ranks(cards: Iterable[str]) -> Counter[str]:
    named_cards = [card for card in cards if card != UNKNOWN]
    suited_cards = [card for card in named_cards if card[1] in SUITS]
    return Counter(suited_cards + [RANK_OF[card] for card in named_cards])


@cache
def _counts_in_packs(pack_count: int, jokers_per_pack: int) -> Counter[str]:
    return _count_cards_and_ranks(cards_in_packs(pack_count, jokers_per_pack))


def rank_label(card_rank: str) -> str:
    return "10" if card_rank == "T" else card_rank


def card_label(card: str, symbols: bool = True) -> str:
    """Return a card as people write it: `10♥`, or `Th` without symbols. An unknown card is `?`."""
    if card.endswith("?"):
        return rank_label(card[0])
    if not symbols or RANK_OF[card] == card:
        return card
    return rank_label(RANK_OF[card]) + SUIT_SYMBOLS[card[1]]


def parse_rank(text: str) -> str | None:
    """Return the rank that someone typed, or None."""
    return _RANK_BY_SPELLING.get(text.strip().lower())


def parse_card(text: str) -> str | None:
    """Return the card that someone typed, or None. Every card but a joker needs its suit."""
    word = text.strip().lower().translate(_SYMBOLS_TO_SUIT_LETTERS)
    if parse_rank(word) == JOKER:
        return JOKER
    card_rank, card_suit = parse_rank(word[:-1]), word[-1:]
    if card_rank and card_rank != JOKER and card_suit in SUITS:
        return card_rank + card_suit
    return None


def split_words(text: str) -> list[str]:
    """Split a typed list of cards or ranks at spaces, commas and semicolons."""
    return re.findall(r"[^\s,;]+", text)


def parse_card_or_rank(word: str, points_by_rank: Mapping[str, int]) -> str | None:
    """Return the card or the bare rank that someone typed, or None.

    A number that is not a rank means the only rank worth those points, as on Play Nine's cards.
    """
    ranks_with_points = [
        rank for rank, value in points_by_rank.items() if value == parse_integer(word)
    ]
    # Try a rank first, so that "jack" and "ace" are not taken for a rank and a suit.
    return (
        parse_rank(word)
        or parse_card(word)
        or (ranks_with_points[0] if len(ranks_with_points) == 1 else None)
    )
