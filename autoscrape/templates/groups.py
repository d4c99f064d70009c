"""The headings that divide a table into groups, which Hext cannot carry to the rows below."""

from collections.abc import Collection

from autoscrape.page.page import Element, Page, select
from autoscrape.templates.matching import Matches


def headings(page: Page, rows: Collection[Element]) -> dict[Element, str]:
    """For each of a table's record `rows`, the last wide cell that stood alone above a record."""
    found = {}
    for table in {table for row in rows for table in row.xpath("ancestor::table[1]")}:
        heading = above = ""
        for row in select(table, "tr | */tr"):
            if row in rows and (heading := above or heading):
                found[row] = heading
            wide = row not in rows and len(row) == 1 and row[0].get("colspan", "1") != "1"
            above = page.text_of(row) if wide else ""
    return found


def add_headings(matches: Matches) -> None:
    """Fill the column that the template names in a "# group headings:" comment."""
    if column := matches.template.group:
        found = headings(matches.page, {row for rows in matches.elements for row in rows})
        for record, rows in zip(matches.records, matches.elements, strict=True):
            if rows and rows[0] in found:
                record[column] = found[rows[0]]
