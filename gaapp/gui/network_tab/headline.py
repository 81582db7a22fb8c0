"""How good the network on show is, in one sentence."""

from gaapp.gui.network_tab.state import RETRAINED, NetworkTabState
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.message import Message
from gaapp.network.report import Report
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.network.summary import summarise_progress, summarise_test

_READY = "Press Start to evolve a network for this data, or drop your own table or class files on the window."
_BEGINNING = "Making the first generation…"
_NO_DATA = "There is no data to train on yet. See Dataset, on the left."


def _while_running(snapshot: NetworkSnapshot) -> str:
    if score := summarise_progress(snapshot):
        return f"Evolving. The best network so far gets {score} in validation."
    return f"Evolving. The best fitness is {snapshot.fittest_fitness:,.4g}."


class Headline(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state)
        self.message = Message()
        column(self.message, on=self.contents)

    def clear(self) -> None:
        super().clear()
        self.message.show_note("Working out the report…")

    def draw(self) -> None:
        state = self.state
        if state.running and state.follows_run and state.snapshot and not state.browsing:
            self._say(_while_running(state.snapshot))
        elif network := state.network:
            self.calculate((network.model.network, network.model.threshold, self._is_final), lambda _: network.report)
        else:
            self._say(_BEGINNING if state.running else _READY if state.dataset else _NO_DATA)

    @property
    def _is_final(self) -> bool:
        """Whether the network is a result, and not one generation of a run that goes on."""
        state = self.state
        return not state.follows_run or bool(state.progress and state.progress.stop and not state.browsing)

    def _say(self, text: str) -> None:
        self.forget()
        if text != self.message.text:
            self.message.show_note(text)

    def show_result(self, report: Report | None) -> None:
        if report is None:
            self.message.show_note(
                f"{self.state.choice} holds no report. Try it on labelled rows under {self.state.use_title}."
            )
        elif report.test:
            state = self.state
            source = f"{state.choice}: " if state.comes_from_run else f"{state.choice}, when it was trained. "
            if state.follows_run:
                source = f"{state.data_name}: " if state.data_name else ""
            summary = summarise_test(report, state.network.model.unit if state.network else "")
            kind = "success" if self._is_final else "note"
            self.message.say(kind if report.beats_chance else "warning", source + summary)
        elif self.state.choice == RETRAINED:
            self.message.show_note("This network learned from every row, so only the run before it could be tested.")
        else:
            self.message.show_warning("No rows were set aside for testing, so how it does on new rows is not known.")
