"""Stopping and forfeiting, and whole seeded games."""

import pytest

import trashgolf as tg
from support import played, stacked, told


def in_round_two():
    layouts = ["A 2 / 3 4", "5 6 / 7 8", "9 T / J Q"]
    game = stacked("golf", layouts, columns=2, flips=0, max_turns=1, rounds=3)
    return played(game, "flip 1, draw")


def test_a_stop_voids_the_round(snapshot):
    game = in_round_two()
    game.stop()
    assert "\n".join(told(game.events[-5:])) == snapshot


def test_a_leader_who_forfeits_out_of_turn_cannot_win(snapshot):
    game = in_round_two()
    game.forfeit(0, "timeout")
    assert "\n".join(told(game.events[-5:])) == snapshot


def test_a_forfeit_in_the_first_round_leaves_all_the_others_winners():
    game = tg.new_game("trash", players=3)
    game.forfeit(1)
    assert game.winners == (0, 2)


@pytest.mark.parametrize(
    ("end", "cause"),
    [
        (lambda game: game.stop(), "before the first round"),
        (lambda game: game.forfeit(2), "seats are 0 to 1"),
        (lambda game: game.forfeit(True), "seats are 0 to 1"),
        (lambda game: game.forfeit(0, "bored"), "resign, timeout, crash or illegal"),
        (lambda game: game.apply("stop"), "is not a move"),
    ],
)
def test_an_end_that_is_not_allowed(end, cause):
    game = tg.new_game("golf")
    with pytest.raises(tg.IllegalAction, match=cause):
        end(game)
    assert not game.is_over


def test_a_game_ends_once():
    game = in_round_two()
    game.stop()
    for end in (game.stop, lambda: game.forfeit(0), lambda: game.apply("draw")):
        with pytest.raises(tg.IllegalAction, match="the game is over"):
            end()


def steady(view, rng):
    """Not a built-in bot, since those may improve, and this snapshot is of the rules."""
    return (
        view.legal[-1] if view.game != "golf" else view.legal[int(rng.random() * len(view.legal))]
    )


@pytest.mark.parametrize(
    ("game", "preset"),
    [
        *[("golf", preset) for preset in (None, "classic", "2x4", "3x3")],
        *[("trash", preset) for preset in (None, "classic")],
        ("garbage", None),
    ],
)
def test_a_whole_game(game, preset, snapshot):
    finished = tg.play(game, [steady, steady], seed="whole", rules=preset)
    assert "\n".join([*told(finished.events), finished.digest]) == snapshot
