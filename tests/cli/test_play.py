"""Scripted play: in one call, one call at a time, and from where a file left off."""

import gzip
import os
import shlex
from pathlib import Path

import pytest

import trashgolf as tg
from support import GAMES, GOLF, jsonl, records
from trashgolf.core.actions import ACTION_KINDS

DEAL = "play golf --vs greedy --seed 7"
BOT = "def choose(view, rng):\n    print('thinking')\n    return view.legal[0]\n"


def iter_moves(path, seat=0):
    game = tg.load(path)
    movers = [event.player for event in game.events if event.type in ACTION_KINDS]
    return [str(move) for move, mover in zip(game.actions, movers, strict=True) if mover == seat]


@pytest.mark.parametrize("auto", ["", "--auto"])
@pytest.mark.parametrize("game", GAMES)
def test_one_call_at_a_time_gives_the_bytes_of_one_call(game, auto, cli):
    deal = f"play {game} -p human -p expert -p random --seed 7 -r rounds=1 {auto}"
    state, moves = cli(f'{deal} -m "" -o slow.jsonl --json').json, []
    seen = state["events"]
    while not state["over"]:
        assert state["seed"] is None
        assert not auto or len(state["legal"]) > 1
        moves.append(state["legal"][-1])
        state = cli(f'play --resume slow.jsonl {auto} -m "{moves[-1]}" --json').json
        seen += state["events"]
    assert (
        cli(f"{deal} -o -", stdin="\n".join(moves).encode()).out == Path("slow.jsonl").read_text()
    )
    assert seen == tg.load("slow.jsonl").seat_log(0, since=1)
    assert (state["seed"], state["player"], state["view"]) == ("7", None, None)


def test_the_command_plays_the_game_that_the_library_plays(cli):
    printed = cli("play trash -p greedy -p random --seed 3 -r size=4 -o -")
    game = tg.play("trash", ["greedy", "random"], seed=3, rules={"size": 4})
    assert printed.out.encode() == game.dumps()
    assert "wins" in printed.err


def test_the_file_comes_before_each_move_option_and_input_is_left_alone(cli, folder):
    (folder / "moves.txt").write_text("flip 1  # first\n\nP0: FLIP  2; draw\n")
    cli(f'{DEAL} -m "place 3" --moves moves.txt -o g.jsonl', stdin=b"resign")
    assert iter_moves("g.jsonl") == ["flip 1", "flip 2", "draw", "place 3"]


def test_moves_before_an_illegal_one_are_kept(cli):
    result = cli(f'{DEAL} -m "flip 1, flip 2, discard, draw" -o g.jsonl --json')
    assert (result.status, result.json["error"]["code"]) == (1, "illegal")
    assert iter_moves("g.jsonl") == ["flip 1", "flip 2"]


@pytest.mark.parametrize(
    "script", [b"resign\ndraw\n", b"resign\ndraw", b"resign" + b"\n" * 10**6 + b"draw"], ids=len
)
def test_a_move_after_the_end_fails_and_keeps_the_game(script, cli):
    assert cli(f"{DEAL} -o g.jsonl", stdin=script).status == 1
    assert tg.validate("g.jsonl")


def test_a_script_can_stop_after_a_round(cli):
    moves = "flip 1, flip 2, flip 3, flip 4, flip 5, flip 6, stop"
    assert cli(f'play golf --vs random --seed 2 -r rounds=9 -m "{moves}" -o g.jsonl').status == 0
    assert tg.load("g.jsonl").events[-1].reason == "stopped"


def test_the_header_has_what_was_given(cli):
    cli(
        'play golf -p Ann=human --vs Bo=RANDOM -n 3 --seed 007 --stack "as 10♥" --stack "" '
        '--tag b=2 --tag a=x=y --preset classic -r rounds=2 -m "" -o g.jsonl'
    )
    game = tg.load("g.jsonl")
    assert (game.players, game.agents) == (("Ann", "Bo", "P2"), ("human", "random", "human"))
    assert (game.seed, game.stack) == ("007", (("As", "Th"), ()))
    assert game.meta == {"a": "x=y", "b": "2"}
    assert game.rules == tg.make_rules("golf", "classic", {"rounds": 2}, players=3)


def test_a_scripted_game_is_not_saved_unless_asked(cli, tmp_path):
    assert cli(f'{DEAL} -m "flip 1"').status == 0
    assert not list(tmp_path.rglob("*.jsonl"))


def test_force_replaces_a_file(cli, folder):
    (folder / "g.jsonl").write_text("old")
    assert cli("play golf -p random -p random -o g.jsonl --force").status == 0
    assert tg.validate("g.jsonl")
    assert os.listdir() == ["g.jsonl"]


def test_a_file_that_is_not_canonical_is_rewritten_and_resumed(cli, folder):
    start = jsonl(records(GOLF)[:4])
    (folder / "g.jsonl").write_bytes(start.decode().replace("\n", " \r\n").encode("utf-16"))
    assert cli('play --resume g.jsonl -m ""').status == 0
    assert (folder / "g.jsonl").read_bytes() == start


def test_a_gzip_goes_on_in_a_copy(cli, folder):
    packed = gzip.compress(jsonl(records(GOLF)[:4]))
    (folder / "g.gz").write_bytes(packed)
    refused = cli("play --resume g.gz -m resign")
    assert (refused.status, "--out" in refused.err) == (2, True)
    assert cli("play --resume g.gz -m resign -o copy.jsonl").status == 0
    assert tg.validate("copy.jsonl")
    assert (folder / "g.gz").read_bytes() == packed


def test_a_replay_can_branch(cli, examples):
    branch = cli("replay replays/golf.jsonl --at 4 --json").out.encode()
    assert tg.load(branch).actions == tg.load("replays/golf.jsonl").actions[:4]
    assert tg.validate(cli("play --resume - -o -", stdin=branch).out.encode())


def test_continue_takes_the_latest_unfinished_game(cli, tmp_path):
    assert cli("play --continue").status == 2
    saved = tmp_path / "data" / "trashgolf"
    saved.mkdir(parents=True)
    for age, name in enumerate(["old", "wanted", "finished", "broken"]):
        path = saved / f"{name}.jsonl"
        game = tg.new_game("golf", players=[name, "other"], seed=1)
        path.write_bytes({"finished": GOLF, "broken": b"?\n"}.get(name, game.dumps()))
        os.utime(path, (age, age))
    assert cli('play --continue -m "flip 1" --json').json["players"] == ["wanted", "other"]
    assert iter_moves(saved / "wanted.jsonl") == ["flip 1"]


def test_a_users_bot_must_be_given_again_and_is_never_in_the_file(cli, folder):
    (folder / "mine.py").write_text(BOT)
    first = cli('play golf --vs py:mine.py:choose --seed 7 -m "flip 1, flip 2" -o g.jsonl --json')
    assert (first.json["actions"], first.err) == (4, "thinking\n" * 2)
    assert b"mine" not in (folder / "g.jsonl").read_bytes()
    assert "give -p again for seat 1" in cli('play --resume g.jsonl -m "flip 3"').err
    assert cli('play --resume g.jsonl -p py:mine.py:choose -m "flip 3"').status == 0
    assert len(iter_moves("g.jsonl", seat=1)) > 2


def test_a_failed_bot_leaves_a_game_that_the_printed_commands_mend(cli, folder):
    (folder / "broken.py").write_text("def choose(view, rng):\n    return 1 / 0\n")
    result = cli("play golf -p greedy -p py:broken.py:choose -r flips=1 -o g.jsonl")
    assert result.status == 1
    assert "return 1 / 0" in result.err
    assert "trashgolf_cli" not in result.err
    assert [report.status for report in tg.validate("g.jsonl")] == ["unfinished"]
    (folder / "mended.py").write_text(BOT)
    again, go_on = (
        line.partition(": trashgolf ")[2].replace("broken.py", "mended.py")
        for line in result.err.splitlines()[-2:]
    )
    assert shlex.split(go_on)[:3] == ["play", "--resume", "g.jsonl"]
    assert cli(go_on).status == 0
    assert cli(f"{again} -o -").out == (folder / "g.jsonl").read_text()


@pytest.mark.parametrize("name", ["Ann", "Randy", "Herman", "Brandon", "J.R.", "李"])
def test_a_bare_name_is_a_person(name, cli):
    cli(f'play golf -p {name} -m "" -o g.jsonl')
    game = tg.load("g.jsonl")
    assert (game.players, game.agents) == ((name, "P1"), ("human", "human"))


@pytest.mark.parametrize("slip", ["exprt", "Gredy", "humna", "exrpt", "bot.java", "./bot", "exec"])
def test_a_slip_for_an_agent_is_no_person(slip, cli):
    assert "is not an agent" in cli(f"play golf -p {slip}").err


@pytest.mark.parametrize("command", ["simulate", "league"])
def test_only_play_offers_a_human(command, cli):
    assert "human" not in cli(f"{command} --help").out + cli(f"{command} golf -p x -p y").err
