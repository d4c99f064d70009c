"""A finished template, and what it matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autoscrape.page.page import Element, Page, once
from autoscrape.records.model import Values, as_list
from autoscrape.templates.builder.view import as_seen, numbered
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.matching import find_matches
from autoscrape.templates.preparing import as_requested, repeats_merged, unmerge
from autoscrape.templates.reading import records_of
from autoscrape.templates.rule import RECORD, Rule, write
from autoscrape.templates.syntax import load_hext, outline, with_group

INEXPRESSIBLE = "No template can read these records. `autoscrape extract auto` reads them."


@dataclass(frozen=True)
class Trace:
    """Where one record was found, as elements of `as_seen(page).tree`."""

    elements: tuple[Element, ...]
    cells: dict[str, Element]  # by column; the first, where there are several
    repeated: tuple[str, ...] = ()  # the columns that have several


@dataclass(frozen=True)
class Template:
    text: str
    columns: list[str]
    notes: list[str]  # what the user should know before trusting it
    rules: Sequence[Rule] = field(repr=False, compare=False)

    def rows(self, page: Page) -> list[Values]:
        """The page's records, in the order in which it shows them."""
        return rows(self.text, page)

    def matches(self, page: Page) -> list[Trace]:
        """Where those records are, in the same order."""
        return trace(self.rules, as_seen(page), merged=repeats_merged(self.text))

    def grouped(self, column: str) -> "Template":
        """With a further column, for the heading that a table row stands under."""
        return replace(self, text=with_group(self.text, column), columns=[*self.columns, column])


def rows(template: str, page: Page) -> list[Values]:
    return records_of(find_matches(outline(template), as_requested(template, page.html)))[0]


def captured(rules: Sequence[Rule], page: Page) -> dict[str, list[str]]:
    """The values, less blank ones, that rules for a whole page give."""
    found = load_hext().Rule(write(rules)).extract(_parsed(page))
    held = {name: list(filter(str.strip, as_list(v))) for row in found for name, v in row.items()}
    return {name: values for name, values in held.items() if values}


def trace(rules: Sequence[Rule], page: Page, merged: bool) -> list[Trace]:
    """Run the rules in Hext itself, capturing the elements' numbers in place of their values."""
    elements = numbered(page)[1]
    found = []
    document = _parsed_unmerged(page) if merged else _parsed(page)
    for numbers in load_hext().Rule(write(rules, traced=True)).extract(document):
        own = sorted(map(int, as_list(numbers.pop(RECORD, []))))
        if own and numbers:
            cells = {column: elements[int(as_list(held)[0])] for column, held in numbers.items()}
            for spare in [column for column in cells if column.startswith(ELSE)]:
                cells.setdefault(spare.removeprefix(ELSE), cells.pop(spare))
            repeated = tuple(column for column, held in numbers.items() if isinstance(held, list))
            found.append((own[0], Trace(tuple(elements[n] for n in own), cells, repeated)))
    return [match for _, match in sorted(found, key=lambda pair: pair[0])]


@once
def _parsed(page: Page) -> Any:
    return load_hext().Html(numbered(page)[0])


@once
def _parsed_unmerged(page: Page) -> Any:
    """Each copy of a merged cell bears its original's number."""
    return load_hext().Html(unmerge(numbered(page)[0]))
