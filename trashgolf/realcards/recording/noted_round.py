"""One round of a real game, as far as the notes have told it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple, Self, cast

from attrs import evolve, frozen

from trashgolf._util.wording import listed
from trashgolf.core.actions import DISCARD, DRAW, TAKE, Action
from trashgolf.core.cards import JOKER, UNKNOWN, surplus
from trashgolf.engine.deck import RecordedDeck, Stack
from trashgolf.engine.origins import Origin, Origins
from trashgolf.engine.recorded import RecordedRound
from trashgolf.engine.round import Round
from trashgolf.errors import InvalidInput
from trashgolf.realcards.recording.notes import agree, as_typed, without_suit
from trashgolf.rules.families import traits


@frozen(eq=False)
class _Step:
    """The table after a move, or after the deal. Its log has only that step's entries."""

    round: RecordedRound
    origins: Origins
    move: "_Move | None" = None


class _Move(NamedTuple):
    before: _Step
    action: Action


@frozen
class NotedRound:
    """Methods that learn something return a new one, so that a refusal changes nothing.

    `piles` has the cards that were named: those of the pack, then those of each reshuffle.
    """

    piles: Stack
    dealt: _Step
    last: _Step

    @classmethod
    def dealt_like(cls, round: Round) -> Self:
        dealt = _dealt(round, RecordedDeck(""))
        return cls(((),), dealt, dealt)

    @property
    def round(self) -> RecordedRound:
        return self.last.round

    @property
    def origins(self) -> Origins:
        return self.last.origins

    @property
    def has_moves(self) -> bool:
        return self.last.move is not None

    def actions(self) -> tuple[Action, ...]:
        return tuple(move.action for move in self._moves_back())[::-1]

    def card_at(self, origin: Origin) -> str:
        pile, place = origin
        is_listed = pile < len(self.piles) and place < len(self.piles[pile])
        return self.piles[pile][place] if is_listed else UNKNOWN

    def shown_by(self, action: Action) -> Origin | None:
        """The card that a legal move would draw, take, discard, flip or uncover."""
        origins = self.origins
        if action.slot:
            return origins.layouts[self.round.player][action.slot - 1]
        if action == TAKE:
            return origins.discard[-1]
        return origins.stock_top if action == DRAW else origins.held

    def after(self, action: Action) -> Self:
        """Raises `IllegalAction`, or `InvalidInput` if the card drawn cannot be in the stock."""
        if action not in self.round.legal:
            raise self.round.refusal(action)
        step = _stepped(self.last, action, _deck(self.round.number, self.piles))
        if action == DRAW and step.round.held != (card := self.card_at(self.origins.stock_top)):
            raise InvalidInput(
                f"the reshuffled stock has no {as_typed(card)} left, by the notes so far"
            )
        return evolve(self, last=step)

    def naming(self, cards: Mapping[Origin, str]) -> Self:
        """Raises `InvalidInput` if that does not agree with the notes so far."""
        newly_named = {}
        for origin, card in cards.items():
            if not agree(known := self.card_at(origin), card):
                raise InvalidInput(
                    f"by the notes so far that card is {as_typed(known)}, not {as_typed(card)}"
                )
            if card.count("?") < known.count("?"):
                newly_named[origin] = card
        if not newly_named:
            return self
        piles, rules = _with_cards(self.piles, newly_named), self.round.rules
        if found := surplus(piles[0], rules.decks, rules.jokers):
            name, _, held = found
            option = "jokers" if name == JOKER else "decks"
            raise InvalidInput(
                f"that is one {as_typed(name)} too many: the packs hold {held}, and {option} "
                "adds more"
            )
        # Only the moves since the first of these cards was dealt or drawn can depend on them.
        first = min(newly_named)
        since = takewhile(lambda it: it.before.origins.stock_top > first, self._moves_back())
        moves = sum(1 for _ in since) + 1 if self.origins.stock_top > first else 0
        if named := self._played_again(piles, moves):
            return named
        raise InvalidInput(
            f"{listed(map(as_typed, newly_named.values()))} does not agree with the moves so far"
        )

    def variants_with_skip(self) -> list[Self]:
        """The round for each rank by which the unknown card just discarded would skip a turn."""
        move, round, rules = self.last.move, self.round, self.round.rules
        if not move or move.action != DISCARD:
            return []
        rounds = []
        for rank in traits(rules).skipping_ranks if round.discard[-1] == UNKNOWN else ():
            with suppress(InvalidInput):
                rounds.append(self.naming({self.origins.discard[-1]: without_suit(rank)}))
        return [it for it in rounds if _mover(it.round) != _mover(round)]

    def alternatives(self) -> Iterator[Self]:
        """How else the last move may have turned out, given the unknown cards of Trash."""
        if any(entry[0] == "reshuffle" for entry in self.round.log):
            piles = (*self.piles, *[(UNKNOWN,)] * self.round.reshuffles)[: self.round.reshuffles]
            blocked = self._played_again((*piles, ()), 1)
            if blocked and not blocked.round.legal:
                yield blocked
        yield from self.variants_with_skip()

    def _moves_back(self) -> Iterator[_Move]:
        move = self.last.move
        while move:
            yield move
            move = move.before.move

    def _played_again(self, piles: Stack, count: int) -> Self | None:
        """With other cards for the last `count` steps, or None if the moves are then impossible."""
        again, deck = evolve(self, piles=piles), _deck(self.round.number, piles)
        moves = [*islice(self._moves_back(), count)][::-1]
        if len(moves) < count:
            again = evolve(again, dealt=_dealt(self.dealt.round, deck))
        step = again.dealt if len(moves) < count else moves[0].before if moves else self.last
        for before, action in moves:
            if step.round.player != before.round.player or action not in step.round.legal:
                return None
            step = _stepped(step, action, deck)
            if action == DRAW and step.round.held != again.card_at(before.origins.stock_top):
                return None
        return evolve(again, last=step)


def _mover(round: Round) -> int | None:
    return round.player if round.legal else None


def _deck(number: int, piles: Stack) -> RecordedDeck:
    earlier = ((),) * (number - 1)
    return RecordedDeck("", (*earlier, piles[0]), (*earlier, piles[1:]))


def _with_cards(piles: Stack, cards: Mapping[Origin, str]) -> Stack:
    changed = [*piles]
    for (pile, place), card in cards.items():
        changed += [(UNKNOWN,)] * (pile + 1 - len(changed))  # an empty list would mean no stock
        padded = changed[pile] + (UNKNOWN,) * (place - len(changed[pile]))
        changed[pile] = (*padded[:place], card, *padded[place + 1 :])
    return tuple(changed)


def _dealt(like: Round, deck: RecordedDeck) -> _Step:
    round = type(like)(like.rules, deck, like.number, like.dealer, like.totals)
    round.deal()
    return _step_with_origins(cast("RecordedRound", round), Origins(), None)


def _stepped(before: _Step, action: Action, deck: RecordedDeck) -> _Step:
    round = before.round.copy()
    round.deck, round.log = deck, []
    round.step(action)
    return _step_with_origins(round, before.origins.copy(), _Move(before, action))


def _step_with_origins(round: RecordedRound, origins: Origins, move: _Move | None) -> _Step:
    for entry in round.log:
        origins.follow(entry)
    if not round.held:
        origins.put_down()
    return _Step(round, origins, move)
