"""The compiled engine is held equal to the one engine, move by move."""

import copy
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings

import trashgolf as tg
from strategies import games

pytest.importorskip("numba", reason="it needs the batch extra")

import numpy as np

from trashgolf import rl
from trashgolf.engine.scoring import margin

PRESETS = [
    *(("golf", name) for name in ("classic", "2x4", "3x3", "four-card", "eight-card", "nine-card")),
    ("trash", "classic"),
    ("trash", None),
    ("garbage", None),
]


def follow(name, players, rules, seed, steps, size=2, encoding=None, choose=None):
    """Play a batch beside ordinary games, and return the types of the events that they met."""
    batch = rl.batch(name, size, players, rules, seed, record=True, encoding=encoding)
    rng, actions, met, dealt = np.random.default_rng(0), rl.actions(2), set(), [0] * size

    def deal(place):
        own = f"{seed}/{place}" + f"/{dealt[place]}" * bool(dealt[place])
        dealt[place] += 1
        return tg.new_game(name, players=players, rules=rules, seed=own)

    twins = [deal(place) for place in range(size)]
    for _ in range(steps):
        seen, movers = batch.observe(), batch.player
        numbers = [actions.index(choose(t)) for t in twins] if choose else batch.random_actions(rng)
        batch.step(numbers)
        for place, twin in enumerate(twins):
            assert movers[place] == twin.player
            for key, array in rl.observe(twin.view(twin.player), encoding=encoding).items():
                assert seen[key].dtype == array.dtype
                assert seen[key][place].tobytes() == array.tobytes()
            paid = len(twin.scores)
            twin.apply(actions[numbers[place]])
            rewards = [sum(margin(s, seat) for s in twin.scores[paid:]) for seat in range(players)]
            assert (batch.rewards[place].tolist(), batch.done[place]) == (rewards, twin.is_over)
            if twin.is_over:
                assert batch.game(place, finished=True).dumps() == twin.dumps()
                met |= {getattr(event, "reason", event.type) for event in twin.events}
                twins[place] = deal(place)
    assert [batch.game(place).dumps() for place in range(size)] == [t.dumps() for t in twins]
    return met


@settings(max_examples=int(os.environ.get("TRASHGOLF_EXAMPLES", 100)))
@given(games(most_players=5, house=False) | games(house=False))
def test_it_equals_the_engine_under_random_rules(game):
    follow(game.game, len(game.players), game.rules, game.seed, 150)


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_it_equals_the_engine_under_each_preset(name, preset):
    assert "out" in follow(name, 3, [preset, {"rounds": 2}], 7, 500, size=1, encoding=2)


@pytest.mark.parametrize(
    ("name", "players", "rules", "wanted"),
    [
        (
            "garbage",
            5,
            {"rounds": 2, "size": 10, "decks": 1, "wild": []},
            {"blocked", "reshuffle", "skip"},
        ),
        ("trash", 2, {"size": 3, "win_at": 1, "take_any": True, "skip": ["Q"]}, {"won"}),
        ("golf", 8, {"decks": 1, "target": 70, "max_turns": 14}, {"target", "limit", "reshuffle"}),
    ],
)
def test_the_rarer_endings(name, players, rules, wanted):
    assert follow(name, players, rules, "rare", 700) >= wanted


@pytest.mark.parametrize(
    "rules",
    [
        {"rows": 3, "columns": 3, "matches": ["columns", "rows", "diagonals"], "block": -25},
        {"columns": 5, "twin_columns": -7, "sets": [-10, -15], "block": 3, "never_cancel": ["2"]},
        {"rows": 3, "columns": 4, "matches": ["anywhere"], "block": -9, "sets": [-10]},
    ],
)
def test_it_scores_layouts_full_of_matches(rules):
    """Random play seldom makes these, so the cards are laid by hand."""
    checked = tg.make_rules("golf", rules, {"match_points.3": -4, "last_turn": False, "flips": 0})
    batch, slots = rl.batch("golf", 400, rules=checked), checked.rows * checked.columns
    states, ranks = (
        batch._engine.states,
        np.random.default_rng(0).choice(3, (400, 2, slots), p=[0.1, 0.3, 0.6]),
    )
    states["layouts"][:, :2, :slots], states["face_down_masks"][:, 0] = ranks, 1
    batch.step([rl.ACTIONS.index("flip 1")] * 400)
    scores = [
        [tg.score_layout("golf", ["A23"[r] for r in row], rules=checked) for row in both]
        for both in ranks
    ]
    assert batch.rewards[:, 0].tolist() == [theirs - own for own, theirs in scores]


@pytest.mark.parametrize("length", [*range(148, 153), 350])
def test_a_seed_may_end_anywhere_in_the_hashs_block(length):
    follow("golf", 2, {"decks": 8}, "é" * (length // 2) + "s" * (length % 2), 12)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([19, 19, 0], r"game 2: cannot draw \(action 0\); legal now: flip 1, "),
        ([19, -1, 19], "game 1: an action is a number from 0 to 33, not -1"),
        ([34, 19, 19], "game 0: an action is a number from 0 to 33, not 34"),
        ([19, 19, 83], "game 2: .* not 83"),
        ([19, 19], r"in the shape \(3,\), not int64 in \(2,\)"),
        ([19.0] * 3, "not float64"),
        ([[19], 19, 19], "not object"),
        (19, "a whole number for each game"),
    ],
)
def test_an_illegal_action_changes_no_game(actions, cause):
    batch = rl.batch("golf", 3, record=True)
    before = pickle.dumps(batch)
    with pytest.raises(tg.IllegalAction, match=cause):
        batch.step(actions)
    assert pickle.dumps(batch) == before


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rl.batch("golf", 0), "1 to 1,048,576 games, not 0"),
        (lambda: rl.batch("golf", 10**9), "1 to 1,048,576 games"),
        (lambda: rl.batch("golf", 2, seed="s" * 181), "1 to 180 characters"),
        (lambda: rl.batch("golf", 2, players=13), "13"),
        (lambda: rl.batch("golf", 2, rules="four-card", encoding=1), "they need 2"),
        (lambda: rl.batch("golf", 2).game(0), "record=True"),
        (lambda: rl.batch("golf", 2, record=True).game(2), "0 to 1, not 2"),
        (lambda: rl.batch("golf", 2, record=True).game(0, finished=True), "has not ended"),
        (lambda: rl.batch("golf", 2).random_actions(1), "default_rng"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(tg.TrashgolfError, match=cause):
        call()


def test_random_actions_are_uniform():
    counts = np.bincount(rl.batch("golf", 6000).random_actions(np.random.default_rng(0)))
    assert np.flatnonzero(counts).tolist() == [*range(19, 25)] and counts[19:].min() > 900


def test_threads_and_copies_play_as_the_original_does():
    def rewards(batch):
        rng, kept = np.random.default_rng(1), []
        for _ in range(200):
            batch.step(batch.random_actions(rng))
            kept.append(batch.rewards)
        return np.array(kept)

    batch = rl.batch("garbage", 64)
    with ThreadPoolExecutor(2) as pool:
        copies = list(pool.map(rewards, [pickle.loads(pickle.dumps(batch)) for _ in "ab"]))
    assert (
        (copies[0] == copies[1]).all() and (copies[0] == rewards(batch)).all() and copies[0].any()
    )


def test_it_works_with_nowhere_to_keep_compiled_code():
    program = (
        "from numba.core import caching\n"
        "caching.CacheImpl._locator_classes = []\n"
        "from trashgolf.rl.compiled import dtypes, kernels\n"
        "import numpy as np\n"
        "allowed = np.zeros(1, bool)\n"
        "kernels.check_legal(np.ones(1, dtypes.GAME_STATE), np.zeros(1, int), allowed)\n"
        "print(allowed)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]) == b"[ True]\n"


def test_code_that_was_compiled_before_an_upgrade_is_not_used(folder):
    shutil.copytree(tg.__path__[0], "trashgolf", ignore=shutil.ignore_patterns("*.nb?"))
    program = (
        "from trashgolf.rl.compiled import dtypes, kernels\n"
        "import numpy as np\n"
        "actions = np.zeros(1, int)\n"
        "kernels.pick_random_actions(np.ones(1, dtypes.GAME_STATE), np.zeros(1), actions)\n"
        "print(actions)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]) == b"[0]\n"
    part = folder / "trashgolf" / "rl" / "compiled" / "common.py"
    part.write_text(part.read_text().replace("return count", "return 0"))
    assert subprocess.check_output([sys.executable, "-c", program]) != b"[0]\n"


def test_a_copy_has_arrays_of_its_own_even_from_read_only_memory():
    batch, buffers = rl.batch("golf", 8, seed="s", record=True), []
    data = pickle.dumps(batch, 5, buffer_callback=buffers.append)
    thawed = pickle.loads(data, buffers=[bytes(each.raw()) for each in buffers])
    for other in (thawed, copy.copy(batch)):
        other.step(other.mask.argmax(1))
        assert other.game(0).actions == ("flip 1",) and other.mask.sum() == 8 * 5
    assert batch.game(0).actions == () and batch.mask.sum() == 8 * 6
