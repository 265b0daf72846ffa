"""Advice, marks and the expert in a round that can end the game."""

import pytest

import trashgolf as tg
from support import played, stacked

LAYOUTS = ["J 10 Jk / J 10 ?", "Bob*=K 5 Jk / A 5 A"]


def behind_by_one(**options):
    """Bob has -11, and taking the 3 makes -10."""
    return tg.position("golf", LAYOUTS, discard="Q 3", **options)


def test_a_certain_loss_is_not_advised_where_a_win_is_possible():
    hint = tg.hint(behind_by_one())
    assert (hint.action, max(hint.values, key=hint.values.get)) == ("draw", "take")
    # Of the 41 unseen cards, three kings and two aces win, and four 2s tie.
    assert hint.win_chances["flip 6"] == pytest.approx(7 / 41)
    assert (hint.win_chances["take"], hint.win_noise) == (0, 0)
    assert tg.builtin_bot("expert")(behind_by_one(), None) == "draw"


@pytest.mark.parametrize(
    ("options", "chance"),
    [
        ({"totals": [0, 2]}, 1),
        ({"totals": [99, 0]}, 0),
        ({"rules": {"rounds": 9}}, pytest.approx(0.5, abs=0.03)),
    ],
)
def test_the_points_decide_where_the_chances_do_not(options, chance):
    view = behind_by_one(**options)
    hint = tg.hint(view)
    assert (hint.action, hint.win_chances["take"]) == ("take", chance)
    assert tg.builtin_bot("expert")(view, None) == "take"


def test_the_last_of_many_rounds_is_played_to_win():
    assert tg.hint(behind_by_one(rules={"rounds": 9}, round=9, totals=[30, 30])).action == "draw"


def last_decision(move, rounds=1):
    rules = {"flips": 5, "rounds": rounds}
    game = stacked("golf", ["K 5 Jk / A 5 A", "J T Jk / J T 9"], "3 9", **rules)
    played(game, "flip 1, flip 2, flip 3, flip 4, flip 5, " * 2 + f"flip 6, {move}")
    return tg.analyze(game).decisions[-1]


def test_marks_follow_the_chance_while_the_loss_stays_in_points():
    take, draw = last_decision("take"), last_decision("draw")
    assert (take.mark, take.best, take.loss, take.win_chance_lost) == (
        "blunder",
        "draw",
        0,
        pytest.approx(take.win_chances["draw"]),
    )
    assert draw.mark is None and draw.loss > 1
    assert (last_decision("take", 9).mark, last_decision("draw", 9).mark) == (None, "inaccuracy")


def test_in_garbage_a_wild_goes_by_the_chance_too():
    view = tg.position(
        "garbage",
        ["? ?", "Bob*=A 2"],
        held="K",
        discard="A",
        round=9,
        totals=[0, 1],
        rules={"size": 2, "last_turn": True},
    )
    hint = tg.hint(view)
    # The 48 unseen cards have three kings, three 2s and two aces. A missing slot makes a tie.
    assert hint.win_chances == pytest.approx(
        {"place 1": 0.5 + 3 / 48, "place 2": 0.5 + 2.5 / 48}, abs=0.002
    )
    assert (hint.action, hint.win_noise) == ("place 1", 0)


def test_within_the_noise_the_plainly_better_move_is_advised():
    view = tg.position(
        "golf", ["? ? / (6) (J)", "? ? / ? ?"], discard="Q", held="A", rules="four-card"
    )
    hint = tg.hint(view)
    assert hint.action == "place 4" and hint.values["place 4"] == max(hint.values.values())
    assert "matched" not in hint.reason


def test_the_movers_layout_alone_is_enough(cli):
    line = "hint --game golf --layout 'K ? 7 / ? 3 ?' --discard 7"
    assert "assumes 1 other player, with every card face down" in " ".join(cli(line).out.split())
    assert "2 other players" in cli(f"{line} --totals 3,-4,5 --json").json["assumed"]
    assert tg.position("trash", "A ? ?", totals=[3, 5]).layouts[1] == (None,) * 5


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("golf", "--round 2", "no round 2 in a game of 1 round; set rounds"),
        ("golf", "--round 0", "a whole number from 1"),
        ("golf", "--totals 1,x", "--totals takes whole numbers"),
        ("golf", "--totals 1,2,3", "one total for each of the 2 players, not 3"),
        ("golf", "--totals 1,50 -r target=50", "that game is over"),
        ("trash", "--totals 6,5", "the totals are the hands' sizes, here 6 and 6"),
    ],
)
def test_a_round_or_totals_that_cannot_be_are_refused(cli, game, options, cause):
    layouts = "--layout 'A 2 ? / ? ? ?' " * 2
    result = cli(f"hint --game {game} {layouts} {options}")
    assert result.status and cause in result.err


def test_the_viewer_has_each_players_chance_from_the_deal_to_the_result():
    from trashgolf.analysis.timeline import chances_over_time

    game = tg.play("golf", ["random", "expert"], seed=1, rules={"rounds": 2})
    decisions = tg.analyze(game).decisions
    for seat, line in enumerate(chances_over_time(game, decisions)):
        assert (line[0], line[-1]) == ((0, 0.5), (2, float(seat in game.winners)))
        assert len(line) == 3 + sum(it.player == seat for it in decisions)


def test_a_last_turn_with_dozens_of_hidden_cards_is_sampled():
    rules = {"rows": 3, "columns": 5, "flips": 0, "max_turns": 1}
    hint = tg.hint(tg.new_game("golf", players=3, seed=1, rules=rules).view(0))
    assert 0 < hint.win_noise < 0.02 and hint.win_chances["flip 1"] == pytest.approx(
        1 / 3, abs=0.02
    )


@pytest.mark.parametrize(
    ("layouts", "discard", "held", "advice"),
    [
        (["? ? / (9) (6)", "? ? / (3) ?"], "9 Q 7 Q J", "K", "place 3"),
        (
            ["? ? / (Q) (3)", "? ? / ? ?"],
            "7 Q 9 T J Q T 9 J J 6 6 T 5 8 4 8 8 7 7 5 7",
            "5",
            "place 3",
        ),
        (["? ? / (6) (J)", "? ? / ? ?"], "Q", "A", "place 4"),
    ],
)
def test_in_a_last_round_too_the_higher_card_goes(layouts, discard, held, advice):
    hint = tg.hint(
        tg.position("golf", layouts, discard=discard, held=held, rules="four-card", round=9)
    )
    assert hint.action == advice
    assert hint.win_chances[advice] >= max(hint.win_chances.values()) - hint.win_noise


def test_a_house_rule_that_cannot_change_the_winner_leaves_the_chances():
    plain, hint = (
        tg.hint(behind_by_one()),
        tg.hint(behind_by_one(rules={"house": ["lowest_bonus"]})),
    )
    assert hint.win_chances["draw"] == pytest.approx(plain.win_chances["draw"], abs=0.05)
    assert hint.action == "draw" and "0% if you take the 3" in hint.reason


def test_a_move_that_ends_the_game_at_once_has_its_exact_chance():
    layouts = ["K 5 3 / K 4 ?", "K A 2 / K A ?"]
    view = tg.position("golf", layouts, discard="Q", held="9", rules={"last_turn": False})
    assert tg.hint(view).win_chances["place 6"] == 0  # 21 against at most 12


def test_giving_up_the_last_slim_chance_is_marked():
    rules = {"flips": 5}
    game = stacked("golf", ["K 5 Jk / K 5 A", "J T Jk / J 2 9"], "3 9", **rules)
    played(game, "flip 1, flip 2, flip 3, flip 4, flip 5, " * 2 + "flip 6, flip 6")
    last = tg.analyze(game).decisions[-1]
    assert last.win_chances["flip 6"] == 0 < last.win_chance_lost < 0.02
    assert last.mark == "inaccuracy"


def test_two_experts_do_not_swap_aces_for_long():
    assert tg.play("golf", ["expert"] * 2, seed=9).view(None).turns < 60
