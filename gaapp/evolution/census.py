"""Who is alive in a generation, and whom they descend from. Taking a census never changes a search."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from gaapp.caching import cached_property

Genome = TypeVar("Genome")
BirthCount = tuple[str, int, int]  # a kind of mutation, its births, and how many of them beat their first parent

NOBODY = -(2**62)  # in place of a parent
SAMPLE = 60
_FEWEST = 6  # in a sample or a line of descent, however large the genomes are
_SAMPLE_SIZE = 100_000  # the sizes in a sample, added up
_MOST_LINKS, _LINKS_SIZE = 200, 1_000_000  # of the ancestors at which no line forks
_MOST_BROODS, _BROODS_BYTES = 128, 32 << 20  # before those who left no descendants are cleared out
_MOST_SAVED = 256  # of the living; the lines of the others begin anew in a reopened project


@dataclass(frozen=True, eq=False)
class Individual(Generic[Genome]):
    """A network or a formula, and how it was born: as a copy of its first parent, crossed with any second."""

    id: int
    parents: tuple[int, ...]
    generation: int  # of its birth
    genome: Genome
    size: int
    error: float
    mutation: str = ""  # its kind, such as "add a neuron"
    change: str = ""  # the whole birth in words, such as "added a bump neuron", or where a founder came from
    island: int = 0


class Brood(NamedTuple):
    """Newborns whose records are made only if they are asked for, since most leave no trace."""

    ids: Container[int]
    record: Callable[[int], Individual[Any]]  # from an id. It must hold on to no census, and to nothing that changes.
    nbytes: int = 0  # that `record` holds on to

    @classmethod
    def of(cls, born: Iterable[Individual[Any]]) -> "Brood":
        by_id = {each.id: each for each in born}
        return cls(by_id, by_id.__getitem__, 32 * sum(each.size for each in by_id.values()))


class BroodTable:
    """A brood in arrays, for methods so fast that even the records of the ancestors would slow them.

    `ids` rise, and lie above those of earlier broods. `make` takes an id, its parents and its row of each column.
    """

    def __init__(
        self, ids: np.ndarray, parents: np.ndarray, make: Callable[..., Individual[Any]], *columns: np.ndarray
    ) -> None:
        self._ids, self._parents, self._make, self._columns = ids, parents, make, columns
        self.span = range(ids[0], ids[-1] + 1) if len(ids) else range(0)
        self.nbytes = sum(column.nbytes for column in columns)

    @property
    def ids(self) -> Container[int]:
        return self

    def __contains__(self, id: object) -> bool:
        return id in self.span and bool(self._ids[self._ids.searchsorted(cast(int, id))] == id)

    def record(self, id: int) -> Individual[Any]:
        row = self._ids.searchsorted(id)
        parents = tuple(dict.fromkeys(each for each in self._parents[:, row].tolist() if each != NOBODY))
        return self._make(id, parents, *(column[row] for column in self._columns))

    def narrowed(self, lines: np.ndarray, mates: np.ndarray) -> tuple["BroodTable", np.ndarray, np.ndarray]:
        """With only these in it, and those who are still to be found in earlier broods."""
        first = self.span.start
        followed = self._rows_of(lines[lines >= first])
        rows = np.union1d(followed, self._rows_of(mates[mates >= first]))
        columns = (column.take(rows, axis=0) for column in self._columns)
        return (
            BroodTable(self._ids[rows], self._parents[:, rows], self._make, *columns),
            np.union1d(lines[lines < first], self._parents[0, followed]),
            np.append(mates[mates < first], self._parents[1:, followed]),
        )

    def _rows_of(self, ids: np.ndarray) -> np.ndarray:
        return self._ids.searchsorted(ids).clip(max=len(self._ids) - 1)


@dataclass(eq=False)
class Census(Generic[Genome]):
    """A population and its family tree, in bounded memory. It never changes: `after` gives the next one."""

    generation: int = 0  # of evolution alone
    population: int = 0
    living: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # their ids, fittest first
    winner: int | None = None  # the one, alive or not, that gave the run's answer
    records: tuple[Individual[Genome], ...] = ()
    gaps: dict[int, int] = field(default_factory=dict)  # the nearest recorded ancestor, where a line was thinned
    payoffs: dict[str, tuple[int, ...]] = field(default_factory=dict)  # each kind's `BirthCount`s, added up
    broods: tuple[Brood | BroodTable, ...] = field(default=(), init=False, repr=False)  # newest first

    def after(
        self,
        living: Sequence[int] | np.ndarray,
        born: Brood | BroodTable | list[BroodTable],
        winner: int | None,
        outcomes: Iterable[BirthCount] = (),
        spared: Iterable[int] = (),
    ) -> "Census[Genome]":
        """The next generation's. A list of broods has the oldest first.

        `spared` are those outside the population that may yet breed or win.
        """
        payoffs = dict(self.payoffs)
        for kind, births, better in outcomes:
            if births:
                before = payoffs.get(kind, (0, 0))
                payoffs[kind] = before[0] + births, before[1] + better
        ids = np.asarray(living, np.int64)
        census = Census(self.generation + 1, len(ids), ids, winner, self.records, self.gaps, payoffs)
        newest = [table for table in born[::-1] if table.span] if isinstance(born, list) else [born]
        census.broods = broods = (*newest, *self.broods)
        room = max(_BROODS_BYTES, 6 * sum(each.nbytes for each in newest))
        if len(broods) < _MOST_BROODS and sum([each.nbytes for each in broods]) < room:
            return census
        return census._cleared([*spared, *([] if winner is None else [winner])], room * 2 // 3)

    def won_by(self, winner: int | None) -> "Census[Genome]":
        return self._changed(winner=winner)

    def dated(self, generation: int) -> "Census[Genome]":
        """The same, after generations that the run has spent on another population."""
        return self._changed(generation=generation)

    def _changed(self, **changes: Any) -> "Census[Genome]":
        census = replace(self, **changes)
        census.broods = self.broods
        return census

    def find(self, id: int | None) -> Individual[Genome] | None:
        """Anyone alive, their ancestors through first parents, and the mates of those."""
        if id is None:
            return None
        broods = self.broods
        if broods and isinstance(broods[0], BroodTable):  # their ids fall, so only one can hold it
            place = bisect_left(broods, -id, key=lambda table: -cast(BroodTable, table).span.start)
            broods = broods[place : place + 1]
        for brood in broods:
            if id in brood.ids:
                return brood.record(id)
        return self._by_id.get(id)

    @cached_property
    def individuals(self) -> tuple[Individual[Genome], ...]:
        """The living, fittest first. Of many, the fittest, the winner, and those whose ids draw the lowest lots."""
        drawn: dict[int, Individual[Genome]] = {}
        size = 0
        for place in by_lot(self.living, self.winner):
            if len(drawn) == SAMPLE or (size > _SAMPLE_SIZE and len(drawn) >= _FEWEST):
                break
            if one := self.find(int(self.living[place])):
                drawn[place], size = one, size + one.size
        return tuple(drawn[place] for place in sorted(drawn))

    @cached_property
    def family(self) -> tuple[Individual[Genome], ...]:
        """A child and its parents. Of the sample's youngest it is one that beat its parents, if any did."""
        youngest = sorted((one for one in self.individuals if one.parents), key=lambda one: -one.generation)
        families = [(one, *filter(None, map(self.find, one.parents))) for one in youngest[: 2 * _FEWEST]]

        def interest(family: tuple[Individual[Genome], ...]) -> tuple[float, ...]:
            child, *parents = family
            is_better = all(beats(child, parent) for parent in parents)
            return child.generation, is_better, len(parents), gain(parents[0], child)

        return max((each for each in families if len(each) == 1 + len(each[0].parents)), key=interest, default=())

    def ancestry(self, id: int | None) -> tuple[Individual[Genome], ...]:
        """The line of first parents from a founder to that one. A long line keeps the steps that changed most."""
        line = []
        while one := self.find(id):
            line.append(one)
            id = self._forebear(one)
        return tuple(line[::-1])

    def sample_alone(self) -> "Census[Genome]":
        """What a history keeps of an earlier generation."""
        records = {each.id: each for each in (*self.individuals, *self.family, self.find(self.winner)) if each}
        return replace(
            self, living=np.array([each.id for each in self.individuals]), records=(*records.values(),), gaps={}
        )

    def to_save(self) -> "Census[Genome]":
        shown = (each.id for each in self.individuals)
        return self._with_lines_of([self.winner, *self.living[:_MOST_SAVED].tolist(), *shown])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.to_save())

    @cached_property
    def _by_id(self) -> dict[int, Individual[Genome]]:
        return {each.id: each for each in self.records}

    def _forebear(self, one: Individual[Genome]) -> int | None:
        return self.gaps.get(one.id, one.parents[0]) if one.parents else None

    def _cleared(self, spared: list[int], room: int) -> "Census[Genome]":
        """Without those who left no descendants. Few lines reach past the newer tables, so few records are made."""
        lines, mates = np.append(self.living, np.array(spared, np.int64)), np.empty(0, np.int64)
        tables = []
        for brood in self.broods[: _MOST_BROODS // 2]:
            if room < 0 or not isinstance(brood, BroodTable):
                break
            table, lines, mates = brood.narrowed(lines, mates)
            tables += [table] if table.span else []
            room -= table.nbytes
        census = self._with_lines_of(lines.tolist(), set(mates.tolist()))
        census.broods = tuple(tables)
        return census

    def _with_lines_of(self, ids: Iterable[int | None], mates: Iterable[int] = ()) -> "Census[Genome]":
        """With the records of these, of their thinned lines, of the parents of all those, and of `mates`."""
        ends = dict.fromkeys(ids)
        found: dict[int | None, Individual[Genome]] = {}
        for id in ends:
            while id not in found and (one := self.find(id)):
                found[id], id = one, self._forebear(one)
        forebears = {id: found[up] for id, one in found.items() if (up := self._forebear(one)) in found}
        heirs = Counter(each.id for each in forebears.values())
        links = [found[id] for id in forebears if id not in ends and heirs[found[id].id] == 1]
        links.sort(key=lambda one: -gain(forebears[one.id], one))
        fitting = sum(size <= _LINKS_SIZE for size in accumulate(each.size for each in links[:_MOST_LINKS]))
        dropped = {each.id for each in links[max(fitting, _FEWEST) :]}

        kept, gaps = {one.id: one for one in found.values() if one.id not in dropped}, {}
        for one in list(kept.values()):
            above = forebears.get(one.id)
            while above and above.id in dropped:
                above = forebears[above.id]
            if above and above.id != one.parents[0]:
                gaps[one.id] = above.id
            kept |= {id: parent for id in one.parents if (parent := found.get(id) or self.find(id))}
        kept |= {id: mate for id in mates if (mate := self.find(id))}
        return replace(self, records=tuple(kept[id] for id in sorted(kept)), gaps=gaps)


class Counted(Generic[Genome]):
    """What a snapshot tells from its census. It has none if nothing evolves, nor have most in a run's history."""

    census: Census[Genome] | None
    generation: int
    shortcuts = 0  # steps in which nothing was bred

    @property
    def generations_bred(self) -> int:
        return self.generation - self.shortcuts

    @property
    def individuals(self) -> tuple[Individual[Genome], ...]:
        """The population, fittest first, or a fair sample of a large one."""
        return self.census.individuals if self.census else ()

    @property
    def ancestry(self) -> tuple[Individual[Genome], ...]:
        """The winner's line, from a founder on. It is empty if evolution did not find the answer."""
        return self.census.ancestry(self.census.winner) if self.census else ()


def by_lot(ids: np.ndarray, winner: int | None) -> np.ndarray:
    """The places in the order of a fair draw, after the first's and the winner's. An id keeps its lot for life."""
    lots = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    lots[:1] = lots[ids == winner] = 0
    return lots.argsort(kind="stable")


def gain(parent: Individual[Any], child: Individual[Any]) -> float:
    """The share by which the error fell, or else that by which the size did."""
    if not math.isfinite(parent.error):
        return float(math.isfinite(child.error))
    closer = 1 - child.error / parent.error if parent.error > child.error else 0.0
    return max(closer, 1 - child.size / max(parent.size, 1))


def milestones(line: Sequence[Individual[Genome]], most: int) -> list[Individual[Genome]]:
    """The ends of a line, and between them the steps that changed something: of many, the best to break new ground."""
    kept = [*line[:1], *(one for above, one in pairwise(line) if not _is_copy(above, one))]
    if len(kept) > most:
        firsts = enumerate(kept)
        kept = [
            one for at, one in firsts if not any(old.error <= one.error and old.size <= one.size for old in kept[:at])
        ]
    kept += [last for last in line[-1:] if last is not kept[-1]]
    while len(kept) > most:
        del kept[min(range(1, len(kept) - 1), key=lambda place: gain(kept[place - 1], kept[place]))]
    return kept


def beats(one: Individual[Any], other: Individual[Any]) -> bool:
    """Whether its error is lower, or the same with a smaller size."""
    return one.size < other.size if _has_same_error(one, other) else one.error < other.error


def front_of(individuals: Iterable[Individual[Genome]]) -> list[Individual[Genome]]:
    """Those with less error than any that is no larger, smallest first."""
    front: list[Individual[Genome]] = []
    for one in sorted(individuals, key=lambda one: (one.size, one.error)):
        if one.error < (front[-1].error if front else math.inf):
            front.append(one)
    return front


def _is_copy(parent: Individual[Any], child: Individual[Any]) -> bool:
    return parent.size == child.size and _has_same_error(parent, child)


def _has_same_error(one: Individual[Any], other: Individual[Any]) -> bool:
    return math.isclose(one.error, other.error, rel_tol=1e-3)


def outcomes_of(kinds: Sequence[str], drawn: np.ndarray, is_better: np.ndarray) -> Iterable[BirthCount]:
    """From each child's index into `kinds`, and whether it beat its first parent."""
    counts = np.bincount(2 * drawn + is_better, minlength=2 * len(kinds)).tolist()
    return [(kind, counts[2 * i] + counts[2 * i + 1], counts[2 * i + 1]) for i, kind in enumerate(kinds)]
