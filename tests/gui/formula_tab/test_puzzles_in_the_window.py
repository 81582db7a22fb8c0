import pytest

from gaapp.gui.pace import FULL_SPEED


@pytest.fixture
def solve(window, user):
    tab = window.show_tab("formula")
    tab.runner.set_pace(FULL_SPEED)

    def solved(typed, **settings):
        user.click(tab.pairs.clear)
        user.type(typed + "\n")
        tab.form.set_settings(tab.form.settings.model_copy(update=settings))
        user.press("F5")
        user.wait_for(tab)
        return tab.results.answer

    return solved


def test_a_typed_sequence_shows_its_next_terms_first(solve):
    assert solve("2 3 5 7 11 13 ...").headline.text() == "Next terms: 17, 19, 23 (the primes)"


def test_a_puzzles_own_question_is_answered(solve):
    answer = solve("5+3=28, 9+1=810, 8+6=214, 5+4=19, 7+2=59, 7+3=?")
    assert (answer.input.text(), answer.output.text()) == ("7, 3", "410")


def test_each_new_puzzles_question_is_answered_wherever_it_stands(solve):
    for typed, asked in [("4, 9, ?, 25, 36, 49", ("3", "16")), ("2+3=6, 4+5=20, 3+7=21, 6+6=?", ("6, 6", "36"))]:
        answer = solve(typed)
        assert (answer.input.text(), answer.output.text()) == asked


def test_no_rule_stands_in_place_of_a_poor_formula(solve):
    answer = solve("71 8 93 15 40 88 2 57 64 19 99 33", generations=6)
    assert (answer.typeset.svg, answer.typeset.accessibleDescription()) == ("", "No rule found.")
    assert answer.verdict.text.startswith("The best try is")
