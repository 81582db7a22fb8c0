"""An island's judge of whole trees: it fills their open places by semantic backpropagation, and scores them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.kernels import arity, evaluate, first_operand, order_of, subtree_start, trace_values
from gaapp.formula.expression.operator_kernels import apply_whole
from gaapp.formula.expression.operators import (
    ADD,
    CONSTANT,
    DIVIDE,
    IF_EQUAL,
    MAX,
    MIN,
    MULTIPLY,
    NO_VALUE,
    OPERATORS,
    POWER,
    REMAINDER,
    SUBTRACT,
    Arithmetic,
    operator_codes,
)
from gaapp.formula.expression.trees import WIDTH, Formula, constant, operation, postfix_formula
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.bits import miss_bits, node_bits, start_bits
from gaapp.formula.search.integer.bank import bank_for, bank_operators
from gaapp.formula.search.integer.choices import tests_for
from gaapp.formula.search.integer.sample import exact_sample, kernel_sample, may_recur, opening
from gaapp.formula.search.integer.variation import LONGEST, NOWHERE, Forest, Tree, graft, insert
from gaapp.formula.search.stages import Context
from gaapp.formula.search.state import Population

_BLOCKS = 3000  # each is scored for every child that asks for the closest
_LAGS = 2  # longer recurrences are linear as a rule, and found by algebra

Postfix = tuple[tuple[int, float], ...]  # the code and the constant of each node


@dataclass(frozen=True, eq=False)
class Blocks:
    """The small formulas that mutations build with, smallest first."""

    trees: Forest
    values: np.ndarray  # pairs by blocks

    @classmethod
    def of(cls, formulas: Sequence[Postfix], values: np.ndarray) -> "Blocks":
        """The blocks of these formulas, each of which has a row in `values`."""
        return cls(_forest(formulas), np.array(values.T, float, order="C"))

    def draw(self, count: int, rng: np.random.Generator) -> Population:
        population = Population.empty(count, WIDTH)
        chosen = (len(self.trees[2]) * rng.random(count) ** 2).astype(int)
        codes, constants, population.lengths[:] = (array[chosen] for array in self.trees)
        population.codes[:, : codes.shape[1]], population.constants[:, : codes.shape[1]] = codes, constants
        return population


def _forest(formulas: Sequence[Postfix]) -> Forest:
    lengths = np.array([len(formula) for formula in formulas], np.int64)
    nodes = np.zeros((len(formulas), lengths.max(initial=0), 2))
    nodes[np.arange(nodes.shape[1]) < lengths[:, None]] = np.reshape([*chain(*formulas)], (-1, 2))
    codes = nodes[..., 0].astype(np.int16)
    return codes, nodes[..., 1] * (codes == CONSTANT), lengths


def evaluators(context: Context) -> list["Evaluator"]:
    """One for each island. Earlier outputs, words and choices would crowd out all else, so most go without them."""
    sample = kernel_sample(context)
    if not len(sample) or not len(operator_codes(context.settings.operators, Arithmetic.WHOLE)):
        return []
    plain = Evaluator(context, sample, lags=0)
    start = opening(context)
    recurs = may_recur(context) and len(start) > 3 * _LAGS
    more = exact_sample(context).within_int64()
    wider = Evaluator(context, more, lags=0) if len(more) > len(sample) else plain
    recurring = Evaluator(context, start, _LAGS) if recurs else wider
    choosing = Evaluator(context, sample, 0, choices=True) if "if" in context.settings.operators else plain
    return [plain, wider, choosing, recurring, plain, wider, Evaluator(context, sample, 0, words=True), recurring]


class Evaluator:
    """Scores the trees of an island on some of the pairs."""

    def __init__(self, context: Context, pairs: Pairs, lags: int, words: bool = False, choices: bool = False) -> None:
        self.operators = np.array(bank_operators(context) + bank_operators(context, words) * words, np.int16)
        self._pairs, self._lags = pairs, lags
        self._columns, self._outputs, _ = pairs.table(Arithmetic.WHOLE, lags)
        bank = bank_for(pairs, lags, _BLOCKS, context, words)
        formulas: list[Postfix] = []
        for code, (left, right) in zip(bank.codes.tolist(), bank.operands.tolist(), strict=True):
            operands = (left, right)[: OPERATORS[code].arity] if code < CONSTANT else ()
            formulas.append((*(node for each in operands for node in formulas[each]), (code, 0 if operands else left)))
        self.blocks = Blocks.of(formulas, bank.values)
        tests = (operation(*test, constant(0), constant(0)).postfix() for test in tests_for(pairs, lags) if choices)
        symbols = context.settings.operators
        allowed = (
            each for each in tests if all(OPERATORS[node.code].symbol in symbols for node in each if node.operands)
        )
        self.tests = _forest([tuple((node.code, node.value) for node in each) for each in allowed])
        self._odds = 2.0 ** (bank.levels / 2)

    def evaluate(self, newborn: Population, places: np.ndarray, rng: np.random.Generator) -> None:
        """Put the closest block at each tree's place, if it has one, and fill in the misfits and losses."""
        anchors = rng.integers(-len(self.blocks.values), len(self.blocks.values), len(places))
        if ADD not in self.operators:
            anchors[:] = NOWHERE
        blocks = self.blocks.trees, self.blocks.values, self._odds
        _put_closest(newborn.trees, places, anchors, self._columns, self._outputs, *blocks)
        _score(newborn.trees, self._columns, self._outputs, self._lags, newborn.misfits, newborn.losses)

    def formula(self, codes: np.ndarray, constants: np.ndarray) -> Formula:
        return self._pairs.started(postfix_formula(codes, constants, self._pairs.names))


@kernel
def _score(
    trees: Forest, columns: np.ndarray, outputs: np.ndarray, lags: int, misfits: np.ndarray, losses: np.ndarray
) -> None:
    codes, constants, lengths = trees
    rows = len(outputs)
    stack, whole = np.empty((LONGEST, rows), np.int64), np.empty(LONGEST, np.int64)
    differences = np.empty(rows)
    for tree in range(len(lengths)):
        length = lengths[tree]
        order = order_of(codes[tree], length)
        if order > lags:
            misfits[tree] = losses[tree] = math.inf
            continue
        bits = 0.0
        for place in range(length):
            whole[place] = constants[tree, place]
            bits += node_bits(codes[tree, place], constants[tree, place], len(columns) - lags)
        evaluate(codes[tree], whole, length, columns, 0, rows, stack)
        for row in range(rows):
            difference = apply_whole(SUBTRACT, stack[0, row], outputs[row])
            differences[row] = 0 if row < order else math.nan if difference == NO_VALUE else difference
            if row < order:
                bits += start_bits(float(outputs[row]))
        misfits[tree] = miss_bits(differences, True)
        losses[tree] = misfits[tree] + bits


@kernel(_nrt=False)
def _inverted(code: int, is_left: bool, left: float, right: float, wanted: float) -> tuple[float, float]:
    """The value of one operand that gives what is wanted, and how fast the result changes with that operand."""
    other = right if is_left else left
    if code == ADD:
        return wanted - other, 1.0
    if code == SUBTRACT:
        return wanted + right if is_left else left - wanted, 1.0
    if code == MULTIPLY:
        return wanted / other, abs(other)
    if code == DIVIDE:
        middle = wanted + math.copysign(0.5 - 0.5 / abs(right), wanted) * (wanted != 0)
        return (middle * right, 1 / abs(right)) if is_left else (left / middle, abs(middle * middle / left))
    if code == REMAINDER:
        if is_left:
            return wanted + right * np.rint((left - wanted) / right), 1.0
        times = max(1.0, np.rint(abs((left - wanted) / right)))
        return math.copysign(abs(left - wanted) / times, right), times * (left != wanted)
    if code > POWER:  # most words cannot be undone
        return wanted, 1.0 * (code in (MIN, MAX) and wanted != other)
    if is_left:
        root = math.copysign(abs(wanted) ** (1 / right), wanted if right % 2 else left)
        return root, max(1.0, abs(right * wanted / root))
    return math.log(abs(wanted)) / math.log(abs(left)), abs(wanted)


@kernel(_nrt=False)
def _backpropagate(
    tree: Tree, length: int, place: int, columns: np.ndarray, values: np.ndarray, desired: np.ndarray
) -> None:
    """Turn `desired` from the outputs and ones into the values wanted at `place`, and their weights."""
    codes, constants = tree
    trace_values(codes, constants, columns, values[:length])
    node = length - 1
    while node != place:
        left = first_operand(codes, node)
        if arity(codes[node]) > 2:  # a branch should give what the choice does, at the pairs that take it
            then = subtree_start(codes, node - 1) - 1
            right = subtree_start(codes, then) - 1
            if place <= right:
                return
            for row in range(values.shape[1]):
                one, other = values[left, row], values[right, row]
                desired[1, row] *= (one == other if codes[node] == IF_EQUAL else one < other) == (place <= then)
            node = then if place <= then else node - 1
            continue
        for row in range(values.shape[1]):
            operands = float(values[left, row]), float(values[node - 1, row])
            wanted, slope = _inverted(codes[node], place <= left, operands[0], operands[1], desired[0, row])
            is_known = abs(wanted) + slope < 1e18
            desired[0, row], desired[1, row] = wanted if is_known else 0.0, desired[1, row] * slope if is_known else 0.0
        node = left if place <= left else node - 1


@kernel
def _put_closest(
    trees: Forest,
    places: np.ndarray,
    anchors: np.ndarray,
    columns: np.ndarray,
    outputs: np.ndarray,
    blocks: Forest,
    block_values: np.ndarray,
    block_odds: np.ndarray,
) -> None:
    """Put the closest block at each place. Where a tree's anchor is a pair, a constant makes it right there."""
    rows, count = block_values.shape
    skipped = len(outputs) - rows
    values, desired = np.empty((LONGEST, rows), np.int64), np.empty((2, rows))
    odds, offsets = np.empty(count), np.empty(count)
    for index in range(len(places)):
        tree, length, place, anchor = (trees[0][index], trees[1][index]), trees[2][index], places[index], anchors[index]
        if place == NOWHERE:
            continue
        for row in range(rows):
            desired[0, row], desired[1, row] = outputs[skipped + row], 1.0
        _backpropagate(tree, length, place, columns, values, desired)
        for block in range(count):
            offsets[block] = np.rint(desired[0, anchor]) - block_values[anchor, block] if anchor >= 0 else 0.0
            odds[block] = block_odds[block] * (1 + abs(offsets[block]))
        for row in range(rows):  # a product of errors ranks as the sum of their logarithms does, and is far faster
            wanted, weight, given = desired[0, row], desired[1, row], block_values[row]
            for block in range(count):
                error = abs(given[block] + offsets[block] - wanted) * weight
                odds[block] *= 1.0 if error < 0.5 else 4 * (1 + error)
        best = 0
        for block in range(count):
            if odds[block] < odds[best]:
                best = block
        start, size = subtree_start(tree[0], place), blocks[2][best]
        if length + size + 2 - (place + 1 - start) <= LONGEST:
            length = graft(tree, length, start, place + 1, blocks, best, size - 1)
            if 0 < abs(offsets[best]) < 1e15:
                length = insert(
                    tree, insert(tree, length, start + size, ADD, 0.0), start + size, CONSTANT, offsets[best]
                )
            trees[2][index] = length
