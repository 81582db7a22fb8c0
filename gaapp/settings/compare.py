"""The settings of a comparison of network methods."""

from typing import Annotated

from pydantic import Field, field_validator

from gaapp.settings.base import About, Settings
from gaapp.settings.network import METHODS, Method


class CompareSettings(Settings):
    methods: Annotated[tuple[Method, ...], Field(min_length=1), About("Methods", "The methods to compare.")] = METHODS
    repeats: Annotated[
        int,
        Field(ge=2, le=10_000),
        About("Splits", "How many random splits to try. Every method gets the same ones."),
    ] = 10
    cluster: Annotated[
        str | None,
        About(
            "Dask cluster",
            "The address of a Dask scheduler, such as tcp://127.0.0.1:8786. Your rows are sent to it.",
            rare=True,
            unset="this computer",
        ),
    ] = None

    @field_validator("methods")
    @classmethod
    def _each_once(cls, methods: tuple[Method, ...]) -> tuple[Method, ...]:
        return tuple(dict.fromkeys(methods))
