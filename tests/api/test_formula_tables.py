"""Text, gaps, times and units in a formula's table, from fitting to predicting."""

import numpy as np
import pandas as pd
import pytest

import gaapp
from gaapp.__main__ import main
from gaapp.api.formula import judge_guess, load_pairs
from gaapp.api.sheet import sheet_of_pairs
from gaapp.formula.given import given_pairs


def reopened(found, folder):
    found.save(folder / "found.json")
    return gaapp.load_formula(folder / "found.json")


def test_a_text_column_is_used_and_read_again_in_new_rows(tmp_path):
    frame = pd.DataFrame({"length": np.arange(24) * 7 % 23, "metal": ["tin", "lead", "zinc"] * 8})
    outputs = 2 * frame["length"] + 10 * (frame["metal"] == "lead")
    found = reopened(gaapp.find_formula(frame, outputs, seconds=None, generations=12, workers=1), tmp_path)
    assert found.predict(pd.DataFrame({"metal": ["lead", "zinc"], "length": [100, 100]})) == [210, 200]
    assert (found.predict([50, "lead"]), found.answer("50, tin")) == (110, "100")
    assert judge_guess(found.text, given_pairs(frame, outputs)).hits == 24


def test_times_are_elapsed_in_a_stated_unit_also_when_predicting(tmp_path):
    (tmp_path / "log.csv").write_text("Time,Level\n23:58:00,1.5\n23:59:00,2.0\n00:00:00,2.5\n00:01:00,3.0\n")
    found = reopened(judge_guess("1.5 + minutes/2", load_pairs(tmp_path / "log.csv")), tmp_path)
    assert (found.hits, found.notes) == (4, ("Column 'Time' is read as minutes since 23:58:00.",))
    assert found.predict("00:08") == found.predict(10) == found.predict({"minutes": 10}) == 6.5
    assert (found.predict({"Time": ["00:08:00"]}).tolist(), found.answer("00:09")) == ([6.5], "7")


def test_a_frames_dates_count_in_days():
    found = judge_guess("5 + days", given_pairs(pd.date_range("2024-02-27", periods=4), [5, 6, 7, 8]))
    assert (found.hits, found.predict(pd.Timestamp("2024-03-10"))) == (4, 17)


def test_a_unit_stays_beside_the_name_and_another_is_refused():
    pairs = given_pairs({"time (s)": [1.5, 2, 3], "way (m)": [3, 4, 6]})
    found = judge_guess("2*time (s)", pairs)
    assert (found.text, found.output_name, pairs.headings) == ("2*time", "way", ("time (s)", "way (m)"))
    assert found.predict({"time (s)": 4}) == found.predict({"time": 4}) == 8
    with pytest.raises(gaapp.InputError, match="is in ms"):
        found.predict({"time (ms)": 4})


def test_a_missing_input_gets_the_mean_and_a_missing_sole_input_no_answer():
    assert judge_guess("a + b", given_pairs({"a": [1, 5], "b": [10, 20]}, [11, 25])).predict([None, 100]) == 103
    assert judge_guess("x % 3", given_pairs([1, 5], [1, 2])).predict([7, None, 10**30]) == [1, None, 1]
    np.testing.assert_array_equal(judge_guess("2.5", given_pairs([1], [2.5])).predict([np.nan, 1]), [np.nan, 2.5])


def test_answers_for_a_file_stay_beside_their_rows(tmp_path, capsys):
    judge_guess("2*n", given_pairs({"n": [1, 2]}, [2, 4])).save(tmp_path / "f.json")
    (tmp_path / "new.csv").write_text("name,n\np,5\n,\nq,7\n")
    assert main(["predict", str(tmp_path / "f.json"), str(tmp_path / "new.csv")]) == 0
    assert capsys.readouterr().out.split() == ["n,prediction", "5,10", ",", "7,14"]


def test_a_word_for_a_missing_cell_holds_for_new_rows_too(tmp_path):
    (tmp_path / "log.csv").write_text("t,v\n1,2\n-999,7\n3,6\n")
    found = judge_guess("2*t", load_pairs(tmp_path / "log.csv", missing=-999))
    assert (found.pair_count, found.predict([-999, 4])) == (2, [None, 8])


def test_the_command_line_names_misses_by_their_rows(tmp_path, capsys):
    rows = [f"{x},{'' if x == 2 else 100 if x == 9 else 3 * x}" for x in range(1, 14)]
    (tmp_path / "log.csv").write_text("\n".join(["x,y", *rows]))
    assert main(["formula", str(tmp_path / "log.csv"), "--generations", "4", "--seconds", "600"]) == 0
    assert "counted from 1: 9." in capsys.readouterr().out


def gappy(rows, lacking):
    """Inputs, of which `b` is missing in the first rows, and the outputs 2a + 3b."""
    a, b = np.random.default_rng(0).uniform(1, 9, (2, rows))
    return {"a": a, "b": np.where(np.arange(rows) < lacking, np.nan, b)}, 2 * a + 3 * b


@pytest.mark.parametrize("lacking", [4, 15, 22])
def test_no_mean_stands_in_however_many_rows_lack_an_input(lacking):
    x, y = gappy(30, lacking)
    pairs = given_pairs(x, y)
    searched = gaapp.find_formula(pairs, seconds=None, generations=8, workers=1)
    for found in (searched, gaapp.fit_formula("p*a + q*b", pairs), judge_guess("p*a + q*b", pairs)):
        assert (found.pair_count, found.predict([10, 100])) == (30 - lacking, pytest.approx(320))
        assert f"{lacking} rows with a gap in 'b'" in found.notes[0] and "mean" not in " ".join(found.notes)
    assert gaapp.fit_formula("p*a + q", pairs).pair_count == 30
    assert [row[1] for row in sheet_of_pairs(pairs).rows()].count("") == lacking


def test_a_column_that_leaves_too_few_rows_is_named_unless_the_model_does_without_it():
    x, y = gappy(30, 28)
    for attempt in (lambda: gaapp.evolve_formula(x, y), lambda: judge_guess("a + b", given_pairs(x, y))):
        with pytest.raises(gaapp.InputError, match="2 of 30, and 'b' is missing in 28"):
            attempt()
    assert gaapp.fit_formula("p*a", x, 2 * x["a"]).constants["p"].value == pytest.approx(2)


def test_no_test_row_lacks_an_input():
    found = gaapp.find_formula(*gappy(60, 20), test_share=0.25, seconds=None, generations=8, workers=1)
    assert (found.test.rows, found.test.r2, found.test.linear_r2) == (10, pytest.approx(1), pytest.approx(1))


def test_a_cell_that_equals_its_mean_is_no_gap(tmp_path):
    x = {"a": [1, 2, 3, 4, 5], "b": [7, 1, None, 2, 9]}
    run = gaapp.evolve_formula(x, [2.1, 3.9, 6.2, 8, 9.9], method="fit", guess="p*a").finish()
    gaapp.Project.of(run).save(tmp_path / "run.gaapp")
    run = gaapp.load_project(tmp_path / "run.gaapp").formula_run()
    assert (run.result().pair_count, sheet_of_pairs(run.pairs).rows()[2]) == (5, ("3", "", "6.2"))
