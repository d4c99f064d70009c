"""Closed panels that have nothing in them yet. They may ask the site for it when opened."""

import re
from collections.abc import Iterable
from dataclasses import replace
from html import escape

from selectolax.lexbor import LexborHTMLParser

from autoscrape.page.acting import acts
from autoscrape.page.controls import PANEL_POINTERS, Control, controls
from autoscrape.page.furniture import is_furniture, name_of, outwards
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import Element, Page, having, once
from autoscrape.text.phrases import LOADING

_NEAR = 6  # levels from a panel's heading up to the menu or the table's row that may hold it


@once
def empty_panels(page: Page) -> dict[str, Control]:
    """The heading that opens each, by the panel's id or, for <details>, by its place."""
    found = {
        f"details {place}": Control(page, heading)
        for place, heading in enumerate(page.tree.iter("summary"))
        if (box := heading.getparent()) is not None and box.get("open") is None
        if _is_empty(box.xpath("text() | *[not(self::summary)]//text()"))
    }
    closed = {e for e in having(page.tree, "aria-expanded") if e.get("aria-expanded") == "false"}
    closed = set(filter(_is_heading, closed))
    if closed:
        panels = {element.get("id"): element for element in having(page.tree, "id")}
        found |= {
            name: control
            for control in controls(page)
            if control.element in closed
            for name in (control.element.get(key, "").rpartition("#")[2] for key in PANEL_POINTERS)
            if name and name in panels and _is_empty(panels[name].itertext())
        }
    return {name: control for name, control in found.items() if _heads_panel(control)}


def with_dropped(page: Page, earlier: Page) -> Page:
    """With the content put back that a panel had on an earlier look, and dropped as it closed."""
    for name in empty_panels(page):
        html = _with_panel(page.html, earlier.html, name)
        if html != page.html:
            page = replace(page, html=html, markup=_with_panel(page.markup, earlier.markup, name))
    return page


def _with_panel(dom: str, earlier: str, name: str) -> str:
    """As text: parsing `dom` anew would move what a script has put where HTML allows none."""
    panel = next((e for e in LexborHTMLParser(earlier).css("[id]") if e.id == name), None)
    start = re.search(rf"""\sid="{re.escape(escape(name))}"(?:[^">]|"[^"]*")*>""", dom)
    if not (panel and start) or _is_empty(panel.text()):
        return dom
    return f"{dom[: start.end()]}{panel.inner_html}{dom[start.end() :]}"


def _is_heading(element: Element) -> bool:
    return any(e.tag in HEADINGS or "accordion" in name_of(e) for e in outwards(element, 2))


def _heads_panel(control: Control) -> bool:
    """Unlike a menu's button, a filter's, or the one that shows more of a single row."""
    element = control.element
    if not control.visible or control.disabled or acts(control) or element.get("aria-haspopup"):
        return False
    return not any(is_furniture(e) or e.tag == "tr" for e in outwards(element, _NEAR)[1:])


def _is_empty(texts: Iterable[object]) -> bool:
    text = " ".join("".join(map(str, texts)).split())
    return not text or LOADING.are_all_of(text)
