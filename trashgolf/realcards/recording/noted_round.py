"""The state of one round of a real game, according to the notes so far.

A card's origin is (pile number, position from the top). Pile 0 is the pack, and pile k is the
stock after the k-th reshuffle. `Origins` mirrors the layouts, the stock and the discard pile, but
holds each card's origin. A step is the deal or a move.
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
class _Snapshot:
    """The round's state after one step. Its `round` holds only that step's entries."""

    round: RecordedRound
    origins: Origins
    last_move: "_Move | None" = None


class _Move(NamedTuple):
    snapshot_before: _Snapshot
    action: Action


@frozen
class NotedRound:
    """The engine's `RecordedRound` with its history, so that earlier cards can still be named.

    Each change returns a new one, so a refused note changes nothing. `stacks` has the cards that
    were named, by pile and position.
    """

    stacks: Stack
    deal_snapshot: _Snapshot
    latest_snapshot: _Snapshot

    @classmethod
    def with_unknown_cards(cls, round: Round) -> Self:
        """A new round with this one's rules, number, dealer and totals, and every card unknown."""
        snapshot = _snapshot_after_deal(round, RecordedDeck(seed=""))
        return cls(stacks=((),), deal_snapshot=snapshot, latest_snapshot=snapshot)

    @property
    def round(self) -> RecordedRound:
        return self.latest_snapshot.round

    @property
    def origins(self) -> Origins:
        return self.latest_snapshot.origins

    @property
    def has_moves(self) -> bool:
        return self.latest_snapshot.last_move is not None

    def actions(self) -> tuple[Action, ...]:
        return tuple(move.action for move in self._moves_in_reverse())[::-1]

    def card_at(self, origin: Origin) -> str:
        pile_number, position = origin
        is_listed = pile_number < len(self.stacks) and position < len(self.stacks[pile_number])
        return self.stacks[pile_number][position] if is_listed else UNKNOWN

    def origin_of_card_moved_by(self, action: Action) -> Origin | None:
        """The origin of the card that a legal move would draw, take, discard, flip or uncover."""
        origins = self.origins
        if action.slot:
            return origins.layouts[self.round.mover][action.slot - 1]
        if action == TAKE:
            return origins.discard[-1]
        return origins.stock_top if action == DRAW else origins.held

    def after_move(self, action: Action) -> Self:
        """Play a move. Raises `IllegalAction`, or `InvalidInput` for an impossible draw."""
        if action not in self.round.legal:
            raise self.round.illegal_action_error(action)
        snapshot = _snapshot_after_move(
            self.latest_snapshot, action, _deck(self.round.number, self.stacks)
        )
        if action == DRAW and snapshot.round.held != (card := self.card_at(self.origins.stock_top)):
            raise InvalidInput(
                f"the reshuffled stock has no {card_text(card)} left, by the notes so far"
            )
        return evolve(self, latest_snapshot=snapshot)

    def with_named_cards(self, cards_by_origin: Mapping[Origin, str]) -> Self:
        """Name some cards. Raises `InvalidInput` if they conflict with the notes so far."""
        newly_named = {}
        for origin, card in cards_by_origin.items():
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
        stacks, rules = _with_cards(self.stacks, newly_named), self.round.rules
        if excess := find_excess_card(stacks[0], rules.decks, rules.jokers):
            excess_card, _, available_count = excess
            option = "jokers" if excess_card == JOKER else "decks"
            raise InvalidInput(
                f"that is one {card_text(excess_card)} too many: the packs hold {available_count}, "
                f"and {option} adds more"
            )
        # Only the moves since the first of these cards was dealt or drawn can depend on them.
        first_origin = min(newly_named)

        def has_left_the_stock(snapshot: _Snapshot) -> bool:
            return snapshot.origins.stock_top > first_origin

        moves = self._moves_in_reverse()
        later_moves = takewhile(lambda move: has_left_the_stock(move.snapshot_before), moves)
        step_count = 0
        if has_left_the_stock(self.latest_snapshot):  # count the deal or the draw too
            step_count = len([*later_moves]) + 1
        if replayed_round := self._replay_steps(stacks, step_count):
            return replayed_round
        card_names = join_words(map(card_text, newly_named.values()))
        raise InvalidInput(f"{card_names} does not agree with the moves so far")

    def alternatives_that_skip(self) -> list[Self]:
        """If an unknown card was just discarded, a copy for each rank that would skip a player."""
        move, round, rules = self.latest_snapshot.last_move, self.round, self.round.rules
        if not move or move.action != DISCARD or round.discard[-1] != UNKNOWN:
            return []
        alternatives = []
        for rank in traits(rules).skipping_ranks:
            with suppress(InvalidInput):
                alternatives.append(
                    self.with_named_cards({self.origins.discard[-1]: without_suit(rank)})
                )
        return [
            alternative
            for alternative in alternatives
            if _mover(alternative.round) != _mover(round)
        ]

    def alternative_outcomes(self) -> Iterator[Self]:
        """Yield the other possible results of the last move, given the unknown cards in Trash."""
        if any(entry[0] == "reshuffle" for entry in self.round.entries):
            stacks = (*self.stacks, *[(UNKNOWN,)] * self.round.reshuffle_count)[
                : self.round.reshuffle_count
            ]
            # Try it with no new stock: the round may have ended because no card fits a slot.
            blocked_round = self._replay_steps((*stacks, ()), step_count=1)
            if blocked_round and not blocked_round.round.legal:
                yield blocked_round
        yield from self.alternatives_that_skip()

    def _moves_in_reverse(self) -> Iterator[_Move]:
        move = self.latest_snapshot.last_move
        while move:
            yield move
            move = move.snapshot_before.last_move

    def _replay_steps(self, stacks: Stack, step_count: int) -> Self | None:
        """Replay the last steps with new stacks. None if a move is then impossible."""
        replayed_round, deck = evolve(self, stacks=stacks), _deck(self.round.number, stacks)
        moves = [*islice(self._moves_in_reverse(), step_count)][::-1]
        if len(moves) < step_count:  # the deal is one of the steps
            replayed_round = evolve(
                replayed_round, deal_snapshot=_snapshot_after_deal(self.deal_snapshot.round, deck)
            )
            snapshot = replayed_round.deal_snapshot
        else:
            snapshot = moves[0].snapshot_before if moves else self.latest_snapshot
        for snapshot_before, action in moves:
            if (
                snapshot.round.mover != snapshot_before.round.mover
                or action not in snapshot.round.legal
            ):
                return None
            snapshot = _snapshot_after_move(snapshot, action, deck)
            if action == DRAW and snapshot.round.held != replayed_round.card_at(
                snapshot_before.origins.stock_top
            ):
                return None
        return evolve(replayed_round, latest_snapshot=snapshot)


def _mover(round: Round) -> int | None:
    return round.mover if round.legal else None


def _deck(round_number: int, stacks: Stack) -> RecordedDeck:
    earlier_rounds = ((),) * (round_number - 1)
    return RecordedDeck("", (*earlier_rounds, stacks[0]), (*earlier_rounds, stacks[1:]))


def _with_cards(stacks: Stack, cards_by_origin: Mapping[Origin, str]) -> Stack:
    new_stacks = [*stacks]
    for (pile_number, position), card in cards_by_origin.items():
        # Pad with an unknown card, since () would mean an empty stock.
        new_stacks += [(UNKNOWN,)] * (pile_number + 1 - len(new_stacks))
        padded_stack = new_stacks[pile_number] + (UNKNOWN,) * (
            position - len(new_stacks[pile_number])
        )
        new_stacks[pile_number] = (*padded_stack[:position], card, *padded_stack[position + 1 :])
    return tuple(new_stacks)


def _snapshot_after_deal(template: Round, deck: RecordedDeck) -> _Snapshot:
    round = type(template)(
        template.game_name, template.rules, deck, template.number, template.dealer, template.totals
    )
    round.deal()
    return _snapshot_with_origins(cast("RecordedRound", round), Origins(), move=None)


def _snapshot_after_move(
    snapshot_before: _Snapshot, action: Action, deck: RecordedDeck
) -> _Snapshot:
    round = snapshot_before.round.copy()
    round.deck, round.entries = deck, []
    round.step(action)
    return _snapshot_with_origins(
        round, snapshot_before.origins.copy(), _Move(snapshot_before, action)
    )


def _snapshot_with_origins(round: RecordedRound, origins: Origins, move: _Move | None) -> _Snapshot:
    for entry in round.entries:
        origins.apply_entry(entry)
    if not round.held:
        origins.clear_held()
    return _Snapshot(round, origins, move)
