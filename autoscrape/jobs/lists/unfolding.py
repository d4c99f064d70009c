"""Closed panels that ask the site for their rows only when they are opened."""

from contextlib import suppress
from functools import partial

from autoscrape.errors import NothingThere
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import is_furniture, name_of, outwards
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import Element, Page, having
from autoscrape.plan.plan import Plan
from autoscrape.text.phrases import LOADING

_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")
_NEAR = 6  # levels from a panel's heading up to the menu or the table's row that may hold it


def unfolded(page: Page, visitor: Visitor, plan: Plan) -> Page:
    """With each empty panel opened once. One that closes again keeps its rows, and is read."""
    runs_scripts = plan.backend in ("auto", "selenium")
    for name in _empty_panels(page) if runs_scripts else ():
        if control := _empty_panels(page).get(name):
            with suppress(NothingThere):
                page = visitor.press(page, control.element, partial(_is_opened, name))
    return page


def _is_opened(name: str, page: Page) -> bool:
    return name not in _empty_panels(page)


def _empty_panels(page: Page) -> dict[str, Control]:
    """By the panel's id, the heading that opens it."""
    closed = {e for e in having(page.tree, "aria-expanded") if e.get("aria-expanded") == "false"}
    if not closed:
        return {}
    panels = {element.get("id"): element for element in having(page.tree, "id")}
    return {
        name: control
        for control in controls(page)
        if control.element in closed and _heads_panel(control)
        for name in (control.element.get(key, "").rpartition("#")[2] for key in _POINTERS)
        if name and name in panels and _is_empty(panels[name])
    }


def _heads_panel(control: Control) -> bool:
    """Unlike a menu's button, a filter's, or the one that shows more of a single row."""
    element = control.element
    if not control.visible or control.disabled or acts(control) or element.get("aria-haspopup"):
        return False
    if any(is_furniture(e) or e.tag == "tr" for e in outwards(element, _NEAR)[1:]):
        return False
    return any(e.tag in HEADINGS or "accordion" in name_of(e) for e in outwards(element, 2))


def _is_empty(panel: Element) -> bool:
    text = " ".join("".join(map(str, panel.itertext())).split())
    return not text or LOADING.are_all_of(text)
