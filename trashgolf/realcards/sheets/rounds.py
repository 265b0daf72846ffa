"""Checking a sheet's rounds and adding them up: who played, and which rounds count.

A `CellGroup` has the cells of one round, or of one set of written totals. Players are matched by
`name_key`, a normalised form of the name.
"""

from itertools import pairwise
from math import inf

from trashgolf._util.lines import LineError
from trashgolf._util.wording import join_words, pluralize, printable, quote
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import total_points
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import is_card_list, parse_layout, parse_score
from trashgolf.realcards.names import checked_names_by_key, name_key
from trashgolf.realcards.scorecard import ScoreAccumulator, ScoreOrLayout, score_items
from trashgolf.realcards.sheets.cells import DASHES, Label, parse_number
from trashgolf.realcards.sheets.groups import (
    Arrangement,
    CellGroup,
    NoScores,
    ScoreCell,
    SheetOptions,
)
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
    arrangement: Arrangement, groups: list[CellGroup], options: SheetOptions
) -> tuple[list[CellGroup], list[WrittenTotal]]:
    """Split and check the groups. The written totals may set `options.has_running_totals`."""
    if arrangement != "headerless":
        groups = _without_absent_players(groups, options)
    rounds, written_totals = split_totals(_label_unlabelled_totals(arrangement, groups))
    if not rounds:
        raise NoScores("the sheet has no scores; a line is like Ann=K 5 7 / K 3 9, or Ann=12")
    _check_round_numbers(arrangement, rounds, options)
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
    rounds: list[CellGroup],
    written_totals: list[WrittenTotal],
    options: SheetOptions,
) -> None:
    """Add the rounds that count, and check the written totals, which may include later rounds."""
    rules, totals_so_far = accumulator.rules, accumulator.totals
    name_by_key = {name_key(name): name for name in accumulator.player_names}
    starting_total = totals_so_far[0]
    scores_by_round: list[list[int]] = []
    for round_number, group in enumerate(rounds, 1):
        is_over = round_number > 1 and accumulator.early_outcome() is not None
        if is_over and traits(rules).counts_down:
            raise LineError(
                "the game was won in the round before this one", group.cells[0].line_number
            )
        cells = _in_seat_order(group, round_number, name_by_key, allow_blank=is_over)
        scores_or_layouts = [
            _read_cell(cell, total, options)
            for cell, total in zip(cells, totals_so_far, strict=True)
        ]
        if not is_over:
            accumulator.add_round(
                [cell.line_number for cell in cells],
                [cell.went_out for cell in cells],
                scores_or_layouts,
            )
        scores = [
            0 if score_or_layout is None else total_points(score_items(rules, score_or_layout))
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


def _without_absent_players(groups: list[CellGroup], options: SheetOptions) -> list[CellGroup]:
    """Remove the players who have no score in any round, with a warning for each."""
    rounds = [group for group in groups if not group.label or group.label.kind == "round"]
    cells = [cell for group in rounds for cell in group.cells]
    present_keys = {name_key(cell.name) for cell in cells if cell.text}
    absent_cells = {
        name_key(cell.name): cell
        for cell in reversed(cells)
        if name_key(cell.name) not in present_keys
    }
    for cell in reversed(absent_cells.values()):
        options.warnings.append(f"{quote(cell.name)} has no score, so it was left out")
    return [
        group._replace(
            cells=[cell for cell in group.cells if name_key(cell.name) not in absent_cells]
        )
        for group in groups
    ]


def _label_unlabelled_totals(arrangement: Arrangement, groups: list[CellGroup]) -> list[CellGroup]:
    """Label as a total each unlabelled group that equals the sums and is under a divider."""
    groups = [group for group in groups if any(cell.text for cell in group.cells)]
    # Dividers say nothing if every row has one, as a border.
    all_have_dividers = all(group.is_below_divider for group in groups[1:])
    has_one_divider = sum(group.is_below_divider for group in groups[1:]) == 1
    sum_by_key: dict[str, int] = {}
    labelled_groups, round_count = [], 0
    for group in groups:
        number_by_key = {name_key(cell.name): parse_number(cell.text) for cell in group.cells}
        is_last, is_set_apart = (
            group is groups[-1],
            group.is_below_divider and not all_have_dividers,
        )
        if group.label is None and round_count > 1:
            is_sum = any(number_by_key.values()) and all(
                sum_by_key.get(key) == number for key, number in number_by_key.items()
            )
            if is_sum and is_set_apart:
                group = group._replace(label=Label("total"))
            elif (is_sum and is_last) or _is_close_to_sums(group, sum_by_key):
                raise _ambiguous_group_error(
                    arrangement, group, "looks like the sum of those before it"
                )
            elif is_last and is_set_apart and has_one_divider:
                raise _ambiguous_group_error(arrangement, group, "is under a line")
        if group.label is None or group.label.kind == "round":
            round_count += 1
            sum_by_key |= {
                key: sum_by_key.get(key, 0) + (number or 0) for key, number in number_by_key.items()
            }
        labelled_groups.append(group)
    return labelled_groups


def _is_close_to_sums(group: CellGroup, sum_by_key: dict[str, int]) -> bool:
    """Whether the group equals the sums, apart from brackets and one small adding error."""
    pairs = [
        (parse_number(cell.text.strip("()")), sum_by_key.get(name_key(cell.name), 0))
        for cell in group.cells
    ]
    differences = sorted(
        _MAX_SUM_ERROR + 1 if number is None else abs(number - total) for number, total in pairs
    )
    is_large = any(abs(total) >= _LARGE_SUM for _, total in pairs)
    are_others_exact = len(differences) > 1 and differences[-2] == 0  # all but the largest error
    return is_large and are_others_exact and differences[-1] <= _MAX_SUM_ERROR


def _ambiguous_group_error(arrangement: Arrangement, group: CellGroup, reason: str) -> LineError:
    subject = "a column" if arrangement == "players_in_rows" else "this row"
    return LineError(
        f"{subject} has no label and {reason}, so it could be a round or the totals; label it "
        "Total, or number the rounds",
        group.cells[0].line_number,
    )


def _refuse_derived_scores(rounds: list[CellGroup]) -> None:
    """Refuse a "player" such as `Best` or `Lead`, whose scores are computed from the others'."""
    numbers_by_round = [[parse_number(cell.text) for cell in group.cells] for group in rounds]
    player_count = len(numbers_by_round[0])
    if player_count <= 2:
        return
    known_by_round = ([n for n in numbers if n is not None] for numbers in numbers_by_round)
    complete_rounds = [numbers for numbers in known_by_round if len(numbers) == player_count]
    for index, cell in enumerate(rounds[0].cells):
        scores = [numbers[index] for numbers in complete_rounds]
        other_scores = [numbers[:index] + numbers[index + 1 :] for numbers in complete_rounds]
        formulas = (min, max, lambda numbers: max(numbers) - min(numbers))
        if len(set(scores)) > 2 and any(
            scores == [*map(formula, other_scores)] for formula in formulas
        ):
            raise LineError(
                f"{quote(cell.name)} looks worked out from the other scores; leave it out with "
                "--ignore, or name everyone with --players",
                cell.line_number,
            )


def _check_round_numbers(
    arrangement: Arrangement, rounds: list[CellGroup], options: SheetOptions
) -> None:
    expected_number, seen_numbers = 1, set()
    for group in rounds:
        if arrangement == "players_in_columns" and rounds[0].label and not group.label:
            raise LineError(
                "this row has no label; number it, or label it Total", group.line_number
            )
        number = (
            group.label.number
            if group.label and group.label.number is not None
            else expected_number
        )
        if group.label and number in seen_numbers:
            raise LineError(
                f"round {number} is repeated; renumber it, or give each game its own sheet",
                group.line_number,
            )
        if number != expected_number:
            options.warnings.append(
                f"line {group.line_number}: round {number} stands where {expected_number} is due"
            )
        seen_numbers.add(number)
        expected_number = number + 1


def _refuse_running_totals(rounds: list[CellGroup], options: SheetOptions) -> None:
    """Refuse impossible scores whose differences are valid: they look like running totals."""
    rules = options.rules
    starting_total = round_class(rules).starting_total(rules)
    low, high = _score_bounds(rules)
    numbers_by_key: dict[str, list[int]] = {}
    impossible_cell = None
    for cell in (cell for group in rounds for cell in group.cells):
        if (number := parse_number(cell.text)) is not None:
            numbers_by_key.setdefault(name_key(cell.name), [starting_total]).append(number)
            if impossible_cell is None and not low <= number <= high:
                impossible_cell = cell
        elif cell.text and cell.text not in DASHES:
            return
    differences = (
        after - before for numbers in numbers_by_key.values() for before, after in pairwise(numbers)
    )
    if impossible_cell and (
        traits(rules).counts_down or all(low <= difference <= high for difference in differences)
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
    group: CellGroup, default_round_number: int, name_by_key: dict[str, str], allow_blank: bool
) -> list[ScoreCell]:
    keys = checked_names_by_key((cell.line_number, cell.name) for cell in group.cells)
    cell_by_key = dict(zip(keys, group.cells, strict=True))
    for key, cell in cell_by_key.items():
        if key not in name_by_key:
            raise LineError(
                f"{quote(cell.name)} has no score in round 1, which has "
                f"{join_words(map(printable, name_by_key.values()))}; {_SAT_OUT_ADVICE}, "
                "and --ignore leaves out what is no player",
                cell.line_number,
            )
    last_line_number = group.cells[-1].line_number
    cells = [
        cell_by_key.get(key) or ScoreCell(last_line_number, name, "")
        for key, name in name_by_key.items()
    ]
    if not allow_blank and (blank_cell := next((cell for cell in cells if not cell.text), None)):
        round_number = group.label.number if group.label else default_round_number
        raise LineError(
            f"{printable(blank_cell.name)} has no score in round {round_number}; {_SAT_OUT_ADVICE}",
            blank_cell.line_number,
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
    if (number := parse_number(text)) is not None:
        # In Trash, `3` could be a card or a score. With a sign, `+3`, it is read as a score.
        may_be_card = (
            is_card_list(text) and options.cell_kind != "scores" and not options.has_running_totals
        )
        round_score = number - previous_total if options.has_running_totals else number
        score = parse_score(rules, text if may_be_card else f"{round_score:+}")
        return parse_layout(rules, text) if score is None else score
    is_one_word = (
        not any(separator in text for separator in " \t/|")
        and text.count(",") + text.count(";") < 2
    )
    is_name_and_score = len(text.split()) == 2 and "/" not in text and not is_card_list(text)
    if is_name_and_score or (
        is_one_word and not (traits(rules).has_ranked_slots and is_card_list(text))
    ):
        raise InvalidInput(
            f"{quote(text)} is neither a whole score nor a layout; write 12, K 5 7 / K 3 9, "
            "or - for a round that was sat out"
        )
    return parse_layout(rules, text)
