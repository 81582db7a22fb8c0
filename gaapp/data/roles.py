"""Which column is the label, and how each of the others is used."""

from collections.abc import Sequence

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.dataset import GroupColumn
from gaapp.data.identifiers import find_group
from gaapp.data.kinds import is_whole, natural_role
from gaapp.data.labels import are_measurements, thin_out
from gaapp.data.limits import LIMITS
from gaapp.data.naming import hints_at_label, is_label_name, label_rank, words_in
from gaapp.data.numerals import MISSING
from gaapp.data.table import Role, Table, Use
from gaapp.errors import InputError
from gaapp.phrases import listed
from gaapp.settings.reading import NO_GROUP, ReadSettings, TaskKind

_CHOSEN, _DECLARED = "chosen", "set by the format"
LAST_NUMBERS = "the last column, as none looks like classes"
KEYWORDS = {Use.NUMBER: "numbers", Use.CATEGORY: "categories", Use.IGNORED: "ignore"}  # of `ReadSettings`
_ONE_ROLE = "Give it one role"
_CLASS_NAMES = ("class", "classes", "label", "labels")
_TOO_MANY_TO_NAME = 100  # so many whole numbers that thin out are no classes, even under the name `target`


def find_roles(
    table: Table, settings: ReadSettings, labelled: bool = True, codes: np.ndarray | None = None
) -> tuple[Role, ...]:
    """The user's choices over the defaults. No column need be the label: `codes` are those of one given apart."""
    natural = [natural_role(table, index) for index in range(len(table.columns))]
    chosen = chosen_roles(table, settings)
    roles = [chosen.get(index, role) for index, role in enumerate(natural)]
    group = None if settings.group in (None, NO_GROUP) else table.index(str(settings.group), "group")
    if group is not None:
        if (use := chosen.setdefault(group, Role(Use.IGNORED)).use) != Use.IGNORED:
            raise InputError(f"column {settings.group!r} is also in {KEYWORDS[use]}", "group", _ONE_ROLE, field="group")
        roles[group] = Role(Use.IGNORED, "group")
    if settings.label is not None:
        roles[table.index(settings.label, "label")] = Role(Use.LABEL, _CHOSEN)
    elif labelled and (found := _find_target(table, roles, chosen, settings.task)):
        roles[found[0]] = Role(Use.LABEL, found[1])
    if settings.group is None:
        label = label_index(roles)
        if label is not None:
            cells = table.columns[label]
            codes = fifths(cells.numbers) if task_of(table, label, settings.task) == "regression" else cells.distinct[1]
        free = [i for i, role in enumerate(roles) if i != label and (i not in chosen or role.use.is_left_out)]
        group = find_group(table, {index: natural[index] for index in free}, codes)
    if group is not None:
        if roles[group].use == Use.LABEL:
            raise InputError(f"column {settings.group!r} is also the label", "group", _ONE_ROLE, field="group")
        roles[group] = Role(Use.GROUP, roles[group].reason or "identifier")
    return tuple(roles)


def chosen_roles(table: Table, settings: ReadSettings) -> dict[int, Role]:
    """The roles that the user gave to columns, by their places."""
    chosen: dict[int, Role] = {}
    for use, field in KEYWORDS.items():
        role = Role(use, "by choice" if use == Use.IGNORED else "")
        for name in getattr(settings, field):
            if (other := chosen.setdefault(table.index(name, field), role)) != role:
                raise InputError(f"column {name!r} is also in {KEYWORDS[other.use]}", field, _ONE_ROLE, field=field)
    return chosen


def group_column(name: str, cells: Cells, rows: np.ndarray) -> GroupColumn:
    """The column's values, and the place of each of `rows` among them."""
    words, codes = cells.distinct
    is_missing = np.array([word.lower() in MISSING for word in words])
    return GroupColumn(name, words, np.where(is_missing[codes], -1, codes)[rows])


def label_index(roles: Sequence[Role]) -> int | None:
    return next((index for index, role in enumerate(roles) if role.use == Use.LABEL), None)


def checked_label(table: Table, roles: Sequence[Role]) -> int:
    """The label's column, or else why there is none."""
    index = label_index(roles)
    if index is None:
        last = max((index for index, role in enumerate(roles) if not role.use.is_left_out), default=len(roles) - 1)
        if roles[last].use != Use.NUMBER:
            remedy = "Choose the label column" if len(roles) > 1 else "Set the separator: there is only one column"
            raise InputError("no column looks like a label", table.name, remedy, field="label")
        fitting = [
            repr(name) for name, cells in zip(table.names, table.columns, strict=True) if _tells_rows_apart(cells)
        ]
        such_as = f" (such as {listed(fitting, 3)})" if fitting else ""
        remedy = f"Choose the label{such_as}, give one file for each class, or set the task to regression"
        cause = f"column {table.names[last]!r} does not look like classes"
        raise InputError(cause, table.name, remedy, field="label", column=last)
    return index


def task_of(table: Table, label: int, chosen: TaskKind | None) -> TaskKind:
    """Whether the label's column holds classes or numbers, unless the user has `chosen`."""
    cells, name = table.columns[label], table.names[label]
    if chosen or not _holds_numbers(cells) or table.of_class_files or table.declared.get(name) in ("class", "category"):
        return chosen or "classification"
    numbers = cells.known_numbers()
    kinds = len(np.unique(numbers))
    if are_measurements(numbers) or kinds > LIMITS["classes"]:
        return "regression"
    if kinds <= 2 or name.lower() in _CLASS_NAMES:
        return "classification"
    seldom_repeated = kinds > len(numbers) / 2 and np.ptp(numbers) >= kinds  # a truth table's classes count up
    is_unnamed = label_rank(name) is None or kinds > _TOO_MANY_TO_NAME
    return "regression" if seldom_repeated or (is_unnamed and thin_out(numbers)) else "classification"


def check_are_classes(cells: Cells, name: str, place: str) -> None:
    if _holds_numbers(cells) and are_measurements(cells.known_numbers()):
        remedy = "Choose another column as the label, or set the task to regression"
        raise InputError(f"column {name!r} holds measurements, which are no classes", place, remedy, field="task")


def fifths(numbers: np.ndarray) -> np.ndarray:
    """Which fifth of the numbers each is in, or -1 for a missing one."""
    known = np.isfinite(numbers)
    ends = np.quantile(numbers[known], [0.2, 0.4, 0.6, 0.8]) if known.any() else np.zeros(0)
    return np.where(known, np.searchsorted(ends, numbers), -1)


def _find_target(
    table: Table, roles: Sequence[Role], chosen: dict[int, Role], task: TaskKind | None
) -> tuple[int, str] | None:
    """A column that looks like the label, or failing that the last one, if it holds a number to predict."""
    found = _find_label(table, roles, chosen)
    usable = [index for index, role in enumerate(roles) if index not in chosen and not role.use.is_left_out]
    if found and (task != "regression" or found[1] == _DECLARED or _holds_numbers(table.columns[found[0]])):
        return found
    numbers = [index for index in (usable if task else usable[-1:]) if roles[index].use == Use.NUMBER]
    if numbers and len(roles) > 1 and task_of(table, numbers[-1], task) == "regression":
        return numbers[-1], LAST_NUMBERS
    return found


def _find_label(table: Table, roles: Sequence[Role], chosen: dict[int, Role]) -> tuple[int, str] | None:
    if table.declared_label is not None:
        return table.declared_label, _DECLARED
    if marked := [name for name, kind in table.declared.items() if kind == "class"]:
        return table.names.index(marked[0]), _DECLARED
    free = [index for index, role in enumerate(roles) if index not in chosen and role.reason != "empty"]
    usable = [index for index in free if roles[index].use != Use.IGNORED]
    names, columns = table.names, table.columns

    # Beside an x, y is a coordinate. ARFF has its label last by custom, so there only a sure name counts.
    named = [index for index in free if label_rank(names[index]) is not None]
    named = [index for index in named if not (names[index].lower() == "y" and table.find("x") is not None)]
    ranked = sorted(named, key=lambda index: (index != free[-1], label_rank(names[index]) or 0))
    if sure := [index for index in ranked if is_label_name(names[index])]:
        return next((index for index in sure if looks_like_label(columns[index])), sure[0]), "named like one"
    if not usable:
        return None
    first, last = usable[0], usable[-1]
    last_fits = looks_like_label(columns[last]) and not _is_one_of_many(table, roles, usable)
    if not (last_fits and (hints_at_label(names[last]) or table.sources[0].format == "ARFF")):
        hinted = [] if last_fits else [index for index in usable if hints_at_label(names[index])]
        for index in ranked + hinted:
            if looks_like_label(columns[index]):
                return index, "named like one"
    if last_fits:
        return last, "the last column"
    if _stands_apart(table, roles, usable):
        return first, "the first column, as the last does not look like a label"
    return None


def _stands_apart(table: Table, roles: Sequence[Role], usable: Sequence[int]) -> bool:
    """Whether the first column looks like a label. Under names of their own, no others of its kind may."""
    first, *others = usable
    if not _tells_rows_apart(table.columns[first]):
        return False
    alike = (index for index in others if roles[index].use == roles[first].use)
    return _are_nameless(table, others) or not any(_tells_rows_apart(table.columns[index]) for index in alike)


def _are_nameless(table: Table, columns: Sequence[int]) -> bool:
    """Names such as pixel1, pixel2 and pixel3 say no more than none."""
    return not table.named or len({tuple(words_in(table.names[index])) for index in columns[-5:]}) == 1


def _tells_rows_apart(cells: Cells) -> bool:
    return looks_like_label(cells) and len(cells.distinct[0]) > 1


def other_labels(table: Table, roles: Sequence[Role]) -> list[str]:
    """Columns with a claim to be the label, where the one that was taken for it may not be."""
    label = label_index(roles)
    if label is None or roles[label].reason in (_CHOSEN, _DECLARED):
        return []
    usable = [index for index, role in enumerate(roles) if not role.use.is_left_out]
    rivals = [index for index in usable if label_rank(table.names[index]) is not None]
    if roles[label].reason == LAST_NUMBERS:
        rivals += [index for index in usable if roles[index].use == Use.CATEGORY][:3]
    if not table.named and looks_like_label(first := table.columns[usable[0]]):
        rivals += [usable[0]] * (len(first.distinct[0]) <= len(table.columns[label].distinct[0]))
    return [table.names[i] for i in dict.fromkeys(rivals) if i != label and _tells_rows_apart(table.columns[i])]


def looks_like_label(cells: Cells) -> bool:
    if not _holds_numbers(cells):
        return len(cells.distinct[0]) <= max(5, len(cells) / 2)
    numbers = cells.known_numbers()
    kinds = np.unique(numbers)
    if len(kinds) <= 2:
        return len(numbers) > 2 or is_whole(kinds)
    if not is_whole(kinds):
        return len(kinds) <= min(5, len(numbers) / 10)
    counts_up = kinds[0] in (0, 1) and kinds[-1] - kinds[0] < len(kinds)
    return len(kinds) <= max(min(3, len(numbers) - 1), len(numbers) / 2 if counts_up else min(30, len(numbers) / 4))


def _holds_numbers(cells: Cells) -> bool:
    return len(cells.worded) < len(cells.known_numbers())


def _is_one_of_many(table: Table, roles: Sequence[Role], usable: Sequence[int]) -> bool:
    """Whether, with no names to go by, the last column is like those before it and the first stands apart."""
    first, *middle, last = usable if len(usable) > 3 else (None, None)
    if first is None or last is None or not _are_nameless(table, usable) or not looks_like_label(table.columns[first]):
        return False
    own, neighbours = _values(table.columns[last]), [_values(table.columns[index]) for index in middle[-4:] if index]
    if len(own) == 1:
        return len(middle) > 20  # such as the corner of a picture, which is always blank
    alike = all(len(own & other) >= 0.8 * len(own | other) for other in neighbours)
    return alike and roles[first].use == Use.CATEGORY and not own & _values(table.columns[first])


def _values(cells: Cells) -> set[str]:
    return {cells.text(row) for row in range(0, len(cells), 1 + len(cells) // 2000)} - {"", "?"}
