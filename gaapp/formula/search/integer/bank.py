"""Bottom-up enumeration of small whole formulas, shortest first, with one kept for each vector of values."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from gaapp.caching import cached_property
from gaapp.evolution.run import Checkpoint
from gaapp.formula.compiling import kernel
from gaapp.formula.expression.kernels import arity
from gaapp.formula.expression.operator_kernels import apply_whole, apply_whole_or_word
from gaapp.formula.expression.operators import (
    ADD,
    CHOICES,
    CONSTANT,
    EARLIER,
    GCD,
    INPUT,
    LCM,
    MAX,
    MIN,
    MULTIPLY,
    NO_VALUE,
    OPERATORS,
    POWER,
    RUNNING,
    Arithmetic,
    operator_codes,
)
from gaapp.formula.expression.trees import Node, constant, operation
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import node_bits
from gaapp.formula.search.integer.linear import Regressor
from gaapp.formula.search.stages import Context

Leaves = dict[int, list[tuple[int, int]]]  # by level, the code and the value of each

LEVELS = 64  # more bits than any bank reaches
_CONSTANTS = (*range(257), *range(-1, -13, -1), 360, 365, 1000)  # small numbers, and the larger ones that puzzles use
SYMMETRIC = (ADD, MULTIPLY, MIN, MAX, GCD, LCM)
_TRIES_PER_ENTRY = 5  # with few pairs nearly every formula is a duplicate, and the bank would never fill
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing


@dataclass(frozen=True, eq=False)
class Bank:
    """Small formulas and their values. Entry e is `codes[e]` on the entries `operands[e]`, or a leaf.

    A constant holds its value as first operand.
    A level is a description length in whole bits. Level b has the entries from `starts[b]` to `starts[b + 1]`.
    """

    values: np.ndarray  # entries by pairs
    codes: np.ndarray
    operands: np.ndarray
    starts: np.ndarray
    complete: int  # the highest level that lacks no formula
    operators: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def levels(self) -> np.ndarray:
        return np.repeat(np.arange(LEVELS), np.diff(self.starts))

    def first(self, count: int) -> "Bank":
        starts = np.minimum(self.starts, count)
        complete = min(self.complete, int(np.searchsorted(self.starts, count, side="right")) - 2)
        return Bank(self.values[:count], self.codes[:count], self.operands[:count], starts, complete, self.operators)

    def tree(self, entry: int) -> Node:
        code, (left, right) = int(self.codes[entry]), self.operands[entry].tolist()
        if code < CONSTANT:
            return operation(code, *map(self.tree, (left, right)[: OPERATORS[code].arity]))
        return constant(left) if code == CONSTANT else Node(code)

    def term(self, entry: int) -> Regressor:
        return Regressor(self.tree(entry), self.values[entry].tolist())


def level_of(code: int, value: int = 0, input_count: int = 1) -> int:
    return round(node_bits(code, float(value), input_count))


def bank_operators(context: Context, words: bool = False) -> tuple[int, ...]:
    """The allowed operators that take one or two values. With words a bank holds shorter formulas, so few have them."""
    codes = operator_codes(context.settings.operators, Arithmetic.WHOLE, words).tolist()
    return tuple(code for code in codes if code not in CHOICES and code not in RUNNING)


def bank_for(pairs: Pairs, lags: int, capacity: int, context: Context, words: bool = False) -> Bank:
    """The bank for these pairs, with `lags` earlier outputs among its leaves, and so without that many first pairs."""
    codes = [*range(INPUT, INPUT + len(pairs.names)), *range(EARLIER + 1, EARLIER + 1 + lags)]
    variables = dict(zip(codes, pairs.table(Arithmetic.WHOLE, lags).columns[:, lags:], strict=True))
    return enumerate_bank(variables, bank_operators(context, words), capacity, context.checkpoint)


def enumerate_bank(
    variables: dict[int, np.ndarray],
    operators: tuple[int, ...],
    capacity: int,
    checkpoint: Checkpoint,
    leaves: Leaves | None = None,
    highest: int = LEVELS - 1,
) -> Bank:
    """The shortest formulas, up to `capacity` and the `highest` level.

    `variables` has the values of each leaf but the constants, by code.
    """
    rows = len(next(iter(variables.values())))
    values = np.empty((capacity, rows), np.int64)
    codes, operands = np.empty(capacity, np.int16), np.empty((capacity, 2), np.int32)
    seen = np.zeros(2 << capacity.bit_length(), np.uint64)
    leaves = leaves or _leaves(tuple(variables))
    starts, count, tries = np.zeros(LEVELS + 1, np.int64), 0, 0
    words = any(code > POWER for code in operators) or None
    for level in range(highest + 1):
        for code, value in leaves.get(level, [])[: capacity - count]:
            values[count], codes[count], operands[count] = variables.get(code, value), code, value
            count += _is_new(values, count, seen)
        for code in operators:
            checkpoint()
            count, tried = _combine(code, level - level_of(code), starts, count, values, codes, operands, seen, words)
            tries += tried
        starts[level + 1 :] = count
        if count == capacity or tries > _TRIES_PER_ENTRY * capacity:
            break
    return Bank(values[:count], codes[:count], operands[:count], starts, level - (count == capacity), operators)


@cache
def _leaves(variables: tuple[int, ...]) -> Leaves:
    leaves: Leaves = {}
    for code, value in [*((code, 0) for code in variables), *((CONSTANT, value) for value in _CONSTANTS)]:
        leaves.setdefault(level_of(code, value, len(variables)), []).append((code, value))
    return leaves


@kernel(_nrt=False, forceinline=True)
def combine_entries(
    code: int, values: np.ndarray, left: int, right: int, result: np.ndarray, words: bool | None = True
) -> bool:
    """Whether an operator on two entries has a value at every pair. The values go into `result`.

    Where `words` is None, numba leaves their code out, and a first search starts a second sooner.
    """
    for row in range(len(result) - 1, -1, -1):  # the last pairs tend to be the first to overflow
        if words is None:
            result[row] = apply_whole(code, values[left, row], values[right, row])
        else:
            result[row] = apply_whole_or_word(code, values[left, row], values[right, row])
        if result[row] == NO_VALUE:
            return False
    return True


@kernel(_nrt=False)
def _is_new(values: np.ndarray, entry: int, seen: np.ndarray) -> bool:
    """Whether an entry's values are new. `seen` is a hash set of digests, which gains this entry's."""
    digest = _MIXER
    for row in range(values.shape[1]):
        digest = (digest ^ np.uint64(values[entry, row])) * _MIXER
        digest ^= digest >> np.uint64(29)
    slot = np.int64(digest >> np.uint64(8)) & (len(seen) - 1)
    while seen[slot]:
        if seen[slot] == digest:
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = digest
    return True


@kernel(_nrt=False)
def _combine(
    code: int,
    level: int,
    starts: np.ndarray,
    count: int,
    values: np.ndarray,
    codes: np.ndarray,
    operands: np.ndarray,
    seen: np.ndarray,
    words: bool | None,
) -> tuple[int, int]:
    """Add the operator on all entries whose levels add up to `level`. Gives the new count, and how many were tried."""
    tried, is_unary = 0, arity(code) == 1
    for left_level in range(max(level, 0) if is_unary else 0, level + is_unary):
        first, end = starts[level - left_level], starts[level - left_level + 1]
        for left in range(starts[left_level], starts[left_level + 1]):
            lowest = max(first, left) if is_unary or code in SYMMETRIC else first
            for right in range(lowest, left + 1 if is_unary else end):
                if count == len(codes):
                    return count, tried
                tried += 1
                if combine_entries(code, values, left, right, values[count], words) and _is_new(values, count, seen):
                    codes[count], operands[count, 0], operands[count, 1] = code, left, right
                    count += 1
    return count, tried
