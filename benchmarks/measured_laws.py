"""Twenty laws that the search was not tuned on: python benchmarks/measured_laws.py [SEED]

An answer is right if it stays as close to the law as the noise allows, on the rows and for a quarter of their range
beyond, with at most one constant more than the law has.
"""

import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy import exp, log, sqrt

import gaapp

SECONDS = 5  # of CPU time, on one worker


class Law(NamedTuple):
    values: Callable[..., np.ndarray]
    constants: int
    ranges: list[tuple[float, float]]
    rows: int
    noise: float  # a share of the outputs' spread, or of each output
    is_relative: bool = False


LAWS = {
    "Hick reaction time": Law(lambda n: 190 + 140 * log(n + 1), 2, [(1, 12)], 12, 0.04),
    "Horton infiltration": Law(lambda t: 12 + 63 * exp(-t / 0.45), 3, [(0.05, 3)], 18, 0.04),
    "Philip infiltration": Law(lambda t: 3.1 * sqrt(t) + 0.42 * t, 2, [(1, 120)], 24, 0.01),
    "van Genuchten soil": Law(lambda h: 0.07 + 0.36 * (1 + (h / 48) ** 1.7) ** -0.41, 4, [(2, 900)], 40, 0.015),
    "Greenberg traffic": Law(lambda k: 28 * k * log(140 / k), 2, [(8, 105)], 45, 0.06),
    "Gutenberg-Richter quakes": Law(lambda m: 10 ** (5.1 - 0.96 * m), 2, [(2, 6)], 21, 0.1, True),
    "Wind profile": Law(lambda z: 1.1 * log(z / 0.04), 2, [(1, 60)], 10, 0.03),
    "Bass adoption": Law(lambda t: 9100 * exp(-0.41 * t) / (1 + 13 * exp(-0.41 * t)) ** 2, 3, [(0, 16)], 17, 0.04),
    "Makeham mortality": Law(lambda age: 5e-4 + 3e-5 * exp(0.094 * age), 3, [(20, 90)], 36, 0.05, True),
    "Nelson-Siegel yields": Law(lambda t: 4.6 - 6.4 * (1 - exp(-t / 2.2)) / t, 3, [(0.25, 30)], 30, 0.015),
    "Herschel-Bulkley paste": Law(lambda rate: 14 + 3.2 * rate**0.55, 3, [(0.5, 200)], 25, 0.015),
    "Carreau melt": Law(lambda rate: 240 * (1 + (0.8 * rate) ** 2) ** -0.3, 3, [(0.05, 25)], 50, 0.02, True),
    "Ramberg-Osgood alloy": Law(lambda s: s / 70000 + 0.002 * (s / 310) ** 9, 3, [(10, 360)], 36, 0.01, True),
    "Sérsic galaxy": Law(lambda r: 900 * exp(-((r / 1.7) ** 0.4)), 3, [(0.5, 60)], 50, 0.03, True),
    "Platt algae": Law(lambda i: 9.5 * (1 - exp(-i / 130)) * exp(-i / 2600), 3, [(10, 1800)], 32, 0.04),
    "Tauc edge": Law(lambda e: 41 * np.maximum(e - 2.3, 0) ** 2, 2, [(1.6, 3.2)], 40, 0.015),
    "Hill muscle": Law(lambda f: 1.03 * (66 - f) / (f + 14), 3, [(1, 60)], 14, 0.02),
    "Sabine reverberation": Law(lambda v, a: 0.161 * v / a, 1, [(80, 9000), (20, 700)], 25, 0.06, True),
    "Amdahl speed-up": Law(lambda p, n: 1 / (1 - p + p / n), 2, [(0.4, 0.85), (1, 32)], 40, 0.02, True),
    "Gravity of trade": Law(
        lambda a, b, d: 0.8 * a**0.9 * b**0.7 / d**1.1, 4, [(20, 3000), (20, 3000), (300, 12000)], 80, 0.2, True
    ),
}


def is_found(name: str, law: Law, rng: np.random.Generator) -> bool:
    low, high = np.array(law.ranges).T
    x = np.linspace(low, high, law.rows) if len(low) == 1 else rng.uniform(low, high, (law.rows, len(low)))
    truth = law.values(*x.T)
    y = truth + law.noise * (truth if law.is_relative else truth.std()) * rng.standard_normal(law.rows)
    run, start = gaapp.evolve_formula(x, y, seconds=None, workers=1), time.process_time()
    for _ in run:
        if time.process_time() - start > SECONDS:
            break
    found, probes = run.result(), rng.uniform(low, high + (high - low) / 4, (500, len(low)))
    wanted = law.values(*probes.T)
    room = (3 * law.noise + 0.02) * (abs(wanted) if law.is_relative else truth.std())
    is_close = np.mean(abs(np.asarray(found.predict(probes), float) - wanted) <= room) >= 0.99
    is_right = bool(is_close and len(found.constants) <= law.constants + 1)
    print(f"| {name} | {'yes' if is_right else 'no'} | `{found.text}` |", flush=True)
    return is_right


if __name__ == "__main__":
    gaapp.find_formula([1, 2, 3, 4, 5], [1.3, 0.2, 2.9, 4.4, 3.1], generations=6, seconds=None)  # compiles the kernels
    generator = np.random.default_rng(int(sys.argv[1]) if sys.argv[1:] else 0)
    print("| law | right | answer |\n|---|---|---|")
    print(f"\n{sum(is_found(name, law, generator) for name, law in LAWS.items())} of {len(LAWS)}")
