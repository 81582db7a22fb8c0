"""Building blocks: the shapes that all sciences share, each with guesses at its constants from the data."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.expression import operators as op
from gaapp.formula.expression.forms import BRACKET, SHAPES, WAVES, Block, Form, Product, Value, family_of, power
from gaapp.formula.expression.trees import Node
from gaapp.formula.prices import FAR
from gaapp.formula.search.forms.flat import GUESSES, Flat
from gaapp.formula.search.forms.rows import Rows

Option = TypeVar("Option")

COMMON_EXPONENTS = (-1.0, -1.0, -1.0, 2.0, 2.0, 2.0, -2.0, 0.5, -0.5, 1.0, 3.0)
_OF_POWERS = ("line", "power", "fitted power", "saturation", "shifted power", "sigmoid")  # they need no function
_FAVOURITES = ("line", "line", "power", "shifted power", "shifted power", "exponential", "exponential", "wave", "peak")


@cache
def _kinds(allowed: frozenset[int]) -> list[str]:
    """The building blocks that these operators can write."""
    needs = {name: {node.code for node in each.of(Node(op.INPUT)).postfix()} for name, each in SHAPES.items()}
    shapes = [name for name in SHAPES if name != BRACKET and needs[name] & set(op.OPERATORS) <= allowed]
    return [*(_OF_POWERS if op.POWER in allowed else ("line", "power", "saturation")), *shapes]


class Builder:
    """Makes blocks to account for `residuals`, which is what a parent leaves of the outputs."""

    def __init__(self, rows: Rows, residuals: np.ndarray, allowed: Collection[int], rng: np.random.Generator) -> None:
        self.rows, self.rng, self._residuals, self._allowed = rows, rng, residuals, allowed
        self.kinds = _kinds(frozenset(allowed))

    def pick(self, options: Sequence[Option]) -> Option:
        return options[int(self.rng.random() * len(options))]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def kind(self) -> str:
        kind = self.pick(_FAVOURITES if self.chance(0.4) else self.kinds)
        return kind if kind in self.kinds else "line"

    def column(self) -> int:
        """An input: any, or one that the residuals follow."""
        count = len(self.rows.columns)
        if count == 1 or self.chance(0.4):
            return self.pick(range(count))
        return min(count - 1, int(self._relevance.searchsorted(self.rng.random() * self._relevance[-1])))

    def any_block(self) -> tuple[Block, ...]:
        kind = self.kind()
        return self.block(kind, self._curve_argument(kind) if len(self.rows.columns) == 1 else self.argument())

    def kin(self, shape: str) -> str:
        """A shape of the same family, or any kind where it has none."""
        kinds = [
            each for each in self.kinds if each in SHAPES and each != shape and family_of(each) == family_of(shape)
        ]
        return self.pick(kinds) if kinds else self.kind()

    def argument(self) -> Form:
        """Mostly one input; else a power of one, a product of several, or a sum of two."""
        count, first = len(self.rows.columns), power(self.column())
        if self.chance(0.8 if count == 1 else 0.5):
            return (Product((first,)),)
        if count == 1 or self.chance(0.1):
            return (Product(self.block(self.pick(("power", "power", "fitted power")), (Product((first,)),))),)
        if self.chance(0.25):
            return Product((first,)), Product((power(self.column()),), self._sizes(0.3, 3) * self._signs())
        if self.chance(0.3):
            return (Product(self.powers(self.rng.choice([-1.0, 0.01, 1.0], (count, GUESSES)))),)
        others = [power(self.column(), self.pick((1.0, -1.0))) for _ in range(self.pick((1, 1, 1, 2, 3)))]
        square = self.pick((1, 1, 1, 2))
        return (Product(tuple(power(each.column, square * each.exponent) for each in (first, *others))),)

    def powers(self, exponents: np.ndarray) -> tuple[Block, ...]:
        """Positive inputs to fitted powers: all of them, or some where they are many."""
        count = len(self.rows.columns)
        columns = range(count) if count <= 6 else {self.column() for _ in range(6)}
        usable = [each for each in columns if self.rows.lowest[each] > 0 and op.POWER in self._allowed]
        return tuple(power(each, exponents[each], True) for each in usable)

    def block(self, kind: str, argument: Form) -> tuple[Block, ...]:
        """The factors of one building block."""
        whole = argument[0].blocks if len(argument) == 1 else (Block(BRACKET, argument),)
        u = self.values(argument)
        is_switch = len(whole) == 1 and not whole[0].argument and self.rows.levels[whole[0].column] <= 2
        if kind == "line" or is_switch or not 0 < u.max() - u.min() < math.inf:
            return whole
        if kind in ("power", "fitted power"):
            base = whole[0] if len(whole) == 1 and not whole[0].constants else Block(BRACKET, argument)
            return (self.with_exponent(base, kind == "fitted power" and u.min() >= 0),)
        if kind == "saturation":
            return (*whole, self._shifted(argument, u, -1.0))
        if kind == "shifted power":
            return (self.with_exponent(self._shifted(argument, u), self.chance(0.2)),)
        if kind == "sigmoid":
            steepness = self._sizes(1, 5) * (self._signs() if u.min() > 0 else 1)
            inner = Block(BRACKET, argument, exponent=steepness, fits_exponent=True)
            bent = Product((inner,), self._some(abs(u[u != 0])) ** -steepness)
            return (Block(BRACKET, (Product(), bent), exponent=-1.0),)
        rate, centre = self._wave(kind, argument, u) if kind in WAVES else self._guess(kind, u, not whole[0].argument)
        return (Block(kind, argument, 0, rate, centre, SHAPES[kind].exponent),)

    def with_exponent(self, block: Block, is_fitted: bool) -> Block:
        is_fitted &= op.POWER in self._allowed
        exponent: Value = self.rng.uniform(-2.5, 3, GUESSES) if is_fitted else self.pick(COMMON_EXPONENTS)
        return Block(block.shape, block.argument, block.column, block.rate, block.centre, exponent, is_fitted)

    def values(self, form: Form) -> np.ndarray:
        first = form[0].blocks[0] if len(form) == 1 == len(form[0].blocks) else None
        if first and not first.argument and not first.fits_exponent:
            return np.ravel(form[0].coefficient)[0] * self.rows.columns[first.column] ** first.exponent
        return Flat(form).trace(self.rows.columns)[-1]

    def _curve_argument(self, kind: str) -> Form:
        """Of the one input. Peaks and steps lie along it, while exponentials often take a power of it."""
        if kind in SHAPES and SHAPES[kind].has_centre:
            return (Product((power(0),)),)
        if family_of(kind) != "exponential" or self.chance(0.6):
            return self.argument()
        return self.pick(self.powers_for_exponentials) if self.chance(0.7) else self.shifted_reciprocal()

    def shifted_reciprocal(self) -> Form:
        """1 / (k + x) of the one input, as exponentials take a temperature that is not absolute."""
        u = self.rows.columns[0]
        shift = Product((), np.ptp(u) * self._sizes(0.3, 5)[0] - u.min())
        return (Product((Block(BRACKET, (Product((power(0),)), shift), exponent=-1.0),)),)

    def _shifted(self, argument: Form, u: np.ndarray, exponent: float = 1.0) -> Block:
        """u + k or 1 + k*u, which pass through different limits. Some guesses put its zero just outside the rows."""
        shifts, is_near = self._some(abs(u[u != 0])) * self._sizes(0.1, 10), self.rng.random(GUESSES) < 0.4
        if self.chance(0.5):
            shifts = np.where(is_near & (u.min() != 0), -u.min() + abs(u.min()) * self._sizes(0.05, 1), shifts)
            return Block(BRACKET, (*argument, Product((), shifts)), exponent=exponent)
        slopes = np.where(is_near, -self.rng.random(GUESSES) / abs(u).max(), 1 / shifts)
        scaled = (Product(term.blocks, term.coefficient * slopes) for term in argument)
        return Block(BRACKET, (Product(), *scaled), exponent=exponent)

    def _guess(self, kind: str, u: np.ndarray, is_input: bool) -> tuple[Value, Value]:
        """The rate and the centre."""
        shape, width, signs = SHAPES[kind], u.max() - u.min(), self._signs()
        if not shape.has_rate:
            return (float(signs[0]) if kind == "knee" else 1.0), self._some(u)
        if kind == "exponential":
            return signs * self._sizes(0.3, 20) / width, float(u.min()) * (is_input and abs(u.min()) > FAR * width)
        if shape.has_centre:  # half of the guesses lie where the residuals are large
            worst = np.cumsum(self._residuals**4)
            places = u[worst.searchsorted(self.rng.random(GUESSES) * worst[-1]).clip(max=len(u) - 1)]
            centres = np.where(self.rng.random(GUESSES) < 0.5, places, self._some(u))
            return signs * self._sizes(1.5, 10 if kind == "valley" else 40) / width, centres
        if kind == "arcsine":
            return self.rng.uniform(0.5, 1, GUESSES) / abs(u).max(), 0.0
        sizes = self._sizes(1e-3, 1e3) if kind == "logarithm" else self._sizes(0.3, 4)
        return (-1 if kind == "rise" else 1) * sizes / self._some(abs(u[u != 0])), 0.0

    def _wave(self, kind: str, argument: Form, u: np.ndarray) -> tuple[Value, Value]:
        """Along an input, a strong frequency of the residuals or the outputs; otherwise any of a few cycles."""
        first, rates = argument[0].blocks, 2 * np.pi * self._sizes(0.15, 5) / (u.max() - u.min())
        if len(argument) == 1 == len(first) and first[0].key == power(first[0].column).key and self.chance(0.7):
            signal = self._residuals if self.chance(0.7) else self.rows.targets
            frequencies, amplitudes = self.rows.periodogram(first[0].column, signal)
            strongest = frequencies[np.argmax(abs(amplitudes) * self.rng.uniform(0.5, 1, len(amplitudes)))]
            rates = strongest / abs(np.ravel(argument[0].coefficient)[0]) + self.rng.normal(0, 0.5, GUESSES) / np.ptp(u)
        return rates, (u.mean() + np.arange(GUESSES) / GUESSES * 2 * np.pi / rates.mean()) if kind == "wave" else 0.0

    def _sizes(self, least: float, most: float) -> Value:
        return least * (most / least) ** self.rng.random(GUESSES)

    def _signs(self) -> np.ndarray:
        return np.sign(self.rng.random(GUESSES) - 0.5)

    def _some(self, values: np.ndarray) -> np.ndarray:
        return values[(self.rng.random(GUESSES) * len(values)).astype(int)]

    @cached_property
    def powers_for_exponentials(self) -> list[Form]:
        """The powers of the one input that exponentials usually take: its reciprocal, its square, or a fitted one."""
        fitted = [power(0, guess, True) for guess in (0.7, 1.5) if op.POWER in self._allowed]
        return [(Product((each,)),) for each in (power(0, -1.0), power(0, 2.0), *fitted)]

    @cached_property
    def _relevance(self) -> np.ndarray:
        return np.cumsum(self.rows.relevance(self._residuals))
