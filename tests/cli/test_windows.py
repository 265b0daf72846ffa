"""What only Windows does. Other systems leave this file out. See also test_systems.py."""

import errno

import pytest

import trashgolf as tg
from support import GOLF
from trashgolf._util import system
from trashgolf_cli import failures


def test_a_printed_command_has_its_quotes(cli, folder):
    result = cli("play golf --vs greedy -m '' -o 'my game.jsonl'")
    assert result.err == 'To go on: trashgolf play --resume "my game.jsonl"\n'


def test_a_bots_command_keeps_its_backslashes():
    command = r'"C:\Program Files\node.exe" bots\new.js'
    assert system.split_command(command) == [r"C:\Program Files\node.exe", r"bots\new.js"]


def test_a_bots_program_is_found_without_its_extension(folder):
    (folder / "bot.cmd").write_text("@exit 7\n")
    with pytest.raises(tg.BotError, match="exited with status 7"):
        tg.play("golf", ["exec:bot", "random"])


def test_wildcards_are_expanded_in_paths_alone(cli, folder, monkeypatch):
    for name in ("a.jsonl", "b.jsonl", "../home.jsonl"):
        (folder / name).write_bytes(GOLF)
    monkeypatch.setenv("USERPROFILE", str(folder.parent))
    assert cli("validate *.jsonl ~/home.jsonl").out == "3 games: 3 valid\n"
    summary = cli("play golf -p ~=random -p random --seed * --json").json
    assert (summary["seed"], summary["players"][0]) == ("*", "~")


def test_a_closed_pipe_is_quiet(capsys):
    assert failures.report_error(OSError(errno.EINVAL, "Invalid argument")) == 1
    assert capsys.readouterr().err == ""


def test_no_more_workers_are_started_than_it_can_wait_for(monkeypatch):
    import loky

    counts, pool = [], loky.ProcessPoolExecutor
    monkeypatch.setattr(
        loky, "ProcessPoolExecutor", lambda n, **o: counts.append(n) or pool(1, **o)
    )
    assert tg.validate(GOLF, jobs=100) and counts == [60]
