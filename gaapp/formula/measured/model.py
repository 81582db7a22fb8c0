"""The user's own model: a formula with named constants, some of them fixed, bounded or started."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from gaapp.errors import InputError
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.numbers import brief_text
from gaapp.formula.expression.operators import ADD, CONSTANT, DIVIDE, INPUT, MULTIPLY, POWER, SUBTRACT
from gaapp.formula.expression.parser import Clause, parse_model, without_heading, without_units
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.tokens import fault, tokens
from gaapp.formula.expression.trees import Formula, Node, constant
from gaapp.formula.pairs import Pairs
from gaapp.phrases import counted, listed

MOST_CONSTANTS = 40
_ALIKE = 0.8  # of two names' letters, for one to be a slip for the other
_TRIED_ROWS = 1000


@dataclass(frozen=True)
class ParametricModel:
    """A model to fit.

    `formula` has the `fixed` constants as plain numbers, and no meaningful values yet for the others.
    """

    formula: Formula
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    starts: Mapping[str, float] = field(default_factory=dict)
    fixed: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, formula: Formula, clauses: list[Clause]) -> "ParametricModel":
        """Raises where the clauses contradict each other."""
        bounds: dict[str, tuple[float, float]] = {}
        values: dict[str, dict[str, float]] = {"=": {}, "~": {}}
        for name, relation, value, position in clauses:
            if name not in formula.fitted:
                raise fault(f"the model has no constant {name!r}", position, f"It has {listed([*formula.fitted])}")
            low, high = bounds.get(name, (-math.inf, math.inf))
            if relation in values:
                values[relation][name] = value
            else:
                low, high = bounds[name] = (max(low, value), high) if relation == ">" else (low, min(high, value))
            if low >= high:
                raise fault(f"the bounds of {name} leave it no room", position, f"To fix it, write {name} = {low:g}")
            for given in (each[name] for each in values.values() if not low <= each.get(name, low) <= high):
                cause = f"{name} is given as {brief_text(given)}, outside its bounds of {low:g} to {high:g}"
                raise fault(cause, position, "Change the value or the bounds")
        fixed = values["="]
        formula = formula.with_tree(_with_fixed(formula.tree, fixed)) if fixed else formula
        return cls(formula, bounds, values["~"], fixed)

    @property
    def limits(self) -> np.ndarray:
        """A row of lower and a row of upper bounds."""
        pairs = [self.bounds.get(name, (-math.inf, math.inf)) for name in self.formula.fitted]
        return np.array(pairs, float).reshape(-1, 2).T.copy()


def _with_fixed(node: Node, fixed: Mapping[str, float]) -> Node:
    """The tree with numbers for these constants, and without those that then do nothing, as in `0 + a` and `a^1`."""
    if not node.operands:
        return constant(fixed[node.name]) if node.name in fixed else node
    operands = [_with_fixed(each, fixed) for each in node.operands]
    neutral = {ADD: 0, SUBTRACT: 0, MULTIPLY: 1, DIVIDE: 1, POWER: 1}.get(node.code)
    for side in () if neutral is None else (1, 0) if node.code in (ADD, MULTIPLY) else (1,):
        if fixed.get(node.operands[side].name) == neutral:
            return operands[1 - side]
    return node._replace(operands=tuple(operands))


def has_constants(text: str, pairs: Pairs) -> bool:
    """Whether a guess is a model. `2xy` is none, though it reads as one too, but `x^n` is."""
    text = without_heading(without_units(text, pairs), pairs.names)
    with suppress(InputError):
        leaves = [token for token in tokens(text, pairs.names) if token.leaf.code == INPUT]
        return len({text[token.start : token.stop].strip('"') for token in leaves}) > 1
    return True


def read_model(text: str, pairs: Pairs) -> ParametricModel:
    """The model in this text, once it is sure that it can be fitted to the pairs."""
    text = without_units(text, pairs)
    formula, clauses = parse_model(text, pairs.names)
    model = ParametricModel.of(formula, clauses)
    _check_names(text, formula, {clause.name for clause in clauses}, pairs)
    count = len(model.formula.fitted)
    if count > min(len(pairs), MOST_CONSTANTS):
        limit = f"only {counted(len(pairs), 'row')}" if count > len(pairs) else f"{MOST_CONSTANTS} is the most"
        cause = f"the model has {count} constants ({listed([*model.formula.fitted])}), but {limit}"
        raise InputError(cause, "guess", "Add rows, or fix some constants as in c = 0", field="guess")
    _check_values(model, pairs)
    return model


def with_clauses(text: str, fixed: Any = None, bounds: Any = None, start: Any = None) -> str:
    """The model's text with these dicts written after it. A bound is a pair, with None for an open side."""
    clauses = [text]
    for keyword, given, signs in (("fixed", fixed, "="), ("start", start, "~"), ("bounds", bounds, "><")):
        try:
            for name, values in dict(given or {}).items():
                sides = zip(signs, values if keyword == "bounds" else [values], strict=True)
                clauses += [f"{name} {sign} {float(one)!r}" for sign, one in sides if one not in _OPEN]
        except (TypeError, ValueError):
            example = '{"tau": (0, None)}' if keyword == "bounds" else '{"tau": 5}'
            raise InputError("it is not a dict of constants' numbers", keyword, f"Write it like {example}") from None
    return ", ".join(clauses)


_OPEN = (None, math.inf, -math.inf)


def _check_names(text: str, formula: Formula, meant: set[str], pairs: Pairs) -> None:
    """Point at a constant that is more likely a column. One that has a clause is surely meant."""
    unused = [name for index, name in enumerate(pairs.names) if INPUT + index not in formula.codes]
    uses_none = len(unused) == len(pairs.names)
    suspects = [(_likeness(name, column), name, column) for name in formula.fitted.keys() - meant for column in unused]
    likeness, name, column = max(suspects, default=(0, "", ""))
    if likeness >= _ALIKE or (uses_none and name and len(formula.codes) > 1):
        remedy = f"Did you mean {column!r}? If it is a constant, give it a start, as in {name} ~ 1"
        if name.endswith(column) and uses_none:
            remedy = f"Did you mean {name.removesuffix(column)}*{column}?"
        position = re.search(rf"(?<![^\W\d]){re.escape(name)}\b", without_heading(text, pairs.names))
        raise fault(f"{name!r} is not a column", position.start() if position else 0, remedy)
    if uses_none and formula.codes != (CONSTANT,):
        raise InputError("the model uses none of the inputs", "guess", f"They are {listed(pairs.names)}", field="guess")


def _likeness(name: str, column: str) -> float:
    """From 0 to 1. Names that differ in a digit, as x1 and x3 do, are alike."""
    one, other = (re.sub(r"[\W_]", "", re.sub("[1-9]", "1", each.lower())) for each in (name, column))
    is_short_form = other.startswith(one) or one.endswith(other)
    shared = SequenceMatcher(None, one, other).ratio()
    return max(shared if shared > 0.5 else 0, 0.5 * is_short_form, 0.1 * (one in ("t", "x")))


def _check_values(model: ParametricModel, pairs: Pairs) -> None:
    """Name a row and a part of the model that has no value there, whatever its constants."""
    formula = model.formula
    rows = np.unique(np.r_[pairs.inputs.argmin(0), abs(pairs.inputs).argmin(0), pairs.inputs.argmax(0)])
    rows = np.union1d(rows, np.arange(0, len(pairs), 1 + len(pairs) // _TRIED_ROWS))
    trials = []
    for trial in _trials(model):
        trials.append(trial)
        if not len(rows := rows[np.isnan(real_values(trial, pairs.inputs[rows]))]):
            return
    row = int(rows[0])
    parts = (formula.with_tree(node) for node in formula.tree.postfix())
    at_row = pairs.inputs[row : row + 1]
    part = next(one for one in parts if all(np.isnan(real_values(one.with_values(t.fitted), at_row)) for t in trials))
    place = f"row {pairs.rows[row] + 1} ({pairs.place(pairs.pair(row)[0])})"
    cause = f"{formula_text(part, symbolic=True)} has no value in {place}"
    raise InputError(cause, "guess", "Change the model, or leave such rows out", field="guess")


def _trials(model: ParametricModel) -> Iterator[Formula]:
    """The model with constants of every size and sign."""
    rng, names = np.random.default_rng(0), list(model.formula.fitted)
    for reach in np.linspace(0, 15, 300) if names else [0]:
        values = rng.choice([-1, 1, 1], len(names)) * 10 ** rng.uniform(-reach, reach, len(names))
        yield model.formula.with_values(dict(zip(names, np.clip(values, *model.limits), strict=True)))
