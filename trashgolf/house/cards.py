"""House rules that change what cards score in Golf."""

from collections.abc import Mapping
from types import MappingProxyType

import trashgolf as tg

Layout = tuple[str, ...]
Items = list[tg.ScoreItem]


@tg.house_rule("card_points")
class CardPoints:
    """These single cards have points of their own. By default, the one-eyed jacks score 0."""

    points: Mapping[tg.CardOrRank, int] = MappingProxyType({"Jh": 0, "Js": 0})

    def reads_suit(self, rank: str) -> bool:
        return any(card != rank and tg.rank(card) == rank for card in self.points)

    def score(self, layout: Layout, items: Items, _rules: tg.GolfRules) -> Items:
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

    def score(self, layout: Layout, items: Items, rules: tg.GolfRules) -> Items:
        for top_slot in range(1, rules.columns + 1) if "columns" in rules.matches else ():
            slots = range(top_slot, len(layout) + 1, rules.columns)
            column = [layout[slot - 1] for slot in slots]
            non_wild = [card for card in column if not {card, tg.rank(card)} & {*self.cards}]
            natural_ranks = {tg.rank(card) for card in non_wild}
            is_one_rank = len({tg.rank(card) for card in column}) == 1
            if is_one_rank or len(natural_ranks) > 1 or natural_ranks & {*rules.never_cancel}:
                continue
            kept = [item for item in items if len(item.slots) != 1 or item.slots[0] not in slots]
            if len(kept) < len(items):
                points = sum(rules.match_points[rank] for rank in natural_ranks)
                items = [*kept, tg.ScoreItem("cancel", points, tuple(slots))]
        return items


@tg.house_rule("four_of_a_kind")
class FourOfAKind:
    """Four cards of this rank, anywhere in a layout, add a bonus."""

    rank: tg.Rank = "K"
    bonus: int = -20

    def score(self, layout: Layout, items: Items, _rules: tg.GolfRules) -> Items:
        slots = [slot for slot, card in enumerate(layout, 1) if tg.rank(card) == self.rank]
        if len(slots) < 4:
            return items
        return [*items, tg.ScoreItem("four of a kind", self.bonus, slots)]
