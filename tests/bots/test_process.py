"""Bots as real child processes, well and badly behaved."""

import json
import sys
import time
from contextlib import suppress

import psutil
import pytest

import trashgolf as tg
from support import GAMES, ROOT
from trashgolf._util import shell_quote
from trashgolf.bots import process

PRELUDE = """
import json, os, subprocess, sys, time
print(os.getpid(), file=open("pids", "a"), flush=True)
def views():
    for line in sys.stdin:
        print(line, end="", file=open("heard", "a"), flush=True)
        if (record := json.loads(line))["type"] == "decide":
            yield record["view"]
def answer(view):
    print(view["legal"][-1], flush=True)
"""
WELL_BEHAVED = "for view in views(): answer(view)"
MISBEHAVING = {
    "hangs": ("answer(next(views())); time.sleep(60)", "timeout"),
    "never flushes": ("answer(next(views())); os.write(1, b'flip'); time.sleep(60)", "timeout"),
    "crashes": ("next(views()); sys.exit(3)", "crash"),
    "leaves at once": ("", "crash"),
    "closes its output": ("os.close(1); time.sleep(60)", "crash"),
    "floods one line": ("while True: os.write(1, b'x' * 65536)", "illegal"),
    "floods lines": ("while True: print('flip 1', flush=True)", "illegal"),
    "answers illegally": ("for view in views(): print('place 9', flush=True)", "illegal"),
    "answers in binary": (
        "next(views()); os.write(1, b'\\xff\\x1b\\n'); time.sleep(60)",
        "illegal",
    ),
    "exits, and its child holds the pipe": (
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n"
        "print(child.pid, file=open('pids', 'a'), flush=True); answer(next(views()))",
        "crash",
    ),
    "leaves a child in another session": (
        "command = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        "child = subprocess.Popen(command, start_new_session=True)\n"
        "print(child.pid, file=open('pids', 'a'), flush=True); "
        "answer(next(views())); time.sleep(60)",
        "timeout",
    ),
    "leaves a child": (
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n"
        "print(child.pid, file=open('pids', 'a'), flush=True); "
        "answer(next(views())); time.sleep(60)",
        "timeout",
    ),
}


@pytest.fixture
def bot(folder):
    def write(code):
        (folder / "bot.py").write_text(PRELUDE + code)
        return f"exec:{shell_quote(sys.executable)} bot.py"

    return write


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def still_running(folder):
    for _ in range(100):
        if not (alive := [*filter(is_running, map(int, (folder / "pids").read_text().split()))]):
            break
        time.sleep(0.05)
    return alive


@pytest.mark.parametrize("game", GAMES)
def test_the_javascript_starter_bot_plays_every_game(game, needs):
    command = " ".join(
        map(shell_quote, [needs("node"), str(ROOT / "docs/examples/starter_bot.js")])
    )
    assert tg.validate(tg.play(game, [f"exec:{command}", "random"], seed=1).dumps())


def test_it_hears_its_seat_log_and_then_the_end_of_input(bot, folder):
    game = tg.play("trash", ["random", bot(WELL_BEHAVED)], seed=1, rules={"size": 3})
    heard = [json.loads(line) for line in (folder / "heard").read_text().splitlines()]
    assert [record for record in heard if record["type"] != "decide"] == game.seat_log(1)
    assert all(len(record["view"]["legal"]) > 1 for record in heard if record["type"] == "decide")
    assert not still_running(folder)


@pytest.mark.slow
@pytest.mark.parametrize("kind", MISBEHAVING)
def test_a_bad_bot_is_ended_and_named(kind, bot, folder):
    code, reason = MISBEHAVING[kind]
    with pytest.raises(tg.BotError, match="the bot P0 in seat 0") as failure:
        tg.play("golf", [bot(code), "random"], seed=1, bot_timeout=0.5)
    assert failure.value.reason == reason
    assert failure.value.game.action_count <= 1 and "\x1b" not in failure.value.message
    assert not still_running(folder)


def test_a_bot_that_stops_reading_cannot_block_us(bot, folder, monkeypatch):
    """Its first message is far more than a pipe holds."""
    monkeypatch.setattr(process, "FIRST_ANSWER_SECONDS", 1.5)
    monkeypatch.setattr(
        process.ProcessPlayer, "_unsent_records", lambda self: [{"type": "x" * 10**6}]
    )
    with pytest.raises(tg.BotError) as failure:
        tg.play("golf", [bot("time.sleep(60)"), "random"], bot_timeout=0.5)
    assert failure.value.reason == "timeout" and not still_running(folder)


@pytest.mark.slow
def test_the_first_answer_may_take_longer(bot):
    slow_start = bot("time.sleep(2.5)\n" + WELL_BEHAVED)
    assert tg.play("golf", [slow_start, "random"], bot_timeout=2).is_over


def test_one_process_plays_many_games_and_is_restarted_after_a_failure(bot, folder):
    code = "for count, view in enumerate(views()):\n    answer(view) if count < 20 else sys.exit(1)"
    result = tg.simulate("golf", [bot(code), "random"], games=10, seed=1)
    crashes = result.entrants[0].forfeits["crash"]
    assert 1 < crashes < 5 and result.deals == 10
    assert len((folder / "pids").read_text().split()) in {crashes, crashes + 1}
    assert not still_running(folder)


LOGS_ITS_GAMES = """
for line in sys.stdin:
    record = json.loads(line)
    if record["type"] == "seat_header":
        print(record["commit"], file=open(f"{os.getpid()}.games", "a"), flush=True)
    elif record["type"] == "decide":
        answer(record["view"])
"""
RUNS_WITH_DUPLICATE_DEALS = {
    "league": lambda bot, **options: tg.league("golf", [bot, "random", "greedy"], **options),
    "more games in a deal than copies": lambda bot, **options: tg.league(
        "golf", ["random", "greedy", "random"], against=bot, **options
    ),
    "simulate": lambda bot, **options: tg.simulate(
        "golf", [bot, "random"], fresh_deals=False, **options
    ),
}


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", RUNS_WITH_DUPLICATE_DEALS)
def test_no_process_is_given_a_deal_twice(kind, jobs, bot, folder):
    run = RUNS_WITH_DUPLICATE_DEALS[kind]
    run(bot(LOGS_ITS_GAMES), games=8 * jobs, seed=1, jobs=jobs, out="exec.jsonl")
    games = list(tg.load_all("exec.jsonl"))
    seeds = {game.commit: game.seed for game in games if "exec" in game.agents}
    commits_by_process = [file.read_text().split() for file in folder.glob("*.games")]
    assert sorted(commit for commits in commits_by_process for commit in commits) == sorted(seeds)
    for commits in commits_by_process:
        assert len({seeds[commit] for commit in commits}) == len(commits)
    assert max(map(len, commits_by_process)) > 1  # not a new process for every game
    assert not still_running(folder)

    run(lambda view, rng: view.legal[-1], games=8 * jobs, seed=1, out="python.jsonl")
    in_python = [(game.seed, game.totals) for game in tg.load_all("python.jsonl")]
    assert [(game.seed, game.totals) for game in games] == in_python


def test_a_league_runs_four_copies_at_most(bot, folder):
    running_counts, game_counts = [], []

    def progress(games, _total):
        pids = map(int, (folder / "pids").read_text().split())
        running_counts.append(sum(map(is_running, pids)))
        game_counts.append(games)

    tg.league("golf", ["random"] * 3, against=bot(WELL_BEHAVED), games=6, progress=progress)
    assert game_counts == [6, 12, 18] and running_counts == [4, 4, 4]
