"""The public classes in which `analyze` and `analyze_player` return their results.

A choice is a move for which more than one action was legal, and a `Decision` is a judged choice.
A choice's loss is the expected points that it gave away, compared with the best action. A margin is
the other players' mean score in a round minus the player's own.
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

    Attributes:
        line: its line in the replay file.
        player: the seat that moved.
        played, best: the action that was made, and the one that is advised.
        loss: the highest of `values` minus that of `played`.
        mark: None, `inaccuracy`, `mistake` or `blunder`.
        values: each legal action's expected margin for the round.
        round: the round's number, from 1.
        at: the number of actions before it, so that `game.at(at)` is the position.
        noise: how far off `loss` may be; 0 where the values are exact.
        reason: with a mark, a sentence that gives the best move and why.
        win_chances: each legal action's chance of winning the game.
        win_noise: how far off those chances may be.
        win_chance_lost: the chance that the move gave away if that decided the mark, or else 0.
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
class KindOfLoss(JsonMixin):
    """What one kind of choice cost a player.

    Attributes:
        kind: `draw-or-take`, `keep-or-discard`, `which-slot` or `when-to-go-out`.
        choices: how many choices of this kind cost anything.
        marked: how many of those have a `Mark`.
        loss, loss_per_round: what they cost, in points.
        share: `loss` as a fraction of the player's whole loss.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> kinds = tg.analyze_player([game], "Ann").kinds
    >>> round(sum(kind.share for kind in kinds), 6)
    1.0
    """

    kind: str
    choices: int
    marked: int
    loss: float
    loss_per_round: float
    share: float


@frozen
class CostlyChoice(JsonMixin):
    """One of a player's worst choices, and where to find it.

    Attributes:
        source: an index into the `sources` that were analysed.
        index: the game's number in that source, from 1, as for `replay --index`.
        kind: as in `KindOfLoss`.
        players: each seat's name.
        decision: how the choice was judged.
        view: what the player could see.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> worst = tg.analyze_player([game], "Ann").worst[0]
    >>> game.at(worst.decision.at).view(0) == worst.view
    True
    """

    source: int
    index: int
    kind: str
    players: tuple[str, ...]
    decision: Decision
    view: View


@frozen
class Losses(JsonMixin):
    """The result of `analyze_player`: the points that one player's choices gave away.

    Attributes:
        player: the player's name.
        games, rounds, choices: how many of each were judged.
        loss, loss_per_round: what those choices cost, in points.
        kinds: that loss by kind of choice, costliest first.
        worst: the worst marked choices, ordered by their mark and then by what they cost.
        unjudged: as in `Analysis`.

    >>> game = tg.play("golf", ["random", "greedy"], names=["Ann", "Bob"], seed=1)
    >>> losses = tg.analyze_player([game], "Ann")
    >>> losses.games, losses.loss > 0
    (1, True)
    """

    player: str
    games: int
    rounds: int
    choices: int
    loss: float
    loss_per_round: float
    kinds: tuple[KindOfLoss, ...]
    worst: tuple[CostlyChoice, ...]
    unjudged: int
