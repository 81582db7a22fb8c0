"""`gaapp formula`: find or fit a formula."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from typing import Any

from gaapp.api.formula import (
    FORMULA_SUFFIXES,
    MODELS,
    FormulaRun,
    FoundFormula,
    example_pairs,
    judge_guess,
    load_pairs,
    naming_the_model,
)
from gaapp.api.project import Project, is_project, load_project
from gaapp.assets.examples import FORMULA_EXAMPLES
from gaapp.cli.experiment import add_experiment_arguments, experiment_with, is_experiment
from gaapp.cli.flags import add_flags, chosen_settings, given
from gaapp.cli.paper import add_paper_arguments, paper_paths, save_for_paper
from gaapp.cli.runs import add_run_arguments, check_outputs, drain, resume_saved, save_all
from gaapp.cli.terminal import ending, print_json, print_table, printable, progress_fields, tell
from gaapp.errors import InputError
from gaapp.formula.expression.numbers import typed_number
from gaapp.formula.given import number_fault
from gaapp.formula.measured.constants import Constant
from gaapp.formula.measured.inverse import InversePrediction, solutions_text
from gaapp.formula.measured.wording import r2_text
from gaapp.formula.pairs import Pairs, plain_preparation
from gaapp.formula.snapshot import FormulaSnapshot, best_of_each_size
from gaapp.formula.typed import names_a_file, typed_pairs, typed_row, typed_sequence
from gaapp.phrases import listed
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.reading import ReadSettings
from gaapp.settings.words import flag_of

_MOST_MISSES_SHOWN = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pairs", nargs="*", metavar="PAIR", help="pairs such as 1=3 2=5 4=?, or one table or project")
    parser.add_argument("--sequence", nargs="+", metavar="TERM", help="in place of pairs: the terms of a sequence")
    parser.add_argument("--first", type=int, default=1, metavar="N", help="the input of its first term. Default: 1.")
    parser.add_argument("--example", metavar="NAME", help=f"in place of pairs: {', '.join(FORMULA_EXAMPLES)}")
    parser.add_argument("--target", metavar="COLUMN", help="a table's column of outputs. Default: the last.")
    parser.add_argument("--errors", metavar="COLUMN", help="the outputs' uncertainties. Default: one named like sd.")
    help = f"fit this model and search no further: text such as 'a*exp(-t/tau) + c, c > 0', or {', '.join(MODELS)}"
    parser.add_argument("--model", metavar="TEXT", help=help)
    help = "answer for these inputs too; write 2,5 where a formula has two"
    parser.add_argument("--at", nargs="+", action="extend", default=[], metavar="X", help=help)
    help = "find the inputs that give these outputs; with several inputs, write ?,5=12"
    parser.add_argument("--solve", nargs="+", action="extend", default=[], metavar="Y", help=help)
    add_paper_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_run_arguments(parser, " ".join(FORMULA_SUFFIXES))
    add_flags(parser, FormulaSettings, "the search")
    add_experiment_arguments(parser)
    add_flags(parser, ReadSettings, "reading a table", leave_out=("label", "positive", "group", "task"))


def run(options: Namespace) -> None:
    if options.model is None:
        return _run(options)
    if clash := given(options, FormulaSettings).keys() & {"guess", "method"}:
        raise InputError(f"it cannot go with --{min(clash)}", "--model", "Use --guess to start a search from a model")
    options.method, options.guess = "fit", options.model
    with naming_the_model("--model"):
        return _run(options)


def _run(options: Namespace) -> None:
    check_outputs([*options.out, *paper_paths(options)], options.overwrite)
    if options.resume:
        search = resume_saved(options.pairs, Project.formula_run, options)
    else:
        search = FormulaRun(_pairs(options), chosen_settings(options, FormulaSettings, FORMULA_EXAMPLES))
    for note in search.pairs.remarks(search.settings.repeats):
        tell(note)
    if is_experiment(options):
        experiment_with(search, options)
        return
    questions = {text: _inputs_in(text, search.pairs) for text in (*search.pairs.questions, *options.at)}
    for text in options.solve:
        if typed_number(text.rpartition("=")[2].strip()) is None:
            raise number_fault(text, f"--solve {text}")
    drain(search, _progress_words, options)
    found = search.result()
    faults: list[InputError] = []
    try:
        save_all(search, options.out, options.overwrite)
        save_for_paper(found, options)
    finally:
        questions = {text: questions[text] for text in _answers("--at", questions, found.answer, faults)}
        solved = _answers("--solve", options.solve, partial(_solved, found), faults)
        if options.json:
            print_json(_summary(found, search.pairs, questions, solved) | progress_fields(search.progress))
        else:
            _print_summary(found, search, questions, solved)
    for fault in faults[:-1]:
        tell(str(fault))
    if faults:
        raise faults[-1]


def _answers(
    flag: str, questions: Iterable[str], ask: Callable[[str], Any], faults: list[InputError]
) -> dict[str, Any]:
    """The answers that there are. A question that has none adds to `faults`, and costs no other its answer."""
    answers = {}
    for text in questions:
        try:
            answers[text] = ask(text)
        except InputError as fault:
            faults.append(InputError(fault.cause, f"{flag} {text}", fault.remedy))
    return answers


def _solved(found: FoundFormula, question: str) -> list[InversePrediction]:
    inputs, _, output = question.rpartition("=")
    return found.solve(*found.backwards_question(output, inputs))


def _pairs(options: Namespace) -> Pairs:
    words = options.pairs
    if sum(map(bool, (words, options.sequence, options.example))) != 1:
        remedy = "For instance: gaapp formula 1=3 2=5 3=7 10=21\n"
        raise InputError("give one of these: pairs, a file, --sequence or --example", remedy=remedy)
    reading = given(options, ReadSettings)
    for_a_table = [*reading, *(name for name in ("target", "errors") if getattr(options, name))]
    if for_a_table and not (len(words) == 1 and names_a_file(words[0]) and not is_project(words[0])):
        raise InputError("it says how to read a file, so it needs a table", flag_of(for_a_table[0]))
    if options.example:
        return example_pairs(options.example)
    if options.sequence:
        return typed_sequence(options.sequence, options.first)
    if len(words) > 1 or not names_a_file(words[0]):
        return typed_pairs(words, options.first)
    if is_project(words[0]):
        return load_project(words[0]).formula_run().pairs
    pairs = load_pairs(words[0], options.target, errors=options.errors, first=options.first, **reading)
    if not options.target and pairs.output_name != "y":
        tell(f"The output is column {pairs.output_name!r}. Choose another with --target.")
    return pairs


def _inputs_in(question: str, pairs: Pairs) -> list[str]:
    try:
        return typed_row(question, (pairs.preparation or plain_preparation(pairs.names)).schema)
    except InputError as fault:
        raise InputError(fault.cause, f"--at {question}", fault.remedy) from None


def _progress_words(snapshot: FormulaSnapshot) -> str:
    return f"error {snapshot.best.error:.4g}  {snapshot.best.text}"


def _print_summary(
    found: FoundFormula, search: FormulaRun, questions: dict[str, list[str]], solved: dict[str, list[InversePrediction]]
) -> None:
    if found.headline:
        print(found.headline)
    print(printable(f"The best try is {found.text}" if found.no_rule else found.text))
    if found.is_measured:
        _print_measured(found)
    else:
        print(printable(f"{found.verdict.capitalize()}, in {found.arithmetic} arithmetic. {found.explanation}"))
        if found.law:
            print(printable(str(found.law)))
    if found.outliers and found.is_measured:
        print(f"Outliers, in rows counted from 1: {listed(_rows(found.outliers, search.pairs).split(', '), 20)}.")
    elif found.outliers:
        print(f"Pairs set aside, counted from 1: {_rows(found.outliers, search.pairs)}.")
    elif not found.is_measured and 0 < len(found.missed) <= min(_MOST_MISSES_SHOWN, found.hits):
        print(f"Missed pairs, counted from 1: {_rows(found.missed, search.pairs)}.")
    for rival in found.rivals:
        print(printable(rival.sentence))
    only_fits = found.settings.method == "fit"
    if found.settings.guess and not only_fits:
        guess = judge_guess(found.settings.guess, search.pairs, found.settings)
        print(printable(f"Your guess, {guess.text}: {guess.verdict}. {guess.explanation}"))
    if found.missed and not only_fits:
        _print_front(found)
    print(ending(search.progress))
    for text, inputs in questions.items():
        print(f"F({', '.join(inputs)}) = {found.answer(text)}" + " by that formula, which is no rule" * found.no_rule)
    for text, answers in solved.items():
        others, _, output = text.rpartition("=")
        print(printable(f"F({others or '?'}) = {output} at {solutions_text(answers)}"))


def _print_measured(found: FoundFormula) -> None:
    if found.law:
        print(printable(str(found.law)))
    print(printable(found.explanation))
    if found.constants and not found.no_rule:
        print(f"\n{printable(found.output_name)} = {printable(found.form)}")
        print_table(found.constants_table())
        print()


def _rows(places: tuple[int, ...], pairs: Pairs) -> str:
    """The rows of these pairs as they were given, where some may have been left out."""
    return ", ".join(dict.fromkeys(str(pairs.rows[place] + 1) for place in places))


def _print_front(found: FoundFormula) -> None:
    front = best_of_each_size(found.candidates)
    title, score = ("R²", lambda one: r2_text(one.r2)) if found.is_measured else ("Hits", lambda one: f"{one.hits:,}")
    rows = ([each.text, each.size, score(each), f"{each.error:.4g}"] for each in front)
    if not found.is_measured or not found.constants or found.no_rule:
        print()
    print_table([["Best of each size", "Size", title, "Error"], *rows])
    if found.settings.method == "guided" and front[-1].error < found.error and front[-1].size > found.size:
        print("Longer formulas come closer, but by too little to be worth their length.")
    print()


def _constant_fields(constants: Iterable[Constant]) -> dict[str, Any]:
    return {
        each.name: {name: getattr(each, name) for name in ("value", "error", "interval", "unit")} for each in constants
    }


def _summary(
    found: FoundFormula, pairs: Pairs, questions: dict[str, list[str]], solved: dict[str, list[InversePrediction]]
) -> dict[str, Any]:
    terms = {"next": found.next_terms, "name": found.name or None} if pairs.in_order().is_sequence else {}
    asked = questions.items() if found.is_measured else ()
    return {
        "formula": found.text,
        "verdict": found.verdict,
        "no_rule": found.no_rule,
        "at": {text: found.predict([inputs])[0] for text, inputs in questions.items()},
        **{name: getattr(found, name) for name in ("explanation", "arithmetic", "size", "hits", "error", "missed")},
        "outliers": found.outliers,
        "inputs": found.names,
        "output": found.output_name,
        "form": found.form,
        "constants": _constant_fields(found.constants.values()),
        "law": found.law and {"name": found.law.name, "terms": _constant_fields(found.law.terms)},
        "r2": found.r2,
        "typical_error": found.typical_error,
        "test": found.test and asdict(found.test),
        "intervals": {text: [end[0] for end in found.interval([inputs])] for text, inputs in asked},
        "solved": {text: [each._asdict() for each in answers] for text, answers in solved.items()},
        **terms,
        "notes": found.notes,
        "rivals": [
            {"formula": rival.text, "at": rival.inputs, "value": rival.value, "instead_of": rival.other_value}
            for rival in found.rivals
        ],
        "settings": found.settings.model_dump(),
    }
