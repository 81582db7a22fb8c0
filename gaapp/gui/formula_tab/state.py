"""What the Formula tab holds and shows, with no Qt in it. The functions are slow enough to call on a thread."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gaapp.api.formula import FormulaRun, FoundFormula, judge_guess
from gaapp.api.sheet import Reading, Sheet
from gaapp.formula.expression.numbers import as_float, number_text
from gaapp.formula.expression.trees import Number
from gaapp.formula.measured.effects import Effect, effect_of
from gaapp.formula.pairs import Pairs
from gaapp.formula.snapshot import Candidate, FormulaSnapshot
from gaapp.formula.typed import typed_pairs
from gaapp.gui.formula_tab.curves import Curve, curve_of
from gaapp.gui.formula_tab.typeset import typeset
from gaapp.settings.formula import FormulaSettings

RUNNERS_UP = 4
_MOST_PAIRS_SPELLED = 100


@dataclass(frozen=True)
class Answer:
    """One formula as it is shown. The curves are its own and then the runners-up's."""

    found: FoundFormula
    svg: str
    pairs: Pairs | None = None  # that it was judged on; a formula from a file comes without them
    curves: tuple[Curve, ...] = ()
    effects: dict[int, Effect] = field(default_factory=dict)  # of each input that it uses, if it is for measurements


@dataclass
class FormulaTabState:
    sheet: Sheet = field(default_factory=Sheet)
    reading: Reading | None = None  # None while a large sheet is being read
    example: str | None = None  # the last one opened
    example_sheet: Sheet | None = None
    chosen: Candidate | None = None  # by the user, in place of the leader
    picked: int | None = None  # the id of the one chosen, if it is from the population
    answer: Answer | None = None

    @property
    def pairs(self) -> Pairs | None:
        return self.reading.pairs if self.reading else None

    @property
    def shows_example(self) -> bool:
        return self.sheet is self.example_sheet

    @property
    def answer_holds(self) -> bool:
        """Whether the answer was judged on the pairs as they are now."""
        return self.answer is not None and self.pairs is not None and self.answer.pairs == self.pairs

    @property
    def question(self) -> str:
        """The inputs of the last row whose output is typed as ?."""
        asked = self.sheet.question_rows[-1:]
        return ", ".join(self.sheet.text(row, column) for row in asked for column in range(self.sheet.output))

    def candidate_in(self, snapshot: FormulaSnapshot) -> Candidate:
        is_offered = self.picked is not None or self.chosen in snapshot.leaders + snapshot.by_size
        return self.chosen if self.chosen and is_offered else snapshot.best

    def data_words(self, pairs: Pairs) -> list[str] | None:
        """Words for a command line that give exactly these pairs."""
        if pairs != self.pairs:
            return None
        if self.example and self.shows_example:
            return ["--example", self.example]
        if len(self.sheet) > _MOST_PAIRS_SPELLED or pairs.notes or not self.reading or not self.reading.table:
            return None
        rows = zip(*(cells.exact() for cells in self.reading.table.columns), strict=True)
        words = [f"{','.join(map(str, row[:-1]))}={row[-1]}" for row in rows if None not in row]
        return words if words and typed_pairs(words) == pairs else None

    def cells_at(self, inputs: tuple[Number, ...]) -> dict[str, str]:
        """These inputs as cells, by their columns' names. Text and times are left for the user to type."""
        made = self.pairs and self.pairs.preparation
        columns = [made.schema.columns[source] for source in made.sources] if made else []
        return {one.name: number_text(value) for one, value in zip(columns, inputs, strict=False) if one.is_plain}


class Misses:
    """The cells of the grid, as rows and columns, whose outputs a formula misses."""

    def __init__(self, cells: np.ndarray, missed: tuple[int, ...]) -> None:
        self._cells, self._missed = cells, missed

    def __contains__(self, cell: Any) -> bool:
        place = bisect_left(self._missed, cell, key=self._cell)
        return place < len(self._missed) and self._cell(self._missed[place]) == cell

    def _cell(self, pair: int) -> tuple[int, ...]:
        return tuple(self._cells[pair].tolist())


def answer_for(candidate: Candidate, snapshot: FormulaSnapshot, run: FormulaRun) -> Answer:
    found = run.judged(candidate, snapshot)
    leaders = () if found.is_measured else snapshot.leaders  # they would hide the band
    others = [rival.formula for rival in found.rivals] + [leader.formula for leader in leaders]
    drawn = list(dict.fromkeys([found.formula, *others]))[: 1 + RUNNERS_UP if len(run.pairs.names) == 1 else 1]
    beyond = [as_float(rival.inputs[0]) for rival in found.rivals if not found.is_measured]
    curves = tuple(curve_of(each, run.pairs, beyond) for each in drawn)
    return Answer(found, typeset(found.latex), run.pairs, curves, _effects(found))


def answer_for_guess(pairs: Pairs, settings: FormulaSettings) -> Answer:
    found = judge_guess(settings.guess or "", pairs, settings)
    return Answer(found, typeset(found.latex), pairs, (curve_of(found.formula, pairs),), _effects(found))


def _effects(found: FoundFormula) -> dict[int, Effect]:
    return {place: effect_of(found.fit, place) for place in found.fit.used} if found.fit and found.is_measured else {}
