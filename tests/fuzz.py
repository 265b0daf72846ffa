"""Coverage-guided fuzzing of the parsers. Any error but our own is a finding: keep it as a test.

python tests/fuzz.py replay|seat-log|script|sheet|rules -max_total_time=60
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["trashgolf"]):
    import trashgolf.realcards.sheets.reader
    import trashgolf.replay.validation
    import trashgolf.rules.files
    import trashgolf.table.script

import trashgolf as tg
from support import CONFORMANCE, GAMES, GOLF, ROOT


def replay(data):
    reports = tg.validate(data)
    assert reports != ()
    if [report.status for report in reports] == ["valid"]:
        assert tg.load(data).digest == reports[0].digest
    for report in reports:
        str(report.error).encode()  # no broken Unicode reaches a message


def seat_log(data):
    str(tg.validate(GOLF, seat_logs=[data])[0].error).encode()


def script(data):
    game, moves = tg.new_game("golf", players=["Ann", "1"], seed=1), tg.Script()
    with suppress(tg.InvalidInput):
        moves.add_file(data, "script")
    for _ in data:
        with suppress(tg.IllegalAction):
            moves.play_next(game)


def sheet(data):
    for game in GAMES:
        with suppress(tg.InvalidInput):
            tg.score_sheet(game, data)


def rules(data):
    for game in GAMES:
        with suppress(tg.InvalidInput, tg.InvalidRules):
            tg.make_rules(game, tg.read_rule_file(game, data))


def files_in(*folders):
    paths = (path for folder in folders for path in (CONFORMANCE / folder).iterdir())
    return [path.read_bytes() for path in paths if path.stat().st_size < 6000]


SHEETS = [path.read_bytes() for path in (ROOT / "tests" / "fixtures" / "sheets").iterdir()]
TARGETS = {
    "replay": (replay, files_in("valid", "invalid", "unfinished")),
    "seat-log": (seat_log, files_in("seat-logs")),
    "script": (script, [b"flip 1, Ann: FLIP 2; 1: flip 3\tflip 4 # hm\r\ndraw\nstop\nresign"]),
    "sheet": (
        sheet,
        [b'Round 1\nAnn*=K 5 10h / K 3 joker\n"Bob",12\n\nAnn\tA\t?\nBob: -1', *SHEETS],
    ),
    "rules": (rules, [b'preset = "classic"\nrounds = 3\nwild = ["K"]\n[points]\nJk = -2\n']),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    corpus = Path(tempfile.mkdtemp(prefix="trashgolf-fuzz-"))
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", *sys.argv[2:]], target)
    atheris.Fuzz()
