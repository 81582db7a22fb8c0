"""Both arithmetics, and the evaluation and scoring of trees, compiled.

No value is NO_VALUE in whole arithmetic and NaN in real, and it passes through every operator.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.operators import (
    ABS,
    ACOS,
    ADD,
    ARITIES,
    ASIN,
    ATAN,
    BINOMIAL,
    CONSTANT,
    COS,
    COSH,
    DIGIT_COUNT,
    DIGIT_SUM,
    DIVIDE,
    DIVISOR_COUNT,
    EARLIER,
    EXP,
    FACTORIAL,
    GCD,
    IF_EQUAL,
    IF_LESS,
    INPUT,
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
BLOCK = 128  # rows evaluated at a time, so that the stack stays in the processor's cache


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
    """A function takes `left` and ignores `right`."""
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


def apply(code: int, left: Any, right: Any) -> Any:
    """One operator, in the arithmetic that the type of its operands tells."""
    return (apply_real if isinstance(left, float) else apply_whole_or_word)(code, left, right)


@overload(apply, jit_options={"forceinline": True}, strict=False)
def _compiled_apply(code: Any, left: Any, right: Any) -> Any:
    chosen = apply_real if isinstance(left, types.Float) else apply_whole_or_word
    return lambda code, left, right: chosen(code, left, right)


@kernel(forceinline=True)
def arity(code: int) -> int:
    return ARITIES[min(code, CONSTANT)]


@kernel(forceinline=True)
def column_of(code: int) -> int:
    """The row of a table's `columns` that a leaf reads."""
    return code - INPUT if code >= INPUT else code - EARLIER


@kernel(_nrt=False)
def subtree_start(codes: np.ndarray, root: int) -> int:
    """The subtree whose last node is at `root` takes the places from this one to `root`."""
    start, wanted = root, arity(codes[root])
    while wanted:
        start -= 1
        wanted += arity(codes[start]) - 1
    return start


@kernel(_nrt=False)
def order_of(codes: np.ndarray, length: int) -> int:
    order = 0
    for place in range(length):
        if EARLIER < codes[place] < INPUT:
            order = max(order, codes[place] - EARLIER)
    return order


@kernel(_nrt=False)
def random_below(count: int, rng: np.random.Generator) -> int:
    return int(count * rng.random())


@kernel(_nrt=False)
def first_operand(codes: np.ndarray, place: int) -> int:
    """The place of an operator's left or only operand."""
    first = place - 1
    for _ in range(1, arity(codes[place])):
        first = subtree_start(codes, first) - 1
    return first


@kernel(_nrt=False, forceinline=True)
def operate(code: int, left: np.ndarray, right: np.ndarray, result: np.ndarray) -> None:
    """One operator on many rows. The cheap ones have loops of their own, which can use SIMD."""
    if code == ADD:
        for row in range(len(result)):
            result[row] = apply(ADD, left[row], right[row])
    elif code == SUBTRACT:
        for row in range(len(result)):
            result[row] = apply(SUBTRACT, left[row], right[row])
    elif code == MULTIPLY:
        for row in range(len(result)):
            result[row] = apply(MULTIPLY, left[row], right[row])
    elif code == DIVIDE:
        for row in range(len(result)):
            result[row] = apply(DIVIDE, left[row], right[row])
    else:
        for row in range(len(result)):
            result[row] = apply(code, left[row], right[row])


@kernel(_nrt=False)
def _choose(code: int, values: np.ndarray, places: tuple[int, int, int, int], result: np.ndarray) -> None:
    """A choice on many rows. Its operands are at those `places` in `values`."""
    for row in range(len(result)):
        left, right = values[places[0], row], values[places[1], row]
        chosen = places[2] if (left == right if code == IF_EQUAL else left < right) else places[3]
        result[row] = NO_VALUE if left == NO_VALUE or right == NO_VALUE else values[chosen, row]


@kernel(_nrt=False, forceinline=True)
def _fill_leaf(code: int, value: Any, columns: np.ndarray, start: int, result: np.ndarray) -> None:
    if code == CONSTANT:
        for row in range(len(result)):
            result[row] = value
    else:
        column = columns[column_of(code), start:]
        for row in range(len(result)):
            result[row] = column[row]


@kernel(_nrt=False)
def trace_values(codes: np.ndarray, constants: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
    """Fill `values`, nodes by rows, with the values of every subtree on that many last rows of `columns`."""
    for place in range(len(values)):
        if codes[place] in (IF_EQUAL, IF_LESS):
            then = subtree_start(codes, place - 1) - 1
            places = first_operand(codes, place), subtree_start(codes, then) - 1, then, place - 1
            _choose(codes[place], values, places, values[place])
        elif codes[place] < CONSTANT:
            operate(np.int64(codes[place]), values[first_operand(codes, place)], values[place - 1], values[place])
        else:
            _fill_leaf(codes[place], constants[place], columns, columns.shape[1] - values.shape[1], values[place])


@kernel(_nrt=False)
def evaluate(
    codes: np.ndarray, constants: np.ndarray, length: int, columns: np.ndarray, start: int, stop: int, stack: np.ndarray
) -> None:
    """One tree on rows `start` to `stop`, into stack[0]. `new_stack` has room for BLOCK rows."""
    top = -1
    for place in range(length):
        code = codes[place]
        top += 1 - arity(code)
        left = stack[top, : stop - start]
        if code in (IF_EQUAL, IF_LESS):
            _choose(code, stack, (top, top + 1, top + 2, top + 3), left)
        elif code < CONSTANT:
            operate(np.int64(code), left, stack[top + arity(code) - 1], left)
        else:
            _fill_leaf(code, constants[place], columns, start, left)


@kernel(_nrt=False)
def score(
    codes: np.ndarray, constants: np.ndarray, length: int, data: Any, stack: np.ndarray
) -> tuple[int, int, float]:
    """One tree's hits, pairs with no value, and sum of absolute differences. Start values are hits."""
    columns, outputs, tolerance = data
    first = min(order_of(codes, length), len(outputs))
    hits, undefined, difference = first, 0, 0.0
    for start in range(first, len(outputs), stack.shape[1]):
        stop = min(start + stack.shape[1], len(outputs))
        evaluate(codes, constants, length, columns, start, stop, stack)
        for row in range(start, stop):
            value, wanted = stack[0, row - start], outputs[row]
            gap, is_real = abs(float(value) - float(wanted)), isinstance(value, float)
            if math.isnan(gap) if is_real else value == NO_VALUE:
                undefined += 1
            else:
                hits += gap <= tolerance[row] if is_real else value == wanted
                difference += gap if is_real or value == wanted else max(gap, 1.0)  # floats blur large neighbours
    return hits, undefined, difference


def new_stack(width: int, kind: Any) -> np.ndarray:
    """Room to evaluate any tree of that width. Each thread needs its own."""
    return np.empty((3 * width // 4 + 1, BLOCK), kind)
