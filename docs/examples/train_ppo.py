"""Train sb3-contrib's MaskablePPO at Golf, then measure it as a bot.

pip install sb3-contrib ".[rl]"
python docs/examples/train_ppo.py [STEPS]
"""

import sys
from random import Random

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import trashgolf as tg
from trashgolf import rl

torch.set_num_threads(1)
envs = make_vec_env("trashgolf/Golf-v0", n_envs=64, seed=0)
model = MaskablePPO(
    "MultiInputPolicy",
    envs,
    n_steps=64,
    batch_size=512,
    n_epochs=4,
    gamma=1.0,
    gae_lambda=0.7,
    learning_rate=1e-3,
    seed=0,
)
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)


def learner(view: tg.View, rng: Random) -> tg.Action:
    seen = rl.observe(view)
    number, _ = model.predict(seen, action_masks=seen["action_mask"], deterministic=True)
    return rl.ACTIONS[int(number)]


for opponent in ("random", "greedy"):
    result = tg.simulate("golf", [learner, opponent], games=1000, seed="test")
    print(f"Against {opponent}, in points a round:", result.entrants[0].margin)
