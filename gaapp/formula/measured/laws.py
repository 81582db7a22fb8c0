"""The usual named models, and recognising one in a formula, however that is written."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from gaapp.caching import cached_property
from gaapp.errors import InputError
from gaapp.formula.expression import operators as op
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.numbers import number_text
from gaapp.formula.expression.parser import parse_model
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.measured.model import ParametricModel
from gaapp.formula.measured.noise import Measurements
from gaapp.formula.search.model import ConstantsEvolution

_POINTS = 80  # at which two curves are compared
_GENERATIONS = 3  # are enough, since the formula's own numbers are hints
_SAME = 1e-7  # of the curve's height
_UNWRITTEN = 2  # of an exact law's constants, as exp(x) has an amplitude and a rate


@dataclass(frozen=True)
class NamedModel:
    """A usual model, and the terms that are `derived` from one or other of its constants.

    In `text`, x is the input, and t the same counted from near its start.
    """

    title: str
    text: str
    derived: str = ""

    def text_for(self, name: str, inputs: np.ndarray) -> str:
        """The model for an input of that name and those values."""
        x = formula_text(Formula.of(Node(op.INPUT), op.Arithmetic.REAL, (name,)))
        x = x if re.fullmatch(r'[\w ]+|".*"|\w*\[[^][]+\]', x) else f"({x})"
        origin = _origin(inputs)
        t = f"({x} {'-' if origin > 0 else '+'} {number_text(abs(origin))})" if origin else x
        words = {name: f"{name}0"} if name in self.shape.fitted else {}
        return re.sub(r"\w+", lambda word: (words | {"x": x, "t": t}).get(word[0], word[0]), self.text)

    @cached_property
    def shape(self) -> Formula:
        return parse_model(re.sub(r"\bt\b", "x", self.text), ("x",))[0]


_HALF_LIFE = "half_life = log(2)/rate; time_constant = 1/rate"
_DOUBLING = "doubling_time = log(2)/rate"
_GAUSSIAN, _FWHM = "height*exp(-(x - centre)^2/(2*width^2))", "FWHM = sqrt(8*log(2))*width"
_LORENTZIAN = "height/(1 + ((x - centre)/width)^2)"
_SINE, _PERIOD = "sin(omega*t + phase)", "period = 2*pi/omega"

MODELS = {
    "proportion": NamedModel("Proportion", "slope*x"),
    "line": NamedModel("Straight line", "slope*x + intercept"),
    "parabola": NamedModel("Parabola", "a*t^2 + b*t + c"),
    "power": NamedModel("Power law", "coefficient*x^exponent"),
    "logarithm": NamedModel("Logarithm", "slope*log(x) + intercept"),
    "decay": NamedModel("Exponential decay", "amplitude*exp(-rate*t), rate > 0", _HALF_LIFE),
    "decay-to-baseline": NamedModel("Exponential approach", "amplitude*exp(-rate*t) + baseline, rate > 0", _HALF_LIFE),
    "two-decays": NamedModel("Two exponentials", "A1*exp(-k1*t) + A2*exp(-k2*t)"),
    "growth": NamedModel("Exponential growth", "amplitude*exp(rate*t), rate > 0", _DOUBLING),
    "growth-from-baseline": NamedModel(
        "Exponential growth from a baseline", "amplitude*exp(rate*t) + baseline, rate > 0", _DOUBLING
    ),
    "rise": NamedModel("Exponential rise", "limit*(1 - exp(-rate*x)), rate > 0", _HALF_LIFE),
    "rise-and-fall": NamedModel("Rise and fall (Bateman)", "amplitude*(exp(-k1*x) - exp(-k2*x))"),
    "stretched": NamedModel("Stretched exponential", "amplitude*exp(-(x/tau)^beta)"),
    "arrhenius": NamedModel("Arrhenius law", "A*exp(-B/x)"),
    "michaelis-menten": NamedModel("Saturation (Michaelis–Menten)", "Vmax*x/(Km + x), Km > 0"),
    "hyperbola": NamedModel("Hyperbolic decline", "initial/(1 + x/K), K > 0"),
    "saturation-from-baseline": NamedModel("Saturation from a baseline", "final + (initial - final)/(1 + x/K), K > 0"),
    "hill": NamedModel("Hill curve", "top*x^n/(K^n + x^n), K > 0, n > 0"),
    "inhibition": NamedModel("Inhibition curve", "top/(1 + (x/IC50)^n), IC50 > 0, n > 0"),
    "dose-response": NamedModel(
        "Dose–response (4PL)", "final + (initial - final)/(1 + (x/EC50)^slope), EC50 > 0, slope > 0"
    ),
    "log-dose-response": NamedModel(
        "Dose–response on log doses (4PL)",
        "final + (initial - final)/(1 + 10^(slope*(x - logEC50))), slope > 0",
        "EC50 = 10^logEC50",
    ),
    "logistic": NamedModel("Logistic growth", "limit/(1 + exp(-rate*(x - midpoint))), rate > 0"),
    "logistic-decline": NamedModel("Logistic decline", "limit/(1 + exp(rate*(x - midpoint))), rate > 0"),
    "sigmoid": NamedModel("Sigmoid (Boltzmann)", "start + change/(1 + exp(-(x - midpoint)/width)), width > 0"),
    "gompertz": NamedModel("Gompertz growth", "limit*exp(-exp(-rate*(x - inflection)))"),
    "gaussian": NamedModel("Gaussian peak", _GAUSSIAN, _FWHM),
    "gaussian-on-baseline": NamedModel("Gaussian peak on a baseline", f"{_GAUSSIAN} + baseline", _FWHM),
    "gaussian-on-slope": NamedModel("Gaussian peak on a slope", f"{_GAUSSIAN} + slope*x + intercept", _FWHM),
    "lorentzian": NamedModel("Lorentzian peak", _LORENTZIAN, "FWHM = 2*width"),
    "lorentzian-on-baseline": NamedModel(
        "Lorentzian peak on a baseline", f"{_LORENTZIAN} + baseline", "FWHM = 2*width"
    ),
    "wave": NamedModel("Wave", f"amplitude*{_SINE}", _PERIOD),
    "wave-on-baseline": NamedModel("Wave about a mean", f"amplitude*{_SINE} + mean", _PERIOD),
    "damped-wave": NamedModel("Damped wave", f"amplitude*exp(-rate*t)*{_SINE}", _PERIOD),
    "damped-wave-on-baseline": NamedModel(
        "Damped wave about a mean", f"amplitude*exp(-rate*t)*{_SINE} + mean", _PERIOD
    ),
    "knee": NamedModel("Knee", "baseline + slope*max(x - knee, 0)"),
}


def named_model(text: str, names: tuple[str, ...], inputs: np.ndarray) -> str | None:
    """The text of the model that is named here, with any clauses after its name. Raises for nearly such a name."""
    name, *clauses = re.split(r"(?=[,;])", text, maxsplit=1)
    words = re.split(r"[\s_–-]+", name := name.strip())
    if name in names or not all(map(str.isalpha, words)):
        return None
    if (model := MODELS.get(key := "-".join(words).lower())) is None:
        titles = {each.title.lower(): known for known, each in MODELS.items()} | {known: known for known in MODELS}
        if len(key) > 3 and not {*words} & {*names, "x"} and (alike := get_close_matches(key, titles)):
            remedy = f"Did you mean {' or '.join(dict.fromkeys(titles[each] for each in alike))}?"
            raise InputError(f"no model is named {name!r}", "guess", remedy, field="guess")
        return None
    if len(names) > 1:
        remedy = f"Leave the other columns out, or write the model: {model.text_for(names[0], inputs[:, 0])}"
        raise InputError(f"a named model takes one input, and there are {len(names)}", "guess", remedy, field="guess")
    return suited_text(model, names[0], inputs[:, 0]) + "".join(clauses)


def suited_text(model: NamedModel, name: str, inputs: np.ndarray) -> str:
    """The model's text for this input. Doses that are named as logarithms, or are negative, have their own model."""
    are_logarithms = model is MODELS["dose-response"] and (names_logarithm(name) or inputs.min() < 0)
    return (MODELS["log-dose-response"] if are_logarithms else model).text_for(name, inputs)


def names_logarithm(name: str) -> bool:
    """Whether a column is named like `log dose`, `logC` or `log10[Ca]`."""
    return bool(re.match(r"(?i:log)(10)?(?![a-z\d])", name))


def recognise(formula: Formula, inputs: np.ndarray, is_exact: bool = False) -> tuple[NamedModel, Formula] | None:
    """The named model that is the same curve over these inputs, and the curve in its terms.

    It has as many constants as the formula or, for an exact one, which leaves ones and zeros unwritten, the fewest.
    """
    if len(formula.used) != 1 or not (formula.labels or is_exact):
        return None
    (column,) = formula.used
    counts = range(1, formula.codes.count(op.CONSTANT) + _UNWRITTEN + 1) if is_exact else [len(formula.fitted)]
    has_log_doses = names_logarithm(formula.names[column]) or "logEC50" in formula.fitted
    unwanted = MODELS["sigmoid" if has_log_doses else "log-dose-response"]  # the two are one shape
    for named in (each for count in counts for each in _alike(formula, count) if each is not unwanted):
        text = named.text_for(formula.names[column], inputs[:, column])
        if same := same_curve(ParametricModel.of(*parse_model(text, formula.names)), formula, inputs):
            return named, same
    return None


def model_with_names(values: Mapping[str, float], formula: Formula, inputs: np.ndarray) -> NamedModel | None:
    """The named model that has just these constants, and is the formula's curve at their values."""
    for named in (each for each in MODELS.values() if each.shape.fitted.keys() == values.keys()):
        for column in formula.used:
            usual = parse_model(named.text_for(formula.names[column], inputs[:, column]), formula.names)[0]
            if has_values(usual.with_values(values), inputs, real_values(formula, inputs)):
                return named
    return None


def same_curve(model: ParametricModel, formula: Formula, inputs: np.ndarray) -> Formula | None:
    """The model with constants that give it the formula's values at and between these inputs, if it has such."""
    rng = np.random.default_rng(0)
    points, others = inputs[rng.integers(len(inputs), size=(2, _POINTS))]
    points[::2] += (rng.random((_POINTS, 1)) * (others - points))[::2]
    values = real_values(formula, points)
    if not np.ptp(values) > 0:
        return None
    sizes = np.abs([value for value in formula.constants if value])
    hints = tuple(np.r_[sizes, 1 / sizes, math.tau * sizes, math.tau / sizes].tolist())
    try:
        same = ConstantsEvolution(model, Measurements(points, values), hints).run(generations=_GENERATIONS)
    except InputError:  # it has no value there
        return None
    return same if has_values(same, points, values) else None


def has_values(formula: Formula, inputs: np.ndarray, values: np.ndarray) -> bool:
    """Whether the formula gives these values, but for rounding."""
    return bool(np.all(abs(real_values(formula, inputs) - values) <= _SAME * np.ptp(values)))


def _alike(formula: Formula, count: int) -> list[NamedModel]:
    """Those with that many constants and the same kinds of function. A power law may have a plain exponent."""
    key = count, _kinds(formula)
    alike = [each for each in MODELS.values() if (len(each.shape.fitted), _kinds(each.shape)) == key]
    if key[0] == 1 and key[1] <= {op.POWER}:
        nodes = formula.tree.postfix()
        powers = {node.operands[1].value for node in nodes if node.code == op.POWER} or {
            1 - (op.SQRT in formula.codes) / 2
        }
        for power in (sign * each for each in powers for sign in (1, -1) if sign * each not in (0, 1)):
            size = {1: "x", 0.5: "sqrt(x)"}.get(abs(power), f"x^{abs(power)!r}")
            alike.append(replace(MODELS["power"], text=f"coefficient{'*' if power > 0 else '/'}{size}"))
    return alike


def _kinds(formula: Formula) -> set[int]:
    alike = {op.TANH: op.EXP, op.COS: op.SIN, op.LOG10: op.LOG, op.MIN: op.MAX, op.ABS: op.MAX, op.SQRT: op.POWER}
    kinds = set()
    for node in formula.tree.postfix():
        if node.code == op.POWER:
            exponent = node.operands[1]
            if any(each.code >= op.INPUT for each in exponent.postfix()):
                kinds.add(op.EXP)
            elif exponent.operands or exponent.name or exponent.value % 1:
                kinds.add(op.POWER)
        elif node.operands and op.OPERATORS[node.code].is_function:
            kinds.add(alike.get(node.code, node.code))
    return {op.POWER} if kinds == {op.EXP, op.LOG} else kinds


def _origin(inputs: np.ndarray) -> float:
    """Zero or, where that is far from the inputs as it is from years, a round number at their start."""
    low, span = float(inputs.min()), float(np.ptp(inputs))
    if not 0 < 3 * span < abs(low):
        return 0.0
    return round(low, -math.floor(math.log10(span)))
