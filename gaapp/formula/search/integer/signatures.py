"""Signatures, which turn "is this a multiple of that, but for a sum of known terms?" into a look-up.

Two linear forms that are zero on the known terms send each vector to a point of a plane, and the signature is that
point's direction. The arithmetic wraps around at 2^64, so it is both exact and fast.
"""

from collections.abc import Sequence

import numpy as np

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.operators import CONSTANT, MULTIPLY
from gaapp.formula.search.integer.bank import combine_entries

KNOWN = 0  # the signature of a sum of the known terms themselves
_WRAP = 2**64
_KEPT = 2**42 - 1  # dividing by an even number spoils the highest bits


def linear_forms(known: Sequence[Sequence[int]], rows: Sequence[int], width: int, count: int = 2) -> np.ndarray:
    """`count` forms on vectors of that width, which read only `rows` and are zero on every known vector."""
    forms = np.zeros((count + len(known), width), np.uint64)
    forms[:, rows] = np.random.SFC64(0).random_raw((len(forms), len(rows)))
    for vector in known:
        results = (forms @ np.array([value % _WRAP for value in vector], np.uint64)).tolist()
        evenness = [result & -result or _WRAP for result in results]
        pivot = evenness.index(shared := min(evenness))
        if shared <= _KEPT:
            inverse = pow(results[pivot] // shared, -1, _WRAP)
            multiples = np.array([result // shared * inverse % _WRAP for result in results], np.uint64)
            forms = np.delete(forms - np.outer(multiples, forms[pivot]), pivot, axis=0)
    return forms[:count]


@kernel(_nrt=False)
def signature(vector: np.ndarray, forms: np.ndarray) -> int:
    first = second = np.uint64(0)
    for row in range(len(vector)):
        first += forms[0, row] * np.uint64(vector[row])
        second += forms[1, row] * np.uint64(vector[row])
    one = np.uint64(1)
    if not (first | second) & np.uint64(_KEPT):
        return KNOWN
    while not (first | second) & one:
        first, second = first >> one, second >> one
    swapped = not first & one
    if swapped:
        first, second = second, first
    inverse = (np.uint64(3) * first) ^ np.uint64(2)
    for _ in range(4):  # Newton's method doubles the correct bits each time
        inverse *= np.uint64(2) - first * inverse
    return 1 + swapped + 2 * np.int64(second * inverse & np.uint64(_KEPT))  # type: ignore[return-value]


def signatures(values: np.ndarray, forms: np.ndarray) -> np.ndarray:
    signed = np.empty(len(values), np.int64)
    _sign(values, forms, signed)
    return signed


def firsts(signed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each entry the first with its signature, and a hash table of those first entries."""
    first, slots = np.empty(len(signed), np.int32), np.full(2 << len(signed).bit_length(), -1, np.int32)
    _index(signed, slots, first)
    return first, slots


@kernel(_nrt=False)
def _sign(values: np.ndarray, forms: np.ndarray, signed: np.ndarray) -> None:
    for entry in range(len(values)):
        signed[entry] = signature(values[entry], forms)


@kernel(_nrt=False)
def _slot(sought: int, signed: np.ndarray, slots: np.ndarray) -> int:
    slot = (sought >> 8) & (len(slots) - 1)
    while slots[slot] >= 0 and signed[slots[slot]] != sought:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel(_nrt=False)
def _index(signed: np.ndarray, slots: np.ndarray, first: np.ndarray) -> None:
    for entry in range(len(signed)):
        slot = _slot(signed[entry], signed, slots)
        if slots[slot] < 0:
            slots[slot] = entry
        first[entry] = slots[slot]


@kernel(_nrt=False)
def partners_beyond(
    code: int,
    level: int,
    part: int,
    parts: int,
    bank: tuple[np.ndarray, np.ndarray, np.ndarray],
    forms: tuple[np.ndarray, np.ndarray],
    index: tuple[np.ndarray, np.ndarray, np.ndarray],
    scratch: np.ndarray,
    found: np.ndarray,
) -> int:
    """Go through one part of a level that is too large to store, for formulas that an indexed entry completes.

    The second forms take the target as known, and the first do not. Rows of `found` get left, right and the partner.
    """
    (values, codes, starts), (plain_forms, target_forms), (plain, signed, slots) = bank, forms, index
    count = 0
    for left_level in range(level):
        first, size = starts[level - left_level], starts[level - left_level + 1] - starts[level - left_level]
        first, end = first + size * part // parts, first + size * (part + 1) // parts
        for left in range(starts[left_level], starts[left_level + 1] if first < end else 0):
            for right in range(max(first, left) if code == MULTIPLY else first, end):
                is_mere_multiple = code == MULTIPLY and (codes[left] == CONSTANT or codes[right] == CONSTANT)
                if is_mere_multiple or not combine_entries(code, values, left, right, scratch):
                    continue
                partner = slots[_slot(signature(scratch, target_forms), signed, slots)]
                if partner >= 0 and count < len(found) and signature(scratch, plain_forms) != plain[partner]:
                    found[count, 0], found[count, 1], found[count, 2] = left, right, partner
                    count += 1
    return count
