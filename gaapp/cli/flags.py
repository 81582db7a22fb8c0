"""Flags made from the settings' own definitions."""

import re
from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from gaapp.assets.examples import Example, find_example
from gaapp.errors import InputError
from gaapp.settings.base import Setting, Settings
from gaapp.settings.words import NONE_WORD, default_words, flag_of

SomeSettings = TypeVar("SomeSettings", bound=Settings)


def add_flags(parser: ArgumentParser, settings: type[Settings], title: str, leave_out: Collection[str] = ()) -> None:
    group = parser.add_argument_group(title)
    for setting in sorted(settings.described().values(), key=lambda setting: setting.about.rare):
        if setting.name not in leave_out:
            group.add_argument(flag_of(setting.name), default=SUPPRESS, help=_help(setting), **_shape(setting))


def given(options: Namespace, settings: type[Settings]) -> dict[str, Any]:
    """The flags that were typed, so that the rest follow the method or the example."""
    return {name: value for name, value in vars(options).items() if name in settings.described()}


def chosen_settings(options: Namespace, settings: type[SomeSettings], examples: Mapping[str, Example]) -> SomeSettings:
    """The flags, over an example's own settings."""
    brought = find_example(options.example, examples).settings if options.example else {}
    return settings.of(**brought).changed(**given(options, settings))


def naming_its_flag(error: InputError, parser: ArgumentParser) -> InputError:
    """The same error, with the option that settles it spelt as it is typed here."""
    flag = flag_of(error.field or "")
    if flag not in re.findall(r"--[\w-]+", parser.format_usage()) or flag in str(error):
        return error
    if error.place == error.field:
        return InputError(error.cause, flag, error.remedy)
    return InputError(str(error), remedy=f"The option is {flag}")


def _shape(setting: Setting) -> dict[str, Any]:
    if setting.kind is bool:
        return {"action": BooleanOptionalAction}
    metavar = {int: "N", float: "X"}.get(setting.kind, "NAME" if setting.choices else "TEXT")
    shape = {"type": _converter(setting), "metavar": metavar}
    return shape | {"nargs": "*", "action": _Several} if setting.many else shape


class _Several(Action):
    def __call__(self, parser: ArgumentParser, options: Namespace, values: Any, flag: str | None = None) -> None:
        setattr(options, self.dest, None if values == [None] else tuple(values))


def _converter(setting: Setting) -> Callable[[str], Any]:
    def convert(word: str) -> Any:
        if setting.optional and word == NONE_WORD and (setting.kind is not str or setting.choices):
            return None
        try:
            return setting.kind(word)
        except ValueError:
            several = " (put spaces between its values, and files before it)" * setting.many
            raise ArgumentTypeError(f"{word!r} is not a {'whole ' * (setting.kind is int)}number{several}") from None

    return convert


def _help(setting: Setting) -> str:
    choices = f" Choices: {' '.join(map(str, setting.choices))}." if setting.choices else ""
    methods = f" For {', '.join(setting.about.methods)}." if setting.about.methods else ""
    return f"{setting.about.help}{choices}{methods} Default: {default_words(setting)}.".replace("%", "%%")
