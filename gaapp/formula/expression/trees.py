"""Formulas: one that can be saved, the same as nested nodes, and a population of them in arrays for kernels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.expression.operators import (
    CONSTANT,
    EARLIER,
    INPUT,
    LARGEST_WHOLE,
    OPERATORS,
    RUNNING,
    SUBTRACT,
    WORD_CODES,
    Arithmetic,
)

Number = int | float

WIDTH = 64
DEEPEST = 200


class Node(NamedTuple):
    """A tree in the form that is easiest to read and rewrite. Only a constant has a `value`.

    A constant with a `name` is fitted, and all those with the same name are one.
    """

    code: int
    operands: tuple["Node", ...] = ()
    value: Number = 0
    name: str = ""

    def postfix(self) -> list["Node"]:
        backwards, waiting = [], [self]
        while waiting:
            backwards.append(waiting.pop())
            waiting += backwards[-1].operands
        return backwards[::-1]

    @property
    def size(self) -> int:
        return sum(_cost(node.code) for node in self.postfix())

    @property
    def can_be_totalled(self) -> bool:
        """Whether a running total may hold it: one with another total or an earlier output would take too long."""
        return not any(node.code in RUNNING or EARLIER < node.code < INPUT for node in self.postfix())

    @property
    def negated(self) -> "Node | None":
        """The a of 0 - a, which is how -a is held."""
        return self.operands[1] if self.code == SUBTRACT and self.operands[0] == constant(0) else None


def constant(value: Number, name: str = "") -> Node:
    return Node(CONSTANT, (), value, name)


def operation(code: int, *operands: Node) -> Node:
    return Node(code, operands)


@dataclass(frozen=True)
class Formula:
    """Nodes in postfix order, with `constants` holding 0 wherever the node is not a constant.

    A recurrence also has `starts`: its values at `first_input` and the inputs that follow.
    In whole arithmetic a division truncates, as it does throughout a search, unless the formula `keeps_fractions`.
    Where some constants are fitted, `labels` has each node's name, and `digits` how many of each the text shows.
    """

    arithmetic: Arithmetic
    names: tuple[str, ...]
    codes: tuple[int, ...]
    constants: tuple[int | float, ...]
    first_input: int = 0
    starts: tuple[int | float, ...] = ()
    keeps_fractions: bool = False
    labels: tuple[str, ...] = ()
    digits: tuple[int, ...] = ()

    @classmethod
    def of(cls, tree: Node, arithmetic: Arithmetic, names: tuple[str, ...] = ("x",)) -> "Formula":
        return cls(arithmetic, names, (), ()).with_tree(tree)

    def with_tree(self, tree: Node) -> "Formula":
        nodes = tree.postfix()
        kind = int if self.is_whole else float
        constants = tuple(kind(node.value) for node in nodes)
        labels = tuple(node.name for node in nodes) if any(node.name for node in nodes) else ()
        codes = tuple(int(node.code) for node in nodes)
        return replace(self, codes=codes, constants=constants, labels=labels, digits=())

    @property
    def fitted(self) -> dict[str, float]:
        """The constants that have names, in reading order."""
        return {name: value for name, value in zip(self.labels, self.constants, strict=False) if name}

    @property
    def used(self) -> list[int]:
        """The places of the inputs that it has in it."""
        return sorted({code - INPUT for code in self.codes if code >= INPUT})

    @property
    def slots(self) -> np.ndarray:
        """Each node's place in `fitted`, or -1."""
        places = {name: place for place, name in enumerate(self.fitted)}
        return np.array([places.get(name, -1) for name in self.labels or [""] * len(self.codes)], np.int64)

    def with_values(self, values: Mapping[str, float]) -> "Formula":
        """With other values for these fitted constants."""
        named = zip_longest(self.labels, self.constants)
        return replace(self, constants=tuple(float(values[name]) if name in values else own for name, own in named))

    def in_real(self) -> "Formula":
        """The same tree, which must not be `only_whole`, with ordinary division."""
        return replace(self, arithmetic=Arithmetic.REAL, keeps_fractions=False).with_tree(self.tree)

    @cached_property
    def tree(self) -> Node:
        stack: list[Node] = []
        for code, value, name in zip_longest(self.codes, self.constants, self.labels):
            if code in OPERATORS:
                arity = OPERATORS[code].arity
                stack[-arity:] = [Node(code, tuple(stack[-arity:]))]
            else:
                stack.append(constant(value, name or "") if code == CONSTANT else Node(code))
        return stack[0]

    @property
    def is_whole(self) -> bool:
        return self.arithmetic is Arithmetic.WHOLE

    @property
    def only_whole(self) -> bool:
        """Whether it has an operator that real arithmetic lacks."""
        return any(code < CONSTANT and not OPERATORS[code].real for code in self.codes)

    @property
    def words(self) -> int:
        """How many of its operators are words of whole arithmetic."""
        return sum(code in WORD_CODES for code in self.codes) if self.is_whole else 0

    @property
    def truncates(self) -> bool:
        return self.is_whole and not self.keeps_fractions

    @property
    def order(self) -> int:
        """How far back it looks: 2 for f(x-1) + f(x-2), and 0 if it is no recurrence."""
        return max((code - EARLIER for code in self.codes if EARLIER < code < INPUT), default=0)

    @cached_property
    def size(self) -> int:
        """Its weighted complexity: the costs of its nodes, and 1 for each start value."""
        return sum(map(_cost, self.codes)) + len(self.starts)

    def check(self) -> None:
        """Raise a ValueError unless this is one sound tree, as it may not be in an edited file."""
        heights: list[int] = []
        for code, value in zip(self.codes, self.constants, strict=True):
            arity = OPERATORS[code].arity if code in OPERATORS else 0
            known = OPERATORS[code].spelling(self.arithmetic) if arity else code == CONSTANT or code > EARLIER
            if not known or code >= INPUT + len(self.names) or len(heights) < arity or not self._holds(value):
                raise ValueError("a formula has a node that cannot be")
            heights[len(heights) - arity :] = [1 + max(heights[-arity:]) if arity else 0]
        if len(heights) != 1 or heights[0] > DEEPEST or not self.names:
            raise ValueError("a formula is not one tree of its inputs")
        if not all(node.operands[0].can_be_totalled for node in self.tree.postfix() if node.code in RUNNING):
            raise ValueError("a running total holds another, or an earlier output")
        if len(self.labels) not in (0, len(self.codes)) or len(self.digits) not in (0, len(self.fitted)):
            raise ValueError("a formula's labels do not fit its nodes")
        if len(self.starts) < self.order or not all(map(self._holds, self.starts)):
            raise ValueError("a recurrence lacks its start values")

    def _holds(self, value: Number) -> bool:
        return isinstance(value, int) if self.is_whole else math.isfinite(value)

    def fits(self, width: int = WIDTH) -> bool:
        """Whether it can join a population."""
        too_large = self.is_whole and any(abs(value) > LARGEST_WHOLE for value in self.constants)
        return len(self.codes) <= width and not too_large and RUNNING.keys().isdisjoint(self.codes)


@dataclass(frozen=True, eq=False)
class Trees:
    """A population of whole formulas: row t holds one tree in postfix order, in its first `lengths[t]` places."""

    codes: np.ndarray  # int16, trees by width
    constants: np.ndarray  # int64, in the same shape
    lengths: np.ndarray  # int64

    @classmethod
    def empty(cls, count: int, width: int = WIDTH) -> "Trees":
        return cls(np.zeros((count, width), np.int16), np.zeros((count, width), np.int64), np.zeros(count, np.int64))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Trees":
        return Trees(self.codes[chosen], self.constants[chosen], self.lengths[chosen])

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.codes, self.constants, self.lengths

    def put(self, index: int, formula: Formula) -> None:
        length = self.lengths[index] = len(formula.codes)
        self.codes[index, :length] = formula.codes
        self.constants[index, :length] = formula.constants

    def formula(self, index: int, names: tuple[str, ...]) -> Formula:
        """One of the trees. A recurrence still needs its start values, which `Pairs.started` gives."""
        length = self.lengths[index]
        return postfix_formula(self.codes[index, :length], self.constants[index, :length], names)


def postfix_formula(codes: np.ndarray, constants: np.ndarray, names: tuple[str, ...]) -> Formula:
    """The whole formula that a kernel wrote."""
    numbers = np.where(codes == CONSTANT, constants, 0).astype(np.int64)
    return Formula(Arithmetic.WHOLE, names, tuple(codes.tolist()), tuple(numbers.tolist()))


def _cost(code: int) -> int:
    return OPERATORS[code].cost if code < CONSTANT else 1
