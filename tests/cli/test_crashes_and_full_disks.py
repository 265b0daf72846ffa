"""Nothing is lost: real processes that are killed, starved of disk, or left with no reader."""

import os
import signal
import sys
from pathlib import Path

import pytest

import trashgolf as tg
from processes import disk_of, run, start, wait_until
from support import GOLF

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="it uses Linux's signals and limits"
)

BOTS = ["play", "garbage", "-p", "greedy", "-p", "random", "--seed", "7", "-r", "rounds=3"]
PERSON = ["play", "golf", "--vs", "greedy", "--seed", "7", "-o", "g.jsonl"]


@pytest.fixture
def waiting(folder):
    """A process that has been given two moves, and is waiting for the third."""
    with start(*PERSON) as process:
        process.stdin.write(b"flip 1\nflip 2\n")
        process.stdin.flush()
        path = folder / "g.jsonl"
        wait_until(lambda: path.exists() and path.read_bytes().count(b'"flip",') == 4)
        yield process
        process.kill()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "status"), [("KILL", -9), ("INT", 130), ("TERM", 130)])
def test_a_game_survives_a_signal(name, status, waiting, cli):
    waiting.send_signal(signal.Signals[f"SIG{name}"])
    assert waiting.wait(60) == status
    assert b"Traceback" not in waiting.stderr.read()
    assert cli("play --resume g.jsonl -m draw --json").json["actions"] == 5
    assert os.listdir() == ["g.jsonl"]


def test_a_second_writer_is_refused(waiting, cli, folder):
    before = (folder / "g.jsonl").read_bytes()
    (folder / "link.jsonl").symlink_to("g.jsonl")
    for line in ("--resume g.jsonl", "--resume link.jsonl", "golf -o g.jsonl --force"):
        assert cli(f"play {line} -m resign --json").json["error"]["code"] == "locked"
    with pytest.raises(tg.FileLocked):
        tg.load(GOLF).save("g.jsonl")
    assert (folder / "g.jsonl").read_bytes() == before


def test_a_second_writer_is_refused_under_another_name(waiting, cli, folder):
    assert cli("play golf -p random -p random -o G.jsonl").status == 0
    (folder / "g.jsonl").rename("moved.jsonl")
    assert cli("play --resume moved.jsonl -m resign --json").json["error"]["code"] == "locked"


@pytest.mark.parametrize(("last", "status"), [(b"resign\n", 0), (b"resign\ndraw\n", 1)])
def test_a_game_ends_though_its_input_stays_open(last, status, waiting):
    waiting.stdin.write(last)
    waiting.stdin.flush()
    assert waiting.wait(60) == status


@pytest.mark.slow
@pytest.mark.parametrize("command", ["play", "simulate --games 2", "simulate --games 2 -j 2"])
def test_what_a_bots_child_prints_is_no_result(command, folder):
    (folder / "loud.py").write_text(
        "import os\ndef choose(view, rng):\n    os.system('echo hi')\n    return view.legal[-1]\n"
    )
    result = run(*command.split(), "golf", "-p", "py:loud.py:choose", "-p", "random", "-o", "-")
    assert tg.validate(result.stdout)
    assert result.stderr.startswith(b"hi\n")


def test_each_action_is_written_before_a_bot_is_asked_and_a_persons_is_synced(
    cli, folder, monkeypatch
):
    (folder / "spy.py").write_text(
        "import trashgolf as tg\n"
        "def choose(view, rng):\n"
        "    assert tg.load('g.jsonl').view(view.seat) == view\n"
        "    return view.legal[-1]\n"
    )
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_size))
    assert cli('play golf --vs py:spy.py:choose -m "flip 1, flip 2, flip 3" -o g.jsonl').status == 0
    lines = Path("g.jsonl").read_bytes().splitlines(keepends=True)
    ends = [sum(map(len, lines[: i + 1])) for i, line in enumerate(lines) if b'"player":0' in line]
    assert len(ends) == 3
    assert set(ends) <= set(synced)


@pytest.mark.slow
def test_a_replay_cut_at_any_byte_resumes_to_the_same_bytes(cli, folder, monkeypatch):
    from trashgolf_cli.commands.play import command

    monkeypatch.setattr(os, "fsync", lambda _: None)
    whole = cli(
        "play golf -p greedy -p random --seed é -r flips=5 -r rounds=2 -r max_turns=2 -o -"
    ).out.encode()
    for size in range(whole.index(b"\n"), len(whole)):
        (folder / "g.jsonl").write_bytes(whole[:size])
        command(resume_paths=["g.jsonl"])  # without parsing its options thousands of times
        assert (folder / "g.jsonl").read_bytes() == whole, size


@pytest.mark.slow
def test_a_game_survives_a_full_disk(folder):
    whole = run(*BOTS, "-o", "-").stdout
    failed = run(*BOTS, "-o", "g.jsonl", **disk_of(3000))
    assert (failed.returncode, failed.stderr) == (1, b"error: g.jsonl: File too large\n")
    kept = (folder / "g.jsonl").read_bytes()
    assert whole.startswith(kept) and len(kept) > 2500 and tg.load(kept).dumps() == kept
    assert run("play", "--resume", "g.jsonl", **disk_of(1000)).returncode == 1
    assert (folder / "g.jsonl").read_bytes() == kept
    assert run("play", "--resume", "g.jsonl").returncode == 0
    assert (folder / "g.jsonl").read_bytes() == whole


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "play golf -p random -p random -o old",
        "simulate golf -p random -p random --games 4 -o old",
        "export g.jsonl --table actions -o old",
        "replay g.jsonl --html old",
    ],
)
def test_a_failed_write_leaves_the_old_file(line, folder):
    (folder / "g.jsonl").write_bytes(GOLF)
    (folder / "old").write_text("precious")
    failed = run(*line.split(), "--force", **disk_of(200))
    assert (failed.returncode, failed.stderr) == (1, b"error: old: File too large\n")
    assert (folder / "old").read_text() == "precious"
    assert sorted(os.listdir()) == ["g.jsonl", "old"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "play golf -p random -p random -o g2.jsonl",
        "play golf -p random -p random -o -",
        "replay g.jsonl",
        "validate g.jsonl --json",
        "export g.jsonl --table actions",
        "simulate golf -p random -p random -j 2 -o -",
        "--help",
    ],
)
def test_a_closed_pipe_is_quiet(line, folder):
    (folder / "g.jsonl").write_bytes(GOLF)
    reader, writer = os.pipe()
    os.close(reader)
    result = run(*line.split(), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")
    assert all(map(tg.validate, folder.iterdir()))


def test_a_full_standard_output_is_an_error(folder):
    with open("/dev/full", "wb") as full:
        result = run("rules", "golf", stdout=full)
    assert (result.returncode, result.stderr) == (1, b"error: No space left on device\n")
