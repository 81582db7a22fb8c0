"""What `train` and `formula` share: going on with a saved run, and writing what a run found."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

from gaapp.api.project import Project, is_project, load_project
from gaapp.api.saving import AnyRun, check_can_save, save_run
from gaapp.cli.flags import given
from gaapp.cli.terminal import tell, watch
from gaapp.errors import InputError
from gaapp.evolution.run import Run
from gaapp.settings.words import flag_of
from gaapp.storage.writing import check_free

SomeRun = TypeVar("SomeRun", bound=AnyRun)


def add_output_arguments(parser: ArgumentParser, formats: str) -> None:
    help = f"save to this file; may be repeated. The suffix chooses the format: {formats}"
    parser.add_argument("--out", action="append", default=[], metavar="FILE", help=help)
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def add_run_arguments(parser: ArgumentParser, result_formats: str) -> None:
    add_output_arguments(
        parser, f"{result_formats}; .gaapp for the whole run, .csv for its history, .png or .svg for its plots"
    )
    parser.add_argument(
        "--resume", action="store_true", help="go on with a project's run, for more --generations or --seconds"
    )
    parser.add_argument(
        "--keep-going", action="store_true", help="stop at a limit only, never by the method's own rule"
    )


def check_outputs(paths: list[str], overwrite: bool) -> None:
    """Refuse a file that cannot be written, before any work is spent."""
    for place, path in enumerate(paths):
        check_free(path, overwrite)
        if not overwrite and Path(path).resolve() in (Path(other).resolve() for other in paths[:place]):
            raise InputError("this file is named twice", path, "Name it once, or give the other another name")


def resume_saved(paths: list[str], run_of: Callable[[Project], SomeRun], options: Namespace) -> SomeRun:
    if len(paths) != 1 or not is_project(paths[0]):
        raise InputError("it needs one .gaapp project", "--resume", "Save one with --out NAME.gaapp")
    run = run_of(load_project(paths[0]))
    limits = given(options, type(run.settings))
    if others := limits.keys() - {"generations", "seconds"}:
        raise InputError(
            "a run goes on with its own settings", flag_of(min(others)), "Leave out --resume to start afresh"
        )
    run.resume(**limits)
    return run


def drain(run: AnyRun, describe: Callable[[Any], str], options: Namespace) -> None:
    """Run to the end. A format that cannot hold the result is refused after one generation."""
    check_outputs(options.out, options.overwrite)
    unchecked = list(options.out)
    for _ in watch(cast(Run, run), describe, options.keep_going):
        while unchecked:
            check_can_save(run, unchecked.pop())


def save_all(run: AnyRun, paths: Iterable[str], overwrite: bool) -> None:
    """Save the run to each path. One file's failure does not cost the others."""
    faults = []
    for path in paths:
        try:
            notes = save_run(run, path, overwrite)
        except InputError as fault:
            faults.append(fault)
        else:
            tell(" ".join([f"Saved {path}.", *notes]))
    if faults:
        raise InputError("\n".join(map(str, faults)))
