"""What the exports share: a tree as an expression in another language, and names that it accepts."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from gaapp.errors import InputError
from gaapp.formula.expression import operators as op
from gaapp.formula.expression.domain import real_constant
from gaapp.formula.expression.numbers import number_text
from gaapp.formula.expression.operators import Precedence
from gaapp.formula.expression.printer import Written, formula_text, in_brackets
from gaapp.formula.expression.trees import Formula, Node, Number

COUNTER = "k_"  # of a running total

_INFIX = re.compile(r"\{\} ?[-+*/^]+ ?\{\}")
_LONGEST = 1_000_000  # some spellings repeat an operand, which doubles the text at each level


@dataclass(frozen=True)
class Language:
    name: str  # of its column in the table of operators
    inputs: Sequence[str]
    earlier: Callable[[int], str]
    pi: str
    simple_power: str | None  # for a power that can be neither 0^0 nor, in whole arithmetic, a fraction
    number: Callable[[Number], str] = number_text
    running: Callable[[int, str], str] | None = None  # for a running total and its term, if no template can spell it

    def expression(self, formula: Formula) -> str:
        return self._written(formula.tree, formula)[0]

    def _written(self, node: Node, formula: Formula) -> Written:
        if not node.operands:
            return self._leaf(node)
        template = self._template(node, formula)
        if node.code in op.RUNNING:
            term, _ = replace(self, inputs=[COUNTER, *self.inputs[1:]])._written(node.operands[0], formula)
            text = self.running(node.code, term) if self.running else template.format(term, x=self.inputs[0])
            return text, Precedence.ATOM
        operands = [self._written(operand, formula) for operand in node.operands]
        if sum(len(text) for text, _ in operands) > _LONGEST:
            raise cannot_express(self.name, "it would be far too long")
        precedence = op.OPERATORS[node.code].precedence
        if not _INFIX.fullmatch(template):
            is_product = precedence == Precedence.PRODUCT and "{0}" in template and not template.startswith("(")
            return template.format(*(text for text, _ in operands)), precedence if is_product else Precedence.ATOM
        if node.negated:  # languages disagree on -x^2, so nothing is left to their rules
            return f"-{in_brackets(operands[1], Precedence.ATOM)}", Precedence.SIGN
        left = in_brackets(operands[0], Precedence.ATOM if node.code == op.POWER else precedence)
        right = in_brackets(operands[1], Precedence.ATOM if operands[1][0].startswith("-") else precedence + 1)
        return template.format(left, right), precedence

    def _template(self, node: Node, formula: Formula) -> str:
        if node.code == op.POWER and self.simple_power and _is_simple_power(node, formula.is_whole):
            return self.simple_power
        operator = op.OPERATORS[node.code]
        return getattr(operator.whole if formula.truncates else operator.real or operator.whole, self.name)

    def _leaf(self, node: Node) -> Written:
        if node.code >= op.INPUT:
            return self.inputs[node.code - op.INPUT], Precedence.ATOM
        if node.code > op.EARLIER:
            return self.earlier(node.code - op.EARLIER), Precedence.ATOM
        text = self.pi if node.value == math.pi else self.number(node.value)
        return text, Precedence.SIGN if text.startswith("-") else Precedence.ATOM


def _is_simple_power(node: Node, whole: bool) -> bool:
    base, exponent = node.operands
    return exponent.value > 0 if whole else bool(real_constant(exponent) or real_constant(base))


def identifiers(names: Sequence[str], reserved: Collection[str]) -> tuple[str, ...]:
    """ASCII letters, digits and underscores, all different."""
    chosen: list[str] = []
    for number, name in enumerate(names, 1):
        letters = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
        word = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_") or f"x{number}"
        word = f"x{word}" if word[0].isdigit() else word
        while word in reserved or word in (*chosen, COUNTER):
            word += "_"
        chosen.append(word)
    return tuple(chosen)


def heading(formula: Formula, inputs: Sequence[str]) -> list[str]:
    """Lines for comments, in which no name can end the comment."""
    text = formula_text(replace(formula, names=tuple(inputs))).replace("π", "pi")
    renamed = [f"{word} is {name!a}" for word, name in zip(inputs, formula.names, strict=True) if word != name]
    return [f"f({', '.join(inputs)}) = {text}", f"Found by gaapp, in {formula.arithmetic} arithmetic.", *renamed]


def helpers_for(code: str, helpers: dict[str, str]) -> list[str]:
    """Those that the code calls, and those that they call. A helper may call only those listed before it."""
    needed: list[str] = []
    for name, source in reversed(helpers.items()):
        if re.search(rf"(?<![\w.]){name}\(", "".join([code, *needed])):
            needed.insert(0, source)
    return needed


def truncating(formula: Formula) -> Formula:
    """The same tree, to be written with the operators of whole arithmetic."""
    return replace(formula, keeps_fractions=False)


def largest_constant(formula: Formula) -> Number:
    return max(map(abs, (*formula.constants, *formula.starts, formula.first_input)))


def cannot_express(target: str, reason: str) -> InputError:
    return InputError(f"this formula cannot be exported: {reason}", target, "Choose another export")
