"""The settings that `t` and `r` take by position, metrics and scalings by their codes."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from gaapp.settings.network import METRICS, SCALINGS, NetworkSettings

_CODED: dict[str, tuple[str, ...]] = {"metric": METRICS, "scaling": SCALINGS}


def add_classic_arguments(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        setting = NetworkSettings.described()[name]
        if name in _CODED:
            codes = ", ".join(f"{code} {word}" for code, word in enumerate(_CODED[name]))
            parser.add_argument(name, nargs="?", type=_decoder(_CODED[name]), help=f"{codes}. Default: 0.")
        else:
            default = setting.about.defaults.get("classic", setting.default)
            parser.add_argument(name, nargs="?", type=setting.kind, help=f"{setting.about.help} Default: {default}.")


def _decoder(words: tuple[str, ...]) -> Callable[[str], str]:
    def decode(code: str) -> str:
        if code not in map(str, range(len(words))):
            raise ArgumentTypeError(f"{code!r} is not a code from 0 to {len(words) - 1}")
        return words[int(code)]

    return decode
