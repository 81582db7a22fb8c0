"""The walking, evaluation and scoring of postfix trees, compiled."""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.operator_kernels import apply_real, apply_whole_or_word
from gaapp.formula.expression.operators import (
    ADD,
    ARITIES,
    CONSTANT,
    DIVIDE,
    EARLIER,
    IF_EQUAL,
    IF_LESS,
    INPUT,
    MULTIPLY,
    NO_VALUE,
    SUBTRACT,
)

BLOCK = 128  # rows evaluated at a time, so that the stack stays in the processor's cache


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
