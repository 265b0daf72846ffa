"""Scoring cards from a real table: one layout, or one round."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from trashgolf._util.conversion import to_builtin
from trashgolf._util.lines import LineError
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.engine.scoring import total_points
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import FACE_DOWN, parse_layout, split_player_line
from trashgolf.realcards.names import checked_names_by_key, default_name
from trashgolf.realcards.scorecard import ScoreAccumulator, Scorecard, score_items
from trashgolf.rules.resolve import RulesLike, layered_rules

LayoutLike = str | Iterable[str | None] | Iterable[Sequence[str | None]]


def score_layout(game: str, layout: LayoutLike, *, rules: RulesLike = None) -> int:
    """Return the score of one layout, given as in `"K 5 7 / K 3 9"` or as a list of cards or rows.

    Suits and `/` are optional. In the Trash family `?` or None is a card that stayed face down.
    Raises `InvalidInput` for an unknown card or a wrong shape.
    """
    game_rules = layered_rules(game, MIN_PLAYERS, [rules])
    text = layout if isinstance(layout, str) else " ".join(map(_layout_text, to_builtin(layout)))
    cards = parse_layout(game_rules, split_player_line(text).cards_text)
    return total_points(score_items(game_rules, cards))


def score_round(game: str, layouts: Iterable[str], *, rules: RulesLike = None) -> Scorecard:
    """Score one round from each player's typed layout. An error's `line` counts the layouts.

    >>> tg.score_round("golf", ["Ann*=K 5 7 / K 3 9", "Bob=A A 4 / A 2 4"]).totals
    (24, 3)
    """
    lines_by_number = {}
    for line_number, text in enumerate([layouts] if isinstance(layouts, str) else layouts, 1):
        with _errors_on_line(line_number):
            lines_by_number[line_number] = split_player_line(text)
    numbered_names = (
        (line_number, player_line.name or default_name(line_number - 1, line_number))
        for line_number, player_line in lines_by_number.items()
    )
    if not (names := checked_names_by_key(numbered_names).values()):
        raise InvalidInput("a round needs a layout for each player, and none was given")
    accumulator = ScoreAccumulator(
        layered_rules(game, max(len(names), MIN_PLAYERS), [rules]), names, warnings=[]
    )
    parsed_layouts = []
    for line_number, player_line in lines_by_number.items():
        with _errors_on_line(line_number):
            parsed_layouts.append(parse_layout(accumulator.rules, player_line.cards_text))
    accumulator.add_round(
        list(lines_by_number),
        [player_line.went_out for player_line in lines_by_number.values()],
        parsed_layouts,
    )
    return accumulator.to_scorecard()


@contextmanager
def _errors_on_line(line_number: int) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise LineError(error.message, line_number) from None


def _layout_text(item: object) -> str:
    if isinstance(item, list | tuple):
        return " ".join(map(_layout_text, item)) + " /"
    return FACE_DOWN if item is None else str(item)
