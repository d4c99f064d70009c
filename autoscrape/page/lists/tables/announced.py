"""The size that a grid tells screen readers it has, where its markup holds only what is in view."""

from dataclasses import dataclass

from autoscrape.page.lists.listing import Listing
from autoscrape.page.page import select


@dataclass(frozen=True)
class Announced:
    totals: tuple[int, ...] = ()  # of its records: not every grid counts its headers as rows
    columns: int = 0

    @classmethod
    def by(cls, listing: Listing | None) -> "Announced":
        around = (listing.container, *listing.container.iterancestors()) if listing else ()
        for grid in around:
            rows, columns = (_count(grid.get(f"aria-{name}count", "")) for name in ("row", "col"))
            if rows:
                headers = select(grid, ".//*[@role='columnheader'] | .//thead/tr/th")
                lines = {next(cell.iterancestors("tr"), cell.getparent()) for cell in headers}
                return cls((rows - len(lines), rows), columns)
        return cls()

    def with_columns_out_of_view(self, shown: dict[str, str], fields: list[str]) -> dict[str, str]:
        """A file's other fields are the grid's too, if it has a column for each."""
        others = {field: field for field in fields if field not in (*shown, *shown.values())}
        return shown | others if len(fields) <= self.columns else shown


def _count(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 12 else 0
