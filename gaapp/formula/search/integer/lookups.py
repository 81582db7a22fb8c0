"""The ways in which the stages look a target up in a bank of small formulas."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gaapp.formula.compiling import kernel
from gaapp.formula.expression.operators import DIVIDE, MULTIPLY, POWER, REMAINDER, WORD_CODES
from gaapp.formula.expression.simplifier import Allowed
from gaapp.formula.expression.trees import Node
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.integer.bank import Bank, bank_for
from gaapp.formula.search.integer.decomposition import decompositions
from gaapp.formula.search.integer.floors import over_constants
from gaapp.formula.search.integer.joins import join
from gaapp.formula.search.integer.linear import Regressor, monomials
from gaapp.formula.search.integer.sample import bits_to_beat, kernel_sample, may_recur, opening
from gaapp.formula.search.integer.signatures import KNOWN, firsts, linear_forms, signatures
from gaapp.formula.search.integer.sums import Sums
from gaapp.formula.search.stages import Context

SMALL, MEDIUM, LARGE = 2_000, 40_000, 700_000  # formulas in a bank; the largest takes most of a second
Found = Iterator[Node | None]

_JOIN_WORK_PER_ENTRY = 100  # so that a join takes about as long as making its bank
_THIRD_TERMS = 120  # each takes a pass over the bank


@dataclass(frozen=True, eq=False)
class Lookup:
    """A bank, the inputs that it was made for, and a target."""

    context: Context
    bank: Bank
    inputs: np.ndarray
    target: np.ndarray

    @classmethod
    def of(cls, context: Context, capacity: int, pairs: Pairs, lags: int = 0, words: bool = False) -> "Lookup":
        bank = context.cached(("bank", capacity, lags, words), lambda: bank_for(pairs, lags, capacity, context, words))
        context.tried.append(len(bank))
        return cls(context, bank, pairs.exact_inputs[lags:], np.array(pairs.exact_outputs[lags:]))

    @property
    def allowed(self) -> Allowed:
        return frozenset(self.bank.operators)

    def polynomial(self, degree: int, spare_rows: int) -> list[Regressor]:
        return monomials(self.inputs.T.tolist(), degree, len(self.target) - spare_rows)

    def sums(self, degree: int, rows: Iterable[int] | None = None, extra: Iterable[Regressor] = ()) -> Sums:
        chosen = list(range(len(self.target)) if rows is None else rows)
        known = self.polynomial(degree, len(self.target) - len(chosen) + min(6, len(chosen) - 2))
        bits = bits_to_beat(self.context)
        return Sums(self.bank, self.target.tolist(), [*known, *extra], chosen, self.allowed, bits)

    def shrunk(self, capacity: int) -> "Lookup":
        return replace(self, bank=self.bank.first(capacity))


def on_bank(
    finder: Callable[[Lookup], Iterable[Node | None]], capacity: int, context: Context, words: bool = False
) -> Found:
    if len(sample := kernel_sample(context)):
        yield from finder(Lookup.of(context, capacity, sample, words=words))


def with_earlier_outputs(context: Context) -> Found:
    """Recurrences, from banks that have earlier outputs among their leaves."""
    start = opening(context)
    for lags in (1, 2):
        if may_recur(context) and len(start) > lags + 4:
            lookup = Lookup.of(context, MEDIUM, start, lags)
            yield from joins(lookup)
            yield from lookup.sums(1).found(4)


def nearest(lookup: Lookup) -> Found:
    """For each level, the entry that misses by the least."""
    bank, distances = lookup.bank, np.empty(len(lookup.bank))
    _distances(bank.values, lookup.target, distances)
    record = np.inf
    for start, end in zip(bank.starts, bank.starts[1:], strict=False):
        if start < end and distances[entry := start + distances[start:end].argmin()] < record:
            record = distances[entry]
            yield bank.tree(int(entry))


def joins(lookup: Lookup) -> Found:
    """The target as one operator on two entries. In larger banks `sums` and `products` cover the other operators."""
    bank = lookup.bank
    for code in bank.operators:
        if code in (DIVIDE, REMAINDER, MULTIPLY, POWER) or (len(bank) <= SMALL and code not in WORD_CODES):
            work = _JOIN_WORK_PER_ENTRY * len(bank) * (1 if code == REMAINDER else 0.3)
            yield from join(lookup.context, bank, lookup.target, code, work, bits_to_beat(lookup.context))


def sums(lookup: Lookup) -> Found:
    """The target as multiples of entries plus a polynomial: also a line, which leaves more pairs to tell them apart."""
    tasks = [lambda: lookup.sums(1).found(8), lambda: lookup.sums(4).found(8)]
    if len(lookup.bank) > SMALL:
        tasks.append(lambda: lookup.shrunk(3 * MEDIUM).sums(3).with_polynomial_factor(_powers(lookup), 4))
    for trees in lookup.context.map(lambda task: list(task()), tasks):
        yield from trees


def longer_sums(lookup: Lookup) -> Found:
    """Sums with a third term: in turn, each of the smallest entries that are no polynomials."""
    plain = lookup.sums(3)
    forms = linear_forms([term.values for term in plain.known], plain.rows, len(plain.rows))
    signed = signatures(lookup.bank.values[:SMALL], forms)
    entries = np.flatnonzero((firsts(signed)[0] == np.arange(len(signed))) & (signed != KNOWN))[:_THIRD_TERMS]
    thirds = map(lookup.bank.term, entries)
    for trees in lookup.context.map(lambda third: list(lookup.sums(3, extra=[third]).found(1)), thirds):
        yield from trees


def sums_with_outliers(lookup: Lookup) -> Found:
    """Sums with each pair left out in turn, and then with a few at a time."""
    count, rng = len(lookup.target), lookup.context.rng
    if count < 7:
        return
    left_out = [[row] for row in range(count)] + [rng.permutation(count)[: count // 3] for _ in range(16)]
    for rows in left_out:
        lookup.context.checkpoint()
        yield from lookup.sums(2, np.delete(np.arange(count), rows).tolist()).found(1)


def products(lookup: Lookup) -> Found:
    """Take a factor or an exponent off the target, and look the rest up as a sum."""
    ways = decompositions(lookup.bank, lookup.target)

    def search(rank: int) -> list[Node]:
        rest, rows, recompose = ways[rank]
        inner = replace(lookup.shrunk(len(lookup.bank) // (1 if rank < 4 else 12)), target=rest)
        return [recompose(tree) for tree in inner.sums(3, rows.tolist()).found(3) if tree]

    for trees in lookup.context.map(search, range(min(len(ways), 8 if len(lookup.bank) <= MEDIUM else 32))):
        yield from trees


def floors(lookup: Lookup) -> Found:
    """Polynomials over a constant, with the remainder dropped."""
    bases = {len(terms): terms for degree in range(1, 6) if (terms := lookup.polynomial(degree, 3))[1:]}
    for count, terms in bases.items() if DIVIDE in lookup.allowed else ():
        lookup.context.checkpoint()
        yield from over_constants(terms, lookup.target, lookup.allowed, 6 if count <= 4 else 2)


def beyond(lookup: Lookup, levels: tuple[int, ...]) -> Found:
    """Sums with one formula from these levels past the bank's last."""
    for level in levels:
        yield from lookup.sums(3).beyond(lookup.context, lookup.bank.complete + level, 12)


def _powers(lookup: Lookup) -> list[Regressor]:
    return monomials(lookup.inputs.T[:1].tolist(), 2, 3)


@kernel(_nrt=False)
def _distances(values: np.ndarray, target: np.ndarray, distances: np.ndarray) -> None:
    """A product of errors, which ranks as the bits of the misses do."""
    for entry in range(len(values)):
        distance = 1.0
        for row in range(len(target)):
            if values[entry, row] != target[row]:
                distance *= 8 * (1 + abs(float(values[entry, row]) - float(target[row])))
        distances[entry] = distance
