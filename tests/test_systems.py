"""Faults that only Windows or macOS would show. `.ci/windows` runs these where it matters."""

import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

import trashgolf as tg
from processes import COMMAND
from trashgolf.web.server import limits
from visitors import Visitor


@pytest.fixture
def server(tmp_path):
    pytest.importorskip("uvicorn", reason="it needs the web extra")
    with tg.Server(port=0, folder=tmp_path) as server:
        yield server


def connect(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port))


def test_reset_connections_do_not_stop_the_server(server):
    linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
    for _ in range(100):
        with connect(server) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    assert Visitor(server.url).request("GET", "/").status == 200


def test_connections_far_past_the_limit_are_closed(server):
    with ExitStack() as held:
        count = limits.MAX_CONNECTIONS + limits.EXTRA_CONNECTIONS_TO_REFUSE + 30
        *_, last = (held.enter_context(connect(server)) for _ in range(count))
        last.settimeout(3)
        with suppress(ConnectionResetError):
            assert last.recv(1) == b""
    assert any(Visitor(server.url).request("GET", "/").status == 200 for _ in range(50))


def test_a_busy_port_is_named(server, tmp_path):
    with pytest.raises(tg.InvalidArgument, match="it is in use"):
        tg.Server(port=urlsplit(server.url).port, folder=tmp_path)


def test_a_file_is_replaced_once_its_reader_has_closed_it(tmp_path):
    game, path = tg.play("golf", ["random"] * 2, seed=1), tmp_path / "g.jsonl"
    tg.new_game("golf").save(path)
    closing = threading.Timer(0.7, path.open("rb").close)
    closing.start()
    game.save(path)
    closing.join()
    assert path.read_bytes() == game.dumps()


def test_the_null_device_is_no_terminal(folder):
    line = [*COMMAND, "play", "golf", "--vs", "greedy", "--json"]
    with open(os.devnull) as nothing:
        result = subprocess.run(line, stdin=nothing, capture_output=True, timeout=60)
    assert (result.returncode, result.stderr, result.stdout[:1]) == (0, b"", b"{")


def test_a_pipe_that_claims_to_be_seekable_is_not_read_after_the_game():
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe, open(writing, "wb", buffering=0) as writer:
        pipe.seekable = lambda: True  # as on Windows, though not under Wine
        game, script = tg.new_game("golf"), tg.Script()
        script.add_stream(pipe)
        writer.write(b"resign\n")
        late_move = threading.Timer(5, writer.write, [b"draw\n"])  # in place of a hang
        late_move.start()
        assert script.play_next(game) and not script.play_next(game)
        late_move.cancel()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
def test_the_server_raises_a_low_limit_on_open_files(tmp_path):
    pytest.importorskip("uvicorn", reason="it needs the web extra")
    program = (
        "import trashgolf as tg; from resource import *\n"
        "setrlimit(RLIMIT_NOFILE, (256, 1000))\n"
        f"with tg.Server(port=0, folder={str(tmp_path)!r}): print(getrlimit(RLIMIT_NOFILE))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]) == b"(1000, 1000)\n"
