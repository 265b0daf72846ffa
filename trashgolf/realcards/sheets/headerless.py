"""Reading sheets with no header: a line for each score, or a row of scores for each player.

Each `CellGroup` in the result has the cells of one round, or of one set of totals.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, repeat

from trashgolf._util.lines import LineError
from trashgolf._util.wording import quote
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import is_card_list
from trashgolf.realcards.names import default_name, name_key
from trashgolf.realcards.sheets.cells import (
    DASHES,
    MONTH,
    Label,
    has_date,
    is_round_sequence,
    is_score_or_cards,
    may_be_score,
    parse_number,
    total_label,
)
from trashgolf.realcards.sheets.groups import (
    Arrangement,
    CellGroup,
    ScoreCell,
    SheetOptions,
    check_unique_names,
    no_names_error,
    to_score_cell,
)
from trashgolf.realcards.sheets.lines import ParsedLine, PlayerScores, is_layout, parse_line
from trashgolf.realcards.sheets.rows import SPACE, Row
from trashgolf.rules.families import traits

_TITLE_WORD = re.compile(
    r"\b(?:golf|trash|garbage|games?|night|evening|week|table|sheet|scores?|results?|players|date"
    r"|time|place|where|when|holes|rounds|cards)\b",
    re.IGNORECASE,
)
_NAME_WITH_A_NUMBER = re.compile(r"[^\W\d]+[0-9]{4}|(?:player|team|seat) [0-9]+", re.IGNORECASE)
_DAY_OF_MONTH = re.compile(rf"(?:.* )?(?:{MONTH}|[a-z]{{3,6}}day),? [0-3]?[0-9]", re.IGNORECASE)


def read_headerless(rows: list[Row], options: SheetOptions) -> tuple[Arrangement, list[CellGroup]]:
    """Return the sheet's arrangement, `headerless` or `players_in_rows`, and its groups."""
    star_flags = [row.text.startswith("* ") for row in rows if row.text[-1:].isdigit()]
    # A leading * marks who went out, unless most lines have one; then it is a bullet.
    star_count, line_count = sum(star_flags), len(star_flags)
    has_bullets = 2 * star_count > line_count + 1 or (line_count > 1 and star_count == line_count)
    parsed_lines = []
    for row in rows:
        try:
            parsed_lines.append(parse_line(row, options, bullet="* " if has_bullets else ""))
        except InvalidInput as error:
            raise LineError(error.message, row.line_number) from None
    parsed_lines = [*_without_non_players(_without_titles(parsed_lines, options), options)]
    multi_value_rows = [
        (parsed_line.row, player)
        for parsed_line in parsed_lines
        for player in parsed_line.players
        if len(player.value_texts) > 1
    ]
    # A dash after every name is punctuation. If only some have one, they sat out round 1.
    dash_is_punctuation = all(player.starts_with_dash for _, player in multi_value_rows)
    if dash_is_punctuation:
        multi_value_rows = [
            (row, player) for row, player in multi_value_rows if len(player.value_texts) > 2
        ]
    if multi_value_rows and _values_are_round_scores(multi_value_rows, parsed_lines, options):
        return "players_in_rows", _groups_by_column(parsed_lines, dash_is_punctuation, options)
    return "headerless", _groups_by_line(parsed_lines)


def _without_titles(parsed_lines: list[ParsedLine], options: SheetOptions) -> list[ParsedLine]:
    """The lines without the titles at the top."""
    name_counts = Counter(
        name_key(player.name or "")
        for parsed_line in parsed_lines
        for player in parsed_line.players
    )
    has_repeated_names = any(name and count > 1 for name, count in name_counts.items())
    for index, (row, label, players) in enumerate(parsed_lines):
        name = (players[0].name or "") if players else ""
        is_player = name and (name_counts[name_key(name)] > 1 or options.is_listed_player(name))
        if (label or is_player) and not has_date(row.text):
            return parsed_lines[index:]
        if any(
            other.name and other.value_texts and name_counts[name_key(other.name)] > 1
            for other in players[1:]
        ):
            return parsed_lines[index:]  # whatever it starts with, it has the players' scores
        line_below = parsed_lines[index + 1] if index + 1 < len(parsed_lines) else None
        if players and not _is_title(row, players[0], line_below, has_repeated_names, options):
            return parsed_lines[index:]
    return parsed_lines  # if every line looks like a title, they are probably mistyped scores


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
        return (
            bool(name)
            and has_date(player.value_texts[0])
            and not is_score_or_cards(player.value_texts[0])
        )
    if has_date(text) and not (
        _NAME_WITH_A_NUMBER.fullmatch(name) and not _TITLE_WORD.search(name)
    ):
        # Players may also be called 1 and 2, as in 1:12.
        players_below = (
            line_below.players if line_below and not has_date(line_below.row.text) else []
        )
        return not (name.isdigit() and any((other.name or "").isdigit() for other in players_below))
    if _TITLE_WORD.search(name or text) and sum(map(is_score_or_cards, player.value_texts)) < 2:
        return True
    if _DAY_OF_MONTH.fullmatch(text):
        is_clearly_date = (
            has_gap_below
            or has_repeated_names
            or (line_below and len(line_below.players[0].value_texts) > 1)
        )
        if not is_clearly_date and not options.listed_player_keys:
            advice = f"leave it out with --ignore, or write {name}: {text.split()[-1]}"
            raise LineError(f"{quote(text)} could be a date or a score; {advice}", row.line_number)
        return True
    # After three or more words, a lone dash or a word such as `Jack` is not taken for a score.
    counts_as_score = may_be_score if name.count(SPACE) > 1 else _may_be_score_or_cards
    if any(map(counts_as_score, player.value_texts)):
        return False
    # What is left has no score, but may be one that was mistyped, as in `Cy: twelve` or `Ann-12`.
    may_be_mistyped = not has_gap_below and (
        bool(player.value_texts) or re.search(r"\d", text) is not None
    )
    return not may_be_mistyped and not re.fullmatch(r"[^\W\d]+-[0-9]{1,2}", text)


def _may_be_score_or_cards(value_text: str) -> bool:
    return is_score_or_cards(value_text) or may_be_score(value_text)


def _without_non_players(
    parsed_lines: list[ParsedLine], options: SheetOptions
) -> Iterator[ParsedLine]:
    for parsed_line in parsed_lines:
        line_number = parsed_line.row.line_number
        included_players = [
            player
            for player in parsed_line.players
            if not (
                player.name and options.should_skip(line_number, player.name, player.value_texts)
            )
        ]
        for player in included_players:
            if (
                not player.value_texts
                and re.search(r"\d", player.name or "")
                and ":" not in parsed_line.row.text
            ):
                advice = "write Ann 12 or Ann -12, or start the line with #"
                raise LineError(
                    f"{quote(player.name)} is not a name and a score; {advice}", line_number
                )
        if included_players or parsed_line.label or not parsed_line.players:
            yield parsed_line._replace(players=included_players)


def _values_are_round_scores(
    multi_value_rows: list[tuple[Row, PlayerScores]],
    parsed_lines: list[ParsedLine],
    options: SheetOptions,
) -> bool:
    """Whether rows like `Ann,8,5,9,8,5,4` hold a score for each round, and not a layout."""
    rules, players = (
        options.rules,
        [player for parsed_line in parsed_lines for player in parsed_line.players],
    )
    value_texts = {
        value_text
        for _, player in multi_value_rows
        for value_text in player.value_texts
        if value_text
    }
    score_texts = {
        value_text
        for value_text in value_texts
        if value_text in DASHES or parse_number(value_text) is not None
    }
    nameless_row = next(
        (row for row, player in multi_value_rows if not (player.name or "").strip("*")), None
    )
    if nameless_row and value_texts == score_texts and options.cell_kind != "cards":
        raise no_names_error(nameless_row.line_number)
    has_round_headings = any(
        parsed_line.label and parsed_line.label.kind == "round" for parsed_line in parsed_lines
    )
    if options.cell_kind or has_round_headings or any(player.is_one_value for player in players):
        return options.cell_kind == "scores" and not has_round_headings
    if not traits(rules).counts_down and any(
        SPACE in value_text and is_layout(rules, value_text) for value_text in value_texts
    ):
        return True  # each cell is a round, if one holds a whole layout
    if any(
        is_score_or_cards(value_text) or "/" in value_text
        for value_text in value_texts - score_texts
    ):
        return False
    if not all(map(is_card_list, score_texts)):
        return True
    if any("*" in (player.name or "") for player in players):
        return False
    if any(
        player.total_text
        == str(sum(parse_number(value_text) or 0 for value_text in player.value_texts))
        for player in players
    ):
        return True
    for row, player in multi_value_rows:
        if is_layout(rules, " ".join(player.value_texts)):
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


def _groups_by_line(parsed_lines: list[ParsedLine]) -> list[CellGroup]:
    """Split the lines into groups. A blank line, a heading or a repeated name starts a new one."""
    groups = [CellGroup(1, None, [])]
    name_keys: set[str] = set()
    for row, label, players in parsed_lines:
        if label or (not players and name_keys):
            groups.append(CellGroup(row.line_number, label, [], is_below_divider=row.is_divider))
            name_keys = set()
        for player in players:
            value_texts = player.value_texts[1:] if player.starts_with_dash else player.value_texts
            text = " ".join(filter(None, value_texts))
            cells = _player_cells(row.line_number, player, len(name_keys), text)
            if name_key(cells[0].name) in name_keys:
                groups.append(CellGroup(row.line_number, None, []))
                name_keys = set()
            name_keys.add(name_key(cells[0].name))
            groups[-1].cells.extend(cells)
        if label and players and label.kind != "round":
            groups.append(CellGroup(row.line_number, None, []))
            name_keys = set()
    return groups


def _groups_by_column(
    parsed_lines: list[ParsedLine], dash_is_punctuation: bool, options: SheetOptions
) -> list[CellGroup]:
    """Read each line as a name with a score for each round. A section of totals may follow."""
    end = next(
        (index for index, parsed_line in enumerate(parsed_lines) if parsed_line.label),
        len(parsed_lines),
    )
    numbered_players = [
        (parsed_line.row.line_number, player)
        for parsed_line in parsed_lines[:end]
        for player in parsed_line.players
    ]
    check_unique_names([(number, player.name or "") for number, player in numbered_players], "rows")
    if numbered_players:
        first_line_number, first_player = numbered_players[0]
        name = first_player.name or ""
        may_be_rounds = len(first_player.value_texts) > 2 and is_round_sequence(
            first_player.value_texts
        )
        if may_be_rounds and not options.is_listed_player(name):
            raise LineError(
                f"the 1, 2, 3 after {quote(name)} could be rounds or scores; leave that row out "
                "with --ignore, or name everyone with --players",
                first_line_number,
            )
    round_count = max((len(player.value_texts) for _, player in numbered_players), default=0)
    round_groups = [CellGroup(first_line_number, None, []) for _ in range(round_count)]
    totals_group = CellGroup(1, Label("total"), [])
    for seat, (line_number, player) in enumerate(numbered_players):
        value_texts = (
            player.value_texts[1:]
            if dash_is_punctuation and player.starts_with_dash
            else player.value_texts
        )
        if total_label(player.name or "") and len(value_texts) == 1:  # the grand total
            totals_group.cells.append(ScoreCell(line_number, "Total", value_texts[0]))
            continue
        for group, text in zip(round_groups, chain(value_texts, repeat("")), strict=False):
            group.cells.append(_player_cells(line_number, player, seat, text)[0])
        totals_group.cells.extend(_player_cells(line_number, player, seat, "")[1:])
    return [*round_groups, totals_group, *_groups_by_line(parsed_lines[end:])]
