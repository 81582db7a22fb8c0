import csv

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

import gaapp
from gaapp.gui.network_tab.state import RETRAINED


def read(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def typed(view):
    return tuple(tuple(cells.text(row) for cells in view.typed.table.columns) for row in range(len(view.typed.table)))


def test_a_typed_row_is_classified_and_a_word_in_it_is_marked(tab, user, train, visit):
    network = train(generations=30).result()
    view = visit("Classify").classify
    view.grid.go_to(0, 0)
    user.type("63\n33\n60\n25\n")
    user.wait_for(tab)
    row = [63, 33, 60, 25]
    chances = [f"{chance:.1%}" for chance in network.predict_proba(row)[0]]
    assert view.answers.lines[1:] == [[network.predict(row)[0], *chances]]

    user.type("51\nwide\n")
    user.wait_for(tab)
    assert "'wide' in column 'sepal width' is not a number" in view.message.text
    assert view.typed.mark(1, 1) and not view.save.isEnabled()


def test_a_file_dropped_on_classify_is_classified_and_saved(tab, window, user, train, visit, shop, tmp_path):
    user.drop(window, shop)
    user.wait_for(tab)
    run = train(method="hybrid")  # grow would not read the colour
    new = tmp_path / "new.csv"
    new.write_text("colour,<i>size</i>\nred,0.1\nblue,10.2\ngreen,19.9\n")
    view = visit("Classify").classify
    user.drop(view, new)
    user.wait_for(tab)
    assert tab.runner.run is run
    assert "3 rows classified" in view.message.text and "'green'" in view.message.text
    user.will_save_as(tmp_path / "out.csv")
    user.click(view.save)
    user.wait_for(tab)
    assert [line[0] for line in read(tmp_path / "out.csv")] == ["prediction", "<b>big</b>", "'=small", "a & b"]

    new.write_text("colour,weight\nred,1\n")
    user.drop(view, new)
    user.wait_for(tab)
    assert "'<i>size</i>' is missing" in view.message.text and view.found is None


def test_a_format_that_cannot_hold_the_network_says_why(tab, window, user, train, visit, shop):
    user.drop(window, shop)
    user.wait_for(tab)
    train(generations=2)
    view = visit("Export").exports
    assert [name for name, button in view.buttons.items() if not button.isEnabled()] == ["nn"]
    assert "text columns, such as 'colour'" in view.remarks["nn"].text()
    assert not user.menu(window, "Export", "Classic network").isEnabled()


def test_the_history_is_saved(tab, window, user, train, tmp_path):
    train(generations=4)
    user.will_save_as(tmp_path / "history.csv")
    user.menu(window, "Export", "History").trigger()
    user.wait_for(tab)
    assert [line[0] for line in read(tmp_path / "history.csv")] == ["generation", "1", "2", "3", "4"]


def test_retraining_uses_every_row_and_keeps_the_tested_run(tab, user, train, visit):
    run = train(generations=5)
    user.click(visit("Export").exports.retrain)
    user.wait_for(tab)
    report = tab.state.network.report
    assert (tab.results.choice.currentText(), report.train.rows, report.test) == (RETRAINED, 150, None)
    assert tab.runner.run is run
    train(seed=1)
    assert RETRAINED not in tab.state.choices and tab.state.follows_run


def test_methods_are_compared_as_in_the_api(tab, user, visit):
    view = visit("Compare").compare
    view.form.change(methods=("hybrid", "backprop"), repeats=2)
    tab.form.change(workers=1)
    user.click(view.begin)
    user.wait_for(tab)
    expected = gaapp.compare_methods(tab.state.dataset, methods=("hybrid", "backprop"), repeats=2, workers=1)
    assert [line[:4] for line in view.table.lines] == [line[:4] for line in expected.table()]
    np.testing.assert_allclose(view.plot.series[2].x, 100 * expected.values("backprop"))
    assert view.message.text == f"{expected.conclusion} {expected.split}"
    tab.form.change(test_share=0.2)
    assert view.message.text.startswith("Out of date")


def test_a_comparison_can_be_cancelled(tab, user, visit):
    view = visit("Compare").compare
    view.form.change(repeats=1000)
    tab.form.change(workers=1)
    user.click(view.begin)
    user.click(view.progress.cancel)
    assert not tab.busy and view.comparison is None and view.begin.isEnabled()


@pytest.mark.parametrize(
    "text",
    [
        "63\t33\t60\t25\n51\t35\t14\t2\n",
        "63, 33, 60, 25\n51, 35, 14, 2",
        "63 33 60 25\n51 35 14 2",
        "63;33;60;25;virginica\n51;35;14;2;?\n",
        "petal width\tsepal length\tsepal width\tpetal length\n25\t63\t33\t60\n2\t51\t35\t14\n",
    ],
)
def test_rows_are_pasted_to_classify_as_people_copy_them(tab, user, train, visit, text):
    train(generations=1)
    view = visit("Classify").classify
    view.grid.go_to(0, 0)
    user.paste(text)
    user.wait_for(tab)
    assert typed(view) == (("63", "33", "60", "25"), ("51", "35", "14", "2"))
    assert len(view.found) == 2


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("6,3", ("6,3", "", "", "")),
        ("63\t33", ("63", "33", "", "")),
        ("63\t\t60\t", ("63", "", "60", "")),
        ("\t33\t60\t25", ("", "33", "60", "25")),
    ],
)
def test_pasted_cells_keep_their_places_among_gaps(tab, user, train, visit, text, row):
    train(generations=1)
    view = visit("Classify").classify
    view.grid.go_to(0, 0)
    user.paste(text)
    assert typed(view) == (row,)


def test_an_empty_row_keeps_its_place_among_the_answers(tab, user, train, visit):
    train(generations=30)
    view = visit("Classify").classify
    view.grid.go_to(0, 0)
    user.paste("63\t33\t60\t25\n\t\t\t\n51\t35\t14\t2\n")
    user.wait_for(tab)
    assert [line[0] for line in view.answers.lines[1:]] == ["virginica", "", "setosa or versicolor"]


def test_a_pasted_column_too_many_is_not_taken_for_the_label(tab, user, train, visit):
    train(generations=1)
    view = visit("Classify").classify
    view.grid.go_to(0, 0)
    user.paste("1\t63\t33\t60\t25\n2\t51\t35\t14\t2\n")
    assert not typed(view) and "take 5 columns, and there is room for 4" in view.message.text


def test_an_opened_nn_file_follows_the_threshold(tab, window, user, train, visit, tmp_path):
    train(generations=1).result().save(tmp_path / "net.nn")
    user.drop(window, tmp_path / "net.nn")
    user.wait_for(tab)
    view = visit("Classify").classify
    view.grid.go_to(0, 0)
    user.paste("63 33 60 25")
    user.wait_for(tab)
    output, answers = view.found.outputs[0, 0], []
    for threshold in (output - 0.01, output + 0.01):
        tab.form.change(threshold=threshold)
        user.wait_for(tab)
        answers.append(str(view.found.labels[0]))
    assert answers == ["1", "2"]


def test_a_project_keeps_the_comparison_and_whether_it_is_out_of_date(tab, user, visit, tmp_path):
    def save_and_open():
        gaapp.Project(tab.project_part()).save(tmp_path / "work.gaapp", overwrite=True)
        tab.open_example("xor")
        assert view.comparison is None
        tab.open_part(gaapp.load_project(tmp_path / "work.gaapp").network)

    view = visit("Compare").compare
    view.form.change(methods=("backprop",), repeats=2)
    tab.form.change(workers=1)
    user.click(view.begin)
    user.wait_for(tab)
    made = view.comparison
    save_and_open()
    assert (view.comparison, view.message.text) == (made, f"{made.conclusion} {made.split}")
    tab.form.change(seed=1)
    save_and_open()
    assert view.comparison == made and view.message.text.startswith("Out of date")


def test_a_run_that_a_dropped_file_replaced_can_be_brought_back(tab, window, user, train, shop, class_files):
    user.drop(window, shop)
    user.wait_for(tab)
    assert not tab.message.text
    weights = train(generations=3).result().model.network.weights
    user.drop(window, *class_files)
    user.wait_for(tab)
    assert tab.state.network is None
    user.click(next(one for one in tab.message.findChildren(QPushButton) if one.text() == "Bring it back"))
    user.wait_for(tab)
    assert len(tab.state.dataset) == 90 and not tab.out_of_date and not tab.message.text
    np.testing.assert_array_equal(tab.state.network.model.network.weights, weights)


def test_lines_of_a_text_file_are_pasted_into_the_data_as_rows(tab, user, visit):
    visit("Data")
    tab.editor.table.grid.go_to(150, 0)
    user.paste("63,33,60,25,virginica\n64,32,61,24,virginica\n")
    user.wait_for(tab)
    assert tab.state.dataset.values[150:].tolist() == [[63, 33, 60, 25], [64, 32, 61, 24]]
