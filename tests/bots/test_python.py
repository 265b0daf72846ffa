"""Users' bots in Python."""

import pickle
import sys
from random import Random

import pytest

import trashgolf as tg
from support import GAMES, ROOT, not_on_windows
from trashgolf.bots.players import LazyRandom


@pytest.mark.parametrize("game", GAMES)
def test_the_starter_bot_plays_every_game(game):
    bot = f"py:{ROOT / 'docs' / 'examples' / 'starter_bot.py'}:choose"
    finished = tg.play(game, [bot, "random"], seed=1)
    assert tg.validate(finished.dumps()) and finished.agents == ("py", "random")


def test_a_class_is_made_for_each_game_and_told_its_seat_log():
    made = []

    class Listener:
        def __init__(self):
            self.log = []
            made.append(self)

        def observe(self, record):
            self.log.append(record)

        def __call__(self, view, rng):
            assert len(view.legal) > 1
            return view.legal[-1].upper()

    games = [tg.play("garbage", ["random", Listener], seed=seed) for seed in (1, 2)]
    assert [listener.log for listener in made] == [game.seat_log(1) for game in games]


def test_the_generator_depends_on_the_seed_the_seat_and_the_action_count_alone():
    def numbers(seed, wasted):
        drawn = []

        def bot(view, rng):
            drawn.append(rng.random())
            rng.shuffle(list(range(wasted)))
            return view.legal[-1]

        tg.play("golf", [bot, bot], seed=seed)
        return drawn

    assert numbers(1, 0) == numbers(1, 50)
    assert len({*numbers(1, 0), *numbers(2, 0)}) == 2 * len(numbers(1, 0))


@pytest.mark.parametrize(
    "use",
    [
        lambda rng: rng.randrange(10**9),
        lambda rng: rng.gauss(),
        lambda rng: rng.sample(range(99), 5),
        lambda rng: rng.randbytes(4),
        lambda rng: pickle.loads(pickle.dumps(rng)).random(),
        lambda rng: rng.seed(3) or rng.random(),
    ],
)
def test_the_generator_works_as_a_random(use):
    assert use(LazyRandom(7)) == use(Random(7))


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (lambda view, rng: 1 / 0, "crash"),
        (lambda view, rng: sys.exit(0), "crash"),
        (lambda view: "draw", "crash"),
        (lambda view, rng: "draw", "illegal"),
        (lambda view, rng: None, "illegal"),
    ],
)
def test_a_failure_leaves_the_game_as_it_stood(bot, reason):
    with pytest.raises(tg.BotError) as failure:
        tg.play("golf", ["random", bot], seed=1)
    error = pickle.loads(pickle.dumps(failure.value))
    assert (error.reason, error.seat, error.game.action_count) == (reason, 1, 2)
    assert "players.py" not in error.trace


def test_bots_are_found_in_modules_and_beside_their_helpers(folder, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (folder / "my_bot.py").write_text("def last(view, rng): return view.legal[-1]")
    (folder / "sub").mkdir()
    (folder / "sub" / "my_helper.py").write_text("from my_bot import last")
    (folder / "sub" / "bot.py").write_text("from my_helper import last")
    assert tg.play("golf", ["py:my_bot:last", "py:sub/bot.py:last"]).is_over


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("py:nowhere.py:f", "no file"),
        ("py:no.such.module:f", "no module"),
        ("py:json:nothing", "no function"),
        ("py:json", "write py:FILE.py:NAME"),
        ("exec:", "needs a command"),
        ("exec:no-such-program", "no program"),
        pytest.param("exec:'open", "cannot read", marks=not_on_windows("' is no quote there")),
        ("human", "no bot"),
        (5, "a name or a callable"),
    ],
)
def test_a_bot_that_cannot_be_found(bot, cause):
    with pytest.raises(tg.InvalidArgument, match=cause):
        tg.play("golf", [bot, "random"])


def test_a_bot_that_fails_to_load_shows_its_own_traceback(folder):
    (folder / "broken.py").write_text("import no_such_package")
    with pytest.raises(tg.BotError, match="ModuleNotFoundError") as failure:
        tg.play("golf", ["py:broken.py:f", "random"])
    assert "broken.py" in failure.value.trace and "loading.py" not in failure.value.trace


class UnprintableError(Exception):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize("error", [GeneratorExit, UnprintableError])
def test_whatever_a_bot_raises_is_a_crash(error):
    def bot(view, rng):
        raise error

    with pytest.raises(tg.BotError, match=f"crash.*raised {error.__name__}"):
        tg.play("golf", [bot, "random"])


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_a_builtin_bot_plays_the_same_as_a_function_and_by_name(name):
    by_name, as_function = (
        tg.play("golf", [bot] * 2, seed=1) for bot in (name, tg.builtin_bot(name))
    )
    assert by_name.dumps() == as_function.dumps()
