"""Each `py:` bot plays its own code."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import trashgolf as tg
from support import not_on_windows

CHOOSE = "def choose(view, rng):\n    {}\n    return view.legal[strategy.PICK]\n"
BOTS = {
    "at the top": "import strategy\n" + CHOOSE.format("pass"),
    "when called": CHOOSE.format("import strategy"),
    "by importlib": CHOOSE.format("strategy = __import__('importlib').import_module('strategy')"),
    "in a package": "from parts import strategy\n" + CHOOSE.format("pass"),
    "by sys.path": "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\n"
    + CHOOSE.format("import tactics as strategy"),
}
VERSIONS = ["py:v1/bot.py:choose", "py:v2/bot.py:choose"]


def write(home, bot, pick):
    for name in ("strategy.py", "parts/strategy.py", "lib/tactics.py"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(f"PICK = {pick}\n")
    (home / "bot.py").write_text(bot)


def results(bots, **options):
    return tg.simulate("golf", bots, games=8, seed=1, names=["A", "B"], **options)


def picking(*picks):
    return results([lambda view, _, pick=pick: view.legal[pick] for pick in picks])


@pytest.mark.parametrize("how", BOTS)
def test_two_versions_each_get_their_own_modules(how, folder):
    write(folder / "v1", BOTS[how], 1)
    write(folder / "v2", BOTS[how], -1)
    with ThreadPoolExecutor(3) as threads:
        for options in ({}, {"jobs": 2}, {"executor": threads}):
            assert results(VERSIONS, **options) == picking(1, -1)


def test_the_programs_own_module_of_that_name_is_neither_used_nor_lost(folder, monkeypatch):
    write(folder, BOTS["at the top"], 0)
    write(folder / "v1", BOTS["when called"], -1)
    monkeypatch.syspath_prepend(folder)
    assert results(["py:bot:choose", VERSIONS[0]]) == picking(0, -1)
    assert sys.modules["strategy"].PICK == 0


def test_an_edit_is_played_in_the_next_run(folder):
    for pick in ("+1", "-1"):
        write(folder / "v1", BOTS["at the top"], pick)
        assert results([VERSIONS[0]] * 2) == picking(int(pick), int(pick))


def test_a_bot_may_be_named_like_a_package_that_it_uses(folder):
    (folder / "attrs.py").write_text("from attrs import frozen\nchoose = lambda v, _: v.legal[-1]")
    assert tg.play("golf", ["py:attrs.py:choose", "random"]).is_over


class Forgetful:
    def __getattr__(self, name):
        raise KeyError(name)

    def __call__(self, view, rng):
        return view.legal[-1]


@pytest.mark.parametrize("bot", [Forgetful, Forgetful()], ids=["class", "instance"])
def test_reading_a_bots_attribute_is_guarded_too(bot):
    result = tg.simulate("golf", [bot, "random"], games=2)
    assert result.entrants[0].forfeits["crash"] == 2
    assert "raise KeyError(name)" in result.failures[0].trace


def test_so_is_reading_a_modules(folder):
    (folder / "odd.py").write_text("def __getattr__(name): raise KeyError(name)")
    with pytest.raises(tg.BotError, match="KeyError"):
        tg.play("golf", ["py:odd.py:choose", "random"])


def test_two_modules_that_each_add_their_folder_to_the_path(folder):
    adds_its_folder = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\n"
    write(folder / "first", adds_its_folder + BOTS["at the top"], 1)
    write(folder / "second", adds_its_folder + BOTS["at the top"], -1)
    assert results(["py:first.bot:choose", "py:second.bot:choose"]) == picking(1, -1)


def test_a_bots_modules_stay_for_its_exit_handlers_and_for_the_program(folder):
    write(folder, BOTS["at the top"], 1)
    results(["py:bot.py:choose"] * 2)
    __import__("strategy").PICK = -1
    assert results(["py:bot.py:choose"] * 2) == picking(-1, -1)


@not_on_windows("a folder in use cannot be removed")
def test_a_bot_may_remove_the_folder_that_it_changed_to(folder):
    visit = "with tempfile.TemporaryDirectory() as there: os.chdir(there)"
    write(folder, "import os, tempfile, strategy\n" + CHOOSE.format(visit), -1)
    assert results(["py:bot.py:choose"] * 2) == picking(-1, -1)
