from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook, load_workbook

import trashgolf as tg

ROWS = [["Hole", "Ann #1", "Zoë"], [1, 12.0, -3], [2, "K 5 7\nK 3 9", 18]]


def workbook(*sheets, **cells):
    book, file = Workbook(), BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for place, value in cells.items():
        sheet[place] = value
    book.save(file)
    return file.getvalue()


def edited(data, old, new):
    file = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(file, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v/>", b"<v />").replace(old, new))
    return file.getvalue()


def test_the_first_worksheet_with_cells_is_read():
    card = tg.score_sheet("golf", workbook([["Friday", datetime(2025, 6, 14, 19)], [], *ROWS]))
    assert (card.players, card.totals, card.warnings) == (("Ann #1", "Zoë"), (36, 15), ())


def test_a_worksheet_that_is_no_score_sheet_is_passed_over():
    summary = [["This document was exported from Numbers."], ["Sheet 1"], [None, "Table 1", "S"]]
    card = tg.score_sheet("golf", workbook(summary, [["Table 1"], *ROWS], [["Rounds", 9]]))
    assert (card.totals, card.warnings) == ((36, 15), ())
    assert card.reading.endswith('from the worksheet "Sheet2"')


def test_of_two_score_sheets_one_must_be_named_even_if_the_other_is_faulty():
    other = [["Name", "Total"], ["Ann", 1], ["Zoë", 2]]
    for data in (workbook(ROWS, other), workbook([*ROWS, [3, 4]], other)):
        with pytest.raises(tg.InvalidInput, match="--worksheet"):
            tg.score_sheet("golf", data)
        assert tg.score_sheet("golf", data, worksheet="sheet2").totals == (1, 2)
    with pytest.raises(tg.InvalidInput, match='no worksheet "Monday"'):
        tg.score_sheet("golf", data, worksheet="Monday")


def hiding(change, *sheets):
    book, file = load_workbook(BytesIO(workbook(*sheets))), BytesIO()
    change(book["Sheet1"])
    book.save(file)
    return file.getvalue()


def test_a_hidden_worksheet_is_passed_over():
    data = hiding(lambda sheet: setattr(sheet, "sheet_state", "hidden"), ROWS[:2], ROWS)
    assert tg.score_sheet("golf", data).totals == (36, 15)


def test_hidden_numbers_are_refused():
    data = hiding(lambda sheet: setattr(sheet.row_dimensions[2], "hidden", True), ROWS)
    with pytest.raises(tg.InvalidInput, match="row 2 is hidden"):
        tg.score_sheet("golf", data)
    data = hiding(lambda sheet: setattr(sheet.column_dimensions["C"], "hidden", True), ROWS)
    with pytest.raises(tg.InvalidInput, match="column C is hidden"):
        tg.score_sheet("golf", data)
    assert tg.score_sheet("golf", data, ignore="Zoë").totals == (36,)


def test_an_empty_row_ends_a_round_of_lines():
    assert tg.score_sheet("golf", workbook([[1], [2], [], [3], [4]])).scores == ((1, 2), (3, 4))


def test_a_formula_gives_its_saved_value():
    data = edited(workbook(ROWS, C3="=9*2"), b"<v />", b"<v>18</v>")
    assert tg.score_sheet("golf", data).totals == (36, 15)


def test_a_formula_that_gave_empty_text_is_an_empty_cell():
    data = edited(workbook(ROWS, C4='=""'), b'r="C4"', b'r="C4" t="str"')
    assert tg.score_sheet("golf", data).totals == (36, 15)


REFUSED = {
    "line 3: the formula in C3 has no saved value": lambda: workbook(ROWS, C3="=9*2"),
    'line 3: "#REF!" is neither': lambda: workbook(ROWS, C3="#REF!"),
    "XFD5 lies beyond": lambda: workbook(ROWS, XFD5=1),
    "A10001 lies beyond": lambda: workbook(ROWS, A10001=1),
    "unpack to at most 8 MiB": lambda: edited(workbook(ROWS), b"Hole", b" " * 9_000_000),
    "damaged": lambda: workbook(ROWS)[:500],
    "no scores": lambda: workbook([]),
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusals(words):
    with pytest.raises(tg.InvalidInput, match=words):
        tg.score_sheet("golf", REFUSED[words]())
