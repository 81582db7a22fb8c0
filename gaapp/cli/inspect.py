"""`gaapp inspect`: say how a file is read."""

from argparse import Namespace
from typing import Any

from gaapp.api.data import inspect_files
from gaapp.cli.sources import add_data_arguments, data_keywords, remarks_on
from gaapp.cli.terminal import print_json, print_table, printable, progress_reports

add_arguments = add_data_arguments

_CATEGORIES_SHOWN = 5


def run(options: Namespace) -> None:
    with progress_reports("reading"):
        found = inspect_files(*options.files, **data_keywords(options))
    if options.json:
        print_json(found)
        return
    for file in found["files"]:
        print(printable(file["summary"]))
    brought = "".join(f", {count:,} of them for {part}" for part, count in found["brought"].items())
    print(printable(f"{found['rows']:,} rows{brought}. The label is '{found['label']}': {found['label_reason']}."))
    if found["group"]:
        print(printable(f"The rows of each '{found['group']}' stay together when rows are split."))
    print()
    classes = (
        [name + " (positive)" * (name == found["positive"]), f"{size:,}"] for name, size in found["classes"].items()
    )
    if found["range"]:
        print("It is predicted as a number, and runs from {:,.6g} to {:,.6g}.".format(*found["range"]))
    else:
        print_table([["Class", "Rows"], *classes])
    print()
    print_table([["Column", "Used as"], *([name, _use(name, found)] for name in found["features"])], text_columns=2)
    if remarks := remarks_on(found["ignored"], found["unlabelled"], found["notes"]):
        print("", *map(printable, remarks), sep="\n")


def _use(column: str, found: dict[str, Any]) -> str:
    if not (categories := found["categories"].get(column)):
        return "number"
    more = ", …" * (len(categories) > _CATEGORIES_SHOWN)
    return f"{len(categories):,} categories: {', '.join(categories[:_CATEGORIES_SHOWN])}{more}"
