"""Replays from a separate implementation, and our own frozen ones."""

import gzip
import json

import pytest

import trashgolf as tg
from support import CONFORMANCE, ROOT, jsonl, records

EXPECTED = json.loads((CONFORMANCE / "expected.json").read_text())
STATUSES = {"valid": ".jsonl", "invalid": ".invalid", "unfinished": ".unfinished"}
FROZEN = ROOT / "replays"
FROZEN_DIGESTS = [
    (line.split()[0], f"{version}/{line.split()[1]}")
    for version in ("v1", "v2", "v3")
    for line in (FROZEN / version / "SHA256SUMS").read_text().splitlines()
]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_expected_verdict(name):
    (report,) = tg.validate(CONFORMANCE / name)
    found = {"status": report.status, "digest": report.digest}
    found |= report.error.to_dict() if report.error else {}
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]


@pytest.mark.parametrize(("version", "count"), [(1, 500), (2, 300)])
def test_many_games_are_written_again_from_their_actions(version, count):
    original = gzip.decompress((CONFORMANCE / "many" / f"version-{version}.jsonl.gz").read_bytes())
    games = []
    for record in records(original):
        kind = record["type"]
        if kind == "header":
            options = {
                key: record.get(key)
                for key in ("seed", "rules", "stack", "restack", "agents", "meta")
            }
            games.append(tg.new_game(record["game"], players=record["players"], **options))
        elif kind in {"draw", "take", "discard", "pass", "knock", "place", "flip"}:
            games[-1].apply(f"{kind} {record.get('slot', '')}")
        elif kind == "stop":
            games[-1].stop()
        elif kind == "forfeit":
            games[-1].forfeit(record["player"], record["reason"])
    assert len(games) == count
    assert b"".join(game.dumps() for game in games) == original


def test_every_file_is_listed_and_only_valid_games_look_like_replays():
    found = [path for kind in STATUSES for path in (CONFORMANCE / kind).iterdir()]
    assert {CONFORMANCE / name for name in EXPECTED} == set(found)
    for name, verdict in EXPECTED.items():
        status = verdict["status"]
        assert name.startswith(status) and name.endswith(STATUSES[status])


def test_the_whole_folder_of_replays_is_valid(cli, examples):
    assert cli("validate replays").status == 0


@pytest.mark.parametrize("log", sorted(CONFORMANCE.glob("seat-logs/*")), ids=lambda path: path.name)
def test_seat_logs(log):
    name, who, _ = log.name.split(".")
    replay = CONFORMANCE / "valid" / f"{name}.jsonl"
    game, seat = tg.load(replay), None if who == "onlooker" else int(who.removeprefix("seat-"))
    assert jsonl(game.seat_log(seat)) == log.read_bytes()
    assert tg.validate(replay, seat_logs=[log])
    assert tg.read_seat_log(log).view() == game.view(seat)


@pytest.mark.parametrize(("digest", "name"), FROZEN_DIGESTS)
def test_a_frozen_replay_keeps_opening(digest, name):
    game = tg.load(FROZEN / name)
    assert game.is_over and game.digest == digest
    assert game.dumps() == (FROZEN / name).read_bytes()


def test_every_frozen_file_is_listed():
    assert {FROZEN / name for _, name in FROZEN_DIGESTS} == set(FROZEN.glob("v*/*.jsonl"))
