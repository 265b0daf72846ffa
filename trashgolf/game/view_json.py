"""Reading a view back from its JSON."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve, fields_dict

from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import quote
from trashgolf.core.cards import RANKS
from trashgolf.core.seats import checked_seat
from trashgolf.engine.sight import S
from trashgolf.errors import InvalidArgument
from trashgolf.replay.structure import structured
from trashgolf.rules.resolve import make_rules


def view_from(cls: type[S], data: Mapping[str, Any]) -> S:
    """Fields that a later release has added are passed over."""
    if not isinstance(data, Mapping):
        raise InvalidArgument(f"a view is read from a mapping, not {quote(data)}")
    known = {name: data[name] for name in fields_dict(cls) if name in data}
    try:
        view: S = structured(cls, "the view", known)
    except TypeError as error:
        raise InvalidArgument(str(error)) from None
    for seat in (view.seat, view.dealer, view.player, view.out, *view.finished):
        if seat is not None:
            checked_seat(seat, len(view.layouts))
    return evolve(
        view,
        rules=make_rules(view.game, known["rules"], players=len(view.layouts)),
        unseen=_in_rank_order(view.unseen),
        stock_ranks=view.stock_ranks and _in_rank_order(view.stock_ranks),
    )


def _in_rank_order(counts: Mapping[str, int]) -> FrozenDict[str, int]:
    """JSON may have had its keys sorted on the way."""
    return FrozenDict({rank: counts.get(rank, 0) for rank in RANKS})
