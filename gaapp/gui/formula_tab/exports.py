"""The lines of the Export menu for a formula."""

from functools import partial

from gaapp.api.formula import EXPORTS, FormulaRun, FoundFormula
from gaapp.errors import InputError
from gaapp.gui.tab import Export
from gaapp.storage.sheets import write_csv

_NO_RUN = "Press Start first."


def formula_exports(found: FoundFormula | None) -> list[Export]:
    save = partial(found.save, overwrite=True) if found else None
    lines = [Export("Formula for gaapp (JSON)", "formula.json", save, "" if found else _NO_RUN)]
    for target, export in EXPORTS.items():
        reason = _refusal(found, target) if found else _NO_RUN
        lines.append(Export(f"Formula as {export.title}", f"formula{export.suffix}", None if reason else save, reason))
    return lines


def history_export(run: FormulaRun | None) -> Export:
    if run is None or not run.progress.generation:
        return Export("History as CSV", "", None, _NO_RUN)
    return Export("History as CSV", "history.csv", lambda path: write_csv(path, *run.history_table(), overwrite=True))


def _refusal(found: FoundFormula, target: str) -> str:
    try:
        found.export(target)
    except InputError as error:
        return str(error)
    return ""
