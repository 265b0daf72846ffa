"""A match: rounds dealt one after another, until the game ends.

The public `Game` wraps one, and adds the checks and the replay.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import islice
from operator import attrgetter

from trashgolf._util.wording import join_words, quote
from trashgolf.core.actions import ACTION_KINDS, Action, action_of
from trashgolf.core.events import FORFEIT_REASONS, Entry, Outcome
from trashgolf.core.seats import checked_seat
from trashgolf.engine.deck import Deck, RecordedDeck
from trashgolf.engine.golf.turn import GolfRound
from trashgolf.engine.log import Log
from trashgolf.engine.recorded import RECORDED_CLASS_OF
from trashgolf.engine.round import Round
from trashgolf.engine.scoring import lowest_seats
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.errors import IllegalAction, InvalidArgument
from trashgolf.rules.options import AnyRules, GolfRules

MOVE_TYPES = (*ACTION_KINDS, "stop", "forfeit")  # the types of entry that players choose to make


def round_class(rules: AnyRules, recorded: bool = False) -> type[Round]:
    cls: type[Round] = GolfRound if isinstance(rules, GolfRules) else TrashRound
    if recorded:
        cls = RECORDED_CLASS_OF[cls]
    if rules.house:
        from trashgolf.engine.house.rounds import HOUSE_CLASS_OF  # noqa: PLC0415 - slow to import

        return HOUSE_CLASS_OF[cls]
    return cls


def first_round(game_name: str, rules: AnyRules, seat_count: int, deck: Deck) -> Round:
    cls = round_class(rules, recorded=isinstance(deck, RecordedDeck))
    dealer, totals = seat_count - 1, (cls.starting_total(rules),) * seat_count
    round = cls(game_name, rules, deck, 1, dealer, totals)
    round.deal()
    return round


class Match:
    """A game's rounds. `round` is the latest. Earlier ones never change, so copies share them."""

    __slots__ = (
        "earlier_rounds",
        "initial_state",
        "last_round_number",
        "outcome",
        "round",
        "scores",
    )

    def __init__(self, round: Round) -> None:
        self.round = round
        self.earlier_rounds: tuple[Round, ...] = ()
        self.scores: tuple[tuple[int, ...], ...] = ()  # by round, then by seat
        self.outcome: Outcome | None = None
        self.last_round_number = round.rules.rounds  # the number of the round that ends the game
        # Where `at` starts from, if the deck cannot deal the first round again.
        self.initial_state: Match | None = None

    def step(self, action: Action) -> None:
        """Carry out a legal action, and move on if it ends the round."""
        self.round.step(action)
        if not self.round.legal:
            self.finish_round()

    def apply_entry(self, entry: Entry) -> None:
        """Repeat a logged entry whose type is in `MOVE_TYPES`: an action, a stop or a forfeit."""
        if action := action_of(entry):
            self.step(action)
        elif entry[0] == "stop":
            self.stop()
        else:
            self.forfeit(*entry[1:])

    def finish_round(self) -> None:
        """After a round is scored, end the game or deal the next."""
        scored_round = self.round
        if not scored_round.scores:  # a recording waits for cards to be named
            return
        if outcome := scored_round.early_outcome(
            scored_round.rules, scored_round.totals, scored_round.finished_seats
        ):
            self._end(outcome)
        elif scored_round.number >= self.last_round_number:
            self._end(
                Outcome("rounds", lowest_seats(scored_round.totals, range(scored_round.seat_count)))
            )
        else:
            self.round = scored_round.next_round()  # before any change, as a house rule may raise
            self.earlier_rounds += (scored_round,)
        self.scores += (scored_round.scores,)

    def stop(self) -> None:
        self._check_under_way("stop")
        if self.round.number == 1:
            raise IllegalAction("cannot stop before the first round has been scored")
        self.round.entries.append(("stop",))
        self._end(Outcome("stopped", lowest_seats(self.round.totals, range(self.round.seat_count))))

    def forfeit(self, seat: int, reason: str) -> None:
        self._check_under_way("forfeit")
        try:
            seat = checked_seat(seat, self.round.seat_count)
        except InvalidArgument as error:
            raise IllegalAction(f"cannot forfeit: {error.message}") from None
        if reason not in FORFEIT_REASONS:
            reasons_text = join_words(FORFEIT_REASONS, "or")
            raise IllegalAction(f"cannot forfeit for {quote(reason)}: a reason is {reasons_text}")
        self.round.entries.append(("forfeit", seat, reason))
        other_seats = [other for other in range(self.round.seat_count) if other != seat]
        self._end(Outcome("forfeit", lowest_seats(self.round.totals, other_seats)))

    def log(self) -> Log:
        return Log(self.earlier_rounds, self.round)

    def copy(self) -> Match:
        clone = self._copy_with_round(self.round.copy(), len(self.earlier_rounds))
        clone.scores, clone.outcome = self.scores, self.outcome
        return clone

    def at(self, action_count: int) -> Match:
        """Return a copy as it stood after that many actions, by playing one round again."""
        earlier_rounds = self.earlier_rounds
        round_index = bisect_right(earlier_rounds, action_count, key=attrgetter("action_count"))
        target_round = (*earlier_rounds, self.round)[round_index]
        if round_index:
            clone = self._copy_with_round(earlier_rounds[round_index - 1].next_round(), round_index)
        elif self.initial_state:
            clone = self._copy_with_round(self.initial_state.round.copy(), 0)
            clone.outcome = self.initial_state.outcome
        else:
            dealt_round = first_round(
                target_round.game_name,
                target_round.rules,
                target_round.seat_count,
                target_round.deck,
            )
            clone = self._copy_with_round(dealt_round, 0)
        played_actions = filter(None, map(action_of, target_round.entries))
        for action in islice(played_actions, action_count - clone.round.action_count):
            clone.step(action)
        return clone

    def _copy_with_round(self, current_round: Round, earlier_round_count: int) -> Match:
        clone = Match(current_round)
        clone.earlier_rounds = self.earlier_rounds[:earlier_round_count]
        clone.scores = self.scores[:earlier_round_count]
        clone.last_round_number, clone.initial_state = self.last_round_number, self.initial_state
        return clone

    def _check_under_way(self, verb: str) -> None:
        if self.outcome:
            raise IllegalAction(f"cannot {verb}: the game is over", reason="over")

    def _end(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.round.end_play()
        self.round.entries.append(("game_end", outcome.reason, self.round.totals, outcome.winners))
