"""Golf's score, stated once. A card may be a bare rank.

Only cards of the same rank can match. So a layout's score is a sum over its ranks, and each
rank's part depends only on the slots that hold it.

`GolfRound`, the bots' odds and the compiled engine's tables all use its `Scorer`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations

from trashgolf._util.values import LazyDict
from trashgolf.core.cards import RANK_OF, RANKS
from trashgolf.engine.scoring import Item, total_of
from trashgolf.engine.slots import mask_of, slots_in
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

Layout = Sequence[str | None]


class Scorer:
    """Every set of slots is a mask. `worth[rank][slots]` is a rank's part of the score.

    `shapes` are the sets that count for something when they hold one rank, apart from pairs
    under `anywhere`.
    """

    def __init__(self, rules: GolfRules) -> None:
        self.rules = rules
        slots, width = range(1, traits(rules).layout_size + 1), rules.columns
        self.columns = [mask_of(slots[first::width]) for first in range(width)]
        lines = {
            "columns": self.columns,
            "rows": [
                mask_of(slots[first : first + width]) for first in range(0, len(slots), width)
            ],
            "diagonals": [mask_of(slots[:: width + 1]), mask_of(slots[width - 1 : -1 : width - 1])],
        }
        self.lines = [line for kind in rules.matches for line in lines.get(kind, ())]
        corners = (slot for slot in slots[:-width] if slot % width) if rules.block else ()
        self.squares = [mask_of((s, s + 1, s + width, s + width + 1)) for s in corners]
        self.shapes = self.lines + self.squares
        self.pairs_anywhere = "anywhere" in rules.matches
        self.worth = {rank: LazyDict(partial(self._worth, rank)) for rank in RANKS}
        self._items_by_rank = {rank: LazyDict(partial(self._item_list, rank)) for rank in RANKS}
        self._card_points = {card: self.worth[rank][1] for card, rank in RANK_OF.items()}
        pairs = combinations(slots, 2) if self.pairs_anywhere else map(slots_in, self.shapes)
        self._index_pairs = [(first - 1, second - 1) for first, second, *_ in pairs]

    def scores(self, layouts: Iterable[Sequence[str]]) -> list[int]:
        """For each layout, the total of its `items`."""
        totals, points = [], self._card_points
        for cards in layouts:
            total = 0
            for card in cards:
                total += points[card]
            # For speed, look for bonuses only in ranks with two cards that could be in one match.
            checked_ranks: tuple[str, ...] = ()
            for first, second in self._index_pairs:
                if (
                    RANK_OF[cards[first]] == (rank := RANK_OF[cards[second]])
                    and rank not in checked_ranks
                ):
                    checked_ranks += (rank,)
                    slots = _slots_holding(rank, cards)
                    total += self.worth[rank][slots] - slots.bit_count() * points[rank]
            totals.append(total)
        return totals

    def items(self, cards: Layout) -> list[Item]:
        """A card that is None counts for nothing."""
        ranks = dict.fromkeys(RANK_OF[card] for card in cards if card)
        return [
            item
            for rank in ranks
            for item in self._items_by_rank[rank][_slots_holding(rank, cards)]
        ]

    def set_points(self, columns: int) -> int:
        """What is added for that many matched columns of one rank."""
        return (0, 0, *self.rules.sets)[: columns + 1][-1]

    def _worth(self, rank: str, slots: int) -> int:
        return total_of(self._items(rank, slots))

    def _item_list(self, rank: str, slots: int) -> list[Item]:
        return [*self._items(rank, slots)]

    def _items(self, rank: str, slots: int) -> Iterator[Item]:
        rules = self.rules
        can_cancel = rank not in rules.never_cancel
        matched_groups = [line for line in self.lines if line & slots == line]
        if self.pairs_anywhere:
            slot_numbers = slots_in(slots)
            matched_groups = list(
                map(mask_of, zip(slot_numbers[::2], slot_numbers[1::2], strict=False))
            )
        cancelled_slots = block_slots = 0
        for group in matched_groups if can_cancel else ():
            cancelled_slots |= group
            yield Item("cancel", group, rules.match_points[rank])
        for square in self.squares:
            if square & slots == square and not square & block_slots:
                block_slots |= square
                yield Item("block", square, rules.block)
        for slot in slots_in(slots & ~(cancelled_slots | block_slots * can_cancel)):
            yield Item("card", mask_of([slot]), rules.points[rank])
        matched_columns = sum(column in matched_groups for column in self.columns) * (
            "columns" in rules.matches
        )
        if twin_points := matched_columns // 2 * rules.twin_columns * can_cancel:
            yield Item("twin columns", 0, twin_points)
        if matched_columns > 1 and rules.sets:
            yield Item(f"set of {matched_columns} columns", 0, self.set_points(matched_columns))


scorer_for = lru_cache(maxsize=64)(Scorer)


def _slots_holding(rank: str, cards: Layout) -> int:
    slots, slot = 0, 1
    for card in cards:
        if card and RANK_OF[card] == rank:
            slots += slot
        slot *= 2
    return slots


def going_out_items(rules: GolfRules, own: int, best: int) -> list[Item]:
    """What is added for the player who went out with `own`, where `best` is the lowest score."""
    is_beaten = best < own
    items = [
        Item("out, beaten and doubled", 0, max(own, 0) * (is_beaten and rules.out_doubles)),
        Item("out and beaten", 0, rules.out_penalty * is_beaten),
        Item("going out", 0, rules.out_points),
    ]
    return [item for item in items if item.points]


def with_going_out(rules: GolfRules, scores: list[int], out: int | None) -> tuple[int, ...]:
    if out is not None and (items := going_out_items(rules, scores[out], min(scores))):
        scores[out] += total_of(items)
    return tuple(scores)


def depends_on_the_others(rules: GolfRules) -> bool:
    return bool(rules.out_penalty) or rules.out_doubles


def bounds(rules: GolfRules) -> tuple[int, int]:
    """No score is below the first or above the second."""
    slots = traits(rules).layout_size
    parts = [
        [slots * points for points in rules.points.values()],
        [(slots + 2) * points for points in rules.match_points.values()],
        *(
            [rules.columns // 2 * bonus for bonus in bonuses]
            for bonuses in ([rules.twin_columns], rules.sets, [rules.block])
        ),
    ]
    low, high = (sum(extreme([0, *part]) for part in parts) for extreme in (min, max))
    high += high * rules.out_doubles + rules.out_penalty
    return low + min(rules.out_points, 0), high + max(rules.out_points, 0)
