"""The built-in bots. Each is a function of a view, as a user's bot is, and keeps no state."""

from collections.abc import Callable
from random import Random

from trashgolf._util.wording import quote, suggest
from trashgolf.bots import trash
from trashgolf.bots.golf import greedy as golf_greedy
from trashgolf.bots.unknown_cards import without_unknown_discards
from trashgolf.core.actions import DRAW, TAKE, Action
from trashgolf.engine.sample import sample_round
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules


def random(view: View, rng: Random) -> Action:
    """Pick uniformly among the legal actions."""
    check_can_move(view)
    return view.legal[int(rng.random() * len(view.legal))]


def greedy(view: View, rng: Random) -> Action:
    """Count cards, and look one step ahead."""
    check_can_move(view)
    view = without_unknown_discards(view)
    if isinstance(view.rules, GolfRules):
        return golf_greedy.choose(view, view.rules)
    return trash.greedy(view)


def expert(view: View, rng: Random) -> Action:
    """Play to win, minding when the round will end and what the next player gets."""
    check_can_move(view)
    view = without_unknown_discards(view)
    if isinstance(view.rules, GolfRules):
        if _has_forbidden_placement(view):
            return golf_greedy.choose(view, view.rules)
        from trashgolf.bots.expert_values import expert_action_values  # noqa: PLC0415 - loads NumPy

        values = expert_action_values(view, view.rules)
        threshold = max(values.values()) - golf_greedy.TOLERANCE
        return next(action for action, value in values.items() if value >= threshold)
    return trash.expert(view, view.rules)


def _has_forbidden_placement(view: View) -> bool:
    """Whether a house rule forbids a `place`. The expert's network assumes that none does."""
    if not traits(view.rules).has_refuse_hook:
        return False
    round = sample_round(view, Random(0))
    if view.phase in {"opening", "flip"}:  # look at this seat's next turn
        while round.legal and (round.mover, round.phase) != (view.seat, "start"):
            round.step(round.legal[0])
    rounds_after_pickup = [
        round.copy_after(action) for action in (DRAW, TAKE) if action in round.legal
    ]
    return any(
        later_round.held and not set(later_round.lookups.place_actions).issubset(later_round.legal)
        for later_round in rounds_after_pickup or [round]
    )


BUILTIN_BY_NAME = {"random": random, "greedy": greedy, "expert": expert}
BOTS = tuple(BUILTIN_BY_NAME)


def builtin_bot(name: str) -> Callable[[View, Random], Action]:
    """Return `random`, `greedy` or `expert` as a function `bot(view, rng)`, to call from yours."""
    if name not in BUILTIN_BY_NAME:
        raise InvalidArgument(f"there is no bot {quote(name)}; {suggest(name, BUILTIN_BY_NAME)}")
    return BUILTIN_BY_NAME[name]


def check_can_move(view: View) -> None:
    """Raise an error that says why the view has no legal action, if it has none."""
    if view.legal:
        return
    if view.player is None:
        cause = "the game is over"
    elif view.seat is None:
        cause = "this is an onlooker's view"
    else:
        cause = f"it is not seat {view.seat}'s turn"
    raise InvalidArgument(f"{cause}, so there is nothing to choose")
