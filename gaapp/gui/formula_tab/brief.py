"""A formula's text where there is little room."""

import math
from functools import lru_cache

from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula, Node


@lru_cache(512)
def brief_text(formula: Formula) -> str:
    """The formula with three digits of each constant."""

    def brief(node: Node) -> Node:
        if isinstance(node.value, float) and not node.operands and abs(node.value) != math.pi:
            return node._replace(value=float(f"{node.value:.3g}"), name="")
        return node._replace(operands=tuple(map(brief, node.operands)))

    return formula_text(formula.with_tree(brief(formula.tree)))
