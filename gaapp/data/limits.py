"""How much gaapp takes on. Past a limit it refuses at once."""

from gaapp.errors import InputError

LIMITS = {
    "rows": 5_000_000,
    "columns": 10_000,
    "cells": 250_000_000,
    "bytes": 5_000_000_000,  # of a text file, which is held whole while its encoding is found
    "classes": 1_000,
    "categories": 1_000,
}


def check_limit(what: str, count: int, place: str = "", remedy: str = "Use a part of the data") -> None:
    if count > LIMITS[what]:
        raise InputError(f"there are more {what} than the limit of {LIMITS[what]:,}", place, remedy)


def check_size(rows: int, columns: int, place: str = "") -> None:
    for what, count in (("rows", rows), ("columns", columns), ("cells", rows * columns)):
        check_limit(what, count, place)
