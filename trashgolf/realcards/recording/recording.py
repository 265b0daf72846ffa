"""A recording as it stands after some notes. Its replay holds all of this, so it can be resumed."""

from typing import Self

from attrs import evolve, frozen

from trashgolf._util.wording import counted, printable
from trashgolf.core.actions import DRAW, Action
from trashgolf.core.cards import UNKNOWN
from trashgolf.core.events import Entry
from trashgolf.engine.deck import Stack
from trashgolf.engine.match import Match
from trashgolf.errors import IllegalAction, InvalidInput
from trashgolf.realcards.recording.noted_round import NotedRound
from trashgolf.realcards.recording.notes import MissingCard, Note
from trashgolf.realcards.recording.reveals import revealed_cards, revealing_seat, seats_to_ask
from trashgolf.render.narration import cards_needed
from trashgolf.replay.canonical import entry_lines, header_line
from trashgolf.replay.header import Header


@frozen
class Recording:
    """`header` has no cards. `earlier` has the piles and actions of the rounds before `noted`.

    A scored round stays in `noted` until the next has a note. Before its first move, `opened`
    counts those of its deal and peeks that have been noted. `size` is about the bytes that the
    earlier piles add to a header.
    """

    header: Header
    noted: NotedRound
    opened: int = 0
    earlier: tuple[tuple[Stack, tuple[Action, ...]], ...] = ()
    size: int = 0
    ending: Entry | None = None

    @classmethod
    def from_header(cls, header: Header) -> Self:
        return cls(header, NotedRound.dealt_like(header.deal().round))

    def awaited(self) -> tuple[str, int | None] | None:
        if self.ending:
            return None
        if seats := seats_to_ask(self.noted.round):
            return "reveal", seats[0]
        now = self.in_next_round()
        round = now.noted.round
        if not round.legal:
            return None
        for entry in () if now.noted.has_moves else round.log[now.opened :]:
            if entry[0] == "peek" or round.rules.upcard:
                return ("peek", entry[1]) if entry[0] == "peek" else ("upcard", None)
        return "move", round.player

    def after(self, note: Note) -> Self:
        """Raises `IllegalAction` or `InvalidInput`."""
        if self.ending:
            raise IllegalAction("the game has ended", reason="over")
        if note.kind == "reveal":
            return self._revealed(note)
        if note.kind == "card":
            return self._last_card_named(note)
        now = self.in_next_round()
        round = now.noted.round
        if round.scores:
            raise IllegalAction("the game has ended", reason="over")
        if note.kind in {"stop", "resign"}:
            return now._ended(note)
        if not round.legal:
            needed = {seat: round.needed(seat) for seat in seats_to_ask(round)}
            cards = cards_needed(self.header.players, needed)
            raise MissingCard(f"the round is over, and needs a reveal of {cards}")
        if note.kind == "upcard":
            return now._turned_up(note)
        if round.rules.upcard and not now.opened:
            raise InvalidInput("the round starts with the card that was turned up, as in: upcard 4")
        return now._peeked(note) if note.kind == "peek" else now._moved(note)

    def in_next_round(self) -> Self:
        """Itself, unless its round is scored and the game goes on."""
        noted = self.noted
        if not noted.round.scores:
            return self
        match = Match(noted.round.copy())
        match.last_round = self.header.rules.rounds
        match.go_on()
        if match.outcome:
            return self
        earlier = (*self.earlier, (noted.piles, noted.actions()))
        later = NotedRound.dealt_like(match.round)
        return evolve(self, noted=later, opened=0, earlier=earlier, size=self.stack_bytes())

    def stack_bytes(self) -> int:
        piles = self.noted.piles
        return self.size + len("[[]],") * len(piles) + len('"As",') * sum(map(len, piles))

    def header_and_match(self) -> tuple[Header, Match]:
        rounds = (*self.earlier, (self.noted.piles, self.noted.actions()))
        stack, restack = [it[0] for it, _ in rounds], [it[1:] for it, _ in rounds]
        for lists in (stack, restack):
            while lists and not lists[-1]:
                lists.pop()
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
        (header, match), now = self.header_and_match(), self.in_next_round()
        log = match.log()
        is_opening = not match.outcome and not now.noted.has_moves
        end = match.round.entries_before + now.opened if is_opening else log.length
        return header_line(header) + entry_lines(log.between(0, end))

    def _name(self, seat: int) -> str:
        return printable(self.header.players[seat])

    def _moved(self, note: Note) -> Self:
        noted, action = self.noted, note.action
        round = noted.round
        if note.seat not in {None, round.player}:
            raise IllegalAction(f"it is {self._name(round.player)}'s turn", reason="turn")
        if action not in round.legal:
            raise round.refusal(action)
        if origin := noted.shown_by(action):
            is_face_down = action.slot and round.down[round.player] >> action.slot - 1 & 1
            if note.cards:
                noted = noted.naming({origin: note.cards[0]})
            elif (action == DRAW or is_face_down) and noted.card_at(origin) == UNKNOWN:
                advice = f"or ? if unknown, as in: {action} Q"
                raise MissingCard(f"name the card after the move, {advice}")
        return evolve(self, noted=noted.after(action), opened=1)

    def _turned_up(self, note: Note) -> Self:
        noted = self.noted
        if not noted.round.rules.upcard or noted.has_moves:
            why = (
                "this round is not over"
                if noted.round.rules.upcard
                else "these rules have no upcard"
            )
            raise IllegalAction(f"upcard starts a round, but {why}")
        _check_count(note, 1)
        named = noted.naming({noted.origins.discard[0]: note.cards[0]})
        return evolve(self, noted=named, opened=max(self.opened, 1))

    def _peeked(self, note: Note) -> Self:
        dealt, origins = self.noted.dealt.round, self.noted.dealt.origins
        peeks, seat = dealt.log[1:], max(self.opened - 1, 0) if note.seat is None else note.seat
        if not peeks:
            raise IllegalAction("nobody peeks under these rules")
        if note.seat is None and (seat == len(peeks) or self.noted.has_moves):
            raise InvalidInput("put the player's name before this peek")
        places = [origins.layouts[seat][slot - 1] for slot in peeks[seat][2]]
        _check_count(note, len(places))
        named = self.noted.naming(dict(zip(places, note.cards, strict=True)))
        # The replay has the peeks in the order of seats, and ends before one that is not noted.
        opened, peeks = max(self.opened, 1), named.dealt.round.log[1:]
        while opened <= len(peeks) and (opened - 1 == seat or {*peeks[opened - 1][3]} != {UNKNOWN}):
            opened += 1
        if seat >= opened and set(note.cards) == {UNKNOWN}:  # else the replay would not show it
            opened = len(peeks) + 1
        return evolve(self, noted=named, opened=opened)

    def _last_card_named(self, note: Note) -> Self:
        origins = self.noted.origins
        if not self.opened or not (origins.held or origins.discard):
            raise IllegalAction("no card is held, and the discard pile is empty")
        _check_count(note, 1)
        named = self.noted.naming({origins.held or origins.discard[-1]: note.cards[0]})
        return evolve(self, noted=named)

    def _revealed(self, note: Note) -> Self:
        round = self.noted.round
        seat = revealing_seat(round, note.cards) if note.seat is None else note.seat
        layout = self.noted.origins.layouts[seat]
        cards = revealed_cards(round, seat, self._name(seat), note.cards)
        return evolve(self, noted=self.noted.naming({layout[s - 1]: c for s, c in cards.items()}))

    def _ended(self, note: Note) -> Self:
        round = self.noted.round
        if note.kind == "resign" and note.seat is None and not round.legal:
            raise IllegalAction("it is nobody's turn, so put the player's name before resign")
        seat = round.player if note.seat is None else note.seat
        ending = ("stop",) if note.kind == "stop" else ("forfeit", seat, "resign")
        Match(round.copy()).play(ending)  # the engine refuses a stop that is too early
        return evolve(self, ending=ending)


def _check_count(note: Note, count: int) -> None:
    if len(note.cards) != count:
        wanted = counted(count, "card")
        raise MissingCard(
            f"{note.kind} takes {wanted} here, not {len(note.cards)}; ? is one unknown"
        )
