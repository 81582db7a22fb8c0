"""Settings that differ in one value, for an experiment; and what sets two runs' settings apart."""

from collections.abc import Iterable
from typing import Any, TypeVar

from gaapp.errors import InputError
from gaapp.settings.base import Setting, Settings
from gaapp.settings.words import NONE_WORD, setting_words, value_words

SomeSettings = TypeVar("SomeSettings", bound=Settings)

MOST_VALUES = 8  # more curves cannot be told apart
_FIXED = {"seed": "every value runs over several seeds already", "workers": "it never changes a result"}
_FACTOR = 10


def variable(settings: Settings) -> list[Setting]:
    """The settings that can make a difference to this method."""
    method = getattr(settings, "method", "")
    return [one for one in settings.described().values() if one.used_by(method) and one.name not in _FIXED]


def variants(settings: SomeSettings, name: str, values: Iterable[Any]) -> dict[str, SomeSettings]:
    """The settings with each of the values, by that value in words. A value may be given in words too."""
    if name not in settings.described():
        settings.changed(**{name: None})  # refuses it, and suggests a name
    setting = settings.described()[name]
    if setting not in variable(settings):
        reason = _FIXED.get(name, f"only {', '.join(setting.about.methods)} would use it")
        raise InputError(f"{name} cannot be varied: {reason}", remedy="Choose another setting")
    values = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    each = [settings.changed(**{name: _read(setting, value)}) for value in values]
    found = {value_words(setting, getattr(one, name)): one for one in each}
    if not 2 <= len(found) <= MOST_VALUES:
        raise InputError(f"an experiment takes 2 to {MOST_VALUES} different values, not {len(found):,}", name)
    return found


def suggested_values(setting: Setting, present: Any) -> list[str]:
    """A few values to begin with, in words: the choices, or the present number with a smaller and a larger one."""
    if setting.kind is bool:
        values: list[Any] = [True, False]
    elif setting.choices and len(setting.choices) <= MOST_VALUES:
        values = [(choice,) if setting.many else choice for choice in setting.choices]
    elif setting.lowest is None or setting.highest is None:
        values = [present]
    elif setting.many:
        values = [(2,), (8,), (8, 8)]
    elif setting.highest <= 1:
        values = [round(share * setting.highest, 2) for share in (0.1, 0.3, 0.6)]
    else:
        least = max((present or _FACTOR) / _FACTOR, setting.lowest)
        values = [setting.kind(min(least * _FACTOR**power, setting.highest)) for power in range(3)]
    return list(dict.fromkeys(value_words(setting, value) for value in values))


def contrast(earlier: Settings, present: Settings) -> str:
    """The earlier values of the settings that differ. Those that only follow the method's default are left out."""
    chosen = earlier.differences().keys() | present.differences().keys()
    return ", ".join(
        setting_words(one, getattr(earlier, name))
        for name, one in sorted(earlier.described().items(), key=lambda entry: entry[0] != "method")
        if name in chosen and name != "workers" and getattr(earlier, name) != getattr(present, name)
    )


def _read(setting: Setting, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if setting.optional and value.strip() in (NONE_WORD, setting.about.unset):
        return None
    return tuple(value.replace(",", " ").split()) if setting.many else value.strip()
