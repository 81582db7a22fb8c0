"""The grid in which rows are typed or pasted to be classified."""

from collections.abc import Callable
from contextlib import suppress

from gaapp.data.cells import Cells
from gaapp.data.editing import without_empty_end
from gaapp.data.pasting import pasted_inputs
from gaapp.data.table import Table
from gaapp.errors import InputError
from gaapp.gui.widgets.grid import Grid
from gaapp.gui.widgets.message import sentence
from gaapp.gui.widgets.table_model import Mark, TableModel
from gaapp.network.model import Model
from gaapp.phrases import listed


class TypedRows(TableModel):
    problem: InputError | None = None
    model: Model  # that the rows are for

    @property
    def table(self) -> Table:
        return self.contents

    def serve(self, model: Model) -> bool:
        """Whether the rows had to go, since this network takes other columns."""
        schema = model.preparation.schema
        is_new = self.contents is None or schema.columns != self.model.preparation.schema.columns
        self.model = model
        if is_new:
            self.load(Table.of_columns([Cells.of([])] * len(schema.names), schema.names, "Typed rows"))
        return is_new

    def edited_by(self, change: Callable[[Table], Table]) -> Table:
        return without_empty_end(change(self.table))

    def about(self, place: int) -> str:
        column = self.model.preparation.schema.columns[place]
        number = f"A number, in {column.unit}" if column.unit else "A number"
        return f"One of: {listed(column.categories, 40)}" if column.categories else number

    def mark(self, row: int, column: int) -> Mark | None:
        problem = self.problem
        return ("danger", sentence(problem)) if problem and (problem.row, problem.column) == (row, column) else None

    def with_pasted(self, top: int, left: int, text: str) -> Table:
        if left == 0:
            with suppress(InputError):  # then they are not whole rows, and go where they are put
                return self.with_cells(top, 0, pasted_inputs(text, self.model.preparation.schema, self.model.classes))
        return super().with_pasted(top, left, text)


class RowGrid(Grid):
    def cell_after_enter(self, row: int, column: int) -> tuple[int, int]:
        return (row, column + 1) if column + 1 < self.cells.columnCount() else (row + 1, 0)
