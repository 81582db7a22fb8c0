"""The settings of the search for a formula."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, field_validator

from gaapp.settings.base import About
from gaapp.settings.search import SECONDS_HELP, Generations, SearchSettings, Seconds

Symbol = Literal[
    "+",
    "-",
    "*",
    "/",
    "%",
    "^",
    "sqrt",
    "exp",
    "log",
    "sin",
    "cos",
    "tanh",
    "abs",
    "min",
    "max",
    "atan",
    "asin",
    "cosh",
    "if",
    "gcd",
    "lcm",
    "factorial",
    "binomial",
    "isqrt",
    "digit_sum",
    "digit_count",
    "reverse",
    "join",
    "prime",
    "divisor_count",
    "divisor_sum",
    "running_sum",
    "running_product",
]
Chance = Annotated[float, Field(ge=0, le=1)]

_SEARCHES = ("guided", "classic")


def _classic(label: str, help: str) -> About:
    return About(label, help, methods=("classic",), rare=True)


class FormulaSettings(SearchSettings):
    method: Annotated[
        Literal["guided", "classic", "fit"],
        About(
            "Method",
            "guided starts from the best small formulas and evolves them with crossover. "
            "classic evolves random trees by mutation alone, for one whole input. "
            "fit evolves only the constants of your guess.",
        ),
    ] = "guided"
    arithmetic: Annotated[
        Literal["whole", "real"] | None,
        About(
            "Arithmetic",
            "Whole arithmetic is exact, and may drop remainders. Unless you choose, whole pairs get it first.",
            methods=("guided",),
        ),
    ] = None
    operators: Annotated[
        tuple[Symbol, ...],
        Field(min_length=1),
        About(
            "Operators",
            'What formulas may use. % and the words from "if" on are for whole numbers only. '
            "Of the other functions, whole arithmetic has abs, min and max.",
            methods=_SEARCHES,
        ),
    ] = get_args(Symbol)
    population: Annotated[
        int,
        Field(ge=16, le=200_000),
        About("Population", "How many formulas each generation has.", methods=_SEARCHES, defaults={"classic": 5700}),
    ] = 2000
    generations: Annotated[
        Generations | None,
        About("Generations", "Stop after this many generations and shortcuts together.", unset="no limit"),
    ] = None
    seconds: Annotated[Seconds | None, About("Time limit, s", SECONDS_HELP, unset="no limit")] = 10.0
    guess: Annotated[
        str | None,
        About(
            "Your guess",
            "A formula of your own, such as 2x + 1, or a model such as a*exp(-x/tau) + c, whose constants are fitted. "
            "It is scored and joins the population.",
            unset="none",
        ),
    ] = None
    noise: Annotated[
        Literal["constant", "relative", "counts"] | None,
        About(
            "Noise",
            "Whether measurements scatter alike everywhere, in proportion to their size, or as its square root. "
            "Error bars overrule it. Unless you choose, a search finds out, and your own model has constant noise.",
            methods=("guided", "fit"),
            rare=True,
        ),
    ] = None
    test_share: Annotated[
        Annotated[float, Field(ge=0, le=0.5)] | None,
        About(
            "Test share",
            "The share of the rows that the search never sees, to test its answer. Unless you choose, it is 0.2 of a "
            "table of 100 rows and 3 inputs or more, and 0 in the Python API.",
            methods=("guided",),
            rare=True,
        ),
    ] = None
    recurrences: Annotated[
        bool,
        About(
            "Recurrences",
            "Let the formula for a sequence use earlier outputs, as in f(x-1) + f(x-2).",
            methods=("guided",),
            rare=True,
        ),
    ] = True
    shortcuts: Annotated[
        bool,
        About(
            "Shortcuts",
            "Algebra that finds many formulas at once. Without it evolution works alone, from random trees.",
            methods=("guided",),
        ),
    ] = True
    evolution: Annotated[
        bool,
        About(
            "Evolution",
            "Turn it off to see what the shortcuts and the building blocks find on their own.",
            methods=("guided",),
            rare=True,
        ),
    ] = True
    patience: Annotated[
        Generations | None,
        About(
            "Patience",
            "Give up after this many generations and shortcuts with no improvement.",
            methods=("guided",),
            rare=True,
            unset="never",
        ),
    ] = 2000
    repeats: Annotated[
        bool,
        About(
            "Repeated measurements",
            "The same input is meant to have different outputs, so no note names such rows among a few whole pairs.",
            rare=True,
        ),
    ] = False

    constant_chance: Annotated[
        Chance, _classic("Constant change chance", "The chance that a constant changes as it is copied to a child.")
    ] = 2 / 11
    constant_step: Annotated[
        float,
        Field(ge=0, le=10),
        _classic("Constant step", "The most that a constant changes by, as a share of itself. It is always 1 or more."),
    ] = 0.1
    restructure_chance: Annotated[
        Chance,
        _classic("Restructure chance", "The chance that an operator grows, shrinks, changes or gets a new side."),
    ] = 0.01
    upkeep_interval: Annotated[
        int,
        Field(ge=1, le=1_000_000_000),
        _classic("Upkeep interval", "Duplicates and large trees are replaced after every this many generations."),
    ] = 10
    most_leaves: Annotated[
        int, Field(ge=2, le=80), _classic("Most leaves", "Upkeep replaces the trees that have more leaves than this.")
    ] = 15
    restart_interval: Annotated[
        int,
        Field(ge=1, le=1_000_000_000),
        _classic("Restart interval", "Every tree is replaced after this many generations."),
    ] = 5700

    @field_validator("operators", mode="before")
    @classmethod
    def _split(cls, operators: Any) -> Any:
        """The operators as a sequence, even from one text such as "+ - *"."""
        return (
            tuple(operators.replace(",", " ").replace("**", "^").split()) if isinstance(operators, str) else operators
        )

    @field_validator("guess")
    @classmethod
    def _blank_is_none(cls, guess: str | None) -> str | None:
        return guess if guess and guess.strip() else None
