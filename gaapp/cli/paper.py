"""What `formula` and `export` write for a paper: the figure and the table of constants."""

from argparse import ArgumentParser, Namespace

from gaapp.api.figure import FIGURE_SUFFIXES, LOG_AXES, check_figure
from gaapp.api.formula import FoundFormula
from gaapp.cli.terminal import tell


def add_paper_arguments(parser: ArgumentParser) -> None:
    help = f"save a formula's figure for a paper: {' '.join(FIGURE_SUFFIXES)}; may be repeated"
    parser.add_argument("--figure", action="append", default=[], metavar="FILE", help=help)
    parser.add_argument("--log", choices=LOG_AXES, help="its logarithmic axes. Default: those that span decades.")
    parser.add_argument("--constants", metavar="FILE", help="save a formula's table of constants as CSV")


def paper_paths(options: Namespace) -> list[str]:
    """The files that are asked for. Raises for a figure in an unknown format."""
    for path in options.figure:
        check_figure(path)
    return [*options.figure, *filter(None, [options.constants])]


def save_for_paper(found: FoundFormula, options: Namespace) -> None:
    for path in options.figure:
        found.save_figure(path, options.log, options.overwrite)
        tell(f"Saved {path}.")
    if options.constants:
        found.save_constants(options.constants, options.overwrite)
        tell(f"Saved {options.constants}.")
