"""Input past a limit is refused early, and without reading it all."""

import gzip
import io
import tracemalloc

import pytest

import trashgolf as tg
from support import GOLF, verdicts

MIB = 2**20
HEADER, REST = GOLF.split(b"\n", 1)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_line_may_be_exactly_one_mebibyte():
    assert verdicts(HEADER.ljust(MIB) + b"\n" + REST) == ["valid"]
    assert verdicts(HEADER.ljust(MIB + 1) + b"\n" + REST + GOLF) == [(1, "limit")]


def test_a_2_gib_line_in_a_small_gzip():
    bomb = io.BytesIO(gzip.compress(GOLF) + gzip.compress(b"x" * MIB) * 2048)
    found = []
    assert peak_bytes(lambda: found.extend(verdicts(bomb))) < 8 * MIB
    assert found == ["valid", (23, "limit")]
    assert bomb.tell() < len(bomb.getvalue()) / 10


def test_a_limit_within_an_invalid_game_is_mentioned():
    (report,) = tg.validate(b"oops\n" + b"x" * 2 * MIB + b"\n" + GOLF)
    assert report.error.code == "syntax" and "at line 2" in report.error.message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"[" * 500_000, "nested"),
        (b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "nested"),
        (b'{"type":"flip","player":0,"slot":' + b"9" * 5000 + b',"card":"9h"}', "digits"),
        (bytes(range(11, 256)) * 1000, "UTF-8"),
        (b"[]" * 40 + b'"\\' * 400_000, "not JSON"),
        (b'{"type":"' + b"x" * 900_000 + b'"}', "no record has the type"),
        (
            b'{"type":"reveal","player":0,"cards":[],"slots":[' + b"1," * 400_000 + b"1]}",
            "expected",
        ),
        (b'{"type":"flip","player":1e999,"slot":1,"card":"9h"}', "expected an integer"),
        (b'{"type":"forfeit","player":0,"reason":"\\ud800\\u001b"}', "\\ud800\\u001b"),
    ],
    ids=range(9),
)
def test_a_monstrous_line_gets_a_short_message(line, cause):
    (report,) = tg.validate(HEADER + b"\n" + REST.split(b"\n")[0] + b"\n" + line + b"\n")
    assert report.error.line == 3
    assert cause in report.error.message and len(report.error.message) < 2000


@pytest.mark.slow
def test_memory_does_not_grow_with_the_number_of_games():
    def peak(copies):
        data = GOLF * copies
        return peak_bytes(lambda: sum(1 for _ in tg.export(data, table="rounds")))

    peak(1)
    # Threads that other tests left behind are traced too, so a peak can be too high by chance.
    assert any(peak(2000) < 1.2 * peak(200) for _ in range(3))
