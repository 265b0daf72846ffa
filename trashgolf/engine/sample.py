"""Builds a playable round from a view by dealing its hidden cards at random.

Bots and the `analysis` package use such samples to try moves out.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from trashgolf.core.cards import RANK_OF, UNKNOWN, packs
from trashgolf.core.events import ALL
from trashgolf.engine.deck import Deck
from trashgolf.engine.match import Match, round_class
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of
from trashgolf.engine.view_data import ViewData, cards_known


def sample_match(view: ViewData, rng: Random, one_round: bool) -> Match:
    match = Match(sample_round(view, rng))
    match.outcome = view.outcome
    if one_round:
        match.last_round = view.round
    match.initial_state = match.copy()
    return match


def sample_round(view: ViewData, rng: Random) -> Round:
    deck = Deck(rng.random().hex())
    family = round_class(view.rules)
    round = family(view.game, view.rules, deck, view.round, view.dealer, view.totals)
    layouts = [cards_known(view, seat) for seat in range(round.seats)]
    face_down, round.stock = _hidden_cards(view, layouts, rng)
    round.layouts = [_fill_unknown(layout, face_down) for layout in layouts]
    for seat, row in enumerate(view.seen_by):
        round.seen_by |= {(seat, slot): viewers for slot, viewers in enumerate(row, 1) if viewers}
    round.down = [mask_of(s for s, card in enumerate(row, 1) if not card) for row in view.layouts]
    round.discard = _fill_unknown(view.discard, face_down)
    round.reshuffles = int(view.stock_ranks is not None)
    (held,) = _fill_unknown([view.held or ""], face_down)
    round.held = round.stock.pop() if len(round.stock) > view.stock else held
    round.held_seen_by = view.held_seen_by or ALL
    round.phase, round.turns, round.out = view.phase, view.turns, view.out
    round.finished, round.missing = view.finished, list(view.missing)
    # With nobody to move, use this seat if it sees a held card, and otherwise the next seat.
    last_mover = ((view.seat or 0) + (not view.held)) % round.seats
    round.player = last_mover if view.player is None else view.player
    round.resume()
    return round


def _fill_unknown(cards: Sequence[str | None], hidden: list[str]) -> list[str]:
    return [hidden.pop() if card is None or card == UNKNOWN else card for card in cards]


def _hidden_cards(
    view: ViewData, layouts: Sequence[Sequence[str | None]], rng: Random
) -> tuple[list[str], list[str]]:
    """Shuffled cards for the face-down or unknown ones, and for the stock with a hidden draw."""
    unseen_counts = Counter(packs(view.rules.decks, view.rules.jokers))
    unseen_counts.subtract(card for card in chain(*layouts, view.discard, [view.held]) if card)
    unknown_count = -unseen_counts.pop(UNKNOWN, 0)
    for card in (-unseen_counts).elements():
        if card.endswith("?"):  # it stands for any card of its rank
            unseen_counts.subtract(
                [other for other in unseen_counts.elements() if RANK_OF[other] == RANK_OF[card]][:1]
            )
    hidden = _shuffled(list(unseen_counts.elements()), rng)
    if view.stock_ranks is None:
        face_down_count = unknown_count + sum(layout.count(None) for layout in layouts)
        return hidden[:face_down_count], hidden[face_down_count:]
    needed_in_stock = dict(view.stock_ranks)
    for_layouts: list[str] = []
    for_stock: list[str] = []
    for card in hidden:
        needed_in_stock[RANK_OF[card]] -= 1
        (for_stock if needed_in_stock[RANK_OF[card]] >= 0 else for_layouts).append(card)
    # The split takes each rank's first copies, which would leave an order in both parts.
    return _shuffled(for_layouts, rng), _shuffled(for_stock, rng)


def _shuffled(cards: list[str], rng: Random) -> list[str]:
    """By `random()` alone, which is all that Python promises to keep between releases."""
    random = rng.random
    return sorted(cards, key=lambda _: random())
