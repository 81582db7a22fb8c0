"""`gaapp predict`: answer new rows with a saved network or formula."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from typing import Any

from gaapp.api.formula import FoundFormula, load_inputs
from gaapp.api.formula_sheets import predictions_sheet, solutions_sheet
from gaapp.api.network import TrainedNetwork
from gaapp.api.saving import load_result
from gaapp.cli.flags import add_flags, given
from gaapp.cli.terminal import progress_reports, tell
from gaapp.data.files import read_table
from gaapp.errors import InputError
from gaapp.settings.reading import TableSettings
from gaapp.storage.sheets import csv_pieces, write_csv
from gaapp.storage.writing import check_free

Printable = tuple[Sequence[str], Iterable[Sequence[Any]]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a network or a formula: .json, .nn or .gaapp")
    parser.add_argument("file", metavar="FILE", help="a table or a class file, with or without labels")
    parser.add_argument("--out", metavar="FILE", help="write the CSV here, and not to standard output")
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    help = "for a formula: the file has outputs, and the inputs that give them are wanted"
    parser.add_argument("--backwards", action="store_true", help=help)
    add_flags(parser, TableSettings, "reading the file")


def run(options: Namespace) -> None:
    if options.out:
        check_free(options.out, options.overwrite)
    model, reading = load_result(options.model), given(options, TableSettings)
    if isinstance(model, TrainedNetwork) and options.backwards:
        raise InputError("only a formula can be solved for its input", "--backwards")
    if isinstance(model, TrainedNetwork):
        sheet = _classified(model, options.file, reading)
    elif options.backwards:
        sheet = solutions_sheet(model, read_table(options.file, TableSettings.of(**reading)))
    else:
        sheet = _answered(model, options.file, reading)
    if options.out:
        write_csv(options.out, *sheet, options.overwrite)
    else:
        sys.stdout.writelines(csv_pieces(*sheet))


def _classified(network: TrainedNetwork, path: str, reading: dict[str, Any]) -> Printable:
    with progress_reports("predicting") as report:
        found = network.classify(path, TableSettings.of(**reading), report)
    for note in found.notes:
        tell(note)
    if figures := found.figures:
        name, title = next(iter(figures.TITLES.items()))
        tell(f"{title} on the {figures.rows:,} labelled rows: {figures.spelled(name)}.")
    return found.table()


def _answered(formula: FoundFormula, path: str, reading: dict[str, Any]) -> Printable:
    table = load_inputs(path, formula, **reading)
    for note in formula.inputs_in(table).notes:
        tell(note)
    return predictions_sheet(formula, table)
