"""A typed formula, cut into numbers, names and signs."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from gaapp.errors import InputError
from gaapp.formula.expression.numbers import MINUS_SIGNS, plain
from gaapp.formula.expression.operators import BY_SYMBOL, INPUT
from gaapp.formula.expression.trees import Node, constant

FUNCTIONS = {symbol for symbol, operator in BY_SYMBOL.items() if operator.is_function} - {"if"}

_SIGNS = {sign: sign for sign in "+-*/%^()|,=!<>"} | {"**": "^", "//": "/", "÷": "/", ";": ",", "√": "sqrt"}
_SIGNS |= dict.fromkeys("×·⋅∗", "*") | dict.fromkeys("[{", "(") | dict.fromkeys("]}", ")")
_SIGNS |= dict.fromkeys(("<=", "≤"), "<=") | dict.fromkeys((">=", "≥"), ">=") | dict.fromkeys("~≈", "~")
_SIGNS |= {"==": "="} | dict.fromkeys(("!=", "<>", "≠"), "!=")
_WORDS = {name: name for name in (*FUNCTIONS, "if", "then", "else", "f", "trunc")}
_WORDS |= {"ln": "log", "mod": "%", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_ALSO_NAMES = {"then", "else"} | {symbol for symbol, operator in BY_SYMBOL.items() if operator.is_word} - {"abs"}
_CONSTANTS = {"π": math.pi, "pi": math.pi, "e": math.e}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]{1,5})?")
_NAME = re.compile(r"(?:[^\W\dπ⁰¹²³⁴⁵⁶⁷⁸⁹])(?:[^\Wπ⁰¹²³⁴⁵⁶⁷⁸⁹])*")
_LIKE_A_FUNCTION = re.compile(r"[a-z]{3,}[0-9]*|f")  # before a bracket, where a(1 - x) is a product
_EXPONENT = re.compile("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,9}")


class Token(NamedTuple):
    """One piece of a typed formula.

    `kind` is "leaf", "end", "f", a sign or a function. It spans the text from `start` to `stop`.
    """

    kind: str
    start: int
    stop: int
    leaf: Node = constant(0)


def fault(cause: str, position: int, remedy: str = "") -> InputError:
    return InputError(cause, f"guess, character {position + 1}", remedy, field="guess", column=position)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@lru_cache(maxsize=64)
def ambiguous_names(names: tuple[str, ...]) -> frozenset[str]:
    """Those that count only in quotes, since they also read as a formula: `2020`, or `a*b` beside `a` and `b`."""

    def is_formula(name: str) -> bool:
        others = {each: INPUT for each in names if each != name}
        try:
            return bool([*_tokens(name, others, names=())])
        except InputError:
            return False

    return frozenset(name for name in names if not name.isidentifier() and is_formula(name))


def tokens(text: str, names: tuple[str, ...], is_model: bool = False) -> Iterator[Token]:
    """In a model, any word that is not an input or a function is a constant to fit."""
    inputs = {quote(name): INPUT + index for index, name in enumerate(names)}
    inputs |= {name: INPUT + index for index, name in enumerate(names) if name not in ambiguous_names(names)}
    return _tokens(text, inputs, names, is_model)


def _tokens(text: str, inputs: dict[str, int], names: tuple[str, ...], is_model: bool = False) -> Iterator[Token]:
    position = 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        elif exponent := _EXPONENT.match(text, position):
            yield Token("^", *exponent.span())
            yield Token("leaf", *exponent.span(), constant(int(exponent[0].translate(_RAISED))))
            position = exponent.end()
        else:
            # The longest reading wins, so that x10 is not x1 and 0, and `mass (kg)` is not a product.
            readings = _readings(text, position, inputs, len(names) == 1 and not is_model)
            readings = _in_a_model(readings, text, position) if is_model else readings
            token = max(readings, key=lambda token: token.stop, default=None)
            if token and text.startswith("(", token.stop) and _LIKE_A_FUNCTION.fullmatch(name := token.leaf.name):
                remedy = f"The functions are {', '.join(sorted(FUNCTIONS))}. For a constant, write {name}*("
                raise fault(f"{name!r} is not a function", position, remedy)
            if token is None or _runs_into_digits(text, token):
                raise _unknown(text, position, names)
            yield token
            position = token.stop
    yield Token("end", len(text), len(text))


def _readings(text: str, start: int, inputs: dict[str, int], has_one_input: bool) -> Iterator[Token]:
    """The tokens that could begin here. Those that come first win a tie."""

    def at(spelling: str) -> bool:
        return text[start : start + len(spelling)].translate(MINUS_SIGNS).lower() == spelling

    words = [Token(kind, start, start + len(word)) for word, kind in _WORDS.items() if at(word)]
    yield from (word for word in words if text.startswith("(", word.stop) and (word.kind != "f" or has_one_input))
    if digits := _NUMBER.match(text, start):
        value = plain(Decimal(digits[0].translate(MINUS_SIGNS)))
        if value == math.inf:
            raise fault("this number is too large", start)
        yield Token("leaf", *digits.span(), constant(value))
    for name, code in inputs.items():
        if text.startswith(name, start):
            yield Token("leaf", start, start + len(name), Node(code))
    if has_one_input and (at("x") or at("n")):
        yield Token("leaf", start, start + 1, Node(INPUT))
    yield from (word for word in words if word.kind != "f")
    yield from (Token("leaf", start, start + len(name), constant(_CONSTANTS[name])) for name in _CONSTANTS if at(name))
    yield from (Token(kind, start, start + len(sign)) for sign, kind in _SIGNS.items() if at(sign))


def _in_a_model(readings: Iterator[Token], text: str, start: int) -> Iterator[Token]:
    """Those readings, and the whole word as a constant. `e`, `min` and `max` are often constants too."""
    for token in readings:
        rest = text[token.stop :].lstrip()
        is_bare_e = token.leaf.value == math.e and not rest.startswith(("^", "**"))
        if not is_bare_e and (token.kind not in _ALSO_NAMES or rest.startswith("(")):
            yield token
    if word := _NAME.match(text, start):
        yield Token("leaf", *word.span(), constant(1.0, word[0]))


def _runs_into_digits(text: str, token: Token) -> bool:
    """Whether a digit follows the token. x2 and log2 are more likely a wrong name than a product."""
    return bool(re.match(r"[A-Za-z][0-9]", text[token.stop - 1 : token.stop + 1])) and token.kind not in (
        "%",
        "then",
        "else",
    )


def _unknown(text: str, position: int, names: tuple[str, ...]) -> InputError:
    word = next((word for word in re.finditer(r"[^\W\d]\w*", text) if word.start() <= position < word.end()), None)
    if word is None:
        return fault(f"{text[position]!r} has no meaning in a formula", position, "The operators are + - * / % ^")
    known = f"Use {', '.join(names)}, and the functions {', '.join(sorted(FUNCTIONS))}"
    return fault(f"{word[0]!r} is neither an input nor a function", word.start(), known)
