"""Formulas as text that reads back as the same formula, with no needless brackets."""

import math
import re
from dataclasses import replace

import numpy as np

from gaapp.formula.expression.evaluation import may_leave_a_remainder
from gaapp.formula.expression.numbers import number_text
from gaapp.formula.expression.operators import (
    ADD,
    CHOICES,
    CONSTANT,
    DIVIDE,
    EARLIER,
    FACTORIAL,
    INPUT,
    MULTIPLY,
    OPERATORS,
    POWER,
    SUBTRACT,
    Precedence,
)
from gaapp.formula.expression.tokens import ambiguous_names, quote
from gaapp.formula.expression.trees import Formula, Node, constant, operation

Written = tuple[str, Precedence]

_PHRASE = re.compile(r"[^\W\d][\w ]*(\([^()]*\)|\[[^][]*\])?")  # words, perhaps with a unit: wind speed (m/s)
_CONCENTRATION = re.compile(r"\[[^][]+\]")  # such as [S], which has brackets of its own


def formula_text(formula: Formula, symbolic: bool = False) -> str:
    """Such as `2*x + 1`, or `f(x-1) + f(x-2), f(1) = 1, f(2) = 1`. If `symbolic`, with its constants' names."""
    formula = with_symbols(formula) if symbolic else as_shown(formula)
    starts = (f"f({formula.first_input + step}) = {number_text(value)}" for step, value in enumerate(formula.starts))
    return ", ".join([_written(formula.tree, formula)[0], *starts])


def as_shown(formula: Formula) -> Formula:
    """The formula with fitted constants rounded to its `digits`, and signs where people put them: a - 3, not a + -3."""
    if not formula.labels:
        return formula
    named = zip(formula.fitted.items(), formula.digits, strict=False)
    rounded = formula.with_values({name: float(f"{value:.{digits}g}") for (name, value), digits in named})
    return formula.with_tree(_signs_folded(rounded.tree))


def with_symbols(formula: Formula) -> Formula:
    """The formula with an input of the same name in place of each fitted constant."""
    if not formula.labels:
        return formula
    codes = np.where(formula.slots < 0, formula.codes, INPUT + len(formula.names) + formula.slots)
    return replace(formula, names=(*formula.names, *formula.fitted), codes=tuple(codes.tolist()), labels=(), digits=())


def _signs_folded(node: Node) -> Node:
    if not node.operands:
        return node._replace(name="")
    node = operation(node.code, *map(_signs_folded, node.operands))
    if node.code not in (ADD, SUBTRACT) or (positive := _without_sign(node.operands[1])) is None:
        return constant(-node.negated.value) if node.negated and node.negated.value else node
    return positive if node.negated else operation(ADD + SUBTRACT - node.code, node.operands[0], positive)


def _without_sign(node: Node) -> Node | None:
    """The negative of a product that begins with a negative number."""
    if node.code in (MULTIPLY, DIVIDE) and (first := _without_sign(node.operands[0])):
        return operation(node.code, first, node.operands[1])
    return constant(-node.value) if node.value < 0 else None


def node_label(node: Node, formula: Formula) -> str:
    """What one node is called, in text and in a drawing of the tree."""
    if node.code >= INPUT:
        return formula.names[node.code - INPUT]
    if node.code > EARLIER:
        name = formula.names[0]
        return f"f({name if name_precedence(name) else quote(name)}-{node.code - EARLIER})"
    if node.code in CHOICES:
        return f"if {CHOICES[node.code]}"
    if node.code != CONSTANT:
        return "trunc" if is_truncated(node, formula) else OPERATORS[node.code].symbol
    if abs(node.value) == math.pi and "π" not in formula.names:
        return "π" if node.value > 0 else "-π"
    return number_text(node.value)


def is_truncated(node: Node, formula: Formula) -> bool:
    """Whether it is a division that has to be shown as trunc(a / b)."""
    return formula.truncates and may_leave_a_remainder(node)


def is_mirrored(choice: Node) -> bool:
    """Whether its test reads better from the right, as x > 5 for 5 < x."""
    return CHOICES[choice.code] == "<" and choice.operands[0].code == CONSTANT != choice.operands[1].code


def name_precedence(name: str) -> Precedence:
    """How well a name holds together: `t-t0` needs brackets beside any operator, and `wind speed` in a power."""
    if name.isidentifier() or _CONCENTRATION.fullmatch(name):
        return Precedence.ATOM
    return Precedence.SIGN if _PHRASE.fullmatch(name) else Precedence.LOOSE


def in_brackets(written: Written, least: int, brackets: str = "({})") -> str:
    text, precedence = written
    return text if precedence >= least else brackets.format(text)


def _written(node: Node, formula: Formula) -> Written:
    label = node_label(node, formula)
    if node.code >= INPUT:
        is_ambiguous = label in ambiguous_names(formula.names)
        return (quote(label), Precedence.ATOM) if is_ambiguous else (label, name_precedence(label))
    if not node.operands:
        return label, Precedence.SIGN if label.startswith("-") else Precedence.ATOM
    if node.negated:
        return f"-{in_brackets(_written(node.negated, formula), Precedence.POWER)}", Precedence.SIGN
    operands = [_written(operand, formula) for operand in node.operands]
    if node.code in CHOICES:
        one, other, then = (in_brackets(operand, Precedence.SUM) for operand in operands[:3])
        test = f"{other} > {one}" if is_mirrored(node) else f"{one} {CHOICES[node.code]} {other}"
        return f"if {test} then {then} else {operands[3][0]}", Precedence.LOOSE
    if node.code == FACTORIAL:
        return f"{in_brackets(operands[0], Precedence.ATOM)}!", Precedence.POWER
    if OPERATORS[node.code].is_function:
        return f"{label}({', '.join(text for text, _ in operands)})", Precedence.ATOM
    left, right = operands
    symbol, precedence = OPERATORS[node.code].symbol, OPERATORS[node.code].precedence
    is_signed = right[0].startswith("-") and right[1] == Precedence.SIGN
    if node.code == POWER:
        exponent = in_brackets(right, Precedence.SIGN if is_signed else Precedence.POWER)
        return f"{in_brackets(left, Precedence.ATOM)}^{exponent}", precedence
    right_text = in_brackets(right, precedence if _regroups(node, formula) else precedence + 1)
    left_text = in_brackets(left, precedence)
    tight = node.code == MULTIPLY and not re.search(r"\s", left_text + right_text) and not is_signed
    text = f"{left_text}{symbol if tight else f' {symbol} '}{right_text}"
    return (text, precedence) if label == symbol else (f"{label}({text})", Precedence.ATOM)


def _regroups(node: Node, formula: Formula) -> bool:
    """Whether a + (b + c) may lose its brackets. In real arithmetic that could change the rounding."""
    if not formula.is_whole or node.code not in (ADD, MULTIPLY):
        return False
    inner = node.operands[1]
    while inner.code == MULTIPLY:
        inner = inner.operands[0]
    return node.code == ADD or inner.code not in OPERATORS or OPERATORS[inner.code].precedence != Precedence.PRODUCT
