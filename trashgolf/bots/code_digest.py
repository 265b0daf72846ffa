"""A digest of a bot that was passed as a function, a class or an object.

Its file would not do: a script also holds the call that plays it, and a notebook has no file. So
this follows the bot's code, and the functions and constants of its own module that it names.
Lists and dicts are left out, as a bot may fill them while it plays.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from types import CodeType, FunctionType, MethodType


def code_digest(bot: object) -> str:
    digest = sha256()
    with suppress(Exception):  # reading an attribute runs the bot's own code
        for part in _Parts().of(bot, is_bot=True):
            digest.update(ascii(part).encode())
    return digest.hexdigest()


class _Parts:
    def __init__(self) -> None:
        self._modules = {"__main__"}
        self._seen: set[FunctionType | type] = set()

    def of(self, value: object, is_bot: bool = False) -> Iterator[object]:
        if value is None or type(value) in {str, bytes, int, float, bool}:
            yield value
        elif isinstance(value, frozenset):
            yield sorted(ascii([*self.of(item)]) for item in value)
        elif isinstance(value, tuple):
            yield len(value)
            for item in value:
                yield from self.of(item)
        elif isinstance(value, CodeType):
            yield from self.of((value.co_code, value.co_names, value.co_consts))
        elif isinstance(value, FunctionType | type):
            yield from self._of_definition(value, is_bot)
        elif isinstance(value, classmethod | staticmethod):
            yield from self.of(value.__func__)
        elif isinstance(value, partial):
            yield from self.of(value.func, is_bot)
            yield from self.of((value.args, *value.keywords.items()))
        elif isinstance(value, MethodType):
            yield from self.of(value.__func__, is_bot)
            yield from self.of(value.__self__, is_bot)
        elif callable(value) or is_bot:
            yield from self.of(type(value), is_bot)
            attributes = getattr(value, "__dict__", {})
            yield from self.of(attributes.get("__wrapped__"), is_bot)
            yield from self.of(tuple(attributes.items()) if is_bot else None)

    def _of_definition(self, value: FunctionType | type, is_bot: bool) -> Iterator[object]:
        yield value.__name__
        if is_bot:
            self._modules.add(value.__module__)
        if value in self._seen or value.__module__ not in self._modules:
            return  # another module's file has a digest of its own
        self._seen.add(value)
        if isinstance(value, type):
            members = [item for item in vars(value).items() if item[0] != "__firstlineno__"]
            yield from self.of((value.__bases__, *members))
            return
        named = [value.__globals__.get(name) for name in _names_in(value.__code__)]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = (value.__defaults__, *(value.__kwdefaults__ or {}).items())
        yield from self.of((value.__code__, defaults, *named, *enclosed))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
