from pathlib import Path
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QHBoxLayout, QPushButton, QWidget

from gaapp import InputError, load_dataset
from gaapp.api import loading
from gaapp.data.dataset import Part
from gaapp.gui import threads
from gaapp.gui.network_tab.dataset import DatasetEditor

SAMPLES = Path(__file__).parents[4] / "resources" / "samples"
FIRST, SECOND = SAMPLES / "setosa-versicolor.txt", SAMPLES / "virginica.txt"
TABLE = "n;size;colour;kind\n" + "".join(f"{n};{n},5;{'rg'[n % 2]};{'abc'[n % 3]}\n" for n in range(1, 13))


@pytest.fixture
def editor(user):
    holder = QWidget()
    editor = DatasetEditor(holder)
    row = QHBoxLayout(holder)
    for widget in (editor.summary, editor.summary.held_out, editor.table):
        row.addWidget(widget)
    user.show(holder)
    editor.open_example("iris")
    yield editor
    del holder


@pytest.fixture
def drop(editor, user, tmp_path):
    def drop(contents, name="data.csv"):
        if isinstance(contents, str):
            (tmp_path / name).write_text(contents)
        editor.open_files([tmp_path / name if isinstance(contents, str) else contents])
        user.wait_for(editor)
        return tmp_path / name

    return drop


@pytest.fixture
def pick(editor, user):
    def pick(choice, text):
        assert choice.isVisible()
        index = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        choice.setCurrentIndex(index)
        choice.activated.emit(index)
        user.wait_for(editor)

    return pick


def said(editor):
    return editor.summary.remark.text


def test_a_drop_shows_how_the_file_was_read(editor, drop, qtbot):
    with qtbot.waitSignals([editor.opened, editor.changed], order="strict"):
        drop(TABLE)
    assert editor.summary.about.text() == "Text table, utf-8, separator semicolon, decimal comma, header in row 1"
    assert "n (row number)" in editor.summary.notes.text()
    assert [editor.model.title(column) for column in (0, 1, 3)] == ["n\nleft out", "size\nnumber", "kind\nlabel"]
    assert editor.dataset.class_sizes == {"a": 4, "b": 4, "c": 4}


def test_class_files_add_up_when_dropped_one_by_one_and_can_be_removed(editor, drop, user):
    drop(FIRST)
    assert "second class" in said(editor)
    with pytest.raises(InputError, match="only one class"):
        editor.checked()
    editor.rename_class(0, "others")
    drop(SECOND)
    assert editor.checked().class_sizes == {"2": 50, "others": 100}
    user.click(editor.summary.files.findChildren(QPushButton)[-2])
    assert (editor.dataset, editor.origin.paths, len(editor.draft.table)) == (None, (str(SECOND),), 50)


def test_a_named_number_to_predict_is_no_class_file(editor, drop):
    drop("load,sag\n" + "".join(f"{n * 7 % 31}.5,{n * n % 37}.{n}\n" for n in range(30)), "beams.csv")
    assert editor.dataset.task == "regression" and "one class" not in editor.summary.notes.text()


def test_so_do_bare_rows(editor, drop):
    drop("1.5 2.5\n3.5 4.25\n2.5 1.75\n", "cats.txt")
    assert "add the file of another" in editor.summary.notes.text()
    drop("5.5 6.5\n7.5 8.5\n", "dogs.txt")
    assert editor.dataset.class_sizes == {"cats": 3, "dogs": 2}


def test_a_bad_file_leaves_what_was_loaded_and_offers_the_remedy(editor, drop, pick):
    loaded = editor.dataset
    drop("a;class\n1,234;p\n5,678;q\n")
    assert said(editor).startswith("data.csv, line 2: 1,234 is ambiguous")
    assert editor.dataset is loaded
    pick(editor.summary.reading.fields["decimal"], "comma")
    assert (editor.dataset.values[:, 0].tolist(), said(editor)) == ([1.234, 5.678], "")


def test_a_stray_word_can_be_corrected_in_the_grid(editor, drop, user):
    drop(TABLE.replace("3,5", "three"))
    assert len(editor.dataset) == 150
    user.click(editor.summary.remark.findChildren(QPushButton)[-2])
    assert (editor.dataset, editor.model.mark(2, 1)[0]) == (None, "danger")
    user.type("3,25\n")
    assert (editor.dataset.values[2, 0], editor.origin.edited) == (3.25, True)


def test_roles_and_reading_can_be_changed_and_repeated_from_python(editor, drop, pick):
    path = drop(TABLE)
    pick(editor.summary.target.fields["label"], "colour")
    pick(editor.summary.target.fields["positive"], "g")
    pick(editor.table.column, "size")
    pick(editor.table.use, "left out")
    again = load_dataset(path, **editor.origin.reading.differences())
    assert again.schema == editor.dataset.schema
    assert (again.schema.names, again.label, again.classes[again.positive]) == (("kind",), "colour", "g")
    editor.summary.reading_fold.toggle.setChecked(True)
    pick(editor.summary.reading.fields["header_row"], "2")
    assert len(editor.draft.table) == 11
    editor.model.undo()
    assert editor.dataset.schema == again.schema


def test_a_group_is_named_and_cleared_among_the_uses_of_a_column(editor, drop, pick):
    drop(TABLE)
    pick(editor.table.column, "colour")
    pick(editor.table.use, "group")
    assert (editor.dataset.group.name, editor.dataset.schema.names) == ("colour", ("size",))
    assert "each colour stay in one part" in editor.summary.notes.text()
    pick(editor.table.use, "left out")
    assert (editor.dataset.group, editor.dataset.schema.names) == (None, ("size",))


def test_rows_take_typing_pasting_removing_and_undo(editor, drop, user):
    drop(TABLE)
    editor.table.grid.go_to(12, 0)
    user.paste("13\t9,75\tb\tnew\n14\t\tr\ta\n")
    assert editor.dataset.class_sizes == {"a": 5, "b": 4, "c": 4, "new": 1}
    np.testing.assert_array_equal(editor.dataset.values[-2:], [[9.75, 0], [np.nan, 2]])
    editor.table.grid.clearSelection()
    editor.table.grid.selectRow(4)
    editor.table.grid.remove_rows()
    assert (len(editor.dataset), editor.dataset.ignored) == (13, {"n": "row number"})
    user.paste("1\t2\t3\t4\t5")
    assert "room for 4" in editor.table.message.text
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert (len(editor.dataset), editor.origin.edited) == (12, False)


def test_removing_every_row_is_said_and_can_be_undone(editor):
    editor.table.grid.selectAll()
    editor.table.grid.remove_rows()
    assert "no labelled rows" in said(editor)
    editor.model.undo()
    assert len(editor.dataset) == 150


def test_classes_are_renamed_merged_and_removed(editor, user):
    classes = editor.summary.classes
    classes.setFocus()
    user.press("F2")
    user.type("<b>small\n")
    user.wait_until(lambda: "<b>small" in editor.dataset.classes)
    editor.rename_class(1, "virginica")
    assert editor.dataset.class_sizes == {"<b>small": 50, "virginica": 100}
    editor.model.undo()
    classes.setFocus()
    user.press("Del")
    assert editor.dataset.class_sizes == {"versicolor": 50, "virginica": 50}


def test_test_rows_can_be_brought_and_follow_a_renaming(editor, drop, user, tmp_path):
    drop(TABLE)
    (tmp_path / "test.csv").write_text("kind,colour,size\nb,r,0.25\n")
    user.will_open(tmp_path / "test.csv")
    user.click(editor.summary.held_out.findChildren(QPushButton)[-1])
    user.wait_for(editor)
    editor.rename_class(1, "z")
    assert editor.dataset.labels[editor.dataset.parts == Part.TEST].tolist() == ["z"]
    user.click(editor.summary.held_out.findChildren(QPushButton)[-1])
    assert not editor.dataset.has_part(Part.TEST)


def test_copied_cells_become_a_table(editor, user):
    QApplication.clipboard().setText("size\tkind\n1.5\tp\n2.5\tq\n")
    user.click(editor.summary.paste)
    user.wait_for(editor)
    assert editor.dataset.values.tolist() == [[1.5], [2.5]]


def test_loading_can_be_cancelled(editor, user, monkeypatch):
    loaded, go_on = editor.dataset, Event()
    monkeypatch.setattr(loading, "load_dropped", lambda paths, before, report: (go_on.wait(), report(0.5)))
    editor.open_files([FIRST])
    user.click(editor.summary.progress.cancel)
    go_on.set()
    assert (editor.busy, editor.dataset) == (False, loaded)


def test_an_edit_to_a_large_table_is_taken_in_on_a_thread(editor, user, monkeypatch):
    monkeypatch.setattr(threads, "_CELLS_AT_ONCE", 0)
    editor.model.setData(editor.model.index(0, 0), "9.5")
    assert (editor.busy, editor.dataset) == (True, None)
    user.wait_for(editor)
    assert editor.dataset.values[0, 0] == 9.5


def test_a_project_s_dataset_comes_back_as_the_very_same(editor, qtbot):
    dataset = load_dataset(FIRST, SECOND)
    with qtbot.assertNotEmitted(editor.changed):
        editor.restore(None, dataset)
    assert editor.dataset is dataset
    assert editor.model.headerData(0, Qt.Orientation.Vertical) == "setosa-01"
