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

_ROLLOUTS = 1000  # for a choice in all, shared among its actions


def rollout_values(view: View, rules: TrashRules) -> Judgement:
    """Each action is tried on the same samples, and measured against the expert's choice.

    A difference counts only as far as it stands out from its own error. Otherwise the luckiest
    of nine equal slots would look best, and every wild would seem misplaced.
    """
    rng = Random(record_line(view.to_dict()))  # so that a view always gets the same values
    usual = trash.expert(view, rules)
    scarcest_first = sorted(range(10), key=lambda index: trash.copies_to_come(view, RANKS[index]))
    order = {index + 1: place for place, index in enumerate(scarcest_first)}
    margins: dict[Action, list[float]] = {action: [] for action in view.legal}
    samples = _ROLLOUTS // len(view.legal)
    for _ in range(samples):
        dealt = cast("TrashRound", sample_round(view, rng))
        for action, results in margins.items():
            round = dealt.copy()
            _swap_in_same_card(round, usual, action)
            round.step(action)
            while legal := round.legal:
                # `take` is listed last, and a wild goes where the rank was scarcest at the start.
                is_wild = len(legal) > 1 and legal[0].slot
                choice = min(legal, key=lambda a: order[a.slot or 1]) if is_wild else legal[-1]
                is_useless = choice is TAKE and not round.fits(round.player, round.discard[-1])
                round.step(DRAW if is_useless else choice)
            results.append(margin(round.scores, dealt.player))
    base = fmean(margins[usual])
    values, noise = {}, 0.0
    for action, results in margins.items():
        gaps = [mine - theirs for mine, theirs in zip(results, margins[usual], strict=True)]
        gap, error = fmean(gaps), 2 * sqrt(variance(gaps) / samples)
        values[action] = base + (gap * (1 - (error / gap) ** 2) if abs(gap) > error else 0)
        noise = max(noise, error)
    # Noise stays above 0 even if all samples agree, since 0 means exact.
    return Judgement(values, max(noise, rules.penalty / samples))


def _swap_in_same_card(round: Round, usual: Action, action: Action) -> None:
    """Let every slot uncover the same card, as it might. That takes much luck out of the gaps."""
    if usual.slot and action.slot:
        layout, first, second = round.layouts[round.player], usual.slot - 1, action.slot - 1
        layout[first], layout[second] = layout[second], layout[first]
