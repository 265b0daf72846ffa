"""The one scorer, for played games and for cards from a real table. It works on ranks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from trashgolf.cards import RANKS
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules, counts_down, layout_size


def golf_columns(rules: GolfRules, ranks: Sequence[str]) -> list[Sequence[str]]:
    return [ranks[column :: rules.columns] for column in range(rules.columns)]


def cancels(rules: GolfRules, column: Sequence[str]) -> bool:
    return column.count(column[0]) == rules.rows and column[0] not in rules.never_cancel


def twin_pairs(cancelled: list[str]) -> int:
    """How many disjoint pairs there are among the ranks of the cancelled columns."""
    return sum(cancelled.count(rank) // 2 for rank in set(cancelled))


def golf_score(rules: GolfRules, ranks: Sequence[str]) -> int:
    """One layout's score, before any `out_penalty`."""
    score = 0
    points = rules.points
    cancelled = []
    for column in golf_columns(rules, ranks):
        if cancels(rules, column):
            cancelled.append(column[0])
        else:
            for rank in column:
                score += points[rank]
    if rules.twin_columns:
        score += rules.twin_columns * twin_pairs(cancelled)
    return score


def with_out_penalty(rules: GolfRules, scores: Sequence[int], out: int | None) -> tuple[int, ...]:
    judged = list(scores)
    if out is not None and min(scores) < scores[out]:
        judged[out] += rules.out_penalty
    return tuple(judged)


def belongs(rules: TrashRules, index: int, rank: str | None) -> bool:
    """Whether the rank fills the slot with this index, counted from 0."""
    return rank == RANKS[index] or rank in rules.wild


def missing_slots(rules: TrashRules, ranks: Sequence[str], revealed: Sequence[int]) -> list[int]:
    """Those of the slots turned up by a reveal that do not count as placed."""
    if not rules.lucky_flip:
        return list(revealed)
    return [slot for slot in revealed if not belongs(rules, slot - 1, ranks[slot - 1])]


def trash_score(rules: TrashRules, missing: int) -> int:
    if rules.scoring == "penalty":
        return rules.penalty * missing
    return 0 if missing else -1


def starting_total(rules: AnyRules) -> int:
    return layout_size(rules) if counts_down(rules) else 0


def lowest(totals: Sequence[int], seats: Iterable[int]) -> tuple[int, ...]:
    """Those of the seats that share the lowest total."""
    candidates = list(seats)
    best = min(totals[seat] for seat in candidates)
    return tuple(seat for seat in candidates if totals[seat] == best)


def margin(scores: Sequence[float], seat: int) -> float:
    """The others' mean score less this seat's own, so that more is better."""
    return (sum(scores) - scores[seat]) / (len(scores) - 1) - scores[seat]
