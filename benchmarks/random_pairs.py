"""How often a few random whole pairs get the verdict `match`."""

import argparse
from collections import Counter

import numpy as np

import gaapp
from gaapp.formula.search.integer.plan import PLAN
from gaapp.formula.search.integer.search import STAGES_BEFORE_EVOLUTION

LAST_STAGE = PLAN[STAGES_BEFORE_EVOLUTION - 1].stage.name  # all that know words or choices have run by then


def random_pairs(seed):
    """3 to 10 pairs with outputs of one to three digits: a sequence, or with one or two scattered inputs."""
    rng = np.random.default_rng(seed)
    count, kind = rng.integers(3, 11), rng.integers(4)
    drawn = rng.choice(400 if kind == 3 else 30, count, replace=False)
    inputs = np.arange(count) if kind < 2 else drawn if kind == 2 else np.column_stack(divmod(drawn, 20))
    return inputs + 1, rng.integers(rng.choice([10, 20, 100, 1000]), size=count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="the first set's seed")
    parser.add_argument("--seconds", type=float, help="search this long, and not only until whole formulas evolve")
    options, counts = parser.parse_args(), Counter()
    for seed in range(options.first, options.first + options.sets):
        inputs, outputs = random_pairs(seed)
        run = gaapp.evolve_formula(inputs, outputs, seed=0, seconds=options.seconds)
        for snapshot in run:
            if snapshot.stage == LAST_STAGE and not options.seconds:
                break
        found = run.result()
        counts["no rule" if found.no_rule else str(found.verdict)] += 1
        if found.verdict == "match":
            print(f"{seed}: {inputs.tolist()} -> {outputs.tolist()}: {found.text}")
    print(f"{counts['match']} of {options.sets} are a match: {dict(counts)}")
