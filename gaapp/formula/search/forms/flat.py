"""A form as the flat tree that kernels fit and evaluate."""

from collections.abc import Iterator

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.forms import SHAPES, Block, Form, Product, Value
from gaapp.formula.expression.kernels import trace_values
from gaapp.formula.expression.trees import Formula, Node, constant, operation
from gaapp.formula.least_squares import Solution, fit

GUESSES = 8  # at each new constant, of which a fit starts from the best

_AROUND = {  # each shape's nodes in postfix order, with an input standing for z
    name: [(node.code, float(node.value)) for node in shape.of(Node(op.INPUT)).postfix()]
    for name, shape in SHAPES.items()
}


class Flat:
    """A form as a postfix tree.

    `arguments` has each shape's name and the place of its z, and `divisors` the places that must not be zero.
    """

    def __init__(self, form: Form) -> None:
        self.form = form
        self.arguments: list[tuple[str, int]] = []
        self.divisors: list[int] = []
        self._codes: list[int] = []
        self._numbers: dict[int, Value] = {}
        self._places: list[int] = []
        self._sum(form, is_argument=False)
        self.codes = np.array(self._codes, np.int16)
        self.constants, self.slots = np.zeros(len(self.codes)), np.full(len(self.codes), -1)
        self.slots[self._places] = range(len(self._places))
        guesses = {place: each for place, each in self._numbers.items() if type(each) is np.ndarray}
        for place, number in self._numbers.items():
            self.constants[place] = number[0] if place in guesses else number
        self._starts = self.constants[self._places][None].repeat(GUESSES if guesses else 1, axis=0)
        for place in guesses.keys() & self._places:
            self._starts[:, self.slots[place]] = guesses[place]

    def fit(
        self, columns: np.ndarray, targets: np.ndarray, weights: np.ndarray, iterations: int, tolerance: float
    ) -> Solution:
        """Move its constants to their best fit."""
        tree = self.codes, self.constants, self.slots
        solution = fit(*tree, self._starts, columns, targets, weights, None, iterations, tolerance)
        self.put(solution.values)
        return solution

    def put(self, values: np.ndarray) -> None:
        is_fitted = self.slots >= 0
        self.constants[is_fitted], self._starts = values[self.slots[is_fitted]], values[None]

    def trace(self, columns: np.ndarray) -> np.ndarray:
        """The values of every subtree, as nodes by rows. The last is the form's."""
        values = np.empty((len(self.codes), columns.shape[1]))
        trace_values(self.codes, self.constants, columns, values)
        return values

    def fitted(self) -> Form:
        """The form with its constants as they now are."""
        return _with_values(self.form, iter(self._starts[0].tolist()))

    def _sum(self, form: Form, is_argument: bool) -> None:
        for index, term in enumerate(form):
            is_held = is_argument and not index
            is_bare = is_held and bool(term.blocks) and _is(term.coefficient, 1)
            if not is_bare:
                self._number(term.coefficient, not is_held)
            for block in term.blocks:
                divides = not is_bare and not block.fits_exponent and block.exponent < 0
                self._block(block, -block.exponent if divides else block.exponent)
                self._codes += [] if is_bare else [op.DIVIDE if divides else op.MULTIPLY]
                is_bare = False
            self._codes += [op.ADD] * bool(index)

    def _block(self, block: Block, exponent: Value) -> None:
        for code, value in _AROUND[block.shape] if block.argument else ():
            if code == op.INPUT:
                self._argument(block)
            elif code == op.CONSTANT:
                self._number(value)
            else:
                self._codes.append(code)
        if not block.argument:
            self._codes.append(op.INPUT + block.column)
        if block.fits_exponent or block.exponent < 0:
            self.divisors.append(len(self._codes) - 1)
        if not block.fits_exponent and exponent == 0.5:
            self._codes.append(op.SQRT)
        elif block.fits_exponent or exponent != 1:
            self._number(exponent, block.fits_exponent)
            self._codes.append(op.POWER)

    def _argument(self, block: Block) -> None:
        shape = SHAPES[block.shape]
        self._sum(block.argument, is_argument=True)
        if shape.has_centre or block.centre:
            self._number(block.centre, shape.has_centre)
            self._codes.append(op.SUBTRACT)
        if shape.has_rate or block.rate != 1:
            self._number(block.rate, shape.has_rate)
            self._codes.append(op.MULTIPLY)
        self.arguments.append((block.shape, len(self._codes) - 1))

    def _number(self, value: Value, is_fitted: bool = False) -> None:
        if is_fitted:
            self._places.append(len(self._codes))
        self._numbers[len(self._codes)] = value
        self._codes.append(op.CONSTANT)


class FlatFormula(Flat):
    """A formula as it is written, taking inputs and giving values in the search's units."""

    def __init__(self, formula: Formula, units: np.ndarray) -> None:
        def rescaled(node: Node) -> Node:
            if node.code >= op.INPUT:
                return operation(op.MULTIPLY, node, constant(units[node.code - op.INPUT]))
            return node._replace(operands=tuple(map(rescaled, node.operands)))

        self._formula, flat = (
            formula,
            formula.with_tree(operation(op.DIVIDE, rescaled(formula.tree), constant(units[-1]))),
        )
        self.codes, self.constants, self.slots = np.array(flat.codes, np.int16), np.array(flat.constants), flat.slots
        self._starts = np.array([list(formula.fitted.values())], float)

    def formula(self) -> Formula:
        return self._formula.with_values(dict(zip(self._formula.fitted, self._starts[0], strict=True)))


def _is(value: Value, number: float) -> bool:
    return type(value) is not np.ndarray and value == number


def _with_values(form: Form, values: Iterator[float], is_argument: bool = False) -> Form:
    """With fitted constants in the order that a flat tree has them."""
    terms = []
    for index, term in enumerate(form):
        coefficient = float(np.ravel(term.coefficient)[0]) if is_argument and not index else next(values)
        terms.append(Product(tuple(_block_with_values(block, values) for block in term.blocks), coefficient))
    return tuple(terms)


def _block_with_values(block: Block, values: Iterator[float]) -> Block:
    if not block.constants:
        return block
    argument, rate, centre = _with_values(block.argument, values, is_argument=True), block.rate, block.centre
    if argument:
        centre = next(values) if SHAPES[block.shape].has_centre else centre
        rate = next(values) if SHAPES[block.shape].has_rate else rate
    exponent = next(values) if block.fits_exponent else block.exponent
    return Block(block.shape, argument, block.column, rate, centre, exponent, block.fits_exponent)
