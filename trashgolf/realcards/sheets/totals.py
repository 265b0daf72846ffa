"""The totals written on a sheet. They are checked against the scores, and never added to them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from trashgolf._util.wording import printable, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import DASHES, read_number, total_label, total_owner
from trashgolf.realcards.sheets.labelled import Block, SheetEntry

_FRONT_NINE_ROUNDS = 9


class Total(NamedTuple):
    """A written total. `player` is a name key, or None for the sum of all the players.

    `rounds_before` counts the rounds up to it. `is_in_round` says that its block also has scores.
    """

    entry: SheetEntry
    kind: str
    player: str | None
    rounds_before: int
    is_in_round: bool


def split_totals(blocks: list[Block]) -> tuple[list[Block], list[Total]]:
    """Separate the rounds in which somebody has a score from the written totals."""
    keys = {name_key(entry.name) for block in blocks for entry in block.entries}
    rounds: list[Block] = []
    totals: list[Total] = []
    for block in blocks:
        section = block.label.kind if block.label and block.label.kind != "round" else None
        scores: list[SheetEntry] = []
        sums: list[tuple[SheetEntry, str, str | None]] = []
        for entry in block.entries:
            owner = name_key(total_owner(entry.name) or "")
            if label := total_label(entry.name):
                sums.append((entry, section or label.kind, None))
            elif owner in keys or section:
                sums.append(
                    (entry, section or "total", owner if owner in keys else name_key(entry.name))
                )
            else:
                scores.append(entry)
        if any(map(_is_filled, scores)):
            rounds.append(block._replace(entries=scores))
        elif scores:
            continue  # ignore the formula totals of an unplayed round
        totals += [
            Total(entry, kind, player, len(rounds), bool(scores))
            for entry, kind, player in sums
            if _is_filled(entry)
        ]
    return rounds, totals


def infer_number_kind(rounds: list[Block], totals: list[Total]) -> str | None:
    """`sums` if each player's written total is their sum, `running` if it is their last number."""
    written = {
        total.player: read_number(total.entry.text)
        for total in totals
        if total.player and total.kind == "total" and total.rounds_before in {0, len(rounds)}
    }
    numbers: dict[str, list[int]] = {}
    for entry in (entry for block in rounds for entry in block.entries if _is_filled(entry)):
        if (number := read_number(entry.text)) is None:
            return None
        numbers.setdefault(name_key(entry.name), []).append(number)
    if all(written.get(player) == sum(row) for player, row in numbers.items()):
        return "sums"
    return "running" if all(written.get(key) == row[-1] for key, row in numbers.items()) else None


def total_warnings(
    totals: list[Total], scores: dict[str, list[int]], starting_total: int, counted_rounds: int
) -> Iterator[str]:
    """Yield a warning for each wrong total. Only the first `counted_rounds` count in the game."""
    series: dict[str | None, Sequence[int]] = {
        None: [*map(sum, zip(*scores.values(), strict=True))]
    }
    series.update(scores.items())
    sums = {player: [0, *accumulate(row)] for player, row in series.items()}
    previous_ends: dict[tuple[str | None, str], int] = {}
    for total in totals:
        entry = total.entry
        number = read_number(entry.text)
        if number is None or total.player not in sums:
            reason = f"{quote(entry.text)} is no number" if number is None else "it is no player's"
            yield f"line {entry.line}: the total of {quote(entry.name)} was not checked: {reason}"
            continue
        prefix_sums = sums[total.player]
        spans = _spans(total, len(prefix_sums) - 1, counted_rounds, previous_ends)
        valid_sums = [prefix_sums[end] - prefix_sums[begin] for begin, end in spans]
        if total.player and total.kind == "total":  # under countdown it starts from the hand size
            valid_sums = [starting_total + value for value in valid_sums] + valid_sums
        if number not in valid_sums:
            for_player = f" for {printable(entry.name)}" if total.player else ""
            yield (
                f"line {entry.line}: {total.kind.title()}{for_player} is written as "
                f"{number}, but the scores add up to {valid_sums[0]}"
            )


def _spans(
    total: Total, rounds: int, counted_rounds: int, previous_ends: dict[tuple[str | None, str], int]
) -> list[tuple[int, int]]:
    """The ranges of rounds that the total may be the sum of, the likeliest first."""
    end = total.rounds_before or rounds
    if total.kind == "out":
        previous_ends[total.player, "out"] = end = min(end, _FRONT_NINE_ROUNDS)
        return [(0, end)]
    if total.kind == "in":
        return [(min(previous_ends.get((total.player, "out"), _FRONT_NINE_ROUNDS), end), end)]
    spans = [(0, end), (0, min(end, counted_rounds))]
    previous_end = previous_ends.get((total.player, "total"), end)
    previous_ends[total.player, "total"] = end
    if previous_end < end:
        spans.append((previous_end, end))  # a subtotal
    if total.player is None:
        spans.insert(0 if total.is_in_round else len(spans), (end - 1, end))
    elif total.is_in_round:
        spans += [(0, rounds), (end - 1, end)]
    return spans


def _is_filled(entry: SheetEntry) -> bool:
    return bool(entry.text) and entry.text not in DASHES
