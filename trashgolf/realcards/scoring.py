"""Scoring cards from a real table: one layout, or one round."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from trashgolf._util.lines import LineError
from trashgolf._util.values import to_builtin
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.engine.scoring import total_of
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import FACE_DOWN, read_layout, split_hand
from trashgolf.realcards.names import default_name, seats_of
from trashgolf.realcards.scorecard import ScoreAccumulator, Scorecard, items_of
from trashgolf.rules.resolve import RulesLike, layered_rules

LayoutLike = str | Iterable[str | None] | Iterable[Sequence[str | None]]


def score_layout(game: str, layout: LayoutLike, *, rules: RulesLike = None) -> int:
    """Return the score of one layout, given as in `"K 5 7 / K 3 9"` or as a list of cards or rows.

    Suits and `/` are optional. In the Trash family `?` or None is a card that stayed face down.
    Raises `InvalidInput` for an unknown card or a wrong shape.
    """
    checked = layered_rules(game, MIN_PLAYERS, [rules])
    if not isinstance(layout, str):
        layout = " ".join(map(_as_typed, to_builtin(layout)))
    return total_of(items_of(checked, read_layout(checked, split_hand(layout).cards)))


def score_round(game: str, layouts: Iterable[str], *, rules: RulesLike = None) -> Scorecard:
    """Score one round from each player's typed layout. An error's `line` counts the layouts.

    >>> tg.score_round("golf", ["Ann*=K 5 7 / K 3 9", "Bob=A A 4 / A 2 4"]).totals
    (24, 3)
    """
    hands = {}
    for line, text in enumerate([layouts] if isinstance(layouts, str) else layouts, 1):
        with _on_line(line):
            hands[line] = split_hand(text)
    names = ((line, hand.name or default_name(line - 1, line)) for line, hand in hands.items())
    if not (players := seats_of(names).values()):
        raise InvalidInput("a round needs a layout for each player, and none was given")
    accumulator = ScoreAccumulator(
        layered_rules(game, max(len(players), MIN_PLAYERS), [rules]), players, []
    )
    read = []
    for line, hand in hands.items():
        with _on_line(line):
            read.append(read_layout(accumulator.rules, hand.cards))
    accumulator.add([(line, hand.went_out) for line, hand in hands.items()], read)
    return accumulator.scorecard()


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
