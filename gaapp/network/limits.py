"""How large a search may be. Within these limits it fits in a few gigabytes."""

from gaapp.errors import InputError
from gaapp.network.forward import Shape
from gaapp.phrases import spelled_layers
from gaapp.settings.network import NetworkSettings

MOST_GENES = 2_000_000  # in one network
MOST_POPULATION_GENES = 50_000_000
MOST_CELLS = 500_000_000  # rows × inputs, once each category has its own input; and rows × outputs

_HISTORY_BYTES = 128 * 1024**2
_SNAPSHOT_BYTES_A_GENE = 64  # the fittest, a birth, and a kept network that may be merged from several
_LONGEST_HISTORY = 1000
_LONGEST_GROWING_HISTORY = 200  # an ensemble may grow far past its first shape


def check_fits_in_memory(shape: Shape, settings: NetworkSettings, rows: int) -> None:
    genes, (inputs, *_, outputs) = shape.gene_count, shape.layers
    if rows * max(inputs, outputs) > MOST_CELLS:
        width = f"{inputs:,} inputs" if inputs > outputs else f"{outputs:,} classes"
        cause = f"{rows:,} rows by {width} are past the limit of {MOST_CELLS:,} cells"
        raise InputError(cause, remedy="Use fewer rows, fewer classes, or fewer text columns with many categories")
    if genes > MOST_GENES:
        cause = f"a {spelled_layers(shape.layers)} network has {genes:,} weights, past the limit of {MOST_GENES:,}"
        raise InputError(cause, "hidden", "Use fewer hidden neurons", field="hidden")
    if settings.described()["population"].used_by(settings.method) and (
        settings.population * genes > MOST_POPULATION_GENES
    ):
        cause = f"{settings.population:,} networks of {genes:,} genes are past the limit of {MOST_POPULATION_GENES:,}"
        remedy = f"Use a population of at most {MOST_POPULATION_GENES // genes:,}, or a smaller network"
        raise InputError(f"{cause} genes in memory", "population", remedy, field="population")


def check_max_size(shape: Shape, settings: NetworkSettings) -> None:
    """Refuse a budget that no network of the method can meet."""
    if settings.max_size is None:
        return
    if settings.method != "grow":
        least, needs = shape.gene_count, f"{settings.method}'s {spelled_layers(shape.layers)} network has"
        remedy = "Use the method grow, which chooses its own layers, or set no budget"
        if settings.learns_from_validation_rows:
            raise InputError("hybrid's networks may grow past any budget", "max_size", remedy, field="max_size")
    else:
        least, needs = max(shape.layers[-1], 2), "the smallest network that reads a column has"
        remedy = f"Allow at least {least:,}, or set no budget"
    if settings.max_size < least:
        raise InputError(f"{needs} {least:,} weights, not {settings.max_size:,}", "max_size", remedy, field="max_size")


def history_capacity(shape: Shape, settings: NetworkSettings) -> int:
    """How many snapshots to keep: fewer of wide networks. It is even, so that halving keeps them evenly spaced."""
    affordable = _HISTORY_BYTES // (_SNAPSHOT_BYTES_A_GENE * shape.gene_count)
    longest = _LONGEST_GROWING_HISTORY if settings.learns_from_validation_rows else _LONGEST_HISTORY
    return max(min(affordable, longest) // 2 * 2, 4)
