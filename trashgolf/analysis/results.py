"""What an analysis found."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import frozen

from trashgolf._util.values import Value
from trashgolf.core.actions import Action


class Judgement(NamedTuple):
    """Each legal action's value; `noise` bounds the error of a difference between two of them."""

    values: dict[Action, float]
    noise: float


@frozen
class Decision(Value):
    """One real choice.

    `line` is its record's, and `at` the number of actions before it. `values` has each legal
    action's expected margin for the round, and `loss` is the best less the played one. `noise`
    is how wrong a loss may be, and 0 where the values are exact. `mark` is None, `inaccuracy`,
    `mistake` or `blunder`. With a mark, `reason` tells the best move and why, as a hint does.
    """

    line: int
    player: int
    played: Action
    best: Action
    loss: float
    mark: str | None
    values: Mapping[Action, float]
    round: int
    at: int
    noise: float
    reason: str | None = None


@frozen
class PlayerAnalysis(Value):
    """One player's game, in points. `loss` is what the player's own choices cost.

    Over the scored rounds, `margin` is `skill` plus `luck`, where `skill` is the others' mean
    loss less the player's own.
    """

    name: str
    loss: float
    luck: float
    skill: float
    margin: float


@frozen
class Analysis(Value):
    """The result of `analyze`: every real choice in order, and each seat's summary."""

    decisions: tuple[Decision, ...]
    players: tuple[PlayerAnalysis, ...]
