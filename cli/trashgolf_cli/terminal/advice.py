"""Formatting a hint as lines of text."""

import trashgolf as tg
from trashgolf import render

_ALTERNATIVES_SHOWN = 3


def ranked_moves(hint: tg.Hint) -> list[tg.Action]:
    """The advised move, then the others by chance of winning, and by lead if that is too close."""
    chance_cap = max(hint.win_chances.values()) - hint.win_noise

    def rank(move: tg.Action) -> tuple[bool, float, float]:
        return move == hint.action, min(hint.win_chances[move], chance_cap), hint.values[move]

    return sorted(hint.values, key=rank, reverse=True)


def hint_lines(view: tg.View) -> list[str]:
    hint = tg.hint(view)
    alternatives = [
        f"{render.move_in_words(view, move)} ({_describe_difference(hint, move)})"
        for move in ranked_moves(hint)[1 : 1 + _ALTERNATIVES_SHOWN]
    ]
    return [
        hint.reason,
        f"Expected lead this round: {hint.values[hint.action]:+z.2f} points. "
        f"Chance to win the game: {render.percent(hint.win_chances[hint.action])}."
        + f" Next best: {'; '.join(alternatives)}."
        * bool(alternatives),
    ]


def _describe_difference(hint: tg.Hint, move: tg.Action) -> str:
    points = hint.values[hint.action] - hint.values[move]
    if points < 0.005 and hint.win_chances[move] < hint.win_chances[hint.action]:
        return f"chance {render.percent(hint.win_chances[move])}"
    return "no clear difference" if points < 0.005 else f"{points:.2f} worse"
