"""The one scorer, for played games and for cards from a real table. A card may be a bare rank."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from trashgolf.cards import RANK_OF, RANKS
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules, counts_down, layout_size


def golf_columns(rules: GolfRules, ranks: Sequence[str]) -> list[Sequence[str]]:
    return [ranks[column :: rules.columns] for column in range(rules.columns)]


def cancels(rules: GolfRules, column: Sequence[str]) -> bool:
    rank = RANK_OF[column[0]]
    return rank == RANK_OF[column[1]] == RANK_OF[column[-1]] and rank not in rules.never_cancel


def twin_pairs(cancelled: Sequence[str]) -> int:
    """How many disjoint pairs there are among the ranks of the cancelled columns."""
    return sum(cancelled.count(rank) // 2 for rank in set(cancelled))


def golf_scores(rules: GolfRules, layouts: Iterable[Sequence[str]]) -> list[int]:
    """Each layout's score, before any `out_penalty`."""
    points, width = {**rules.points}, rules.columns  # a plain dict is quicker to look into
    columns, has_third_row = range(width), rules.rows == 3
    scores = []
    for cards in layouts:
        score = 0
        cancelled: tuple[str, ...] = ()
        for column in columns:
            top, second = RANK_OF[cards[column]], RANK_OF[cards[column + width]]
            # Most columns fail the first test, which is far cheaper than the second.
            if top == second and cancels(rules, cards[column::width]):
                cancelled += (top,)
            else:
                score += points[top] + points[second]
                if has_third_row:
                    score += points[RANK_OF[cards[column + 2 * width]]]
        if cancelled and rules.twin_columns:
            score += rules.twin_columns * twin_pairs(cancelled)
        scores.append(score)
    return scores


def golf_score(rules: GolfRules, cards: Sequence[str]) -> int:
    return golf_scores(rules, [cards])[0]


def with_out_penalty(rules: GolfRules, scores: Sequence[int], out: int | None) -> tuple[int, ...]:
    if out is None or not rules.out_penalty or min(scores) == scores[out]:
        return tuple(scores)
    return (*scores[:out], scores[out] + rules.out_penalty, *scores[out + 1 :])


def belongs(rules: TrashRules, index: int, rank: str | None) -> bool:
    """Whether the rank fills the slot with this index, counted from 0."""
    return rank == RANKS[index] or rank in rules.wild


def missing_slots(rules: TrashRules, cards: Sequence[str], revealed: Sequence[int]) -> list[int]:
    """Those of the slots turned up by a reveal that do not count as placed."""
    if not rules.lucky_flip:
        return list(revealed)
    return [slot for slot in revealed if not belongs(rules, slot - 1, RANK_OF[cards[slot - 1]])]


def trash_score(rules: TrashRules, missing: int) -> int:
    if rules.scoring == "penalty":
        return rules.penalty * missing
    return 0 if missing else -1


def starting_total(rules: AnyRules) -> int:
    return layout_size(rules) if counts_down(rules) else 0


def score_bounds(rules: AnyRules) -> tuple[int, int]:
    """No round's score is below the first or above the second."""
    if isinstance(rules, TrashRules):
        return (-1, 0) if counts_down(rules) else (0, rules.size * rules.penalty)
    points = [0, *(layout_size(rules) * worth for worth in rules.points.values())]
    twins = rules.columns // 2 * rules.twin_columns
    return min(points) + min(twins, 0), max(points) + max(twins, 0) + rules.out_penalty


def lowest(totals: Sequence[int], seats: Sequence[int]) -> tuple[int, ...]:
    """Those of the seats that share the lowest total."""
    best = min(map(totals.__getitem__, seats))
    return tuple([seat for seat in seats if totals[seat] == best])


def margin(scores: Sequence[float], seat: int) -> float:
    """The others' mean score less this seat's own, so that more is better."""
    return (sum(scores) - scores[seat]) / (len(scores) - 1) - scores[seat]
