"""A replay checked against the digest or the seat log that another party kept."""

import pytest

import trashgolf as tg
from support import GOLF, jsonl, played, verdicts

GAME = tg.load(GOLF)
LOG = GAME.seat_log(0)


def test_a_digest_in_either_case():
    assert tg.validate(GOLF, digest=f" {GAME.digest.upper()}\n")
    assert verdicts(GOLF, digest="0" * 64) == [(1, "mismatch")]
    with pytest.raises(tg.InvalidArgument, match="64 hex"):
        tg.validate(GOLF, digest=GAME.digest[:8])


def test_a_digest_stands_for_one_game():
    assert verdicts(GOLF + GOLF, digest=GAME.digest) == ["valid", (23, "mismatch")]


def test_a_seat_log_may_stop_early_be_torn_or_be_saved_otherwise():
    brief = [{**LOG[0], "rules": {}}, *LOG[1:]]
    for log in (LOG[:1], LOG[:9], brief, jsonl(LOG)[:-9], jsonl(LOG).decode().encode("utf-16")):
        assert tg.validate(GOLF, seat_logs=[log])


@pytest.mark.parametrize(
    ("index", "change"),
    [
        (0, {"commit": "0" * 64}),
        (0, {"players": ["Bob", "Ann"]}),
        (0, {"rules": {"rounds": 2}}),
        (0, {"seat": 2}),
        (0, {"type": "header"}),
        (1, {"upcard": "As"}),
        (2, {"player": False}),
        (9, {"card": "Jk"}),
        (9, {"card": None}),
        (12, {"card": "4c"}),
        (21, {"winners": [0]}),
    ],
)
def test_a_player_who_was_told_something_else(index, change):
    log = [*LOG[:index], {**LOG[index], **change}, *LOG[index + 1 :]]
    assert verdicts(GOLF, seat_logs=[log]) == [(index + 1, "mismatch")]


def test_what_a_short_log_does_not_vouch_for_is_counted():
    counts = [tg.validate(GOLF, seat_logs=logs)[0].unwitnessed for logs in ([LOG], [LOG[:-3]], [])]
    assert counts == [0, 3, 0]


def test_a_log_may_hold_what_follows_from_a_cut_replays_last_action():
    assert verdicts(GOLF[:-9], seat_logs=[LOG]) == ["unfinished"]


def test_a_log_of_lines_that_were_not_parsed_is_a_wrong_argument():
    with pytest.raises(tg.InvalidArgument, match="dicts"):
        tg.validate(GOLF, seat_logs=[jsonl(LOG).splitlines()])


def test_a_replay_that_took_another_path_or_was_cut_short():
    cut = b"".join(GOLF.splitlines(keepends=True)[:6])
    assert verdicts(cut, seat_logs=[LOG]) == [(6, "mismatch")]
    assert verdicts(played(tg.load(cut), "draw").dumps(), seat_logs=[LOG]) == [(7, "mismatch")]


@pytest.mark.parametrize(
    "log", [b"", b"oops\n", jsonl(LOG[:2]) + b"oops\n", b"x" * 2**21], ids=range(4)
)
def test_a_seat_log_that_cannot_be_read_never_passes(log):
    (report,) = tg.validate(GOLF, seat_logs=[log])
    assert "seat log" in report.error.message
