"""Data on its way in: how far it got, and which files add up to one dataset."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gaapp.api.draft import Draft, read_draft
from gaapp.api.origin import Origin
from gaapp.data.dataset import Dataset
from gaapp.data.giveaways import giveaway_notes
from gaapp.data.readers.workbook import sheet_names
from gaapp.data.roles import LAST_NUMBERS
from gaapp.data.sketch import DRAWING
from gaapp.data.stacking import stack_tables
from gaapp.data.table import ProgressCallback, Role
from gaapp.errors import InputError
from gaapp.phrases import counted, listed, shortened

_MOST_NOTES = 5


@dataclass(frozen=True, eq=False)
class Loaded:
    """How far some data got. Each stage is None where `problem` stopped it earlier."""

    origin: Origin
    draft: Draft | None = None
    roles: tuple[Role, ...] = ()
    main: Dataset | None = None
    dataset: Dataset | None = None
    problem: InputError | None = None
    sheets: tuple[str, ...] = ()  # to choose from, where a workbook could not be read
    warnings: tuple[str, ...] = ()  # of columns that give the label away

    @property
    def lacks_a_class(self) -> bool:
        """Whether the data has too few classes, as after the first of several class files."""
        return bool(self.draft and self.draft.table.of_class_files and self.main and len(self.main.classes) == 1)

    @property
    def needs_more_drawn(self) -> bool:
        return bool(self.draft and self.draft.table.name == DRAWING and self.problem and self.problem.row is None)

    @property
    def notes(self) -> list[str]:
        """What was left out, assumed or doubted."""
        dataset = self.dataset or self.main
        if dataset is None or self.draft is None:
            return list(self.draft.table.notes[:_MOST_NOTES]) if self.draft else []
        left_out = [f"{shortened(name, 24)} ({reason})" for name, reason in dataset.ignored.items()]
        notes = [f"Left out: {listed(left_out, 5)}."] if left_out else []
        if dataset.unlabelled:
            notes.append(f"Left out for want of a label: {counted(dataset.unlabelled, 'row')}.")
        is_bare = not (self.draft.table.named or self.draft.table.declared)
        if self.origin.paths and is_bare and (len(dataset.classes) > 2 or _has_no_classes(self)):
            notes.append("If this whole file is one class, add the file of another.")
        if dataset.group:
            notes.append(f"The rows of each {shortened(dataset.group.name, 24)} stay in one part.")
        return [*notes, *dataset.notes[-_MOST_NOTES:], *self.warnings]


def assess(draft: Draft) -> Loaded:
    loaded = Loaded(draft.origin, draft)
    try:
        loaded = replace(loaded, roles=draft.roles)
        loaded = replace(loaded, main=(main := draft.main()))
        dataset = draft.completed(main)
        return replace(loaded, dataset=dataset, warnings=tuple(giveaway_notes(dataset)))
    except InputError as problem:
        return replace(loaded, problem=problem.with_traceback(None))


def load(origin: Origin, progress: ProgressCallback) -> Loaded:
    try:
        return assess(read_draft(origin, progress))
    except InputError as problem:
        sheets: tuple[str, ...] = ()
        with suppress(InputError, OSError):
            sheets = sheet_names(Path(origin.paths[0])) if origin.paths else ()
        return Loaded(origin, problem=problem.with_traceback(None), sheets=sheets)


def load_dropped(paths: tuple[str, ...], before: Loaded | None, progress: ProgressCallback) -> Loaded:
    """Class files that are dropped one at a time add up. Anything else stands alone."""
    alone = load(Origin(paths), progress)
    if before and len(paths) == 1 and paths[0] not in before.origin.paths and _is_another_class(alone, before):
        together = load_added(paths, before, progress)
        if together.dataset or (before.lacks_a_class and alone.lacks_a_class):
            return together
    return alone


def load_added(paths: tuple[str, ...], before: Loaded, progress: ProgressCallback) -> Loaded:
    """The files' rows after those that are there, whose edits stay."""
    together = load(replace(before.origin, paths=before.origin.paths + paths), progress)
    if not (before.origin.edited and before.draft and together.draft):
        return together
    old, whole = before.draft.table, together.draft.table
    if old.names != whole.names:
        return together
    added = whole.taken(np.flatnonzero(whole.row_sources >= len(old.sources)))
    origins = np.concatenate([old.row_sources, added.row_sources])
    table = replace(stack_tables([old, added]), sources=whole.sources, origins=origins)
    return assess(Draft(together.origin, table, before.draft.held_out))


def _has_no_classes(loaded: Loaded) -> bool:
    """Whether no column looks like a label, so that the whole file may be one class."""
    if loaded.problem:
        return loaded.problem.field == "label"
    return loaded.origin.reading.task is None and any(role.reason == LAST_NUMBERS for role in loaded.roles)


def _is_another_class(new: Loaded, old: Loaded) -> bool:
    if not (new.draft and old.draft and old.origin.paths):
        return False
    if new.lacks_a_class and old.draft.table.of_class_files and new.main and old.main:
        # A file whose rows carry no class number reads as class 1 while it is alone.
        return old.lacks_a_class or not set(new.main.classes) <= set(old.main.classes)
    unlabelled = [_has_no_classes(one) for one in (new, old)]
    bare = not new.draft.table.named and not new.draft.table.of_class_files
    return (unlabelled[0] or bare) and (
        unlabelled[1] or old.lacks_a_class or (unlabelled[0] and old.draft.table.of_class_files)
    )
