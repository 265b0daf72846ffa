"""What is typed at the prompts of `play` and `record`. test_terminal.py has the real terminal."""

import os
from pathlib import Path
from random import Random

import pytest

import trashgolf as tg
from trashgolf_cli import saved_games
from trashgolf_cli.commands import play, record
from trashgolf_cli.terminal import note_taking

GOLF = "play golf --vs greedy --seed 7 -o g.jsonl"
SEEN = "A card has been seen"


@pytest.fixture
def typing(cli, monkeypatch):
    """Run a command with answers parted by semicolons. Returns all it said, on one line."""
    monkeypatch.setenv("TRASHGOLF_PACE", "0")
    for command in (play, record):
        monkeypatch.setattr(command, "read_script", lambda *_: None)

    def run(line, answers=None, status=0):
        typed = "" if answers is None else answers.replace(";", "\n") + "\n"
        result = cli(line, stdin=typed.encode())
        assert result.status == status, result
        return " ".join((result.err + result.out).split())

    return run


def actions(path="g.jsonl"):
    return list(tg.load(path).actions)


def test_undo_goes_back_past_the_bots_moves_in_the_replay_too(typing):
    said = typing(GOLF, "undo;1;2;undo")
    assert "Cannot undo: nobody has made a choice yet." in said
    assert "Back to before P0's move: flip 2." in said
    assert actions() == ["flip 1"]


@pytest.mark.parametrize(("moves", "was_seen"), [("t", 0), ("d", 1), ("d;x", 0), ("d;3", 1)])
def test_undo_says_when_a_card_has_been_seen(moves, was_seen, typing):
    assert typing(GOLF, f"1;2;{moves};undo").count(SEEN) == was_seen


def test_undo_between_rounds_opens_the_round_again(typing):
    said = typing(f"{GOLF} -r columns=2 -r rounds=2", "1;2;3;4;undo;4;n")
    assert said.count("Play on?") == 2 and "The table agrees to stop." in said
    assert tg.validate("g.jsonl")


def test_undo_while_the_keyboard_is_passed_shows_nobody_elses_card(typing):
    line = "play golf --preset four-card -p Ann=human -p Bob=human --seed 1 -o g.jsonl"
    said = typing(line, ";;;;;d;1;undo")
    assert "Pass to Ann." in said.partition("Back to before Ann's move: place 1.")[2]
    assert actions() == ["draw"]


def test_a_streamed_replay_cannot_be_undone(typing):
    said = typing("play golf --vs greedy -o -", "1;undo")
    assert "Cannot undo: the replay is streamed." in said


@pytest.mark.parametrize(
    ("cards", "typed", "lesson"),
    [
        ("Ac", "t;2", "The ace goes in slot 1."),
        ("Ac", "t;x", "The ace goes in slot 1."),
        ("9c", "t", "The 9 has no slot in your layout, so draw instead."),
        ("9c Jc", "d;1", "The jack has no slot in your layout, so discard it."),
        ("Ac", "t;1;1", "The ace goes in slot 1, but that is filled already, so discard it."),
        ("Kc", "t;x", "The king is wild, so it goes in any slot that is still face down."),
    ],
)
def test_manual_play_explains_a_wrong_move(cards, typed, lesson, typing):
    line = f"play trash --manual --vs greedy -r size=3 --stack 'Ad 3c 4c 4d 5d 6d {cards}'"
    said = typing(line, typed)
    assert lesson in said
    assert "Draw from the stock [d] or take" in said  # whether or not the card fits


def test_manual_play_undoes_a_forced_move(typing):
    stack = "--stack 'Ad 3c 4c 4d 5d 6d Ac'"
    typing(f"play trash --manual --vs greedy -r size=3 {stack} -o g.jsonl", "t;1;undo")
    assert actions() == ["take"]


@pytest.mark.parametrize(("answer", "moves"), [("", 1), ("n", 1), ("b", 1), ("quit", 0)])
def test_resigning_asks_first(answer, moves, typing):
    assert "bot" not in typing(GOLF, f"resign;{answer};1")
    assert len(actions()) == moves and not tg.load("g.jsonl").is_over


def test_a_bot_can_finish_a_seat(typing):
    said = typing(f"{GOLF} --vs random -r rounds=1 -r columns=2", "resign;b")
    assert "The expert plays for P0" in said and "resigns" not in said
    assert tg.load("g.jsonl").is_over


def test_the_others_play_on_when_a_bot_takes_a_seat(typing):
    said = typing("play golf -p Ann=human -p Bob=human --vs greedy -o g.jsonl", "resign;b;1")
    assert "Ann> " not in said.partition("The expert plays for Ann")[2]
    assert len(actions()) == 3


def test_a_rematch_has_the_same_players_and_rules_and_new_cards(typing):
    assert "there is no earlier game" in typing("play --again", status=2)
    typing("play golf -p Ann=human --vs greedy -r columns=2", "resign;y")
    typing("play --again")
    first, second = map(tg.load, saved_games.data_folder().glob("*.jsonl"))
    assert (first.players, first.agents) == (second.players, second.agents)
    assert first.rules == second.rules and first.seed != second.seed
    assert "a rematch has the same players" in typing("play --again --vs expert", status=2)


def test_continuing_finds_the_latest_unfinished_game_of_that_name(typing):
    typing("play golf -p Ann=human --vs greedy", "1")
    typing("play golf -p Bob=human --vs greedy", "resign;y")
    typing("play trash --manual --vs greedy")
    (saved_games.data_folder() / "broken.jsonl").write_text("{")
    for path in saved_games.data_folder().glob("golf*"):
        os.utime(path, (1, 1))  # the clock may be too coarse to part them
    assert "Ann (you)" in typing("play golf --continue")
    assert "Trash," in typing("play --continue --manual")
    assert "no unfinished game of garbage" in typing("play garbage --continue", status=2)


@pytest.mark.parametrize(("typed", "notes"), [("1;2;d", 0), ("1;2;d;1;d;1;d;1", 1)])
def test_a_stack_that_runs_out_is_noted_once(typed, notes, typing):
    stack = "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ad"
    assert typing(f"{GOLF} --stack '{stack}'", typed).count("the stack has run out") == notes


RECORD = "record golf -p Ann -p Bob -o g.jsonl -r columns=2 -r rounds=2"
HOLE = "4;1;K;2 5;Bob: flip 1 9, f 2 q;d;7;2;t, p 3 ?;3 2;4 2;4 8"
TRASH = "record trash -p Ann -p Bob -o g.jsonl -r size=3"


def test_recording_a_hole_of_golf(typing):
    said = typing(RECORD, f"{HOLE};stop;")
    assert "Ann 0+2, 7+8 = 17" in said and "Ann wins." in said
    game = tg.load("g.jsonl")
    assert game.is_over and not game.meta and list(game.totals) == [17, 26]


def test_recording_four_card_golf_with_a_break_in_the_reveals(typing):
    line = "record golf --preset four-card -p Ann -p Bob -o g.jsonl -r rounds=1"
    said = typing(line, "4;3 4;? 5;d 7;1;K;k;d 2;x;quit")
    assert "The score needs Bob's cards in slots 1, 2 and 3." in said and "wins" not in said
    said = typing("record --resume g.jsonl", "A 2;A, 2, 3;6;")
    assert "This reveal needs 3 cards, not 2" in said
    assert list(tg.load("g.jsonl").totals) == [20, 11]


def test_a_card_drawn_in_secret_is_asked_for_when_it_is_laid_face_up(typing):
    said = typing(RECORD, "4;1 K;2 5;1 9;2 Q;d ?;3;8;J")
    assert "Which card did Ann lay down?" in said
    view = tg.load("g.jsonl").view(None)
    assert (view.layouts[0][2], view.discard[-1]) == ("8?", "J?")


def test_a_draw_is_not_taken_for_the_answer_to_another_question(typing):
    said = typing(RECORD, "4;1 K;2 5;1 9;2 Q;d;d 7;3;d 9;J")
    assert said.count("Which card was there?") == 2
    view = tg.load("g.jsonl").view(None)
    assert (view.layouts[0][2], view.discard[-1]) == ("7?", "J?")


def test_a_hint_that_cannot_be_given_does_not_end_the_prompt(typing):
    assert "nobody has named" in typing(f"{RECORD} -r flips=0", "?;hint;d 7")
    assert actions() == ["draw"]


def test_the_prompt_says_how_to_name_the_card_that_skipped(typing):
    line = "record garbage -r size=2 -r upcard=false -r skip=Q,J -p Ann -p Bob -o g.jsonl"
    assert "first name it, as in: card J" in typing(line, "?;x;Ann: draw 7;card Q;7")
    assert tg.load("g.jsonl").view(None).discard == ("Q?", "7?")


def test_the_prompt_offers_another_hole(typing):
    said = typing(f"{RECORD} -r rounds=1", f"{HOLE};a;7")
    assert "play another hole [a]" in said and "Round 2: which card starts" in said
    game = tg.load("g.jsonl")
    assert (game.rules.rounds, game.round, game.totals) == (2, 2, (17, 26))


def test_a_named_reveal_is_that_players_whoever_was_asked(typing):
    line = "record golf --preset four-card -p Ann -p Bob -o g.jsonl -r rounds=1"
    typing(line, "4;? ?;? ?;k;d 2;x;Bob: reveal 9 9 9 9;A A A A;")
    assert list(tg.load("g.jsonl").totals) == [4, 36]


def test_a_refused_card_is_asked_for_again(typing):
    said = typing(RECORD, "K;1 K;2 K;1 K;2;zz;K;;Q")
    assert '"zz" is not a card' in said and "one K too many" in said
    assert len(actions()) == 4


def test_undo_at_a_card_takes_back_only_its_move(typing):
    typing(RECORD, "4;1 K;2;undo;3 5")
    assert actions() == ["flip 1", "flip 3"]


@pytest.mark.parametrize("ending", ["stop", "resign"])
def test_the_end_of_a_record_can_be_undone(ending, typing):
    assert "The game is over." in typing(RECORD, f"{HOLE};{ending};undo;undo")
    assert not tg.load("g.jsonl").scores


def test_undo_goes_back_past_forced_moves_after_a_break(typing):
    assert "Bob must discard the 8." in typing(TRASH, "J;9;8;quit")
    typing("record --resume g.jsonl", "undo")
    assert actions() == ["draw", "discard"]


def test_an_unknown_card_forces_no_move_even_after_a_break(typing):
    typing(TRASH, "J;?;quit")
    assert "Place the card in a slot [1-3] or discard it [x]." in typing(
        "record --resume g.jsonl", "2;9"
    )
    assert actions() == ["draw", "place 2", "discard"]


def test_a_forgotten_discard_may_have_cost_a_turn(typing):
    said = typing("record garbage -p Ann -p Bob -o g.jsonl", "J;?;x;Ann: draw 10")
    assert said.count("If this turn was skipped, say who played, as in Ann: draw 7") == 1
    assert "Ann must discard the 10." in said


def retyped(game, monkeypatch, forgets):
    """The record of a game, made by answering whatever the prompt asks."""
    recorder = tg.Recorder(game.game, players=len(game.players), rules=game.rules)
    records = [event.to_dict() for event in game.events]
    moves = [each for each in records if each["type"] in {a.kind for a in game.actions}]
    deals = [index for index, each in enumerate(records) if each["type"] == "deal"]
    questions = iter(range(3 * len(records)))

    def answer(prompt, _words):
        next(questions)
        if not recorder.awaited:
            return ""
        (kind, seat), so_far = recorder.awaited, recorder.game
        later = records[deals[so_far.round - 1] :]
        if kind == "upcard":
            return later[0]["upcard"]
        if kind != "move":
            shown = next(r for r in later if (r["type"], r.get("player")) == (kind, seat))
            return " ".join(shown["cards"])
        if prompt != "card> ":
            return game.actions[so_far.action_count]
        move = moves[so_far.action_count]
        return "?" if forgets() else move.get("replaced") or move["card"]

    monkeypatch.setattr(note_taking, "read_line", answer)
    note_taking.take_notes(recorder, lambda: recorder.save("g.jsonl"))
    return tg.load(Path("g.jsonl"))


@pytest.mark.parametrize("forgotten", [0, 0.1])
def test_recording_a_round_of_trash_with_a_reshuffle(forgotten, folder, monkeypatch, capsys):
    rules, chance = {"rounds": 1, "decks": 1}, Random(1)
    games = (tg.play("trash", ["greedy"] * 4, seed=seed, rules=rules) for seed in range(99))
    game = next(g for g in games if any(event.type == "reshuffle" for event in g.events))
    copy = retyped(game, monkeypatch, lambda: chance.random() < forgotten)
    assert (copy.actions, copy.scores) == (game.actions, game.scores)
    assert "shuffle" in capsys.readouterr().err
