"""House rules that change what cards score in Golf.

The `score` hook gets the items that a layout's score adds up from, and returns new ones.
`reads_suit` says whether the rule needs to know the suit of a card of that rank.
"""

from collections.abc import Mapping
from types import MappingProxyType

import trashgolf as tg

Layout = tuple[str, ...]
ScoreItems = list[tg.ScoreItem]


@tg.house_rule("card_points")
class CardPoints:
    """These single cards have points of their own. By default, the one-eyed jacks score 0."""

    points: Mapping[tg.CardOrRank, int] = MappingProxyType({"Jh": 0, "Js": 0})

    def reads_suit(self, rank: str) -> bool:
        return any(card != rank and tg.rank(card) == rank for card in self.points)

    def score(self, layout: Layout, items: ScoreItems, _rules: tg.GolfRules) -> ScoreItems:
        def rescored(item: tg.ScoreItem) -> tg.ScoreItem:
            if item.label != "card" or len(item.slots) != 1:
                return item
            card = layout[item.slots[0] - 1]
            points = self.points.get(card, self.points.get(tg.rank(card)))
            return item if points is None else tg.ScoreItem("own points", points, item.slots)

        return [rescored(item) for item in items]


@tg.house_rule("wild_cards")
class WildCards:
    """These ranks or cards match anything in their column, which then cancels."""

    cards: tuple[tg.CardOrRank, ...] = ("Jk",)

    def reads_suit(self, rank: str) -> bool:
        return rank not in self.cards and any(tg.rank(card) == rank for card in self.cards)

    def score(self, layout: Layout, items: ScoreItems, rules: tg.GolfRules) -> ScoreItems:
        if "columns" not in rules.matches:
            return items
        for top_slot in range(1, rules.columns + 1):
            slots = range(top_slot, len(layout) + 1, rules.columns)
            column = [layout[slot - 1] for slot in slots]
            non_wild_cards = [card for card in column if not {card, tg.rank(card)} & {*self.cards}]
            non_wild_ranks = {tg.rank(card) for card in non_wild_cards}
            is_one_rank = len({tg.rank(card) for card in column}) == 1
            # A column of one rank is left to the ordinary rules.
            if is_one_rank or len(non_wild_ranks) > 1 or non_wild_ranks & {*rules.never_cancel}:
                continue
            kept_items = [
                item for item in items if len(item.slots) != 1 or item.slots[0] not in slots
            ]
            if len(kept_items) < len(items):  # some card of the column was still scored by itself
                points = sum(rules.match_points[rank] for rank in non_wild_ranks)
                items = [*kept_items, tg.ScoreItem("cancel", points, tuple(slots))]
        return items


@tg.house_rule("four_of_a_kind")
class FourOfAKind:
    """Four cards of this rank, anywhere in a layout, add a bonus."""

    rank: tg.Rank = "K"
    bonus: int = -20

    def score(self, layout: Layout, items: ScoreItems, _rules: tg.GolfRules) -> ScoreItems:
        slots = [slot for slot, card in enumerate(layout, 1) if tg.rank(card) == self.rank]
        if len(slots) < 4:
            return items
        return [*items, tg.ScoreItem("four of a kind", self.bonus, slots)]
