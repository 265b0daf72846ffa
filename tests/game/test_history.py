"""Going back: undo, at, and events that are read as the game goes."""

import pickle
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import played, positions
from trashgolf.game import history


def state(game):
    return game.dumps(), game.summary(), game.outcome, game.view(None), game.is_over


@settings(max_examples=25)
@given(games(most_players=3), st.integers(0, 1000))
def test_at_and_undo_give_each_earlier_position(game, seed):
    earlier = [state(each) for each in islice(positions(game, seed), 60)]
    assert [state(game.at(n)) for n in range(len(earlier))] == earlier
    for expected in reversed(earlier[:-1]):
        game.undo()
        assert state(game) == expected
    with pytest.raises(tg.IllegalAction, match="no move has been made"):
        game.undo()


@pytest.mark.parametrize("end", [lambda game: game.stop(), lambda game: game.forfeit(1)])
def test_undo_takes_back_a_stop_or_a_forfeit_alone(end):
    game = played(tg.new_game("golf", rules={"flips": 0, "max_turns": 1, "rounds": 2}), "flip 1")
    before = state(game)
    end(game)
    assert state(game.at(1)) == before
    game.undo()
    assert state(game) == before


def test_a_sample_can_go_back_to_where_it_began():
    whole = tg.play("garbage", ["greedy"] * 2, seed=1)
    view = whole.at(50).view(0)
    sample = tg.play(view.sample(Random(1)), ["greedy"] * 2)
    events = tuple(sample.events)
    assert sample.at(0).view(0) == view and sample.round == 9
    while sample.action_count:
        sample.undo()
    assert len(tg.play(sample, ["greedy"] * 2).events) == len(events) and sample.events == events
    with pytest.raises(tg.NoReplay):
        sample.at(3).dumps()


@pytest.mark.parametrize("actions", [-1, 2, "1", True])
def test_a_moment_that_there_was_not(actions):
    with pytest.raises(tg.InvalidArgument, match="from 0 to 1"):
        played(tg.new_game("golf"), "flip 1").at(actions)


def test_events_are_a_sequence_that_later_moves_do_not_change():
    game = tg.play("golf", ["random"] * 2, seed=1, rules={"rounds": 3})
    events, whole = game.events, tuple(game.events)
    game.undo()
    assert events == whole and events != game.events
    for index in (0, 17, -1, -len(whole), slice(5, 60), slice(-3, None), slice(None, None, -7)):
        assert events[index] == whole[index]
    with pytest.raises(IndexError):
        events[len(whole)]


def test_reading_the_newest_event_makes_no_other(monkeypatch):
    game, made = tg.play("golf", ["random"] * 2, rules={"rounds": 100}), []
    monkeypatch.setattr(history, "event_of", made.append)
    game.events[-1]
    assert [entry[0] for entry in made] == ["game_end"]


@pytest.mark.parametrize(
    ("move", "guard", "reason"),
    [
        ("flip 2", {"at": 0}, "stale"),
        ("flip 2", {"at": 0, "player": 1}, "stale"),
        ("flip 2", {"player": 1}, "turn"),
        ("flip 1", {}, "rule"),
        ("dance", {}, "rule"),
    ],
)
def test_a_refusal_has_its_reason(move, guard, reason):
    game = played(tg.new_game("golf"), "flip 1")
    for expected in (reason, "over"):
        with pytest.raises(tg.IllegalAction) as refusal:
            game.apply(move, **guard)
        assert pickle.loads(pickle.dumps(refusal.value)).reason == expected
        game = game.at(1)
        game.forfeit(0)
