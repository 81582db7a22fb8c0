"""The few pairs that whole formulas are looked for on. What is found is then judged on all."""

import math

import numpy as np

from gaapp.evolution.streams import Purpose, stream
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.judging.scores import fits_all
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.stages import Context

BANK_ROWS = 24  # enough to rule out chance fits, and the largest bank still fits in 135 MB
_SLACK_BITS = 8  # a look-up goes on this far past the best formula, where its closest rivals lie


def sample_pairs(pairs: Pairs, count: int, seed: int) -> Pairs:
    """A third nearest to zero, where formulas have their exceptions, and the others from anywhere."""
    if len(pairs) <= count:
        return pairs
    distances = np.einsum("ri,ri->r", pairs.inputs, pairs.inputs)
    nearest = np.flatnonzero(distances <= np.partition(distances, count // 3)[count // 3])[: count // 3]
    drawn = stream(seed, Purpose.SETUP).choice(len(pairs), count, replace=False)
    return pairs[np.sort(np.r_[nearest, drawn[~np.isin(drawn, nearest)]][:count])]


def exact_sample(context: Context) -> Pairs:
    """The pairs for linear algebra, which takes numbers of any size."""
    count, seed = 2 * BANK_ROWS + len(context.pairs.names), context.settings.seed
    return context.cached(
        "exact sample", lambda: sample_pairs(sample_pairs(context.pairs, 50 * count, seed).distinct, count, seed)
    )


def kernel_sample(context: Context) -> Pairs:
    """The pairs for kernels: none if no pair fits into int64."""
    return context.cached(
        "kernel sample", lambda: sample_pairs(exact_sample(context).within_int64(), BANK_ROWS, context.settings.seed)
    )


def opening(context: Context) -> Pairs:
    """A sequence's first terms, for kernels. Other pairs have none."""
    start = context.pairs[:BANK_ROWS].within_int64()
    return start if context.pairs.is_sequence and start.is_sequence else start[:0]


def may_recur(context: Context) -> bool:
    return context.settings.recurrences and context.pairs.is_sequence


def bits_to_beat(context: Context) -> float:
    """The bits of the shortest exact formula so far that is no recurrence, with some room for its rivals."""

    def shortest() -> float:
        closed = sorted((each for each in context.found if not each.order), key=formula_bits)
        return next((formula_bits(each) for each in closed if fits_all(each, exact_sample(context))), math.inf)

    return context.cached(("bits to beat", context.found), shortest) + _SLACK_BITS
