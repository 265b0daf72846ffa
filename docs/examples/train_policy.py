"""Train a linear Golf policy by actor-critic, then measure it against `random`.

python docs/examples/train_policy.py [EPISODES]
"""

import sys
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trashgolf as tg
from trashgolf import rl

ACTOR_RATE, CRITIC_RATE = 0.015, 0.01
FIELDS = rl.observation_fields("golf")
USED = np.r_[FIELDS["layouts"], FIELDS["held"], FIELDS["top_discard"]]
# Face-down cards are left out: they are nearly always there, which slows learning.
USED = np.delete(USED, np.s_[14 : FIELDS["layouts"].stop : 15])

actor = np.zeros((len(rl.ACTIONS), len(USED)))  # scores each action
critic = np.zeros(len(USED))  # expects the margin


def policy(seen: dict[str, NDArray[Any]]) -> NDArray[Any]:
    """The chance of each action: a softmax over the legal ones."""
    scores = np.where(seen["action_mask"], actor @ seen["observation"][USED], -np.inf)
    chances: NDArray[Any] = np.exp(scores - scores.max())
    chances /= chances.sum()
    return chances


def learner(view: tg.View, rng: Random) -> tg.Action:
    return rng.choices(rl.ACTIONS, policy(rl.observe(view)).tolist())[0]


env, rng = rl.gym_env("golf", opponents=["random"]), np.random.default_rng(0)
for episode in range(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000):
    seen, is_over = env.reset(seed=episode)[0], False
    while not is_over:
        before, chances = seen["observation"][USED], policy(seen)
        action = rng.choice(len(chances), p=chances)
        seen, reward, is_over = env.step(action)[:3]
        expected = reward if is_over else critic @ seen["observation"][USED]
        surprise = expected - critic @ before
        critic += CRITIC_RATE * surprise * before
        chances[action] -= 1
        actor -= ACTOR_RATE * surprise * np.outer(chances, before)

result = tg.simulate("golf", [learner, "random"], games=2000, seed="test")
print("Margin in points a round:", result.entrants[0].margin)
print(result.verdict)
