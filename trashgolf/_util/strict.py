"""Reading JSON into attrs classes with cattrs, with no value coerced to another type."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

from attrs import fields_dict

from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import listed, quote

if TYPE_CHECKING:
    from cattrs import Converter

T = TypeVar("T")


def structured(converter: "Converter", cls: type[T], what: str, record: Mapping[str, Any]) -> T:
    """An attrs object from its JSON, or a `TypeError` that tells of the first fault."""
    from cattrs import ClassValidationError  # noqa: PLC0415

    names = fields_dict(cls)  # type: ignore[arg-type]
    if unknown := [key for key in record if key not in names]:
        known = f"its fields are {', '.join(names)}" if names else "it has only a type"
        raise TypeError(f"{what} has no field {quote(unknown[0])}; {known}")
    try:
        return converter.structure(record, cls)
    except ClassValidationError as faults:
        (fault, note), *_ = faults.group_exceptions()[0]
        if isinstance(fault, ClassValidationError):
            raise TypeError(f'"{note.name}" of {what} has a missing or wrong field') from None
        if isinstance(fault, KeyError):
            raise TypeError(f'{what} lacks its field "{note.name}"') from None
        raise TypeError(f'in "{note.name}" of {what}: {fault}') from None


def expect(holds: bool, what: str, value: object) -> Any:
    if not holds:
        raise TypeError(f"expected {what}, found {quote(value)}")
    return value


def _is_a(origin: object, cls: object) -> bool:
    return get_origin(cls) is origin


def strict_converter() -> "Converter":
    """By default cattrs would make an integer of "3", 3.7 and true, and a list of "AS"."""
    from cattrs import Converter  # noqa: PLC0415 - slow, and a canonical replay never needs it

    converter = Converter()
    hook = converter.register_structure_hook

    def list_hook(cls: Any) -> Callable[[Any, Any], Any]:
        read = converter.get_structure_hook(item := get_args(cls)[0])
        return lambda v, _: tuple([read(x, item) for x in expect(type(v) is list, "a list", v)])

    def object_hook(cls: Any) -> Callable[[Any, Any], Any]:
        read = converter.get_structure_hook(item := get_args(cls)[1])
        return lambda v, _: FrozenDict(
            {key: read(x, item) for key, x in expect(type(v) is dict, "an object", v).items()}
        )

    hook(int, lambda v, _: expect(type(v) is int, "an integer", v))
    hook(bool, lambda v, _: expect(type(v) is bool, "true or false", v))
    hook(str, lambda v, cls: cls(expect(type(v) is str, "text", v)))
    converter.register_structure_hook_func(
        partial(_is_a, Literal),
        lambda v, cls: expect(v in get_args(cls), listed(get_args(cls), "or"), v),
    )
    converter.register_structure_hook_factory(partial(_is_a, tuple), list_hook)
    converter.register_structure_hook_factory(partial(_is_a, Mapping), object_hook)
    return converter
