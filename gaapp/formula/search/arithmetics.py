"""Which arithmetics suit the pairs and the settings, and the rule that chooses between an answer in each."""

from gaapp.errors import InputError
from gaapp.formula.expression.operators import Arithmetic, operator_codes
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.cost import whole_description_length
from gaapp.formula.judging.evidence import spare_bits
from gaapp.formula.judging.scores import drops_a_remainder, outcome, rounds_to_outputs
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import MOST_OUTLIERS
from gaapp.formula.snapshot import Candidate
from gaapp.settings.formula import FormulaSettings


def arithmetics_for(pairs: Pairs, settings: FormulaSettings) -> tuple[Arithmetic, ...]:
    """Those that a search may use, in the order that it tries them. Raises where there is none."""
    classic = settings.method == "classic"
    if classic and (len(pairs.names) > 1 or not pairs.is_whole):
        cause = "the classic method takes one input and whole numbers only"
        raise InputError(cause, "method", "Choose the guided method", field="method")
    if settings.method == "fit":
        return (Arithmetic.REAL,)
    chosen = "whole" if classic else settings.arithmetic
    if chosen == "whole" and not pairs.is_whole:
        raise InputError("not all of the pairs are whole numbers", "arithmetic", "Choose real", field="arithmetic")
    if chosen == "whole" and not len(pairs.within_int64()):
        cause = "a search in whole arithmetic needs some pairs whose numbers have 18 digits or fewer"
        raise InputError(cause, remedy="Add such pairs, or use the guided method in real arithmetic")
    possible = [Arithmetic(chosen)] if chosen else list(Arithmetic) if pairs.is_whole else [Arithmetic.REAL]
    if not any(len(operator_codes(settings.operators, each)) for each in possible):
        cause = f"{possible[0]} arithmetic has none of these"
        raise InputError(cause, "operators", "Allow some of + - * / ^", field="operators")
    return tuple(possible)


def prefers_real(whole: Candidate, real: Candidate, pairs: Pairs, sample: Pairs) -> bool:
    """Whether the real answer is the better one. The shorter description wins, with two exceptions.

    An exact whole formula yields only if it may be a mimic and the real one fits too. One that misses most pairs has
    to come closer as well, since its remainders may just be following noise.
    """
    if fits(whole, pairs, sample) and not (fits(real, pairs, sample) and may_be_a_mimic(whole.formula, sample)):
        return False
    if misses_most(whole, pairs) and real.size > 1 and real.error < whole.error:
        return True
    bits = [whole_description_length(each.formula, outcome(each.formula, sample), sample) for each in (whole, real)]
    return bits[1] < bits[0]


def may_be_a_mimic(whole: Formula, pairs: Pairs) -> bool:
    """Whether a whole formula could follow a real law by its rounding, or by words that fit as luck might."""
    return drops_a_remainder(whole, pairs) or (whole.words > 0 and spare_bits(whole, pairs) < 0)


def fits(candidate: Candidate, pairs: Pairs, sample: Pairs) -> bool:
    """Whether it reproduces every pair, if only once it is rounded to whole outputs."""
    is_close = candidate.error <= 0.5 and rounds_to_outputs(candidate.formula, sample)
    return candidate.hits == len(pairs) or (is_close and not candidate.formula.is_whole)


def misses_most(candidate: Candidate, pairs: Pairs) -> bool:
    """Whether its misses are too many to be outliers."""
    return candidate.hits < (1 - MOST_OUTLIERS) * len(pairs)
