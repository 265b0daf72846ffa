"""Finding an order of the cards that agrees with all that is known of a round.

A spot is a pile and a position in it. Pile 0 is the pack as dealt, and pile k the stock after the
kth reshuffle, whose cards are those that came from the spots in `pools[k - 1]`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random

Spot = tuple[int, int]
Cards = frozenset[str]
Pools = Sequence[Sequence[Spot]]

_TRIES = 8  # a pile is matched before the one that feeds it, so a first try can fail


def arranged(
    allowed: Mapping[Spot, Cards], pools: Pools, pack: Sequence[str], liked: Mapping[Spot, str]
) -> dict[Spot, str] | None:
    """An allowed card for each spot, as near as may be to `liked`. `pack` is in order of choice."""
    if cards := _extended(allowed, pools, pack, liked):
        return cards
    for attempt in range(_TRIES if pools else 1):
        if cards := _matched_by_pile(allowed, pools, pack, liked, attempt):
            return cards
    return None


def _extended(
    allowed: Mapping[Spot, Cards], pools: Pools, pack: Sequence[str], liked: Mapping[Spot, str]
) -> dict[Spot, str] | None:
    """The usual case: no card has to move, and each new spot gets one that is left over."""
    cards: dict[Spot, str] = {}
    for pile in range(len(pools) + 1):
        left = Counter([cards[spot] for spot in pools[pile - 1]] if pile else pack)
        spots = [spot for spot in allowed if spot[0] == pile]
        for spot in sorted(spots, key=lambda spot: liked.get(spot) not in allowed[spot]):
            choices = chain([liked.get(spot, "")], pack)
            card = next((card for card in choices if left[card] and card in allowed[spot]), None)
            if card is None:
                return None
            cards[spot] = card
            left[card] -= 1
    return cards


def _matched_by_pile(
    allowed: Mapping[Spot, Cards],
    pools: Pools,
    pack: Sequence[str],
    liked: Mapping[Spot, str],
    attempt: int,
) -> dict[Spot, str] | None:
    """From the last pile back, since what a pile gives up must have been discarded before."""
    narrowed, came_from = dict(allowed), {}
    for pile in range(len(pools), 0, -1):
        pool = pools[pile - 1]
        offers = [(narrowed[spot], liked.get(spot)) for spot in pool]
        if (taken := _matching(narrowed, pile, offers, liked, attempt)) is None:
            return None
        for index, spot in taken.items():
            narrowed[pool[index]] &= narrowed[spot]
            came_from[spot] = pool[index]
    taken = _matching(narrowed, 0, [(frozenset([card]), card) for card in pack], liked, 0)
    if taken is None:
        return None
    cards = {spot: pack[index] for index, spot in taken.items()}
    for spot in sorted(came_from):
        cards[spot] = cards[came_from[spot]]
    return cards


def _matching(
    allowed: Mapping[Spot, Cards],
    pile: int,
    offers: Sequence[tuple[Cards, str | None]],
    liked: Mapping[Spot, str],
    attempt: int,
) -> dict[int, Spot] | None:
    """Give each spot of the pile an offer of its own, by augmenting paths."""
    taken: dict[int, Spot] = {}
    choices: dict[Spot, list[int]] = {}
    luck = Random(attempt).random

    def give(spot: Spot, tried: set[int]) -> bool:
        for index in sorted(choices[spot], key=taken.__contains__):
            if index not in tried:
                tried.add(index)
                if index not in taken or give(taken[index], tried):
                    taken[index] = spot
                    return True
        return False

    for spot in sorted((s for s in allowed if s[0] == pile), key=lambda s: len(allowed[s])):
        wanted = allowed[spot]
        costs = {
            index: (not cards <= wanted, luck() if attempt else was != liked.get(spot))
            for index, (cards, was) in enumerate(offers)
            if not wanted.isdisjoint(cards)
        }
        choices[spot] = sorted(costs, key=costs.__getitem__)
        if not give(spot, set()):
            return None
    return taken
