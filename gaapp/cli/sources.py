"""The arguments that name a dataset, and the settings that come with it."""

from argparse import ArgumentParser, Namespace
from typing import Any

from gaapp.api.data import load_dataset
from gaapp.api.project import is_project, load_project
from gaapp.assets.examples import NETWORK_EXAMPLES
from gaapp.cli.flags import add_flags, given
from gaapp.cli.terminal import progress_reports, tell
from gaapp.data.dataset import Dataset
from gaapp.errors import InputError
from gaapp.settings.reading import ReadSettings


def add_data_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a table, class files, or a project with the rows")
    parser.add_argument("--example", metavar="NAME", help=f"in place of files: {', '.join(NETWORK_EXAMPLES)}")
    parser.add_argument("--validation", metavar="FILE", help="rows that choose the network that is kept")
    parser.add_argument("--test", metavar="FILE", help="rows that are used only for the report")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_flags(parser, ReadSettings, "reading the files")


def data_keywords(options: Namespace) -> dict[str, Any]:
    if not options.files and not options.example:
        raise InputError("there is nothing to read", remedy="Name a file before the options, or try: --example iris\n")
    return {name: getattr(options, name) for name in ("example", "validation", "test")} | given(options, ReadSettings)


def read_dataset(options: Namespace) -> Dataset:
    if len(options.files) == 1 and is_project(options.files[0]):
        return _project_dataset(options)
    with progress_reports("reading"):
        dataset = load_dataset(*options.files, **data_keywords(options))
    for line in remarks_on(dataset.ignored, dataset.unlabelled, dataset.notes):
        tell(line)
    return dataset


def remarks_on(ignored: dict[str, str], unlabelled: int, notes: Any) -> list[str]:
    lines = [f"Column {name!r} is left out: {reason}." for name, reason in ignored.items()]
    return lines + [f"Rows left out for want of a label: {unlabelled:,}."] * bool(unlabelled) + list(notes)


def _project_dataset(options: Namespace) -> Dataset:
    path = options.files[0]
    if unused := [name for name, value in data_keywords(options).items() if value and name != "positive"]:
        raise InputError(f"a project's rows are read already, so {unused[0]} cannot apply to them", path)
    work = load_project(path).network
    if not work or work.dataset is None:
        raise InputError("this project holds no rows to train on", path)
    return work.dataset
