"""One generation on one island: breed, fit, trim and select."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.formula.expression.forms import Form, Product, constants_in, family_of, key_of, power, tidy
from gaapp.formula.judging.cost import form_bits
from gaapp.formula.search.forms.behaviour import Probes
from gaapp.formula.search.forms.blocks import Builder
from gaapp.formula.search.forms.flat import Flat
from gaapp.formula.search.forms.rows import Rows
from gaapp.formula.search.forms.state import Member
from gaapp.formula.search.forms.variation import (
    ADDITIVE,
    MUTATIONS,
    cross,
    is_plain_sum,
    random_form,
    snap_exponents,
    trimmings,
)

_CROSSOVER = 0.12
_NICHE = 3  # survivors for each count of constants
_ROOM = 4  # how many more constants than the best a survivor may have
_ITERATIONS, _TOLERANCE = 15, 2e-3  # a child is fitted roughly: its own children and the front go on from there
_MOST_TRIMMINGS = 12
_MOST_FITS = 3  # of one form in a generation, each from guesses of its own. A linear one needs only one.


@dataclass
class Breeder:
    """Makes and fits members on one island's rows. `born` has all that it has made."""

    rows: Rows
    probes: Probes
    independent: float
    allowed: Collection[int]
    rng: np.random.Generator
    checkpoint: Checkpoint
    first_id: int
    most_nodes: int
    keeps_to_sums: bool  # of plain shapes, which gain too slowly at first to survive beside forms that bend

    def __post_init__(self) -> None:
        self.born: list[Member] = []
        self.tried = 0
        self.births: Counter[str] = Counter()
        self.gains: Counter[str] = Counter()  # the births that beat their mothers
        self._bits: dict[int, float] = {}
        self._ids = count(self.first_id)
        self._builders: dict[int, Builder] = {}
        self._bars: list[float] = [math.inf]  # the bits to beat, by count of constants. The last holds for any more.
        self._least: dict[str, float] = {}  # the lowest spread that each form has had on these rows
        self._fits: Counter[str] = Counter()
        self._mutations = ADDITIVE if self.keeps_to_sums else list(MUTATIONS)
        self._shares = np.cumsum([MUTATIONS[each][1] for each in self._mutations])
        self._plain = Builder(self.rows, self.rows.targets - np.median(self.rows.targets), self.allowed, self.rng)

    def bits(self, member: Member) -> float:
        return member.score.bits(self.independent)

    def random_founders(self, size: int) -> list[Member]:
        return self.children((random_form(self._plain), "a random form", ()) for _ in range(size))

    def block_founders(self) -> list[Member]:
        """Each building block with and without an offset, the linear fit, Antoine's law and two decays."""
        build, inputs = self._plain, len(self.rows.columns)
        blocks = [build.block(kind, (Product((power(build.column()),)),)) for kind in build.kinds]
        if inputs == 1:
            exponentials = (kind for kind in build.kinds if family_of(kind) == "exponential")
            blocks += [build.block(*each) for each in product(exponentials, build.powers_for_exponentials)]
        forms = [(Product(each), *offset) for each, offset in product(blocks, ((), (Product(),)))]
        forms.append((*(Product((power(column),)) for column in range(inputs)), Product()))
        if inputs == 1 and "exponential" in build.kinds:  # a mimic beats either half of these, so few steps lead there
            for _ in range(_MOST_FITS):
                forms.append((Product(build.block("exponential", build.shifted_reciprocal())),))
                forms.append(tuple(Product(build.block("exponential", (Product((power(0),)),))) for _ in range(2)))
        return self.children((form, "a building block", ()) for form in forms)

    def refitted(self, members: Iterable[Member]) -> list[Member]:
        """The same members, fitted to these rows."""
        fits = ((each, self._fitted(each.form)) for each in members)
        return [replace(new, id=old.id, parents=old.parents, birth=old.birth) for old, new in fits if new]

    def next_generation(self, parents: list[Member], size: int) -> list[Member]:
        parents = self.survivors(parents)
        self._bits |= {each.id: self.bits(each) for each in parents}
        self._least = {key_of(each.form): each.score.spread for each in parents}
        children = self.children(self._offspring(parents) for _ in range(size))
        known = {each.id for each in parents}
        for _ in range(3):  # a step forward often makes older parts needless
            parents = self.survivors(parents + children)
            closest = min(parents, key=lambda each: each.score.spread)
            fresh = [
                each for each in {each.id: each for each in (parents[0], closest)}.values() if each.id not in known
            ]
            known |= {each.id for each in fresh}
            children = self.children(trimmed for each in fresh for trimmed in self._trimmed(each))
        return self.survivors(parents + children)

    def survivors(self, members: list[Member]) -> list[Member]:
        """The best few for each count of constants, best first. Of those that fit alike, only the plainest lives."""
        niches: dict[int, list[Member]] = {}
        kept: list[Member] = []
        seen: set[object] = set()
        for each in sorted(members, key=self.bits):
            marks, niche = {key_of(each.form), round(each.score.spread, 3)}, niches.setdefault(each.score.constants, [])
            has_room = not kept or each.score.constants <= kept[0].score.constants + _ROOM
            if len(niche) < _NICHE and not marks & seen and has_room:
                seen |= marks
                niche.append(each)
                kept.append(each)
        if kept:
            in_room = (niches.get(constants, []) for constants in range(kept[0].score.constants + _ROOM + 1))
            self._bars = [self.bits(niche[-1]) if len(niche) == _NICHE else math.inf for niche in in_room]
            self._bars.append(self.bits(kept[0]))
        return kept

    def children(self, births: Iterable[tuple[Form, str, tuple[int, ...]]]) -> list[Member]:
        """Those that could survive."""
        children = []
        for form, birth, parents in births:
            self.births[birth] += bool(parents)
            self._fits[key := key_of(form := tidy(form))] += 1
            is_spent = self._fits[key] > (_MOST_FITS if constants_in(form) > len(form) else 1)
            if is_spent or (self.keeps_to_sums and not is_plain_sum(form)):
                continue
            if child := self._fitted(form, birth, parents, self._least.get(key, math.inf) - _TOLERANCE):
                self._bits[child.id], self._least[key] = self.bits(child), child.score.spread
                self.gains[birth] += bool(parents) and self._bits[child.id] < self._bits[parents[0]]
                children.append(child)
                simpler = tidy(snap_exponents(child.form)) if key.count("^p") > 1 else form
                if constants_in(simpler) < child.score.constants - 1:
                    children += self.children([(simpler, "took simple exponents", (child.id,))])
        self.born += children
        return children

    def _offspring(self, parents: list[Member]) -> tuple[Form, str, tuple[int, ...]]:
        mother, father = (parents[int(len(parents) * chance**2)] for chance in self.rng.random(2))
        if mother.id not in self._builders:
            misses = self.rows.misses(Flat(mother.form).trace(self.rows.columns)[-1])
            self._builders[mother.id] = Builder(self.rows, np.nan_to_num(misses), self.allowed, self.rng)
        build = self._builders[mother.id]
        if father is not mother and build.chance(_CROSSOVER):
            return (*cross(mother.form, father.form, build), (mother.id, father.id))
        birth = self._mutations[self._shares.searchsorted(self.rng.random() * self._shares[-1])]
        return MUTATIONS[birth][0](mother.form, build), birth, (mother.id,)

    def _trimmed(self, parent: Member) -> Iterator[tuple[Form, str, tuple[int, ...]]]:
        forms = list(trimmings(parent.form))
        return (
            (forms[index], "lost a part", (parent.id,)) for index in self.rng.permutation(len(forms))[:_MOST_TRIMMINGS]
        )

    def _fitted(
        self, form: Form, birth: str = "", parents: tuple[int, ...] = (), most_spread: float = math.inf
    ) -> Member | None:
        self.checkpoint()
        self.tried += 1
        rows, flat, constants = self.rows, Flat(form), constants_in(form)
        if len(flat.codes) > self.most_nodes:
            return None
        squares = flat.fit(rows.columns, rows.targets, rows.weights, _ITERATIONS, _TOLERANCE).error
        score, bar = rows.score(squares, constants, 0.0), self._bars[min(constants, len(self._bars) - 1)]
        if not (score.spread < most_spread and score.bits(self.independent) < bar):
            return None
        form = flat.fitted()
        score = replace(score, other_bits=form_bits(form, len(rows.columns)))
        if not score.bits(self.independent) < bar:
            return None
        score = replace(score, other_bits=score.other_bits + self.probes.behaviour(flat).bits)
        member = Member(next(self._ids), parents, birth, form, score)
        return member if score.other_bits < math.inf else None
