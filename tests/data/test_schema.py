import json

import pytest
from jsonschema import Draft202012Validator

import trashgolf as tg
from support import CONFORMANCE, GAMES, ROOT, positions, records

EXPECTED = json.loads((CONFORMANCE / "expected.json").read_text())
RECORD = Draft202012Validator(tg.json_schema())
SENT = Draft202012Validator(tg.json_schema(bot=True))
SEEN = Draft202012Validator(tg.json_schema(seat_log=True))
VALID = [*CONFORMANCE.glob("**/valid/*"), *(ROOT / "replays").glob("v*/*.jsonl")]
# A schema sees one record, so it cannot tell that a header is missing.
MISTYPED = [
    name
    for name, verdict in EXPECTED.items()
    if verdict.get("code") == "schema" and "no-header" not in name
]


@pytest.mark.parametrize(
    ("option", "validator"), [("", RECORD), ("--bot", SENT), ("--seat-log", SEEN)]
)
def test_the_command_prints_a_well_formed_schema(option, validator, cli):
    assert json.loads(cli(f"schema {option}").out) == cli(f"schema {option} --json").json
    assert cli(f"schema {option} --json").json == validator.schema
    validator.check_schema(validator.schema)


@pytest.mark.parametrize("path", sorted(VALID), ids=lambda path: path.name)
def test_valid_replays_pass(path):
    data = path.read_bytes()
    for line in set(filter(str.strip, data.decode(json.detect_encoding(data)).split("\n"))):
        RECORD.validate(json.loads(line))


@pytest.mark.parametrize("name", MISTYPED)
def test_a_schema_fault_is_found_on_the_same_line(name):
    found = enumerate(records((CONFORMANCE / name).read_bytes()), 1)
    assert next(n for n, record in found if not RECORD.is_valid(record)) == EXPECTED[name]["line"]


def test_a_version_1_header_holds_nothing_later():
    header = records(tg.new_game("golf", rules="four-card").dumps())[0]
    assert RECORD.is_valid(header) and not RECORD.is_valid({**header, "version": 1})


@pytest.mark.parametrize(
    ("name", "preset"), [*((name, None) for name in GAMES), ("golf", "four-card")]
)
def test_what_a_bot_is_sent_passes_and_a_secret_does_not(name, preset):
    game = tg.new_game(name, players=3, seed=1, rules=[preset, {"rounds": 1}])
    for _ in positions(game):
        SENT.validate({"type": "decide", "view": game.view(1).to_dict()})
    for record in game.seat_log(1):
        SENT.validate(record)
    assert not any(map(SENT.is_valid, records(game.dumps())[:2]))


@pytest.mark.parametrize("log", sorted(CONFORMANCE.glob("seat-logs/*")), ids=lambda path: path.name)
def test_a_seat_log_passes_and_its_replay_does_not(log):
    for record in records(log.read_bytes()):
        SEEN.validate(record)
    replay = CONFORMANCE / "valid" / f"{log.name.partition('.')[0]}.jsonl"
    assert not any(map(SEEN.is_valid, records(replay.read_bytes())[:2]))
