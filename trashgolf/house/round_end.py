"""House rules that compare the players' scores at the end of a round.

The `settle` hook returns, by seat, an item whose points are added to that seat's score.
"""

from typing import Literal

import trashgolf as tg

ItemsBySeat = dict[int, tg.ScoreItem]
PenaltyCondition = Literal["beaten", "beaten_or_tied", "always"]


def _penalised_seats_and_scores(
    result: tg.RoundResult, when: PenaltyCondition
) -> list[tuple[int, int]]:
    """Return `[(seat, score)]` for the player who went out if the penalty applies, or else `[]`."""
    if result.out is None:
        return []
    out_score = result.scores[result.out]
    lowest_other = min(score for seat, score in enumerate(result.scores) if seat != result.out)
    applies = {
        "beaten": lowest_other < out_score,
        "beaten_or_tied": lowest_other <= out_score,
        "always": True,
    }
    return [(result.out, out_score)] if applies[when] else []


def _lowest_seats(result: tg.RoundResult, tie_voids: bool) -> list[int]:
    """Return the seats with the lowest score. With `tie_voids`, a tie gives no seats."""
    seats = [seat for seat, score in enumerate(result.scores) if score == min(result.scores)]
    return [] if tie_voids and len(seats) > 1 else seats


@tg.house_rule("out_multiplied")
class OutMultiplied:
    """If the player who went out is beaten, a score above 0 is multiplied, and points are added."""

    times: int = 2
    plus: int = 0
    when: PenaltyCondition = "beaten"

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        return {
            seat: tg.ScoreItem("going out", max(score, 0) * (self.times - 1) + self.plus)
            for seat, score in _penalised_seats_and_scores(result, self.when)
        }


@tg.house_rule("out_takes_worst")
class OutTakesWorst:
    """If the player who went out is beaten, their score becomes the worst at the table."""

    when: PenaltyCondition = "beaten"

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        return {
            seat: tg.ScoreItem("takes the worst score", max(result.scores) - score)
            for seat, score in _penalised_seats_and_scores(result, self.when)
        }


@tg.house_rule("lowest_scores")
class LowestScores:
    """The lowest score of a round falls to these points."""

    points: int = 0
    only_if_out: bool = False
    tie_voids: bool = False

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        return {
            seat: tg.ScoreItem("lowest", min(self.points - result.scores[seat], 0))
            for seat in _lowest_seats(result, self.tie_voids)
            if seat == result.out or not self.only_if_out
        }


@tg.house_rule("lowest_bonus")
class LowestBonus:
    """The lowest score of a round gets a bonus."""

    bonus: int = -3
    tie_voids: bool = False

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        item = tg.ScoreItem("lowest", self.bonus)
        return dict.fromkeys(_lowest_seats(result, self.tie_voids), item)


@tg.house_rule("tie_penalty")
class TiePenalty:
    """Players who have the same score in a round each add a penalty."""

    penalty: int = 5

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        tied_seats = [
            seat for seat, score in enumerate(result.scores) if result.scores.count(score) > 1
        ]
        return dict.fromkeys(tied_seats, tg.ScoreItem("tied", self.penalty))


@tg.house_rule("exact_score")
class ExactScore:
    """A round's score of exactly one number becomes another."""

    exactly: int = 21
    becomes: int = 0

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        item = tg.ScoreItem(f"exactly {self.exactly}", self.becomes - self.exactly)
        return {seat: item for seat, score in enumerate(result.scores) if score == self.exactly}


@tg.house_rule("exact_total")
class ExactTotal:
    """A total of exactly one number becomes another."""

    exactly: int = 100
    becomes: int = 50

    def settle(self, result: tg.RoundResult) -> ItemsBySeat:
        item = tg.ScoreItem(f"total of {self.exactly}", self.becomes - self.exactly)
        new_totals = map(sum, zip(result.totals, result.scores, strict=True))
        return {seat: item for seat, total in enumerate(new_totals) if total == self.exactly}
