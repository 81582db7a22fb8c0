"""Each feature through the API, the command line and the window, at a usual size and at ten times that.

The command line's times include starting Python. The window is open already, and runs at full speed.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from window import open_window, wait

import gaapp
from gaapp.api.formula import compile_kernels, load_inputs
from gaapp.gui import dialogs

SCALES = (0.1, 1, 10)  # the first round only loads the libraries
COMPARED = {"methods": ("hybrid", "backprop"), "repeats": 2}
MODEL = "a*exp(-t/tau)*cos(w*t) + c"


class Step(NamedTuple):
    title: str
    rows: int
    api: Callable[[], object]
    command: str
    window: Callable[[], object]
    outcome: Callable[[object], str] = lambda _: ""  # of what the API gave, so that a quick failure shows


class User:
    """Works one tab of the window, and waits for it after each thing."""

    def __init__(self, window, name):
        self.window, self.tab = window, window.show_tab(name)
        self.tab.controls.pace.setCurrentText("Full speed")
        self.do(self.tab.show_results, partial(self.tab.results.bring_forward, "Overview"))

    def do(self, *actions):
        projects = self.window.projects
        for action in actions:
            action()
            wait(until=lambda: not (self.tab.busy or projects.saving.busy or projects.opening.busy))
            assert self.tab.message.kind != "problem", self.tab.message.text

    def open(self, file):
        self.do(lambda: self.tab.open_files([Path(file)]))

    def solve(self, file, **settings):
        self.open(file)
        self.do(lambda: self.tab.form.change(**settings), self.tab.start)
        assert self.tab.runner.progress.stop

    def export(self, *names):
        offered = {each.file_name: each for each in self.tab.exports()}
        assert all(offered[name].write for name in names)
        self.do(*(partial(self.tab.export, offered[name]) for name in names))


def write(file, **columns):
    np.savetxt(file, np.column_stack(list(columns.values())), "%s", ",", header=",".join(columns), comments="")


def write_table(rows, has_classes):
    """Four of twelve columns of numbers matter, and so does one of text."""
    rng = np.random.default_rng(rows)
    values, colour = rng.normal(size=(12, rows)).round(4), rng.choice(["red", "green", "blue"], rows)
    number = values[0] * values[1] + np.abs(values[2]) - 0.5 * values[3] + (colour == "red") + rng.normal(0, 0.2, rows)
    target = np.array(["low", "fair", "high"])[np.digitize(number, [0.5, 1.7])] if has_classes else number.round(3)
    write("table.csv", **{f"size{at}": one for at, one in enumerate(values)}, colour=colour, target=target)


def growing(user, rows, has_classes):
    write_table(rows, has_classes)
    title = f"Grow a network for {'classes' if has_classes else 'a number'}"

    def grown():
        run = gaapp.evolve_network("table.csv", test_share=0.35).finish()
        return run, run.result().report.test

    def outcome(made):
        run, test = made
        return f"{run.result().size} weights, {test.SCORE.replace('_', ' ')} {test.spelled(test.SCORE)}"

    return Step(title, rows, grown, "train table.csv", partial(user.solve, "table.csv"), outcome)


def saving(user, run, rows, kind):
    gaapp.save_run(run, "run.gaapp", overwrite=True)
    projects = user.window.projects
    for other in set(user.window.tabs.values()) - {user.tab}:  # or its work would be saved too
        other.open_example("iris" if kind == "formula" else "kepler")
        wait(until=lambda other=other: not other.busy)

    def again():
        gaapp.save_run(run, "copy.gaapp", overwrite=True)
        result = gaapp.load_project("copy.gaapp").run().result()
        return result.report if kind == "network" else result.constants

    in_window = partial(user.do, projects.save, lambda: projects.open(projects.path))
    return Step(
        f"Save and reopen a {kind}'s project", rows, again, "export run.gaapp copy.gaapp --overwrite", in_window
    )


def exporting(user, result, rows, title, *files):
    result.save("result.json", overwrite=True)
    command = f"export result.json {' '.join(files)} --overwrite"
    in_window = partial(user.export, *files)
    return Step(title, rows, lambda: [result.save(one, overwrite=True) for one in files], command, in_window)


def classes(window, scale):
    user, rows = User(window, "network"), int(2000 * scale)
    run, _ = yield growing(user, rows, has_classes=True)
    network, results = run.result(), user.tab.results

    def front_in_window():
        user.do(partial(results.bring_forward, "Equations"))
        user.do(*(partial(results.evolution.picked.emit, one) for one in user.tab.snapshot.front))

    def front():
        return [(one.report, one.equations) for one in network.front]

    yield Step("Judge its whole front", rows, front, "", front_in_window, lambda front: f"{len(front)} networks")
    user.do(partial(results.bring_forward, "Overview"))
    files = (f"network.{suffix}" for suffix in ("py", "c", "h", "xlsx", "txt"))
    yield exporting(user, network, rows, "Export Python, C, a spreadsheet, equations", *files)
    yield exporting(user, network, rows, "Export ONNX", "network.onnx")
    yield saving(user, run, rows, "network")


def numbers(window, scale):
    user, rows = User(window, "network"), int(2000 * scale)
    run, _ = yield growing(user, rows, has_classes=False)
    network, results = run.result(), user.tab.results
    network.save("result.json", overwrite=True)
    user.do(partial(results.bring_forward, "Classify"))
    yield Step(
        "Predict a file with it",
        rows,
        lambda: network.classify("table.csv").save("predictions.csv", overwrite=True),
        "predict result.json table.csv --out predictions.csv --overwrite",
        lambda: (user.do(partial(results.classify.use_file, Path("table.csv"))), user.export("predictions.csv")),
    )


def experiment(window, scale):
    user, rows = User(window, "network"), int(300 * scale)
    write_table(rows, has_classes=True)
    settings, panel = {"method": "classic", "generations": 40}, user.tab.experiment
    user.open("table.csv")
    user.do(lambda: user.tab.form.change(**settings), lambda: user.tab.toggle(panel))
    user.do(lambda: panel.propose("mutation", [1, 30, 1000]), lambda: panel.plan.change(seeds=3))
    run = gaapp.evolve_network("table.csv", test_share=0.35, **settings)
    yield Step(
        "An experiment of nine runs",
        rows,
        lambda: gaapp.run_experiment(run, "mutation", [1, 30, 1000], seeds=3),
        "train table.csv --method classic --generations 40 --vary mutation 1 30 1000 --seeds 3",
        partial(user.do, panel.start),
    )
    assert panel.experiment
    compare = user.tab.results.compare
    user.do(lambda: user.tab.form.change(method="grow", generations=None), user.tab.show_results)
    user.do(partial(user.tab.results.bring_forward, "Compare"), lambda: compare.form.change(**COMPARED))
    yield Step(
        "Compare two methods on two splits",
        rows,
        lambda: gaapp.compare_methods(gaapp.load_dataset("table.csv"), **COMPARED),
        "compare table.csv --methods hybrid backprop --repeats 2",
        partial(user.do, compare.begin.click),
    )
    assert compare.comparison


def searching(user, title, rows, file, flags="", **settings):
    def found():
        run = gaapp.evolve_formula(file, **settings).finish()
        return run, run.result()

    in_window = partial(user.solve, file, **settings)
    return Step(title, rows, found, f"formula {file} {flags}", in_window, lambda made: f"`{made[1].text}`")


def law(window, scale):
    user, rows = User(window, "formula"), int(200 * scale)
    rng = np.random.default_rng(rows)
    dose = np.sort(rng.uniform(0.2, 40, rows)).round(3)
    write("law.csv", dose=dose, rate=(3.1 + 47 * dose / (6.2 + dose) + rng.normal(0, 0.6, rows)).round(3))
    run, found = yield searching(user, "A law from measurements", rows, "law.csv")
    yield saving(user, run, rows, "formula")
    yield Step(
        "Its figure, as PDF",
        rows,
        lambda: found.save_figure("figure.pdf", overwrite=True),
        "export run.gaapp --figure figure.pdf --overwrite",
        partial(user.export, "figure.pdf"),
    )
    yield exporting(user, found, rows, "Export it as Python, C and LaTeX", "formula.py", "formula.c", "formula.tex")


def model(window, scale):
    user, rows = User(window, "formula"), int(200 * scale)
    rng = np.random.default_rng(rows)
    t, sd = np.linspace(0, 12, rows).round(4), rng.uniform(0.05, 0.15, rows).round(3)
    write("swing.csv", t=t, angle=(4 * np.exp(-t / 5) * np.cos(2.3 * t) + 1 + rng.normal(0, sd)).round(3), sd=sd)
    flags = f"--model '{MODEL}'"
    _, found = yield searching(user, "Fit one's own model", rows, "swing.csv", flags, method="fit", guess=MODEL)
    found.save("result.json", overwrite=True)
    page, asked = user.tab.results.views.predictions, 2 * rows
    write("t.csv", t=rng.uniform(0, 12, asked).round(3))
    write("angle.csv", angle=(angles := rng.uniform(-1, 4, asked).round(3)))

    def in_window(file, backwards):
        dialogs.ask_open_paths = lambda *_: [Path(file)]
        page.typed.setPlainText("")  # which lets go of the last file
        user.do(partial(page.direction.setCurrentIndex, backwards), page.open.click)
        user.export("predictions.csv")

    def forwards():
        table = load_inputs("t.csv", found)
        return found.predict(table), found.interval(table)

    command = "predict result.json --out predictions.csv --overwrite"
    yield Step("Predict with bands", asked, forwards, f"{command} t.csv", partial(in_window, "t.csv", 0))
    command += " angle.csv --backwards"
    yield Step("Predict backwards", asked, lambda: found.solve(angles), command, partial(in_window, "angle.csv", 1))


def table(window, scale):
    user, rows = User(window, "formula"), int(500 * scale)
    rng = np.random.default_rng(rows)
    load, span, depth, idle = rng.uniform(1, 5, (4, rows)).round(3)
    sag = (0.8 * load * span**2 / (1 + depth) * rng.normal(1, 0.02, rows)).round(4)
    write("beams.csv", load=load, span=span, depth=depth, idle=idle, sag=sag)
    yield searching(user, "A formula for a noisy table", rows, "beams.csv", test_share=0.2)


def riddle(window, scale):
    user, rows = User(window, "formula"), max(int(12 * scale), 8)
    pairs = np.random.default_rng(rows).permutation([(a, b) for a in range(2, 14) for b in range(1, 13)])[:rows]
    Path("riddle.txt").write_text("".join(f"{a}+{b}={a * b}{a + b}\n" for a, b in pairs))
    yield searching(user, "A riddle", rows, "riddle.txt")


def files(window, scale):
    user, rows = User(window, "network"), int(50_000 * scale)
    values = np.random.default_rng(rows).normal(size=(rows, 10))
    cells = np.c_[values[:, 0] > 0, values]
    attributes = "".join(f"@attribute x{at} numeric\n" for at in range(10))
    for suffix, header, line in (
        ("csv", "class," + ",".join("abcdefghij"), "%d" + ",%.4f" * 10),
        ("arff", f"@relation large\n@attribute class {{0,1}}\n{attributes}@data", "%d" + ",%.4f" * 10),
        ("libsvm", "", "%d" + "".join(f" {2 * at + 1}:%.4f" for at in range(10))),
    ):
        np.savetxt(file := f"large.{suffix}", cells, line, header=header, comments="")
        read, in_window = partial(gaapp.load_dataset, file), partial(user.open, file)
        yield Step(f"Open a large {suffix.upper()} file", rows, read, f"inspect {file}", in_window)


PARTS = {part.__name__: part for part in (classes, numbers, experiment, law, model, table, riddle, files)}


def on_command_line(command):
    subprocess.run([sys.executable, "-m", "gaapp", *shlex.split(command)], capture_output=True, check=True)


def measured(steps, clock, with_commands):
    """Each step with its outcome and its three times. A part is sent what the API gave."""

    def timed(work):
        start = clock()
        return work(), clock() - start

    made = None
    while step := next_step(steps, made):
        made, api = timed(step.api)
        command = timed(partial(on_command_line, step.command))[1] if step.command and with_commands else None
        yield step, step.outcome(made), (api, command, timed(step.window)[1])


def next_step(steps, made):
    try:
        return steps.send(made)
    except StopIteration:
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}. Default: all.")
    parser.add_argument("--cpu", action="store_true", help="count the processor's time, as suits a busy computer")
    options = parser.parse_args()
    parts = [PARTS[name] for name in options.parts or PARTS]
    clock = (lambda: time.process_time() + sum(os.times()[2:4])) if options.cpu else time.perf_counter
    if {law, table, riddle} & set(parts):
        compile_kernels()
    dialogs.ask_save_path = lambda parent, title, name, *_: Path.cwd() / Path(name).name
    print("| seconds, at both sizes | rows | API | command line | window | outcome at the first |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), open_window() as window:
        window.projects.after_asking = lambda then: then()
        for part in parts:
            _, usual, large = (list(measured(part(window, scale), clock, scale >= 1)) for scale in SCALES)
            for (step, outcome, times), (ten, _, longer) in zip(usual, large, strict=True):
                cells = (f"{one:.2f}, {two:.2f}" if one else "" for one, two in zip(times, longer, strict=True))
                print(f"| {step.title} | {step.rows:,}, {ten.rows:,} | {' | '.join(cells)} | {outcome} |", flush=True)


if __name__ == "__main__":
    main()
