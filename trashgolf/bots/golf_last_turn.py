"""The chance of winning the game in Golf's last turn, averaged over every possible hidden card.

Golf's `expert` and the `analysis` package use it. A rank here is its index in `RANKS`, and an
assignment gives a rank to each hidden card in the layouts. Its weight is its probability.
"""

from functools import lru_cache
from hashlib import shake_128
from math import sqrt
from random import Random

import numpy as np

from trashgolf.bots.arrays import Array, counts_to_chances
from trashgolf.bots.chances import LATER_ROUNDS_NOISE, ChanceEstimates, win_chances_from_totals
from trashgolf.bots.exact import unseen_cards_are_uniform
from trashgolf.bots.golf.odds import HIDDEN, RANK_INDEX_BY_CARD, hidden_and_stock_counts
from trashgolf.core.actions import DRAW, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import going_out_items, out_score_depends_on_others, scorer_for
from trashgolf.engine.round import Round
from trashgolf.engine.sample import sample_round
from trashgolf.engine.scoring import total_points
from trashgolf.engine.view_data import known_layout
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

_RANK_INDEXES = np.arange(len(RANKS))


class _RoundGoesOn(Exception):
    """Raised when a move does not end the round after all.

    Going out on the final turn that `max_turns` allows still gives the others one more turn each.
    """


def last_turn_chances(
    view: View, rules: GolfRules, max_assignments: int, sample_count: int
) -> ChanceEstimates | None:
    """Return each action's chance of winning, or None unless this turn may end the game.

    If there are more than `max_assignments`, a random `sample_count` of them are tried.
    """
    may_be_last = view.out is not None or view.turns + 1 >= rules.max_turns
    if not may_be_last or not unseen_cards_are_uniform(view):
        return None
    round = sample_round(view, Random(0))  # only lists legal moves, so its cards do not matter
    if not round.is_last_turn():
        return None
    search = _LastTurnSearch(view, rules, max_assignments, sample_count)
    try:
        chances = {action: search.win_chance(round, action) for action in view.legal}
    except _RoundGoesOn:
        return None
    noise = search.sampling_noise + (LATER_ROUNDS_NOISE if search.game_may_go_on else 0)
    return ChanceEstimates(chances, noise, round_may_end_game=True) if search.game_may_end else None


def chances_after_round_ending_actions(
    view: View, rules: GolfRules, max_assignments: int, sample_count: int
) -> dict[Action, float]:
    """Return the chance of winning after each move that ends the round at once."""
    round = sample_round(view, Random(0))
    ending_actions = [action for action in view.legal if not round.copy_after(action).legal]
    if not ending_actions or not unseen_cards_are_uniform(view):
        return {}
    search = _LastTurnSearch(view, rules, max_assignments, sample_count)
    return {action: search.win_chance(round, action) for action in ending_actions}


class _LastTurnSearch:
    """A search of the mover's last turn. Its arrays have a row for each assignment."""

    def __init__(
        self, view: View, rules: GolfRules, max_assignments: int, sample_count: int
    ) -> None:
        self._view, self._rules = view, rules
        self.game_may_end = self.game_may_go_on = False
        hidden_rank_counts, stock_rank_counts = map(np.array, hidden_and_stock_counts(view))
        known_layouts = (known_layout(view, seat) for seat in range(len(view.totals)))
        layouts = np.array(
            [[RANK_INDEX_BY_CARD[card] for card in layout] for layout in known_layouts]
        )
        hidden_slots = np.argwhere(layouts == HIDDEN)
        possible_rank_count = int(np.count_nonzero(hidden_rank_counts))
        is_exact = possible_rank_count ** len(hidden_slots) <= max_assignments
        assignments, self._weights = (
            _all_assignments(hidden_rank_counts, len(hidden_slots))
            if is_exact
            else _sampled_assignments(hidden_rank_counts, len(hidden_slots), sample_count)
        )
        self.sampling_noise = 0.0 if is_exact else 1 / sqrt(sample_count)
        if view.stock_ranks is None:  # a card that is assigned to a slot cannot be drawn
            drawable_counts = stock_rank_counts - (assignments[..., None] == _RANK_INDEXES).sum(1)
        else:
            drawable_counts = stock_rank_counts
        self._draw_weights = self._weights[:, None] * counts_to_chances(drawable_counts)
        # For each seat and rank, the slots that hold it, as a mask.
        holds_rank = layouts[..., None] == _RANK_INDEXES
        known_masks = (holds_rank << np.arange(layouts.shape[1])[:, None]).sum(1)
        self._slot_masks = np.tile(known_masks, (len(assignments), 1, 1))
        for ranks, (seat, index) in zip(assignments.T, hidden_slots, strict=True):
            self._slot_masks[np.arange(len(assignments)), seat, ranks] += 1 << index
        self._scores = _points_in_slots(rules, _RANK_INDEXES, self._slot_masks).sum(-1)
        self._chances_by_ending: dict[tuple[object, ...], Array] = {}

    def win_chance(self, round: Round, action: Action) -> float:
        if action == DRAW:  # choose the best follow-up separately for each rank that may be drawn
            chances_by_rank = self._best_chances_by_rank(
                round, action, tuple(_RANK_INDEXES), self._draw_weights
            )
            return float(chances_by_rank.sum())
        # If no card is held or on the pile, none is placed, so any rank will do.
        card = self._view.held or (self._view.discard[-1] if self._view.discard else RANKS[0])
        chances_by_rank = self._best_chances_by_rank(
            round, action, (RANK_INDEX_BY_CARD[card],), self._weights[:, None]
        )
        return float(chances_by_rank.sum())

    def _best_chances_by_rank(
        self, round: Round, action: Action, ranks: tuple[int, ...], weights: Array
    ) -> Array:
        """For each rank that may be held, its weighted chance of winning with the best play."""
        round_after = round.copy_after(action)
        if round_after.legal and round_after.turn_count > round.turn_count:
            raise _RoundGoesOn
        if round_after.legal:
            chances_by_action = [
                self._best_chances_by_rank(round_after, next_action, ranks, weights)
                for next_action in round_after.legal
            ]
            best_chances: Array = np.max(chances_by_action, axis=0)
            return best_chances
        slot, placed_ranks = (action.slot, ranks) if action.kind == "place" else (None, ())
        key = slot, placed_ranks, round_after.out_seat
        if key not in self._chances_by_ending:
            self._chances_by_ending[key] = self._chances_after_placing(*key)
        chances_by_rank: Array = (self._chances_by_ending[key] * weights).sum(0)
        return chances_by_rank

    def _chances_after_placing(
        self, slot: int | None, ranks: tuple[int, ...], out_seat: int | None
    ) -> Array:
        """The mover's chance of winning with each of these ranks in the slot, if one is given."""
        view, rules = self._view, self._rules
        scores = np.repeat(self._scores[:, None], max(len(ranks), 1), axis=1)
        if slot:
            placed_ranks, slot_bit = [*ranks], 1 << (slot - 1)
            other_masks = self._slot_masks[:, view.seat] & ~slot_bit
            points_by_rank = _points_in_slots(rules, _RANK_INDEXES, other_masks)
            points_with_card = _points_in_slots(
                rules, _RANK_INDEXES[placed_ranks], other_masks[:, placed_ranks] | slot_bit
            )
            other_points = points_by_rank.sum(1, keepdims=True) - points_by_rank[:, placed_ranks]
            scores[..., view.seat] = other_points + points_with_card
        if out_seat is not None and (out_score_depends_on_others(rules) or rules.out_points):
            out_scores = scores[..., out_seat]
            scores[..., out_seat] += _added_for_going_out(rules, out_scores, scores.min(-1))
        chances, is_over = win_chances_from_totals(
            rules, view.round, scores + view.totals, first_seat=0
        )
        self.game_may_end |= bool(is_over.any())
        self.game_may_go_on |= not is_over.all()
        return chances[..., view.seat]


def _all_assignments(hidden_rank_counts: Array, card_count: int) -> tuple[Array, Array]:
    """Each way to draw that many ranks from cards with these counts, and its chance."""
    assignments, weights = np.zeros((1, 0), int), np.ones(1)
    for _ in range(card_count):
        chances = counts_to_chances(
            hidden_rank_counts - (assignments[..., None] == _RANK_INDEXES).sum(1)
        )
        rows, ranks = chances.nonzero()
        assignments = np.column_stack([assignments[rows], ranks])
        weights = weights[rows] * chances[rows, ranks]
    return assignments, weights


def _sampled_assignments(
    hidden_rank_counts: Array, card_count: int, sample_count: int
) -> tuple[Array, Array]:
    """Random assignments and their weights. SHAKE-128 is used as NumPy's generators may change."""
    byte_count = 4 * sample_count * int(hidden_rank_counts.sum())
    sort_keys = np.frombuffer(shake_128().digest(byte_count), "<u4")
    order = sort_keys.reshape(sample_count, -1).argsort(kind="stable")[:, :card_count]
    assignments = np.repeat(_RANK_INDEXES, hidden_rank_counts)[order]
    return assignments, np.full(sample_count, 1 / sample_count)


def _points_in_slots(rules: GolfRules, ranks: Array, slot_masks: Array) -> Array:
    """What each rank scores when it lies in these slots. The table is filled in as it is used."""
    table = _points_cache(rules)
    points: Array = table[ranks, slot_masks]
    if (is_missing := np.isnan(points)).any():
        for flat_index in np.unique((ranks * table.shape[1] + slot_masks)[is_missing]).tolist():
            rank, mask = divmod(flat_index, table.shape[1])
            table[rank, mask] = scorer_for(rules).points_by_rank_and_mask[RANKS[rank]][mask]
        points = table[ranks, slot_masks]
    return points


@lru_cache(maxsize=8)
def _points_cache(rules: GolfRules) -> Array:
    return np.full((len(RANKS), 1 << traits(rules).layout_size), np.nan)


def _added_for_going_out(rules: GolfRules, out_scores: Array, lowest_scores: Array) -> Array:
    """The points added to the seat that went out, which depend on whether it was beaten."""
    distinct_scores, score_indexes = np.unique(out_scores, return_inverse=True)
    added_points = [  # for each score: if it is not beaten, and if it is
        [
            total_points(going_out_items(rules, int(score), int(score) - beaten_by))
            for beaten_by in (0, 1)
        ]
        for score in distinct_scores
    ]
    is_beaten = (lowest_scores < out_scores).astype(int)
    points: Array = np.array(added_points)[score_indexes.reshape(out_scores.shape), is_beaten]
    return points
