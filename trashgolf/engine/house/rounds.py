"""The round classes that call house rules' hooks, which `match.round_class` picks.

Games without house rules use none of these classes, and so run no hook.
"""

from collections.abc import Callable, Sequence
from operator import add
from typing import Self

from attrs import evolve

import trashgolf as tg  # hooks get the public View, which is defined above the engine
from trashgolf.core.actions import Action
from trashgolf.core.cards import UNKNOWN
from trashgolf.engine.golf.score import going_out_items
from trashgolf.engine.golf.turn import GolfRound
from trashgolf.engine.house import hooks
from trashgolf.engine.recorded import RecordedGolf, RecordedRound, RecordedTrash
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import Item, total_points
from trashgolf.engine.slots import mask_of
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.engine.view_data import ViewData, build_view
from trashgolf.rules.families import traits


class HouseRound(Round):
    """A mixin that calls the hooks. List it before the family's round class in the bases.

    If a hook raises, the round goes back to how it stood before the action. Copies share these
    attributes, so never mutate them.
    """

    _reason_by_refused_action: dict[Action, str] = {}  # noqa: RUF012 - it is never mutated
    _score_adjustments: Sequence[tuple[int, Item]] = ()  # (seat, item), from the `settle` hooks
    _chosen_starter: int | None = None  # the next round's first seat, from the `starter` hooks
    # Restored if a hook raises while the next round is dealt.
    _snapshot_before_last_action: "HouseRound | None" = None

    def deal(self) -> None:
        super().deal()
        self._apply_refusals()

    def recompute_state(self) -> None:
        super().recompute_state()  # type: ignore[safe-super]
        self._apply_refusals()

    def copy(self) -> Self:
        clone = super().copy()
        vars(clone).update(vars(self))
        return clone

    def step(self, action: Action) -> None:
        snapshot = self.copy()
        try:
            self._step_without_rollback(action)
        except BaseException:
            self._restore(snapshot)
            raise
        if self.scores:
            self._snapshot_before_last_action = snapshot

    @property
    def step_in_playout(self) -> Callable[[Action], None]:
        return self._step_without_rollback

    def _step_without_rollback(self, action: Action) -> None:
        super().step(action)  # type: ignore[safe-super]
        self._apply_refusals()

    def next_round(self) -> Self:
        try:
            return super().next_round()
        except BaseException:
            if self._snapshot_before_last_action:
                self._restore(self._snapshot_before_last_action.copy())
            raise

    def score_items(self, seat: int) -> list[Item]:
        adjustments = [item for owner, item in self._score_adjustments if owner == seat]
        return super().score_items(seat) + adjustments  # type: ignore[safe-super]

    def _restore(self, snapshot: "HouseRound") -> None:
        for name in Round.__slots__ + self.__slots__:
            setattr(self, name, getattr(snapshot, name))
        self.__dict__ = vars(snapshot)

    def _movers_view(self) -> ViewData:
        return build_view(tg.View, self, self.mover)

    def _apply_refusals(self) -> None:
        self._reason_by_refused_action = {}
        if (
            len(self.legal) > 1
            and traits(self.rules).has_refuse_hook
            and self._can_trust_movers_view()
        ):
            self._reason_by_refused_action = reasons = hooks.refusals(self._movers_view())
            self.legal = tuple([action for action in self.legal if action not in reasons])

    def _can_trust_movers_view(self) -> bool:
        """False if the mover's private cards were made up, to replay another seat's log."""
        has_private_cards = traits(self.rules).peek_count or traits(self.rules).hides_draws
        return not has_private_cards or self.deck.shows_real_cards_to(self.mover)

    def _refusal_reason(self, action: Action) -> str:
        hook_reason = self._reason_by_refused_action.get(action)
        return hook_reason or super()._refusal_reason(action)  # type: ignore[safe-super]

    def _compute_scores(self) -> tuple[int, ...]:
        scores = [*super()._compute_scores()]  # type: ignore[safe-super]
        layouts = tuple(map(hooks.cards_for_hooks, self.layouts))
        result = hooks.RoundResult(
            layouts, tuple(scores), self.totals, self.out_seat, self.number, self.rules
        )
        self._score_adjustments = tuple(hooks.settlements(result))
        for seat, item in self._score_adjustments:
            scores[seat] += item.points
        totals = [*map(add, self.totals, scores)]
        is_last_round = self.number >= self.rules.rounds
        if not is_last_round and not self.early_outcome(self.rules, totals, self.finished_seats):
            self._chosen_starter = hooks.next_starting_seat(evolve(result, scores=tuple(scores)))
        return tuple(scores)

    def _next_starter(self) -> int | None:
        return super()._next_starter() if self._chosen_starter is None else self._chosen_starter


class _GolfWithScoreHooks(GolfRound):
    """Golf in which the `score` hooks run before the points for going out are added."""

    def score_items(self, seat: int) -> list[Item]:
        return self._items_by_seat()[seat]

    def _compute_scores(self) -> tuple[int, ...]:
        if not traits(self.rules).has_score_hook:
            return super()._compute_scores()
        return tuple(map(total_points, self._items_by_seat()))

    def _items_by_seat(self) -> list[list[Item]]:
        items_by_seat = [hooks.layout_items(self.rules, layout) for layout in self.layouts]
        if self.out_seat is not None:
            scores = [*map(total_points, items_by_seat)]
            items_by_seat[self.out_seat] += going_out_items(
                self.rules, scores[self.out_seat], min(scores)
            )
        return items_by_seat


class _RecordedHouseRound(HouseRound, RecordedRound):
    """A recorded round. If a hook needs an unknown card, scoring waits until all are named."""

    _needs_every_card = False

    def slots_needed_to_score(self, seat: int) -> tuple[int, ...]:
        needed_unknown_slots = (
            self.unknown_slots(seat)
            if self._needs_every_card
            else super().slots_needed_to_score(seat)
        )
        return tuple(
            slot
            for slot, card in enumerate(self.layouts[seat], 1)
            if slot in needed_unknown_slots or hooks.rule_that_needs_suit(self.rules, card)
        )

    def _movers_view(self) -> ViewData:
        return hooks.view_for_hooks(super()._movers_view())

    def _score_round(self, reason: str) -> None:
        try:
            super()._score_round(reason)
        except hooks.NeedsCard:
            if not any(map(self.unknown_slots, range(self.seat_count))):
                raise
            self._needs_every_card = True
            self.end_play()  # with no score, until the cards are named


class HouseGolf(HouseRound, _GolfWithScoreHooks):
    pass


class HouseTrash(HouseRound, TrashRound):
    pass


class RecordedHouseGolf(_RecordedHouseRound, _GolfWithScoreHooks):
    pass


class RecordedHouseTrash(_RecordedHouseRound, RecordedTrash):
    def _can_trust_movers_view(self) -> bool:
        """With an unknown card, a move that a rule refuses may really be the only legal one."""
        held_or_top_discard = [self.held] if self.held else self.discard[-1:]
        unknown_face_up_mask = (
            mask_of(self.unknown_slots(self.mover)) & ~self.down_masks[self.mover]
        )
        return UNKNOWN not in held_or_top_discard and not unknown_face_up_mask


HOUSE_CLASS_OF: dict[type[Round], type[Round]] = {
    GolfRound: HouseGolf,
    TrashRound: HouseTrash,
    RecordedGolf: RecordedHouseGolf,
    RecordedTrash: RecordedHouseTrash,
}
