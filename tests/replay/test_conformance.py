"""Replays from a separate implementation, and our own frozen ones."""

import gzip
import json

import pytest

import trashgolf as tg
from support import CONFORMANCE, GOLF, ROOT, records

EXPECTED = json.loads((CONFORMANCE / "expected.json").read_text())
FROZEN = ROOT / "replays" / "v1"
FROZEN_DIGESTS = [line.split() for line in (FROZEN / "SHA256SUMS").read_text().splitlines()]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_expected_verdict(name):
    (report,) = tg.validate(CONFORMANCE / name)
    found = {"status": report.status, "digest": report.digest}
    found |= report.error.to_dict() if report.error else {}
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]


def test_500_games_are_written_again_from_their_actions():
    original = gzip.decompress((CONFORMANCE / "many.jsonl.gz").read_bytes())
    games = []
    for record in records(original):
        kind = record["type"]
        if kind == "header":
            options = {key: record.get(key) for key in ("seed", "rules", "stack", "agents", "meta")}
            games.append(tg.new_game(record["game"], players=record["players"], **options))
        elif kind in {"draw", "take", "discard", "pass", "place", "flip"}:
            games[-1].apply(f"{kind} {record.get('slot', '')}")
        elif kind == "stop":
            games[-1].stop()
        elif kind == "forfeit":
            games[-1].forfeit(record["player"], record["reason"])
    assert len(games) == 500
    assert b"".join(game.dumps() for game in games) == original


@pytest.mark.parametrize("seat", [0, 1])
def test_seat_logs(seat):
    log = CONFORMANCE / "seat-logs" / f"golf.seat-{seat}.log"
    assert tg.load(GOLF).seat_log(seat) == records(log.read_bytes())
    assert tg.validate(GOLF, seat_log=log)


@pytest.mark.parametrize(("digest", "name"), FROZEN_DIGESTS)
def test_version_1_keeps_opening(digest, name):
    game = tg.load(FROZEN / name)
    assert game.is_over and game.digest == digest
    assert game.dumps() == (FROZEN / name).read_bytes()


def test_every_frozen_file_is_listed():
    assert {name for _, name in FROZEN_DIGESTS} == {path.name for path in FROZEN.glob("*.jsonl")}
