"""The price list of formulas, in bits: every constant of their cost with its reason. `judging.cost` adds them up.

A price is a prior: what people write, or nature shows, half as often costs one bit more.
"""

import math
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression import forms
from gaapp.formula.expression.operators import (
    ABS,
    ADD,
    CONSTANT,
    COS,
    COSTS,
    DIVIDE,
    EARLIER,
    EXP,
    INPUT,
    LOG,
    MULTIPLY,
    POWER,
    SIN,
    SQRT,
    SUBTRACT,
    TANH,
)

# The formula
LEAF_BITS = 2.0  # to say that a node is an input, or a constant
OPERATOR_BITS = 2.5 + 0.6 * COSTS  # by code. The larger an operator's size, the more rarely people write it.
COEFFICIENT_BITS = LEAF_BITS + OPERATOR_BITS[MULTIPLY]  # for having one at all, whatever its digits
NESTING_BITS = 4.0  # for a bracket or a function in a real formula: 2*x + 10 is plainer than 2 * (x + 5)
DIGIT_MARKUP = 1.25  # over the bits that a whole number holds, so that it never pays to store outputs in constants
ZERO_BITS = 14.0  # the empty sum, which must not be cheaper than a typical output
RECURRENCE_BITS = 8.0  # people write a formula of x where there is one
ROUNDING_BITS = 7.0  # most rules that people think of drop no remainder
WORDS_BITS = 4.0  # for using any word, such as gcd, where + - * / % ^ might do
FURTHER_WORD_BITS = 8.0  # or a recurrence beside one: 1, 2, 4, 8, 16 is not divisor_count(x!)
COMMON_TEST_BITS = -12.0  # "if it is even" is one of a few common tests, and not any five nodes
THRESHOLD_BITS = -5.0  # "if it is below 6" is another: its number only picks one of the gaps between the inputs
STEP_BITS = 10.0  # ...unless the rule only steps up or down there: a step that is seen once more often recurs
SWITCH_BITS = 10.0  # for a rounded exponent, as in x^(x % 2): people would say "if"
PUZZLE_BITS = 16.0  # for a real formula to be rounded where inputs count up in ones, as measured ones seldom do
HOLE_BITS = 24.0  # more than the luckiest of millions of formulas gains, so only a real pole pays for itself
POLYNOMIAL_BITS = 16.0  # of one that fits with two pairs to spare: fewer than any formula that drops a remainder

# Its real numbers, beyond their digits or their fraction
PI_BITS = {0: 0.0, 1: 4.0, -1: 4.0, 2: 7.0, -2: 7.0, 3: 12.0, -3: 12.0}  # by the power of π
ROOT_BITS = 5.0  # for the square root of a fraction
DECIMAL_RECIPROCAL_BITS, DECIMAL_PI_BITS, DECIMAL_ROOT_BITS = 5, 6, 7  # 1/0.37, 0.37*π and sqrt(0.37) are rarer yet
UNIT_BITS = 8.0  # for degrees, and for logarithms to base 2 and 10
SIMPLE_BITS = 6.0  # up to here: 1, 2, 3, 4, their reciprocals and π
UNROUNDED_BITS = 43.5  # twelve digits: from here on, a number is as a fit left it, even if `snapped` cut it short

# Reading it. These only choose among the whole formulas that are one function, so they never change a ranking.
READ_POLYNOMIAL_BITS = -36  # a plain polynomial is shown unless it is much longer
READ_HORNER_BITS = 40  # ...and multiplied out, not nested
READ_RECURRENCE_BITS = 6  # it has to be run from its start
READ_ROUNDING_BITS = 6  # for dividing at all, and again for each factor that is rounded
READ_HIDDEN_ROUNDING_BITS = 2 * ROUNDING_BITS  # a choice is there to say outright what a dropped remainder would hide
READ_POWER_BITS = -5  # x^2 reads as easily as x*x
READ_DIVISIBILITY_BITS = -5  # "if it is even" says outright what a remainder elsewhere leaves to be worked out
READ_KNEE_BITS = 30  # 3*x + 2*min(x, 10) hides the two rates that a choice shows
READ_GCD_BITS = 10  # with 2, as a sly test for evenness
READ_DIVISORS_BITS = 20  # of a power of a number, as a sly sum: divisor_sum(2^x) is 2^(x + 1) - 1
READ_BACKWARD_BITS = 0.25  # for a number less something, as in 2 - x*(1 - x)

# Its misses, where it is meant to be exact
MOST_OUTLIERS = 0.34  # up to this share of the pairs, misses may be faults of the data and not of the formula
OUTLIER_BITS = 12.0  # typed pairs are seldom wrong. Each further slip is less of a surprise.
INEXACT_BITS = 28.0  # where the misses are the formula's fault: they are many, or show a change of rule
NO_VALUE_BITS = 70.0  # more than any miss within 64 bits
UNSAMPLED_MISS_BITS = 24.0  # a formula that is exact on a sample alone must rank below one that is exact on all

# Its errors, under noise that grows as |output| + offset * the typical output
NOISE_OFFSETS = np.array([1e-6, 0.02, 0.5, 1e6])  # from relative to absolute
GROWING_NOISE_BITS = 2.0  # with little to go on, noise is the same everywhere
MOST_NOISY_OUTLIERS = 0.1  # a share of the pairs. With more, a formula could give up on a whole stretch.
NOISY_OUTLIER_BITS = 4.0  # for each, beside its place and its output, so that plain noise seldom makes one
RESOLUTION = 0.3  # tolerances. Below this error, no formula is preferred to another.
EXACT_BITS = 14.0  # saved by a formula that has no errors to spell out

# A form for measurements is priced by its structure and its count of constants, never by their digits or units.
TERM_BITS, OFFSET_BITS = 4.5, 3.0  # for each term but the first, and for one that is a constant
INTERCEPT_BITS = 0.5  # for a constant beside a polynomial: no law is more common than a straight line
BASELINE_BITS = 0.0  # for one beside a Hill curve: a response to a dose starts from a baseline as often as from zero
INNER_TERM_BITS = 1.5  # for any of these, in an argument
LIKE_TERM_BITS = 1.5  # for all of a term that has the form of another, as a second decay or peak has
NEXT_POWER_BITS = 5.0  # for all of one that is the next power of a polynomial
INPUT_BITS = 1.0  # for each mention, beside saying which input
SHAPE_BITS = {  # the more sciences use a shape, the fewer
    forms.BRACKET: 0.5,
    **dict.fromkeys(("exponential", "S-curve", "peak"), 1.0),
    **dict.fromkeys(("rise", "surge"), 2.0),
    **dict.fromkeys(("logarithm", "wave", "broad peak", "knee", "Gompertz"), 4.0),
    **dict.fromkeys(("tanh", "arctangent", "valley", "sine"), 5.5),
    **dict.fromkeys(("cosine", "plateau", "arcsine", "corner"), 8.0),
}
MIXTURE_BITS = 3.0  # for each further family of shapes: two decays are likelier than a decay and a logarithm
NESTED_BITS = 12.0  # for a shape of a shape, and four times as many for a shape of that
NESTED_CURVE_BITS = 26.0  # in their place with one input, where so few laws nest that it is mostly mimicry
BENT_BITS = 3.0  # for a shape of anything but inputs as they are, or an unusual power of a shape
WARPED_BITS = 14.0  # for a peak, a step or a wave along anything but its one input as it is: these can mimic any curve
OVERLAP_BITS = 4.0  # for a product of two blocks of one input, unless it is a saturation
FITTED_POWER_BITS = -0.5  # a fitted exponent is known beforehand to be small, as other constants are not
FURTHER_POWER_BITS = 4.0  # for each but the first on or within one shape: with two, it can mimic most others
STEEP_POWER_BITS, STEEP = 3.0, 2.0  # for each doubling of a term's largest fitted exponent beyond this
ODD_POWER_BITS = 4.0  # for a fixed exponent such as 2.5 on or within a shape, where it is seldom more than a lucky fit
ORIGIN_BITS = 3.0  # for leaning on an input's zero, for each doubling of its distance from the rows beyond...
FAR = 3.0  # ...this many times their range. Years and wavelengths lie further.
PART_CYCLE_BITS = 12.0  # for a wave of which the rows show less than a cycle
UNSEEN_BITS = 12.0  # for a peak, a step or a knee that hardly any rows show
TURN_BITS = 5.0  # for turning back just beyond the rows
WILD_BITS = 12.0  # for a pole or no value just beyond them
POLE_BITS = 16.0  # for one between them
RELATIVE_NOISE_BITS = 5.5  # unless the rows plainly say otherwise, the fit is the ordinary least squares of other tools
NOISE_FLOOR = 30  # tolerances. Relative noise stops shrinking at outputs this small: rounding sees to that.
FORM_OUTLIER_BITS = 10.0  # for setting a row aside, beside its place and its output
PLAIN_NUMBER_BITS = 3.0  # for a constant that is absent or as simple as 2, as it can be only in a law's own units
OWN_UNITS_BITS = 8.0  # at least, for all of those: one constant is often near 1 by chance
FEWEST_INDEPENDENT, MOST_INDEPENDENT = 24, 600  # the rows that count, however alike or many their residuals are

# Estimates, by which searches order drafts that have no numbers yet. What they propose is priced as above.
DRAFT_TERM_BITS = 6.0  # what each further term of a sum must save, beside its own cost
DRAFT_NUMBER_BITS = 14.0  # what a fitted number is likely to cost once rounded
DRAFT_SCALED_BITS = 14.0  # a function and a constant of two digits
DRAFT_MULTIPLE_BITS = 8  # for each multiple that a word needs around it


class Production(NamedTuple):
    """A rule of the enumeration's grammar: an operator on one formula, and on a number if it needs two operands."""

    code: int
    cost: int
    left: float | None = None
    right: float | None = None
    only_after: tuple[int, ...] = ()


# The enumeration of real formulas goes by levels of half a bit. Products come early, since laws are full of them.
EXPONENT_HALF_BITS = {1: 1, -1: 2, 2: 4, -2: 5, 3: 7, -3: 8, 4: 9, -4: 11, 5: 11, -5: 13, 6: 13, 7: 15, 8: 16, 9: 17}
PAIR_HALF_BITS = {MULTIPLY: 1, ADD: 5, SUBTRACT: 5, DIVIDE: 6, POWER: 13}
PRODUCTIONS = (
    Production(ADD, 6, right=1),
    Production(SUBTRACT, 7, right=1),
    Production(SUBTRACT, 8, left=1),
    Production(ADD, 13, right=2),
    Production(SUBTRACT, 14, right=2),
    Production(MULTIPLY, 9, right=2),
    Production(DIVIDE, 10, right=2),
    Production(MULTIPLY, 12, right=math.pi),
    Production(POWER, 5, right=2, only_after=(ADD, SUBTRACT, SIN, COS, LOG, TANH)),
    Production(DIVIDE, 7, left=1, only_after=(ADD, SUBTRACT, SIN, COS, LOG, TANH, SQRT)),
    Production(DIVIDE, 1, left=1, only_after=(EXP,)),
    Production(SQRT, 8, only_after=(INPUT, ADD, SUBTRACT, MULTIPLY, DIVIDE, SIN, COS, LOG, TANH, ABS)),  # not of x^2
    *(Production(code, cost) for code, cost in {SIN: 8, COS: 8, EXP: 9, LOG: 9, TANH: 12, ABS: 13}.items()),
)
NESTING_HALF_BITS = 6  # one function inside another is rare
POLE_HALF_BITS = 5  # for dividing by an input that comes close to zero


def decimal_bits(size: float) -> float:
    """The bits of a positive number's digits, and of the place of its point."""
    mantissa, exponent = f"{size:.14e}".split("e")
    digits = len(mantissa.replace(".", "").rstrip("0"))
    return 4 + math.log2(10) * digits + math.log2(1 + abs(int(exponent) + 0.5) // 1)


def fraction_bits(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """The bits of fractions in their lowest terms. Few laws have a 3/11 in them, and hardly any a 2/41."""
    bits = 2 + 2 * np.log2(above * below)
    for limit, extra in ((6, 2), (9, 2), (12, 4)):
        bits += extra * ((np.minimum(above, below) > 1) & (np.maximum(above, below) > limit))
    return bits


# Kernels compile the rest too, so it takes only numbers and arrays.


def integer_bits(value: float) -> float:
    """The bits of a whole number. People write 1 and 2 most often, then up to a dozen, and after those round ones."""
    size, sign = abs(value), 1.5 * (value < 0)
    if size <= 2:
        return 1.2 + 1.1 * size + 3.5 * (value == 0) + sign
    rarity = 0 if size <= 12 else 2 if size % 4 == 0 or size % 5 == 0 else 4
    return 2 + DIGIT_MARKUP * math.log2(1 + size) + rarity + sign


def start_bits(value: float) -> float:
    """The bits of a recurrence's start value. Unlike a formula, a sequence often has a zero in it."""
    return 1 + integer_bits(value if value else 1.0)


def node_bits(code: int, value: float, input_count: int) -> float:
    """The bits of an operator, an input, an earlier output or a whole constant."""
    if code == CONSTANT:
        return LEAF_BITS + integer_bits(value)
    if code >= INPUT:
        return LEAF_BITS + math.log2(input_count)
    if code > EARLIER:
        return LEAF_BITS + 1 + math.log2(code - EARLIER)
    return OPERATOR_BITS[code]


def miss_bits(differences: np.ndarray, may_be_outliers: bool) -> float:
    """The bits to say which whole outputs are missed, and by how much. NaN is no value."""
    rows, misses, bits = len(differences), 0, 0.0
    for difference in differences:
        if difference != 0:
            misses += 1
            bits += 2 + math.log2(1 + abs(difference)) if abs(difference) < math.inf else NO_VALUE_BITS
    if not misses:
        return 0.0
    are_outliers = may_be_outliers and misses <= MOST_OUTLIERS * rows and rows > 4
    surprise = min(INEXACT_BITS, OUTLIER_BITS * math.log2(1 + misses)) if are_outliers else INEXACT_BITS
    return bits + misses * math.log2(1 + rows / misses) + surprise
