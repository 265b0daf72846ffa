"""Right and wrong uses of the library, for mypy and pyright. This file is never run.

Each wrong use has an ignore comment, and both checkers report a comment that is not needed.
"""

from random import Random
from typing import assert_type

import trashgolf as tg
from trashgolf import events


def right_bot(view: tg.View, rng: Random) -> tg.Action:
    own = view.layouts[view.seat]
    return view.legal[0] if view.phase == "drawn" and None in own else rng.choice(view.legal)


def bot_with_other_names(seen: tg.View, _: Random) -> str:
    return "draw" if seen.legal[0].kind == "draw" else seen.legal[-1]


class RightClass:
    def __call__(self, view: tg.View, rng: Random) -> tg.Action:
        return view.legal[0]


def bot_without_rng(view: tg.View) -> tg.Action:
    return view.legal[0]


def bot_that_returns_a_number(view: tg.View, rng: Random) -> int:
    return 0


class ClassWithoutCall:
    def choose(self, view: tg.View, rng: Random) -> tg.Action:
        return view.legal[0]


def right_uses(name: str, game: tg.Game) -> None:
    assert_type(tg.make_rules("golf").points["K"], int)
    assert_type(tg.make_rules("garbage", {"size": 3}).wild, tuple[str, ...])
    assert_type(tg.make_rules(name).rounds, int)
    tg.new_game(name, rules=tg.make_rules(name))
    tg.play(name, [right_bot, bot_with_other_names, RightClass, RightClass(), "greedy", None])
    tg.simulate(name, [right_bot, tg.builtin_bot("greedy")], games=2)
    bot: tg.Bot = right_bot
    tg.hint(game.view(game.player))
    game.apply(bot(game.view(0), Random(0)))
    assert_type(game.view(0).seat, int)
    assert_type(game.view(None).seat, None)
    for event in game.events:
        tg.narrate(event, game.players)
        if event.type == "place":
            assert_type(event.slot, int)
        match event:
            case events.Flip(slot=slot):
                assert_type(slot, int)
            case events.RoundEnd():
                assert_type(event.scores, tuple[int, ...])
            case _:
                pass


def wrong_uses(game: tg.Game, view: tg.View, report: tg.Report) -> None:
    _ = view.phase == "drawnn"  # type: ignore[comparison-overlap]
    _ = view.legal[0].kind == "plaec"  # type: ignore[comparison-overlap]
    _ = report.status == "ok"  # type: ignore[comparison-overlap]
    _ = game.events[0].type == "drew"  # type: ignore[comparison-overlap]
    _ = game.events[0].slto  # type: ignore[union-attr]
    _ = tg.make_rules("trash").points  # type: ignore[attr-defined]
    _ = view.seat.upper()  # type: ignore[attr-defined]
    _ = view.layouts[game.view(None).seat]  # type: ignore[call-overload]
    game.is_over = True  # type: ignore[misc]
    game.forfeit(0, "bored")  # type: ignore[arg-type]
    tg.play("golf", [bot_without_rng, "greedy"])  # type: ignore[list-item]
    tg.play("golf", [bot_that_returns_a_number, "greedy"])  # type: ignore[list-item]
    tg.simulate("golf", [ClassWithoutCall, "greedy"])  # type: ignore[list-item]
