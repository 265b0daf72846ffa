"""Prepares a recorded game's view, in which cards may be unknown, for the bots and `analysis`."""

from attrs import evolve

from trashgolf.core.cards import UNKNOWN
from trashgolf.errors import InvalidArgument
from trashgolf.game.game import View


def has_unknown_card_in_play(view: View) -> bool:
    """Whether an unknown card is in a layout, or is the held card, or else the top discard."""
    held_or_top_discard = (view.held,) if view.held else view.discard[-1:]
    return any(UNKNOWN in cards for cards in (*view.layouts, *view.known, held_or_top_discard))


def without_unknown_discards(view: View) -> View:
    """Count the view's buried unknown discards as stock. Raise if an unknown card is in play."""
    if has_unknown_card_in_play(view):
        raise InvalidArgument("the best move depends on a card in play that nobody has named")
    if buried_count := view.discard.count(UNKNOWN):
        discard = tuple(card for card in view.discard if card != UNKNOWN)
        return evolve(view, discard=discard, stock=view.stock + buried_count, stock_ranks=None)
    return view
