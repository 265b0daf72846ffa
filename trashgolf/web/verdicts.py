"""An analysis in the viewer's words."""

import trashgolf as tg
from trashgolf import render
from trashgolf._util import printable
from trashgolf.web.pictures import Json, spot_of

_OPTIONS_SHOWN = 4


def verdict(decision: tg.Decision, view: tg.View, name: str) -> Json:
    """`view` is the one that the choice was made in."""
    played, best = (render.move_in_cards(view, move) for move in (decision.played, decision.best))
    ranked = sorted(decision.values.items(), key=lambda pair: -pair[1])
    options = (
        f"{render.move_in_cards(view, move)} ({value:+z.2f})"
        for place, (move, value) in enumerate(ranked)
        if place < _OPTIONS_SHOWN or move == decision.played
    )
    payload: Json = {
        "player": decision.player,
        "options": ", ".join(options),
    }
    loss = f"{decision.loss:.2f}"
    if not decision.mark:
        close = f"No clear error: {best} is rated {loss} points higher."
        equal = "The best move." if decision.played == decision.best else "As good as any move."
        return payload | {"text": close if float(loss) else equal}
    return payload | {
        "mark": decision.mark,
        "loss": decision.loss,
        "text": f"{printable(name)} loses {loss} points on average.",
        "line": f"Round {decision.round}: {played} (lost {loss})",
        "played": {"words": played, "spot": _card_of(decision.player, decision.played)},
        "better": {"words": best, "spot": _card_of(decision.player, decision.best)},
        "reason": decision.reason,
    }


def _card_of(seat: int, move: tg.Action) -> str | None:
    """A mark on the discard pile would seem to be about the card that lies there."""
    return "held" if move == "discard" else spot_of(seat, move)


def skill_and_luck(player: tg.PlayerAnalysis) -> list[str]:
    parts = (player.skill, player.luck, player.margin)
    return [f"{player.loss:.1f}", *(f"{points:+z.1f}" for points in parts)]
