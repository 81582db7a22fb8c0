"""The Answer card: the formula typeset, its verdict, its rivals, its tree, and its answers for new inputs."""

from functools import partial

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from gaapp.api.formula import EXPORTS, FoundFormula
from gaapp.errors import InputError
from gaapp.formula.expression.trees import Number
from gaapp.formula.judging.rivals import MOST_RIVALS, Rival
from gaapp.formula.judging.verdicts import Verdict
from gaapp.formula.pairs import input_names
from gaapp.gui.formula_tab.state import Answer
from gaapp.gui.formula_tab.tree_view import TreeView
from gaapp.gui.formula_tab.typeset import TypesetView
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import Paragraph, button, command, describe, label, tooltip
from gaapp.gui.widgets.layout import Card, column, row
from gaapp.gui.widgets.message import Message, sentence
from gaapp.gui.widgets.text_table import TextTable
from gaapp.phrases import shortened

_KINDS = {Verdict.MATCH: "success", Verdict.UNCONFIRMED: "warning", Verdict.APPROXIMATE: "note"}
_WITHDRAWN = "The pairs have changed, so the verdict is withdrawn. Press Start to search again."
_ABOUT_CONSTANTS = {
    "Constant": "Those of the formula, and what follows from them.",
    "Value ± standard error": "Predictions and exports use every digit. Units follow from names such as time (s).",
    "95% interval": "The range of values that the pairs allow.",
}
_CONSTANTS_IN_VIEW = 5


class AnswerCard(Card):
    settle = Signal(object)  # the inputs at which a rival disagrees
    notified = Signal(str)

    def __init__(self) -> None:
        super().__init__("Answer")
        self.found: FoundFormula | None = None
        self._is_narrow, self._offered = False, ""
        self.caption = label(role="muted", clip=True)
        purpose = "Copy the formula for use elsewhere, with its constants in full."
        self.copy_as = button("Copy as", purpose=purpose, role="menu")
        self.copy_menu = QMenu(self)
        for target, export in EXPORTS.items():
            command(self.copy_menu, export.title, partial(self._copy, target))
        self.copy_table = command(self.copy_menu, "Table of constants", self._copy_constants)
        self.copy_as.setMenu(self.copy_menu)
        self.header.insertWidget(1, self.caption, 1)

        self.headline = label(role="heading", clip=True)
        self.headline.hide()
        self.typeset = TypesetView()
        self.tree = TreeView()
        self.form = label(role="muted", clip=True)
        self.constants = TextTable("Constants", about=_ABOUT_CONSTANTS)
        self._constants_page = column(self.form, self.constants, spacing=2)
        self.tree_wanted = button("Tree", purpose="Show the formula's tree in place of its constants.", role="chip")
        self.tree_wanted.setCheckable(True)
        self.tree_wanted.toggled.connect(self._show_constants)
        self.for_paper = button("For a paper", purpose="Save the figure, or the table of constants.", role="menu")
        self.paper_menu = QMenu(self, toolTipsVisible=True)
        self.for_paper.setMenu(self.paper_menu)
        self.header.addWidget(self.for_paper)
        self.header.addWidget(self.tree_wanted)
        self.verdict = Message()
        self.rivals = [_RivalRow(self.settle) for _ in range(MOST_RIVALS)]
        self.input, self.output = QLineEdit(), QLineEdit(readOnly=True)
        describe(self.input, "New input", "Type any input. With several inputs, put commas between them.")
        describe(self.output, "Answer for the new input")
        self.input.textChanged.connect(self._ask)
        self.input_problem = label(role="problem", wrap=True)
        self._asking = Task(self)
        self._asking.failed.connect(self._show_refusal)

        call = label("F(", "heading"), self.input, label(") =", "heading")
        asking = row(*call, self.output, self.copy_as, stretch=(0, 2, 0, 3), spacing=5)
        rivals = column(*self.rivals, spacing=0)
        left = column(self.headline, self.typeset, self.verdict, rivals, asking, self.input_problem, stretch=(0, 1))
        self.body.addLayout(row(left, self.tree, self._constants_page, stretch=(7, 3, 7), spacing=16), 1)
        self._show_constants()

    def show_answer(
        self, answer: Answer | None, caption: str = "", withdrawn: bool = False, is_final: bool = True
    ) -> None:
        """With no answer, the caption stands in its place. Only a search that has ended may have found no rule."""
        before, found = self.found, answer.found if answer else None
        self.found = found
        kind = "" if not found or found.is_measured else f"{found.arithmetic} arithmetic  ·  "
        self.caption.setText(f"{caption}  ·  {kind}size {found.size}" if found else "")
        if found is not before:
            self._show_constants()
        self._show_verdict(found, withdrawn)
        rivals = found.rivals if found and answer and answer.pairs is not None and not withdrawn else ()
        for place, line in enumerate(self.rivals):
            line.show_rival(rivals[place] if place < len(rivals) else None)
        self.copy_as.setEnabled(found is not None)
        self._show_formula(answer, caption, withdrawn, is_final)
        if found is None or before is None or (found.formula, found.fit) != (before.formula, before.fit):
            self.tree.show_formula(found.formula if found else None)
            if found and (names := ", ".join(input_names(found.schema))) != self.input.placeholderText():
                self.input.setPlaceholderText(names)
                self.input.clear()
                self._offered = ""
            self._ask()

    def narrow(self, is_narrow: bool) -> None:
        """Leave out the tree and the table of constants, or bring them back."""
        self._is_narrow = is_narrow
        self._show_constants()

    def offer(self, question: str) -> None:
        """Answer a puzzle's own question, once, so that the user can ask another."""
        if question != self._offered and (question or self.input.text() == self._offered):
            self.input.setText(question)
        self._offered = question

    def _show_formula(self, answer: Answer | None, caption: str, withdrawn: bool, is_final: bool) -> None:
        found = self.found
        self.headline.setText(found.headline if found and not found.no_rule and not withdrawn else "")
        self.headline.setVisible(bool(self.headline.text()))
        if answer is None:
            self.typeset.show_formula("", caption, is_hint=True)
        elif answer.found.no_rule and is_final and not withdrawn:
            self.typeset.show_formula("", answer.found.headline)
            self.verdict.show_note(f"The best try is {shortened(answer.found.text, 80)}. {answer.found.explanation}")
        else:
            self.typeset.show_formula(answer.svg, answer.found.text)

    def _show_verdict(self, found: FoundFormula | None, withdrawn: bool) -> None:
        if found is None:
            self.verdict.clear()
        elif withdrawn:
            self.verdict.show_note(_WITHDRAWN)
        elif found.is_measured:
            is_in_table = found.fit and found.law and set(found.law.terms) <= set(found.fit.terms)
            law = f"{found.law.name if is_in_table else found.law}. " if found.law else ""
            self.verdict.show_note(law + found.explanation)
        else:
            law = f" {found.law}." if found.law else ""
            self.verdict.say(_KINDS[found.verdict], f"{found.verdict.capitalize()}. {found.explanation}{law}")

    def _show_constants(self) -> None:
        found = self.found
        has_table = found is not None and found.is_measured and bool(found.constants) and not self._is_narrow
        self.tree_wanted.setVisible(has_table)
        self.for_paper.setVisible(has_table)
        self.copy_table.setVisible(found is not None and bool(found.constants))
        shows_table = has_table and not self.tree_wanted.isChecked()
        self._constants_page.setVisible(shows_table)
        self.tree.setVisible(not (shows_table or self._is_narrow))
        if found and found.fit and shows_table:
            self.form.setText(form := f"{found.output_name} = {found.form}")
            self.form.setToolTip(tooltip(form))
            lines = [[each.name, f"{each}{' (fixed)' * each.fixed}", each.interval_text] for each in found.fit.terms]
            self.constants.show_lines([list(_ABOUT_CONSTANTS), *lines])
            self.constants.setMinimumHeight(self.constants.rowHeight(0) * (min(len(lines), _CONSTANTS_IN_VIEW) + 1) + 4)

    def _copy_constants(self) -> None:
        if self.found:
            QGuiApplication.clipboard().setText(
                "".join("\t".join(line) + "\n" for line in self.found.constants_table())
            )
            self.notified.emit("Copied the table of constants. Paste it into a spreadsheet or a document.")

    def _ask(self) -> None:
        """On a thread, since a recurrence may have far to go."""
        found, typed = self.found, self.input.text()
        self._asking.cancel()
        self.output.clear()
        if found and typed.strip():
            self._asking.start(lambda _: found.answer(typed), self._show_value)
        else:
            self.input_problem.hide()

    def _show_value(self, text: str) -> None:
        self.input_problem.hide()
        self.output.setText(text)
        self.output.setCursorPosition(0)

    def _show_refusal(self, error: InputError) -> None:
        self.input_problem.setText(sentence(InputError(error.cause, remedy=error.remedy)))
        self.input_problem.show()

    def _copy(self, target: str) -> None:
        try:
            text = self.found.export(target) if self.found else ""
        except InputError as error:
            self._show_refusal(error)
        else:
            QGuiApplication.clipboard().setText(text)
            self.notified.emit(
                f"Copied the formula as {EXPORTS[target].title}. {_where_to_paste(target, text)}".strip()
            )


def _where_to_paste(target: str, text: str) -> str:
    if target != "excel":
        return ""
    return "Paste it at A1." if "\n" in text.strip() else "Paste it in row 2: it takes its inputs from A2 onwards."


class _RivalRow(QWidget):
    def __init__(self, settle: SignalInstance) -> None:
        super().__init__()
        self._inputs: tuple[Number, ...] = ()
        self.words = Paragraph()
        purpose = "Add a row for the input on which they disagree. Type its true output and start again."
        self.add = button("Settle it", lambda: settle.emit(self._inputs), purpose, "quiet")
        column(row(self.words, self.add, stretch=(1,)), margins=(9, 0, 0, 0), on=self)

    def show_rival(self, rival: Rival | None) -> None:
        self.setVisible(rival is not None)
        if rival:
            self._inputs = rival.inputs
            self.words.setText(rival.sentence)
