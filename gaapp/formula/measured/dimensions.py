"""Dimensional analysis: the units that a formula's fitted constants must have."""

import math
import re
from collections.abc import Sequence

import numpy as np

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.domain import real_constant
from gaapp.formula.expression.trees import Formula, Node

_PURE_NUMBERS = (0.5, 1, 2, 3, 4, 10, math.pi)  # any other may stand for a quantity, as in x - 1970
_ANY_POWER = 1 / math.e  # stands for a fitted exponent, which no unit may keep
_RAISED = str.maketrans("23", "²³")


def dimensions(formula: Formula) -> dict[str, np.ndarray]:
    """For each fitted constant whose unit is settled, the powers in it of each input's unit and then the output's."""
    names, known = list(formula.fitted), len(formula.names) + 1
    # A dimension is a row of weights on the columns' units, the constants' and one unknown for each node.
    basis = np.eye(known + len(names) + len(formula.codes))
    unknown, pure, zeros = iter(basis[known + len(names) :]), 0 * basis[0], []

    def of(node: Node) -> np.ndarray:
        if node.code >= op.INPUT:
            return basis[node.code - op.INPUT]
        if node.name:
            return basis[known + names.index(node.name)]
        if not node.operands:
            return pure if abs(node.value) in _PURE_NUMBERS else next(unknown)
        first, last = (parts := [*map(of, node.operands)])[0], parts[-1]
        if node.code in (op.MULTIPLY, op.DIVIDE):
            return first + last if node.code == op.MULTIPLY else first - last
        if node.code in (op.ADD, op.SUBTRACT, op.MIN, op.MAX, op.ABS):
            zeros.append(first - last)
            return first
        power = 0.5 if node.code == op.SQRT else real_constant(node.operands[1]) if node.code == op.POWER else None
        if power is not None and math.isfinite(power) and not _is_fitted(node.operands[1:]):
            return power * first
        if node.code == op.POWER and node.operands[1].name and formula.labels.count(node.operands[1].name) > 1:
            zeros.append(last)
            return _ANY_POWER * first  # so that x^n and K^n can be added
        # People take powers and logarithms of bare quantities, such as x^b, and leave the unit to another constant.
        is_bare = node.code in (op.POWER, op.LOG, op.LOG10) and not _is_fitted(node.operands[:1])
        zeros.extend(parts[is_bare:])
        return next(unknown) if is_bare and node.code == op.POWER and first.any() else pure

    zeros.append(of(formula.tree) - basis[known - 1])
    given, wanted = np.split(np.array(zeros), [known], axis=1)
    inverse = np.linalg.pinv(wanted, 1e-9)
    powers, is_settled = -inverse @ given, np.diag(inverse @ wanted) > 1 - 1e-9
    if not np.allclose(wanted @ powers, -given):
        return {}
    is_settled &= np.all((12 * powers).round(6) % 1 == 0, axis=1)
    return {name: powers[place].round(6) for place, name in enumerate(names) if is_settled[place]}


def unit_text(powers: np.ndarray | None, units: Sequence[str]) -> str:
    """Such as `m/s²`, for those powers of these units. Empty where one that it needs is not known."""
    if powers is None or any(power and not unit for power, unit in zip(powers, units, strict=True)):
        return ""
    totals = {unit: float(powers[np.equal(units, unit)].sum()) for unit in reversed(units)}
    totals = {unit: power for unit, power in totals.items() if power}

    def raised(unit: str, power: float) -> str:
        base = f"({unit})" if re.search(r"[\s/·*^²³]", unit) and list(totals.values()) != [1] else unit
        return base + ("" if power == 1 else f"{power:g}".translate(_RAISED) if power in (2, 3) else f"^{power:g}")

    above = "·".join(raised(unit, power) for unit, power in totals.items() if power > 0)
    below = [raised(unit, -power) for unit, power in totals.items() if power < 0]
    return "/".join([above or "1", *below]) if below else above


def _is_fitted(trees: Sequence[Node]) -> bool:
    return any(node.name for tree in trees for node in tree.postfix())
