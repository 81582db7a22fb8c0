"""The target as a polynomial plus multiples of one or two small formulas, whatever the numbers in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gaapp.caching import cached_property
from gaapp.formula.expression.evaluation import exact_operation
from gaapp.formula.expression.operators import ADD, SUBTRACT
from gaapp.formula.expression.simplifier import Allowed
from gaapp.formula.expression.trees import Node, operation
from gaapp.formula.search.integer.bank import Bank, level_of
from gaapp.formula.search.integer.linear import Regressor, fitted_sum
from gaapp.formula.search.integer.signatures import KNOWN, firsts, linear_forms, partners_beyond, signatures
from gaapp.formula.search.stages import Context

_PARTS = 16  # fixed, so that the number of workers cannot change the result
_PARTNERS = 30_000  # few enough for their hash table to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Sums:
    """The search for sums of bank entries.

    Any multiples of the `known` terms may be added. Only the pairs in `rows` count, and entries up to `bits` in all.
    """

    bank: Bank
    target: list[int]
    known: list[Regressor]
    rows: list[int]
    allowed: Allowed
    bits: float

    def found(self, most: int) -> Iterator[Node | None]:
        """The `most` shortest with two entries, and with one, though more of these in a large bank."""
        if tree := self._fitted():
            yield tree
            return
        plain, signed = (signatures(self.bank.values, forms) for forms in self._forms)
        alone = np.flatnonzero((signed == KNOWN) & (plain != KNOWN) & (self.bank.levels <= self.bits))
        yield from (self._fitted(self.bank.term(entry)) for entry in alone[: most * (1 + len(plain) // 100_000)])
        if self._spare_rows < 4:
            return
        first, _ = firsts(signed)
        seconds = np.flatnonzero((plain != plain[first]) & (signed != KNOWN))
        levels = self.bank.levels[seconds] + self.bank.levels[first[seconds]]
        for rank, second in enumerate(
            seconds[np.argsort(levels, kind="stable")[: min(most, np.sum(levels <= self.bits))]]
        ):
            # A longer twin, such as x/2 for x%2, may need shorter numbers around it.
            twins = np.flatnonzero(plain == plain[first[second]])[:4] if rank < most // 4 else [first[second]]
            yield from (self._fitted(self.bank.term(twin), self.bank.term(second)) for twin in twins)

    def with_polynomial_factor(self, powers: Sequence[Regressor], most: int) -> Iterator[Node | None]:
        """Entries that are multiplied by a sum of three `powers`."""
        if self._spare_rows < 5:
            return
        wrapped = np.array([[value % 2**64 for value in power.values] for power in powers], np.uint64)

        def is_flat(known: list[list[int]]) -> np.ndarray:
            forms = linear_forms(known, self.rows, len(self.target), 3)
            a, b, c = (self.bank.values.view(np.uint64) @ (forms * power).T for power in wrapped)
            volume = (a * (b[:, [1, 2, 0]] * c[:, [2, 0, 1]] - b[:, [2, 0, 1]] * c[:, [1, 2, 0]])).sum(axis=1)
            return volume << np.uint64(8) == 0

        known = [term.values for term in self.known]
        for entry in np.flatnonzero(is_flat([*known, self.target]) & ~is_flat(known))[:most]:
            yield self._fitted(*(power.times(self.bank.term(entry)) for power in powers))

    def beyond(self, context: Context, level: int, most: int) -> Iterator[Node | None]:
        """Sums with one formula from a level that the bank does not hold, and perhaps one of its first entries."""
        if self._spare_rows < 5 or self._fitted():
            return
        bank = self.bank
        plain, signed = (signatures(bank.values[:_PARTNERS], forms) for forms in self._forms)
        arrays, index = (bank.values, bank.codes, bank.starts), (plain, signed, firsts(signed)[1])

        def search(task: tuple[int, int]) -> list[tuple[int, ...]]:
            code, part = task
            scratch, found = np.empty(len(self.target), np.int64), np.empty((256, 3), np.int64)
            count = partners_beyond(
                code, level - level_of(code), part, _PARTS, arrays, self._forms, index, scratch, found
            )
            return [(partner, left, right, code) for left, right, partner in found[:count].tolist()]

        tasks = [(code, part) for code in bank.operators if code not in (ADD, SUBTRACT) for part in range(_PARTS)]
        for partner, left, right, code in sorted(hit for hits in context.map(search, tasks) for hit in hits)[:most]:
            operands = zip(*bank.values[[left, right]].tolist(), strict=True)
            values = [exact_operation(code, *both) or 0 for both in operands]
            term = Regressor(operation(code, bank.tree(left), bank.tree(right)), values)
            yield self._fitted(term, bank.term(partner))

    @cached_property
    def _forms(self) -> tuple[np.ndarray, np.ndarray]:
        known, width = [term.values for term in self.known], len(self.target)
        return linear_forms(known, self.rows, width), linear_forms([*known, self.target], self.rows, width)

    @property
    def _spare_rows(self) -> int:
        return len(self.rows) - len(self.known)

    def _fitted(self, *terms: Regressor) -> Node | None:
        chosen = [term.at(self.rows) for term in (*self.known, *terms)]
        return fitted_sum(chosen, [self.target[row] for row in self.rows], self.allowed)
