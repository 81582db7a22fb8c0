"""Every feature through the API, the command line and the window, at a usual size and at ten times that.

The command line's times include starting Python; the window is open already, and runs at full speed.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
from window import open_window, wait

import gaapp
from gaapp.api.formula import compile_kernels
from gaapp.gui import dialogs

SIZES = (2_000, 20_000)  # rows of the table; the formula's has a tenth as many
COMPARED = {"methods": ("hybrid", "backprop"), "repeats": 2}


def write_tables(rows):
    rng = np.random.default_rng(rows)
    values = rng.normal(size=(rows, 12)).round(4)
    kinds = rng.choice(["red", "green", "blue"], rows)
    labels = np.digitize(values[:, 0] * values[:, 1] + values[:, 2] + (kinds == "red"), [-0.5, 0.8])
    header = ",".join([*(f"size {at}" for at in range(12)), "colour", "class"])
    np.savetxt("table.csv", np.c_[values, kinds, labels], "%s", ",", header=header, comments="")
    a, b, c = rng.uniform(1, 5, (3, rows // 10)).round(4)
    np.savetxt("law.csv", np.c_[a, b, c, 3 * a * np.sqrt(b) / (1 + c)], "%.12g", ",", header="a,b,c,y", comments="")


def through_api():
    data = gaapp.load_dataset("table.csv")
    yield "Open a table"
    run = gaapp.evolve_network(data, test_share=0.35).finish()
    network = run.result()
    assert network.report.test
    yield "Train, with the report"
    network.classify("table.csv").save("predictions.csv", overwrite=True)
    yield "Classify a file, save the predictions"
    network.save("network.onnx", overwrite=True)
    yield "Export ONNX"
    gaapp.save_run(run, "plots.png", overwrite=True)
    yield "Export plots"
    gaapp.save_run(run, "run.gaapp", overwrite=True)
    assert gaapp.load_project("run.gaapp").run().result().report.test
    yield "Save a project, open it"
    gaapp.compare_methods(data, **COMPARED)
    yield "Compare two methods on two splits"
    found = gaapp.find_formula("law.csv")
    assert found.verdict == "match"
    yield "Find a formula in a table"
    found.save("law.py", overwrite=True)
    yield "Export the formula"
    network.save("network.json", overwrite=True)
    found.save("law.json", overwrite=True)


def through_command_line():
    commands = (
        "inspect table.csv",
        "train table.csv",
        "predict network.json table.csv --out predictions.csv --overwrite",
        "export network.json network.onnx --overwrite",
        "export run.gaapp plots.png --overwrite",
        "export run.gaapp copy.gaapp --overwrite",
        f"compare table.csv --methods {' '.join(COMPARED['methods'])} --repeats {COMPARED['repeats']}",
        "formula law.csv",
        "export law.json law.py --overwrite",
    )
    for command in commands:
        yield subprocess.run([sys.executable, "-m", "gaapp", *command.split()], capture_output=True, check=True)


def through_window(window):
    def settled(tab):
        wait(until=lambda: not (tab.busy or window.projects.saving.busy or window.projects.opening.busy))

    def export(tab, title):
        (chosen,) = (each for each in tab.exports() if title in each.title)
        assert chosen.write, chosen.reason
        tab.export(chosen)
        return settled(tab)

    tab = window.show_tab("network")
    tab.open_files([Path("table.csv")])
    yield settled(tab)
    tab.start()
    yield settled(tab)
    tab.results.bring_forward("Classify")
    tab.results.classify.use_file(Path("table.csv"))
    settled(tab)
    yield export(tab, "Predictions")
    yield export(tab, "ONNX")
    yield [plot.save(Path("plot.png")) for plot in tab.plots() if plot.isVisible()]
    window.projects.save()
    settled(tab)
    window.projects.open(window.projects.path)
    yield settled(tab)
    tab.results.bring_forward("Compare")
    tab.results.compare.form.change(**COMPARED)
    tab.results.compare.begin.click()
    yield settled(tab)
    assert tab.results.compare.comparison
    tab.results.bring_forward("Overview")
    tab = window.show_tab("formula")
    tab.open_files([Path("law.csv")])
    settled(tab)
    tab.start()
    yield settled(tab)
    assert tab.state.answer.found.verdict == "match"
    yield export(tab, "Python")


def timed(steps):
    start = time.perf_counter()
    for name in steps:
        yield name, time.perf_counter() - start
        start = time.perf_counter()


def measure(window, rows):
    write_tables(rows)
    faces = (through_api(), through_command_line(), through_window(window))
    api, command_line, in_window = (list(timed(face)) for face in faces)
    return {steps[0][0]: [seconds for _, seconds in steps] for steps in zip(api, command_line, in_window, strict=True)}


def main():
    compile_kernels()
    dialogs.ask_save_path = lambda parent, title, name, *_: Path.cwd() / Path(name).name
    with tempfile.TemporaryDirectory() as folder, chdir(folder), open_window() as window:
        for name in ("formula", "network"):
            window.show_tab(name).controls.pace.setCurrentText("Full speed")
        _, usual, large = (measure(window, rows) for rows in (300, *SIZES))  # the first round loads the libraries
    print(f"| seconds for {SIZES[0]:,} and {SIZES[1]:,} rows | API | command line | window |\n|---|---|---|---|")
    for feature in usual:
        cells = (f"{one:.2f}, {ten:.2f}" for one, ten in zip(usual[feature], large[feature], strict=True))
        print(f"| {feature} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
