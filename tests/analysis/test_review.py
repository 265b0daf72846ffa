import re
from itertools import islice

import pytest
from attrs import evolve
from hypothesis import given, settings

import trashgolf as tg
from strategies import games
from support import GOLF, played, positions, records, reshuffled_view, stacked


def test_discarding_a_joker_for_nothing_is_a_blunder():
    game = stacked("golf", ["9 9 8 / 7 6 5", "A 2 3 / 4 5 6"], "Q Jk")
    decision = tg.analyze(played(game, "flip 1, flip 2, flip 1, flip 2, draw, discard")).decisions[
        -1
    ]
    assert (decision.mark, decision.best.kind) == ("blunder", "place") and decision.loss > 15


def test_passing_up_the_card_that_wins_is_marked_in_garbage():
    game = played(stacked("garbage", ["9", "7"], "A 6", size=1), "draw")
    (decision,) = tg.analyze(game).decisions
    assert decision.best == "take" and decision.mark and decision.loss > decision.noise > 0


@pytest.mark.parametrize(("name", "rules"), [("golf", {"rounds": 9}), ("garbage", {"rounds": 2})])
def test_the_figures_add_up(name, rules):
    game = tg.play(name, ["random", "greedy", "expert"], seed=1, rules=rules)
    analysis, lines = tg.analyze(game), records(game.dumps())
    for decision in analysis.decisions:
        record, values = lines[decision.line - 1], decision.values
        assert (record["type"], record["player"]) == (decision.played.kind, decision.player)
        assert game.actions[decision.at] == decision.played and len(values) > 1
        assert values[decision.best] == max(values.values())
        assert decision.loss == pytest.approx(values[decision.best] - values[decision.played])
        assert decision.mark is None or decision.loss > decision.noise
    first, *others = analysis.players
    assert first.loss == pytest.approx(sum(d.loss for d in analysis.decisions if d.player == 0))
    assert first.margin == sum(game.totals[1:]) / 2 - game.totals[0]
    assert first.luck == pytest.approx(first.margin + first.loss - sum(p.loss for p in others) / 2)


def test_worse_players_lose_more():
    game = tg.play("golf", ["random", "greedy", "expert"], seed=2, rules={"rounds": 12})
    random, greedy, expert = (player.loss for player in tg.analyze(game).players)
    assert random > 4 * greedy and greedy > expert + 5


def test_lines_are_those_of_the_file_as_it_was_saved():
    spaced = tg.analyze(GOLF.replace(b"\n", b"\n\n")).decisions
    assert [d.line for d in spaced] == [2 * d.line - 1 for d in tg.analyze(GOLF).decisions]


def test_the_same_view_gets_the_same_values_whatever_is_hidden():
    def values(hidden):
        game = played(stacked("trash", [hidden, "7 7 7"], "5 K", size=3), "draw")
        return tg.action_values(game.view(0))

    assert values("A 2 3") == values("9 J Q")


@settings(max_examples=25)
@given(games(most_players=3))
def test_any_position_can_be_judged_and_explained(game):
    choices = (g.view(g.player) for g in positions(game) if len(g.legal_actions()) > 1)
    for view in islice(choices, 0, 30, 15):
        assert tuple(tg.action_values(view)) == view.legal
        assert tg.hint(view).action in view.legal and tg.hint(view).reason


def test_a_hint_counts_on_what_a_reshuffle_has_shown():
    """The three face-down cards average 1/3 each."""
    view = reshuffled_view()
    places = tuple(tg.Action(f"place {slot}") for slot in range(1, 7))
    view = evolve(view, phase="taken", held="4c", discard=view.discard[:-1], legal=places)
    assert "from 25.0 to " in tg.hint(view).reason


@pytest.mark.parametrize(
    ("last_card", "move", "words"),
    [("3", "place 6", "You go out."), ("9", "place 1", "You stay in")],
)
def test_a_hint_says_whether_the_move_goes_out(last_card, move, words):
    layouts = {"3": ["2 K 3 / 2 K 8", "T 9 8 / Q 6 5"], "9": ["Q T 8 / 9 J 7", "2 3 K / 2 3 5"]}
    game = stacked("golf", layouts[last_card], f"4 {last_card}", flips=5, last_turn=False)
    played(game, "flip 1, flip 2, flip 3, flip 4, flip 5, " * 2 + "draw")
    hint = tg.hint(game.view(0))
    assert hint.action == move and words in hint.reason
    assert hint.to_dict()["values"] == tg.action_values(game.view(0))


@pytest.mark.parametrize("rules", [{}, {"out_penalty": 10}, {"out_doubles": True}])
def test_a_hint_to_stay_in_tells_of_a_penalty_where_there_is_one(rules):
    game = stacked("golf", ["Q T 8 / 9 J 7", "2 3 K / 2 3 5"], "4 9", flips=5, **rules)
    played(game, "flip 1, flip 2, flip 3, flip 4, flip 5, " * 2 + "draw")
    reason = tg.hint(game.view(0)).reason
    assert "You stay in" in reason and ("pays a penalty" in reason) == bool(rules)


@pytest.mark.parametrize(
    ("seat", "is_over", "cause"),
    [(1, False, "not seat 1's turn"), (None, False, "onlooker"), (0, True, "the game is over")],
)
def test_a_hint_with_no_move_to_make_says_why(seat, is_over, cause):
    game = tg.play("golf", ["random"] * 2, seed=1) if is_over else tg.new_game("golf")
    with pytest.raises(tg.InvalidArgument, match=cause):
        tg.hint(game.view(seat))


@pytest.mark.parametrize("rules", [None, "eight-card", {"place_face_down": True}])
def test_a_reason_promises_no_turn_that_will_not_come(rules):
    for seed in range(4):
        rules = tg.make_rules("golf", rules, {"rounds": 1})
        for game in positions(tg.play("golf", ["greedy"] * 2, seed=seed, rules=rules)):
            if not game.is_over and (view := game.view(game.player)).phase != "start":
                reason = tg.hint(view).reason
                if view.out is not None or "You go out" in reason:
                    assert not re.search("swapped|round nearer|You stay in", reason)
                if rules.place_face_down and view.phase == "taken":
                    assert "You stay in" not in reason


def test_a_reason_says_what_is_wrong_with_a_move_that_scores_less_for_now():
    game = stacked("golf", ["2 K T / 2 K 8", "T 3 5 / 6 3 4"], "Q 9", flips=3, rounds=2)
    played(game, "flip 1, flip 2, flip 3, " * 2 + "draw, place 3")
    assert tg.analyze(game).decisions[-1].reason == (
        "Discard the 9. Your expected score stays 25.5. If you put the 9 over the 10 in slot 3, "
        "it is 24.2 for now, but you would turn no card up and the next player could save 14.0 "
        "points with the 10."
    )


@pytest.mark.parametrize("call", [tg.hint, tg.action_values])
def test_a_game_in_place_of_a_view_is_named(call):
    with pytest.raises(tg.InvalidArgument, match=r"game\.view.* not a Game"):
        call(tg.new_game("golf"))
