"""Names, seeds and tags stay text in every output."""

import csv
import io
import os
import shlex
import subprocess
from xml.etree import ElementTree

import pytest

import trashgolf as tg
from support import COMMAND, HOSTILE, not_on_windows

TEXTS = [*HOSTILE, "\u202eabc", "{player}%s", "@x", " -1"]
TOLD = ["replay g.jsonl", "score g.jsonl g.jsonl", "analyze g.jsonl", "play --resume g.jsonl"]


def shown(text):
    return text.strip().replace("\u2028", "\\u2028").replace("\u202e", "\\u202e")


@pytest.fixture(params=TEXTS)
def text(request, folder):
    name = request.param
    game = tg.new_game(
        "golf", players=[name, "B"], seed=name, meta={name: name}, rules={"flips": 5}
    )
    while not game.is_over:
        game.apply(game.legal_actions()[-1])
    game.save("g.jsonl")
    return name


def test_in_the_terminal(text, cli):
    for line in TOLD:
        result = cli(line)
        assert result.status == 0
        assert shown(text)[:16] in result.out
        assert not {"\u2028", "\u202e", "\x1b"} & set(result.out)


def test_in_json(text, cli):
    summary = cli("score g.jsonl --json").json
    assert summary["seed"] == summary["players"][0] == text
    assert cli("analyze g.jsonl --json").json["players"][0]["name"] == text
    assert cli("export g.jsonl --table games --json").json["seed"] == text


def test_in_csv(text, cli):
    def first_row(table):
        return next(csv.DictReader(io.StringIO(cli(f"export g.jsonl --table {table}").out)))

    guarded = "'" + text if text in {"=1+1", "@x", " -1"} else text
    assert first_row("games")["seed"] == guarded
    assert first_row("rounds")["name"] == first_row("actions")["name"] == guarded


def test_in_a_notebook(text):
    picture = ElementTree.fromstring(tg.load("g.jsonl")._repr_svg_())
    assert {node.tag.partition("}")[2] for node in picture.iter()} == {
        "svg",
        "title",
        "rect",
        "text",
    }
    assert shown(text) in "".join(picture.itertext())


def test_in_a_simulation(text, cli):
    result = cli(f"simulate golf -p random -p random --games 2 --seed={shlex.quote(text)} -o all")
    assert shown(text)[:9] in result.out
    assert next(tg.load_all("all")).seed == f"{text}/0"
    assert sorted(os.listdir()) == ["all", "all.run-info", "g.jsonl"]


@not_on_windows("a file's name cannot hold one")
def test_a_files_name_sends_no_escape_codes(cli, folder):
    (folder / "\x1b[2J.jsonl").write_text("?\n")
    for line in ("validate .", "score .", "export . --table games", "replay '\x1b[2J.jsonl'"):
        result = cli(line)
        assert "\\u001b[2J.jsonl:1: syntax" in result.out + result.err
        assert "\x1b" not in result.out + result.err


@pytest.mark.parametrize("setting", [{"PYTHONIOENCODING": "ascii"}, {"LC_ALL": "C"}])
def test_an_ascii_terminal_gets_ascii_cards(setting, examples):
    printed = subprocess.check_output(
        [*COMMAND, "replay", "replays/golf.jsonl"], env=os.environ | setting
    )
    assert printed.isascii()
    assert b"|###|" in printed


def test_a_name_that_the_terminal_cannot_write_is_spelled_out(folder):
    words = ["play", "golf", "-p", "李=random", "-p", "random"]
    printed = subprocess.check_output(
        COMMAND + words, env=os.environ | {"PYTHONIOENCODING": "ascii"}, stdin=subprocess.DEVNULL
    )
    assert b"\\u674e" in printed


def test_json_has_room_for_broken_unicode_and_huge_numbers(cli, folder):
    (folder / "odd.py").write_text("def choose(view, rng):\n    raise ValueError('\\udc80')\n")
    result = cli("simulate golf -p py:odd.py:choose -p random --games 2 --json")
    assert "\udc80" in result.json["failures"][0]["trace"]
    sheet = b"Ann=999999999999999999\n" * 20
    assert cli("score --game golf --sheet - --json", stdin=sheet).json["totals"] == [
        20 * (10**18 - 1)
    ]


def test_a_dangling_link_in_a_folder_is_no_replay(cli, examples):
    (examples / "replays" / ".#golf.jsonl").symlink_to("nowhere")
    assert cli("validate replays").status == 0
