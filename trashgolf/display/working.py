"""How a score comes about, in words. The numbers themselves come from the scorer."""

from __future__ import annotations

from collections.abc import Sequence

from trashgolf.cards import RANK_OF
from trashgolf.engine.scoring import cancels, golf_columns, golf_score, missing_slots, twin_pairs
from trashgolf.engine.state import State
from trashgolf.rules.options import GolfRules, TrashRules
from trashgolf.text import counted, listed


def golf_working(rules: GolfRules, ranks: Sequence[str], score: int) -> str:
    """Such as `K K cancel, 5+3, 7+9 = 24`. `score` includes any `out_penalty`."""
    parts, cancelled = [], []
    for column in golf_columns(rules, ranks):
        if cancels(rules, column):
            cancelled.append(column[0])
            parts.append(f"{' '.join(column)} cancel")
        else:
            parts.append("".join(f"{rules.points[rank]:+}" for rank in column).lstrip("+"))
    if twins := rules.twin_columns * twin_pairs(cancelled):
        parts.append(f"twin columns {twins:+}")
    if penalty := score - golf_score(rules, ranks):
        parts.append(f"out and beaten {penalty:+}")
    return f"{', '.join(parts)} = {score}"


def trash_working(rules: TrashRules, missing: Sequence[int], score: int, left: int | None) -> str:
    """`missing` has slot numbers, and `left` is the next hand's size under countdown."""
    slots = f"slot{'s' * (len(missing) > 1)} {listed(missing)} missing" if missing else "complete"
    if rules.scoring == "penalty" or left is None:
        return f"{slots} = {score}"
    return f"{slots} = {score}, {counted(left, 'card')} to go"


def round_working(state: State) -> tuple[str, ...]:
    """Each seat's working, for a state whose round has just been scored."""
    rules = state.rules
    ranks = [[RANK_OF[card] for card in layout] for layout in state.layouts]
    if isinstance(rules, GolfRules):
        return tuple(map(golf_working, [rules] * state.seats, ranks, state.scores[-1]))
    revealed = {entry[1]: entry[2] for entry in state.log if entry[0] == "reveal"}
    return tuple(
        trash_working(
            rules,
            missing_slots(rules, ranks[seat], revealed.get(seat, ())),
            score,
            state.totals[seat],
        )
        for seat, score in enumerate(state.scores[-1])
    )
