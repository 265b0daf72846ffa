"""Numbers that are no round's scores must not be counted, and scores must not be dropped."""

import pytest

import trashgolf as tg

SECTION = "Ann 12\nBob 5\n\nAnn 3\nBob 20\n\nSo far\nAnn 15\nBob 25\n\nAnn 12\nBob 1"
BEST = "Name,1,2,3\nAnn,12,3,4\nBob,5,20,7\nBest,5,3,4"


@pytest.mark.parametrize(
    ("sheet", "options", "cause"),
    [
        ("Ann,Bob\n12,5\n3,20\n15,25\n14,2\n29,27", {}, "label it Total"),
        ("Ann,Bob\n12,5\n3,20\n14,7\n29,33", {}, "label it Total"),
        ("Ann 12 3 4 (19)\nBob 5 20 7 (32)", {}, "label it Total"),
        (SECTION, {"ignore": "So far"}, "label it Total"),
        (SECTION, {"players": "Ann,Bob"}, "label it Total"),
        (BEST, {}, '"Best" looks worked out'),
        ("Ann-12, Bob 15, Cy 9", {}, '"Ann-12" is not a name and a score'),
        ("12/28/26 Ann 2, Bob 15\nAnn 3, Bob 20", {}, "no score in round 2"),
        (
            "[12/28/26, 8:01 PM] Mom: Ann 2, Bob 15, Cy 9\n"
            "[12/28/26, 8:11 PM] Mom: Ann 3, Bob 20, Cy 9",
            {},
            '"Ann 2" is neither a whole score',
        ),
    ],
)
def test_it_is_refused(sheet, options, cause):
    with pytest.raises(tg.InvalidInput, match=cause):
        tg.score_sheet("golf", sheet.encode(), **options)


@pytest.mark.parametrize(
    ("sheet", "options", "totals"),
    [
        (BEST, {"ignore": "best"}, (19, 32)),
        (BEST, {"players": "Ann,Bob,Best"}, (19, 32, 12)),
        ("Mom: 12+3+4 = 19\nDad: 5 + 20 + 7 = 32", {}, (19, 32)),
        ("Ann,Bob\n2,5\n3,1\n5,6\n4,2", {}, (14, 14)),
    ],
)
def test_it_is_read(sheet, options, totals):
    assert tg.score_sheet("golf", sheet.encode(), **options).totals == totals


def test_a_label_to_ignore_that_is_not_there_is_reported():
    (warning,) = tg.score_sheet("golf", b"Ann 12\nCy 15", ignore="Cyy").warnings
    assert '"cyy", which is not in the sheet' in warning
