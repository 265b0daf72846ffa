"""The state of a recording after some notes. All of it can be restored from its replay.

A round's `stacks` have the named cards of its pack, and then of each reshuffled stock. A card's
origin is its place in those.
"""

from typing import Self

from attrs import evolve, frozen

from trashgolf._util.wording import pluralize, printable
from trashgolf.core.actions import DRAW, Action
from trashgolf.core.cards import UNKNOWN
from trashgolf.core.events import Entry
from trashgolf.engine.deck import Stack
from trashgolf.engine.match import Match
from trashgolf.engine.slots import slots_in
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.realcards.recording.noted_round import NotedRound
from trashgolf.realcards.recording.notes import MissingCard, Note, is_unnamed_peek
from trashgolf.realcards.recording.reveals import (
    assign_cards_to_slots,
    revealing_seat,
    seats_awaiting_reveal,
)
from trashgolf.render.narration import cards_needed_text
from trashgolf.replay.canonical import entry_lines, header_line
from trashgolf.replay.header import Header


@frozen
class Recording:
    """An immutable recording. Applying a note returns a new one.

    `header` leaves out the stacks, which `build_header_and_match` fills in. `noted_round` is the
    round being recorded; a scored round stays there until the next has a note. A round's opening
    entries are its deal and then each seat's peek. `noted_opening_count` says how many have been
    noted: 0 for none, 1 for the deal, and 1 + n with n peeks. It is 1 again after a move.

    `earlier_stack_bytes` is about how many bytes the earlier rounds add to a header. `ending_entry`
    is set by a stop or a resignation.
    """

    header: Header
    noted_round: NotedRound
    noted_opening_count: int = 0
    earlier_stacks_and_actions: tuple[tuple[Stack, tuple[Action, ...]], ...] = ()
    earlier_stack_bytes: int = 0
    ending_entry: Entry | None = None

    @classmethod
    def from_header(cls, header: Header) -> Self:
        return cls(header, NotedRound.with_unknown_cards(header.deal().round))

    def next_expected_note(self) -> tuple[str, int | None] | None:
        """The kind and seat of the next note, or None if the game has ended."""
        if self.ending_entry:
            return None
        if seats := seats_awaiting_reveal(self.noted_round.round):
            return "reveal", seats[0]
        recording = self.with_next_round_dealt()
        round = recording.noted_round.round
        if not round.legal:
            return None
        if not recording.noted_round.has_moves:
            for kind, seat, *_ in round.entries[recording.noted_opening_count :]:
                if kind == "peek":
                    return "peek", seat
                if round.rules.upcard:
                    return "upcard", None
        return "move", round.mover

    def with_note(self, note: Note) -> Self:
        """Apply a note, or raise `IllegalAction` or `InvalidInput`."""
        if self.ending_entry:
            raise IllegalAction("the game has ended", reason="over")
        if note.kind == "reveal":
            return self._apply_reveal(note)
        if note.kind == "card":
            return self._name_held_card_or_top_discard(note)
        recording = self.with_next_round_dealt()
        round = recording.noted_round.round
        if round.scores:
            raise IllegalAction("the game has ended", reason="over")
        if note.kind in {"stop", "resign"}:
            return recording._apply_ending(note)
        if not round.legal:
            slots_by_seat = {
                seat: round.slots_needed_to_score(seat) for seat in seats_awaiting_reveal(round)
            }
            cards_text = cards_needed_text(self.header.players, slots_by_seat)
            raise MissingCard(f"the round is over, and needs a reveal of {cards_text}")
        if note.kind == "upcard":
            return recording._apply_upcard(note)
        if round.rules.upcard and not recording.noted_opening_count:
            raise InvalidInput("the round starts with the card that was turned up, as in: upcard 4")
        return recording._apply_peek(note) if note.kind == "peek" else recording._apply_move(note)

    def with_next_round_dealt(self) -> Self:
        """The recording with the next round dealt if one is due, and otherwise unchanged."""
        noted_round = self.noted_round
        if not noted_round.round.scores:
            return self
        match = Match(noted_round.round.copy())
        match.last_round_number = self.header.rules.rounds
        match.finish_round()
        if match.outcome:
            return self
        earlier_rounds = (
            *self.earlier_stacks_and_actions,
            (noted_round.stacks, noted_round.actions()),
        )
        next_round = NotedRound.with_unknown_cards(match.round)
        return evolve(
            self,
            noted_round=next_round,
            noted_opening_count=0,
            earlier_stacks_and_actions=earlier_rounds,
            earlier_stack_bytes=self.estimated_stack_bytes(),
        )

    def estimated_stack_bytes(self) -> int:
        """About how many bytes the named cards add to the header."""
        stacks = self.noted_round.stacks
        return (
            self.earlier_stack_bytes
            + len("[[]],") * len(stacks)
            + len('"As",') * sum(map(len, stacks))
        )

    def build_header_and_match(self) -> tuple[Header, Match]:
        rounds = (
            *self.earlier_stacks_and_actions,
            (self.noted_round.stacks, self.noted_round.actions()),
        )
        stack, restack = [stacks[0] for stacks, _ in rounds], [stacks[1:] for stacks, _ in rounds]
        for per_round in (stack, restack):
            while per_round and not per_round[-1]:
                per_round.pop()
        header = evolve(self.header, stack=tuple(stack), restack=tuple(restack))
        match = header.deal()
        for _, actions in rounds:
            for action in actions:
                match.step(action)
        if self.ending_entry:
            match.apply_entry(self.ending_entry)
        return header, match

    def build_replay(self) -> bytes:
        """The replay, which ends before any deal or peek that has no note yet."""
        header, match = self.build_header_and_match()
        recording = self.with_next_round_dealt()
        log = match.log()
        is_opening = not match.outcome and not recording.noted_round.has_moves
        noted_entry_count = match.round.earlier_entry_count + recording.noted_opening_count
        entry_count = noted_entry_count if is_opening else log.length
        return header_line(header) + entry_lines(log.between(0, entry_count))

    def _player_name(self, seat: int) -> str:
        return printable(self.header.players[seat])

    def _apply_move(self, note: Note) -> Self:
        noted_round, action = self.noted_round, note.action
        round = noted_round.round
        if note.seat not in {None, round.mover}:
            raise IllegalAction(f"it is {self._player_name(round.mover)}'s turn", reason="turn")
        if action not in round.legal:
            raise round.illegal_action_error(action)
        if origin := noted_round.origin_of_card_moved_by(action):
            is_face_down = action.slot in slots_in(round.down_masks[round.mover])
            if note.cards:
                noted_round = noted_round.with_named_cards({origin: note.cards[0]})
            elif (action == DRAW or is_face_down) and noted_round.card_at(origin) == UNKNOWN:
                advice = f"or ? if unknown, as in: {action} Q"
                raise MissingCard(f"name the card after the move, {advice}")
        return evolve(self, noted_round=noted_round.after_move(action), noted_opening_count=1)

    def _apply_upcard(self, note: Note) -> Self:
        noted_round = self.noted_round
        if not noted_round.round.rules.upcard or noted_round.has_moves:
            reason = (
                "this round is not over"
                if noted_round.round.rules.upcard
                else "these rules have no upcard"
            )
            raise IllegalAction(f"upcard starts a round, but {reason}")
        _check_card_count(note, 1)
        noted_round = noted_round.with_named_cards({noted_round.origins.discard[0]: note.cards[0]})
        return evolve(
            self, noted_round=noted_round, noted_opening_count=max(self.noted_opening_count, 1)
        )

    def _apply_peek(self, note: Note) -> Self:
        round, origins = (
            self.noted_round.deal_snapshot.round,
            self.noted_round.deal_snapshot.origins,
        )
        peek_entries = round.entries[1:]  # after the deal, there is one entry for each seat
        seat = max(self.noted_opening_count - 1, 0) if note.seat is None else note.seat
        if not peek_entries:
            raise IllegalAction("nobody peeks under these rules")
        if note.seat is None and (seat == len(peek_entries) or self.noted_round.has_moves):
            raise InvalidInput("put the player's name before this peek")
        _, _, peeked_slots, _ = peek_entries[seat]
        peeked_origins = [origins.layouts[seat][slot - 1] for slot in peeked_slots]
        _check_card_count(note, len(peeked_origins))
        noted_round = self.noted_round.with_named_cards(
            dict(zip(peeked_origins, note.cards, strict=True))
        )
        # Count the noted peeks in seat order, up to the first gap, where the replay must end.
        noted_opening_count = max(self.noted_opening_count, 1)
        peek_entries = noted_round.deal_snapshot.round.entries[1:]
        while noted_opening_count <= len(peek_entries) and (
            noted_opening_count - 1 == seat
            or not is_unnamed_peek(peek_entries[noted_opening_count - 1])
        ):
            noted_opening_count += 1
        if seat >= noted_opening_count and set(note.cards) == {UNKNOWN}:
            # A peek at unknown cards leaves no trace in the replay, so count all peeks as noted.
            noted_opening_count = len(peek_entries) + 1
        return evolve(self, noted_round=noted_round, noted_opening_count=noted_opening_count)

    def _name_held_card_or_top_discard(self, note: Note) -> Self:
        origins = self.noted_round.origins
        if not self.noted_opening_count or not (origins.held or origins.discard):
            raise IllegalAction("no card is held, and the discard pile is empty")
        _check_card_count(note, 1)
        noted_round = self.noted_round.with_named_cards(
            {origins.held or origins.discard[-1]: note.cards[0]}
        )
        return evolve(self, noted_round=noted_round)

    def _apply_reveal(self, note: Note) -> Self:
        round = self.noted_round.round
        seat = revealing_seat(round, note.cards) if note.seat is None else note.seat
        slot_origins = self.noted_round.origins.layouts[seat]
        cards_by_slot = assign_cards_to_slots(round, seat, self._player_name(seat), note.cards)
        cards_by_origin = {slot_origins[slot - 1]: card for slot, card in cards_by_slot.items()}
        return evolve(self, noted_round=self.noted_round.with_named_cards(cards_by_origin))

    def _apply_ending(self, note: Note) -> Self:
        round = self.noted_round.round
        if note.kind == "resign" and note.seat is None and not round.legal:
            raise IllegalAction("it is nobody's turn, so put the player's name before resign")
        seat = round.mover if note.seat is None else note.seat
        ending_entry = ("stop",) if note.kind == "stop" else ("forfeit", seat, "resign")
        Match(round.copy()).apply_entry(ending_entry)  # the engine refuses a stop that is too early
        return evolve(self, ending_entry=ending_entry)


def _check_card_count(note: Note, count: int) -> None:
    if len(note.cards) != count:
        expected = pluralize(count, "card")
        raise MissingCard(
            f"{note.kind} takes {expected} here, not {len(note.cards)}; ? is one unknown"
        )
