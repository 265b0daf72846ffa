"""A layout, as people type it."""

import pytest

import trashgolf as tg


@pytest.mark.parametrize("row_end", ["/", "|"])
@pytest.mark.parametrize(
    ("game", "layout", "other", "score"),
    [("golf", "K 5 7 {} K,3,9", "2 2 2 2 2 2", 24), ("trash", "A 2 {} ?,4", "*A", 10)],
)
def test_cards_before_a_comma_are_not_a_name(game, layout, other, score, row_end):
    card = tg.score_round(game, [layout.format(row_end), other])
    assert (card.players[0], card.totals[0]) == ("P0", score)


@pytest.mark.parametrize(
    ("count", "told"), [(3, "not rows of 2, 2 and 2 cards"), (5, "not 5 rows")]
)
def test_a_refusal_counts_every_row(count, told):
    with pytest.raises(tg.InvalidInput, match=told):
        tg.score_layout("golf", " / ".join(["K 5"] * count))
