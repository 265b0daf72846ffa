import copy
import gzip
import os
import pickle
import random
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import trashgolf as tg
from support import GAMES, GOLF, HOSTILE, not_on_windows, played, records, stacked
from trashgolf._util.files import write_lock


def test_an_action_is_its_text():
    action = tg.Action("  PLACE   03 ")
    assert (action, str(action), action.kind, action.slot) == ("place 3", "place 3", "place", 3)
    assert pickle.loads(pickle.dumps(action)).slot == copy.deepcopy(action).slot == 3
    with pytest.raises(AttributeError):
        action.slot = 4


@pytest.mark.parametrize("text", ["", "flip", "draw 1", "flip -1", "flip " + "9" * 5000, None, 3])
def test_what_is_no_move_is_unreadable(text):
    with pytest.raises(tg.UnreadableAction, match="legal now: flip 1"):
        tg.new_game("golf").apply(text)


def test_a_late_doubled_or_misdirected_request_is_refused():
    game = tg.new_game("golf")
    game.apply("flip 1", player=0, at=0)
    for guard in ({"at": 0}, {"at": 2}, {"at": True}, {"player": 1}, {"player": False}):
        with pytest.raises(tg.IllegalAction):
            game.apply("flip 2", **guard)
    assert game.actions == ("flip 1",)


def test_events_are_the_records_after_the_header():
    assert [event.to_dict() for event in tg.load(GOLF).events] == records(GOLF)[1:]


def test_a_seat_log_in_parts_is_the_whole():
    game = tg.play("garbage", ["random"] * 2, rules={"rounds": 3})
    whole = game.seat_log(1)
    assert all(game.seat_log(1, since=n) == whole[n:] for n in range(len(whole) + 2))


@pytest.mark.parametrize("seat", [-1, 2, True, 0.0, "0"])
def test_a_seat_that_does_not_exist(seat):
    game = tg.new_game("golf")
    for ask in (game.view, game.seat_log):
        with pytest.raises(tg.InvalidArgument, match="seats are 0 to 1"):
            ask(seat)


def test_the_default_seed_is_128_random_bits():
    seeds = {tg.new_game("golf").seed for _ in range(5)}
    assert len(seeds) == 5 and all(len(bytes.fromhex(seed)) == 16 for seed in seeds)
    assert tg.new_game("golf", seed=42).dumps() == tg.new_game("golf", seed="42").dumps()


def test_a_view_is_an_immutable_snapshot():
    game = tg.new_game("golf")
    view = game.view(0)
    kept = pickle.dumps(view)
    game.apply("flip 1")
    assert view == pickle.loads(kept) != game.view(0)
    assert hash(view) == hash(pickle.loads(kept))
    with pytest.raises(AttributeError):
        view.seat = 1
    with pytest.raises(TypeError):
        view.unseen["A"] = 0


def test_views_of_a_last_turn(snapshot):
    game = stacked("trash", ["2 9", "A 7", "8 8"], "5 A 6 J", size=2)
    played(game, "draw, place 1, place 2, draw, discard, draw")
    assert [game.view(seat).to_dict() for seat in (0, 2)] == snapshot


@not_on_windows("it uses modes and links")
def test_save_keeps_the_mode_follows_links_and_zips_by_name(folder):
    game, real = tg.load(GOLF), folder / "real.jsonl"
    real.write_bytes(b"old")
    real.chmod(0o600)
    (folder / "link.jsonl").symlink_to(real)
    game.save("link.jsonl")
    game.save(folder / "packed.jsonl.gz")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (GOLF, 0o600)
    assert gzip.decompress((folder / "packed.jsonl.gz").read_bytes()) == GOLF
    assert sorted(os.listdir()) == ["link.jsonl", "packed.jsonl.gz", "real.jsonl"]


def test_a_failed_save_harms_nothing(folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (folder / "game.jsonl").write_bytes(b"old")
    with write_lock("game.jsonl"), pytest.raises(tg.FileLocked):
        tg.load(GOLF).save("game.jsonl")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"game\.jsonl"):
        tg.load(GOLF).save("game.jsonl")
    assert os.listdir() == ["game.jsonl"] and (folder / "game.jsonl").read_bytes() == b"old"


@pytest.mark.parametrize("name", GAMES)
def test_print_gives_a_plain_table(name, snapshot):
    game = played(
        tg.new_game(name, seed=1), "flip 1, flip 4, flip 1, flip 2, " * (name == "golf") + "draw"
    )
    assert f"{game!r}\n{game}\n\n{game.view(0)}" == snapshot


def test_a_notebook_gets_a_picture_in_which_names_are_text():
    game = tg.new_game("golf", players=[*HOSTILE, "\uffff"], stack="Th")
    game.apply("flip 1")
    for shown in (game, game.view(0)):
        picture = ElementTree.fromstring(shown._repr_svg_())
        assert {node.tag.split("}")[1] for node in picture.iter()} == {
            "svg",
            "title",
            "rect",
            "text",
        }
        assert "10♥" in picture.itertext()


def test_the_library_is_quiet_and_leaves_random_alone(capsys):
    state = random.getstate()
    tg.analyze(tg.play("garbage", ["random", "expert"], rules={"rounds": 1}))
    tg.simulate("golf", ["random", "greedy"], games=2)
    assert random.getstate() == state and capsys.readouterr() == ("", "")


def test_the_library_loads_no_terminal_library_or_extra():
    code = (
        "import sys; from trashgolf import *\n"
        "print({'typer', 'rich', 'numpy', 'matplotlib', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_likely_slips_get_their_own_words():
    game = tg.new_game("golf", players=["Ann", "Bob"])
    with pytest.raises(tg.InvalidArgument, match="encode"):
        tg.load(game.dumps().decode())
    with pytest.raises(tg.IllegalAction, match="a seat's number"):
        game.apply("flip 1", player="Ann")
    with pytest.raises(tg.InvalidRules, match="the game's name"):
        tg.simulate(game, ["greedy", "greedy"])


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.apply("flip 1", at="5"),
        lambda game: game.apply("flip 1", player="5"),
        lambda game: game.view("5"),
        lambda game: game.forfeit("5"),
        lambda game: game.seat_log(0, since="5"),
        lambda game: tg.new_game("golf", players="5"),
        lambda game: tg.validate(GOLF, jobs="5"),
    ],
)
def test_text_for_a_number_is_named_as_text(call):
    with pytest.raises(tg.TrashgolfError, match='the text "5"'):
        call(tg.new_game("golf"))


def test_a_layout_shows_its_twin_columns():
    game = stacked("golf", ["5 5 2 / 5 5 9", "6 7 8 / 6 7 8"], flips=5, twin_columns=-10)
    assert "P0: shows -8," in str(played(game, "flip 1, flip 2, flip 3, flip 4, flip 5"))


def test_no_account_of_the_rules_says_that_every_matched_column_is_free(cli):
    told = " ".join(cli("rules golf --preset 2x4").out.split())
    for words in (told, tg.to_html(tg.new_game("golf", rules="2x4"))):
        assert "A column of jokers keeps its points" in words and "one rank add -10" in words


def test_is_over_cannot_be_set():
    game = tg.new_game("golf")
    with pytest.raises(AttributeError, match="is_over cannot be set"):
        game.is_over = True
    assert not game.is_over


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_clone_knows_whether_it_is_over(clone):
    game = tg.new_game("golf")
    under_way = clone(game)
    game.forfeit(0)
    assert clone(game).is_over and not under_way.is_over
    assert tg.play(under_way, ["random", "random"]).is_over


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"held": "x"}, '"x" is no card'),
        ({"totals": []}, "one value for each layout"),
        ({"phase": "drawnn"}, "phase"),
        ({"phase": "start"}, "does not agree with the phase"),
        ({"phase": "over"}, "player is null"),
        ({"held_seen_by": "me"}, "expected owner or all"),
        ({"layouts": [[None], [None]]}, "6 slots"),
        ({"known": [[], []]}, "shape of layouts"),
        ({"discard": ["Kh", "Kh"]}, "Kh 2 times"),
        ({"unseen": {}}, "unseen"),
        ({"stock": 3}, "add up to the packs"),
        ({"turns": -1}, "turns"),
        ({"round": 2}, "round"),
        ({"game": "x"}, "no game"),
        ({"phase": "chain"}, "cannot be chain"),
        ({"stock_ranks": {}}, "stock_ranks"),
        ({"missing": [99, None]}, "missing"),
        ({"finished": [0, 0]}, "twice"),
        ({"outcome": {"reason": "won", "winners": [9]}}, "no seat 9"),
        ({"outcome": {"reason": "won", "winners": [0]}}, "outcome"),
        ({"outcome": {"reason": "x", "winners": [0]}}, "wrong field"),
        ({"legal": []}, "only the seat to act"),
        ({"legal": ["draw"]}, "legal does not follow"),
        ({"player": 1}, "only the seat to act"),
    ],
)
def test_an_impossible_view_is_refused(change, cause):
    game = tg.new_game(
        "golf", rules={"flips": 0}, stack="Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ad"
    )
    game.apply("draw")
    with pytest.raises(tg.InvalidArgument, match=cause):
        tg.View.from_dict(game.view(0).to_dict() | change)


class LabelledGame(tg.Game):
    pass


def test_a_subclass_keeps_its_own_attributes():
    game = LabelledGame(tg.new_game("golf")._header)
    game.label = "final"
    clone = pickle.loads(pickle.dumps(game))
    assert (type(clone), clone.label, clone.is_over) == (LabelledGame, "final", False)
