"""The one table of options. Checks, `--rule`, `trashgolf rules` and the schema all read it.

The order of the fields is the order of keys in a header. The defaults are part of the replay
format, because a reader gives a missing option its default: never change one.
"""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Any, NamedTuple

from attrs import field, fields, frozen

from trashgolf._util.values import FrozenDict, Value
from trashgolf.core.cards import RANKS
from trashgolf.rules.kinds import Choice, Flag, Kind, Points, Ranks, Whole

Settings = Mapping[str, Any]

FACE_RANKS = RANKS[10:]
DEFAULT_POINTS = FrozenDict(zip(RANKS, (*range(1, 11), 10, 10, 0, -13), strict=True))


class Option(NamedTuple):
    """A default is a value, or a function of the number of players and the options chosen."""

    kind: Kind
    meaning: str
    default: Any
    default_by_game: Settings

    def default_for(self, game: str, players: int, chosen: Settings) -> Any:
        default = self.default_by_game.get(game, self.default)
        return default(players, chosen) if callable(default) else default


def _option(kind: Kind, meaning: str, default: Any, **by_game: Any) -> Any:
    return field(metadata={"option": Option(kind, meaning, default, by_game)})


@frozen(kw_only=True, cache_hash=True)
class Rules(Value):
    """The options that all games have. Get a checked set from `make_rules` or `Game.rules`."""

    decks: int = _option(Whole(1, 8), "packs shuffled together", lambda n, _: ceil(n / 4))
    jokers: int = _option(Whole(0, 4), "jokers in each pack", 2, garbage=0)
    upcard: bool = _option(Flag(), "the deal starts the discard pile with one card", True)
    last_turn: bool = _option(
        Flag(), "once a player is out, every other player gets one more turn", True, garbage=False
    )
    out_leads: bool = _option(Flag(), "the player who went out starts the next round", False)
    rounds: int = _option(
        Whole(1, 1000),
        "the game ends after this many rounds at the latest",
        lambda _, chosen: 100 if chosen.get("target") else 1,
        trash=200,
        garbage=9,
    )
    max_turns: int = _option(Whole(1, 10000), "turns in one round, all players together", 1000)


@frozen(kw_only=True, cache_hash=True)
class GolfRules(Rules):
    """The rules of a game of `golf`. The attributes are its options."""

    rows: int = _option(Whole(2, 3), "rows in a layout", 2)
    columns: int = _option(Whole(2, 5), "columns in a layout", 3)
    flips: int = _option(Whole(0, 14), "cards each player turns up before the first turn", 2)
    flip_after_discard: str = _option(
        Choice("must", "may", "never"), "whether a flip follows the discard of a drawn card", "must"
    )
    flip_without_draw: bool = _option(Flag(), "a turn may be one flip and nothing else", True)
    points: Mapping[str, int] = _option(Points(), "what each rank scores", DEFAULT_POINTS)
    never_cancel: tuple[str, ...] = _option(
        Ranks(), "a matched column of these keeps its points", ()
    )
    twin_columns: int = _option(
        Whole(-1000, 1000), "added for every two cancelled columns of one rank", 0
    )
    out_penalty: int = _option(
        Whole(0, 1000), "added for the player who went out, if another scored strictly less", 0
    )
    target: int = _option(
        Whole(0, 100000), "the game ends once a total is at least this; 0 is off", 0
    )


@frozen(kw_only=True, cache_hash=True)
class TrashRules(Rules):
    """The rules of a game of `trash` or `garbage`. The attributes are its options."""

    size: int = _option(
        Whole(1, 10),
        "slots in a layout (in the first round, under countdown)",
        10,
        garbage=lambda n, _: 9 if n < 5 else 10,
    )
    wild: tuple[str, ...] = _option(
        Ranks(FACE_RANKS), "ranks that fit any face-down slot", ("K", "Jk"), garbage=("K",)
    )
    skip: tuple[str, ...] = _option(
        Ranks(FACE_RANKS), "ranks whose discard costs the next player a turn", (), garbage=("Q",)
    )
    move_wilds: bool = _option(
        Flag(), "a slot's own rank displaces a face-up wild", True, garbage=False
    )
    lucky_flip: bool = _option(
        Flag(),
        "a revealed card that is wild, or its slot's rank, counts as placed",
        True,
        garbage=False,
    )
    scoring: str = _option(
        Choice("countdown", "penalty"),
        "a finished hand shrinks by one card, or missing slots cost points",
        "countdown",
        garbage="penalty",
    )
    penalty: int = _option(Whole(1, 1000), "points for each missing slot under penalty", 1)


AnyRules = GolfRules | TrashRules

FAMILIES: dict[str, type[AnyRules]] = {
    "golf": GolfRules,
    "trash": TrashRules,
    "garbage": TrashRules,
}
GAMES = tuple(FAMILIES)
OPTIONS: dict[str, dict[str, Option]] = {
    game: {item.name: item.metadata["option"] for item in fields(family)}
    for game, family in FAMILIES.items()
}
ALL_OPTIONS = OPTIONS["golf"] | OPTIONS["trash"]

PRESETS: dict[str, dict[str, Callable[[int], Settings]]] = {
    "golf": {
        "classic": lambda _: {
            "jokers": 0,
            "points": {"2": -2},
            "flip_after_discard": "never",
            "flip_without_draw": False,
            "last_turn": False,
            "rounds": 9,
        },
        "2x4": lambda n: {
            "columns": 4,
            "decks": ceil(n / 4) + 1,
            "points": {"Jk": -5},
            "never_cancel": ("Jk",),
            "twin_columns": -10,
            "rounds": 9,
        },
        "3x3": lambda n: {
            "rows": 3,
            "flips": 3,
            "decks": ceil(n / 4) + 1,
            "points": {"Jk": -2},
            "rounds": 9,
        },
    },
    "trash": {
        "classic": lambda n: {
            "jokers": 0,
            "wild": ("J",),
            "upcard": False,
            "last_turn": False,
            "lucky_flip": False,
            "out_leads": True,
            "decks": ceil(n / 2),
        },
    },
    "garbage": {},
}


def layout_size(rules: AnyRules) -> int:
    """The slots of one layout in the first round."""
    return rules.rows * rules.columns if isinstance(rules, GolfRules) else rules.size


def counts_down(rules: AnyRules) -> bool:
    return isinstance(rules, TrashRules) and rules.scoring == "countdown"
