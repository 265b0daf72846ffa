"""Formatting a hint as lines of text."""

import trashgolf as tg
from trashgolf import render

_MAX_ALTERNATIVES = 3
_MIN_VISIBLE_POINTS = 0.005  # anything less is printed as 0.00


def ranked_actions(hint: tg.Hint) -> list[tg.Action]:
    """The advised move, then the others by chance of winning, and then by value."""
    # Chances within the noise of the best one are capped, so that they count as equal.
    chance_cap = max(hint.win_chances.values()) - hint.win_noise

    def sort_key(action: tg.Action) -> tuple[bool, float, float]:
        return action == hint.action, min(hint.win_chances[action], chance_cap), hint.values[action]

    return sorted(hint.values, key=sort_key, reverse=True)


def hint_lines(view: tg.View) -> list[str]:
    hint = tg.hint(view)
    alternatives = [
        f"{render.move_in_words(view, action)} ({_describe_difference(hint, action)})"
        for action in ranked_actions(hint)[1 : 1 + _MAX_ALTERNATIVES]
    ]
    next_best = f" Next best: {'; '.join(alternatives)}." if alternatives else ""
    return [
        hint.reason,
        f"Expected lead this round: {hint.values[hint.action]:+z.2f} points. "
        f"Chance to win the game: {render.percent(hint.win_chances[hint.action])}.{next_best}",
    ]


def _describe_difference(hint: tg.Hint, action: tg.Action) -> str:
    loss = hint.values[hint.action] - hint.values[action]
    if loss < _MIN_VISIBLE_POINTS and hint.win_chances[action] < hint.win_chances[hint.action]:
        return f"chance {render.percent(hint.win_chances[action])}"
    return "no clear difference" if loss < _MIN_VISIBLE_POINTS else f"{loss:.2f} worse"
