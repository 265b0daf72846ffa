from itertools import groupby

import pytest

import trashgolf as tg
from support import GAMES, GOLF, played, stacked


@pytest.mark.parametrize("name", GAMES)
def test_the_tables_agree_with_the_game_and_each_other(name):
    game = tg.play(name, ["greedy", "random", "random"], seed=1, rules={"rounds": 3})
    (row,), rounds, actions = (
        list(tg.export(game.dumps(), table=table)) for table in ("games", "rounds", "actions")
    )
    assert {each["digest"] for each in (row, *rounds, *actions)} == {game.digest}
    assert (row["rounds"], row["actions"], row["house_rules"]) == (3, len(actions), "rounds=3")
    assert [each["score"] for each in rounds] == [score for row in game.scores for score in row]
    assert tuple(each["seat"] for each in rounds[-3:] if each["won_game"]) == game.winners
    assert [f"{a['action']} {a['slot'] or ''}".strip() for a in actions] == list(game.actions)
    turns = [key for key, _ in groupby((a["round"], a["turn"], a["seat"]) for a in actions)]
    counted = [sum(turn > 0 for at, turn, _ in turns if at == number) for number in (1, 2, 3)]
    assert counted == [each["turns"] for each in rounds[::3]]


def test_forced_actions_are_marked():
    game = played(stacked("garbage", ["J 2", "J J"], "A", size=2), "take, place 1, discard, draw")
    rows = tg.export(game.dumps(), table="actions")
    assert [(row["turn"], row["forced"]) for row in rows] == [
        *((1, False), (1, True), (1, True)),
        (2, True),
    ]


def test_rows_come_lazily_and_stop_at_an_invalid_game():
    rows = tg.export(GOLF + GOLF.replace(b'"round":1', b'"round":2'), table="games")
    assert next(rows)["status"] == "valid"
    with pytest.raises(tg.ReplayError, match="mismatch"):
        next(rows)


def test_excel_gets_a_byte_order_mark(cli):
    plain, marked = (cli(f"export - --table rounds {flag}", stdin=GOLF) for flag in ("", "--bom"))
    assert marked.out == "\ufeff" + plain.out
