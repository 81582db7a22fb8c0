"""Rules around one word, such as 3*gcd(x + 4, 6) + x, and running totals."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.evaluation import whole_values
from gaapp.formula.expression.kernels import operate
from gaapp.formula.expression.trees import Formula, Node, constant, operation
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.prices import DRAFT_MULTIPLE_BITS
from gaapp.formula.search.integer import lookups
from gaapp.formula.search.integer.algebra import X, quotients
from gaapp.formula.search.integer.bank import SYMMETRIC, Bank, bank_operators, enumerate_bank, level_of
from gaapp.formula.search.integer.linear import Regressor, fitted_sum, monomials
from gaapp.formula.search.integer.lookups import Found, Lookup
from gaapp.formula.search.integer.sample import exact_sample, opening
from gaapp.formula.search.integer.signatures import linear_forms
from gaapp.formula.search.stages import Context

_OPERANDS = 8000  # room for all sums and products of three leaves, with up to three inputs
_CONSTANTS = range(1, 13)
_MOST_CALLS = 400_000  # of one word, on operands of two given lengths
_BATCH = 20_000  # calls between checkpoints
_SCREEN_ROWS = 4  # beyond those that a fit uses up: few wrong calls survive them
_MOST_FITTED = 4  # the shortest, and a few rivals
_LARGEST_GROWING = 200  # input; the factorial of a larger one is longer than any output
_MOST_PARTS, _MOST_HEADS = 3, 8  # of an output's digits, and the entries that are tried for each part
_ROOT_SLOPES = range(1, 65)


class _Call(NamedTuple):
    bits: float
    code: int
    left: int
    right: int
    factor: int


def calls(lookup: Lookup, leaves: tuple[int, ...], most_operands: int = 2) -> Found:
    """A word of sums and products, with that many leaves in all, and around it a factor, a divisor or a line."""
    context, target = lookup.context, lookup.target
    bank, by_leaves = context.cached("operands", lambda: _operands(lookup))
    line = lookup.polynomial(1, 3)
    tasks = []
    words = (code for code in bank_operators(context, words=True) if code in op.WORD_CODES)
    for code in (code for code in words if op.OPERATORS[code].arity <= most_operands):
        for counts in product(by_leaves, repeat=op.OPERATORS[code].arity):
            is_wanted = sum(counts) in leaves and not (code in SYMMETRIC and counts[0] < counts[1])
            if is_wanted and np.prod([len(by_leaves[count]) for count in counts]) <= _MOST_CALLS:
                operands = np.reshape(np.meshgrid(*(by_leaves[count] for count in counts)), (len(counts), -1))
                tasks += [(code, operands[:, at : at + _BATCH]) for at in range(0, operands.shape[1], _BATCH)]
    context.tried.append(sum(operands.shape[1] for _, operands in tasks))
    screen = _Screen(bank, target, line)
    hits = [hit for found in context.map(lambda task: screen.hits(*task), tasks) for hit in found]
    for _, code, left, right, factor in sorted(hits)[:_MOST_FITTED]:
        call = operation(code, *map(bank.tree, (left, right)[: op.OPERATORS[code].arity]))
        values = _values(code, bank.values, np.array([[left], [right]]))[0]
        if factor < 0:
            yield operation(op.DIVIDE, call, constant(-factor))
        else:
            term = Regressor(call, values.tolist()).times(line[factor])
            yield fitted_sum([term, *line], target.tolist(), lookup.allowed)


def _operands(lookup: Lookup) -> tuple[Bank, dict[int, np.ndarray]]:
    """Sums and products, and their entries by count of leaves. All leaves are given one level to that end."""
    variables = dict(enumerate(lookup.inputs.T, op.INPUT))
    leaves = {1: [*((code, 0) for code in variables), *((op.CONSTANT, value) for value in _CONSTANTS)]}
    operators = tuple(code for code in (op.ADD, op.SUBTRACT, op.MULTIPLY) if code in lookup.allowed)
    levels = {count: count + (count - 1) * level_of(op.ADD) for count in (1, 2, 3)}
    bank = enumerate_bank(variables, operators, _OPERANDS, lookup.context.checkpoint, leaves, levels[3])
    varies = (bank.values != bank.values[:, :1]).any(axis=1)
    return bank, {
        count: np.flatnonzero((bank.levels == level) & (varies | (count < 3))) for count, level in levels.items()
    }


def _values(code: int, values: np.ndarray, operands: np.ndarray) -> np.ndarray:
    """A word's values for each column of `operands`, which are rows of `values`."""
    result = values[operands[0]]
    operate(code, result.ravel(), values[operands[-1]].ravel(), result.ravel())
    return result


class _Screen:
    """Sifts calls for those that make the target, first on a few pairs and then on all."""

    def __init__(self, bank: Bank, target: np.ndarray, line: list[Regressor]) -> None:
        self._bank, self._target, self._line = bank, target, np.array([term.values for term in line])
        few = np.unique(np.linspace(0, len(target) - 1, len(line) + _SCREEN_ROWS).astype(int))
        self._rounds = [
            (rows, bank.values[:, rows].copy(), linear_forms(self._line[:, rows].tolist(), range(len(rows)), len(rows)))
            for rows in (few, np.arange(len(target)))
        ]

    def hits(self, code: int, operands: np.ndarray) -> list[_Call]:
        """The calls that make the target.

        A call's `factor` is the term of the line that multiplies it or, if negative, a number that divides it.
        """
        for rows, table, forms in self._rounds:
            values, target = _values(code, table, operands), self._target[rows]
            wanted, top = forms @ target.view(np.uint64), int(abs(target).argmax())
            signed = [values.view(np.uint64) @ (forms * factor[rows].view(np.uint64)).T for factor in self._line]
            # But for a line, it is a multiple of the target if the two forms give both the same direction.
            fits = [
                (each[:, 0] * wanted[1] == each[:, 1] * wanted[0]) & ((each[:, 0] != 0) == (wanted[0] != 0))
                for each in signed
            ]
            divisors = np.maximum(values[:, top], -op.LARGEST_WHOLE) // (target[top] or 1)  # NO_VALUE // -1 overflows
            fits.append((divisors > 1) & (values[:, top - 1] // np.maximum(divisors, 1) == target[top - 1]))
            kept = np.flatnonzero(np.any(fits, axis=0))
            kept = kept[(values[kept] != op.NO_VALUE).all(axis=1)]
            operands, values, divisors, marks = operands[:, kept], values[kept], divisors[kept], np.array(fits)[:, kept]
        marks[-1] &= (values // np.maximum(divisors, 1)[:, None] == target).all(axis=1)
        marks[:-1] &= wanted[0] != 0
        marks &= (values > 0).any(axis=1) | (code not in (op.JOIN, op.REVERSE))  # those only mirror a positive twin
        found: list[_Call] = []
        for factor, marked in enumerate(marks):
            is_divided, some = factor == len(self._line), np.flatnonzero(marked)
            numbers = (
                np.ones(len(some)) if is_divided else self._numbers_needed(values[some] * 1.0 * self._line[factor])
            )
            bits = DRAFT_MULTIPLE_BITS * (numbers + 0.6 * (0 < factor < len(self._line)))
            bits += 2 * self._bank.levels[operands[:, some]].sum(axis=0)
            for index in np.argsort(bits, kind="stable")[: 4 * _MOST_FITTED]:
                own = operands[:, some[index]].tolist()
                exact = bits[index] + sum(self._bits(entry) - 2 * self._bank.levels[entry] for entry in own)
                found.append(_Call(exact, code, own[0], own[-1], -int(divisors[some[index]]) if is_divided else factor))
        return found

    def _bits(self, entry: int) -> float:
        return formula_bits(Formula.of(self._bank.tree(entry), op.Arithmetic.WHOLE))

    @np.errstate(all="ignore")
    def _numbers_needed(self, values: np.ndarray) -> np.ndarray:
        """For each row, how many multiples of it and of the line's terms have to be written to make the target."""
        inverse, both = np.linalg.pinv(self._line), np.vstack([self._target, values])
        bends = both - both @ inverse @ self._line
        multiples = bends[1:] @ bends[0] / np.einsum("ij,ij->i", bends[1:], bends[1:])
        others = (both[0] - multiples[:, None] * values) @ inverse
        return ~np.isclose(multiples, 1) + 1.0 * (~np.isclose(others, 0, atol=1e-4)).sum(axis=1)


def growing_quotients(context: Context) -> Found:
    """Polynomials times a factorial or a central binomial, over a polynomial, as most counts of arrangements are."""
    pairs = exact_sample(context)
    inputs, outputs = pairs.exact_inputs[:, 0].tolist(), pairs.exact_outputs.tolist()
    if len(pairs.names) > 1 or min(inputs) < 0 or max(inputs) > _LARGEST_GROWING:
        return
    powers, allowed = monomials([inputs], 4, 5), context.allowed(op.Arithmetic.WHOLE)
    for count in dict.fromkeys([X, operation(op.SUBTRACT, X, constant(1))][: 1 + (min(inputs) > 0)]):
        twice = operation(op.MULTIPLY, constant(2), count)
        for word in operation(op.FACTORIAL, count), operation(op.BINOMIAL, twice, count):
            context.checkpoint()
            values = whole_values(Formula.of(word, op.Arithmetic.WHOLE), pairs.exact_inputs[:, :1]).tolist()
            terms = [Regressor(word, values).times(power) for power in powers]
            for degree, is_offset in product(range(1, 5), (False, True)):
                above = terms[: degree + 1] + powers[: degree + 1] * is_offset
                is_borne_out = len(above) + degree + 2 <= len(outputs)
                if is_borne_out and (found := list(quotients(allowed, above, powers[: degree + 1], outputs))):
                    yield found[0]
                    break


def roots(lookup: Lookup) -> Found:
    """Staircases whose steps grow evenly longer, as 1, 2, 2, 3, 3, 3: (isqrt(b*x + c) + a) / d, perhaps plus x."""
    inputs = lookup.inputs[:, 0]
    slopes, offsets = np.array([(slope, c) for slope in _ROOT_SLOPES for c in range(-slope, slope + 1)]).T
    with np.errstate(invalid="ignore"):
        values = np.floor(np.sqrt(np.outer(slopes, inputs.astype(float)) + offsets[:, None]))
    lookup.context.tried.append(len(values))
    for divisor, added in product((1, 2), (0, 1)):
        gaps = divisor * (lookup.target - added * inputs.astype(float)) - values
        fitting = np.flatnonzero(np.ptp(gaps, axis=1) < divisor)
        for each in fitting[np.argsort(abs(offsets[fitting]) + slopes[fitting], kind="stable")[:_MOST_FITTED]]:
            root = operation(op.ISQRT, _line(int(slopes[each]), X, int(offsets[each])))
            stairs = operation(op.DIVIDE, _line(1, root, int(gaps[each].max())), constant(divisor))
            yield operation(op.ADD, X, stairs) if added else stairs


def _line(slope: int, tree: Node, offset: int) -> Node:
    return operation(op.ADD, operation(op.MULTIPLY, constant(slope), tree), constant(offset))


def side_by_side(lookup: Lookup) -> Found:
    """Outputs that are the digits of two or three small formulas, one after the other, as 5, 3, 2 gives 15 10 22."""
    if lookup.target.min() >= 10:
        yield from islice(_joins(lookup.bank, lookup.target, _MOST_PARTS), _MOST_FITTED)


def _joins(bank: Bank, target: np.ndarray, parts: int) -> Iterator[Node]:
    """The target as an entry, or as one that begins every output and is joined to fewer parts."""
    texts, heads = [str(value) for value in target.tolist()], np.arange(len(bank))
    for row, text in enumerate(texts):
        heads = heads[np.isin(bank.values[heads, row], [int(text[:end]) for end in range(1, len(text) + 1)])]
    yield from map(bank.tree, heads[(bank.values[heads] == target).all(axis=1)].tolist())
    for head in heads[:_MOST_HEADS].tolist() if parts > 1 else ():
        rests = [text[len(str(value)) :] for text, value in zip(texts, bank.values[head].tolist(), strict=True)]
        if all(rest and rest == str(int(rest)) for rest in rests):
            for tail in _joins(bank, np.array([int(rest) for rest in rests]), parts - 1):
                yield operation(op.JOIN, bank.tree(head), tail)


def in_recurrences(context: Context, capacity: int) -> Found:
    """Words beside the last output, and the running totals that some such recurrences are."""
    start = opening(context)
    if len(start) < 5:
        return
    lookup = Lookup.of(context, capacity, start, lags=1, words=True)
    for tree in filter(None, (*lookups.joins(lookup), *lookup.sums(1).found(2))):
        yield from (tree, *_as_totals(tree, context))


def running_totals(context: Context) -> Found:
    """The recurrences found so far that only add or multiply, as sums and products."""
    for formula in context.found:
        if formula.order == 1 and len(opening(context)):
            yield from _as_totals(formula.tree, context)


def _as_totals(recurrence: Node, context: Context) -> Iterator[Node]:
    """A recurrence as running totals.

    f(x-1) + g is the running sum of g but for a number, and f(x-1) * g its running product but for a factor.
    """
    first = opening(context)[:1]
    for code, neutral in (op.RUNNING_SUM, 0), (op.RUNNING_PRODUCT, 1):
        term = substitute(recurrence, {op.EARLIER + 1: constant(neutral)})
        total = Formula.of(operation(code, term), op.Arithmetic.WHOLE)
        if term.can_be_totalled and 0 <= first.exact_inputs[0, 0] <= _LARGEST_GROWING:
            own, output = whole_values(total, first.exact_inputs, strict=False)[0], first.pair(0)[1]
            if own is not None and (own or not neutral):
                yield _line(output // own, total.tree, 0) if neutral else _line(1, total.tree, int(output - own))


def substitute(tree: Node, leaves: dict[int, Node]) -> Node:
    """The tree with other trees in place of the leaves that have these codes."""
    return leaves.get(tree.code) or tree._replace(operands=tuple(substitute(each, leaves) for each in tree.operands))
