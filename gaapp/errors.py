"""The one error that bad input raises."""


class InputError(ValueError):
    """Something the user gave cannot be used: what is wrong, where, and what to do about it.

    `place` is for people ("iris.csv, line 4"). `field`, `row` and `column` let the window mark the
    setting or the cell itself; rows and columns count from zero. A remedy that ends in a command to
    copy ends with a newline, and so gets no full stop.
    """

    def __init__(
        self,
        cause: str,
        place: str = "",
        remedy: str = "",
        *,
        field: str | None = None,
        row: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause, place, remedy)
        self.cause = cause
        self.place = place
        self.remedy = remedy
        self.field = field
        self.row = row
        self.column = column

    def __str__(self) -> str:
        problem = f"{self.place}: {self.cause}" if self.place else self.cause
        parts = [part if part.endswith((".", "?", "\n")) else f"{part}." for part in (problem, self.remedy) if part]
        return " ".join(parts).rstrip()
