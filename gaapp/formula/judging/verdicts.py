"""The verdict on a formula: a match only if neither luck nor a rival explains the pairs as well."""

from collections.abc import Iterable
from enum import StrEnum

from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.approximants import is_approximant
from gaapp.formula.judging.evidence import FEWEST_PAIRS, is_beyond_luck, is_closer_than_luck, saved_bits, spare_bits
from gaapp.formula.judging.outliers import SetAside
from gaapp.formula.judging.rivals import is_contested
from gaapp.formula.judging.scores import Outcome, drops_a_remainder
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import Candidate

_MOST_PUZZLE_PAIRS = 60  # more were not typed, and then a rough formula is worth having
_CLOSE = 0.2  # a mean error, as a share of the outputs' spread
_HOPELESS_BITS = 20  # an exact formula that luck explains with this much to spare only stores the outputs


class Verdict(StrEnum):
    MATCH = "match"
    UNCONFIRMED = "unconfirmed"
    APPROXIMATE = "approximate"


def is_no_rule(formula: Formula, each_pair: Outcome, aside: SetAside, pairs: Pairs, tried: int) -> bool:
    """Whether the best formula for a few whole pairs is not worth showing, since luck does as well."""
    if not pairs.is_whole or not FEWEST_PAIRS < len(pairs) <= _MOST_PUZZLE_PAIRS or aside.fits_the_rest:
        return False
    if 3 * len(formula.starts) > 2 * len(pairs):  # most terms are only its start values
        return True
    if each_pair.hit.all():
        return saved_bits(formula, pairs) < 0 and spare_bits(formula, pairs) < -_HOPELESS_BITS
    if (each_pair.difference < 0.5).all():
        return False
    if formula.words or formula.starts or drops_a_remainder(formula, pairs):  # these are exact or nothing
        return True
    is_close = each_pair.difference.mean() < _CLOSE * pairs.outputs.std()
    return not (is_close and is_closer_than_luck(formula, each_pair.difference, pairs, tried))


def verdict_of(best: Candidate, pairs: Pairs, candidates: Iterable[Candidate] = (), tried: int = 0) -> Verdict:
    """The verdict on the best of `tried` formulas, whose rivals are sought among `candidates`."""
    if best.hits < len(pairs):
        return Verdict.APPROXIMATE
    is_match = is_beyond_luck(best.formula, pairs, tried) and not is_contested(best, candidates, pairs)
    return Verdict.MATCH if is_match and not is_approximant(best.formula, pairs) else Verdict.UNCONFIRMED
