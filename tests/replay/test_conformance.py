"""Replays from a separate implementation, and our own frozen ones."""

import gzip
import json

import pytest

import trashgolf as tg
from support import CONFORMANCE, GOLF, ROOT, jsonl, records

EXPECTED = json.loads((CONFORMANCE / "expected.json").read_text())
FROZEN = ROOT / "replays"
FROZEN_DIGESTS = [
    (line.split()[0], f"{version}/{line.split()[1]}")
    for version in ("v1", "v2")
    for line in (FROZEN / version / "SHA256SUMS").read_text().splitlines()
]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_expected_verdict(name):
    (report,) = tg.validate(CONFORMANCE / name)
    found = {"status": report.status, "digest": report.digest}
    found |= report.error.to_dict() if report.error else {}
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]


@pytest.mark.parametrize(("folder", "count"), [("", 500), ("v2", 300)])
def test_many_games_are_written_again_from_their_actions(folder, count):
    original = gzip.decompress((CONFORMANCE / folder / "many.jsonl.gz").read_bytes())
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


@pytest.mark.parametrize("seat", [0, 1])
def test_seat_logs(seat):
    log = CONFORMANCE / "seat-logs" / f"golf.seat-{seat}.log"
    assert tg.load(GOLF).seat_log(seat) == records(log.read_bytes())
    assert tg.validate(GOLF, seat_log=log)


@pytest.mark.parametrize(("seat", "name"), [(0, "seat-0"), (1, "seat-1"), (None, "onlooker")])
def test_seat_logs_with_peeks_and_cards_placed_face_down(seat, name):
    replay = CONFORMANCE / "v2" / "valid" / "four-card-one-hole.jsonl"
    log = CONFORMANCE / "v2" / "seat-logs" / f"four-card-one-hole.{name}.log"
    assert jsonl(tg.load(replay).seat_log(seat)) == log.read_bytes()
    assert tg.validate(replay, seat_log=log)


@pytest.mark.parametrize(("digest", "name"), FROZEN_DIGESTS)
def test_a_frozen_replay_keeps_opening(digest, name):
    game = tg.load(FROZEN / name)
    assert game.is_over and game.digest == digest
    assert game.dumps() == (FROZEN / name).read_bytes()


def test_every_frozen_file_is_listed():
    assert {FROZEN / name for _, name in FROZEN_DIGESTS} == set(FROZEN.glob("v*/*.jsonl"))
