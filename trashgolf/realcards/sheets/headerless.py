"""Reading sheets with no header: a line for each score, or a row of scores for each player.

The scores are returned as blocks. A `Block` has the cells of one round, or of one set of totals.
A player's `values` are the scores or cards that follow their name on a line.
`counts_down` marks the rules in which layouts shrink, and so vary in size.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, repeat

from trashgolf._util.lines import LineError
from trashgolf._util.wording import quote
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import is_cards
from trashgolf.realcards.names import default_name, name_key
from trashgolf.realcards.sheets.blocks import (
    Block,
    ScoreCell,
    Shape,
    SheetOptions,
    check_unique_names,
    no_names_error,
    to_score_cell,
)
from trashgolf.realcards.sheets.cells import (
    DASHES,
    MONTH,
    Label,
    has_date,
    is_round_sequence,
    is_score_or_cards,
    may_be_score,
    read_number,
    total_label,
)
from trashgolf.realcards.sheets.parsed_line import ParsedLine, PlayerScores, is_layout, parse_line
from trashgolf.realcards.sheets.rows import SPACE, Row
from trashgolf.rules.families import traits

_TITLE_WORD = re.compile(
    r"\b(?:golf|trash|garbage|games?|night|evening|week|table|sheet|scores?|results?|players|date"
    r"|time|place|where|when|holes|rounds|cards)\b",
    re.IGNORECASE,
)
_NAME_WITH_A_NUMBER = re.compile(r"[^\W\d]+[0-9]{4}|(?:player|team|seat) [0-9]+", re.IGNORECASE)
_DAY_OF_MONTH = re.compile(rf"(?:.* )?(?:{MONTH}|[a-z]{{3,6}}day),? [0-3]?[0-9]", re.IGNORECASE)


def read_headerless(rows: list[Row], options: SheetOptions) -> tuple[Shape, list[Block]]:
    """Return the sheet's shape, which is `headerless` or `players_in_rows`, and its blocks."""
    star_flags = [row.text.startswith("* ") for row in rows if row.text[-1:].isdigit()]
    # A leading * marks who went out, unless most lines have one; then it is a bullet.
    star_count, line_count = sum(star_flags), len(star_flags)
    has_bullets = 2 * star_count > line_count + 1 or (line_count > 1 and star_count == line_count)
    lines = []
    for row in rows:
        try:
            lines.append(parse_line(row, options, bullet="* " if has_bullets else ""))
        except InvalidInput as error:
            raise LineError(error.message, row.line_number) from None
    lines = [*_without_non_players(_without_titles(lines, options), options)]
    multi_value_rows = [
        (parsed.row, player)
        for parsed in lines
        for player in parsed.players
        if len(player.values) > 1
    ]
    # A dash after every name is punctuation. If only some have one, they sat out round 1.
    dash_is_punctuation = all(player.starts_with_dash for _, player in multi_value_rows)
    if dash_is_punctuation:
        multi_value_rows = [
            (row, player) for row, player in multi_value_rows if len(player.values) > 2
        ]
    if multi_value_rows and _values_are_round_scores(multi_value_rows, lines, options):
        return "players_in_rows", _blocks_by_column(lines, dash_is_punctuation, options)
    return "headerless", _blocks_by_line(lines)


def _without_titles(lines: list[ParsedLine], options: SheetOptions) -> list[ParsedLine]:
    """The lines without the titles at the top."""
    name_counts = Counter(
        name_key(player.name or "") for parsed in lines for player in parsed.players
    )
    has_repeated_names = any(name and count > 1 for name, count in name_counts.items())
    for index, (row, label, players) in enumerate(lines):
        name = (players[0].name or "") if players else ""
        is_player = name and (name_counts[name_key(name)] > 1 or options.is_listed_player(name))
        if (label or is_player) and not has_date(row.text):
            return lines[index:]
        if any(
            other.name and other.values and name_counts[name_key(other.name)] > 1
            for other in players[1:]
        ):
            return lines[index:]  # whatever it starts with, it has the players' scores
        line_below = lines[index + 1] if index + 1 < len(lines) else None
        if players and not _is_title(row, players[0], line_below, has_repeated_names, options):
            return lines[index:]
    return lines  # if every line looks like a title, they are probably mistyped scores


def _is_title(
    row: Row,
    player: PlayerScores,
    line_below: ParsedLine | None,
    has_repeated_names: bool,
    options: SheetOptions,
) -> bool:
    text, name = row.text.strip(' \t,;"'), player.name or ""
    has_gap_below = line_below is not None and not line_below.players
    if options.is_ignored(text):
        return True
    if player.is_one_value:
        return bool(name) and has_date(player.values[0]) and not is_score_or_cards(player.values[0])
    if has_date(text) and not (
        _NAME_WITH_A_NUMBER.fullmatch(name) and not _TITLE_WORD.search(name)
    ):
        # Players may also be called 1 and 2, as in 1:12.
        players_below = (
            line_below.players if line_below and not has_date(line_below.row.text) else []
        )
        return not (name.isdigit() and any((other.name or "").isdigit() for other in players_below))
    if _TITLE_WORD.search(name or text) and sum(map(is_score_or_cards, player.values)) < 2:
        return True
    if _DAY_OF_MONTH.fullmatch(text):
        is_clearly_date = (
            has_gap_below
            or has_repeated_names
            or (line_below and len(line_below.players[0].values) > 1)
        )
        if not is_clearly_date and not options.listed_player_keys:
            advice = f"leave it out with --ignore, or write {name}: {text.split()[-1]}"
            raise LineError(f"{quote(text)} could be a date or a score; {advice}", row.line_number)
        return True
    # After three or more words, a lone dash or a word such as `Jack` is not taken for a score.
    counts_as_score = may_be_score if name.count(SPACE) > 1 else _may_be_score_or_cards
    if any(map(counts_as_score, player.values)):
        return False
    # What is left has no score, but may be one that was mistyped, as in `Cy: twelve` or `Ann-12`.
    may_be_mistyped = not has_gap_below and (
        bool(player.values) or re.search(r"\d", text) is not None
    )
    return not may_be_mistyped and not re.fullmatch(r"[^\W\d]+-[0-9]{1,2}", text)


def _may_be_score_or_cards(value: str) -> bool:
    return is_score_or_cards(value) or may_be_score(value)


def _without_non_players(lines: list[ParsedLine], options: SheetOptions) -> Iterator[ParsedLine]:
    for parsed in lines:
        line_number = parsed.row.line_number
        included_players = [
            player
            for player in parsed.players
            if not (player.name and options.should_skip(line_number, player.name, player.values))
        ]
        for player in included_players:
            if (
                not player.values
                and re.search(r"\d", player.name or "")
                and ":" not in parsed.row.text
            ):
                advice = "write Ann 12 or Ann -12, or start the line with #"
                raise LineError(
                    f"{quote(player.name)} is not a name and a score; {advice}", line_number
                )
        if included_players or parsed.label or not parsed.players:
            yield parsed._replace(players=included_players)


def _values_are_round_scores(
    multi_value_rows: list[tuple[Row, PlayerScores]], lines: list[ParsedLine], options: SheetOptions
) -> bool:
    """Whether rows like `Ann,8,5,9,8,5,4` hold a score for each round, and not a layout."""
    rules, players = options.rules, [player for parsed in lines for player in parsed.players]
    values = {value for _, player in multi_value_rows for value in player.values if value}
    score_texts = {value for value in values if value in DASHES or read_number(value) is not None}
    nameless_row = next(
        (row for row, player in multi_value_rows if not (player.name or "").strip("*")), None
    )
    if nameless_row and values == score_texts and options.cell_kind != "cards":
        raise no_names_error(nameless_row.line_number)
    has_round_headings = any(parsed.label and parsed.label.kind == "round" for parsed in lines)
    if options.cell_kind or has_round_headings or any(player.is_one_value for player in players):
        return options.cell_kind == "scores" and not has_round_headings
    if not traits(rules).counts_down and any(
        SPACE in value and is_layout(rules, value) for value in values
    ):
        return True  # each cell is a round, if one holds a whole layout
    if any(is_score_or_cards(value) or "/" in value for value in values - score_texts):
        return False
    if not all(map(is_cards, score_texts)):
        return True
    if any("*" in (player.name or "") for player in players):
        return False
    if any(
        player.total_text == str(sum(read_number(value) or 0 for value in player.values))
        for player in players
    ):
        return True
    for row, player in multi_value_rows:
        if is_layout(rules, " ".join(player.values)):
            running_advice = ", or --running for hand sizes" if traits(rules).counts_down else ""
            raise LineError(
                f"{quote(row.text)} could be scores or cards; give --cells scores or --cells "
                f"cards{running_advice}",
                row.line_number,
            )
    return True


def _player_cells(line_number: int, player: PlayerScores, seat: int, text: str) -> list[ScoreCell]:
    """The player's score cell, followed by a cell for their written total if they have one."""
    starred_name = player.name or ""
    name = starred_name.strip("* ") or default_name(seat, line_number)
    score_cell = to_score_cell(line_number, name, text)
    total_cells = (
        [ScoreCell(line_number, f"{name} total", player.total_text)] if player.total_text else []
    )
    went_out = score_cell.went_out or starred_name.strip("*") != starred_name
    return [score_cell._replace(went_out=went_out), *total_cells]


def _blocks_by_line(lines: list[ParsedLine]) -> list[Block]:
    """Group the lines into blocks. A blank line, a heading or a repeated name starts a new one."""
    blocks = [Block(1, None, [])]
    name_keys: set[str] = set()
    for row, label, players in lines:
        if label or (not players and name_keys):
            blocks.append(Block(row.line_number, label, [], below_divider=row.is_divider))
            name_keys = set()
        for player in players:
            values = player.values[1:] if player.starts_with_dash else player.values
            text = " ".join(filter(None, values))
            cells = _player_cells(row.line_number, player, len(name_keys), text)
            if name_key(cells[0].name) in name_keys:
                blocks.append(Block(row.line_number, None, []))
                name_keys = set()
            name_keys.add(name_key(cells[0].name))
            blocks[-1].cells.extend(cells)
        if label and players and label.kind != "round":
            blocks.append(Block(row.line_number, None, []))
            name_keys = set()
    return blocks


def _blocks_by_column(
    lines: list[ParsedLine], dash_is_punctuation: bool, options: SheetOptions
) -> list[Block]:
    """Read each line as a name with a score for each round. A section of totals may follow."""
    end = next((index for index, parsed in enumerate(lines) if parsed.label), len(lines))
    numbered_players = [
        (parsed.row.line_number, player) for parsed in lines[:end] for player in parsed.players
    ]
    check_unique_names([(number, player.name or "") for number, player in numbered_players], "rows")
    if numbered_players:
        first_line_number, first_player = numbered_players[0]
        name = first_player.name or ""
        may_be_rounds = len(first_player.values) > 2 and is_round_sequence(first_player.values)
        if may_be_rounds and not options.is_listed_player(name):
            raise LineError(
                f"the 1, 2, 3 after {quote(name)} could be rounds or scores; leave that row out "
                "with --ignore, or name everyone with --players",
                first_line_number,
            )
    round_count = max((len(player.values) for _, player in numbered_players), default=0)
    round_blocks = [Block(first_line_number, None, []) for _ in range(round_count)]
    totals_block = Block(1, Label("total"), [])
    for seat, (line_number, player) in enumerate(numbered_players):
        values = (
            player.values[1:] if dash_is_punctuation and player.starts_with_dash else player.values
        )
        if total_label(player.name or "") and len(values) == 1:  # the grand total
            totals_block.cells.append(ScoreCell(line_number, "Total", values[0]))
            continue
        for block, text in zip(round_blocks, chain(values, repeat("")), strict=False):
            block.cells.append(_player_cells(line_number, player, seat, text)[0])
        totals_block.cells.extend(_player_cells(line_number, player, seat, "")[1:])
    return [*round_blocks, totals_block, *_blocks_by_line(lines[end:])]
