"""The figures of the training, validation and test rows, and the confusion matrix or predictions of any of them."""

from functools import partial

from gaapp.api.network import NetworkRun, TrainedNetwork
from gaapp.gui.network_tab.answers import Answers, AnswersPlot, answers_for
from gaapp.gui.network_tab.confusion import ConfusionMatrix
from gaapp.gui.network_tab.state import PICKED, NetworkTabState, class_names
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.threads import Reporter
from gaapp.gui.widgets.basics import Choice, label
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.text_table import TextTable
from gaapp.network.class_figures import Figures
from gaapp.network.report import PART_TITLES, Report
from gaapp.phrases import counted


def _findings(network: TrainedNetwork, run: NetworkRun | None, _: Reporter) -> tuple[Report | None, dict[str, Answers]]:
    """The report and, for a number whose rows are known, each part's answers."""
    report = network.report
    if not (report and run and network.model.scale):
        return report, {}
    rows = {title: getattr(run.split, name) for name, title in PART_TITLES.items()}
    return report, {title: answers_for(network.model, run, own) for title, own in rows.items() if len(own)}


class ReportView(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "The report will appear here.")
        self.table, self.confusion, self.answers = TextTable("Report"), ConfusionMatrix(), AnswersPlot("Predictions")
        self.notes = label(role="muted", wrap=True)
        self.part = Choice("Rows of the picture", "Which rows are shown above.", 9)
        self.part.currentIndexChanged.connect(self._show_part)
        self._report: Report | None = None
        self._answers: dict[str, Answers] = {}
        self._picture = column(self.confusion, self.answers, row(None, self.part), stretch=(1, 1))
        both = row(self.table, self._picture, stretch=(7, 3), spacing=12)
        column(both, self.notes, stretch=(1,), on=self.contents)

    def draw(self) -> None:
        if network := self.state.network:
            run = self.state.run if self.state.follows_run or self.state.choice == PICKED else None
            self.calculate((network.model.network, network.model.threshold), partial(_findings, network, run))
        else:
            self.clear()

    def show_result(self, findings: tuple[Report | None, dict[str, Answers]]) -> None:
        self._report, self._answers = report, answers = findings
        if report is None:
            self.show_hint("This network came without a report.")
            return
        header, *lines = report.table()
        sizes = len(report.classes) or 1
        self.table.show_lines([header, *lines[sizes:], *lines[:sizes]])  # many classes would push the figures away
        self.notes.setText(" ".join((report.split, *report.notes)).strip())
        self._picture.setVisible(bool(report.classes or answers))
        self.confusion.setVisible(bool(report.classes))
        self.answers.setVisible(bool(answers))
        if self.part.offer(list(report.parts)):
            self.part.setCurrentIndex(len(report.parts) - 1)
        self._show_part()

    def _show_part(self) -> None:
        part = self.part.currentText()
        if self._report and isinstance(figures := self._report.parts[part], Figures):
            rows = counted(figures.rows, f"{part.lower()} row")
            self.confusion.show_counts(figures.confusion, class_names(self._report.classes), rows)
        elif part in self._answers and self.state.run:
            self.answers.show_answers(self._answers[part], self.state.run.dataset.label)
