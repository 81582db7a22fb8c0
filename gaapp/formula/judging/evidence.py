"""Whether a fit is more than luck: it is if the outputs hold more bits than the choice of formula could have stored."""

import math
from dataclasses import replace

import numpy as np

from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.numbers import RELATIVE_TOLERANCE
from gaapp.formula.expression.operators import CHOICES, DIVIDE, REMAINDER
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.choices import branches_of, pieces_meet, worked_codes
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.judging.probes import probes
from gaapp.formula.judging.scores import degree_of, drops_a_remainder, is_overdetermined_polynomial, outcome
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import DIGIT_MARKUP, RECURRENCE_BITS, ROUNDING_BITS

FEWEST_PAIRS = 3  # for a match. So few get no benefit of the doubt: 1, 2, 4 has many rules.
DISTINCT_SHARE = 1 / DIGIT_MARKUP  # most formulas repeat others: those of b bits give some 2^(0.8 b) sets of outputs
SMOOTH_BITS = 3.0  # only about one in eight of those drops no remainder, while each further remainder makes many more
WORD_LUCK_BITS = 2.0  # for each word: there are many, and they take any shape
BRANCH_BITS = 4.0  # a branch may hold this much more than its own pairs do, since the others vouch for the choice
PLAIN_BITS = 25.0  # every search meets formulas this short at once, however long it then goes on
QUICK_SEARCH = 10_000  # formulas. Each doubling of a search past this doubles its chances of a lucky fit.
PATTERN_BITS = 8.0  # for choosing a polynomial's degree or a period, after which the first pairs fix all else
OUTLIER_CHOICE_BITS = 2.0  # for the freedom to choose which pair to miss

_FEWEST_PERIODS = 3
_PERIOD_CHECKS = 120
_LARGEST_START = 10**6
_ENOUGH_PAIRS = 1000  # to rule out luck


def is_beyond_luck(formula: Formula, pairs: Pairs, tried: int = 0) -> bool:
    """Whether the pairs prove a formula that fits them all. A recurrence must give more terms than it is given."""
    has_enough = len(pairs.distinct) - len(formula.starts) >= max(FEWEST_PAIRS, len(formula.starts) + 1)
    return has_enough and spare_bits(formula, pairs, tried) >= 0 and not _has_a_doubtful_branch(formula, pairs)


def spare_bits(formula: Formula, pairs: Pairs, tried: int = 0) -> float:
    """The bits in the outputs beyond those that luck explains, after `tried` formulas. Start values prove nothing."""
    pairs = _enough_of(pairs, formula)
    evidence = _output_bits(pairs[len(formula.starts) :])
    if _leans_on_rounding(formula, pairs):
        evidence = min(evidence, _smooth_bits(pairs, len(formula.starts)))
    spare = evidence - luck_bits(formula, pairs, tried)
    if _has_plain_tests(formula):
        spare = max(spare, _spare_in_branches(formula, pairs))
    deciding = _deciding_pairs(formula, pairs)
    return spare if deciding is None else max(spare, _output_bits(pairs[deciding:]) - PATTERN_BITS)


def luck_bits(formula: Formula, pairs: Pairs, tried: int) -> float:
    """The bits of outputs that a formula like this one can hit by luck, as the best of `tried` formulas."""
    bits = formula_bits(replace(formula, starts=())) + RECURRENCE_BITS / 2 * bool(formula.order)
    searching = min(math.log2(1 + tried / QUICK_SEARCH), max(0.0, bits - PLAIN_BITS))
    divisions = sum(code in (DIVIDE, REMAINDER) for code in worked_codes(formula))
    roundings = divisions * drops_a_remainder(formula, pairs)
    choices = sum(code in CHOICES for code in formula.codes)
    smooth_branches = (1 + choices) * (len(pairs) > FEWEST_PAIRS and formula.words == choices)
    kind = ROUNDING_BITS * (roundings - 1) if roundings else -SMOOTH_BITS * smooth_branches
    return DISTINCT_SHARE * bits + searching + kind + WORD_LUCK_BITS * formula.words


def saved_bits(formula: Formula, pairs: Pairs) -> float:
    """The bits that it saves over a plain list of the outputs, or its spare bits if those are more.

    Where this is well above zero, a longer search seldom finds a truer formula, even if the verdict stays in doubt.
    """
    saved = _output_bits(_enough_of(pairs, formula)) - DISTINCT_SHARE * formula_bits(formula)
    return max(spare_bits(formula, pairs), saved if formula.is_whole and not formula.starts else -math.inf)


def bears_out_a_branch(branch: Formula, pairs: Pairs) -> bool:
    """Whether one branch of a choice fits enough pairs to be taken seriously. A lone one may be an outlier."""
    if len(pairs) - len(branch.starts) < min(FEWEST_PAIRS, 1 + len(branch.codes)):
        return False
    is_polynomial = is_overdetermined_polynomial(branch, pairs, spare_pairs=1)
    return is_polynomial or _output_bits(pairs) + BRANCH_BITS >= DISTINCT_SHARE * formula_bits(branch)


def _has_a_doubtful_branch(formula: Formula, pairs: Pairs) -> bool:
    """Whether new inputs take a branch that may fit its own pairs by luck, however well the others are proved."""
    if formula.tree.code not in CHOICES or formula.starts or pieces_meet(formula):
        return False
    pairs = _enough_of(pairs, formula)
    in_use = set(answers(branches_of(formula)[1], probes(pairs), strict=False))
    own = (each for number, each in enumerate(_with_own_pairs(formula, pairs)) if number in in_use)
    return any(not len(some) or spare_bits(branch, some) < -BRANCH_BITS for branch, some in own)


def _with_own_pairs(choice: Formula, pairs: Pairs) -> list[tuple[Formula, Pairs]]:
    """Each branch, and the pairs that take it."""
    branches, chooser = branches_of(choice)
    taken = np.array(answers(chooser, pairs.exact_inputs, strict=False))
    return [(branch, pairs[taken == number]) for number, branch in enumerate(branches)]


def _has_plain_tests(formula: Formula) -> bool:
    """Whether it is a choice with tests no longer than x % 2 == 0, which leave luck little to choose from."""
    tests = (node.operands[:2] for node in formula.tree.postfix() if node.code in CHOICES)
    are_plain = all(len(left.postfix()) + len(right.postfix()) <= 4 for left, right in tests)
    return formula.tree.code in CHOICES and not formula.starts and are_plain


def _spare_in_branches(choice: Formula, pairs: Pairs) -> float:
    """The bits in the pairs that only confirm a choice between polynomials, less those of choosing it."""
    own = _with_own_pairs(choice, pairs)
    if not all(is_overdetermined_polynomial(branch, some, spare_pairs=1) for branch, some in own):
        return -math.inf
    return sum(_output_bits(some[int(degree_of(branch.tree)) + 1 :]) - PATTERN_BITS for branch, some in own)


def _enough_of(pairs: Pairs, formula: Formula) -> Pairs:
    distinct = pairs.distinct
    return distinct[:_ENOUGH_PAIRS] if formula.starts else distinct[:: 1 + len(distinct) // _ENOUGH_PAIRS]


def is_closer_than_luck(formula: Formula, differences: np.ndarray, pairs: Pairs, tried: int = 0) -> bool:
    """Whether it would have bits to spare if the outputs were only as precise as its own errors."""
    loosely = replace(pairs, tolerance=np.maximum(pairs.tolerance, 2 * differences.mean()))
    return spare_bits(formula, loosely, tried) >= 0


def _steps(pairs: Pairs) -> np.ndarray:
    """The distance from each output to the next that could have been given."""
    return np.maximum(2 * pairs.tolerance, np.finfo(float).tiny if pairs.whole_outputs is None else 1.0)


def _output_bits(pairs: Pairs) -> float:
    """The bits to list the outputs with no formula. Those that repeat or lie close together take few."""
    if not len(pairs):
        return 0.0
    step = _steps(pairs)
    values, first, counts = np.unique(pairs.outputs, return_index=True, return_counts=True)
    if len(values) == 1:
        return math.log2(abs(values[0]) / step[0] + 2) + 2 * (len(pairs) - 1)
    by_size = np.log2(abs(values) / step[first] + 2) + 0.5
    by_range = np.log2(values[-1] / 2 - values[0] / 2 + step[first] / 2) - np.log2(step[first]) + 3
    when_new = np.minimum(by_size, by_range)
    when_repeated = np.minimum(when_new, np.log2(len(pairs) / counts))
    return float(when_new.sum() + when_repeated @ (counts - 1))


def _leans_on_rounding(formula: Formula, pairs: Pairs) -> bool:
    """Whether it is a curve that hits only by rounding, as many can where the outputs are smooth."""
    if len(formula.names) > 1 or degree_of(formula.tree) < math.inf:
        return False
    if formula.is_whole:
        return drops_a_remainder(formula, pairs)
    return bool(np.any(outcome(formula, pairs).difference > RELATIVE_TOLERANCE * abs(pairs.outputs).max()))


@np.errstate(all="ignore")
def _smooth_bits(pairs: Pairs, given: int) -> float:
    """The bits to list the outputs after the first `given`, each by how far it is off the line through the last two."""
    pairs = pairs[pairs.inputs[:, 0].argsort()]
    gaps, rises = np.diff(pairs.inputs[:, 0]), np.diff(pairs.outputs)
    surprises = np.r_[pairs.outputs[:1], rises[:1], np.diff(rises / gaps) * gaps[1:]]
    return float(np.sum(np.log2(abs(surprises) / _steps(pairs) + 2)[given:] + 1))


def _deciding_pairs(formula: Formula, pairs: Pairs) -> int | None:
    """How many pairs fix a polynomial or a repeating formula, however it is spelled, if enough others bear it out."""
    if not formula.is_whole or len(formula.names) > 1 or not formula.fits():
        return None
    if is_overdetermined_polynomial(formula, pairs, FEWEST_PAIRS):
        return int(degree_of(formula.tree)) + 1
    first = int(pairs.exact_inputs.min())
    if not pairs.is_sequence or formula.starts or abs(first) > _LARGEST_START:
        return None
    lengths = range(1, min(len(pairs), _PERIOD_CHECKS) // _FEWEST_PERIODS + 1)
    periods = [each for each in lengths if np.array_equal(pairs.outputs[each:], pairs.outputs[:-each])]
    values = answers(formula, np.arange(first, first + _PERIOD_CHECKS)[:, None], strict=False) if periods else []
    return next((period for period in periods if values[period:] == values[:-period]), None)
