"""The totals written on a sheet. They are checked against the scores, and never added to them.

A `Block` has the cells of one round, or of one set of written totals.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from trashgolf._util.wording import printable, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import DASHES, player_of_total, read_number, total_label
from trashgolf.realcards.sheets.labelled import Block, ScoreCell

_FRONT_NINE_ROUNDS = 9


class Total(NamedTuple):
    """A written total. `player` is a name key, or None for the sum of all the players.

    `kind` is `total`, `out` for rounds 1 to 9, or `in` for the rest. `rounds_before` counts the
    rounds up to it. `is_in_round` says that its block also has scores.
    """

    cell: ScoreCell
    kind: str
    player: str | None
    rounds_before: int
    is_in_round: bool


def split_totals(blocks: list[Block]) -> tuple[list[Block], list[Total]]:
    """Separate the rounds in which somebody has a score from the written totals."""
    keys = {name_key(cell.name) for block in blocks for cell in block.cells}
    rounds: list[Block] = []
    totals: list[Total] = []
    for block in blocks:
        block_kind = block.label.kind if block.label and block.label.kind != "round" else None
        scores: list[ScoreCell] = []
        sums: list[tuple[ScoreCell, str, str | None]] = []
        for cell in block.cells:
            owner = name_key(player_of_total(cell.name) or "")
            if label := total_label(cell.name):
                sums.append((cell, block_kind or label.kind, None))
            elif owner in keys or block_kind:
                sums.append(
                    (cell, block_kind or "total", owner if owner in keys else name_key(cell.name))
                )
            else:
                scores.append(cell)
        if any(map(_is_filled, scores)):
            rounds.append(block._replace(cells=scores))
        elif scores:
            continue  # ignore the formula totals of an unplayed round
        totals += [
            Total(cell, kind, player, rounds_before=len(rounds), is_in_round=bool(scores))
            for cell, kind, player in sums
            if _is_filled(cell)
        ]
    return rounds, totals


def infer_number_kind(rounds: list[Block], totals: list[Total]) -> str | None:
    """`sums` if each player's written total is their sum, `running` if it is their last number."""
    written = {
        total.player: read_number(total.cell.text)
        for total in totals
        if total.player and total.kind == "total" and total.rounds_before in {0, len(rounds)}
    }
    numbers: dict[str, list[int]] = {}
    for cell in (cell for block in rounds for cell in block.cells if _is_filled(cell)):
        if (number := read_number(cell.text)) is None:
            return None
        numbers.setdefault(name_key(cell.name), []).append(number)
    if all(written.get(player) == sum(row) for player, row in numbers.items()):
        return "sums"
    return "running" if all(written.get(key) == row[-1] for key, row in numbers.items()) else None


def total_warnings(
    totals: list[Total], scores: dict[str, list[int]], starting_total: int, played_count: int
) -> Iterator[str]:
    """Yield a warning for each wrong total. Only the first `played_count` rounds count."""
    series: dict[str | None, Sequence[int]] = {
        None: [*map(sum, zip(*scores.values(), strict=True))]
    }
    series.update(scores.items())
    sums = {player: [0, *accumulate(row)] for player, row in series.items()}
    previous_ends: dict[tuple[str | None, str], int] = {}
    for total in totals:
        cell = total.cell
        number = read_number(cell.text)
        if number is None or total.player not in sums:
            reason = f"{quote(cell.text)} is no number" if number is None else "it is no player's"
            yield f"line {cell.line}: the total of {quote(cell.name)} was not checked: {reason}"
            continue
        prefix_sums = sums[total.player]
        spans = _round_spans(total, len(prefix_sums) - 1, played_count, previous_ends)
        valid_sums = [prefix_sums[end] - prefix_sums[begin] for begin, end in spans]
        if total.player and total.kind == "total":  # under countdown it starts from the hand size
            valid_sums = [starting_total + value for value in valid_sums] + valid_sums
        if number not in valid_sums:
            for_player = f" for {printable(cell.name)}" if total.player else ""
            yield (
                f"line {cell.line}: {total.kind.title()}{for_player} is written as "
                f"{number}, but the scores add up to {valid_sums[0]}"
            )


def _round_spans(
    total: Total,
    last_round: int,
    played_count: int,
    previous_ends: dict[tuple[str | None, str], int],
) -> list[tuple[int, int]]:
    """The ranges of rounds that the total may be the sum of, the likeliest first.

    `previous_ends` has the round at which each (player, kind) last had a total. This updates it.
    """
    end = total.rounds_before or last_round
    if total.kind == "out":
        previous_ends[total.player, "out"] = end = min(end, _FRONT_NINE_ROUNDS)
        return [(0, end)]
    if total.kind == "in":
        return [(min(previous_ends.get((total.player, "out"), _FRONT_NINE_ROUNDS), end), end)]
    spans = [(0, end), (0, min(end, played_count))]
    previous_end = previous_ends.get((total.player, "total"), end)
    previous_ends[total.player, "total"] = end
    if previous_end < end:
        spans.append((previous_end, end))  # a subtotal
    if total.player is None:
        spans.insert(0 if total.is_in_round else len(spans), (end - 1, end))
    elif total.is_in_round:
        spans += [(0, last_round), (end - 1, end)]
    return spans


def _is_filled(cell: ScoreCell) -> bool:
    return bool(cell.text) and cell.text not in DASHES
