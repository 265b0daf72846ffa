"""The best move and why, in words and points."""

from collections.abc import Mapping

from attrs import frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf.analysis.reasons import reason_for
from trashgolf.analysis.values import best_action, judge
from trashgolf.bots.unknown_cards import with_named_cards
from trashgolf.core.actions import Action
from trashgolf.game.game import View


@frozen
class Hint(Value):
    """The best `action`, each legal action's expected margin in `values`, and the `reason`.

    `noise` is how wrong a difference between two values may be, and 0 where they are exact.
    """

    action: Action
    values: Mapping[Action, float]
    reason: str
    noise: float


def hint(view: View) -> Hint:
    """Return the best move of the seat to act, judged from its view alone.

    >>> deal = "9c 9d 8c 7c 6c 5c  Ac 2c 3c 4c 5d 6d  Jk"
    >>> game = tg.new_game("golf", rules={"flips": 0}, stack=deal)
    >>> tg.hint(game.view(0)).action
    Action('take')
    """
    judgement = judge(view)
    view = with_named_cards(view)
    move = best_action(view, judgement.values)
    reason = reason_for(view, judgement, move)
    return Hint(move, FrozenDict(judgement.values), reason, judgement.noise)
