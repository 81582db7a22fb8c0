"""Reading datasets, and saying how they were read."""

import os
from dataclasses import asdict
from typing import Any

import numpy as np

from gaapp.api.draft import Draft, read_draft
from gaapp.api.origin import Origin
from gaapp.data.arrays import frame_dataset, is_frame
from gaapp.data.dataset import Dataset as Dataset
from gaapp.data.giveaways import giveaway_notes
from gaapp.data.roles import checked_label
from gaapp.errors import InputError
from gaapp.settings.reading import ReadSettings

FilePath = str | os.PathLike[str]


def load_dataset(
    *paths: Any,
    example: str | None = None,
    validation: FilePath | None = None,
    test: FilePath | None = None,
    **reading: Any,
) -> Dataset:
    """Read one table, several class files, a data frame or an example.

    `validation` and `test` are files whose rows keep that part. The other keywords, such as `label`, `task`,
    `ignore`, `separator` and `sheet`, overrule what would be worked out from the files.
    """
    if len(paths) == 1 and is_frame(paths[0]) and not (example or validation or test):
        settings = ReadSettings.of(**reading)
        dataset = frame_dataset(paths[0], settings)
        dataset.check_trainable()
        return dataset if settings.positive is None else dataset.with_positive(settings.positive)
    return _draft(paths, example, validation, test, **reading).dataset()


def inspect_files(*paths: FilePath, **options: Any) -> dict[str, Any]:
    """How `load_dataset` reads these, as plain values that JSON can hold."""
    draft = _draft(paths, **options)
    # One class file is worth a look, though it takes two to train.
    main = draft.main()
    return _description(draft, main if draft.table.of_class_files and len(main.classes) == 1 else draft.completed(main))


def _draft(paths: Any, /, example: Any = None, validation: Any = None, test: Any = None, **reading: Any) -> Draft:
    if len(paths) == 1 and isinstance(paths[0], list | tuple):
        paths = tuple(paths[0])
    if odd := [path for path in (*paths, validation or "", test or "") if not isinstance(path, str | os.PathLike)]:
        remedy = "Give the paths of files, or one data frame alone. Arrays go straight to train_network"
        raise InputError(f"a {type(odd[0]).__name__} is not a file's path", "load_dataset", remedy)
    validation, test = (os.fspath(path) if path else None for path in (validation, test))
    return read_draft(Origin(tuple(map(os.fspath, paths)), example, validation, test, ReadSettings.of(**reading)))


def _description(draft: Draft, dataset: Dataset) -> dict[str, Any]:
    sources = [source for table in (draft.table, *draft.held_out.values()) for source in table.sources]
    return {
        "rows": len(dataset),
        "task": dataset.task,
        "range": None if dataset.classes else [float(dataset.targets.min()), float(dataset.targets.max())],
        "classes": {str(name): size for name, size in dataset.class_sizes.items()},
        "label": dataset.label,
        "features": list(dataset.schema.names),
        "ignored": dataset.ignored,
        "group": dataset.group and dataset.group.name,
        "label_reason": draft.roles[checked_label(draft.table, draft.roles)].reason,
        "positive": None if dataset.positive is None else str(dataset.classes[dataset.positive]),
        "categories": {column.name: list(column.categories) for column in dataset.columns if column.categories},
        "unlabelled": dataset.unlabelled,
        "brought": {part.name.lower(): int(np.count_nonzero(dataset.parts == part)) for part in draft.held_out},
        "files": [
            {key: value for key, value in asdict(source).items() if key != "notes" and value not in (None, ())}
            | {"summary": str(source)}
            for source in sources
        ],
        "notes": [*dataset.notes, *giveaway_notes(dataset)],
    }
