"""Checking a sheet's rounds and adding them up: who played, and which rounds count.

A `Block` has the cells of one round, or of one set of written totals. A sheet's `shape` is how it
is arranged, such as `players_in_columns`. A key is a normalised name. In `traits(rules)`,
`ranked_slots` means Trash or Garbage, and `counts_down` that a total is a shrinking layout's size.
"""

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
from trashgolf.realcards.sheets.blocks import Block, NoScores, ScoreCell, Shape, SheetOptions
from trashgolf.realcards.sheets.cells import DASHES, Label, read_number
from trashgolf.realcards.sheets.totals import (
    WrittenTotal,
    infer_score_style,
    split_totals,
    total_warnings,
)
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules

_MAX_SUM_ERROR = 2  # how wrong a sum that was added by hand may be
_LARGE_SUM = 15  # smaller sums can match a round's scores by chance
_SAT_OUT_ADVICE = "a - marks a round that was sat out"


def rounds_and_totals(
    shape: Shape, blocks: list[Block], options: SheetOptions
) -> tuple[list[Block], list[WrittenTotal]]:
    """Split and check the blocks. The written totals may set `options.has_running_totals`."""
    if shape != "headerless":
        blocks = _without_absent_players(blocks, options)
    rounds, written_totals = split_totals(_label_unlabelled_totals(shape, blocks))
    if not rounds:
        raise NoScores("the sheet has no scores; a line is like Ann=K 5 7 / K 3 9, or Ann=12")
    _check_round_numbers(shape, rounds, options)
    if not options.listed_player_keys:
        _refuse_derived_scores(rounds)
    score_style = None if options.has_running_totals else infer_score_style(rounds, written_totals)
    if score_style == "running":
        options.has_running_totals = True
        options.warnings.append(
            f"line {written_totals[-1].cell.line_number}: the totals equal the last round and "
            "not the sums, so the numbers were read as running totals, as with --running"
        )
    elif not score_style and not options.has_running_totals and not options.cell_kind:
        _refuse_running_totals(rounds, options)
    return rounds, written_totals


def add_rounds(
    accumulator: ScoreAccumulator,
    rounds: list[Block],
    written_totals: list[WrittenTotal],
    options: SheetOptions,
) -> None:
    """Add the rounds that count, and check the written totals, which may include later rounds."""
    rules, totals_so_far = accumulator.rules, accumulator.totals
    name_by_key = {name_key(name): name for name in accumulator.players}
    starting_total = totals_so_far[0]
    scores_by_round: list[list[int]] = []
    for round_number, block in enumerate(rounds, 1):
        is_over = round_number > 1 and accumulator.early_outcome() is not None
        if is_over and traits(rules).counts_down:
            raise LineError(
                "the game was won in the round before this one", block.cells[0].line_number
            )
        cells = _in_seat_order(block, round_number, name_by_key, allow_blank=is_over)
        scores_or_layouts = [
            _read_cell(cell, total, options)
            for cell, total in zip(cells, totals_so_far, strict=True)
        ]
        if not is_over:
            accumulator.add(
                [cell.line_number for cell in cells],
                [cell.went_out for cell in cells],
                scores_or_layouts,
            )
        scores = [
            0 if score_or_layout is None else total_of(score_items(rules, score_or_layout))
            for score_or_layout in scores_or_layouts
        ]
        scores_by_round.append(
            scores if is_over else [score or 0 for score in accumulator.scores[-1]]
        )
        totals_so_far = [
            total + score for total, score in zip(totals_so_far, scores_by_round[-1], strict=True)
        ]
    if (played_count := len(accumulator.scores)) < len(rounds):
        options.warnings.append(
            f"line {rounds[played_count].cells[0].line_number}: the target was reached in round "
            f"{played_count}, so the {pluralize(len(rounds) - played_count, 'round')} after it "
            "did not count"
        )
    scores_by_player = dict(
        zip(name_by_key, map(list, zip(*scores_by_round, strict=True)), strict=True)
    )
    options.warnings += total_warnings(
        written_totals, scores_by_player, starting_total, played_count
    )


def _without_absent_players(blocks: list[Block], options: SheetOptions) -> list[Block]:
    """Remove the players who have no score in any round, with a warning for each."""
    rounds = [block for block in blocks if not block.label or block.label.kind == "round"]
    cells = [cell for block in rounds for cell in block.cells]
    present_keys = {name_key(cell.name) for cell in cells if cell.text}
    absent_cells = {
        name_key(cell.name): cell
        for cell in reversed(cells)
        if name_key(cell.name) not in present_keys
    }
    for cell in reversed(absent_cells.values()):
        options.warnings.append(f"{quote(cell.name)} has no score, so it was left out")
    return [
        block._replace(
            cells=[cell for cell in block.cells if name_key(cell.name) not in absent_cells]
        )
        for block in blocks
    ]


def _label_unlabelled_totals(shape: Shape, blocks: list[Block]) -> list[Block]:
    """Label as a total each unlabelled block that equals the sums and is under a divider."""
    blocks = [block for block in blocks if any(cell.text for cell in block.cells)]
    all_have_dividers = all(block.below_divider for block in blocks[1:])  # every row has a border
    has_one_divider = sum(block.below_divider for block in blocks[1:]) == 1
    sums: dict[str, int] = {}
    labelled_blocks, round_count = [], 0
    for block in blocks:
        number_by_key = {name_key(cell.name): read_number(cell.text) for cell in block.cells}
        is_last, is_set_apart = block is blocks[-1], block.below_divider and not all_have_dividers
        if block.label is None and round_count > 1:
            is_sum = any(number_by_key.values()) and all(
                sums.get(key) == number for key, number in number_by_key.items()
            )
            if is_sum and is_set_apart:
                block = block._replace(label=Label("total"))
            elif (is_sum and is_last) or _is_close_to_sums(block, sums):
                raise _ambiguous_block_error(shape, block, "looks like the sum of those before it")
            elif is_last and is_set_apart and has_one_divider:
                raise _ambiguous_block_error(shape, block, "is under a line")
        if block.label is None or block.label.kind == "round":
            round_count += 1
            sums |= {key: sums.get(key, 0) + (number or 0) for key, number in number_by_key.items()}
        labelled_blocks.append(block)
    return labelled_blocks


def _is_close_to_sums(block: Block, sums: dict[str, int]) -> bool:
    """Whether the block equals the sums, apart from brackets and one small adding error."""
    pairs = [
        (read_number(cell.text.strip("()")), sums.get(name_key(cell.name), 0))
        for cell in block.cells
    ]
    errors = sorted(
        _MAX_SUM_ERROR + 1 if number is None else abs(number - total) for number, total in pairs
    )
    is_large = any(abs(total) >= _LARGE_SUM for _, total in pairs)
    are_others_exact = len(errors) > 1 and errors[-2] == 0  # all but the largest error
    return is_large and are_others_exact and errors[-1] <= _MAX_SUM_ERROR


def _ambiguous_block_error(shape: Shape, block: Block, reason: str) -> LineError:
    subject = "a column" if shape == "players_in_rows" else "this row"
    return LineError(
        f"{subject} has no label and {reason}, so it could be a round or the totals; label it "
        "Total, or number the rounds",
        block.cells[0].line_number,
    )


def _refuse_derived_scores(rounds: list[Block]) -> None:
    """Refuse a "player" such as `Best` or `Lead`, whose scores are computed from the others'."""
    numbers_by_round = [[read_number(cell.text) for cell in block.cells] for block in rounds]
    player_count = len(numbers_by_round[0])
    if player_count <= 2:
        return
    known_by_round = ([n for n in numbers if n is not None] for numbers in numbers_by_round)
    complete_rounds = [numbers for numbers in known_by_round if len(numbers) == player_count]
    for index, cell in enumerate(rounds[0].cells):
        scores = [numbers[index] for numbers in complete_rounds]
        others = [numbers[:index] + numbers[index + 1 :] for numbers in complete_rounds]
        formulas = (min, max, lambda numbers: max(numbers) - min(numbers))
        if len(set(scores)) > 2 and any(scores == [*map(formula, others)] for formula in formulas):
            raise LineError(
                f"{quote(cell.name)} looks worked out from the other scores; leave it out with "
                "--ignore, or name everyone with --players",
                cell.line_number,
            )


def _check_round_numbers(shape: Shape, rounds: list[Block], options: SheetOptions) -> None:
    expected, seen_numbers = 1, set()
    for block in rounds:
        if shape == "players_in_columns" and rounds[0].label and not block.label:
            raise LineError(
                "this row has no label; number it, or label it Total", block.line_number
            )
        number = block.label.number if block.label and block.label.number is not None else expected
        if block.label and number in seen_numbers:
            raise LineError(
                f"round {number} is repeated; renumber it, or give each game its own sheet",
                block.line_number,
            )
        if number != expected:
            options.warnings.append(
                f"line {block.line_number}: round {number} stands where {expected} is due"
            )
        seen_numbers.add(number)
        expected = number + 1


def _refuse_running_totals(rounds: list[Block], options: SheetOptions) -> None:
    """Refuse impossible scores whose differences are valid: they look like running totals."""
    rules = options.rules
    starting_total = round_class(rules).starting_total(rules)
    low, high = _score_bounds(rules)
    numbers_by_key: dict[str, list[int]] = {}
    impossible_cell = None
    for cell in (cell for block in rounds for cell in block.cells):
        if (number := read_number(cell.text)) is not None:
            numbers_by_key.setdefault(name_key(cell.name), [starting_total]).append(number)
            if impossible_cell is None and not low <= number <= high:
                impossible_cell = cell
        elif cell.text and cell.text not in DASHES:
            return
    differences = (
        after - before for numbers in numbers_by_key.values() for before, after in pairwise(numbers)
    )
    if impossible_cell and (
        traits(rules).counts_down or all(low <= step <= high for step in differences)
    ):
        description = "hand sizes" if traits(rules).counts_down else "running totals"
        raise LineError(
            f"no round scores {impossible_cell.text}, so these look like {description}; "
            "give --running, or else --cells",
            impossible_cell.line_number,
        )


def _score_bounds(rules: AnyRules) -> tuple[float, float]:
    if traits(rules).changes_scores:
        return -inf, inf
    return round_class(rules).score_bounds(rules)


def _in_seat_order(
    block: Block, default_round_number: int, name_by_key: dict[str, str], allow_blank: bool
) -> list[ScoreCell]:
    keys = players_by_key((cell.line_number, cell.name) for cell in block.cells)
    cell_by_key = dict(zip(keys, block.cells, strict=True))
    for key, cell in cell_by_key.items():
        if key not in name_by_key:
            raise LineError(
                f"{quote(cell.name)} has no score in round 1, which has "
                f"{join_words(map(printable, name_by_key.values()))}; {_SAT_OUT_ADVICE}, "
                "and --ignore leaves out what is no player",
                cell.line_number,
            )
    last_line_number = block.cells[-1].line_number
    cells = [
        cell_by_key.get(key) or ScoreCell(last_line_number, name, "")
        for key, name in name_by_key.items()
    ]
    if not allow_blank and (blank := next((cell for cell in cells if not cell.text), None)):
        round_number = block.label.number if block.label else default_round_number
        raise LineError(
            f"{printable(blank.name)} has no score in round {round_number}; {_SAT_OUT_ADVICE}",
            blank.line_number,
        )
    return cells


def _read_cell(cell: ScoreCell, previous_total: int, options: SheetOptions) -> ScoreOrLayout:
    """Read a cell, and warn if it is impossible."""
    if not cell.text or cell.text in DASHES:
        return None
    try:
        score_or_layout = _parse_score_or_cards(cell.text, previous_total, options)
    except InvalidInput as error:
        raise LineError(error.message, cell.line_number) from None
    low, high = _score_bounds(options.rules)
    if isinstance(score_or_layout, int) and not low <= score_or_layout <= high:
        options.warnings.append(
            f"line {cell.line_number} counts as a score of {score_or_layout}, which no layout makes"
        )
    elif (
        isinstance(score_or_layout, list)
        and traits(options.rules).counts_down
        and len(score_or_layout) != previous_total
    ):
        size_text = pluralize(len(score_or_layout), "card")
        options.warnings.append(
            f"line {cell.line_number} counts as a layout of {size_text}, but that player's hand "
            f"is {previous_total}"
        )
    return score_or_layout


def _parse_score_or_cards(text: str, previous_total: int, options: SheetOptions) -> int | list[str]:
    rules = options.rules
    if (number := read_number(text)) is not None:
        # In Trash, `3` could be a card or a score. With a sign, `+3`, it is read as a score.
        may_be_card = (
            is_cards(text) and options.cell_kind != "scores" and not options.has_running_totals
        )
        round_score = number - previous_total if options.has_running_totals else number
        score = read_score(rules, text if may_be_card else f"{round_score:+}")
        return read_layout(rules, text) if score is None else score
    is_one_word = (
        not any(separator in text for separator in " \t/|")
        and text.count(",") + text.count(";") < 2
    )
    is_name_and_score = len(text.split()) == 2 and "/" not in text and not is_cards(text)
    if is_name_and_score or (is_one_word and not (traits(rules).ranked_slots and is_cards(text))):
        raise InvalidInput(
            f"{quote(text)} is neither a whole score nor a layout; write 12, K 5 7 / K 3 9, "
            "or - for a round that was sat out"
        )
    return read_layout(rules, text)
