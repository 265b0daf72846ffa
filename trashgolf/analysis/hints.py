"""The best move and why, in words and points."""

from collections.abc import Iterator, Mapping
from random import Random

from attrs import frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf._util.wording import counted, listed
from trashgolf.analysis.values import best_action, judge
from trashgolf.bots.golf.odds import INDEX_OF, Outlook, count_cards
from trashgolf.bots.trash import discard_fits
from trashgolf.core.actions import DISCARD, DRAW, KNOCK, TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import Layout, scorer_for
from trashgolf.engine.sample import sample_round
from trashgolf.engine.sight import cards_known, sight_of
from trashgolf.engine.slots import slots_in
from trashgolf.game.game import View
from trashgolf.render.moves import card_in_words, move_in_words
from trashgolf.render.rulebook import rank_name
from trashgolf.rules.options import GolfRules


@frozen
class Hint(Value):
    """The best `action`, each legal action's expected margin in `values`, and the `reason`."""

    action: Action
    values: Mapping[Action, float]
    reason: str


def hint(view: View) -> Hint:
    """Return the best move of the seat to act, judged from its view alone.

    >>> deal = "9c 9d 8c 7c 6c 5c  Ac 2c 3c 4c 5d 6d  Jk"
    >>> game = tg.new_game("golf", rules={"flips": 0}, stack=deal)
    >>> tg.hint(game.view(0)).action
    Action('take')
    """
    values = judge(view).values
    move = best_action(view, values)
    return Hint(move, FrozenDict(values), reason_for(view, move))


def reason_for(view: View, move: Action) -> str:
    """The move in cards, and then why."""
    if len(view.legal) == 1:
        reasons = ["It is the only move."]
    elif isinstance(view.rules, GolfRules):
        reasons = list(_golf_reasons(view, view.rules, move))
    else:
        reasons = [_trash_reason(view, move)]
    words = move_in_words(view, move)
    return " ".join([f"{words[0].upper()}{words[1:]}.", *reasons])


def _golf_reasons(view: View, rules: GolfRules, move: Action) -> Iterator[str]:
    count, cards = count_cards(view, rules), cards_known(view, view.seat)
    mine = Outlook(count.odds, cards)
    if move == DRAW:
        saved = abs(mine.change_by_draw(count))
        yield f"A card from the stock saves you {saved:.1f} points on average."
    elif move == TAKE:
        # Where it then goes depends on no hidden card, so any sample will do.
        taken = sight_of(
            View, view.game, sample_round(view, Random(0)).after(TAKE), view.seat, None
        )
        place = best_action(taken, judge(taken).values)
        yield f"Then {move_in_words(taken, place).replace(card_in_words(taken.held), 'it', 1)}."
        yield from _golf_reasons(taken, rules, place)
    elif move == KNOCK:
        expected = f"Your expected score is {mine.score:z.1f}"
        yield f"{expected}, and more turns would help the others more."
    elif move.kind == "place" and move.slot:
        yield from _matches_made(rules, cards, move.slot, view.held)
        after = mine.score + mine.changes(move.slot - 1, False)[INDEX_OF[view.held]]
        yield f"It takes your expected score from {mine.score:z.1f} to {after:z.1f}."
        if round(after, 1) > round(mine.score, 1) and DISCARD in view.legal:
            yield "It is still best, counting later turns and the card left for the next player."
    elif move.slot and cards[move.slot - 1]:
        yield "You know that card, and turning it up brings the end of the round nearer."
    elif move.slot:
        mean = count.odds.mean
        yield f"A face-down card averages {mean:z.1f}; once seen, it can be matched or swapped."
    else:
        yield f"Your expected score stays {mine.score:z.1f}."
    if view.out is None and view.layouts[view.seat].count(None) == 1 and move.slot:
        goes_out = sample_round(view, Random(0)).after(move).out is not None
        yield "You go out." if goes_out else "You stay in, as going out now is worth less."


def _matches_made(rules: GolfRules, cards: Layout, slot: int, held: str | None) -> Iterator[str]:
    scorer, laid = scorer_for(rules), [*cards[: slot - 1], held, *cards[slot:]]
    for kind, slots, _ in scorer.items(laid):
        if kind != "card" and slot in slots_in(slots):
            what = "the column" if slots in scorer.columns else f"slots {listed(slots_in(slots))}"
            yield "That makes a block." if kind == "block" else f"That cancels {what}."


def _trash_reason(view: View, move: Action) -> str:
    if move.slot is None and not discard_fits(view):
        return "The discard fits nowhere, so taking it only passes the turn."
    if move == TAKE:
        return "The discard is sure to fit, and a drawn card may not."
    if move.slot is None:
        return "A drawn card may do more for you than the discard."
    rank = RANKS[move.slot - 1]
    left = f"{counted(view.unseen[rank], rank_name(rank))} unseen"
    in_stock = (
        "" if view.stock_ranks is None else f", {view.stock_ranks[rank]} of them in the stock"
    )
    return f"A wild is best where the rank is hard to get: {left}{in_stock}."
