"""The front of size against error: the islands' best forms, fitted in full and judged on the same rows."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.expression.forms import Form, key_of
from gaapp.formula.expression.operators import OPERATORS, Arithmetic
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.cost import form_bits, independent_rows, outlier_bits
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.least_squares import jacobian
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.forms.behaviour import Probes
from gaapp.formula.search.forms.flat import Flat, FlatFormula
from gaapp.formula.search.forms.rows import Rows, Score, units_of
from gaapp.formula.search.forms.state import Finalist, Member
from gaapp.formula.search.forms.writing import anchored, written
from gaapp.formula.snapshot import LEADERS, Candidate

_JUDGING_ROWS = 2000  # with more than this, they are held out from the islands
_BLOCK_ROWS = 50_000
_PROBES = 48  # for a child, and ten times as many for a finalist
SCATTER = 0.03  # a table of which more variance than this is left is no law, and is judged by ordinary least squares


class FormFit(NamedTuple):
    """A form fitted under one kind of noise."""

    flat: Flat
    score: Score
    correlation: float
    has_outliers: bool


class Judge:
    """Fits the islands' best forms in full, and keeps the front."""

    def __init__(self, pairs: Pairs, allowed: Collection[int], noise: str | None, seed: int) -> None:
        self._pairs, self._allowed, self.units = pairs, allowed, units_of(pairs)
        self.all_rows = Rows.of(pairs, self.units)
        order = self._order = np.random.default_rng(seed).permutation(len(pairs))
        is_long = len(pairs) > _JUDGING_ROWS
        held_out = min(len(pairs) // 2, _JUDGING_ROWS)
        self.rows = self.all_rows[order[:held_out]] if is_long else self.all_rows
        self.breeding_rows = order[held_out:] if is_long else order
        self.probes, self._fine_probes = Probes(self.rows, _PROBES), Probes(self.rows, 10 * _PROBES)
        is_told = noise in ("constant", "relative") or pairs.errors is not None
        self.noises = [noise == "relative" and pairs.errors is None] if is_told else [False, True]
        self._rows = [replace(self.rows, is_relative=each) for each in self.noises]
        self._some_pairs = pairs[order[:held_out]] if is_long else pairs
        self._on_all = lru_cache(64)(partial(self._candidate, pairs=pairs))
        self._in_full = lru_cache(4)(self._candidate_in_full)

    def updated(self, front: Sequence[Finalist], new: Iterable[Finalist]) -> tuple[tuple[Finalist, ...], float]:
        """The cheapest few and the best for each count of constants, answer first; and how many rows now count.

        A form with a spike is no rival worth showing, so it stays only as the answer.
        """
        everything, most = [*front, *new], independent_rows(len(self.rows), 0.0)
        best = min(everything, key=lambda each: each.score.bits(most))
        independent = independent_rows(len(self.rows), best.correlation)
        kept: list[Finalist] = []
        seen: set[object] = set()
        for each in sorted(everything, key=lambda each: each.score.bits(independent)):
            constants, spread = each.score.constants, each.score.spread
            marks = {(key_of(each.member.form), constants), (round(spread, 5), constants)}
            is_beaten = any(other.score.constants <= constants and other.score.spread <= spread for other in kept)
            if not marks & seen and (len(kept) < LEADERS or not is_beaten) and not (kept and each.has_spike):
                seen |= marks
                kept.append(each)
        return tuple(kept), independent

    def finalist(self, member: Member, independent: float) -> Finalist | None:
        """With its form fitted in full. None if it has no value, or cannot be written."""
        if not (fit := self._best_fit(lambda: Flat(member.form), independent)):
            return None
        form = fit.flat.fitted()
        if not (formula := self.formula(form)):
            return None
        bits, has_spike = self._fine_probes.behaviour(fit.flat)
        score = replace(fit.score, other_bits=form_bits(form, len(self.rows.columns)) + bits)
        candidate = self._candidate(formula, score, self._some_pairs)
        error = np.mean(abs(fit.flat.trace(self.rows.columns)[-1] - self.rows.targets))
        is_same = math.isclose(
            candidate.error / self.units[-1], error, rel_tol=1e-3, abs_tol=1e-9 * abs(self.rows.targets).max()
        )
        is_sound = is_same and not candidate.undefined and score.other_bits < math.inf
        return Finalist(replace(member, form=form), candidate, score, *fit[2:], has_spike) if is_sound else None

    def as_given(self, formula: Formula, member: Member, bits: float, independent: float) -> Finalist | None:
        """A formula of this many bits, with its named constants fitted in full."""
        if not (fit := self._best_fit(lambda: FlatFormula(formula, self.units), independent)):
            return None
        assert isinstance(fit.flat, FlatFormula)
        candidate = self._candidate(fit.flat.formula(), fit.score, self._some_pairs)
        return Finalist(member, candidate, replace(fit.score, other_bits=bits), *fit[2:], is_as_given=True)

    def shown(self, front: Sequence[Finalist]) -> list[Candidate]:
        """Their candidates on all the pairs, all of which have a say in the answer's constants."""
        if self.rows is self.all_rows:
            return [each.candidate for each in front]
        best = self._in_full(front[0].candidate.formula, front[0].score, front[0].has_outliers)
        return [best, *(self._on_all(each.candidate.formula, each.score) for each in front[1:])]

    @np.errstate(all="ignore")
    def portrait(self, form: Form) -> tuple[Formula, float]:
        """Any form's formula, and its mean absolute error."""
        error = np.nanmean(abs(Flat(form).trace(self.rows.columns)[-1] - self.rows.targets)) * self.units[-1]
        formula = Formula.of(written(form, self.units, self._allowed), Arithmetic.REAL, self._pairs.names)
        return replace(formula, constants=tuple(np.nan_to_num(formula.constants).tolist())), float(error)

    def formula(self, form: Form) -> Formula | None:
        """The form's formula as it is shown, if the allowed operators and floats can write it."""
        tree = written(anchored(form, self.rows.lowest), self.units, self._allowed)
        formula = Formula.of(tree, Arithmetic.REAL, self._pairs.names)
        is_allowed = all(code in self._allowed or code not in OPERATORS for code in formula.codes)
        return formula if is_allowed and all(map(math.isfinite, formula.constants)) else None

    def _best_fit(self, make: Callable[[], Flat], independent: float) -> FormFit | None:
        """Under the kind of noise that suits it best, with or without the rows that lie far out."""
        fits = []
        for rows in self._rows:
            values = _fit(flat := make(), rows)
            if not np.isfinite(values).all():
                continue
            fits.append(self._judged(flat, rows, values))
            if self.is_scattered(fits[-1].score):
                if fits[-1].score.unexplained > 3 * SCATTER or len(fits) > 1:
                    fits = fits[:-1] or fits  # relative noise is for laws, and this is none
                    break
            elif (outliers := rows.outliers(values)).any():
                rest = rows.without(rows.outliers(_fit(flat := make(), rows.without(outliers))))
                fits.append(self._judged(flat, rest, _fit(flat, rest)))
        fits = [each for each in fits if each.score.bits(independent) < math.inf]
        return min(fits, key=lambda each: each.score.bits(independent), default=None)

    def is_scattered(self, score: Score) -> bool:
        """Whether the rows look like an ordinary table, which follows no law."""
        return self._is_table and score.unexplained > SCATTER

    @cached_property
    def _is_table(self) -> bool:
        return len(self.rows.columns) > 3

    def _judged(self, flat: Flat, rows: Rows, values: np.ndarray) -> FormFit:
        misses, outliers = rows.misses(values), int(np.sum(rows.certainty == 0))
        if self._is_table:
            misses = misses / (1 - _leverages(flat, rows))  # what each would be, had its row been left out
        score = rows.score(float(misses @ misses), int(flat.slots.max()) + 1, 0.0)
        score = replace(score, spread=score.spread + outliers * outlier_bits(len(rows), score.unexplained) / len(rows))
        return FormFit(flat, score, rows.correlation(misses), bool(outliers))

    @staticmethod
    def _candidate(formula: Formula, score: Score, pairs: Pairs) -> Candidate:
        return replace(score_formula(formula, pairs), relative=score.is_relative)

    def _candidate_in_full(self, formula: Formula, score: Score, has_outliers: bool) -> Candidate:
        """The candidate fitted to all rows in bounded memory, as the mean of its fits to large random blocks."""
        fits = []
        for block in np.array_split(self._order, math.ceil(len(self._order) / _BLOCK_ROWS)):
            flat, rows = FlatFormula(formula, self.units), replace(self.all_rows[block], is_relative=score.is_relative)
            _fit(flat, rows.without(rows.outliers(flat.trace(rows.columns)[-1])) if has_outliers else rows)
            fits.append(list(flat.formula().fitted.values()))
        return self._on_all(formula.with_values(dict(zip(formula.fitted, np.mean(fits, axis=0), strict=True))), score)


def _fit(flat: Flat, rows: Rows) -> np.ndarray:
    """The values of the best fit. That of logarithms takes a few rounds of reweighting."""
    targets, weights, before = rows.targets, rows.weights, math.inf
    for _ in range(6):
        flat.fit(rows.columns, targets, weights, 60, 1e-7)
        values = flat.trace(rows.columns)[-1]
        if not rows.is_relative or not abs((squares := np.sum(rows.misses(values) ** 2)) - before) > 1e-5 * squares:
            break
        (targets, weights), before = rows.linearised(values), squares
    return values


def _leverages(flat: Flat, rows: Rows) -> np.ndarray:
    slopes = jacobian(flat.codes, flat.constants, flat.slots, rows.columns)[1] * rows.weights
    slopes = np.nan_to_num(slopes / np.linalg.norm(slopes, axis=1, keepdims=True), posinf=0, neginf=0)
    return (
        (slopes * np.linalg.solve(slopes @ slopes.T + 1e-10 * np.eye(len(slopes)), slopes)).sum(axis=0).clip(0, 0.999)
    )
