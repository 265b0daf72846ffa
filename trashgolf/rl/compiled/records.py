"""A game and its rules as NumPy records of one shape, so that one compilation serves all rules."""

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
Game: TypeAlias = Any  # one record of GAME
Rules: TypeAlias = Any  # one record of RULES

NONE = -1  # no card, no seat or no action
RANK_COUNT = len(RANKS)
OPENING, START, DRAWN, TAKEN, FLIPPING, CHAIN, OVER = range(len(PHASES))
NEVER, MAY, MUST = range(3)

# Actions are numbered as in the learning environments. Slots count from 0.
DRAW, TAKE, DISCARD, PASS, PLACE = range(5)
FLIP = PLACE + MAX_SLOTS
KNOCK = FLIP + MAX_SLOTS

# What an action does to the turn.
GOES_ON, ENDS, ENDS_WITH_SKIP, ENDS_WITH_KNOCK = range(4)

_MOST_CARDS = len(packs(8, 4))
_MOST_GROUPS = 10


def _fields(kind: str, names: str, *shape: int) -> list[tuple[str, str, tuple[int, ...]]]:
    return [(name, kind, shape) for name in names.split()]


# What every move touches comes first, to share cache lines. A set of slots or actions is a mask.
GAME = np.dtype(
    _fields("i8", "legal")
    + _fields("i2", "turns stock_size discard_size reshuffles round")
    + _fields("i1", "player phase held held_is_public out dealer finishers")
    + _fields("i1", "in_discard", RANK_COUNT)  # by rank, so that observing need not count the pile
    + _fields("i2", "down open", MAX_PLAYERS)
    + _fields("i1", "layouts", MAX_PLAYERS, MAX_SLOTS)
    + _fields("i1", "discard stock", _MOST_CARDS)
    + _fields("i2", "seen_by_owner seen_by_all", MAX_PLAYERS)
    + _fields("i1", "sizes finished missing", MAX_PLAYERS)  # `finished` is k for the kth, or 0
    + _fields("i8", "scores totals", MAX_PLAYERS)
    + _fields("i8", "number earlier_games"),
    align=True,
)

_OPTIONS = (
    "decks upcard last_turn out_leads rounds max_turns "
    "flips flip_without_draw twin_columns out_penalty target peeks place_face_down knock "
    "late_reveal block out_doubles out_points lucky_flip take_any win_at"
)
RULES = np.dtype(
    _fields("i8", _OPTIONS)
    + _fields("i8", "is_golf seats slots cards starting_total counts_down hides_draws")
    + _fields("i8", "pairs_anywhere line_count square_count column_count")
    + _fields("i8", "in_packs points match_points can_cancel homes leaves_open skips", RANK_COUNT)
    + _fields("i8", "lines squares columns sets", _MOST_GROUPS)  # `sets` by matched columns
    + _fields("i8", "after_discard missing_scores", MAX_SLOTS + 1)  # by a number of slots
    + _fields("i1", "pack", _MOST_CARDS),
    align=True,
)


def rules_record(rules: AnyRules, seats: int) -> Array:
    """An array of one record."""
    pack = [RANKS.index(RANK_OF[card]) for card in packs(rules.decks, rules.jokers)]
    values = {name: getattr(rules, name, 0) for name in _OPTIONS.split()} | {
        "seats": seats,
        "slots": traits(rules).layout_size,
        "cards": len(pack),
        "pack": pack,
        "in_packs": [pack.count(rank) for rank in range(RANK_COUNT)],
        "starting_total": round_class(rules).starting_total(rules),
        "counts_down": traits(rules).counts_down,
        "hides_draws": traits(rules).hides_draws,
    }
    values |= _golf_lookups(rules) if isinstance(rules, GolfRules) else _trash_lookups(rules)
    record = np.zeros(1, RULES)
    for name, value in values.items():
        if isinstance(value, list):
            record[name][0, : len(value)] = value
        else:
            record[name] = value
    return record


def _golf_lookups(rules: GolfRules) -> dict[str, Any]:
    scorer = scorer_for(rules)
    columns = [column for column in scorer.columns if column in scorer.lines]
    flips = {"never": NEVER, "may": MAY, "must": MUST}
    return {
        "is_golf": True,
        "points": list(rules.points.values()),
        "match_points": list(rules.match_points.values()),
        "can_cancel": [rank not in rules.never_cancel for rank in RANKS],
        "pairs_anywhere": scorer.pairs_anywhere,
        "lines": scorer.lines,
        "line_count": len(scorer.lines),
        "squares": scorer.squares,
        "square_count": len(scorer.squares),
        "columns": columns,
        "column_count": len(columns),
        "sets": [scorer.set_points(count) for count in range(rules.columns + 1)],
        "after_discard": [flips[flip_after_discard(rules, n)] for n in range(MAX_SLOTS + 1)],
    }


def _trash_lookups(rules: TrashRules) -> dict[str, Any]:
    lookups = TrashRound.lookups_for(rules)
    return {
        "homes": [lookups.homes[rank] for rank in RANKS],
        "leaves_open": [lookups.leaves_open[rank] for rank in RANKS],
        "skips": [lookups.skips[rank] for rank in RANKS],
        "missing_scores": lookups.scores,
    }
