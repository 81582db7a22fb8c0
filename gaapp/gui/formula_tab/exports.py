"""The lines of the Export menu for a formula."""

from functools import partial

from gaapp.api.formula import EXPORTS, FoundFormula
from gaapp.errors import InputError
from gaapp.gui.export import NO_RUN, Export


def formula_exports(found: FoundFormula | None) -> list[Export]:
    save = partial(found.save, overwrite=True) if found else None
    lines = [Export("Formula for gaapp (JSON)", "formula.json", save, "" if found else NO_RUN)]
    for target, export in EXPORTS.items():
        reason = _refusal(found, target) if found else NO_RUN
        lines.append(Export(f"Formula as {export.title}", f"formula{export.suffix}", None if reason else save, reason))
    return lines


def _refusal(found: FoundFormula, target: str) -> str:
    try:
        found.export(target)
    except InputError as error:
        return str(error)
    return ""
