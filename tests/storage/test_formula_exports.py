"""Each export is run by the tool that it is for, and must give gaapp's own values."""

import ctypes
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import sympy

from gaapp.errors import InputError
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.operators import NO_VALUE, Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.storage.formula_exports import EXPORTS

WHOLE, REAL = Arithmetic
AWKWARD = ("E", "gamma", "lambda", "mass (kg)", "mass_kg", "x1", "x10", "f", "int", "M_PI", "NAN", "math", "pi", "2nd")
AWKWARD += (
    'say "hi"',
    "it's",
    "two\nlines",
    "*/ end",
    "<b>bold</b>",
    "=1+1",
    "back\\",
    "größe",
    "θ",
    "{0}",
    "power",
    "max",
)

WHOLE_ROWS = [(x, y) for x in (-7, -1, 0, 2, 9) for y in (-2, 0, 3)]
REAL_ROWS = [(x, y) for x in (-1.5, 0, 0.7, 3) for y in (-2, 0, 0.25)]
TERMS = [(x,) for x in (5, 6, 7, 30)]


def with_awkward_names(arithmetic):
    plain = [f"v{number}_" for number in range(len(AWKWARD))]
    formula = parse(" + ".join(f"{weight}*{name}^2" for weight, name in enumerate(plain, 2)), arithmetic, tuple(plain))
    return replace(formula, names=AWKWARD), [tuple(range(1, len(AWKWARD) + 1))]


def case(text, arithmetic, rows):
    return parse(text, arithmetic, ("x", "y")[: len(rows[0])]), rows


def with_fractions(text, rows):
    return replace(case(text, WHOLE, rows)[0], keeps_fractions=True), rows


CASES = {
    "fractions": with_fractions("9x / 5 + 32 + 1 / 2 + x / y + (x / 2) % 3 + 2^y", WHOLE_ROWS),
    "even division": with_fractions("x (x + 1) / 2", [(3,), (-4,), (3_000_000_001,)]),
    "halving": with_fractions("f(x-1) / 2, f(5) = 6", TERMS),
    "division": case("x / y * 100 + x % y", WHOLE, WHOLE_ROWS),
    "nested division": case("50 * (x % 4) / (x / -2 - y) - -x % (y % 2 + 5)", WHOLE, WHOLE_ROWS),
    "whole powers": case("x^y - (-x^2) + (-2)^3 * (x^2)^3 + 2^y^2", WHOLE, WHOLE_ROWS),
    "choices": case("if x < y then (if y == 0 then 7 else x / y) else if x % 2 == 0 then -x else 3", WHOLE, WHOLE_ROWS),
    "halve or triple": with_fractions("if x % 2 == 0 then x / 2 else 3x + 1", [(-3,), (6,), (7,)]),
    "whole knees": case("100 min(x, y) + 10 max(x, -y) + abs(x)", WHOLE, WHOLE_ROWS),
    "common factors": case("100 gcd(x - 3, 2y) - lcm(x, y + 1)", WHOLE, WHOLE_ROWS),
    "counting": case("(x + 1)! - binomial(x + 1, y)", WHOLE, WHOLE_ROWS),
    "root and digits": case("isqrt(x + 7) + 10 digit_count(500 x) + 100 digit_sum(137 x - y)", WHOLE, WHOLE_ROWS),
    "reversal": case("reverse(160 x + y)", WHOLE, WHOLE_ROWS),
    "joining": case("join(x - y, 5y)", WHOLE, WHOLE_ROWS),
    "primes": case("prime(x + 2)", WHOLE, [(-2,), (-1,), (0,), (3,), (23,)]),
    "divisors": case("100 divisor_count(4x) + divisor_sum(x + y)", WHOLE, WHOLE_ROWS),
    "running totals": case("running_sum(x^2 - y) - x * running_product(x + y)", WHOLE, WHOLE_ROWS),
    "words in a recurrence": case("f(x-1) + digit_sum(f(x-1)), f(5) = 1", WHOLE, TERMS),
    "wide constants": case("100000 * 100000 * x", WHOLE, WHOLE_ROWS),
    "fibonacci": case("f(x-1) + f(x-2), f(5) = 5, f(6) = 8", WHOLE, TERMS),
    "late start": case("3 f(x-1) + x, f(4) = 7, f(5) = 1, f(6) = 2", WHOLE, TERMS),
    "recurrence with x": case("x - 3 f(x-2) / 2, f(-1) = -4, f(0) = 9", WHOLE, TERMS),
    "gravity": case("6.674e-11 * x / y^2 + 1 / 2 * 1e-12", REAL, REAL_ROWS),
    "functions": case("sqrt(x) + exp(-x^2) * sin(pi y) - cos(x) / tanh(abs(y) + 1) + log(x + 1)", REAL, REAL_ROWS),
    "knees": case("max(x - 0.5, 0) - 2 min(x y, -y)^2", REAL, REAL_ROWS),
    "angles": case("atan(x) + asin(x / 4) * acos(y / 3) - tan(y)", REAL, REAL_ROWS),
    "rare functions": case("cosh(x) - sinh(y) + log10(x + 2) * erf(y)", REAL, REAL_ROWS),
    "real powers": case("x^y - x^(1/3) + 1e24^-1", REAL, REAL_ROWS),
    "constant": case("-2.5", REAL, REAL_ROWS),
    "real recurrence": case("1.05 f(x-1) + 1 / x, f(5) = 100", REAL, TERMS),
    "whole names": with_awkward_names(WHOLE),
    "real names": with_awkward_names(REAL),
}
# In SymPy these are sums within sums, which it cannot always work out.
NESTED_CASES = {
    "a total in a recurrence": case("f(x-1) - running_sum(gcd(x, 6)), f(5) = 1", WHOLE, TERMS),
    "words of words": case("digit_sum(prime(x)) + divisor_count(reverse(x + 7)) * prime(digit_sum(x))", WHOLE, TERMS),
}
# Symbolic algebra cancels, and knows nothing of where a recurrence starts.
NO_VALUE_CASES = {
    "gap": case("1 / (1 / x) + (1 / y)^0 + exp(log(x + 1))", REAL, REAL_ROWS),
    "gap under a knee": case("max(0, sqrt(x)) + min(1 / y, 1) + asin(x)", REAL, REAL_ROWS),
    "before the start": case("2 f(x-1), f(5) = 1", WHOLE, [(4,), (6,)]),
    "one chain broken": case("f(x-2) + 6 / (x - 3), f(1) = 1, f(2) = 1", WHOLE, [(5,), (6,)]),
    "between terms": case("2 f(x-1), f(5) = 1", REAL, [(4,), (5.5,), (6,)]),
}


def each(cases):
    return pytest.mark.parametrize(("formula", "rows"), cases.values(), ids=cases)


def assert_same(values, formula, rows):
    expected = answers(formula, np.array(rows, object))
    if formula.is_whole and float not in map(type, expected):
        assert values == expected
    else:
        np.testing.assert_allclose(np.array(values, float), np.array(expected, float), rtol=1e-12)


@each(CASES | NESTED_CASES | NO_VALUE_CASES | {"exact": case("3^x", WHOLE, [(50,)])})
def test_python_runs_where_nothing_is_installed(formula, rows):
    program = EXPORTS["python"].write(formula) + f"import json; print(json.dumps([f(*row) for row in {rows}]))"
    printed = subprocess.run([sys.executable, "-I", "-S", "-c", program], capture_output=True, check=True).stdout
    assert_same(json.loads(printed), formula, rows)


@pytest.mark.parametrize(("x", "y"), [(37, 98.6), (36.5, 97.7), (5 * 10**30, 9 * 10**30 + 32)])
def test_python_keeps_fractions_and_whole_answers(x, y):
    formula, names = with_fractions("9x / 5 + 32", TERMS)[0], {}
    exec(EXPORTS["python"].write(formula), names)
    assert repr(names["f"](x)) == repr(y)
    assert EXPORTS["excel"].write(formula) == "=9*A2/5+32"


def compiled(formula, folder):
    (folder / "f.c").write_text(EXPORTS["c"].write(formula))
    flags = ["-Wall", "-Werror", "-pedantic", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, "f.c", "-o", "f.so", "-lm"], cwd=folder, check=True)
    function = ctypes.CDLL(str(folder / "f.so")).f
    function.restype = ctypes.c_int64 if "int64_t f(" in EXPORTS["c"].write(formula) else ctypes.c_double
    function.argtypes = [function.restype] * len(formula.names)
    return lambda *row: None if (value := function(*row)) == NO_VALUE else value


needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")


@needs_compiler
@each(CASES | NESTED_CASES | NO_VALUE_CASES)
def test_c(formula, rows, tmp_path):
    function = compiled(formula, tmp_path)
    assert_same([function(*row) for row in rows], formula, rows)


@needs_compiler
def test_c_gives_no_value_rather_than_overflow(tmp_path):
    function = compiled(parse("3^x", WHOLE), tmp_path)
    assert [function(39), function(40)] == [3**39, None]


@needs_compiler
@pytest.mark.parametrize("text", ["tanh(exp(x))", "atan(exp(x))", "erf(exp(x))", "exp(-exp(x))", "1 / cosh(x)"])
def test_c_makes_no_number_of_an_overflow(text, tmp_path):
    function = compiled(formula := parse(text, REAL), tmp_path)
    assert np.isnan(function(1000))
    assert_same([function(1), function(1000)], formula, [(1,), (1000,)])


@each(CASES)
def test_sympy(formula, rows):
    read, symbols = sympy.sympify(EXPORTS["sympy"].write(formula)), [sympy.Symbol(name) for name in formula.names]
    if formula.starts:
        (equation, known), known = read, dict(read[1])
        for x in range(formula.first_input + len(formula.starts), rows[-1][0] + 1):
            known[equation.lhs.subs(symbols[0], x)] = equation.rhs.subs(symbols[0], x).xreplace(known).doit()
        values = [known[equation.lhs.subs(symbols[0], x)] for (x,) in rows]
    else:
        rows = [row for row, value in zip(rows, answers(formula, np.array(rows)), strict=True) if value is not None]
        values = [read.xreplace(dict(zip(symbols, sympy.sympify(row), strict=True))).doit() for row in rows]
    assert_same(values, formula, rows)


@each(CASES)
@pytest.mark.filterwarnings("ignore:path is deprecated:DeprecationWarning")  # as ziamath loads its font
def test_latex_can_be_typeset(formula, rows):
    import ziamath

    latex = EXPORTS["latex"].write(formula)
    assert "<b>" not in latex and ziamath.Latex(latex).getsize()[0] > 0


def filled_down(formula, row):
    """The export as a sheet's rows for these inputs, with the answer in the last."""
    *given, last = (line.split("\t") for line in EXPORTS["excel"].write(formula).split("\n"))
    if not given:
        return [["x"], [*map(str, row), *last]]
    given[1][1 : len(row)] = map(str, row[1:])
    return (given + [moved(last, step) for step in range(row[0] + 1)])[: 2 + row[0] - int(given[1][0])]


def moved(cells, rows):
    def lower(reference):
        return f"{reference[1]}{int(reference[2]) + rows}"

    return [re.sub(r"\b([A-Z])(\d+)\b", lower, cell) for cell in cells]


def calculated(sheet, folder):
    """The cells once LibreOffice has read their formulas, parted by tabs and with English numbers."""
    (folder / "sheet.csv").write_text("\n".join(map("\t".join, sheet)))
    reading = "--infilter=CSV:9,,76,1,,1033,false,false,false,false,false,-1,true"
    writing = ["--convert-to", "csv:Text - txt - csv (StarCalc):9,,76,1,,1033,false,false,false", "--outdir", "out"]
    command = ["soffice", f"-env:UserInstallation={folder.as_uri()}", "--headless", reading, *writing, "sheet.csv"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return [line.split("\t") for line in (folder / "out" / "sheet.csv").read_text().splitlines()]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_spreadsheet_calculates_the_same(tmp_path):
    sheet, checks = [], []
    for name, (formula, rows) in (CASES | NESTED_CASES).items():
        for row, value in zip(rows, answers(formula, np.array(rows, object)), strict=True):
            # A column of totals starts at 1, and spreadsheets take odd roots of negative numbers.
            if row[0] > 0 or name not in ("running totals", "real powers"):
                sheet += [moved(cells, len(sheet)) for cells in filled_down(formula, row)]
                checks.append((name, row, len(sheet) - 1, np.nan if value is None else value))
    cells, wrong = calculated(sheet, tmp_path), []
    for name, row, line, value in checks:
        text = cells[line][len(row)]
        if (np.nan if text.startswith(("#", "Err")) else float(text)) != pytest.approx(value, 1e-12, nan_ok=True):
            wrong.append((name, row, text, value))
    assert wrong == []


@pytest.mark.parametrize(
    ("text", "arithmetic", "cells"),
    [
        ("-x^2 + 2^(y^3) + x^y", REAL, "=-(A2^2)+2^(B2^3)+IF(B2=0,1,POWER(A2,B2))"),
        ("6.674e-11 pi log(x)", REAL, "=6.674E-11*PI()*LN(A2)"),
        ("3 * (x % y) - x / 2", WHOLE, "=3*(A2-B2*QUOTIENT(A2,B2))-QUOTIENT(A2,2)"),
        ("(x + 1) % (y - 2)", WHOLE, "=((A2+1)-(B2-2)*QUOTIENT(A2+1,B2-2))"),
        ("if x < y then gcd(x, y) else (x + 1)!", WHOLE, "=IF(A2<B2,GCD(ABS(A2),ABS(B2)),FACT(A2+1))"),
        ("1 + running_sum(x^2)", WHOLE, "x\tx2\tf(x)\trunning_sum\n0\t1\t\t0\n=A2+1\t=B2\t=1+D3\t=D2+(A3^2)"),
        ("f(x-1) + x f(x-2), f(0) = 1, f(1) = -2", WHOLE, "x\tf(x)\n0\t1\n1\t-2\n=A3+1\t=B3+A4*B2"),
    ],
)
def test_excel(text, arithmetic, cells):
    assert EXPORTS["excel"].write(parse(text, arithmetic, ("x",) if "f(" in text else ("x", "y"))) == cells


@pytest.mark.parametrize(
    ("target", "text", "reason"),
    [
        ("c", "x + 99999999999999999999", "64 bits"),
        ("excel", "x + 1234567890123456", "15 digits"),
        ("excel", "x" + " % 7" * 12, "8,192 characters"),
        ("sympy", "x" + " % 7" * 100, "far too long"),
        ("python", "x" + " / 7" * 200, "nested deeper"),
    ],
    ids=range(5),
)
def test_a_target_says_why_it_cannot(target, text, reason):
    with pytest.raises(InputError, match=reason):
        EXPORTS[target].write(parse(text, WHOLE))
