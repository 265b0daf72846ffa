"""From a sheet's labelled scores to an evening: who played, and which rounds count."""

from itertools import pairwise

from trashgolf._util.lines import LineError
from trashgolf._util.wording import counted, listed, printable, quote
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import total_of
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import counted_score, is_cards, read_layout
from trashgolf.realcards.names import name_key, seats_of
from trashgolf.realcards.scorecard import ScoreAccumulator, ScoreOrLayout, items_of
from trashgolf.realcards.sheets.cells import DASHES, Label, read_number
from trashgolf.realcards.sheets.labelled import Block, Entry, NoScores, Reading
from trashgolf.realcards.sheets.totals import Total, proven_reading, split_totals, wrong_totals
from trashgolf.rules.families import traits

_MAX_SUM_ERROR, _LARGE_SUM = 2, 15
_SAT_OUT = "a - marks a round that was sat out"


def rounds_and_totals(
    shape: str, blocks: list[Block], reading: Reading
) -> tuple[list[Block], list[Total]]:
    """It settles whether the numbers are running totals, where the sheet proves it."""
    if shape != "lines":
        blocks = _without_absent(blocks, reading)
    rounds, totals = split_totals(_with_totals_labelled(shape, blocks))
    if not rounds:
        raise NoScores("the sheet has no scores; a line is like Ann=K 5 7 / K 3 9, or Ann=12")
    _check_numbers(shape, rounds, reading)
    if not reading.players:
        _refuse_derived_scores(rounds)
    proof = None if reading.running else proven_reading(rounds, totals)
    if proof == "running":
        reading.running = True
        reading.warnings.append(
            f"line {totals[-1].entry.line}: the totals equal the last round and not the sums, so "
            "the numbers were read as running totals, as with --running"
        )
    elif not proof and not reading.running and not reading.cells:
        _refuse_running(rounds, reading)
    return rounds, totals


def add_up(
    accumulator: ScoreAccumulator, rounds: list[Block], totals: list[Total], reading: Reading
) -> None:
    """Add the rounds that count, and check the totals, which may hold the later ones too."""
    rules, so_far = accumulator.rules, accumulator.totals
    players, start = {name_key(name): name for name in accumulator.players}, so_far[0]
    rows: list[list[int]] = []
    for number, block in enumerate(rounds, 1):
        is_over = number > 1 and accumulator.outcome() is not None
        if is_over and traits(rules).counts_down:
            raise LineError("the game was won in the round before this one", block.entries[0].line)
        entries = _in_seat_order(block, number, players, may_lack=is_over)
        read = [_read(*pair, reading) for pair in zip(entries, so_far, strict=True)]
        if not is_over:
            accumulator.add([(it.line, it.went_out) for it in entries], read)
        scores = [0 if it is None else total_of(items_of(rules, it)) for it in read]
        rows.append(scores if is_over else [score or 0 for score in accumulator.scores[-1]])
        so_far = [total + score for total, score in zip(so_far, rows[-1], strict=True)]
    if (played := len(accumulator.scores)) < len(rounds):
        reading.warnings.append(
            f"line {rounds[played].entries[0].line}: the target was reached in round {played}, so "
            f"the {counted(len(rounds) - played, 'round')} after it did not count"
        )
    by_player = dict(zip(players, map(list, zip(*rows, strict=True)), strict=True))
    reading.warnings += wrong_totals(totals, by_player, start, played)


def _without_absent(blocks: list[Block], reading: Reading) -> list[Block]:
    """Without the names that have no score in any round."""
    rounds = [it for it in blocks if not it.label or it.label.kind == "round"]
    entries = [entry for block in rounds for entry in block.entries]
    present = {name_key(entry.name) for entry in entries if entry.text}
    absent = {name_key(e.name): e for e in reversed(entries) if name_key(e.name) not in present}
    for entry in reversed(absent.values()):
        reading.warnings.append(f"{quote(entry.name)} has no score, so it was left out")
    return [
        block._replace(entries=[it for it in block.entries if name_key(it.name) not in absent])
        for block in blocks
    ]


def _with_totals_labelled(shape: str, blocks: list[Block]) -> list[Block]:
    """A block with no label that equals the sums is a total, if a ruled line sets it apart."""
    blocks = [block for block in blocks if any(entry.text for entry in block.entries)]
    is_boxed = all(block.is_ruled for block in blocks[1:])  # every row has a border
    is_only_line = sum(block.is_ruled for block in blocks[1:]) == 1
    sums: dict[str, int] = {}
    labelled, rounds = [], 0
    for block in blocks:
        numbers = {name_key(it.name): read_number(it.text) for it in block.entries}
        is_last, is_apart = block is blocks[-1], block.is_ruled and not is_boxed
        if block.label is None and rounds > 1:
            is_sum = any(numbers.values()) and all(sums.get(k) == n for k, n in numbers.items())
            if is_sum and is_apart:
                block = block._replace(label=Label("total"))
            elif (is_sum and is_last) or _is_like_the_sums(block, sums):
                raise _round_or_totals(shape, block, "looks like the sum of those before it")
            elif is_last and is_apart and is_only_line:
                raise _round_or_totals(shape, block, "is under a line")
        if block.label is None or block.label.kind == "round":
            rounds += 1
            sums |= {key: sums.get(key, 0) + (number or 0) for key, number in numbers.items()}
        labelled.append(block)
    return labelled


def _is_like_the_sums(block: Block, sums: dict[str, int]) -> bool:
    """Allows brackets and one small adding error. Small sums match by chance, so never count."""
    pairs = [
        (read_number(it.text.strip("()")), sums.get(name_key(it.name), 0)) for it in block.entries
    ]
    errors = sorted(_MAX_SUM_ERROR + 1 if n is None else abs(n - total) for n, total in pairs)
    is_large = any(abs(total) >= _LARGE_SUM for _, total in pairs)
    return is_large and len(errors) > 1 and not errors[-2] and errors[-1] <= _MAX_SUM_ERROR


def _round_or_totals(shape: str, block: Block, why: str) -> LineError:
    return LineError(
        f"{'a column' if shape == 'down' else 'this row'} has no label and {why}, so it could be a "
        "round or the totals; label it Total, or number the rounds",
        block.entries[0].line,
    )


def _refuse_derived_scores(rounds: list[Block]) -> None:
    """A row such as `Best` or `Lead` follows from the players' scores in every round."""
    table = [[read_number(entry.text) for entry in block.entries] for block in rounds]
    rows = [
        row for each in table if len(row := [n for n in each if n is not None]) == len(table[0])
    ]
    for index, entry in enumerate(rounds[0].entries if len(table[0]) > 2 else ()):
        own, others = [row[index] for row in rows], [row[:index] + row[index + 1 :] for row in rows]
        formulas = (min, max, lambda row: max(row) - min(row))
        if len(set(own)) > 2 and any(own == [*map(formula, others)] for formula in formulas):
            raise LineError(
                f"{quote(entry.name)} looks worked out from the other scores; leave it out with "
                "--ignore, or name everyone with --players",
                entry.line,
            )


def _check_numbers(shape: str, rounds: list[Block], reading: Reading) -> None:
    due, seen = 1, set()
    for block in rounds:
        if shape == "across" and rounds[0].label and not block.label:
            raise LineError("this row has no label; number it, or label it Total", block.line)
        number = block.label.number if block.label and block.label.number is not None else due
        if block.label and number in seen:
            raise LineError(
                f"round {number} is repeated; renumber it, or give each game its own sheet",
                block.line,
            )
        if number != due:
            reading.warnings.append(f"line {block.line}: round {number} stands where {due} is due")
        seen.add(number)
        due = number + 1


def _refuse_running(rounds: list[Block], reading: Reading) -> None:
    """Refuse impossible scores whose differences are valid: they look like running totals."""
    family, rules = round_class(reading.rules), reading.rules
    low, high = family.score_bounds(rules)
    series: dict[str, list[int]] = {}
    impossible = None
    for entry in (entry for block in rounds for entry in block.entries):
        if (number := read_number(entry.text)) is not None:
            series.setdefault(name_key(entry.name), [family.starting_total(rules)]).append(number)
            impossible = impossible or (None if low <= number <= high else entry)
        elif entry.text and entry.text not in DASHES:
            return
    steps = (after - before for row in series.values() for before, after in pairwise(row))
    if impossible and (traits(rules).counts_down or all(low <= step <= high for step in steps)):
        what = "hand sizes" if traits(rules).counts_down else "running totals"
        raise LineError(
            f"no round scores {impossible.text}, so these look like {what}; give --running, or "
            "else --cells",
            impossible.line,
        )


def _in_seat_order(
    block: Block, number: int, players: dict[str, str], may_lack: bool
) -> list[Entry]:
    names = seats_of((entry.line, entry.name) for entry in block.entries)
    found = dict(zip(names, block.entries, strict=True))
    for key, entry in found.items():
        if key not in players:
            raise LineError(
                f"{quote(entry.name)} has no score in round 1, which has "
                f"{listed(map(printable, players.values()))}; {_SAT_OUT}, and --ignore leaves out "
                "what is no player",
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


def _read(entry: Entry, total: int, reading: Reading) -> ScoreOrLayout:
    """`total` is the player's before this round."""
    if not entry.text or entry.text in DASHES:
        return None
    try:
        read = _score_or_cards(entry.text, total, reading)
    except InvalidInput as error:
        raise LineError(error.message, entry.line) from None
    low, high = round_class(reading.rules).score_bounds(reading.rules)
    if isinstance(read, int) and not low <= read <= high:
        reading.warnings.append(
            f"line {entry.line} counts as a score of {read}, which no layout makes"
        )
    elif isinstance(read, list) and traits(reading.rules).counts_down and len(read) != total:
        size = counted(len(read), "card")
        reading.warnings.append(
            f"line {entry.line} counts as a layout of {size}, but that player's hand is {total}"
        )
    return read


def _score_or_cards(text: str, total: int, reading: Reading) -> int | list[str]:
    rules = reading.rules
    if (number := read_number(text)) is not None:
        # In the Trash family a lone 3 can be a card, and a signed one cannot.
        may_be_card = is_cards(text) and reading.cells != "scores" and not reading.running
        signed = f"{number - total * reading.running:+}"
        score = counted_score(rules, text if may_be_card else signed)
        return read_layout(rules, text) if score is None else score
    is_one_word = (
        not any(mark in text for mark in " \t/|") and text.count(",") + text.count(";") < 2
    )
    is_pair = len(text.split()) == 2 and "/" not in text and not is_cards(text)  # as in Ann 12
    if is_pair or (is_one_word and not (traits(rules).ranked_slots and is_cards(text))):
        raise InvalidInput(
            f"{quote(text)} is neither a whole score nor a layout; write 12, K 5 7 / K 3 9, "
            "or - for a round that was sat out"
        )
    return read_layout(rules, text)
