"""The sentences that say why a move is best, for `hints` and `review`.

Each sentence is computed from the position, and the tests check it.
"""

from collections.abc import Iterator
from random import Random

from trashgolf._util.wording import join_words
from trashgolf.analysis.evaluation import Evaluation, evaluate, scores_after_playing_held_card
from trashgolf.bots.golf.odds import RANK_INDEX_BY_CARD, LayoutEstimate, odds_from_view
from trashgolf.core.actions import DISCARD, DRAW, TAKE, Action
from trashgolf.core.cards import RANKS
from trashgolf.engine.golf.score import out_score_depends_on_others, scorer_for
from trashgolf.engine.sample import sample_round
from trashgolf.engine.slots import slots_in
from trashgolf.engine.trash.turn import TrashRound
from trashgolf.engine.view_data import build_view, known_layout
from trashgolf.game.game import View
from trashgolf.render.moves import card_in_words, move_in_words
from trashgolf.render.narration import percent
from trashgolf.render.rulebook import rank_name
from trashgolf.rules.families import traits
from trashgolf.rules.options import GolfRules


def explain_best_action(evaluation: Evaluation, played_action: Action | None = None) -> str:
    """Name the best move and say why, compared with `played_action` or an obvious move."""
    view, move_text = evaluation.view, move_in_words(evaluation.view, evaluation.best_action)
    if len(view.legal) == 1:
        sentences = ["It is the only move."]
    else:
        sentences = [*_reasons_from_cards(evaluation, played_action)] or [
            _margin_sentence(evaluation, played_action)
        ]
        sentences += _win_chance_sentences(evaluation, played_action)
    return " ".join([f"{move_text[0].upper()}{move_text[1:]}.", *sentences])


def _win_chance_sentences(evaluation: Evaluation, played_action: Action | None) -> Iterator[str]:
    """Compare the best move's chance of winning with another move's.

    That is the played move, or else one that is at least as good for points.
    """
    view, best_action = evaluation.view, evaluation.best_action
    margins = evaluation.margins.by_action
    chances, win_noise, may_end_game = evaluation.chances
    as_good_for_points = [
        action
        for action in view.legal
        if action != best_action and margins[action] >= margins[best_action]
    ]
    alternative = played_action or max(
        as_good_for_points, key=margins.__getitem__, default=best_action
    )
    best_percent, alternative_percent = percent(chances[best_action]), percent(chances[alternative])
    is_clear_gap = chances[best_action] - chances[alternative] > win_noise
    if may_end_game and is_clear_gap and best_percent != alternative_percent:
        yield (
            f"Your chance to win the game is {best_percent} "
            f"if you {move_in_words(view, best_action)}, "
            f"and {alternative_percent} if you {move_in_words(view, alternative)}."
        )


def _margin_sentence(evaluation: Evaluation, played_action: Action | None) -> str:
    view, best_action = evaluation.view, evaluation.best_action
    margins, noise = evaluation.margins
    alternative = played_action or max(
        (action for action in margins if action != best_action), key=margins.__getitem__
    )
    gap = round(margins[best_action] - margins[alternative], 2)
    method = "In playouts" if noise else "On average"
    direction = "better" if gap > 0 else "worse"
    comparison = f"{abs(gap):.2f} points {direction} than" if gap else "as well as"
    noise_text = f", give or take {max(noise, 0.01):.2f}" if noise else ""
    alternative_text = move_in_words(view, alternative)
    return f"{method} that does {comparison} if you {alternative_text}{noise_text}."


def _reasons_from_cards(evaluation: Evaluation, played_action: Action | None) -> Iterator[str]:
    view, rules = evaluation.view, evaluation.view.rules
    if traits(rules).house_rules_affect_play:  # a house rule could make such a reason false
        return
    if isinstance(rules, GolfRules):
        yield from _GolfExplainer(evaluation, rules).sentences(played_action)
    elif evaluation.best_action.slot:
        yield from _wild_card_sentences(view, evaluation.best_action)
    else:
        yield _draw_or_take_sentence(view)


def _wild_card_sentences(view: View, best_action: Action) -> Iterator[str]:
    rank_counts = view.stock_ranks or view.unseen
    location_text = "in the stock" if view.stock_ranks else "unseen"
    copies_by_action = {
        action: rank_counts[RANKS[action.slot - 1]] for action in view.legal if action.slot
    }
    if (
        copies_by_action[best_action]
        == min(copies_by_action.values())
        < max(copies_by_action.values())
    ):
        rank_text = rank_name(RANKS[(best_action.slot or 1) - 1])
        copy_count = copies_by_action[best_action]
        yield f"No rank that you need is scarcer: {copy_count} of the {rank_text}s {location_text}."


def _draw_or_take_sentence(view: View) -> str:
    round, rank_counts = sample_round(view, Random(0)), view.stock_ranks or view.unseen
    assert isinstance(round, TrashRound)
    fitting_count = sum(
        count for rank, count in rank_counts.items() if round.fitting_slots_mask(view.seat, rank)
    )
    fit_text = "fits" if round.fitting_slots_mask(view.seat, view.discard[-1]) else "fits nowhere"
    fit_percent = percent(fitting_count / sum(rank_counts.values()))
    return f"The discard {fit_text}, and a drawn card fits {fit_percent} of the time."


class _GolfExplainer:
    """Builds the sentences that explain a Golf move.

    An expected score is that of the layout alone, if every unseen card is equally likely.
    """

    def __init__(self, evaluation: Evaluation, rules: GolfRules) -> None:
        self.view = view = evaluation.view
        self.evaluation, self.best_action, self.rules = evaluation, evaluation.best_action, rules
        self.seat_odds, self.known_cards = (
            odds_from_view(view, rules),
            known_layout(view, view.seat),
        )
        self.layout_estimate = LayoutEstimate(self.seat_odds.hidden_card_odds, self.known_cards)
        # Any sample will do for trying moves, as their effects depend on no hidden card.
        self.sample = sample_round(view, Random(0))
        self.actions_that_go_out = [action for action in view.legal if self._goes_out(action)]

    def sentences(self, played_action: Action | None) -> Iterator[str]:
        view, best_action = self.view, self.best_action
        if best_action in self.actions_that_go_out:
            yield "You go out."
        elif (
            view.phase != "start"
            and self.actions_that_go_out
            and view.turns + 1 < self.rules.max_turns
        ):
            yield "You stay in."
            if out_score_depends_on_others(self.rules):
                yield "Whoever goes out pays a penalty if another player scores less."
        if best_action == TAKE:
            yield from self._take_sentences()
        elif best_action.kind == "place" and best_action.slot:
            yield from self._matched_card_sentences(best_action.slot)
        if best_action != TAKE and self.seat_odds.hidden_card_odds.bonuses.are_exact:
            yield from self._score_sentences(played_action)

    def _score_sentences(self, played_action: Action | None) -> Iterator[str]:
        best_action, current_score = self.best_action, self.layout_estimate.expected_score
        score_by_action = (
            scores_after_playing_held_card(self.view, self.rules) if self.view.held else {}
        )
        if best_action == DRAW:
            points_saved = abs(self.layout_estimate.expected_change_from_draw(self.seat_odds))
            if round(points_saved, 1):
                yield f"A card from the stock can save you {points_saved:.1f} points on average."
        elif best_action.kind == "place":
            new_score = score_by_action[best_action]
            yield f"It takes your expected score from {current_score:z.1f} to {new_score:z.1f}."
        elif (
            best_action.slot
            and not self.known_cards[best_action.slot - 1]
            and self._nobody_is_out_afterwards()
        ):
            mean_points = self.seat_odds.hidden_card_odds.mean_points
            yield f"A face-down card averages {mean_points:z.1f} points."
        else:
            yield f"Your expected score stays {current_score:z.1f}."
        if score_by_action:
            alternative = played_action or min(score_by_action, key=score_by_action.__getitem__)
            yield from self._comparison_sentences(
                alternative,
                round(score_by_action[best_action], 1),
                round(score_by_action[alternative], 1),
            )

    def _take_sentences(self) -> Iterator[str]:
        evaluation = evaluate(build_view(View, self.sample.copy_after(TAKE), self.view.seat))
        move_text = move_in_words(evaluation.view, evaluation.best_action)
        yield f"Then {move_text.replace(card_in_words(evaluation.view.held), 'it', 1)}."
        yield from _GolfExplainer(evaluation, self.rules).sentences(None)

    def _matched_card_sentences(self, slot: int) -> Iterator[str]:
        scorer = scorer_for(self.rules)
        new_layout = [*self.known_cards[: slot - 1], self.view.held, *self.known_cards[slot:]]
        old_items = scorer.score_items(self.known_cards)
        for item in scorer.score_items(new_layout):
            if item.label != "card" and slot in slots_in(item.slot_mask) and item not in old_items:
                is_column = item.slot_mask in scorer.column_masks
                slots_text = (
                    "the column" if is_column else f"slots {join_words(slots_in(item.slot_mask))}"
                )
                yield (
                    "That makes a block."
                    if item.label == "block"
                    else f"That cancels {slots_text}."
                )

    def _comparison_sentences(
        self, alternative: Action, best_action_score: float, alternative_score: float
    ) -> Iterator[str]:
        """Give the alternative's expected score, and its drawbacks if that score looks better."""
        clause = f"If you {move_in_words(self.view, alternative)}, it is {alternative_score:z.1f}"
        drawbacks_text = (
            join_words(self._drawbacks(alternative))
            if alternative_score < best_action_score
            else ""
        )
        if alternative_score != best_action_score:
            yield f"{clause} for now, but {drawbacks_text}." if drawbacks_text else f"{clause}."

    def _drawbacks(self, alternative: Action) -> Iterator[str]:
        best_action, (margins, noise) = self.best_action, self.evaluation.margins
        if alternative in self.actions_that_go_out and best_action not in self.actions_that_go_out:
            yield "you would go out"
            return
        turns_up_no_card = (
            self.view.out is None
            and self._turns_card_up(best_action)
            and not self._turns_card_up(alternative)
        )
        if turns_up_no_card:
            yield "you would turn no card up"
        card = self._discarded_card(alternative)
        points_saved = self._points_next_player_saves(alternative)
        if points_saved >= max(self._points_next_player_saves(best_action), 0) + 1:
            yield f"the next player could save {points_saved:.1f} points with {card_in_words(card)}"
        elif (
            not turns_up_no_card
            and (gap := round(margins[best_action] - margins[alternative], 1)) > noise
        ):
            yield f"your lead at the end is expected to be {gap:.1f} less"

    def _goes_out(self, action: Action) -> bool:
        round_after = self.sample.copy_after(action)
        if action == DISCARD and round_after.phase == "flip" and len(round_after.legal) == 1:
            round_after = round_after.copy_after(round_after.legal[0])
        return round_after.out_seat == self.view.seat

    def _nobody_is_out_afterwards(self) -> bool:
        return self.view.out is None and self.best_action not in self.actions_that_go_out

    def _turns_card_up(self, action: Action) -> bool:
        """Whether it turns a card up, or leads to a flip."""
        round_after, seat = self.sample.copy_after(action), self.view.seat
        return (
            round_after.phase == "flip"
            or round_after.down_masks[seat] != self.sample.down_masks[seat]
        )

    def _discarded_card(self, action: Action) -> str | None:
        return self.known_cards[action.slot - 1] if action.slot else self.view.held

    def _points_next_player_saves(self, action: Action) -> float:
        """How far the card that this move discards could lower the next player's expected score."""
        card, next_seat = (
            self._discarded_card(action),
            (self.view.seat + 1) % len(self.view.layouts),
        )
        round_after = self.sample.copy_after(action)
        while round_after.phase == "flip":
            round_after = round_after.copy_after(round_after.legal[0])
        if card is None or not round_after.legal:
            return 0
        next_estimate = LayoutEstimate(
            self.seat_odds.hidden_card_odds, known_layout(self.view, next_seat)
        )
        return -next_estimate.best_score_changes()[RANK_INDEX_BY_CARD[card]]
