"""The state of a recording after some notes. All of it can be restored from its replay.

A round's piles are its pack and each reshuffled stock. A card's origin is its place in those piles.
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
    revealed_cards,
    revealing_seat,
    seats_awaiting_reveal,
)
from trashgolf.render.narration import cards_needed
from trashgolf.replay.canonical import entry_lines, header_line
from trashgolf.replay.header import Header


@frozen
class Recording:
    """An immutable recording. Applying a note returns a new one.

    `header` has no cards. `current` is the round being recorded; a scored round stays there until
    the next has a note. Before its first move, `noted_entry_count` says how many of its first
    entries have been noted: the deal, and then each seat's peek.

    `earlier_rounds` has the piles and actions of the rounds before it, and `earlier_bytes` is about
    what their piles add to a header. `ending` is the entry of a stop or a resignation.
    """

    header: Header
    current: NotedRound
    noted_entry_count: int = 0
    earlier_rounds: tuple[tuple[Stack, tuple[Action, ...]], ...] = ()
    earlier_bytes: int = 0
    ending: Entry | None = None

    @classmethod
    def from_header(cls, header: Header) -> Self:
        return cls(header, NotedRound.from_template(header.deal().round))

    def awaited(self) -> tuple[str, int | None] | None:
        """The kind and seat of the next note, or None if the game has ended."""
        if self.ending:
            return None
        if seats := seats_awaiting_reveal(self.current.round):
            return "reveal", seats[0]
        recording = self.in_next_round()
        round = recording.current.round
        if not round.legal:
            return None
        if not recording.current.has_moves:
            for kind, seat, *_ in round.log[recording.noted_entry_count :]:
                if kind == "peek":
                    return "peek", seat
                if round.rules.upcard:
                    return "upcard", None
        return "move", round.player

    def after(self, note: Note) -> Self:
        """Apply a note, or raise `IllegalAction` or `InvalidInput`."""
        if self.ending:
            raise IllegalAction("the game has ended", reason="over")
        if note.kind == "reveal":
            return self._apply_reveal(note)
        if note.kind == "card":
            return self._apply_card(note)
        recording = self.in_next_round()
        round = recording.current.round
        if round.scores:
            raise IllegalAction("the game has ended", reason="over")
        if note.kind in {"stop", "resign"}:
            return recording._apply_ending(note)
        if not round.legal:
            slots_by_seat = {
                seat: round.slots_needed_to_score(seat) for seat in seats_awaiting_reveal(round)
            }
            cards = cards_needed(self.header.players, slots_by_seat)
            raise MissingCard(f"the round is over, and needs a reveal of {cards}")
        if note.kind == "upcard":
            return recording._apply_upcard(note)
        if round.rules.upcard and not recording.noted_entry_count:
            raise InvalidInput("the round starts with the card that was turned up, as in: upcard 4")
        return recording._apply_peek(note) if note.kind == "peek" else recording._apply_move(note)

    def in_next_round(self) -> Self:
        """The recording with the next round dealt if one is due, and otherwise unchanged."""
        current = self.current
        if not current.round.scores:
            return self
        match = Match(current.round.copy())
        match.last_round = self.header.rules.rounds
        match.advance()
        if match.outcome:
            return self
        earlier_rounds = (*self.earlier_rounds, (current.piles, current.actions()))
        next_round = NotedRound.from_template(match.round)
        return evolve(
            self,
            current=next_round,
            noted_entry_count=0,
            earlier_rounds=earlier_rounds,
            earlier_bytes=self.stack_bytes(),
        )

    def stack_bytes(self) -> int:
        """About how many bytes the named cards add to the header."""
        piles = self.current.piles
        return self.earlier_bytes + len("[[]],") * len(piles) + len('"As",') * sum(map(len, piles))

    def header_and_match(self) -> tuple[Header, Match]:
        rounds = (*self.earlier_rounds, (self.current.piles, self.current.actions()))
        stack, restack = [piles[0] for piles, _ in rounds], [piles[1:] for piles, _ in rounds]
        for per_round in (stack, restack):
            while per_round and not per_round[-1]:
                per_round.pop()
        header = evolve(self.header, stack=tuple(stack), restack=tuple(restack))
        match = header.deal()
        for _, actions in rounds:
            for action in actions:
                match.step(action)
        if self.ending:
            match.play(self.ending)
        return header, match

    def replay(self) -> bytes:
        """The replay, which ends before any deal or peek that has no note yet."""
        (header, match), recording = self.header_and_match(), self.in_next_round()
        log = match.log()
        is_opening = not match.outcome and not recording.current.has_moves
        end = match.round.entries_before + recording.noted_entry_count if is_opening else log.length
        return header_line(header) + entry_lines(log.between(0, end))

    def _player_name(self, seat: int) -> str:
        return printable(self.header.players[seat])

    def _apply_move(self, note: Note) -> Self:
        current, action = self.current, note.action
        round = current.round
        if note.seat not in {None, round.player}:
            raise IllegalAction(f"it is {self._player_name(round.player)}'s turn", reason="turn")
        if action not in round.legal:
            raise round.refusal(action)
        if origin := current.origin_shown_by(action):
            is_face_down = action.slot in slots_in(round.down[round.player])
            if note.cards:
                current = current.with_named_cards({origin: note.cards[0]})
            elif (action == DRAW or is_face_down) and current.card_at(origin) == UNKNOWN:
                advice = f"or ? if unknown, as in: {action} Q"
                raise MissingCard(f"name the card after the move, {advice}")
        return evolve(self, current=current.after(action), noted_entry_count=1)

    def _apply_upcard(self, note: Note) -> Self:
        current = self.current
        if not current.round.rules.upcard or current.has_moves:
            reason = (
                "this round is not over"
                if current.round.rules.upcard
                else "these rules have no upcard"
            )
            raise IllegalAction(f"upcard starts a round, but {reason}")
        _check_card_count(note, 1)
        new_round = current.with_named_cards({current.origins.discard[0]: note.cards[0]})
        return evolve(self, current=new_round, noted_entry_count=max(self.noted_entry_count, 1))

    def _apply_peek(self, note: Note) -> Self:
        round, origins = self.current.deal_step.round, self.current.deal_step.origins
        peeks = round.log[1:]  # after the deal, there is one entry for each seat
        seat = max(self.noted_entry_count - 1, 0) if note.seat is None else note.seat
        if not peeks:
            raise IllegalAction("nobody peeks under these rules")
        if note.seat is None and (seat == len(peeks) or self.current.has_moves):
            raise InvalidInput("put the player's name before this peek")
        _, _, peeked_slots, _ = peeks[seat]
        peeked_origins = [origins.layouts[seat][slot - 1] for slot in peeked_slots]
        _check_card_count(note, len(peeked_origins))
        new_round = self.current.with_named_cards(
            dict(zip(peeked_origins, note.cards, strict=True))
        )
        # Count the noted peeks in seat order, up to the first gap, where the replay must end.
        noted_entry_count, peeks = max(self.noted_entry_count, 1), new_round.deal_step.round.log[1:]
        while noted_entry_count <= len(peeks) and (
            noted_entry_count - 1 == seat or not is_unnamed_peek(peeks[noted_entry_count - 1])
        ):
            noted_entry_count += 1
        if seat >= noted_entry_count and set(note.cards) == {UNKNOWN}:
            # A peek at unknown cards leaves no trace in the replay, so count all peeks as noted.
            noted_entry_count = len(peeks) + 1
        return evolve(self, current=new_round, noted_entry_count=noted_entry_count)

    def _apply_card(self, note: Note) -> Self:
        origins = self.current.origins
        if not self.noted_entry_count or not (origins.held or origins.discard):
            raise IllegalAction("no card is held, and the discard pile is empty")
        _check_card_count(note, 1)
        new_round = self.current.with_named_cards(
            {origins.held or origins.discard[-1]: note.cards[0]}
        )
        return evolve(self, current=new_round)

    def _apply_reveal(self, note: Note) -> Self:
        round = self.current.round
        seat = revealing_seat(round, note.cards) if note.seat is None else note.seat
        slot_origins = self.current.origins.layouts[seat]
        cards = revealed_cards(round, seat, self._player_name(seat), note.cards)
        by_origin = {slot_origins[slot - 1]: card for slot, card in cards.items()}
        return evolve(self, current=self.current.with_named_cards(by_origin))

    def _apply_ending(self, note: Note) -> Self:
        round = self.current.round
        if note.kind == "resign" and note.seat is None and not round.legal:
            raise IllegalAction("it is nobody's turn, so put the player's name before resign")
        seat = round.player if note.seat is None else note.seat
        ending = ("stop",) if note.kind == "stop" else ("forfeit", seat, "resign")
        Match(round.copy()).play(ending)  # the engine refuses a stop that is too early
        return evolve(self, ending=ending)


def _check_card_count(note: Note, count: int) -> None:
    if len(note.cards) != count:
        expected = pluralize(count, "card")
        raise MissingCard(
            f"{note.kind} takes {expected} here, not {len(note.cards)}; ? is one unknown"
        )
