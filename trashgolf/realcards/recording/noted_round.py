"""The state of one round of a real game, according to the notes so far.

A card's origin is (pile, position from the top). Pile 0 is the pack, and pile k is the stock after
the k-th reshuffle. `Origins` is the table with each card's origin in place of the card.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple, Self, cast

from attrs import evolve, frozen

from trashgolf._util.wording import join_words
from trashgolf.core.actions import DISCARD, DRAW, TAKE, Action
from trashgolf.core.cards import JOKER, UNKNOWN, find_excess_card, without_suit
from trashgolf.engine.deck import RecordedDeck, Stack
from trashgolf.engine.origins import Origin, Origins
from trashgolf.engine.recorded import RecordedRound
from trashgolf.engine.round import Round
from trashgolf.errors import InvalidInput
from trashgolf.realcards.layout import check_suits
from trashgolf.realcards.recording.notes import card_text, cards_agree
from trashgolf.rules.families import traits


@frozen(eq=False)
class _Step:
    """The round's state after the deal or a move. Its log has only that step's entries."""

    round: RecordedRound
    origins: Origins
    move: "_Move | None" = None


class _Move(NamedTuple):
    before: _Step
    action: Action


@frozen
class NotedRound:
    """An immutable round. Each change returns a new one, so a refused note changes nothing.

    `piles` has the cards that were named: those of the pack, then those of each reshuffle.
    """

    piles: Stack
    deal_step: _Step
    last_step: _Step

    @classmethod
    def from_template(cls, round: Round) -> Self:
        """A new round with this one's rules, number, dealer and totals, and every card unknown."""
        step = _deal_step(round, RecordedDeck(seed=""))
        return cls(piles=((),), deal_step=step, last_step=step)

    @property
    def round(self) -> RecordedRound:
        return self.last_step.round

    @property
    def origins(self) -> Origins:
        return self.last_step.origins

    @property
    def has_moves(self) -> bool:
        return self.last_step.move is not None

    def actions(self) -> tuple[Action, ...]:
        return tuple(move.action for move in self._moves_in_reverse())[::-1]

    def card_at(self, origin: Origin) -> str:
        pile, position = origin
        is_listed = pile < len(self.piles) and position < len(self.piles[pile])
        return self.piles[pile][position] if is_listed else UNKNOWN

    def origin_shown_by(self, action: Action) -> Origin | None:
        """The origin of the card that a legal move would draw, take, discard, flip or uncover."""
        origins = self.origins
        if action.slot:
            return origins.layouts[self.round.player][action.slot - 1]
        if action == TAKE:
            return origins.discard[-1]
        return origins.stock_top if action == DRAW else origins.held

    def after(self, action: Action) -> Self:
        """Play a move. Raises `IllegalAction`, or `InvalidInput` for an impossible draw."""
        if action not in self.round.legal:
            raise self.round.refusal(action)
        step = _move_step(self.last_step, action, _deck(self.round.number, self.piles))
        if action == DRAW and step.round.held != (card := self.card_at(self.origins.stock_top)):
            raise InvalidInput(
                f"the reshuffled stock has no {card_text(card)} left, by the notes so far"
            )
        return evolve(self, last_step=step)

    def with_named_cards(self, cards: Mapping[Origin, str]) -> Self:
        """Name some cards. Raises `InvalidInput` if they conflict with the notes so far."""
        newly_named = {}
        for origin, card in cards.items():
            if not cards_agree(known_card := self.card_at(origin), card):
                raise InvalidInput(
                    f"by the notes so far that card is {card_text(known_card)}, "
                    f"not {card_text(card)}"
                )
            if card.count("?") < known_card.count("?"):  # it adds a rank or a suit
                newly_named[origin] = card
        if not newly_named:
            return self
        check_suits(self.round.rules, newly_named.values())
        piles, rules = _with_cards(self.piles, newly_named), self.round.rules
        if excess := find_excess_card(piles[0], rules.decks, rules.jokers):
            name, _, available = excess
            option = "jokers" if name == JOKER else "decks"
            raise InvalidInput(
                f"that is one {card_text(name)} too many: the packs hold {available}, and {option} "
                "adds more"
            )
        # Only the moves since the first of these cards was dealt or drawn can depend on them.
        first_origin = min(newly_named)
        later_moves = takewhile(
            lambda move: move.before.origins.stock_top > first_origin, self._moves_in_reverse()
        )
        step_count = sum(1 for _ in later_moves) + 1 if self.origins.stock_top > first_origin else 0
        if replayed_round := self._replay_steps(piles, step_count):
            return replayed_round
        card_names = join_words(map(card_text, newly_named.values()))
        raise InvalidInput(f"{card_names} does not agree with the moves so far")

    def variants_with_skip(self) -> list[Self]:
        """A copy of the round for each rank of the unknown discard that would skip a turn."""
        move, round, rules = self.last_step.move, self.round, self.round.rules
        if not move or move.action != DISCARD or round.discard[-1] != UNKNOWN:
            return []
        variants = []
        for rank in traits(rules).skipping_ranks:
            with suppress(InvalidInput):
                variants.append(
                    self.with_named_cards({self.origins.discard[-1]: without_suit(rank)})
                )
        return [variant for variant in variants if _mover(variant.round) != _mover(round)]

    def alternatives(self) -> Iterator[Self]:
        """Yield the other possible results of the last move, given the unknown cards in Trash."""
        if any(entry[0] == "reshuffle" for entry in self.round.log):
            piles = (*self.piles, *[(UNKNOWN,)] * self.round.reshuffles)[: self.round.reshuffles]
            # Try it with no new stock: the round may instead have ended, as no card left fits.
            blocked_round = self._replay_steps((*piles, ()), count=1)
            if blocked_round and not blocked_round.round.legal:
                yield blocked_round
        yield from self.variants_with_skip()

    def _moves_in_reverse(self) -> Iterator[_Move]:
        move = self.last_step.move
        while move:
            yield move
            move = move.before.move

    def _replay_steps(self, piles: Stack, count: int) -> Self | None:
        """Replay the last `count` steps with new piles. None if a move is then impossible."""
        replayed, deck = evolve(self, piles=piles), _deck(self.round.number, piles)
        moves = [*islice(self._moves_in_reverse(), count)][::-1]
        if len(moves) < count:  # the deal is one of the steps
            replayed = evolve(replayed, deal_step=_deal_step(self.deal_step.round, deck))
            step = replayed.deal_step
        else:
            step = moves[0].before if moves else self.last_step
        for before, action in moves:
            if step.round.player != before.round.player or action not in step.round.legal:
                return None
            step = _move_step(step, action, deck)
            if action == DRAW and step.round.held != replayed.card_at(before.origins.stock_top):
                return None
        return evolve(replayed, last_step=step)


def _mover(round: Round) -> int | None:
    return round.player if round.legal else None


def _deck(round_number: int, piles: Stack) -> RecordedDeck:
    earlier_rounds = ((),) * (round_number - 1)
    return RecordedDeck("", (*earlier_rounds, piles[0]), (*earlier_rounds, piles[1:]))


def _with_cards(piles: Stack, cards: Mapping[Origin, str]) -> Stack:
    new_piles = [*piles]
    for (pile, position), card in cards.items():
        new_piles += [(UNKNOWN,)] * (pile + 1 - len(new_piles))  # () would mean an empty stock
        padded_pile = new_piles[pile] + (UNKNOWN,) * (position - len(new_piles[pile]))
        new_piles[pile] = (*padded_pile[:position], card, *padded_pile[position + 1 :])
    return tuple(new_piles)


def _deal_step(template: Round, deck: RecordedDeck) -> _Step:
    round = type(template)(
        template.game, template.rules, deck, template.number, template.dealer, template.totals
    )
    round.deal()
    return _step_with_origins(cast("RecordedRound", round), Origins(), move=None)


def _move_step(before: _Step, action: Action, deck: RecordedDeck) -> _Step:
    round = before.round.copy()
    round.deck, round.log = deck, []
    round.step(action)
    return _step_with_origins(round, before.origins.copy(), _Move(before, action))


def _step_with_origins(round: RecordedRound, origins: Origins, move: _Move | None) -> _Step:
    for entry in round.log:
        origins.apply_entry(entry)
    if not round.held:
        origins.clear_held()
    return _Step(round, origins, move)
