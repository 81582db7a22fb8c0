"""The one table of operators, and the codes of the nodes that trees are made of."""

from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from typing import Any

import numpy as np

# Saved files hold these numbers: add new ones, never renumber.
ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, POWER = range(6)
MIN, MAX, SQRT, EXP, LOG, SIN, COS, TANH, ABS, ATAN, ASIN, COSH, TAN, ACOS, SINH, LOG10, ERF = range(6, 23)
GCD, LCM, FACTORIAL, BINOMIAL, ISQRT, DIGIT_SUM, DIGIT_COUNT, REVERSE, JOIN, PRIME = range(23, 33)
DIVISOR_COUNT, DIVISOR_SUM, IF_EQUAL, IF_LESS, RUNNING_SUM, RUNNING_PRODUCT = range(33, 39)
CONSTANT = 95  # all lower codes are for operators
EARLIER = 96  # EARLIER + k is f(x-k)
INPUT = 128  # INPUT + i is input number i

LONGEST_LAG = INPUT - EARLIER - 1

# A choice has four operands: two to compare, then its value where they compare so, and its value elsewhere.
CHOICES = {IF_EQUAL: "==", IF_LESS: "<"}
# A running total joins its operand's values by this operator, as the first input counts from 1 up to its own value.
RUNNING = {RUNNING_SUM: ADD, RUNNING_PRODUCT: MULTIPLY}

# Giving up the smallest int64 keeps the range symmetric, and no kernel can ever divide it by -1.
NO_VALUE = -(2**63)
LARGEST_WHOLE = 2**63 - 1
# Like an overflow, a later prime or the divisors of a larger number have no value during a search.
KERNEL_PRIMES, KERNEL_FACTORED = 10_000, 1_000_000


class Arithmetic(StrEnum):
    WHOLE = "whole"
    REAL = "real"


class Precedence(IntEnum):
    LOOSE = 0  # of a name such as t-t0
    SUM = 1
    PRODUCT = 2
    SIGN = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class Spelling:
    """An operator in each export, with {} for its operands. In a running total, k_ counts up to {x}."""

    python: str
    c: str
    excel: str
    sympy: str


@dataclass(frozen=True)
class Operator:
    """An operator or a function. `whole` or `real` is None where that arithmetic lacks it."""

    code: int
    symbol: str
    cost: int
    precedence: Precedence
    latex: str
    whole: Spelling | None
    real: Spelling | None
    arity: int = 2

    @property
    def is_function(self) -> bool:
        """Whether it is written before its operands, and not between them."""
        return self.precedence is Precedence.ATOM

    @property
    def is_word(self) -> bool:
        """Whether whole arithmetic has it beyond + - * / % ^."""
        return self.is_function and self.whole is not None

    def spelling(self, arithmetic: Arithmetic) -> Spelling | None:
        return self.whole if arithmetic is Arithmetic.WHOLE else self.real


def _infix(symbol: str, whole_c: str) -> dict[str, Any]:
    spaced, tight = f"{{}} {symbol} {{}}", f"{{}}{symbol}{{}}"
    return {
        "whole": Spelling(spaced, f"{whole_c}({{}}, {{}})", tight, spaced),
        "real": Spelling(spaced, spaced, tight, spaced),
    }


def _function(code: int, name: str, cost: int, latex: str = "", arity: int = 1, **differing: str) -> Operator:
    """A real function. `latex` and each export's spelling are a name to put before its operands, or a template."""
    operands = ", ".join(["{}"] * arity)
    names = {"python": f"math.{name}", "c": name, "excel": name.upper(), "sympy": name} | differing
    spelling = Spelling(**{target: own if "{}" in own else f"{own}({operands})" for target, own in names.items()})
    latex = latex if "{}" in latex else (latex or f"\\{name}") + rf"\left({operands}\right)"
    return Operator(code, name, cost, Precedence.ATOM, latex, None, spelling, arity)


def _also_whole(function: Operator, c: str) -> Operator:
    assert function.real
    return replace(function, whole=replace(function.real, c=f"{c}({', '.join(['{}'] * function.arity)})"))


def _word(code: int, name: str, cost: int, excel: str, sympy: str, latex: str = "", arity: int = 1) -> Operator:
    """A function of whole numbers. Python and C call a helper of its name."""
    operands = ", ".join(["{}"] * arity)
    latex = latex or r"\mathrm{{" + name.replace("_", r"\ ") + rf"}}}}\left({operands}\right)"
    call = f"{name}({operands})"
    return Operator(code, name, cost, Precedence.ATOM, latex, Spelling(call, call, excel, sympy), None, arity)


def _choice(code: int, c: str, excel: str, sympy: str, latex: str) -> Operator:
    spelling = Spelling(
        f"({{2}} if {{0}} {CHOICES[code]} {{1}} else {{3}})",
        f"{c}({{}}, {{}}, {{}}, {{}})",
        f"IF({{}}{excel}{{}},{{}},{{}})",
        f"Piecewise(({{2}}, {sympy}({{0}}, {{1}})), ({{3}}, True))",
    )
    return Operator(code, "if", 2, Precedence.ATOM, latex, spelling, None, 4)


def _running(code: int, name: str, python: str, sympy: str, latex: str) -> Operator:
    spelling = Spelling(
        f"{python}({{}} for k_ in counting({{x}}))",
        "{}",  # the export gives each a function of its own
        "{}",  # and a column of its own
        f"{sympy}({{}}, (k_, 1, {{x}}))",
    )
    return Operator(code, name, 4, Precedence.ATOM, latex + "_{{{k} = 1}}^{{{x}}} {}", spelling, None, 1)


# Spreadsheets and SymPy have no loops but these.
_PLACES = 'ROW(INDIRECT("1:"&LEN(ABS({0}))))'
_UP_TO = 'ROW(INDIRECT("1:"&({0})))'
_NUMBERS = 'ROW(INDIRECT("2:"&14*({0})))'  # they hold the nth prime for any n that a sheet has the rows for
_DIVISORS = 'ROW(INDIRECT("1:"&INT(SQRT(14*({0})))))'
_DIVIDES = f"(MOD({_NUMBERS},TRANSPOSE({_DIVISORS}))=0)*(TRANSPOSE({_DIVISORS})<{_NUMBERS})"
_GCD = "Sum(Piecewise((totient(j_), Eq(Mod({0}, j_) + Mod({1}, j_), 0)), (0, True)), (j_, 1, Abs({0}) + Abs({1})))"


def _over_places(term: str, number: str = "{0}") -> str:
    """A SymPy sum of a term, in which @ is the number without its last j_ digits."""
    shortened = f"floor(Abs({number}) / 10**j_)"
    return f"Sum({term.replace('@', shortened)}, (j_, 1, ceiling(log(Abs({number}) + 2))))"


_TABLE = (
    Operator(ADD, "+", 1, Precedence.SUM, "{} + {}", **_infix("+", "add")),
    Operator(SUBTRACT, "-", 1, Precedence.SUM, "{} - {}", **_infix("-", "subtract")),
    Operator(MULTIPLY, "*", 1, Precedence.PRODUCT, r"{} \cdot {}", **_infix("*", "multiply")),
    Operator(
        DIVIDE,
        "/",
        2,
        Precedence.PRODUCT,
        r"\frac{{{}}}{{{}}}",
        whole=Spelling(
            "divide({}, {})",
            "divide({}, {})",
            "QUOTIENT({},{})",
            "sign({0}) * sign({1}) * floor(Abs({0}) / Abs({1}))",
        ),
        real=Spelling("{} / {}", "divide({}, {})", "{}/{}", "{} / {}"),
    ),
    Operator(
        REMAINDER,
        "%",
        2,
        Precedence.PRODUCT,
        r"{} \,\%\, {}",
        whole=Spelling(
            "remainder({}, {})",
            "rem({}, {})",
            "(({0})-({1})*QUOTIENT({0},{1}))",  # MOD fails where the quotient is large
            "sign({0}) * Mod(Abs({0}), Abs({1}))",
        ),
        real=None,
    ),
    Operator(
        POWER,
        "^",
        3,
        Precedence.POWER,
        "{}^{{{}}}",
        whole=Spelling(
            "power({}, {})",
            "power({}, {})",
            "IF({1}>0,POWER({0},{1}),IF({1}=0,1,NA()))",
            "Piecewise((Pow({0}, {1}), {1} >= 0))",
        ),
        real=Spelling("math.pow({}, {})", "power({}, {})", "IF({1}=0,1,POWER({0},{1}))", "{}**{}"),
    ),
    _function(SQRT, "sqrt", 2, r"\sqrt{{{}}}"),
    _function(EXP, "exp", 3, c="exp(checked({}))"),
    _function(LOG, "log", 3, r"\ln", excel="LN"),
    _function(SIN, "sin", 3),
    _function(COS, "cos", 3),
    _function(TANH, "tanh", 3, c="tanh(checked({}))"),
    _also_whole(_function(ABS, "abs", 2, r"\left|{}\right|", python="abs", c="fabs", sympy="Abs"), "absolute"),
    _also_whole(_function(MIN, "min", 3, arity=2, python="min", c="smaller", sympy="Min"), "smaller"),
    _also_whole(_function(MAX, "max", 3, arity=2, python="max", c="larger", sympy="Max"), "larger"),
    _function(ATAN, "atan", 4, r"\arctan", c="atan(checked({}))"),
    _function(ASIN, "asin", 4, r"\arcsin"),
    _function(COSH, "cosh", 4),
    _choice(IF_EQUAL, "if_equal", "=", "Eq", "{} = {}"),
    _choice(IF_LESS, "if_less", "<", "Lt", "{} < {}"),
    _word(GCD, "gcd", 4, "GCD(ABS({}),ABS({}))", _GCD, arity=2),
    _word(LCM, "lcm", 4, "LCM(ABS({}),ABS({}))", f"(Abs(({{0}}) * ({{1}})) / Max(1, {_GCD}))", arity=2),
    _word(FACTORIAL, "factorial", 3, "FACT({})", "factorial({})", "{}!"),
    _word(
        BINOMIAL,
        "binomial",
        4,
        "IF({0}<0,NA(),IF(OR({1}<0,{1}>{0}),0,COMBIN({0},{1})))",
        "binomial({}, {})",
        r"\binom{{{}}}{{{}}}",
        arity=2,
    ),
    _word(ISQRT, "isqrt", 4, "INT(SQRT({}))", "floor(sqrt({}))", r"\left\lfloor \sqrt{{{}}} \right\rfloor"),
    _word(
        DIGIT_SUM,
        "digit_sum",
        4,
        f"SUMPRODUCT(--MID(ABS({{0}}),{_PLACES},1))",
        f"(Abs({{0}}) - 9 * {_over_places('@')})",
    ),
    _word(DIGIT_COUNT, "digit_count", 5, "LEN(ABS({}))", f"(1 + {_over_places('Min(1, @)')})"),
    _word(
        REVERSE,
        "reverse",
        4,
        f"SUMPRODUCT(SIGN({{0}})*MID(ABS({{0}}),{_PLACES},1)*10^({_PLACES}-1))",
        f"(sign({{0}}) * 10**{_over_places('Min(1, @)')} * (Abs({{0}}) - 99 * {_over_places('@ / 10**j_')}))",
    ),
    _word(
        JOIN,
        "join",
        4,
        "IF({1}<0,NA(),VALUE(({0})&({1})))",
        f"(({{0}}) * 10**(1 + {_over_places('Min(1, @)', '{1}')}) + sign(2 * ({{0}}) + 1) * ({{1}}))",
        arity=2,
    ),
    _word(
        PRIME,
        "prime",
        4,
        f"SUMPRODUCT(SMALL({_NUMBERS}+1E9*(MMULT({_DIVIDES},{_DIVISORS})>1),{{0}}))",
        "(1 + Sum(Min(1, Max(0, {0} - primepi(j_))), (j_, 1, ceiling(2 * ({0}) * log({0} + 2)))))",
    ),
    _word(DIVISOR_COUNT, "divisor_count", 5, f"SUMPRODUCT(--(MOD({{0}},{_UP_TO})=0))", "divisor_sigma({}, 0)"),
    _word(DIVISOR_SUM, "divisor_sum", 5, f"SUMPRODUCT((MOD({{0}},{_UP_TO})=0)*{_UP_TO})", "divisor_sigma({})"),
    _running(RUNNING_SUM, "running_sum", "sum", "Sum", r"\sum"),
    _running(RUNNING_PRODUCT, "running_product", "math.prod", "Product", r"\prod"),
    # Only in what users type
    _function(TAN, "tan", 4),
    _function(ACOS, "acos", 4, r"\arccos"),
    _function(SINH, "sinh", 4),
    _function(LOG10, "log10", 3, r"\log_{{10}}", sympy="log({}, 10)"),
    _function(ERF, "erf", 4, r"\mathrm{{erf}}", c="erf(checked({}))"),
)

OPERATORS = {operator.code: operator for operator in _TABLE}
BY_SYMBOL = {operator.symbol: operator for operator in _TABLE}

WORD_CODES = frozenset(operator.code for operator in _TABLE if operator.is_word)

# For kernels, at min(code, CONSTANT). Every leaf costs 1.
ARITIES = np.array([OPERATORS[code].arity if code in OPERATORS else 0 for code in range(CONSTANT + 1)])
COSTS = np.array([OPERATORS[code].cost if code in OPERATORS else 1 for code in range(CONSTANT + 1)])


def operator_codes(symbols: tuple[str, ...], arithmetic: Arithmetic, words: bool = False) -> np.ndarray:
    """The codes of those of the chosen operators that an arithmetic has. Whole words count only if asked for."""
    left_out = WORD_CODES if arithmetic is Arithmetic.WHOLE and not words else ()
    chosen = [each.code for each in _TABLE if each.symbol in symbols and each.spelling(arithmetic)]
    return np.array([code for code in chosen if code not in left_out], np.int16)
