"""Reading JSON into attrs classes with cattrs, with no value coerced to another type."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin

from attrs import fields_dict

from trashgolf._util.dicts import FrozenDict
from trashgolf._util.wording import join_words, quote

if TYPE_CHECKING:
    from cattrs import Converter

T = TypeVar("T")


def structure_record(
    converter: "Converter", cls: type[T], description: str, record: Mapping[str, Any]
) -> T:
    """Build an attrs object from its JSON, or raise a `TypeError` for the first bad field."""
    from cattrs import ClassValidationError  # noqa: PLC0415

    known_fields = fields_dict(cls)  # type: ignore[arg-type]
    if extra_keys := [key for key in record if key not in known_fields]:
        hint = f"its fields are {', '.join(known_fields)}" if known_fields else "it has only a type"
        raise TypeError(f"{description} has no field {quote(extra_keys[0])}; {hint}")
    try:
        return converter.structure(record, cls)
    except ClassValidationError as error_group:
        field_errors, _ = error_group.group_exceptions()
        error, field = field_errors[0]
        if isinstance(error, ClassValidationError):
            raise TypeError(
                f'"{field.name}" of {description} has a missing or wrong field'
            ) from None
        if isinstance(error, KeyError):
            raise TypeError(f'{description} lacks its field "{field.name}"') from None
        raise TypeError(f'in "{field.name}" of {description}: {error}') from None


def value_if_valid(is_valid: bool, expected: str, value: object) -> Any:
    """Return the value if `is_valid`, and otherwise raise `TypeError`."""
    if not is_valid:
        raise TypeError(f"expected {expected}, found {quote(value)}")
    return value


def _has_origin(origin: object, cls: object) -> bool:
    """Whether `cls` is a form of the generic type `origin`, as `tuple[int, ...]` is of `tuple`."""
    return get_origin(cls) is origin


def strict_converter() -> "Converter":
    """Return a converter that coerces nothing. By default cattrs reads "3" and 3.7 as integers."""
    from cattrs import Converter  # noqa: PLC0415 - slow, and a canonical replay never needs it

    converter = Converter()
    register = converter.register_structure_hook

    def make_list_hook(cls: Any) -> Callable[[Any, Any], Any]:
        item_type = get_args(cls)[0]
        structure_item = converter.get_structure_hook(item_type)
        return lambda value, _: tuple(
            [
                structure_item(item, item_type)
                for item in value_if_valid(type(value) is list, "a list", value)
            ]
        )

    def make_object_hook(cls: Any) -> Callable[[Any, Any], Any]:
        item_type = get_args(cls)[1]
        structure_item = converter.get_structure_hook(item_type)
        return lambda value, _: FrozenDict(
            {
                key: structure_item(item, item_type)
                for key, item in value_if_valid(type(value) is dict, "an object", value).items()
            }
        )

    register(int, lambda value, _: value_if_valid(type(value) is int, "an integer", value))
    register(bool, lambda value, _: value_if_valid(type(value) is bool, "true or false", value))
    register(str, lambda value, cls: cls(value_if_valid(type(value) is str, "text", value)))
    converter.register_structure_hook_func(
        partial(_has_origin, Literal),
        lambda value, cls: value_if_valid(
            value in get_args(cls), join_words(get_args(cls), "or"), value
        ),
    )
    converter.register_structure_hook_factory(partial(_has_origin, tuple), make_list_hook)
    converter.register_structure_hook_factory(partial(_has_origin, Mapping), make_object_hook)
    return converter
