"""A finished template, and what it matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autoscrape.page.page import Element, Page
from autoscrape.records.model import Values, as_list
from autoscrape.templates.builder.rule import RECORD, Rule, write
from autoscrape.templates.builder.view import as_seen, numbered, source_of, unmerged
from autoscrape.templates.matching import find_matches
from autoscrape.templates.preparing import as_requested, repeats_merged
from autoscrape.templates.reading import records_of
from autoscrape.templates.syntax import load_hext, outline, with_group


@dataclass(frozen=True)
class Match:
    """One record, as elements of `as_seen(page).tree`."""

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

    def matches(self, page: Page) -> list[Match]:
        """Where those records are, in the same order."""
        return trace(self.rules, as_seen(page), merged=repeats_merged(self.text))

    def grouped(self, column: str) -> "Template":
        """With a further column, for the heading that a table row stands under."""
        return replace(self, text=with_group(self.text, column), columns=[*self.columns, column])


def rows(template: str, page: Page) -> list[Values]:
    markup = as_requested(template, source_of(as_seen(page)))
    return records_of(find_matches(outline(template), markup))[0]


def captured(rules: Sequence[Rule], page: Page) -> dict[str, list[str]]:
    """The values, less blank ones, that rules for a whole page give."""
    found = load_hext().Rule(write(rules)).extract(_parsed(page, merged=False))
    held = {name: list(filter(str.strip, as_list(v))) for row in found for name, v in row.items()}
    return {name: values for name, values in held.items() if values}


def trace(rules: Sequence[Rule], page: Page, merged: bool) -> list[Match]:
    """Run the rules in Hext itself, capturing the elements' numbers in place of their values."""
    elements = numbered(page)[1]
    found = []
    for numbers in load_hext().Rule(write(rules, traced=True)).extract(_parsed(page, merged)):
        own = sorted(map(int, as_list(numbers.pop(RECORD, []))))
        if own and numbers:
            cells = {column: elements[int(as_list(held)[0])] for column, held in numbers.items()}
            repeated = tuple(column for column, held in numbers.items() if isinstance(held, list))
            found.append((own[0], Match(tuple(elements[n] for n in own), cells, repeated)))
    return [match for _, match in sorted(found, key=lambda pair: pair[0])]


def _parsed(page: Page, merged: bool) -> Any:
    if (_parsed, merged) not in page.readings:
        markup = unmerged(page) if merged else numbered(page)[0]
        page.readings[_parsed, merged] = load_hext().Html(markup)
    return page.readings[_parsed, merged]
