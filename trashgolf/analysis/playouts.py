"""Estimates each action's value by playing the round out, on many deals of the hidden cards.

`estimates` uses this where there are no exact values and the expert's network does not apply.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from statistics import fmean, variance
from typing import cast

from trashgolf._util.conversion import json_line
from trashgolf.analysis.golf_policy import golf_policy_for
from trashgolf.analysis.margins import MarginEstimates
from trashgolf.bots import builtin, trash
from trashgolf.bots.chances import ChanceEstimates, can_end_game, chances_after_round
from trashgolf.core.actions import TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.round import Round
from trashgolf.engine.sample import sample_round
from trashgolf.engine.scoring import margin
from trashgolf.engine.slots import slots_in
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.engine.view_data import build_view
from trashgolf.game.game import View
from trashgolf.rules.options import GolfRules

Policy = Callable[[Round], Action]

_PLAYOUTS_PER_DECISION = 1000  # split among the legal actions
_MIN_SAMPLES = 30
_MAX_TURNS_PER_SEAT = 40  # a house rule could make a round last until `max_turns`
_SAMPLES_FOR_MARGIN_SEARCH, _SAMPLES_FOR_WIN_SEARCH = 16, 100


def playout_margins_and_chances(view: View) -> tuple[MarginEstimates, ChanceEstimates]:
    """Return each legal action's expected margin and chance of winning.

    Each action is tried on the same samples, and measured against the expert's choice.
    """
    rng = Random(json_line(view.to_dict()))  # so that a view always gets the same values
    expert_action = builtin.expert(view, rng)
    margin_policy, win_policy = _policies(view, rng)
    margins_by_action: dict[Action, list[float]] = {action: [] for action in view.legal}
    win_chances_by_action: dict[Action, list[float]] = {action: [] for action in view.legal}
    sample_count = max(_PLAYOUTS_PER_DECISION // len(view.legal), _MIN_SAMPLES)
    may_end_game = False
    for _ in range(sample_count):
        sample = sample_round(view, rng)
        for action in view.legal:
            round = sample.copy()
            _move_first_unseen_card_to_slot(round, action)
            scores = _play_out(round, action, margin_policy)
            margins_by_action[action].append(margin(scores, view.seat))
            if win_policy:
                round = sample.copy()
                scores = _play_out(round, action, win_policy)
            chance_by_seat, is_over = chances_after_round(round, view.totals, scores)
            win_chances_by_action[action].append(chance_by_seat[view.seat])
            may_end_game |= is_over
    margins, margin_noise = _shrunk_means_and_noise(margins_by_action, expert_action)
    win_chances, win_chance_noise = _shrunk_means_and_noise(win_chances_by_action, expert_action)
    smallest_score_step = getattr(view.rules, "penalty", 1)  # only the Trash family has `penalty`
    # Noise stays above 0 even if all samples agree, since 0 means exact.
    return (
        MarginEstimates(margins, max(margin_noise, smallest_score_step / sample_count)),
        ChanceEstimates(win_chances, max(win_chance_noise, 1 / sample_count), may_end_game),
    )


def _shrunk_means_and_noise(
    results_by_action: dict[Action, list[float]], baseline_action: Action
) -> tuple[dict[Action, float], float]:
    """Each action's mean, and the largest noise in any difference from the baseline's mean.

    A difference is shrunk toward 0, and is 0 within two standard errors. Otherwise the luckiest
    of several equally good actions would look best, and the others would seem to be mistakes.
    """
    baseline = results_by_action[baseline_action]
    baseline_mean = fmean(baseline)
    comparisons = {
        action: _shrunk_difference_and_noise(results, baseline)
        for action, results in results_by_action.items()
    }
    means = {action: baseline_mean + difference for action, (difference, _) in comparisons.items()}
    return means, max(noise for _, noise in comparisons.values())


def _shrunk_difference_and_noise(
    results: Sequence[float], baseline: Sequence[float]
) -> tuple[float, float]:
    """Return the mean difference, shrunk toward 0, and twice its standard error."""
    differences = [
        result - baseline_result for result, baseline_result in zip(results, baseline, strict=True)
    ]
    mean, noise = fmean(differences), 2 * sqrt(variance(differences) / len(differences))
    shrunk_mean = mean * (1 - (noise / mean) ** 2) if abs(mean) > noise else 0
    return shrunk_mean, noise


def _play_out(round: Round, action: Action, policy: Policy) -> tuple[int, ...]:
    step, turn_limit = (
        round.step_in_playout,
        round.turn_count + _MAX_TURNS_PER_SEAT * round.seat_count,
    )
    step(action)
    while round.legal and round.turn_count < turn_limit:
        step(policy(round))
    return round.scores_if_ended()


def _policies(view: View, rng: Random) -> tuple[Policy, Policy | None]:
    """A policy that plays for the margin and, in a game's last turn, one that plays to win."""
    if not isinstance(view.rules, GolfRules):
        return _trash_policy(view), None
    policy = _golf_policy_with_search(view, view.rules, rng, _search_for_margin)
    if view.phase == "start" and can_end_game(view) and sample_round(view, rng).is_last_turn():
        return policy, _golf_policy_with_search(view, view.rules, rng, _search_for_win)
    return policy, None


def _trash_policy(view: View) -> Policy:
    """Take a discard that fits, and put a wild where the rank was scarcest at the start."""
    scarcest_first = sorted(
        range(10), key=lambda index: trash.expected_copies_left(view, RANKS[index])
    )
    order_by_slot = {index + 1: order for order, index in enumerate(scarcest_first)}

    def choose(round: Round) -> Action:
        legal = round.legal
        if len(legal) == 1:
            return legal[0]
        if legal[0].slot:  # a choice of slots, so the card is wild
            return min(legal, key=lambda action: order_by_slot[action.slot or 1])
        return (
            TAKE
            if cast("TrashRound", round).fitting_slots_mask(round.mover, round.discard[-1])
            else legal[0]
        )

    return choose


def _golf_policy_with_search(
    view: View,
    rules: GolfRules,
    rng: Random,
    choose_by_search: Callable[[View, Action, Random], Action],
) -> Policy:
    """Use `choose_by_search` for the card picked up in this turn, and else the fast policy."""
    fast_policy = golf_policy_for(rules)
    cached_actions: dict[tuple[str, tuple[Action, ...]], Action] = {}

    def choose(round: Round) -> Action:
        if not round.held or round.turn_count > view.turns or view.phase == "opening":
            return fast_policy.choose(round)
        if (key := (fast_policy.representative_of[round.held], round.legal)) not in cached_actions:
            view_with_card = build_view(View, round, view.seat)
            cached_actions[key] = choose_by_search(view_with_card, fast_policy.choose(round), rng)
        return cached_actions[key]

    return choose


def _search_for_margin(view: View, default_action: Action, rng: Random) -> Action:
    """The default action, unless another is clearly better if the round is scored after it."""
    samples = [sample_round(view, rng) for _ in range(_SAMPLES_FOR_MARGIN_SEARCH)]
    margins = {
        action: [
            margin(sample.copy_after(action).scores_if_ended(), view.seat) for sample in samples
        ]
        for action in (default_action, *view.legal)
    }

    def gain_over_default(action: Action) -> float:
        gain, _ = _shrunk_difference_and_noise(margins[action], margins[default_action])
        return gain

    return max(margins, key=gain_over_default)


def _search_for_win(view: View, default_action: Action, rng: Random) -> Action:
    samples = [sample_round(view, rng) for _ in range(_SAMPLES_FOR_WIN_SEARCH)]

    def total_win_chance(action: Action) -> float:
        ended_rounds = (sample.copy_after(action) for sample in samples)
        results = (
            chances_after_round(ended_round, view.totals, ended_round.scores_if_ended())
            for ended_round in ended_rounds
        )
        return sum(chance_by_seat[view.seat] for chance_by_seat, _ in results)

    return max((default_action, *view.legal), key=total_win_chance)


def _move_first_unseen_card_to_slot(round: Round, action: Action) -> None:
    """Swap two unseen cards so that every action uncovers the same one. This lowers the noise."""
    seat, layout = round.mover, round.layouts[round.mover]
    unseen_slots = [
        slot for slot in slots_in(round.down_masks[seat]) if (seat, slot) not in round.seen_by
    ]
    if action.slot in unseen_slots:
        first, second = unseen_slots[0] - 1, action.slot - 1
        layout[first], layout[second] = layout[second], layout[first]
