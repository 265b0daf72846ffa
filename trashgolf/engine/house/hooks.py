"""Calls the hooks of house rules for the classes in `rounds`, and checks what they return.

Hooks see a line of a score as a public `ScoreItem`, and the engine as an `Item`.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from traceback import extract_tb
from typing import Any, NoReturn

from attrs import evolve, field, frozen

from trashgolf._util.conversion import JsonMixin, to_builtin
from trashgolf._util.wording import describe_exception, printable, quote, shorten
from trashgolf.core.actions import Action
from trashgolf.core.cards import JOKER, RANK_OF, RANKS, UNKNOWN, without_suit
from trashgolf.core.events import SEEN_BY_OWNER
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.scoring import Item
from trashgolf.engine.slots import mask_of, slots_in
from trashgolf.engine.view_data import ViewData
from trashgolf.errors import HouseRuleError, UnknownCard
from trashgolf.rules.house.registry import name_of
from trashgolf.rules.house.settings import MAX_TEXT_LENGTH
from trashgolf.rules.options import AnyRules, GolfRules

_MAX_POINTS = 10**9
_EXPECTED_ITEM_TEXT = (
    f"a ScoreItem with a text label, whole points of at most {_MAX_POINTS:,} and real slots"
)
_CARD_PATTERN = re.compile(r"\b(?:[2-9TJQKA][cdhs]|Jk)\b")


def _as_tuple(slots: Iterable[int]) -> tuple[int, ...]:
    return tuple(slots)


@frozen
class ScoreItem(JsonMixin):
    """One line of a score: its `label`, its `points` and the `slots` that it concerns.

    The labels of the ordinary rules are `card`, `cancel`, `block`, `twin columns` and, for
    example, `set of 2 columns`.

    >>> tg.ScoreItem("four corners", -10, (1, 3, 4, 6)).points
    -10
    """

    label: str
    points: int
    slots: tuple[int, ...] = field(default=(), converter=_as_tuple)


@frozen
class RoundResult(JsonMixin):
    """A finished round, as the hooks `settle` and `starter` get it.

    `layouts`, `scores` (so far) and `totals` (before this round) have an entry for each seat.
    `out` is the seat that went out, or None, and `round` counts from 1.
    """

    layouts: tuple[tuple[str, ...], ...]
    scores: tuple[int, ...]
    totals: tuple[int, ...]
    out: int | None
    round: int
    rules: AnyRules


class NeedsCard(HouseRuleError):
    """Raised when a hook looks at an unknown card: one that nobody named in a recording."""


class _UnknownCardStandIn(str):
    """An unknown card as hooks get it. Reading it raises, so no hook can go on with a guess."""

    __slots__ = ()

    def _raise(self, *_: object) -> NoReturn:
        raise UnknownCard("nobody has named that card")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            self._raise()
        return False

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = __getitem__ = __iter__ = __contains__ = startswith = endswith = _raise


_STAND_INS_FOR_HOOKS: dict[Any, str] = {rank: without_suit(rank) for rank in RANKS}
_STAND_INS_FOR_HOOKS[UNKNOWN] = _UnknownCardStandIn(UNKNOWN)


def cards_for_hooks(cards: Iterable[Any]) -> tuple[Any, ...]:
    """Convert cards for a hook. A rank with no suit, such as `K`, becomes `K?`."""
    return tuple([_STAND_INS_FOR_HOOKS.get(card, card) for card in cards])


def view_for_hooks(view: ViewData) -> ViewData:
    return evolve(
        view,
        layouts=tuple(map(cards_for_hooks, view.layouts)),
        known=tuple(map(cards_for_hooks, view.known)),
        held=cards_for_hooks([view.held])[0],
        discard=cards_for_hooks(view.discard),
    )


def refusals(view: ViewData) -> dict[Action, str]:
    """Return each refused action's reason, or {} if refusing might leave no legal action."""
    reasons: dict[Action, str] = {}
    surely_allowed = set(view.legal)
    for rule in _rules_with_hook(view.rules, "refuse"):
        for action in view.legal:
            try:
                reason = _call_hook(rule, "refuse", view, action)
            except NeedsCard:  # allow the action, though the unknown card might forbid it
                surely_allowed.discard(action)
                continue
            if reason is not None and action not in reasons:
                if not isinstance(reason, str) or not reason:
                    raise _wrong_value_error(rule, "refuse", reason, "None, or a reason as text")
                text = _without_private_cards(shorten(reason, MAX_TEXT_LENGTH), view)
                reasons[action] = f"{text} (house rule {name_of(rule)})"
    return reasons if surely_allowed - reasons.keys() else {}


def _without_private_cards(reason: str, view: ViewData) -> str:
    """Hide the mover's private cards, since other players may read the reason."""
    if not _CARD_PATTERN.search(reason):
        return reason
    private_cards = [*chain(*view.known), view.held if view.held_seen_by == SEEN_BY_OWNER else None]
    private_names = {str(card) for card in private_cards}
    return _CARD_PATTERN.sub(lambda match: "??" if match[0] in private_names else match[0], reason)


def layout_items(rules: GolfRules, cards: Sequence[str]) -> list[Item]:
    """A full layout's score. Items that a hook adds or removes are labelled with its rule."""
    layout = cards_for_hooks(cards)
    items = scorer_for(rules).score_items(cards)
    score_items = list(map(_to_score_item, items))
    not_counted_items: list[Item] = []
    for rule in _rules_with_hook(rules, "score"):
        new_score_items = _call_hook(rule, "score", layout, score_items[:], rules)
        if not isinstance(new_score_items, list | tuple):
            raise _wrong_value_error(rule, "score", new_score_items, "a list of ScoreItems")
        # A `ScoreItem` that the hook passed through keeps the `Item` that it was made from.
        items_by_score_item_id = dict(zip(map(id, score_items), items, strict=True))
        items = [
            items_by_score_item_id.get(id(score_item))
            or _checked_item(rule, "score", score_item, len(cards))
            for score_item in new_score_items
        ]
        has_only_dropped_items = set(map(id, new_score_items)) < items_by_score_item_id.keys()
        if has_only_dropped_items:
            dropped_slots = {
                slot
                for score_item in score_items
                if score_item not in new_score_items
                for slot in score_item.slots
            }
            item = Item(f"not counted ({name_of(rule)})", mask_of(dropped_slots), 0)
            not_counted_items.append(item)
        score_items = list(new_score_items)
    return items + not_counted_items


def settlements(result: RoundResult) -> Iterator[tuple[int, Item]]:
    """Yield (seat, item) for each adjustment that the `settle` hooks make to a round's scores."""
    for rule in _rules_with_hook(result.rules, "settle"):
        score_items_by_seat, scores = _call_hook(rule, "settle", result), list(result.scores)
        if not isinstance(score_items_by_seat, Mapping):
            raise _wrong_value_error(
                rule, "settle", score_items_by_seat, "a dict from seats to ScoreItems, or {}"
            )
        for key, score_item in score_items_by_seat.items():
            seat = _checked_seat(rule, "settle", key, result)
            item = _checked_item(rule, "settle", score_item, len(result.layouts[seat]))
            scores[seat] += item.points
            if item.points:
                # With no slots, it is listed last in a score.
                yield seat, item._replace(slot_mask=0)
        result = evolve(result, scores=tuple(scores))


def next_starting_seat(result: RoundResult) -> int | None:
    """The seat that the `starter` hooks choose to start the next round, if they choose one."""
    chosen_seat = None
    for rule in _rules_with_hook(result.rules, "starter"):
        if (seat := _call_hook(rule, "starter", result)) is not None:
            chosen_seat = _checked_seat(rule, "starter", seat, result)
    return chosen_seat


def rule_that_needs_suit(rules: AnyRules, card: str) -> str | None:
    """The name of a rule that reads this card's suit, if it is a bare rank or like `K?`."""
    if card not in RANK_OF or card == JOKER or card[1:] not in {"", "?"}:
        return None
    rules_reading_suit = (
        rule
        for rule in _rules_with_hook(rules, "reads_suit")
        if _call_hook(rule, "reads_suit", RANK_OF[card])
    )
    return next(map(name_of, rules_reading_suit), None)


@lru_cache(maxsize=256)
def _rules_with_hook(rules: AnyRules, hook_name: str) -> tuple[Any, ...]:
    return tuple(rule for rule in rules.house if hasattr(rule, hook_name))


@lru_cache(maxsize=4096)
def _to_score_item(item: Item) -> ScoreItem:
    return ScoreItem(item.label, item.points, slots_in(item.slot_mask))


def _call_hook(rule: Any, hook_name: str, *arguments: object) -> Any:
    try:
        value = getattr(rule, hook_name)(*arguments)
        return list(value) if value and isinstance(value, Iterator) else value
    except UnknownCard as error:
        raise _house_rule_error(rule, f"looks at a card, but {error}", NeedsCard) from error
    except (Exception, SystemExit) as error:
        hook_frames = extract_tb(error.__traceback__)[1:2]  # the hook's own, if it was entered
        location = "".join(
            f" ({os.path.basename(frame.filename)}, line {frame.lineno})" for frame in hook_frames
        )
        # The game goes on, so the message must not give away a hidden card.
        cause = _CARD_PATTERN.sub("??", describe_exception(error))
        raise _house_rule_error(
            rule, f"failed: its {hook_name}{printable(location)} {cause}"
        ) from error


def _checked_item(rule: Any, hook_name: str, value: object, slot_count: int) -> Item:
    if isinstance(value, ScoreItem):
        points, slots = to_builtin(value.points), to_builtin(value.slots)
        has_valid_points = type(points) is int and abs(points) <= _MAX_POINTS
        has_valid_slots = all(type(slot) is int and 1 <= slot <= slot_count for slot in slots)
        if isinstance(value.label, str) and has_valid_points and has_valid_slots:
            return Item(f"{shorten(value.label)} ({name_of(rule)})", mask_of(set(slots)), points)
    raise _wrong_value_error(rule, hook_name, value, _EXPECTED_ITEM_TEXT)


def _checked_seat(rule: Any, hook_name: str, value: object, result: RoundResult) -> int:
    seat, seat_count = to_builtin(value), len(result.scores)
    if type(seat) is not int or not 0 <= seat < seat_count:
        suffix = " as each key" if hook_name == "settle" else ""
        raise _wrong_value_error(
            rule, hook_name, value, f"a seat from 0 to {seat_count - 1}{suffix}"
        )
    return seat


def _wrong_value_error(
    rule: Any, hook_name: str, value: object, expected_text: str
) -> HouseRuleError:
    shows_repr = value is None or isinstance(value, bool | ScoreItem)
    value_text = shorten(repr(value), MAX_TEXT_LENGTH) if shows_repr else quote(value)
    return _house_rule_error(
        rule, f"failed: its {hook_name} gave {value_text}, but must give {expected_text}"
    )


def _house_rule_error(
    rule: Any, description: str, error_class: Callable[[str], HouseRuleError] = HouseRuleError
) -> HouseRuleError:
    error = error_class(f"the house rule {name_of(rule)} {description}")
    error.rule = name_of(rule)
    return error
