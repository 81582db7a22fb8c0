"""Random trees, mutated copies, duplicates and scores, compiled. All trees here have one input and whole numbers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.kernels import random_below, score, subtree_start
from gaapp.formula.expression.operator_kernels import apply_whole
from gaapp.formula.expression.operators import ADD, CONSTANT, INPUT, NO_VALUE

MOST_NEW_LEAVES = 4

_LONE_LEAF_CHANCE = 0.1
_USUAL_CONSTANTS = (1, 2, 3, 10)
_GROW, _SHRINK, _NEW_OPERATOR, _NEW_SIDE = range(4)


class Rules(NamedTuple):
    operators: np.ndarray
    own_numbers: np.ndarray  # the user's inputs and outputs
    constant_chance: float
    constant_step: float
    restructure_chance: float


@kernel(_nrt=False)
def _write_random(codes: np.ndarray, constants: np.ndarray, end: int, leaves: int, rules: Rules, rng: Generator) -> int:
    """Write a random tree from `end` on, and give the new end."""
    waiting = 0
    while leaves or waiting > 1:
        constants[end] = 0
        if waiting > 1 and (not leaves or random_below(2, rng)):
            codes[end] = rules.operators[random_below(len(rules.operators), rng)]
            waiting -= 1
        else:
            kind = random_below(4, rng)
            codes[end] = INPUT if kind < 2 else CONSTANT
            if kind == 2:
                constants[end] = _USUAL_CONSTANTS[random_below(len(_USUAL_CONSTANTS), rng)]
            elif kind == 3:
                constants[end] = rules.own_numbers[random_below(len(rules.own_numbers), rng)]
            waiting += 1
            leaves -= 1
        end += 1
    return end


@kernel(_nrt=False)
def renew(
    codes: np.ndarray, constants: np.ndarray, lengths: np.ndarray, chosen: np.ndarray, rules: Rules, rng: Generator
) -> None:
    """Replace the chosen trees with small random ones. Most have an operator, since only operators can grow."""
    for tree in range(len(lengths)):
        if chosen[tree]:
            leaves = 1 if rng.random() < _LONE_LEAF_CHANCE else 2 + random_below(MOST_NEW_LEAVES - 1, rng)
            lengths[tree] = _write_random(codes[tree], constants[tree], 0, leaves, rules, rng)


@kernel(_nrt=False)
def _changed_constant(value: int, share: float, rng: Generator) -> int:
    step = max(1, int(min(abs(value) * share * rng.random(), 2.0**62)))
    changed = apply_whole(ADD, value, step if random_below(2, rng) else -step)
    return value if changed == NO_VALUE else changed


@kernel(_nrt=False)
def _swap_sides(codes: np.ndarray, constants: np.ndarray, start: int, middle: int, end: int) -> None:
    for low, high in ((start, middle - 1), (middle, end - 1), (start, end - 1)):  # three reversals make a rotation
        for step in range((high - low + 1) // 2):
            codes[low + step], codes[high - step] = codes[high - step], codes[low + step]
            constants[low + step], constants[high - step] = constants[high - step], constants[low + step]


@kernel(_nrt=False)
def _restructure(codes: np.ndarray, constants: np.ndarray, end: int, room: int, rules: Rules, rng: Generator) -> int:
    """Change the operator node that was written last, and give the new end."""
    change, on_left = random_below(4, rng), random_below(2, rng)
    operator = rules.operators[random_below(len(rules.operators), rng)]
    if change == _NEW_OPERATOR:
        codes[end - 1] = operator
        return end
    if change != _SHRINK and room < 2 * MOST_NEW_LEAVES:
        return end
    start = subtree_start(codes, end - 1)
    if change != _GROW:  # one side goes
        operator, middle = codes[end - 1], subtree_start(codes, end - 2)
        if on_left:
            _swap_sides(codes, constants, start, middle, end - 1)
        end = start + end - 1 - middle if on_left else middle
        if change == _SHRINK:
            return end
    grown = _write_random(codes, constants, end, 1 + random_below(MOST_NEW_LEAVES - 1, rng), rules, rng)
    if on_left:
        _swap_sides(codes, constants, start, end, grown)
    codes[grown], constants[grown] = operator, 0
    return grown + 1


@kernel(_nrt=False)
def breed(
    parents: tuple[np.ndarray, np.ndarray, np.ndarray],
    ranking: np.ndarray,
    children: tuple[np.ndarray, np.ndarray, np.ndarray],
    rules: Rules,
    rng: Generator,
) -> None:
    """Fill `children` with two mutated copies of each of the better half, made node by node."""
    parent_codes, parent_constants, parent_lengths = parents
    child_codes, child_constants, child_lengths = children
    for child in range(len(child_lengths)):
        parent, codes, constants = ranking[child // 2], child_codes[child], child_constants[child]
        end = 0
        for place in range(parent_lengths[parent]):
            code, value = parent_codes[parent, place], parent_constants[parent, place]
            if code == CONSTANT and rng.random() < rules.constant_chance:
                value = _changed_constant(value, rules.constant_step, rng)
            codes[end], constants[end] = code, value
            end += 1
            if code < CONSTANT and rng.random() < rules.restructure_chance:
                room = len(codes) - end - (parent_lengths[parent] - place - 1)
                end = _restructure(codes, constants, end, room, rules, rng)
        child_lengths[child] = end


@kernel(_nrt=False)
def fingerprint(codes: np.ndarray, constants: np.ndarray, lengths: np.ndarray, prints: np.ndarray) -> None:
    """Hash each tree. Equal trees get equal numbers, and others all but never do."""
    for tree in range(len(lengths)):
        mixed = np.int64(0)
        for place in range(lengths[tree]):
            for part in (np.int64(codes[tree, place]), constants[tree, place]):
                mixed = (mixed ^ part ^ (mixed >> 29)) * 0x5851F42D4C957F2D + 1
        prints[tree] = mixed


@kernel(_nrt=False)
def score_all(trees: tuple[np.ndarray, ...], data: Any, stack: np.ndarray, scores: np.ndarray) -> None:
    """Fill each row of `scores` with a tree's hits, pairs with no value, and sum of differences."""
    codes, constants, lengths = trees
    for tree in range(len(lengths)):
        hits, undefined, difference = score(codes[tree], constants[tree], lengths[tree], data, stack)
        scores[tree, 0], scores[tree, 1], scores[tree, 2] = hits, undefined, difference
