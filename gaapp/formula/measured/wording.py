"""The account of a fit in words: how close it comes, and what to beware of."""

import math
from collections.abc import Iterator

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.numbers import brief_text
from gaapp.formula.judging.holes import first_hole
from gaapp.formula.measured.fit import Fit, r_squared, typical_error
from gaapp.formula.measured.held_out import HeldOut, linear_values
from gaapp.formula.measured.model import ParametricModel
from gaapp.formula.measured.noise import Measurements, count_errors, noise_kinds
from gaapp.formula.measured.report import POOR_R2, Account, numbers_in
from gaapp.formula.pairs import Pairs
from gaapp.phrases import counted

_SURELY = 7.0  # of the log-likelihood: odds of 1000 to 1
_MOST_OUTLIERS_NAMED = 3


@np.errstate(over="ignore")
def account_in_words(account: Account, pairs: Pairs, model: ParametricModel | None, test: HeldOut | None) -> str:
    return " ".join(_sentences(account, pairs, model, test))


def r2_text(r2: float | None) -> str:
    """With two digits of what it lacks from 1, and three at least."""
    if r2 is None or r2 > 1 - 1e-12:
        return "undefined" if r2 is None else "1"
    return f"{r2:.{min(8, max(3, 1 - math.floor(math.log10(max(1 - r2, 1e-9)))))}f}" if r2 > -100 else f"{r2:.2g}"


def _sentences(account: Account, pairs: Pairs, model: ParametricModel | None, test: HeldOut | None) -> Iterator[str]:
    fit, outliers = account
    formula, leaves_out, are_counts = fit.formula, fit.leaves_out, fit.rows.are_counts
    data, values = Measurements.of(pairs, fit.rows.relative), real_values(formula, pairs.inputs)
    residuals = data.residuals(formula) / (count_errors(values) if are_counts else 1)
    r2 = r_squared(pairs.outputs, values)
    error = f"{brief_text(typical_error(pairs.outputs - values) or 0.0, 3)} {pairs.output_unit}".strip()
    fitted = np.delete(residuals, outliers) if leaves_out else residuals
    error += f", or {100 * np.sqrt(np.mean(fitted**2)):.2g}% of each output" * data.relative
    yield f"R² is {r2_text(r2)} on {counted(len(pairs), 'row')}, and the typical error {error}."
    if test:
        scores = f"{r2_text(test.r2)}, and a linear fit's {r2_text(test.linear_r2)}"
        yield f"On {counted(test.rows, 'row')} that the search never saw, its R² was {scores}."
    elif len(pairs.names) > 1 and not model and len(pairs) > 2 * len(pairs.names):
        yield f"A linear fit's R² is {r2_text(r_squared(pairs.outputs, linear_values(pairs, pairs.inputs)))}."
    if fit.freedom and (are_counts or data.errors is not None):
        yield f"Weighted {'as counts' if are_counts else 'by the error bars'}, its reduced χ² is {fit.scatter**2:.3g}."
    kept = r_squared(np.delete(pairs.outputs, outliers), np.delete(values, outliers)) if leaves_out else r2
    if len(outliers):
        places = "; ".join(pairs.place(pairs.pair(row)[0]) for row in outliers[:_MOST_OUTLIERS_NAMED])
        named = f" ({places})" * (len(outliers) <= _MOST_OUTLIERS_NAMED and len(pairs.names) < 3)
        yield f"The fit {'sets aside' if leaves_out else 'includes'} {counted(len(outliers), 'outlier')}{named}."
        if leaves_out:
            yield f"On the other rows, R² is {r2_text(kept)}."
    if model and pairs.output_name in formula.fitted:
        yield f"{pairs.output_name} is a constant here, though the output has the same name."
    yield from fit.cautions(model.bounds if model else {})
    is_exact = r2 is not None and r2 > 1 - 1e-12
    if (
        len(fit.used) == 1
        and not is_exact
        and _have_a_pattern(np.delete(residuals, outliers), np.delete(pairs.inputs[:, fit.used[0]], outliers))
    ):
        yield f"The residuals follow a pattern{', so the standard errors are too small' * bool(formula.labels)}."
    elif not is_exact and _scatter_grows(fit):
        noise = "relative" if pairs.whole_outputs is None else "counts or relative"
        yield f"The scatter grows with the output, so the standard errors are rough: set the noise to {noise}."
    if (kept or 0) < POOR_R2 and len(pairs.names) == 1 and np.ptp(pairs.outputs):
        yield "That is a poor fit: do not rely on it."
    elif not model and len(pairs) <= 2 * numbers_in(formula):
        yield "With so few rows, many formulas of its size fit as well. Add more."
    if hole := first_hole(formula, pairs):
        yield f"It has a hole or pole near {pairs.place(hole)}."


def _scatter_grows(fit: Fit) -> bool:
    """Whether a fit that took the noise to be constant is surely wrong in that."""
    rows = fit.rows
    if rows.relative or rows.errors is not None or not fit.constants or not fit.freedom:
        return False
    return noise_kinds(fit.formula, rows, np.delete(np.arange(len(rows)), fit.outliers))[0][1] > _SURELY


def _have_a_pattern(residuals: np.ndarray, along: np.ndarray) -> bool:
    """Whether neighbouring residuals are alike, by more than chance makes them once in a thousand."""
    ordered = residuals[np.argsort(along, kind="stable")] / (abs(residuals).max() or 1)
    if not (total := float(ordered @ ordered)):
        return False
    return float(ordered[1:] @ ordered[:-1]) / total > max(0.3, 3 / math.sqrt(len(ordered)))
