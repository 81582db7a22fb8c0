"""Other simple formulas that fit every pair, each with an input that would tell it from the answer."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.numbers import as_float, brief_text
from gaapp.formula.expression.operators import CONSTANT, DIVIDE, JOIN
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula, Node, Number
from gaapp.formula.judging.choices import jumps, pieces_meet
from gaapp.formula.judging.cost import model_bits
from gaapp.formula.judging.evidence import spare_bits
from gaapp.formula.judging.probes import is_between, probes
from gaapp.formula.judging.rounded import rounded_lines
from gaapp.formula.judging.scores import counts_in_ones, drops_a_remainder, fits_all, rounds_to_outputs
from gaapp.formula.pairs import Pairs
from gaapp.formula.prices import ROUNDING_BITS
from gaapp.formula.snapshot import Candidate
from gaapp.phrases import shortened

MOST_RIVALS = 3
RIVAL_BITS = 14.0  # a formula that is longer than the answer by a function or a term is still of like size
WEAK_RIVAL_BITS = 24.0  # beside an answer that may itself be luck, longer ones are worth seeing
_WIDEST_SWEEP = 100


@dataclass(frozen=True)
class Rival:
    """Another formula that fits. At `inputs` the rival gives `value`, and the answer `other_value`."""

    formula: Formula
    inputs: tuple[Number, ...]
    value: Number
    other_value: Number
    law: str = ""  # its name, if it is a known shape

    @property
    def text(self) -> str:
        return formula_text(self.formula)

    @property
    def sentence(self) -> str:
        at, own, other = ", ".join(map(brief_text, self.inputs)), brief_text(self.value), brief_text(self.other_value)
        law = f" ({self.law})" * bool(self.law)
        return f"Rival: {shortened(self.text, 80)}{law} fits too, but gives F({at}) = {own}, not {other}."


def rivals_of(best: Candidate, candidates: Iterable[Candidate], pairs: Pairs) -> tuple[Rival, ...]:
    """The first few rivals, starting with those that differ within the range of the inputs."""
    if best.hits < len(pairs):
        return ()
    formulas = [*_of_like_size(best, candidates, pairs), *_with_other_constants(best.formula, pairs)]
    rivals = sorted(_differing(best.formula, formulas, pairs), key=lambda rival: not is_between(rival.inputs, pairs))
    return tuple(rivals[:MOST_RIVALS])


def is_contested(best: Candidate, candidates: Iterable[Candidate], pairs: Pairs) -> bool:
    """Whether a rival differs within the range of the inputs, or the pairs leave one of its constants open.

    Staircases that agree so far often part soon, so one for a sequence must also have no rival for the next terms.
    """
    steps = jumps(best.formula) or (DIVIDE in best.formula.codes and drops_a_remainder(best.formula, pairs))
    ahead = pairs.inputs[-1, 0] + len(pairs) if steps and pairs.is_sequence else -math.inf
    rivals = _differing(best.formula, _of_like_size(best, candidates, pairs), pairs)
    variants = _differing(best.formula, _with_other_constants(best.formula, pairs), pairs)
    return any(is_between(rival.inputs, pairs) or rival.inputs[0] <= ahead for rival in rivals) or any(variants)


def _differing(answer: Formula, formulas: Iterable[Formula], pairs: Pairs) -> Iterator[Rival]:
    """Those that give other values somewhere. Formulas that differ only in how they are written count as one."""
    if not (formulas := list(formulas)):
        return
    inputs, precision = probes(pairs), _precision(pairs)
    known = [answers(answer, inputs, strict=False)]
    for formula in formulas:
        values = answers(formula, inputs, strict=False)
        if answer.is_whole and not formula.is_whole and not fits_all(formula, pairs):
            values = [None if value is None else round(value) for value in values]
        places = [_first_difference(values, other, precision) for other in known]
        if None not in places and (at := places[0]) is not None:
            yield Rival(formula, tuple(inputs[at].tolist()), values[at], known[0][at])
            known.append(values)


def _of_like_size(best: Candidate, candidates: Iterable[Candidate], pairs: Pairs) -> Iterator[Formula]:
    """The candidates that fit too, and deserve to be taken as seriously. The weaker the answer, the more do."""
    is_weak, rounds = spare_bits(best.formula, pairs) < 0, drops_a_remainder(best.formula, pairs)
    longest = model_bits(best.formula, pairs) + (WEAK_RIVAL_BITS if is_weak else RIVAL_BITS)
    others = dict.fromkeys(each for each in candidates if each != best)
    formulas = [each.formula for each in others if each.hits == len(pairs)]
    if rounds and not counts_in_ones(pairs):  # the outputs may be rounded measurements
        close = (each.formula for each in others if each.error < 0.5 and not each.formula.is_whole)
        formulas += [*(each for each in close if rounds_to_outputs(each, pairs)), *rounded_lines(pairs)]
    for formula in formulas:
        drops = drops_a_remainder(formula, pairs)  # so many such formulas fit that it counts against one twice
        is_trick = drops and (not (is_weak or rounds or jumps(best.formula)) or _has_an_idle_part(formula, pairs))
        is_trick |= _joins_only_negatives(formula, pairs)
        is_mostly_given = 2 * len(formula.starts) > len(pairs) + 1
        if not is_trick and not is_mostly_given and model_bits(formula, pairs) + ROUNDING_BITS * drops <= longest:
            yield formula


def _with_other_constants(formula: Formula, pairs: Pairs) -> Iterator[Formula]:
    """The formula with one constant changed to another of like size, where that too fits every pair.

    A word or a dropped remainder leaves such room: x / 12 and x / 13 agree on many inputs. Pieces that meet
    leave none.
    """
    if not formula.fits() or pieces_meet(formula) or not (formula.words or drops_a_remainder(formula, pairs)):
        return
    first = pairs[: 1 + len(formula.starts)]
    for place in np.flatnonzero(np.equal(formula.codes, CONSTANT)):
        before, (value, *after) = formula.constants[:place], formula.constants[place:]
        reach = min(3 * int(abs(value)), _WIDEST_SWEEP)
        for other in (*(value + sign * step for step in range(1, reach + 2) for sign in (-1, 1)), 2 * value):
            variant = replace(formula, constants=(*before, other, *after))
            if fits_all(variant, first) and fits_all(variant, pairs):
                yield variant


def _has_an_idle_part(formula: Formula, pairs: Pairs) -> bool:
    """Any formula that fits has endless such relatives: x^2 % 10 agrees with x^2 up to 3."""
    return any(fits_all(formula.with_tree(tree), pairs) for tree in _shrunk(formula.tree))


def _joins_only_negatives(formula: Formula, pairs: Pairs) -> bool:
    """-join(b - a, c) only respells join(a - b, c), though 0 has no sign to give it."""
    firsts = (node.operands[0] for node in formula.tree.postfix() if node.code == JOIN and not formula.starts)
    values = (answers(formula.with_tree(first), pairs.exact_inputs, strict=False) for first in firsts)
    return any(all(value is not None and value < 0 for value in each) for each in values)


def _shrunk(node: Node) -> Iterator[Node]:
    """The tree with one operator replaced by one of its operands, in every way."""
    for place, operand in enumerate(node.operands):
        yield operand
        for smaller in _shrunk(operand):
            yield Node(node.code, (*node.operands[:place], smaller, *node.operands[place + 1 :]))


def _precision(pairs: Pairs) -> tuple[float, float]:
    """The share and the distance by which two real answers must differ for a new pair to tell them apart."""
    tolerance, sizes = pairs.tolerance[pairs.outputs != 0], abs(pairs.outputs[pairs.outputs != 0])
    return (4 * float(np.median(tolerance / sizes)), 4 * float(tolerance.min())) if len(sizes) else (0.0, 0.0)


def _first_difference(
    values: list[Number | None], others: list[Number | None], precision: tuple[float, float]
) -> int | None:
    share, distance = precision
    for place, (one, other) in enumerate(zip(values, others, strict=True)):
        if one is None or other is None or one == other:
            continue
        both_whole = isinstance(one, int) and isinstance(other, int)
        if both_whole or not math.isclose(as_float(one), as_float(other), rel_tol=share, abs_tol=distance):
            return place
    return None
