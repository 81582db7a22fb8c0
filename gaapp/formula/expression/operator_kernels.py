"""Each operator on single numbers, in both arithmetics, and its derivative, compiled.

No value is NO_VALUE in whole arithmetic and NaN in real, and it passes through every operator.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.operators import (
    ABS,
    ACOS,
    ADD,
    ASIN,
    ATAN,
    BINOMIAL,
    COS,
    COSH,
    DIGIT_COUNT,
    DIGIT_SUM,
    DIVIDE,
    DIVISOR_COUNT,
    EXP,
    FACTORIAL,
    GCD,
    ISQRT,
    JOIN,
    KERNEL_FACTORED,
    KERNEL_PRIMES,
    LCM,
    LOG,
    LOG10,
    MAX,
    MIN,
    MULTIPLY,
    NO_VALUE,
    POWER,
    PRIME,
    REVERSE,
    SIN,
    SINH,
    SQRT,
    SUBTRACT,
    TAN,
    TANH,
)
from gaapp.formula.expression.words import first_primes

_PRIMES = first_primes(KERNEL_PRIMES)


def _checked(instruction: str) -> Any:
    """An operation on two int64 that gives NO_VALUE when it overflows."""

    def typed(_context: Any, _left: Any, _right: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
            outcome = getattr(builder, instruction)(*operands)
            result, overflowed = builder.extract_value(outcome, 0), builder.extract_value(outcome, 1)
            return builder.select(overflowed, context.get_constant(types.int64, NO_VALUE), result)

        return types.int64(types.int64, types.int64), emit

    return intrinsic(typed)


_checked_sum = _checked("sadd_with_overflow")
_checked_product = _checked("smul_with_overflow")


@kernel
def _whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        return NO_VALUE
    if -1 <= base <= 1:
        return 1 if exponent == 0 else base if exponent & 1 else base * base
    result = 1
    for _ in range(exponent):
        result = _checked_product(result, base)
        if result == NO_VALUE:
            break
    return result


@kernel(forceinline=True)
def apply_whole(code: int, left: int, right: int) -> int:
    if left == NO_VALUE or right == NO_VALUE:
        return NO_VALUE
    if code == ADD:
        return _checked_sum(left, right)
    if code == SUBTRACT:
        return _checked_sum(left, -right)
    if code == MULTIPLY:
        return _checked_product(left, right)
    if code == POWER:
        return _whole_power(left, right)
    if right == 0:
        return NO_VALUE
    quotient = np.int64(np.uint64(abs(left)) // np.uint64(abs(right)))
    if (left < 0) != (right < 0):
        quotient = -quotient
    return quotient if code == DIVIDE else left - quotient * right  # type: ignore[return-value]


@kernel(forceinline=True)
def apply_whole_or_word(code: int, left: int, right: int) -> int:
    """Kernels that need no words take `apply_whole`, and compile sooner. A word of one operand gets it twice."""
    return apply_whole(code, left, right) if code <= POWER else _word(code, left, right)


@kernel(_nrt=False)
def _word(code: int, left: int, right: int) -> int:
    if left == NO_VALUE or right == NO_VALUE:
        return NO_VALUE
    if code in (MIN, MAX):
        return left if (left < right) == (code == MIN) else right
    if code == ABS:
        return abs(left)
    if code == GCD:
        return math.gcd(left, right)
    if code == LCM:
        return _checked_product(abs(left) // math.gcd(left, right), abs(right)) if left else 0
    if code in (DIGIT_SUM, DIGIT_COUNT, REVERSE):
        return _of_digits(code, left)
    if code == JOIN:
        shift = _whole_power(10, _of_digits(DIGIT_COUNT, right))
        moved = 0 if left == 0 else NO_VALUE if shift == NO_VALUE else _checked_product(left, shift)
        return NO_VALUE if right < 0 or moved == NO_VALUE else _checked_sum(moved, -right if left < 0 else right)
    return NO_VALUE if left < 0 else _of_a_count(code, left, right)


@kernel(_nrt=False)
def _of_digits(code: int, number: int) -> int:
    rest, result, base = np.uint64(abs(number)), np.uint64(0), np.uint64(10)  # any reversal fits if unsigned
    while rest:
        digit = np.uint64(1) if code == DIGIT_COUNT else rest % base
        rest, result = rest // base, (result * base if code == REVERSE else result) + digit
    signed = max(np.int64(result), np.int64(code == DIGIT_COUNT))
    return NO_VALUE if np.int64(result) < 0 else -signed if code == REVERSE and number < 0 else signed  # type: ignore[return-value]


@kernel(_nrt=False)
def _of_a_count(code: int, count: int, chosen: int) -> int:
    """The words that have no value below zero."""
    if code == PRIME:
        return _PRIMES[count - 1] if 0 < count <= len(_PRIMES) else NO_VALUE
    if code == ISQRT:
        root = int(math.sqrt(count))
        return root - (root * root > count)
    if code in (FACTORIAL, BINOMIAL):
        result = 1 if code == FACTORIAL or 0 <= chosen <= count else 0
        for step in range(count if code == FACTORIAL else min(chosen, count - chosen) if result else 0):
            divisor = 1 if code == FACTORIAL else step + 1
            product = _checked_product(result, count - step)
            if product == NO_VALUE:  # dividing first is slower, but may yet fit
                shared = math.gcd(result, divisor)
                product, divisor = _checked_product(result // shared, (count - step) // (divisor // shared)), 1
            if product == NO_VALUE:
                return NO_VALUE
            result = product // divisor
        return result
    if not 0 < count <= KERNEL_FACTORED:
        return NO_VALUE
    result = 1
    for prime in _PRIMES:  # both are products over the prime factors
        factor, part = prime if prime * prime <= count else count, 1
        if count == 1:
            break
        while count % factor == 0:
            count, part = count // factor, 1 + part * (1 if code == DIVISOR_COUNT else factor)
        result *= part
    return result


@kernel(forceinline=True)
def apply_real(code: int, left: float, right: float) -> float:
    """One real operator. A function takes `left` and ignores `right`."""
    if code == ADD:
        result = left + right
    elif code == SUBTRACT:
        result = left - right
    elif code == MULTIPLY:
        result = left * right
    elif code == DIVIDE:
        result = left / right
    elif code == POWER:
        if math.isnan(left) or math.isnan(right):  # pow would make 1 of NaN^0 and 1^NaN
            return math.nan
        result = left * left if right == 2.0 else left**right
    elif code == SQRT:
        result = math.sqrt(left)
    elif code == EXP:
        result = math.exp(left)
    elif code == LOG:
        result = math.log(left)
    elif code == SIN:
        result = math.sin(left)
    elif code == COS:
        result = math.cos(left)
    elif code == TANH:
        result = math.tanh(left)
    elif code == ABS:
        result = abs(left)
    else:
        result = _rare_function(code, left, right)
    return result if abs(result) < math.inf else math.nan


@kernel(_nrt=False)
def _rare_function(code: int, left: float, right: float) -> float:
    if code == MIN:
        return left if left < right or math.isnan(left) else right
    if code == MAX:
        return left if left > right or math.isnan(left) else right
    if code == ATAN:
        return math.atan(left)
    if code == ASIN:
        return math.asin(left)
    if code == COSH:
        return math.cosh(left)
    if code == TAN:
        return math.tan(left)
    if code == ACOS:
        return math.acos(left)
    if code == SINH:
        return math.sinh(left)
    return math.log10(left) if code == LOG10 else math.erf(left)


@kernel(forceinline=True)
def derivative(code: int, operand: int, left: float, right: float, result: float) -> float:
    """How fast an operator's result changes with its operand number 0 or 1."""
    if code == ADD:
        return 1.0
    if code == SUBTRACT:
        return -1.0 if operand else 1.0
    if code == MULTIPLY:
        return left if operand else right
    if code == DIVIDE:
        return -result / right if operand else 1 / right
    if code == POWER:
        return result * math.log(left) if operand else right * result / left if left else 1.0 * (right == 1)
    if code == EXP:
        return result
    return _rare_derivative(code, operand, left, result)


@kernel(_nrt=False)
def _rare_derivative(code: int, operand: int, left: float, result: float) -> float:
    if code == SQRT:
        return 0.5 / result
    if code in (LOG, LOG10):
        return 1 / left if code == LOG else 1 / (left * math.log(10))
    if code in (SIN, COS):
        return math.cos(left) if code == SIN else -math.sin(left)
    if code in (TAN, TANH):
        return 1 + result * result if code == TAN else 1 - result * result
    if code in (MIN, MAX):
        return 1.0 * ((result != left) == operand)
    if code == ATAN:
        return 1 / (1 + left * left)
    if code in (ASIN, ACOS):
        return (1 if code == ASIN else -1) / math.sqrt(1 - left * left)
    if code in (COSH, SINH):
        return math.sinh(left) if code == COSH else math.cosh(left)
    return math.copysign(1.0, left) if code == ABS else 2 / math.sqrt(math.pi) * math.exp(-left * left)
