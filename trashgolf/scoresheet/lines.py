"""Sheets without a header: each line is a heading, a score, or a few of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trashgolf._util.lines import Line, LineError, unquoted
from trashgolf._util.wording import quote
from trashgolf.core.cards import split_words
from trashgolf.errors import InvalidInput
from trashgolf.rules.options import AnyRules
from trashgolf.scoresheet.cells import DASHES, Cells, is_layout, is_value, read_number
from trashgolf.scoresheet.draft import Block, Entry
from trashgolf.scoresheet.labels import (
    PLAYER_WORDS,
    SCORE_WORDS,
    Label,
    plain_word,
    split_heading,
    total_label,
)
from trashgolf.scoresheet.layout import is_cards, line_cells, split_hand
from trashgolf.scoresheet.names import default_name, name_key
from trashgolf.scoresheet.rows import Row, split_row, unstyled

_BULLET = re.compile(r"(?:[-–—+] +|[•·◦] *)(?=\*?[^\W\d])")
_NUMBERED = re.compile(r"([0-9]{1,6})(?:[.)] +|[:,;\t] *(?=[^\W\d].*[\s,;=:]\S))(?=[^\W\d])")
_PAIR = re.compile(r"([^\W\d][^\d,;\t=:]{0,40}?)[\s,;=:]+([-+−–(]?[0-9]+\)?)(?:[\s,;|/]+|$)")
_BETWEEN_PLAYERS = re.compile(r"(?:,|(?<=[0-9])) (?:and|&) |[,;\t|](?!0{1,2}\b)")
_SUBTITLE = re.compile(r"(?:front|back) (?:9|nine)")
_NUMBERED_NAME = {"player", "team", "seat"}


class Jotting(NamedTuple):
    """A name with its `text`, or else a break between rounds, which may have a `label`.

    `values` is the text as a row of cells, unless it is known to be one. `whole` is all the line.
    """

    line: int
    whole: str = ""
    name: str | None = None
    text: str = ""
    values: tuple[str, ...] = ()
    went_out: bool = False
    label: Label | None = None
    fault: str | None = None  # only a fault if the line turns out to be no title

    @property
    def is_break(self) -> bool:
        return not (self.name or self.text or self.fault)


def read_jottings(lines: list[Line], rules: AnyRules, cells: Cells) -> list[Jotting]:
    starred = [text.lstrip().startswith("* ") for _, text in lines if re.search(r"[0-9]$", text)]
    # One star marks who went out. On most lines they are bullets.
    has_bullets = 2 * sum(starred) > len(starred) + 1 or (len(starred) > 1 and all(starred))
    reader = _Reader(rules, cells)
    return [
        jotting
        for number, text in lines
        for jotting in reader.read(
            number, text.lstrip().rstrip(" ").removeprefix("* " * has_bullets)
        )
    ]


def as_rounds(jottings: list[Jotting]) -> list[Block]:
    """A blank line, a heading or a repeated name starts the next round."""
    blocks = [Block(1, None, [])]
    keys: set[str] = set()
    for jotting in jottings:
        _check(jotting)
        is_repeated = jotting.name is not None and name_key(jotting.name) in keys
        if jotting.label or is_repeated or (jotting.is_break and keys):
            blocks.append(Block(jotting.line, jotting.label, []))
            keys = set()
        if not jotting.is_break:
            name = jotting.name or default_name(len(keys), jotting.line)
            keys.add(name_key(name))
            blocks[-1].entries.append(Entry(jotting.line, name, jotting.text, jotting.went_out))
    return blocks


def as_rows(jottings: list[Jotting]) -> list[tuple[Label | None, Row]]:
    """Each player's row of scores, with the label of the section that it is in."""
    named = [it for it in jottings if it.name and it.values]
    # `Ann 12, 5, 0` starts with a score, where `Player 1, 5, 0` does not.
    stems = [re.fullmatch(r"(.*[^\s-])(?: -)? (\S+)", it.name or "") for it in named]
    is_joined = all(", " in it.whole and ":" not in it.whole for it in named) and len(named) == len(
        {it[1] for it in stems if it and read_number(it[2]) is not None}
    )
    # A dash after every name is punctuation. After some, it is a round that was sat out.
    is_dashed = all(it.values[0] in DASHES and f" {it.values[0]} " in it.whole for it in named)
    rows, label, joined = [], None, iter(stems)
    for jotting in jottings:
        _check(jotting)
        if jotting.is_break:
            label = jotting.label or label
            continue
        cells = [jotting.name or "", *jotting.values[is_dashed:]]
        if is_joined and jotting.values and (stem := next(joined)):
            cells[:1] = stem.groups()
        rows.append((label, Row(jotting.line, cells, jotting.whole)))
    return rows


def _check(jotting: Jotting) -> None:
    if jotting.fault:
        raise LineError(jotting.fault, jotting.line)


class _Reader:
    def __init__(self, rules: AnyRules, cells: Cells) -> None:
        self._rules = rules
        self._cells = cells

    def read(self, line: int, whole: str) -> Iterator[Jotting]:
        text = whole
        if _is_piped(text):
            text = "\t".join(split_row(text, "|"))
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :]
        words = plain_word(unquoted(text.strip(" \t,;")))
        if not text or _SUBTITLE.fullmatch(words):
            yield Jotting(line)
        elif not _is_column_heads(words):
            yield from self._labelled(Jotting(line, whole), text)

    def _labelled(self, blank: Jotting, text: str) -> Iterator[Jotting]:
        bare = text.strip(' \t,;"*_=[]-')
        if label := total_label(bare):
            yield blank._replace(label=label)
        elif heading := split_heading(bare):
            label, rest = heading
            yield blank._replace(label=label)
            rest = text[text.index(bare) + len(bare) - len(rest) :]
            rest = re.sub(r'^"?(?:[\s:,;.)*_=\]]|[-–—](?![0-9]))*', "", rest)
            if re.search(r"[0-9=]", rest) and not re.fullmatch(r"(?:of|/) ?[0-9]+:?|\(.*\)", rest):
                yield from self._several(blank, rest, may_lack=True) or [self._one(blank, rest)]
        else:
            yield from self._unlabelled(blank, text)

    def _unlabelled(self, blank: Jotting, text: str) -> list[Jotting]:
        if (numbered := _NUMBERED.match(text)) and not is_value(text[numbered.end() :]):
            text = text[numbered.end() :]
            if several := self._several(blank, text):
                return [blank._replace(label=Label("round", int(numbered[1]))), *several]
        lead = re.match(r"([^:,;\t]{1,20}?)(?:[:,;\t]| -) *(?=[^\W\d])", text)
        label = total_label(lead[1]) if lead else None
        if lead and label and (several := self._several(blank, text[lead.end() :])):
            return [blank._replace(label=label), *several, blank]
        return self._several(blank, text) or [self._one(blank, text)]

    def _several(self, blank: Jotting, text: str, may_lack: bool = False) -> list[Jotting]:
        """The scores in `Ann 12, Bob 5`, or none if the text is not like that."""
        text = unquoted(text) if text.count('"') == 2 else text
        parts = [part for it in _BETWEEN_PLAYERS.split(text) if (part := it.strip())]
        if len(parts) > 1 and len({"=" in part or ":" in part for part in parts}) == 1:
            jottings = []
            for part in parts:
                jotting = self._one(blank, part)
                is_missing = may_lack and not jotting.text
                if not (jotting.name and (is_missing or is_value(jotting.text))) or is_cards(part):
                    break
                jottings.append(jotting._replace(values=()))
            else:
                return jottings
        pairs, at = [], 0
        while pair := _PAIR.match(text, at):
            pairs.append(pair)
            at = pair.end()
        if at < len(text) or len(pairs) < 2 or any(is_value(pair[1]) for pair in pairs[1:]):
            return []
        if len({"=" in pair[0] or ":" in pair[0] for pair in pairs}) > 1:
            return []
        return [self._one(blank, f"{pair[1].rstrip(' -–—')}={pair[2]}") for pair in pairs]

    def _one(self, blank: Jotting, text: str) -> Jotting:
        try:
            name, rest, values = self._parted(text)
            hand = split_hand(text) if name is None else split_hand(f"{unstyled(name)}=")
        except InvalidInput as error:
            return blank._replace(fault=error.message, text=text)
        if name is None:
            rest = hand.cards
        values = values if hand.name else []
        return Jotting(blank.line, blank.whole, hand.name, rest, tuple(values), hand.went_out)

    def _parted(self, text: str) -> tuple[str | None, str, list[str]]:
        """The name, the rest, and the rest as cells. No name leaves the line to `split_hand`."""
        if "=" in text:
            return None, "", []
        cells = line_cells(text)
        if ":" in text:
            name, _, rest = " ".join(cells).replace(":**", "**:").rpartition(":")
            rest = unquoted(rest.strip(" ,;"))
            return name, rest, _values(rest)
        whole = " ".join(cells)
        is_hand = self._cells != "scores" and is_layout(self._rules, whole.strip("* "))
        if is_hand or read_number(whole.strip("* ")) is not None:
            return None, "", []
        if len(cells) == 1:
            return _spaced(cells[0])
        if is_cards(cells[0].strip("*")) and not _is_name(cells[0], cells[1:]):
            return None, "", []
        mark = next(mark for mark in "\t;," if mark in text)
        row = split_row(text, mark)
        first = next(index for index, cell in enumerate(row) if cell)
        return cells[0], unquoted(" ".join(cells[1:])), row[first + 1 :]


def _is_piped(text: str) -> bool:
    """Whether its `|` parts cells, as in `Ann | 12 | 5`, and not the rows of a layout."""
    first, pipe, _ = text.partition("|")
    if not pipe or re.search(r"[,;\t=:]", first):
        return False
    words = first.strip('"* ').split()
    return not words or not is_value(words[-1]) or words[0].lower() in _NUMBERED_NAME


def _is_column_heads(words: str) -> bool:
    """Whether it is like `Name,Score`, which may stand over every round."""
    cells = re.findall(r"[^\s,;\"]+", words)
    return len(cells) == 2 and cells[0] in PLAYER_WORDS and cells[1] in (*SCORE_WORDS, "total")


def _values(text: str) -> list[str]:
    mark = next((mark for mark in ";," if mark in text), None)
    return split_row(text, mark) if mark else text.split()


def _is_name(card: str, rest: list[str]) -> bool:
    """Whether the `Jack` or `K` before these is a player, as they are no layout together."""
    if not card.isalpha():
        return False
    is_scores = all(read_number(it) is not None or it in DASHES for it in rest)
    return len(card) > 2 or len(rest) == 1 or (is_scores and not all(map(is_cards, rest)))


def _spaced(text: str) -> tuple[str | None, str, list[str]]:
    """`Ann 12`, `Ann - 12` or `Mary Ann K 5 7 / K 3 9`: the name comes before the values."""
    words = re.sub(r" (?:points?|pts?)\.?$", "", re.sub(r"(?<=\w)- ", " - ", text)).split()
    start = len(words)
    while start and (is_value(words[start - 1]) or words[start - 1] == "|"):
        start -= 1
    if start == 0 and words and _is_name(words[0], words[1:]):
        start = 1
    if 0 < start < len(words) - 1:
        is_initial = words[start].isalpha() and (
            words[start + 1] in DASHES or start == len(words) - 2
        )
        start += is_initial or words[start - 1].lower() in _NUMBERED_NAME
    name, values = " ".join(words[:start]), words[start:]
    if not name or (not values and sum(map(is_value, split_words(text))) > len(words) / 2):
        return None, "", []
    if not values and re.search(r"[0-9]", name):
        raise InvalidInput(f"{quote(text)} is not a name and a score; write Ann 12 or Ann -12")
    is_dashed = len(values) > 1 and values[0] in DASHES
    return name, " ".join(values[is_dashed:]), values
