"""What the viewer's file holds."""

import json
import re

import pytest

import trashgolf as tg
from support import GAMES, ROOT, played, stacked
from trashgolf.render import short_move_text


@pytest.mark.parametrize("analyze", [False, True])
def test_a_seats_page_is_the_same_whatever_that_seat_did_not_see(analyze):
    def page(seed, hidden, seat, reveal=False):
        mine, theirs, their_draw = hidden.split(" / ")
        stack = f"Kc 9c 8c {mine} Ac Ad {theirs} Qh {their_draw}"
        game = tg.new_game("golf", seed=seed, stack=stack, meta={"host": seed})
        played(game, "flip 1, flip 2, flip 1, flip 2, flip 3, draw")
        return tg.to_html(game, seat=seat, analyze=analyze, reveal=reveal)

    one, two = ("one", "3c 4c 5c / 6c 7c 2c Tc / Jc"), ("two", "Js 4d 5h / 6s Kh 2d Td / Jk")
    assert page(*one, seat=0) == page(*two, seat=0)
    assert page(*one, seat=1) != page(*two, seat=1)
    assert page(*one, seat=None, reveal=True) != page(*two, seat=None, reveal=True)


@pytest.mark.parametrize("game", GAMES)
def test_the_command_writes_the_librarys_page_which_names_no_other_file(game, cli, examples):
    assert cli(f"replay replays/{game}.jsonl --html page.html --seat 1").status == 0
    page = (examples / "page.html").read_text(encoding="utf-8")
    assert page == tg.to_html(ROOT / "replays" / f"{game}.jsonl", seat=1)
    assert re.findall(r'(?:src|href)="([^"]*)"|url\(|@import|https?:', page) == ["data:,"]


def test_a_seat_that_does_not_exist():
    with pytest.raises(tg.InvalidArgument, match="seats are 0 to 1"):
        tg.to_html(tg.new_game("golf"), seat=2)


def test_the_analysis_speaks_in_cards_and_plain_figures():
    game = tg.play("golf", ["random", "greedy", "greedy"], seed=7, rules={"rounds": 4})
    data = re.search(r'type="application/json">(.*)</script>', tg.to_html(game, analyze=True))[1]
    steps = json.loads(data)["steps"]
    words = json.dumps([[step.get(key) for key in ("verdict", "working")] for step in steps])
    assert re.search(r"\d\\u266. over \w+\\u266", words)
    assert not re.findall(r"place \d|-0\.0+\b|rated 0\.00|\bT\b", words)


def test_a_move_in_cards_and_a_working_write_ten_as_10():
    game = stacked("golf", ["T J 2 / T 4 5", "A A A / 3 3 3"], "6 T")
    view = played(game, "flip 1, flip 2, flip 1, flip 2, draw").view(0)
    said = [short_move_text(view, move) for move in view.legal[:4]]
    assert said == ["discard 10♥", "10♥ over 10♣", "10♥ over J♣", "10♥ over face-down card 3"]
    assert tg.score_round("golf", ["T J 2 / T 4 5"]).working[0][0].startswith("10 10 cancel")
