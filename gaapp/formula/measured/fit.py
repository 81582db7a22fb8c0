"""The statistics of a real formula on its rows: standard errors, the 95% band, and the law that it is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from gaapp.data.times import SECONDS_IN
from gaapp.data.units import split_heading
from gaapp.formula.expression.constants import number_bits
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import CONSTANT, DIVIDE, POWER
from gaapp.formula.expression.parser import parse_model
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.measured.band import Refit, band_of, refits_of
from gaapp.formula.measured.constants import Constant
from gaapp.formula.measured.dimensions import dimensions, unit_text
from gaapp.formula.measured.laws import NamedModel, names_logarithm
from gaapp.formula.measured.noise import Measurements, with_derivatives
from gaapp.formula.prices import SIMPLE_BITS
from gaapp.phrases import listed
from gaapp.student import t_quantile

CONFIDENCE = 0.95
_SINGULAR = 1e-12  # of the Jacobian's largest singular value: below it, only rounding tells constants apart
_SAME = 1e-3  # the share by which two fits of one constant may differ
_TANGLED = 0.995  # a correlation of two constants
_ROUNDING_SHARE = 0.02  # of the residuals' length, by which rounding may move the curve: 0.02% more error
_LARGEST_POWER = 145  # of ten: least squares needs the squares of such numbers
_KEPT_CELLS = 10_000
_NO_ROWS = Measurements(np.empty((0, 0)), np.empty(0))


@dataclass(frozen=True)
class Law:
    """A known shape, with its constants and what follows from them in its usual terms."""

    name: str
    terms: tuple[Constant, ...]

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(term.words for term in self.terms)}" if self.terms else self.name


@dataclass(frozen=True)
class Fit:
    """A fitted formula with its statistics.

    `formula` has a name on each fitted constant, and `spread` times its transpose is their covariance.
    `scatter` is the residuals' standard deviation in units of the noise, on `freedom` degrees of freedom.
    `rows` are its measurements, or a sample of many, and `outliers` are places among these, which it fits unless it
    `leaves_out`. People share a formula's file, so that holds none of the three.
    """

    formula: Formula
    constants: tuple[Constant, ...]
    spread: tuple[tuple[float, ...], ...]
    scatter: float
    freedom: int
    headings: tuple[str, ...]
    ranges: tuple[tuple[float, ...], ...]  # each input's least and greatest value
    relative: bool  # whether the noise is
    law: Law | None = None
    refits: tuple[Refit, ...] = ()  # which shape the band
    rows: Measurements = field(default=_NO_ROWS, compare=False, repr=False, metadata={"saved": False})
    outliers: tuple[int, ...] = field(default=(), compare=False, metadata={"saved": False})
    leaves_out: bool = field(default=False, compare=False, metadata={"saved": False})

    def __post_init__(self) -> None:
        self.formula.check()
        inputs = len(self.formula.names)
        sizes = (len(self.spread), len(self.headings), np.shape(self.ranges))
        odd = {len(each) for refit in self.refits for each in (refit.step, refit.values)} - {len(self.spread)}
        if sizes != (len(self.formula.fitted), inputs + 1, (inputs, 2)) or odd:
            raise ValueError("the statistics do not fit the formula")

    @classmethod
    def of(
        cls, formula: Formula, data: Measurements, headings: tuple[str, ...], outliers: np.ndarray, leaves_out: bool
    ) -> "Fit":
        """The statistics of a fitted formula.

        The errors are scaled by the scatter that is seen, so error bars count only relative to each other.
        """
        trusted = data[np.delete(np.arange(len(data)), outliers)] if leaves_out and len(outliers) else data
        spread, is_settled = _unit_spread(trusted.jacobian(formula))
        freedom = max(trusted.effective_rows(formula) - spread.shape[1], 0)
        scatter = _length(trusted.residuals(formula)) / math.sqrt(freedom) if freedom else math.inf
        with np.errstate(invalid="ignore"):
            spread = np.where(spread == 0, 0, spread * scatter)
        errors = np.where(is_settled, [*map(_length, spread)], math.inf).tolist()
        powers, units = dimensions(formula), [*map(_unit, headings)]
        reach = t_quantile(CONFIDENCE, freedom)
        constants = tuple(
            Constant(name, value, error, reach * error, unit_text(powers.get(name), units))
            for (name, value), error in zip(formula.fitted.items(), errors, strict=True)
        )
        kept = data.sample_rows(_KEPT_CELLS // max(len(headings), 5))
        marked = tuple(np.flatnonzero(np.isin(kept, outliers)).tolist())
        ranges = tuple((float(each.min()), float(each.max())) for each in data.inputs.T)
        root = tuple(map(tuple, spread.tolist()))
        fit = cls(formula, constants, root, scatter, freedom, headings, ranges, data.relative)
        refits = refits_of(formula, data[kept], fit._region)
        return replace(fit, refits=refits, rows=data[kept], outliers=marked, leaves_out=leaves_out)

    @property
    def used(self) -> list[int]:
        """The inputs that the formula has in it, or the first if it has none."""
        return self.formula.used or [0]

    @property
    def terms(self) -> tuple[Constant, ...]:
        """Its constants and, if its law has the same names for them, what follows from them."""
        has_them = self.law and {each.name for each in self.constants} <= {each.name for each in self.law.terms}
        return self.law.terms if self.law and has_them else self.constants

    def band(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The curve's values, and the lower and upper ends of their 95% intervals."""
        if not self.spread:
            return (values := real_values(self.formula, inputs)), values, values
        return band_of(self.formula, inputs, self._region, self.refits, self.relative)

    @property
    @np.errstate(all="ignore")
    def _region(self) -> np.ndarray:
        return t_quantile(CONFIDENCE, self.freedom) * np.array(self.spread)

    def with_law(self, named: NamedModel, usual: tuple[Constant, ...]) -> "Fit":
        """With that model as its law, given the same curve's constants in the model's terms.

        Where one name would have two values, as a has in a + b*x + c*x^2, the law keeps only what follows from them.
        """
        own, terms = dict(zip(named.shape.fitted, usual, strict=False)), list(usual)
        for name, _, text in (each.partition(" = ") for each in named.derived.split("; ") if each):
            rule = parse_model(text, ())[0]
            (source,) = rule.fitted
            terms.append(_derived(name, rule, own[source]))
        taken = self.formula.fitted
        if not all(math.isclose(taken.get(each.name, each.value), each.value, rel_tol=_SAME) for each in terms):
            terms = [each for each in terms[len(usual) :] if each.name not in taken]
        return replace(self, law=Law(named.title, tuple(each for each in terms if math.isfinite(each.value))))

    def cautions(self, bounds: Mapping[str, tuple[float, float]]) -> list[str]:
        """Sentences on constants that the data do not settle, or that press on their bounds."""
        constants = self.constants[: len(self.spread)]
        sentences = [
            f"{each.name} is at its bound, so the best fit lies beyond it."
            for each in constants
            if each.value in bounds.get(each.name, ())
        ]
        for each in (each for each in constants if each.value and abs(math.log10(abs(each.value))) > _LARGEST_POWER):
            remedy = "count the input from its start, as in x - 2000, or change the units"
            return [
                *sentences,
                f"{each.name} is at the edge of what can be computed, so this may not be the best fit: {remedy}.",
            ]
        if not self.freedom and constants:
            rows = "counts" if self.rows.are_counts else "rows"
            return [*sentences, f"With as many constants as {rows}, their errors cannot be known."]
        if len(unknown := [each.name for each in constants if each.error == math.inf]) > 1:
            return [*sentences, f"The data cannot tell {_and(unknown)} apart: fix one, as in {unknown[-1]} = 1."]
        if unknown:
            return [*sentences, f"The data say nothing of {unknown[0]}."]
        loose = [place for place, each in enumerate(constants) if each.reach > abs(each.value) and each.error]
        directions = np.array([np.divide(self.spread[place], constants[place].error) for place in loose], ndmin=2)
        is_tangled = (abs(directions @ directions.T) > _TANGLED).sum(axis=1) > 1
        if tangled := [constants[place].name for place, is_so in zip(loose, is_tangled, strict=False) if is_so]:
            sentences.append(f"The data can hardly tell {_and(tangled)} apart.")
        return sentences


def with_digits(formula: Formula, data: Measurements) -> Formula:
    """With as many digits to show of each fitted constant as keep its error, and three at least."""
    values = np.array([*formula.fitted.values()])
    noise = _length(data.residuals(formula)) + 1e-10 * _length(data.outputs * data.weights(data.outputs))
    with np.errstate(all="ignore"):
        pulls = np.array([*map(_length, data.jacobian(formula))]) * math.sqrt(len(values))
        digits = np.floor(np.log10(abs(values))) + 1 - np.floor(np.log10(2 * _ROUNDING_SHARE * noise / pulls))
    return replace(formula, digits=tuple(np.clip(np.nan_to_num(digits, nan=6), 3, 17).astype(int).tolist()))


def with_labels(formula: Formula, keeps_simple: bool = True) -> Formula:
    """With names for the numbers that a search must have fitted, but not simple ones, or else not exponents."""
    names = (name for name in (*"abcdghkpqr", *map("c{}".format, range(1, 999))) if name not in formula.names)

    def labelled(node: Node, is_exponent: bool = False) -> Node:
        if node.code == CONSTANT:
            is_simple = number_bits(abs(node.value)) <= SIMPLE_BITS or (is_exponent and node.value % 0.5 == 0)
            is_kept = is_simple and (keeps_simple or is_exponent)
            return node if is_kept or not node.value else node._replace(name=next(names))
        operands = (labelled(each, node.code == POWER and place == 1) for place, each in enumerate(node.operands))
        return node._replace(operands=tuple(operands))

    return formula.with_tree(labelled(formula.tree))


@np.errstate(all="ignore")
def r_squared(outputs: np.ndarray, values: np.ndarray) -> float | None:
    """The share of the outputs' variance that the values account for. None where either has none."""
    left, whole = _length(outputs - values), _length(outputs - outputs.mean())
    share = 1 - (left / whole) ** 2 if 0 < whole < math.inf and left < 1e150 * whole else math.nan
    return None if math.isnan(share) else share


def typical_error(misses: np.ndarray) -> float | None:
    """Their root mean square, if all have a value."""
    return None if np.isnan(misses).any() else _length(misses) / math.sqrt(len(misses))


def _derived(name: str, rule: Formula, source: Constant) -> Constant:
    """What a monotonic rule makes of one constant. Past a pole, its interval has no end."""
    (key,), nowhere = rule.fitted, np.zeros((1, 1))
    value, slope = (each.item() for each in with_derivatives(rule.with_values({key: source.value}), nowhere))
    low, high = (
        real_values(rule.with_values({key: end}), nowhere).item() for end in source.interval[:: -1 if slope < 0 else 1]
    )
    ends = low if low <= value else -math.inf, high if high >= value else math.inf
    is_reciprocal = rule.tree.code == DIVIDE
    unit = source.unit.removeprefix("1/").removeprefix("(").removesuffix(")") if is_reciprocal else source.unit
    return Constant(name, value, abs(slope) * source.error, abs(slope) * source.reach, unit, ends=ends)


def _unit(heading: str) -> str:
    """A logarithm has none, whatever its heading says of the quantity."""
    return heading if heading in SECONDS_IN else "" if names_logarithm(heading) else split_heading(heading)[1]


def _unit_spread(jacobian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A root of the covariance under unit noise, and whether the rows settle each constant."""
    if not len(jacobian):
        return np.empty((0, 0)), np.empty(0, bool)
    jacobian = np.nan_to_num(jacobian, posinf=0, neginf=0)
    sizes = np.array([_length(each) or 1 for each in jacobian])
    _, singular, directions = np.linalg.svd(np.linalg.qr(jacobian.T / sizes, "r"))
    rank = int(np.sum(singular > _SINGULAR * singular[0]))
    with np.errstate(over="ignore"):
        return directions[:rank].T / singular[:rank] / sizes[:, None], np.sum(directions[rank:] ** 2, axis=0) < 1e-6


@np.errstate(all="ignore")
def _length(values: np.ndarray) -> float:
    """The Euclidean norm, safe from overflow."""
    largest = float(abs(values).max(initial=0))
    return largest * float(np.linalg.norm(values / largest)) if 0 < largest < math.inf else largest


def _and(names: list[str]) -> str:
    return f"{listed(names[:-1])} and {names[-1]}"
