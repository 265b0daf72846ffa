"""How everyone plays Golf in a playout: quickly, by the cards that they know, under any rules."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from trashgolf._util.values import LazyDict
from trashgolf.bots.golf.odds import LayoutEstimate, card_spread, pack_odds
from trashgolf.core.actions import DISCARD, KNOCK, TAKE, Action
from trashgolf.core.cards import CARDS, RANK_OF, SUITS, packs
from trashgolf.core.events import sees
from trashgolf.engine.deck import shuffled
from trashgolf.engine.golf.score import scorer_for
from trashgolf.engine.house.hooks import layout_items, rule_that_needs_suit
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import total_of
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules

Known = list[str | None]

# In units of `card_spread`: the least gain for taking the discard, and what it is worth to cover
# a face-down card, which brings the end of the round nearer.
_TAKE_GAIN, _COVER_GAIN = 0.85, 0.15


class GolfPolicy:
    """It judges a card by its column alone, and then checks that the whole layout does not lose.

    A column's worth includes the `score` hooks, averaged over a few layouts around it.
    """

    def __init__(self, rules: GolfRules) -> None:
        self._rules, self._size = rules, traits(rules).layout_size
        self._spread = card_spread(rules)
        # One card stands for all of its rank, unless a rule reads their suits.
        first = {RANK_OF[card]: card for card in CARDS}
        self.alike = {
            card: card if rule_that_needs_suit(rules, RANK_OF[card]) else first[RANK_OF[card]]
            for card in RANK_OF
        }
        pack = sorted(set(packs(rules.decks, rules.jokers)))[:: len(SUITS) + 1]
        by_slot = (shuffled(pack, "playouts", slot, 0) for slot in range(self._size))
        # A taller column has far more ways to be filled, so each gets fewer layouts around it.
        self._surroundings = [*zip(*by_slot, strict=True)][: None if rules.rows == 2 else 4]
        self._column_scores: LazyDict[tuple[int, tuple[str | None, ...]], float]
        self._column_scores = LazyDict(self._column_score)

    def choose(self, round: Round) -> Action:
        legal, seat = round.legal, round.player
        if len(legal) == 1 or round.phase in {"opening", "flip"}:
            return legal[-1]
        down = round.down[seat]
        known: Known = [
            self.alike[card]
            if not down >> index & 1 or sees(seat, round.seen_by.get((seat, index + 1)), seat)
            else None
            for index, card in enumerate(round.layouts[seat])
        ]
        if round.held:
            gain, place = self._best_place(known, round.held, legal)
            return DISCARD if gain <= 0 and DISCARD in legal else place
        if TAKE in legal and self._is_worth_taking(round, known):
            return TAKE
        if round.out is None and round.turns >= round.seats * self._size:  # time to go out
            if KNOCK in legal:
                return KNOCK
            if self._rules.place_face_down and legal[-1].kind == "flip":
                return legal[-1]
        return legal[0]

    def _is_worth_taking(self, round: Round, known: Known) -> bool:
        enough = _TAKE_GAIN * self._spread
        if self._best_place(known, round.discard[-1], round.lookups.taken)[0] < enough:
            return False
        if not traits(self._rules).refuses:
            return True
        return self._best_place(known, round.discard[-1], round.after(TAKE).legal)[0] >= enough

    def _best_place(self, known: Known, card: str, legal: Sequence[Action]) -> tuple[float, Action]:
        card, width, scores = self.alike[card], self._rules.columns, self._column_scores
        gains = []
        for action in legal:
            if action.slot:
                row, first = divmod(action.slot - 1, width)
                column = known[first::width]
                gain = scores[first, tuple(column)] + _COVER_GAIN * self._spread * (not column[row])
                column[row] = card
                gains.append((gain - scores[first, tuple(column)], action))
        gains.sort(reverse=True)
        for gain, action in gains:
            if gain <= 0 or not self._breaks_a_bonus(known, (action.slot or 1) - 1, card):
                return gain, action
        return 0, gains[0][1]

    def _breaks_a_bonus(self, known: Known, index: int, card: str) -> bool:
        if not known[index]:
            return False
        before = _filled(known, self._surroundings[0])
        after = (*before[:index], card, *before[index + 1 :])
        return _score(self._rules, after) > _score(self._rules, before)

    def _column_score(self, key: tuple[int, tuple[str | None, ...]]) -> float:
        rules, (first, column) = self._rules, key
        known: Known = [None] * self._size
        known[first :: rules.columns] = column
        ordinary = LayoutEstimate(pack_odds(rules), known).score
        if not traits(rules).rescores:
            return ordinary
        layouts = [_filled(known, around) for around in self._surroundings]
        with_hooks = fmean(_score(rules, layout) for layout in layouts)
        return ordinary + with_hooks - fmean(scorer_for(rules).scores(layouts))


golf_policy = lru_cache(maxsize=8)(GolfPolicy)


def _filled(known: Known, others: Sequence[str]) -> tuple[str, ...]:
    return tuple([card or other for card, other in zip(known, others, strict=True)])


def _score(rules: GolfRules, layout: tuple[str, ...]) -> int:
    if traits(rules).rescores:
        return total_of(layout_items(rules, layout))
    return scorer_for(rules).scores([layout])[0]
