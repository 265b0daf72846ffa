"""Golf's `greedy`, which `builtin` calls: it minimises its expected score, one step ahead.

A change is how a move alters that score, so lower is better.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from trashgolf.bots.golf.odds import (
    HIDDEN,
    RANK_INDEX_BY_CARD,
    LayoutEstimate,
    SeatOdds,
    mean_point_deviation,
    odds_from_view,
)
from trashgolf.core.actions import DISCARD, KNOCK, PLACE, TAKE, Action
from trashgolf.engine.sample import sample_round
from trashgolf.engine.view_data import known_layout
from trashgolf.game.game import View
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

# Sums of floats differ in the last place between Python releases; choices must not.
TOLERANCE = 1e-9

# It knocks or flips to go out once a turn would gain at most this fraction of
# `mean_point_deviation`, which is how far a card's points typically are from the mean.
_GO_OUT_FRACTION = 0.15
_FRACTION_PER_TURN = 0.02  # added for each turn that a player has had


def choose(view: View, rules: GolfRules) -> Action:
    known_cards = known_layout(view, view.seat)
    flip_actions = [action for action in view.legal if action.kind == "flip"]
    # Hidden cards first.
    flip_actions.sort(key=lambda flip: known_cards[(flip.slot or 1) - 1] is not None)
    if len(view.legal) == 1:
        return view.legal[0]
    if view.phase in {"opening", "flip"}:
        return flip_actions[0]
    seat_odds = odds_from_view(view, rules)
    estimate = LayoutEstimate(seat_odds.hidden_card_odds, known_cards)
    if view.phase != "start":
        return _choose_for_held_card(view, estimate)
    # If cards are placed face down, going out takes a knock or turns spent on flips.
    can_flip_to_go_out = rules.place_face_down and view.out is None
    flips_to_go_out = flip_actions if can_flip_to_go_out else []
    going_out_actions = [KNOCK] if KNOCK in view.legal else flips_to_go_out
    return _choose_at_turn_start(view, estimate, seat_odds, going_out_actions)


def go_out_threshold(rules: GolfRules, turns_per_player: Any) -> Any:
    """The expected gain of a turn, in points, at or below which `greedy` tries to go out."""
    fraction = _GO_OUT_FRACTION + _FRACTION_PER_TURN * turns_per_player
    return fraction * mean_point_deviation(rules)


def _choose_at_turn_start(
    view: View,
    estimate: LayoutEstimate,
    seat_odds: SeatOdds,
    going_out_actions: list[Action],
) -> Action:
    draw_change = take_change = estimate.expected_change_from_draw(seat_odds)
    if TAKE in view.legal:
        top_rank = RANK_INDEX_BY_CARD[view.discard[-1]]
        take_change = min(
            estimate.score_changes(index)[top_rank] for index in _slot_indexes_for_taken_card(view)
        )
    if going_out_actions:
        threshold = go_out_threshold(estimate.odds.rules, view.turns / len(view.layouts))
        if -min(draw_change, take_change) <= threshold + TOLERANCE:
            return going_out_actions[0]
    # Where a house rule refuses the draw, the first legal action is the take, if there is one.
    return TAKE if take_change < draw_change - TOLERANCE else view.legal[0]


def _slot_indexes_for_taken_card(view: View) -> Sequence[int]:
    """Where the top discard may be placed once it is taken."""
    if not traits(view.rules).has_refuse_hook:
        return range(traits(view.rules).layout_size)
    return [PLACE.index(place) for place in sample_round(view, Random(0)).copy_after(TAKE).legal]


def _choose_for_held_card(view: View, estimate: LayoutEstimate) -> Action:
    held_rank, layout = RANK_INDEX_BY_CARD[view.held], view.layouts[view.seat]
    # Of equal choices, covering a face-down card comes first, as it moves the round on.
    ranks = estimate.ranks
    slot_indexes = sorted(range(len(layout)), key=lambda i: (ranks[i] != HIDDEN, bool(layout[i])))
    changes = {
        PLACE[index]: estimate.score_changes(index)[held_rank]
        for index in slot_indexes
        if PLACE[index] in view.legal
    }
    lowest_change = min(changes.values())
    best_placement = next(
        action for action, change in changes.items() if change <= lowest_change + TOLERANCE
    )
    best_index = PLACE.index(best_placement)
    places_face_down = estimate.odds.rules.place_face_down
    advances_round = ranks[best_index] == HIDDEN if places_face_down else not layout[best_index]
    # A placement that leaves the score as it is beats discarding only if it moves the round on.
    max_change_to_place = TOLERANCE if advances_round else -TOLERANCE
    if DISCARD in view.legal and lowest_change > max_change_to_place:
        return DISCARD
    return best_placement
