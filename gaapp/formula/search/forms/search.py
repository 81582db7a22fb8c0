"""The evolution of forms, on islands that each see rows of their own and may differ in their kind of noise."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.workers import Workers
from gaapp.formula.expression.forms import Form, Product, blocks_in, in_units, key_of, power
from gaapp.formula.expression.operators import Arithmetic, operator_codes
from gaapp.formula.expression.trees import Formula, constant
from gaapp.formula.judging.cost import form_bits, plain_bits
from gaapp.formula.judging.sample import Sample
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.forms.census import census_after
from gaapp.formula.search.forms.flat import Flat
from gaapp.formula.search.forms.front import Judge
from gaapp.formula.search.forms.islands import Breeder
from gaapp.formula.search.forms.noise import leaves_only_noise
from gaapp.formula.search.forms.reading import form_of
from gaapp.formula.search.forms.rows import Rows, Score
from gaapp.formula.search.forms.state import Finalist, FormIsland, FormState, Member
from gaapp.formula.snapshot import Candidate
from gaapp.settings.formula import FormulaSettings

ISLANDS = 4
_ROWS_COUNTED = (math.inf, 60, 25, 15)  # on each island. Fewer keep forms short, and those lead on best.
_ISLAND_OF_SUMS = 2  # on a curve, it breeds only sums of plain shapes, such as the peaks of a spectrum
_FIT_WORTH = 10  # a fitted form takes the place of this many of the population's whole formulas
_ISLAND_ROWS = 256  # and four times as many where they scatter
_MOST_NODES, _MOST_TABLE_NODES = 120, 48  # a table follows no law, so a formula for it is of use only if short
_EPOCH = 4  # generations, after which an island takes in migrants and turns to other rows
_BARREN = 8  # generations with no improvement, after which an island starts afresh
_CONTENDERS = 3  # from each island in each generation
_PATIENCE = 2  # generations, beside one for each of the answer's constants...
_BITS_A_GENERATION = 3  # ...and for so many bits of its structure
_PLAIN_BITS = 14  # of structure, as in a product of powers or a shape or two. Longer answers may mimic a shorter law.
_THREADED_ROWS = 2 * _ISLAND_ROWS  # with fewer, most of the work holds the interpreter's lock, and threads only queue
_DOUBT = 5  # times as many, for an answer that leaves more than noise
_IDS = 1_000_000  # for each island in each generation


class FormSearch:
    """The island model that evolves forms."""

    def __init__(self, pairs: Pairs, settings: FormulaSettings, workers: Workers) -> None:
        self.pairs, self.settings, self._workers = pairs, settings, workers
        self._allowed = frozenset(operator_codes(settings.operators, Arithmetic.REAL).tolist())
        with np.errstate(all="ignore"):
            self._judge = Judge(pairs, self._allowed, settings.noise, settings.seed)
        self._rows = lru_cache(2 * ISLANDS)(self._rows_of)
        self._leaves_only_noise = lru_cache(4)(partial(leaves_only_noise, sample=Sample.of(pairs)))

    @np.errstate(all="ignore")
    def start(self) -> FormState:
        """The state before the first generation. A constant is its answer."""
        founder = _founder((Product(),), 0, "a constant")
        zero = score_formula(Formula.of(constant(0), Arithmetic.REAL, self.pairs.names), self.pairs)
        last_resort = Finalist(founder, zero, Score(math.inf, 1.0, 0, 0.0, False), 0.0, False, is_as_given=True)
        return FormState(*self._judge.updated((), [self._judge.finalist(founder, 1.0) or last_resort]))

    @np.errstate(all="ignore")
    def joined_by(
        self,
        state: FormState,
        formulas: Iterable[Formula],
        birth: str,
        checkpoint: Checkpoint,
        is_trusted: bool = False,
    ) -> FormState:
        """With the forms of these formulas on the front, if they deserve it. From there they reach the islands.

        A formula also stands as it is, where that saves it constants or it `is_trusted`, as the user's is.
        """
        units, finalists, tried = 1 / self._judge.units, [], state.formulas_tried
        for formula in (each for each in formulas if not each.order):
            checkpoint()
            form, tried = form_of(formula), tried + 1
            founder = _founder(in_units(form, units[:-1], units[-1]) if form else (Product(),), -tried, birth)
            finalists.append(general := self._judge.finalist(founder, state.independent) if form else None)
            saved = general.score.constants - len(formula.fitted) if general else 0
            if is_trusted or saved > 0:
                member = general.member if general else founder
                bits = 0.0 if is_trusted else plain_bits(formula, member.form, saved, self.pairs)
                finalists.append(self._judge.as_given(formula, member, bits, state.independent))
        return self._with_front(replace(state, formulas_tried=tried), finalists)

    def step(self, before: FormState, rng: np.random.Generator, checkpoint: Checkpoint) -> FormState:
        seed = int(rng.integers(2**63))
        workers = self._workers if self._row_count(before) >= _THREADED_ROWS else Workers(1)
        bred = workers.map(lambda number: self._next_island(before, number, seed, checkpoint), range(ISLANDS))
        islands, breeders = zip(*bred, strict=True)
        contenders = [each for island, breeder in bred for each in _contenders(island, breeder)]
        tried = before.formulas_tried + sum(each.tried for each in breeders)
        after = replace(before, islands=islands, generation=before.generation + 1, formulas_tried=tried)
        after = self._with_front(after, self._finalists(before, contenders, checkpoint))
        return replace(after, census=census_after(before, after, breeders, self._judge))

    @np.errstate(all="ignore")
    def candidates(self, state: FormState) -> list[Candidate]:
        """The answer, and then the front. A smaller, closer form that still costs more is an oddity, left out."""
        answer, *others = self._judge.shown(state.front)
        return [answer, *(each for each in others if each.size >= answer.size or each.error >= answer.error)]

    def finished(self, state: FormState) -> Stop | None:
        """The longer the answer, the longer it is given to be bettered; far longer if it leaves more than noise."""
        best, is_clear = state.front[0], self.is_clear(state)
        bits = _doubtful_bits(best) if is_clear else best.score.other_bits
        patience = (_PATIENCE + best.score.constants + bits / _BITS_A_GENERATION) * (1 if is_clear else _DOUBT)
        return Stop.NO_PROGRESS if state.generation - state.improved_at >= patience else None

    def is_clear(self, state: FormState) -> bool:
        """Whether the answer leaves only noise."""
        return self._leaves_only_noise(state.front[0].candidate.formula)

    def is_plain(self, state: FormState) -> bool:
        """Whether the answer leaves only noise, and is so short that a longer search will hardly shorten it."""
        return _doubtful_bits(state.front[0]) <= _PLAIN_BITS and self.is_clear(state)

    @np.errstate(all="ignore")
    def _finalists(self, state: FormState, contenders: list[Member], checkpoint: Checkpoint) -> list[Finalist | None]:
        """Those that the front already has, fitted as closely, are not judged again."""
        known = {key_of(each.member.form): each.score.unexplained for each in state.front if not each.is_as_given}
        finalists = []
        for each in contenders:
            checkpoint()
            if each.score.unexplained < 0.98 * known.get(key := key_of(each.form), math.inf):
                known[key] = each.score.unexplained
                finalists.append(self._judge.finalist(each, state.independent))
        return finalists

    def _with_front(self, state: FormState, finalists: Iterable[Finalist | None]) -> FormState:
        front, independent = self._judge.updated(state.front, filter(None, finalists))
        is_better = front[0].score.bits(independent) < state.front[0].score.bits(independent) - 1
        improved_at = state.generation if is_better else state.improved_at
        return replace(state, front=front, independent=independent, improved_at=improved_at)

    @np.errstate(all="ignore")
    def _next_island(
        self, state: FormState, number: int, seed: int, checkpoint: Checkpoint
    ) -> tuple[FormIsland, Breeder]:
        """One island a generation on.

        The first island keeps to the front. The others start afresh when barren, since it may be a dead end.
        """
        best, epoch = state.front[0], state.generation // _EPOCH
        is_contrary = number % 2 == 1 if epoch == 0 else number == ISLANDS - 1 and epoch % 2 == 1
        is_relative = self._judge.noises[-1 if (best.score.is_relative and epoch > 0) != is_contrary else 0]
        is_scattered, count = self._is_scattered(state), self._row_count(state)
        turn = (epoch * ISLANDS + number) * (count < len(self._judge.breeding_rows))
        rows = self._rows(is_relative and (best.score.is_relative or not is_scattered), count, turn)
        if best.has_outliers and number % 2 == 0:
            rows = rows.without(rows.outliers(Flat(best.member.form).trace(rows.columns)[-1]))
        keeps_to_sums = number == _ISLAND_OF_SUMS and len(rows.columns) == 1
        counted = min(state.independent, _ROWS_COUNTED[number // 3 if is_scattered else number])
        independent = len(rows) if keeps_to_sums else counted  # peaks yet to be found make the residuals alike
        rng = np.random.Generator(np.random.SFC64([seed, number]))
        most_nodes = _MOST_TABLE_NODES if is_scattered else _MOST_NODES
        first_id = (state.generation * ISLANDS + number + 1) * _IDS
        breeder = Breeder(
            rows, self._judge.probes, independent, self._allowed, rng, checkpoint, first_id, most_nodes, keeps_to_sums
        )
        island = state.islands[number] if state.islands else FormIsland()
        size, is_new_epoch = max(4, self.settings.population // (_FIT_WORTH * ISLANDS)), not state.generation % _EPOCH
        if not island.members or (number and island.idle >= _BARREN):
            from_blocks = self.settings.shortcuts and not state.islands and number < 2
            founders = breeder.block_founders() if from_blocks else breeder.random_founders(size)
            return FormIsland(tuple(breeder.survivors(founders))), breeder
        parents = list(island.members)
        if is_new_epoch or best.has_outliers:
            parents = breeder.refitted(parents + list(state.islands[number - 1].members[:2]) * (number == 1))
        if not number:
            present = {each.id for each in parents}
            parents += breeder.refitted(each.member for each in state.front[:6] if each.member.id not in present)
        if not parents:
            return FormIsland(), breeder
        survivors = breeder.next_generation(parents, size)
        has_improved = breeder.bits(survivors[0]) < min(map(breeder.bits, parents)) - 1
        return FormIsland(tuple(survivors), 0 if has_improved else island.idle + 1), breeder

    def _is_scattered(self, state: FormState) -> bool:
        return state.generation >= _EPOCH and self._judge.is_scattered(state.front[0].score)

    def _row_count(self, state: FormState) -> int:
        """How many rows each island sees."""
        return min(len(self._judge.breeding_rows), _ISLAND_ROWS * (4 if self._is_scattered(state) else 1))

    def _rows_of(self, is_relative: bool, count: int, turn: int) -> Rows:
        """An island's rows. All rows get their turn."""
        order = self._judge.breeding_rows
        chosen = order.take(np.arange(count) + turn * count, mode="wrap")
        return replace(self._judge.all_rows[chosen], is_relative=is_relative)


def _founder(form: Form, number: int, birth: str) -> Member:
    return Member(number, (), birth, form, Score(0.0, 1.0, 0, 0.0, False))


def _doubtful_bits(finalist: Finalist) -> float:
    """The bits of its form, beyond those that name each of its inputs once.

    It takes fitted constants to mimic another law, so none count where it has only a factor, or no constant at all.
    """
    if finalist.score.constants <= (len(finalist.member.form) == 1):
        return 0.0
    used = {column for block in blocks_in(finalist.member.form) for column in block.columns}
    product = (Product(tuple(map(power, used))),)
    return max(0.0, finalist.score.other_bits - form_bits(product, len(finalist.candidate.formula.names)))


def _contenders(island: FormIsland, breeder: Breeder) -> list[Member]:
    """Its best newborn, of those that none as small beats."""
    born, bests = {each.id for each in breeder.born}, {each.score.constants: each for each in island.members[::-1]}
    leading = {each.id for each in (*bests.values(), *island.members[:_CONTENDERS])}
    return [each for each in island.members if each.id in born & leading][:_CONTENDERS]
