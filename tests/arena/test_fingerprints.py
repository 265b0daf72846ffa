"""A changed bot never passes on the games of the old one."""

import json
import os
import random
import sys
from functools import partial
from pathlib import Path

import pytest

import trashgolf as tg
from processes import run
from trashgolf.arena import fingerprints

RULES = {"columns": 2, "flips": 0, "max_turns": 3}
RUN = "simulate golf -r columns=2 -r flips=0 -r max_turns=3 --seed S -o run.jsonl --resume --json"
BY_CHANCE = """
import random
def choose(view, rng):
    import helper
    return random.choice(view.legal)
"""
PROGRAM = """
import json, random, sys
for record in map(json.loads, sys.stdin):
    if record["type"] == "decide":
        print(random.choice(record["view"]["legal"]), flush=True)
"""


def resumed(bot, games, *more):
    """In a process of its own, as a later command would be."""
    result = run(*RUN.split(), "-p", bot, "-p", "greedy", "--games", str(games), *more)
    return result.returncode, json.loads(result.stdout)


def simulate(bot, **options):
    options = {"games": 8, "seed": "S", "rules": RULES, "out": "run.jsonl", **options}
    return tg.simulate("golf", [bot, "greedy"], **options)


def edit(name):
    Path(name).write_text(Path(name).read_text() + "# edited\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "jobs"), [("bot.py", "1"), ("helper.py", "1"), ("helper.py", "2")]
)
def test_an_edit_to_a_bot_or_its_module_is_refused(name, jobs, folder):
    Path("bot.py").write_text(BY_CHANCE)
    Path("helper.py").write_text("")
    Path("notes.py").write_text("")
    assert resumed("py:bot.py:choose", 8, "-j", jobs)[0] == 0
    edit("notes.py")
    assert resumed("py:bot.py:choose", 12)[1]["games"] == 12
    edit(name)
    before = Path("run.jsonl").read_bytes()
    status, sentences = resumed("py:bot.py:choose", 12)
    assert (status, Path("run.jsonl").read_bytes()) == (2, before)
    assert f"{name} has been changed" in sentences["error"]["message"]


def test_a_programs_command_and_its_files_count(folder):
    Path("bot.py").write_text(PROGRAM)
    Path("weights").write_text("1")
    bot = f"exec:{sys.executable} bot.py --data=weights"
    simulate(bot)
    assert simulate(bot, games=12, resume=True).games == 12
    with pytest.raises(tg.InvalidArgument, match="exec is another bot"):
        simulate(f"{bot} --fast", games=12, resume=True)
    edit("weights")
    with pytest.raises(tg.InvalidArgument, match="weights has been changed"):
        simulate(bot, games=12, resume=True)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["{} -m bot", "{} bot.py", "sh -c '{} bot.py'"])
@pytest.mark.parametrize("name", ["bot.py", "helper.py"])
def test_a_programs_scripts_count_however_they_are_named(command, name, folder, needs):
    needs("sh")
    for file, text in {"bot.py": "import helper", "helper.py": PROGRAM, "other.py": ""}.items():
        Path(file).write_text(text)
    bot = "exec:" + command.format(sys.executable)
    simulate(bot, games=1)
    edit("other.py")
    simulate(bot, games=2, resume=True)
    edit(name)
    with pytest.raises(tg.InvalidArgument, match=f"{name} has been changed"):
        simulate(bot, resume=True)


def with_a_brain(slips, noise=0):
    names = {"__name__": "__main__", "random": random, "SETTINGS": {"noise": [noise]}}
    exec(
        "class Brain:\n"
        "    calls = 0\n"
        "    def pick(self, legal):\n"
        "        self.calls += 1\n"
        f"        return random.choice(legal[SETTINGS['noise'][0] + {slips}:])\n"
        "brain = Brain()\n"
        "def bot(view, rng): return brain.pick(view.legal)",
        names,
    )
    return names["bot"]


def test_a_bot_that_counts_its_calls_is_still_itself(folder):
    bot = with_a_brain(0)
    for games in (4, 8, 12):
        assert simulate(bot, games=games, resume=True).games == games
    assert simulate(with_a_brain(0), games=16, resume=True).games == 16


def test_the_built_in_weights_count(folder, monkeypatch):
    simulate("expert")
    digest = fingerprints.file_digest
    fingerprints._source_digest.cache_clear()
    with monkeypatch.context() as patch, pytest.raises(tg.InvalidArgument, match="built-in bots"):
        patch.setattr(fingerprints, "file_digest", lambda p: digest(p) + "x" * p.endswith(".npz"))
        simulate("expert", resume=True)
    fingerprints._source_digest.cache_clear()


def by_chance(view, rng, skip=0):
    return random.choice(view.legal[skip:])


def in_a_script(limit, skip=0):
    names = {"__name__": "__main__", "random": random}
    exec(f"LIMIT = {limit}\ndef some(view): return view.legal[{skip}:LIMIT]", names)
    exec("def bot(view, rng): return random.choice(some(view))", names)
    return names["bot"]


@pytest.mark.parametrize(
    ("make", "same", "other"),
    [
        (in_a_script, (9,), (8,)),
        (in_a_script, (9, 0), (9, 1)),
        (with_a_brain, (0,), (1,)),
        (with_a_brain, (0, 0), (0, 1)),
        (lambda skip: partial(by_chance, skip=skip), (0,), (1,)),
    ],
)
def test_a_function_is_known_by_its_code_and_constants(make, same, other, folder):
    simulate(make(*same))
    assert simulate(make(*same), games=12, resume=True).games == 12
    with pytest.raises(tg.InvalidArgument, match="is another bot"):
        simulate(make(*other), games=12, resume=True)


@pytest.mark.parametrize("info", [None, b"rubbish", "another run's"])
def test_without_its_fingerprints_a_run_must_repeat_exactly(info, folder):
    for bot in ("random", by_chance):
        simulate(bot, out="other")
        simulate(bot, games=16, seed="T")
        os.unlink("run.jsonl.run-info")
        if info:
            stale = Path("other.run-info").read_bytes()
            Path("run.jsonl.run-info").write_bytes(info if isinstance(info, bytes) else stale)
        if bot == "random":
            assert simulate(bot, games=20, seed="T", resume=True).games == 20
        else:
            with pytest.raises(tg.InvalidArgument, match="now goes another way"):
                simulate(bot, games=20, seed="T", resume=True)


def test_a_change_to_a_bots_data_shows_in_the_deals_played_again(folder):
    def reads(view, rng):
        return view.legal[int(Path("pick").read_text())]

    Path("pick").write_text("0")
    simulate(reads)
    Path("pick").write_text("-1")
    with pytest.raises(tg.InvalidArgument, match="now goes another way"):
        simulate(reads, resume=True)


@pytest.mark.parametrize(("repeats", "resumes"), [(2, True), (9, True), (10, False)])
def test_a_bot_that_happens_to_repeat_itself_is_not_taken_for_a_changed_one(
    repeats, resumes, folder
):
    def opens_by_luck(view, rng):
        """Open each play of a deal with the next move in the file."""
        if (view.turns, view.phase) != (0, "start"):
            return view.legal[0]
        first, *rest = Path("luck").read_text().split()
        Path("luck").write_text(" ".join(rest or [first]))
        return first

    Path("luck").write_text("take " + "draw " * repeats + "take")
    simulate(opens_by_luck, games=2)
    if resumes:
        assert simulate(opens_by_luck, games=4, resume=True).games == 4
    else:
        with pytest.raises(tg.InvalidArgument, match="an entrant's data has changed"):
            simulate(opens_by_luck, games=4, resume=True)


def test_a_random_move_does_not_hide_a_change_to_a_bots_data(folder):
    def explores_once(view, rng):
        if Path("explore").exists():
            os.unlink("explore")
            return view.legal[1]
        return view.legal[int(Path("pick").read_text())]

    Path("pick").write_text("0")
    simulate(explores_once)
    Path("pick").write_text("-1")
    Path("explore").touch()
    with pytest.raises(tg.InvalidArgument, match="an entrant's data has changed"):
        simulate(explores_once, resume=True)


def test_a_bot_that_plays_by_chance_and_now_always_fails_is_refused(folder):
    def reads(view, rng):
        return random.choice(view.legal) if view.turns < int(Path("turns").read_text()) else None

    Path("turns").write_text("9")
    simulate(reads)
    Path("turns").write_text("1")
    with pytest.raises(tg.InvalidArgument, match="a bot fails in every deal"):
        simulate(reads, resume=True)


def test_every_failure_is_kept(cli):
    Path("bot.py").write_text("def choose(view, rng): return 1 / 0")
    line = f"{RUN} -p py:bot.py:choose -p greedy"
    cli(f"{line} --games 8")
    result = cli(f"{line} --games 12")
    failures = result.json["failures"]
    assert ["ZeroDivisionError" in failure["trace"] for failure in failures] == [True] * 12
    assert result.err.count("error: the bot") == 5 and "more failures follow" in result.err
    kept = map(json.loads, Path("run.jsonl.run-info").read_text().splitlines())
    assert [record["failure"] for record in kept if "failure" in record] == failures


def test_bots_of_one_name_are_called_after_their_files_unless_the_run_has_names(cli):
    for name in ("new", "old"):
        Path(f"{name}.py").write_text("def choose(view, rng): return view.legal[0]")

    def names(first="", second="", more=""):
        line = f"{RUN} -p {first}py:new.py:choose -p {second}py:old.py:choose {more}"
        return [entrant["name"] for entrant in cli(line).json["entrants"]]

    assert names(more="--games 2") == ["new.py", "old.py"]
    os.unlink("run.jsonl")
    names("choose-1=", "choose-2=", "--games 2")
    os.unlink("run.jsonl.run-info")
    assert names(more="--games 4") == ["choose-1", "choose-2"]
