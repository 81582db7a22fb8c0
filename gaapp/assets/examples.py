"""The examples that come with gaapp. CREDITS.md says where their data comes from."""

import csv
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import Any

import numpy as np

from gaapp.errors import InputError

Records = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Example:
    """A small table whose last column is the label or the output, and the settings that suit it."""

    title: str
    description: str
    make: Callable[[], Records] = field(repr=False)  # the header, then the rows
    settings: dict[str, Any] = field(default_factory=dict)
    positive: str | None = None  # the positive class, where the default is not the right one
    watch: str = ""  # what to watch for as it runs
    experiment: tuple[str, tuple[Any, ...]] | None = None  # a setting, and values of it that are worth comparing
    pace: str = "Automatic"  # as the window names it

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(map(str, self.make()[0]))

    def rows(self) -> list[tuple[str, ...]]:
        return [tuple(map(str, row)) for row in self.make()[1:]]


def find_example(name: str, examples: Mapping[str, Example]) -> Example:
    if name not in examples:
        raise InputError(f"there is none named {name!r}", "example", f"Choose {', '.join(examples)}", field="example")
    return examples[name]


def _table(name: str) -> list[list[str]]:
    return list(csv.reader((files(__package__) / "tables" / f"{name}.csv").read_text("utf-8").splitlines()))


def _iris_in_two_classes() -> Records:
    header, *rows = _table("iris")
    return [header] + [
        [*(round(10 * float(size)) for size in sizes), species if species == "virginica" else "setosa or versicolor"]
        for *sizes, species in rows
    ]


def _points(points: np.ndarray, classes: Iterable[str]) -> Records:
    rows = [(f"{across:.3f}", f"{up:.3f}", name) for (across, up), name in zip(points, classes, strict=True)]
    return [("across", "up", "class"), *rows]


def _xor() -> Records:
    corners = np.tile([(0, 0), (0, 1), (1, 0), (1, 1)], (75, 1))
    points = corners + np.random.default_rng(0).normal(0, 0.13, corners.shape)
    return _points(points, ("same" if across == up else "different" for across, up in corners))


def _spirals() -> Records:
    radii = np.sqrt(np.linspace(0.01, 1, 400))  # so that points lie evenly along the arm
    arm = radii[:, None] * np.column_stack([np.cos(3.5 * np.pi * radii), np.sin(3.5 * np.pi * radii)])
    points = np.vstack([arm, -arm]) + np.random.default_rng(0).normal(0, 0.02, (2 * len(arm), 2))
    return _points(points, ["first arm"] * len(arm) + ["second arm"] * len(arm))


def _moons() -> Records:
    rng, sides = np.random.default_rng(0), np.resize([1, -1], 240)
    angles = rng.uniform(0, np.pi, len(sides))
    points = sides[:, None] * np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25])
    return _points(points + rng.normal(0, 0.1, points.shape), np.where(sides > 0, "upper", "lower"))


def _rings() -> Records:
    rng, is_inner = np.random.default_rng(0), np.resize([True, False], 300)
    radii, angles = rng.normal(np.where(is_inner, 0.3, 0.85), 0.09), rng.uniform(0, 2 * np.pi, len(is_inner))
    points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return _points(points, np.where(is_inner, "inner", "outer"))


def _hill() -> Records:
    rng = np.random.default_rng(0)
    east, north = rng.uniform(-1, 1, (2, 250))
    height = 100 * np.exp(-2.5 * ((east - 0.4) ** 2 + (north - 0.25) ** 2)) + rng.normal(0, 2, len(east))
    return [("east", "north", "height"), *zip(east.round(3), north.round(3), height.round(1), strict=True)]


def _exam() -> Records:
    rng, count = np.random.default_rng(0), 400
    study, sleep, shoe = rng.uniform(0, 10, count), rng.uniform(4, 11, count), rng.integers(36, 47, count)
    results = np.where(study - 0.8 * (sleep - 8) ** 2 + rng.normal(0, 0.7, count) > 2.5, "pass", "fail")
    return [("study", "sleep", "shoe size", "result"), *zip(study.round(1), sleep.round(1), shoe, results, strict=True)]


def _heating() -> Records:
    """A house loses heat only when it is cold outside, in proportion to its size, and the more the windier it is."""
    rng, count = np.random.default_rng(0), 400
    outside, area, wind = rng.uniform(-10, 26, count), rng.uniform(40, 200, count), rng.uniform(0, 12, count)
    people, is_insulated = rng.integers(1, 6, count), rng.random(count) < 0.5
    loss = np.maximum(17 - outside, 0) * area * np.where(is_insulated, 0.018, 0.03) * (1 + wind / 30)
    energy = (6 + loss) * rng.normal(1, 0.06, count)
    columns = outside.round(1), area.round().astype(int), wind.round(1), people, np.where(is_insulated, "yes", "no")
    header = "outside (°C)", "area (m²)", "wind (m/s)", "people", "insulated", "energy (kWh)"
    return [header, *zip(*columns, energy.round(1), strict=True)]


def _pairs(inputs: Iterable[object], outputs: Iterable[object], names: tuple[str, str] = ("x", "y")) -> Records:
    return [names, *zip(inputs, outputs, strict=True)]


def _pendulum() -> Records:
    lengths = np.linspace(0.1, 2.5, 25)
    periods = 2 * math.pi * np.sqrt(lengths / 9.81) * np.random.default_rng(0).normal(1, 0.01, len(lengths))
    return _pairs(map("{:.2f}".format, lengths), map("{:.3f}".format, periods), ("length", "period"))


def _peak() -> Records:
    x = np.linspace(-5, 5, 41)
    return _pairs(x, map("{:.4f}".format, x / 2 + 6 / (1 + x**2) + np.sin(3 * x)))


def _tea() -> Records:
    minutes = np.arange(0, 62, 2)
    degrees = 21 + 68 * np.exp(-minutes / 14) + np.random.default_rng(0).normal(0, 0.5, len(minutes))
    return _pairs(minutes, map("{:.1f}".format, degrees), ("time (min)", "temperature (°C)"))


def _riddle() -> Records:
    return [("a", "b", "y"), (2, 3, 10), (7, 2, 63), (6, 5, 66), (8, 4, 96), (3, 9, 36), (5, 1, 30)]


_PURE_EVOLUTION = {"method": "evolve", "hidden": (6,), "activation": "tanh", "population": 48, "generations": 80}

NETWORK_EXAMPLES = {
    "selection": Example(
        "What selection does",
        "Two crescents, and 48 networks that never learn: they are only selected, crossed and mutated.",
        _moons,
        _PURE_EVOLUTION | {"mutation": 2},
        watch="Only the fittest quarter breed, so the border bends to fit. With selection off, any may breed.",
        experiment=("selection", ("on", "off")),
        pace="10 a second",
    ),
    "mutation": Example(
        "Too much mutation",
        "The height of a round hill, for networks whose mutations are 30 times the usual size.",
        _hill,
        _PURE_EVOLUTION | {"mutation": 2, "mutation_size": 30},
        watch="At 30, children are nothing like their parents, so few are better. At 0.03 they barely differ.",
        experiment=("mutation_size", (0.03, 1, 30)),
        pace="10 a second",
    ),
    "few": Example(
        "Too small a population",
        "Two rings, and only four networks to find them with.",
        _rings,
        _PURE_EVOLUTION | {"population": 4, "mutation": 3, "generations": 40},
        watch="Of four networks, few children are better than their parents. More networks try more things.",
        experiment=("population", (4, 20, 200)),
        pace="10 a second",
    ),
    "rings": Example(
        "Growing a neuron",
        "One ring inside another, for a network that starts with no hidden neurons.",
        _rings,
        watch="One neuron can only draw a stripe. A child with two closes the ring, and then spare weights go.",
        pace="1 a second",
    ),
    "noise": Example(
        "A column of noise",
        "Whether 400 made-up students pass, from their hours of study and sleep, and their shoe size.",
        _exam,
        {"max_size": 5},
        watch="Only five weights are allowed. Shoe size tells nothing, so networks that spend one on it lose.",
        pace="1 a second",
    ),
    "iris-classic": Example(
        "Iris, the classic way",
        "Tell Iris virginica from two other species by four sizes in millimetres, with integer genes.",
        _iris_in_two_classes,
        {
            "method": "classic",
            "hidden": (3, 2),
            "generations": 200,
            "population": 50,
            "crossover": 2,
            "mutation": 100,
            "scaling": "zscore",
        },
        positive="setosa or versicolor",
    ),
    "iris": Example(
        "Iris, three species",
        "Name the species of 150 flowers from the sizes of their sepals and petals in centimetres.",
        partial(_table, "iris"),
    ),
    "wine": Example(
        "Wine",
        "Tell which of three cultivars made each of 178 Italian wines, from 13 chemical measurements.",
        partial(_table, "wine"),
    ),
    "breast-cancer": Example(
        "Breast cancer",
        "Tell malignant from benign in 569 samples, from 30 measurements of their cell nuclei.",
        partial(_table, "breast-cancer"),
    ),
    "xor": Example("Exclusive or", "Four clouds of points that no straight line can separate.", _xor),
    "spirals": Example(
        "Two spirals",
        "Two arms wound around each other.",
        _spirals,
        watch="The maps curl further with each neuron that is added, and then spare connections are shed.",
        pace="3 a second",
    ),
    "heating": Example(
        "Heating, a number",
        "Predict a day's energy for 400 made-up houses. One column does not matter.",
        _heating,
        {"max_size": 12},
        watch="Only 12 weights are allowed, so none can be spared for the number of people, which does not matter.",
        pace="3 a second",
    ),
}

FORMULA_EXAMPLES = {
    "peak": Example(
        "A formula evolves",
        "A peak, a slope and a ripple, for evolution alone to find.",
        _peak,
        {"shortcuts": False, "population": 600, "seconds": 60},
        watch="Random formulas breed, and pick up the slope, the peak and the ripple until one matches.",
        experiment=("shortcuts", ("on", "off")),
        pace="3 a second",
    ),
    "tea": Example(
        "A measured curve",
        "A made-up cup of tea cools in a room at 21 °C, under a thermometer that is off by about half a degree.",
        _tea,
        watch="The answer ignores the noise and stays short. One of its constants is the room's 21 °C.",
    ),
    "riddle": Example(
        "A riddle",
        "If 2 and 3 make 10, and 7 and 2 make 63, what do 9 and 7 make?",
        _riddle,
        watch="2 and 3 make 10, 7 and 2 make 63, 6 and 5 make 66. What do 9 and 7 make? Guess, and then press Start.",
    ),
    "odd-numbers": Example(
        "Odd numbers",
        "Four pairs and a simple rule. What is F(7)?",
        partial(_pairs, (1, 2, 3, 10), (3, 5, 7, 21)),
    ),
    "add-ten": Example("Add ten", "Three pairs are enough for this one.", partial(_pairs, (1, 2, 3), (11, 12, 13))),
    "double-evens": Example(
        "Double the even ones",
        "Even inputs are doubled and odd ones kept. It takes a remainder to say so.",
        partial(_pairs, (1, 2, 3, 4, 11, 12), (1, 4, 3, 8, 11, 24)),
    ),
    "triangular": Example(
        "Triangular numbers",
        "The sum of the numbers from 1 to x, without adding them up.",
        partial(_pairs, range(1, 9), (1, 3, 6, 10, 15, 21, 28, 36)),
    ),
    "fibonacci": Example(
        "Fibonacci numbers",
        "A sequence whose formula looks back at earlier terms.",
        partial(_pairs, range(1, 13), (1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144)),
    ),
    "fahrenheit": Example(
        "Celsius to Fahrenheit",
        "A straight line with two constants to find.",
        partial(
            _pairs, (-40, -12, 0, 8, 21, 37, 100), (-40, 10.4, 32, 46.4, 69.8, 98.6, 212), ("celsius", "fahrenheit")
        ),
    ),
    "kepler": Example(
        "Kepler's third law",
        "The eight planets' distances from the Sun in astronomical units, and their periods in years.",
        partial(
            _pairs,
            ("0.387", "0.723", "1.00", "1.52", "5.20", "9.54", "19.2", "30.1"),
            ("0.241", "0.615", "1.00", "1.88", "11.9", "29.5", "84.0", "165"),
            ("distance", "period"),
        ),
    ),
    "pendulum": Example(
        "A noisy pendulum",
        "Lengths in metres and periods in seconds, with 1% of noise, as from a school laboratory.",
        _pendulum,
    ),
}
