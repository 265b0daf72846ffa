"""Values in the Trash family, by playing the round out from many samples of the hidden cards."""

from math import sqrt
from random import Random
from statistics import fmean, variance
from typing import cast

from trashgolf._util.values import record_line
from trashgolf.analysis.results import Judgement
from trashgolf.bots import trash
from trashgolf.core.actions import DRAW, TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.round import Round
from trashgolf.engine.sample import sample_round
from trashgolf.engine.scoring import margin
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.game.game import View
from trashgolf.rules.options import TrashRules

_ROLLOUTS = 1000  # for each decision, split among the legal actions


def rollout_values(view: View, rules: TrashRules) -> Judgement:
    """Each action is tried on the same samples, and measured against the expert's choice.

    A mean difference is shrunk toward 0, and is 0 within two standard errors. If not, the luckiest
    of nine equal slots would look best, and every wild would seem misplaced.
    """
    rng = Random(record_line(view.to_dict()))  # so that a view always gets the same values
    expert_action = trash.expert(view, rules)
    scarcest_first = sorted(range(10), key=lambda index: trash.copies_to_come(view, RANKS[index]))
    slot_priority = {index + 1: place for place, index in enumerate(scarcest_first)}
    margins: dict[Action, list[float]] = {action: [] for action in view.legal}
    sample_count = _ROLLOUTS // len(view.legal)
    for _ in range(sample_count):
        sample = cast("TrashRound", sample_round(view, rng))
        for action, results in margins.items():
            round = sample.copy()
            _swap_in_same_card(round, expert_action, action)
            round.step(action)
            while legal := round.legal:
                # `take` is listed last, and a wild goes where the rank was scarcest at the start.
                is_wild = len(legal) > 1 and legal[0].slot
                choice = (
                    min(legal, key=lambda a: slot_priority[a.slot or 1]) if is_wild else legal[-1]
                )
                is_useless = choice is TAKE and not round.fits(round.player, round.discard[-1])
                round.step(DRAW if is_useless else choice)
            results.append(margin(round.scores, sample.player))
    expert_mean = fmean(margins[expert_action])
    values, noise = {}, 0.0
    for action, results in margins.items():
        differences = [
            own - baseline for own, baseline in zip(results, margins[expert_action], strict=True)
        ]
        difference, error_bound = fmean(differences), 2 * sqrt(variance(differences) / sample_count)
        values[action] = expert_mean + (
            difference * (1 - (error_bound / difference) ** 2)
            if abs(difference) > error_bound
            else 0
        )
        noise = max(noise, error_bound)
    # Noise stays above 0 even if all samples agree, since 0 means exact.
    return Judgement(values, max(noise, rules.penalty / sample_count))


def _swap_in_same_card(round: Round, expert_action: Action, action: Action) -> None:
    """Swap two hidden cards so that both actions uncover the same one. This reduces variance."""
    if expert_action.slot and action.slot:
        layout, first, second = round.layouts[round.player], expert_action.slot - 1, action.slot - 1
        layout[first], layout[second] = layout[second], layout[first]
