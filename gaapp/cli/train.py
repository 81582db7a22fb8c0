"""`gaapp train`: evolve a network for a table."""

from argparse import ArgumentParser, Namespace
from typing import Any

from gaapp.api.network import NetworkRun
from gaapp.api.project import Project
from gaapp.assets.examples import NETWORK_EXAMPLES
from gaapp.cli.experiment import add_experiment_arguments, experiment_with, is_experiment
from gaapp.cli.flags import add_flags, chosen_settings
from gaapp.cli.reports import print_run_report, progress_words
from gaapp.cli.runs import add_run_arguments, drain, resume_saved, save_all
from gaapp.cli.sources import add_data_arguments, read_dataset
from gaapp.cli.terminal import print_json, printable, progress_fields
from gaapp.settings.network import NetworkSettings
from gaapp.storage.networks import NETWORK_FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    add_run_arguments(parser, " ".join(form.suffix for form in NETWORK_FORMATS))
    add_flags(parser, NetworkSettings, "the search", leave_out=["positive"])
    add_experiment_arguments(parser)


def run(options: Namespace) -> None:
    if options.resume:
        search = resume_saved(options.files, Project.network_run, options)
    else:
        search = NetworkRun(read_dataset(options), chosen_settings(options, NetworkSettings, NETWORK_EXAMPLES))
    if is_experiment(options):
        experiment_with(search, options)
        return
    drain(search, progress_words, options)
    try:
        save_all(search, options.out, options.overwrite)
    finally:
        if options.json:
            print_json(_summary(search))
        else:
            _print_summary(search)


def _print_summary(search: NetworkRun) -> None:
    dataset, settings = search.dataset, search.settings
    target = f"in {len(dataset.classes):,} classes of" if dataset.classes else "to predict the number"
    print(
        f"{len(dataset):,} rows of {len(dataset.columns):,} columns, {target} "
        f"'{printable(dataset.label)}'. Method {settings.method}, seed {settings.seed}."
    )
    print_run_report(search)


def _summary(search: NetworkRun) -> dict[str, Any]:
    network, dataset = search.result(), search.dataset
    assert network.report
    return {
        **network.report.as_dict(),
        "label": dataset.label,
        "task": dataset.task,
        "classes": dataset.classes,
        "positive": None if dataset.positive is None else dataset.classes[dataset.positive],
        "features": network.columns,
        "layers": network.layers,
        "size": network.size,
        "kept_generation": network.generation,
        **progress_fields(search.progress),
        "settings": search.settings.model_dump(),
    }
