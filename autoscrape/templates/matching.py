"""Hext on one page, and which elements each record came from. Hext can crash: see workers.py."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from autoscrape import limits
from autoscrape.errors import Refused
from autoscrape.lazy import lazy
from autoscrape.page.lists.listing import Listing, listings
from autoscrape.page.page import Element, Page, having
from autoscrape.records.model import Values, as_list
from autoscrape.templates.narrow import candidates, cut_down, drop_attributes
from autoscrape.templates.syntax import Outline, load_hext, sources

# Hext does not say where it matched, so elements get a number, which the template also captures.
_MARK = "as-at"
# Hext reads these characters one way when they are written as references, and another when not.
# The last range stands for the noncharacters of the higher planes, as a list of them is slow.
_CONTROL = re.compile(
    "[\x01-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff\U0001fffe-\U0010ffff]"
)
_TOO_DEEP = ">".join("*" * (limits.NESTING + 1))


@dataclass(frozen=True)
class Matches:
    template: Outline
    source: Page
    records: list[Values]
    marks: list[list[str]]  # for each record; none if they cannot be known

    @lazy
    def page(self) -> Page:
        """The page as Hext saw it, for our own readers."""
        tree = _marked(self.template, _parsed(self.source.html))
        tree.strip_tags(["script", "style", "path"])
        dom = tree.html or ""
        return Page(self.source.url, dom, markup=dom)

    @lazy
    def elements(self) -> list[list[Element]]:
        """For each record, the elements of `page` that the top-level rules matched."""
        marked = {e.get(_MARK): e for e in having(self.page.tree, _MARK)}
        return [[marked[mark] for mark in marks if mark in marked] for marks in self.marks]

    @lazy
    def listing(self) -> Listing | None:
        """The page's list that holds the most records."""

        def matched(listing: Listing) -> int:
            return sum(place is not None for place in self.places_in(listing))

        return max(filter(matched, listings(self.page)), key=matched, default=None)

    def places_in(self, listing: Listing) -> Iterator[int | None]:
        """For each record, the place of the listed one that it is, is in or alone holds."""
        places = {e: n for n, row in enumerate(listing.records) for e in row.elements}
        for elements in self.elements:
            near = (e for first in elements[:1] for e in _around(first))
            yield next((places[e] for e in near if e in places), None)

    def keep(self, numbers: list[int]) -> None:
        """Drop all records but these."""
        self.elements[:] = [self.elements[n] for n in numbers]
        self.records[:] = [self.records[n] for n in numbers]
        self.marks[:] = [self.marks[n] for n in numbers]


def find_matches(template: Outline, html: str, url: str = "") -> Matches:
    """The records that plain Hext gives, in document order if possible."""
    source = Page(url, html)
    tree = _parsed(html)
    if tree.css_first(_TOO_DEEP) is not None:
        raise Refused(f"The page is nested deeper than the limit of {limits.NESTING} levels.")
    counts_attributes = any("attribute-count" in rule.traits for rule in template.rules)
    markup = "" if counts_attributes else _narrowed(template, tree)
    found = [(as_list(v.pop(_MARK, [])), v) for v in run_hext(_tracing(template), markup)]
    marks = [sorted(marks, key=int) for marks, values in found if values]
    records = [values for _, values in found if values]
    if counts_attributes or _reads_source(template) or not _is_faithful(markup):
        records = run_hext(template.text, html)
        if counts_attributes or len(records) != len(marks):
            return Matches(template, source, records, [[] for _ in records])
    order = sorted(range(len(records)), key=lambda n: int(marks[n][0]) if marks[n] else 0)
    return Matches(template, source, [records[n] for n in order], [marks[n] for n in order])


def run_hext(template: str, html: str) -> list[Values]:
    return list(_compiled(template).extract(load_hext().Html(html)))


def _around(element: Element) -> Iterator[Element]:
    yield element
    yield from element.iterancestors()
    while len(element) == 1:
        element = element[0]
        yield element


def _parsed(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _marked(template: Outline, tree: LexborHTMLParser) -> LexborHTMLParser:
    for number, node in enumerate(candidates(tree, template.roots)):
        node.attrs[_MARK] = str(number)
    return tree


def _narrowed(template: Outline, tree: LexborHTMLParser) -> str:
    cut_down(_marked(template, tree), template.roots)
    drop_attributes(tree, {_MARK}.union(*map(sources, template.rules)))
    return tree.html or ""


def _is_faithful(markup: str) -> bool:
    """Whether Hext will rebuild our tree from this markup. Misnested tags can prevent that."""
    return _parsed(markup).html == markup and not _CONTROL.search(markup)


def _reads_source(template: Outline) -> bool:
    """Whether its records depend on how the markup was spelled, or would show our marks."""
    return any("@inner-html" in sources(r) or "type-matches" in r.traits for r in template.rules)


@lru_cache(maxsize=32)
def _compiled(template: str) -> Any:
    return load_hext().Rule(template)


def _tracing(template: Outline) -> str:
    text = template.text
    for rule in reversed(template.roots):
        text = f'{text[: rule.offset]} {_MARK}:"{_MARK}"?{text[rule.offset :]}'
    return text
