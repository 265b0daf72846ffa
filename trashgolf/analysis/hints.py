"""The public `hint`: the best move and why, in words, points and chances."""

from collections.abc import Mapping

from attrs import frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf._util.dicts import FrozenDict
from trashgolf.analysis.evaluation import evaluate
from trashgolf.analysis.reasons import explain_best_action
from trashgolf.core.actions import Action
from trashgolf.game.game import View


@frozen
class Hint(JsonMixin):
    """The best `action`, each legal action's expected margin in `values`, and the `reason`.

    `win_chances` has each action's chance of winning the game. `noise` and `win_noise` say how
    wrong a difference between two values, or two chances, may be. They are 0 for exact figures.
    """

    action: Action
    values: Mapping[Action, float]
    reason: str
    noise: float
    win_chances: Mapping[Action, float]
    win_noise: float


def hint(view: View) -> Hint:
    """Return the best move of the seat to act, judged from its view alone.

    In a round that can end the game, it is the move that is likeliest to win.

    >>> deal = "9c 9d 8c 7c 6c 5c  Ac 2c 3c 4c 5d 6d  Jk"
    >>> game = tg.new_game("golf", rules={"flips": 0}, stack=deal)
    >>> tg.hint(game.view(0)).action
    Action('take')
    """
    evaluation = evaluate(view)
    margins, noise = evaluation.margins
    chances, win_noise, _ = evaluation.chances
    reason = explain_best_action(evaluation)
    return Hint(
        evaluation.best_action, FrozenDict(margins), reason, noise, FrozenDict(chances), win_noise
    )
