"""Progress, time and the reason for stopping, of the tab in front."""

from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from gaapp.evolution import clock
from gaapp.evolution.run import Progress
from gaapp.gui.runner import Phase, Runner
from gaapp.gui.widgets.basics import label
from gaapp.gui.widgets.message import show_share

_NOTICE_MILLISECONDS = 5000
_LOOK_MILLISECONDS = 250


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setContentsMargins(8, 0, 8, 0)
        self.words, self.aside = label(clip=True), label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the run")
        self._bar.setFixedWidth(160)
        self.addWidget(self.words, 1)
        self._compiling = label("Still compiling, this once…", "muted")
        self._compiling.hide()
        self._timer = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._show_compiling)
        self.addPermanentWidget(self.aside)
        self.addPermanentWidget(self._compiling)
        self.addPermanentWidget(self._bar)
        self._bar.hide()

    def notify(self, text: str) -> None:
        self.showMessage(text, _NOTICE_MILLISECONDS)

    def follow(self, runner: Runner, detail: str, out_of_date: bool) -> None:
        progress = None if runner.phase is Phase.PREPARING else runner.progress
        parts = "Out of date" * bool(out_of_date and progress), status_text(runner.phase, progress), detail
        self.words.setText("  ·  ".join(filter(None, parts)))
        share = (progress.share_done if progress else None) if runner.active else 0  # None makes the bar look busy
        self._bar.setVisible(runner.active and not (share is None and runner.phase is Phase.PAUSED))
        show_share(self._bar, share)
        if runner.active != self._timer.isActive():
            self._timer.start() if runner.active else self._timer.stop()
            self._show_compiling()

    def _show_compiling(self) -> None:
        self._compiling.setVisible(self._timer.isActive() and clock.compiling.goes_on and not self.aside.text())


def status_text(phase: Phase, progress: Progress[Any, Any] | None) -> str:
    if progress is None:
        return "Preparing…" if phase is Phase.PREPARING else "Ready. Press Start."
    seconds = f"{progress.seconds:,.{3 if progress.seconds < 1 else 1}f} s"
    if phase is Phase.ENDED:
        reason = f": {progress.explanation}" if progress.stop else ""
        return f"Stopped after {progress.work_done} and {seconds}{reason}"
    if progress.shortcuts:
        return f"{'Paused after ' * (phase is Phase.PAUSED)}{progress.work_done}  ·  {seconds}"
    limit = f" of {progress.generation_limit:,}" if progress.generation_limit else ""
    where = "Paused at generation" if phase is Phase.PAUSED else "Generation"
    return f"{where} {progress.generation:,}{limit}  ·  {seconds}"
