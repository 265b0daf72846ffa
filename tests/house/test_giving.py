"""Declaring house rules, and giving them in Python, in files and on the command line."""

import multiprocessing
import re
import subprocess
import sys
from typing import Literal

import pytest

import trashgolf as tg
from support import COMMAND, ROOT

CLUB = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "house-rules.md").read_text(), re.S)[1]


@tg.house_rule("test.settings")
class Settings:
    flag: bool = False
    text: str = ""
    which: Literal["first", "last"] = "first"
    slots: tuple[int, ...] = ()
    pair: tuple[tg.Rank, int] = ("A", 1)
    points: dict[str, tuple[int, ...]] = {}  # noqa: RUF012


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("flag=yes slots=1, 2 pair=10,-3", Settings(True, slots=(1, 2), pair=("T", -3))),
        ("text='a; b=c' which=last", Settings(text="a; b=c", which="last")),
        ('text="it\'s \\"so\\"" slots=', Settings(text='it\'s "so"')),
        ('points={"b":[1,2],"a":[]}', Settings(points={"a": [], "b": [1, 2]})),
        ("points=x:4 text=7", Settings(text="7", points={"x": (4,)})),
    ],
)
def test_settings_come_back_from_text_and_from_a_replay(typed, rule):
    game = tg.new_game("golf", rules={"house": [f"test.settings {typed}"]})
    assert game.rules.house == (rule,) == tg.load(game.dumps()).rules.house
    (printed,) = tg.validate(game.dumps())[0].house_rules
    assert tg.make_rules("golf", tg.read_rule("golf", printed)) == game.rules
    assert list(game.rules.house[0].points) == sorted(rule.points)


def test_calls_that_are_refused(cli, folder, snapshot):
    (folder / "raises.py").write_text("import trashgolf\n\n1 / 0\n")
    (folder / "syntax.py").write_text("def f(:\n")
    (folder / "no_dot.py").write_text(CLUB.replace("club.corners", "corners"))
    (folder / "real.py").write_text(CLUB.replace("bonus: int", "bonus: float"))
    (folder / "two.toml").write_text(
        '[[house]]\nname = "keep_face_up"\n[[house]]\nname = "tie_penalty"\nrounds = 3'
    )
    rules = [
        *("keep_faceup", "club.mine", "'tie_penalty penalti=1'", "'tie_penalty penalty=much'"),
        *("'tie_penalty penalty = 1'", "'tie_penalty penalty=1 penalty=2'", "''"),
        *(
            "'wild_cards cards=Zh'",
            "'opening_flips where=anywhere'",
            "'card_points points=10:1,T:2'",
        ),
    ]
    lines = [
        *(f"rules golf --house {rule}" for rule in rules),
        *(f"rules trash --house {rule}" for rule in ("wild_cards", "keep_face_up", "tie_penalty")),
        "rules golf --rules-file two.toml",
        "rules golf --plugin raises.py",
        *(f"--plugin {name}.py rules golf" for name in ("absent", "raises", "no_dot", "real")),
    ]
    assert "\n".join(str(cli(line)) for line in lines) == snapshot
    assert "syntax.py, line 1" in cli("--plugin syntax.py rules golf").err


@pytest.mark.parametrize("value", ["5", 5.0, True, None, [5], 10**7])
def test_no_setting_is_coerced(value):
    with pytest.raises(tg.InvalidRules, match="the setting penalty of tie_penalty is wrong"):
        tg.make_rules("golf", {"house": [{"name": "tie_penalty", "penalty": value}]})


def test_a_class_checks_its_own_settings_and_one_may_be_required():
    @tg.house_rule("test.checked")
    class Checked:
        label: str = ""
        count: int

        def __attrs_post_init__(self):
            if self.count < 0:
                raise ValueError("count cannot be negative")

    class Undecorated(Checked):
        pass

    for entry, told in [
        ("test.checked", "needs a value for count"),
        ("test.checked count=-1", "count cannot be negative"),
        (Undecorated(count=1), "an instance of a class that has @tg.house_rule"),
    ]:
        with pytest.raises(tg.InvalidRules, match=told):
            tg.make_rules("golf", {"house": [entry]})


def run(line):
    return subprocess.run([*COMMAND, *line.split()], capture_output=True, text=True, check=False)


def test_a_replay_whose_rule_is_not_loaded_is_not_called_invalid(folder):
    (folder / "club.py").write_text(CLUB + "print('loaded')")
    played = run("--plugin club.py play golf --house club.corners -p greedy -p greedy -o -")
    (folder / "g.jsonl").write_text(played.stdout)
    assert played.stdout.startswith("{") and "loaded" in played.stderr
    result = run("validate g.jsonl")
    assert result.returncode == 1 and "invalid" not in result.stdout
    assert re.match(r'g.jsonl:1: house_rule: .*"club.corners".*--plugin', result.stdout)
    assert "loaded\n" not in result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_workers_are_sent_a_plugins_rules(method, folder):
    (folder / "club.py").write_text(CLUB)
    script = f"""
import multiprocessing, trashgolf as tg
multiprocessing.set_start_method({method!r})
tg.load_plugin("club.py")
rules = {{"house": ["club.corners"], "max_turns": 1, "flips": 0}}
bots, options = ["greedy", "random"], dict(games=4, seed=1, rules=rules)
runs = [tg.simulate("golf", bots, **options, jobs=jobs, out=f"{{jobs}}.jsonl") for jobs in (1, 2)]
assert runs[0] == runs[1] and tg.validate("2.jsonl", jobs=2)
assert tg.analyze_player(["2.jsonl"], "greedy", jobs=2).games == 4
"""
    subprocess.run([sys.executable, "-c", script], check=True)
