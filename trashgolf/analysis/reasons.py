"""Why a move is best, in cards and points."""

from collections.abc import Iterator
from random import Random

from trashgolf._util.wording import listed
from trashgolf.analysis.results import Judgement
from trashgolf.analysis.values import best_action, judge
from trashgolf.bots.golf.odds import INDEX_OF, LayoutEstimate, count_cards
from trashgolf.bots.trash import discard_fits
from trashgolf.core.actions import DISCARD, DRAW, KNOCK, TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import depends_on_the_others, scorer_for
from trashgolf.engine.golf.turn import flip_after_discard
from trashgolf.engine.sample import sample_round
from trashgolf.engine.slots import slots_in
from trashgolf.engine.view_data import build_view, cards_known
from trashgolf.game.game import View
from trashgolf.render.moves import card_in_words, move_in_words
from trashgolf.render.rulebook import rank_name
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules


def reason_for(view: View, judgement: Judgement, move: Action, played: Action | None = None) -> str:
    """The move in words, and then why. It is compared with `played`, or with the obvious move."""
    if len(view.legal) == 1:
        reasons = ["It is the only move."]
    elif traits(view.rules).changes_round:
        reasons = [_by_playouts(view, judgement, move, played)]
    elif isinstance(view.rules, GolfRules):
        reasons = list(_GolfChoice(view, view.rules).reasons(move, played))
    else:
        reasons = [_trash_reason(view, move)]
    words = move_in_words(view, move)
    return " ".join([f"{words[0].upper()}{words[1:]}.", *reasons])


def _by_playouts(view: View, judgement: Judgement, move: Action, played: Action | None) -> str:
    """Under a house rule, no reason in cards is sure to hold."""
    values, noise = judgement
    rival = played or max((it for it in values if it != move), key=values.__getitem__)
    lead, other = values[move] - values[rival], move_in_words(view, rival)
    verdict = f"{lead:.1f} points better than" if lead >= 0.05 else "about as well as"
    return (
        f"In playouts under the house rules, that does {verdict} if you {other}, "
        f"give or take {max(noise, 0.1):.1f}."
    )


class _GolfChoice:
    def __init__(self, view: View, rules: GolfRules) -> None:
        self.view, self.rules = view, rules
        self.count, self.cards = count_cards(view, rules), cards_known(view, view.seat)
        self.mine = LayoutEstimate(self.count.odds, self.cards)
        # What is asked of this depends on no hidden card, so any sample will do.
        self.sample = sample_round(view, Random(0))
        self.ways_out = [move for move in view.legal if self._goes_out(move)]

    def reasons(self, move: Action, played: Action | None) -> Iterator[str]:
        view, score = self.view, self.mine.score
        if move == DRAW:
            saved = abs(self.mine.change_by_draw(self.count))
            yield f"A card from the stock saves you {saved:.1f} points on average."
        elif move == TAKE:
            yield from self._after_taking()
        elif move == KNOCK:
            yield f"Your expected score is {score:z.1f}, and more turns would help the others more."
        elif move.kind == "place" and move.slot:
            yield from self._matches_made(move.slot)
            yield f"It takes your expected score from {score:z.1f} to {self._score(move):z.1f}."
        elif move.slot and self._plays_on(move) and self.cards[move.slot - 1]:
            yield "You know that card, and turning it up brings the end of the round nearer."
        elif move.slot and self._plays_on(move):
            mean = self.count.odds.mean
            yield f"A face-down card averages {mean:z.1f}; once seen, it can be matched or swapped."
        else:
            yield f"Your expected score stays {score:z.1f}."
        if view.held:
            yield from self._compared(move, played or min(view.legal, key=self._score))
        if move != KNOCK and move in self.ways_out:
            yield "You go out."
        elif view.phase != "start" and self.ways_out:
            yield "You stay in, as going out now is worth less."
            if depends_on_the_others(self.rules):
                yield "Whoever goes out pays a penalty if another player scores less."

    def _after_taking(self) -> Iterator[str]:
        taken = build_view(View, self.sample.after(TAKE), self.view.seat)
        place = best_action(taken, judge(taken).values)
        yield f"Then {move_in_words(taken, place).replace(card_in_words(taken.held), 'it', 1)}."
        yield from _GolfChoice(taken, self.rules).reasons(place, None)

    def _matches_made(self, slot: int) -> Iterator[str]:
        scorer = scorer_for(self.rules)
        laid = [*self.cards[: slot - 1], self.view.held, *self.cards[slot:]]
        for kind, slots, _ in scorer.items(laid):
            if kind != "card" and slot in slots_in(slots):
                is_column = slots in scorer.columns
                what = "the column" if is_column else f"slots {listed(slots_in(slots))}"
                yield "That makes a block." if kind == "block" else f"That cancels {what}."

    def _compared(self, move: Action, rival: Action) -> Iterator[str]:
        """The best move often scores more for now, which looks wrong unless it is explained."""
        ours, theirs = (round(self._score(each), 1) for each in (move, rival))
        figure = f"If you {move_in_words(self.view, rival)}, it is {theirs:z.1f}"
        if theirs > ours:
            yield f"{figure}."
        elif theirs < ours:
            drawbacks = listed(self._drawbacks(move, rival)) or "the rest of the round goes worse"
            yield f"{figure} for now, but {drawbacks}."

    def _drawbacks(self, move: Action, rival: Action) -> Iterator[str]:
        if rival in self.ways_out and move not in self.ways_out:
            yield "you go out"
            return
        if self.view.out is None and self._turns_up(move) and not self._turns_up(rival):
            yield "you get no nearer to going out"
        thrown = self._thrown(rival)
        if self._next_player_gain(thrown) >= self._next_player_gain(self._thrown(move)) + 1:
            yield f"the next player can use {card_in_words(thrown)}"
        elif thrown and rival.slot and self._plays_on(move):
            yield f"{card_in_words(thrown)} could still be swapped or matched later"

    def _score(self, move: Action) -> float:
        """The expected score once the card in hand is played so."""
        if not move.slot:
            return self.mine.score
        return self.mine.score + self.mine.changes(move.slot - 1, False)[INDEX_OF[self.view.held]]

    def _goes_out(self, move: Action) -> bool:
        after = self.sample.after(move)
        if move == DISCARD and after.phase == "flip" and len(after.legal) == 1:
            after = after.after(after.legal[0])
        return bool(after.out == self.view.seat)

    def _plays_on(self, move: Action) -> bool:
        return self.view.out is None and move not in self.ways_out

    def _turns_up(self, move: Action) -> bool:
        layout = self.view.layouts[self.view.seat]
        if move.slot:
            return layout[move.slot - 1] is None and not self.rules.place_face_down
        return flip_after_discard(self.rules, layout.count(None)) != "never"

    def _thrown(self, move: Action) -> str | None:
        return self.cards[move.slot - 1] if move.slot else self.view.held

    def _next_player_gain(self, card: str | None) -> float:
        """The points that the next player saves by taking this card, and not drawing."""
        seat = (self.view.seat + 1) % len(self.view.layouts)
        if card is None or seat == self.view.out:
            return 0
        theirs = LayoutEstimate(self.count.odds, cards_known(self.view, seat))
        by_taking = theirs.best_changes(False)[INDEX_OF[card]]
        return max(theirs.change_by_draw(self.count) - by_taking, 0)


def _trash_reason(view: View, move: Action) -> str:
    if move.slot is None and not discard_fits(view):
        return "The discard fits nowhere, so taking it only passes the turn."
    if move == TAKE:
        return "The discard is sure to fit, and a drawn card may not."
    if move.slot is None:
        return "A drawn card may do more for you than the discard."
    rank = RANKS[move.slot - 1]
    left = f"{view.unseen[rank]} of the {rank_name(rank)}s unseen"
    in_stock = (
        "" if view.stock_ranks is None else f", {view.stock_ranks[rank]} of them in the stock"
    )
    return f"A wild is best where the rank is hard to get: {left}{in_stock}."
