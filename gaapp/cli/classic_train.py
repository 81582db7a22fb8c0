"""`gaapp t`: train a classic network, with its settings given by position."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import count, zip_longest
from pathlib import Path
from textwrap import wrap

from gaapp.api.data import load_dataset
from gaapp.api.network import NetworkRun, hidden_layers_of
from gaapp.cli.classic_codes import add_classic_arguments
from gaapp.cli.flags import add_flags, given
from gaapp.cli.reports import print_run_report, progress_words
from gaapp.cli.terminal import printable, watch
from gaapp.errors import InputError
from gaapp.settings.network import NetworkSettings
from gaapp.storage.nn_file import read_nn
from gaapp.storage.writing import check_free, write_file

BEST_FILE = Path("maxacur.nn")

_COLUMN_WIDTH = 11


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET.nn", type=Path, help="gives the layers, and receives the last network")
    parser.add_argument("files", nargs=2, metavar="CLASS", help="the class files of class 1 and class 2")
    parser.add_argument("generations", metavar="GENERATIONS", type=int, help="the generation limit")
    add_classic_arguments(parser, "population", "crossover", "mutation")
    for part in ("validation", "test"):
        help = f"a class file of {part} rows; void, or an empty file, splits at random"
        parser.add_argument(part, metavar=part.upper(), nargs="?", type=_held_out_file, help=help)
    add_classic_arguments(parser, "threshold", "metric", "scaling", "tolerance")
    add_flags(parser, NetworkSettings, "the search", leave_out=NetworkSettings.described().keys() - {"seed"})
    parser.epilog = f"The best network goes to {BEST_FILE}. A file that holds weights is first moved to a free name."


def run(options: Namespace) -> None:
    dataset = load_dataset(*options.files, validation=options.validation, test=options.test)
    chosen = {name: value for name, value in given(options, NetworkSettings).items() if value is not None}
    hidden = hidden_layers_of(options.network, dataset)
    search = NetworkRun(dataset, NetworkSettings.of(**{"method": "classic", "scaling": "none"} | chosen, hidden=hidden))
    for path in (options.network, BEST_FILE):
        check_free(_place_aside(path) or path, overwrite=True)
    for snapshot in watch(search, progress_words):
        figures = snapshot.figures(dataset.classes)
        if snapshot.generation == 1:
            search.result().check_export("nn")
            for words in zip_longest(*(wrap(printable(name), _COLUMN_WIDTH) for name in figures), fillvalue=""):
                _print_line(words)
        _print_line(map(_spelled, figures.values()))
    print()
    print_run_report(search)
    for path, which in ((options.network, "last"), (BEST_FILE, "best")):
        network = search.result(last=which == "last")
        text = network.export("nn")
        _set_aside(path)
        write_file(path, text, overwrite=True)
        print(f"Wrote the {which} network to {path}.")
    for note in network.export_notes("nn"):
        print(printable(note))


def _held_out_file(word: str) -> str | None:
    path = Path(word)
    empty = path.is_file() and path.stat().st_size < 1024 and not path.read_bytes().strip()
    return None if word == "void" or empty else word


def _print_line(cells: Iterable[str]) -> None:
    print(" ".join(cell.rjust(_COLUMN_WIDTH) for cell in cells).rstrip())


def _spelled(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.4g}"


def _place_aside(path: Path) -> Path | None:
    """A free name for the file at `path`. One of layer sizes alone needs none: its successor holds them too."""
    if not path.is_file() or _is_untrained(path):
        return None
    return next(name for number in count(1) if not (name := path.with_stem(f"{path.stem}.{number}")).exists())


def _set_aside(path: Path) -> None:
    if not (free := _place_aside(path)):
        return
    try:
        path.rename(free)
    except OSError as error:
        raise InputError(f"cannot be moved out of the way ({error.strerror})", str(path)) from error
    print(f"Moved the earlier {path} to {free}.")


def _is_untrained(path: Path) -> bool:
    try:
        return read_nn(path).model is None
    except InputError:
        return False
