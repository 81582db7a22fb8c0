"""A formula's text where there is little room."""

import math
from functools import lru_cache

from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula, Node


@lru_cache(512)
def brief_formula_text(formula: Formula) -> str:
    """The formula with about three digits of each constant."""

    def brief(node: Node) -> Node:
        if isinstance(node.value, float) and not node.operands and abs(node.value) != math.pi:
            return node._replace(value=_rounded(node.value), name="")
        return node._replace(operands=tuple(map(brief, node.operands)))

    return formula_text(formula.with_tree(brief(formula.tree)))


def _rounded(value: float) -> float:
    """Three digits, or up to five where three would pass it off as a round number: 1.4996 is not 1.5."""
    seeming, *roundings = (float(f"{value:.{digits}g}") for digits in (2, 3, 4, 5))
    return next((each for each in roundings if each != seeming), seeming)
