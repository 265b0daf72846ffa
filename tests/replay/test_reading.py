"""Files as people really save them, and where one game ends and the next starts."""

import gzip
import io
import json
import zlib

import pytest

import trashgolf as tg
from support import CONFORMANCE, GOLF, jsonl, records, verdicts

BOM = b"\xef\xbb\xbf"
LINES = GOLF.splitlines(keepends=True)
UTF16 = "\ufeff" + GOLF.decode().replace("\n", "\r\n")
SAME_GAME = {
    "a mark on every line": b"".join(BOM + line for line in LINES),
    "CRLF": GOLF.replace(b"\n", b"\r\n"),
    "blank lines": b"\n \r\n" + GOLF.replace(b"\n", b"\n\n\t\n"),
    "spaces": GOLF.replace(b",", b" , ").replace(b"\n", b" \n "),
    "escapes": GOLF.replace(b"header", b"h\\u0065ader").replace(b"Ann", b"\\u0041nn"),
    "no final line feed": GOLF[:-1],
    "UTF-16 LE": UTF16.encode("utf-16-le"),
    "UTF-16 BE": UTF16.encode("utf-16-be"),
    "gzip": gzip.compress(GOLF),
    "gzip in parts, padded": gzip.compress(GOLF[:99]) + gzip.compress(GOLF[99:]) + bytes(9),
    "gzip of UTF-16": gzip.compress(UTF16.encode("utf-16-le")),
    "empty extras": GOLF.replace(b'"rules"', b'"stack":[],"agents":[],"meta":{},"rules"'),
}


class Trickle(io.RawIOBase):
    """A pipe that gives one byte at a time."""

    def __init__(self, data):
        self.data = io.BytesIO(data)

    def read(self, size=-1):
        return self.data.read(1)


@pytest.mark.parametrize("form", SAME_GAME)
def test_the_same_game_in_another_form(form):
    assert tg.load(SAME_GAME[form]).dumps() == GOLF
    assert tg.validate(Trickle(SAME_GAME[form]), digest=tg.load(GOLF).digest)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"\n\n" + GOLF[:50], "not JSON"),
        (json.dumps(records(GOLF)[0], indent=2).encode(), "pretty-printed"),
        (json.dumps(records(GOLF)).encode(), "JSON array"),
        (json.dumps(records(GOLF), indent=2).encode(), "JSON array"),
        (b"[INFO] started\n", "not JSON"),
        (GOLF.replace(b"\n", b"", 1), "two records"),
        (GOLF.replace(b"\n", b"\r"), "CR alone"),
        (GOLF.decode().encode("utf-16-le"), "UTF-16 without"),
        (GOLF.decode().encode("utf-32"), "UTF-32"),
        (GOLF.replace(b"Ann", b"Zo\xeb"), "not UTF-8"),
        (GOLF.replace(b'"version":1', b'"version":NaN'), "NaN"),
        (GOLF.replace(b'"A":1', b'"A":1,"\\u0041":1'), "repeated"),
        (b"5\n", "a JSON object"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    (report,) = tg.validate(data)
    assert (report.error.line, report.error.code) == (1, "syntax")
    assert cause in report.error.message


HALF = b"".join(LINES[:10])


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (GOLF + GOLF, ["valid", "valid"]),
        (HALF + GOLF, ["unfinished", "valid"]),
        (HALF + b"oops\n" + GOLF[len(HALF) :] + GOLF, [(11, "syntax"), "valid"]),
        (HALF + b"oops", ["unfinished"]),
        (HALF + b'{"type":"\xe6\x9d', ["unfinished"]),
        (HALF + b"[]", [(11, "syntax")]),
        (GOLF + b"oops\n" + LINES[3] + GOLF, ["valid", (23, "syntax"), "valid"]),
        (GOLF + b'{"type":"hea', ["valid", (23, "syntax")]),
        (GOLF + LINES[2] + GOLF, [(23, "mismatch"), "valid"]),
        (GOLF + b"{}\n", [(23, "schema")]),
        (HALF + b'{"type":"header"}\n' + GOLF, ["unfinished", (11, "schema"), "valid"]),
        (b"".join(LINES[1:]) + b"oops\n", [(1, "schema")]),
        (b"oops\n" + SAME_GAME["escapes"], [(1, "syntax"), "valid"]),
        (b"\n\n" + HALF + LINES[1], [(13, "mismatch")]),
        (gzip.compress(GOLF, mtime=0)[:-3], ["valid", (23, "syntax")]),
        (gzip.compress(GOLF, mtime=0)[:-8] + bytes(8), ["valid", (23, "syntax")]),
        (UTF16.encode("utf-16-le")[:1601], ["unfinished"]),
        (UTF16.replace("7h", "\ud800", 1).encode("utf-16-le", "surrogatepass"), [(10, "syntax")]),
    ],
)
def test_where_games_start_and_end(data, expected):
    assert verdicts(data) == expected


def test_a_cut_gzip_is_faulty_at_the_first_unread_line():
    cut = gzip.compress(GOLF)[:400]
    whole_lines = zlib.decompressobj(31).decompress(cut).count(b"\n")
    assert 0 < whole_lines < len(LINES)
    assert verdicts(cut) == [(whole_lines + 1, "syntax")]


def test_a_torn_action_did_not_happen():
    for cut in range(1, len(LINES[10]) - 1):
        assert tg.load(HALF + LINES[10][:cut]).dumps() == HALF


def test_loading_supplies_what_follows_from_the_last_action():
    assert tg.load(b"".join(LINES[:19])).dumps() == GOLF
    assert tg.load(LINES[0]).dumps() == b"".join(LINES[:2])


def test_a_line_separator_in_a_name_is_not_a_line_end():
    game = tg.play("golf", ["random"] * 2, names=["a\u2028b", "c"])
    assert "\u2028".encode() in game.dumps()
    assert tg.load(game.dumps()).players == game.players


def test_a_seat_log_is_named_as_one():
    with pytest.raises(tg.ReplayError, match="this is a seat log") as fault:
        tg.load(CONFORMANCE / "seat-logs" / "golf.seat-0.log")
    assert fault.value.code == "schema"


def test_load_wants_one_game_and_load_all_is_lazy():
    with pytest.raises(tg.ReplayError) as fault:
        tg.load(GOLF + GOLF)
    assert (fault.value.code, fault.value.line) == ("several", 23)
    games = tg.load_all(GOLF + b"oops\n")
    assert next(games).is_over
    with pytest.raises(tg.ReplayError):
        next(games)


def test_reports_are_true_only_if_all_are_valid():
    assert tg.validate(GOLF + GOLF)
    assert not any(map(tg.validate, (GOLF + HALF, GOLF + b"?", b"")))
    assert not tg.Reports()


def test_a_text_file_is_refused_with_the_remedy():
    with pytest.raises(tg.InvalidArgument, match='"rb"'):
        tg.validate(io.StringIO(GOLF.decode()))


@pytest.mark.parametrize("tail", [b"", b"oops", b"x" * 2**21], ids=["whole", "torn", "limit"])
def test_processes_give_the_same_reports(tail, monkeypatch):
    from trashgolf.replay import parallel

    monkeypatch.setattr(parallel, "_MAX_BUFFERED_BYTES", 1_500_000)
    odd = jsonl(dict(sorted(record.items())) for record in records(GOLF))
    mixed = (GOLF + HALF + odd + GOLF.replace(b"7h", b"7s") + b'{"type":"header",\n') * 120
    data = b"\n" * 600_000 + mixed + GOLF + b"oops\n" * 400_000 + GOLF + tail
    assert tg.validate(data, jobs=2) == tg.validate(data)


@pytest.mark.parametrize(
    ("last", "verdict"),
    [
        (b"[" * 400, "unfinished"),
        (b'{"a":{"b":1,"b":2},"c', "unfinished"),
        (b'{"a":{"b":1,"b":2}}', (3, "syntax")),
        (b"\x0c\n", (3, "syntax")),
        (b'{"type":"stop","x":' + b"[" * 100 + b"]" * 100 + b"}\n", (3, "schema")),
        (b'{"type":"flip","player":0,"slot":' + b"9" * 1000 + b',"card":"As"}\n', (3, "illegal")),
    ],
    ids=range(6),
)
def test_odd_last_lines(last, verdict):
    class LineByLine(io.BytesIO):
        def read1(self, size):
            return self.readline(size)

    data = b"".join(GOLF.splitlines(keepends=True)[:2]) + last
    assert verdicts(data) == verdicts(LineByLine(data)) == [verdict]


def test_what_follows_a_whole_gzip():
    assert verdicts(gzip.compress(GOLF) + b"\r\n" + gzip.compress(GOLF) + b"\n") == ["valid"] * 2
    whole, rest = tg.validate(gzip.compress(GOLF) + b"x")
    assert whole and rest.error.message == "the gzip data is whole, but other data follows it"
