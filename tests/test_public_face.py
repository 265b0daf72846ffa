"""All that programs may rely on. These snapshots may gain lines, but never lose or change one."""

import inspect
import subprocess
import sys
from typing import get_origin

import attrs
import pytest
import typer

import trashgolf as tg
from trashgolf_cli.app import build_app


def signature(function):
    found = inspect.signature(function)
    bare = [item.replace(annotation=item.empty) for item in found.parameters.values()]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def members(cls):
    """The public attributes that our own classes give it."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("trashgolf")]
    names = {name for base in ours for name in vars(base)}
    names |= set(attrs.fields_dict(cls) if attrs.has(cls) else ())
    return {name: getattr(cls, name, None) for name in sorted(names) if not name.startswith("_")}


def described(name, value):
    if inspect.isfunction(value):
        yield name + signature(value)
    elif inspect.isclass(value):
        bases = (base.__name__ for base in value.__mro__[1:-1])
        shown = [base for base in bases if base in tg.__all__ or base in __builtins__]
        yield f"class {name}({', '.join(shown)})"
        for member, item in members(value).items():
            yield from described(f"{name}.{member}", item)
    else:
        yield f"{name} = {value!r}" if isinstance(value, str | int) else name


def undocumented(name, value):
    is_alias = get_origin(value) is not None
    if (callable(value) or isinstance(value, property)) and not (value.__doc__ or is_alias):
        yield name
    for member, item in members(value).items() if inspect.isclass(value) else ():
        yield from undocumented(f"{name}.{member}", item)


@pytest.mark.parametrize("module", ["trashgolf", "trashgolf.rl"])
def test_names_and_signatures(module, snapshot):
    if module != "trashgolf":
        pytest.importorskip("pettingzoo", reason="it needs the rl extra")
    face = __import__(module, fromlist=["__all__"])
    named = [(name, getattr(face, name)) for name in face.__all__]
    assert [name for pair in named for name in undocumented(*pair)] == []
    assert "\n".join(line for pair in named for line in described(*pair)) == snapshot


def test_commands_and_options(snapshot):
    lines = []
    for name, command in typer.main.get_command(build_app()).commands.items():
        for option in command.params:
            words = [name, "/".join(option.opts + option.secondary_opts)]
            words += [] if getattr(option, "is_flag", False) else [option.metavar]
            words += ["repeats"] * option.multiple + ["required"] * option.required
            words += [f"default {option.default}"] * (option.default not in {None, False})
            lines.append(" ".join(words))
    assert "\n".join(lines) == snapshot


def test_the_library_is_quiet_and_loads_no_terminal_or_extra():
    program = (
        "import random, sys\n"
        "before = random.getstate()\n"
        "from trashgolf import *\n"
        "simulate('garbage', ['expert', 'random'], games=2)\n"
        "game = play('golf', ['greedy', 'random'])\n"
        "assert 'numpy' not in sys.modules\n"
        "to_html(game, analyze=True)\n"
        "assert random.getstate() == before\n"
        "assert not {'typer', 'rich', 'numba', 'matplotlib', 'distributed'} & set(sys.modules)\n"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
