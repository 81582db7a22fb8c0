"""What a graph costs, which ones survive, and which one is the answer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from gaapp.evolution.census import Individual, front_of

ERROR_THAT_MATTERS = 6  # times the noise: such an error counts double, so that a hard task gets a large network
FRONT_SHARE = 2 / 3  # of the population, at most, survives for being the best of its size


@dataclass(frozen=True)
class Tradeoff:
    """Size against error: a graph of twice the size is worth it where its error is lower by more than noise."""

    noise: float
    max_size: float

    def cost(self, individual: Individual) -> float:
        error = individual.error
        return error + error**2 / (ERROR_THAT_MATTERS * self.noise) + self.noise * math.log2(1 + individual.size)

    def price(self, individual: Individual) -> float:
        """The error that one of its weights is worth."""
        return (
            self.noise / math.log(2) / individual.size / (1 + 2 * individual.error / (ERROR_THAT_MATTERS * self.noise))
        )

    def fits(self, individual: Individual) -> bool:
        return individual.size <= self.max_size

    def ranked(self, individuals: Iterable[Individual]) -> list[Individual]:
        """The answer first. Those past the budget, from which better ones may be pruned, take every other place."""
        ordered = sorted(individuals, key=self.cost)
        within, beyond = ([one for one in ordered if self.fits(one) == fits] for fits in (True, False))
        return [one for one in chain(*zip_longest(within, beyond[: len(within) // 2 + 1])) if one]

    def survivors(self, individuals: Sequence[Individual], count: int) -> list[Individual]:
        """The best of each band of sizes, so that a new structure competes with its like, then the best of the rest."""
        ranked = self.ranked(individuals)
        front = front_of(filter(self.fits, ranked))
        bands = max(int(count * FRONT_SHARE) - 1, 1)
        width = math.log((front[-1].size + 1) / front[0].size) / bands
        best = {int(math.log(one.size / front[0].size) / width): one for one in sorted(front, key=self.cost)[::-1]}
        kept = {one.size: one for one in best.values()}
        for one in ranked:  # one of each size, or copies of the answer would crowd out all else
            if len(kept) < count:
                kept.setdefault(one.size, one)
        spare = [one for one in ranked if kept.get(one.size) is not one]
        return self.ranked([*kept.values(), *spare[: count - len(kept)]])
