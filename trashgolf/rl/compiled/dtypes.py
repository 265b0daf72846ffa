"""The NumPy structured types of a game's state and its rules, which all compiled functions use.

They have the same shape under all rules, so the engine is compiled only once.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trashgolf.core.actions import MAX_SLOTS
from trashgolf.core.cards import RANK_OF, RANKS, packs
from trashgolf.core.seats import MAX_PLAYERS
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.match import round_class
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.engine.view_data import PHASES
from trashgolf.rules.families import traits
from trashgolf.rules.options import AnyRules, GolfRules, TrashRules

Array = NDArray[Any]
State: TypeAlias = Any  # one element of a GAME_STATE array
Rules: TypeAlias = Any  # one element of a RULES array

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

_MAX_CARDS = len(packs(decks=8, jokers=4))
_MAX_SLOT_GROUPS = 10  # the most lines (rows, columns and diagonals) or 2x2 blocks in a layout


def _fields(dtype: str, names: str, *shape: int) -> list[tuple[str, str, tuple[int, ...]]]:
    """Return a field of this type and shape for each of the space-separated names."""
    return [(name, dtype, shape) for name in names.split()]


# The fields that every move uses come first, so that they share cache lines.
GAME_STATE = np.dtype(
    _fields("i8", "legal_mask")  # one bit for each action number
    + _fields("i2", "turn_count stock_size discard_size reshuffle_count round")
    + _fields("i1", "player phase held held_is_public out dealer finished_count")
    + _fields("i1", "discard_counts", RANK_COUNT)  # saves counting the pile for each observation
    + _fields("i2", "face_down_mask", MAX_PLAYERS)
    + _fields("i2", "fillable_mask", MAX_PLAYERS)  # in Trash, the slots that accept their own rank
    + _fields("i1", "layouts", MAX_PLAYERS, MAX_SLOTS)
    + _fields("i1", "discard stock", _MAX_CARDS)
    + _fields("i2", "seen_by_owner seen_by_all", MAX_PLAYERS)  # masks of slots
    + _fields("i1", "layout_sizes", MAX_PLAYERS)
    + _fields("i1", "finish_position", MAX_PLAYERS)  # 1 for the first to finish; 0 if unfinished
    + _fields("i1", "missing_counts", MAX_PLAYERS)  # in Trash; NOT_REVEALED at first
    + _fields("i8", "scores totals", MAX_PLAYERS)
    + _fields("i8", "batch_index")
    + _fields("i8", "earlier_game_count"),  # how many games came before it at that index
    align=True,
)

_COPIED_OPTIONS = (
    "decks upcard last_turn out_leads rounds max_turns "
    "flips flip_without_draw twin_columns out_penalty target peeks place_face_down knock "
    "late_reveal block out_doubles out_points lucky_flip take_any win_at"
)
RULES = np.dtype(
    _fields("i8", _COPIED_OPTIONS)
    + _fields("i8", "is_golf seat_count slot_count card_count")
    + _fields("i8", "starting_total")
    + _fields("i8", "counts_down")  # whether layouts shrink from round to round
    + _fields("i8", "hides_draws")  # whether a drawn card can be placed without being shown
    + _fields("i8", "pairs_anywhere line_count block_count column_count")
    + _fields("i8", "pack_counts points match_points can_cancel", RANK_COUNT)
    + _fields("i8", "slots_for_rank", RANK_COUNT)  # in Trash, a mask of where each rank belongs
    + _fields("i8", "is_movable_wild skips_next_player", RANK_COUNT)  # in Trash
    + _fields("i8", "lines blocks columns", _MAX_SLOT_GROUPS)  # masks of the slots that can match
    + _fields("i8", "points_by_matched_columns", _MAX_SLOT_GROUPS)
    + _fields("i8", "flip_after_discard", MAX_SLOTS + 1)  # by the number of face-down slots
    + _fields("i8", "score_by_missing_count", MAX_SLOTS + 1)
    + _fields("i1", "pack", _MAX_CARDS),
    align=True,
)


def rules_as_array(rules: AnyRules, seat_count: int) -> Array:
    """Return the rules as an array that holds one RULES element."""
    pack = [RANKS.index(RANK_OF[card]) for card in packs(rules.decks, rules.jokers)]
    values = {name: getattr(rules, name, 0) for name in _COPIED_OPTIONS.split()} | {
        "seat_count": seat_count,
        "slot_count": traits(rules).layout_size,
        "card_count": len(pack),
        "pack": pack,
        "pack_counts": [pack.count(rank) for rank in range(RANK_COUNT)],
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
    columns = [column for column in scorer.columns if column in scorer.lines]
    flip_codes = {"never": NEVER_FLIP, "may": MAY_FLIP, "must": MUST_FLIP}
    return {
        "is_golf": True,
        "points": list(rules.points.values()),
        "match_points": list(rules.match_points.values()),
        "can_cancel": [rank not in rules.never_cancel for rank in RANKS],
        "pairs_anywhere": scorer.pairs_anywhere,
        "lines": scorer.lines,
        "line_count": len(scorer.lines),
        "blocks": scorer.blocks,
        "block_count": len(scorer.blocks),
        "columns": columns,
        "column_count": len(columns),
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
        "slots_for_rank": [lookups.slots_for_card[rank] for rank in RANKS],
        "is_movable_wild": [lookups.leaves_fillable[rank] for rank in RANKS],
        "skips_next_player": [lookups.skips[rank] for rank in RANKS],
        "score_by_missing_count": lookups.scores,
    }
