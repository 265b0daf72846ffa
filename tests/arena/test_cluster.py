"""A real Dask scheduler and two workers on this machine, one of which is killed on the way."""

import json
import os
import subprocess
import sys
import time

import pytest

from support import COMMAND

pytest.importorskip("distributed", reason="it needs the cluster extra")

BOT = """
import os, signal
calls = 0
def choose(view, rng):
    global calls
    calls += 1
    if calls == 150 and os.environ.get("DOOMED"):
        os.kill(os.getpid(), signal.SIGKILL)
    return rng.choice(view.legal)
"""
DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SIMULATE = [
    "simulate",
    "golf",
    "-p",
    "py:cluster_bot:choose",
    "-p",
    "greedy",
    "--games",
    "400",
    "--seed",
    "1",
    "--json",
]


@pytest.fixture
def cluster(folder):
    (folder / "cluster_bot.py").write_text(BOT)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    scheduler = [*DASK, "scheduler", *LOCAL, "--port", "0", "--scheduler-file", "cluster.json"]
    worker = [
        *DASK,
        "worker",
        *LOCAL,
        "--no-nanny",
        "--nthreads",
        "1",
        "--scheduler-file",
        "cluster.json",
    ]
    processes = [subprocess.Popen(scheduler, **quiet)]
    processes += [
        subprocess.Popen(worker, env={**os.environ, "DOOMED": flag}, **quiet) for flag in ("", "1")
    ]
    try:
        from distributed import Client

        for _ in range(600):
            if (folder / "cluster.json").exists():
                break
            time.sleep(0.1)
        with Client(scheduler_file="cluster.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "cluster.json").read_text())["address"], processes[2]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_and_bytes_though_a_worker_dies(cluster, folder):
    address, doomed = cluster
    there = subprocess.check_output(
        [*COMMAND, *SIMULATE, "-o", "there.gz", "--scheduler", address], timeout=120
    )
    here = subprocess.check_output([*COMMAND, *SIMULATE, "-o", "here.gz"])
    assert doomed.poll() == -9
    assert there == here and json.loads(here)["games"] == 400
    assert (folder / "there.gz").read_bytes() == (folder / "here.gz").read_bytes()
