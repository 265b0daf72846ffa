"""The rules in motion. Nothing here reads or writes a file."""

from __future__ import annotations

from trashgolf.engine.golf import GolfState
from trashgolf.engine.state import State
from trashgolf.engine.trash import TrashState
from trashgolf.header import Header, Stack
from trashgolf.rules.options import AnyRules, GolfRules


def empty_table(rules: AnyRules, seats: int, seed: str, stack: Stack = ()) -> State:
    """The state of the rules' family, before any card is dealt."""
    if isinstance(rules, GolfRules):
        return GolfState(rules, seats, seed, stack)
    return TrashState(rules, seats, seed, stack)


def start(header: Header) -> State:
    """The state after the first deal."""
    state = empty_table(header.rules, len(header.players), header.seed, header.stack)
    state.deal()
    return state
