"""The order in which candidates are shown, so that the answer is never beaten in both size and error."""

from collections.abc import Sequence

import numpy as np

from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.numbers import RELATIVE_TOLERANCE, float_array
from gaapp.formula.judging.choices import changes_at_an_input
from gaapp.formula.judging.evidence import spare_bits
from gaapp.formula.judging.holes import first_hole
from gaapp.formula.judging.outliers import set_aside
from gaapp.formula.judging.probes import probes_between
from gaapp.formula.judging.scores import drops_a_remainder, outcome
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import MOST_OUTLIERS
from gaapp.formula.snapshot import Candidate


def unbeaten_first(cheapest_first: Sequence[Candidate], pairs: Pairs) -> list[Candidate]:
    """The candidates, led by the cheapest that no other beats.

    One that beats it only by way of a hole, at the expense of the small outputs or of a rule that most pairs obey, or
    as the same curve in longer numbers, is left out.
    """
    first, *others = _with_a_change_first(cheapest_first, pairs)
    while better := next((each for each in others if each.size < first.size and each.error < first.error), None):
        others.remove(better)
        gives_up_a_rule = first.hits >= (1 - MOST_OUTLIERS) * len(pairs) > better.hits
        is_sound = not (gives_up_a_rule or better.undefined or first_hole(better.formula, pairs))
        if (
            is_sound
            and _relative_error(better, pairs) < _relative_error(first, pairs)
            and not _is_same_curve(first, better, pairs)
        ):
            first, others = better, [first, *others]
    return [first, *others]


def _with_a_change_first(candidates: Sequence[Candidate], pairs: Pairs) -> Sequence[Candidate]:
    """A fit that may be luck yields to a plain formula that holds beyond luck up to a change of rule.

    One that has both rules in it already says as much.
    """
    if changes_at_an_input(candidates[0].formula) or spare_bits(candidates[0].formula, pairs) >= 0:
        return candidates
    for each in (each for each in candidates if each.hits >= (1 - MOST_OUTLIERS) * len(pairs)):
        aside = set_aside(each.formula, outcome(each.formula, pairs), pairs)
        if aside.change and aside.fits_the_rest and not drops_a_remainder(each.formula, pairs):
            return list(dict.fromkeys([each, *candidates]))
    return candidates


@np.errstate(all="ignore")
def _relative_error(candidate: Candidate, pairs: Pairs) -> float:
    """The mean miss as a share of its output. Where outputs reach zero, shares mean nothing and the miss stands in."""
    if pairs.outputs.min() <= 0 <= pairs.outputs.max():
        return candidate.error
    return float(np.nan_to_num(outcome(candidate.formula, pairs).difference / abs(pairs.outputs), nan=np.inf).mean())


def _is_same_curve(one: Candidate, other: Candidate, pairs: Pairs) -> bool:
    """Whether the two lie much closer to each other than to the outputs, as x / 3 and 0.3341*x may."""
    inputs = np.vstack([pairs.exact_inputs, probes_between(pairs)])
    both = zip(*(answers(each.formula, inputs, strict=False) for each in (one, other)), strict=True)
    own, others = float_array(np.array([values for values in both if None not in values], object)).reshape(-1, 2).T
    with np.errstate(all="ignore"):
        return (
            bool(np.mean(abs(own - others) <= one.error / 2 + RELATIVE_TOLERANCE * abs(own)) > 0.75)
            if len(own)
            else False
        )
