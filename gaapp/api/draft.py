"""Tables as they were read or edited, on their way to being a dataset."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gaapp.api.origin import Origin
from gaapp.assets.examples import NETWORK_EXAMPLES, find_example
from gaapp.data.building import build_dataset
from gaapp.data.dataset import Dataset, Part
from gaapp.data.editing import table_of
from gaapp.data.held_out import with_held_out
from gaapp.data.kinds import Role
from gaapp.data.matching import read_new_rows
from gaapp.data.roles import find_roles
from gaapp.data.stacking import read_files
from gaapp.data.table import Progress, Table, unwatched
from gaapp.errors import InputError
from gaapp.settings.reading import ReadSettings

BROUGHT = (Part.VALIDATION, Part.TEST)


@dataclass(frozen=True, eq=False)
class Draft:
    origin: Origin
    table: Table
    brought: dict[Part, Table] = field(default_factory=dict)

    @classmethod
    def of_dataset(cls, dataset: Dataset) -> "Draft":
        positive = None if dataset.positive is None else dataset.classes[dataset.positive]
        origin = Origin(reading=ReadSettings.of(positive=positive, missing=dataset.schema.missing), edited=True)
        brought = {part: table_of(dataset, part) for part in BROUGHT if dataset.brings(part)}
        return cls(origin, table_of(dataset, Part.MAIN), brought)

    @cached_property
    def _with_gaps(self) -> Table:
        return self.table.blanked(self.origin.reading.missing)

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return find_roles(self._with_gaps, self.origin.reading)

    @cached_property
    def main(self) -> Dataset:
        """Without the brought rows, and perhaps with too few classes to train on."""
        return build_dataset(self._with_gaps, self.roles, self.origin.reading.missing)

    def dataset(self) -> Dataset:
        dataset = self.main
        dataset.check_trainable(self.table.name)
        if self.origin.reading.positive is not None:
            dataset = dataset.with_positive(self.origin.reading.positive)
        elif self.origin.example and (positive := NETWORK_EXAMPLES[self.origin.example].positive) in dataset.classes:
            dataset = dataset.with_positive(positive) if positive and len(dataset.classes) == 2 else dataset
        for part, table in self.brought.items():
            dataset = with_held_out(dataset, table, part)
        return dataset


def read_draft(origin: Origin, progress: Progress = unwatched) -> Draft:
    if bool(origin.paths) == bool(origin.example):
        cause = "there are both files and an example" if origin.paths else "there is no data"
        raise InputError(cause, remedy=f"Give files, or one of the examples {', '.join(NETWORK_EXAMPLES)}")
    if origin.example:
        example = find_example(origin.example, NETWORK_EXAMPLES)
        draft = Draft(origin, Table.of_rows(example.rows(), example.header, example.title))
    else:
        draft = Draft(origin, read_files(origin.paths, origin.reading, progress))
    for part, path in zip(BROUGHT, (origin.validation, origin.test), strict=True):
        if path:
            draft.brought[part] = read_brought(draft, path, progress)
    return draft


def read_brought(draft: Draft, path: Any, progress: Progress = unwatched) -> Table:
    """Validation or test rows are read with the main files' settings."""
    return read_new_rows(path, draft.main.schema, draft.origin.reading, progress)
