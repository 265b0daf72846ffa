"""One round of a real game, as far as the notes have told it.

Each card that is not named gets one that agrees with the notes. A later note may change it, so
the round is played again by the engine whenever the cards are arranged anew.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Self

from trashgolf._util.wording import counted, listed
from trashgolf.core.actions import Action
from trashgolf.core.cards import CARDS, RANK_OF, RANKS, packs
from trashgolf.engine.deck import Deck, Stack, shuffled
from trashgolf.engine.round import Round
from trashgolf.engine.slots import slots_in
from trashgolf.engine.trash.score import belongs
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.rules.options import TrashRules
from trashgolf.table.arranging import Cards, Spot, arranged
from trashgolf.table.notes import FORGOTTEN
from trashgolf.table.whereabouts import Whereabouts

_MEANING = {word: frozenset(c for c in CARDS if word in {c, RANK_OF[c]}) for word in RANK_OF}
_ANY = _MEANING[FORGOTTEN] = frozenset(CARDS)
_MOST_TRIALS = 400  # at making forgotten cards agree with one move


class NotedRound:
    """Methods that learn something return a new one, so that a refusal changes nothing."""

    def __init__(self, dealt: Round) -> None:
        self._dealt = dealt
        rules = dealt.rules
        # A forgotten card is taken for an ordinary one, unless the notes show otherwise.
        special = {*rules.skip, *rules.wild} if isinstance(rules, TrashRules) else set()
        pack = shuffled(packs(rules.decks, rules.jokers), dealt.deck.seed, dealt.number, 0)
        self._pack = sorted(pack, key=lambda card: RANK_OF[card] in special)
        self.moves: list[tuple[int, Action]] = []
        self.named: set[Spot] = set()
        self.table, self.where = dealt, Whereabouts(dealt)
        self._allowed = {(0, position): _ANY for position in range(self.where.next[1])}
        self._cards: dict[Spot, str] = {}
        self._arrange()

    def stacks(self) -> Stack:
        """The cards to put on top of the pack, and then of each reshuffle's stock."""
        return _stacks(self._cards)

    def rank_at(self, spot: Spot) -> str | None:
        """None if it could be more than one."""
        ranks = {RANK_OF[card] for card in self._allowed.get(spot, _ANY)}
        return ranks.pop() if len(ranks) == 1 else None

    def naming(self, words: Mapping[Spot, str], liked: Mapping[Spot, str] = {}) -> Self:
        """`liked` are the cards to choose where the words leave a choice."""
        told = self._changeable()
        told._cards = {**liked, **{s: c for s, c in self._cards.items() if s not in liked}}
        for spot, word in words.items():
            known = told._allowed.get(spot, _ANY)
            told._allowed[spot] = known & _MEANING[word]
            if word != FORGOTTEN:
                told.named.add(spot)
            if not told._allowed[spot]:
                ranks = [rank for rank in RANKS if known & _MEANING[rank]]
                what = min(known) if len(known) == 1 else listed(ranks, "or")
                raise InvalidInput(f"by the notes so far that card is {what}, not {word}")
        if not told._arrange():
            raise InvalidInput(self._shortage(words))
        return told

    def moving(self, seat: int | None, action: Action) -> Self | None:
        """None if no choice of the forgotten cards lets that seat make that move."""
        told = self._changeable()
        told.moves = [*self.moves, (self.table.player if seat is None else seat, action)]
        if action.kind == "draw":
            told._allowed[self.where.next] = _ANY
        if seat in {None, self.table.player}:
            told._allowed |= self._implied_by(action)
        return told if told._arrange() else None

    def refusal(self, seat: int | None, action: Action, names: Sequence[str]) -> IllegalAction:
        table = self.table
        if seat not in {None, table.player} and table.legal:
            return IllegalAction(f"it is {names[table.player]}'s turn", reason="turn")
        return table.refusal(action)

    def _changeable(self) -> Self:
        twin = copy(self)
        twin._allowed, twin.named = dict(self._allowed), set(self.named)
        return twin

    def _implied_by(self, action: Action) -> dict[Spot, Cards]:
        """What a Trash move says of the held card. It saves `_arrange` most of its trials."""
        rules, held = self.table.rules, self.where.held
        if (
            not isinstance(rules, TrashRules)
            or held is None
            or action.kind not in {"place", "discard"}
        ):
            return {}
        if action.slot is None:
            down = slots_in(self.table.down[self.table.player])
            cards = (c for c in self._allowed[held] if not any(belongs(rules, s, c) for s in down))
        else:
            cards = (
                c
                for c in self._allowed[held]
                if action.slot <= rules.size and belongs(rules, action.slot or 1, c)
            )
        return {held: frozenset(cards)}

    def _arrange(self) -> bool:
        """Choose cards under which every move is legal. False if none can be found."""
        trials, pools = iter(range(_MOST_TRIALS)), self.where.pools

        def search(allowed: dict[Spot, Cards], reached: int) -> bool:
            cards = arranged(allowed, pools, self._pack, self._cards)
            if cards is None or next(trials, None) is None:
                return False
            table, made = self._played(cards)
            if made == len(self.moves):
                self._cards, self.table, self.where = cards, table, Whereabouts(table)
                return True
            if made <= reached:
                return False
            doubts = self._doubts(table, allowed, cards)
            return any(search(allowed | {spot: rank}, made) for spot, rank in doubts)

        return search(self._allowed, -1)

    def _doubts(
        self, table: Round, allowed: Mapping[Spot, Cards], cards: Mapping[Spot, str]
    ) -> Iterator[tuple[Spot, Cards]]:
        """Other ranks for the forgotten cards on which the next move in Trash may depend."""
        if isinstance(table.rules, TrashRules):
            where = Whereabouts(table)
            near = [*filter(None, [where.held]), *where.discard[-1:], *where.layouts[table.player]]
            for spot in dict.fromkeys([*near, *where.discard]):
                for rank in RANKS if spot in where.seen else ():
                    if rank != RANK_OF[cards[spot]] and (other := allowed[spot] & _MEANING[rank]):
                        yield spot, other

    def _played(self, cards: Mapping[Spot, str]) -> tuple[Round, int]:
        """The round with these cards after as many of the moves as are legal, and how many."""
        dealt, (stack, *restack) = self._dealt, _stacks(cards)
        earlier = ((),) * (dealt.number - 1)
        deck = Deck(dealt.deck.seed, (*earlier, stack), (*earlier, tuple(restack)))
        table = type(dealt)(dealt.rules, deck, dealt.number, dealt.dealer, dealt.totals)
        table.deal()
        for made, (seat, action) in enumerate(self.moves):
            if seat != table.player or action not in table.legal:
                return table, made
            table.step(action)
        return table, len(self.moves)

    def _shortage(self, words: Mapping[Spot, str]) -> str:
        for word in words.values():
            meant = _MEANING[word]
            held = sum(card in meant for card in self._pack)
            wanted = {s: cards for s, cards in self._allowed.items() if not s[0]}
            wanted |= {s: _MEANING[w] for s, w in words.items() if not s[0]}
            if sum(cards <= meant for cards in wanted.values()) > held:
                option = "jokers" if word == "Jk" else "decks"
                return f"that is one {word} too many: the packs hold {held}, and {option} adds more"
        cards = listed(word for word in words.values() if word != FORGOTTEN)
        if any(pile for pile, _ in words):
            return f"the reshuffled stock has no {cards} left, by the notes so far"
        return f"{cards} does not agree with the {counted(len(self.moves), 'move')} so far"


def _stacks(cards: Mapping[Spot, str]) -> Stack:
    piles: list[list[str]] = [[] for _ in range(max(cards)[0] + 1)]
    for spot in sorted(cards):
        piles[spot[0]].append(cards[spot])
    return tuple(map(tuple, piles))
