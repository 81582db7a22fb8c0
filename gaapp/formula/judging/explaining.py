"""A verdict in plain words: how well a formula holds, where it fails, and what to do next."""

from decimal import ROUND_CEILING, Context

import numpy as np

from gaapp.formula.expression.evaluation import answers, real_values
from gaapp.formula.expression.numbers import brief_text, significant_digits, tolerances
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.approximants import is_approximant
from gaapp.formula.judging.evidence import is_beyond_luck, is_closer_than_luck
from gaapp.formula.judging.holes import first_hole
from gaapp.formula.judging.outliers import SetAside
from gaapp.formula.judging.runs import Change
from gaapp.formula.judging.scores import Outcome
from gaapp.formula.judging.verdicts import Verdict
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import Candidate
from gaapp.phrases import counted

_MOST_MISSES_SPELLED = 3
_MOST_MISSES_NAMED = 20
_CLOSE = 0.1  # a mean error, as a share of the outputs' own spread
_POOR = 0.5
_MEASURED_DIGITS = 3  # inputs with fewer were more likely chosen than rounded
_MOST_PAIRS_TYPED = 1000


def explanation(
    candidate: Candidate, verdict: Verdict, each_pair: Outcome, aside: SetAside, pairs: Pairs, tried: int = 0
) -> str:
    """The reason for a verdict on the best of `tried` formulas, in a few sentences."""
    formula = candidate.formula
    everything = {1: "the one pair", 2: "both pairs"}.get(len(pairs), f"all {len(pairs):,} pairs")
    if verdict is Verdict.MATCH:
        sentences = [f"It reproduces {everything}, and is too small to have done so by luck."]
    elif verdict is Verdict.UNCONFIRMED and is_approximant(formula, pairs):
        sentences = [f"It reproduces {everything} to nine digits, but no further: it is an approximation, and no law."]
    elif verdict is Verdict.UNCONFIRMED:
        is_weak = not is_beyond_luck(formula, pairs, tried)
        others = "would many formulas of its size" if is_weak else "does a rival of like size"
        sentences = [f"It reproduces {everything}, but so {others}. Add more pairs."]
    else:
        sentences = _shortfall(candidate, each_pair, aside, pairs, tried)
    if not candidate.undefined and (hole := first_hole(formula, pairs)):
        sentences.append(f"It has a hole or pole {'at' if formula.is_whole else 'near'} {pairs.place(hole)}.")
    return " ".join(sentences)


def _shortfall(candidate: Candidate, each_pair: Outcome, aside: SetAside, pairs: Pairs, tried: int) -> list[str]:
    formula, difference = candidate.formula, each_pair.difference
    score = f"It reproduces {candidate.hits:,} of {counted(len(pairs), 'pair')}"
    error = [f"Its mean error is {candidate.error:.3g}."] if candidate.hits + candidate.undefined < len(pairs) else []
    is_rounding = not candidate.undefined and _inputs_were_rounded(formula, difference, pairs)
    change = [_change(aside.change, each_pair, pairs)] if aside.change else []
    misses, count = _misses(formula, aside.outliers, pairs), len(aside.outliers)
    if aside.fits_the_rest and not is_rounding:
        advice = "Check that pair." if count == 1 else f"Check those {count:,} pairs."
        return [
            f"{score}{'' if change else ', too many to be luck'}.",
            *change,
            *misses,
            *[advice] * bool(count),
            *error,
        ]
    if candidate.undefined:
        return [f"{score}.", f"It has no value for {counted(candidate.undefined, 'pair')}.", *error]
    left_out = [f"The fit sets aside {counted(count, 'pair')}, as too far off for noise.", *misses] if count else []
    left_out = [] if aside.fits_the_rest else change + left_out
    with np.errstate(over="ignore"):
        spread = abs(pairs.outputs - np.median(pairs.outputs)).mean()
    if candidate.error > _POOR * spread > 0:
        return [f"{score}.", *left_out, *error, "That is a poor fit: do not rely on it."]
    if not candidate.error < _CLOSE * spread or (change and not aside.fits_the_rest):
        return [f"{score}.", *left_out, *error]
    if pairs.whole_outputs is not None and np.all(difference < 0.5):
        score = "Rounded to whole numbers, it reproduces every pair"
    elif not formula.is_whole:
        score += " to the last digit" + (", and rounding in the inputs can explain the rest" if is_rounding else "")
    kept = np.delete(np.arange(len(pairs)), [] if aside.fits_the_rest else aside.outliers)
    closeness = _closeness(formula, difference[kept], pairs[kept], tried, "other " * (len(kept) < len(pairs)))
    return [*left_out, closeness, f"{score}.", *error]


def _change(change: Change, each_pair: Outcome, pairs: Pairs) -> str:
    first, last = (brief_text(pairs.pair(row)[0][change.column], 15) for row in change.rows[[0, -1]])
    residual = each_pair.residual[change.rows[0]]
    inputs = pairs.inputs[:, change.column]
    between = np.count_nonzero((inputs > inputs[change.rows[0]]) & (inputs < inputs[change.rows[-1]]))
    how = "at even steps" if between > len(change.rows) else "in a row"
    side = "has no value" if np.isnan(residual) else "is too low" if residual > 0 else "is too high"
    return (
        f"From {pairs.names[change.column]} = {first} to {last} it {side} at {len(change.rows):,} pairs {how}: "
        "the rule changes there, and this formula holds for the others only."
    )


def _misses(formula: Formula, rows: np.ndarray, pairs: Pairs) -> list[str]:
    """The first few in full, and the others by their inputs."""
    sentences = [_miss(formula, pairs, row) for row in rows[:_MOST_MISSES_SPELLED]]
    places = [pairs.place(pairs.pair(row)[0]) for row in rows[_MOST_MISSES_SPELLED:_MOST_MISSES_NAMED]]
    more = f"; and {len(rows) - _MOST_MISSES_NAMED:,} more" * (len(rows) > _MOST_MISSES_NAMED)
    return sentences + [f"It is also off at {'; '.join(places)}{more}."] * bool(places)


def _closeness(formula: Formula, difference: np.ndarray, pairs: Pairs, tried: int, other: str) -> str:
    is_short = is_closer_than_luck(formula, difference, pairs, tried)
    luck = "too close to be luck" if is_short else "but so are many formulas of its size"
    return f"It is within {_reach(difference, pairs)} of every {other}output, {luck}."


def _inputs_were_rounded(formula: Formula, difference: np.ndarray, pairs: Pairs) -> bool:
    """Whether inputs that round to those given would do away with every miss."""
    if pairs.whole_inputs is not None or len(pairs) > _MOST_PAIRS_TYPED:
        return False
    values, room = real_values(formula, pairs.inputs), pairs.tolerance.copy()
    for index, column in enumerate(pairs.inputs.T):
        if (column % 1).any() and np.median(significant_digits(column)) >= _MEASURED_DIGITS:
            moved = pairs.inputs.copy()
            moved[:, index] += tolerances(column)
            room += np.nan_to_num(abs(real_values(formula, moved) - values))
    return bool(np.all(difference <= room))


def _miss(formula: Formula, pairs: Pairs, row: int) -> str:
    inputs, output = pairs.pair(row)
    (value,) = answers(formula, pairs.exact_inputs[row : row + 1], strict=False)
    own = "has no value" if value is None else f"gives {brief_text(value)}, not {brief_text(output, 15)}"
    return f"At {pairs.place(inputs)} it {own}."


def _reach(difference: np.ndarray, pairs: Pairs) -> str:
    """The largest miss, rounded up: as a share of its output, unless outputs near zero make that meaningless."""
    rounded_up = Context(2, ROUND_CEILING).create_decimal
    with np.errstate(all="ignore"):
        share = np.max(difference / abs(pairs.outputs), where=difference > 0, initial=0)
    is_share = share < _CLOSE
    return brief_text(float(rounded_up(f"{100 * share if is_share else difference.max():.12g}"))) + "%" * bool(is_share)
