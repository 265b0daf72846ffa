"""Every file that is named is used, and only the right one is written."""

import os
import sys
from pathlib import Path

import pytest

import trashgolf as tg
from processes import run
from support import GOLF, jsonl, not_on_windows, played

GAME = tg.load(GOLF)
LAST = "def choose(view, rng):\n    return view.legal[-1]\n"

NEEDS_LINKS = not_on_windows("it uses a symbolic link")


@pytest.fixture
def files(folder):
    other = tg.play("golf", ["random"] * 2, seed="other")
    for name, data in {
        "g.jsonl": GOLF,
        "right.log": jsonl(GAME.seat_log(0)),
        "short.log": jsonl(GAME.seat_log(1)[:-3]),
        "wrong.log": jsonl(other.seat_log(0)),
        "a.toml": b"rounds = 3\nflips = 1\n",
        "b.toml": b"rounds = 4\n",
        "a.txt": b"flip 1\n",
        "b.txt": b"flip 2\n",
        "monday.txt": b"Ann=3\nBob=5\n",
        "friday.txt": b"Ann=9\nBob=1\n",
        "bot.py": LAST.encode(),
    }.items():
        (folder / name).write_bytes(data)
    (folder / "link.jsonl").symlink_to("g.jsonl")
    return folder


def test_every_seat_log_and_digest_must_match(cli, files):
    for logs in ("wrong.log --seat-log right.log", "right.log --seat-log wrong.log"):
        result = cli(f"validate g.jsonl --seat-log {logs}")
        assert (result.status, "mismatch: wrong.log: line 1" in result.out) == (1, True)
    both = cli("validate g.jsonl --seat-log short.log --seat-log right.log --json")
    assert (both.status, both.json["unwitnessed"]) == (0, 3)
    assert cli(f"validate g.jsonl --digest {'0' * 64} --digest {GAME.digest}").status == 1
    assert cli(f"validate g.jsonl --digest {GAME.digest} --digest {GAME.digest}").status == 0


def test_rule_files_are_layered_and_scripts_follow_each_other(cli, files):
    rules = cli("rules golf --rules-file a.toml --rules-file b.toml --json").json
    assert (rules["rounds"], rules["flips"]) == (4, 1)
    cli("play golf --moves a.txt --moves b.txt -o new.jsonl")
    assert tg.load("new.jsonl").actions == ("flip 1", "flip 2")


def test_each_sheet_is_scored_alone(cli, files):
    line = "score --game golf --sheet monday.txt --sheet friday.txt"
    assert [sheet["totals"] for sheet in cli(f"{line} --json").json_lines] == [[3, 5], [9, 1]]
    assert cli(line).out.split()[-8:] == ["Bob", "2", "1", "6", "Ann", "2", "1", "12"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play golf -o a -o b", "--out takes one file"),
        ("play --resume g.jsonl --resume link.jsonl", "--resume takes one file"),
        ("replay g.jsonl --html a --html b", "--html takes one file"),
        ("export g.jsonl --table games -o a -o b", "--out takes one file"),
        ("simulate golf -p random -p random --plot a.png --plot b.png", "--plot takes one file"),
        ("play golf --moves - --moves -", "only once"),
        ("validate g.jsonl --seat-log - --seat-log -", "only once"),
        ("export g.jsonl --table games -o g.jsonl --force", "is an input"),
        pytest.param(
            "export . --table games -o link.jsonl --force", "is an input", marks=NEEDS_LINKS
        ),
        pytest.param("replay link.jsonl --html g.jsonl --force", "is an input", marks=NEEDS_LINKS),
        ("play golf --moves a.txt -o a.txt --force", "is an input"),
        ("play golf --vs py:bot:choose -o bot.py --force", "is an input"),
        ("play golf --vs py:bot.py:choose -o bot.py --force", "is an input"),
        ("simulate golf -p random -p random --rules-file a.toml -o a.toml --force", "is an input"),
        ("simulate golf -p random -p py:no.py:f --plot nowhere/a.png", "folder does not exist"),
    ],
)
def test_a_refusal_changes_no_file(line, cause, cli, files):
    before = {path: path.read_bytes() for path in files.iterdir()}
    result = cli(line)
    assert (result.status, cause in result.err) == (2, True)
    assert {path: path.read_bytes() for path in files.iterdir()} == before


def test_a_plot_that_cannot_be_written_is_refused_before_the_run(cli, folder):
    pytest.importorskip("matplotlib", reason="it needs the plot extra")
    (folder / "chart.png").symlink_to("nowhere/chart.png")
    result = cli("simulate golf -p random -p py:no.py:f --plot chart.png --force")
    assert result.err == "error: chart.png: No such file or directory\n"


def test_standard_input_is_an_input_too(files):
    with open("g.jsonl", "rb") as replay:
        result = run("export", "-", "--table", "games", "-o", "g.jsonl", "--force", stdin=replay)
    assert (result.returncode, (files / "g.jsonl").read_bytes()) == (2, GOLF)


def test_a_bot_that_changes_folder_changes_it_for_itself_alone(cli, files):
    (files / "there").mkdir()
    (files / "there" / "r.jsonl").write_text("precious")
    (files / "walker.py").write_text(
        "import os\nos.chdir('there')\n"
        "def choose(view, rng):\n    open('r.jsonl').close()\n    return view.legal[-1]\n"
    )
    played(tg.new_game("golf", agents=["py", "py"]), "flip 1").save("r.jsonl")
    assert cli("play --resume r.jsonl -p py:walker.py:choose -p py:bot.py:choose").status == 0
    assert Path.cwd() == files and tg.validate("r.jsonl")
    assert (files / "there" / "r.jsonl").read_text() == "precious"


def test_a_function_that_changes_folder_does_not_move_the_replays(folder):
    tg.simulate("golf", [lambda v, _: os.chdir("/") or v.legal[-1], "random"], games=2, out="a")
    assert tg.validate(folder / "a") and os.listdir(folder) == ["a"]


def test_a_file_that_appears_during_a_run_is_kept_and_so_are_the_games(cli, folder):
    (folder / "bot.py").write_text(f"with open('k.jsonl', 'w') as f: f.write('precious')\n{LAST}")
    result = cli("simulate golf -p py:bot.py:choose -p random --games 4 -o k.jsonl")
    assert (result.status, result.out[:7]) == (2, "4 games")
    assert (folder / "k.jsonl").read_text() == "precious"
    assert len(tg.validate(result.err.split()[-1])) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev")
@pytest.mark.parametrize("command", ["play", "simulate --games 2"])
def test_dev_stdout_is_standard_output(command, folder):
    line = [*command.split(), "golf", "-p", "random", "-p", "random", "-o", "/dev/stdout"]
    assert tg.validate(run(*line).stdout)
    (folder / "log").write_bytes(GOLF)
    with open("log", "ab") as log:
        run(*line, stdout=log)
    assert len(tg.validate("log")) > 1 and (folder / "log").read_bytes().startswith(GOLF)


def test_an_excerpt_is_called_one(cli, examples):
    excerpt = cli("replay replays/trash.jsonl --round 6 --json")
    assert "start at round 6, so this is an excerpt" in excerpt.err
    assert "so this is an excerpt" in cli("validate -", stdin=excerpt.out.encode()).out
    assert cli("replay replays/trash.jsonl --round 1 --json").err == ""
