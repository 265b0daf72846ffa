import pickle

import pytest

import trashgolf as tg
from support import GAMES
from trashgolf.rules.presets import PRESETS


@pytest.mark.parametrize(
    ("game", "preset"), [(game, preset) for game in GAMES for preset in (None, *PRESETS[game])]
)
def test_defaults_and_presets(game, preset, snapshot):
    lines = (f"{n} players: {tg.make_rules(game, preset, players=n)}" for n in (2, 5, 12))
    assert "\n".join(lines) == snapshot


def test_later_layers_win_and_points_merge():
    rules = tg.make_rules("golf", {"preset": "classic", "rounds": 2}, {"points.joker": -2})
    assert (rules.rounds, rules.points["2"], rules.points["Jk"], rules.points["9"]) == (
        2,
        -2,
        -2,
        9,
    )


def test_a_target_raises_the_default_rounds_only():
    assert tg.make_rules("golf", {"target": 50}).rounds == 100
    assert tg.make_rules("golf", {"target": 50, "rounds": 4}).rounds == 4


def test_ranks_are_kept_in_order_without_repeats():
    assert tg.make_rules("trash", {"wild": ["joker", "j", "J"]}).wild == ("J", "Jk")


def test_rules_are_immutable_values():
    rules = tg.make_rules("golf", "2x4")
    assert pickle.loads(pickle.dumps(rules)) == tg.new_game("golf", rules=rules).rules == rules
    assert len({rules, tg.make_rules("golf", rules.to_dict())}) == 1
    with pytest.raises(TypeError):
        rules.points["A"] = 5


REFUSED = [
    ("gulf", {}),
    ("golf", {"players": 1}),
    ("golf", {"players": 13}),
    ("golf", {"players": "Ann"}),
    ("golf", {"players": ["Ann", "Ann"]}),
    ("golf", {"players": ["Ann", ""]}),
    ("golf", {"players": ["Ann", "B\x1b[2J"]}),
    ("golf", {"players": ["Ann", "\ud800"]}),
    ("golf", {"seed": ""}),
    ("golf", {"seed": 1.5}),
    ("golf", {"seed": True}),
    ("golf", {"seed": "x" * 201}),
    ("golf", {"rules": "clasic"}),
    ("garbage", {"rules": "classic"}),
    ("golf", {"rules": ["rounds"]}),
    ("golf", {"rules": {"round": 9}}),
    ("golf", {"rules": {"size": 9}}),
    ("trash", {"rules": {"points.K": 1}}),
    ("golf", {"rules": {"rounds": "9"}}),
    ("golf", {"rules": {"rounds": True}}),
    ("golf", {"rules": {"rounds": 0}}),
    ("golf", {"rules": {"upcard": 1}}),
    ("golf", {"rules": {"flips": 6}}),
    ("golf", {"rules": {"flip_after_discard": "often"}}),
    ("golf", {"rules": {"points": {"Z": 1}}}),
    ("golf", {"rules": {"points": {"K": 1001}}}),
    ("golf", {"rules": {"points": {"T": 1, "10": 2}}}),
    ("golf", {"rules": {"rounds": 1000, "max_turns": 1001}}),
    ("golf", {"players": 4, "rules": {"rows": 3, "columns": 5}}),
    ("trash", {"rules": {"wild": ["2"]}}),
    ("garbage", {"rules": {"wild": ["Q"]}}),
    ("golf", {"stack": "As Zx"}),
    ("golf", {"stack": "A"}),
    ("golf", {"stack": ["", "As As"]}),
    ("garbage", {"stack": "Jk"}),
    ("golf", {"agents": ["human"]}),
    ("golf", {"meta": {"table": 1}}),
    ("golf", {"meta": {str(n): "" for n in range(65)}}),
    ("golf", {"meta": {str(n): "李" * 1000 for n in range(64)}}),
]


def test_what_is_refused_before_the_deal(snapshot):
    messages = []
    for game, options in REFUSED:
        with pytest.raises(tg.InvalidRules) as refusal:
            tg.new_game(game, **options)
        messages.append(f"{game} {ascii(options)[:60]}\n    {refusal.value}")
    assert "\n".join(messages) == snapshot
