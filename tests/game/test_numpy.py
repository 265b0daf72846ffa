"""NumPy's values work wherever Python's do, and a wrong type is named as one."""

import orjson
import pytest

import trashgolf as tg
from support import GOLF

np = pytest.importorskip("numpy", reason="it needs the rl extra")


def in_numpy(value):
    if isinstance(value, dict):
        return {np.str_(key): in_numpy(item) for key, item in value.items()}
    return np.array(value)[()]


def moved(n):
    game = tg.new_game(n("golf"), seed=n(1))
    game.apply(n("flip 1"), player=n(0), at=n(0))
    game.forfeit(n(1), n("resign"))
    return game.dumps().decode()


RULES = {"rounds": 2, "upcard": False, "points": {"K": 5}, "never_cancel": ["2"], "points.A": 3}
BOTS = ["random", "greedy"]
CALLS = {
    "new_game": lambda n: tg.new_game("golf", players=n(3), seed=n(7), rules=n(RULES)).digest,
    "texts": lambda n: tg.new_game(
        n("golf"), players=n(["A", "B"]), seed=n("s"), rules=n("classic"),
        stack=n([["As", "Kh"]]), agents=n(BOTS), meta=n({"a": "b"}),
    ).digest,
    "make_rules": lambda n: tg.make_rules(n("garbage"), players=n(5)).to_dict(),
    "moves": moved,
    "view": lambda n: tg.load(GOLF).view(n(1)).to_dict(),
    "seat_log": lambda n: [tg.load(GOLF).seat_log(n(1), since=n(at)) for at in (0, 3)],
    "validate": lambda n: tg.validate(GOLF, jobs=n(1), digest=n(tg.load(GOLF).digest))[0].to_dict(),
    "to_html": lambda n: tg.to_html(GOLF, seat=n(1)),
    "score_layout": lambda n: tg.score_layout("golf", n([["K", "5", "7"], ["K", "3", "9"]])),
    "play": lambda n: tg.play("golf", n(BOTS), seed=n(1), names=n(BOTS), bot_timeout=n(3)).digest,
    "simulate": lambda n: tg.simulate(
        n("golf"), n(BOTS), games=n(2), seed=n(1), jobs=n(1), fresh_deals=n(True), names=n(BOTS)
    ).to_dict(),
}  # fmt: skip


@pytest.mark.parametrize("name", CALLS)
def test_the_result_is_the_same(name):
    assert orjson.dumps(CALLS[name](in_numpy)) == orjson.dumps(CALLS[name](lambda value: value))


def test_a_bool_of_numpys_is_no_number_either():
    with pytest.raises(tg.InvalidArgument, match="not true"):
        tg.load(GOLF).view(np.True_)
