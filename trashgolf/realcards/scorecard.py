"""Adding up the rounds of a game with real cards, with the engine's own scoring."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from attrs import field, frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf._util.lines import LineError
from trashgolf._util.wording import join_words, pluralize, printable
from trashgolf.core.cards import JOKER, UNKNOWN, cards_in_packs
from trashgolf.core.events import Outcome
from trashgolf.core.seats import MIN_PLAYERS, clockwise_after
from trashgolf.engine.golf.score import going_out_items
from trashgolf.engine.house import hooks
from trashgolf.engine.match import round_class
from trashgolf.engine.scoring import Item, lowest_seats, total_points
from trashgolf.engine.trash import score as trash
from trashgolf.realcards.layout import FACE_DOWN, rank_of
from trashgolf.render.working import working_text
from trashgolf.rules.families import traits
from trashgolf.rules.house.registry import name_of
from trashgolf.rules.options import AnyRules, GolfRules

# A score that was counted at the table, a layout, or None for a round that was sat out.
ScoreOrLayout = int | list[str] | None


@frozen
class Scorecard(JsonMixin):
    """A game's `scores` (for each round, each player's), `totals` and `winners` (seats).

    A score is None for a round that was sat out, and that player cannot win. A game with fewer
    rounds than its rules set is not `over`, and has `leaders` but no winners yet. `working` has the
    same shape as `scores`, and shows how each layout's score adds up. `warnings` list what looks
    wrong but can still be scored, such as a fifth king. `reading` says how a sheet was interpreted,
    as in `3 players across, 9 rounds down`, and `rules` are those that it was scored by. Those two
    are ignored when scorecards are compared.
    """

    players: tuple[str, ...]
    scores: tuple[tuple[int | None, ...], ...]
    totals: tuple[int, ...]
    winners: tuple[int, ...]
    working: tuple[tuple[str, ...], ...]
    warnings: tuple[str, ...]
    reading: str = field(eq=False)
    rules: AnyRules = field(eq=False, repr=False)
    over: bool
    leaders: tuple[int, ...]


class ScoreAccumulator:
    """A running tally of rounds, which gives a `Scorecard` at the end."""

    def __init__(self, rules: AnyRules, players: Iterable[str], warnings: list[str]) -> None:
        self.rules = rules
        self.player_names = tuple(players)
        self.totals = [round_class(rules).starting_total(rules)] * len(self.player_names)
        self.scores: list[tuple[int | None, ...]] = []
        self.warnings = warnings
        self._working: list[tuple[str, ...]] = []
        self._sat_out_seats: set[int] = set()
        self._out_seat: int | None = None

    def add_round(
        self,
        line_numbers: Sequence[int],
        went_out: Sequence[bool],
        scores_or_layouts: Sequence[ScoreOrLayout],
    ) -> None:
        """Add a round. Each argument has a value for each seat."""
        out_seats = [seat for seat, is_out in enumerate(went_out) if is_out]
        if len(out_seats) > 1:
            raise LineError(
                "only one player goes out in a round; keep one *", line_numbers[out_seats[1]]
            )
        self._out_seat = out_seats[0] if out_seats else None
        items_by_seat = {
            seat: score_items(self.rules, score_or_layout)
            for seat, score_or_layout in enumerate(scores_or_layouts)
            if score_or_layout is not None
        }
        # A score that was counted at the table already includes any penalty.
        out_seat = self._out_seat
        if (
            isinstance(self.rules, GolfRules)
            and out_seat is not None
            and isinstance(scores_or_layouts[out_seat], list)  # a layout
        ):
            best_score = min(map(total_points, items_by_seat.values()))
            out_score = total_points(items_by_seat[out_seat])
            items_by_seat[out_seat] += going_out_items(self.rules, out_score, best_score)
        for seat, item in self._house_rule_items(line_numbers[0], scores_or_layouts, items_by_seat):
            items_by_seat[seat].append(item)
        seats = range(len(scores_or_layouts))
        scores = tuple(
            total_points(items_by_seat[seat]) if seat in items_by_seat else None for seat in seats
        )
        self.scores.append(scores)
        self.totals = [
            total + (score or 0) for total, score in zip(self.totals, scores, strict=True)
        ]
        self._working.append(
            tuple(
                self._working_or_blank(scores_or_layouts[seat], items_by_seat.get(seat, []))
                for seat in seats
            )
        )
        for seat in sorted(set(seats) - items_by_seat.keys() - self._sat_out_seats):
            self._sat_out_seats.add(seat)
            self.warnings.append(
                f"line {line_numbers[seat]}: {printable(self.player_names[seat])} sat out round "
                f"{len(self.scores)}, and so cannot win"
            )
        if layouts := [cards for cards in scores_or_layouts if isinstance(cards, list)]:
            self.warnings += self._surplus_card_warnings(layouts)

    def early_outcome(self, finishing_order: Sequence[int] | None = None) -> Outcome | None:
        """The outcome if the totals so far end the game early, and otherwise None."""
        finishing_order = range(len(self.totals)) if finishing_order is None else finishing_order
        eligible_seats = [seat for seat in finishing_order if seat not in self._sat_out_seats]
        return round_class(self.rules).early_outcome(self.rules, self.totals, eligible_seats)

    def to_scorecard(self, reading: str = "", is_over: bool = True) -> Scorecard:
        seat_count = len(self.totals)
        eligible_seats = [seat for seat in range(seat_count) if seat not in self._sat_out_seats]
        # Layouts are completed or revealed clockwise from the player who went out.
        out_seat = self._out_seat
        finishing_order = (
            () if out_seat is None else clockwise_after((out_seat - 1) % seat_count, seat_count)
        )
        if traits(self.rules).counts_down and (outcome := self.early_outcome(finishing_order)):
            leaders = outcome.winners
        else:
            leaders = lowest_seats(self.totals, eligible_seats) if eligible_seats else ()
        return Scorecard(
            players=self.player_names,
            scores=tuple(self.scores),
            totals=tuple(self.totals),
            winners=leaders if is_over else (),
            working=tuple(self._working),
            warnings=tuple(self.warnings),
            reading=reading,
            rules=self.rules,
            over=is_over,
            leaders=leaders,
        )

    def _house_rule_items(
        self,
        line_number: int,
        scores_or_layouts: Sequence[ScoreOrLayout],
        items_by_seat: dict[int, list[Item]],
    ) -> list[tuple[int, Item]]:
        """The (seat, item) pairs that house rules add. They need a layout from every player."""
        if not traits(self.rules).has_settle_hook:
            return []
        round_number = len(self.scores) + 1
        layouts = [
            hooks.cards_for_hooks(UNKNOWN if card == FACE_DOWN else card for card in cards)
            for cards in scores_or_layouts
            if isinstance(cards, list)
        ]
        if len(layouts) < max(len(scores_or_layouts), MIN_PLAYERS):
            rule_names = join_words(
                name_of(rule) for rule in self.rules.house if hasattr(rule, "settle")
            )
            self.warnings.append(
                f"line {line_number}: round {round_number} was scored without {rule_names}, which "
                "needs a layout for each of two or more players"
            )
            return []
        scores = tuple(map(total_points, items_by_seat.values()))
        round_result = hooks.RoundResult(
            tuple(layouts), scores, tuple(self.totals), self._out_seat, round_number, self.rules
        )
        try:
            return list(hooks.settlements(round_result))
        except hooks.NeedsCard as error:
            raise LineError(error.message, line_number) from None

    def _working_or_blank(self, score_or_layout: ScoreOrLayout, items: list[Item]) -> str:
        if not isinstance(score_or_layout, list):
            return ""
        next_layout_size = len(score_or_layout) + total_points(items)  # used only if layouts shrink
        return working_text(self.rules, score_or_layout, items, next_layout_size)

    def _surplus_card_warnings(self, layouts: list[list[str]]) -> Iterator[str]:
        pack = cards_in_packs(self.rules.decks, self.rules.jokers)
        face_up_cards = [card for cards in layouts for card in cards if card != FACE_DOWN]
        # Every card counts towards its rank. A card with a suit is also counted by itself.
        pack_counts = Counter(
            [*map(rank_of, pack), *(card for card in pack if card != rank_of(card))]
        )
        used_counts = Counter(map(rank_of, face_up_cards))
        used_counts.update(card for card in face_up_cards if card != rank_of(card))
        for card, used_count in used_counts.items():
            if used_count > pack_counts[card]:
                option = "jokers" if card == JOKER else "decks"
                yield (
                    f"round {len(self.scores)} has {card} {pluralize(used_count, 'time')}, but the "
                    f"packs hold {pack_counts[card]}; if you played with more, set {option}"
                )


def score_items(rules: AnyRules, score_or_layout: int | Sequence[str]) -> list[Item]:
    """The score items of a layout, or of a score that was counted at the table."""
    if isinstance(score_or_layout, int):
        return [Item("counted", slot_mask=0, points=score_or_layout)]
    if isinstance(rules, GolfRules):
        return hooks.layout_items(rules, score_or_layout)
    wrong_slots = [
        slot
        for slot, card in enumerate(score_or_layout, 1)
        if card == FACE_DOWN or not trash.belongs_in_slot(rules, slot, card)
    ]
    return trash.score_items(rules, wrong_slots)
