"""From a draft to its scorecard: who played, which rounds count, and what looks wrong."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from trashgolf._util.lines import LineError
from trashgolf._util.wording import counted, listed, printable, quote
from trashgolf.core.seats import MAX_PLAYERS, MIN_PLAYERS
from trashgolf.engine.match import family_of
from trashgolf.engine.scoring import total_of
from trashgolf.errors import InvalidInput
from trashgolf.rules.options import OPTIONS, AnyRules, counts_down
from trashgolf.rules.resolve import RulesLike, changed_options, layered_settings, rules_from
from trashgolf.scoresheet.cells import Cells, Reading, read_cell, read_number
from trashgolf.scoresheet.draft import Block, Draft, Entry
from trashgolf.scoresheet.evening import Evening, Scorecard, items_of
from trashgolf.scoresheet.names import check_name, name_key
from trashgolf.scoresheet.totals import look_running, part_totals, wrong_totals

_READINGS = {
    "lines": "{players} on lines, {rounds}",
    "across": "{players} across, {rounds} down",
    "down": "{players} down, {rounds} across",
    "long": "{players} in a long table, {rounds}",
}
_SAT_OUT = "a - marks a round that was sat out"


def tally(game: str, draft: Draft, layers: RulesLike, running: bool, cells: Cells) -> Scorecard:
    rounds, totals = part_totals(draft.blocks)
    if not rounds:
        raise LineError("the sheet has no scores; a line is like Ann=K 5 7 / K 3 9, or Ann=12")
    players = seats_of(rounds[0].entries)
    table = max(len(players), MIN_PLAYERS)  # one layout is scored as at a table of two
    settings = layered_settings(game, table, [layers])
    evening = Evening(rules := rules_from(game, table, settings), list(players.values()))
    evening.warnings += [*draft.warnings, *_misnumbered(rounds)]
    if not running and look_running(rounds, totals):
        running = True
        evening.warnings.append(
            f"line {totals[-1].entry.line}: the totals equal the last round and not the sums, so "
            "the numbers were read as running totals, as with --running"
        )
    start = evening.totals[0]
    scores = _count(evening, rounds, players, running, cells)
    played = len(evening.scores)
    evening.warnings += wrong_totals(totals, scores, start, played)
    if played > rules.rounds and _sets_rounds(game, table, rules, dict(settings)):
        evening.warnings.append(
            f"line {rounds[rules.rounds].line}: the sheet has {counted(played, 'round')}, but "
            f"rounds={rules.rounds}; all were counted"
        )
    if draft.shape != "lines" and not totals and _ends_in_sums(scores, rounds[-1]):
        evening.warnings.append(
            f"line {rounds[-1].line}: the last round equals the sum of the others, and was "
            "counted; if it is the totals, name it Total"
        )
    if len(players) == 1:
        evening.warnings.append(
            f"line {rounds[0].entries[0].line}: the sheet has only one player, "
            f"{printable(evening.players[0])}; if there were more, give each their own name"
        )
    reading = _READINGS[draft.shape].format(
        players=counted(len(players), "player"), rounds=counted(len(rounds), "round")
    )
    return evening.scorecard(reading + ", in running totals" * running)


def seats_of(entries: Sequence[Entry]) -> dict[str, str]:
    """The names of a round by their keys, in seat order."""
    players: dict[str, str] = {}
    for entry in entries:
        check_name(entry.name, entry.line)
        if name_key(entry.name) in players:
            raise LineError(
                f"two players are named {quote(entry.name)}; names must differ", entry.line
            )
        if len(players) == MAX_PLAYERS:
            raise LineError(f"a round has at most {MAX_PLAYERS} players", entry.line)
        players[name_key(entry.name)] = entry.name
    return players


def _count(
    evening: Evening, rounds: list[Block], players: dict[str, str], running: bool, cells: Cells
) -> dict[str, list[int]]:
    """Add the rounds that count. Return every score, as a written total may hold the others too."""
    rules, so_far = evening.rules, evening.totals
    rows: list[list[int]] = []
    for number, block in enumerate(rounds, 1):
        is_over = number > 1 and evening.outcome() is not None
        if is_over and counts_down(rules):
            raise LineError("the game was won in the round before this one", block.entries[0].line)
        entries = _in_seat_order(block, number, players, may_lack=is_over)
        read = [
            _read(rules, entry, total if running else None, cells)
            for entry, total in zip(entries, so_far, strict=True)
        ]
        if is_over:
            rows.append([0 if it is None else total_of(items_of(rules, it)) for it in read])
        else:
            evening.warnings += filter(
                None, map(_misfit, [rules] * len(read), entries, read, so_far)
            )
            evening.add(entries, read)
            rows.append([score or 0 for score in evening.scores[-1]])
        so_far = [total + score for total, score in zip(so_far, rows[-1], strict=True)]
    if (played := len(evening.scores)) < len(rounds):
        evening.warnings.append(
            f"line {rounds[played].entries[0].line}: the target was reached in round {played}, so "
            f"the {counted(len(rounds) - played, 'round')} after it did not count"
        )
    return dict(zip(players, map(list, zip(*rows, strict=True)), strict=True))


def _in_seat_order(
    block: Block, number: int, players: dict[str, str], may_lack: bool
) -> list[Entry]:
    found = dict(zip(seats_of(block.entries), block.entries, strict=True))
    for key, entry in found.items():
        if key not in players:
            raise LineError(
                f"{quote(entry.name)} has no score in round 1, which has "
                f"{listed(map(printable, players.values()))}; {_SAT_OUT}",
                entry.line,
            )
    last = block.entries[-1].line
    entries = [found.get(key) or Entry(last, name, "") for key, name in players.items()]
    if not may_lack and (absent := next((it for it in entries if not it.text), None)):
        written = block.label.number if block.label else number
        raise LineError(
            f"{printable(absent.name)} has no score in round {written}; {_SAT_OUT}", absent.line
        )
    return entries


def _read(rules: AnyRules, entry: Entry, before: int | None, cells: Cells) -> Reading:
    """`before` is the player's total so far, if the cell is a running total."""
    text = entry.text or "-"
    if before is not None and (total := read_number(text)) is not None:
        text = f"{total - before:+}"
    try:
        return read_cell(rules, text, cells)
    except InvalidInput as error:
        raise LineError(error.message, entry.line) from None


def _misfit(rules: AnyRules, entry: Entry, read: Reading, total: int) -> str | None:
    """What speaks against a cell that can be scored, given its player's total before it."""
    if isinstance(read, int):
        if abs(read) > _largest_score(rules):
            return f"line {entry.line} counts as a score of {read}, which no layout makes"
    elif read and counts_down(rules) and len(read) != total:
        size = counted(len(read), "card")
        return f"line {entry.line} counts as a layout of {size}, but that player's hand is {total}"
    return None


@lru_cache(maxsize=8)
def _largest_score(rules: AnyRules) -> int:
    return max(map(abs, family_of(rules).score_bounds(rules)))


def _misnumbered(rounds: list[Block]) -> Iterator[str]:
    due, seen = 1, set()
    for block in rounds:
        number = block.label.number if block.label and block.label.number is not None else due
        if number != due:
            fault = (
                "is repeated, and both count" if number in seen else f"stands where {due} is due"
            )
            yield f"line {block.line}: round {number} {fault}"
        seen.add(number)
        due = number + 1


def _sets_rounds(game: str, table: int, rules: AnyRules, settings: dict[str, object]) -> bool:
    if settings.keys() >= OPTIONS[game].keys():  # a rules object has its defaults in it too
        return any(it.startswith("rounds=") for it in changed_options(game, table, rules))
    return "rounds" in settings


def _ends_in_sums(scores: dict[str, list[int]], last: Block) -> bool:
    rows = scores.values()
    is_sum = all(len(row) > 2 and sum(row[:-1]) == row[-1] for row in rows)
    return is_sum and not last.label and any(abs(row[-1]) > 1 for row in rows)
