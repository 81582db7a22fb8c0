"""Settings that mean the same in both searches."""

from typing import Annotated

from pydantic import Field

from gaapp.settings.base import About, Settings

Generations = Annotated[int, Field(ge=1, le=1_000_000_000)]
Seconds = Annotated[float, Field(gt=0, le=10_000_000)]

SEEDS = 2**32

GENERATIONS_HELP = "Stop after this many generations."
SECONDS_HELP = "Stop after this many seconds of work. Compiling, pauses and a slow pace do not count."


class SearchSettings(Settings):
    """Each search adds its `method` and `population`, and may give the limits defaults of its own."""

    generations: Annotated[Generations | None, About("Generations", GENERATIONS_HELP, unset="no limit")] = None
    seconds: Annotated[Seconds | None, About("Time limit, s", SECONDS_HELP, unset="no limit")] = None
    seed: Annotated[
        int,
        Field(ge=0, le=SEEDS - 1),
        About("Seed", "Decides every random choice. The same seed, settings and generations give the same result."),
    ] = 0
    workers: Annotated[
        Annotated[int, Field(ge=1, le=1024)] | None,
        About("Workers", "How many processor cores to use. It never changes the result.", rare=True, unset="all cores"),
    ] = None
