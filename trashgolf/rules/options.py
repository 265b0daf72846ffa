"""The table of options. Checks, `--rule`, `trashgolf rules` and the schema all read it.

The order of the fields is the order of keys in a header. The defaults are part of the replay
format, because a reader gives a missing option its default: never change one.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple

from attrs import asdict, field, fields, fields_dict, frozen

from trashgolf._util.conversion import JsonMixin
from trashgolf._util.dicts import FrozenDict
from trashgolf.core.cards import RANKS
from trashgolf.rules.house_option import HouseRuleList
from trashgolf.rules.option_types import (
    Boolean,
    Choice,
    Integer,
    IntegerList,
    OptionType,
    PointsByRank,
    RankSet,
    WordSet,
)
from trashgolf.rules.versions import version_for_option

Settings = Mapping[str, Any]  # values by option name

FACE_RANKS = RANKS[10:]  # J, Q, K and the joker
DEFAULT_POINTS = FrozenDict(zip(RANKS, (*range(1, 11), 10, 10, 0, -13), strict=True))


class Option(NamedTuple):
    """The definition of one option.

    A default is a value, or a function of the number of players and the options set so far.
    `default_by_game` overrides `default` in some games.
    """

    value_type: OptionType
    description: str
    default: Any
    default_by_game: Mapping[str, Any]

    def default_for(self, game_name: str, seat_count: int, settings: Settings) -> Any:
        default = self.default_by_game.get(game_name, self.default)
        return default(seat_count, settings) if callable(default) else default


def _option(value_type: OptionType, description: str, default: Any, **default_by_game: Any) -> Any:
    return field(metadata={"option": Option(value_type, description, default, default_by_game)})


def _house_option() -> Any:
    """Define the `house` option, which must be the last field of each family's rules."""
    return _option(HouseRuleList(), "house rules, which apply in this order", ())


@frozen(kw_only=True, cache_hash=True)
class Rules(JsonMixin):
    """The options that all games have. Get a checked set from `make_rules` or `Game.rules`."""

    decks: int = _option(
        Integer(1, 8), "packs shuffled together", lambda seat_count, _: ceil(seat_count / 4)
    )
    jokers: int = _option(Integer(0, 4), "jokers in each pack", 2, garbage=0)
    upcard: bool = _option(Boolean(), "the deal starts the discard pile with one card", True)
    last_turn: bool = _option(
        Boolean(),
        "once a player is out, every other player gets one more turn",
        True,
        garbage=False,
    )
    out_leads: bool = _option(Boolean(), "the player who went out starts the next round", False)
    rounds: int = _option(
        Integer(1, 1000),
        "the game ends after this many rounds at the latest",
        lambda _, settings: 100 if settings.get("target") else 1,
        trash=200,
        garbage=9,
    )
    max_turns: int = _option(Integer(1, 10000), "turns in one round, all players together", 1000)

    def to_dict(self) -> dict[str, Any]:
        """Return the options as JSON: those of the lowest format version that can express them."""
        return options_of(self, version_of(self))


@frozen(kw_only=True, cache_hash=True)
class GolfRules(Rules):
    """The rules of a game of `golf`. The attributes are its options."""

    rows: int = _option(Integer(2, 3), "rows in a layout", 2)
    columns: int = _option(Integer(2, 5), "columns in a layout", 3)
    flips: int = _option(Integer(0, 14), "cards each player turns up before the first turn", 2)
    flip_after_discard: str = _option(
        Choice("must", "may", "never", "unless_last"),
        "whether a flip follows the discard of a drawn card",
        "must",
    )
    flip_without_draw: bool = _option(Boolean(), "a turn may be one flip and nothing else", True)
    points: Mapping[str, int] = _option(
        PointsByRank("points.Jk=-2"), "what each rank scores", DEFAULT_POINTS
    )
    never_cancel: tuple[str, ...] = _option(
        RankSet(RANKS), "a matched column of these keeps its points", ()
    )
    twin_columns: int = _option(
        Integer(-1000, 1000), "added for every two cancelled columns of one rank", 0
    )
    out_penalty: int = _option(
        Integer(0, 1000), "added for the player who went out, if another scored strictly less", 0
    )
    target: int = _option(
        Integer(0, 100000), "the game ends once a total is at least this; 0 is off", 0
    )
    peeks: int = _option(Integer(0, 15), "cards that each player privately sees at the deal", 0)
    place_face_down: bool = _option(
        Boolean(), "a card placed on a face-down slot stays face down", False
    )
    knock: bool = _option(Boolean(), "a turn may be a knock, which goes out", False)
    late_reveal: bool = _option(Boolean(), "no layout is revealed until the round ends", False)
    matches: tuple[str, ...] = _option(
        WordSet(("columns", "rows", "diagonals", "anywhere")),
        "which groups of one rank cancel",
        ("columns",),
    )
    match_points: Mapping[str, int] = _option(
        PointsByRank("match_points.Jk=-10"),
        "what a cancelled group of each rank scores",
        FrozenDict(dict.fromkeys(RANKS, 0)),
    )
    sets: tuple[int, ...] = _option(
        IntegerList(4), "added for two, three, four and five matched columns of one rank", ()
    )
    block: int = _option(
        Integer(-1000, 1000), "added for each square of four cards of one rank; 0 is off", 0
    )
    out_doubles: bool = _option(
        Boolean(), "going out doubles a score above 0, if another scored strictly less", False
    )
    out_points: int = _option(
        Integer(-1000, 1000), "added for the player who went out, whatever the others scored", 0
    )
    house: tuple[Any, ...] = _house_option()


@frozen(kw_only=True, cache_hash=True)
class TrashRules(Rules):
    """The rules of a game of `trash` or `garbage`. The attributes are its options."""

    size: int = _option(
        Integer(1, 10),
        "slots in a layout (in the first round, under countdown)",
        10,
        garbage=lambda seat_count, _: 9 if seat_count < 5 else 10,
    )
    wild: tuple[str, ...] = _option(
        RankSet(FACE_RANKS), "ranks that fit any face-down slot", ("K", "Jk"), garbage=("K",)
    )
    skip: tuple[str, ...] = _option(
        RankSet(FACE_RANKS), "ranks whose discard costs the next player a turn", (), garbage=("Q",)
    )
    move_wilds: bool = _option(
        Boolean(), "a slot's own rank displaces a face-up wild", True, garbage=False
    )
    lucky_flip: bool = _option(
        Boolean(),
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
    penalty: int = _option(Integer(1, 1000), "points for each missing slot under penalty", 1)
    take_any: bool = _option(Boolean(), "a discard that does not fit may be taken too", False)
    win_at: int = _option(Integer(0, 9), "under countdown, the total that wins", 0)
    house: tuple[Any, ...] = _house_option()


AnyRules = GolfRules | TrashRules

RULES_CLASS_BY_GAME: dict[str, type[AnyRules]] = {
    "golf": GolfRules,
    "trash": TrashRules,
    "garbage": TrashRules,
}
GAMES = tuple(RULES_CLASS_BY_GAME)
OPTIONS: dict[str, dict[str, Option]] = {
    game: {attribute.name: attribute.metadata["option"] for attribute in fields(rules_class)}
    for game, rules_class in RULES_CLASS_BY_GAME.items()
}
ALL_OPTIONS = OPTIONS["golf"] | OPTIONS["trash"]


@lru_cache(maxsize=256)
def version_of(rules: Rules) -> int:
    """Return the lowest format version that can express the rules."""
    values = asdict(rules, recurse=False).items()
    changed = ((name, value) for name, value in values if value != ALL_OPTIONS[name].default)
    return max((version_for_option(name, value) for name, value in changed), default=1)


def options_of(rules: Rules, version: int) -> dict[str, Any]:
    """Return the options as JSON, as a header of that format version holds them."""
    names = _option_names(rules, version)
    return {name: ALL_OPTIONS[name].value_type.to_json(getattr(rules, name)) for name in names}


@lru_cache(maxsize=256)
def _option_names(rules: Rules, version: int) -> list[str]:
    """Return the names of the options in that format version, without `house` if it is empty."""
    names = (name for name in fields_dict(type(rules)) if name != "house" or getattr(rules, name))
    return [name for name in names if version_for_option(name) <= version]
