"""Checking a sheet's rounds and adding them up: who played, and which rounds count."""

from itertools import pairwise
from math import inf

from trashgolf._util.lines import LineError
from trashgolf._util.wording import join_words, pluralize, printable, quote
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import total_of
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import is_cards, read_layout, read_score
from trashgolf.realcards.names import name_key, players_by_key
from trashgolf.realcards.scorecard import ScoreAccumulator, ScoreOrLayout, score_items
from trashgolf.realcards.sheets.cells import DASHES, Label, read_number
from trashgolf.realcards.sheets.labelled import Block, NoScores, SheetEntry, SheetOptions
from trashgolf.realcards.sheets.totals import Total, infer_number_kind, split_totals, total_warnings
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules

_MAX_SUM_ERROR = 2  # how far out a sum that was added by hand may be
_LARGE_SUM = 15  # smaller sums can match a round's scores by chance
_SAT_OUT_ADVICE = "a - marks a round that was sat out"


def rounds_and_totals(
    shape: str, blocks: list[Block], options: SheetOptions
) -> tuple[list[Block], list[Total]]:
    """Split and check the blocks. Sets `options.running` if the totals show that it applies."""
    if shape != "lines":
        blocks = _without_absent_players(blocks, options)
    rounds, totals = split_totals(_with_totals_labelled(shape, blocks))
    if not rounds:
        raise NoScores("the sheet has no scores; a line is like Ann=K 5 7 / K 3 9, or Ann=12")
    _check_round_numbers(shape, rounds, options)
    if not options.players:
        _refuse_derived_scores(rounds)
    number_kind = None if options.running else infer_number_kind(rounds, totals)
    if number_kind == "running":
        options.running = True
        options.warnings.append(
            f"line {totals[-1].entry.line}: the totals equal the last round and not the sums, so "
            "the numbers were read as running totals, as with --running"
        )
    elif not number_kind and not options.running and not options.cells:
        _refuse_running_totals(rounds, options)
    return rounds, totals


def add_up(
    accumulator: ScoreAccumulator, rounds: list[Block], totals: list[Total], options: SheetOptions
) -> None:
    """Add the rounds that count, and check the written totals, which may include later rounds."""
    rules, running_totals = accumulator.rules, accumulator.totals
    players = {name_key(name): name for name in accumulator.players}
    starting_total = running_totals[0]
    rows: list[list[int]] = []
    for number, block in enumerate(rounds, 1):
        is_over = number > 1 and accumulator.outcome() is not None
        if is_over and traits(rules).counts_down:
            raise LineError("the game was won in the round before this one", block.entries[0].line)
        entries = _in_seat_order(block, number, players, allow_missing=is_over)
        results = [
            _read_entry(*pair, options) for pair in zip(entries, running_totals, strict=True)
        ]
        if not is_over:
            accumulator.add([(entry.line, entry.went_out) for entry in entries], results)
        scores = [
            0 if result is None else total_of(score_items(rules, result)) for result in results
        ]
        rows.append(scores if is_over else [score or 0 for score in accumulator.scores[-1]])
        running_totals = [
            total + score for total, score in zip(running_totals, rows[-1], strict=True)
        ]
    if (played_rounds := len(accumulator.scores)) < len(rounds):
        options.warnings.append(
            f"line {rounds[played_rounds].entries[0].line}: the target was reached in round "
            f"{played_rounds}, so the {pluralize(len(rounds) - played_rounds, 'round')} after it "
            "did not count"
        )
    scores_by_player = dict(zip(players, map(list, zip(*rows, strict=True)), strict=True))
    options.warnings += total_warnings(totals, scores_by_player, starting_total, played_rounds)


def _without_absent_players(blocks: list[Block], options: SheetOptions) -> list[Block]:
    """Remove the players who have no score in any round, with a warning for each."""
    rounds = [block for block in blocks if not block.label or block.label.kind == "round"]
    entries = [entry for block in rounds for entry in block.entries]
    present_keys = {name_key(entry.name) for entry in entries if entry.text}
    absent_entries = {
        name_key(entry.name): entry
        for entry in reversed(entries)
        if name_key(entry.name) not in present_keys
    }
    for entry in reversed(absent_entries.values()):
        options.warnings.append(f"{quote(entry.name)} has no score, so it was left out")
    return [
        block._replace(
            entries=[entry for entry in block.entries if name_key(entry.name) not in absent_entries]
        )
        for block in blocks
    ]


def _with_totals_labelled(shape: str, blocks: list[Block]) -> list[Block]:
    """Label as a total each unlabelled block that equals the sums and is under a divider."""
    blocks = [block for block in blocks if any(entry.text for entry in block.entries)]
    all_have_dividers = all(block.has_divider for block in blocks[1:])  # every row has a border
    has_one_divider = sum(block.has_divider for block in blocks[1:]) == 1
    sums: dict[str, int] = {}
    labelled_blocks, round_count = [], 0
    for block in blocks:
        numbers = {name_key(entry.name): read_number(entry.text) for entry in block.entries}
        is_last, is_set_apart = block is blocks[-1], block.has_divider and not all_have_dividers
        if block.label is None and round_count > 1:
            is_sum = any(numbers.values()) and all(sums.get(k) == n for k, n in numbers.items())
            if is_sum and is_set_apart:
                block = block._replace(label=Label("total"))
            elif (is_sum and is_last) or _is_close_to_sums(block, sums):
                raise _ambiguous_block_error(shape, block, "looks like the sum of those before it")
            elif is_last and is_set_apart and has_one_divider:
                raise _ambiguous_block_error(shape, block, "is under a line")
        if block.label is None or block.label.kind == "round":
            round_count += 1
            sums |= {key: sums.get(key, 0) + (number or 0) for key, number in numbers.items()}
        labelled_blocks.append(block)
    return labelled_blocks


def _is_close_to_sums(block: Block, sums: dict[str, int]) -> bool:
    """Whether the block equals the sums, apart from brackets and one small adding error."""
    pairs = [
        (read_number(entry.text.strip("()")), sums.get(name_key(entry.name), 0))
        for entry in block.entries
    ]
    errors = sorted(_MAX_SUM_ERROR + 1 if n is None else abs(n - total) for n, total in pairs)
    is_large = any(abs(total) >= _LARGE_SUM for _, total in pairs)
    return is_large and len(errors) > 1 and not errors[-2] and errors[-1] <= _MAX_SUM_ERROR


def _ambiguous_block_error(shape: str, block: Block, reason: str) -> LineError:
    return LineError(
        f"{'a column' if shape == 'down' else 'this row'} has no label and {reason}, so it could "
        "be a round or the totals; label it Total, or number the rounds",
        block.entries[0].line,
    )


def _refuse_derived_scores(rounds: list[Block]) -> None:
    """Refuse a "player" such as `Best` or `Lead`, whose scores are computed from the others'."""
    table = [[read_number(entry.text) for entry in block.entries] for block in rounds]
    complete_rows = [
        row
        for numbers in table
        if len(row := [n for n in numbers if n is not None]) == len(table[0])
    ]
    for index, entry in enumerate(rounds[0].entries if len(table[0]) > 2 else ()):
        scores = [row[index] for row in complete_rows]
        others = [row[:index] + row[index + 1 :] for row in complete_rows]
        formulas = (min, max, lambda row: max(row) - min(row))
        if len(set(scores)) > 2 and any(scores == [*map(formula, others)] for formula in formulas):
            raise LineError(
                f"{quote(entry.name)} looks worked out from the other scores; leave it out with "
                "--ignore, or name everyone with --players",
                entry.line,
            )


def _check_round_numbers(shape: str, rounds: list[Block], options: SheetOptions) -> None:
    expected, seen_numbers = 1, set()
    for block in rounds:
        if shape == "across" and rounds[0].label and not block.label:
            raise LineError("this row has no label; number it, or label it Total", block.line)
        number = block.label.number if block.label and block.label.number is not None else expected
        if block.label and number in seen_numbers:
            raise LineError(
                f"round {number} is repeated; renumber it, or give each game its own sheet",
                block.line,
            )
        if number != expected:
            options.warnings.append(
                f"line {block.line}: round {number} stands where {expected} is due"
            )
        seen_numbers.add(number)
        expected = number + 1


def _refuse_running_totals(rounds: list[Block], options: SheetOptions) -> None:
    """Refuse impossible scores whose differences are valid: they look like running totals."""
    round_type, rules = round_class(options.rules), options.rules
    low, high = _score_bounds(rules)
    series: dict[str, list[int]] = {}
    impossible_entry = None
    for entry in (entry for block in rounds for entry in block.entries):
        if (number := read_number(entry.text)) is not None:
            series.setdefault(name_key(entry.name), [round_type.starting_total(rules)]).append(
                number
            )
            impossible_entry = impossible_entry or (None if low <= number <= high else entry)
        elif entry.text and entry.text not in DASHES:
            return
    differences = (after - before for row in series.values() for before, after in pairwise(row))
    if impossible_entry and (
        traits(rules).counts_down or all(low <= step <= high for step in differences)
    ):
        description = "hand sizes" if traits(rules).counts_down else "running totals"
        raise LineError(
            f"no round scores {impossible_entry.text}, so these look like {description}; "
            "give --running, or else --cells",
            impossible_entry.line,
        )


def _score_bounds(rules: AnyRules) -> tuple[float, float]:
    if traits(rules).changes_scores:
        return -inf, inf
    return round_class(rules).score_bounds(rules)


def _in_seat_order(
    block: Block, number: int, players: dict[str, str], allow_missing: bool
) -> list[SheetEntry]:
    names = players_by_key((entry.line, entry.name) for entry in block.entries)
    by_key = dict(zip(names, block.entries, strict=True))
    for key, entry in by_key.items():
        if key not in players:
            raise LineError(
                f"{quote(entry.name)} has no score in round 1, which has "
                f"{join_words(map(printable, players.values()))}; {_SAT_OUT_ADVICE}, "
                "and --ignore leaves out what is no player",
                entry.line,
            )
    last_line = block.entries[-1].line
    entries = [by_key.get(key) or SheetEntry(last_line, name, "") for key, name in players.items()]
    if not allow_missing and (blank := next((entry for entry in entries if not entry.text), None)):
        round_number = block.label.number if block.label else number
        raise LineError(
            f"{printable(blank.name)} has no score in round {round_number}; {_SAT_OUT_ADVICE}",
            blank.line,
        )
    return entries


def _read_entry(entry: SheetEntry, total: int, options: SheetOptions) -> ScoreOrLayout:
    """Read an entry, and warn if it is impossible. `total` is the player's before this round."""
    if not entry.text or entry.text in DASHES:
        return None
    try:
        result = _score_or_cards(entry.text, total, options)
    except InvalidInput as error:
        raise LineError(error.message, entry.line) from None
    low, high = _score_bounds(options.rules)
    if isinstance(result, int) and not low <= result <= high:
        options.warnings.append(
            f"line {entry.line} counts as a score of {result}, which no layout makes"
        )
    elif isinstance(result, list) and traits(options.rules).counts_down and len(result) != total:
        size = pluralize(len(result), "card")
        options.warnings.append(
            f"line {entry.line} counts as a layout of {size}, but that player's hand is {total}"
        )
    return result


def _score_or_cards(text: str, total: int, options: SheetOptions) -> int | list[str]:
    rules = options.rules
    if (number := read_number(text)) is not None:
        # In the Trash family a lone 3 can be a card, and a signed one cannot.
        may_be_card = is_cards(text) and options.cells != "scores" and not options.running
        signed = f"{number - total * options.running:+}"
        score = read_score(rules, text if may_be_card else signed)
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
