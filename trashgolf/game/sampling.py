"""Dealing the hidden cards of a view afresh, for bots that search."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from random import Random

from trashgolf.cards import RANK_OF, packs
from trashgolf.engine import empty_table
from trashgolf.engine.state import State
from trashgolf.game.game import Game
from trashgolf.game.view import View
from trashgolf.header import Header, default_name


def sample_game(view: View, rng: Random) -> Game:
    state = sample_state(view, rng)
    names = tuple(map(default_name, range(state.seats)))
    return Game(Header(view.game, state.seed, names, view.rules), state, has_replay=False)


def sample_state(view: View, rng: Random) -> State:
    seats = len(view.layouts)
    state = empty_table(view.rules, seats, rng.random().hex())
    for_layouts, state.stock = _hidden_cards(view, rng)
    for layout in view.layouts:
        state.layouts.append([card or for_layouts.pop() for card in layout])
        state.down.append(sum(1 << index for index, card in enumerate(layout) if card is None))
    state.discard = list(view.discard)
    if view.player is not None:
        state.player = view.player
    else:
        # All that matters of the last mover is whether this seat sees a card left in hand.
        state.player = view.seat if view.held else (view.seat + 1) % seats
    if len(state.stock) > view.stock:
        state.held, state.held_is_secret = state.stock.pop(), True
    elif view.held:
        state.held = view.held
        state.held_is_secret = view.held_seen_by == "owner"
    state.round, state.dealer, state.totals = view.round, view.dealer, view.totals
    state.phase, state.turns, state.out = view.phase, view.turns, view.out
    state.finished, state.missing = view.finished, list(view.missing)
    state.reshuffles = int(view.stock_ranks is not None)
    state.resume()
    state.outcome = view.outcome
    return state


def _hidden_cards(view: View, rng: Random) -> tuple[list[str], list[str]]:
    """Shuffled cards for the face-down slots, and for the stock with another's hidden card."""
    left = Counter(packs(view.rules.decks, view.rules.jokers))
    left.subtract(card for card in chain(*view.layouts, view.discard, [view.held]) if card)
    hidden = _shuffled(list(left.elements()), rng)
    if view.stock_ranks is None:
        face_down = sum(layout.count(None) for layout in view.layouts)
        return hidden[:face_down], hidden[face_down:]
    wanted = dict(view.stock_ranks)
    for_layouts: list[str] = []
    for_stock: list[str] = []
    for card in hidden:
        wanted[RANK_OF[card]] -= 1
        (for_stock if wanted[RANK_OF[card]] >= 0 else for_layouts).append(card)
    # The split takes each rank's first copies, which would leave an order in both parts.
    return _shuffled(for_layouts, rng), _shuffled(for_stock, rng)


def _shuffled(cards: list[str], rng: Random) -> list[str]:
    """By `random()` alone, which is all that Python promises to keep between releases."""
    random = rng.random
    return sorted(cards, key=lambda _: random())
