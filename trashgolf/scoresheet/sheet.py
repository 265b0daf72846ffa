"""Scoring cards from a real table: one layout, one round, or a whole evening."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from trashgolf._util.lines import LineError
from trashgolf._util.streams import Source
from trashgolf._util.values import plain
from trashgolf._util.wording import quote
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.engine.scoring import total_of
from trashgolf.errors import InvalidArgument, InvalidInput
from trashgolf.rules.resolve import RulesLike, layered_rules
from trashgolf.scoresheet.draft import Entry
from trashgolf.scoresheet.evening import Evening, Scorecard, items_of
from trashgolf.scoresheet.layout import FACE_DOWN, read_layout, split_hand
from trashgolf.scoresheet.names import default_name
from trashgolf.scoresheet.page import read_page
from trashgolf.scoresheet.shapes import draft_of
from trashgolf.scoresheet.tally import seats_of, tally

LayoutLike = str | Iterable[str | None] | Iterable[Sequence[str | None]]


def score_layout(game: str, layout: LayoutLike, *, rules: RulesLike = None) -> int:
    """Return the score of one layout, given as in `"K 5 7 / K 3 9"` or as a list of cards or rows.

    Suits and `/` are optional. In the Trash family `?` or None is a card that stayed face down.
    Raises `InvalidInput` for an unknown card or a wrong shape.
    """
    checked = layered_rules(game, MIN_PLAYERS, [rules])
    if not isinstance(layout, str):
        layout = " ".join(map(_as_typed, plain(layout)))
    return total_of(items_of(checked, read_layout(checked, split_hand(layout).cards)))


def score_sheet(
    game: str,
    source: Source,
    *,
    rules: RulesLike = None,
    running: bool = False,
    cells: Literal["scores", "cards"] | None = None,
) -> Scorecard:
    """Score an evening from a path, bytes or a binary file, or raise `InvalidInput`.

    The sheet is text or an .xlsx workbook: lines like `Ann=K 5 7 / K 3 9` or `Ann 12`, a grid with
    the players across or down, or a long table. With `running` its numbers are running totals.
    `cells` says what a row like `Ann,8,5,9,8,5,4` holds.

    >>> tg.score_sheet("golf", b"Hole,Ann,Bob\\n1,12,-3\\n2,5,18").reading
    '2 players across, 2 rounds down'
    """
    if cells not in (None, "scores", "cards"):
        raise InvalidArgument(f'cells is "scores", "cards" or None, not {quote(cells)}')
    # What a layout looks like does not depend on the number of players.
    checked = layered_rules(game, MIN_PLAYERS, [rules])
    page = read_page(source)
    draft = draft_of(page, checked, cells or ("scores" if running else None))
    draft = draft._replace(warnings=page.warnings + draft.warnings)
    return tally(game, draft, rules, bool(running), cells)


def score_round(game: str, layouts: Iterable[str], *, rules: RulesLike = None) -> Scorecard:
    """Score one round from each player's typed layout. An error's `line` counts the layouts.

    >>> tg.score_round("golf", ["Ann*=K 5 7 / K 3 9", "Bob=A A 4 / A 2 4"]).totals
    (24, 3)
    """
    entries = []
    for line, text in enumerate([layouts] if isinstance(layouts, str) else layouts, 1):
        with _on_line(line):
            hand = split_hand(text)
        entries.append(
            Entry(line, hand.name or default_name(line - 1, line), hand.cards, hand.went_out)
        )
    if not (players := list(seats_of(entries).values())):
        raise InvalidInput("a round needs a layout for each player, and none was given")
    evening = Evening(layered_rules(game, max(len(players), MIN_PLAYERS), [rules]), players)
    read = []
    for entry in entries:
        with _on_line(entry.line):
            read.append(read_layout(evening.rules, entry.text))
    evening.add(entries, read)
    return evening.scorecard()


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise LineError(error.message, line) from None


def _as_typed(item: object) -> str:
    if isinstance(item, list | tuple):
        return " ".join(map(_as_typed, item)) + " /"
    return FACE_DOWN if item is None else str(item)
