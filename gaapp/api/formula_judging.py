"""Judging a formula on its pairs: as an exact rule, or as a fit to measurements."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gaapp.api.formula_result import FoundFormula
from gaapp.errors import InputError
from gaapp.formula.expression.printer import as_shown
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.explaining import explanation
from gaapp.formula.judging.outliers import set_aside
from gaapp.formula.judging.rivals import rivals_of
from gaapp.formula.judging.scores import candidate_of, outcome, score_formula
from gaapp.formula.judging.verdicts import is_no_rule, verdict_of
from gaapp.formula.measured.fit import r_squared, typical_error, with_labels
from gaapp.formula.measured.guess import fit_guess, in_users_terms
from gaapp.formula.measured.held_out import HeldOut
from gaapp.formula.measured.noise import check_noise
from gaapp.formula.measured.report import (
    account_of,
    for_counts,
    is_for_measurements,
    measured_rivals,
    plain_fit,
)
from gaapp.formula.measured.wording import account_in_words
from gaapp.formula.pairs import Pairs
from gaapp.formula.remainders import holds_in_real, with_remainders_kept
from gaapp.formula.search.arithmetics import arithmetics_for
from gaapp.formula.sequences import next_terms, sequence_name
from gaapp.formula.snapshot import Candidate
from gaapp.settings.formula import FormulaSettings

_TREND_R2 = 0.8  # a fit to whole measurements that explains this much is an answer, if not a rule


def judge_formula(
    formula: Formula,
    pairs: Pairs,
    settings: FormulaSettings,
    candidates: Iterable[Candidate] = (),
    tried: int = 0,
    relative: bool = False,
    test: HeldOut | None = None,
) -> FoundFormula:
    """Any formula, judged on all pairs. Its rivals are sought among `candidates`, the best of `tried` formulas."""
    places = np.arange(len(pairs))
    (pairs := pairs.with_gaps_for(formula)).check_gaps()
    if len(pairs.complete) < len(pairs):
        places, pairs = places[~pairs.filled], pairs.complete
    if tried and settings.method == "guided" and settings.arithmetic is None:
        formula = for_counts(formula, pairs)
    formula, model = in_users_terms(formula, settings, pairs)
    each_pair, candidates = outcome(formula, pairs), tuple(dict.fromkeys(candidates))
    aside, account, fit = set_aside(formula, each_pair, pairs), None, None
    if is_for_measurements(formula, each_pair, aside, pairs, model):
        formula = with_labels(formula) if tried and not formula.labels and not model else formula
        account = account_of(formula, pairs, relative, model, settings)
        formula, each_pair = account.fit.formula, outcome(account.fit.formula, pairs)
    best = candidate_of(formula, each_pair)
    plain = replace(best, formula=as_shown(formula))
    verdict = verdict_of(plain, pairs, () if model else candidates, 0 if model else tried)
    if account:
        fit, outliers, words = account.fit, account.outliers, account_in_words(account, pairs, model, test)
        rivals = () if settings.method == "fit" else measured_rivals(account.fit, candidates, pairs)
    else:
        fit, outliers = plain_fit(formula, pairs, aside.outliers, was_found=bool(tried)), aside.outliers
        words, rivals = (
            explanation(plain, verdict, each_pair, aside, pairs, tried),
            rivals_of(best, candidates, pairs),
        )
    values = pairs.outputs - each_pair.residual
    r2 = r_squared(pairs.outputs, values)
    is_a_trend = account is not None and (r2 or 0) > _TREND_R2
    no_rule = bool(tried) and not (model or is_a_trend) and is_no_rule(plain.formula, each_pair, aside, pairs, tried)
    return FoundFormula(
        formula,
        verdict,
        words,
        best.hits,
        len(pairs),
        best.error,
        pairs.output_name,
        rivals,
        candidates,
        settings,
        missed=tuple(places[~each_pair.hit].tolist()),
        outliers=tuple(places[outliers].tolist()),
        notes=pairs.remarks(settings.repeats or account is not None),
        preparation=pairs.preparation,
        holds_in_real=holds_in_real(formula),
        is_measured=account is not None,
        r2=r2,
        typical_error=typical_error(each_pair.residual),
        fit=fit,
        test=test,
        no_rule=no_rule,
        next_terms=() if no_rule else next_terms(formula, pairs),
        name=sequence_name(formula, pairs) if each_pair.hit.all() or aside.fits_the_rest else "",
    )


def judge_guess(text: str, pairs: Pairs, settings: FormulaSettings | None = None) -> FoundFormula:
    """The user's own formula, in the allowed arithmetic that suits it best. A fault's `column` is its position."""
    settings = settings or FormulaSettings()
    settings = settings.changed(guess=text) if text.strip() else settings
    check_noise(pairs, settings.noise)
    readings, faults = [], []
    for arithmetic in arithmetics_for(pairs, settings):
        try:
            readings.append(score_formula(fit_guess(settings, pairs, arithmetic), pairs))
        except InputError as fault:
            faults.append(fault)
    if not readings:
        raise max(faults, key=lambda fault: fault.column or 0)
    best = max(readings, key=lambda each: each.hits).formula
    return judge_formula(with_remainders_kept(best, pairs), pairs, settings, relative=settings.noise == "relative")
