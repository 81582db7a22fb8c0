"""The settings of a network search."""

from collections.abc import Mapping
from numbers import Integral
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from gaapp.errors import InputError
from gaapp.settings.base import AS_TEXT, About
from gaapp.settings.search import GENERATIONS_HELP, Generations, SearchSettings

Method = Literal["grow", "hybrid", "evolve", "classic", "backprop"]
Crossover = Literal["one-point", "two-point", "uniform", "arithmetic"]
Scaling = Literal["none", "minmax", "zscore", "softmax", "energy", "robust"]
Metric = Literal["1/mse", "accuracy", "se-sp", "se-pp", "se-sp-ac", "se-sp-pp-np-ac", "f1", "f1.5", "f3"]

METHODS: tuple[Method, ...] = get_args(Method)
SCALINGS: tuple[Scaling, ...] = get_args(Scaling)[:5]  # those that have classic codes, in their order
METRICS: tuple[Metric, ...] = get_args(Metric)  # likewise

MOST_HIDDEN_LAYERS = 16
MOST_NEURONS = 10_000  # in one layer
MOST_ROWS_IN_STEP = 4096

_EVOLVING = ("grow", "hybrid", "evolve", "classic")
_MODERN = ("hybrid", "evolve", "backprop")
_AIMING = ("classic", "backprop")  # at outputs of 0.9 and 0.1, which a sigmoid can reach

Layers = Annotated[tuple[Annotated[int, Field(ge=1, le=MOST_NEURONS)], ...], Field(max_length=MOST_HIDDEN_LAYERS)]
OneIn = Annotated[int, Field(ge=1, le=1_000_000_000)]
Share = Annotated[float, Field(ge=0, le=0.9)]


class NetworkSettings(SearchSettings):
    method: Annotated[
        Method,
        About(
            "Method",
            "grow evolves the structure of a network that is small enough to read. hybrid is faster, and its networks "
            "are large. evolve uses no gradients. classic has integer genes, and is the one to teach with. backprop "
            "trains one network, as a yardstick. With hidden layers or an activation given, the default is hybrid.",
        ),
    ] = "grow"
    generations: Annotated[
        Generations | None,
        About(
            "Generations",
            GENERATIONS_HELP,
            unset="no limit",
            defaults={"classic": 200, "evolve": 1500, "backprop": 1000},
        ),
    ] = None
    max_size: Annotated[
        Annotated[int, Field(ge=1, le=1_000_000_000)] | None,
        About("Most weights", "A budget for the network's weights and biases.", methods=("grow",), unset="no limit"),
    ] = None
    hidden: Annotated[
        Layers | None,
        About(
            "Hidden layers",
            "How many neurons each hidden layer has.",
            methods=METHODS[1:],
            unset="chosen from the data",
        ),
    ] = None
    activation: Annotated[
        Literal["sigmoid", "tanh", "relu"],
        About(
            "Activation",
            "The function of the hidden neurons. A .nn file cannot hold relu.",
            methods=_MODERN,
            defaults={"classic": "sigmoid", "backprop": "sigmoid"},
        ),
    ] = "relu"
    scaling: Annotated[
        Scaling,
        About(
            "Scaling",
            "How inputs are scaled: minmax from 0 to 1, zscore to mean 0 and deviation 1, softmax to the sigmoid of "
            "the z-score, energy to rows of length 1. robust is zscore, after taming any column that has wild cells "
            "or a long tail. It is stored in the network.",
            defaults={"classic": "zscore"},
        ),
    ] = "robust"
    population: Annotated[
        int,
        Field(ge=2, le=1_000_000),
        About(
            "Population",
            "How many organisms evolve together. In hybrid each is a committee of six networks, unless you set the "
            "hidden layers. In classic, about this many survive and as many are born.",
            methods=_EVOLVING,
            defaults={"grow": 24, "classic": 50, "evolve": 100},
        ),
    ] = 2
    crossover: Annotated[
        OneIn,
        About(
            "Crossover, 1 in",
            "The chance, 1 in this many, that a neuron takes after both parents. In grow, that a child does.",
            _EVOLVING,
            defaults={"grow": 4, "evolve": 1},
        ),
    ] = 2
    crossover_kinds: Annotated[
        tuple[Crossover, ...],
        About(
            "Kinds of crossover",
            "Each child draws one. one-point and two-point cut a neuron's genes, uniform takes each bit from either "
            "parent, and arithmetic keeps the bits that both have.",
            methods=("classic",),
        ),
    ] = ("one-point", "two-point")
    mutation: Annotated[
        OneIn,
        About(
            "Mutation, 1 in",
            "The chance, 1 in this many, that a child is mutated. In evolve, that each of its genes is.",
            methods=_EVOLVING,
            defaults={"classic": 1000, "evolve": 10},
        ),
    ] = 1
    mutation_size: Annotated[
        float,
        Field(ge=0.001, le=1000),
        About("Mutation size", "How far a mutation moves a weight, as a multiple of the usual step.", ("evolve",)),
    ] = 1.0
    selection: Annotated[
        bool,
        About(
            "Selection and breeding",
            "When off, no organism dies and none is born, so there is no crossover either: each only goes on learning, "
            "and in grow being pruned. In evolve, parents are drawn by lot instead. It shows what evolution adds.",
            methods=("grow", "hybrid", "evolve"),
            rare=True,
        ),
    ] = True
    batch: Annotated[
        Annotated[int, Field(ge=1, le=1_000_000_000)] | None,
        About(
            "Rows at a time",
            "How many rows each gradient step looks at. In evolve, how many each generation is ranked on.",
            methods=_MODERN,
            rare=True,
        ),
    ] = None
    metric: Annotated[
        Metric,
        About(
            "Validation metric",
            "Chooses the network that is kept. Names such as se-sp are geometric means of sensitivity (se), "
            "specificity (sp), positive and negative predictive value (pp, np) and accuracy (ac).",
        ),
    ] = "1/mse"
    threshold: Annotated[
        Annotated[float, Field(gt=0, lt=1)] | None,
        About(
            "Threshold",
            "With two classes, a chance above this means the positive class.",
            rare=True,
            defaults={"classic": 0.5},
        ),
    ] = None
    tolerance: Annotated[
        float,
        Field(ge=0, le=1),
        About(
            "Tolerance",
            "Stop when the mean outputs have been this close to their targets for ten generations.",
            methods=_AIMING,
            rare=True,
        ),
    ] = 0.05
    patience: Annotated[
        Generations | None,
        About("Patience", "Stop after this many generations with no progress.", methods=("grow", *_MODERN), rare=True),
    ] = None
    balance: Annotated[
        bool,
        About(
            "Balance classes",
            "Let every class count the same in the decision, however few rows it has. More rows of a rare class are "
            "then found, at more false alarms.",
            rare=True,
            defaults={"classic": False},
        ),
    ] = True
    positive: Annotated[
        str | None,
        AS_TEXT,
        About("Positive class", "Of two classes, the one that the threshold is for.", rare=True, unset="from the data"),
    ] = None
    validation_share: Annotated[
        Share, About("Validation share", "The share of each class that is used to choose the network that is kept.")
    ] = 0.25
    test_share: Annotated[
        Share, About("Test share", "The share of the other rows that is set aside, and used only for the report.")
    ] = 0.35
    rate: Annotated[
        float,
        Field(gt=0, le=100),
        About("Learning rate", "How far each gradient step goes.", methods=("backprop",)),
    ] = 0.2
    momentum: Annotated[
        float,
        Field(ge=0, lt=1),
        About("Momentum", "How much of each step carries over to the next.", methods=("backprop",)),
    ] = 0.7

    @property
    def targets(self) -> tuple[float, float]:
        """What an output is meant to be for rows of other classes, and for rows of its own."""
        return (0.1, 0.9) if self.method in _AIMING else (0.0, 1.0)

    @property
    def learns_from_validation_rows(self) -> bool:
        return self.method == "grow" or (self.method == "hybrid" and self.hidden is None)

    @property
    def is_cross_validated(self) -> bool:
        """Whether each generation is scored in folds of all rows but the test rows, and not on the validation rows."""
        return self.method == "hybrid" and self.learns_from_validation_rows

    def changed(self, **values: Any) -> Self:
        leaves_grow = values.get("method", "grow") != "grow"  # and with it the budget, which no other method heeds
        return super().changed(**({"max_size": None} if leaves_grow and self.method == "grow" else {}) | values)

    def differences(self) -> dict[str, Any]:
        own = super().differences()
        return {"method": self.method} | own if self.method_of(own) != self.method else own

    @classmethod
    def method_of(cls, values: Mapping[str, Any]) -> str:
        """The method for these values: `hybrid` where they name layers or an activation, which `grow` lacks."""
        is_layered = values.get("hidden") is not None or "activation" in values
        return str(values.get("method", "hybrid" if is_layered else "grow"))

    @model_validator(mode="after")
    def _with_short_steps(self) -> Self:
        if self.method in ("hybrid", "backprop") and (self.batch or 0) > MOST_ROWS_IN_STEP:
            cause = f"a gradient step takes at most {MOST_ROWS_IN_STEP:,} rows, not {self.batch:,}"
            raise InputError(cause, "batch", field="batch")
        return self

    @field_validator("hidden", "crossover_kinds", mode="before")
    @classmethod
    def _one_as_several(cls, value: Any) -> Any:
        return (value,) if isinstance(value, Integral | str) else value
