"""The earlier runs that stay faintly on a tab's plots, each named by how it differed from the latest."""

from typing import Any

from gaapp.api.experiment import data_of
from gaapp.gui.widgets.plot import Plot
from gaapp.settings.variants import contrast


class EarlierRuns:
    """The record of what a tab's runs were made with."""

    def __init__(self) -> None:
        self._last_data: object = None
        self._made_with: Any = None  # the latest run's number of data, and its settings
        self._data_number = 0  # counts the data that runs have had

    def make_way_for(self, run: Any, plots: list[Plot]) -> None:
        """Fade what the plots show, since this run has begun."""
        before = self._made_with
        if (data := data_of(run)) != self._last_data:
            self._last_data, self._data_number = data, self._data_number + 1
        self._made_with = self._data_number, run.settings
        for plot in plots:
            plot.keep_faintly(before)
            plot.name_earlier_runs(self._what_differed)

    def forget_data(self) -> None:
        """Let go of the latest run's data, which may be large."""
        self._last_data = None

    def _what_differed(self, made_with: Any) -> str:
        data_number, settings = made_with
        differences = "other data" * (data_number != self._data_number), contrast(settings, self._made_with[1])
        return ", ".join(filter(None, differences)) or "the same settings"
