"""Merged cells: which cell a person sees in each row and column of a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from autoscrape.page.page import Element

Cell = TypeVar("Cell")

_WIDEST = 1000  # as in the HTML standard
_DIGITS = re.compile(r"\s*(\d{1,5})")


def size(colspan: str | None, rowspan: str | None) -> tuple[int, int]:
    """A cell's width and height. A height of 0 reaches to the end of its group of rows."""
    across, down = (written and _DIGITS.match(written) for written in (colspan, rowspan))
    return max(int(across[1]), 1) if across else 1, int(down[1]) if down else 1


def size_of(cell: Element) -> tuple[int, int]:
    return size(cell.get("colspan"), cell.get("rowspan"))


def laid_out(
    rows: Sequence[Sequence[Cell]], measure: Callable[[Cell], tuple[int, int]]
) -> Iterator[list[Cell | None]]:
    """Each row of one group, with a merged cell in every place that it covers; None in a gap."""
    above: dict[int, tuple[Cell, int]] = {}  # by column: a tall cell, and its last row
    for number, cells in enumerate(rows):
        above = {column: tall for column, tall in above.items() if tall[1] >= number}
        line: list[Cell | None] = []
        for cell in cells:
            while len(line) in above:
                line.append(above[len(line)][0])
            width, height = measure(cell)
            columns = range(len(line), len(line) + min(width, max(_WIDEST - len(line), 1)))
            if height != 1:
                above |= dict.fromkeys(columns, (cell, number + (height or len(rows)) - 1))
            line += [cell] * len(columns)
        rest = range(len(line), max(above, default=-1) + 1)
        yield line + [above[column][0] if column in above else None for column in rest]
