"""`trashgolf serve` as a real process."""

import json
import signal
from contextlib import contextmanager

import psutil
import pytest

from processes import start, wait_until
from visitors import host_of, table_of

pytest.importorskip("uvicorn", reason="the server needs the web extra")


@contextmanager
def served(port=0):
    with start("serve", "--port", str(port), "--pace", "0", "--json") as process:
        yield process, json.loads(process.stdout.readline())["url"]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_tables_outlive_a_kill_and_ctrl_c_ends_it_with_everything_open(cli):
    with served() as (process, url):
        ((address, port),) = (c.laddr for c in psutil.Process(process.pid).net_connections())
        assert (address, url) == ("127.0.0.1", f"http://127.0.0.1:{port}/")
        ann, bob = table_of(url)
        alone = host_of(url, bot_count=1, bot="random")
        for person, move in [(ann, "flip 1"), (alone, "flip 1"), (alone, "flip 2")]:
            person.move(move)
        alone.sees(lambda picture: "turn" in picture)
        workers = psutil.Process(process.pid).children(recursive=True)
        ann.does("move", move="flip 2")
        process.kill()
        wait_until(lambda: workers and all(map(is_gone, workers)))
    assert "no unfinished game" in cli("play --continue").err  # they are the server's
    with served(port) as (process, url):
        assert (ann.listen().picture["own_seat"], ann.picture["is_host"]) == (0, True)
        assert bob.listen().move("flip 6")["state_version"] == [1, 4]
        alone.listen().move("flip 3")
        alone.sees(lambda picture: "turn" in picture)
        half_sent = ann.send("POST", "/t", **{"Content-Length": "99"})
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
        wait_until(lambda: all(map(is_gone, workers)))
        half_sent.close()
