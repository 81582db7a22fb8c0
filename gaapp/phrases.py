"""Counts, lists and tables as they are put in messages."""

from collections.abc import Sequence


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def rounded(number: float, digits: int = 3) -> str:
    """With about so many significant digits, and a power of ten only where it is very large or small."""
    return f"{number:,.0f}" if 10 ** (digits - 1) <= abs(number) < 1e12 else f"{number:z.{digits}g}"


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(shortened(str(item)) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def spelled_layers(layers: Sequence[int]) -> str:
    return "-".join(map(str, layers))


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> list[str]:
    """A table's lines. The first columns are text and the rest numbers, which line up on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{'<' if at < text_columns else '>'}{widths[at]}}" for at, cell in enumerate(row)).rstrip()
        for row in rows
    ]
