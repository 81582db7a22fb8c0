"""The Dataset area: files, classes, how they were read, and the rows."""

from gaapp.gui.network_tab.dataset.editor import DatasetEditor as DatasetEditor
