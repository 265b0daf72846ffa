"""`score_sheet`, which reads a score sheet and returns its scorecard.

Rows are first sorted into a `CellGroup` for each round, and for each set of written totals.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from attrs import evolve

from trashgolf._util.conversion import to_builtin
from trashgolf._util.lines import MIB, LineError, decode_lines, detect_encoding, read_all_bytes
from trashgolf._util.streams import Source
from trashgolf._util.wording import join_words, pluralize, printable, quote
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.errors import InvalidArgument
from trashgolf.realcards.names import checked_names_by_key, name_key
from trashgolf.realcards.scorecard import ScoreAccumulator, Scorecard
from trashgolf.realcards.sheets.cells import has_date, parse_number
from trashgolf.realcards.sheets.groups import (
    Arrangement,
    CellGroup,
    CellKind,
    NoScores,
    SheetOptions,
)
from trashgolf.realcards.sheets.headerless import read_headerless
from trashgolf.realcards.sheets.headers import find_header, is_label_only_row
from trashgolf.realcards.sheets.players_in_columns import read_players_in_columns
from trashgolf.realcards.sheets.players_in_rows import (
    name_and_score_rows,
    read_players_in_rows,
    read_row_per_score,
)
from trashgolf.realcards.sheets.rounds import add_rounds, rounds_and_totals
from trashgolf.realcards.sheets.rows import Row, rows_from_lines
from trashgolf.realcards.sheets.workbook import ZIP_MAGIC, read_workbook
from trashgolf.rules.options import OPTIONS
from trashgolf.rules.resolve import RulesLike, changed_options, layered_rules, layered_settings

_GRID_READERS = {
    "players_in_columns": read_players_in_columns,
    "players_in_rows": read_players_in_rows,
    "row_per_score": read_row_per_score,
}
_ARRANGEMENT_DESCRIPTIONS = {  # each is filled with the number of players, then of rounds
    "headerless": "{} on lines, {}",
    "players_in_columns": "{} across, {} down",
    "players_in_rows": "{} down, {} across",
    "row_per_score": "{} in a long table, {}",
}


def score_sheet(
    game: str,
    source: Source,
    *,
    rules: RulesLike = None,
    running: bool = False,
    cells: CellKind = None,
    players: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] | None = None,
    worksheet: str | None = None,
    encoding: str | None = None,
) -> Scorecard:
    """Score a game from a sheet's path, bytes or a binary file, or raise `InvalidInput`.

    The sheet is text or an .xlsx workbook: lines like `Ann=K 5 7 / K 3 9` or `Ann 12`, a grid with
    the players across or down, or a long table. One that could be read in two ways is refused, and
    the message names the option that settles it.

    Args:
        running: the numbers are running totals.
        cells: `scores` or `cards`, for what a row like `Ann,8,5,9,8,5,4` holds.
        players: only these are players; a list, or names separated by commas.
        ignore: the labels of rows or columns to leave out, in the same form.
        worksheet: the worksheet to read.
        encoding: the text's encoding, unless it is UTF-8, UTF-16 or Windows-1252.

    >>> tg.score_sheet("golf", b"Hole,Ann,Bob\\n1,12,-3\\n2,5,18").reading
    '2 players across, 2 rounds down'
    """
    if cells not in (None, "scores", "cards"):
        raise InvalidArgument(f'cells is "scores", "cards" or None, not {quote(cells)}')
    # What a layout looks like does not depend on the number of players.
    game_rules = layered_rules(game, MIN_PLAYERS, [rules])
    cell_kind = cells or ("scores" if running else None)
    options = SheetOptions(
        game_rules, bool(running), cell_kind, _name_keys(players), _name_keys(ignore)
    )
    make_scorecard = partial(_scorecard_from_rows, game, rules, options)
    data = read_all_bytes(source, "a score sheet", MIB)
    if data.startswith(ZIP_MAGIC):
        return _score_workbook(read_workbook(data, worksheet, options), make_scorecard)
    if worksheet is not None:
        raise InvalidArgument("only an .xlsx workbook has worksheets, and this sheet is text")
    text_encoding = encoding or detect_encoding(data)
    try:
        lines = decode_lines(data, text_encoding)
    except (LookupError, UnicodeError):
        raise InvalidArgument(
            f"{quote(text_encoding)} is no text encoding; cp1250 is one"
        ) from None
    is_windows_1252 = text_encoding == "Windows-1252" and not data.isascii()
    return make_scorecard([*rows_from_lines(lines)], ", in Windows-1252" if is_windows_1252 else "")


def _name_keys(names: str | Iterable[str] | None) -> frozenset[str]:
    name_list = names.split(",") if isinstance(names, str) else to_builtin([*(names or ())])
    return frozenset(key for name in name_list if (key := name_key(str(name))))


def _score_workbook(
    row_readers: dict[str, Callable[[], list[Row]]],
    make_scorecard: Callable[[list[Row], str], Scorecard],
) -> Scorecard:
    """Score the one worksheet that is a score sheet, or raise that worksheet's error."""
    results: dict[str, Scorecard | LineError] = {}
    for title, read_rows in row_readers.items():
        try:
            results[title] = make_scorecard(read_rows(), f", from the worksheet {quote(title)}")
        except LineError as error:
            results[title] = error
    candidates = {
        title: result for title, result in results.items() if not isinstance(result, NoScores)
    }
    candidates = {  # pass over any worksheet with only one player, if there are others
        title: result
        for title, result in candidates.items()
        if not isinstance(result, Scorecard) or len(result.players) > 1
    } or candidates
    first_result, *other_results = (
        candidates.values() or results.values() or [NoScores("the workbook has no scores")]
    )
    if any(other != first_result for other in other_results) and candidates:
        titles_text = join_words(map(quote, candidates))
        raise LineError(
            f"the worksheets {titles_text} could each be the score sheet; give --worksheet"
        )
    if isinstance(first_result, LineError):
        raise first_result
    return first_result


def _scorecard_from_rows(
    game_name: str, rules: RulesLike, base_options: SheetOptions, rows: list[Row], source_note: str
) -> Scorecard:
    options = evolve(base_options, warnings=[])
    for ignored_key in sorted(options.ignored_keys):
        if not any(ignored_key in name_key(row.text) for row in rows):
            options.warnings.append(
                f"--ignore names {quote(ignored_key)}, which is not in the sheet"
            )
    arrangement, groups = _read_groups(rows, options)
    rounds, written_totals = rounds_and_totals(arrangement, groups, options)
    name_by_key = checked_names_by_key((cell.line_number, cell.name) for cell in rounds[0].cells)
    if absent_keys := sorted(options.listed_player_keys - name_by_key.keys()):
        raise LineError(f"--players names {quote(absent_keys[0])}, who has no score in round 1")
    seat_count = max(len(name_by_key), MIN_PLAYERS)  # one player is scored as at a table of two
    accumulator = ScoreAccumulator(
        layered_rules(game_name, seat_count, [rules]), name_by_key.values(), options.warnings
    )
    add_rounds(accumulator, rounds, written_totals, options)
    played_count = len(accumulator.scores)
    planned_count = _planned_round_count(game_name, seat_count, rules)
    if planned_count and played_count > planned_count:
        options.warnings.append(
            f"line {rounds[planned_count].line_number}: the sheet has "
            f"{pluralize(played_count, 'round')}, but rounds={planned_count}; all were counted"
        )
    if len(name_by_key) == 1:
        options.warnings.append(
            f"line {rounds[0].cells[0].line_number}: the sheet has only one player, "
            f"{printable(accumulator.player_names[0])}; "
            "if there were more, give each their own name"
        )
    description = _ARRANGEMENT_DESCRIPTIONS[arrangement].format(
        pluralize(len(name_by_key), "player"), pluralize(len(rounds), "round")
    )
    is_over = played_count >= planned_count or accumulator.early_outcome() is not None
    if options.has_running_totals:
        description += ", in running totals"
    return accumulator.to_scorecard(description + source_note, is_over)


def _read_groups(rows: list[Row], options: SheetOptions) -> tuple[Arrangement, list[CellGroup]]:
    header_index, arrangement = find_header(rows) or (0, "headerless")
    if arrangement in _GRID_READERS and not (
        arrangement == "players_in_rows" and options.cell_kind == "cards"
    ):
        groups = _GRID_READERS[arrangement](rows[header_index:], options)
    elif arrangement == "one_round":
        label_rows = [row for row in rows[:header_index] if is_label_only_row(row)]
        arrangement, groups = read_headerless(
            label_rows + name_and_score_rows(rows[header_index:]), options
        )
    elif arrangement == "players_in_rows":
        # Its cells are cards, and its header only numbers the slots.
        arrangement, groups = read_headerless(rows[header_index + 1 :], options)
    else:
        arrangement, groups = read_headerless(rows[header_index:], options)
    _check_no_scores_above_header(rows[:header_index], groups, options)
    return arrangement, groups


def _check_no_scores_above_header(
    rows_above_header: Sequence[Row], groups: Sequence[CellGroup], options: SheetOptions
) -> None:
    """Refuse a row above the header that seems to hold scores."""
    name_keys = {name_key(cell.name) for group in groups[:2] for cell in group.cells}
    for row in filter(lambda row: row.cells, rows_above_header):
        first_cell = row.filled_cells[0]
        number_count = sum(parse_number(cell) is not None for cell in row.cells)
        starts_with_player = name_key(first_cell.strip(":")) in name_keys
        has_scores = number_count > 1 or (number_count and starts_with_player)
        if has_scores and not has_date(row.text) and not options.is_ignored(first_cell):
            advice = "move it below, or start it with #"
            raise LineError(
                f"{quote(row.text)} has scores, but is above the header; {advice}", row.line_number
            )


def _planned_round_count(game_name: str, seat_count: int, rules: RulesLike) -> int:
    """The `rounds` that the user or a preset set, or 0."""
    game_rules = layered_rules(game_name, seat_count, [rules])
    settings = dict(layered_settings(game_name, seat_count, [rules]))
    if settings.keys() >= OPTIONS[game_name].keys():
        # A rules object sets every option, even defaults.
        settings = dict(
            text.split("=", 1) for text in changed_options(game_name, seat_count, game_rules)
        )
    return game_rules.rounds if "rounds" in settings else 0
