"""What the engine does with a user's hooks, and with those that go wrong."""

import pickle
import sys
from random import Random

import club_rules
import pytest

import trashgolf as tg
from support import played, positions, stacked

LAYOUTS = ["9 2 / 9 3", "K K / A 4"]
SHORT = {"columns": 2, "flips": 3, "rounds": 2, "last_turn": False}
OPENING = "flip 1, flip 2, flip 3, " * 2


def rule_with(**hooks):
    methods = {name: staticmethod(hook) for name, hook in hooks.items()}
    return tg.house_rule("test.rule")(type("Rule", (), methods))()


def test_the_order_is_score_then_going_out_then_settle():
    seen = []
    rule = rule_with(
        score=lambda layout, items, _: [*items, tg.ScoreItem("nines", 10 * (layout[0] == "9c"))],
        settle=lambda result: seen.append(result) or {1: tg.ScoreItem("tip", 1)},
        starter=seen.append,
    )
    game = played(stacked("golf", LAYOUTS, "5", **SHORT, out_doubles=True, house=[rule]), OPENING)
    game.apply("flip 4")
    assert game.scores == ((30, 6),)
    layouts = (("9c", "2c", "9d", "3c"), ("Kc", "Kd", "Ac", "4c"))
    assert seen == [
        tg.RoundResult(layouts, it, (0, 0), 0, 1, game.rules) for it in [(30, 5), (30, 6)]
    ]


def test_refuse_gets_the_movers_view_with_all_that_the_options_allow():
    views = []
    rule = rule_with(
        refuse=lambda view, action: views.append(view) or ("no" * (action == "discard") or None)
    )
    game, plain = (
        tg.new_game("golf", seed=1, rules={"flips": 0, "house": it}) for it in ([rule], [])
    )
    for each in (game, plain):
        each.apply("draw")
    assert views[-1].to_dict() | {"rules": None} == plain.view(0).to_dict() | {"rules": None}
    assert isinstance(views[-1], tg.View) and game.legal_actions() == plain.legal_actions()[1:]
    assert tg.View.from_dict(game.view(0).to_dict()) == game.view(0)
    assert game.view(0).sample(Random(0)).legal_actions() == game.legal_actions()


def test_if_every_action_is_refused_none_is():
    rules = [[], [rule_with(refuse=lambda *_: "no")]]
    plain, game = (tg.play("golf", ["random"] * 2, seed=1, rules={"house": it}) for it in rules)
    assert game.actions == plain.actions


def test_the_last_starter_wins():
    first, last = "winner_starts", rule_with(starter=lambda _: 0)
    for house, starter in (([first, last], 0), ([last, first], 1)):
        game = stacked("golf", ["9 2 / 8 3", "K K / A 4"], "5", **SHORT, house=house)
        assert played(game, OPENING + "flip 4").player == starter


@pytest.mark.parametrize(
    ("hooks", "told"),
    [
        (
            {"score": lambda *_: 1 / 0},
            r"score \(test_hooks.py, line \d+\) raised ZeroDivisionError",
        ),
        ({"score": lambda *_: None}, "score gave None, but must give a list"),
        ({"score": lambda *_: [("x", 1)]}, "score gave a list, but must give a ScoreItem"),
        ({"score": lambda *_: [tg.ScoreItem("x", 1.5)]}, "points=1.5"),
        ({"score": lambda *_: [tg.ScoreItem("x", 10**30)]}, "at most 1,000,000,000"),
        ({"score": lambda *_: [tg.ScoreItem("x", 1, [0])]}, r"slots=\(0,\)"),
        ({"score": lambda layout: []}, "score raised TypeError"),
        (
            {"score": lambda layout, *_: {}[layout]},
            r"KeyError: \('\?\?', '\?\?', '\?\?', '\?\?'\)$",
        ),
        ({"score": lambda *_: sys.exit(0)}, "raised SystemExit"),
        ({"settle": lambda _: None}, "settle gave None, but must give a dict"),
        (
            {"settle": lambda _: {2: tg.ScoreItem("x", 1)}},
            "gave 2, but must give a seat from 0 to 1",
        ),
        ({"settle": lambda _: {0: 5}}, "gave 5, but must give a ScoreItem"),
        ({"starter": lambda _: True}, "starter gave True"),
        ({"starter": lambda _: -1}, "starter gave -1"),
        ({"refuse": lambda view, _: view.round > 1 or None}, "refuse gave True"),
    ],
)
def test_a_hook_that_goes_wrong_is_named_and_changes_nothing(hooks, told):
    game = played(stacked("golf", LAYOUTS, "5", **SHORT, house=[rule_with(**hooks)]), OPENING)
    before = game.dumps(), game.summary(0)
    for _ in range(2):
        with pytest.raises(
            tg.HouseRuleError, match=f"^the house rule test.rule failed: .*({told})"
        ):
            game.apply("flip 4")
        assert (game.dumps(), game.summary(0)) == before
    game.apply("draw")
    assert tg.load(game.dumps()).view(0) == game.view(0)


def test_a_hook_that_fails_is_no_forfeit_and_no_corrupt_replay():
    rules = {"house": [rule_with(settle=lambda _: {})]}
    replay = tg.play("golf", ["greedy"] * 2, rules=rules).dumps()
    rules = {"house": [rule_with(settle=lambda _: 1 / 0)]}
    with pytest.raises(tg.HouseRuleError):
        tg.simulate("golf", ["expert", lambda view, _: tg.hint(view).action], games=2, rules=rules)
    reports = tg.validate(replay + tg.new_game("trash").dumps())
    assert (reports[0].error.code, reports[1].status) == ("house_rule", "unfinished")


def test_a_rule_that_no_process_can_import_survives_pickling():
    game = tg.play("golf", ["greedy"] * 2, rules={"house": [rule_with(settle=lambda _: {})]})
    assert pickle.loads(pickle.dumps(game)).rules == game.rules


def test_a_dropped_item_is_told_in_the_working():
    rule = rule_with(score=lambda _, items, __: (item for item in items if item.points < 9))
    card = tg.score_round("golf", ["9 2 3 / A 4 3"], rules={"house": [rule]})
    assert card.working == (("9 not counted (test.rule) +0, 1, 2+4, 3 3 cancel = 7",),)


def test_a_running_score_is_left_out_only_under_a_score_hook():
    tables = [
        str(tg.new_game("golf", rules={"house": it})) for it in ("card_points", "tie_penalty")
    ]
    assert ["shows" in table for table in tables] == [False, True]


def test_a_suit_is_asked_for_only_where_a_rule_reads_it():
    rules = {"house": "card_points"}
    assert tg.score_layout("golf", "K 5 Js / K 3 9", rules=rules) == 17
    refused = [
        lambda: tg.score_layout("golf", "K 5 J / K 3 9", rules=rules),
        lambda: tg.position("golf", ["K 5 ? / ? ? ?"] * 2, discard="J", rules=rules),
        lambda: tg.Recorder("golf", rules=rules).add("upcard J"),
    ]
    for call in refused:
        with pytest.raises(tg.InvalidInput, match="card_points depends on the suit of a J"):
            call()
    undeclared = rule_with(score=lambda layout, items, _: items * bool(tg.suit(layout[0])))
    with pytest.raises(tg.HouseRuleError, match="reads_suit"):
        tg.score_layout("golf", "K 5 J / K 3 9", rules={"house": [undeclared]})


def test_a_recording_waits_for_a_card_only_if_a_hook_looks_at_it():
    notes = "P0: draw A, place 1 9"
    rules = {"size": 1, "rounds": 1, "upcard": False}
    recorder = tg.Recorder("garbage", rules=rules | {"house": "lowest_bonus"})
    recorder.add(notes)
    assert recorder.game.totals == (-3, 1)
    recorder = tg.Recorder("garbage", rules=rules | {"house": [club_rules.AceInFirstSlot()]})
    recorder.add(notes)
    assert recorder.game.needed == {1: (1,)}
    recorder.add("reveal A")
    assert tg.load(recorder.dumps()).totals == (-2, -1)


def test_an_unknown_card_may_do_what_some_card_could():
    rules = {"flips": 0, "house": [club_rules.Superstition()]}
    for upcard, may_take in (("7", False), ("?", True)):
        recorder = tg.Recorder("golf", rules=rules)
        recorder.add(f"upcard {upcard}")
        assert ("take" in recorder.game.legal_actions()) == may_take


def test_a_hint_goes_for_a_bonus_that_the_ordinary_rules_do_not_have():
    def hint(house):
        layouts = ["Q ? Q / Q 3 K", "? ? 4 / 5 ? ?"]
        return tg.hint(tg.position("golf", layouts, held="Q", rules={"house": house}))

    assert hint([]).action == "place 6"
    found = hint(
        [
            rule_with(
                score=lambda layout, items, _: [
                    *items,
                    tg.ScoreItem("x", -90 * (layout[1][0] == "Q")),
                ]
            )
        ]
    )
    assert found.action == "place 2" and found.noise > 0 and "playouts" in found.reason


def test_the_environments_obey_a_house_rule_and_the_compiled_engine_names_it():
    rl = pytest.importorskip("trashgolf.rl", reason="it needs the rl extra", exc_type=ImportError)
    rules = {"house": "opening_flips"}
    env = rl.env("golf", rules=rules, play_forced=False)
    env.reset(seed=1)
    env.step(rl.ACTIONS.index("flip 2"))
    assert [rl.ACTIONS[i] for i in env.last()[0]["action_mask"].nonzero()[0]] == ["flip 5"]
    with pytest.raises(tg.InvalidRules, match="cannot run the house rule opening_flips"):
        rl.batch("golf", 2, rules=rules)


def test_a_game_with_house_rules_is_version_3_and_any_other_keeps_its_bytes():
    *_, game = positions(tg.new_game("golf", seed=1, rules={"house": "tie_penalty"}))
    assert b'"version":3' in game.dumps()
    assert b'"out_points":0,"house":[{"name":"tie_penalty","penalty":5}]}' in game.dumps()
    assert (
        tg.new_game("golf", seed=1, rules={"house": []}).dumps()
        == tg.new_game("golf", seed=1).dumps()
    )
    assert b"house" not in tg.Recorder("golf").dumps()


def test_a_reason_does_not_name_a_card_that_only_the_mover_has_seen():
    rule = rule_with(
        refuse=lambda v, action: f"{v.held} on {v.discard}" if action == "discard" else None
    )
    game = played(stacked("golf", LAYOUTS, "5 7", **SHORT, house=[rule]), OPENING + "draw")
    with pytest.raises(tg.IllegalAction, match=r"discard: \?\? on \('5c',\)"):
        game.apply("discard")


def test_the_expert_asks_only_about_positions_that_can_arise():
    def refuse(view, _):
        assert view.phase == "opening" or all(sum(map(bool, it)) >= 2 for it in view.layouts)

    assert tg.play("golf", ["expert"] * 2, rules={"house": [rule_with(refuse=refuse)]}).is_over


def test_a_seat_log_with_another_seats_refused_move_is_not_accepted():
    log = played(tg.new_game("golf"), "flip 1, flip 2").seat_log(1)
    log[0] = tg.new_game("golf", rules={"house": "opening_flips"}).seat_log(1)[0]
    with pytest.raises(tg.ReplayError, match="line 4: illegal"):
        tg.read_seat_log(log)


def test_a_recording_without_suits_gets_hints():
    recorder = tg.Recorder("golf", rules={"house": "keep_face_up", "max_turns": 2})
    recorder.add("upcard 7, flip 1 K, flip 2 5, flip 1 8, flip 2 9")
    assert tg.hint(recorder.game.view(0)).action in recorder.game.legal_actions()


def test_an_instance_of_a_replaced_class_plays_as_its_replay_is_verified():
    old = rule_with(settle=lambda _: {0: tg.ScoreItem("old", 1)})
    rule_with(settle=lambda _: {})
    assert tg.validate(tg.play("golf", ["greedy"] * 2, rules={"house": [old]}).dumps())


def test_a_misspelt_hook_is_refused():
    with pytest.raises(tg.InvalidRules, match="did you mean settle"):
        rule_with(setle=lambda _: {})
