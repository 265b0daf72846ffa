import pytest

import trashgolf as tg

SHEET = "Ann=K 5 7 / K 3 9\nZoë=12\n\nAnn=-3\nZoë*=A A 4 / A 2 4\n"
SAME_EVENING = {
    "Notepad": b"\xef\xbb\xbf" + SHEET.replace("\n", "\r\n").encode(),
    "PowerShell": SHEET.replace("\n", "\r\n").encode("utf-16"),
    "old Mac": SHEET.replace("\n", "\r").encode(),
    "comments": ("# Friday\n" + SHEET.replace("\n", " # hm\n# no round ends here\n", 1)).encode(),
    "no blank line": SHEET.replace("\n\n", "\n").encode(),
    "loose": (
        " Ann = k♠️ 5h 7  /k 3 9\nZoë = +12\n\n\nZOE\u0308 * = a,a,4,a,2,4\nann=\u22123".encode()
    ),
    "pasted cells": (
        "Ann\tK\t5\t7\tK\t3\t9\nZoë\t12.00\t\t\n\t\t\nAnn\t-3\nZoë*\tA A 4\tA 2 4".encode()
    ),
    "CSV": '"Ann","K 5 7 / K 3 9"\nZoë,12\n,\nAnn;-3\nZoë*;A A 4 / A 2 4\n'.encode(),
    "one quoted column": "".join(f'"{line}"\n' for line in SHEET.splitlines()).encode(),
    "headings and colons": (
        "Round 1\nAnn: K 5 7 | K 3 9\nZoë:12\nHOLE 2:\nAnn: -3\n*Zoë: A,A,4,A,2,4".encode()
    ),
    "no-break spaces": SHEET.replace(" ", "\u00a0").encode(),
}


@pytest.mark.parametrize("form", SAME_EVENING)
def test_an_evening_however_it_was_saved(form):
    card = tg.score_sheet("golf", SAME_EVENING[form])
    assert card == tg.score_sheet("golf", SHEET.encode())
    assert (card.players, card.scores, card.winners) == (("Ann", "Zoë"), ((24, 12), (-3, 3)), (1,))


@pytest.mark.parametrize(
    ("game", "layout", "rules", "score"),
    [
        ("golf", "K 5 7 / K 3 9", None, 24),
        ("golf", "Ann*=10♥ JOKER jack/Td jk queen", None, 20),
        ("golf", ["Js", "Jk", "2", "Jk", "J", "2"], None, -6),
        ("golf", [["K", "5", "7"], ("K", "3", "9")], None, 24),
        ("golf", "=1+1=K 5 7 / K 3 9", None, 24),
        ("golf", "Jk 5 5 2 / Jk 5 5 3", "2x4", -15),
        ("garbage", "A 2 ? 4 K 6 9 8 9", None, 2),
        ("garbage", ["A", None, "3"], {"size": 3, "penalty": 5}, 5),
        ("trash", "A joker 3", None, -1),
        ("trash", "A 2 Q", None, 0),
    ],
)
def test_one_layout(game, layout, rules, score):
    assert tg.score_layout(game, layout, rules=rules) == score


def test_the_out_penalty_is_not_added_to_a_score_already_counted():
    sheet = b"A*=9 9 9 / 2 2 2\nB=5\nA*=33\nB=5"
    assert tg.score_sheet("golf", sheet, rules={"out_penalty": 10}).scores == ((43, 5), (33, 5))


def test_a_countdown_is_won_by_the_first_to_finish():
    card = tg.score_sheet("trash", b"A=A 2\nB=-1\nC=? 2\nA=K\nB*=A\nC=5", rules={"size": 2})
    assert (card.totals, card.winners) == ((0, 0, 2), (1,))


def test_too_many_copies_are_only_a_warning():
    card = tg.score_sheet("golf", b"K K K / K K As\nAs Jk Jk / Jk 2 3")
    assert card.players == ("P0", "P1")
    assert [warning.split()[3] for warning in card.warnings] == ["K", "Jk", "As"]


def test_a_line_that_was_probably_misread_is_a_warning():
    assert tg.score_sheet("golf", b"Ann=573839\nBob=-26").warnings == (
        "line 1 counts as a score of 573839, which no layout makes",
    )
    assert tg.score_sheet("trash", b"Ann=0\nBob=K").warnings == (
        "line 2 counts as a layout of 1 card, but that player's hand is 10",
    )


REFUSED = [
    ("golf", b""),
    ("golf", b"Ann=K 5 7 2 / K 3 9 2"),
    ("golf", b"Ann=K 5 7 2 K 3 9 2 4"),
    ("golf", b"Ann=K 5 / 7 K / 3 9"),
    ("golf", b"Ann=K 5 7 K / 3 9"),
    ("golf", b"Ann=K 5 ? / K 3 9"),
    ("golf", b"Ann=K 5 1 K 3 9"),
    ("golf", b"Ann-12"),
    ("golf", b"Ann=1.234"),
    ("golf", b"Ann=1\nBob=2\n\nAnn=3"),
    ("golf", b"Ann=1\nBob=2\n\nAnn=3\nRob=4"),
    ("golf", b"Ann*=1\nBob*=2"),
    ("golf", b"Ann=1\nZo\x00=2"),
    ("golf", b"Ann=1\n\x1b[2J=2"),
    ("golf", b"1\n" * 13),
    ("golf", b"Ann=" + b"9" * 5000),
    ("golf", b"# note\n" * 200_000),
    ("garbage", b"Ann=A 2 3"),
    ("trash", b"Ann=12"),
    ("trash", b"Jack\tA\t2"),
    ("trash", b"Ann=" + b"K " * 11),
]


def test_what_is_refused(snapshot):
    messages = []
    for game, sheet in REFUSED:
        with pytest.raises(tg.InvalidInput) as refusal:
            tg.score_sheet(game, sheet)
        messages.append(f"{game} {sheet[:40]}\n    {refusal.value}")
    assert "\n".join(messages) == snapshot
