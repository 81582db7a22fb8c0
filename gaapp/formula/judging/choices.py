"""What kind of choice a whole formula makes, which its price and its verdict depend on."""

from itertools import pairwise

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.trees import Formula, Node, Number, constant, operation

KNEES = frozenset({op.MIN, op.MAX, op.ABS})
_ROWS = 4  # on which two rules are compared


def square_test(tree: Node) -> tuple[Node, Node]:
    """The two sides that are equal where the tree's value is a square."""
    return operation(op.POWER, operation(op.ISQRT, tree), constant(2)), tree


def is_common_test(node: Node) -> bool:
    """Whether it is a choice by a remainder, or by being a square."""
    if node.code != op.IF_EQUAL:
        return False
    return node.operands[0].code == op.REMAINDER or node.operands[:2] == square_test(node.operands[1])


def worked_codes(formula: Formula) -> list[int]:
    """Its codes, less that of the remainder or root in each common test, which only asks a question."""
    codes = list(formula.codes)
    for node in filter(is_common_test, formula.tree.postfix() if op.IF_EQUAL in codes else ()):
        codes.remove(op.REMAINDER if node.operands[0].code == op.REMAINDER else op.ISQRT)
    return codes


def changes_at_an_input(formula: Formula) -> bool:
    """Whether it is one rule below some number and another from there on."""
    return formula.tree.code == op.IF_LESS and op.CONSTANT in (each.code for each in formula.tree.operands[:2])


def pieces_meet(formula: Formula) -> bool:
    """Whether it changes at the very input where its two rules agree, as a tariff does."""
    return _gaps_between_pieces(formula, 0) == {0}


def jumps(formula: Formula) -> bool:
    return changes_at_an_input(formula) and not pieces_meet(formula)


def is_a_step(formula: Formula) -> bool:
    """Whether it changes to a mere number, or only by one, as a staircase does again and again."""
    if not changes_at_an_input(formula):
        return False
    gaps = _gaps_between_pieces(formula, np.arange(_ROWS))
    return formula.tree.operands[3].code == op.CONSTANT or len(gaps - {None}) == 1 == len(gaps)


def _gaps_between_pieces(formula: Formula, past_the_limit: int | np.ndarray) -> set[Number | None]:
    """The differences between its two rules on a few rows, which lie that far past the input where it changes."""
    if not changes_at_an_input(formula) or formula.order:
        return set()
    tested, limit, *pieces = formula.tree.operands
    if tested.code < op.INPUT or limit.code != op.CONSTANT:
        return set()
    rows = np.arange(2, 2 + _ROWS * len(formula.names), dtype=object).reshape(_ROWS, -1)  # any other inputs will do
    rows[:, tested.code - op.INPUT] = past_the_limit
    rows[:, tested.code - op.INPUT] += limit.value
    return set(answers(formula.with_tree(operation(op.SUBTRACT, *pieces)), rows, strict=False))


def knee_in_pieces(formula: Formula) -> Node | None:
    """The choice that a formula makes with a buried knee: 3*x + 2*min(x, 10) is 5*x below 10, and then 3*x + 20.

    A knee is the one min, max or abs of lines in an input that also stands outside it.
    """
    knees = [node for node in formula.tree.postfix() if node.code in KNEES]
    if len(knees) != 1 or formula.order or not op.RUNNING.keys().isdisjoint(formula.codes):
        return None
    (knee,) = knees
    inputs = [node for node in knee.postfix() if node.code >= op.INPUT]
    if len(set(inputs)) != 1 or formula.codes.count(inputs[0].code) == len(inputs):
        return None
    lines = (
        knee.operands if knee.code != op.ABS else (*knee.operands, operation(op.SUBTRACT, constant(0), *knee.operands))
    )
    gap = operation(op.SUBTRACT, *lines)
    if any(node.code > op.MULTIPLY for node in gap.postfix() if node.operands):
        return None
    rows = np.outer(np.arange(len(inputs) + 1), [1] * len(formula.names))  # enough for any degree that it may have
    gaps = answers(formula.with_tree(gap), rows, strict=False)
    if None in gaps:
        return None
    slope, *others = {after - before for before, after in pairwise(gaps)}
    if others or not slope or gaps[0] % slope:
        return None
    pieces = (
        _replace(formula.tree, knee, line) for line in lines[:: 1 if (slope > 0) == (knee.code == op.MIN) else -1]
    )
    return operation(op.IF_LESS, inputs[0], constant(-gaps[0] // slope), *pieces)


def _replace(tree: Node, old: Node, new: Node) -> Node:
    return new if tree == old else tree._replace(operands=tuple(_replace(each, old, new) for each in tree.operands))


def branches_of(formula: Formula) -> tuple[list[Formula], Formula]:
    """A choice's branches, and a formula that gives the number of the one that is taken."""
    branches: list[Formula] = []

    def numbered(node: Node) -> Node:
        if node.code in op.CHOICES:
            return operation(node.code, *node.operands[:2], *map(numbered, node.operands[2:]))
        branches.append(formula.with_tree(node))
        return constant(len(branches) - 1)

    return branches, formula.with_tree(numbered(formula.tree))
