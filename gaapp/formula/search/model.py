"""Fitting a model with no starting values: a population of constants evolves, and each newborn is refined.

Constants in which the model is linear need no search, since the refinement solves them. The others are drawn at the
sizes that dimensional analysis and the data suggest.
"""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gaapp.errors import InputError
from gaapp.evolution.census import Brood, Census, Individual
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.streams import Purpose, stream
from gaapp.formula.expression.evaluation import real_values
from gaapp.formula.expression.operators import COS, SIN, TAN
from gaapp.formula.expression.trees import Formula
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.measured.dimensions import dimensions
from gaapp.formula.measured.model import ParametricModel
from gaapp.formula.measured.noise import Measurements, flat
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import FormulaSnapshot

POPULATION = 16  # different minima that are kept
CHILDREN = 32  # in a generation
DRAWS = 12  # for each child, of which the best is refined: a draw costs far less than a refinement
ITERATIONS = 25  # of a child's refinement; the answer gets more
FOUNDER_SHARE = 0.3  # of the children have no parents, since one good minimum says little of another
PATIENCE = 3  # generations with no gain, for each constant
ATTEMPTS = 20  # at a first generation in which some constants give every row a value
ROWS = 1000  # that evolution sees
SAME = 1e-5  # errors within this share of each other are one minimum
_SPECTRUM_CELLS = 2**13


@dataclass(frozen=True)
class Constants:
    """One individual. `error` is its sum of squared residuals."""

    id: int
    parents: tuple[int, ...]
    birth: str
    values: tuple[float, ...]
    error: float


@dataclass(frozen=True)
class ModelState:
    generation: int
    population: tuple[Constants, ...]  # best first
    improved_at: int
    answer: Formula  # the best, refined further
    census: Census[Formula] | None = None


class ConstantsEvolution:
    """A `Search` for a model's constants, but for its snapshots. `hints` are numbers that some of them may be."""

    def __init__(self, model: ParametricModel, data: Measurements, hints: tuple[float, ...] = ()) -> None:
        self.model, self.data, self._hints = model, data, np.array(hints)
        self._names, self._limits = list(model.formula.fitted), model.limits
        self._sample = sample = data.sample(ROWS)
        self._tree = flat(model.formula)
        weights = sample.fitting_weights()
        self._rows = np.array(sample.inputs.T, order="C"), np.array(sample.outputs, float), weights
        self._exact = 1e-24 * float(np.sum((sample.outputs * weights) ** 2))
        self._columns = np.column_stack([sample.inputs, sample.outputs])
        self._powers = dimensions(model.formula)
        self._starts = np.array([model.starts.get(name, math.nan) for name in self._names])
        waves = (node.operands[0] for node in model.formula.tree.postfix() if node.code in (SIN, COS, TAN))
        self._angles = [angle for angle in map(model.formula.with_tree, waves) if angle.labels]
        self._used = model.formula.used
        self._step = _even_step(data.inputs[:, self._used[0]]) if self._angles and len(self._used) == 1 else 0.0

    def step(self, state: ModelState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> ModelState:
        return self._selected(state, self._children(state, rng, checkpoint))

    def _children(self, state: ModelState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> list[Constants]:
        generation, parents = (state.generation + 1, state.population) if state else (1, ())
        for _ in range(ATTEMPTS):
            frequencies = self._frequencies(parents, rng) if self._angles else np.empty(0)
            children = []
            for number in range(CHILDREN):
                checkpoint()
                children.append(self._child(generation * CHILDREN + number, parents, frequencies, rng))
            if any(each.error < math.inf for each in (*parents, *children)):
                return children
        cause = "no constants were found with which the model has a value in every row"
        raise InputError(cause, "guess", "Give some a start, as in tau ~ 5", field="guess")

    def _selected(self, state: ModelState | None, children: list[Constants]) -> ModelState:
        generation, parents = (state.generation + 1, state.population) if state else (1, ())
        population = self._survivors([*parents, *children])
        if state and population[0].values == parents[0].values:
            return replace(state, generation=generation, population=population)
        has_gained = not state or population[0].error < parents[0].error * (1 - 10 * SAME) - self._exact
        best = self._refined(np.array([population[0].values]), 20 * ITERATIONS, 1e-12)
        answer = self._sample.best_fit(self._formula(self._plainest(*best)), self._limits)
        return ModelState(generation, population, generation if has_gained or not state else state.improved_at, answer)

    def finished(self, state: ModelState, since: int = 0) -> Stop | None:
        is_exact = state.population[0].error <= self._exact and state.generation > since
        waited = state.generation - max(state.improved_at, since)
        return Stop.NO_PROGRESS if is_exact or waited >= PATIENCE * len(self._names) else None

    def run(self, seed: int = 0, generations: int = 200) -> Formula:
        """The best fit on the rows that evolution sees."""
        state = self.step(None, stream(seed, Purpose.GENERATION, 1), lambda: None)
        while not self.finished(state) and state.generation < generations:
            state = self.step(state, stream(seed, Purpose.GENERATION, state.generation + 1), lambda: None)
        return state.answer

    def _child(
        self, id: int, population: tuple[Constants, ...], frequencies: np.ndarray, rng: np.random.Generator
    ) -> Constants:
        draws = self._drawn(frequencies, rng)
        if not population or rng.random() < FOUNDER_SHARE:
            parents: list[Constants] = []
            is_started = ~np.isnan(self._starts) & (id % 2 == 0)
            birth, trials = "drawn afresh", np.where(is_started, self._starts, draws)
        else:
            parents = [population[min(rng.integers(len(population), size=2))] for _ in range(1 + (rng.random() < 0.2))]
            own = np.array(parents[0].values)
            is_changed = rng.random(len(own)) < 1.5 / max(len(own), 1)
            is_changed[rng.integers(len(own)) if len(own) else slice(0)] = True
            if len(parents) == 2:
                birth, trials = "crossover", np.where(rng.random(draws.shape) < 0.5, own, parents[1].values)
            elif rng.random() < 0.7:
                birth, trials = "redrew constants", np.where(is_changed, draws, own)
            else:
                factors = rng.lognormal(0, 1, len(own)) * rng.choice([-1, 1, 1, 1], len(own))
                birth, trials = "scaled constants", np.where(is_changed, own * factors, own)[None]
        if self.model.bounds and id % 4 < 2:  # a bounded constant is never solved directly, so try without
            trials = self._refined(trials, ITERATIONS, bounded=False)[0][None]
        values, error = self._refined(trials, ITERATIONS)
        error = math.inf if self._is_aliased(values) else error
        return Constants(id, tuple(dict.fromkeys(each.id for each in parents)), birth, tuple(values.tolist()), error)

    @np.errstate(all="ignore")
    def _drawn(self, frequencies: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Draws by constants. Each is a number near 1 times the powers of typical values that its unit asks for."""
        shape, columns = (DRAWS, len(self._names)), self._columns
        powers = np.zeros((*shape, columns.shape[1]))
        powers[..., [*self._used, -1]] = rng.choice([-1, 0, 0, 1], (*shape, len(self._used) + 1))
        for place, name in enumerate(self._names):
            powers[:, place] = self._powers.get(name, powers[:, place])
        cells = columns[rng.integers(len(columns), size=shape)]
        stretches = np.ptp(columns, axis=0) * 10 ** rng.uniform(-2, 0.5, powers.shape)
        is_cell = rng.random(shape) < 0.5
        typical = np.where(is_cell[..., None], cells, stretches)
        sizes = np.prod(np.where(powers % 1, abs(typical), typical) ** powers, axis=2)
        factors = 10 ** (rng.normal(size=shape) * rng.choice([0.4, 0.4, 1, 3], shape)) * rng.choice([-1, 1, 1], shape)
        is_place = is_cell & (abs(powers).sum(axis=2) == 1) & (powers.sum(axis=2) == 1) & (rng.random(shape) < 0.7)
        draws = np.where(is_place, sizes, sizes * factors)
        for pool in (self._hints, np.r_[frequencies, frequencies / math.tau, math.tau / frequencies, 1 / frequencies]):
            if len(pool):
                draws = np.where(rng.random(shape) < 0.4, rng.choice(pool, shape), draws)
        low, high = self._limits
        inside = np.where(high - low < math.inf, low + (high - low) * rng.random(shape), low + abs(draws))
        inside = np.where(low > -math.inf, inside, high - abs(draws))
        return np.nan_to_num(np.where((low <= draws) & (draws <= high), draws, inside), nan=1, posinf=1, neginf=-1)

    def _frequencies(self, population: tuple[Constants, ...], rng: np.random.Generator) -> np.ndarray:
        """The strongest angular frequencies along an input, in the outputs or in what some individual leaves."""
        left = self._sample.outputs
        if population and rng.random() < 0.7:
            left = self._sample.residuals(self._formula(population[rng.integers(min(len(population), 3))].values))
        along = self._sample.inputs[:, rng.choice(self._used or [0])]
        if not (span := np.ptp(along)) or not np.isfinite(left).all():
            return np.empty(0)
        cells = np.rint((along - along.min()) / span * _SPECTRUM_CELLS).astype(int)
        power = abs(np.fft.rfft(np.bincount(cells, left - left.mean()), 8 * _SPECTRUM_CELLS))
        frequencies = math.tau * np.arange(len(power)) / (8 * span)
        power = power[frequencies <= math.pi / (self._step or span / len(self.data) / 4)]
        peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
        return frequencies[peaks[np.argsort(-power[peaks])[:2]]]

    def _refined(
        self, trials: np.ndarray, iterations: int, tolerance: float = SAME / 10, bounded: bool = True
    ) -> tuple[np.ndarray, float]:
        from gaapp.formula.least_squares import fit  # numba is slow to load

        found = fit(*self._tree, trials, *self._rows, self._limits if bounded else None, iterations, tolerance)
        return found.values, found.error if np.isfinite(found.values).all() else math.inf

    def _survivors(self, everyone: list[Constants]) -> tuple[Constants, ...]:
        """The best, with the plainest individual for each minimum."""
        kept: list[Constants] = []
        for each in sorted((each for each in everyone if each.error < math.inf), key=lambda each: each.error):
            if not kept or each.error > kept[-1].error * (1 + SAME) + self._exact:
                kept.append(each)
            elif self._oddness(np.array(each.values)) < self._oddness(np.array(kept[-1].values)) - 0.1:
                kept[-1] = each
        return tuple(kept[:POPULATION])

    def _plainest(self, values: np.ndarray, error: float) -> np.ndarray:
        """The same curve with constants as people give them: widths and amplitudes positive, and phases within ±π."""

        def changed(changes: dict[int, float]) -> np.ndarray | None:
            trial = values.copy()
            trial[list(changes)] = list(changes.values())
            trial, new_error = self._refined(trial[None], 0)
            return trial if abs(new_error - error) <= SAME * error + self._exact else None

        def is_phase(place: int) -> bool:
            shifted = changed({place: values[place] + math.tau})
            return shifted is not None and abs(shifted[place] - values[place] - math.tau) < 1e-6 < abs(values[place])

        places = range(len(values))
        in_angles = {name for angle in self._angles for name in angle.fitted}
        phases = [place for place in places if self._names[place] in in_angles and is_phase(place)]
        for _ in range(2):
            for one, other in [*zip(places, places, strict=True), *combinations(places, 2)]:
                moves = [{one: -values[one], other: -values[other]}, {one: values[other], other: values[one]}]
                for phase in {one, other} & {*phases}:
                    moves += [moves[0] | {phase: side * values[phase] + math.pi} for side in (1, -1)]
                for trial in map(changed, moves):
                    if trial is not None and self._oddness(trial, phases) < self._oddness(values, phases) - 0.1:
                        values = trial
        wrapped = changed({place: math.remainder(values[place], math.tau) for place in phases})
        return values if wrapped is None else wrapped

    def _oddness(self, values: np.ndarray, phases: list[int] | None = None) -> float:
        """How far constants are from their starts, or else from being positive and of a modest size."""
        from_start = abs(values - self._starts) / (abs(values) + abs(self._starts) + 1e-300)
        odd = np.where(np.isnan(from_start), (values < 0) + 0.1 * np.log1p(abs(values)), 10 * from_start)
        return float(np.delete(odd, phases or []).sum())

    def _is_aliased(self, values: np.ndarray) -> bool:
        """Whether a wave turns more than half a cycle between evenly spaced rows, where a slower one fits as well."""
        if not self._step or self.model.starts or self.model.bounds:
            return False
        ends = np.tile(self._sample.inputs[0], (2, 1))
        ends[1, self._used[0]] += self._step
        named = dict(zip(self._names, values, strict=True))
        return any(np.ptp(real_values(angle.with_values(named), ends)) > math.pi for angle in self._angles)

    def _formula(self, values: np.ndarray | tuple[float, ...]) -> Formula:
        return self.model.formula.with_values(dict(zip(self._names, values, strict=True)))


class ModelSearch(ConstantsEvolution):
    """The method `fit`. Its candidates are the best fit and the other minima that were found."""

    def __init__(self, model: ParametricModel, pairs: Pairs, relative: bool) -> None:
        super().__init__(model, Measurements.of(pairs, relative))
        self._pairs = pairs[:: 1 + len(pairs) // (10 * ROWS)]

    def step(self, state: ModelState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> ModelState:
        children = self._children(state, rng, checkpoint)
        after, census = self._selected(state, children), (state and state.census) or Census()
        parents = {each.id: each for each in state.population} if state else {}
        born = {each.id: each for each in after.population if each.id not in census.living}
        bred = [each for each in children if each.parents]
        outcomes = [(each.birth, 1, int(each.error < parents[each.parents[0]].error * (1 - SAME))) for each in bred]
        brood = Brood.of(self._record(each, after.generation) for each in born.values())
        living = [each.id for each in after.population]
        return replace(after, census=census.after(living, brood, living[0], outcomes))

    def _record(self, one: Constants, generation: int) -> Individual[Formula]:
        formula = replace(self._formula(one.values), digits=(4,) * len(one.values))
        error, kind = score_formula(formula, self._pairs).error, one.birth if one.parents else ""
        return Individual(one.id, one.parents, generation, formula, formula.size, error, kind, one.birth)

    def snapshot(self, state: ModelState) -> FormulaSnapshot:
        formulas = [state.answer, *(self._formula(each.values) for each in state.population[1:4])]
        best, *others = (replace(score_formula(each, self._pairs), relative=self.data.relative) for each in formulas)
        tried = state.generation * CHILDREN * DRAWS
        return FormulaSnapshot(state.generation, "Fitting", (best, *others), (best,), best.error, tried, state.census)

    def restore(self, snapshot: FormulaSnapshot, checkpoint: Checkpoint) -> ModelState:
        values, error = self._refined(np.array([[*snapshot.best.formula.fitted.values()]]), 0)
        best = Constants(0, (), "restored", tuple(values.tolist()), error)
        return ModelState(snapshot.generation, (best,), snapshot.generation, snapshot.best.formula)


def _even_step(inputs: np.ndarray) -> float:
    """The spacing of the grid that the inputs lie on, or 0 if they lie on none."""
    gaps = np.diff(np.unique(inputs))
    if not len(gaps) or (step := float(np.median(gaps))) > 1.2 * gaps.min():
        return 0.0
    return step if np.mean(abs(gaps / step - np.rint(gaps / step)) < 0.1) > 0.9 else 0.0
