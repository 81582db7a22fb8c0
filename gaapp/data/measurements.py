"""The roles of a table's columns where the target is a number: inputs, output, replicates and uncertainty."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gaapp.data.cells import Cells
from gaapp.data.kinds import is_whole, natural_role
from gaapp.data.naming import names_counter, names_identifier, names_remarks, names_serial, names_trial, words_in
from gaapp.data.replicates import OTHER_OUTPUT, replicate_sets, replicates_of, summarises, unlike_namesakes
from gaapp.data.roles import chosen_roles
from gaapp.data.table import REPEATS, UNCERTAINTY, Role, Table, Use, columns_used_as, unique_names
from gaapp.data.times import holds_times
from gaapp.data.units import split_heading
from gaapp.errors import InputError
from gaapp.phrases import listed
from gaapp.settings.reading import ReadSettings

_MOST_CATEGORIES = 20  # each is an input of its own
_MEANS = frozenset(("mean", "average", "avg"))
_RELATIVE_SPREADS = frozenset(("cv", "rsd"))
_OUTPUTS = ("target", "output", "result", "f(x)")
_SPREAD = r"s\.?d\.?|std ?(?:dev|err)?|st\.? ?dev|s\.?e\.?m?\.?|standard (?:deviation|error)|unc|uncertainty|±|\+/-"
_DEVIATION = re.compile(r"\b(sd|s d|std(?! err)|std?dev|st dev|standard deviation)\b")
_STANDARD_ERROR = re.compile(r"\b(sem?|s e|std ?err|standard error)\b")
_PLUS_MINUS = re.compile(r"(?<=\d)\s*(?:±|\+/?-)\s*(?=[\d.])")
_SPREAD_OR_QUANTITY = r"err|errors?|sigma|σ"
_INPUT_UNCERTAINTY = Role(Use.IGNORED, "uncertainty of an input")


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
    aside = {index: REPEATS for index in free if _counts_repeats(table, index, numeric)}
    for index, role in (aside | _other_groups(table, numeric, free, given)).items():
        roles[index] = role
        numeric.remove(index)
        free.remove(index)
    owners = {index: owner for index in free if (owner := _uncertain_column(table, index, numeric)) is not None}
    differentials = _differentials(table, [index for index in numeric if index not in owners], free, given)
    owners |= differentials
    owners = {index: owners.get(owner, owner) for index, owner in owners.items()}  # a `SEM` after an `SD`
    for index in _redundant_summaries(table, numeric, free, owners):
        roles[index] = Role(Use.IGNORED, "the repeats and their mean say the same")
    numeric = [index for index in numeric if index == given or not roles[index].use.is_left_out]
    owners = {index: owner for index, owner in owners.items() if index in numeric}
    counting = [index for index in free if _counts_rows(table, index)]
    quantities = [index for index in numeric if index not in owners]
    output = _likely_output(table, quantities) if given is None else given
    rest = [index for index, role in enumerate(roles) if not role.use.is_left_out and index not in owners]
    outputs = replicates_of(table, output, [index for index in free if index in rest and index not in counting])
    if len(outputs) > 1:
        others = {index for each in replicate_sets(table, sorted({*free} & {*rest} - {*outputs})) for index in each}
        for index in others if set(rest) - set(outputs) - others else ():
            roles[index] = OTHER_OUTPUT
    for index in outputs if set(rest) - set(outputs) else [output]:
        roles[index] = Role(Use.LABEL)
    for index, owner in owners.items():
        if roles[owner].use == Use.LABEL and set(rest) - {owner}:
            roles[index] = UNCERTAINTY
        elif index in differentials or _names_both(table, index, owner):  # a bare `sigma` stays an input
            roles[index] = _INPUT_UNCERTAINTY
    inputs = [index for index, role in enumerate(roles) if role.use in (Use.NUMBER, Use.CATEGORY)]
    counters = [index for index in inputs if index in counting]
    for index in counters if len(counters) < len(inputs) else ():  # on its own, a row's number is the input
        roles[index] = Role(Use.IGNORED, "identifier" if _is_serial(table, index) else "row number")
    return roles


def holds_deviations(name: str) -> bool | None:
    """Whether a column of uncertainties has standard deviations, or errors of the mean. None if it does not say."""
    words = " ".join(words_in(name))
    return False if _STANDARD_ERROR.search(words) else True if _DEVIATION.search(words) else None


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


def doubts_about(table: Table, roles: Sequence[Role]) -> Iterator[str]:
    """Notes on columns that could as well have another role, each with the way to give it."""
    inputs, output = columns_used_as(roles, Use.NUMBER), columns_used_as(roles, Use.LABEL)[0]
    if unlike := unlike_namesakes(table, output, inputs):
        names = listed([repr(table.names[index]) for index in sorted([*unlike, output])])
        cause = f"Columns {names} share a title, but differ too much to be read as repeats"
        yield f"{cause}. If they are, name them Trial 1, Trial 2 and so on."
    if UNCERTAINTY not in roles:
        for owner in inputs[1:]:
            if _stem(table, output) in _differential_names(table, owner) and _is_small(table, output, owner):
                own, other = table.names[output], table.names[owner]
                yield f"If {own!r} holds the error bars of {other!r}, make {other!r} the output."
        return
    spread = table.names[roles.index(UNCERTAINTY)]
    if REPEATS in roles and holds_deviations(spread) is None:
        yield f"If {spread!r} holds standard deviations, name it SD, so that the count of repeats weights the rows too."
    if len(inputs) > 1 and output - 1 in inputs and _stem(table, output - 1) == "n" and holds_deviations(spread):
        yield f"Column {table.names[output - 1]!r} is an input. If it counts repeats, put it after {spread!r}."


def _stem(table: Table, index: int) -> str:
    return split_heading(table.names[index])[0].lower()


def _summary(table: Table, index: int) -> tuple[int | None, str]:
    """The mean whose spread or count a column is, and its name without their title: `sd` in `Drug mean, Drug SD`."""
    words = words_in(stem := _stem(table, index))
    for mean in reversed(range(max(index - 3, 0), index)):
        if _MEANS & (title := set(words_in(_stem(table, mean)))):
            statistic = " ".join(word for word in words if word not in title)
            if title - _MEANS <= set(words) and re.fullmatch(f"{_SPREAD}|n|count", statistic):
                return mean, statistic
            break
    return None, stem


def _other_groups(table: Table, numeric: Sequence[int], free: Sequence[int], output: int | None) -> dict[int, Role]:
    """The roles of other summaries, where the output is a mean too. Their means are inputs only if no other is."""
    means = {index: mean for index in free if (mean := _summary(table, index)[0]) is not None and mean in numeric}
    quantities = [index for index in numeric if index not in means]
    output = _likely_output(table, quantities) if output is None else output
    if output not in means.values():
        return {}
    others = {index: mean for index, mean in means.items() if mean != output}
    if all(index in means.values() or _counts_rows(table, index) for index in quantities):
        return dict.fromkeys(others, _INPUT_UNCERTAINTY)
    return {each: OTHER_OUTPUT for index, mean in others.items() if mean in free for each in (mean, index)}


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


def _likely_output(table: Table, columns: Sequence[int]) -> int:
    """One named like an output, `y` beside `x`, or the last. Beside two others, it is no counter or identifier."""
    if len(others := [index for index in columns if not (_counts_rows(table, index) or _is_serial(table, index))]) > 1:
        columns = others
    names = {index: _stem(table, index) for index in columns}
    has_only_xs = all(re.fullmatch(r"y|d?x\d*", name) for name in names.values())
    named = [index for index, name in names.items() if name in _OUTPUTS or (name == "y" and has_only_xs)]
    return (named or columns)[-1]


def _uncertain_column(table: Table, index: int, numeric: Sequence[int]) -> int | None:
    """The column whose uncertainty this one is: that in its name, as in `yerr`, or else the one before a bare `sd`."""
    numbers = table.columns[index].known_numbers()
    before = [other for other in numeric if other < index]
    if not before or len(table.columns) < 3 or not len(numbers):
        return None
    owner = next((other for other in numeric if other != index and _names_both(table, index, other)), None)
    if np.median(numbers) <= 0:
        return None if numbers.any() else owner
    if owner is None and re.fullmatch(_SPREAD, _summary(table, index)[1]):
        return before[-1]
    if owner is not None and _stem(table, index).endswith("±"):
        return owner
    if owner is None and not re.fullmatch(_SPREAD_OR_QUANTITY, _stem(table, index)):
        return None
    owner = before[-1] if owner is None else owner
    return owner if _is_small(table, index, owner) else None


def _differentials(table: Table, numeric: Sequence[int], free: Sequence[int], output: int | None) -> dict[int, int]:
    """The owners of columns such as `dx` and `dy`. They are uncertainties if the output has one, and else steps.

    A lone `dP` after `P` is as likely the change that was measured, unless `P` is known to be the output.
    """
    named = {name: index for index in numeric for name in _differential_names(table, index)}
    owners = {
        index: owner
        for index in free
        if (owner := named.get(_stem(table, index), index)) < index and not (table.columns[index].numbers < 0).any()
    }
    if len(others := [index for index in numeric if index not in owners]) < 2 or not owners:
        return {}
    if output is None:
        output = _likely_output(table, others)
        is_lone = not set(others) <= set(owners.values()) and any(_stem(table, i).startswith("d") for i in owners)
        if is_lone and _stem(table, output) not in ("y", *_OUTPUTS):
            return {}
    return owners if any(owner == output and _is_small(table, i, owner) for i, owner in owners.items()) else {}


def _differential_names(table: Table, index: int) -> list[str]:
    return [prefix + _stem(table, index) for prefix in "dδ"]


def _is_small(table: Table, index: int, owner: int) -> bool:
    """Whether it is small beside its owner's spread, as an uncertainty is, unlike a stress `sigma` or a step `dx`."""
    numbers, measured = table.columns[index].known_numbers(), table.columns[owner].known_numbers()
    return bool(len(numbers) and len(measured) and 0 < np.median(numbers) < measured.std())


def _counts_repeats(table: Table, index: int, numeric: Sequence[int]) -> bool:
    """Whether it is an `N` of whole numbers that follows a mean, or that ends the table after an uncertainty."""
    mean, name = _summary(table, index)
    if index < 2 or name not in ("n", "count") or not is_whole(table.columns[index].known_numbers()):
        return False
    before = _stem(table, index - 1)
    is_spread = re.fullmatch(_SPREAD, before) or _uncertain_column(table, index - 1, numeric) is not None
    return bool(is_spread and (index == numeric[-1] or mean is not None)) or (name == "n" and mean is not None)


def _names_both(table: Table, index: int, owner: int) -> bool:
    name, word = re.escape(_stem(table, owner)), f"(?:{_SPREAD}|{_SPREAD_OR_QUANTITY})"
    forms = rf"{name}[ _.-]?\(?{word}\)?|{word}(?: of | in |[ _.-])?\(?{name}\)?|u[_(]{name}\)?"
    return bool(re.fullmatch(forms, _stem(table, index)))


def _counts_rows(table: Table, index: int) -> bool:
    """Whether a column counts rows or trials. Many a real input runs 1, 2, 3, so the name has to say so too."""
    name, numbers = table.names[index], table.columns[index].numbers
    is_trial, steps = names_trial(name), np.diff(numbers)
    follows = steps == 1
    if is_trial:  # trials start again at each setting, or each goes through all the settings
        follows |= (numbers[1:] == 1) | ((steps == 0) & (numbers[:1] == 1))
    is_named = is_trial or names_identifier(name) or names_counter(name)
    return (is_named and bool(follows.all())) or (_is_serial(table, index) and len(np.unique(numbers)) == len(numbers))


def _is_serial(table: Table, index: int) -> bool:
    """Whether a column names rows or groups by whole numbers. A current `Id` has a unit or fractions."""
    numbers = table.columns[index].known_numbers()
    return names_serial(table.names[index]) and not table.unit(index) and is_whole(numbers)
