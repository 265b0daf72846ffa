"""A digest of a bot passed as a function, class or object, by which `arena` detects changed code.

It is part of that bot's fingerprint. Hashing the bot's file would not work: a script also has the
code that starts the run, which may change while the bot does not, and a notebook has no file. So
this hashes the bot's code, and the functions and values of its module that the code uses.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from types import CodeType, FunctionType, MethodType

# A bot may change its own state as it plays. This maps its digest afterwards to the one before.
_ORIGINAL_DIGESTS: dict[str, str] = {}


def code_digest(bot: object) -> str:
    """The bot's digest, ignoring any state that it changed inside `freezing_digest`."""
    digest = _current_digest(bot)
    return _ORIGINAL_DIGESTS.get(digest, digest)


@contextmanager
def freezing_digest(bot: object) -> Iterator[None]:
    """Changes that the bot makes to its own state in this context do not change its digest."""
    original_digest = code_digest(bot)
    try:
        yield
    finally:
        _ORIGINAL_DIGESTS[_current_digest(bot)] = original_digest


def _current_digest(bot: object) -> str:
    hasher = sha256()
    with suppress(Exception):  # reading an attribute runs the bot's own code
        for part in _ValueFlattener().flatten(bot, is_bot_or_wrapped=True):
            hasher.update(ascii(part).encode())
    return hasher.hexdigest()


class _ValueFlattener:
    """Yields the primitive values that make up a bot, in a fixed order."""

    def __init__(self) -> None:
        self._bot_module_names = {"__main__"}
        self._visited: dict[int, object] = {}  # the values are kept, so that no id is used twice

    def flatten(self, value: object, is_bot_or_wrapped: bool = False) -> Iterator[object]:
        """Yield the primitive values in `value`.

        If it is the bot, or a function that the bot wraps, its module counts as the bot's own.
        """
        if value is None or isinstance(value, str | bytes | int | float):
            yield value
        elif isinstance(value, tuple):
            yield len(value)
            for item in value:
                yield from self.flatten(item)
        elif isinstance(value, set | frozenset):
            yield sorted(ascii([*self.flatten(item)]) for item in value)
        elif id(value) not in self._visited:
            self._visited[id(value)] = value
            for child in self._children(value, is_bot_or_wrapped):
                is_wrapped = not isinstance(child, tuple)
                yield from self.flatten(child, is_bot_or_wrapped and is_wrapped)

    def _children(self, value: object, is_bot_or_wrapped: bool) -> list[object]:
        """A value's parts. Each that it wraps is listed alone, and the rest are in a tuple."""
        match value:
            case list() | dict():
                return [tuple(value.items() if isinstance(value, dict) else value)]
            case CodeType():
                return [(value.co_code, value.co_names, value.co_consts)]
            case partial():
                return [value.func, (value.args, value.keywords)]
            case MethodType():
                return [value.__func__, value.__self__]
            case classmethod() | staticmethod():
                return [value.__func__]
            case FunctionType() | type():
                return [(value.__name__, *self._definition_parts(value, is_bot_or_wrapped))]
        if hasattr(type(value), "tolist"):  # NumPy's and PyTorch's arrays
            return [(value.tolist(),)]  # type: ignore[attr-defined]
        attributes = getattr(value, "__dict__", {})
        belongs_to_bot = is_bot_or_wrapped or type(value).__module__ in self._bot_module_names
        return [
            type(value),
            attributes.get("__wrapped__"),
            (attributes if belongs_to_bot else None,),
        ]

    def _definition_parts(
        self, value: FunctionType | type, is_bot_or_wrapped: bool
    ) -> list[object]:
        if is_bot_or_wrapped:
            self._bot_module_names.add(value.__module__)
        if value.__module__ not in self._bot_module_names:
            return []  # another module's file has a digest of its own
        if isinstance(value, type):
            members = [(name, v) for name, v in vars(value).items() if name != "__firstlineno__"]
            return [value.__bases__, *members]
        global_values = [value.__globals__.get(name) for name in _names_used_by(value.__code__)]
        closure_values = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = value.__defaults__, value.__kwdefaults__
        return [value.__code__, *defaults, *global_values, *closure_values]


def _names_used_by(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for child in code.co_consts:
        if isinstance(child, CodeType):
            yield from _names_used_by(child)
