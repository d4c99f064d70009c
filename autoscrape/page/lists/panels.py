"""Closed panels: what is hidden now, but that a control on the page would show."""

import re
from functools import cache

from autoscrape.page.furniture import is_furniture, name_of
from autoscrape.page.lists.kinds import build_of, likeness
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import CLICKABLE, CLOSED, HIDDEN, Element, Page, having, once

_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-toggle", "onclick")
_PANEL = re.compile(r"\b(?:tab (?:pane|panel|content)|tabpanel|accordion|collapse|collapsible)\b")
_TOGGLE = re.compile(r"\b(?:toggle\w*|accordion|collapsible|expand\w*|trigger)\b")
_FOLDS = re.compile(r"\b(?:collapsed|breakpoint|responsive)\b")
_UNFOLDS = re.compile(r"(?<!form )(?<!dropdown )\b(?:control|toggle|expand\w*)\b")
_NOTICE = re.compile(r"\b(?:error|alert|warning|empty|loading|spinner|tooltip|template)\b")
_TYPED = "boolean(.//textarea | .//select | .//input[not(@type) or @type='text' or @type='search'])"


def opened(page: Page) -> Page:
    """The page as a person sees it who opens every panel. Its elements are the page's own."""
    return _view(page) or page


@once
def _view(page: Page) -> Page | None:
    hidden = [] if page.closed else having(page.tree, HIDDEN)
    if not hidden:
        return None
    folded = _folded_cells(hidden)
    hidden = [element for element in hidden if _may_be_panel(element)]
    named = _targets(page) if hidden else set()
    panels = [element for element in hidden if element.get("id") in named or _has_opener(element)]
    panels += folded
    for panel in panels:
        panel.set(CLOSED, "")
    return page.with_panels_open() if panels else None


def _folded_cells(hidden: list[Element]) -> list[Element]:
    """The columns that a table's script had no room for, and that a control in each row shows."""
    cells = (e for e in hidden if e.tag in ("td", "th") and "none" in e.get("style", ""))
    folds = cache(_folds)
    return [
        cell
        for cell in cells
        if folds(next(cell.iterancestors("table"), cell)) and "never" not in name_of(cell).split()
    ]


def _folds(table: Element) -> bool:
    row = table.find("tbody/tr")
    parts = row.iterdescendants() if row is not None and _FOLDS.search(name_of(table)) else ()
    return any(_UNFOLDS.search(name_of(part)) for part in parts)


def _may_be_panel(element: Element) -> bool:
    """Menus, forms and the notices that a script keeps ready are no part of the data."""
    if element.tag in ("noscript", "input", "option", "a", "span", "td", "th", "li"):
        return False
    if not (len(element) or element.text) or _NOTICE.search(name_of(element)):
        return False
    if is_furniture(element) or element.get("role") in ("alert", "status", "alertdialog"):
        return False
    return element.find(".//th") is not None or not element.xpath(_TYPED)


def _targets(page: Page) -> set[str]:
    """The words by which controls name other elements."""
    values = [e.get(name, "") for name in _POINTERS for e in having(page.tree, name)]
    links = (link.get("href", "") for link in page.tree.iter("a"))
    values += (href for href in links if href.startswith(("#", "javascript:")))
    return set(re.findall(r"[\w:-]+", " ".join(values)))


def _has_opener(panel: Element) -> bool:
    parent, before = panel.getparent(), panel.getprevious()
    if panel.get("role") == "tabpanel" or (parent is not None and parent.tag == "details"):
        return True
    if before is not None and before.tag == panel.tag and len(before) == len(panel):
        # A row that a filter or a pager hid stands beside its like, which may be clickable.
        is_row = likeness(build_of(before), build_of(panel)) > 0.5
        if is_row and not _PANEL.search(name_of(panel)):
            return False
    return bool(_PANEL.search(name_of(panel))) or (before is not None and _toggles(before))


def _toggles(element: Element) -> bool:
    if HIDDEN in element.attrib or element.tag == "form":
        return False
    if element.tag == "button":
        return (
            "aria-expanded" in element.attrib or next(element.iterancestors("form"), None) is None
        )
    is_title = element.tag in (*HEADINGS, "dt", "a")
    if is_title and ("onclick" in element.attrib or CLICKABLE in element.attrib):
        return True
    says_so = "boolean(descendant-or-self::*[@aria-expanded='false'])"
    return bool(_TOGGLE.search(name_of(element)) or element.xpath(says_so))
