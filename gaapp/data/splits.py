"""Which rows train, which validate and which test. No group of related rows is divided."""

from dataclasses import dataclass

import numpy as np

from gaapp.data.dataset import Dataset, Part
from gaapp.data.grouping import first_alike
from gaapp.phrases import counted

_LARGE = 0.01  # of a stratum: a group that holds more could upset the shares, so it is placed with care


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers of a dataset, each part in rising order."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    groups: np.ndarray | None = None  # the group of each of the dataset's rows; None where they were split one by one


def split_rows(dataset: Dataset, validation_share: float, test_share: float, rng: np.random.Generator) -> Split:
    """A stratified split: a share validates, and a share of the rest tests. Brought rows keep their part."""
    grouping, parts = dataset.grouping, dataset.row_parts.copy()
    parts[_purged(dataset)] = -1
    rows = np.flatnonzero(parts == Part.MAIN)
    strata = dataset.strata[rows]
    # Where one part is brought, the other takes half of the rows, unless a share of 0 asks for none.
    has_validation, has_test = dataset.has_part(Part.VALIDATION), dataset.has_part(Part.TEST)
    if has_validation or has_test:
        validation_share = 0.5 if validation_share and not has_validation else 0
        test_share = 0.5 if test_share and not has_test else 0
    sizes = np.bincount(strata)
    validation = _rounded_down(sizes * validation_share)
    test = _rounded_down((sizes - validation) * test_share)
    groups = grouping.groups[rows]
    drawn = assign_parts(groups, strata, np.stack([sizes - validation - test, validation, test]), rng)
    for stratum in np.flatnonzero(sizes * (np.bincount(strata, drawn == Part.MAIN) == 0)):  # each has to be learned
        own = groups[strata == stratum]
        drawn[groups == own[np.bincount(groups)[own].argmin()]] = Part.MAIN
    parts[rows] = drawn
    train_rows, validation_rows, test_rows = (np.flatnonzero(parts == part) for part in Part)
    return Split(train_rows, validation_rows, test_rows, grouping.groups if grouping.joins_rows else None)


def assign_parts(groups: np.ndarray, strata: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A stratified group split: each row's part, as near to `targets` (parts by strata) as whole groups allow."""
    leaders, shuffled = first_alike(groups), rng.permutation(len(groups))
    sizes = np.bincount(leaders, minlength=len(groups))  # 0 for a row that leads no group
    row_shares = 1 / np.maximum(targets.sum(axis=0), 1)
    is_large = (sizes > 1) & (np.bincount(leaders, row_shares[strata], len(groups)) > _LARGE)
    parts, room = np.zeros(len(groups), np.int8), targets.astype(float)

    large, members = shuffled[is_large[shuffled]], np.flatnonzero(is_large[leaders])
    members = members[np.argsort(leaders[members], kind="stable")]
    starts = np.cumsum(sizes * is_large) - sizes
    for leader in large[np.argsort(-sizes[large], kind="stable")]:
        counts = np.bincount(strata[members[starts[leader] :][: sizes[leader]]], minlength=targets.shape[1])
        parts[leader] = _part_with_room(room, counts, row_shares, rng)
        room[parts[leader]] -= counts

    small = shuffled[((sizes > 0) & ~is_large)[shuffled]]
    small = small[np.argsort(strata[small].astype(np.int16), kind="stable")]  # short integers sort in linear time
    for stratum, own in enumerate(np.split(small, np.bincount(strata[small]).cumsum()[:-1])):
        ends, wanted = sizes[own].cumsum(), np.maximum(room[:, stratum], 0).cumsum()
        if len(own):
            parts[own] = (wanted * ends[-1]).searchsorted((ends - sizes[own] / 2) * wanted[-1])
    return parts[leaders]


def leaked_rows(dataset: Dataset, split: Split) -> int:
    """How many test rows are related to a row that was trained or validated on."""
    learned, grouping = np.concatenate([split.train, split.validation]), dataset.grouping
    leaks = [np.isin(ties[split.test], ties[learned]) for ties in (grouping.related, grouping.clusters)]
    return int(np.count_nonzero(leaks[0] | leaks[1]))


def describe_split(dataset: Dataset, split: Split) -> str:
    """How the rows were split, in a sentence or two."""
    grouping, how, kept = dataset.grouping, "at random", []
    if split.groups is not None:
        kept += [f"the rows of each {dataset.group.name!r}"] if dataset.group else []
        kept += [f"copies ({counted(grouping.copies, 'row')})"] if grouping.copies else []
        if grouping.in_blocks:
            how = f"in {grouping.count:,} blocks, since neighbouring rows are alike"
    text = f"Rows were split {how}" + (f", with {' and '.join(kept)} kept together." if kept else ".")
    if given := [part.name.lower() for part in (Part.VALIDATION, Part.TEST) if dataset.has_part(part)]:
        text = f"The {' and '.join(given)} rows were given. " + (f"Other r{text[1:]}" if len(given) == 1 else "")
    if unused := len(dataset) - len(split.train) - len(split.validation) - len(split.test):
        text = f"{text.strip()} Left out, as related to the given rows: {counted(unused, 'row')}."
    return text.strip()


def _purged(dataset: Dataset) -> np.ndarray:
    """The rows to leave out, as related to rows brought for a later part. None, if that took most of a stratum."""
    if dataset.parts is None:
        return np.zeros(0, np.intp)
    related, parts = dataset.grouping.related, dataset.parts
    last_parts = np.zeros(len(parts), parts.dtype)
    np.maximum.at(last_parts, related, parts)
    overlaps, is_main = parts < last_parts[related], parts == Part.MAIN
    strata = dataset.strata[is_main]
    too_many = (np.bincount(strata, overlaps[is_main]) > 0.75 * np.bincount(strata)).any()
    return np.flatnonzero(overlaps & ~too_many)


def _part_with_room(room: np.ndarray, counts: np.ndarray, row_shares: np.ndarray, rng: np.random.Generator) -> int:
    """A part for a group, drawn in proportion to the room for its rows, or else the least overfilled."""
    fits = (room - counts / 2) @ (counts * row_shares**2)
    if fits.max() <= 0:
        return int(fits.argmax())
    fits = np.maximum(fits, 0)
    return int(rng.choice(len(fits), p=fits / fits.sum()))


def _rounded_down(sizes: np.ndarray) -> np.ndarray:
    return (sizes + 1e-7).astype(np.int64)  # 35% of 180 is 63, though floats make it 62.99…
