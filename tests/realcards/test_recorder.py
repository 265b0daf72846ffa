"""Notes on games with real cards."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import second_verifier
import trashgolf as tg
from note_taking import forgetting, notes_on, played, rank, recorder_for, take_notes
from strategies import games

OPENING = "upcard 4\nAnn: flip 1 K, flip 2 5\nBob: flip 1 9, flip 2 9\n"
FOUR_CARD = "record golf --preset four-card -r rounds=1 -p Ann -p Bob -o g.jsonl"
UNSEEN = (
    "upcard 4, Ann: peek 2 3, Bob: peek ? ?, Ann: draw 9, discard, Bob: draw ?, place 1 Q, "
    "Ann: draw 8, discard, Bob: draw ?, place 2 J, Ann: knock, Bob: draw 10, discard"
)
seeds = st.integers(0, 10**6)
shares = st.sampled_from([0.05, 0.3, 0.9])


def story(game, write=rank):
    return [note for note in notes_on(game, write) if isinstance(note, str)], game.scores


def cards_in(value):
    if isinstance(value, dict):
        value = [value.get(key) for key in ("card", "replaced", "upcard", "cards", "layouts")]
    if isinstance(value, list):
        return [card for each in value for card in cards_in(each)]
    return [value] if value else []


def golf(**rules):
    return tg.Recorder("golf", players=["Ann", "Bob"], rules=rules)


@settings(max_examples=30)
@given(games(most_players=4, reads_suits=False), seeds, st.sampled_from([rank, str]))
def test_a_game_comes_back_from_its_notes(game, seed, write):
    again = tg.load(take_notes(played(game, seed), write).dumps())
    assert story(again, write) == story(game, write)
    assert (again.is_over, again.winners, again.meta) == (game.is_over, game.winners, {})


@settings(max_examples=60)
@given(games(most_players=4, reads_suits=False), seeds, shares)
def test_forgotten_cards_change_no_score_and_no_card_is_invented(game, seed, share):
    replay = take_notes(played(game, seed), forgetting(share, Random(seed))).dumps()
    again, records = tg.load(replay), [json.loads(line) for line in replay.splitlines()]
    assert (again.actions, again.scores, again.winners) == (game.actions, game.scores, game.winners)
    truth = cards_in([event.to_dict() for event in game.events])
    for card, true_card in zip(cards_in(records[1:]), truth, strict=False):
        assert card in {"??", f"{rank(true_card)}?"} or card == true_card == "Jk"
    if "club." not in str(records[0]["rules"]):  # the second verifier knows only those that ship
        assert second_verifier.verdict(records) == ("valid" if game.is_over else "unfinished")
    from_notes = recorder_for(game)
    from_notes.add(tg.to_notes(replay))
    assert from_notes.dumps() == replay


@settings(max_examples=25)
@given(games(most_players=4, reads_suits=False), seeds, shares)
def test_stopping_after_every_note_gives_the_same_game(game, seed, share):
    def resumed(recorder):
        again = tg.Recorder.resume(recorder.dumps())
        assert (again.dumps(), again.awaited) == (recorder.dumps(), recorder.awaited)
        return again

    in_one_go = take_notes(played(game, seed, 50), forgetting(share, Random(seed)))
    assert take_notes(game, forgetting(share, Random(seed)), resumed).dumps() == in_one_go.dumps()


@pytest.mark.parametrize("name", ["golf", "trash"])
def test_the_cards_after_a_reshuffle_go_into_restack(name):
    rules = {"rounds": 1} | ({"rows": 3, "columns": 4, "decks": 1} if name == "golf" else {})
    game = played(tg.new_game(name, players=4, seed="1", rules=rules), 1, 400)
    assert any(event.type == "reshuffle" for event in game.events)
    recorder = take_notes(game, rank)
    assert story(tg.load(recorder.dumps())) == story(game)
    assert b'"restack":' in recorder.dumps()


def test_a_card_that_is_named_later_is_named_throughout():
    recorder = golf()
    recorder.add("upcard ?, flip 1 ?, flip 2 K, flip 1 K, flip 2 K, take Kh")
    assert recorder.game.events[0].upcard == "Kh"
    assert recorder.game.view(0).layouts[0][:3] == ("??", "K?", None)


def test_a_round_is_not_scored_until_its_cards_are_named(cli):
    assert cli(f"{FOUR_CARD} -m '{UNSEEN}'").status == 0
    said = " ".join(cli("record --resume g.jsonl -m 'Ann: reveal A 5 2 3'").out.split())
    assert "cannot be scored without Bob's cards in slots 1, 2, 3 and 4" in said
    game = tg.load("g.jsonl")
    assert (game.is_over, game.scores, game.needed) == (False, (), {1: (1, 2, 3, 4)})
    assert game.summary()["needed"] == [{"player": 1, "slots": [1, 2, 3, 4]}]
    for move in ("draw", "no move"):
        with pytest.raises(tg.IllegalAction, match="the round is over"):
            game.apply(move, player=0)
    assert "first round" in cli("record --resume g.jsonl -m stop").err
    assert "needs a reveal of Bob's" in cli("record --resume g.jsonl -m 'upcard 3'").err
    cli("record --resume g.jsonl -m 'Bob: reveal K ? A ?'")
    assert tg.load("g.jsonl").needed == {1: (2, 4)}
    assert "Bob wins." in cli("record --resume g.jsonl -m 'Bob: reveal 4 5'").out
    assert tg.load("g.jsonl").totals == (11, 10)


def test_stop_voids_a_round_whose_cards_are_gone():
    recorder = tg.Recorder("golf", players=["Ann", "Bob"], rules="four-card")
    recorder.add(f"{UNSEEN}, Ann: reveal A 5, Bob: reveal 9 9 9 6")
    recorder.add("upcard 4, Bob: knock, Ann: draw 7, discard, stop")
    game = tg.load(recorder.dumps())
    assert (game.outcome, game.scores) == (tg.Outcome("stopped", (0,)), ((11, 33),))


def small_round(bob, **rules):
    """Bob's slot 1 is face up and unknown, and the round ends with his last turn."""
    recorder = golf(columns=2, flips=3, **rules)
    recorder.add(f"upcard 4, {bob[0]}, Ann: flip 1 K, flip 2 5, flip 3 A")
    recorder.add(f"Bob: flip 1 ?, flip 2 9, flip 3 8, Ann: flip 4 2, Bob: take, place 2, {bob[1]}")
    return recorder


@pytest.mark.parametrize("reveals", ["reveal 6, reveal 6", "reveal 6 6", "reveal 6 ? ? 6"])
def test_a_face_up_card_is_named_by_a_reveal_too(reveals):
    assert small_round(("", reveals)).game.totals == (8, 24)


def test_a_reveal_that_could_be_read_in_two_ways_is_refused():
    recorder = golf(peeks=3, flips=1, max_turns=1, flip_after_discard="never")
    recorder.add("upcard 4, Ann: peek 5 ? ?, Bob: peek ? ? ?, Ann: flip 6 ?, Bob: flip 1 2")
    recorder.add("Ann: draw 9, discard")
    with pytest.raises(tg.InvalidInput, match=r"slots 1, 2, 3, 4 and 5, or .* give all 6"):
        recorder.add("Ann: reveal A 2 3 5 7")


@pytest.mark.parametrize(
    ("before", "reveal"),
    [("", "A 5 2 3"), ("Ann: reveal ? ? 2 3", "K K 2 3"), ("", "A 5 2 4")],
    ids=["fits both", "after one that named nothing", "a slip"],
)
def test_a_reveal_with_no_name_is_refused_if_it_could_be_another_players(before, reveal):
    recorder = tg.Recorder("golf", players=["Ann", "Bob"], rules="four-card")
    recorder.add(f"{UNSEEN}\n{before}")
    with pytest.raises(tg.InvalidInput, match="put a name before"):
        recorder.add(f"reveal {reveal}")


def test_reveals_with_no_name_come_in_order():
    recorder = tg.Recorder("golf", rules="four-card")
    recorder.add("upcard 4, peek 2 3, peek 9 6, knock, draw 8, discard")
    recorder.add("reveal A 5 2 3, reveal 9 9 9 6")
    assert recorder.game.totals == (11, 33)


def test_a_peek_needs_a_name_after_one_out_of_order_that_named_nothing():
    recorder = tg.Recorder("golf", players=3, rules="four-card")
    recorder.add("upcard 4, P1: peek ? ?")
    with pytest.raises(tg.InvalidInput, match="name before this peek"):
        tg.Recorder.resume(recorder.dumps()).add("peek 2 3")


def test_the_last_discard_of_a_round_can_be_named():
    recorder = tg.Recorder("golf", rules="four-card")
    recorder.add("upcard 4, knock, draw ?, discard, card 7")
    assert recorder.game.view(None).discard == ("4?", "7?")


@pytest.mark.parametrize(
    ("rules", "reveal", "needed"),
    [
        ({}, "? 2", {1: (1,)}),
        ({}, "? 9", {}),  # the 9 is missing, so the hand stays as it is
        ({"scoring": "penalty"}, "? 9", {1: (1,)}),
        ({"lucky_flip": False}, "? ?", {}),
    ],
)
def test_trash_needs_only_the_cards_that_could_change_its_score(rules, reveal, needed):
    recorder = tg.Recorder("trash", rules={"size": 2, "last_turn": False, **rules})
    recorder.add(f"upcard ?, take, place 1 2, place 2 J, P1: reveal {reveal}")
    assert (recorder.game.needed, len(recorder.game.scores)) == (needed, not needed)


def test_the_next_player_tells_whether_an_unknown_card_skipped():
    recorder = tg.Recorder("garbage", players=["Ann", "Bob"])
    recorder.add("upcard J, draw ?, discard")
    with pytest.raises(tg.InvalidInput, match="may have skipped Bob"):
        recorder.add("draw 7")
    recorder.add("Ann: draw 7")
    assert recorder.game.view(None).discard == ("J?", "Q?")


def test_a_card_that_the_notes_cannot_settle_is_asked_for():
    recorder = tg.Recorder("garbage", players=["Ann", "Bob"], rules={"skip": ["J", "Q"]})
    recorder.add("upcard J, draw ?, discard")
    with pytest.raises(tg.InvalidInput, match="is J or Q; first name it") as refusal:
        recorder.add("Ann: draw 7")
    assert refusal.value.code == "card"
    recorder.add("card J, Ann: draw 7")
    assert recorder.game.view(0).held == "7?"


@pytest.mark.parametrize(("then", "end"), [("P0: reveal ?", "round_end"), ("P0: draw ?", "draw")])
def test_the_next_note_tells_whether_unknown_cards_blocked_the_round(then, end):
    recorder = tg.Recorder("garbage", rules={"size": 1, "upcard": False, "rounds": 2})
    recorder.add("P0: draw ?, discard, P1: draw ?, discard\n" * 25 + then)
    replay = tg.Recorder.resume(recorder.dumps()).dumps()
    records = [json.loads(line) for line in replay.splitlines()]
    assert (records[-1]["type"], second_verifier.verdict(records)) == (end, "unfinished")


def test_a_reshuffled_stock_has_only_what_was_discarded():
    recorder = golf(flips=0, flip_after_discard="never", upcard=False, jokers=0)
    ranks = [*"A23456789T"] * 4
    recorder.add(", ".join(f"draw {each}, discard" for each in ranks))
    assert recorder.game.view(0).stock_ranks["T"] == 3
    with pytest.raises(tg.InvalidInput, match="reshuffled stock has no K"):
        recorder.add("draw K")
    recorder.add("draw 2")
    forged = recorder.dumps().replace(b'"restack":[[["2?"', b'"restack":[[["K?"')
    forged = forged[: forged.rindex(b"2?")] + b'K?"}\n'
    assert tg.validate(forged)[0].error.code == "mismatch"


def test_a_replay_that_was_cut_short_can_go_on_with_other_cards():
    recorder = golf()
    recorder.add(OPENING + "Ann: draw 7, place 3 Q")
    again = tg.Recorder.resume(recorder.game.at(4).dumps())
    again.add("Ann: draw 8, place 3 J")
    assert again.game.view(None).discard == ("4?", "J?")


def test_a_round_can_be_added_only_at_the_end():
    with pytest.raises(tg.IllegalAction, match="played its last"):
        golf().add_round()
    recorder = small_round(("", "reveal 6 6"))
    recorder.add_round()
    assert recorder.awaited == ("upcard", None)
    recorder.undo()
    assert recorder.game.is_over


def test_cards_that_the_header_cannot_hold_are_refused_before_they_are_taken():
    tags = {f"{n:02}" + "k" * 998: "v" * 1000 for n in range(64)}
    rules = {"flips": 0, "flip_after_discard": "never", "upcard": False, "jokers": 0}
    recorder = tg.Recorder("golf", meta=tags, rules=rules)
    notes = [f"draw {each}, discard\n" for each in "A23456789T" * 4]
    with pytest.raises(tg.InvalidInput, match="no room"):
        recorder.add("".join(notes) + ("draw ?, discard\n" * 38 + "draw A, discard\n") * 24)
    assert tg.load(recorder.dumps()).action_count > 100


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


def test_a_resumed_record_still_asks_for_the_peeks():
    recorder = tg.Recorder("golf", rules="four-card")
    for note, awaited in [("upcard 4", "peek"), ("peek ? ?", "peek"), ("peek 2 3", "move")]:
        recorder.add(note)
        recorder = tg.Recorder.resume(recorder.dumps())
        assert recorder.awaited[0] == awaited


def test_a_refusal_at_the_start_changes_no_file(cli, folder):
    tg.new_game("golf", seed="1").save("g.jsonl")
    before = (folder / "g.jsonl").read_bytes()
    assert "real cards" in cli("record --resume g.jsonl -m 'flip 1 K'").err
    assert "not a note" in cli("record golf -o g.jsonl --force -m oops").err
    assert (folder / "g.jsonl").read_bytes() == before


def test_a_face_up_card_like_the_one_turned_up_is_asked_for_with_the_whole_layout(cli):
    line = "record golf -r columns=2 -r flips=3 -r peeks=1 -r max_turns=1 -o g.jsonl"
    notes = (
        "upcard 4, peek K, peek K, flip 1 ?, flip 2 2, flip 3 3, flip 1 5, flip 2 6, flip 3 7, "
        "take, place 2, P0: reveal K"
    )
    assert "as in: P0: reveal CARD ? ? ?" in cli(f"{line} -m '{notes}'").err
    assert "P0 wins." in cli("record --resume g.jsonl -m 'P0: reveal K ? ? ?'").out
