"""The public classes in which `analyze` and `analyze_player` return their results.

A choice is a move for which more than one action was legal, and a `Decision` is a judged choice.
A choice's loss is the expected points that it gave away, compared with the best action.
"""

from collections.abc import Mapping
from typing import Literal, get_args

from attrs import frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf.core.actions import Action
from trashgolf.game.game import View

Mark = Literal["inaccuracy", "mistake", "blunder"]


@frozen
class Decision(JsonMixin):
    """One judged move, made when more than one action was legal.

    `line` is its line in the replay, and `at` the number of actions before it. `values` has each
    legal action's expected margin for the round, and `loss` is the best minus the played one.
    `noise` is how wrong a loss may be, and 0 where the values are exact. `mark` is None,
    `inaccuracy`, `mistake` or `blunder`. With a mark, `reason` tells the `best` move and why.

    `win_chances` has each action's chance of winning the game, and `win_noise` is their noise.
    `win_chance_lost` is the chance that the move gave away if that decided the mark, or else 0.
    """

    line: int
    player: int
    played: Action
    best: Action
    loss: float
    mark: Mark | None
    values: Mapping[Action, float]
    round: int
    at: int
    noise: float
    reason: str | None
    win_chances: Mapping[Action, float]
    win_noise: float
    win_chance_lost: float

    @property
    def severity(self) -> tuple[int, float, float]:
        """A key that sorts choices by their mark, and then by what they cost."""
        mildest_first = (None, *get_args(Mark))
        return mildest_first.index(self.mark), self.win_chance_lost, self.loss


@frozen
class PlayerAnalysis(JsonMixin):
    """One seat's part of an `Analysis`. `loss` is what the player's own choices cost.

    Over the scored rounds, `margin` is `skill` plus `luck`, where `skill` is the others' mean
    loss less the player's own. Both are None where only one seat was judged.
    """

    name: str
    loss: float
    luck: float | None
    skill: float | None
    margin: float


@frozen
class Analysis(JsonMixin):
    """The result of `analyze`: every real choice in order, and each seat's summary.

    `unjudged` counts the choices of a recording that depend on a card that nobody named.
    """

    decisions: tuple[Decision, ...]
    players: tuple[PlayerAnalysis, ...]
    unjudged: int


@frozen
class ChoiceKindSummary(JsonMixin):
    """What one kind of choice cost a player.

    `kind` is `draw-or-take`, `keep-or-discard`, `which-slot` or `when-to-go-out`. The costly
    choices are those that cost anything, and the marked ones have a `Mark`. `loss` is their total
    in points, and `share_of_loss` is its part of the player's whole loss.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> kinds = tg.analyze_player([game], "Ann").kinds
    >>> round(sum(kind.share_of_loss for kind in kinds), 6)
    1.0
    """

    kind: str
    costly_choices: int
    marked_choices: int
    loss: float
    loss_per_round: float
    share_of_loss: float


@frozen
class MarkedDecision(JsonMixin):
    """A marked `decision` of that `kind`, with the `view` that it was made in, and its place.

    `source_index` is an index into the `sources` that were analysed. `game_number` counts the games
    in that source from 1, as `replay --index` does.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> worst = tg.analyze_player([game], "Ann").worst[0]
    >>> game.at(worst.decision.at).view(0) == worst.view
    True
    """

    source_index: int
    game_number: int
    kind: str
    player_names: tuple[str, ...]
    decision: Decision
    view: View


@frozen
class MultiGameAnalysis(JsonMixin):
    """The result of `analyze_player`, over the `games`, `rounds` and `choices` of that `player`.

    `loss` is what those choices cost, in points. `kinds` splits it by kind of choice, and `worst`
    has the marked choices that cost most. Both have the costliest first. `unjudged` is as in
    `Analysis`.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> analysis = tg.analyze_player([game], "Ann")
    >>> analysis.games, analysis.loss > 0
    (1, True)
    """

    player: str
    games: int
    rounds: int
    choices: int
    loss: float
    loss_per_round: float
    kinds: tuple[ChoiceKindSummary, ...]
    worst: tuple[MarkedDecision, ...]
    unjudged: int
