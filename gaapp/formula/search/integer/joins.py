"""The target as one operator on two entries of a bank: a join, as in databases, and not the word `join`.

Entries are grouped by their value at one pair, so the operator is inverted once for each two groups. That also works
for / and %, which have no single inverse.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.operator_kernels import apply_whole
from gaapp.formula.expression.operators import DIVIDE, MULTIPLY, POWER, REMAINDER
from gaapp.formula.expression.trees import Node, operation
from gaapp.formula.search.integer.bank import Bank, level_of
from gaapp.formula.search.stages import Context

_MOST_FOUND = 4  # the shortest, and a few rivals
_WORK_PER_PART = 3_000_000  # pairs of entries tried between checkpoints


class _Side(NamedTuple):
    """One operand's entries, in groups.

    Group g has the places from `bounds[g, 0]` to `bounds[g, 1]`. Groups, and their members, go shortest first.
    """

    entries: np.ndarray
    levels: np.ndarray
    checks: np.ndarray  # the values at a second pair
    keys: np.ndarray
    bounds: np.ndarray


def join(context: Context, bank: Bank, target: np.ndarray, code: int, work: float, bits: float) -> Iterator[Node]:
    """The few shortest. Ever longer ones are tried, up to `bits`, until there are some or the `work` is spent."""
    bank = bank.first(int(bank.starts[int(max(0, min(bits - level_of(code), len(bank.starts) - 1)))]))
    by_size = np.argsort(abs(target), kind="stable")
    key_row, check_row = int(by_size[len(target) // 2]), int(by_size[-1])
    sides = context.map(lambda side: _side(bank, _possible(bank, target, code, side), key_row, check_row), (0, 1))
    if not all(len(side.entries) for side in sides):
        return
    left, right = map(tuple, sides)
    highest = int(min(sum(side.levels.max() for side in sides), bits - level_of(code)))
    hits: list[list[int]] = []
    spent = 0

    def search(task: tuple[int, int, int]) -> tuple[list[list[int]], int]:
        found = np.empty((64, 2), np.int64)
        count, tried = _join(code, *task, left, right, bank.values, target, key_row, check_row, found)
        return found[:count].tolist(), tried

    for limit in range(min(highest, bank.complete), highest + 2, 2):
        parts = 1 + 3 * spent // _WORK_PER_PART
        results = context.map(search, [(limit, part, parts) for part in range(parts)])
        hits, spent = [hit for found, _ in results for hit in found], sum(tried for _, tried in results)
        if hits or 3 * spent > work:
            break
    for first, second in sorted(hits, key=lambda hit: (bank.levels[hit].sum(), hit))[:_MOST_FOUND]:
        yield operation(code, bank.tree(first), bank.tree(second))


def divisors(bank: Bank, target: np.ndarray) -> np.ndarray:
    """The entries that divide every output. An output of zero has any divisor."""
    return _possible(bank, target, MULTIPLY, 0)


def _possible(bank: Bank, target: np.ndarray, code: int, side: int) -> np.ndarray:
    possible = np.empty(len(bank), bool)
    _mark_possible(code, side, bank.values, target, possible)
    return np.flatnonzero(possible)


def _side(bank: Bank, entries: np.ndarray, key_row: int, check_row: int) -> _Side:
    keys = bank.values[entries, key_row]
    order = np.argsort(keys, kind="stable")
    entries, keys = entries[order], keys[order]
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
    groups = np.argsort(entries[starts])
    bounds = np.column_stack([starts, np.r_[starts[1:], len(keys)][: len(starts)]])[groups]
    return _Side(entries, bank.levels[entries], bank.values[entries, check_row], keys[starts][groups], bounds)


@kernel(_nrt=False)
def _is_possible(code: int, side: int, value: int, wanted: int) -> bool:
    """Whether some other operand could make `wanted` of this one."""
    if code == MULTIPLY or (code == POWER and side == 0):
        return wanted == 0 or (wanted == 1 and code == POWER) or apply_whole(REMAINDER, wanted, value) == 0
    if code == POWER:
        return value >= 0 and (value < 64 or abs(wanted) <= 1)
    if code == DIVIDE:
        return abs(value) >= abs(wanted) if side == 0 else value != 0
    if code == REMAINDER and side == 0:
        return value >= wanted if wanted > 0 else value <= wanted or wanted == 0
    return code != REMAINDER or abs(value) > abs(wanted)


@kernel(_nrt=False)
def _mark_possible(code: int, side: int, values: np.ndarray, target: np.ndarray, possible: np.ndarray) -> None:
    for entry in range(len(values)):
        row = 0
        while row < len(target) and _is_possible(code, side, values[entry, row], target[row]):
            row += 1
        possible[entry] = row == len(target)


@kernel(_nrt=False)
def _join(
    code: int,
    limit: int,
    part: int,
    parts: int,
    left: tuple[np.ndarray, ...],
    right: tuple[np.ndarray, ...],
    values: np.ndarray,
    target: np.ndarray,
    key_row: int,
    check_row: int,
    found: np.ndarray,
) -> tuple[int, int]:
    """Operands whose levels add up to `limit` at most. Gives how many were found, and how many were tried."""
    left_entries, left_levels, left_checks, left_keys, left_bounds = left
    right_entries, right_levels, right_checks, right_keys, right_bounds = right
    count = tried = 0
    for left_group in range(len(left_keys)):
        left_start, left_end = left_bounds[left_group, 0], left_bounds[left_group, 1]
        for right_group in range((part + left_group) % parts, len(right_keys), parts):
            right_start, right_end = right_bounds[right_group, 0], right_bounds[right_group, 1]
            if left_levels[left_start] + right_levels[right_start] > limit:
                break
            tried += 1
            if apply_whole(code, left_keys[left_group], right_keys[right_group]) != target[key_row]:
                continue
            for one in range(left_start, left_end):
                if left_levels[one] + right_levels[right_start] > limit:
                    break
                for other in range(right_start, right_end):
                    if left_levels[one] + right_levels[other] > limit:
                        break
                    tried += 1
                    if apply_whole(code, left_checks[one], right_checks[other]) != target[check_row]:
                        continue
                    first, second, row = left_entries[one], right_entries[other], 0
                    while (
                        row < len(target) and apply_whole(code, values[first, row], values[second, row]) == target[row]
                    ):
                        row += 1
                    tried += row
                    if row == len(target) and count < len(found):
                        found[count, 0], found[count, 1] = first, second
                        count += 1
    return count, tried
