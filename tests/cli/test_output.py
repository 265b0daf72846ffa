"""What each command prints, and how each refuses a wrong call."""

import re

import pytest

import trashgolf as tg
from support import GOLF, jsonl, records
from trashgolf_cli.app import COMMAND_NAMES

OUTPUTS = {
    "play_script": ['play golf --vs greedy --seed 7 -m "flip 1, flip 2, draw" -o g.jsonl'],
    "play_json": ['play golf --vs greedy --seed 7 -m "flip 1" --json'],
    "play_deals": ["play trash --vs random --seed 7 --moves -", 'play garbage -n 3 --seed 7 -m ""'],
    "play_bots": ["play garbage -p A=greedy -p B=random --seed 7 -r rounds=2"],
    "play_resign": ['play golf -p Ann=human --vs greedy --seed 7 -m "ann: RESIGN"'],
    "replay_whole": ["replay replays/v1/golf.jsonl"],
    "replay_at": [
        "replay replays/golf.jsonl --at 5",
        "replay replays/golf.jsonl --at 5 --seat 1",
        "replay replays/trash.jsonl --at 9 --reveal",
    ],
    "replay_json": ["replay replays/golf.jsonl --at 5 --seat 1 --json"],
    "validate": [
        "validate replays/golf.jsonl",
        "validate replays/v1",
        "validate replays/golf.jsonl tampered.jsonl cut.jsonl",
        "validate replays/golf.jsonl tampered.jsonl cut.jsonl --json",
        "validate cut.jsonl --allow-unfinished",
        "validate docs",
        "validate replays/golf.jsonl --seat-log short.log",
    ],
    "score_replays": [
        "score replays/golf.jsonl replays/trash.jsonl cut.jsonl tampered.jsonl",
        "score replays/golf.jsonl --json",
        "score replays/v1/garbage-forfeit.jsonl",
    ],
    "score_cards": [
        'score --game golf --layout "Ann*=K 5 7 / K 3 9" --layout "joker 10♥ 2 q 4 2"',
        'score --game golf --layout "K 5 7 / K 3 9" --json',
        'score --game golf --layout "K K K / K K 9"',
        'score --game trash --layout "A 2 K" --layout "A ? 9 4"',
        'score --game garbage --layout "A 2 ? 4 K 6 ? 8 9"',
        "score --game golf --sheet evening.txt",
        "score --game golf --sheet evening.txt --json",
    ],
    "analyze": ["analyze replays/golf.jsonl --top 1"],
    "simulate": [
        "simulate golf -p greedy -p random --games 40 --seed 1",
        "simulate golf -p random -p random --games 2 --seed 1 --json",
        "simulate golf -p random -p py:mute.py:choose --games 2 --seed 1",
    ],
    "league": [
        "league golf -p random -p greedy -p random --games 10 --seed 1",
        "league golf -p random -p greedy --against random --games 10 --seed 1",
        "simulate golf -p greedy -p random --sprt 5 --seed 1",
    ],
    "export": [
        "export replays/golf.jsonl cut.jsonl --table games",
        "export replays/golf.jsonl --table rounds --json",
        "export cut.jsonl --table actions",
    ],
    "more_golf_options": [
        'play golf --preset four-card --vs greedy --seed 7 -m "draw, place 1"',
        "replay replays/v2/four-card.jsonl --at 6 --seat 1",
        "rules golf --preset eight-card -r block=-20 -r match_points.K=-5 -r out_doubles=on",
        'score --game golf --preset eight-card --layout "4 4 4 1 / 4 4 4 9"',
    ],
    "rules": ["rules", "rules golf", "rules trash", "rules garbage -n 5 -r wild=J,K --json"],
}

REFUSALS = {
    "any": ["dance", "validate --fast x", "validate", "validate nothing.jsonl --json"],
    "play": [
        "play",
        "play glof",
        "play golf -p exprt",
        "play golf --seat Cy",
        "play golf --at 1-0123456789ab",
        "play --resume cut.jsonl --at 3",
        "play golf --vs gredy",
        "play golf --vs bot.py",
        "play golf --vs exec:./evening.txt",
        "play golf --max-turns 3",
        "play golf -n 13",
        "play golf -n 2 -p human -p human -p human",
        "play golf -p A=human -p A=greedy",
        "play golf -r round=9",
        "play golf -r size=9",
        "play golf -r rounds=many --json",
        "play golf -n 12 -r decks=1",
        "play golf --preset modern",
        "play golf --rules-file nothing.toml",
        "play golf --rules-file evening.txt",
        'play golf --stack "As As"',
        "play golf --tag friday",
        "play golf --tag friday -o - --json",
        "play golf -o cut.jsonl",
        "play golf -o new.jsonl.gz",
        "play golf -o nowhere/new.jsonl",
        "play golf --pace -1",
        "play golf --vs py:nothing.py:bot",
        "play golf --vs exec:no-such-program",
    ],
    "moves": [
        'play golf --seed 7 -m "flip 1" -m "flip 1"',
        "play golf --seed 7 -m draw --json",
        "play golf --seed 7 -m shuffle",
        'play golf --seed 7 -m "1: flip 1"',
        "play golf --seed 7 -m stop",
        "play golf --seed 7 -m resign,draw",
        "play golf --seed 7 --moves evening.txt",
        'play trash --seed 7 -r size=1 --stack "2c 3c Qc" -m take',
    ],
    "resume": [
        "play --resume cut.jsonl --seed 1 -r rounds=2",
        "play trash --resume cut.jsonl",
        "play --resume tampered.jsonl",
        "play --resume two.jsonl",
        "play --resume cut.jsonl -p human",
        "play --resume cut.jsonl --continue",
    ],
    "replay": [
        "replay tampered.jsonl",
        "replay two.jsonl --index 3",
        "replay replays/golf.jsonl --at 99",
        "replay replays/golf.jsonl --round 2",
        "replay replays/golf.jsonl --seat 2",
        "replay replays/golf.jsonl --seat 0 --reveal",
        "replay replays/golf.jsonl --step",
        "replay replays/golf.jsonl --analyze",
        "replay replays/golf.jsonl --html cut.jsonl",
    ],
    "validate": [
        "validate replays/golf.jsonl --digest abc",
        f"validate replays/golf.jsonl --digest {'0' * 64}",
        f"validate replays/v1 --digest {'0' * 64}",
        "validate replays/golf.jsonl --seat-log cut.jsonl",
        "validate replays/golf.jsonl -j 0",
        "validate evening.txt",
    ],
    "score": [
        "score",
        'score golf --layout "K 5 7 / K 3 9"',
        'score --layout "K 5 7 / K 3 9"',
        "score replays/golf.jsonl -r rounds=2",
        'score --game golf --layout "K 5 7 2 / K 3 9 2"',
        'score --game golf --layout "K 5 7 / K 3 X" --json',
        "score --game trash --sheet evening.txt",
    ],
    "simulate": [
        "simulate golf -p greedy",
        "simulate golf -p greedy -p human",
        "simulate golf -p greedy -p random --games 0",
        "simulate golf -p greedy -p random --plot chart.doc",
        "simulate golf -p greedy -p random --plot x.png -o ./x.png",
        "simulate golf -p greedy -p random -o cut.jsonl",
    ],
    "league": [
        "league golf -p greedy",
        "league golf -p A=greedy -p A=random --against random",
        "league golf -p greedy --against random --against expert",
        "league golf -p greedy -p random -o cut.jsonl --resume",
        "analyze cut.jsonl two.jsonl",
        "analyze replays/golf.jsonl --player ann",
        "analyze two.jsonl --player Ann --index 1",
        "score --game golf --layout 'K 5 7 / K 3 9' --standings",
    ],
    "others": [
        "analyze tampered.jsonl",
        "export replays/golf.jsonl --table turns",
        "export tampered.jsonl --table games -o table.csv",
        "rules --json",
    ],
}


@pytest.fixture
def files(examples):
    golf = records((examples / "replays" / "golf.jsonl").read_bytes())
    (examples / "cut.jsonl").write_bytes(jsonl(golf[:8]))
    (examples / "mute.py").write_text("def choose(view, rng):\n    pass\n")
    (examples / "two.jsonl").write_bytes(GOLF * 2)
    (examples / "short.log").write_bytes(jsonl(tg.load(jsonl(golf)).seat_log(1)[:8]))
    golf[-1]["winners"] = [0]
    (examples / "tampered.jsonl").write_bytes(jsonl(golf))
    (examples / "evening.txt").write_text("Ann=K 5 7 / K 3 9\nBob=12\n\nAnn=-3\nBob=A A 4 A 2 4\n")
    return examples


@pytest.mark.parametrize("case", OUTPUTS)
def test_output(case, cli, files, snapshot):
    output = "\n\n".join(str(cli(line)) for line in OUTPUTS[case])
    output = output.replace("replays\\v1\\", "replays/v1/")  # as Windows prints it
    assert re.sub(r"\s[\d.,]+\sms\b", " _ ms", output) == snapshot  # thinking times vary


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_change_no_file(case, cli, files, snapshot):
    def contents():
        return {path: path.read_bytes() for path in files.rglob("*") if path.is_file()}

    before = contents()
    results = [cli(line) for line in REFUSALS[case]]
    assert all(result.status in {1, 2} for result in results)
    assert contents() == before
    assert "\n\n".join(map(str, results)) == snapshot


@pytest.mark.parametrize("command", ["", *COMMAND_NAMES])
def test_help_has_examples_and_fits(command, cli):
    result = cli(f"{command} --help")
    assert result.status == 0
    assert f"trashgolf {command}" in result.out.partition("Examples:")[2]
    assert max(map(len, result.out.splitlines())) <= 80
