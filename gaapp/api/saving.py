"""Writing any part of a run, in the format that the file's suffix names."""

from pathlib import Path

from gaapp.api.charts import PICTURE_SUFFIXES, Chart, save_charts
from gaapp.api.formula import FORMULA_SUFFIXES, FormulaRun, FoundFormula, load_formula
from gaapp.api.network import NetworkRun, TrainedNetwork, load_network
from gaapp.api.project import SUFFIX, Project, is_project, load_project
from gaapp.errors import InputError
from gaapp.storage.documents import document_kind
from gaapp.storage.networks import NETWORK_FORMATS, suffix_of
from gaapp.storage.sheets import write_csv

AnyRun = NetworkRun | FormulaRun

RUN_SUFFIXES = (SUFFIX, ".csv", *PICTURE_SUFFIXES)


def save_run(run: AnyRun, path: str | Path, overwrite: bool = False) -> list[str]:
    """Save part of a run.

    .gaapp holds the whole run, .csv its history, .png and .svg its plots, and any other suffix its result.
    A run that was opened from a project takes the rest of that project into a .gaapp file.
    Returns notes on what the format leaves out, if anything.
    """
    check_can_save(run, path)
    suffix = Path(path).suffix.lower()
    if suffix == SUFFIX:
        (run.project or Project()).with_run(run).save(path, overwrite)
    elif suffix == ".csv":
        write_csv(path, *run.history_table(), overwrite)
    elif suffix in PICTURE_SUFFIXES:
        generations = [snapshot.generations_bred for snapshot in run.progress.history.snapshots]
        charts = _network_charts(run) if isinstance(run, NetworkRun) else _formula_charts(run)
        save_charts(path, generations, charts, overwrite)
    else:
        return save_result(run.result(), path, overwrite)
    return []


def save_result(result: TrainedNetwork | FoundFormula, path: str | Path, overwrite: bool) -> list[str]:
    result.save(path, overwrite)
    return result.export_notes(suffix_of(path)) if isinstance(result, TrainedNetwork) else []


def load_result(path: str | Path) -> TrainedNetwork | FoundFormula:
    """Whichever of the two a .json, .nn or .gaapp file holds."""
    if is_project(path):
        return load_project(path).result()
    is_formula = Path(path).suffix.lower() == ".json" and document_kind(path) == "formula"
    return load_formula(path) if is_formula else load_network(path)


def check_can_save(run: AnyRun, path: str | Path) -> None:
    """Raise if the run cannot be saved there.

    One generation is enough to know whether a format can hold a run's networks.
    """
    suffix = Path(path).suffix.lower()
    is_network = isinstance(run, NetworkRun)
    suffixes = (*((form.suffix for form in NETWORK_FORMATS) if is_network else FORMULA_SUFFIXES), *RUN_SUFFIXES)
    if suffix not in suffixes:
        raise InputError("its suffix names no format", str(path), f"End it in one of {', '.join(suffixes)}")
    if not run.progress.generation and suffix != SUFFIX:
        raise InputError("there is nothing to save before the first generation", str(path))
    if isinstance(run, NetworkRun) and suffix not in RUN_SUFFIXES:
        run.result().check_export(suffix_of(path))


def _network_charts(run: NetworkRun) -> list[Chart]:
    snapshots = run.progress.history.snapshots
    fitness = {
        "mean": [snapshot.mean_fitness for snapshot in snapshots],
        "best": [snapshot.fittest_fitness for snapshot in snapshots],
    }
    outputs = {
        str(name): [snapshot.fittest_outputs[code] for snapshot in snapshots]
        for code, name in enumerate(run.dataset.classes)
    }
    scores = {"score": [snapshot.validation_score for snapshot in snapshots]}
    rows = "Cross-validated" if run.settings.is_cross_validated else "Validation"
    title = f"{rows} {'accuracy' if outputs else 'R²'}, and the generation kept"
    return [
        Chart("Mean fitness", fitness, logarithmic=True),
        *([Chart("Best organism's outputs", outputs)] if outputs else []),
        Chart(title, scores, marked_generation=snapshots[-1].kept.generation),
    ]


def _formula_charts(run: FormulaRun) -> list[Chart]:
    snapshots = run.progress.history.snapshots
    return [
        Chart("Error of the answer", {"error": [snapshot.best.error for snapshot in snapshots]}, logarithmic=True),
        Chart("Size of the answer", {"size": [snapshot.best.size for snapshot in snapshots]}),
    ]
