"""What linear algebra finds outright: polynomials, their quotients, periods and recurrences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gaapp.formula.expression.operators import DIVIDE, EARLIER, INPUT, LONGEST_LAG, POWER, REMAINDER, Arithmetic
from gaapp.formula.expression.simplifier import Allowed
from gaapp.formula.expression.trees import Formula, Node, constant, operation
from gaapp.formula.judging.scores import fits_all
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import RECURRENCE_BITS, start_bits
from gaapp.formula.search.integer.linear import Regressor, fitted_sum, monomials, over_one_divisor, solve, weighted_sum
from gaapp.formula.search.integer.sample import bits_to_beat, exact_sample, may_recur
from gaapp.formula.search.stages import Context

X = Node(INPUT)
HIGHEST_DEGREE = 10  # of a polynomial; a higher one is more likely interpolation than a rule
HIGHEST_ORDER = 12  # of a recurrence with every lag in it
_HIGHEST_HOLONOMIC = 5  # order, and degree of the coefficients
_MOST_HOLONOMIC_TERMS = 30  # with more, the elimination takes seconds
_BASES = (2, 3, -1, 4, 5, 6, 7, 8, 9, 10, -2, -3)  # of powers, the commonest first
_LARGEST_EXPONENT = 1100  # past this, 2^x has more digits than a given output can


def polynomials(context: Context) -> Iterator[Node | None]:
    columns, outputs = _lists(exact_sample(context))
    allowed = context.allowed(Arithmetic.WHOLE)
    yield fitted_sum(monomials(columns, HIGHEST_DEGREE, min(len(outputs), 24 + len(columns))), outputs, allowed)


def polynomials_with_outliers(context: Context) -> Iterator[Node | None]:
    """Polynomials through a few pairs drawn at random, some of which draws hold no wrong pair."""
    columns, outputs = _lists(exact_sample(context))
    allowed = context.allowed(Arithmetic.WHOLE)
    bases = [monomials(columns, degree, min(len(outputs) - 3, 16)) for degree in range(1, 5)]
    for count, terms in {len(terms): terms for terms in bases}.items():
        for _ in range(min(8 * count, 300 // count) if count > 1 else 0):
            context.checkpoint()
            rows = context.rng.permutation(len(outputs))[: count + 1].tolist()
            yield fitted_sum([term.at(rows) for term in terms], [outputs[row] for row in rows], allowed)


def families(context: Context) -> Iterator[Node | None]:
    """Quotients of polynomials, and polynomials whose coefficients are periodic or that multiply a power."""
    columns, outputs = _lists(exact_sample(context))
    allowed, inputs = context.allowed(Arithmetic.WHOLE), columns[0]
    powers = monomials(columns[:1], 5, 6)
    yield from quotients(allowed, monomials(columns, 4, min(len(outputs) - 3, 15)), powers[:3], outputs)
    if len(columns) > 1 or min(inputs) < 0:
        return
    groups = [
        [Regressor(operation(POWER, constant(base), X), [base**value for value in inputs])]
        for base in _BASES
        if max(inputs) <= _LARGEST_EXPONENT
    ]
    for period in range(2, 5):
        phase = Regressor(operation(REMAINDER, X, constant(period)), [value % period for value in inputs])
        groups.append([phase, phase.times(phase), phase.times(phase).times(phase)][: period - 1])
    for group in groups:
        context.checkpoint()
        terms = [each for power in powers[:4] for each in (power, *(power.times(term) for term in group))]
        yield fitted_sum(terms[: len(outputs) - 2], outputs, allowed)


def recurrences(context: Context) -> Iterator[Node | None]:
    if may_recur(context):
        yield from _recurrences(context, context.pairs[: 2 * LONGEST_LAG + 8], LONGEST_LAG)


def recurrences_with_outliers(context: Context) -> Iterator[Node | None]:
    """From a few stretches of the sequence, one of which may hold no wrong term."""
    count = min(len(context.pairs), 2 * LONGEST_LAG)
    if may_recur(context) and count >= 8:
        for stretch in (slice(count - 1), slice(count // 2 + 1), slice(count // 2 - 1, count)):
            yield from _recurrences(context, context.pairs[stretch], 3)


def _recurrences(context: Context, pairs: Pairs, highest_order: int) -> Iterator[Node | None]:
    (inputs,), outputs = _lists(pairs)
    allowed = context.allowed(Arithmetic.WHOLE)
    for order in range(1, min(highest_order, len(outputs) - 2) + 1):
        context.checkpoint()
        if RECURRENCE_BITS + sum(map(start_bits, outputs[:order])) > bits_to_beat(context):
            return
        end = 3 * order + 16
        wanted, powers = outputs[order:end], monomials([inputs[order:end]], 3, 4)
        earlier = [Regressor(Node(EARLIER + lag), outputs[order - lag :][: len(wanted)]) for lag in range(1, order + 1)]
        for terms in _recurrence_terms(earlier, powers):
            if len(terms) < len(wanted):
                yield fitted_sum(terms, wanted, allowed)
        if order <= 2:
            terms = [power.times(term) for power in powers[:3] for term in earlier]
            yield from quotients(allowed, terms[: len(wanted) - 3], powers[:3], wanted)


def holonomic(context: Context) -> Iterator[Formula]:
    """Recurrences whose coefficients are quotients of polynomials, as long as the terms can bear out.

    Many hold only after a conventional first term or some zeros, which then count among the start values.
    """
    (inputs, *_), outputs = _lists(context.pairs[:_MOST_HOLONOMIC_TERMS])
    zeros, allowed = next((row for row, value in enumerate(outputs) if value), 0), context.allowed(Arithmetic.WHOLE)
    for order in range(1, _HIGHEST_HOLONOMIC + 1) if may_recur(context) else ():
        for given in sorted({order, order + 1, order + zeros}):
            context.checkpoint()
            wanted = outputs[given:]
            count = min((len(wanted) - 1) // (order + 1), _HIGHEST_HOLONOMIC + 1)  # leaves two equations to spare
            powers, lags = monomials([inputs[given:]], count - 1, count), range(1, order + 1)
            earlier = [Regressor(Node(EARLIER + lag), outputs[given - lag : -lag]) for lag in lags]
            linear = fitted_sum(earlier, wanted, allowed) if count > 1 else None
            terms = [each.times(term) for each in powers for term in earlier]
            for tree in [linear] if linear else quotients(allowed, terms, powers, wanted):
                formula = Formula.of(tree, Arithmetic.WHOLE, context.pairs.names)
                formula = replace(formula, first_input=inputs[0], starts=tuple(outputs[:given]))
                if formula.order and fits_all(formula, context.pairs[:_MOST_HOLONOMIC_TERMS]):
                    yield formula
                    return


def _recurrence_terms(earlier: list[Regressor], powers: list[Regressor]) -> Iterator[list[Regressor]]:
    one, x = powers[:2]
    for count in (0, 1, 2, 4):
        yield [earlier[-1], *powers[:count]]
        if 1 < len(earlier) <= HIGHEST_ORDER:
            yield [*earlier, *powers[:count]]
    if len(earlier) <= 3:
        growing = [*earlier, *(x.times(term) for term in earlier)]
        products = [*earlier, *(a.times(b) for index, a in enumerate(earlier) for b in earlier[index:])]
        signs = Regressor(operation(POWER, constant(-1), X), [1 - 2 * (value % 2) for value in x.values])
        yield from (growing, [*growing, one], [*growing, x], [*growing, one, x])
        yield from ([*growing, one, x, signs], [*growing, *(powers[2].times(term) for term in earlier), one])
        yield from (products, [*products, one], [earlier[0].times(earlier[-1])])


def quotients(
    allowed: Allowed, above: list[Regressor], powers: list[Regressor], target: Sequence[int]
) -> Iterator[Node]:
    """Quotients of polynomials that make the target.

    target = above / below is linear once it is multiplied by `below`, whose highest coefficient is taken as 1.
    """
    for degree in range(1, len(powers)):
        *lower, highest = [list(map(int.__mul__, power.values, target)) for power in powers[: degree + 1]]
        factors = solve([term.values for term in above] + lower, highest)
        if factors is not None:
            divisor, multiples = over_one_divisor(factors)
            below = [-multiple for multiple in multiples[len(above) :]] + [divisor]
            yield operation(
                DIVIDE,
                weighted_sum(above, multiples[: len(above)], allowed),
                weighted_sum(powers[: degree + 1], below, allowed),
            )


def _lists(pairs: Pairs) -> tuple[list[list[int]], list[int]]:
    return pairs.exact_inputs.T.tolist(), pairs.exact_outputs.tolist()
