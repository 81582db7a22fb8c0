"""From a real formula to its account of measurements: the best fit, its law and its rivals."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import CONSTANT, POWER, Arithmetic, operator_codes
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.outliers import SetAside, set_aside
from gaapp.formula.judging.probes import probes
from gaapp.formula.judging.rivals import MOST_RIVALS, Rival
from gaapp.formula.judging.scores import Outcome, outcome
from gaapp.formula.measured.constants import Constant
from gaapp.formula.measured.fit import Fit, r_squared, with_digits, with_labels
from gaapp.formula.measured.laws import has_values, model_with_names, recognise
from gaapp.formula.measured.model import ParametricModel
from gaapp.formula.measured.noise import Measurements, fit_to_counts, noise_kinds
from gaapp.formula.measured.outliers import beyond_counting, outliers_of
from gaapp.formula.pairs import Pairs, default_names
from gaapp.formula.remainders import holds_in_real
from gaapp.formula.snapshot import Candidate
from gaapp.settings.formula import FormulaSettings

SAMPLE_ROWS = 2000
_AS_WELL = 4.0  # of the Bayesian information criterion: odds of 7 to 1 settle nothing
_TELLING = 3.0  # times the noise, for one new row to tell two curves apart
_LONGER = 6  # by which a law's usual form may exceed the size of the formula as it was found
_FEWEST_COUNTS = 8  # fewer whole pairs are more likely a puzzle
_SHARP = 1e-4  # the relative error within which an exact curve settles a constant
POOR_R2 = 0.5


class Account(NamedTuple):
    """All that is said of a formula as a fit to measurements."""

    fit: Fit
    outliers: np.ndarray  # among all rows


def is_for_measurements(
    formula: Formula, each_pair: Outcome, aside: SetAside, pairs: Pairs, model: ParametricModel | None
) -> bool:
    """Whether a formula is judged by how close it comes: it is a model, or no exact rule even with a few outliers."""
    if formula.is_whole or formula.starts or np.isnan(each_pair.residual).any():
        return False
    if model or each_pair.hit.all() or aside.fits_the_rest:
        return model is not None
    return bool(formula.labels) or (pairs.whole_outputs is None and each_pair.hit.mean() < 0.5 and not aside.change)


def for_counts(formula: Formula, pairs: Pairs) -> Formula:
    """A whole formula that only follows the trend of scattered counts, as a real one to fit. Any other as it is."""
    if not holds_in_real(formula) or len(pairs) < _FEWEST_COUNTS:
        return formula
    each_pair = outcome(formula, pairs)
    follows = (r_squared(pairs.outputs, pairs.outputs - each_pair.residual) or 0) > POOR_R2
    is_scattered = each_pair.hit.mean() < 0.5 and not set_aside(formula, each_pair, pairs).change
    return with_labels(formula.in_real(), keeps_simple=False) if follows and is_scattered else formula


def plain_fit(formula: Formula, pairs: Pairs, outliers: np.ndarray, was_found: bool) -> Fit | None:
    """The statistics of a formula as it stands, if it is smooth. Only one that `was_found` has constants."""
    has_a_law = not formula.is_whole and np.delete(outcome(formula, pairs).hit, outliers).all()
    if formula.is_whole and holds_in_real(formula):
        if was_found and not np.delete(outcome(formula, pairs).hit, outliers).all():
            return None  # its numbers are no fit, so they have no errors to give
        formula = formula.in_real()
    elif was_found and not formula.labels and not formula.is_whole:
        formula = with_labels(formula)
    data = Measurements.of(pairs)
    if formula.is_whole or formula.starts or not np.isfinite(data.residuals(formula)).all():
        return None
    fit = Fit.of(formula, data, pairs.headings, outliers, leaves_out=True)
    return _with_exact_law(fit) if has_a_law and not _is_a_puzzle(formula, pairs) else fit


def _is_a_puzzle(formula: Formula, pairs: Pairs) -> bool:
    """Whether it is plain arithmetic on a nameless whole input, as 1/2, 2/3, 3/4 is, and so no law of science."""
    has_functions = any(POWER < code < CONSTANT for code in formula.codes)
    return pairs.names == default_names(1) and pairs.whole_inputs is not None and not has_functions


def _with_exact_law(fit: Fit) -> Fit:
    """With the named model that its exact formula is, if any, and no errors on that model's terms."""
    inputs = fit.rows.inputs
    if not (known := recognise(fit.formula, inputs, is_exact=True)):
        return fit
    (named, usual), values = known, real_values(fit.formula, inputs)
    for name in usual.fitted:
        usual = zeroed if has_values(zeroed := usual.with_values({name: 0}), inputs, values) else usual
    own = Fit.of(usual, Measurements(inputs, values), fit.headings, np.empty(0, int), leaves_out=False)
    if any(each.error > _SHARP * abs(each.value) for each in own.constants if each.value):
        return fit  # it is only a limit of that model
    return fit.with_law(named, tuple(replace(each, error=0.0, reach=0.0) for each in own.constants))


def account_of(
    formula: Formula, pairs: Pairs, relative: bool, model: ParametricModel | None, settings: FormulaSettings
) -> Account:
    """The formula's best fit to all rows. A search's formula is put in its law's usual form, and a user's never."""
    data = Measurements.as_searched(pairs, relative)
    limits, only_fits = model.limits if model else None, settings.method == "fit"
    best = data.best_fit(formula, limits)
    outliers, leaves_out = outliers_of(best if only_fits else formula, data, numbers_in(best)), False
    if len(outliers) and not only_fits:  # the search may have set them aside
        without = data[np.delete(np.arange(len(data)), outliers)].best_fit(formula, limits)
        moves = [np.linalg.norm(data.residuals(each) - data.residuals(formula)) for each in (without, best)]
        best, leaves_out = (without, True) if moves[0] < moves[1] else (best, False)
    trusted = np.delete(np.arange(len(data)), outliers if leaves_out else [])
    is_free = settings.noise is None and not model and pairs.whole_outputs is not None
    if pairs.errors is None and (settings.noise == "counts" or (is_free and _are_counts(best, data[trusted]))):
        outliers = beyond_counting(best, data, outliers)
        leaves_out = leaves_out and len(outliers) > 0
        trusted = np.delete(np.arange(len(data)), outliers if leaves_out else [])
        best, data = fit_to_counts(best, data, trusted, limits)
    sample = data[trusted].sample(SAMPLE_ROWS)
    fit = Fit.of(with_digits(best, sample), data, pairs.headings, outliers, leaves_out)
    is_settled = all(each.error < math.inf for each in fit.constants)
    if is_settled and (known := recognise(best, sample.inputs)):
        named, usual = known
        as_usual = Fit.of(with_digits(usual, sample), data, pairs.headings, outliers, leaves_out)
        allowed = {*operator_codes(settings.operators, Arithmetic.REAL).tolist(), *best.codes}
        is_fine = all(code in allowed or code >= CONSTANT for code in usual.codes) and usual.size <= best.size + _LONGER
        fit = (as_usual if is_fine and not model else fit).with_law(named, as_usual.constants)
    return Account(_with_fixed(fit, model.fixed) if model and model.fixed else fit, outliers)


def _with_fixed(fit: Fit, fixed: Mapping[str, float]) -> Fit:
    """With the user's fixed constants too. A named model is still its law, though it has fewer to fit."""
    own = {each.name: each for each in fit.constants}
    own |= {name: Constant(name, value, 0.0, 0.0, fixed=True) for name, value in fixed.items()}
    fit = replace(fit, constants=tuple(own.values()))
    named = model_with_names({**fit.formula.fitted, **fixed}, fit.formula, fit.rows.inputs)
    return fit.with_law(named, tuple(own[name] for name in named.shape.fitted)) if named else fit


@np.errstate(all="ignore")
def measured_rivals(fit: Fit, candidates: Iterable[Candidate], pairs: Pairs) -> tuple[Rival, ...]:
    """Forms with no more constants that fit as well, each with the nearest input at which a new row would tell.

    Before them comes a named law with more that fits plainly better. A search asks more of a further constant than
    that, since it tries so many forms, but whoever knows the field may expect this one. Its input is where
    the two differ most, if no single row would tell.
    """
    rows, answer = fit.rows[np.delete(np.arange(len(fit.rows)), fit.outliers)], fit.formula
    if len(fit.used) > 2:  # among many inputs, no single row would settle it
        return ()

    def criterion(formula: Formula) -> float:
        error = float(np.sum(rows.residuals(formula) ** 2)) + 1e-300
        return len(rows) * math.log(error) + len(formula.fitted) * math.log(len(rows))

    bar = criterion(answer)
    formulas = [each.formula for each in candidates if each.formula.labels and not each.undefined]
    formulas = [each for each in formulas if _outline(each) != _outline(answer)]  # itself, before it was refitted
    formulas = sorted((each for each in formulas if criterion(each) < bar + _AS_WELL), key=criterion)
    better = (each for each in formulas if len(each.fitted) > len(answer.fitted) and criterion(each) < bar - _AS_WELL)
    fuller = next(([each] for each in better if answer.used and _is_a_named_trend(each, rows.inputs)), [])
    peers = [each for each in formulas if len(each.fitted) <= len(answer.fitted) and each.size <= 2 * answer.size]
    if not fuller + peers or not len(places := probes(pairs[:: 1 + len(pairs) // SAMPLE_ROWS])):
        return ()
    inputs = places.astype(float)
    known = [real_values(answer, inputs)]
    rivals: list[Rival] = []
    noise = fit.scatter * (abs(known[0]) if rows.relative else 1 if rows.errors is None else np.median(rows.errors))
    for formula in fuller + peers[: MOST_RIVALS + 1]:
        values = real_values(formula, inputs)
        gaps = np.nan_to_num(abs(values - np.array(known)) / noise).clip(max=_TELLING)
        if len(rivals) < MOST_RIVALS - 1 and (formula in fuller or gaps.max(axis=1).min() == _TELLING):
            at, law = int(gaps[0].argmax()), recognise(formula, rows.inputs)
            if not law and formula.size > answer.size:  # a longer formula with no name is no serious rival
                continue
            own, other = _told_apart(values[at], known[0][at])
            rivals.append(Rival(formula, tuple(places[at].tolist()), own, other, law[0].title if law else ""))
            known.append(values)
    return tuple(rivals)


def _told_apart(one: float, other: float) -> list[float]:
    """Both to four digits, or to as many more as it takes for them to differ."""
    roundings = ([float(f"{each:.{digits}g}") for each in (one, other)] for digits in range(4, 17))
    return next((both for both in roundings if both[0] != both[1]), [one, other])


def _outline(formula: Formula) -> list[tuple[int, float | None]]:
    """Its nodes, without the values of its fitted constants."""
    nodes = zip_longest(formula.codes, formula.constants, formula.labels)
    return [(code, None if label else value) for code, value, label in nodes]


def _is_a_named_trend(formula: Formula, inputs: np.ndarray) -> bool:
    """Whether it is a named law with no peak or wave, which have so many places to lie that one fits by luck."""
    known = recognise(formula, inputs)
    return known is not None and not known[0].shape.fitted.keys() & {"centre", "omega"}


def numbers_in(formula: Formula) -> int:
    """Its fitted constants or, in a guess, the numbers that someone else fitted."""
    return len(formula.fitted or with_labels(formula).fitted)


def _are_counts(formula: Formula, data: Measurements) -> bool:
    """Whether whole outputs scatter as counts do: by their square root, in its trend and in its size."""
    rows = data.sample(SAMPLE_ROWS)
    freedom = len(rows) - len(formula.fitted)
    if rows.outputs.min() < 0 or not formula.labels or freedom < _FEWEST_COUNTS:
        return False
    _, (counted_rows, misfit), _ = noise_kinds(formula, rows, np.arange(len(rows)))
    return not misfit and 0.5 < np.sum(counted_rows.residuals(counted_rows.best_fit(formula)) ** 2) / freedom < 2
