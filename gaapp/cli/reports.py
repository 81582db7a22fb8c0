"""A network's figures in the terminal."""

from gaapp.api.network import NetworkRun
from gaapp.cli.terminal import ending, print_table, printable
from gaapp.data.dataset import Label
from gaapp.network.class_figures import Figures
from gaapp.network.report import AnyFigures, figures_table
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.network.summary import summarise_progress, summarise_test
from gaapp.phrases import counted, spelled_layers

_WIDEST_CONFUSION = 12  # classes; --json has the matrix at any size


def progress_words(snapshot: NetworkSnapshot) -> str:
    kept = summarise_progress(snapshot)
    return f"mean fitness {snapshot.mean_fitness:.4g}" + (kept and f"  validation {kept}")


def print_run_report(run: NetworkRun) -> None:
    network = run.result()
    report = network.report
    assert report
    print(ending(run.progress))
    kept = f"the {spelled_layers(network.layers)} network of generation {network.generation:,}"
    print(f"Kept {kept}, which has {counted(network.size, 'weight')}.\n")
    print_figures(report.parts, report.classes, run.dataset.positive, report.linear)
    print()
    for note in (report.split, *report.notes):
        print(printable(note))
    if report.test:
        print(printable(summarise_test(report, network.model.unit)))


def print_figures(
    parts: dict[str, AnyFigures], classes: tuple[Label, ...], positive: int | None, linear: AnyFigures | None = None
) -> None:
    print_table(figures_table(parts, classes, linear))
    if positive is not None:
        print(f"The positive class is {classes[positive]!r}.")
    for title, figures in parts.items():
        if not isinstance(figures, Figures) or len(classes) > _WIDEST_CONFUSION:
            continue
        print()
        rows = ([f"  truly {name}", *counts] for name, counts in zip(classes, figures.confusion.tolist(), strict=True))
        print_table([[f"{title}, predicted as", *classes], *rows])
