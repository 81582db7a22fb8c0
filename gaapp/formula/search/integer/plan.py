"""The stages of whole arithmetic, cheapest first."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from gaapp.formula.expression.operators import CHOICES, Arithmetic, operator_codes
from gaapp.formula.expression.simplifier import simplify
from gaapp.formula.expression.trees import Formula, Node
from gaapp.formula.judging.choices import knee_in_pieces
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.judging.evidence import spare_bits
from gaapp.formula.judging.rivals import RIVAL_BITS
from gaapp.formula.judging.scores import outcome
from gaapp.formula.prices import MOST_OUTLIERS
from gaapp.formula.search.integer import algebra, choices, lookups, words
from gaapp.formula.search.integer.lookups import LARGE, MEDIUM, SMALL
from gaapp.formula.search.integer.sample import bits_to_beat, exact_sample, may_recur, opening
from gaapp.formula.search.stages import Context, Stage

Finder = Callable[[Context], Iterable[Node | Formula | None]]

_MOST_DOUBT_BITS = 12


class Planned(NamedTuple):
    """A stage in the plan. It has little chance to shorten an exact formula of up to `pointless_below` bits."""

    stage: Stage
    pointless_below: float


def _planned(name: str, pointless_below: float, *finders: Finder) -> Planned:
    def run(context: Context) -> Iterator[Formula]:
        pairs = context.pairs
        for each in (each for finder in finders for each in finder(context) if each):
            yield each if isinstance(each, Formula) else pairs.started(Formula.of(each, Arithmetic.WHOLE, pairs.names))

    return Planned(Stage(name, run), pointless_below)


def _with_words(name: str, pointless_below: float, *finders: Finder) -> Planned:
    """A stage that runs only if words are allowed, and offers only its better formulas."""
    unfiltered = _planned(name, pointless_below, *finders).stage.run

    def run(context: Context) -> Iterator[Formula]:
        symbols = context.settings.operators
        has_words = len(operator_codes(symbols, Arithmetic.WHOLE, True)) > len(context.allowed(Arithmetic.WHOLE))
        for formula in unfiltered(context) if has_words else ():
            if _is_worth_offering(formula, context):
                yield (formula := simplify(formula, symbols))
                if "if" in symbols and (pieces := knee_in_pieces(formula)):
                    yield simplify(formula.with_tree(pieces), symbols)

    return Planned(Stage(name, run), pointless_below)


def _is_worth_offering(formula: Formula, context: Context) -> bool:
    """Words take any shape, so one that merely comes close, or that fits as luck easily could, explains nothing."""
    is_choice = formula.tree.code in CHOICES  # it may read better than a shorter twin, and its branches are weighed
    if (formula.order and not may_recur(context)) or (
        not is_choice and formula_bits(formula) > bits_to_beat(context) + RIVAL_BITS
    ):
        return False
    pairs = opening(context) if formula.order else exact_sample(context)
    hit = outcome(formula, pairs).hit
    if not hit.all():
        return hit.mean() >= 1 - MOST_OUTLIERS and spare_bits(formula, pairs[hit]) >= 0
    return is_choice or spare_bits(formula, pairs) > -_MOST_DOUBT_BITS


def _on(capacity: int, *finders: Callable[..., Iterable[Node | None]], words: bool = False) -> list[Finder]:
    return [partial(lookups.on_bank, finder, capacity, words=words) for finder in finders]


_WRONG_PAIRS = _planned(
    "Allowing for wrong pairs",
    36,
    algebra.polynomials_with_outliers,
    algebra.recurrences_with_outliers,
    *_on(SMALL, lookups.sums_with_outliers),
)
PLAN = (
    _planned("Polynomials", 0, algebra.polynomials),
    _planned("Small formulas", 0, *_on(SMALL, lookups.nearest, lookups.joins, lookups.sums)),
    _planned(
        "Periods, quotients and recurrences", 0, algebra.families, algebra.recurrences, *_on(SMALL, lookups.floors)
    ),
    _with_words(
        "Small formulas with words",
        17,
        *_on(SMALL, lookups.nearest, lookups.joins, lookups.sums, words=True),
        *_on(SMALL, partial(words.calls, leaves=(2,), most_operands=1)),  # a bank holds x! / x, and so not (x - 1)!
        words.running_totals,
    ),
    _with_words(
        "Choices and turns",
        26,
        choices.two_branches,
        partial(choices.turns, count=2),
        choices.by_the_last_output,
        partial(choices.turns, count=3),
        words.growing_quotients,
        partial(words.in_recurrences, capacity=SMALL),
    ),
    _with_words("Words of sums and products", 28, *_on(SMALL, partial(words.calls, leaves=(1, 2, 3, 4)), words.roots)),
    _WRONG_PAIRS,
    _planned("Medium formulas", 36, *_on(MEDIUM, lookups.nearest, lookups.joins, lookups.sums, lookups.products)),
    _planned("Small recurrences", 42, lookups.with_earlier_outputs, algebra.holonomic),
    _with_words(
        "Medium formulas with words",
        36,
        *_on(MEDIUM, lookups.nearest, lookups.sums, words=True),
        *_on(MEDIUM, words.side_by_side),
        partial(words.in_recurrences, capacity=MEDIUM),
    ),
    _with_words("Longer choices", 42, choices.three_branches, choices.after_zero),
    _with_words("Words of longer sums and products", 42, *_on(SMALL, partial(words.calls, leaves=(5,)))),
    _planned("Large formulas", 46, *_on(LARGE, lookups.sums, lookups.nearest)),
    _planned("Products and powers", 46, *_on(LARGE, lookups.products)),
    _planned("Larger formulas", 48, *_on(LARGE, partial(lookups.beyond, levels=(1, 2, 3)))),
    _planned("Quotients and remainders", 52, *_on(LARGE, lookups.joins)),
    _planned("Sums of three", 60, *_on(MEDIUM, lookups.longer_sums)),
    _planned("The largest formulas", 60, *_on(LARGE, partial(lookups.beyond, levels=(4, 5, 6)))),
)
# It draws the pairs to leave out at random, so it is the one stage that is worth running again.
_REPEATED = Planned(_WRONG_PAIRS.stage, math.inf)


def planned_at(turn: int) -> Planned:
    return PLAN[turn] if turn < len(PLAN) else _REPEATED


def compile_kernels(context: Context) -> None:
    """Run each kernel once, on a small bank."""
    finders = lookups.nearest, lookups.joins, lookups.sums, partial(lookups.beyond, levels=(0,))
    with_words = *_on(SMALL, lookups.nearest, words=True), choices.two_branches
    for finder in *_on(SMALL, *finders, partial(words.calls, leaves=(1,))), *with_words:
        list(finder(context))
