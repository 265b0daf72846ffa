"""What must hold in every game, under any options and any legal play."""

import pickle
from collections import Counter
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import positions
from trashgolf.core.actions import ALL_ACTIONS
from trashgolf.core.cards import cards_in_packs
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import total_points

seeds = st.integers(0, 10**6)


def somewhere_in(game, seed):
    for _ in islice(positions(game, seed), Random(seed).randint(1, 150)):
        pass
    return game


@given(games(), seeds)
def test_no_card_is_made_or_lost(game, seed):
    whole = Counter(cards_in_packs(game.rules.decks, game.rules.jokers))
    for _ in positions(game, seed):
        state = game._match.round
        in_layouts = [card for layout in state.layouts for card in layout]
        assert (
            Counter(filter(None, [*in_layouts, *state.stock, *state.discard, state.held])) == whole
        )


@given(games(), seeds)
def test_every_game_ends_with_its_scores_added_up(game, seed):
    start = game.totals
    for _ in islice(positions(game, seed), 20_000):
        legal = game.legal_actions()
        assert list(legal) == sorted(legal, key=ALL_ACTIONS.index)
    assert game.is_over and game.winners and game.player is None
    assert game.totals == tuple(map(sum, zip(start, *game.scores, strict=True)))
    low, high = round_class(game.rules).score_bounds(game.rules)
    assert game.rules.house or all(low <= score <= high for row in game.scores for score in row)
    assert all(game.totals[seat] == min(game.totals) for seat in game.winners)


@given(games(), seeds)
def test_an_illegal_action_changes_nothing(game, seed):
    before = pickle.dumps(somewhere_in(game, seed))
    for action in {*ALL_ACTIONS, "place 0", "flip 99", "fold", ""} - set(game.legal_actions()):
        with pytest.raises(tg.IllegalAction):
            game.apply(action)
    assert pickle.dumps(game) == before


@given(games(), seeds)
def test_a_copy_is_independent_and_goes_the_same_way(game, seed):
    before = pickle.dumps(somewhere_in(game, seed))
    *_, copy = positions(game.copy(), seed)
    assert pickle.dumps(game) == before
    *_, unpickled = positions(pickle.loads(before), seed)
    *_, original = positions(game, seed)
    assert copy.dumps() == original.dumps() == unpickled.dumps()


@given(games(), seeds)
def test_what_is_written_loads_back_to_the_same_bytes(game, seed):
    loaded = tg.load(somewhere_in(game, seed).dumps())
    assert loaded.dumps() == game.dumps()
    assert loaded.summary() == game.summary()
    *_, finished = positions(loaded, seed)
    assert tg.validate(finished.dumps())[0].digest == finished.digest


@given(games(), seeds)
def test_a_scores_items_add_up_to_it(game, seed):
    *_, game = positions(game, seed)
    table = game._round
    assert (
        tuple(total_points(table.score_items(seat)) for seat in range(table.seat_count))
        == game.scores[-1]
    )
