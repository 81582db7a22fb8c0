"""Forms: sums of products of general shapes, whose constants are yet to be fitted.

Every term has a coefficient and every shape a scale of its own, so a change of units changes only the constants.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.expression import operators as op
from gaapp.formula.expression.trees import Node, constant, operation

Value = Any  # a float or, in a form that has never been fitted, an array of guesses at one


@dataclass(frozen=True)
class ShapeFunction:
    """A function of z = rate * (argument - centre), and which of the two numbers are fitted."""

    of: Callable[[Node], Node]
    has_rate: bool = True
    has_centre: bool = False
    exponent: float = 1.0  # the one that it usually has
    takes_exponent: bool = True
    family: str = ""  # the shape that it is a variant of


def _plain(code: int, *others: Node) -> Callable[[Node], Node]:
    return lambda z: operation(code, z, *others)


def _square(z: Node) -> Node:
    return operation(op.POWER, z, constant(2))


def _decay(z: Node) -> Node:
    return operation(op.EXP, operation(op.SUBTRACT, constant(0), z))


_ONE = constant(1)
INPUT, BRACKET = "input", "bracket"
SHAPES = {
    BRACKET: ShapeFunction(lambda z: z, has_rate=False),
    "exponential": ShapeFunction(_plain(op.EXP), takes_exponent=False),  # its centre is an origin, and is held
    "logarithm": ShapeFunction(_plain(op.LOG)),
    "rise": ShapeFunction(lambda z: operation(op.SUBTRACT, _ONE, operation(op.EXP, z)), family="exponential"),
    "surge": ShapeFunction(lambda z: operation(op.SUBTRACT, operation(op.EXP, z), _ONE), family="exponential"),
    "tanh": ShapeFunction(_plain(op.TANH)),
    "arctangent": ShapeFunction(_plain(op.ATAN)),
    "arcsine": ShapeFunction(_plain(op.ASIN)),
    "plateau": ShapeFunction(_plain(op.MIN, _ONE)),
    "S-curve": ShapeFunction(lambda z: operation(op.ADD, _ONE, operation(op.EXP, z)), has_centre=True, exponent=-1.0),
    "Gompertz": ShapeFunction(lambda z: _decay(operation(op.EXP, z)), has_centre=True, takes_exponent=False),
    "peak": ShapeFunction(lambda z: _decay(_square(z)), has_centre=True, takes_exponent=False),
    "broad peak": ShapeFunction(lambda z: operation(op.ADD, _ONE, _square(z)), has_centre=True, exponent=-1.0),
    "valley": ShapeFunction(_plain(op.COSH), has_centre=True),
    "wave": ShapeFunction(_plain(op.SIN), has_centre=True),
    "sine": ShapeFunction(_plain(op.SIN), family="wave"),
    "cosine": ShapeFunction(_plain(op.COS), family="wave"),
    "knee": ShapeFunction(_plain(op.MAX, constant(0)), has_rate=False, has_centre=True),  # its rate is 1 or -1
    "corner": ShapeFunction(_plain(op.ABS), has_rate=False, has_centre=True),
}
WAVES, PEAKS = ("wave", "sine", "cosine"), ("peak", "broad peak")
SIMPLE_EXPONENTS = (*range(-6, 10), -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, -1 / 3, 1 / 3, 2 / 3, 0.25, 0.75)


@dataclass(frozen=True)
class Block:
    """A power of an input, or of a shape of `argument`, whose first coefficient is held since the rate does its job."""

    shape: str
    argument: tuple["Product", ...] = ()
    column: int = 0
    rate: float = 1.0
    centre: float = 0.0
    exponent: float = 1.0
    fits_exponent: bool = False

    @cached_property
    def key(self) -> str:
        """The same for blocks that differ only in their constants."""
        base = f"{self.shape}({key_of(self.argument)})" if self.argument else f"#{self.column:02}"
        return f"{base}^{'p' if self.fits_exponent else float(self.exponent)}"

    @property
    def is_reciprocal(self) -> bool:
        return not self.fits_exponent and bool(self.exponent == -1)

    @cached_property
    def columns(self) -> frozenset[int]:
        """The inputs that it depends on."""
        inner = (block.columns for term in self.argument for block in term.blocks)
        return frozenset().union(*inner) if self.argument else frozenset([self.column])

    @cached_property
    def constants(self) -> int:
        """How many of its numbers are fitted."""
        if not self.argument:
            return int(self.fits_exponent)
        shape = SHAPES[self.shape]
        return self.fits_exponent + shape.has_rate + shape.has_centre + constants_in(self.argument) - 1


@dataclass(frozen=True)
class Product:
    """One term of a form: a coefficient times blocks."""

    blocks: tuple[Block, ...] = ()
    coefficient: float = 1.0

    @cached_property
    def key(self) -> str:
        return "*".join(sorted(block.key for block in self.blocks))


Form = tuple[Product, ...]
Rebuild = Callable[[Form], Form]


def key_of(form: Form) -> str:
    return "+".join(sorted(term.key for term in form))


def constants_in(form: Form) -> int:
    return len(form) + sum(block.constants for term in form for block in term.blocks)


def is_saturation(term: Product) -> bool:
    """Whether it has the factor u / (k + u)."""
    brackets = (each for each in term.blocks if each.shape == BRACKET and each.is_reciprocal)
    above = {block.key for block in term.blocks}
    return any(len(each.argument) > 1 and above & {inner.key for inner in each.argument} for each in brackets)


def family_of(shape: str) -> str:
    """The shape that it is a variant of, or else itself."""
    return SHAPES[shape].family or shape if shape in SHAPES else shape


def is_input(term: Product) -> bool:
    """Whether it is a multiple of one input."""
    return len(term.blocks) == 1 and not term.blocks[0].constants and term.blocks[0].exponent == 1


def is_hill_curve(term: Product) -> bool:
    """Whether it is 1 / (1 + (x/k)^n), of an input as it is."""
    if len(term.blocks) != 1 or (block := term.blocks[0]).shape != BRACKET or not block.is_reciprocal:
        return False
    return key_of(block.argument) == "+" + power(min(block.columns), is_fitted=True).key


def is_shift(block: Block) -> bool:
    """Whether it is a power of an input that is counted from another origin, as in 1 / (273 + t)."""
    return block.shape == BRACKET and key_of(block.argument) == "+" + power(min(block.columns)).key


def power(column: int, exponent: Value = 1.0, is_fitted: bool = False) -> Block:
    return Block(INPUT, (), column, exponent=exponent, fits_exponent=is_fitted)


def blocks_in(form: Form) -> Iterator[Block]:
    for term in form:
        for block in term.blocks:
            yield block
            yield from blocks_in(block.argument)


def sums_in(form: Form, rebuild: Rebuild = lambda whole: whole) -> Iterator[tuple[Form, Rebuild]]:
    """The form and every argument within it, each with the function that puts another in its place."""
    yield form, rebuild
    for block, put in places_in(form, rebuild):
        if block.argument:
            yield from sums_in(block.argument, lambda new, old=block, put=put: put(replace(old, argument=new)))  # type: ignore[misc]


def places_in(form: Form, rebuild: Rebuild) -> Iterator[tuple[Block, Callable[..., Form]]]:
    """The blocks of one sum, each with the function that puts any number of others in its place."""
    for index, term in enumerate(form):
        for place, block in enumerate(term.blocks):

            def put(*new: Block, index: int = index, place: int = place, term: Product = term) -> Form:
                return rebuild(splice(form, index, Product(splice(term.blocks, place, *new), term.coefficient)))

            yield block, put


def splice(parts: tuple[Any, ...], index: int, *new: Any) -> tuple[Any, ...]:
    return (*parts[:index], *new, *parts[index + 1 :])


def tidy(form: Form) -> Form:
    """Without what fitted constants make needless: like terms, idle brackets, and shapes of a constant."""
    terms: dict[object, Product] = {}
    for term in map(_tidied_product, form):
        first = term.blocks[0] if len(term.blocks) == 1 else None
        if first and first.shape == BRACKET and not first.fits_exponent and first.exponent == 1:
            parts = [Product(inner.blocks, inner.coefficient * term.coefficient) for inner in first.argument]
        else:
            parts = [term]
        for part in parts:
            terms.setdefault(len(terms) if any(block.constants for block in part.blocks) else part.key, part)
    return tuple(terms.values())


def _tidied_product(term: Product) -> Product:
    powers: dict[int, Block] = {}
    shapes, waiting = [], list(term.blocks)
    for block in waiting:
        if block.shape == INPUT:
            if old := powers.get(block.column):
                block = power(block.column, old.exponent + block.exponent, old.fits_exponent or block.fits_exponent)
            powers[block.column] = block
            continue
        argument = tidy(block.argument)
        if SHAPES[block.shape].has_centre or block.shape == "exponential":
            argument = tuple(inner for inner in argument if inner.blocks)
        if (
            block.shape == "exponential"
            and block.centre
            and key_of(argument) != power(min(block.columns, default=0)).key
        ):
            block = replace(block, centre=0.0)  # only an input has an origin
        if block.shape == BRACKET and len(argument) == 1:
            waiting += [raise_to(inner, block.exponent, block.fits_exponent) for inner in argument[0].blocks]
        elif any(inner.blocks for inner in argument):
            shapes.append(block if _are_same(argument, block.argument) else replace(block, argument=argument))
    blocks = [each for each in (*powers.values(), *shapes) if each.fits_exponent or each.exponent]
    return term if _are_same(blocks, term.blocks) else Product(tuple(blocks), term.coefficient)


def _are_same(parts: Sequence[object], others: Sequence[object]) -> bool:
    return list(map(id, parts)) == list(map(id, others))


def raise_to(block: Block, exponent: Value, is_fitted: bool = False) -> Block:
    if block.argument and not SHAPES[block.shape].takes_exponent:
        return replace(block, rate=block.rate * exponent) if block.shape == "exponential" else block
    return replace(block, exponent=block.exponent * exponent, fits_exponent=block.fits_exponent or is_fitted)


@np.errstate(all="ignore")
def in_units(form: Form, units: np.ndarray, output_unit: float = 1.0) -> Form:
    """The same function of inputs that are `units` times as large, with each argument's first coefficient 1 or -1.

    A number that floats cannot hold becomes 0, so the result has to be checked against the rows.
    """
    terms = []
    for term in form:
        blocks, coefficient = [], term.coefficient * output_unit
        for block in term.blocks:
            if block.argument:
                argument = in_units(block.argument, units)
                size = np.abs(argument[0].coefficient)
                argument = tuple(Product(inner.blocks, _finite(inner.coefficient / size)) for inner in argument)
                has_rate = SHAPES[block.shape].has_rate
                rate, centre = block.rate * (size if has_rate else 1), block.centre / size
                block = replace(block, argument=argument, rate=_finite(rate), centre=_finite(centre))
                coefficient *= 1 if has_rate else size**block.exponent
            else:
                coefficient /= units[block.column] ** block.exponent
            blocks.append(block)
        terms.append(Product(tuple(blocks), _finite(coefficient)))
    return tuple(terms)


def _finite(value: float) -> float:
    return float(value) if math.isfinite(value) else 0.0
