"""A formula's answers, without compiling: exact in whole arithmetic, whatever their size."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.numbers import LARGEST_EXACT_FLOAT, as_float, float_array, number_text
from gaapp.formula.expression.trees import Formula, Node, Number, operation
from gaapp.formula.expression.words import MOST_DIGITS, WORDS, OutOfReach, too_long

MOST_STEPS = 100_000
MOST_STEPS_WITH_WORDS = 2_000  # one such step may take a millisecond

_TOO_LONG = 10**MOST_DIGITS
_MOST_BITS = _TOO_LONG.bit_length()
_SAFE_IN_INT64 = 2.0**62
_LONGEST_PERIOD = 5040  # 7!, the divisor of a binomial coefficient of that degree

_REAL: dict[int, Callable[..., Any]] = {
    op.ADD: np.add,
    op.SUBTRACT: np.subtract,
    op.MULTIPLY: np.multiply,
    op.DIVIDE: np.divide,
    op.POWER: lambda base, exponent: np.power(base, exponent) + 0 * base * exponent,  # NaN^0 has no value either
    op.SQRT: np.sqrt,
    op.EXP: np.exp,
    op.LOG: np.log,
    op.SIN: np.sin,
    op.COS: np.cos,
    op.TANH: np.tanh,
    op.ABS: np.abs,
    op.MIN: np.minimum,
    op.MAX: np.maximum,
    op.ATAN: np.arctan,
    op.ASIN: np.arcsin,
    op.COSH: np.cosh,
    op.TAN: np.tan,
    op.ACOS: np.arccos,
    op.SINH: np.sinh,
    op.LOG10: np.log10,
    op.ERF: np.vectorize(math.erf, [float]),
}


def exact_operation(code: int, left: Any, right: Any = 0) -> Any:
    """One operator of whole arithmetic, in which a division truncates. None is no value."""
    if left is None or right is None:
        return None
    if code == op.ADD:
        result = left + right
    elif code == op.SUBTRACT:
        result = left - right
    elif code == op.MULTIPLY:
        result = left * right
    elif code == op.POWER:
        if right < 0:
            return None
        is_too_long = (max(abs(left.numerator), left.denominator).bit_length() - 1) * right > _MOST_BITS
        result = _TOO_LONG if is_too_long else left**right
    elif code in WORDS:
        result = _word(code, [left, right][: op.OPERATORS[code].arity])
        if result is None:
            return None
    elif right == 0:
        return None
    else:
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        result = quotient if code == op.DIVIDE else left - quotient * right
    if abs(result.numerator) >= _TOO_LONG or result.denominator >= _TOO_LONG:
        raise too_long()
    return result


def _word(code: int, operands: list[Any]) -> Any:
    """One that real arithmetic lacks has no value for a fraction."""
    if op.OPERATORS[code].real:
        return WORDS[code](*operands)
    return None if any(each % 1 for each in operands) else WORDS[code](*map(int, operands))


def _rational_operation(code: int, left: Any, right: Any = 0) -> Any:
    """As `exact_operation`, but a division or a negative exponent gives a fraction."""
    if left is None or right is None:
        return None
    if code == op.DIVIDE:
        return Fraction(left, right) if right else None
    if code == op.POWER and right % 1:
        root = float(real_operation(code, as_float(left), as_float(right)))
        return None if math.isnan(root) else Fraction(root)
    if code == op.POWER and right < 0:
        return exact_operation(code, Fraction(1, left), -right) if left else None
    return exact_operation(code, left, right)


def real_operation(code: int, *operands: Any) -> Any:
    """One operator of real arithmetic, on numbers or arrays. NaN is no value."""
    with np.errstate(all="ignore"):
        return _real_operation(code, *operands)


def whole_values(formula: Formula, inputs: np.ndarray, strict: bool = True) -> np.ndarray:
    """The answers for rows of whole inputs, as Python's ints, with floats for fractions and None for no value.

    An answer that is out of reach raises if `strict`, and otherwise counts as no value.
    """
    if formula.starts:
        return np.array([*map(_plain, _recurrence_values(formula, inputs[:, 0].tolist(), strict))], object)
    values, unsure = np.full(len(inputs), None), np.ones(len(inputs), bool)
    if len(inputs) > 32 and inputs.dtype == np.int64 and formula.fits(len(formula.codes)) and not formula.words:
        values, unsure = _int64_values(formula, inputs)
    for row in np.flatnonzero(unsure):
        try:
            values[row] = _plain(_value(formula.tree, inputs[row].tolist(), (), _operation_of(formula)))
        except OutOfReach:
            if strict:
                raise
    return values


def real_values(formula: Formula, inputs: np.ndarray, strict: bool = True) -> np.ndarray:
    """The answers for rows of real inputs, with NaN for no value."""
    with np.errstate(all="ignore"):
        if formula.starts:
            return np.array(_recurrence_values(formula, inputs[:, 0].tolist(), strict), float)
        return _value(formula.tree, inputs.T, (), _real_operation) + np.zeros(len(inputs))


def answers(formula: Formula, inputs: np.ndarray, strict: bool = True) -> list[Any]:
    """The answers in the formula's own arithmetic, as Python's numbers, with None for no value."""
    if formula.is_whole:
        return whole_values(formula, inputs, strict).tolist()
    return [
        None if math.isnan(value) else value for value in real_values(formula, float_array(inputs), strict).tolist()
    ]


def predictions(formula: Formula, inputs: np.ndarray) -> list[Any]:
    """A whole formula's answers for any inputs: exact for each row that is whole, and in floats for the others."""
    whole = whole_rows(inputs)
    exact = inputs[whole]
    if inputs.dtype.kind == "f":
        exact = exact.astype(np.int64)
    elif inputs.dtype == object:
        exact = np.vectorize(int, [object])(exact)
    values = np.full(len(inputs), None)
    values[whole] = whole_values(formula, exact)
    if not whole.all():
        values[~whole] = answers(formula.in_real(), inputs[~whole])
    return values.tolist()


def whole_rows(inputs: np.ndarray) -> np.ndarray:
    """Which rows hold whole numbers only. A float as large as 1e24 is a measurement, not a count."""
    if inputs.dtype.kind in "biu":
        return np.ones(len(inputs), bool)
    floats = float_array(inputs)
    is_whole = (floats == np.rint(floats)) & (abs(floats) <= LARGEST_EXACT_FLOAT)
    if inputs.dtype == object:
        is_whole |= np.vectorize(lambda value: isinstance(value, int), [bool])(inputs)
    return is_whole.all(axis=1)


def may_leave_a_remainder(node: Node) -> bool:
    """Whether it is a division, other than one like x*(x + 1) / 2 that comes out even for every whole input."""
    if node.code != op.DIVIDE:
        return False
    dividend, divisor = node.operands
    is_polynomial = all(
        each.code in (op.ADD, op.SUBTRACT, op.MULTIPLY, op.CONSTANT, op.INPUT)
        or (each.code == op.POWER and 0 < each.operands[1].value < 20)
        for each in dividend.postfix()
    )
    if not is_polynomial or not 0 < divisor.value <= _LONGEST_PERIOD:
        return True
    # A polynomial's remainders repeat, so one round of them settles it.
    remainder = Formula.of(operation(op.REMAINDER, dividend, divisor), op.Arithmetic.WHOLE)
    return any(value != 0 for value in whole_values(remainder, np.arange(int(divisor.value))[:, None], strict=False))


def _operation_of(formula: Formula) -> Callable[..., Any]:
    return exact_operation if formula.truncates else _rational_operation if formula.is_whole else _real_operation


def _plain(value: Any) -> Number | None:
    """An int if it is whole. A fraction too large for a float is given as the nearest int."""
    if not isinstance(value, Fraction):
        return value
    return round(value) if value.denominator == 1 or math.isinf(as_float(value)) else float(value)


def _real_operation(code: int, *operands: Any) -> Any:
    result = _REAL[code](*operands)
    return result + 0 * result  # turns an infinity into NaN


def _value(node: Node, inputs: Any, earlier: Sequence[Any], operate: Callable[..., Any]) -> Any:
    code, operands = node.code, node.operands
    if code == op.CONSTANT:
        return node.value
    if not operands:
        return inputs[code - op.INPUT] if code >= op.INPUT else earlier[op.EARLIER - code]
    if code in op.RUNNING:
        return _running_total(node, inputs, operate)
    values = [_value(operand, inputs, earlier, operate) for operand in operands[:2]]
    if code not in op.CHOICES:
        return operate(code, *values)
    if None in values:
        return None
    holds = values[0] == values[1] if code == op.IF_EQUAL else values[0] < values[1]
    return _value(operands[2 if holds else 3], inputs, earlier, operate)


def _most_steps(tree: Node) -> int:
    has_slow_word = any(node.code in WORDS and not op.OPERATORS[node.code].real for node in tree.postfix())
    return MOST_STEPS_WITH_WORDS if has_slow_word else MOST_STEPS


def _running_total(node: Node, inputs: Sequence[int], operate: Callable[..., Any]) -> Any:
    last, *others = inputs
    if last > (most := _most_steps(node)):
        raise OutOfReach(f"this running total takes {most:,} terms at most", remedy="Try a smaller input")
    totals = _totals_so_far(node, tuple(others), operate)
    for count in range(len(totals) - 1, last):
        term = _value(node.operands[0], [count + 1, *others], (), operate)
        totals[count + 1] = operate(op.RUNNING[node.code], totals[count], term)
    return totals.get(last)


@lru_cache(maxsize=8)
def _totals_so_far(node: Node, *_what_else_they_depend_on: Any) -> dict[int, Any]:
    """A running total by its number of terms, kept so that each row can go on from the last."""
    return {0: int(node.code == op.RUNNING_PRODUCT)}


def _int64_values(formula: Formula, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All rows at once, and the rows where int64 may not have been enough."""
    undefined, unsure = np.zeros((2, len(inputs)), bool)

    def operate(code: int, left: Any, right: Any) -> Any:
        if code in (op.DIVIDE, op.REMAINDER):
            undefined[:] |= (right == 0) & ~unsure
            right = np.where(right == 0, 1, right)
            remainder = np.fmod(left, right)
            if code == op.DIVIDE and formula.keeps_fractions:
                unsure[:] |= remainder != 0
            return remainder if code == op.REMAINDER else (left - remainder) // right
        if code == op.POWER:
            (unsure if formula.keeps_fractions else undefined)[:] |= (right < 0) & ~unsure
            right = np.maximum(right, 0)
        function = np.power if code == op.POWER else _REAL[code]
        too_large = abs(function(left, right, dtype=float)) >= _SAFE_IN_INT64
        unsure[:] |= too_large
        return np.where(too_large, 1, function(left, right))

    with np.errstate(all="ignore"):
        values = np.broadcast_to(_value(formula.tree, inputs.T, (), operate), len(inputs)).astype(object)
    values[undefined | unsure] = None
    return values, unsure & ~undefined


def _recurrence_values(formula: Formula, inputs: list[Number], strict: bool) -> list[Any]:
    """A recurrence's values. It has no value before its start, or between whole inputs."""
    steps = [int(value) - formula.first_input if value % 1 == 0 else -1 for value in inputs]
    most = _most_steps(formula.tree) if formula.is_whole else MOST_STEPS
    reach = most + len(steps)
    if strict and max(steps, default=0) > reach:
        last = number_text(formula.first_input + most)
        raise OutOfReach(f"a recurrence is followed for {most:,} steps at most", remedy=f"Try up to {last}")
    wanted = {step for step in steps if 0 <= step <= reach}
    operate = _operation_of(formula)
    found = dict(enumerate(formula.starts))
    earlier = deque(formula.starts, maxlen=len(formula.starts))
    try:
        for step in range(len(formula.starts), max(wanted, default=0) + 1):
            position = formula.first_input + step
            earlier.append(_value(formula.tree, [position if formula.is_whole else float(position)], earlier, operate))
            if step in wanted:
                found[step] = earlier[-1]
    except OutOfReach:
        if strict:
            raise
    return [found.get(step, None if formula.is_whole else math.nan) for step in steps]
