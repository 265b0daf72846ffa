"""Builds a playable round from a view by dealing its hidden cards at random.

Bots and the `analysis` package use such samples to try moves out.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from trashgolf.core.cards import RANK_OF, UNKNOWN, cards_in_packs
from trashgolf.core.events import SEEN_BY_ALL
from trashgolf.engine.deck import Deck
from trashgolf.engine.match import Match, round_class
from trashgolf.engine.round import Round
from trashgolf.engine.slots import mask_of
from trashgolf.engine.view_data import ViewData, known_layout


def sample_match(view: ViewData, rng: Random, one_round: bool) -> Match:
    """Return a match that starts from a sample. With `one_round`, it ends with that round."""
    match = Match(sample_round(view, rng))
    match.outcome = view.outcome
    if one_round:
        match.last_round_number = view.round
    match.initial_state = match.copy()
    return match


def sample_round(view: ViewData, rng: Random) -> Round:
    deck = Deck(rng.random().hex())
    cls = round_class(view.rules)
    round = cls(view.game, view.rules, deck, view.round, view.dealer, view.totals)
    known_layouts = [known_layout(view, seat) for seat in range(round.seat_count)]
    filler_cards, round.stock = _split_unseen_cards(view, known_layouts, rng)
    round.layouts = [_fill_gaps(layout, filler_cards) for layout in known_layouts]
    for seat, layout_seen_by in enumerate(view.seen_by):
        round.seen_by |= {
            (seat, slot): seen_by for slot, seen_by in enumerate(layout_seen_by, 1) if seen_by
        }
    round.down_masks = [
        mask_of(slot for slot, card in enumerate(layout, 1) if not card) for layout in view.layouts
    ]
    round.discard = _fill_gaps(view.discard, filler_cards)
    # A view does not have the real count.
    round.reshuffle_count = 0 if view.stock_ranks is None else 1
    (held,) = _fill_gaps([view.held or ""], filler_cards)
    has_hidden_draw = len(round.stock) > view.stock  # another seat holds one of these cards
    round.held = round.stock.pop() if has_hidden_draw else held
    round.held_seen_by = view.held_seen_by or SEEN_BY_ALL
    round.phase, round.turn_count, round.out_seat = view.phase, view.turns, view.out
    round.finished_seats, round.missing_counts = view.finished, list(view.missing)
    # A round needs a mover even when the view has none, because play is over.
    own_seat = view.seat or 0
    stand_in_mover = own_seat if view.held else (own_seat + 1) % round.seat_count
    round.mover = stand_in_mover if view.player is None else view.player
    round.recompute_state()
    return round


def _fill_gaps(cards: Sequence[str | None], filler_cards: list[str]) -> list[str]:
    """Replace each unseen (None) or unknown card with one popped from `filler_cards`."""
    return [filler_cards.pop() if card is None or card == UNKNOWN else card for card in cards]


def _split_unseen_cards(
    view: ViewData, known_layouts: Sequence[Sequence[str | None]], rng: Random
) -> tuple[list[str], list[str]]:
    """Shuffle the unseen cards into filler cards and a stock, which includes any hidden draw."""
    unseen_counts = Counter(cards_in_packs(view.rules.decks, view.rules.jokers))
    seen_cards = chain(*known_layouts, view.discard, [view.held])
    unseen_counts.subtract(card for card in seen_cards if card)
    # A recording's `??` and `K?` are in no pack, so their counts are now negative.
    unknown_count = -unseen_counts.pop(UNKNOWN, 0)
    for card in (-unseen_counts).elements():
        if card.endswith("?"):  # its suit was not named, so use up any one card of its rank
            same_rank = [
                other for other in unseen_counts.elements() if RANK_OF[other] == RANK_OF[card]
            ]
            unseen_counts.subtract(same_rank[:1])
    unseen_cards = _shuffled(list(unseen_counts.elements()), rng)
    if view.stock_ranks is None:
        gap_count = unknown_count + sum(layout.count(None) for layout in known_layouts)
        return unseen_cards[:gap_count], unseen_cards[gap_count:]
    needed_in_stock = dict(view.stock_ranks)  # a reshuffle shows the stock's count of each rank
    filler_cards: list[str] = []
    stock: list[str] = []
    for card in unseen_cards:
        if needed_in_stock[RANK_OF[card]] > 0:
            needed_in_stock[RANK_OF[card]] -= 1
            stock.append(card)
        else:
            filler_cards.append(card)
    # Splitting biases the order, so shuffle both parts again.
    return _shuffled(filler_cards, rng), _shuffled(stock, rng)


def _shuffled(cards: list[str], rng: Random) -> list[str]:
    """Shuffle with `random()`, since `rng.shuffle` may change between Python releases."""
    random = rng.random
    return sorted(cards, key=lambda _: random())
