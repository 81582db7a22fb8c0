import json
from pathlib import Path

import pytest

from gaapp.api.project import FormulaWork, Project
from gaapp.api.sheet import Sheet
from gaapp.settings.formula import FormulaSettings


@pytest.mark.parametrize(
    "pairs",
    [
        ("1=3", "2=5", "3=7", "10=21"),
        ("1 -> 3", "2→5", "3", "=", "7", "10=21"),
        ("1, 3", "2, 5", "3, 7", "10, 21"),
        ("-4=-7", "−1=−1", "3=7", "10=21"),
    ],
)
def test_pairs_as_people_type_them(command, pairs):
    found = command("formula", *pairs, "--at", 7, -2, "--json").json
    assert (found["formula"], found["verdict"], found["at"]) == ("2*x + 1", "match", {"7": 15, "-2": -3})


def test_a_sequence_is_answered_exactly(command):
    terms = [3**power for power in range(1, 13)]
    assert "F(50) = 717897987691852588770249" in command("formula", "--sequence", *terms, "--at", 50).out
    assert command("formula", "--sequence", *terms, "--at", 9500, "--json").json["at"] == {"9500": 3**9500}


@pytest.mark.parametrize("between", ["\n", ", "])
def test_a_sequence_in_a_file_counts_from_its_first_input(command, between):
    Path("terms.csv").write_text(between.join("13579"))
    assert command("formula", "terms.csv", "--first", 0, "--json").json["formula"] == "2*x + 1"
    assert command("formula", "terms.csv", "--json").json["formula"] == "2*x - 1"


def test_a_list_is_continued_and_a_gap_filled(command):
    assert command("formula", "1,", "4,", "9,", "16,", "25").out.startswith("Next terms: 36, 49, 64 (the squares)\n")
    assert command("formula", "1=3", "2=5", "7=?", "3=7", "10=21", "--json").json["at"] == {"7": 15}


def test_a_guess_gets_its_own_verdict(command):
    assert (
        "Your guess, 3*x: approximate. It reproduces 1 of 3"
        in command("formula", "1=3", "2=5", "3=7", "--guess=3x").out
    )


def test_a_bad_question_is_refused_before_the_search(command):
    outcome = command("formula", "1=3", "2=5", "--at", "seven")
    assert (outcome.status, outcome.out) == (2, "") and "--at seven" in outcome.err


def test_a_table_gives_a_formula_that_is_saved_exported_and_run(command):
    rows = [(mass, speed) for mass in (1.5, 2, 3.5, 7) for speed in (1, 2.5, 3, 8)]
    Path("t.csv").write_text("mass,energy,speed\n" + "".join(f"{m},{m * v * v / 2},{v}\n" for m, v in rows))
    assert command("formula", "t.csv", "--target", "energy", "--out", "law.json", "--json").json["verdict"] == "match"
    Path("new.csv").write_text("speed,mass\n10,3\n")
    header, answer = command("predict", "law.json", "new.csv").out.splitlines()
    assert (header, float(answer.split(",")[-1])) == ("mass,speed,prediction", pytest.approx(150))
    exported = {}
    exec(command("export", "law.json", "--print", "python").out, exported)
    assert exported["f"](3, 10) == pytest.approx(150)


def test_a_project_holds_the_history_and_plots(command):
    command("formula", "--example", "odd-numbers", "--out", "run.gaapp")
    assert command("export", "run.gaapp", "errors.png", "errors.csv", "--print", "text").out == "2*x + 1\n"
    assert Path("errors.csv").read_text().startswith("generation,")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "gaapp formula 1=3"),
        (("1=3", "2=five"), "five"),
        (("pairs.csv",), "pairs.csv"),
        (("--example", "tea", "--target", "time"), "--target"),
        (("1=3", "2=5", "--guess", "2x +"), "guess"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(command, words, message):
    outcome = command("formula", *words)
    assert outcome.status == 2
    assert message in outcome.err


@pytest.fixture
def cooling():
    wobble = [0.3, -0.2, -0.4, 0.1, 0.3, 0.2, -0.3, 0.1, -0.2, 0.2]
    rows = (f"{t},{60 * 0.8**t + 20 + off:.2f},0.3\n" for t, off in enumerate(wobble))
    Path("cooling.csv").write_text("t (min),T (°C),blur\n" + "".join(rows))
    return "cooling.csv", "--errors", "blur", "--model", "a*exp(-t/tau) + c"


def test_a_model_is_fitted_with_errors_and_predictions_both_ways(command, cooling):
    found = command("formula", *cooling, "--at", 2, "--solve", 50, "--json").json
    assert (found["inputs"], found["output"], found["constants"]["tau"]["unit"]) == (["t"], "T", "min")
    assert found["constants"]["tau"]["value"] == pytest.approx(4.481, abs=3 * found["constants"]["tau"]["error"])
    assert found["intervals"]["2"][0] < 58.4 < found["intervals"]["2"][1] and found["r2"] > 0.999
    assert found["solved"]["50"][0]["value"] == pytest.approx(3.106, abs=0.05)
    words = command("formula", *cooling, "--figure", "f.svg", "--out", "f.json").out
    assert "Exponential approach" in words and "Standard error" in words and "Hits" not in words
    assert "T (°C)" in Path("f.svg").read_text()
    Path("new.csv").write_text("t\n2\n")
    header, row = (line.split(",") for line in command("predict", "f.json", "new.csv").out.splitlines())
    assert header[1:] == ["prediction", "low (95%)", "high (95%)"] and [*map(float, row[2:])] == found["intervals"]["2"]
    Path("back.csv").write_text("T\n50\n5\n")
    lines = command("predict", "f.json", "back.csv", "--backwards").out.splitlines()
    assert float(lines[1].split(",")[1]) == found["solved"]["50"][0]["value"] and lines[2] == "5,,,,no solution"


def test_solving_backwards_takes_columns_by_name_and_in_their_own_units(command):
    Path("t.csv").write_text("m (kg),a (m/s2),force (N)\n1,2,2.01\n2,5,9.98\n3,1,3.02\n4,3,12.01\n5,4,19.99\n")
    fit = "formula", "t.csv", "--model", "k*m*a"
    assert command(*fit, "--out", "f.json").status == 0

    def solved(text):
        Path("back.csv").write_text(text)
        return command("predict", "f.json", "back.csv", "--backwards")

    assert float(solved("Force,m (kg)\n12,3\n").out.splitlines()[1].split(",")[2]) == pytest.approx(4, abs=0.01)
    assert "is in kN, but the formula has it in N" in solved("force (kN),m\n12,3\n").err
    assert "is in g, but the formula has it in kg" in solved("force,m (g)\n12,3\n").err
    assert "there is no column 'force'" in solved("m\n3\n").err
    assert "'three' is not a number" in command(*fit, "--solve", "three,?=12").err


def test_a_fault_in_a_model_names_its_flag(command, cooling):
    assert "--model, character 8: 'tt' is not a column" in command("formula", *cooling[:4], "a*exp(-tt)").err


def test_json_has_a_sequences_next_terms(command):
    assert command("formula", "--sequence", 1, 4, 9, 16, 25, "--json").json["next"] == [36, 49, 64]


def test_a_saved_project_gives_the_figure_and_the_constants_for_a_paper(command):
    pairs = ["1=2.9", "2=5.2", "3=6.9", "4=9.0"]
    assert command("formula", *pairs, "--model", "line", "--out", "fit.gaapp", "--out", "fit.json").status == 0
    assert command("export", "fit.gaapp", "a.pdf", "--figure", "a.svg", "--constants", "a.csv").status == 0
    assert Path("a.pdf").read_bytes().startswith(b"%PDF") and "95% confidence band" in Path("a.svg").read_text()
    assert Path("a.csv").read_text("utf-8-sig").splitlines()[1].startswith("slope,2.000,0.077,")
    assert "holds none" in command("export", "fit.json", "b.pdf").err


def test_a_project_with_a_model_and_no_run_is_exported_and_predicts(command):
    sheet = Sheet().with_pasted(0, 0, "x,y\n1,3.1\n2,4.9\n3,6.9\n4,9.1")
    for name, guess in (("fit.gaapp", "a*x + b"), ("bare.gaapp", None)):
        Project(
            formula=FormulaWork(FormulaSettings.of(guess=guess), sheet.names, sheet.columns), front_tab="formula"
        ).save(name)
    assert command("export", "fit.gaapp", "f.py", "--constants", "constants.csv").status == 0
    exec(Path("f.py").read_text(), module := {})
    assert module["f"](10) == pytest.approx(21)
    Path("new.csv").write_text("x\n10\n")
    assert float(command("predict", "fit.gaapp", "new.csv").out.splitlines()[1].split(",")[1]) == pytest.approx(21)
    assert "holds no formula run" in command("export", "bare.gaapp", "g.py").err


def test_a_limit_that_shortcuts_used_up_says_so(command):
    words = ("formula", "--sequence", 3, 41, 5, 9, 26, 53, 58, 97, "--generations", 2, "--seconds", 600)
    out = command(*words).out
    assert "after 2 shortcuts and" in out and "the limit of 2 on shortcuts and generations together was reached" in out
    assert "the generation limit was reached" in command(*words, "--no-shortcuts").out


def test_a_question_past_a_limit_costs_no_other_its_answer(command):
    words = ("formula", "--sequence", 2, 3, 5, 7, 11, 13, 17, 19, "--guess", "prime(x)", "--at", 10**12, "--at", 10)
    plain, as_json = command(*words), command(*words, "--json")
    assert "F(10) = 29" in plain.out and json.loads(as_json.out)["at"] == {"10": 29}
    assert plain.status == as_json.status != 0 and f"--at {10**12}: primes" in plain.err
