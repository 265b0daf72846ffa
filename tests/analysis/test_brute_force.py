"""Values that are called exact, against playing out every way that the hidden cards could lie."""

from collections import defaultdict
from itertools import permutations
from random import Random
from statistics import fmean

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import positions
from trashgolf.core.cards import RANK_OF, RANKS
from trashgolf.engine.scoring import margin


def hidden_slots(view):
    return [
        (seat, index)
        for seat, layout in enumerate(view.layouts)
        for index, card in enumerate(layout)
        if not card and not view.known[seat][index]
    ]


def with_a_short_stock(view, rng):
    """All but two of the stock's cards are put at the bottom of the discard pile."""
    gone = view.sample(rng)._round.stock[2:]
    ranks = [RANK_OF[card] for card in gone]
    less = lambda counts: counts and {rank: counts[rank] - ranks.count(rank) for rank in RANKS}  # noqa: E731
    return attrs.evolve(
        view,
        stock=view.stock - len(gone),
        discard=(*gone, *view.discard),
        unseen=less(view.unseen),
        stock_ranks=less(view.stock_ranks),
    )


def every_deal(view, one_round):
    first, places = view.sample(Random(0), one_round=one_round), hidden_slots(view)
    down, stock = [first._round.layouts[seat][i] for seat, i in places], first._round.stock
    if view.stock_ranks:
        orders = (a + b for a in permutations(down) for b in permutations(stock))
    else:
        orders = permutations(down + stock)
    for order in orders:
        game = first.copy()
        for (seat, index), card in zip(places, order, strict=False):
            game._round.layouts[seat][index] = card
        game._round.stock = list(order[len(places) :])
        game._round.recompute_state()
        yield game


def round_margin(game, seat):
    return margin(game.scores[0], seat)


def win_share(game, seat):
    assert game.is_over, "an exact chance needs the game to end with this turn"
    return (seat in game.winners) / len(game.winners)


def value(deals, action, seat, payoff):
    """The mean payoff, where the seat goes on as well as it can from what it sees."""
    ended, alike = [], defaultdict(list)
    for game in (deal.copy() for deal in deals):
        game.apply(action)
        if game.scores:
            ended.append(payoff(game, seat))
        else:
            assert game.player == seat, "an exact value needs the round to end with this turn"
            alike[game.view(seat)].append(game)
    for view, group in alike.items():
        ended += [max(value(group, it, seat, payoff) for it in view.legal)] * len(group)
    return fmean(ended)


def small_last_turn(game, seed):
    views = (each.view(each.player) for each in positions(game, seed) if not each.is_over)
    small = (v for v in views if len(v.legal) > 1 and len(hidden_slots(v)) <= 3 and v.discard)
    last_turns = [v for v in small if v.out is not None or v.turns + 1 >= v.rules.max_turns]
    assume(last_turns)
    return with_a_short_stock(last_turns[-1], Random(seed))


@settings(max_examples=40)
@given(games(most_players=2, house=False), st.integers(0, 1000))
def test_an_exact_value_is_the_mean_over_every_deal(game, seed):
    view = small_last_turn(game, seed)
    hint = tg.hint(view)
    assume(not hint.noise)
    assert "owner" not in view.seen_by[1 - view.seat]
    deals = list(every_deal(view, one_round=True))
    expected = {action: value(deals, action, view.seat, round_margin) for action in view.legal}
    assert hint.values == pytest.approx(expected, abs=1e-6)


@settings(max_examples=60)
@given(games(most_players=3, house=False), st.integers(0, 1000))
def test_an_exact_chance_is_the_mean_over_every_deal(game, seed):
    view = small_last_turn(game, seed)
    if getattr(view.rules, "scoring", None) != "countdown":  # make the game close
        totals = [*view.totals]
        totals[view.seat] += round(max(tg.action_values(view).values()) + margin(totals, view.seat))
        view = attrs.evolve(view, totals=tuple(totals))
    hint = tg.hint(view)
    assert hint.noise or not hint.win_noise or view.round < view.rules.rounds
    assume(not hint.win_noise)
    deals = list(every_deal(view, one_round=False))
    expected = {action: value(deals, action, view.seat, win_share) for action in view.legal}
    assert hint.win_chances == pytest.approx(expected, abs=1e-6)
    assert expected[hint.action] == pytest.approx(max(expected.values()))
