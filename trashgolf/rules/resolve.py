"""Combines defaults, presets and overrides into one checked rules object.

A layer is one source of options, such as a preset or a mapping. Later layers override earlier ones.
A setting is an option's name with its value.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from math import ceil
from typing import Any, Literal, overload

from attrs import fields_dict

from trashgolf._util.conversion import to_builtin
from trashgolf._util.wording import join_words, pluralize, quote, quote_with_type, suggest
from trashgolf.core.cards import cards_in_packs
from trashgolf.core.seats import MAX_PLAYERS, MIN_PLAYERS
from trashgolf.errors import InvalidRules
from trashgolf.rules.families import traits
from trashgolf.rules.options import (
    ALL_OPTIONS,
    GAMES,
    OPTIONS,
    RULES_CLASS_BY_GAME,
    AnyRules,
    GolfRules,
    Option,
    Rules,
    Settings,
    TrashRules,
)
from trashgolf.rules.presets import PRESETS

Layer = Rules | Settings | str | None
RulesLike = Layer | Sequence[Layer]

MAX_GAME_TURNS = 1_000_000
SPARE_CARDS = 2  # so that a reshuffle always leaves a card to draw


@overload
def make_rules(game: Literal["golf"], *layers: RulesLike, players: int = 2) -> GolfRules: ...
@overload
def make_rules(
    game: Literal["trash", "garbage"], *layers: RulesLike, players: int = 2
) -> TrashRules: ...
@overload
def make_rules(game: str, *layers: RulesLike, players: int = 2) -> AnyRules: ...
def make_rules(game: str, *layers: RulesLike, players: int = 2) -> AnyRules:
    """Return the checked rules of `game` for that many players.

    Each layer is a preset's name, a mapping of options, a rules object or a list of these, and
    overrides the layers before it. A mapping may name a `preset`, and one rank as `"points.Jk"`.
    """
    seat_count = to_builtin(players)
    rules = layered_rules(game, seat_count, layers)
    check_packs(rules, seat_count)
    return rules


def layered_rules(game_name: str, seat_count: int, layers: Iterable[RulesLike]) -> AnyRules:
    """Return the rules that the layers give, without checking that the packs have enough cards."""
    return rules_from_settings(
        game_name, seat_count, layered_settings(game_name, seat_count, layers)
    )


def layered_settings(
    game_name: str, seat_count: int, layers: Iterable[RulesLike]
) -> list[tuple[str, Any]]:
    """Return the options that the layers set, in order, normalized but not yet checked."""
    check_game_and_players(game_name, seat_count)
    return [
        setting for layer in layers for setting in _layer_settings(game_name, seat_count, layer)
    ]


def rules_from_settings(
    game_name: str, seat_count: int, settings: Iterable[tuple[str, Any]]
) -> AnyRules:
    """Return the defaults, overridden in order by options that are already normalized."""
    values: dict[str, Any] = {}
    for name, value in settings:
        option = find_option(game_name, name)
        earlier = values.get(name, option.default)
        values[name] = option.value_type.merged(earlier, option.value_type.check(name, value))
    return _with_defaults(game_name, seat_count, tuple(values.items()))


@lru_cache(maxsize=256)
def _with_defaults(
    game_name: str, seat_count: int, settings: tuple[tuple[str, Any], ...]
) -> AnyRules:
    values = dict(settings)
    for name, option in OPTIONS[game_name].items():
        if name not in values:
            values[name] = option.default_for(game_name, seat_count, values)
    rules = RULES_CLASS_BY_GAME[game_name](**values)
    _check_consistency(game_name, rules)
    return rules


def check_game(game_name: str) -> None:
    if not isinstance(game_name, str):
        raise InvalidRules(
            f"give the game's name, {join_words(GAMES, 'or')}, not {quote(game_name)}"
        )
    if game_name not in GAMES:
        raise InvalidRules(f"there is no game {quote(game_name)}; {suggest(game_name, GAMES)}")


def check_game_and_players(game_name: str, seat_count: int) -> None:
    check_game(game_name)
    if type(seat_count) is not int or not MIN_PLAYERS <= seat_count <= MAX_PLAYERS:
        raise InvalidRules(
            f"a game needs {MIN_PLAYERS} to {MAX_PLAYERS} players, "
            f"not {quote_with_type(seat_count)}"
        )


def check_packs(rules: AnyRules, seat_count: int) -> None:
    needed = seat_count * traits(rules).layout_size + SPARE_CARDS
    available = len(cards_in_packs(rules.decks, rules.jokers))
    if available < needed:
        raise InvalidRules(
            f"{seat_count} layouts of {traits(rules).layout_size} need {needed} cards with "
            f"{SPARE_CARDS} to spare, but there are {available} in "
            f"{pluralize(rules.decks, 'pack')}; set decks={ceil(needed * rules.decks / available)}"
        )


def find_option(game_name: str, name: str) -> Option:
    if name in OPTIONS[game_name]:
        return OPTIONS[game_name][name]
    if name in ALL_OPTIONS:
        games = [other for other in GAMES if name in OPTIONS[other]]
        raise InvalidRules(f"{name} is an option of {join_words(games)}, not of {game_name}")
    raise InvalidRules(
        f"{game_name} has no option {quote(name)}; {suggest(name, OPTIONS[game_name])}"
    )


@lru_cache(maxsize=256)
def changed_options(game_name: str, seat_count: int, rules: AnyRules) -> tuple[str, ...]:
    """Return the options that are not the game's defaults, written as for `--rule`."""
    values = {name: getattr(rules, name) for name in OPTIONS[game_name]}
    return tuple(
        change
        for name, option in OPTIONS[game_name].items()
        for change in option.value_type.describe_changes(
            name, values[name], option.default_for(game_name, seat_count, values)
        )
    )


def _layer_settings(game_name: str, seat_count: int, layer: RulesLike) -> Iterator[tuple[str, Any]]:
    if layer is None:
        return
    if isinstance(layer, Rules):
        yield from ((name, to_builtin(getattr(layer, name))) for name in fields_dict(type(layer)))
    elif isinstance(layer, str):
        yield from _preset_settings(game_name, seat_count, layer).items()
    elif isinstance(layer, (dict, Mapping)):
        if "preset" in layer:
            yield from _preset_settings(game_name, seat_count, layer["preset"]).items()
        for key, value in layer.items():
            if key in OPTIONS[game_name]:
                yield key, OPTIONS[game_name][key].value_type.normalize(to_builtin(value))
            elif key != "preset":
                name, dot, rank = str(key).partition(".")
                is_per_rank = dot and find_option(game_name, name).value_type.per_rank_type
                # Only a key such as `points.Jk` is left. For any other, `find_option` raises.
                option = find_option(game_name, name if is_per_rank else key)
                yield name, option.value_type.normalize({rank: to_builtin(value)})
    elif isinstance(layer, list | tuple):
        yield from layered_settings(game_name, seat_count, layer)
    else:
        raise InvalidRules(
            f"rules must be a mapping, a preset's name or a rules object, not {quote(layer)}"
        )


def _preset_settings(game_name: str, seat_count: int, name: object) -> Settings:
    presets = PRESETS[game_name]
    if isinstance(name, str) and name.strip().lower() in presets:
        return presets[name.strip().lower()](seat_count)
    hint = suggest(name, presets) if presets else "it has none"
    raise InvalidRules(f"{game_name} has no preset {quote(name)}; {hint}")


def _check_consistency(game_name: str, rules: AnyRules) -> None:
    if rules.rounds * rules.max_turns > MAX_GAME_TURNS:
        raise InvalidRules(
            f"rounds times max_turns may be at most {MAX_GAME_TURNS:,}; "
            f"set max_turns={MAX_GAME_TURNS // rules.rounds} or fewer rounds"
        )
    problems = _golf_problems(rules) if isinstance(rules, GolfRules) else _trash_problems(rules)
    if problem := next(chain(problems, _house_problems(game_name, rules)), None):
        raise InvalidRules(problem)


def _house_problems(game_name: str, rules: AnyRules) -> Iterator[str]:
    for rule in rules.house:
        name, games, _ = rule._declaration
        if game_name not in games:
            yield f"the house rule {name} is for {join_words(games)}, not for {game_name}"
        if hasattr(rule, "settle") and traits(rules).counts_down:
            yield (
                f"the house rule {name} changes scores, which under countdown are hand sizes; "
                "set scoring=penalty"
            )


def _golf_problems(rules: GolfRules) -> Iterator[str]:
    size = traits(rules).layout_size
    if rules.flips >= size:
        yield (
            f"flips={rules.flips} leaves none of {size} cards face down; "
            f"set flips={size - 1} or fewer"
        )
    if rules.peeks > size:
        yield f"peeks={rules.peeks} is more than the {size} cards; set peeks={size} or fewer"
    if "anywhere" in rules.matches and len(rules.matches) > 1:
        yield "matches cannot have anywhere beside another word; set matches=anywhere, or drop it"
    if "diagonals" in rules.matches and rules.rows != rules.columns:
        yield (
            f"{rules.rows} rows of {rules.columns} have no long diagonals; "
            f"set columns={rules.rows}, or take diagonals out of matches"
        )
    can_turn_up = rules.flip_without_draw or rules.flip_after_discard != "never"
    if rules.place_face_down and not (rules.knock or can_turn_up):
        yield (
            "nobody could go out, as place_face_down turns no card up; set knock=true, "
            "flip_without_draw=true or flip_after_discard=may"
        )


def _trash_problems(rules: TrashRules) -> Iterator[str]:
    if overlap := [rank for rank in rules.skip if rank in rules.wild]:
        non_wild_skips = ",".join(rank for rank in rules.skip if rank not in overlap)
        yield f"{join_words(overlap)} cannot be both wild and skip; set skip={non_wild_skips}"
    if rules.win_at >= rules.size:
        yield f"win_at must be below size={rules.size}; set win_at={rules.size - 1} or less"
