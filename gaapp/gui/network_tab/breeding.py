"""One real birth of the generation on show, in words and gene by gene."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from gaapp.evolution.census import NOBODY, Census, Individual
from gaapp.gui.network_tab.genomes import MOST_GENES, CloseUp, Genomes
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import View
from gaapp.gui.watching.close_up import Portrait
from gaapp.gui.watching.scene import Pictured, Picturer, Scene, SceneView
from gaapp.gui.watching.species import Species
from gaapp.gui.widgets.basics import label
from gaapp.gui.widgets.layout import column
from gaapp.network.model import Network
from gaapp.network.snapshot import Birth, Inheritance
from gaapp.phrases import counted

_NO_BREEDING = "Nothing is born in backprop: it trains a single network. Choose another method."


def story(birth: Birth, generation: int, is_one_member: bool = False) -> str:
    first, second, child = (f"{fitness:,.4g}" for fitness in birth.fitness)
    sizes = birth.shape.neuron_sizes
    taken = birth.sources != Inheritance.FIRST
    crossed = np.count_nonzero(np.add.reduceat(taken & (birth.genes[0] != birth.genes[1]), sizes.cumsum() - sizes))
    mutated = int(np.count_nonzero(birth.mutations))
    own, theirs = birth.fitness[2], birth.fitness[:2]
    outcome = ": fitter than both" if own > theirs.max() else ": less fit than both" if own < theirs.min() else ""
    parents = f"parents of fitness {first} and {second}"
    sentences = [f"In generation {generation:,}, {parents} had a child of fitness {child}{outcome}."]
    if crossed:
        cuts = ", at the bars" if len(birth.cuts) else ""
        sentences.append(
            f"{birth.crossover.capitalize()} crossover changed {crossed:,} of its {len(sizes):,} neurons{cuts}."
        )
    elif taken.any():
        sentences.append("The parents were alike where they crossed, so it began as a copy of parent A.")
    else:
        sentences.append("No neuron crossed, so it began as a copy of parent A.")
    sentences.append(f"Mutation changed {counted(mutated, 'gene')}, in red." if mutated else "It was not mutated.")
    if is_one_member:
        sentences.append("An organism is a committee of small networks, and this is the first of them.")
    if birth.shape.gene_count > MOST_GENES:
        sentences.append(f"The first {MOST_GENES:,} genes are shown.")
    return " ".join(sentences)


class BirthPortraits(SceneView):
    """What the two parents and their child answer."""

    def __init__(self) -> None:
        super().__init__("The parents and their child will appear here.")
        self.portraits = [Portrait(title) for title in ("Parent A", "Parent B", "Child")]
        column(*self.portraits, spacing=0, on=self.contents)

    def subject(self, census: Census) -> object:
        return self.scene.snapshot.birth

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> object:
        if not (birth := scene.snapshot.birth):
            return None
        generation, networks = scene.snapshot.generation, [Network(birth.shape, each) for each in birth.weights]
        numbered = enumerate(networks, NOBODY + len(networks) * generation)  # a look is remembered by its id
        pictures = [picture(Individual(id, (), generation, network, network.size, 0.0)) for id, network in numbered]
        return pictures, birth.fitness

    def present(self, species: Species, result: tuple[list[Pictured], np.ndarray]) -> None:
        for portrait, pictured, fitness in zip(self.portraits, *result, strict=True):
            portrait.show_individual(species, pictured, figures=f"fitness {fitness:,.4g}")


class Breeding(View):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "Press Step to see two parents and their child, one generation at a time.")
        self.story = label(wrap=True)
        self.story.setContentsMargins(8, 8, 8, 0)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.story.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 10)  # so that the genes below keep still
        self.genomes, self.close_up = Genomes(), CloseUp()
        self._scrolling = QScrollArea(widgetResizable=True)
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scrolling.setWidget(self.genomes)
        self.genomes.setAutoFillBackground(False)
        self.genomes.gene_chosen.connect(self._show_gene)
        column(self.story, self._scrolling, self.close_up, stretch=(0, 1), spacing=2, on=self.contents)

    def draw(self) -> None:
        run, snapshot = self.state.run, self.state.snapshot
        if not (run and snapshot):
            return
        if snapshot.birth is None:
            none = f"Generation {snapshot.generation:,} had no births. Press Step, or move the history slider."
            self.show_hint(_NO_BREEDING if run.settings.method == "backprop" else none)
            return
        self.show_contents()
        if snapshot.birth is not self.genomes.birth:
            is_one_member = snapshot.birth.shape.layers != snapshot.fittest.shape.layers
            self.story.setText(story(snapshot.birth, snapshot.generation, is_one_member))
            self.genomes.show_birth(snapshot.birth)
            self._show_gene()

    def _show_gene(self) -> None:
        assert self.genomes.birth
        self.close_up.show_gene(self.genomes.birth, self.genomes.gene)
        self.genomes.setAccessibleDescription(self.close_up.accessibleDescription())
        if not self.state.running:
            if layout := self.contents.layout():
                layout.activate()  # on first sight the genes have no width yet
            self.genomes.resize(self._scrolling.viewport().width(), self.genomes.minimumHeight())
            middle = self.genomes.area_of(self.genomes.gene).center().toPoint()
            self._scrolling.ensureVisible(middle.x(), middle.y(), 0, 55)
