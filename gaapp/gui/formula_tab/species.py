"""A run's formulas, as the views of evolution draw and describe them."""

from collections.abc import Sequence

import numpy as np

from gaapp.api.formula import FormulaRun
from gaapp.evolution.census import NOBODY, Individual
from gaapp.formula.expression.kinship import Place, difference, places, shared_nodes
from gaapp.formula.expression.trees import Formula
from gaapp.formula.measured.effects import logarithmic_steps, place_of_zero, spans_decades
from gaapp.formula.snapshot import FormulaSnapshot
from gaapp.gui.formula_tab.brief import brief_formula_text
from gaapp.gui.formula_tab.curves import values_of
from gaapp.gui.formula_tab.tree_view import TreeView
from gaapp.gui.theme import Hue
from gaapp.gui.watching.portraits import Curves, Portraits
from gaapp.gui.watching.species import FIRST, LOST, MUTATED, SECOND, Species
from gaapp.gui.widgets.series import logarithms

_POINTS = 80


class Formulas(Species):
    noun, size_name, tile_shape = "formula", "size", (6.2, 1.9)
    selected_for = "a balance of small error, small size and round constants"
    error_name = "mean error"
    _why = "the best balance of a small error and a small size"

    def __init__(self, run: FormulaRun) -> None:
        super().__init__()
        self._run, self._pairs, self._settings = run, run.complete_pairs, run.settings
        self._has_log_heights = False
        self.best_means = "gave the answer" * run.pairs.is_whole  # among real formulas it is simply the first
        if run.settings.method == "classic":
            self.selected_for = "hitting the most pairs, and then for coming close"
            self._why = "the most hits, and then the least error and size"
        elif run.settings.method == "fit":
            self.selected_for, self._why = "constants that come close to the pairs", "the closest fit"
        self.pictures = "its curve over the pairs" if len(run.pairs.names) == 1 else "its values against the given ones"

    def make_portraits(self) -> Portraits:
        pairs = self._pairs
        order = pairs.inputs[:, 0].argsort(kind="stable")
        some = pairs[order[np.linspace(0, len(order) - 1, min(len(order), _POINTS)).round().astype(int)]]
        inputs, across = some.exact_inputs, some.inputs[:, 0]
        if len(pairs.names) > 1:
            self._inputs = inputs
            return Curves(some.outputs, some.outputs, some.outputs, scattered=True)
        given = pairs.inputs[:, 0]
        is_logarithmic = not pairs.is_whole and spans_decades(given, is_input=True)
        if pairs.whole_inputs is None:
            steps = np.linspace(across[0], across[-1], _POINTS // 2)
            across = np.union1d(across, logarithmic_steps(given, len(steps)) if is_logarithmic else steps)
            inputs = across[:, None]
        if is_logarithmic:
            given, across = (logarithms(each, place_of_zero(given)) for each in (given, across))
        self._inputs, self._has_log_heights = inputs, not pairs.is_whole and spans_decades(pairs.outputs)
        return Curves(given, self._heights(pairs.outputs), across)

    def look_of(self, genome: Formula) -> np.ndarray:
        return self._heights(values_of(genome, self._inputs))

    def name(self, one: Individual) -> str:
        return brief_formula_text(one.genome)

    def caption(self, one: Individual) -> str:
        return brief_formula_text(one.genome)

    def sized(self, size: str) -> str:
        return f"size {size}"

    def story(self, one: Individual, parent: Individual | None) -> str:
        if one.change or not parent:
            return one.change or "changed"
        formula: Formula = one.genome
        old, new = difference(parent.genome.tree, formula.tree)
        was, now = (brief_formula_text(formula.with_tree(each)) for each in (old, new))
        crossed = "was crossed, and " * (len(one.parents) > 1)
        if old == new:
            return f"{crossed}came out the same"
        if old in new.postfix():
            return f"{crossed}grew {was} into {now}"
        return crossed + (f"cut {was} down to {now}" if new in old.postfix() else f"changed {was} to {now}")

    def tidied(self, winner: Individual, snapshot: FormulaSnapshot) -> Individual | None:
        best = self._run.judged(snapshot.best, snapshot)
        if brief_formula_text(best.formula) == brief_formula_text(winner.genome):
            return None
        figures = best.formula, best.size, best.error
        return Individual(NOBODY, (winner.id,), winner.generation, *figures, change="was tidied into the answer")

    def show_in(self, figure: TreeView, one: Individual) -> None:
        figure.show_formula(one.genome)

    def show_family(self, figures: Sequence[TreeView], family: Sequence[Individual]) -> None:
        child = family[0].genome
        own: dict[Place, Hue] = {}
        for figure, parent, colour in zip(figures[1:], family[1:], (FIRST, SECOND), strict=False):
            paired = shared_nodes(child.tree, parent.genome.tree, places(child.tree).keys() - own.keys())
            own |= dict.fromkeys(paired, colour)
            tints = dict.fromkeys(places(parent.genome.tree), LOST) | dict.fromkeys(paired.values(), colour)
            figure.show_formula(parent.genome, tints)
        figures[0].show_formula(child, dict.fromkeys(places(child.tree), MUTATED) | own)

    def why_it_won(self, snapshot: FormulaSnapshot) -> str:
        is_only_rounding = snapshot.best.hits == len(self._pairs) and snapshot.best.error > 0
        return self._why + " (what error it has left is rounding)" * is_only_rounding

    def without_evolution(self, is_over: bool) -> str:
        if self._settings.method != "guided":
            return "This run was saved without its population. Continue it, or start again."
        if not is_over:
            return "The shortcuts of algebra go first. The population appears here if evolution is needed."
        if not self._run.progress.ended_by_itself:
            return "Nothing has evolved yet: the run was cut short during the shortcuts of algebra."
        return "Nothing has evolved: algebra did the work. Turn the shortcuts off to watch evolution do it."

    def _heights(self, values: np.ndarray) -> np.ndarray:
        return np.log10(np.maximum(values, 0)) if self._has_log_heights else values
