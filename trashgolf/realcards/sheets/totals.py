"""The sums that the table wrote down, which are checked and never counted."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from trashgolf._util.wording import printable, quote
from trashgolf.realcards.names import name_key
from trashgolf.realcards.sheets.cells import DASHES, read_number, total_label, total_owner
from trashgolf.realcards.sheets.labelled import Block, Entry

NINE = 9


class Total(NamedTuple):
    """The sum of one `player`, by key, or of them all. It stands `after` so many rounds."""

    entry: Entry
    kind: str
    player: str | None
    after: int
    in_round: bool


def split_totals(blocks: list[Block]) -> tuple[list[Block], list[Total]]:
    """The rounds that somebody played, and the totals."""
    keys = {name_key(entry.name) for block in blocks for entry in block.entries}
    rounds: list[Block] = []
    totals: list[Total] = []
    for block in blocks:
        section = block.label.kind if block.label and block.label.kind != "round" else None
        scores: list[Entry] = []
        sums: list[tuple[Entry, str, str | None]] = []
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
        totals += [Total(*it, len(rounds), bool(scores)) for it in sums if _is_filled(it[0])]
    return rounds, totals


def proven_reading(rounds: list[Block], totals: list[Total]) -> str | None:
    """`sums` or `running`, if every player's written total is the sum or else the last number."""
    written = {
        total.player: read_number(total.entry.text)
        for total in totals
        if total.player and total.kind == "total" and total.after in {0, len(rounds)}
    }
    numbers: dict[str, list[int]] = {}
    for entry in (entry for block in rounds for entry in block.entries if _is_filled(entry)):
        if (number := read_number(entry.text)) is None:
            return None
        numbers.setdefault(name_key(entry.name), []).append(number)
    if all(written.get(player) == sum(row) for player, row in numbers.items()):
        return "sums"
    return "running" if all(written.get(key) == row[-1] for key, row in numbers.items()) else None


def wrong_totals(
    totals: list[Total], scores: dict[str, list[int]], start: int, counted: int
) -> Iterator[str]:
    """Warnings, given each player's scores, of which the first `counted` count."""
    series: dict[str | None, Sequence[int]] = {
        None: [*map(sum, zip(*scores.values(), strict=True))]
    }
    series.update(scores.items())
    sums = {player: [0, *accumulate(row)] for player, row in series.items()}
    ends: dict[tuple[str | None, str], int] = {}
    for total in totals:
        entry = total.entry
        written = read_number(entry.text)
        if written is None or total.player not in sums:
            why = f"{quote(entry.text)} is no number" if written is None else "it is no player's"
            yield f"line {entry.line}: the total of {quote(entry.name)} was not checked: {why}"
            continue
        so_far = sums[total.player]
        spans = _spans(total, len(so_far) - 1, counted, ends)
        right = [so_far[end] - so_far[begin] for begin, end in spans]
        if total.player and total.kind == "total":  # under countdown it starts from the hand size
            right = [start + it for it in right] + right
        if written not in right:
            whose = f" for {printable(entry.name)}" if total.player else ""
            yield (
                f"line {entry.line}: {total.kind.title()}{whose} is written as {written}, but the "
                f"scores add up to {right[0]}"
            )


def _spans(
    total: Total, rounds: int, counted: int, ends: dict[tuple[str | None, str], int]
) -> list[tuple[int, int]]:
    """The runs of rounds that it may be the sum of, the likeliest first."""
    end = total.after or rounds
    if total.kind == "out":
        ends[total.player, "out"] = end = min(end, NINE)
        return [(0, end)]
    if total.kind == "in":
        return [(min(ends.get((total.player, "out"), NINE), end), end)]
    spans = [(0, end), (0, min(end, counted))]
    before = ends.get((total.player, "total"), end)
    ends[total.player, "total"] = end
    if before < end:
        spans.append((before, end))  # a subtotal
    if total.player is None:
        spans.insert(0 if total.in_round else len(spans), (end - 1, end))
    elif total.in_round:
        spans += [(0, rounds), (end - 1, end)]
    return spans


def _is_filled(entry: Entry) -> bool:
    return bool(entry.text) and entry.text not in DASHES
