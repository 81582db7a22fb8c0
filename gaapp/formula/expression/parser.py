"""A formula as people type it: 2x + 1, x², |x|, y = √x, f(x-1) + f(x-2)."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

from gaapp.errors import InputError
from gaapp.formula.expression.domain import real_constant
from gaapp.formula.expression.numbers import as_float
from gaapp.formula.expression.operators import (
    ABS,
    BY_SYMBOL,
    CONSTANT,
    DIVIDE,
    EARLIER,
    EXP,
    FACTORIAL,
    IF_EQUAL,
    IF_LESS,
    INPUT,
    LONGEST_LAG,
    MULTIPLY,
    OPERATORS,
    POWER,
    RUNNING,
    SUBTRACT,
    Arithmetic,
    Precedence,
)
from gaapp.formula.expression.tokens import FUNCTIONS, Token, fault, tokens
from gaapp.formula.expression.trees import DEEPEST, Formula, Node, Number, constant
from gaapp.formula.pairs import Pairs

LONGEST_TEXT = 20_000
_DEEPEST_NESTING = 50  # a search takes many of Python's thousand frames for each level

_HEADING = re.compile(r"\s*(?!if\b)(?:[^\W\d][\w ]*(?:\([^=()]*\))?\s*)?=")  # y =, f(x) =, or a spreadsheet's =
_MIRRORED = {"=": "=", "~": "~", "<": ">", ">": "<", "<=": ">", ">=": "<"}
# Each comparison as a choice: its code, and whether the two sides and the two branches change places.
_COMPARISONS = {
    "=": (IF_EQUAL, False, False),
    "!=": (IF_EQUAL, False, True),
    "<": (IF_LESS, False, False),
    ">": (IF_LESS, True, False),
    "<=": (IF_LESS, True, True),
    ">=": (IF_LESS, False, True),
}


class Clause(NamedTuple):
    """What a model's text says of a constant: it is fixed (=), started (~) or bounded (<, >)."""

    name: str
    relation: str
    value: float
    position: int


def parse(text: str, arithmetic: Arithmetic, names: tuple[str, ...] = ("x",)) -> Formula:
    """Raises an InputError whose `column` is the position of the fault. A recurrence may come without start values."""
    return _Parser(without_heading(text, names), arithmetic, names).formula()


def parse_model(text: str, names: tuple[str, ...]) -> tuple[Formula, list[Clause]]:
    """A formula whose other names are constants, and the clauses after it: `a*exp(-t/tau) + c, c = 0, 1 < tau < 9`."""
    return _Parser(without_heading(text, names), Arithmetic.REAL, names, is_model=True).model()


def without_heading(text: str, names: tuple[str, ...]) -> str:
    """With blanks for a `y =` in front."""
    if len(text) > LONGEST_TEXT:
        raise fault(f"a formula can have {LONGEST_TEXT:,} characters at most", LONGEST_TEXT)
    heading = None if any("=" in name and text.lstrip().startswith(name) for name in names) else _HEADING.match(text)
    return " " * heading.end() + text[heading.end() :] if heading else text


def without_units(text: str, pairs: Pairs) -> str:
    """With blanks for the unit after an input's name."""
    for name, heading in zip(pairs.names, pairs.headings, strict=False):
        text = text.replace(heading, name.ljust(len(heading)))
    return text


def parse_guess(text: str, pairs: Pairs, arithmetic: Arithmetic) -> Formula:
    """The user's guess as a formula. A recurrence takes its start values from the pairs, unless the text gives them."""
    formula = parse(without_units(text, pairs), arithmetic, pairs.names)
    if formula.starts or not formula.order:
        return formula
    if not pairs.in_order().is_sequence or len(pairs) < formula.order:
        cause = f"earlier outputs need a sequence of at least {max(formula.order, 2)} terms"
        raise InputError(cause, "guess", "Give inputs that count up in ones", field="guess")
    return pairs.in_order().started(formula)


class _Parser:
    def __init__(self, text: str, arithmetic: Arithmetic, names: tuple[str, ...], is_model: bool = False) -> None:
        self.text, self.arithmetic, self.names, self.is_model = text, arithmetic, names, is_model
        self.waiting = list(tokens(text, names, is_model))[::-1]
        if len(names) == 1 and all(token.leaf.code != INPUT for token in self.waiting):  # a lone input is also x
            self.waiting = [
                each._replace(leaf=Node(INPUT)) if each.leaf.name in ("x", "X") else each for each in self.waiting
            ]
        self.open_bars = 0
        self.heights: dict[int, int] = {}

    def formula(self) -> Formula:
        formula = Formula.of(self._expression(Precedence.SUM, 0), self.arithmetic, self.names)
        starts: dict[Number, Number] = {}
        position = self._next.start
        while formula.order and self._take(","):
            self._expect("f", "(")
            at = self._number()
            self._expect(")", "=")
            starts[at] = self._number()
        self._expect("end")
        if not starts:
            return formula
        first = int(min(starts))
        if len(starts) < formula.order or sorted(starts) != list(range(first, first + len(starts))):
            raise fault(
                f"this recurrence needs {formula.order} start values, at inputs that count up in ones", position
            )
        kind = int if formula.is_whole else float
        return replace(formula, first_input=first, starts=tuple(kind(starts[at]) for at in sorted(starts)))

    def model(self) -> tuple[Formula, list[Clause]]:
        formula, clauses = Formula.of(self._expression(Precedence.SUM, 0), self.arithmetic, self.names), []
        while self._take(","):
            position, left = self._next.start, self._expression(Precedence.SUM, 0)
            while True:
                relation = self._next.kind
                right = self._expression(Precedence.SUM, 0) if relation in _MIRRORED and self._take(relation) else left
                name, other, sign = (
                    (left.name, right, relation[0]) if left.name else (right.name, left, _MIRRORED.get(relation, ""))
                )
                value = None if any(node.name for node in other.postfix()) else real_constant(other)
                if not name or value is None or math.isnan(value):
                    remedy = "Fix one as c = 0, bound it as 0 < c < 5 or start it as c ~ 2. Write decimals with a point"
                    raise fault("after a comma, a constant should be compared with a number", position, remedy)
                clauses.append(Clause(name, sign, value, position))
                left = right
                if self._next.kind not in _MIRRORED:
                    break
        self._expect("end")
        return formula, clauses

    def _expression(self, least: int, depth: int) -> Node:
        if depth > _DEEPEST_NESTING:
            raise fault(f"a formula can be nested {_DEEPEST_NESTING} deep at most", self._next.start)
        left = self._operand(depth)
        while self._next.kind == "!":
            left = self._joined(self.waiting.pop(), FACTORIAL, left)
        while True:
            token = self._next
            implied = token.kind in ("leaf", "(", "f", "trunc", *FUNCTIONS) or (
                token.kind == "|" and not self.open_bars
            )
            operator = OPERATORS[MULTIPLY] if implied else BY_SYMBOL.get(token.kind)
            if operator is None or operator.is_function or operator.precedence < least:
                return left
            if not implied:
                self.waiting.pop()
            elif self.text[token.start] in "0123456789." and token.leaf.code == CONSTANT:
                raise fault("an operator is missing before this number", token.start)
            tighter = Precedence.SIGN if operator.precedence == Precedence.POWER else operator.precedence + 1
            left = self._joined(token, operator.code, left, self._expression(tighter, depth + 1))

    def _operand(self, depth: int) -> Node:
        token = self.waiting.pop()
        if token.kind == "leaf":
            return self._checked_leaf(token)
        if token.kind == "f":
            return self._earlier(token)
        if token.kind == "if":
            return self._choice(token, depth + 1)
        if token.kind == "trunc":
            return self._truncated(token, self._operand(depth + (self._next.kind != "(")))
        if token.kind in ("+", "-"):
            inner = self._expression(Precedence.SIGN, depth + 1)
            if token.kind == "+":
                return inner
            is_number = inner.code == CONSTANT and not inner.name
            return constant(-inner.value) if is_number else self._joined(token, SUBTRACT, constant(0), inner)
        if token.kind in FUNCTIONS and BY_SYMBOL[token.kind].arity > 1:
            return self._joined(token, BY_SYMBOL[token.kind].code, *self._arguments(token, depth + 1))
        if token.kind in FUNCTIONS:
            inner = self._operand(depth) if self._next.kind == "(" else self._expression(Precedence.SIGN, depth + 1)
            return self._joined(token, BY_SYMBOL[token.kind].code, inner)
        if token.kind not in ("(", "|"):
            found = "the formula ends" if token.kind == "end" else f"there is {self._shown(token)}"
            raise fault(f"{found} where a number, an input or a bracket should be", token.start)
        outer_bars, self.open_bars = self.open_bars, token.kind == "|"
        inner = self._expression(Precedence.SUM, depth + 1)
        self.open_bars = outer_bars
        if self._next.kind == "end":
            raise fault(f"this {self._shown(token)} is never closed", token.start)
        self._expect(")" if token.kind == "(" else "|")
        return inner if token.kind == "(" else self._joined(token, ABS, inner)

    def _arguments(self, function: Token, depth: int) -> list[Node]:
        arguments: list[Node] = []
        outer_bars, self.open_bars = self.open_bars, 0
        while self._take("," if arguments else "("):
            arguments.append(self._expression(Precedence.SUM, depth))
        self.open_bars = outer_bars
        if len(arguments) != (wanted := BY_SYMBOL[function.kind].arity):
            example = f"{function.kind}({', '.join('abc'[:wanted])})"
            raise fault(f"{function.kind} takes {wanted} values", function.start, f"Write it like {example}")
        self._expect(")")
        return arguments

    def _choice(self, token: Token, depth: int) -> Node:
        outer_bars, self.open_bars = self.open_bars, 0
        one = self._expression(Precedence.SUM, depth)
        if self._next.kind not in _COMPARISONS:
            raise fault("a comparison should be here", self._next.start, "Write it like if x < 5 then x else 2*x")
        code, turns_sides, turns_branches = _COMPARISONS[self.waiting.pop().kind]
        sides = [one, self._expression(Precedence.SUM, depth)]
        self._expect("then")
        then = self._expression(Precedence.SUM, depth)
        self._expect("else")
        self.open_bars = outer_bars
        branches = [then, self._expression(Precedence.SUM, depth)]
        return self._joined(token, code, *sides[:: -1 if turns_sides else 1], *branches[:: -1 if turns_branches else 1])

    def _truncated(self, token: Token, inner: Node) -> Node:
        """The node for trunc(inner).

        In whole arithmetic every division is read as one that truncates, so trunc adds no node.
        """
        if self.arithmetic is Arithmetic.REAL:
            raise fault("real arithmetic has no trunc", token.start)
        if inner.code != DIVIDE:
            raise fault("trunc takes one division", token.start, "Write it like trunc(3*x / 2)")
        return inner

    def _earlier(self, token: Token) -> Node:
        match [self.waiting.pop() for _ in self.waiting[-5:]]:
            case [Token("("), Token(leaf=source), Token("-"), Token(leaf=Node(value=int(lag))), Token(")")] if (
                source.code == INPUT and 1 <= lag <= LONGEST_LAG
            ):
                return Node(EARLIER + lag)
        name = self.names[0]
        raise fault(f"an earlier output is written f({name}-1), up to f({name}-{LONGEST_LAG})", token.start)

    def _number(self) -> Number:
        sign = -1 if self._take("-") else 1
        if self._next.kind != "leaf" or self._next.leaf.code != CONSTANT:
            raise fault("a number should be here", self._next.start)
        return sign * self._checked_leaf(self.waiting.pop()).value

    def _checked_leaf(self, token: Token) -> Node:
        value = token.leaf.value
        if self.arithmetic is Arithmetic.WHOLE and not isinstance(value, int):
            raise fault(f"{self._shown(token)} is not a whole number", token.start, "Choose real arithmetic")
        if self.arithmetic is Arithmetic.REAL and as_float(value) == float("inf"):
            raise fault("this number is too large for real arithmetic", token.start)
        return token.leaf

    def _joined(self, token: Token, code: int, *operands: Node) -> Node:
        if not OPERATORS[code].spelling(self.arithmetic):
            raise fault(f"{self.arithmetic} arithmetic has no {OPERATORS[code].symbol}", token.start)
        if code in RUNNING and not operands[0].can_be_totalled:
            raise fault("a running total cannot hold another, or an earlier output", token.start)
        is_exp = self.is_model and code == POWER and operands[0] == constant(math.e)
        node = Node(EXP, operands[1:]) if is_exp else Node(code, operands)
        self.heights[id(node)] = 1 + max(self.heights[id(each)] if each.operands else 0 for each in operands)
        if self.heights[id(node)] > DEEPEST:
            raise fault(f"a formula can be {DEEPEST} operations deep at most", token.start)
        return node

    @property
    def _next(self) -> Token:
        return self.waiting[-1]

    def _take(self, kind: str) -> bool:
        return self._next.kind == kind and bool(self.waiting.pop())

    def _expect(self, *kinds: str) -> None:
        for kind in kinds:
            if not self._take(kind):
                token = self._next
                cause = f"{kind!r} is missing" if token.kind == "end" else f"{self._shown(token)} does not belong here"
                raise fault(cause, token.start, "Write decimals with a point" if token.kind == "," else "")

    def _shown(self, token: Token) -> str:
        return repr(self.text[token.start : token.stop])
