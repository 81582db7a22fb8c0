"""The lines of the Export menu for a formula."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gaapp.api.formula import EXPORTS, FoundFormula
from gaapp.errors import InputError
from gaapp.formula.snapshot import FormulaSnapshot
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


def history_export(snapshots: Sequence[FormulaSnapshot]) -> Export:
    def write(path: Path) -> None:
        header = ("generation", "stage", "formulas tried", "best formula", "hits", "error", "size")
        rows = (
            (each.generation, each.stage, each.formulas_tried, best.text, best.hits, best.error, best.size)
            for each in snapshots
            for best in [each.best]
        )
        write_csv(path, header, rows, overwrite=True)

    return Export("History as CSV", "history.csv", write if snapshots else None, "" if snapshots else _NO_RUN)


def _refusal(found: FoundFormula, target: str) -> str:
    try:
        found.export(target)
    except InputError as error:
        return str(error)
    return ""
