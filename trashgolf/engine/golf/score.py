"""Scores a Golf layout. A card may be given as just its rank, such as `K`.

Only cards of the same rank can match. So a layout's score is a sum over its ranks, and each
rank's part depends only on the slots that hold it.

`GolfRound`, the bots' odds and the compiled engine's tables all use its `Scorer`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations

from trashgolf._util.dicts import LazyDict
from trashgolf.core.cards import RANK_OF, RANKS
from trashgolf.engine.scoring import Item, total_points
from trashgolf.engine.slots import mask_of, slots_in
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

Layout = Sequence[str | None]


class Scorer:
    """Scores layouts under one set of rules. Every set of slots is a mask.

    `points_by_rank_and_mask[rank][mask]` is what the cards of a rank score if they lie in those
    slots. `line_masks` are the columns, rows and diagonals that can match, `block_masks` the 2x2
    blocks, and `matchable_masks` both.
    """

    def __init__(self, rules: GolfRules) -> None:
        self.rules = rules
        slots, width = range(1, traits(rules).layout_size + 1), rules.columns
        self.column_masks = [mask_of(slots[start::width]) for start in range(width)]
        lines_by_kind = {
            "columns": self.column_masks,
            "rows": [
                mask_of(slots[start : start + width]) for start in range(0, len(slots), width)
            ],
            "diagonals": [mask_of(slots[:: width + 1]), mask_of(slots[width - 1 : -1 : width - 1])],
        }
        self.line_masks = [line for kind in rules.matches for line in lines_by_kind.get(kind, ())]
        top_left_slots = (slot for slot in slots[:-width] if slot % width) if rules.block else ()
        self.block_masks = [
            mask_of((slot, slot + 1, slot + width, slot + width + 1)) for slot in top_left_slots
        ]
        self.matchable_masks = self.line_masks + self.block_masks
        self.pairs_anywhere = "anywhere" in rules.matches
        self.points_by_rank_and_mask = {
            rank: LazyDict(partial(self._sum_rank_items, rank)) for rank in RANKS
        }
        self._rank_items = {rank: LazyDict(partial(self._list_rank_items, rank)) for rank in RANKS}
        one_slot_mask = mask_of([1])
        self._card_points = {
            card: self.points_by_rank_and_mask[rank][one_slot_mask]
            for card, rank in RANK_OF.items()
        }
        # A shape can match only if its first two cards do, so `scores` compares just those.
        groups = (
            combinations(slots, 2) if self.pairs_anywhere else map(slots_in, self.matchable_masks)
        )
        self._matchable_index_pairs = [(first - 1, second - 1) for first, second, *_ in groups]

    def scores(self, layouts: Iterable[Sequence[str]]) -> list[int]:
        """For each layout, the total of its `score_items`."""
        layout_scores, card_points = [], self._card_points
        for cards in layouts:
            total = 0
            for card in cards:
                total += card_points[card]
            # For speed, look for bonuses only in ranks with two cards that could be in one match.
            checked_ranks: tuple[str, ...] = ()
            for first, second in self._matchable_index_pairs:
                if (
                    RANK_OF[cards[first]] == (rank := RANK_OF[cards[second]])
                    and rank not in checked_ranks
                ):
                    checked_ranks += (rank,)
                    mask = _mask_of_rank(rank, cards)
                    total += (
                        self.points_by_rank_and_mask[rank][mask]
                        - mask.bit_count() * card_points[rank]
                    )
            layout_scores.append(total)
        return layout_scores

    def score_items(self, cards: Layout) -> list[Item]:
        """Return the items of a layout's score. A card that is None counts for nothing."""
        ranks = dict.fromkeys(RANK_OF[card] for card in cards if card)
        return [
            item for rank in ranks for item in self._rank_items[rank][_mask_of_rank(rank, cards)]
        ]

    def points_for_column_set(self, column_count: int) -> int:
        """What the `sets` option adds for that many matched columns of one rank."""
        points_by_count = (0, 0, *self.rules.sets)
        return points_by_count[min(column_count, len(points_by_count) - 1)]

    def _sum_rank_items(self, rank: str, mask: int) -> int:
        return total_points(self._iter_rank_items(rank, mask))

    def _list_rank_items(self, rank: str, mask: int) -> list[Item]:
        return [*self._iter_rank_items(rank, mask)]

    def _iter_rank_items(self, rank: str, mask: int) -> Iterator[Item]:
        rules = self.rules
        can_cancel = rank not in rules.never_cancel
        matched_masks = [line for line in self.line_masks if line & mask == line]
        if self.pairs_anywhere:
            slots = slots_in(mask)
            matched_masks = list(map(mask_of, zip(slots[::2], slots[1::2], strict=False)))
        cancelled_mask = in_blocks_mask = 0
        if can_cancel:
            for matched_mask in matched_masks:
                cancelled_mask |= matched_mask
                yield Item("cancel", matched_mask, rules.match_points[rank])
        for block in self.block_masks:
            if block & mask == block and not block & in_blocks_mask:
                in_blocks_mask |= block
                yield Item("block", block, rules.block)
        if can_cancel:
            cancelled_mask |= in_blocks_mask
        for slot in slots_in(mask & ~cancelled_mask):
            yield Item("card", mask_of([slot]), rules.points[rank])
        if "columns" not in rules.matches:
            return
        column_count = sum(column in matched_masks for column in self.column_masks)
        if can_cancel and (twin_points := column_count // 2 * rules.twin_columns):
            yield Item("twin columns", 0, twin_points)
        if column_count > 1 and rules.sets:
            yield Item(
                f"set of {column_count} columns", 0, self.points_for_column_set(column_count)
            )


scorer_for = lru_cache(maxsize=64)(Scorer)


def _mask_of_rank(rank: str, cards: Layout) -> int:
    mask, slot_bit = 0, 1
    for card in cards:
        if card and RANK_OF[card] == rank:
            mask += slot_bit
        slot_bit *= 2
    return mask


def going_out_items(rules: GolfRules, own_score: int, lowest_score: int) -> list[Item]:
    """What is added to the score of the player who went out."""
    is_beaten = lowest_score < own_score
    is_doubled = is_beaten and rules.out_doubles
    items = [
        Item("out, beaten and doubled", 0, max(own_score, 0) if is_doubled else 0),
        Item("out and beaten", 0, rules.out_penalty if is_beaten else 0),
        Item("going out", 0, rules.out_points),
    ]
    return [item for item in items if item.points]


def add_going_out_points(
    rules: GolfRules, scores: list[int], out_seat: int | None
) -> tuple[int, ...]:
    """Add the points for going out to `scores`, in place, and return them as a tuple."""
    if out_seat is not None and (items := going_out_items(rules, scores[out_seat], min(scores))):
        scores[out_seat] += total_points(items)
    return tuple(scores)


def out_score_depends_on_others(rules: GolfRules) -> bool:
    """Whether the score of the player who goes out depends on the other players' scores."""
    return bool(rules.out_penalty) or rules.out_doubles


def round_score_bounds(rules: GolfRules) -> tuple[int, int]:
    """Return a lower and an upper bound on a round's score."""
    slot_count = traits(rules).layout_size
    extremes_by_rule = [
        [slot_count * points for points in rules.points.values()],
        # `slot_count + 2` is an upper bound on the number of matches in any layout.
        [(slot_count + 2) * points for points in rules.match_points.values()],
        [rules.columns // 2 * rules.twin_columns],
        [rules.columns // 2 * bonus for bonus in rules.sets],
        [rules.columns // 2 * rules.block],
    ]
    low = sum(min([0, *extremes]) for extremes in extremes_by_rule)
    high = sum(max([0, *extremes]) for extremes in extremes_by_rule)
    high = (2 * high if rules.out_doubles else high) + rules.out_penalty
    return low + min(rules.out_points, 0), high + max(rules.out_points, 0)
