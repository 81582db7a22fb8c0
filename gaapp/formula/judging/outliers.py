"""The pairs that a formula sets aside: outliers, or a stretch where the rule changes."""

from typing import NamedTuple

import numpy as np

from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.cost import noise_misfit
from gaapp.formula.judging.evidence import OUTLIER_CHOICE_BITS, is_closer_than_luck, spare_bits
from gaapp.formula.judging.runs import Change, change_of_rule
from gaapp.formula.judging.sample import JUDGING_ROWS, Sample
from gaapp.formula.judging.scores import Outcome, drops_a_remainder
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import MOST_OUTLIERS

_SLIGHT = 3  # tolerances: a smaller miss is a matter of the last digit
_MOST_CHARGED = 300  # evidence is counted on a thousand pairs at most


class SetAside(NamedTuple):
    """The pairs that a formula sets aside. `fits_the_rest` is true where it reproduces all the others."""

    outliers: np.ndarray
    change: Change | None
    fits_the_rest: bool


def set_aside(formula: Formula, each_pair: Outcome, pairs: Pairs) -> SetAside:
    """The few pairs that the formula is taken not to speak for."""
    fits_the_rest = _misses_stand_out(formula, each_pair, pairs)
    if fits_the_rest:
        rows = np.flatnonzero(~each_pair.hit)
    elif formula.is_whole or each_pair.hit.all():
        rows = np.empty(0, int)
    else:
        rows = _beyond_the_noise(formula, each_pair, pairs)
    change = change_of_rule(pairs.inputs, rows, each_pair.residual)
    return SetAside(np.setdiff1d(rows, change.rows) if change else rows, change, fits_the_rest)


def _misses_stand_out(formula: Formula, each_pair: Outcome, pairs: Pairs) -> bool:
    """Whether it misses few pairs, some of them clearly, and hits too many others for luck."""
    hit, misses = each_pair.hit, int((~each_pair.hit).sum())
    if not 0 < misses <= MOST_OUTLIERS * len(pairs):
        return False
    slight = 1 if drops_a_remainder(formula, pairs) else _SLIGHT * pairs.tolerance[~hit]
    if np.all(each_pair.difference[~hit] <= slight):
        return False
    return spare_bits(formula, pairs[hit]) >= min(misses, _MOST_CHARGED) * OUTLIER_CHOICE_BITS


def _beyond_the_noise(formula: Formula, each_pair: Outcome, pairs: Pairs) -> np.ndarray:
    """The rows that the fit leaves out, if it has earned that on the others. A long table is taken in parts."""
    parts = -(-len(pairs) // JUDGING_ROWS)
    values, trusted = pairs.outputs - each_pair.residual, np.empty(len(pairs), bool)
    for part in (slice(start, None, parts) for start in range(parts)):
        trusted[part] = noise_misfit(Sample.of(pairs[part], JUDGING_ROWS), values[part]).trusted
    if pairs.whole_outputs is not None:
        trusted |= each_pair.difference < 0.5
    has_earned = not trusted.all() and is_closer_than_luck(formula, each_pair.difference[trusted], pairs[trusted])
    return np.flatnonzero(~trusted & has_earned)
