"""Playing a game on from the library, with people, bots and a journal."""

import io

import pytest

import trashgolf as tg
from support import GAMES, GOLF, played


@pytest.mark.parametrize("auto", [False, True])
@pytest.mark.parametrize("name", GAMES)
def test_going_on_call_by_call_gives_the_game_of_one_call(name, auto):
    game, choices = tg.new_game(name, seed=1, rules={"rounds": 2}), set()
    while not tg.play(game, [None, "expert"], auto=auto).is_over:
        assert game.player == 0
        choices.add(len(game.legal_actions()))
        game.apply(game.legal_actions()[-1])
    whole = tg.play(name, [lambda view, _: view.legal[-1], "expert"], seed=1, rules={"rounds": 2})
    assert game.events == whole.events
    assert 1 not in choices if auto else 1 in choices or name == "golf"


def test_a_dealt_game_takes_no_new_header_and_a_bot_for_each_seat():
    with pytest.raises(tg.InvalidArgument, match="leave out seed"):
        tg.play(tg.new_game("golf"), [None, None], seed=1)
    with pytest.raises(tg.InvalidArgument, match="has 2 seats"):
        tg.play(tg.new_game("golf"), ["greedy"])


def test_after_an_undo_the_journal_and_the_bots_are_told_afresh(folder):
    logs = []

    class Listener:
        def __init__(self):
            logs.append([])
            self.observe = logs[-1].append

        def __call__(self, view, rng):
            return view.legal[-1]

    game = tg.new_game("golf")
    with (
        tg.Journal(game, "g.jsonl") as journal,
        tg.Table(game, [None, Listener], journal=journal) as table,
    ):
        played(game, "flip 1, flip 2")
        table.play_on()
        for _ in range(3):
            game.undo()
        played(game, "flip 3")
        table.play_on()
        assert (folder / "g.jsonl").read_bytes() == game.dumps()
        with pytest.raises(tg.FileLocked):
            tg.Journal.resume("g.jsonl")
    assert [log[3]["slot"] for log in logs] == [2, 3]


def test_a_journal_replaces_no_file_unasked_and_cannot_unsay_a_stream(folder):
    (folder / "g.jsonl").write_bytes(GOLF)
    game, stream = played(tg.new_game("golf"), "flip 1"), io.BytesIO()
    with pytest.raises(FileExistsError):
        tg.Journal(game, "g.jsonl")
    with tg.Journal.resume("g.jsonl") as journal:
        assert (journal.game.dumps(), journal.written) == (GOLF, 21)
    journal = tg.Journal(game, stream)
    journal.write()
    assert stream.getvalue() == game.dumps()
    game.undo()
    with pytest.raises(tg.InvalidArgument, match="cannot be taken back"):
        journal.write()


def test_a_seat_can_go_to_a_bot_and_back():
    game = tg.new_game("golf")
    with tg.Table(game, [None, None]) as table:
        table.hand_over(0, "greedy")
        table.play_on()
        table.hand_over(0, None)
        played(game, "flip 1, flip 2")
        table.play_on()
    assert (game.player, game.action_count) == (0, 4)
