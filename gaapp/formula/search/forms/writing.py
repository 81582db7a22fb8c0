"""A fitted form as a scientist would write it: `47.3*S/(0.886 + S)`, `22 + 60*exp(-t/14)`."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.forms import BRACKET, SHAPES, Block, Form, Product, in_units, is_input, splice
from gaapp.formula.expression.trees import Node, constant, operation

_MOST_GROWTH = 12.0  # an exponential keeps its origin where its coefficient would else take up more than e to this
_MOST_TURNS = 8  # and a wave, where it lies more cycles than this from zero


def written(form: Form, units: np.ndarray, allowed: Collection[int]) -> Node:
    """Its tree in the data's own units, with a name on each fitted constant. `units` ends with the output's."""
    form = in_units(_arranged(form), units[:-1], units[-1])
    return _FormWriter(allowed).sum(_with_plain_logarithm(tuple(map(_without_idle_origins, form))), is_argument=False)


def anchored(form: Form, lowest: Sequence[float]) -> Form:
    """The same function, with each exponential of an input counted from that input's `lowest` value."""
    terms = []
    for term in form:
        blocks, coefficient = [], term.coefficient
        for block in term.blocks:
            inner = block.argument[0] if block.shape == "exponential" and len(block.argument) == 1 else None
            if inner and is_input(inner):
                origin = inner.coefficient * lowest[inner.blocks[0].column]
                coefficient *= float(np.exp(block.rate * (origin - block.centre)))
                block = replace(block, centre=origin)
            blocks.append(block)
        terms.append(Product(tuple(blocks), coefficient))
    return tuple(terms)


def _arranged(form: Form) -> Form:
    """With the term of each argument first that is written with no coefficient: the x of x + k, else the 1."""

    def arranged(block: Block) -> Block:
        argument = sorted(_arranged(block.argument), key=lambda term: (not is_input(term), bool(term.blocks)))
        return replace(block, argument=tuple(argument))

    return tuple(Product(tuple(map(arranged, term.blocks)), term.coefficient) for term in form)


def _without_idle_origins(term: Product) -> Product:
    """The term with each exponential's origin moved into the coefficient, or else rounded."""
    blocks, coefficient = [], term.coefficient
    for block in term.blocks:
        if block.shape == "exponential" and block.centre:
            is_idle = abs(block.rate * block.centre) < _MOST_GROWTH
            origin = 0.0 if is_idle else round(block.centre, -math.floor(math.log10(2 / abs(block.rate))))
            coefficient *= math.exp(block.rate * (origin - block.centre))
            block = replace(block, centre=origin)
        blocks.append(block)
    return Product(tuple(blocks), coefficient)


def _with_plain_logarithm(form: Form) -> Form:
    """a*log(r*x) as b + a*log(x)."""
    for index, term in enumerate(form):
        is_lone = [(each.shape, each.exponent) for each in term.blocks] == [("logarithm", 1)]
        if is_lone and term.blocks[0].rate > 0 and all(each.blocks for each in form):
            plain = Product((replace(term.blocks[0], rate=1.0),), term.coefficient)
            return splice(form, index, plain, Product((), term.coefficient * math.log(term.blocks[0].rate)))
    return form


class _FormWriter:
    def __init__(self, allowed: Collection[int]) -> None:
        self._allowed, self._numbers = allowed, count(1)

    def sum(self, form: Form, is_argument: bool = True) -> Node:
        """The tree of a sum. In an argument the first coefficient is 1 or -1, and is not written."""
        terms = [(term, is_argument and not index) for index, term in enumerate(map(_with_positive_insides, form))]
        is_polynomial = not is_argument and not any(block.constants for term in form for block in term.blocks)
        terms.sort(key=lambda each: _reading_order(each[0], is_polynomial))
        terms.insert(0, terms.pop(next((index for index, each in enumerate(terms) if each[0].coefficient > 0), 0)))
        tree = self._term(*terms[0], is_argument)
        for term, is_held in terms[1:]:
            subtracts = term.coefficient < 0 and op.SUBTRACT in self._allowed
            term = Product(term.blocks, -term.coefficient) if subtracts else term
            tree = operation(op.SUBTRACT if subtracts else op.ADD, tree, self._term(term, is_held, is_argument))
        return tree

    def _term(self, term: Product, is_held: bool, is_argument: bool) -> Node:
        if not term.blocks:
            return constant(term.coefficient) if is_held else self._fitted(term.coefficient)
        if is_held:
            return self._product([], term.blocks, term.coefficient < 0)
        if is_argument:
            return self._scaled(term.blocks, term.coefficient, prefers_scale=False)
        return self._product([self._fitted(term.coefficient)], term.blocks)

    def _scaled(self, blocks: tuple[Block, ...], rate: float, prefers_scale: bool) -> Node:
        """rate * blocks. A small rate reads better as a scale, and so does any with a fitted power: (x/30)^2.5."""
        first, divides = blocks[0], op.DIVIDE in self._allowed
        if divides and len(blocks) == 1 and first.fits_exponent and not first.argument and abs(first.exponent) > 0.2:
            ratio = [Node(op.INPUT + first.column), self._fitted(float(np.abs(rate) ** (-1 / first.exponent)))]
            ratio = ratio if first.exponent > 0 else ratio[::-1]
            tree = operation(op.POWER, operation(op.DIVIDE, *ratio), self._fitted(abs(first.exponent)))
            return tree if rate > 0 else _negated(tree)
        if divides and (prefers_scale or abs(rate) < 1) and rate and all(each.exponent > 0 for each in blocks):
            return operation(op.DIVIDE, self._product([], blocks, rate < 0), self._fitted(1 / abs(rate)))
        return self._product([self._fitted(rate)], blocks)

    def _product(self, above: list[Node], blocks: tuple[Block, ...], is_negative: bool = False) -> Node:
        below: list[Node] = []
        for block in sorted(blocks, key=lambda each: (bool(each.argument), each.shape != "exponential", each.column)):
            divides = (
                block.exponent < 0 and op.DIVIDE in self._allowed and (bool(block.argument) or not block.fits_exponent)
            )
            (below if divides else above).extend(self._power(block, -block.exponent if divides else block.exponent))
        above = above or [constant(1)]
        above[0] = _negated(above[0]) if is_negative else above[0]
        top, *bottom = (reduce(lambda a, b: operation(op.MULTIPLY, a, b), each) for each in (above, below) if each)
        return operation(op.DIVIDE, top, *bottom) if bottom else top

    def _power(self, block: Block, exponent: float) -> list[Node]:
        base = SHAPES[block.shape].of(self._argument(block)) if block.argument else Node(op.INPUT + block.column)
        if block.fits_exponent:
            return [operation(op.POWER, base, self._fitted(exponent))]
        if exponent == 0.5 and op.SQRT in self._allowed:
            return [operation(op.SQRT, base)]
        if exponent == 1 or (op.POWER not in self._allowed and exponent in range(10)):
            return [base] * int(exponent)
        is_third = exponent % 0.25 and abs(3 * exponent - round(3 * exponent)) < 1e-9
        third = operation(op.DIVIDE, constant(round(3 * exponent)), constant(3))
        return [operation(op.POWER, base, third if is_third else constant(exponent))]

    def _argument(self, block: Block) -> Node:
        shape, rate, first = SHAPES[block.shape], block.rate, block.argument[0]
        is_wave = block.shape in ("wave", "sine", "cosine")
        has_phase = block.shape == "wave" and abs(rate * block.centre) < 2 * math.pi * _MOST_TURNS
        if block.shape == BRACKET or (block.shape == "logarithm" and rate == 1):
            return self.sum(block.argument)
        if len(block.argument) == 1 and not block.centre and not is_wave:
            return self._scaled(first.blocks, rate * first.coefficient, block.shape not in ("exponential", "rise"))
        inner = self.sum(block.argument)
        if is_wave and (has_phase or not block.centre):
            turning = self._fitted(rate)
            is_product = len(block.argument) == 1 and first.coefficient > 0
            inner = self._product([turning], first.blocks) if is_product else operation(op.MULTIPLY, turning, inner)
            return self._shifted(inner, math.remainder(rate * block.centre, 2 * math.pi)) if has_phase else inner
        if not shape.has_rate:
            return (
                self._shifted(inner, block.centre)
                if rate > 0
                else operation(op.SUBTRACT, self._fitted(block.centre), inner)
            )
        if block.centre:
            inner = self._shifted(inner, block.centre, shape.has_centre)
        if is_wave or op.DIVIDE not in self._allowed or not rate:
            return operation(op.MULTIPLY, self._fitted(rate), inner)
        return operation(op.DIVIDE, _negated(inner) if rate < 0 else inner, self._fitted(1 / abs(rate)))

    def _shifted(self, tree: Node, centre: float, is_fitted: bool = True) -> Node:
        number = self._fitted(abs(centre)) if is_fitted else constant(abs(centre))
        return operation(op.SUBTRACT if centre > 0 else op.ADD, tree, number)

    def _fitted(self, value: float) -> Node:
        return constant(value, f"c{next(self._numbers)}")


_EVEN, _ODD = ("peak", "broad peak", "valley", "cosine", "corner"), ("wave", "sine", "tanh", "arctangent", "arcsine")


def _with_positive_insides(term: Product) -> Product:
    """With the signs taken out that symmetry allows."""
    blocks, coefficient = [], term.coefficient
    for block in term.blocks:
        is_whole = not block.fits_exponent and block.exponent % 1 == 0
        if block.argument and block.shape != BRACKET and block.argument[0].coefficient < 0:
            block = replace(block, argument=_opposite(block.argument), rate=-block.rate, centre=-block.centre)
        if block.shape == BRACKET and is_whole and all(inner.coefficient < 0 for inner in block.argument):
            block, coefficient = (
                replace(block, argument=_opposite(block.argument)),
                coefficient * (-1) ** round(block.exponent),
            )
        elif block.rate < 0 and (block.shape in _EVEN or (block.shape in _ODD and is_whole)):
            coefficient *= (-1) ** round(block.exponent) if block.shape in _ODD else 1
            block = replace(block, rate=-block.rate)
        elif block.shape in ("rise", "surge") and is_whole and (block.rate < 0) != (block.shape == "rise"):
            block, coefficient = (
                replace(block, shape="rise" if block.rate < 0 else "surge"),
                coefficient * (-1) ** round(block.exponent),
            )
        if block.shape == "wave" and block.key.endswith("^1.0") and coefficient < 0 and block.rate:
            block, coefficient = replace(block, centre=block.centre + math.pi / block.rate), -coefficient
        blocks.append(block)
    return Product(tuple(blocks), coefficient)


def _opposite(form: Form) -> Form:
    return tuple(Product(term.blocks, -term.coefficient) for term in form)


def _negated(tree: Node) -> Node:
    return tree._replace(value=-tree.value) if tree.code == op.CONSTANT else operation(op.SUBTRACT, constant(0), tree)


def _reading_order(term: Product, is_polynomial: bool) -> tuple[object, ...]:
    """A polynomial runs from its highest power down. Anything else starts with its constant."""
    degree = sum(block.exponent for block in term.blocks)
    columns = sorted(block.column for block in term.blocks)
    if is_polynomial:
        return not term.blocks, -degree, columns
    return (
        bool(term.blocks),
        [block.shape for block in term.blocks if block.argument],
        columns,
        [b.centre for b in term.blocks],
    )
