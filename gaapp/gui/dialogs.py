"""Files that the user chooses or drags in, and the one question that needs a dialog. Problems are shown in place."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gaapp.gui.preferences import preferences

_FOLDER = "folder"


def ask_save_path(parent: QWidget, title: str, name: str) -> Path | None:
    """The suffix of `name` is the kind of file. The user has agreed to replace whatever is at the answer."""
    suffix = Path(name).suffix
    dialog = _file_dialog(parent, title, f"{suffix} files (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    return next(iter(_chosen(dialog)), None)


def ask_open_paths(parent: QWidget, title: str, kinds: str = "All files (*)") -> list[Path]:
    dialog = _file_dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen(dialog)


def files_in(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def ask_about_unsaved(parent: QWidget) -> QMessageBox.StandardButton:
    """Save, Discard or Cancel."""
    answers = QMessageBox.StandardButton
    question = "There is work that has not been saved. Save it as a project first?"
    return QMessageBox.question(
        parent, "gaapp", question, answers.Save | answers.Discard | answers.Cancel, answers.Save
    )


def _file_dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    return QFileDialog(parent, title, str(preferences().value(_FOLDER, "")), kinds)


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue(_FOLDER, str(paths[0].parent))
    return paths
