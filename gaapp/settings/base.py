"""How a setting is defined, checked and described."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo

from gaapp.errors import InputError

AS_TEXT = BeforeValidator(lambda value: None if value is None else str(value))  # a name may be given as a number


@dataclass(frozen=True)
class About:
    """What people are told of a setting. It goes into the field's `Annotated`."""

    label: str
    help: str
    methods: tuple[str, ...] = ()  # those that use it; empty means all
    rare: bool = False
    unset: str = "automatic"  # what None means
    defaults: Mapping[str, Any] = field(default_factory=dict, hash=False)  # of methods that differ from the field's


@dataclass(frozen=True)
class Setting:
    """One setting, in the terms that a flag, a form field or a line of the manual needs."""

    name: str
    about: About
    default: Any
    kind: type  # of one value: bool, int, float or str
    choices: tuple[Any, ...]
    many: bool
    optional: bool
    lowest: float | None
    highest: float | None

    def used_by(self, method: str) -> bool:
        return not self.about.methods or method in self.about.methods


class Settings(BaseModel):
    """Frozen, checked settings. Build with `of`, so that a bad value raises an `InputError` that names its field."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, **values: Any) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            raise cls._explained(error.errors()[0]) from None

    @classmethod
    @cache
    def described(cls) -> dict[str, Setting]:
        return {name: _describe(name, info) for name, info in cls.model_fields.items()}

    def changed(self, **values: Any) -> Self:
        """A copy with new values. Settings left at a method's default follow a change of method."""
        return self.of(**self.differences() | values)

    def differences(self) -> dict[str, Any]:
        """The fewest keywords that give these settings again."""
        method = getattr(self, "method", "")
        return {
            name: getattr(self, name)
            for name, setting in self.described().items()
            if getattr(self, name) != setting.about.defaults.get(method, setting.default)
        }

    @model_validator(mode="before")
    @classmethod
    def _with_method_defaults(cls, values: Any) -> Any:
        described = cls.described()
        if "method" not in described or not isinstance(values, dict):
            return values
        method = cls.method_of(values)
        defaults = {name: s.about.defaults[method] for name, s in described.items() if method in s.about.defaults}
        return {"method": method} | defaults | values

    @classmethod
    def method_of(cls, values: Mapping[str, Any]) -> str:
        """The method that these keywords name, or else the default."""
        return str(values.get("method", cls.described()["method"].default))

    @classmethod
    def _explained(cls, fault: Mapping[str, Any]) -> InputError:
        if isinstance(raised := fault.get("ctx", {}).get("error"), InputError):
            return raised
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            close = get_close_matches(name, cls.model_fields, n=1)
            remedy = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(cls.model_fields)}"
            return InputError("there is no such setting", name, remedy, field=name)
        expected = fault["msg"].removeprefix("Input ").removeprefix("Value error, ")
        return InputError(f"{expected[0].lower()}{expected[1:]}, but is {fault['input']!r}", name, field=name)


def _describe(name: str, info: FieldInfo) -> Setting:
    kind: Any = info.annotation
    notes, many, optional = list(info.metadata), False, False
    while (origin := get_origin(kind)) in (Union, UnionType, tuple, Annotated):
        kind, *rest = get_args(kind)
        optional |= NoneType in rest
        many |= origin is tuple
        notes += [note for extra in rest for note in getattr(extra, "metadata", ())]
    choices = get_args(kind) if origin is Literal else ()

    def bound(*names: str) -> float | None:
        return next((getattr(note, name) for note in notes for name in names if hasattr(note, name)), None)

    return Setting(
        name=name,
        about=next(note for note in notes if isinstance(note, About)),
        default=info.get_default(call_default_factory=True),
        kind=type(choices[0]) if choices else kind,
        choices=choices,
        many=many,
        optional=optional,
        lowest=bound("ge", "gt"),
        highest=bound("le", "lt"),
    )
