"""Values in the Trash family, by playing the round out from many samples of the hidden cards."""

from __future__ import annotations

from itertools import islice
from math import sqrt
from random import Random
from statistics import fmean, variance

from attrs import evolve

from trashgolf.actions import Action
from trashgolf.analysis.results import Judgement
from trashgolf.bots import trash
from trashgolf.cards import RANKS
from trashgolf.engine.scoring import margin
from trashgolf.engine.state import State
from trashgolf.game.sampling import sample_state
from trashgolf.game.view import View
from trashgolf.replay.canonical import record_line
from trashgolf.rules.options import TrashRules

_ROLLOUTS = 1000  # for a choice in all, shared among its actions
_SEEDING_FIELDS = 19


def rollout_values(view: View, rules: TrashRules) -> Judgement:
    """Each action is tried on the same samples, and measured against the expert's choice.

    A difference counts only as far as it stands out from its own error. Otherwise the luckiest
    of nine equal slots would look best, and every wild would seem misplaced.
    """
    # The fields up to `legal`, so that one added to views later changes no value.
    rng = Random(record_line(dict(islice(view.to_dict().items(), _SEEDING_FIELDS))))
    last_round = evolve(view, rules=evolve(rules, rounds=view.round))
    usual = trash.expert(view, rules)
    scarcest_first = sorted(range(10), key=lambda index: trash.copies_to_come(view, RANKS[index]))
    order = {index + 1: place for place, index in enumerate(scarcest_first)}
    margins: dict[Action, list[float]] = {action: [] for action in view.legal}
    samples = _ROLLOUTS // len(view.legal)
    for _ in range(samples):
        dealt = sample_state(last_round, rng)
        for action, results in margins.items():
            state = dealt.copy()
            _uncover_alike(state, usual, action)
            state.step(action)
            while legal := state.legal:
                # `take` is listed last, and a wild goes where the rank was scarcest at the start.
                is_wild = len(legal) > 1 and legal[0].slot
                state.step(min(legal, key=lambda a: order[a.slot or 1]) if is_wild else legal[-1])
            results.append(margin(state.scores[-1], view.seat))
    base = fmean(margins[usual])
    values, noise = {}, 0.0
    for action, results in margins.items():
        gaps = [mine - theirs for mine, theirs in zip(results, margins[usual], strict=True)]
        gap, error = fmean(gaps), 2 * sqrt(variance(gaps) / samples)
        values[action] = base + (gap * (1 - (error / gap) ** 2) if abs(gap) > error else 0)
        noise = max(noise, error)
    # Samples that all agree are still only samples.
    return Judgement(values, max(noise, rules.penalty / samples))


def _uncover_alike(state: State, usual: Action, action: Action) -> None:
    """Let every slot uncover the same card, as it might. That takes much luck out of the gaps."""
    if usual.slot and action.slot:
        layout, first, second = state.layouts[state.player], usual.slot - 1, action.slot - 1
        layout[first], layout[second] = layout[second], layout[first]
