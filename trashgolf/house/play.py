"""House rules that limit the moves, or choose who starts.

The `refuse` hook returns why an action is forbidden, or None to allow it. The `starter` hook
returns the seat that starts the next round, or None to leave that to the usual rules.
"""

from typing import Literal

import trashgolf as tg


@tg.house_rule("opening_flips", games=["golf"])
class OpeningFlips:
    """The opening flips must be in one column, in different columns or in different rows."""

    where: Literal["one_column", "different_columns", "different_rows"] = "one_column"

    def refuse(self, view: tg.View, action: tg.Action) -> str | None:
        if view.phase != "opening" or not action.slot or not isinstance(view.rules, tg.GolfRules):
            return None
        width = view.rules.columns
        row, column = divmod(action.slot - 1, width)
        flipped_cells = [divmod(i, width) for i, card in enumerate(view.layouts[view.seat]) if card]
        breaks_rule = {
            "one_column": any(column != other_column for _, other_column in flipped_cells),
            "different_columns": any(column == other_column for _, other_column in flipped_cells),
            "different_rows": any(row == other_row for other_row, _ in flipped_cells),
        }[self.where]
        return f"the opening flips go in {self.where.replace('_', ' ')}" if breaks_rule else None


@tg.house_rule("keep_face_up", games=["golf"])
class KeepFaceUp:
    """A face-up card cannot be replaced."""

    def refuse(self, view: tg.View, action: tg.Action) -> str | None:
        if action.kind == "place" and action.slot and view.layouts[view.seat][action.slot - 1]:
            return "a face-up card cannot be replaced"
        return None


@tg.house_rule("winner_starts")
class WinnerStarts:
    """The player with the lowest score in a round starts the next."""

    def starter(self, result: tg.RoundResult) -> int | None:
        lowest_score = min(result.scores)
        winners = [seat for seat, score in enumerate(result.scores) if score == lowest_score]
        if result.out in winners:
            return result.out
        return winners[0] if len(winners) == 1 else None
