"""Train a Golf policy by self-play with NumPy alone, then measure it against two bots.

python docs/examples/train_policy.py [STEPS]
"""

import sys
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trashgolf as tg
from trashgolf import rl

Array = NDArray[Any]
STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
GAMES, HIDDEN, RATE, CURIOSITY = 512, 48, 0.008, 0.02
FIELDS = rl.observation_fields("golf")
RULES = tg.make_rules("golf")
assert isinstance(RULES, tg.GolfRules)
POINTS = np.array([*RULES.points.values(), 5.3], np.float32)  # the last is a face-down card's
DOWN, TAKE, PLACE, FLIP = 14, 1, slice(4, 10), slice(19, 25)
ONE_HOT = np.eye(15, dtype=np.float32)


def features(seen: Array) -> tuple[Array, Array]:
    """A row for each of the mover's slots, so that they share what is learned; and the lead."""
    cards = (seen[:, FIELDS["layouts"]].reshape(-1, 15) @ np.arange(15, dtype=np.float32)).astype(
        int
    )
    cards = cards.reshape(-1, 2, 6)
    partners = np.roll(cards, 3, axis=2)
    points = POINTS[cards] * ((cards != partners) | (cards == DOWN))
    lead = (points[:, 1] - points[:, 0]).sum(1) / 10
    held = seen[:, FIELDS["held"]]
    offered = (2 * held + seen[:, FIELDS["top_discard"]]).argmax(1)[:, None]
    down = ONE_HOT[(cards == DOWN).sum(2), :7].reshape(-1, 14)
    table = np.c_[ONE_HOT[offered[:, 0]], down, seen[:, FIELDS["phase"]], lead]
    mine, partner = cards[:, 0], partners[:, 0]
    is_wanted = (mine[..., None] == cards[:, 1, None]).any(2) & (mine != DOWN)
    own = np.stack(
        [
            *(points[:, 0] / 5, POINTS[partner] / 5, (POINTS[offered] - points[:, 0]) / 5),
            *(mine == DOWN, partner == DOWN, partner == offered, mine == partner, is_wanted),
        ],
        axis=2,
    )
    return np.concatenate([own, np.repeat(table[:, None], 6, axis=1)], axis=2), lead


def think(seen: dict[str, Array]) -> tuple[Array, Array, Array, Array]:
    """The inputs, the hidden layer, the chance of each action, and the expected margin in tens."""
    inputs, lead = features(seen["observation"])
    inputs = inputs.reshape(-1, inputs.shape[2])
    hidden = np.maximum(inputs @ first, 0)
    place, flip, take, value = (hidden @ last).reshape(-1, 6, 4).transpose(2, 0, 1)
    scores = np.zeros(seen["action_mask"].shape, np.float32)
    scores[:, PLACE], scores[:, FLIP], scores[:, TAKE] = place, flip, take.sum(1)
    scores[seen["action_mask"] == 0] = -99
    chances = np.exp(scores - scores.max(1, keepdims=True))
    return inputs, hidden, chances / chances.sum(1, keepdims=True), lead + value.mean(1)


def learner(view: tg.View, rng: Random) -> tg.Action:
    seen = {name: array[None] for name, array in rl.observe(view).items()}
    return rl.ACTIONS[int(think(seen)[2].argmax())]


rng, batch = np.random.default_rng(0), rl.batch("golf", GAMES, seed="training")
size = features(batch.observe()["observation"])[0].shape[2]
first, last = rng.normal(0, 0.3, (size, HIDDEN)).astype("f"), np.zeros((HIDDEN, 4), "f")
squares = [np.ones_like(first), np.ones_like(last)]
inputs, hidden, chances, value = think(batch.observe())
for step in range(STEPS):
    movers, games, logs = batch.player, np.arange(GAMES), np.log(chances + 1e-30)
    actions = np.where(batch.mask, logs + rng.gumbel(size=chances.shape), -np.inf).argmax(1)
    batch.step(actions)
    following = think(batch.observe())
    # Actor-critic. With two players, the other's gain is the mover's loss.
    expected = np.where(batch.player == movers, following[3], -following[3])
    surprise = np.where(batch.done, batch.rewards[games, movers] / 10, expected) - value
    by_action = -chances * (
        surprise[:, None] + CURIOSITY * (logs - (chances * logs).sum(1)[:, None])
    )
    by_action[games, actions] += surprise
    by_table = np.repeat(np.c_[by_action[:, TAKE], surprise / 6][:, None], 6, axis=1)
    by_output = np.dstack([by_action[:, PLACE], by_action[:, FLIP], by_table]).reshape(-1, 4)
    slopes = (
        inputs.T @ (by_output.astype("f") @ last.T * (hidden > 0)),
        hidden.T @ by_output.astype("f"),
    )
    for weights, slope, square in zip((first, last), slopes, squares, strict=True):
        square += 0.01 * (slope**2 + 1e-6 - square)  # RMSProp
        weights += RATE * (1 - step / STEPS) * slope / np.sqrt(square)
    inputs, hidden, chances, value = following

for opponent in ("random", "greedy"):
    result = tg.simulate("golf", [learner, opponent], games=min(STEPS // 4 + 1, 4000), seed="test")
    print(f"Against {opponent}, in points a round:", result.entrants[0].margin)
    print(result.verdict)
