"""The totals written on a sheet. They are checked against the scores, and never added to them.

A `CellGroup` has the cells of one round, or of one set of written totals.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from trashgolf._util.wording import printable, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import DASHES, parse_number, player_of_total, total_label
from trashgolf.realcards.sheets.groups import CellGroup, ScoreCell

_FRONT_NINE_ROUNDS = 9


class WrittenTotal(NamedTuple):
    """A written total. `player_key` is a `name_key`, or None for the sum of all the players.

    `kind` is `total`, or as on a golf scorecard `out` for rounds 1 to 9 and `in` for the rest.
    `rounds_so_far` includes its own round, if any. It is 0 for a total that comes before all the
    rounds, which is taken to cover them all.
    """

    cell: ScoreCell
    kind: str
    player_key: str | None
    rounds_so_far: int
    is_beside_round_scores: bool


def split_totals(groups: list[CellGroup]) -> tuple[list[CellGroup], list[WrittenTotal]]:
    """Separate the rounds in which somebody has a score from the written totals."""
    name_keys = {name_key(cell.name) for group in groups for cell in group.cells}
    rounds: list[CellGroup] = []
    totals: list[WrittenTotal] = []
    for group in groups:
        total_kind = group.label.kind if group.label and group.label.kind != "round" else None
        score_cells: list[ScoreCell] = []
        total_cells: list[tuple[ScoreCell, str, str | None]] = []
        for cell in group.cells:
            owner_key = name_key(player_of_total(cell.name) or "")
            if label := total_label(cell.name):
                total_cells.append((cell, total_kind or label.kind, None))
            elif owner_key in name_keys or total_kind:
                key = owner_key if owner_key in name_keys else name_key(cell.name)
                total_cells.append((cell, total_kind or "total", key))
            else:
                score_cells.append(cell)
        if any(map(_has_value, score_cells)):
            rounds.append(group._replace(cells=score_cells))
        elif score_cells:
            continue  # a spreadsheet's formula shows a total even for an unplayed round
        totals += [
            WrittenTotal(
                cell, kind, key, rounds_so_far=len(rounds), is_beside_round_scores=bool(score_cells)
            )
            for cell, kind, key in total_cells
            if _has_value(cell)
        ]
    return rounds, totals


def infer_score_style(
    rounds: list[CellGroup], totals: list[WrittenTotal]
) -> Literal["per_round", "running"] | None:
    """Say whether the rounds' cells are scores `per_round` or `running` totals, or None if unclear.

    Each player's written total is the sum of their cells in the first case, and their last cell in
    the second.
    """
    total_by_key = {
        total.player_key: parse_number(total.cell.text)
        for total in totals
        if total.player_key and total.kind == "total" and total.rounds_so_far in {0, len(rounds)}
    }
    numbers_by_key: dict[str, list[int]] = {}
    for cell in (cell for group in rounds for cell in group.cells if _has_value(cell)):
        if (number := parse_number(cell.text)) is None:
            return None
        numbers_by_key.setdefault(name_key(cell.name), []).append(number)
    if all(total_by_key.get(key) == sum(numbers) for key, numbers in numbers_by_key.items()):
        return "per_round"
    if all(total_by_key.get(key) == numbers[-1] for key, numbers in numbers_by_key.items()):
        return "running"
    return None


def total_warnings(
    totals: list[WrittenTotal],
    player_scores: dict[str, list[int]],
    starting_total: int,
    played_count: int,
) -> Iterator[str]:
    """Yield a warning for each wrong total. Only the first `played_count` rounds count."""
    scores_by_key: dict[str | None, Sequence[int]] = {
        None: [*map(sum, zip(*player_scores.values(), strict=True))]
    }
    scores_by_key.update(player_scores.items())
    prefix_sums_by_key = {key: [0, *accumulate(scores)] for key, scores in scores_by_key.items()}
    last_totalled_round: dict[tuple[str | None, str], int] = {}
    for total in totals:
        cell = total.cell
        number = parse_number(cell.text)
        if number is None or total.player_key not in prefix_sums_by_key:
            reason = f"{quote(cell.text)} is no number" if number is None else "it is no player's"
            subject = f"the total of {quote(cell.name)}"
            yield f"line {cell.line_number}: {subject} was not checked: {reason}"
            continue
        prefix_sums = prefix_sums_by_key[total.player_key]
        spans = _round_spans(total, len(prefix_sums) - 1, played_count, last_totalled_round)
        valid_sums = [prefix_sums[end] - prefix_sums[begin] for begin, end in spans]
        # Under rules that shrink the layouts, a total starts from the first layout's size.
        if total.player_key and total.kind == "total":
            valid_sums = [starting_total + value for value in valid_sums] + valid_sums
        if number not in valid_sums:
            for_player = f" for {printable(cell.name)}" if total.player_key else ""
            yield (
                f"line {cell.line_number}: {total.kind.title()}{for_player} is written as "
                f"{number}, but the scores add up to {valid_sums[0]}"
            )


def _round_spans(
    total: WrittenTotal,
    last_round_number: int,
    played_count: int,
    last_totalled_round: dict[tuple[str | None, str], int],
) -> list[tuple[int, int]]:
    """The ranges of rounds that the total may be the sum of, the likeliest first.

    It updates `last_totalled_round`, which is keyed by player and kind.
    """
    last_covered_round = total.rounds_so_far or last_round_number
    if total.kind == "out":
        last_totalled_round[total.player_key, "out"] = last_covered_round = min(
            last_covered_round, _FRONT_NINE_ROUNDS
        )
        return [(0, last_covered_round)]
    if total.kind == "in":
        last_front_nine_round = last_totalled_round.get(
            (total.player_key, "out"), _FRONT_NINE_ROUNDS
        )
        return [(min(last_front_nine_round, last_covered_round), last_covered_round)]
    spans = [(0, last_covered_round), (0, min(last_covered_round, played_count))]
    previously_covered_round = last_totalled_round.get(
        (total.player_key, "total"), last_covered_round
    )
    last_totalled_round[total.player_key, "total"] = last_covered_round
    if previously_covered_round < last_covered_round:
        spans.append((previously_covered_round, last_covered_round))  # a subtotal
    if total.player_key is None:
        spans.insert(
            0 if total.is_beside_round_scores else len(spans),
            (last_covered_round - 1, last_covered_round),
        )
    elif total.is_beside_round_scores:
        spans += [(0, last_round_number), (last_covered_round - 1, last_covered_round)]
    return spans


def _has_value(cell: ScoreCell) -> bool:
    return bool(cell.text) and cell.text not in DASHES
