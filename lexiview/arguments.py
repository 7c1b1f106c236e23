"""Values from Python callers: NumPy's numbers become plain, and a wrong type is refused at once."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, get_args, get_type_hints

from lexiview.errors import LexiViewError

_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "True or False"}


def checked(name: str, value: Any, kind: Any) -> Any:
    """`value` as the type `kind`, which may be a union."""
    if type(value) in (kinds := _members(kind)):
        return value
    import msgspec

    try:
        return msgspec.convert(_plain(value), kind, strict=False)
    except msgspec.ValidationError:
        wanted = _NAMES.get(kinds[0], "a list of names")
        raise LexiViewError(f"'{name}' must be {wanted}, not {value!r}.") from None


def check_fields(options: Any) -> None:
    """For the `__post_init__` of a frozen dataclass."""
    for name, kind, kinds in _fields(options.__class__):
        if type(value := getattr(options, name)) not in kinds:
            object.__setattr__(options, name, checked(name, value, kind))


def take_fields(options: dict[str, Any], kind: Any) -> dict[str, Any]:
    """Removes from `options`, and returns, those that are fields of the dataclass `kind`."""
    return {each.name: options.pop(each.name) for each in fields(kind) if each.name in options}


@cache
def _fields(options: Any) -> list[tuple[str, Any, tuple[Any, ...]]]:
    return [(name, kind, _members(kind)) for name, kind in get_type_hints(options).items()]


def _members(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if isinstance(kind, UnionType) else (kind,)


def _plain(value: Any) -> Any:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value
