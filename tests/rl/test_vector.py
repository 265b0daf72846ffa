from itertools import count

import pytest

import trashgolf as tg

pytest.importorskip("numba", reason="it needs the batch extra")

import gymnasium
import numpy as np

from trashgolf import rl
from trashgolf.engine.scoring import margin


def first_legal(seen):
    return seen["action_mask"].argmax(1)


def last_legal(seen):
    return (seen["action_mask"] * np.arange(1, seen["action_mask"].shape[1] + 1)).argmax(1)


def play_on(game, seat):
    others = [other for other in range(len(game.players)) if other != seat]
    while not game.is_over and (game.player != seat or len(game.legal_actions()) == 1):
        legal = sorted(game.legal_actions(), key=rl.actions(2).index)
        game.apply(legal[0] if game.player == others[0] else legal[-1])


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("golf", {"rounds": 2, "columns": 2}),
        ("golf", "four-card"),
        ("trash", {"size": 1}),  # many games end before the learner has had a choice
        ("garbage", {"size": 4}),
    ],
)
def test_each_table_is_an_ordinary_game(name, rules):
    rules = [rules, {"rounds": 2}] if rules == "four-card" else rules
    id = f"trashgolf/{name.title()}-v0"
    envs = gymnasium.make_vec(id, 3, opponents=[first_legal, last_legal], rules=rules)
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    rng, steps = np.random.default_rng(0), [envs.reset(seed=5)[0]]
    seats, sent, answers = [envs.seats], [], []
    for _ in range(150):
        sent.append(
            (steps[-1]["action_mask"] * rng.random(steps[-1]["action_mask"].shape)).argmax(1)
        )
        seen, *answer, info = envs.step(sent[-1])
        assert seen in envs.observation_space and not info["illegal"].any()
        steps.append(seen), seats.append(envs.seats), answers.append(answer)
    for table in range(3):
        seeds, ended, met = (f"5/{table}" + f"/{k}" * bool(k) for k in count()), True, set()
        for step, seen in enumerate(steps):
            seat, wanted = int(seats[step][table]), 0
            if ended:
                game = tg.new_game(name, players=3, rules=rules, seed=next(seeds))
                play_on(game, seat)
                paid, ended = 0, False
            else:
                if not game.is_over:
                    game.apply(rl.actions(2)[sent[step - 1][table]])
                    play_on(game, seat)
                wanted = sum(margin(scores, seat) for scores in game.scores[paid:])
                paid, ended = len(game.scores), game.is_over
            if step:
                assert [part[table] for part in answers[step - 1]] == [wanted, ended, False]
            assert (seen["observation"][table] == rl.observe(game.view(seat))["observation"]).all()
            legal = {rl.actions(2)[n] for n in np.flatnonzero(seen["action_mask"][table])}
            assert legal == set(game.legal_actions() or ["pass"])
            met.add((game.seed, seat))
        assert len(met) > 2 and len({seat for _, seat in met}) > 1


def test_illegal_actions_end_as_in_the_single_environment():
    envs, single = gymnasium.make_vec("trashgolf/Golf-v0", 2), rl.gym_env("golf")
    before = envs.reset(seed=1)[0]["observation"]
    single.reset(seed=1)
    for _ in range(100):
        seen, *answer, info = envs.step([3, 99])
        assert [part.tolist() for part in answer] == [[part] * 2 for part in single.step(3)[1:4]]
        assert info["illegal"].all() and (seen["observation"] == before).all()
    assert answer[2].all()
    seen, *answer, info = envs.step([3, 3])
    assert not np.any([*answer, info["illegal"]]) and seen["action_mask"][:, 19:25].all()


def test_a_seed_repeats_random_opponents_and_later_resets():
    def seen(seed):
        envs = gymnasium.make_vec("trashgolf/Golf-v0", 4, seat=1)
        return [envs.reset(seed=s)[0]["observation"].tobytes() for s in (seed, None)]

    assert seen(1) == seen(1) and len({*seen(1), *seen(2)}) == 4


def test_a_failed_opponent_is_named_and_a_reset_mends_it():
    envs = gymnasium.make_vec(
        "trashgolf/Golf-v0", 2, seat=1, opponents=[lambda seen: first_legal(seen) * is_mended]
    )
    is_mended = False
    with pytest.raises(tg.IllegalAction, match="the opponent in game 0: cannot draw"):
        envs.reset()
    with pytest.raises(tg.InvalidArgument, match="reset"):
        envs.step([19, 19])
    is_mended = True
    envs.reset()
    assert not envs.step([19, 19])[4]["illegal"].any()


@pytest.mark.parametrize(
    "options",
    [{"opponents": ["greedy"]}, {"render_mode": "ansi"}, {"max_episode_steps": 5}],
    ids=lambda o: next(iter(o)),
)
def test_what_it_cannot_do_the_sync_mode_does(options):
    with pytest.raises(tg.InvalidArgument, match='vectorization_mode="sync"'):
        gymnasium.make_vec("trashgolf/Golf-v0", 2, **options)
    envs = gymnasium.make_vec("trashgolf/Golf-v0", 2, vectorization_mode="sync", **options)
    assert envs.reset(seed=1)[0] in gymnasium.make_vec("trashgolf/Golf-v0", 2).observation_space


def test_pictures_are_refused_as_stable_baselines_expects():
    with pytest.raises(TypeError, match="rgb_array"):
        gymnasium.make("trashgolf.rl:trashgolf/Trash-v0", render_mode="rgb_array")
