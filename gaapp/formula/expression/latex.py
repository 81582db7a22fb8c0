"""Formulas typeset in LaTeX."""

import re
import unicodedata
from dataclasses import replace

from gaapp.formula.expression import operators as op
from gaapp.formula.expression.numbers import number_text
from gaapp.formula.expression.operators import Precedence
from gaapp.formula.expression.printer import (
    Written,
    as_shown,
    in_brackets,
    is_mirrored,
    is_truncated,
    name_precedence,
    node_label,
    with_symbols,
)
from gaapp.formula.expression.trees import Formula, Node, Number

_BRACKETS = r"\left({}\right)"
_GREEK = re.compile(
    "[Gg]amma|[Dd]elta|[Tt]heta|[Ll]ambda|[Xx]i|[Ss]igma|[Pp]hi|[Pp]si|[Oo]mega"
    "|alpha|beta|epsilon|zeta|eta|kappa|mu|nu|rho|tau|chi"
)
# Signs that would be commands inside \text, and what stands for each outside it.
_SPECIAL = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim "}
_SPECIAL |= {sign: f"{{{sign}}}" for sign in "<>|"}
# pdfLaTeX refuses these letters and signs, and has no commands for the Greek letters that look like Latin ones.
_SIGNS = """αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi
οo πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma
ΥUpsilon ΦPhi ΨPsi ΩOmega ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX \N{MICRO SIGN}mu \N{OHM SIGN}Omega ℓell ℏhbar ∆Delta
∇nabla ∂partial √surd ∞infty ±pm ×times ·cdot −- ≤leq ≥geq ≈approx →to ′prime"""
_COMMANDS = {each[0]: each[1:] for each in _SIGNS.split()}
_SPECIAL |= {sign: f"\\{word} " if word[1:] else word for sign, word in _COMMANDS.items()}
_SCRIPTS = {"^": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "_": "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ"}


def formula_latex(formula: Formula, symbolic: bool = False) -> str:
    """The formula in LaTeX, with the names of its fitted constants if `symbolic`, and else with their values."""
    formula = with_symbols(formula) if symbolic else as_shown(formula)
    starts = (f"f({formula.first_input + step}) = {_number(value)[0]}" for step, value in enumerate(formula.starts))
    return r",\quad ".join([_written(formula.tree, formula)[0], *starts])


def _written(node: Node, formula: Formula) -> Written:
    if not node.operands:
        return _leaf(node, formula)
    if node.negated:
        return f"-{in_brackets(_written(node.negated, formula), Precedence.PRODUCT, _BRACKETS)}", Precedence.SUM
    operator = op.OPERATORS[node.code]
    if node.code in op.CHOICES:
        return rf"\begin{{cases}} {_cases(node, formula)} \end{{cases}}", Precedence.LOOSE
    if node.code in op.RUNNING:
        counter = next(letter for letter in ("k", "j", "i", "k_0") if letter not in formula.names)
        term = _written(node.operands[0], replace(formula, names=(counter, *formula.names[1:])))
        limits = {"k": counter, "x": name_latex(formula.names[0])}
        return operator.latex.format(in_brackets(term, Precedence.PRODUCT, _BRACKETS), **limits), Precedence.SUM
    operands = [_written(operand, formula) for operand in node.operands]
    texts = [text for text, _ in operands]
    if node.code == op.FACTORIAL:
        texts = [in_brackets(operands[0], Precedence.ATOM, _BRACKETS)]
    if operator.is_function:
        return operator.latex.format(*texts), Precedence.POWER
    if node.code == op.DIVIDE:
        fraction = operator.latex.format(*texts)
        truncates = is_truncated(node, formula)
        return rf"\mathrm{{trunc}}{_BRACKETS.format(fraction)}" if truncates else fraction, Precedence.POWER
    if node.code == op.POWER:
        return operator.latex.format(in_brackets(operands[0], Precedence.ATOM, _BRACKETS), texts[1]), Precedence.POWER
    leads_with_sign = node.operands[0].negated or node.operands[0].code == op.CONSTANT
    is_ambiguous = node.code == op.MULTIPLY and node.operands[0].code == op.REMAINDER
    left = texts[0] if leads_with_sign else in_brackets(operands[0], operator.precedence + is_ambiguous, _BRACKETS)
    right = in_brackets(operands[1], operator.precedence + 1, _BRACKETS)
    needs_dot = re.match(r"[\d.]|\\frac", right) or r"\text" in left + right
    template = r"{} \, {}" if node.code == op.MULTIPLY and not needs_dot else operator.latex
    return template.format(left, right), Precedence.SUM if left.startswith("-") else operator.precedence


def _cases(node: Node, formula: Formula) -> str:
    """A line for each branch of a choice, and of those that follow its else."""
    if node.code not in op.CHOICES:
        return rf"{_written(node, formula)[0]} & \text{{otherwise}}"
    one, other, then = (_written(operand, formula)[0] for operand in node.operands[:3])
    test = f"{other} > {one}" if is_mirrored(node) else op.OPERATORS[node.code].latex.format(one, other)
    return rf"{then} & \text{{if}}\ {test} \\ {_cases(node.operands[3], formula)}"


def _leaf(node: Node, formula: Formula) -> Written:
    label = node_label(node, formula)
    if node.code >= op.INPUT:
        return name_latex(label), name_precedence(label)
    if node.code > op.EARLIER:
        name = in_brackets(_leaf(Node(op.INPUT), formula), Precedence.SUM, _BRACKETS)
        return f"f({name} - {node.code - op.EARLIER})", Precedence.ATOM
    if "π" in label:
        return label.replace("π", r"\pi"), Precedence.SUM if node.value < 0 else Precedence.ATOM
    return _number(node.value)


def _number(value: Number) -> Written:
    digits, _, exponent = number_text(value).partition("e")
    text = rf"{digits} \times 10^{{{exponent}}}" if exponent else digits
    return text, Precedence.SUM if text.startswith("-") else Precedence.PRODUCT if exponent else Precedence.ATOM


def name_latex(name: str) -> str:
    letters = "A-Za-z" + "".join(filter(str.isalpha, _COMMANDS))
    if parts := re.fullmatch(rf"(?:({_GREEK.pattern})|([{letters}]))(?:_?([0-9]+))?", name):
        greek, letter, index = parts.groups()
        return (_SPECIAL.get(letter, letter).strip() if letter else f"\\{greek}") + (f"_{{{index}}}" if index else "")
    if parts := re.fullmatch(rf"({_GREEK.pattern}|[{letters}])_([A-Za-z0-9]+)", name):
        return rf"{name_latex(parts[1])}_{{\mathrm{{{parts[2]}}}}}"
    apart = "|".join([*map(re.escape, _SPECIAL), *(f"[{signs}]+" for signs in _SCRIPTS.values())])
    return "{" + "".join(map(_piece, filter(None, re.split(f"({apart})", re.sub(r"[\s\x00-\x1f]+", " ", name))))) + "}"


def _piece(text: str) -> str:
    for mark, signs in _SCRIPTS.items():
        if text[0] in signs:
            return "{}" + mark + "{" + unicodedata.normalize("NFKC", text).replace("−", "-") + "}"
    return _SPECIAL.get(text) or rf"\text{{{text}}}"
