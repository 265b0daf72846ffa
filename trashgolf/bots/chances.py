"""Each seat's chance of winning the game, from the totals and the rounds that are left.

Golf's `expert` and the `analysis` package use it to judge moves near the end of a game.
"""

from functools import lru_cache
from math import sqrt
from operator import add
from typing import Any, NamedTuple

import numpy as np

from trashgolf.bots.arrays import Array, counts_to_chances
from trashgolf.bots.golf.odds import dot, full_pack_odds
from trashgolf.core.actions import Action
from trashgolf.engine.match import round_class
from trashgolf.engine.round import Round
from trashgolf.engine.view_data import ViewData
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules

LATER_ROUNDS_NOISE = 0.05  # about how wrong a chance from `estimated_win_chances` may be

_ROUNDS_PER_SLOT = 1.3  # under countdown, how long the leader takes to shed one slot


class ChanceEstimates(NamedTuple):
    """The chance of winning after each action, and how wrong a gap between two of them may be.

    If `round_may_end_game`, the best move is picked by these chances, not by the margin.
    """

    by_action: dict[Action, float]
    noise: float
    round_may_end_game: bool


def win_chances_from_totals(
    rules: AnyRules, round_number: int, totals: Array, first_seat: int
) -> tuple[Array, Array]:
    """Return each seat's chance of winning after this round, and whether the game is over.

    The last axis of `totals` is the seat. The chances are exact where the game is over.
    `first_seat` is the seat that went out, or was revealed first.
    """
    is_winner = totals == totals.min(-1, keepdims=True)
    is_over = np.full(totals.shape[:-1], round_number >= rules.rounds)
    if isinstance(rules, GolfRules):
        if rules.target:
            is_over |= totals.max(-1) >= rules.target
    elif traits(rules).counts_down:
        is_at_goal = totals == rules.win_at
        # Of several seats that reach `win_at`, the first in turn from `first_seat` wins.
        turn_order = (np.arange(totals.shape[-1]) - first_seat) % totals.shape[-1]
        earliest = np.where(is_at_goal, turn_order, len(turn_order)).min(-1, keepdims=True)
        is_first = turn_order == earliest
        is_winner = np.where(is_at_goal.any(-1, keepdims=True), is_first, is_winner)
        is_over |= is_at_goal.any(-1)
    if is_over.all():
        return counts_to_chances(is_winner), is_over
    remaining_rounds = np.maximum(rounds_left(rules, round_number, totals), 0.5)
    estimated_chances = estimated_win_chances(rules, totals, remaining_rounds)
    return np.where(is_over[..., None], counts_to_chances(is_winner), estimated_chances), is_over


def chances_after_round(
    ended_round: Round, totals: tuple[int, ...], scores: tuple[int, ...]
) -> tuple[list[float], bool]:
    """Return each seat's chance once `scores` are added to `totals`, and if the game is over."""
    out_seat, next_seat = ended_round.out_seat, ended_round.next_seat_of[ended_round.mover]
    first_seat = next_seat if out_seat is None else out_seat
    new_totals = tuple(map(add, totals, scores))
    return _cached_chances(ended_round.rules, ended_round.number, new_totals, first_seat)


@lru_cache(maxsize=4096)
def _cached_chances(
    rules: AnyRules, round_number: int, totals: tuple[int, ...], first_seat: int
) -> tuple[list[float], bool]:
    chances, is_over = win_chances_from_totals(rules, round_number, np.array(totals), first_seat)
    return chances.tolist(), bool(is_over)


def estimated_win_chances(rules: AnyRules, totals: Array, remaining_rounds: Any) -> Array:
    """Estimate the chances, as if each of that many rounds added equal noise to every total."""
    # 0.59 fits a logistic to a normal.
    scale = 0.59 * _round_std_dev(rules) * np.sqrt(remaining_rounds)
    weights = np.exp((totals.min(-1, keepdims=True) - totals) / np.asarray(scale)[..., None])
    chances: Array = weights / weights.sum(-1, keepdims=True)
    return chances


def rounds_left(rules: AnyRules, rounds_played: int, totals: Array) -> Any:
    """About how many rounds the game has still to go."""
    rounds_to_limit = np.full(totals.shape[:-1], max(rules.rounds - rounds_played, 0))
    if isinstance(rules, GolfRules) and rules.target:
        rounds_to_early_end = (rules.target - totals.max(-1)) / _typical_round_score(rules)
    elif not isinstance(rules, GolfRules) and traits(rules).counts_down:
        rounds_to_early_end = (totals.min(-1) - rules.win_at) * _ROUNDS_PER_SLOT
    else:
        return rounds_to_limit
    return rounds_to_limit.clip(max=rounds_to_early_end.clip(0))


def can_end_game(view: ViewData) -> bool:
    """Whether this round could be the last."""
    family_class, rules = round_class(view.rules), view.rules
    if view.round >= rules.rounds or (traits(rules).target_total and traits(rules).changes_scores):
        return True
    seats = range(len(view.totals))
    extreme_totals = (
        [total + score for total in view.totals] for score in family_class.score_bounds(rules)
    )
    return any(family_class.early_outcome(rules, totals, seats) for totals in extreme_totals)


def is_likely_last_round(view: ViewData, rules: GolfRules) -> bool:
    """Whether the game ends with this round, or is within half a usual score of its target."""
    is_near_target = (
        rules.target and max(view.totals) + _typical_round_score(rules) / 2 >= rules.target
    )
    return view.round >= rules.rounds or bool(is_near_target)


@lru_cache(maxsize=64)
def _typical_round_score(rules: GolfRules) -> float:
    """With good play, a layout ends at about a third of what it was dealt."""
    return max(full_pack_odds(rules).mean_points * traits(rules).layout_size / 3, 1)


@lru_cache(maxsize=64)
def _round_std_dev(rules: AnyRules) -> float:
    """About the standard deviation of the difference between two scores in one round."""
    slot_count = traits(rules).layout_size
    if isinstance(rules, GolfRules):
        odds = full_pack_odds(rules)
        variance = dot(
            odds.rank_chances, ((points - odds.mean_points) ** 2 for points in odds.points_by_rank)
        )
        return max(1.25 * sqrt(variance * slot_count), 0.5)
    return 0.75 if traits(rules).counts_down else 0.75 * sqrt(slot_count) * rules.penalty
