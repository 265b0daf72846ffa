"""The fast policy by which every seat plays Golf in the playouts of `rollouts`.

It goes by the cards that the seat knows, and works under any rules.
"""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from trashgolf._util.values import LazyDict
from trashgolf.bots.golf.odds import LayoutEstimate, card_spread, pack_odds
from trashgolf.core.actions import DISCARD, KNOCK, TAKE, Action
from trashgolf.core.cards import CARDS, RANK_OF, SUITS, packs
from trashgolf.core.events import sees
from trashgolf.engine.deck import shuffled
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.house.hooks import layout_items, rule_that_needs_suit
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import total_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

KnownCards = list[str | None]

# In units of `card_spread`: the least gain for taking the discard, and what it is worth to cover
# a face-down card, which brings the end of the round nearer.
_TAKE_GAIN, _COVER_GAIN = 0.85, 0.15


class GolfPolicy:
    """It judges a card by its column alone, and then checks that the layout scores no worse.

    A column's worth includes the `score` hooks, averaged over a few ways to fill the other slots.
    """

    def __init__(self, rules: GolfRules) -> None:
        self._rules, self._layout_size = rules, traits(rules).layout_size
        self._spread = card_spread(rules)
        # One card stands for all of its rank, unless a rule reads their suits.
        card_by_rank = {RANK_OF[card]: card for card in CARDS}
        self.representative = {
            card: card
            if rule_that_needs_suit(rules, RANK_OF[card])
            else card_by_rank[RANK_OF[card]]
            for card in RANK_OF
        }
        pack = sorted(set(packs(rules.decks, rules.jokers)))[:: len(SUITS) + 1]
        by_slot = (shuffled(pack, "playouts", slot, 0) for slot in range(self._layout_size))
        # A taller column has far more ways to be filled, so it gets fewer filler layouts.
        self._filler_layouts = [*zip(*by_slot, strict=True)][: None if rules.rows == 2 else 4]
        self._column_scores: LazyDict[tuple[int, tuple[str | None, ...]], float]
        self._column_scores = LazyDict(self._column_score)

    def choose(self, round: Round) -> Action:
        legal, seat = round.legal, round.player
        if len(legal) == 1 or round.phase in {"opening", "flip"}:
            return legal[-1]
        down = round.down[seat]
        known: KnownCards = [
            self.representative[card]
            if not down >> index & 1 or sees(seat, round.seen_by.get((seat, index + 1)), seat)
            else None
            for index, card in enumerate(round.layouts[seat])
        ]
        if round.held:
            gain, place = self._best_place(known, round.held, legal)
            return DISCARD if gain <= 0 and DISCARD in legal else place
        if TAKE in legal and self._is_worth_taking(round, known):
            return TAKE
        if round.out is None and round.turns >= round.seats * self._layout_size:  # time to go out
            if KNOCK in legal:
                return KNOCK
            if self._rules.place_face_down and legal[-1].kind == "flip":
                return legal[-1]
        return legal[0]

    def _is_worth_taking(self, round: Round, known: KnownCards) -> bool:
        min_gain = _TAKE_GAIN * self._spread
        if self._best_place(known, round.discard[-1], round.lookups.after_take)[0] < min_gain:
            return False
        if not traits(self._rules).has_refuse_hook:
            return True
        return self._best_place(known, round.discard[-1], round.after(TAKE).legal)[0] >= min_gain

    def _best_place(
        self, known: KnownCards, card: str, legal: Sequence[Action]
    ) -> tuple[float, Action]:
        card, width, scores = self.representative[card], self._rules.columns, self._column_scores
        gains = []
        for action in legal:
            if action.slot:
                row, column_index = divmod(action.slot - 1, width)
                column = known[column_index::width]
                gain = scores[column_index, tuple(column)] + _COVER_GAIN * self._spread * (
                    not column[row]
                )
                column[row] = card
                gains.append((gain - scores[column_index, tuple(column)], action))
        gains.sort(reverse=True)
        for gain, action in gains:
            if gain <= 0 or not self._breaks_a_bonus(known, (action.slot or 1) - 1, card):
                return gain, action
        return 0, gains[0][1]

    def _breaks_a_bonus(self, known: KnownCards, index: int, card: str) -> bool:
        if not known[index]:
            return False
        before = _fill_unknown(known, self._filler_layouts[0])
        after = (*before[:index], card, *before[index + 1 :])
        return _layout_score(self._rules, after) > _layout_score(self._rules, before)

    def _column_score(self, key: tuple[int, tuple[str | None, ...]]) -> float:
        rules, (column_index, column) = self._rules, key
        known: KnownCards = [None] * self._layout_size
        known[column_index :: rules.columns] = column
        base_score = LayoutEstimate(pack_odds(rules), known).score
        if not traits(rules).has_score_hook:
            return base_score
        layouts = [_fill_unknown(known, filler) for filler in self._filler_layouts]
        score_with_hooks = fmean(_layout_score(rules, layout) for layout in layouts)
        return base_score + score_with_hooks - fmean(scorer_for(rules).scores(layouts))


golf_policy = lru_cache(maxsize=8)(GolfPolicy)


def _fill_unknown(known: KnownCards, filler: Sequence[str]) -> tuple[str, ...]:
    return tuple([card or filler_card for card, filler_card in zip(known, filler, strict=True)])


def _layout_score(rules: GolfRules, layout: tuple[str, ...]) -> int:
    if traits(rules).has_score_hook:
        return total_of(layout_items(rules, layout))
    return scorer_for(rules).scores([layout])[0]
