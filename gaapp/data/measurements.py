"""The roles of a table's columns where the target is a number: inputs, output, replicates and uncertainty."""

import re
from collections.abc import Sequence

import numpy as np

from gaapp.data.kinds import natural_role
from gaapp.data.naming import names_counter, names_identifier, names_remarks, words_in
from gaapp.data.roles import chosen_roles
from gaapp.data.table import UNCERTAINTY, Role, Table, Use, unique_names
from gaapp.data.times import holds_times
from gaapp.data.units import split_heading
from gaapp.errors import InputError
from gaapp.settings.reading import ReadSettings

_MOST_CATEGORIES = 20  # each is an input of its own
_OUTPUTS = ("target", "output", "result", "f(x)")
_TRIALS = frozenset(("trial", "run", "measurement", "observation", "obs", "reading", "experiment", "rep", "replicate"))
_NUMBERING = rf"((^|[\s_.-]+)({'|'.join(sorted(_TRIALS))}))?([\s_.#-]*\d+|[ _][A-Z])?$"
_SPREAD = r"s\.?d\.?|std ?(?:dev|err)?|st\.? ?dev|s\.?e\.?m?\.?|standard (?:deviation|error)|unc|uncertainty|±|\+/-"
_SPREAD_OR_QUANTITY = r"err|errors?|sigma|σ"


@np.errstate(all="ignore")  # cells may be infinite, which is refused later
def measurement_roles(table: Table, settings: ReadSettings) -> list[Role]:
    """The user's choices over the defaults. Replicates side by side are all labels."""
    chosen = chosen_roles(table, settings)
    roles = [chosen.get(index) or input_role(table, index) for index in range(len(table.columns))]
    given = table.declared_label if settings.label is None else table.index(settings.label, "target")
    numeric = [
        index
        for index, role in enumerate(roles)
        if index == given or (role.use == Use.NUMBER and not holds_times(table.columns[index]))
    ]
    if not numeric:
        raise InputError("it has no column of numbers", table.name, "A formula needs numbers")
    free = [index for index in numeric if index not in chosen and index != given]
    owners = {index: owner for index in free if (owner := _uncertain_column(table, index, numeric)) is not None}
    owners = {index: owners.get(owner, owner) for index, owner in owners.items()}  # a `SEM` after an `SD`
    if (last := numeric[-1]) in free and last - 1 in owners and _stem(table, last) in ("n", "count"):
        roles[numeric.pop()] = Role(Use.IGNORED, "count of repeats")
    output = _likely_output(table, [index for index in numeric if index not in owners]) if given is None else given
    rest = [index for index, role in enumerate(roles) if not role.use.is_left_out and index not in owners]
    outputs = _replicates(table, output, [index for index in free if index not in owners])
    for index in outputs if set(rest) - set(outputs) else [output]:
        roles[index] = Role(Use.LABEL)
    for index, owner in owners.items():
        if roles[owner].use == Use.LABEL and set(rest) - {owner}:
            roles[index] = UNCERTAINTY
        elif _names_both(table, index, owner):  # a bare `sigma` after an input is one more input
            roles[index] = Role(Use.IGNORED, "uncertainty of an input")
    inputs = [index for index, role in enumerate(roles) if role.use in (Use.NUMBER, Use.CATEGORY)]
    counters = [index for index in inputs if index not in chosen and _counts_rows(table, index)]
    for index in counters if len(counters) < len(inputs) else ():  # on its own, a row's number is the input
        roles[index] = Role(Use.IGNORED, "row number")
    return roles


def input_role(table: Table, index: int) -> Role:
    """Numbers and times are inputs, and so is text that sorts the rows into a few groups."""
    cells, name = table.columns[index], table.names[index]
    count = len(cells.known_numbers())
    if name in table.fixed_roles or not cells.filled:
        return natural_role(table, index)
    if table.declared.get(name) == "index" and not holds_times(cells):
        return Role(Use.IGNORED, "row number" if count else "row name")
    if names_remarks(name) and count < len(cells):
        return Role(Use.IGNORED, "free text")
    if not len(cells.worded) or holds_times(cells):
        return Role(Use.NUMBER)
    role = natural_role(table, index)
    if role.use == Use.CATEGORY and 1 < len(cells.distinct[0]) <= min(_MOST_CATEGORIES, len(cells) / 2):
        return role
    return Role(Use.NUMBER) if count >= len(cells.worded) else Role(Use.IGNORED, "text that forms no few groups")


def replicates_name(table: Table, columns: Sequence[int]) -> str:
    """What these columns measure: `Rate` for `Rate rep 1` and `Rate rep 2`, and `y` where they do not say."""
    name = re.sub(_NUMBERING, "", split_heading(table.names[columns[0]])[0], flags=re.IGNORECASE)
    others = [each for index, each in enumerate(table.names) if index not in columns]
    return unique_names((*others, name or "y"))[-1]


def _stem(table: Table, index: int) -> str:
    return split_heading(table.names[index])[0].lower()


def _likely_output(table: Table, columns: Sequence[int]) -> int:
    """One named like an output, `y` beside `x`, or the last."""
    names = {index: _stem(table, index) for index in columns}
    has_only_xs = all(re.fullmatch(r"y|x\d*", name) for name in names.values())
    named = [index for index, name in names.items() if name in _OUTPUTS or (name == "y" and has_only_xs)]
    return (named or columns)[-1]


def _uncertain_column(table: Table, index: int, numeric: Sequence[int]) -> int | None:
    """The column whose uncertainty this one is: that in its name, as in `yerr`, or else the one before a bare `sd`."""
    numbers = table.columns[index].known_numbers()
    before = [other for other in numeric if other < index]
    if not before or len(table.columns) < 3 or not len(numbers) or np.median(numbers) <= 0:
        return None
    owner = next((other for other in numeric if other != index and _names_both(table, index, other)), None)
    if owner is None and re.fullmatch(_SPREAD, _stem(table, index)):
        return before[-1]
    if owner is None and not re.fullmatch(_SPREAD_OR_QUANTITY, _stem(table, index)):
        return None
    # A stress is `sigma` too, and a step `dx`. Unlike them, an uncertainty is small beside its column's spread.
    measured = table.columns[before[-1] if owner is None else owner].known_numbers()
    is_small = len(measured) and np.median(numbers) < measured.std()
    return (before[-1] if owner is None else owner) if is_small else None


def _names_both(table: Table, index: int, owner: int) -> bool:
    name, word = re.escape(_stem(table, owner)), f"(?:{_SPREAD}|{_SPREAD_OR_QUANTITY})"
    forms = rf"{name}[ _.-]?\(?{word}\)?|{word}(?: of | in |[ _.-])?\(?{name}\)?|u[_(]{name}\)?"
    if owner == index - 1 and index == len(table.columns) - 1:
        forms += f"|[dδ]{name}"
    return bool(re.fullmatch(forms, _stem(table, index)))


def _replicates(table: Table, output: int, others: Sequence[int]) -> list[int]:
    """The output, and the columns that differ from it only by a number in their name and by scatter."""

    def series(index: int) -> list[str]:
        return words_in(re.sub(r"(?<=[ _])[A-Z]$", "", split_heading(table.names[index])[0]))

    alike = sorted({output, *(index for index in others if series(index) == series(output))})
    if not table.named or len(alike) == 1 or not _TRIALS.isdisjoint(series(output)):
        return alike if table.named else [output]
    cells = np.column_stack([table.columns[index].numbers for index in alike])
    cells = cells[np.isfinite(cells).all(axis=1)]
    scatter = cells - cells[:, :1]
    is_scatter = (scatter > 0).any() and (scatter < 0).any() and abs(scatter).mean() < 0.2 * cells[:, 0].std()
    return alike if is_scatter else [output]


def _counts_rows(table: Table, index: int) -> bool:
    """Many a real input runs 1, 2, 3, so the name has to say so too. Trials may start again at each setting."""
    name, numbers = table.names[index], table.columns[index].numbers
    is_trial = name.lower() in _TRIALS
    follows = (np.diff(numbers) == 1) | (is_trial & (numbers[1:] == 1))
    return (is_trial or names_identifier(name) or names_counter(name)) and bool(follows.all())
