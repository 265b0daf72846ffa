import pickle
from copy import deepcopy
from random import Random

import pytest

import trashgolf as tg
from support import GAMES, ROOT, played

pytest.importorskip("pettingzoo", reason="it needs the rl extra")

import numpy as np
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from trashgolf import rl

TABLES = [
    ("golf", 2, None),
    ("golf", 12, {"rows": 3, "columns": 5, "decks": 4, "flip_after_discard": "may", "rounds": 2}),
    ("golf", 3, {"preset": "four-card", "rounds": 2}),
    ("trash", 3, {"size": 3}),
    ("trash", 2, {"size": 3, "take_any": True, "win_at": 1}),
    ("garbage", 4, {"rounds": 2}),
]
every_table = pytest.mark.parametrize(("game", "players", "rules"), TABLES)


def play_out(env, seed):
    """Yield what each agent is told at its steps, playing at random."""
    rng = Random(seed)
    env.reset(seed=seed)
    for agent in env.agent_iter():
        seen, reward, is_over, _, _ = env.last()
        yield agent, seen, reward
        env.step(None if is_over else rng.choice(np.flatnonzero(seen["action_mask"])))


@every_table
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # it prefers bare arrays to masks
def test_pettingzoos_own_tests(game, players, rules):
    api_test(rl.env(game, players, rules), num_cycles=300)
    seed_test(lambda: rl.env(game, players, rules), num_cycles=300)


@every_table
def test_gymnasiums_own_test(game, players, rules):
    opponents = ["greedy", *["random"] * (players - 2)]
    check_env(rl.gym_env(game, opponents, rules), skip_render_check=True)


@every_table
@pytest.mark.parametrize("play_forced", [True, False])
def test_an_episode(game, players, rules, play_forced):
    env = rl.env(game, players, rules, play_forced=play_forced)
    paid, choices = dict.fromkeys(env.possible_agents, 0), set()
    for agent, seen, reward in play_out(env, seed=5):
        view = env.game.view(env.possible_agents.index(agent))
        assert env.observation_space(agent).contains(seen)
        assert [rl.actions(2)[n] for n in np.flatnonzero(seen["action_mask"])] == list(view.legal)
        assert sum(env.rewards.values()) == pytest.approx(0)
        paid[agent] += reward
        choices.add(len(view.legal))
    points = np.sum(env.game.scores, axis=0)
    assert list(paid.values()) == pytest.approx((points.sum() - points) / (players - 1) - points)
    assert 1 not in choices if play_forced else game == "golf" or 1 in choices
    again = tg.new_game(game, players=players, seed=5, rules=rules)
    assert played(again, ",".join(env.game.actions)).dumps() == env.game.dumps()
    assert tg.validate(env.game.dumps())


def test_rewards_come_only_at_a_rounds_end():
    env, rounds = rl.env("golf", rules={"rounds": 3}), 0
    for _ in play_out(env, seed=1):
        is_paid = any(env.rewards.values())
        assert is_paid == (len(env.game.scores) > rounds)
        rounds = len(env.game.scores)
    assert rounds == 3


def test_resets_without_a_seed_follow_from_the_last_seed():
    env, seeds = rl.env("trash", rules="classic"), []
    for seed in (np.int64(3), None, None, 3):
        env.reset(seed=seed)
        seeds.append(env.game.seed)
    assert seeds == ["3", "3/1", "3/2", "3"]
    assert env.game.rules == tg.make_rules("trash", "classic")


@pytest.mark.parametrize("action", [0, -1, 34, 1.5, None, True, "flip 1"])
@pytest.mark.filterwarnings("ignore:an action is a number")
def test_an_illegal_action_is_never_replaced(action):
    table, solo = rl.env("golf"), rl.gym_env("golf", seat=0)
    table.reset(seed=1)
    solo.reset(seed=1)
    with pytest.raises(tg.IllegalAction):
        table.step(action)
    assert solo.step(action)[1:] == (0, False, False, {"illegal": True})
    assert table.game.actions == solo.game.actions == ()


@pytest.mark.parametrize(
    ("game", "worst"), [("golf", -60 - 26), ("trash", -10), ("garbage", -9 * 9)]
)
def test_stalling_never_pays(game, worst):
    env = rl.gym_env(game)
    env.reset(seed=1)
    *before, (_, reward, *ends, _) = (env.step(33) for _ in range(100))
    assert {step[1:4] for step in before} == {(0, False, False)}
    assert reward < worst and ends == [True, True]
    assert env.game.winners == (1 - env.seat,)


def test_an_action_may_be_an_array_of_one_and_any_other_shape_is_named():
    table, solo = rl.env("golf"), rl.gym_env("golf", seat=0)
    for env in (table, solo):
        env.reset(seed=np.int64(1))
        env.step(np.array([19]))
        assert env.game.actions == ("flip 1",)
    with pytest.warns(UserWarning, match=r"an array of shape \(2,\)"):
        solo.step(np.array([20, 21]))


def test_resets_options():
    table, solo = rl.env("golf", np.int64(2)), rl.gym_env("golf", seat=np.int64(0))
    table.reset(options={"stack": "As Kh"})
    solo.reset(options={"stack": "As Kh", "seat": 1})
    assert table.game.stack == solo.game.stack == (("As", "Kh"),) and solo.seat == 1
    with pytest.warns(UserWarning, match='ignores the option "rules"'):
        solo.reset(options={"rules": "classic"})
    assert (solo.seat, solo.game.stack) == (0, ())


@pytest.mark.parametrize("copied", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(copied):
    env = copied(rl.gym_env("golf", ["expert", "random"]))
    env.reset(seed=1)
    env.step(19)
    twin = copied(env)
    for each in (env, twin):
        while not each.game.is_over:
            each.step(np.flatnonzero(each.action_masks())[-1])
    assert env.game is not twin.game and env.game.dumps() == twin.game.dumps()


def test_a_wrapper_may_truncate_the_episode():
    env = rl.env("golf", 3)
    env.reset(seed=1)
    env.step(19)
    env.truncations["player_0"] = True
    for _ in env.agent_iter():
        env.step(None)
    assert env.agents == [] and env.game.actions == ("flip 1",)


@pytest.mark.parametrize("game", GAMES)
def test_the_learner_meets_the_bots_that_play_gives(game):
    env = rl.gym_env(game, ["expert"], {"rounds": 2}, seat=1)
    seen, _ = env.reset(seed=9)
    paid, is_over = 0, False
    while not is_over:
        seen, reward, is_over, _, _ = env.step(np.flatnonzero(seen["action_mask"])[-1])
        paid += reward
    same = tg.play(game, ["expert", lambda view, _: view.legal[-1]], seed=9, rules={"rounds": 2})
    assert env.game.events == same.events
    assert paid == same.totals[0] - same.totals[1]


def test_rendering(capsys):
    shown, printed = rl.env("golf", render_mode="ansi"), rl.env("golf", render_mode="human")
    for env in (shown, printed):
        env.reset(seed=1)
        env.step(19)
    assert shown.render() == str(shown.game)
    assert capsys.readouterr().out.strip() == str(printed.game)


@pytest.mark.parametrize(("name", "actions"), [("golf-limit", 84), ("trash", 91), ("garbage", 7)])
def test_version_1_of_the_observation(name, actions, snapshot):
    """Trained policies depend on this snapshot. It may never change."""
    whole = tg.load(ROOT / "replays" / "v1" / f"{name}.jsonl")
    game = tg.new_game(whole.game, players=whole.players, seed=whole.seed, rules=whole.rules)
    view = played(game, ",".join(whole.actions[:actions])).view(1)
    vector = rl.observe(view)["observation"]
    lines = [str(view), "version 1"]
    for field, part in rl.observation_fields(game.game, len(game.players), game.rules).items():
        values = (f"{index}:{value:.3g}" for index, value in enumerate(vector[part]) if value)
        lines.append(" ".join([f"{field} [{part.start}:{part.stop}]", *values]))
    assert part.stop == len(vector)
    assert "\n".join(lines) == snapshot


def test_version_1_of_the_actions():
    on_slots = [f"{kind} {slot}" for kind in ("place", "flip") for slot in range(1, 16)]
    assert list(rl.ACTIONS) == ["draw", "take", "discard", "pass", *on_slots]


def test_encoding_2_adds_the_knock_and_the_known_cards():
    game = tg.new_game("golf", rules="four-card", stack="Ac 2c 3c Kc 5c 6c 7c 8c Qd")
    seen = rl.observe(played(game, "take, place 1").view(1))
    parts = {
        name: seen["observation"][at]
        for name, at in rl.observation_fields("golf", 2, "four-card").items()
    }
    assert rl.actions(2) == (*rl.ACTIONS, "knock") and seen["action_mask"][34] == 1
    known = np.argwhere(parts["known"].reshape(2, 4, 14)).tolist()
    assert known == [[0, 2, 6], [0, 3, 7], [1, 0, 11]]  # its own 7 and 8, and the other's queen
    assert parts["seen_by"].reshape(2, 4, 2)[1].tolist() == [[0, 1], [0, 0], [1, 0], [1, 0]]


@pytest.mark.parametrize("game", GAMES)
def test_encoding_2_can_be_asked_for_and_starts_as_encoding_1_does(game):
    first, second = (rl.gym_env(game, seat=0, encoding=e).reset(seed=1)[0] for e in (None, 2))
    assert (len(first["action_mask"]), len(second["action_mask"])) == (34, 35)
    assert (second["observation"][: len(first["observation"])] == first["observation"]).all()
    assert rl.env(game, encoding=2).action_space("player_0").n == 35


@pytest.mark.parametrize(
    ("encoding", "cause"), [(1, "they need 2"), (3, "1 or 2"), ("2", "the text")]
)
def test_an_encoding_that_cannot_serve(encoding, cause):
    with pytest.raises(tg.InvalidArgument, match=cause):
        rl.env("golf", rules="four-card", encoding=encoding)


def test_a_recordings_cards_are_observed_by_rank_and_an_unknown_one_is_refused():
    def observed(note):
        recorder = tg.Recorder("trash", rules={"upcard": False})
        recorder.add(note)
        return rl.observe(recorder.game.view(0))["observation"].tolist()

    assert observed("draw 3, place 3 Q") == observed("draw 3h, place 3 Qs")
    assert observed("draw 3, place 3 Q") != observed("draw 3, place 3 5")
    with pytest.raises(tg.InvalidArgument, match="nobody has named"):
        observed("draw 3, place 3 ?")
