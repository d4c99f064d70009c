"""Rows that a filter or a pager in the page has only hidden. The saved page still holds them."""

import zlib
from collections.abc import Collection

from selectolax.lexbor import LexborHTMLParser

from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.markup import tag
from autoscrape.page.page import HIDDEN, Element, Page, having


def hidden_rows(page: Page) -> list[str]:
    """A name for each hidden element that is built like the records beside it."""
    hidden = [e for e in having(page.tree, HIDDEN) if len(e) > 1 and _has_a_like_neighbour(e)]
    listing = main_listing(page) if hidden else None
    if listing is None:
        return []
    shown = [record.elements[0] for record in listing.records]
    parents, builds = {row.getparent() for row in shown}, set(map(_build, shown))
    rows = (row for row in hidden if row.getparent() in parents and _build(row) in builds)
    return sorted(set(map(_name, rows)) - set(map(_name, shown)))


def hide_rows(tree: Element, names: Collection[str]) -> None:
    """Mark the rows that a run named, in a folder from before all marks were stored."""
    unwanted = set(names)
    for row_tag in {name.partition(" ")[0] for name in unwanted}:
        for row in tree.iter(row_tag):
            if _name(row) in unwanted:
                row.set(HIDDEN, "")


def without_rows(html: str, names: Collection[str]) -> str:
    tree, unwanted = LexborHTMLParser(html), set(names)
    for row_tag in {name.partition(" ")[0] for name in unwanted}:
        rows = [node for node in tree.css(row_tag) if _named(row_tag, node.text()) in unwanted]
        for row in reversed(rows):
            row.decompose()
    return tree.html or ""


def _has_a_like_neighbour(element: Element) -> bool:
    beside = (element.getprevious(), element.getnext())
    return any(other is not None and _build(other) == _build(element) for other in beside)


def _build(row: Element) -> object:
    """The class that hides a table's row may be its only one."""
    return len(row) if row.tag == "tr" else (row.tag, kind(row[0]) if len(row) else None)


def _name(row: Element) -> str:
    return _named(tag(row), "".join(map(str, row.itertext())))


def _named(row_tag: str, text: str) -> str:
    return f"{row_tag} {zlib.crc32(''.join(text.split()).encode(errors='replace')):x}"
