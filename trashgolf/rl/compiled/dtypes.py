"""The NumPy structured types of a game's state and its rules, which all compiled functions use.

They have the same shape under all rules, so the engine is compiled only once.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trashgolf.core.actions import MAX_SLOTS
from trashgolf.core.cards import RANK_OF, RANKS, cards_in_packs
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.match import round_class
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.engine.view_data import PHASES
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules

Array = NDArray[Any]
GameState: TypeAlias = Any  # one element of a GAME_STATE array
CompiledRules: TypeAlias = Any  # one element of a RULES array

NO_CARD = NO_SEAT = NO_ACTION = NOT_REVEALED = -1
RANK_COUNT = len(RANKS)
# PHASE_OPENING is Golf's first flips, and PHASE_START begins each turn.
# PHASE_DRAWN follows a draw in Golf. PHASE_TAKEN follows a take (in Trash, one that fits nowhere).
# PHASE_CHAIN is Trash's, in which each placed card uncovers the next.
PHASE_OPENING, PHASE_START, PHASE_DRAWN, PHASE_TAKEN, PHASE_FLIPPING, PHASE_CHAIN, PHASE_OVER = (
    range(len(PHASES))
)
NEVER_FLIP, MAY_FLIP, MUST_FLIP = range(3)  # whether a player flips a card after a discard

# Actions are numbered as in the learning environments. Slots count from 0, as in PLACE + slot.
DRAW, TAKE, DISCARD, PASS, PLACE = range(5)
FLIP = PLACE + MAX_SLOTS
KNOCK = FLIP + MAX_SLOTS

# What an action does to the turn.
TURN_CONTINUES, TURN_ENDS, TURN_ENDS_WITH_SKIP, TURN_ENDS_WITH_KNOCK = range(4)

_MAX_CARDS = len(cards_in_packs(pack_count=8, jokers_per_pack=4))
_MAX_SLOT_GROUPS = 10  # the most lines (rows, columns and diagonals) or 2x2 blocks in a layout


def _fields(dtype: str, names: str, *shape: int) -> list[tuple[str, str, tuple[int, ...]]]:
    """Return a field of this type and shape for each of the space-separated names."""
    return [(name, dtype, shape) for name in names.split()]


# The fields that every move uses come first, so that they share cache lines.
GAME_STATE = np.dtype(
    _fields("i8", "legal_mask")  # one bit for each action number
    + _fields("i2", "turn_count stock_size discard_size reshuffle_count round_number")
    + _fields("i1", "mover phase held_rank held_is_public out_seat dealer finished_count")
    + _fields("i1", "discard_rank_counts", RANK_COUNT)  # saves counting for each observation
    + _fields("i2", "face_down_masks", MAX_PLAYERS)
    + _fields("i2", "fillable_masks", MAX_PLAYERS)  # in Trash, the slots that accept their own rank
    + _fields("i1", "layouts", MAX_PLAYERS, MAX_SLOTS)
    + _fields("i1", "discard stock", _MAX_CARDS)
    + _fields("i2", "seen_by_owner_masks seen_by_all_masks", MAX_PLAYERS)
    + _fields("i1", "layout_sizes", MAX_PLAYERS)
    + _fields("i1", "finish_positions", MAX_PLAYERS)  # 1 for the first to finish; 0 if unfinished
    + _fields("i1", "missing_counts", MAX_PLAYERS)  # in Trash; NOT_REVEALED at first
    + _fields("i8", "scores totals", MAX_PLAYERS)
    + _fields("i8", "batch_index")
    + _fields("i8", "earlier_game_count"),  # how many games came before it at that index
    align=True,
)

# The fields that are copies of rule options. An option that a game lacks is 0.
_OPTION_BY_FIELD = {
    "pack_count": "decks",
    "has_upcard": "upcard",
    "has_last_turn": "last_turn",
    "max_rounds": "rounds",
    "opening_flip_count": "flips",
    "peek_count": "peeks",
    "allows_knock": "knock",
    "target_total": "target",
    "twin_column_points": "twin_columns",
    "block_points": "block",
} | {
    name: name
    for name in (
        *("out_leads", "max_turns", "flip_without_draw", "place_face_down", "late_reveal"),
        *("out_penalty", "out_doubles", "out_points", "lucky_flip", "take_any", "win_at"),
    )
}
RULES = np.dtype(
    _fields("i8", " ".join(_OPTION_BY_FIELD))
    + _fields("i8", "is_golf seat_count slot_count card_count")
    + _fields("i8", "starting_total")
    + _fields("i8", "counts_down")  # whether layouts shrink from round to round
    + _fields("i8", "hides_draws")  # whether a drawn card can be placed without being shown
    + _fields("i8", "pairs_anywhere line_count block_count column_count")
    + _fields("i8", "pack_rank_counts points match_points can_cancel", RANK_COUNT)
    + _fields("i8", "slot_mask_by_rank", RANK_COUNT)  # in Trash, a mask of where each rank belongs
    + _fields("i8", "is_movable_wild skips_next_player", RANK_COUNT)  # in Trash
    + _fields("i8", "line_masks block_masks column_masks", _MAX_SLOT_GROUPS)
    + _fields("i8", "points_by_matched_columns", _MAX_SLOT_GROUPS)
    + _fields("i8", "flip_after_discard", MAX_SLOTS + 1)  # by the number of face-down slots
    + _fields("i8", "score_by_missing_count", MAX_SLOTS + 1)
    + _fields("i1", "pack", _MAX_CARDS),
    align=True,
)


def rules_as_array(rules: AnyRules, seat_count: int) -> Array:
    """Return the rules as an array that holds one RULES element."""
    pack = [RANKS.index(RANK_OF[card]) for card in cards_in_packs(rules.decks, rules.jokers)]
    values = {field: getattr(rules, option, 0) for field, option in _OPTION_BY_FIELD.items()} | {
        "seat_count": seat_count,
        "slot_count": traits(rules).layout_size,
        "card_count": len(pack),
        "pack": pack,
        "pack_rank_counts": [pack.count(rank) for rank in range(RANK_COUNT)],
        "starting_total": round_class(rules).starting_total(rules),
        "counts_down": traits(rules).counts_down,
        "hides_draws": traits(rules).hides_draws,
    }
    values |= _golf_lookups(rules) if isinstance(rules, GolfRules) else _trash_lookups(rules)
    rules_array = np.zeros(1, RULES)
    for name, value in values.items():
        if isinstance(value, list):
            rules_array[name][0, : len(value)] = value
        else:
            rules_array[name] = value
    return rules_array


def _golf_lookups(rules: GolfRules) -> dict[str, Any]:
    scorer = scorer_for(rules)
    column_masks = [mask for mask in scorer.column_masks if mask in scorer.line_masks]
    flip_codes = {"never": NEVER_FLIP, "may": MAY_FLIP, "must": MUST_FLIP}
    return {
        "is_golf": True,
        "points": list(rules.points.values()),
        "match_points": list(rules.match_points.values()),
        "can_cancel": [rank not in rules.never_cancel for rank in RANKS],
        "pairs_anywhere": scorer.pairs_anywhere,
        "line_masks": scorer.line_masks,
        "line_count": len(scorer.line_masks),
        "block_masks": scorer.block_masks,
        "block_count": len(scorer.block_masks),
        "column_masks": column_masks,
        "column_count": len(column_masks),
        "points_by_matched_columns": [
            scorer.points_for_column_set(count) for count in range(rules.columns + 1)
        ],
        "flip_after_discard": [
            flip_codes[flip_after_discard(rules, down_count)] for down_count in range(MAX_SLOTS + 1)
        ],
    }


def _trash_lookups(rules: TrashRules) -> dict[str, Any]:
    lookups = TrashRound.lookups_for(rules)
    return {
        "slot_mask_by_rank": [lookups.slot_mask_by_card[rank] for rank in RANKS],
        "is_movable_wild": [lookups.leaves_fillable[rank] for rank in RANKS],
        "skips_next_player": [lookups.skips_next_player[rank] for rank in RANKS],
        "score_by_missing_count": lookups.score_by_missing_count,
    }
