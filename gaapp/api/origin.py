"""Where a dataset came from."""

from dataclasses import dataclass, field

from gaapp.settings.reading import ReadSettings


@dataclass(frozen=True)
class Origin:
    """Reading these again gives the same dataset, unless it has been `edited` since."""

    paths: tuple[str, ...] = ()
    example: str | None = None
    validation: str | None = None
    test: str | None = None
    reading: ReadSettings = field(default_factory=ReadSettings.of)
    edited: bool = False
