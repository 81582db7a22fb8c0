"""The figures of each generation, newest first."""

from functools import lru_cache

from PySide6.QtCore import Signal

from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import View
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.text_table import TextTable


def _spelled(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,}" if isinstance(figure, int) else f"{figure:,.4f}"


def _in_two_lines(title: str) -> str:
    words = title.split()
    return f"{' '.join(words[: min(len(words) // 2, 3)])}\n{' '.join(words[min(len(words) // 2, 3) :])}"


class Log(View):
    generation_chosen = Signal(int)  # its place in the history

    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "The figures of each generation will appear here.")
        self.table = TextTable("Generation log")
        self.table.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self.table.activated.connect(self._row_activated)
        column(self.table, on=self.contents)
        self._newest: object = None

    def draw(self) -> None:
        snapshots, run = self.state.snapshots, self.state.run
        if not (snapshots and run):
            return
        self.show_contents()
        if snapshots[-1] is not self._newest:
            self._newest = snapshots[-1]

            @lru_cache(maxsize=64)
            def line(row: int) -> list[str]:
                return [_spelled(figure) for figure in snapshots[-1 - row].figures(run.dataset.classes).values()]

            header = [_in_two_lines(title) for title in snapshots[-1].figures(run.dataset.classes)]
            self.table.show_cells(header, len(snapshots), line)
        if self.state.browsing and self.state.snapshot in snapshots:
            self.table.selectRow(len(snapshots) - 1 - snapshots.index(self.state.snapshot))

    def _row_activated(self) -> None:
        self.generation_chosen.emit(self.table.cells.rowCount() - 1 - self.table.currentIndex().row())
