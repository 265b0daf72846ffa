"""Notes on games with real cards."""

from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import positions

OPENING = "upcard 4\nAnn: flip 1 K, flip 2 5\nBob: flip 1 9, flip 2 9\n"
seeds = st.integers(0, 10**6)


def rank(card):
    return card if card == "Jk" else card[0]


def notes_on(game, write=rank):
    """What somebody at the table would write down."""
    for event in game.events:
        record = event.to_dict()
        if event.type == "deal" and event.upcard:
            yield f"upcard {write(event.upcard)}"
        elif event.type in {"peek", "reveal"}:
            yield f"P{event.player}: {event.type} {' '.join(map(write, event.cards))}"
        elif event.type in {"draw", "flip", "place"}:
            card = record.get("replaced") or record["card"]
            yield f"P{event.player}: {event.type} {record.get('slot', '')} {write(card)}"
        elif event.type in {"take", "discard", "pass", "knock"}:
            yield f"P{event.player}: {event.type}"


def story(game, write=rank):
    ends = [event.to_dict()["scores"] for event in game.events if event.type == "round_end"]
    return list(notes_on(game, write)), ends


def played(game, seed, moves=120):
    for _ in islice(positions(game, seed), moves):
        pass
    return game


def recorder_for(game):
    return tg.Recorder(
        game.game, players=[f"P{s}" for s in range(len(game.players))], rules=game.rules
    )


def golf(**rules):
    return tg.Recorder("golf", players=["Ann", "Bob"], rules=rules)


@settings(max_examples=40)
@given(games(most_players=4), seeds, st.sampled_from([rank, str]))
def test_a_game_comes_back_from_its_notes(game, seed, write):
    recorder = recorder_for(played(game, seed))
    for note in notes_on(game, write):
        recorder.add(note)
    again = tg.load(recorder.dumps())
    assert story(again, write) == story(game, write)
    assert (again.is_over, again.totals) == (game.is_over, game.totals)
    assert "made_up" not in again.meta


@settings(max_examples=25)
@given(games(most_players=4), seeds)
def test_notes_with_forgotten_cards_can_stop_anywhere_and_go_on(game, seed):
    luck = Random(seed)
    notes = list(
        notes_on(played(game, seed, 60), lambda c: rank(c) if luck.random() < 0.9 else "?")
    )
    recorder, stop = recorder_for(game), luck.randrange(len(notes) + 1)
    for number, note in enumerate(notes):
        if number == stop:
            recorder = tg.Recorder.resume(recorder.dumps())
        recorder.add(note)
    assert recorder.game.action_count == game.action_count


@pytest.mark.parametrize("name", ["golf", "trash"])
def test_the_cards_after_a_reshuffle_go_into_restack(name):
    rules = {"rounds": 1} | ({"rows": 3, "columns": 4, "decks": 1} if name == "golf" else {})
    game = played(tg.new_game(name, players=4, seed="1", rules=rules), 1, 400)
    assert any(event.type == "reshuffle" for event in game.events)
    recorder = recorder_for(game)
    recorder.add("\n".join(notes_on(game)))
    assert story(tg.load(recorder.dumps())) == story(game)
    assert b'"restack":' in recorder.dumps()


def test_a_made_up_card_gives_way_to_the_notes():
    recorder = golf()
    recorder.add("upcard ?, flip 1 ?, flip 2 K, flip 1 K, flip 2 K, take K")
    assert rank(recorder.game.view(0).held) == "K"
    assert recorder.game.meta["made_up"] == "1"
    assert rank(recorder.game.view(0).layouts[0][0]) != "K"


def test_reveals_with_names_come_in_any_order():
    def scores(reveals):
        recorder = tg.Recorder("golf", players=["Ann", "Bob"], rules=["four-card", {"rounds": 1}])
        recorder.add(f"upcard 4, peek A 2, peek 9 8, knock, draw 7, discard, {reveals}")
        return recorder.game.totals

    ann, bob = "Ann: reveal 3 5 A 2", "Bob: reveal 6 7 9 8"
    assert scores(f"{ann}, {bob}") == scores(f"{bob}, {ann}") == (11, 30)


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ("draw K, place 3 K, draw K, place 3 K", "K"),
        ("draw 7, place 2 6", "that card is 5, not 6"),
        ("draw", "name the card"),
        ("draw 7, place 3", "name the card"),
        ("draw 77", "not a card"),
        ("Bob: draw 7", "Ann's turn"),
        ("upcard 3", "not over"),
        ("shuffle", "not a note"),
    ],
)
def test_a_refused_note_keeps_those_before_it(notes, cause):
    recorder, (*good, bad) = golf(), notes.split(", ")
    recorder.add(OPENING + ", ".join(good))
    before = recorder.dumps()
    with pytest.raises((tg.InvalidInput, tg.IllegalAction), match=cause):
        recorder.add(bad)
    assert recorder.dumps() == before


def test_a_move_that_the_named_card_does_not_allow_is_refused():
    recorder = tg.Recorder("trash", rules={"upcard": False})
    recorder.add("draw 3")
    for note in ["place 4 9", "discard"]:
        with pytest.raises(tg.IllegalAction):
            recorder.add(note)
    recorder.add("place 3 9")
    recorder.undo()
    assert recorder.game.legal_actions() == ("place 3",)


def test_the_command_names_the_line_and_goes_on_from_there(cli, folder):
    (folder / "n.txt").write_text(OPENING + "Ann: draw K, place 3 K\nBob: draw K\nplace 3 K\n")
    refused = cli("record golf -p Ann -p Bob --moves n.txt -o g.jsonl")
    assert refused.status != 0
    assert "n.txt:6" in refused.err
    assert tg.load("g.jsonl").action_count == 7
    assert cli("record --resume g.jsonl -m 'place 3 Q'").status == 0
    assert rank(tg.load("g.jsonl").view(None).discard[-1]) == "Q"
    assert cli("record golf -o g.jsonl -m 'upcard 4'").status != 0
    assert tg.load("g.jsonl").action_count == 8


def test_cards_whose_reveal_is_awaited_are_not_made_up():
    recorder = tg.Recorder("trash", rules={"size": 3})
    recorder.add("upcard A, take, place 1 2, place 2 3, place 3 J, draw 9, discard")
    recorder = tg.Recorder.resume(recorder.dumps())
    assert recorder.awaited == ("reveal", 1)
    assert "made_up" not in recorder.game.meta


def test_a_resumed_record_still_asks_for_the_peeks():
    recorder = tg.Recorder("golf", rules="four-card")
    for note, awaited in [("upcard 4", "peek"), ("peek ? ?", "peek"), ("peek 2 3", "move")]:
        recorder.add(note)
        recorder = tg.Recorder.resume(recorder.dumps())
        assert recorder.awaited[0] == awaited
    assert recorder.game.meta["made_up"] == "2"


def test_a_refusal_at_the_start_changes_no_file(cli, folder):
    tg.new_game("golf", seed="1").save("g.jsonl")
    before = (folder / "g.jsonl").read_bytes()
    assert "real cards" in cli("record --resume g.jsonl -m 'flip 1 K'").err
    assert "not a note" in cli("record golf -o g.jsonl --force -m oops").err
    assert (folder / "g.jsonl").read_bytes() == before
