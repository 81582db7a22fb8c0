"""How children differ from their parents: forms are joined, multiplied, nested and trimmed."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gaapp.formula.expression.forms import (
    BRACKET,
    PEAKS,
    SHAPES,
    SIMPLE_EXPONENTS,
    Block,
    Form,
    Product,
    Rebuild,
    blocks_in,
    is_input,
    places_in,
    power,
    raise_to,
    splice,
    sums_in,
)
from gaapp.formula.search.forms.blocks import Builder
from gaapp.formula.search.forms.flat import GUESSES

_NEARLY = 0.12  # an exponent this close to a whole or a half is tried as that, along with all others that are


def random_form(build: Builder) -> Form:
    terms = [Product(build.any_block() + (build.any_block() if build.chance(0.3) else ())) for _ in range(2)]
    return (*terms[: build.pick((1, 1, 2))], *[Product()] * build.chance(0.5))


def _add_term(form: Form, build: Builder) -> Form:
    return _joined(form, build, lambda: build.any_block() if build.chance(0.85) else ())


def _add_variant(form: Form, build: Builder) -> Form:
    """Another term like one that it has: a second peak, or the same times an input."""
    terms, put = _any_sum(form, build)
    blocks = build.pick(terms).blocks
    if blocks and build.chance(0.5):
        index = build.pick(range(len(blocks)))
        blocks = splice(blocks, index, *_guessed_anew(blocks[index], build))
    else:
        blocks += (power(build.column(), build.pick((1.0, 1.0, 1.0, -1.0))),)
    return put((*terms, _small(blocks, terms, build)))


def _multiply_term(form: Form, build: Builder) -> Form:
    return _multiplied(form, build, build.any_block())


def _multiply_all(form: Form, build: Builder) -> Form:
    return (Product((*_as_blocks(form), *build.any_block())),)


def _multiply_by_powers(form: Form, build: Builder) -> Form:
    """The form times a power law. Regression on logarithms gives the guess."""
    rows = build.rows
    logs = np.nan_to_num(np.log(abs(np.vstack([rows.targets / build.values(form), rows.columns]))), posinf=0, neginf=0)
    logs -= logs.mean(axis=1, keepdims=True)
    slopes = np.linalg.solve(logs[1:] @ logs[1:].T + 1e-6 * np.eye(len(rows.columns)), logs[1:] @ logs[0])
    return _multiplied(form, build, build.powers(np.outer(slopes, np.linspace(1, 0.01, GUESSES))))


def _replace_block(form: Form, build: Builder) -> Form:
    block, put = _any_place(form, build)
    if block.shape in PEAKS and any(map(_is_peak, form)) and build.chance(0.5):
        return _with_profile(form, build)
    if build.chance(0.3):
        return put(*build.any_block())
    is_kin = build.chance(0.25)
    new = build.block(
        build.kin(block.shape) if is_kin else build.kind(), block.argument or (Product((power(block.column),)),)
    )
    return put(*(raise_to(each, -1.0) for each in new)) if build.chance(0.5 if is_kin else 0.2) else put(*new)


def _guess_again(form: Form, build: Builder) -> Form:
    block, put = _any_place(form, build)
    if not block.argument or block.shape == BRACKET or build.chance(0.5):
        return put(*_guessed_anew(block, build))
    return put(*build.block(block.shape, build.argument()))


def _change_exponent(form: Form, build: Builder) -> Form:
    block, put = _any_place(form, build)
    if block.argument and not SHAPES[block.shape].takes_exponent:
        return form
    if block.fits_exponent or build.chance(0.5):
        return put(build.with_exponent(block, False))
    return put(replace(block, fits_exponent="fitted power" in build.kinds))


def _nest(form: Form, build: Builder) -> Form:
    """A shape around one block, one term or the whole."""
    if build.chance(0.6):
        block, put = _any_place(form, build)
        return put(*build.block(build.kind(), (Product((block,)),)))
    varying = tuple(term for term in form if term.blocks)
    if not varying:
        return form
    return (Product(build.block(build.kind(), varying)), *[Product()] * (len(varying) < len(form)))


def _widen(form: Form, build: Builder) -> Form:
    """The form with an input made a sum of itself and something else."""
    block, put = _any_place(form, build)
    inner = (Product((power(block.column, build.pick((1.0, 1.0, 2.0))),)),)
    if block.argument:
        return form
    other = build.pick(((), (power(build.column(), inner[0].blocks[0].exponent),), build.argument()[0].blocks))
    exponent = block.exponent if not block.fits_exponent else round(block.exponent) or np.sign(block.exponent)
    argument = (*inner, _small(other, inner, build))
    return put(Block(BRACKET, argument, exponent=float(exponent) / inner[0].blocks[0].exponent))


def _trim(form: Form, build: Builder) -> Form:
    return build.pick(list(trimmings(form)) or [form])


def _exchange(form: Form, build: Builder) -> Form:
    """The form with a new term in place of one part, or of all that its peaks stand on."""
    peaks = tuple(filter(_is_peak, form))
    if 0 < len(peaks) < len(form) and build.chance(0.5):
        peaks = _with_profile(peaks, build) if build.chance(0.5) else peaks
        return (*peaks, Product(build.any_block()), *[Product()] * build.chance(0.5))
    return _add_term(_trim(form, build), build)


MUTATIONS: dict[str, tuple[Callable[[Form, Builder], Form], float]] = {  # each with its share of the births
    "added a term": (_add_term, 4),
    "added a variant of a term": (_add_variant, 2),
    "multiplied a term": (_multiply_term, 3),
    "multiplied the whole": (_multiply_all, 1),
    "multiplied a term by powers": (_multiply_by_powers, 0.7),
    "replaced a block": (_replace_block, 3),
    "guessed a block anew": (_guess_again, 1),
    "changed an exponent": (_change_exponent, 1.5),
    "nested a part in a shape": (_nest, 1),
    "widened an input": (_widen, 1),
    "lost a part": (_trim, 1),
    "exchanged a part": (_exchange, 1),
}


ADDITIVE = [
    name
    for name, (mutate, _) in MUTATIONS.items()
    if mutate in (_add_term, _add_variant, _replace_block, _guess_again, _exchange)
]


def is_plain_sum(form: Form) -> bool:
    """Whether each term is a constant, a power of an input, or a shape of one."""
    blocks = [block for term in form for block in term.blocks]
    is_plain = all(is_input(inner) or not inner.blocks for block in blocks for inner in block.argument)
    return is_plain and all(len(term.blocks) <= 1 for term in form)


def cross(mother: Form, father: Form, build: Builder) -> tuple[Form, str]:
    """The mother with a term or a block of the father's, and which it was."""
    blocks = build.pick(father).blocks
    if not blocks or build.chance(0.5):
        return _joined(mother, build, lambda: blocks), "took a term from the other parent"
    return _multiplied(mother, build, (build.pick(blocks),)), "took a factor from the other parent"


def trimmings(form: Form) -> Iterator[Form]:
    """Every form that is one step simpler."""
    if any(block.fits_exponent for block in blocks_in(form)):
        yield snap_exponents(form)
    for terms, rebuild in sums_in(form):
        if len(terms) > 1:
            yield from (rebuild(splice(terms, index)) for index in range(len(terms)))
        for block, put in places_in(terms, rebuild):
            yield put()
            if block.fits_exponent:
                nearest = sorted(SIMPLE_EXPONENTS, key=lambda each: abs(each - block.exponent))[0]
                for simple in sorted({nearest, round(block.exponent)} & set(SIMPLE_EXPONENTS)):
                    yield put(replace(block, exponent=float(simple), fits_exponent=False))
            if block.shape == "wave":
                yield from (put(replace(block, shape=shape, centre=0.0)) for shape in ("sine", "cosine"))
            elif block.argument and block.shape != BRACKET:
                yield put(Block(BRACKET, block.argument))


def snap_exponents(form: Form) -> Form:
    """With every fitted exponent that is nearly a whole or a half fixed at that."""

    def simple(block: Block) -> Block:
        if "^p" not in block.key:
            return block
        block, nearest = replace(block, argument=snap_exponents(block.argument)), round(2 * block.exponent) / 2
        is_near = block.fits_exponent and abs(nearest - block.exponent) < _NEARLY and nearest in (0, *SIMPLE_EXPONENTS)
        return replace(block, exponent=nearest, fits_exponent=False) if is_near else block

    return tuple(Product(tuple(map(simple, term.blocks)), term.coefficient) for term in form)


def _is_peak(term: Product) -> bool:
    return len(term.blocks) == 1 and term.blocks[0].shape in PEAKS


def _with_profile(form: Form, build: Builder) -> Form:
    """With one profile for all its peaks, as in a spectrum. Each keeps its centre and its rate."""
    usable = {*build.kinds, *(block.shape for block in blocks_in(form))}
    shape = build.pick([each for each in PEAKS if each in usable])

    def recast(block: Block) -> Block:
        return replace(block, shape=shape, exponent=SHAPES[shape].exponent, fits_exponent=False)

    return tuple(Product((recast(term.blocks[0]),), term.coefficient) if _is_peak(term) else term for term in form)


def _joined(form: Form, build: Builder, blocks: Callable[[], tuple[Block, ...]]) -> Form:
    terms, put = _any_sum(form, build)
    return put((*terms, _small(blocks(), terms, build) if terms is not form else Product(blocks())))


def _multiplied(form: Form, build: Builder, blocks: tuple[Block, ...]) -> Form:
    terms, put = _any_sum(form, build)
    index = build.pick(range(len(terms)))
    return put(splice(terms, index, Product(terms[index].blocks + blocks, terms[index].coefficient)))


def _small(blocks: tuple[Block, ...], beside: Form, build: Builder) -> Product:
    """A term with guesses at its coefficient that leave the sum much as it is."""
    share = np.abs(build.values(beside)).mean() / np.abs(build.values((Product(blocks),))).mean()
    return Product(blocks, share * build.rng.normal(0, 0.7, GUESSES) ** 3)


def _guessed_anew(block: Block, build: Builder) -> tuple[Block, ...]:
    if not block.argument:
        return (power(build.column(), block.exponent, block.fits_exponent),)
    if block.shape == BRACKET:
        return build.block("shifted power", build.argument())
    return build.block(block.shape, block.argument)


def _as_blocks(form: Form) -> tuple[Block, ...]:
    return form[0].blocks if len(form) == 1 else (Block(BRACKET, form),)


def _any_sum(form: Form, build: Builder) -> tuple[Form, Rebuild]:
    return next(sums_in(form)) if build.chance(0.5) else build.pick(list(sums_in(form)))


def _any_place(form: Form, build: Builder) -> tuple[Block, Callable[..., Form]]:
    places = [place for terms, rebuild in sums_in(form) for place in places_in(terms, rebuild)]
    return build.pick(places) if places else (power(build.column()), lambda *new: (*form, Product(new)))
