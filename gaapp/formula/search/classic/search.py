"""The classic method's generations: rank, breed, and now and then clear out."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from gaapp.evolution.census import NOBODY, BroodTable, Census, Individual, outcomes_of
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.streams import Purpose, stream
from gaapp.formula.expression.kernels import new_stack
from gaapp.formula.expression.operators import Arithmetic, operator_codes
from gaapp.formula.expression.parser import parse_guess
from gaapp.formula.expression.simplifier import simplify
from gaapp.formula.expression.trees import Formula, Trees, postfix_formula
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.scores import candidate_from_counts, score_formula
from gaapp.formula.judging.verdicts import Verdict, verdict_of
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.classic import breeding
from gaapp.formula.search.classic.state import ClassicFormulaState
from gaapp.formula.snapshot import LEADERS, Candidate, FormulaSnapshot, best_of_each_size
from gaapp.settings.formula import FormulaSettings

MOST_PAIRS_RANKED = 500  # with more, trees are ranked on a sample of that many, and the leaders judged on all

_EVALUATIONS_PER_CHECKPOINT = 200_000
_PATIENCE = 5  # generations, times the square of a fit's nodes
_SPARE_LEAVES = 12  # room to grow past `most_leaves` until the next upkeep
_KINDS = ("mutate in place", "grow", "shrink")


def rank_keys(hits: Any, undefined: Any, difference: Any, length: Any) -> tuple[Any, Any, Any]:
    """The keys that trees are sorted by.

    Smaller is better, for one tree or for arrays. One hit counts as none, or any constant would gain by luck.
    """
    return -hits * (hits != 1), undefined, difference + (length + 1) // 2


class ClassicFormulaSearch:
    def __init__(self, pairs: Pairs, settings: FormulaSettings) -> None:
        self.pairs, self.settings = pairs, settings
        usable = pairs.within_int64()
        rows = np.sort(stream(settings.seed, Purpose.SETUP).permutation(len(usable))[:MOST_PAIRS_RANKED])
        self._table = usable[rows].table(Arithmetic.WHOLE)
        self._rules = breeding.Rules(
            operator_codes(settings.operators, Arithmetic.WHOLE),
            np.concatenate([self._table.columns[0], self._table.outputs]),
            settings.constant_chance,
            settings.constant_step,
            settings.restructure_chance,
        )
        self._width = 2 * (settings.most_leaves + _SPARE_LEAVES)
        self._guesses = [parse_guess(settings.guess, pairs, Arithmetic.WHOLE)] if settings.guess else []
        self._judged = lru_cache(maxsize=1024)(partial(score_formula, pairs=pairs))

    def step(
        self, state: ClassicFormulaState | None, rng: np.random.Generator, checkpoint: Checkpoint
    ) -> ClassicFormulaState:
        done = state.snapshot.generation if state else 0
        trees = Trees.empty(self.settings.population, self._width)
        is_founder = np.zeros(len(trees), bool)
        if state is None or done % self.settings.restart_interval == 0 or self._is_stuck_on_a_fit(state):
            stage, is_founder = "Random trees", ~is_founder
            self._start_afresh(trees, rng)
        else:
            stage = "Evolution"
            breeding.breed(state.trees.arrays, state.ranking, trees.arrays, self._rules, rng)
            if done % self.settings.upkeep_interval == 0:
                stage, is_founder = "Upkeep", self._duplicate_or_large(trees)
                breeding.renew(*trees.arrays, is_founder, self._rules, rng)
        scores = self._scores(trees, checkpoint)
        hits, undefined, difference = scores.T
        keys = np.array(rank_keys(hits, undefined, difference, trees.lengths))
        ranking = np.lexsort(keys[::-1])
        snapshot = self._summary(trees, ranking, keys, stage, state.snapshot if state else None, checkpoint)
        improved_at = state.improved_at if state and state.snapshot.best == snapshot.best else done + 1
        census = self._count(state, trees, scores, ranking, is_founder, improved_at > done)
        snapshot = replace(snapshot, census=census)
        fitted_for = 1 + (state.fitted_for if state else 0) if snapshot.best_error == 0 else 0
        return ClassicFormulaState(trees, ranking, snapshot, improved_at, fitted_for, difference)

    def snapshot(self, state: ClassicFormulaState) -> FormulaSnapshot:
        return state.snapshot

    def restore(self, snapshot: FormulaSnapshot, checkpoint: Checkpoint) -> ClassicFormulaState:
        """The snapshot's formulas as the best parents, ahead of random trees."""
        trees = Trees.empty(self.settings.population, self._width)
        self._start_afresh(trees, stream(self.settings.seed, Purpose.SETUP, snapshot.generation))
        formulas = [each.formula for each in snapshot.leaders + snapshot.by_size]
        for place, formula in enumerate(formulas[: len(trees)]):
            if formula.fits(self._width) and not formula.order:
                trees.put(place, formula)
        return ClassicFormulaState(trees, np.arange(len(trees)), replace(snapshot, census=None), snapshot.generation, 0)

    def finished(self, state: ClassicFormulaState, since: int) -> Stop | None:
        """A fit that is too large to be a match ends the run only when no smaller one has come for long."""
        best = state.snapshot.best
        if best.hits < len(self.pairs):
            return None
        if verdict_of(best, self.pairs) is Verdict.MATCH and state.improved_at > since:
            return Stop.MATCH
        waited = state.snapshot.generation - max(state.improved_at, since)
        return Stop.MATCH if waited >= _PATIENCE * len(best.formula.codes) ** 2 else None

    def _count(
        self,
        state: ClassicFormulaState | None,
        trees: Trees,
        scores: np.ndarray,
        ranking: np.ndarray,
        is_founder: np.ndarray,
        has_new_best: bool,
    ) -> Census[Formula]:
        before = (state.snapshot.census or Census(state.snapshot.generation)) if state else Census()
        places, parents = np.arange(len(trees)), np.full((1, len(trees)), NOBODY)
        kinds, outcomes = np.zeros(len(trees), np.int64), []
        if state and before.population:
            parents[0] = np.where(is_founder, NOBODY, before.living[places // 2])
            mothers = state.ranking[places // 2]
            kinds = np.sign(trees.lengths - state.trees.lengths[mothers]) % len(_KINDS)
            if state.differences is not None:
                is_better = scores[:, 2] < state.differences[mothers]
                outcomes = list(outcomes_of(_KINDS, kinds[~is_founder], is_better[~is_founder]))
        ids, width = before.generation * len(trees) + places, trees.lengths.max()
        make = partial(_individual, self.pairs.names, len(self._table.outputs), before.generation + 1)
        columns = trees.codes[:, :width].copy(), trees.constants[:, :width].copy(), trees.lengths, scores, kinds
        winner = int(ids[ranking[0]]) if has_new_best else before.winner
        return before.after(ids[ranking], BroodTable(ids, parents, make, *columns), winner, outcomes)

    def _is_stuck_on_a_fit(self, state: ClassicFormulaState) -> bool:
        """Once a tree hits every pair, its offspring crowd out any that is on the way to a smaller one."""
        return state.fitted_for >= 2 * self.settings.upkeep_interval

    def _start_afresh(self, trees: Trees, rng: np.random.Generator) -> None:
        breeding.renew(*trees.arrays, np.ones(len(trees), bool), self._rules, rng)
        for guess in self._guesses:
            if guess.fits(self._width) and not guess.order:
                trees.put(0, guess)

    def _duplicate_or_large(self, trees: Trees) -> np.ndarray:
        prints = np.empty(len(trees), np.int64)
        breeding.fingerprint(*trees.arrays, prints)
        duplicate = np.ones(len(trees), bool)
        duplicate[np.unique(prints, return_index=True)[1]] = False
        return duplicate | ((trees.lengths + 1) // 2 > self.settings.most_leaves)

    def _scores(self, trees: Trees, checkpoint: Checkpoint) -> np.ndarray:
        scores, stack = np.empty((len(trees), 3)), new_stack(self._width, np.int64)
        batch = _EVALUATIONS_PER_CHECKPOINT // len(self._table.outputs)
        for start in range(0, len(trees), batch):
            checkpoint()
            part = slice(start, start + batch)
            breeding.score_all(trees[part].arrays, self._table, stack, scores[part])
        return scores

    def _summary(
        self,
        trees: Trees,
        ranking: np.ndarray,
        keys: np.ndarray,
        stage: str,
        before: FormulaSnapshot | None,
        checkpoint: Checkpoint,
    ) -> FormulaSnapshot:
        """Parents die, so the best formulas of earlier generations are remembered here."""

        def candidate(formula: Formula) -> Candidate:
            checkpoint()
            return self._judged(formula)

        def formulas(places: np.ndarray) -> list[Formula]:
            return [trees.formula(place, self.pairs.names) for place in ranking[places]]

        scores_differently = np.r_[True, np.diff(keys[:, ranking]).any(axis=0)]
        shortest_so_far = np.minimum.accumulate(trees.lengths[ranking])
        first, *others = formulas(np.flatnonzero(scores_differently)[:LEADERS])
        _, *smaller = formulas(np.flatnonzero(np.diff(shortest_so_far, prepend=self._width + 1)))
        # Only the first can become the answer. The others are shown as they were bred.
        leaders = [*map(candidate, [simplify(first, self.settings.operators), *others])]
        kept = [before.best, *before.by_size] if before else [*map(candidate, self._guesses)]
        best = min(kept[:1] + leaders[:1], key=self._rank)
        return FormulaSnapshot(
            generation=before.generation + 1 if before else 1,
            stage=stage,
            leaders=tuple(dict.fromkeys([best, *leaders]))[:LEADERS],
            by_size=best_of_each_size([*kept, best, *map(candidate, smaller)]),
            best_error=leaders[0].error,
            formulas_tried=len(trees) + (before.formulas_tried if before else 0),
        )

    def _rank(self, candidate: Candidate) -> tuple[Any, ...]:
        """A candidate's sort key: a tree's, except that the answer should hit the pair where there is only one."""
        difference = candidate.error * max(len(self.pairs) - candidate.undefined, 1)
        keys = rank_keys(candidate.hits, candidate.undefined, difference, len(candidate.formula.codes))
        return candidate.hits < len(self.pairs), *keys


def _individual(
    names: tuple[str, ...],
    pair_count: int,
    generation: int,
    id: int,
    parents: tuple[int, ...],
    codes: np.ndarray,
    constants: np.ndarray,
    length: int,
    scores: np.ndarray,
    kind: int,
) -> Individual[Formula]:
    formula = postfix_formula(codes[:length], constants[:length], names)
    hits, undefined, difference = scores
    birth = (_KINDS[kind], "") if parents else ("", "a random tree")
    error = candidate_from_counts(formula, hits, undefined, difference, pair_count).error
    return Individual(id, parents, generation, formula, formula.size, error, *birth)


def compile_kernels() -> None:
    settings = FormulaSettings.of(method="classic", population=16, upkeep_interval=1)
    search, rng = ClassicFormulaSearch(given_pairs([1, 2], [2, 1]), settings), np.random.default_rng(0)
    search.step(search.step(None, rng, lambda: None), rng, lambda: None)
