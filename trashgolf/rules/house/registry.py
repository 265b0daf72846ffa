"""The `house_rule` decorator, and the registry in which house rules are looked up by name."""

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
from trashgolf._util.wording import describe_exception, join_words, printable, quote, suggest
from trashgolf.errors import HouseRuleError, InvalidArgument, InvalidRules, UnknownHouseRule
from trashgolf.rules.house.settings import checked_value, is_setting_type
from trashgolf.rules.options import GAMES

T = TypeVar("T")
Task = TypeVar("Task")
Result = TypeVar("Result")

_HOOK_NAMES = ("refuse", "score", "settle", "starter", "reads_suit")
_NAME_PATTERN = re.compile(r"[\w-]+(\.[\w-]+)*")
_MAX_NAME_LENGTH = 60
_BUILT_IN_PACKAGE = "trashgolf.house"
_classes: dict[str, Any] = {}  # by the rule's name, which has a dot if the rule is a user's
_class_by_pickle: dict[bytes, Any] = {}


class Declaration(NamedTuple):
    """What `house_rule` stores on a class. `summary` is the first paragraph of its docstring."""

    name: str
    game_names: tuple[str, ...]
    summary: str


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
    if (
        not isinstance(name, str)
        or len(name) > _MAX_NAME_LENGTH
        or not _NAME_PATTERN.fullmatch(name)
    ):
        raise InvalidRules(
            f'give a house rule a name like "club.corners", of at most {_MAX_NAME_LENGTH} '
            f"letters, digits, _ and -, not {quote(name)}"
        )
    games = (games,) if isinstance(games, str) else tuple(games)
    if not games or not set(games) <= set(GAMES):
        raise InvalidRules(f"the games of {name} must be some of {join_words(GAMES)}")

    def decorate(cls: type[T]) -> type[T]:
        if "." not in name and not cls.__module__.startswith(f"{_BUILT_IN_PACKAGE}."):
            raise InvalidRules(f'names without a dot are trashgolf\'s own; use "club.{name}"')
        summary = printable(" ".join(cleandoc(cls.__doc__ or "").split("\n\n")[0].split()))
        is_golf_only = hasattr(cls, "score")
        rule_games = tuple(game for game in games if game == "golf" or not is_golf_only)
        if not rule_games:
            raise InvalidRules(f"{name} has a score hook, which only golf runs")
        _check_hook_spelling(name, cls)
        rule_class: Any = attrs.frozen(
            cls, slots=False, field_transformer=partial(_check_fields_and_add_converters, name)
        )
        rule_class._declaration = Declaration(name, rule_games, summary)
        rule_class.__reduce__ = _reduce_rule
        _classes[name] = rule_class
        return cls

    return decorate


def load_plugin(path: PathLike) -> None:
    """Run a Python file that defines house rules, as `trashgolf --plugin` does.

    Modules in the file's folder can be imported. Raises `HouseRuleError` if the file fails.
    """
    full_path = os.path.abspath(path)
    if not os.path.isfile(full_path):
        raise InvalidArgument(f"there is no plugin file {quote(os.fspath(path))}")
    if os.path.dirname(full_path) not in sys.path:
        sys.path.append(os.path.dirname(full_path))
    try:
        runpy.run_path(full_path, run_name="trashgolf_plugin")
    except (Exception, SystemExit) as error:
        line_numbers = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == full_path
        ]
        line_text = f", line {line_numbers[-1]}" if line_numbers else ""
        location = printable(os.fspath(path)) + line_text
        cause = (
            f"is wrong: {error}" if isinstance(error, InvalidRules) else describe_exception(error)
        )
        raise HouseRuleError(f"the plugin {location} {cause}") from error


def declaration_of(rule: object) -> Declaration | None:
    """Return the declaration of a rule or its class. An undecorated subclass has none."""
    return vars(rule if isinstance(rule, type) else type(rule)).get("_declaration")


def name_of(rule: Any) -> str:
    name: str = rule._declaration.name
    return name


def settings_of(rule: Any) -> dict[str, Any]:
    return attrs.asdict(rule, recurse=False)


def known_classes() -> dict[str, Any]:
    """Return the registered classes by name: first the built-in ones, and then the users'."""
    import_module(_BUILT_IN_PACKAGE)  # importing it registers its rules
    return {name: _classes[name] for name in sorted(_classes, key=lambda name: "." in name)}


def class_named(name: str) -> Any:
    if cls := _classes.get(name) or known_classes().get(name):
        return cls
    hint = suggest(name, known_classes())
    hint = f" ({hint})" if hint.endswith("?") or "." not in name else ""
    raise UnknownHouseRule(
        f"the house rule {quote(name)} is not loaded{hint}; load a user's own with "
        "trashgolf --plugin FILE.py, or tg.load_plugin"
    )


def _check_hook_spelling(name: str, cls: type) -> None:
    """Refuse a method whose name is nearly a hook's, since a misspelt hook is never called."""
    methods = [key for key, value in vars(cls).items() if callable(value) and key[0] != "_"]
    unused_hooks = [hook for hook in _HOOK_NAMES if not hasattr(cls, hook)]
    for method in set(methods) - set(_HOOK_NAMES):
        for hook in get_close_matches(method, unused_hooks, n=1, cutoff=0.85):
            raise InvalidRules(
                f"{name} has a method {method}, which is no hook; did you mean {hook}? "
                "If it is a helper, start its name with _"
            )


def _check_fields_and_add_converters(rule_name: str, cls: type, fields: list[Any]) -> list[Any]:
    """Give each field a converter that checks its value against its annotation."""
    types = get_type_hints(cls, include_extras=True)
    for field in fields:
        if field.name in {"name", *_HOOK_NAMES} or field.name.startswith("_"):
            raise InvalidRules(f"{rule_name} cannot have a setting called {field.name}; rename it")
        if not is_setting_type(types.get(field.name)):
            raise InvalidRules(
                f"the setting {field.name} of {rule_name} must be annotated as bool, int, str, a "
                "Literal, or as in tuple[int, ...] or dict[str, int]"
            )
    checked_fields, follows_a_default = [], False
    for field in fields:
        annotation, is_required = types[field.name], field.default is attrs.NOTHING
        converter = partial(_convert_setting, rule_name, field.name, annotation)
        # Otherwise attrs would refuse a required setting after one that has a default.
        kw_only = field.kw_only or (is_required and follows_a_default)
        checked_fields.append(field.evolve(type=annotation, converter=converter, kw_only=kw_only))
        follows_a_default |= not is_required
    return checked_fields


def _convert_setting(rule_name: str, key: str, annotation: Any, value: object) -> Any:
    try:
        return checked_value(annotation, value)
    except TypeError as error:
        raise InvalidRules(f"the setting {key} of {rule_name} is wrong: {error}") from None


class FunctionWithHouseRules(Generic[Task, Result]):
    """A wrapped function that, when a worker unpickles it, registers the users' house rules."""

    def __init__(
        self, function: Callable[[Task], Result], class_pickles: Iterable[bytes] = ()
    ) -> None:
        self._function = function
        _classes.update((name_of(cls), cls) for cls in map(_unpickle_class, class_pickles))

    def __call__(self, task: Task) -> Result:
        return self._function(task)

    def __reduce__(self) -> tuple[Any, ...]:
        class_pickles = [_pickle_class(cls) for name, cls in _classes.items() if "." in name]
        return FunctionWithHouseRules, (self._function, class_pickles)


def _reduce_rule(rule: object) -> tuple[Any, ...]:
    """Pickle a rule with its class, since another process cannot import a plugin or a notebook."""
    cls: type = type(rule)
    return _unpickle_rule, (_pickle_class(cls), settings_of(rule))


def _unpickle_rule(class_pickle: bytes, settings: dict[str, Any]) -> Any:
    cls = _unpickle_class(class_pickle)
    _classes.setdefault(name_of(cls), cls)
    return cls(**settings)


@cache
def _pickle_class(cls: type) -> bytes:
    import cloudpickle  # noqa: PLC0415 - seldom needed

    class_pickle: bytes = cloudpickle.dumps(cls)
    _class_by_pickle[class_pickle] = cls
    return class_pickle


def _unpickle_class(class_pickle: bytes) -> Any:
    """Return the same class each time for the same bytes, so that equal rules stay equal."""
    if class_pickle not in _class_by_pickle:
        _class_by_pickle[class_pickle] = pickle.loads(class_pickle)
    return _class_by_pickle[class_pickle]
