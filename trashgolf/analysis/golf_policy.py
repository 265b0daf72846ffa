"""The fast policy by which every seat plays Golf in `playouts`.

It goes by the cards that the seat knows, and works under any rules. A gain is how far a move lowers
the expected score. A filler layout has arbitrary cards, which stand in for the unseen ones.
"""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from trashgolf._util.dicts import LazyDict
from trashgolf.bots.golf.odds import LayoutEstimate, full_pack_odds, mean_point_deviation
from trashgolf.core.actions import DISCARD, KNOCK, TAKE, Action
from trashgolf.core.cards import CARDS, RANK_OF, SUITS, cards_in_packs
from trashgolf.core.events import sees
from trashgolf.engine.deck import shuffled
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.house.hooks import layout_items, rule_that_needs_suit
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import total_points
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

KnownCards = list[str | None]  # a layout, with None for each card that its owner has not seen

# Both are in units of `mean_point_deviation`, a card's typical distance from the mean points.
_MIN_GAIN_TO_TAKE = 0.85
_GAIN_FOR_REPLACING_UNSEEN = 0.15  # replacing an unseen card brings the end of the round nearer


class GolfPolicy:
    """A policy that judges a card by its column, then checks that the layout scores no worse.

    A column's score includes the `score` hooks, averaged over a few ways to fill the other slots.
    """

    def __init__(self, rules: GolfRules) -> None:
        self._rules, self._layout_size = rules, traits(rules).layout_size
        self._mean_point_deviation = mean_point_deviation(rules)
        # One card stands for all of its rank, unless a rule reads their suits.
        card_by_rank = {RANK_OF[card]: card for card in CARDS}
        self.representative_of = {
            card: card
            if rule_that_needs_suit(rules, RANK_OF[card])
            else card_by_rank[RANK_OF[card]]
            for card in RANK_OF
        }
        # Sorting groups the cards by rank, so this stride varies both the rank and the suit.
        varied_cards = sorted(set(cards_in_packs(rules.decks, rules.jokers)))[:: len(SUITS) + 1]
        slot_indexes = range(self._layout_size)
        cards_by_slot = (shuffled(varied_cards, "playouts", index, 0) for index in slot_indexes)
        filler_layouts = [*zip(*cards_by_slot, strict=True)]
        # A taller column has far more ways to be filled, so it gets fewer filler layouts.
        self._filler_layouts = filler_layouts if rules.rows == 2 else filler_layouts[:4]
        self._column_scores: LazyDict[tuple[int, tuple[str | None, ...]], float]
        self._column_scores = LazyDict(self._compute_column_score)

    def choose(self, round: Round) -> Action:
        legal, seat = round.legal, round.mover
        if len(legal) == 1 or round.phase in {"opening", "flip"}:
            return legal[-1]  # if there is a choice, this flips the last face-down slot
        down_mask = round.down_masks[seat]
        known_cards: KnownCards = [
            self.representative_of[card]
            if not down_mask >> index & 1 or sees(seat, round.seen_by.get((seat, index + 1)), seat)
            else None
            for index, card in enumerate(round.layouts[seat])
        ]
        if round.held:
            gain, place_action = self._best_gain_and_action(known_cards, round.held, legal)
            return DISCARD if gain <= 0 and DISCARD in legal else place_action
        if TAKE in legal and self._is_worth_taking(round, known_cards):
            return TAKE
        is_time_to_go_out = round.turn_count >= round.seat_count * self._layout_size
        if round.out_seat is None and is_time_to_go_out:
            if KNOCK in legal:
                return KNOCK
            if self._rules.place_face_down and legal[-1].kind == "flip":
                return legal[-1]
        return legal[0]  # a draw, unless a house rule refuses it

    def _is_worth_taking(self, round: Round, known_cards: KnownCards) -> bool:
        card, min_gain = round.discard[-1], _MIN_GAIN_TO_TAKE * self._mean_point_deviation
        gain, _ = self._best_gain_and_action(known_cards, card, round.lookups.place_actions)
        if gain >= min_gain and traits(self._rules).has_refuse_hook:  # a rule may forbid the slot
            gain, _ = self._best_gain_and_action(known_cards, card, round.copy_after(TAKE).legal)
        return gain >= min_gain

    def _best_gain_and_action(
        self, known_cards: KnownCards, card: str, legal: Sequence[Action]
    ) -> tuple[float, Action]:
        card, column_count, column_scores = (
            self.representative_of[card],
            self._rules.columns,
            self._column_scores,
        )
        gains_and_actions = []
        for action in legal:
            if action.slot:
                row, column_index = divmod(action.slot - 1, column_count)
                column = known_cards[column_index::column_count]
                old_score = column_scores[column_index, tuple(column)]
                if not column[row]:
                    old_score += _GAIN_FOR_REPLACING_UNSEEN * self._mean_point_deviation
                column[row] = card
                gains_and_actions.append(
                    (old_score - column_scores[column_index, tuple(column)], action)
                )
        gains_and_actions.sort(reverse=True)
        for gain, action in gains_and_actions:
            if gain <= 0 or not self._worsens_layout(known_cards, (action.slot or 1) - 1, card):
                return gain, action
        _, top_action = gains_and_actions[0]
        return 0, top_action

    def _worsens_layout(self, known_cards: KnownCards, index: int, card: str) -> bool:
        if not known_cards[index]:
            return False
        layout_before = _fill_unseen(known_cards, self._filler_layouts[0])
        layout_after = (*layout_before[:index], card, *layout_before[index + 1 :])
        return _layout_score(self._rules, layout_after) > _layout_score(self._rules, layout_before)

    def _compute_column_score(self, key: tuple[int, tuple[str | None, ...]]) -> float:
        rules, (column_index, column) = self._rules, key
        known_cards: KnownCards = [None] * self._layout_size
        known_cards[column_index :: rules.columns] = column
        base_score = LayoutEstimate(full_pack_odds(rules), known_cards).expected_score
        if not traits(rules).has_score_hook:
            return base_score
        layouts = [
            _fill_unseen(known_cards, filler_layout) for filler_layout in self._filler_layouts
        ]
        score_with_hooks = fmean(_layout_score(rules, layout) for layout in layouts)
        return base_score + score_with_hooks - fmean(scorer_for(rules).scores(layouts))


golf_policy_for = lru_cache(maxsize=8)(GolfPolicy)


def _fill_unseen(known_cards: KnownCards, filler_layout: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        [card or filler_card for card, filler_card in zip(known_cards, filler_layout, strict=True)]
    )


def _layout_score(rules: GolfRules, layout: tuple[str, ...]) -> int:
    if traits(rules).has_score_hook:
        return total_points(layout_items(rules, layout))
    return scorer_for(rules).scores([layout])[0]
