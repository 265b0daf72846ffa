"""No hidden card reaches a player, and samples are honest."""

import pickle
from collections import Counter
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trashgolf as tg
from strategies import games
from support import played, positions, stacked
from trashgolf.actions import ALL_ACTIONS
from trashgolf.cards import RANK_OF, packs
from trashgolf.engine.shuffle import shuffled
from trashgolf.game.game import internals


def all_that_is_shown(game, seat):
    log = game.seat_log(seat)
    del log[0]["commit"]  # it stands for the deck, by design, and cannot be turned back into it
    shown = [game.view(seat), log, str(game), repr(game), game._repr_svg_()]
    if game.player == seat:
        shown.append(game.summary())
    for action in ALL_ACTIONS:
        if action not in game.view(seat).legal:
            with pytest.raises(tg.IllegalAction) as refusal:
                game.apply(action, player=seat)
            shown.append(refusal.value.to_dict())
    return shown


def twins(name, seed, moves, seat):
    """One game, and another with the same moves in which all that the seat has not seen differs."""
    pack = shuffled(packs(1, 0), str(seed), 1, 0)
    options = {"players": 3, "seed": "twins", "rules": {"jokers": 0, "rounds": 1}}
    *_, game = islice(positions(tg.new_game(name, stack=[pack], **options), seed), moves + 1)
    seen = str(game.seat_log(seat)[1:])
    hidden = [card for card in pack if f"'{card}'" not in seen]
    moved = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
    twin = tg.new_game(name, stack=[[moved.get(card, card) for card in pack]], **options)
    for action in game.actions:
        twin.apply(action)
    return game, twin


@pytest.mark.parametrize("name", ["golf", "trash", "garbage"])
def test_permuting_the_hidden_cards_changes_nothing_that_a_seat_is_shown(name):
    for moves in range(30):
        game, twin = twins(name, moves, moves, seat=moves % 3)
        assert game.dumps() != twin.dumps()
        assert all_that_is_shown(game, moves % 3) == all_that_is_shown(twin, moves % 3)


@pytest.mark.parametrize("name", ["golf", "garbage"])
def test_nor_the_viewer_for_that_seat_or_its_verdicts(name):
    game, twin = twins(name, 1, 20, seat=0)
    assert tg.to_html(game) != tg.to_html(twin)
    assert tg.to_html(game, seat=0, analyze=True) == tg.to_html(twin, seat=0, analyze=True)


def test_a_bot_has_no_path_to_the_seed():
    def pry(view, rng):
        assert b"secret seed" not in pickle.dumps((view, vars(rng), view.sample(rng)))
        return view.legal[-1]

    assert tg.play("golf", [pry, pry], seed="secret seed").is_over


def ranks(cards):
    return Counter(RANK_OF[card] for card in cards if card)


@given(games(most_players=6), st.integers(0, 1000))
def test_a_sample_agrees_with_all_that_the_seat_has_seen(game, seed):
    rng = Random(seed)
    _, truth = internals(game)
    for _ in islice(positions(game, seed), 0, 400, 3):
        view = game.view(rng.randrange(len(game.players)))
        sample = view.sample(rng)
        assert sample.view(view.seat) == view
        assert sample.is_over == game.is_over and sample.winners == game.winners
        state = sample._state
        cards = [*sum(state.layouts, []), *state.stock, *state.discard, state.held]  # noqa: RUF017
        assert Counter(filter(None, cards)) == Counter(packs(game.rules.decks, game.rules.jokers))
        if truth.reshuffles:
            assert ranks([*state.stock, state.held]) == ranks([*truth.stock, truth.held])
    *_, finished = positions(sample, seed)
    assert finished.winners


def test_stock_ranks_is_what_anyone_could_have_counted():
    game = tg.new_game("golf", seed=1, rules={"flips": 0, "flip_after_discard": "never"})
    while game.view(0).stock_ranks is None:
        game.apply("draw")
        pile = game.view(0).discard
        game.apply("discard")
    game.apply("draw")
    drawer, other = game.view(game.player), game.view(1 - game.player)
    assert +Counter(other.stock_ranks) == ranks(pile)
    assert +Counter(drawer.stock_ranks) == ranks(pile) - ranks([drawer.held])
    draws = Counter(other.sample(Random(n)).view(game.player).held[0] for n in range(400))
    assert max(draws.values()) < 80


def test_samples_differ_from_each_other_and_from_the_truth():
    game, rng = tg.new_game("golf", seed=1), Random(1)
    deals = [game.view(0).sample(rng)._state.layouts for _ in range(540)]
    assert len({str(deal) for deal in [*deals, game._state.layouts]}) == 541
    first_cards = Counter(deal[0][0] for deal in deals)
    assert len(first_cards) == 52 and max(first_cards.values()) < 35


def test_a_sample_has_no_replay(folder):
    sample = tg.new_game("golf").view(0).sample(Random(1)).copy()
    asks = (
        sample.dumps,
        lambda: sample.save("x"),
        lambda: sample.digest,
        lambda: sample.seat_log(0),
    )
    for ask in asks:
        with pytest.raises(tg.NoReplay):
            ask()
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("moves", "seen"), [("take", "Kc"), ("draw", None), ("draw, place 1", "Kd")]
)
def test_in_a_sample_the_others_see_the_held_card_only_if_they_did_at_the_table(moves, seen):
    game = played(stacked("trash", ["Kd 9 8", "7 7 7"], "Kc Jk", size=3), moves)
    assert game.view(0).sample(Random(1)).view(1).held == game.view(1).held == seen


def test_whoever_forfeited_does_not_win_a_sample():
    game = tg.new_game("golf", players=3)
    game.forfeit(0)
    assert game.view(1).sample(Random(1)).winners == (1, 2)
