"""Reading JSON into attrs classes with cattrs, with no value coerced to another type."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

from attrs import fields_dict

from trashgolf._util.values import FrozenDict
from trashgolf._util.wording import join_words, quote

if TYPE_CHECKING:
    from cattrs import Converter

T = TypeVar("T")


def structure_record(
    converter: "Converter", cls: type[T], description: str, record: Mapping[str, Any]
) -> T:
    """Build an attrs object from its JSON, or raise a `TypeError` for the first bad field."""
    from cattrs import ClassValidationError  # noqa: PLC0415

    names = fields_dict(cls)  # type: ignore[arg-type]
    if unknown := [key for key in record if key not in names]:
        hint = f"its fields are {', '.join(names)}" if names else "it has only a type"
        raise TypeError(f"{description} has no field {quote(unknown[0])}; {hint}")
    try:
        return converter.structure(record, cls)
    except ClassValidationError as errors:
        (error, note), *_ = errors.group_exceptions()[0]
        if isinstance(error, ClassValidationError):
            raise TypeError(
                f'"{note.name}" of {description} has a missing or wrong field'
            ) from None
        if isinstance(error, KeyError):
            raise TypeError(f'{description} lacks its field "{note.name}"') from None
        raise TypeError(f'in "{note.name}" of {description}: {error}') from None


def expect(is_valid: bool, expected: str, value: object) -> Any:
    """Return the value if `is_valid`, and otherwise raise `TypeError`."""
    if not is_valid:
        raise TypeError(f"expected {expected}, found {quote(value)}")
    return value


def _has_origin(origin: object, cls: object) -> bool:
    return get_origin(cls) is origin


def strict_converter() -> "Converter":
    """Return a converter that coerces nothing. By default cattrs reads "3" and 3.7 as integers."""
    from cattrs import Converter  # noqa: PLC0415 - slow, and a canonical replay never needs it

    converter = Converter()
    register = converter.register_structure_hook

    def list_hook(cls: Any) -> Callable[[Any, Any], Any]:
        read_item = converter.get_structure_hook(item_type := get_args(cls)[0])
        return lambda v, _: tuple(
            [read_item(x, item_type) for x in expect(type(v) is list, "a list", v)]
        )

    def object_hook(cls: Any) -> Callable[[Any, Any], Any]:
        read_item = converter.get_structure_hook(item_type := get_args(cls)[1])
        return lambda v, _: FrozenDict(
            {
                key: read_item(x, item_type)
                for key, x in expect(type(v) is dict, "an object", v).items()
            }
        )

    register(int, lambda v, _: expect(type(v) is int, "an integer", v))
    register(bool, lambda v, _: expect(type(v) is bool, "true or false", v))
    register(str, lambda v, cls: cls(expect(type(v) is str, "text", v)))
    converter.register_structure_hook_func(
        partial(_has_origin, Literal),
        lambda v, cls: expect(v in get_args(cls), join_words(get_args(cls), "or"), v),
    )
    converter.register_structure_hook_factory(partial(_has_origin, tuple), list_hook)
    converter.register_structure_hook_factory(partial(_has_origin, Mapping), object_hook)
    return converter
