"""Crossover and mutation of whole formulas as postfix trees."""

import math

import numpy as np

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.kernels import arity, first_operand, random_below, subtree_start
from gaapp.formula.expression.operators import CONSTANT

Tree = tuple[np.ndarray, np.ndarray]  # codes and constants
Forest = tuple[np.ndarray, np.ndarray, np.ndarray]  # those of many trees, and their lengths

SWAP, NUDGE, GROW, SHRINK, REPLACE, REPLACE_BY_CLOSEST, GROW_CLOSEST = range(7)
KINDS = (
    "swap an operator",
    "nudge a number",
    "grow a branch",
    "cut a branch",
    "replace a branch",
    "fit a branch anew",
    "grow a fitted branch",
)
MUTATIONS = len(KINDS)
LONGEST = 48  # nodes that a child may have
NOWHERE = -1  # no place awaits a block

_CROSSOVER_CHANCE = 0.4
_SECOND_MUTATION_CHANCE = 0.35
_CHOICE_CHANCE = 0.5  # that a fitted branch grows under a new choice, on an island that has tests


@kernel(_nrt=False)
def make_room(tree: Tree, length: int, start: int, end: int, size: int) -> int:
    """Turn the places from `start` up to `end` into `size` places. Gives the new length."""
    codes, constants = tree
    shift = size - (end - start)
    for step in range(length - end):
        place = length - 1 - step if shift > 0 else end + step
        codes[place + shift], constants[place + shift] = codes[place], constants[place]
    return length + shift


@kernel(_nrt=False)
def graft(tree: Tree, length: int, start: int, end: int, donors: Forest, donor: int, root: int) -> int:
    """Put a donor's subtree in the places from `start` up to `end`, if there is room. Gives the new length."""
    first = subtree_start(donors[0][donor], root)
    size = root + 1 - first
    if length + size - (end - start) > LONGEST:
        return length
    length = make_room(tree, length, start, end, size)
    for step in range(size):
        tree[0][start + step], tree[1][start + step] = donors[0][donor, first + step], donors[1][donor, first + step]
    return length


@kernel(_nrt=False)
def insert(tree: Tree, length: int, place: int, code: int, value: float) -> int:
    length = make_room(tree, length, place, place, 1)
    tree[0][place], tree[1][place] = code, value
    return length


@kernel(_nrt=False)
def _early(count: int, rng: np.random.Generator) -> int:
    """A random place below `count`, where the first few are about as likely as all the rest."""
    return int(math.exp(math.log(count + 3) * rng.random()) * (count / (count + 3)))


@kernel(_nrt=False)
def _nudged(value: float, rng: np.random.Generator) -> float:
    step = (2 * rng.random() - 1) * (abs(value) + 3) * (1.0 if rng.random() < 0.3 else 0.2)
    return min(max(value + (np.ceil(step) if step > 0 else np.floor(step)), -1e15), 1e15)


@kernel(_nrt=False)
def _choose(tree: Tree, length: int, start: int, end: int, test: int, tests: Forest, is_then: bool) -> tuple[int, int]:
    """Make the subtree from `start` up to `end` one branch of a choice. Gives the new length, and the other's place.

    A test is a choice whose two branches are leaves.
    """
    codes, constants, size = tests[0][test], tests[1][test], tests[2][test] - 3
    length = insert(tree, length, end, codes[size + 2], 0.0)
    other = end if is_then else start
    length = make_room(tree, insert(tree, length, other, CONSTANT, 0.0), start, start, size)
    for step in range(size):
        tree[0][start + step], tree[1][start + step] = codes[step], constants[step]
    return length, other + size


@kernel(_nrt=False)
def _mutate(
    kind: int, tree: Tree, length: int, blocks: Forest, tests: Forest, operators: np.ndarray, rng: np.random.Generator
) -> tuple[int, int]:
    """Gives the new length, and the root of the subtree that the closest block is to replace, if any."""
    codes, constants = tree
    root, operator = random_below(length, rng), operators[random_below(len(operators), rng)]
    for _ in range(length if kind in (NUDGE, SHRINK) else 0):
        if codes[root] == CONSTANT if kind == NUDGE else codes[root] < CONSTANT:
            break
        root = (root + 1) % length
    start, code = subtree_start(codes, root), codes[root]
    block = _early(len(blocks[2]), rng)
    if kind == REPLACE_BY_CLOSEST:
        return length, root
    if kind == NUDGE and code == CONSTANT:
        constants[root] = _nudged(constants[root], rng)
        return length, NOWHERE
    if kind == SWAP and arity(operator) == arity(code) and operator != code:
        codes[root] = operator
        return length, NOWHERE
    if kind == SHRINK and code < CONSTANT:
        middle = subtree_start(codes, root - 1)
        if middle > start and rng.random() < 0.5:
            return make_room(tree, length, first_operand(codes, root) + 1, root + 1, 0), NOWHERE
        return make_room(tree, make_room(tree, length, root, root + 1, 0), start, middle, 0), NOWHERE
    if kind == GROW_CLOSEST and len(tests[2]) and rng.random() < _CHOICE_CHANCE:
        test = random_below(len(tests[2]), rng)
        if rng.random() < 0.5:  # most choices are the whole rule
            start, root = 0, length - 1
        if length + tests[2][test] <= LONGEST:
            return _choose(tree, length, start, root + 1, test, tests, rng.random() < 0.5)
    if kind in (GROW, GROW_CLOSEST) and length + blocks[2][block] < LONGEST:
        length = insert(tree, length, root + 1, operator, 0.0)
        if arity(operator) == 1:
            return length, NOWHERE
        place = start if rng.random() < 0.4 else root + 1
        length = graft(tree, length, place, place, blocks, block, blocks[2][block] - 1)
        return length, place + blocks[2][block] - 1 if kind == GROW_CLOSEST else NOWHERE
    return graft(tree, length, start, root + 1, blocks, block, blocks[2][block] - 1), NOWHERE


@kernel
def breed(
    parents: Forest,
    children: Forest,
    blocks: Forest,
    tests: Forest,
    operators: np.ndarray,
    cumulative: np.ndarray,
    rng: np.random.Generator,
    births: np.ndarray,
) -> None:
    """Fill `children`. Parents are best first, and `cumulative` sums the probabilities of the kinds of mutation.

    Each row of `births` gets a child's mother, its last mutation, the place that awaits the closest block, and its
    father, who is its mother if it was not crossed.
    """
    for child in range(len(births)):
        mother, father = int(len(parents[2]) * rng.random() ** 2), random_below(len(parents[2]), rng)
        tree = children[0][child], children[1][child]
        length = graft(tree, 0, 0, 0, parents, mother, parents[2][mother] - 1)
        births[child, 3] = mother
        if rng.random() < _CROSSOVER_CHANCE:
            births[child, 3] = father
            root = random_below(length, rng)
            start = subtree_start(tree[0], root)
            length = graft(tree, length, start, root + 1, parents, father, random_below(parents[2][father], rng))
        kind, place = 0, NOWHERE
        for _ in range(2 if rng.random() < _SECOND_MUTATION_CHANCE else 1):
            draw, kind = rng.random() * cumulative[-1], 0
            while cumulative[kind] < draw:
                kind += 1
            length, place = _mutate(kind, tree, length, blocks, tests, operators, rng)
        children[2][child] = length
        births[child, 0], births[child, 1], births[child, 2] = mother, kind, place
