import pytest
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gaapp.errors import InputError
from gaapp.gui.widgets.layout import Fold
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.settings.formula import FormulaSettings


@pytest.fixture
def form(user):
    holder = QWidget()
    form = SettingsForm(FormulaSettings.of(), holder)
    QVBoxLayout(holder).addWidget(form.section(form.remaining()))
    user.show(holder)
    yield form


def test_every_setting_has_a_named_field_with_a_tooltip(form):
    assert set(form.fields) == set(FormulaSettings.model_fields)
    assert all(field.toolTip() and field.accessibleName() for field in form.fields.values())


def test_rare_settings_are_folded_and_unused_ones_hidden(form, user):
    assert not form.fields["patience"].isVisible()
    user.click(form.parent().findChild(Fold).toggle)
    assert form.fields["patience"].isVisible()
    assert not form.fields["most_leaves"].isVisible()
    form.fields["method"].setCurrentText("classic")
    assert form.fields["most_leaves"].isVisible()
    assert not form.fields["patience"].isVisible()
    assert form.fields["population"].text() == "5700"


def test_a_bad_value_stays_in_its_field_while_others_change(form, user):
    user.fill(form.fields["population"], "3")
    user.fill(form.fields["seed"], "9")
    assert (form.fields["population"].text(), form.settings.seed) == ("3", 9)
    with pytest.raises(InputError, match="16"):
        form.checked()
    user.fill(form.fields["population"], "300")
    assert form.checked().population == 300
    assert not form.problems


@pytest.mark.parametrize(("typed", "seconds"), [("0,5", 0.5), ("1,000", 1000), ("2e1", 20), ("", None)])
def test_numbers_are_read_as_people_type_them(form, user, typed, seconds):
    user.fill(form.fields["seconds"], typed)
    assert form.checked().seconds == seconds


def test_operators_are_switched_one_by_one(form, user):
    form.change(operators="+ *")
    user.click(form.fields["operators"].chips["%"])
    assert form.checked().operators == ("+", "*", "%")
