"""What the rest of the product does with a recording, new or old."""

import re
import shutil
from random import Random

import pytest

import trashgolf as tg
from support import HOSTILE, ROOT

OLD = ROOT / "tests" / "fixtures" / "recordings"
NOTES = (
    "upcard ?, Ann: flip 1 K, flip 2 5, Bob: flip 1 9, flip 2 9, Ann: draw ?, place 3 ?, "
    "Bob: draw 7, place 3 Q"
)


@pytest.fixture
def recording(folder):
    recorder = tg.Recorder("golf", players=["Ann", "Bob"])
    recorder.add(NOTES)
    recorder.save("g.jsonl")
    return recorder


@pytest.mark.parametrize(
    "line",
    [
        "replay g.jsonl",
        "replay g.jsonl --reveal",
        "replay g.jsonl --json",
        "replay g.jsonl --notes",
        "score g.jsonl --json --reveal",
        "export g.jsonl --table actions",
        "validate g.jsonl --allow-unfinished",
    ],
)
def test_no_output_has_a_suit_or_a_stack(line, recording, cli):
    result = cli(line)
    assert result.status == 0
    assert not re.search(r"[♣♦♥♠]|\b[2-9TJQKA][cdhs]\b|stacked", result.out + result.err)


def test_it_is_told_as_recorded_with_its_unknown_cards(recording, cli):
    said = cli("replay g.jsonl").out
    assert "note: recorded from real cards" in said
    assert "Ann puts an unknown card in slot 3, replacing an unknown card." in said
    assert "shows 5 + ?" in said
    assert not re.search(r'"[2-9TJQKA][cdhs]"', tg.to_html("g.jsonl", reveal=True))
    assert "recorded from real cards" in cli("validate g.jsonl --no-stack").out


def test_a_choice_with_an_unknown_card_in_play_is_not_judged(recording, cli):
    analysis = tg.analyze("g.jsonl")
    assert (analysis.decisions, analysis.unjudged) == ((), 8)
    assert "8 choices could not be judged" in cli("analyze g.jsonl").out
    assert "8 choices could not be judged" in tg.to_html("g.jsonl", analyze=True)
    assert "4 choices could not be judged" in cli("analyze g.jsonl --player Bob").out
    assert "nobody has named" in cli("hint g.jsonl").err
    recording.add("Ann: draw 2, place 3 4, Bob: draw 8, place 4 J")  # this names Ann's card
    assert [each.at for each in tg.analyze(recording.game).decisions] == [5, 7, 8, 9, 10, 11]


def test_only_a_recorder_goes_on_with_it(recording, cli, folder):
    before = (folder / "g.jsonl").read_bytes()
    for line in ("play --resume g.jsonl -m draw", "play --resume g.jsonl -m draw -o copy.jsonl"):
        assert "record --resume" in cli(line).err
    with pytest.raises(tg.InvalidInput, match="record --resume"):
        tg.Journal.resume("g.jsonl")
    for game in (recording.game, tg.load(OLD / "skipped.jsonl")):
        with pytest.raises(tg.InvalidInput, match="record --resume"):
            tg.play(game, ["greedy", "greedy"])
    assert [path.read_bytes() for path in folder.glob("*.jsonl")] == [before]


@pytest.mark.parametrize("bot", ["greedy", "expert"])
@pytest.mark.parametrize(("name", "notes"), [("golf", NOTES), ("trash", "upcard 4, draw ?")])
def test_a_bot_refuses_a_view_with_an_unknown_card_in_play(bot, name, notes):
    recorder = tg.Recorder(name, players=["Ann", "Bob"])
    recorder.add(notes)
    with pytest.raises(tg.InvalidArgument, match="nobody has named"):
        tg.builtin_bot(bot)(recorder.game.view(0), Random(0))


def test_a_seat_log_with_a_fifth_king_is_refused():
    recorder = tg.Recorder("golf")
    recorder.add("upcard K, flip 1 K, flip 2 K, flip 1 K, flip 2 9")
    *log, last = recorder.game.seat_log(0)
    with pytest.raises(tg.ReplayError, match="no K is left"):
        tg.read_seat_log([*log, last | {"card": "K?"}])


def test_its_seat_log_can_be_read_and_checked(recording):
    log = recording.game.seat_log(1)
    assert tg.read_seat_log(log).view() == recording.game.view(1)
    assert tg.validate("g.jsonl", seat_logs=[log])[0].status == "unfinished"


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"version":3', '"version":2', "schema"),
        ('"recorded":true,', "", "schema"),
        ('"recorded":true', '"recorded":1', "schema"),
        ('"card":"??"', '"card":"2c"', "mismatch"),
        ('"stack":[[', '"stack":[["9?","9?","9c",', "rules"),
    ],
)
def test_a_changed_recording_is_invalid(old, new, code, recording):
    (report,) = tg.validate(recording.dumps().decode().replace(old, new, 1).encode())
    assert report.error.code == code


@pytest.mark.parametrize("name", ["golf", "trash", "garbage"])
def test_any_game_can_be_printed_as_notes_and_recorded_again(name):
    names = ["a, b: #c", "0", *HOSTILE[3:5]]
    game = tg.play(name, ["greedy"] * 4, seed=1, names=names, rules={"rounds": 2})
    recorder = tg.Recorder(name, players=names, rules=game.rules)
    script = tg.Script()
    script.add_file(tg.to_notes(game).encode())
    recorder.add(script)
    assert (recorder.game.actions, recorder.game.scores) == (game.actions, game.scores)


def test_notes_keep_the_secrets_of_an_unfinished_game():
    game = tg.new_game("golf", players=["Ann", "Bob"], rules="four-card", seed=1)
    game.apply("draw")
    assert tg.to_notes(game).endswith("Ann: peek ? ?\nBob: peek ? ?\nAnn: draw ?\n")
    assert tg.to_notes(game, seat="Ann").count("?") == 2
    assert "?" not in tg.to_notes(game, reveal=True)


def test_the_first_line_of_the_notes_records_them_again(cli, folder):
    game = tg.play("golf", ["greedy"] * 2, seed=1, names=["Ann Lee", "Bob"], rules="eight-card")
    game.save("g.jsonl")
    notes = cli("replay g.jsonl --notes").out
    (folder / "NOTES").write_text(notes)
    assert cli(notes.splitlines()[0].removeprefix("# trashgolf ")).status == 0
    assert (tg.load("REPLAY").rules, tg.load("REPLAY").scores) == (game.rules, game.scores)


@pytest.mark.parametrize(
    "line",
    [
        "score g.jsonl",
        "score g.jsonl --json",
        "score g.jsonl --standings",
        "replay g.jsonl",
        "replay g.jsonl --notes",
        "replay g.jsonl --html -",
        "replay g.jsonl --seat Ann --json",
        "analyze g.jsonl --json",
        "analyze g.jsonl --player Ann",
        "export g.jsonl --table rounds",
        "validate g.jsonl",
        "record --resume g.jsonl -m ''",
    ],
)
def test_an_old_recording_with_invented_cards_says_so(line, cli, folder):
    shutil.copy(OLD / "finished.jsonl", "g.jsonl")
    result = cli(line)
    assert result.status == 0 and "were made up" in " ".join((result.out + result.err).split())
    assert (folder / "g.jsonl").read_bytes() == (OLD / "finished.jsonl").read_bytes()


def test_it_is_left_out_of_standings_even_after_a_resume():
    standings = tg.Standings()
    standings.add(tg.load(OLD / "finished.jsonl"))
    standings.add(tg.Recorder.resume(OLD / "finished.jsonl").game)
    assert (standings.games, standings.left_out) == ({}, {"made_up": 2})


def test_an_old_round_that_was_not_scored_forgets_its_invented_cards():
    recorder = tg.Recorder.resume(OLD / "reveal-awaited.jsonl")
    assert (recorder.game.needed, recorder.game.meta) == ({1: (1, 2, 3, 4)}, {})
    recorder.add("Bob: reveal K 6 A 2")
    assert recorder.game.totals == (11, 9)


def test_an_old_round_that_was_scored_keeps_its_score_and_the_tag():
    old, game = (
        tg.load(OLD / "second-round.jsonl"),
        tg.Recorder.resume(OLD / "second-round.jsonl").game,
    )
    assert (game.scores, game.actions, game.meta) == (old.scores, old.actions, {"made_up": "1"})
    assert game.view(1).known[1] == (None, "??", "??", "??")


def test_an_old_skip_by_a_forgotten_card_is_kept():
    game = tg.Recorder.resume(OLD / "skipped.jsonl").game
    assert game.view(None).discard == ("J?", "Q?", "T?")


def test_the_placeholders_of_an_old_recording_are_not_revealed(cli):
    shown = cli(f"replay {OLD / 'skipped.jsonl'} --reveal").out
    assert shown == cli(f"replay {OLD / 'skipped.jsonl'}").out
