import pytest

SCRIPT = "flip 1\nflip 2\ndraw\nplace 3\n"
SAME_SCRIPT = {
    "Notepad": b"\xef\xbb\xbf" + SCRIPT.replace("\n", "\r\n").encode(),
    "PowerShell": SCRIPT.replace("\n", "\r\n").encode("utf-16"),
    "old Mac": SCRIPT.replace("\n", "\r").encode(),
    "one line": b"flip 1, flip 2;draw ,, place 3",
    "loose": b"# opening\n\n  FLIP   1 # left\nflip2\nann: Draw\n0 : place\xc2\xa03",
    "a pasted row": b"flip 1\tflip 2\t0: draw\tplace 3\t\t\r\n",
    "pasted columns": b"flip\t1\nflip\t2\ndraw\t\nAnn:\tplace\t3\n",
    "jq without -r": b'"flip 1"\n"flip 2"\n"draw"\n"place 3"\n',
}
PLAY = "play golf -p Ann=human -p greedy --seed 1 --json"


@pytest.mark.parametrize("form", SAME_SCRIPT)
def test_a_script_however_it_was_saved(form, cli, folder):
    (folder / "moves").write_bytes(SAME_SCRIPT[form])
    expected = cli(PLAY, SCRIPT.encode()).json
    assert cli(f"{PLAY} --moves moves").json == cli(PLAY, SAME_SCRIPT[form]).json == expected
    assert {"type": "place", "player": 0, "slot": 3}.items() <= expected["events"][6].items()


@pytest.mark.parametrize(
    ("script", "line", "cause"),
    [
        (b"flip 1\nflip \x00\n", 2, "not text"),
        (b"flip 1\n" + b"x" * 2**21, 2, "1 MiB"),
        (b"# note\n" * 3_000_000, 2396746, "16 MiB"),
        (b"flip " + b"9" * 5000, 1, "is not a move"),
    ],
    ids=range(4),
)
def test_a_script_that_cannot_be_read(script, line, cause, cli, folder):
    (folder / "moves").write_bytes(script)
    result = cli(f"{PLAY} --moves moves")
    error = result.json["error"]
    assert (result.status, error["path"]) == (1, "moves") and cause in error["message"]
    assert error["line"] == pytest.approx(line, rel=0.01)


RULES = 'preset = "classic"\nrounds = 3\nnever_cancel = ["2", "Jk"]\n[points]\nT = 11\n'
SAME_RULES = {
    "Notepad": b"\xef\xbb\xbf" + RULES.replace("\n", "\r\n").encode(),
    "PowerShell": RULES.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": f"# Zoë’s rules\n{RULES}".encode("cp1252"),
    "loose": b'# ours\nRounds = "3"\nnever-cancel = "joker, 2"\npoints.10 = 11\npreset = "Classic"',
}


@pytest.mark.parametrize("form", SAME_RULES)
def test_a_rule_file_however_it_was_saved(form, cli):
    typed = cli(
        "rules golf --json --preset classic -r rounds=3 -r never_cancel=2,Jk -r points.T=11"
    )
    assert cli("rules golf --json --rules-file -", SAME_RULES[form]).json == typed.json


def test_the_order_of_rule_options(cli):
    rules = cli(
        "rules golf --json -r flips=1 --rules-file - --preset 3x3", b"flips=0\nrounds=2"
    ).json
    assert (rules["rows"], rules["rounds"], rules["flips"]) == (3, 2, 1)


REFUSED = [
    b"rounds = 3\nupcard = no",
    "preset = “classic”".encode(),
    b"rounds = 3\n\nround = 4",
    b"rounds = 3\nRounds = 4",
    b"[rules]\nrounds = 3",
    b"[points]\nK = 1\nZ = 2",
    b"rounds = 3.0",
    b"rounds = 2026-01-01",
    b"preset = 1",
    b"rounds = " + b"9" * 5000,
    b"wild = " + b"[\n" * 20_000,
    b"# note\n" * 20_000,
    bytes(range(256)),
]


def test_rule_files_that_are_refused(cli, snapshot):
    results = [cli("rules golf --rules-file -", file) for file in REFUSED]
    assert {result.status for result in results} == {2}
    assert (
        "".join(f"{f[:30]}\n    {r.err}" for f, r in zip(REFUSED, results, strict=True)) == snapshot
    )


def test_a_script_and_notes_in_windows_1252(cli, folder):
    (folder / "moves").write_bytes("Zoë: flip 1".encode("cp1252"))
    assert cli("play golf -p Zoë --moves moves --json").json["actions"] == 1
    (folder / "notes").write_bytes("upcard 4\nZoë: flip 1 K".encode("cp1252"))
    assert cli("record golf -p Zoë -p Bo --moves notes -o g.jsonl --json").json["actions"] == 1
