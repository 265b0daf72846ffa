"""Properties of the rules in either family, so that callers need not check the rules' class."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from trashgolf._util.dicts import FrozenDict
from trashgolf.rules.options import AnyRules, GolfRules


class Traits(NamedTuple):
    """What the rules imply, for either family. A field keeps its default if it does not apply."""

    layout_size: int  # in the first round
    has_ranked_slots: bool = False  # each slot is for one rank, so the card decides the move
    counts_down: bool = False  # a finished layout is one card smaller in the next round
    skipping_ranks: tuple[str, ...] = ()  # discarding one of these skips the next player
    may_take_any_discard: bool = False  # a discard may be taken even if it does not fit
    points_by_rank: Mapping[str, int] = FrozenDict()
    column_count: int = 0
    opening_flip_count: int = 0  # how many cards each player turns up before the first turn
    peek_count: int = 0  # how many cards each player privately sees at the deal
    hides_draws: bool = False  # a drawn card may be placed face down, unseen by the others
    allows_knock: bool = False  # a player may go out by knocking
    reveals_late: bool = False  # no layout is revealed until the round ends
    target_total: int = 0  # the total that ends the game
    has_refuse_hook: bool = False  # a house rule may forbid moves
    has_score_hook: bool = False  # a house rule rescores each layout
    has_settle_hook: bool = False  # a house rule adjusts the scores after comparing them

    @property
    def changes_scores(self) -> bool:
        return self.has_score_hook or self.has_settle_hook

    @property
    def house_rules_affect_play(self) -> bool:
        """Whether a house rule affects moves or scores, which the bots' models do not cover."""
        return self.has_refuse_hook or self.changes_scores


@lru_cache(maxsize=256)
def traits(rules: AnyRules) -> Traits:
    has_refuse_hook, has_score_hook, has_settle_hook = (
        any(hasattr(rule, hook) for rule in rules.house) for hook in ("refuse", "score", "settle")
    )
    return _family_traits(rules)._replace(
        has_refuse_hook=has_refuse_hook,
        has_score_hook=has_score_hook,
        has_settle_hook=has_settle_hook,
    )


def _family_traits(rules: AnyRules) -> Traits:
    if isinstance(rules, GolfRules):
        return Traits(
            layout_size=rules.rows * rules.columns,
            points_by_rank=rules.points,
            column_count=rules.columns,
            opening_flip_count=rules.flips,
            peek_count=rules.peeks,
            hides_draws=rules.place_face_down,
            allows_knock=rules.knock,
            reveals_late=rules.late_reveal,
            target_total=rules.target,
        )
    return Traits(
        layout_size=rules.size,
        has_ranked_slots=True,
        counts_down=rules.scoring == "countdown",
        skipping_ranks=rules.skip,
        may_take_any_discard=rules.take_any,
    )
