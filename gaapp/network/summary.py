"""A network's score in a few sentences, for the window's headline and the command line's last line."""

from gaapp.data.dataset import Label
from gaapp.network.class_figures import Figures
from gaapp.network.number_figures import NumberFigures
from gaapp.network.report import AnyFigures, Report
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.phrases import counted, shortened

_LOPSIDED = 0.7  # with a larger share of the rows in one class, accuracy alone misleads


def summarise_test(report: Report, unit: str = "") -> str:
    """The test score with its interval, what guessing and a linear model get, and any reason to doubt it.

    Empty with no test rows.
    """
    if (test := report.test) is None:
        return ""
    sentences = [summarise(test, report.classes, unit, "test row", test.has_intervals)]
    name = "accuracy" if isinstance(test, Figures) and not _is_lopsided(test) else test.SCORE
    lowest = (test.interval(name) or (0, 1))[0]
    if (
        isinstance(test, Figures)
        and name == "accuracy"
        and report.beats_chance
        and lowest <= test.largest_class_accuracy
    ):
        name = test.SCORE  # on which the verdict then rests
        sentences.append(_balanced(test, with_interval=True))
    if report.linear and (score := getattr(report.linear, name)) is not None:
        sentences.append(
            f"A linear model gets {f'{score:.1%}' if report.classes else f'R² {report.linear.spelled(name)}'}."
        )
    return " ".join([*sentences, *_doubts(report, test)])


def _doubts(report: Report, test: AnyFigures) -> list[str]:
    if report.classes and not test.has_intervals:
        return ["Its report does not say whether these rows were independent."]
    if report.leaks:
        return ["This is no fair test: it learned from rows that are related to these."]
    if report.beats_chance:
        return []
    if test.is_well_above_chance:
        return ["With so few independent test rows, that could be luck."]
    return ["The network is not clearly better than guessing."]


def summarise_progress(snapshot: NetworkSnapshot) -> str:
    """The best validation score so far, or nothing where there is none."""
    figures = snapshot.kept.figures
    if (accuracy := figures.get("accuracy")) is not None:
        return f"{accuracy:.1%}"
    return "" if (r2 := figures.get("r2")) is None else f"R² {r2:z.3f}"


def summarise(figures: AnyFigures, classes: tuple[Label, ...], unit: str, row: str, with_interval: bool = False) -> str:
    """The score beside guessing; or, of lopsided classes, how many of the rarest were found and at what price."""
    if isinstance(figures, NumberFigures):
        interval = f" (95% interval {figures.spelled_interval()})" if with_interval and figures.interval() else ""
        r2, error, guess = map(figures.spelled, ("r2", "mae", "guessing_mae"))
        error, guess = (f"{figure} {unit}".strip() for figure in (error, guess))
        return (
            f"R² is {r2} on {counted(figures.rows, row)}{interval}. "
            f"It is off by {error} on average, and always guessing the mean by {guess}."
        )
    if not _is_lopsided(figures):
        return (
            f"{int(figures.confusion.trace()):,} of {counted(figures.rows, row)} right: "
            f"{_score(figures, 'accuracy', with_interval)}. "
            f"Always guessing the largest class gets {figures.largest_class_accuracy:.1%}."
        )
    size, rarest = min((int(size), code) for code, size in enumerate(figures.class_sizes) if size)
    found, calls = int(figures.confusion[rarest, rarest]), int(figures.confusion[:, rarest].sum())
    return (
        f"It found {found:,} of {counted(size, row)} of '{shortened(str(classes[rarest]))}', "
        f"at {counted(calls - found, 'false alarm')} among the other {figures.rows - size:,}. "
        f"{_balanced(figures, with_interval)}"
    )


def _is_lopsided(figures: Figures) -> bool:
    return figures.largest_class_accuracy > _LOPSIDED and figures.balanced_accuracy is not None


def _balanced(figures: Figures, with_interval: bool) -> str:
    score = _score(figures, "balanced_accuracy", with_interval)
    return f"With every class counting the same, it gets {score}, and guessing {figures.chance:.1%}."


def _score(figures: Figures, name: str, with_interval: bool) -> str:
    interval = f" (95% interval {figures.spelled_interval(name)})" if with_interval else ""
    return f"{getattr(figures, name):.1%}{interval}"
