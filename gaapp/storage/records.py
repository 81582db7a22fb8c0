"""Frozen dataclasses to JSON values and back, led by their type hints, so that opening a file runs none of it."""

import math
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from gaapp.settings.base import Settings

_LARGEST_PLAIN_INTEGER = 2**63


class _WrongType(ValueError):
    pass


class Packer:
    """Arrays go inline, or into `arrays` where a file can hold them beside the JSON, each one once."""

    def __init__(self, inline: bool = True) -> None:
        self.inline = inline
        self.arrays: list[np.ndarray] = []
        self._numbers: dict[int, int] = {}

    def pack(self, value: Any) -> Any:
        match value:
            case Enum():
                return value.value
            case np.generic():
                return self.pack(value.item())
            case float() if not math.isfinite(value):
                return {"type": "float", "value": repr(value)}
            case int() if abs(value) >= _LARGEST_PLAIN_INTEGER:
                return {"type": "int", "value": hex(value)}
            case None | str() | int() | float():
                return value
            case np.ndarray():
                return self._pack_array(value)
            case tuple() | list() if _all_text(value):
                return list(value)
            case tuple() | list():
                return [self.pack(item) for item in value]
            case dict():
                return {"type": "dict", "items": self.pack(list(value.items()))}
            case Settings():
                return value.model_dump(mode="json")
            case _ if is_dataclass(value):
                parts = {part.name: self.pack(getattr(value, part.name)) for part in fields(value) if part.init}
                return {"@": type(value).__name__} | parts
        raise TypeError(f"{type(value).__name__} cannot be saved")

    def _pack_array(self, array: np.ndarray) -> Any:
        if self.inline or array.dtype.kind not in "biuf":
            dtype = array.dtype.name if array.dtype.kind in "biuf" else "object"
            return {"dtype": dtype, "shape": list(array.shape), "values": self.pack(array.ravel().tolist())}
        if id(array) not in self._numbers:
            self._numbers[id(array)] = len(self.arrays)
            self.arrays.append(array)
        return {"array": self._numbers[id(array)]}


def _all_text(items: tuple[Any, ...] | list[Any]) -> bool:
    """A column's cells may be very many, and need no look one by one."""
    return all(type(item) is str for item in items)


def unpack(hint: Any, data: Any, arrays: list[np.ndarray] | None = None, place: str = "") -> Any:
    """The value of type `hint` that `data` holds. Raises ValueError, naming the place, where it holds no such value."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)

    def part(hint: Any, data: Any, name: object) -> Any:
        return unpack(hint, data, arrays, f"{place}/{name}")

    if hasattr(origin, "__value__"):  # an alias, such as numpy's NDArray
        return unpack(origin.__value__, data, arrays, place)
    match data:
        case _ if origin in (Union, UnionType):
            return _unpack_union(arguments, data, arrays, place)
        case _ if origin is Literal and data in arguments:
            return data
        case _ if not isinstance(origin, type):
            pass
        case _ if issubclass(origin, Enum) and data in list(origin):
            return origin(data)
        case None if origin is NoneType:
            return None
        case _ if type(data) is origin and origin in (bool, int, float, str):
            return data
        case int() if origin is float:
            return data
        case {"type": "float", "value": str(text)} if origin is float:
            return float(text)
        case {"type": "int", "value": str(text)} if origin in (int, float):
            return int(text, 16)
        case list() if origin is tuple and arguments[-1] is not ... and len(arguments) == len(data):
            return tuple(
                part(kind, item, index) for index, (kind, item) in enumerate(zip(arguments, data, strict=True))
            )
        case list() if origin is tuple and arguments == (str, ...) and _all_text(data):
            return tuple(data)
        case list() if origin is list or (origin is tuple and arguments[-1] is ...):
            return origin(part(arguments[0], item, index) for index, item in enumerate(data))
        case {"type": "dict", "items": list(items)} if origin is dict:
            return {part(arguments[0], key, "key"): part(arguments[1], item, key) for key, item in items}
        case {"array": int(number)} if origin is np.ndarray and arrays and 0 <= number < len(arrays):
            return arrays[number]
        case {"dtype": str(dtype), "shape": list(shape), "values": list(values)} if origin is np.ndarray:
            return np.array([_cell(value, place) for value in values], dtype).reshape(shape)
        case dict() if issubclass(origin, Settings):
            return origin.of(**data)
        case {"@": name} if is_dataclass(origin) and name == origin.__name__:
            return origin(**{name: part(kind, data[name], name) for name, kind in _parts(hint).items() if name in data})
    raise _WrongType(f"{place or '/'} is not a {getattr(origin, '__name__', origin)}")


def _cell(data: Any, place: str) -> Any:
    return unpack(int | float | str | bool | None, data, place=place) if isinstance(data, dict | list) else data


def _unpack_union(options: tuple[Any, ...], data: Any, arrays: list[np.ndarray] | None, place: str) -> Any:
    faults = []
    for option in options:
        try:
            return unpack(option, data, arrays, place)
        except _WrongType as fault:
            faults.append(fault)
    raise max(faults, key=lambda fault: str(fault).count("/"))  # the option that got furthest


@cache
def _parts(hint: Any) -> dict[str, Any]:
    """The saved fields of a dataclass and their types, with a generic class's variables filled in."""
    origin = get_origin(hint) or hint
    given = dict(zip(getattr(origin, "__parameters__", ()), get_args(hint), strict=False))

    def filled(kind: Any) -> Any:
        if isinstance(kind, TypeVar):
            return given[kind]
        variables = getattr(kind, "__parameters__", ())
        return kind[tuple(given[variable] for variable in variables)] if variables and given else kind

    hints = get_type_hints(origin)
    return {part.name: filled(hints[part.name]) for part in fields(origin) if part.init}
