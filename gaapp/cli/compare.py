"""`gaapp compare`: network methods side by side over repeated splits."""

from argparse import ArgumentParser, Namespace

from gaapp.api.compare import check_comparison_suffix, compare_methods
from gaapp.cli.flags import add_flags, given
from gaapp.cli.runs import add_output_arguments, check_outputs
from gaapp.cli.sources import add_data_arguments, read_dataset
from gaapp.cli.terminal import print_json, print_table, progress_reports, tell
from gaapp.settings.compare import CompareSettings
from gaapp.settings.network import NetworkSettings


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    add_output_arguments(parser, ".csv for every trial, .png or .svg for the plot of their spread")
    add_flags(parser, CompareSettings, "the comparison")
    add_flags(parser, NetworkSettings, "for every method", leave_out=["method", "positive"])


def run(options: Namespace) -> None:
    for path in options.out:
        check_comparison_suffix(path)
    check_outputs(options.out, options.overwrite)
    dataset = read_dataset(options)
    with progress_reports("comparing") as report:
        settings = given(options, CompareSettings) | given(options, NetworkSettings)
        comparison = compare_methods(dataset, progress=report, **settings)
    if options.json:
        print_json({"conclusion": comparison.conclusion, "split": comparison.split, "trials": comparison.records()})
    else:
        splits = len(comparison.trials) // len(comparison.methods)
        print(f"Mean ± standard deviation over {splits:,} splits, on {comparison.test_rows:,} test rows each.")
        print(f"{comparison.split}\n")
        print_table(comparison.table())
        print(f"\n{comparison.conclusion}")
    for path in options.out:
        comparison.save(path, options.overwrite)
        tell(f"Saved {path}.")
