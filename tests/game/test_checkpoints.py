"""A late request is refused, even after an undo."""

import pytest

import trashgolf as tg
from support import played


def reason_of(call, *arguments, **options):
    with pytest.raises(tg.IllegalAction) as refusal:
        call(*arguments, **options)
    return refusal.value.reason


@pytest.fixture
def game():
    return tg.new_game("golf", seed=1, rules={"flips": 0})


def test_the_same_number_of_other_moves_is_stale(game):
    old = played(game, "draw").checkpoint
    played(game, "place 1").undo()
    game.undo()
    played(game, "take")
    assert reason_of(game.apply, "place 1", player=0, at=old) == "stale"
    assert reason_of(game.seat_log, 0, since=old) == "stale"
    assert game.actions == ("take",)


def test_news_since_a_checkpoint_completes_the_log(game):
    log, old = game.seat_log(1), game.checkpoint
    played(game, "draw, place 1")
    assert log + game.seat_log(1, since=old) == game.seat_log(1)
    assert game.seat_log(1, since=game.checkpoint) == []
    assert reason_of(game.apply, "draw", at=old) == "stale"


def test_a_checkpoint_from_before_an_undo_is_stale_and_so_is_one_from_before_the_end(game):
    start, later = game.checkpoint, played(game, "draw").checkpoint
    game.undo()
    assert reason_of(game.seat_log, 0, since=later) == "stale"
    game.forfeit(1)
    assert reason_of(game.apply, "draw", at=start) == "stale"
    assert reason_of(game.apply, "draw", at=game.checkpoint) == "over"


def test_it_survives_saving_and_belongs_to_one_game(game):
    tg.load(played(game, "draw").dumps()).apply("discard", at=game.checkpoint)
    first, second = (tg.new_game("trash", rules={"upcard": False}) for _ in range(2))
    assert reason_of(second.check_at, first.checkpoint) == "stale"


def test_take_back_goes_past_bots_and_forced_moves(folder):
    stack = "5c 6c 7c 8c Kc Ad Qh"  # the king leaves a choice, and all after it is forced
    game = tg.new_game("trash", rules={"size": 2, "upcard": False}, stack=stack, seed=1)
    with tg.Journal(game, "g.jsonl") as journal:
        table = tg.Table(game, [None, "greedy"], journal=journal, auto=True)
        table.play_on()
        choice = game.checkpoint
        game.apply("place 2")
        table.play_on()
        assert game.action_count > 4
        assert (game.take_back(0), game.checkpoint) == ("place 2", choice)
        table.play_on()
    assert tg.load("g.jsonl").checkpoint == choice
    assert reason_of(game.take_back, 0) == "rule" and game.checkpoint == choice
    assert game.take_back(0, forced=True) == "draw"


def test_a_table_refuses_another_games_journal(game, folder):
    with tg.Journal(game.copy(), "g.jsonl") as journal, pytest.raises(tg.InvalidArgument):
        tg.Table(game, [None, None], journal=journal)
