"""Tables as they were read or edited, on their way to being a dataset."""

from dataclasses import dataclass, field, replace

from gaapp.api.origin import Origin
from gaapp.assets.examples import NETWORK_EXAMPLES, find_example
from gaapp.caching import cached_property
from gaapp.data.building import build_dataset
from gaapp.data.dataset import Dataset, Part
from gaapp.data.editing import table_of, with_names
from gaapp.data.held_out import with_held_out
from gaapp.data.new_rows import read_new_rows
from gaapp.data.roles import find_roles
from gaapp.data.sketch import Sketch
from gaapp.data.stacking import read_files
from gaapp.data.table import ProgressCallback, Role, Table, unwatched
from gaapp.errors import InputError
from gaapp.settings.reading import NO_GROUP, ReadSettings

HELD_OUT = (Part.VALIDATION, Part.TEST)


@dataclass(frozen=True, eq=False)
class Draft:
    """A table with its origin and any held-out rows, from which a dataset is built."""

    origin: Origin
    table: Table
    held_out: dict[Part, Table] = field(default_factory=dict)

    @classmethod
    def of_dataset(cls, dataset: Dataset) -> "Draft":
        positive = None if dataset.positive is None else dataset.classes[dataset.positive]
        group = None if dataset.ordered else NO_GROUP
        reading = ReadSettings.of(task=dataset.task, positive=positive, missing=dataset.schema.missing, group=group)
        origin = Origin(reading=reading, edited=True)
        held_out = {part: table_of(dataset, part) for part in HELD_OUT if dataset.has_part(part)}
        return cls(origin, table_of(dataset, Part.MAIN), held_out)

    @classmethod
    def to_draw_on(cls, heights: bool = False) -> "Draft":
        """An empty one for classes or heights. The order of drawing means nothing, so it makes no groups."""
        reading = ReadSettings.of(task="regression" if heights else "classification", group=NO_GROUP)
        return cls(Origin(reading=reading, edited=True), Sketch.blank(True, heights).table)

    @property
    def reading(self) -> ReadSettings:
        return self.origin.reading

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        reading = self.reading
        if self.origin == Origin(example=self.origin.example) and self.origin.example:  # its label is in no doubt
            reading = reading.changed(label=self.table.names[-1])
        return find_roles(self.table.blanked(reading.missing), reading)

    def dataset(self) -> Dataset:
        return self.completed(self.main())

    def main(self) -> Dataset:
        """Without the held-out rows, and perhaps with too few classes to train on."""
        missing = self.reading.missing
        dataset = build_dataset(self.table.blanked(missing), self.roles, missing, task=self.reading.task)
        return replace(dataset, ordered=self.reading.group != NO_GROUP)

    def completed(self, main: Dataset) -> Dataset:
        main.check_trainable(self.table.name)
        dataset = self._with_positive(main)
        for part, table in self.held_out.items():
            dataset = with_held_out(dataset, table, part)
        return dataset

    def with_held_out(self, part: Part, path: str | None, progress: ProgressCallback = unwatched) -> "Draft":
        """With other validation or test rows, or none. They are read with the main files' settings."""
        held_out = {other: table for other, table in self.held_out.items() if other != part}
        if path:
            held_out[part] = read_new_rows(path, self.main().schema, self.reading, progress)
        origin = replace(self.origin, validation=path) if part == Part.VALIDATION else replace(self.origin, test=path)
        return Draft(origin, self.table, dict(sorted(held_out.items())))

    def _with_positive(self, dataset: Dataset) -> Dataset:
        wanted = self.reading.positive
        if wanted is not None and not self.origin.edited:
            return dataset.with_positive(wanted)
        # A class that an edit took away, or that an example only suggests, is no cause to refuse.
        wanted = wanted or (self.origin.example and NETWORK_EXAMPLES[self.origin.example].positive)
        usable = len(dataset.classes) == 2 and wanted in [str(name) for name in dataset.classes]
        return dataset.with_positive(wanted) if wanted and usable else dataset


def read_draft(origin: Origin, progress: ProgressCallback = unwatched) -> Draft:
    if bool(origin.paths) == bool(origin.example):
        cause = "there are both files and an example" if origin.paths else "there is no data"
        raise InputError(cause, remedy=f"Give files, or one of the examples {', '.join(NETWORK_EXAMPLES)}")
    if origin.example:
        example = find_example(origin.example, NETWORK_EXAMPLES)
        draft = Draft(origin, Table.of_rows(example.rows(), example.header, example.title))
    else:
        draft = Draft(origin, read_files(origin.paths, origin.reading, progress))
    draft = replace(draft, table=with_names(draft.table, origin.reading.rename))
    for part, path in zip(HELD_OUT, (origin.validation, origin.test), strict=True):
        if path:
            draft = draft.with_held_out(part, path, progress)
    return draft
