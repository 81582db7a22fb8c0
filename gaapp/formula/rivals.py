"""Other simple formulas that fit every pair, each with an input that would tell it from the answer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gaapp.formula.evaluation import answers
from gaapp.formula.numbers import as_float
from gaapp.formula.pairs import Pairs
from gaapp.formula.printer import formula_text
from gaapp.formula.probing import loose_variants, probes
from gaapp.formula.snapshot import Candidate
from gaapp.formula.trees import Formula, Number
from gaapp.formula.verdicts import Verdict, formula_bits, verdict_of

MOST_RIVALS = 3

# A formula that is longer than the answer by more is no serious rival.
_EXTRA_BITS = {Verdict.MATCH: 8, Verdict.UNCONFIRMED: 16}


@dataclass(frozen=True)
class Rival:
    """At `inputs` the rival gives `value`, and the answer `other_value`."""

    formula: Formula
    inputs: tuple[Number, ...]
    value: Number
    other_value: Number

    @property
    def text(self) -> str:
        return formula_text(self.formula)


def rivals_of(best: Candidate, candidates: Iterable[Candidate], pairs: Pairs) -> tuple[Rival, ...]:
    """In the order of the candidates. Formulas that differ only in how they are written count as one."""
    if best.hits < len(pairs):
        return ()
    longest = formula_bits(best.formula) + _EXTRA_BITS[verdict_of(best, pairs)]
    fits = dict.fromkeys(each.formula for each in candidates if each.hits == len(pairs) and each != best)
    serious = [formula for formula in (*fits, *loose_variants(best.formula, pairs)) if formula_bits(formula) <= longest]
    if not serious:
        return ()
    inputs, precision = probes(pairs), _precision(pairs)
    known = [answers(best.formula, inputs, strict=False)]
    rivals = []
    for formula in serious:
        values = answers(formula, inputs, strict=False)
        places = [_first_difference(values, other, precision) for other in known]
        if None not in places and (at := places[0]) is not None:
            rivals.append(Rival(formula, tuple(inputs[at].tolist()), values[at], known[0][at]))
            known.append(values)
    return tuple(rivals[:MOST_RIVALS])


def _precision(pairs: Pairs) -> float:
    """The share by which two real answers must differ for a new pair to tell them apart."""
    nonzero = pairs.outputs != 0
    return 4 * float(np.median(pairs.tolerance[nonzero] / abs(pairs.outputs[nonzero]))) if nonzero.any() else 0.0


def _first_difference(values: list[Number | None], others: list[Number | None], precision: float) -> int | None:
    for place, (one, other) in enumerate(zip(values, others, strict=True)):
        if one is None or other is None or one == other:
            continue
        both_whole = isinstance(one, int) and isinstance(other, int)
        if both_whole or not math.isclose(as_float(one), as_float(other), rel_tol=precision):
            return place
    return None
