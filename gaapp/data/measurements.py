"""The roles of a table's columns where the target is a number: inputs, output, replicates and uncertainty."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.kinds import natural_role
from gaapp.data.naming import names_counter, names_identifier, names_remarks, names_trial, words_in
from gaapp.data.replicates import OTHER_REPLICATES, replicate_sets, replicates_of, summarises
from gaapp.data.roles import chosen_roles
from gaapp.data.table import UNCERTAINTY, Role, Table, Use, unique_names
from gaapp.data.times import holds_times
from gaapp.data.units import split_heading
from gaapp.errors import InputError
from gaapp.settings.reading import ReadSettings

_MOST_CATEGORIES = 20  # each is an input of its own
_MEANS = frozenset(("mean", "average", "avg"))
_RELATIVE_SPREADS = frozenset(("cv", "rsd"))
_OUTPUTS = ("target", "output", "result", "f(x)")
_SPREAD = r"s\.?d\.?|std ?(?:dev|err)?|st\.? ?dev|s\.?e\.?m?\.?|standard (?:deviation|error)|unc|uncertainty|±|\+/-"
_PLUS_MINUS = re.compile(r"(?<=\d)\s*(?:±|\+/?-)\s*(?=[\d.])")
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
    for index in _redundant_summaries(table, numeric, free, owners):
        roles[index] = Role(Use.IGNORED, "the repeats and their mean say the same")
    numeric = [index for index in numeric if index == given or not roles[index].use.is_left_out]
    owners = {index: owner for index, owner in owners.items() if index in numeric}
    counting = [index for index in free if _counts_rows(table, index)]
    quantities = [index for index in numeric if index not in owners]
    output = _likely_output(table, quantities, counting) if given is None else given
    rest = [index for index, role in enumerate(roles) if not role.use.is_left_out and index not in owners]
    outputs = replicates_of(table, output, [index for index in free if index in rest and index not in counting])
    if len(outputs) > 1:
        others = {index for each in replicate_sets(table, sorted({*free} & {*rest} - {*outputs})) for index in each}
        for index in others if set(rest) - set(outputs) - others else ():
            roles[index] = OTHER_REPLICATES
    for index in outputs if set(rest) - set(outputs) else [output]:
        roles[index] = Role(Use.LABEL)
    for index, owner in owners.items():
        if roles[owner].use == Use.LABEL and set(rest) - {owner}:
            roles[index] = UNCERTAINTY
        elif _names_both(table, index, owner):  # a bare `sigma` after an input is one more input
            roles[index] = Role(Use.IGNORED, "uncertainty of an input")
    inputs = [index for index, role in enumerate(roles) if role.use in (Use.NUMBER, Use.CATEGORY)]
    counters = [index for index in inputs if index in counting]
    for index in counters if len(counters) < len(inputs) else ():  # on its own, a row's number is the input
        roles[index] = Role(Use.IGNORED, "row number")
    return roles


def input_role(table: Table, index: int) -> Role:
    """A column's role. Numbers and times are inputs, and so is text that sorts the rows into a few groups."""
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


def with_uncertainties_apart(table: Table) -> Table:
    """The table with each column of cells such as `1.9 ± 0.1` split in two."""
    names, columns = [], []
    for name, cells in zip(table.names, table.columns, strict=True):
        if 2 * len(cells.worded) > cells.filled and _PLUS_MINUS.search(cells.text(int(cells.worded[0]))):
            words, codes = cells.distinct
            halves = zip(*([*_PLUS_MINUS.split(word, 1), ""][:2] for word in words), strict=True)
            names += [name, f"{split_heading(name)[0]} ±"]
            columns += [Cells.of_distinct(half, codes, cells.decimal) for half in halves]
        else:
            names.append(name)
            columns.append(cells)
    return replace(table, names=unique_names(names), columns=tuple(columns)) if len(names) > len(table.names) else table


def _stem(table: Table, index: int) -> str:
    return split_heading(table.names[index])[0].lower()


def _redundant_summaries(table: Table, numeric: list[int], free: list[int], owners: dict[int, int]) -> list[int]:
    """A column with the mean of replicates, and its spread; or the replicates, if the user chose their mean."""
    redundant: list[int] = []
    for mean in (index for index in numeric if _MEANS & set(words_in(table.names[index]))):
        for columns in replicate_sets(table, [index for index in numeric if index != mean and index not in owners]):
            own = [mean, *(index for index, owner in owners.items() if owner == mean)]
            shares = [i for i in numeric if i > mean and _RELATIVE_SPREADS & set(words_in(table.names[i]))]
            if summarises(table, mean, columns) and len(table.columns) > len(columns) + len(own) + len(shares):
                redundant += [index for index in (own if mean in free else columns) + shares if index in free]
    return redundant


def _likely_output(table: Table, columns: Sequence[int], counting: Sequence[int]) -> int:
    """One named like an output, `y` beside `x`, or the last. Beside two others, it is none that is `counting` rows."""
    if len(others := [index for index in columns if index not in counting]) > 1:
        columns = others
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
    if owner is not None and _stem(table, index).endswith("±"):
        return owner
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


def _counts_rows(table: Table, index: int) -> bool:
    """Whether a column counts rows or trials. Many a real input runs 1, 2, 3, so the name has to say so too."""
    name, numbers = table.names[index], table.columns[index].numbers
    is_trial, steps = names_trial(name), np.diff(numbers)
    follows = steps == 1
    if is_trial:  # trials start again at each setting, or each goes through all the settings
        follows |= (numbers[1:] == 1) | ((steps == 0) & (numbers[:1] == 1))
    return (is_trial or names_identifier(name) or names_counter(name)) and bool(follows.all())
