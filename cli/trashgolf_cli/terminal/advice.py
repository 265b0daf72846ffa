"""A hint as lines of text."""

import trashgolf as tg

_ALTERNATIVES_SHOWN = 3


def hint_lines(view: tg.View) -> list[str]:
    hint = tg.hint(view)
    best = hint.values[hint.action]
    alternatives = sorted(
        set(hint.values) - {hint.action}, key=lambda a: (-hint.values[a], view.legal.index(a))
    )
    gaps = (
        f"{action} ({_gap(best - hint.values[action])})"
        for action in alternatives[:_ALTERNATIVES_SHOWN]
    )
    return [
        hint.reason,
        f"Expected lead this round: {best:+z.2f} points."
        + f" Next best: {', '.join(gaps)}." * bool(alternatives),
    ]


def _gap(points: float) -> str:
    return "no clear difference" if points < 0.005 else f"{points:.2f} worse"
