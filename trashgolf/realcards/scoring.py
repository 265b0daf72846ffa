"""Scoring cards from a real table: one layout, or one round."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from trashgolf._util.conversion import to_builtin
from trashgolf._util.lines import LineError
from trashgolf.core.seats import MIN_PLAYERS
from trashgolf.engine.scoring import total_of
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import FACE_DOWN, read_layout, split_player_line
from trashgolf.realcards.names import default_name, players_by_key
from trashgolf.realcards.scorecard import ScoreAccumulator, Scorecard, score_items
from trashgolf.rules.resolve import RulesLike, layered_rules

LayoutLike = str | Iterable[str | None] | Iterable[Sequence[str | None]]


def score_layout(game: str, layout: LayoutLike, *, rules: RulesLike = None) -> int:
    """Return the score of one layout, given as in `"K 5 7 / K 3 9"` or as a list of cards or rows.

    Suits and `/` are optional. In the Trash family `?` or None is a card that stayed face down.
    Raises `InvalidInput` for an unknown card or a wrong shape.
    """
    game_rules = layered_rules(game, MIN_PLAYERS, [rules])
    if not isinstance(layout, str):
        layout = " ".join(map(_layout_text, to_builtin(layout)))
    return total_of(
        score_items(game_rules, read_layout(game_rules, split_player_line(layout).cards))
    )


def score_round(game: str, layouts: Iterable[str], *, rules: RulesLike = None) -> Scorecard:
    """Score one round from each player's typed layout. An error's `line` counts the layouts.

    >>> tg.score_round("golf", ["Ann*=K 5 7 / K 3 9", "Bob=A A 4 / A 2 4"]).totals
    (24, 3)
    """
    player_by_line = {}
    for line, text in enumerate([layouts] if isinstance(layouts, str) else layouts, 1):
        with _errors_on_line(line):
            player_by_line[line] = split_player_line(text)
    names = (
        (line, player.name or default_name(line - 1, line))
        for line, player in player_by_line.items()
    )
    if not (players := players_by_key(names).values()):
        raise InvalidInput("a round needs a layout for each player, and none was given")
    accumulator = ScoreAccumulator(
        layered_rules(game, max(len(players), MIN_PLAYERS), [rules]), players, warnings=[]
    )
    parsed_layouts = []
    for line, player in player_by_line.items():
        with _errors_on_line(line):
            parsed_layouts.append(read_layout(accumulator.rules, player.cards))
    accumulator.add(
        list(player_by_line),
        [player.went_out for player in player_by_line.values()],
        parsed_layouts,
    )
    return accumulator.scorecard()


@contextmanager
def _errors_on_line(line: int) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise LineError(error.message, line) from None


def _layout_text(item: object) -> str:
    if isinstance(item, list | tuple):
        return " ".join(map(_layout_text, item)) + " /"
    return FACE_DOWN if item is None else str(item)
