"""Train a linear Golf policy with REINFORCE, then measure it against `random`.

python docs/examples/train_policy.py [EPISODES]
"""

import sys
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trashgolf as tg
from trashgolf import rl

LEARNING_RATE = 0.002
episodes = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
rng = np.random.default_rng(0)
env = rl.gym_env("golf", opponents=["random"])
seen = env.reset(seed=0)[0]
weights = np.zeros((len(rl.ACTIONS), seen["observation"].size))


def policy(seen: dict[str, NDArray[Any]]) -> NDArray[Any]:
    """The chance of each action: a softmax over the legal ones."""
    scores = np.where(seen["action_mask"], weights @ seen["observation"], -np.inf)
    chances: NDArray[Any] = np.exp(scores - scores.max())
    chances /= chances.sum()
    return chances


baseline = 0.0
for _ in range(episodes):
    seen = env.reset()[0]
    gradient, margin, is_over = np.zeros_like(weights), 0.0, False
    while not is_over:
        chances = policy(seen)
        action = rng.choice(len(chances), p=chances)
        chances[action] -= 1
        gradient -= np.outer(chances, seen["observation"])
        seen, reward, is_over = env.step(action)[:3]
        margin += float(reward)
    weights += LEARNING_RATE * (margin - baseline) / 10 * gradient
    baseline += 0.01 * (margin - baseline)


def learner(view: tg.View, rng: Random) -> tg.Action:
    return rng.choices(rl.ACTIONS, policy(rl.observe(view)).tolist())[0]


result = tg.simulate("golf", [learner, "random"], games=2000, seed="test")
print("Margin in points a round:", result.entrants[0].margin)
print(result.verdict)
