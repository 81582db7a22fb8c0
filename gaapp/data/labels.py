"""A column of labels as classes, kept as they were given."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gaapp.data.cells import Cells, cell_text
from gaapp.data.dataset import Label
from gaapp.data.kinds import is_whole
from gaapp.data.limits import check_limit
from gaapp.data.numerals import MISSING, likeness
from gaapp.errors import InputError

Labels = tuple[tuple[Label, ...], np.ndarray]  # the sorted classes, and each row's index among them or -1

NO_LABEL = ("", "?")
MANY_CLASSES = 20
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def typed_labels(cells: Cells) -> Labels:
    """The labels, as ints where that changes no label's spelling."""
    words, codes = cells.distinct
    filled = [word for word in words if word.lower() not in MISSING]
    if len(filled) > 1 and all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", word) for word in filled):
        missing = set(words) - set(filled)  # among numbers, NA is surely no class
    else:
        missing = set(NO_LABEL)
    kind = int if all(word in missing or _PLAIN_INTEGER.fullmatch(word) for word in words) else str
    return sorted_labels([None if word in missing else kind(word) for word in words], codes)


def given_labels(labels: np.ndarray) -> Labels:
    """From Python values, where None and NaN mean no label."""
    if labels.dtype.kind in "biuU" or (labels.dtype.kind == "f" and np.isfinite(labels).all()):
        found, codes = np.unique(labels, return_inverse=True)
        return tuple(found.tolist()), codes.astype(np.int32)
    seen: dict[Any, int] = {}
    try:
        codes = np.array([seen.setdefault(label, len(seen)) for label in labels.tolist()], np.int32)
    except TypeError:
        raise InputError("a label holds several values", "y", "Give one class for each row") from None
    return sorted_labels([_plain(label) for label in seen], codes)


def sorted_labels(names: Sequence[Label | None], codes: np.ndarray) -> Labels:
    """Where `codes` are indices into `names`, which may repeat. Numbers among texts sort first."""
    classes = sorted({name for name in names if name is not None}, key=lambda name: (isinstance(name, str), name))
    places = {name: place for place, name in enumerate(classes)}
    return tuple(classes), np.array([-1 if name is None else places[name] for name in names], np.int32)[codes]


def find_among(names: Sequence[Label], known: Sequence[Label]) -> np.ndarray:
    """Each name's index in `known`, or -1. Failing the same text, the only one that is spelt nearly so will do."""
    exact = {cell_text(name): index for index, name in enumerate(known)}
    alike: dict[str, int] = {}
    for text, index in exact.items():
        alike[likeness(text)] = -1 if likeness(text) in alike else index
    texts = map(cell_text, names)
    return np.array([exact[text] if text in exact else alike.get(likeness(text), -1) for text in texts], np.int32)


def are_measurements(numbers: np.ndarray) -> bool:
    """Whether these cannot be classes, even if the user says so."""
    kinds = len(np.unique(numbers))
    if is_whole(numbers):
        return kinds > max(MANY_CLASSES, len(numbers) / 2)
    return kinds > max(2, min(MANY_CLASSES, len(numbers) / 3))


def thin_out(numbers: np.ndarray) -> bool:
    """Whether whole numbers have many values, whose counts change smoothly and fall off toward an end, as ages do."""
    counts = np.unique(numbers, return_counts=True)[1]
    if len(counts) <= MANY_CLASSES or abs(np.diff(counts)).sum() > 0.8 * len(numbers):
        return False
    fifths = np.histogram(numbers, 5)[0]
    return bool(min(fifths[0], fifths[-1]) < fifths.mean() / 2)


def check_classes(classes: Sequence[Label], place: str) -> None:
    check_limit(
        "classes", len(classes), place, "Choose another label, merge classes, or for numbers set the task to regression"
    )


def _plain(label: Any) -> Label | None:
    if isinstance(label, np.generic):
        label = label.item()
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    if isinstance(label, float) and np.isinf(label):
        raise InputError("a label is infinite", "y", "Give each row a class or a finite number, or None")
    if isinstance(label, Label):
        return label if label == label else None
    return None if cell_text(label).lower() in MISSING else str(label)
