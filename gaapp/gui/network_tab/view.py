"""A view draws the tab's state, but only while it can be seen, and does its heavy work on a thread."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton

from gaapp.api.network import NetworkRun, TrainedNetwork
from gaapp.gui.calculation import Calculation
from gaapp.gui.export import Export
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.widgets.basics import button
from gaapp.gui.widgets.message import sentence
from gaapp.gui.widgets.page import Page


class View(Page):
    """The base of the tab's pages."""

    save_asked = Signal(Export)

    def __init__(self, state: NetworkTabState, hint: str = "") -> None:
        super().__init__(hint)
        self.state = state
        self._stale = True

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.draw()

    def clear(self) -> None:
        """Forget what was drawn."""
        self.show_hint(self.usual_hint)

    def save_button(self, title: str, export: Callable[[], Export], purpose: str = "") -> QPushButton:
        return button(f"{title}…", lambda: self.save_asked.emit(export()), purpose)

    def network_and_run(self) -> tuple[TrainedNetwork, NetworkRun] | None:
        """For a view that tries the network on the run's rows. Without both, the view is cleared."""
        network, run = self.state.network, self.state.run
        if network and run and self.state.comes_from_run:
            return network, run
        self.clear()
        if network:
            self.show_hint(f"{self.state.choice} came without its rows. Try it on some under {self.state.use_title}.")
        return None

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh()


class CalculatingView(View):
    """A view whose `draw` calls `calculate`, which answers in `show_result`."""

    def __init__(self, state: NetworkTabState, hint: str = "") -> None:
        super().__init__(state, hint)
        calculation = Calculation(self, self._done, lambda: state.running)
        calculation.task.failed.connect(lambda error: self.show_hint(sentence(error)))
        self.calculate, self.forget, self._abandon = calculation.request, calculation.forget, calculation.abandon

    def show_result(self, result: Any) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        self.forget()
        super().clear()

    def hideEvent(self, event: QHideEvent) -> None:
        """Work that nobody waits for any more would only slow the next page."""
        self._stale |= self._abandon()

    def _done(self, result: Any) -> None:
        self.show_contents()
        self.show_result(result)
