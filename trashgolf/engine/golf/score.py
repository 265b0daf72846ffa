"""Golf's score, stated once. A card may be a bare rank.

Only cards of one rank ever act together. So a layout's score is a sum over its ranks, and each
rank's part depends only on the slots that hold it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from trashgolf._util.values import OnDemand
from trashgolf.core.cards import RANK_OF, RANKS
from trashgolf.engine.scoring import Item, total_of
from trashgolf.engine.slots import mask_of, slots_in
from trashgolf.rules.options import GolfRules, layout_size

Layout = Sequence[str | None]


class Scorer:
    """`groups` are the sets of slots that can match, and `worth[rank][slots]` a rank's part."""

    def __init__(self, rules: GolfRules) -> None:
        self.rules = rules
        slots = range(1, layout_size(rules) + 1)
        self.columns = [mask_of(slots[first :: rules.columns]) for first in range(rules.columns)]
        self.groups = self.columns
        self.worth = {rank: OnDemand(partial(self._worth, rank)) for rank in RANKS}
        self._points = {card: self.worth[rank][1] for card, rank in RANK_OF.items()}
        self._neighbours = [[slot - 1 for slot in slots_in(group)[:2]] for group in self.groups]

    def score(self, cards: Sequence[str]) -> int:
        """The total of `items`."""
        total, points = 0, self._points
        for card in cards:
            total += points[card]
        # For speed, look further only at ranks with two cards that might act together.
        acting: tuple[str, ...] = ()
        for first, second in self._neighbours:
            if (rank := RANK_OF[cards[first]]) == RANK_OF[cards[second]] and rank not in acting:
                acting += (rank,)
                slots = slots_by_rank(cards)[rank]
                total += self.worth[rank][slots] - slots.bit_count() * points[rank]
        return total

    def items(self, cards: Layout) -> list[Item]:
        """A card that is None counts for nothing."""
        by_rank = slots_by_rank(cards).items()
        return [item for rank, slots in by_rank for item in self._items(rank, slots)]

    def _worth(self, rank: str, slots: int) -> int:
        return total_of(self._items(rank, slots))

    def _items(self, rank: str, slots: int) -> Iterator[Item]:
        rules = self.rules
        matched = [group for group in self.groups if group & slots == group]
        cancelled = [] if rank in rules.never_cancel else matched
        for group in cancelled:
            yield Item("cancel", group, 0)
            slots &= ~group
        for slot in slots_in(slots):
            yield Item("card", mask_of([slot]), rules.points[rank])
        if twins := len(cancelled) // 2 * rules.twin_columns:
            yield Item("twin columns", 0, twins)


scorer_for = lru_cache(maxsize=64)(Scorer)


def slots_by_rank(cards: Layout) -> dict[str, int]:
    found: dict[str, int] = {}
    slot = 1
    for card in cards:
        if card:
            rank = RANK_OF[card]
            found[rank] = found[rank] | slot if rank in found else slot
        slot *= 2
    return found


def going_out(rules: GolfRules, own: int, best: int) -> list[Item]:
    """What is added for the player who went out with `own`, where `best` is the lowest score."""
    return (
        [Item("out and beaten", 0, rules.out_penalty)] if rules.out_penalty and best < own else []
    )


def with_going_out(rules: GolfRules, scores: list[int], out: int | None) -> tuple[int, ...]:
    if out is not None and (items := going_out(rules, scores[out], min(scores))):
        scores[out] += total_of(items)
    return tuple(scores)


def depends_on_the_others(rules: GolfRules) -> bool:
    return bool(rules.out_penalty)
