"""However a long run ends, its finished games are reported and kept in a whole file."""

import gzip
import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

import trashgolf as tg
from processes import disk_of, has_games, run, start, wait_until
from support import GOLF

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's signals")

ENDLESS = ["simulate", "golf", "--games", "100000000", "--json", "-o", "k.jsonl.gz", "-p", "random"]
MINE = "py:bot.py:choose"


def assert_kept(out, path="k.jsonl.gz"):
    with gzip.open(path) as file:
        reports = tg.validate(file.read())
    assert reports and json.loads(out.splitlines()[0])["games"] == len(reports)
    return len(reports)


def write_bot(folder, body, top=""):
    lines = [f"    {line}" for line in [*body.split("\n"), "return view.legal[-1]"]]
    head = f"import os, signal, threading, time\ncalls = 0\n{top}\ndef choose(view, rng):"
    (folder / "bot.py").write_text("\n".join([head, "    global calls; calls += 1", *lines, ""]))


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(("name", "times"), [("INT", 1), ("HUP", 1), ("TERM", 5)])
def test_a_signal(name, times, jobs, folder):
    with start(*ENDLESS, "-p", "random", "-j", jobs) as process:
        wait_until(lambda: has_games(folder))
        for _ in range(times):
            os.killpg(process.pid, signal.Signals[f"SIG{name}"])
            time.sleep(0.0005)
        out, err = process.communicate(timeout=60)
    assert_kept(out)
    assert process.returncode == 130 or times > 1
    assert err.startswith(b"warning: interrupted") and err.count(b"\n") == 1
    assert sorted(os.listdir()) == ["k.jsonl.gz", "k.jsonl.gz.run-info"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["INT", "HUP", "TERM"])
def test_a_signal_that_reaches_the_workers_first(name, folder):
    with start(*ENDLESS, "-p", "random", "-j", "2") as process:
        wait_until(lambda: has_games(folder))
        for worker in psutil.Process(process.pid).children():
            worker.send_signal(signal.Signals[f"SIG{name}"])
        time.sleep(0.3)
        process.terminate()
        out, err = process.communicate(timeout=60)
    assert_kept(out)
    assert err.startswith(b"warning: interrupted") and err.count(b"\n") == 1


def test_a_signal_in_the_middle_of_a_write(folder, monkeypatch):
    def interrupted(descriptor, data, write=os.write):
        signal.raise_signal(signal.SIGINT)
        return write(descriptor, data[:100])

    monkeypatch.setattr(os, "write", interrupted)
    with pytest.raises(tg.SimulationInterrupted) as stop:
        tg.simulate("golf", ["random"] * 2, out="k.jsonl.gz")
    assert assert_kept(json.dumps(stop.value.partial.to_dict())) == 2


@pytest.mark.slow
def test_a_kill_leaves_a_whole_file_in_sight_and_no_worker(folder):
    write_bot(folder, "if calls > 2000: open(f'stuck-{os.getpid()}', 'w'); time.sleep(60)")
    with start(*ENDLESS, "-p", MINE, "-j", "2") as process:
        wait_until(lambda: len(list(folder.glob("stuck-*"))) == 2 and has_games(folder))
        time.sleep(0.5)
        process.kill()
        process.communicate(timeout=30)  # ends only when the workers have let go of its pipes
    (draft,) = folder.glob("k.jsonl.gz.*.partial")
    assert tg.validate(gzip.decompress(draft.read_bytes()))


@pytest.mark.slow
def test_slow_games_on_workers_are_not_lost_by_the_batch(folder):
    write_bot(folder, "time.sleep(0.02); print(file=open('calls', 'a'))")
    with start(*ENDLESS, "-p", MINE, "-j", "2") as process:
        wait_until(lambda: (folder / "calls").exists() and (folder / "calls").stat().st_size > 200)
        process.terminate()
        assert assert_kept(process.communicate(timeout=60)[0]) >= 8


@pytest.mark.slow
def test_a_full_disk(folder):
    result = run(*ENDLESS, "-p", "random", **disk_of(100_000))
    assert (result.returncode, assert_kept(result.stdout) > 50) == (1, True)
    assert json.loads(result.stdout.splitlines()[1])["error"]["message"] == "File too large"


def test_an_error_in_a_callback_keeps_the_games(folder):
    with pytest.raises(ZeroDivisionError) as failure:
        tg.simulate("golf", ["random"] * 2, out="k.jsonl.gz", progress=lambda n, _: 1 / (n - 6))
    assert assert_kept(json.dumps(failure.value.partial.to_dict())) == 6


@pytest.mark.slow
def test_a_dead_worker_is_replaced(folder):
    line = ["simulate", "golf", "-p", MINE, "-p", "greedy", "--games", "200", "--seed", "1"]
    write_bot(folder, "pass")
    alone = run(*line, "--json", "-o", "alone.gz")
    write_bot(
        folder, "if calls == 90 and not os.path.exists('died'): open('died', 'w'); os.abort()"
    )
    spread = run(*line, "--json", "-o", "spread.gz", "-j", "2")
    assert (spread.returncode, spread.stdout) == (0, alone.stdout) and (folder / "died").exists()
    assert (folder / "spread.gz").read_bytes() == (folder / "alone.gz").read_bytes()


@pytest.mark.slow
def test_workers_that_keep_dying_end_the_run_with_what_it_has(folder):
    write_bot(folder, "if os.path.exists('die'): os._exit(3)")
    with start(*ENDLESS, "-p", MINE, "-j", "2") as process:
        wait_until(lambda: has_games(folder))
        (folder / "die").touch()
        out, _ = process.communicate(timeout=60)
    assert_kept(out)
    assert (process.returncode, b"died 3 times" in out) == (1, True)


@pytest.mark.slow
def test_a_dead_worker_of_validate_is_replaced(folder):
    (folder / "many.jsonl").write_bytes(GOLF * 5000)
    with start("validate", "many.jsonl", "-j", "2") as process:
        wait_until(psutil.Process(process.pid).children)
        psutil.Process(process.pid).children()[0].kill()
        assert process.communicate(timeout=60) == (b"5,000 games: 5,000 valid\n", b"")


SWALLOWERS = {
    "goes on": "try: time.sleep(60)\nexcept: pass",
    "answers": "try: time.sleep(60)\nexcept: return view.legal[0]",
    "raises another": "try: time.sleep(60)\nexcept: raise ValueError",
    "turns it off": "time.sleep(60) if calls > 1 else signal.signal(signal.SIGINT, signal.SIG_IGN)",
    "tries again": "while True:\n    try: time.sleep(60)\n    except: pass",
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", SWALLOWERS)
@pytest.mark.parametrize("line", ["play", "simulate"])
def test_a_bare_except_does_not_swallow_ctrl_c(line, kind, folder):
    write_bot(folder, "open('asked', 'w')\n" + SWALLOWERS[kind])
    with start(*line.split(), "golf", "-p", MINE, "-p", "random") as process:
        wait_until((folder / "asked").exists)
        time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate(timeout=30)
    assert (process.returncode, b"Traceback" in err) == (130, False)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["play", "simulate --games 4 -j 2"])
@pytest.mark.parametrize("left", ["threading.Thread", "__import__('multiprocessing').Process"])
def test_what_a_bot_leaves_running_does_not_hang_the_command(line, left, folder):
    write_bot(folder, "pass", top=f"{left}(target=time.sleep, args=[600]).start()")
    result = run(*line.split(), "golf", "-p", MINE, "-p", "random", "--json")
    assert (result.returncode, bool(json.loads(result.stdout))) == (0, True)


def test_no_thread_of_the_workers_outlives_the_call():
    def lag(frame, event, _):
        if event == "return" and frame.f_code.co_name == "_feed":
            time.sleep(0.1)

    before = set(threading.enumerate())
    threading.setprofile(lag)
    try:
        tg.simulate("golf", ["random"] * 2, games=8, jobs=2)
    finally:
        threading.setprofile(None)
    assert set(threading.enumerate()) <= before


@pytest.mark.slow
def test_workers_without_fork_need_no_guard_on_the_script(folder):
    (folder / "script.py").write_text(
        "import multiprocessing, threading, trashgolf as tg\n"
        "multiprocessing.set_start_method('spawn')\n"
        "def last(view, rng): return view.legal[-1]\n"
        "def results(bot, jobs): return tg.simulate('golf', [bot, 'greedy'], games=8, seed=1, "
        "jobs=jobs)\n"
        "print(results(last, 2) == results(last, 1))\n"
        "print(bool(tg.validate(tg.play('golf', [last, last]).dumps(), jobs=2)))\n"
        "lock = threading.Lock()\n"
        "try: results(lambda view, rng: lock, 2)\n"
        "except tg.InvalidArgument as error: print(error)\n"
    )
    result = subprocess.run(
        [sys.executable, "script.py"], capture_output=True, text=True, timeout=90
    )
    assert result.stdout.startswith("True\nTrue\na bot cannot be sent") and not result.stderr
