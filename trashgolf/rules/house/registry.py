"""`house_rule`, which makes a class a house rule, and the rules that are known by name."""

import os
import pickle
import re
import runpy
import sys
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from inspect import cleandoc
from traceback import extract_tb
from typing import Any, Generic, NamedTuple, TypeVar, dataclass_transform, get_type_hints

import attrs

from trashgolf._util.files import PathLike
from trashgolf._util.wording import listed, printable, quote, raised, suggest
from trashgolf.errors import HouseRuleError, InvalidArgument, InvalidRules, UnknownHouseRule
from trashgolf.rules.house.settings import checked_value, is_setting_type
from trashgolf.rules.options import GAMES

T = TypeVar("T")
Task = TypeVar("Task")
Result = TypeVar("Result")

_METHODS = ("refuse", "score", "settle", "starter", "reads_suit")
_NAME = re.compile(r"[\w-]+(\.[\w-]+)*")
_MAX_NAME = 60
_SHIPPED = "trashgolf.house"
_classes: dict[str, Any] = {}
_unpickled: dict[bytes, Any] = {}


class Declaration(NamedTuple):
    """What `house_rule` keeps on a class."""

    name: str
    games: tuple[str, ...]
    sentence: str


@dataclass_transform(frozen_default=True)
def house_rule(name: str, *, games: Iterable[str] = GAMES) -> Callable[[type[T]], type[T]]:
    """Return a decorator that makes a class the house rule of that name, for those `games`.

    The class becomes a frozen attrs class whose fields are the rule's settings. Its methods are
    any of the hooks `refuse`, `score`, `settle` and `starter`. The name must have a dot.

    >>> @tg.house_rule("club.no_taking")
    ... class NoTaking:
    ...     def refuse(self, view, action):
    ...         return "we only draw" if action == "take" else None
    >>> tg.new_game("golf", rules={"flips": 0, "house": [NoTaking()]}).legal_actions()[:2]
    (Action('draw'), Action('flip 1'))
    """
    if not isinstance(name, str) or len(name) > _MAX_NAME or not _NAME.fullmatch(name):
        raise InvalidRules(
            f'give a house rule a name like "club.corners", of at most {_MAX_NAME} letters, '
            f"digits, _ and -, not {quote(name)}"
        )
    games = (games,) if isinstance(games, str) else tuple(games)
    if not games or not set(games) <= set(GAMES):
        raise InvalidRules(f"the games of {name} must be some of {listed(GAMES)}")

    def decorate(cls: type[T]) -> type[T]:
        if "." not in name and not cls.__module__.startswith(f"{_SHIPPED}."):
            raise InvalidRules(f'names without a dot are trashgolf\'s own; use "club.{name}"')
        sentence = printable(" ".join(cleandoc(cls.__doc__ or "").split("\n\n")[0].split()))
        own_games = tuple(game for game in games if game == "golf" or not hasattr(cls, "score"))
        if not own_games:
            raise InvalidRules(f"{name} has a score hook, which only golf runs")
        _check_spelling(name, cls)
        made: Any = attrs.frozen(cls, slots=False, field_transformer=partial(_settings, name))
        made._declaration, made.__reduce__ = Declaration(name, own_games, sentence), _reduce
        _classes[name] = made
        return cls

    return decorate


def load_plugin(path: PathLike) -> None:
    """Run a Python file that defines house rules, as `trashgolf --plugin` does.

    Modules in the file's folder can be imported. Raises `HouseRuleError` if the file fails.
    """
    file = os.path.abspath(path)
    if not os.path.isfile(file):
        raise InvalidArgument(f"there is no plugin file {quote(os.fspath(path))}")
    if os.path.dirname(file) not in sys.path:
        sys.path.append(os.path.dirname(file))
    try:
        runpy.run_path(file, run_name="trashgolf_plugin")
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file
        ]
        place = f"{printable(os.fspath(path))}{f', line {lines[-1]}' if lines else ''}"
        cause = f"is wrong: {error}" if isinstance(error, InvalidRules) else raised(error)
        raise HouseRuleError(f"the plugin {place} {cause}") from error


def declaration_of(rule: object) -> Declaration | None:
    """For a rule or its class. A subclass that was not itself decorated has none."""
    return vars(rule if isinstance(rule, type) else type(rule)).get("_declaration")


def name_of(rule: Any) -> str:
    name: str = rule._declaration.name
    return name


def settings_of(rule: Any) -> dict[str, Any]:
    return attrs.asdict(rule, recurse=False)


def known_classes() -> dict[str, Any]:
    """By name: those that ship, and then the users'."""
    import_module(_SHIPPED)
    return dict(sorted(_classes.items(), key=lambda pair: "." in pair[0]))


def class_named(name: str) -> Any:
    if cls := _classes.get(name) or known_classes().get(name):
        return cls
    hint = suggest(name, known_classes())
    hint = f" ({hint})" if hint.endswith("?") or "." not in name else ""
    raise UnknownHouseRule(
        f"the house rule {quote(name)} is not loaded{hint}; load a user's own with "
        "trashgolf --plugin FILE.py, or tg.load_plugin"
    )


def _check_spelling(name: str, cls: type) -> None:
    """A misspelt hook would do nothing, without a word."""
    methods = [key for key, value in vars(cls).items() if callable(value) and key[0] != "_"]
    missing = [hook for hook in _METHODS if not hasattr(cls, hook)]
    for method in set(methods) - set(_METHODS):
        for hook in get_close_matches(method, missing, 1, 0.85):
            raise InvalidRules(
                f"{name} has a method {method}, which is no hook; did you mean {hook}? "
                "If it is a helper, start its name with _"
            )


def _settings(name: str, cls: type, fields: list[Any]) -> list[Any]:
    """Each field gets a converter that checks its value against its annotation."""
    types = get_type_hints(cls, include_extras=True)
    for field in fields:
        if field.name in {"name", *_METHODS} or field.name.startswith("_"):
            raise InvalidRules(f"{name} cannot have a setting called {field.name}; rename it")
        if not is_setting_type(types.get(field.name)):
            raise InvalidRules(
                f"the setting {field.name} of {name} must be annotated as bool, int, str, a "
                "Literal, or as in tuple[int, ...] or dict[str, int]"
            )
    checked, has_default = [], False
    for field in fields:
        annotation, is_required = types[field.name], field.default is attrs.NOTHING
        converter = partial(_setting, name, field.name, annotation)
        kw_only = field.kw_only or (is_required and has_default)  # so that any order is allowed
        checked.append(field.evolve(type=annotation, converter=converter, kw_only=kw_only))
        has_default |= not is_required
    return checked


def _setting(name: str, key: str, cls: Any, value: object) -> Any:
    try:
        return checked_value(cls, value)
    except TypeError as error:
        raise InvalidRules(f"the setting {key} of {name} is wrong: {error}") from None


class WithUsersRules(Generic[Task, Result]):
    """A function that takes the users' rules along to a worker, which may read their replays."""

    def __init__(self, work: Callable[[Task], Result], pickled: Iterable[bytes] = ()) -> None:
        self._work = work
        _classes.update((name_of(cls), cls) for cls in map(_class_from, pickled))

    def __call__(self, task: Task) -> Result:
        return self._work(task)

    def __reduce__(self) -> tuple[Any, ...]:
        return WithUsersRules, (self._work, [_pickled(c) for n, c in _classes.items() if "." in n])


def _reduce(rule: object) -> tuple[Any, ...]:
    """The class goes along, since another process cannot import a plugin or a notebook's cell."""
    cls: type = type(rule)
    return _rebuilt, (_pickled(cls), settings_of(rule))


def _rebuilt(data: bytes, settings: dict[str, Any]) -> Any:
    cls = _class_from(data)
    _classes.setdefault(name_of(cls), cls)
    return cls(**settings)


@cache
def _pickled(cls: type) -> bytes:
    import cloudpickle  # noqa: PLC0415 - seldom needed

    data: bytes = cloudpickle.dumps(cls)
    _unpickled[data] = cls
    return data


def _class_from(data: bytes) -> Any:
    """Always the same class for the same bytes, so that equal rules stay equal."""
    if data not in _unpickled:
        _unpickled[data] = pickle.loads(data)
    return _unpickled[data]
