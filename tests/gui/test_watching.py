"""The views of evolution draw the run's real individuals, and looking changes nothing."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest

import gaapp
from gaapp.evolution.census import Individual
from gaapp.formula.expression.evaluation import predictions
from gaapp.formula.expression.kinship import places
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.gui.formula_tab import species as formula_species
from gaapp.gui.formula_tab.brief import brief_formula_text
from gaapp.gui.formula_tab.species import Formulas
from gaapp.gui.formula_tab.tree_view import TreeView
from gaapp.gui.network_tab.state import KEPT, PICKED
from gaapp.gui.watching.family import outcome
from gaapp.gui.watching.portraits import Maps
from gaapp.gui.watching.species import FIRST, MUTATED, blank_image


@pytest.fixture
def run_on(window, user):
    def run_on(kind, example, **settings):
        tab = window.show_tab(kind)
        tab.open_example(example)
        user.wait_for(tab)
        tab.form.change(**settings)
        tab.controls.pace.setCurrentText("Full speed")
        tab.start()
        user.wait_for(tab)
        return tab, tab.results.evolution

    return run_on


def visit(tab, user, page):
    tab.results.bring_forward(page)
    user.wait_for(tab)
    tab.grab()


def click(wall, tile):
    QTest.mouseClick(wall, Qt.MouseButton.LeftButton, pos=tile.area.center().toPoint())


def test_the_wall_shows_the_living_in_order_and_a_click_puts_one_on_show(run_on, user):
    tab, views = run_on("network", "rings", generations=5)
    wall, last = views.population.wall, tab.snapshot
    shown = [tile.one.id for tile in wall.tiles]
    assert wall.isVisible() and len(shown) >= 12
    assert shown == [id for id in last.census.living if id in shown]
    assert not any(one.area.intersects(other.area) for one, other in pairwise(wall.tiles))

    worst = wall.tiles[-1]
    click(wall, worst)
    user.wait_for(tab)
    assert (tab.state.choice, tab.state.picked_id) == (PICKED, worst.one.id)
    np.testing.assert_array_equal(tab.results.diagram.diagram.network.senders, worst.one.genome.senders)
    click(wall, wall.tiles[0])
    assert tab.state.choice == KEPT

    tab.controls.history.setValue(1)
    user.wait_for(tab)
    assert {tile.one.generation for tile in wall.tiles} <= {1, 2}
    unwatched = gaapp.api.network.NetworkRun(tab.runner.run.dataset, tab.runner.run.settings).finish()
    np.testing.assert_array_equal(
        unwatched.result().model.network.weights, tab.runner.run.result().model.network.weights
    )


def test_the_framed_networks_are_the_next_generations_parents(run_on, user):
    tab, views = run_on("network", "selection", population=16, generations=3)
    framed = {tile.one.id for tile in views.population.wall.tiles if tile.marks.frame}
    alive, winner = tab.snapshot.census.living.tolist(), tab.snapshot.census.winner
    tab.step()
    user.wait_for(tab)
    parents = {id for one in tab.snapshot.individuals if one.id not in alive for id in one.parents}
    assert parents | {winner} == framed and len(parents) == 4


def test_a_winner_that_has_died_stays_on_the_wall(run_on):
    tab, views = run_on("network", "selection", selection=False, population=12, generations=30)
    census, wall = tab.snapshot.census, views.population.wall
    assert census.winner not in census.living
    assert [tile.one.id for tile in wall.tiles] == [census.winner, *census.living]
    assert wall.tiles[0].marks.badge[0] == "best †" and "·  12 networks" in wall.accessibleDescription()


def test_a_portrait_is_the_networks_own_decision_map(run_on):
    tab, views = run_on("network", "rings", generations=8)
    look, classes = views.population.wall.tiles[0].look, tab.state.dataset.classes
    middle = len(look) // 2
    assert [classes[int(look[cell])] for cell in ((middle, middle), (middle, 3))] == ["inner", "outer"]


@pytest.mark.parametrize("codes", [np.tile([0, 1], 150), np.repeat([0, 1], 150)], ids=["alternating", "sorted"])
def test_a_portrait_has_the_dots_of_each_class_in_any_order_of_rows(window, codes):
    points = np.column_stack([0.25 + codes / 2, codes.argsort(kind="stable").argsort() % 150 / 150])
    image = blank_image(100, 100, 1)
    with QPainter(image) as painter:
        Maps(points, [0, 1], codes).paint_dots(painter, QRectF(0, 0, 100, 100))
    assert all(image.pixelColor(across, up).alpha() for across in (25, 75) for up in range(5, 95))


@pytest.mark.parametrize(("share", "rows"), [(0.25, "validation"), (0, "training")])
def test_the_ancestry_names_the_score_that_chose_the_winner(run_on, user, share, rows):
    tab, views = run_on("network", "xor", method="evolve", generations=3, validation_share=share)
    visit(tab, user, "Ancestry")
    assert views.ancestry.verdict.text().startswith(f"It won with the best {rows} score")


def test_the_film_plays_from_a_founder_to_the_winner(run_on, user):
    tab, views = run_on("network", "rings", generations=4)
    visit(tab, user, "Ancestry")
    ancestry, steps = views.ancestry, views.ancestry.line.steps
    assert [step.one.id for step in steps] == [one.id for one in tab.snapshot.ancestry]
    assert steps[0].story.startswith("began as") and any("neuron" in step.story for step in steps)
    user.click(ancestry.play)
    assert ancestry.figure.network is steps[0].one.genome
    ancestry.film.setInterval(1)
    user.wait_until(lambda: not ancestry.film.isActive())
    np.testing.assert_array_equal(ancestry.figure.network.weights, tab.snapshot.kept.network.weights)


def test_formulas_are_drawn_with_their_own_values_births_and_payoffs(run_on, user):
    tab, views = run_on("formula", "fibonacci", method="classic", population=200, generations=6)
    wall, pairs = views.population.wall, tab.state.pairs
    for tile in wall.tiles:
        values = np.array(predictions(tile.one.genome, pairs.exact_inputs), float)
        np.testing.assert_array_equal(tile.look[~np.isnan(values)], values[~np.isnan(values)])
    other = next(tile for tile in wall.tiles[::-1] if np.isfinite(tile.one.error))
    click(wall, other)
    user.wait_for(tab)
    assert tab.state.answer.found.error == pytest.approx(other.one.error)

    visit(tab, user, "Breeding")
    child, parent = tab.snapshot.census.family
    colours = set(views.family.figures[0].tints.values())
    assert child.parents == (parent.id,) and colours <= {FIRST, MUTATED}
    visit(tab, user, "Progress")
    assert sum(births for _, births, _ in views.diversity.payoffs.rows) == 5 * 200
    assert list(views.diversity.unlike.x) == [1, 2, 3, 4, 5, 6] and views.diversity.unlike.y.min() > 0
    front = views.fronts[0].members
    assert not any(
        one.size <= best.size and one.error < best.error
        for one in tab.snapshot.individuals
        for best in front
        if best.id != tab.snapshot.census.winner
    )


def test_the_front_has_a_dot_for_everyone(run_on, user):
    tab, views = run_on("formula", "fibonacci", method="classic", population=300, generations=3)
    visit(tab, user, "Progress")
    census, dots = tab.snapshot.census, next(s for s in views.fronts[0].plot.series if s.key.name == "the others")
    assert sorted(zip(dots.x, dots.y, strict=True)) == sorted(
        (one.size, one.error) for one in map(census.find, census.living)
    )
    assert len(dots.x) == 300


def test_a_formulas_ancestry_ends_with_the_answer_as_it_is_shown(run_on, user):
    tab, views = run_on("formula", "peak", seconds=600)
    visit(tab, user, "Ancestry")
    *_, bred, last = views.ancestry.line.steps
    assert bred.one.id == tab.snapshot.census.winner and last.story == "was tidied into the answer"
    assert views.ancestry.figure.formula == tab.state.answer.found.formula != bred.one.genome


@pytest.mark.parametrize(
    ("child", "parents", "words"),
    [
        ((0.1, 5), [(0.2, 5)], "It improves on its parent."),
        ((0.2, 4), [(0.2, 5)], "It improves on its parent."),
        ((0.1, 9), [(0.2, 5), (0.3, 6)], "It fits better than both parents, but is larger."),
        ((0.4, 3), [(0.2, 5)], "It fits worse than its parent, but is smaller."),
        ((0.4, 5), [(0.2, 5), (0.3, 6)], "It fits worse than both parents."),
        ((0.25, 5), [(0.2, 5), (0.3, 6)], "It lies between its parents."),
        ((0.2, 7), [(0.2, 5)], "It is no better than its parent."),
    ],
)
def test_breeding_says_how_the_child_did(child, parents, words):
    child, *parents = (Individual(0, (), 1, None, size, error) for error, size in (child, *parents))
    assert outcome(child, parents) == words


def test_a_large_tree_folds_what_was_inherited_and_keeps_the_change_in_sight(user):
    formula = parse("sin(exp(cos(sqrt(abs(sin(x + 1.5) * 2.5) + 3.5) * 4.5) + 5.5) * 6.5) + x / 7.5", Arithmetic.REAL)
    view = user.show(TreeView())
    view.show_formula(formula, dict.fromkeys(places(formula.tree), FIRST) | {(1, 1): MUTATED})
    assert len(view.bubbles) == len(formula.codes)
    view.resize(420, 150)
    assert len(view.bubbles) < 0.7 * len(formula.codes) and view.scale >= 0.7
    assert [bubble.text for bubble in view.bubbles if view.tints[bubble.place] == MUTATED] == ["7.5"]


def test_shortcuts_are_not_counted_as_generations(run_on, window):
    tab, _ = run_on("formula", "add-ten")
    steps = tab.runner.progress.generation
    assert window.status.words.text().startswith(f"Stopped after {steps} shortcut")
    assert tab.controls.shown.text() == f"shortcut {steps}" and not tab.results.errors.best.x.any()


@pytest.mark.parametrize(
    ("kind", "example", "settings", "words"),
    [
        ("formula", "add-ten", {"shortcuts": True}, "Nothing has evolved"),
        ("network", "xor", {"method": "backprop", "generations": 2}, "Nothing evolves"),
    ],
)
def test_what_is_not_evolution_is_not_shown_as_it(run_on, kind, example, settings, words):
    _, views = run_on(kind, example, **settings)
    assert not views.population.wall.isVisible() and views.population.hint.text().startswith(words)


def test_a_look_is_the_same_while_another_thread_makes_the_portraits(run_on, monkeypatch):
    tab, _ = run_on("formula", "peak", generations=1)
    species, formula = Formulas(tab.runner.run), parse("x", Arithmetic.REAL)
    species.make_portraits()
    usual, meanwhile = species.look_of(formula), []
    monkeypatch.setattr(formula_species, "spans_decades", lambda *_, **__: meanwhile.append(species.look_of(formula)))
    species.make_portraits()
    assert meanwhile and all(np.array_equal(look, usual) for look in meanwhile)


def test_a_birth_is_pictured_with_its_own_networks_and_fitness(run_on, user):
    tab, _ = run_on("network", "selection", metric="accuracy", generations=4)
    visit(tab, user, "Breeding")
    view = tab.results.birth
    for portrait, fitness in zip(view.portraits, tab.snapshot.birth.fitness, strict=True):
        assert portrait.accessibleDescription().endswith(f", fitness {fitness:.4g}") and fitness <= 1
    tab.controls.history.setValue(0)
    user.wait_for(tab)
    assert tab.snapshot.birth is None and not view.contents.isVisible()


def test_a_step_of_a_paused_run_is_work_until_it_is_drawn(window, user):
    tab = window.show_tab("network")
    tab.open_example("selection")
    for generation in (1, 2, 3):
        tab.step()
        assert tab.runner.is_working
        user.wait_for(tab)
        assert tab.snapshot.generation == generation
    assert tab.results.headline.message.kind != "success"
    tab.controls.pace.setCurrentText("Full speed")
    tab.runner.carry_on()
    user.wait_for(tab)
    assert tab.results.headline.message.kind == "success"


@pytest.mark.parametrize(
    ("text", "brief"),
    [("1.00131*x^1.49962", "1.001*x^1.4996"), ("x^1.5 + 2.34567", "x^1.5 + 2.35"), ("2.9999999*x", "3*x")],
)
def test_a_caption_does_not_pass_a_constant_off_as_round(text, brief):
    assert brief_formula_text(parse(text, Arithmetic.REAL)) == brief


def test_portraits_have_the_logarithmic_axis_that_the_curve_has(run_on):
    tab, _ = run_on("formula", "kepler", generations=1)
    species = Formulas(tab.runner.run)
    species.make_portraits()
    assert tab.results.views.log_axes == "y"
    assert set(species.look_of(parse("100", Arithmetic.REAL))) == {2}
