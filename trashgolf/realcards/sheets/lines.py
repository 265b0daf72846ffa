"""Parsing one row of a sheet that has no header into its label and each player's scores."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trashgolf._util.lines import unquoted
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import parse_layout
from trashgolf.realcards.sheets.cells import (
    DASHES,
    Label,
    has_date,
    is_score_or_cards,
    may_be_score,
    normalize_cell,
    parse_number,
    split_heading,
    total_label,
    without_dates,
)
from trashgolf.realcards.sheets.groups import SheetOptions
from trashgolf.realcards.sheets.rows import SPACE, Row
from trashgolf.rules.options import AnyRules

_BULLET = re.compile(r"(?:[-–—+] +|[•·◦] *)(?=\*?[^\W\d])")  # the `- ` of `- Ann 12`
# The `3. ` of `3. Ann 12 Bob 5`.
_LEADING_ROUND_NUMBER = re.compile(
    r"([0-9]{1,6})(?:[.)] +|[:,;\t|] *(?=[^\W\d].*[\s,;=:|]\S))(?=[^\W\d])"
)
_NAME_SCORE_PAIR = re.compile(  # `Ann 12, ` or `Player 2: -3`
    r"(?P<name>\*?(?:(?i:player|team) )?(?:(?<= )[0-9]+|[^\W\d][^\d,;=:]{0,40}?[0-9]??))"
    r"(?: [-–—] |[\s,;=:]+)(?P<score>[-+−–(]?[0-9]+\)?)"
    r"(?:,? (?:and|&) |[\s,;|/]+|$)"
)
# As in `Ann 12 5 3 = 20`.
_WRITTEN_TOTAL = re.compile(r"([^\s,;:]*[\s,;:].*[\w)]) *= *([-+−–(]?[0-9]+\)?)")
_ENDS_IN_A_SCORE = re.compile(r"[^\W\d][ :=-]+[0-9]+$")  # `Ann-12`
_LEADING_PUNCTUATION = re.compile(r"^(?:[\s:,;|.)*_=\]]|[-–—](?![0-9]))*")  # but not a minus sign
_ROUND_COUNT_OR_ASIDE = re.compile(r"(?:of|/) ?[0-9]+:?|\(.*\)")  # `of 9` or `(Ann deals)`
_WORDS_BEFORE_A_SEAT_NUMBER = {"player", "team", "seat"}


class PlayerScores(NamedTuple):
    """A player's name and the scores or cards that follow it.

    `is_one_value` means that `value_texts` is one score or layout, as after an `=`. A dash before
    the values may be just punctuation. `total_text` is the 20 in `Ann 12 8 = 20`.
    """

    name: str | None
    value_texts: list[str]
    is_one_value: bool = False
    starts_with_dash: bool = False
    total_text: str | None = None


class ParsedLine(NamedTuple):
    row: Row
    label: Label | None
    players: list[PlayerScores]


def parse_line(row: Row, options: SheetOptions, bullet: str) -> ParsedLine:
    """Parse one row. `bullet` is the list marker that starts most of the sheet's lines, if any."""
    delimiter = row.delimiter
    text = row.text if delimiter == SPACE else delimiter.join(row.cells).lstrip(delimiter)
    text = _BULLET.sub("", text.removeprefix(bullet).replace("**", ""), count=1)
    text = text.replace(f":{delimiter}", ": ")
    label, rest = _split_label(text, delimiter)
    number_prefix = None if label else _LEADING_ROUND_NUMBER.match(rest)
    if number_prefix and not is_score_or_cards(rest[number_prefix.end() :]):
        rest = rest[number_prefix.end() :]
    players = _parse_players(rest, delimiter, options) if rest else []
    if number_prefix and len(players) > 1:
        label = Label("round", int(number_prefix[1]))
    if len(players) > 1:  # a word with no score, beside others' scores, is only a remark
        anyone_has_values = any(any(player.value_texts) for player in players)
        players_with_scores = [*filter(_has_a_score, players)] if anyone_has_values else []
        players = players_with_scores or players[:1]
    return ParsedLine(row, label, players)


def _has_a_score(player: PlayerScores) -> bool:
    """Whether the player has a score, even a mistyped one as in `Ann-12`."""
    return (
        any(player.value_texts)
        or _ENDS_IN_A_SCORE.search(without_dates(player.name or "")) is not None
    )


def is_layout(rules: AnyRules, text: str) -> bool:
    try:
        parse_layout(rules, text)
    except InvalidInput:
        return False
    return True


def _split_label(text: str, delimiter: str) -> tuple[Label | None, str]:
    """Split a leading label such as `Round 2` or `Total`, if there is one, from the rest."""
    stripped = text.strip(' \t,;"*_=[]-')
    if re.fullmatch(r"(?:front|back) (?:9|nine)", normalize_cell(stripped)):
        return None, ""  # a heading for half of the rounds, which has no scores
    if label := total_label(stripped):
        return label, ""
    if heading := split_heading(stripped):
        round_label, after_heading = heading
        rest = text[text.index(stripped) + len(stripped) - len(after_heading) :]
        rest = _LEADING_PUNCTUATION.sub("", rest)
        is_remark = not re.search(r"[0-9=]", rest) or _ROUND_COUNT_OR_ASIDE.fullmatch(rest)
        return round_label, "" if is_remark else rest
    # The first words may be a total's label, as in `Total: Ann 12 Bob 5`.
    first_words = re.match(
        rf"(.{{1,20}}?)(?:[:{re.escape(delimiter.strip())}]| -) *(?=[^\W\d])", text
    )
    label = total_label(first_words[1]) if first_words else None
    return label, text[first_words.end() :] if first_words and label else text


def _parse_players(text: str, delimiter: str, options: SheetOptions) -> list[PlayerScores]:
    """Split the text into players, each with their values."""
    if total_match := _WRITTEN_TOTAL.fullmatch(text):
        text_before_total = re.sub(r"(?<=[0-9]) ?\+ ?(?=-?[0-9])", SPACE, total_match[1])
        if "=" not in text_before_total:
            match _parse_players(text_before_total, delimiter, options):
                case [player] if player.name:
                    score_count = len(player.value_texts) - (1 if player.starts_with_dash else 0)
                    if score_count > 1:
                        return [player._replace(total_text=total_match[2])]
    layout_text = text.replace(delimiter, " / " if delimiter == "|" else SPACE)
    if options.cell_kind != "scores" and is_layout(options.rules, layout_text.strip("* ")):
        first_word = re.split(r"[\s/]", layout_text)[0]
        if len(first_word) > 2 and first_word.isalpha() and "/" not in layout_text:
            raise InvalidInput(f'"{first_word}" could be a name or a card; put = or : after a name')
        name = "*" if text.startswith("*") else None  # a lone star marks who went out
        return [PlayerScores(name, [layout_text.strip("* ")], is_one_value=True)]
    if pairs := [*_name_score_pairs(text)]:
        return [PlayerScores(pair["name"].strip(), [pair["score"]]) for pair in pairs]
    cells = [text] if delimiter == SPACE else [cell.strip() for cell in text.split(delimiter)]
    players: list[PlayerScores] = []
    for cell in cells:
        continues_player = (
            not cell or is_score_or_cards(cell) or (may_be_score(cell) and ":" not in cell)
        )
        if not players or not continues_player:
            if not (players and has_date(cell)) or _ENDS_IN_A_SCORE.search(without_dates(cell)):
                players += _parse_cell(cell, delimiter, row_has_other_cells=len(cells) > 1)
        elif players[-1].is_one_value:
            separator = " / " if delimiter == "|" else delimiter
            players[-1].value_texts[0] = f"{players[-1].value_texts[0]}{separator}{cell}".lstrip(
                separator
            )
        else:
            players[-1].value_texts.append(cell)
    return players


def _parse_cell(cell: str, delimiter: str, row_has_other_cells: bool) -> list[PlayerScores]:
    if "=" in cell:
        name, _, rest = cell.rpartition("=")
        return [PlayerScores(unquoted(name), [unquoted(rest)], is_one_value=True)]
    if ":" in cell:
        name, _, rest = cell.rpartition(":")
        is_list = all(map(is_score_or_cards, rest.split()))
        keeps_rest_whole = (row_has_other_cells and rest.strip()) or not is_list
        return [
            PlayerScores(unquoted(name), [unquoted(rest)] if keeps_rest_whole else rest.split())
        ]
    if row_has_other_cells and (
        cell.strip("*").isalpha() or (delimiter not in ",;" and not may_be_score(cell))
    ):
        return [PlayerScores(cell, [])]
    if row_has_other_cells and is_score_or_cards(cell):
        return [PlayerScores(None, [cell])]
    return [_split_name_and_values(cell)]


def _name_score_pairs(text: str) -> Iterator[re.Match[str]]:
    """The name and score pairs of `Ann 12 Bob 5`, or none if the text is not like that."""
    pairs, position = [], 0
    while pair := _NAME_SCORE_PAIR.match(text, position):
        pairs.append(pair)
        position = pair.end()
    all_use_same_separator = len({"=" in pair[0] or ":" in pair[0] for pair in pairs}) == 1
    if (
        position == len(text)
        and len(pairs) > 1
        and all_use_same_separator
        and not any(is_score_or_cards(pair["name"]) and len(pair["name"]) < 3 for pair in pairs[1:])
    ):
        yield from pairs


def _split_name_and_values(text: str) -> PlayerScores:
    """Split `Ann 12`, `Ann - 12` or `Mary Ann K 5 7 / K 3 9` into a name and values."""
    words = re.sub(r" (?:points?|pts?)\.?$", "", re.sub(r"(?<=\w)- ", " - ", text)).split()
    name_end = len(words)
    while name_end and (is_score_or_cards(words[name_end - 1]) or words[name_end - 1] == "|"):
        name_end -= 1
    if name_end == 0 and len(words) > 1 and words[0].strip("*").isalpha():
        name_end = 1  # the words are not a layout, so a leading Jack or K is a name
    if 0 < name_end < len(words):
        later_words = words[name_end + 1 :]
        is_initial = words[name_end].isalpha() and (
            len(later_words) == 1 or (bool(later_words) and later_words[0] in DASHES)
        )
        is_seat_number = (
            words[name_end - 1].lower() in _WORDS_BEFORE_A_SEAT_NUMBER
            and parse_number(words[name_end]) is not None
        )
        if is_initial or is_seat_number:  # as in `Ann K 12` or `Player 2 12`: part of the name
            name_end += 1
    name, value_texts = unquoted(" ".join(words[:name_end])), words[name_end:]
    return PlayerScores(
        name or None,
        value_texts,
        starts_with_dash=len(value_texts) > 1 and value_texts[0] in DASHES,
    )
