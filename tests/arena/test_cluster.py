"""A real Dask scheduler and its workers on this machine."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

import trashgolf as tg
from processes import has_games, run, start, wait_until

distributed = pytest.importorskip("distributed", reason="it needs the cluster extra")

BOT = """
import os, signal, strategy
calls = 0
def choose(view, rng):
    global calls
    calls += 1
    if calls == 150 and os.environ.get("DOOMED"):
        os.kill(os.getpid(), signal.SIGKILL)
    return view.legal[strategy.PICK]
"""
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SIMULATE = [
    "simulate",
    "golf",
    "-p",
    "py:cluster_bot:choose",
    "-p",
    "greedy",
    "--seed",
    "1",
    "--json",
]


def write_bot(folder, pick):
    folder.mkdir(exist_ok=True)
    (folder / "cluster_bot.py").write_text(BOT)
    (folder / "strategy.py").write_text(f"PICK = {pick}")


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._file = folder / "cluster.json"
        self.scheduler = self._start("scheduler", "--port", "0")
        wait_until(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]
        self.workers = []

    def add_worker(self, *words, cwd=None, **env):
        """Returns its address."""
        words = ("worker", "--no-nanny", "--nthreads", "1", *words)
        self.workers.append(self._start(*words, cwd=cwd, env=os.environ | env))
        with distributed.Client(self.address, timeout=60) as client:
            client.wait_for_workers(len(self.workers), timeout=60)
            return max(client.nthreads())

    def _start(self, *words, **options):
        command = [sys.executable, "-m", "dask", *words, *LOCAL, "--scheduler-file", self._file]
        process = self.enter_context(
            subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
        )
        self.callback(process.kill)
        return process


@pytest.fixture
def cluster(folder):
    write_bot(folder, -1)
    with Cluster(folder) as cluster:
        yield cluster


@pytest.mark.slow
def test_a_cluster_gives_the_same_results_and_bytes_though_a_worker_dies(cluster, folder):
    cluster.add_worker()
    cluster.add_worker(DOOMED="1")
    there = run(*SIMULATE, "--games", "400", "-o", "there.gz", "--scheduler", cluster.address)
    here = run(*SIMULATE, "--games", "400", "-o", "here.gz")
    assert cluster.workers[1].poll() == -9
    assert there.stdout == here.stdout and json.loads(here.stdout)["games"] == 400
    assert (folder / "there.gz").read_bytes() == (folder / "here.gz").read_bytes()


@pytest.mark.slow
def test_a_worker_plays_the_callers_code_or_is_named(cluster, folder):
    line = [*SIMULATE, "--games", "8"]
    write_bot(folder / "theirs", -1)
    worker = cluster.add_worker(cwd=folder / "theirs")
    before = run(*line, "--scheduler", cluster.address).stdout
    write_bot(folder, "1")
    refusal = json.loads(run(*line, "--scheduler", cluster.address).stdout)["error"]["message"]
    assert refusal.startswith(f"the worker {worker} has another version of {folder}/strategy.py")
    write_bot(folder / "theirs", "1")
    assert run(*line, "--scheduler", cluster.address).stdout == run(*line).stdout != before


@pytest.mark.slow
def test_a_worker_with_another_release_is_named(cluster):
    worker = cluster.add_worker("--preload", "import trashgolf; trashgolf.__version__ = '0.9'")
    refusal = json.loads(run(*SIMULATE, "--scheduler", cluster.address).stdout)["error"]["message"]
    assert refusal.startswith(f"the worker {worker} has trashgolf 0.9")
    with (
        distributed.Client(cluster.address) as client,
        pytest.raises(tg.TrashgolfError, match=worker),
    ):
        tg.simulate("golf", ["random"] * 2, games=2, executor=client.get_executor(pure=False))


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["scheduler", "worker"])
def test_the_games_are_kept_when_the_cluster_is_lost(lost, cluster, folder):
    cluster.add_worker()
    with start(
        *SIMULATE, "--games", "9999999", "-o", "k.gz", "--scheduler", cluster.address
    ) as process:
        wait_until(lambda: has_games(folder))
        (cluster.scheduler if lost == "scheduler" else cluster.workers[0]).kill()
        if lost == "worker":
            assert b"has no workers; waiting for one" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=90)
    assert tg.validate("k.gz") and json.loads(out.splitlines()[0])["games"] == len(
        tg.validate("k.gz")
    )
    assert (process.returncode, b"was lost" in out) == (
        (1, True) if lost == "scheduler" else (130, False)
    )
    assert b"Traceback" not in err
