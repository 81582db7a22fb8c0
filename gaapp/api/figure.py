"""A formula and its rows as a figure for a paper: the equation, error bars, the 95% band and the residuals."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from gaapp.api.charts import make_logarithmic, new_figure, printable
from gaapp.errors import InputError
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.latex import formula_latex, name_latex
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.measured.effects import effect_of, replicate_means, residuals_of, spans_decades
from gaapp.formula.measured.fit import Fit
from gaapp.formula.measured.wording import r2_text

FIGURE_SUFFIXES = (".pdf", ".svg", ".png")
LOG_AXES = ("none", "x", "y", "xy")

_INCHES = 5.0  # across: it reads well at a journal's one column or two
_MOST_PANELS, _MOST_CONSTANTS = 6, 8
_LONGEST_LATEX = 600
_CURVE, _OUTLIER = "#006ba4", "#c85200"
_ROWS = {"fmt": "o", "color": "black", "markeredgewidth": 0.7, "elinewidth": 0.7}
_STYLE = {
    "axes.grid": False,
    "font.size": 9,
    "figure.dpi": 300,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "axes.formatter.limits": (-3, 6),
    "axes.formatter.useoffset": False,
}


def save_figure(
    path: str | Path, fit: Fit, output_name: str, r2: float | None, log: str | None = None, overwrite: bool = False
) -> None:
    """Save the figure of a fit. With several inputs it has predicted against given, and the effect of each."""
    check_figure(path, log)
    if not fit.rows:
        remedy = "Save the figure from the search's result, or from its project"
        raise InputError("a figure shows the rows, and a formula's file holds none", str(path), remedy)
    panels = 1 + min(len(fit.used), _MOST_PANELS - 1)
    inches = (_INCHES, 4.3) if len(fit.used) == 1 else (7.0, 1 + 2.3 * math.ceil(panels / 3))
    with new_figure(path, inches, overwrite, _STYLE) as figure:
        _add_equation(figure, fit, output_name)
        if len(fit.used) == 1:
            main, lower = figure.subplots(2, sharex=True, height_ratios=(3.5, 1))
            _draw_effect(main, fit, fit.used[0], log)
            _draw_residuals(lower, fit)
            main.label_outer()
            figure.align_ylabels()
            _place_legend(figure, main, fit, r2)
        else:
            first, *others = (figure.add_subplot(math.ceil(panels / 3), 3, 1 + place) for place in range(panels))
            _draw_agreement(first, fit)
            effects = sorted(fit.used, key=lambda column: -np.nan_to_num(np.ptp(effect_of(fit, column).values)))
            for panel, column in zip(others, effects, strict=False):
                _draw_effect(panel, fit, column, log)
            _add_legend(figure, fit, r2, loc="outside lower center", ncols=4)


def check_figure(path: str | Path, log: str | None = None) -> None:
    if Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError("a figure cannot be saved as this", str(path), f"End it in {', '.join(FIGURE_SUFFIXES)}")
    if log is not None and log not in LOG_AXES:
        raise InputError(f"{log!r} names no axes", "log", f"Choose {', '.join(LOG_AXES)}")


def _draw_effect(panel: Any, fit: Fit, column: int, log: str | None) -> None:
    effect = effect_of(fit, column)
    panel.fill_between(effect.along, effect.low, effect.high, color=_CURVE, alpha=0.2, linewidth=0)
    panel.plot(effect.along, effect.values, color=_CURVE, linewidth=1.3, zorder=3 if len(fit.rows) > 200 else 2)
    means = _means(fit)
    _draw_rows(panel, fit, effect.inputs, effect.outputs, fit.rows.errors, is_faint=means is not None)
    if means:
        panel.errorbar(*means, markersize=3.5, capsize=2, **_ROWS)
    panel.set(xlabel=printable(fit.headings[column]), ylabel=printable(fit.headings[-1]))
    for axis, values in (("x", effect.inputs), ("y", effect.outputs)):
        if not (spans_decades(values, is_input=axis == "x") if log is None else axis in log):
            continue
        if not (values > 0).any():
            raise InputError(f"the {axis} axis has no positive values", "log", "Leave that axis plain")
        make_logarithmic(panel, values, axis)
    if panel.get_yscale() == "linear":  # a wide band must not flatten the rows
        reach = 0 if fit.rows.errors is None else fit.rows.errors
        low, high = np.nanmin(effect.outputs - reach), np.nanmax(effect.outputs + reach)
        if low < high:
            panel.set_ylim(np.clip(panel.get_ylim(), low - 0.3 * (high - low), high + 0.3 * (high - low)))


def _means(fit: Fit) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    rows = fit.rows
    return replicate_means(rows.inputs[:, 0], rows.outputs) if rows.errors is None and len(fit.ranges) == 1 else None


def _draw_residuals(panel: Any, fit: Fit) -> None:
    across, residuals, x_label, y_label = residuals_of(fit)
    panel.axhline(0, color=_CURVE, linewidth=0.8)
    _draw_rows(panel, fit, across, residuals)
    panel.set(xlabel=printable(x_label), ylabel=y_label.replace(" / ", "\n/ "), ymargin=0.2)


def _draw_agreement(panel: Any, fit: Fit) -> None:
    given, output = fit.rows.outputs, printable(fit.headings[-1])
    panel.plot(*[[given.min(), given.max()]] * 2, color=_CURVE, linewidth=0.8)
    _draw_rows(panel, fit, given, real_values(fit.formula, fit.rows.inputs))
    panel.set(xlabel=f"given {output}", ylabel=f"predicted {output}")


def _draw_rows(
    panel: Any, fit: Fit, x: np.ndarray, y: np.ndarray, errors: np.ndarray | None = None, is_faint: bool = False
) -> None:
    is_bold, marked = len(x) <= 200 and not is_faint, list(fit.outliers)
    look = {"markersize": 3.5, "capsize": 2} if is_bold else {"markersize": 1.5 + (len(x) <= 200), "alpha": 0.35}
    panel.errorbar(x, y, errors, **look, **_ROWS)
    panel.plot(x[marked], y[marked], "o", color=_OUTLIER, markerfacecolor="none", markersize=7)


def _place_legend(figure: Any, panel: Any, fit: Fit, r2: float | None) -> None:
    """In the panel, or below it where it would cover the curve or a row."""
    legend = _add_legend(panel, fit, r2, loc="best")
    figure.draw_without_rendering()
    box = legend.get_window_extent()
    if any(box.count_contains(line.get_transform().transform(line.get_xydata())) for line in panel.lines):
        legend.remove()
        columns = 2 if box.width < 0.45 * figure.bbox.width else 1
        figure.set_figheight(figure.get_figheight() + box.height / figure.dpi / columns)
        _add_legend(figure, fit, r2, loc="outside lower center", ncols=columns)


def _add_legend(holder: Any, fit: Fit, r2: float | None, **place: Any) -> Any:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    constants = fit.terms if len(fit.constants) <= _MOST_CONSTANTS else ()
    lines = [printable(f"{each.name} = {each}") + " (fixed)" * each.fixed for each in constants]
    lines[len(fit.constants) :] = [line.replace("_", " ") for line in lines[len(fit.constants) :]]
    lines += ["(± standard error)"] * any(" ± " in line for line in lines)
    lines += [f"R² = {r2_text(r2)}"] * (r2 is not None)
    keys = {"mean ± SD": Line2D([], [], color="black", marker="o", markersize=3.5, ls="")} if _means(fit) else {}
    keys |= {"fit": Line2D([], [], color=_CURVE, linewidth=1.3)}
    keys |= {"95% confidence band": Patch(color=_CURVE, alpha=0.2, linewidth=0)} if fit.spread else {}  # type: ignore[dict-item]
    keys |= (
        {"outlier" + ", not fitted" * fit.leaves_out: Line2D([], [], color=_OUTLIER, marker="o", mfc="none", ls="")}
        if fit.outliers
        else {}
    )
    blanks = [Line2D([], [], linestyle="") for _ in lines]
    return holder.legend(
        [*keys.values(), *blanks], [*keys, *lines], frameon=False, fontsize=8, handlelength=1.4, **place
    )


def _add_equation(figure: Any, fit: Fit, output_name: str) -> None:
    """Typeset and shrunk to fit, or as plain text where its names are more than Matplotlib's mathematics can set."""
    symbolic = len(fit.constants) <= _MOST_CONSTANTS
    latex = f"{name_latex(output_name)} = {formula_latex(fit.formula, symbolic)}".replace(r"\frac", r"\dfrac")
    if len(latex) < _LONGEST_LATEX and latex.isascii() and not re.search(r"\\[#$%&{}]|\\backslash", latex):
        title = figure.suptitle(f"${latex}$", parse_math=True, fontsize=11)
        title.set_fontsize(11 * min(1, 0.95 * figure.bbox.width / title.get_window_extent().width))
    else:
        figure.suptitle(printable(f"{output_name} = {formula_text(fit.formula, symbolic)}"), wrap=True, fontsize=9)
