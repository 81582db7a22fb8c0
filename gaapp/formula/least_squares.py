"""Weighted least squares for the constants of one flat tree: Levenberg–Marquardt with variable projection.

`slots` has, for each node, the index of the fitted constant that stands there, or -1. Constants in which the tree is
linear are solved exactly at every trial of the others (Golub and Pereyra, with Kaufman's Jacobian).
"""

import math
from typing import NamedTuple

import numpy as np

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.kernels import arity, first_operand, operate, trace_values
from gaapp.formula.expression.operator_kernels import derivative
from gaapp.formula.expression.operators import ADD, CONSTANT, DIVIDE, MULTIPLY, POWER, SUBTRACT

_FIRST_DAMPING = 1e-3  # Marquardt's
_LEAST_DAMPING = 1e-14  # keeps the equations solvable where two constants do one job
_MOST_DAMPING = 1e6  # steps are then too short to matter
# Masks for what a subtree holds: a linear constant, or any that is fitted. numba would compile anew for each plain int.
_LINEAR, _ANY = np.int64(1), np.int64(3)

AnalysedTree = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # codes, slots, first operands, subtrees' masks
Room = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # values, gradients, Jacobian, residuals


class Solution(NamedTuple):
    """The fitted constants, with their error and residuals."""

    error: float  # the sum of squared residuals: infinite if a row has no value
    values: np.ndarray
    residuals: np.ndarray  # weighted


def fit(
    codes: np.ndarray,
    constants: np.ndarray,
    slots: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    bounds: np.ndarray | None = None,
    iterations: int = 100,
    tolerance: float = 1e-12,
) -> Solution:
    """The fit from the best row of `starts`. `bounds` has a row of lower and a row of upper ones.

    It ends when a step changes the error by less than `tolerance` of itself.
    """
    bounds = _NO_BOUNDS if bounds is None else bounds
    count = starts.shape[1]
    tree, order, linear, room = _prepared(codes, constants, slots, count, columns, bounds)
    best, residuals, scratch = starts[0].copy(), np.zeros(len(targets)), np.empty((3, count + 1, count))
    limits = bounds, iterations, tolerance
    error = _fit(tree, order, linear, room, starts, targets, weights, limits, scratch, best.copy(), best, residuals)
    return Solution(error, best, residuals)


_NO_BOUNDS = np.empty((2, 0))


def jacobian(
    codes: np.ndarray, constants: np.ndarray, slots: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The tree's values, and their derivatives as fitted constants by rows."""
    tree, order, _, room = _prepared(codes, constants, slots, slots.max() + 1, columns, _NO_BOUNDS)
    _differentiate(tree, _ANY, order, np.ones(columns.shape[1]), room)
    return room[0][-1].copy(), room[2]


def _prepared(
    codes: np.ndarray, constants: np.ndarray, slots: np.ndarray, count: int, columns: np.ndarray, bounds: np.ndarray
) -> tuple[AnalysedTree, np.ndarray, int, Room]:
    """The analysed tree, the constants with the linear ones first, the count of those, and room with the values.

    This is no kernel, since numba compiles a kernel again inside each one that calls it.
    """
    size, rows = len(codes), columns.shape[1]
    tree, order = (codes, slots, np.zeros(size, np.int64), np.zeros(size, np.int64)), np.empty(count, np.int64)
    room = np.empty((size, rows)), np.empty((size, rows)), np.empty((count, rows)), np.empty(rows)
    trace_values(codes, constants, columns, room[0])
    return tree, order, _analyse(tree, bounds, np.zeros(count + 1, np.int64), order), room


@kernel(_nrt=False, forceinline=True)
def _chain(code: int, side: int, first: int, place: int, values: np.ndarray, gradients: np.ndarray) -> None:
    left, right, result, outer = values[first], values[place - 1], values[place], gradients[place]
    inner = gradients[place - 1 if side else first]
    can_vary = True
    for row in range(len(inner) if code == POWER and side else 0):
        can_vary &= left[row] >= 0  # a negative number has whole powers only
    for row in range(len(inner)):
        gradient = outer[row] * derivative(code, side, left[row], right[row], result[row])
        inner[row] = gradient if can_vary and abs(gradient) < math.inf else 0.0


@kernel(_nrt=False)
def _differentiate(tree: AnalysedTree, mask: np.int64, wanted: np.ndarray, weights: np.ndarray, room: Room) -> None:
    """Fill the Jacobian's `wanted` rows, by backpropagation through the subtrees in the mask."""
    (codes, slots, firsts, holds), (values, gradients, derivatives, _) = tree, room
    for row in range(len(weights)):
        gradients[-1, row] = weights[row]
    for place in range(len(codes) - 1, 0, -1):
        code, first = np.int64(codes[place]), firsts[place]
        for side in range(arity(codes[place])):
            if not holds[place - 1 if side else first] & mask:
                continue
            if code == ADD:  # the commonest have loops of their own, which can use SIMD
                _chain(np.int64(ADD), side, first, place, values, gradients)
            elif code == MULTIPLY:
                _chain(np.int64(MULTIPLY), side, first, place, values, gradients)
            else:
                _chain(code, side, first, place, values, gradients)
    for slot in wanted:
        for row in range(len(weights)):
            derivatives[slot, row] = 0.0
    for place in range(len(codes)):
        if slots[place] >= 0 and holds[place] & mask:
            for row in range(len(weights)):
                derivatives[slots[place], row] += gradients[place, row]


@kernel(_nrt=False)
def _analyse(tree: AnalysedTree, bounds: np.ndarray, is_linear: np.ndarray, order: np.ndarray) -> int:
    """The count of linear constants, which come first in `order`. It fills in the tree."""
    (codes, slots, firsts, holds), count, linear = tree, len(order), 0
    for place in range(len(codes)):
        firsts[place] = first_operand(codes, place) if codes[place] < CONSTANT else place
    for slot in range(count):
        is_linear[slot] = 1
        for place, code in enumerate(codes):  # here `holds` has each subtree's degree in the linear constants
            left, right = holds[firsts[place]], holds[place - 1]
            if code >= CONSTANT:
                holds[place] = is_linear[slots[place]]
            elif code in (ADD, SUBTRACT):
                holds[place] = max(left, right)
            else:
                holds[place] = (
                    left + right if code == MULTIPLY or (code == DIVIDE and not right) else 2 * (left + right)
                )
            holds[place] = min(holds[place], 2)
        is_bounded = bounds.shape[1] > 0 and (bounds[0, slot] > -math.inf or bounds[1, slot] < math.inf)
        is_linear[slot] = holds[-1] < 2 and not is_bounded
        order[linear if is_linear[slot] else count - 1 - slot + linear] = slot
        linear += is_linear[slot]
    for place, slot in enumerate(slots):
        own = 0 if slot < 0 else _LINEAR if is_linear[slot] else _ANY - _LINEAR
        holds[place] = holds[firsts[place]] | holds[place - 1] if codes[place] < CONSTANT else own
    return linear


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _dot(left: np.ndarray, right: np.ndarray, length: int) -> float:
    """The product of the first elements. Slices would take longer to compile."""
    result = 0.0
    for index in range(length):
        result += left[index] * right[index]
    return result


@kernel(_nrt=False)
def _error(
    tree: AnalysedTree, mask: np.int64, trial: np.ndarray, targets: np.ndarray, weights: np.ndarray, room: Room
) -> float:
    """The sum of squared residuals, once the subtrees in the mask are evaluated anew."""
    (codes, slots, firsts, holds), values, residuals = tree, room[0], room[3]
    for place in range(len(codes)):
        if holds[place] & mask and codes[place] < CONSTANT:
            operate(np.int64(codes[place]), values[firsts[place]], values[place - 1], values[place])
        elif holds[place] & mask:
            for row in range(len(targets)):
                values[place, row] = trial[slots[place]]
    for row in range(len(targets)):
        residuals[row] = weights[row] * (targets[row] - values[-1, row])
    error = _dot(residuals, residuals, len(residuals))
    return error if error < math.inf else math.inf


@kernel(_nrt=False)
def _normal_equations(order: np.ndarray, room: Room, system: np.ndarray) -> None:
    """Their lower half, with their right side as a last row."""
    _, _, derivatives, residuals = room
    for one in range(len(order)):
        own = derivatives[order[one]]
        system[len(order), one] = _dot(own, residuals, len(own))
        for other in range(one + 1):
            system[one, other] = _dot(own, derivatives[order[other]], len(own))


@kernel(_nrt=False)
def _step(
    system: np.ndarray, order: np.ndarray, linear: int, damping: float, lower: np.ndarray, trial: np.ndarray
) -> None:
    """Add the solution, by Cholesky's method, to `trial`. Damping applies to what the linear constants leave."""
    count = len(order)
    for column in range(count):
        own, line = system[column, column], lower[column]
        projected = own - _dot(line, line, min(column, linear))
        pivot = own * (1 + _LEAST_DAMPING) - _dot(line, line, column)
        pivot += damping * (abs(projected) + 1e-10 * own) * (column >= linear)
        lower[column, column] = math.sqrt(pivot) if pivot > 0 else math.inf  # which leaves that constant as it is
        for row in range(column + 1, count + 1):
            rest = system[row, column] - _dot(lower[row], line, column)
            lower[row, column] = rest / lower[column, column]
    for column in range(count - 1, -1, -1):
        for row in range(column + 1, count):
            lower[count, column] -= lower[row, column] * lower[count, row]
        lower[count, column] /= lower[column, column]
        trial[order[column]] += lower[count, column]


@kernel(_nrt=False)
def _fit(
    tree: AnalysedTree,
    order: np.ndarray,
    linear: int,
    room: Room,
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    limits: tuple[np.ndarray, int, float],
    scratch: np.ndarray,
    trial: np.ndarray,
    best: np.ndarray,
    residuals: np.ndarray,
) -> float:
    """The least error. Its constants go into `best`, and its residuals into `residuals`."""
    (bounds, iterations, tolerance), count, rows = limits, len(order), len(targets)
    system, inner, lower, linears = scratch[0], scratch[1], scratch[2], order[:linear]
    error, damping, has_moved = math.inf, _FIRST_DAMPING, True
    for turn in range(-len(starts), iterations if count else 0):  # the starts take the turns below zero
        for slot in range(count):
            trial[slot] = starts[turn, slot] if turn < 0 else best[slot]
        if turn < 0:
            for place in range(linear if len(starts) > 1 else 0):  # a wild guess would drown the solution's digits
                trial[order[place]] = 0.0
        elif error == math.inf:
            break
        else:
            if turn == 0 and not has_moved:
                _error(tree, _ANY, best, targets, weights, room)
            if turn == 0 or has_moved:
                _differentiate(tree, _ANY, order, weights, room)
                for slot in range(bounds.shape[1]):  # a constant that presses on its bound stays there
                    if best[slot] == bounds[1 if _dot(room[2][slot], room[3], rows) > 0 else 0, slot]:
                        for row in range(rows):
                            room[2][slot, row] = 0.0
                _normal_equations(order, room, system)
            _step(system, order, linear, damping, lower, trial)
        for slot in range(bounds.shape[1]):
            trial[slot] = min(max(trial[slot], bounds[0, slot]), bounds[1, slot])
        new_error = _error(tree, _ANY, trial, targets, weights, room)
        if linear and new_error < math.inf:
            _differentiate(tree, _LINEAR, linears, weights, room)
            _normal_equations(linears, room, inner)
            _step(inner, linears, linear, 0.0, lower, trial)
            new_error = _error(tree, _LINEAR, trial, targets, weights, room)
        has_moved, is_level = new_error < error, abs(new_error - error) <= tolerance * error
        if has_moved:
            error = new_error
            for slot in range(count):
                best[slot] = trial[slot]
            for row in range(rows):
                residuals[row] = room[3][row]
        if turn >= 0:
            if (
                damping > _MOST_DAMPING
                or linear == count
                or (is_level and (damping <= _FIRST_DAMPING or not has_moved))
            ):
                break
            damping = max(damping / 10, _LEAST_DAMPING) if has_moved else max(damping * 10, 1e-6)
    return error
