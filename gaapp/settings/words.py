"""Settings as they are written on a command line and in messages."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from gaapp.settings.base import Setting, Settings
from gaapp.settings.compare import CompareSettings
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.network import NetworkSettings
from gaapp.settings.reading import ReadSettings

NONE_WORD = "auto"


@cache
def labels() -> dict[str, str]:
    """What the window calls each setting, by its keyword."""
    kinds = CompareSettings, ReadSettings, FormulaSettings, NetworkSettings
    return {name: setting.about.label for kind in kinds for name, setting in kind.described().items()}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def flag_words(settings: Settings, also: Iterable[str] = ()) -> list[str]:
    """The flags that give these settings. Those in `also` are written even where they have their default."""
    words = []
    for name, value in (settings.differences() | {name: getattr(settings, name) for name in also}).items():
        if isinstance(value, bool):
            words.append(flag_of(name if value else f"no_{name}"))
        elif isinstance(value, str) and value.startswith("-"):
            words.append(f"{flag_of(name)}={value}")
        else:
            values = value if isinstance(value, tuple) else (value,)
            words += [flag_of(name), *(NONE_WORD if item is None else str(item) for item in values)]
    return words


def value_words(setting: Setting, value: Any) -> str:
    """A value for people to read."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return " ".join(map(str, value)) or "none"
    if isinstance(value, float):
        return f"{value:.{4 if value == setting.default else 12}g}"
    return setting.about.unset if value is None else str(value) or "none"


def setting_words(setting: Setting, value: Any) -> str:
    """A setting with its value, such as "mutation 1 in 10"."""
    return f"{setting.about.label.lower().replace(',', '')} {value_words(setting, value)}"


def default_words(setting: Setting) -> str:
    """The default for people to read, with those of the methods that differ."""
    others = [f"{value_words(setting, value)} in {method}" for method, value in setting.about.defaults.items()]
    return "; ".join([value_words(setting, setting.default), *others])
