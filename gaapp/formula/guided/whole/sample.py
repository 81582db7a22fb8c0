"""The few pairs that whole formulas are looked for on. What is found is then judged on all."""

import numpy as np

from gaapp.evolution.streams import Purpose, stream
from gaapp.formula.guided.stages import Context
from gaapp.formula.pairs import Pairs

TABLE_ROWS = 24


def sampled(pairs: Pairs, count: int, seed: int) -> Pairs:
    """A third nearest to zero, where formulas have their exceptions, and the others from anywhere."""
    if len(pairs) <= count:
        return pairs
    by_distance = np.argsort(abs(pairs.inputs).max(axis=1), kind="stable")
    nearest, others = np.split(by_distance, [count // 3])
    drawn = stream(seed, Purpose.SETUP).choice(others, count - len(nearest), replace=False)
    return pairs[np.sort(np.r_[nearest, drawn])]


def exact_sample(context: Context) -> Pairs:
    """For linear algebra, which takes numbers of any size."""
    count = 2 * TABLE_ROWS + len(context.pairs.names)
    return context.cached("exact sample", lambda: sampled(context.pairs.distinct, count, context.settings.seed))


def kernel_sample(context: Context) -> Pairs:
    """For kernels. It is empty if no pair fits into int64."""
    return context.cached(
        "kernel sample", lambda: sampled(exact_sample(context).within_int64(), TABLE_ROWS, context.settings.seed)
    )


def may_recur(context: Context) -> bool:
    return context.settings.recurrences and context.pairs.is_sequence
