"""A plane through the data, on which any network's decisions can be painted many times a second."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gaapp.data.dataset import Dataset
from gaapp.data.preparation import Preparation
from gaapp.data.wild_cells import wild_rows
from gaapp.evolution.streams import Purpose, stream
from gaapp.evolution.threads import one_blas_thread
from gaapp.network.model import Model
from gaapp.network.planes import best_pair, discriminant_directions, overlap, squared_gaps
from gaapp.network.sampling import fair_sample

Plane = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]  # where the rows lie, and the inputs at any places

MOST_POINTS = 1500

_COARSEST, _FINEST = 24, 128  # cells along a side
_PAINTING_WORK = 100_000_000  # weights × cells
_MARGIN = 0.08
_MOST_CELLS = 500_000  # rows × inputs
_WORK_AN_INPUT = 50  # in weights
_BLUR = 0.025  # of the map's side: rows that are nearer to each other blend into one
_NEARLY_AS_CLEAR = 0.03  # in overlap, for which two named columns are preferred to blends
_BLENDS = ("best blend of columns", "second blend")


@dataclass(frozen=True, eq=False)
class DecisionMap:
    """A grid of cells, centred at `x` and `y`, and the rows over it. It serves a run and a choice of columns."""

    columns: tuple[int, ...]  # those along the axes; empty where they are blends of all columns
    titles: tuple[str, str]
    x: np.ndarray
    y: np.ndarray
    rows: np.ndarray  # a sample of the dataset's
    points: np.ndarray  # (rows, 2): where they lie
    inputs: np.ndarray  # the prepared inputs of each cell, row by row

    @classmethod
    @one_blas_thread()
    def of(
        cls,
        model: Model,
        dataset: Dataset,
        rows: np.ndarray,
        columns: tuple[int, ...] = (),
        test: np.ndarray | None = None,
    ) -> "DecisionMap":
        """By default, one or two columns are their own axes, and more are seen where the targets lie furthest apart.

        What the plane does not show is taken, in each cell, from the nearest rows. So a cell under a row has nearly
        that row's answer. A text column's axis counts its categories. The `test` rows do not shape the plane, or
        they would lie apart in any wide table.
        """
        rng, preparation = stream(0, Purpose.REPORT), model.preparation
        rows = fair_sample(dataset.strata, rows, min(MOST_POINTS, max(_MOST_CELLS // preparation.inputs, 200)), rng)
        work = model.network.shape.gene_count + preparation.inputs * _WORK_AN_INPUT
        side = min(max(math.isqrt(_PAINTING_WORK // work), _COARSEST), _FINEST)
        inputs, width = preparation.apply(dataset.values, rows), len(dataset.columns)
        if columns or width <= 2:
            columns = tuple(dict.fromkeys(columns or range(width)))
            points, inputs_at = _column_plane(preparation, dataset, rows, columns, rng)
        else:
            is_test = np.isin(rows, () if test is None else test)
            columns, (points, inputs_at) = _clearest_plane(preparation, dataset, rows, is_test, inputs, rng)
        whole = ~np.isnan(points).any(axis=1)
        rows, points, inputs = rows[whole], points[whole], inputs[whole]
        x, y = _axes(points, side)
        places = np.column_stack([np.tile(x, side), y.repeat(side)])
        with np.errstate(over="ignore", invalid="ignore"):
            cells = inputs_at(places).astype(np.float32)
            if len(columns) < width and len(rows):
                cells += _interpolated(inputs - inputs_at(points), points, x, y)
        across, up, *_ = [*(dataset.columns[column].name for column in columns), ""] if columns else _BLENDS
        return cls(columns, (across, up), x, y, rows, points, cells)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, bottom, width and height of the painted area."""
        steps = self.x[1] - self.x[0], self.y[1] - self.y[0]
        return self.x[0] - steps[0] / 2, self.y[0] - steps[1] / 2, steps[0] * len(self.x), steps[1] * len(self.y)

    def coarser(self, most: int) -> "DecisionMap":
        """With no more than that many cells along a side."""
        step = -(-len(self.x) // most)
        kept = slice(step // 2, None, step)
        inputs = self.inputs.reshape(len(self.y), len(self.x), -1)[kept, kept]
        return replace(self, x=self.x[kept], y=self.y[kept], inputs=inputs.reshape(-1, inputs.shape[-1]))

    def painted(self, model: Model) -> tuple[np.ndarray, ...]:
        """Each cell's class, its probability, and how clear the decision is, from 0 to 1, as (y, x) arrays.

        For a number, there is only that.
        """
        logits, count = model.network.logits(self.inputs), len(model.classes)
        if model.scale:
            return (np.nan_to_num(model.answers(logits)).reshape(len(self.y), -1),)
        codes, probabilities = model.decisions(logits), model.probabilities(logits)
        weighted = probabilities * model.decision_weights
        if model.positive is not None:
            weighted[:, model.positive] *= (1 - model.threshold) / model.threshold
        clearness = (count * weighted.max(axis=1) / weighted.sum(axis=1) - 1) / (count - 1)
        answers = codes, probabilities[np.arange(len(codes)), codes], clearness.clip(0, 1)
        return tuple(np.nan_to_num(values).reshape(len(self.y), -1) for values in answers)


def _column_plane(
    preparation: Preparation, dataset: Dataset, rows: np.ndarray, columns: tuple[int, ...], rng: np.random.Generator
) -> Plane:
    points = rng.random((len(rows), 2))  # a single column's rows are spread out, so that they can be seen
    points[:, : len(columns)] = dataset.values[rows[:, None], list(columns)]
    wild = wild_rows(dataset)
    for along, column in zip(points.T, columns, strict=False):
        if column in wild:  # its wild cells would squeeze the other rows into a line, so they stand at the edge
            ordinary = np.delete(dataset.values[:, column], wild[column])
            along.clip(np.nanmin(ordinary), np.nanmax(ordinary), out=along)

    def inputs_at(places: np.ndarray) -> np.ndarray:
        cells = np.full((len(places), len(dataset.columns)), np.nan)  # missing cells are filled with the means
        for along, column in zip(places.T, columns, strict=False):
            categories = dataset.columns[column].categories
            cells[:, column] = along if categories is None else along.round().clip(0, len(categories) - 1)
        return preparation.apply(cells, dtype=np.float32)

    return points, inputs_at


def _clearest_plane(
    preparation: Preparation,
    dataset: Dataset,
    rows: np.ndarray,
    is_test: np.ndarray,
    inputs: np.ndarray,
    rng: np.random.Generator,
) -> tuple[tuple[int, ...], Plane]:
    """The best two columns of numbers, or else the discriminant plane, whichever mixes the targets less."""
    if dataset.classes:
        kinds = np.unique(dataset.codes[rows], return_inverse=True)[1]
        targets = np.eye(kinds.max() + 1)[kinds] / np.sqrt(np.bincount(kinds))  # a rare class counts as much
    else:
        targets = np.sort(dataset.targets[rows]).searchsorted(dataset.targets[rows])[:, None].astype(float)
    seen, judged = (~is_test, is_test) if 0 < is_test.sum() < len(rows) else np.ones((2, len(rows)), bool)
    centre = inputs[seen].mean(axis=0)
    directions = discriminant_directions(inputs[seen] - centre, targets[seen])
    points = (inputs - centre) @ directions.T
    values = dataset.values[rows]
    is_whole = np.isnan(values).mean(axis=0) < 0.05
    numbers = np.flatnonzero(is_whole & [column.categories is None for column in dataset.columns])
    if len(numbers) >= 2 and len(rows) > 2:
        pair = tuple(numbers[list(best_pair(values[seen][:, numbers], targets[seen]))].tolist())
        plane = _column_plane(preparation, dataset, rows, pair, rng)
        whole = ~np.isnan(plane[0]).any(axis=1)
        if (
            overlap(plane[0][whole], targets[whole], judged[whole])
            <= overlap(points, targets, judged) + _NEARLY_AS_CLEAR
        ):
            return pair, plane
    return (), (points, lambda places: centre + places @ directions)


def _interpolated(known: np.ndarray, points: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Shepard's interpolation of what is `known` at `points` to the cells of a grid, row by row."""
    known = np.column_stack([known, np.ones(len(known))]).astype(np.float32)  # the last column sums the weights
    across, up = (squared_gaps(axis, along) / _BLUR**2 for axis, along in zip((x, y), points.T, strict=True))
    sums = []
    for row in up + 1:
        weights = across + row
        weights *= weights
        weights *= weights
        sums.append(np.reciprocal(weights, out=weights) @ known)
    cells = np.concatenate(sums)
    return cells[:, :-1] / cells[:, -1:]


def _axes(points: np.ndarray, side: int) -> np.ndarray:
    """Coordinates along each of the two axes that take in `points` with a margin."""
    lowest, highest = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.ones(2))
    margin = _MARGIN * np.where(highest > lowest, highest - lowest, np.maximum(abs(highest), 1))
    return np.linspace(lowest - margin, highest + margin, side).T
