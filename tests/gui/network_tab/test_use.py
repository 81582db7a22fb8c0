import csv

import numpy as np

import gaapp
from gaapp.gui.network_tab.state import RETRAINED


def read(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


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
    run = train()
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
    assert view.message.text == expected.conclusion
    tab.form.change(test_share=0.2)
    assert view.message.text.startswith("Out of date")


def test_a_comparison_can_be_cancelled(tab, user, visit):
    view = visit("Compare").compare
    view.form.change(repeats=1000)
    tab.form.change(workers=1)
    user.click(view.begin)
    user.click(view.progress.cancel)
    assert not tab.busy and view.comparison is None and view.begin.isEnabled()
