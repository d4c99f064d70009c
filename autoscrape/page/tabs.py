"""Tabs that divide a search's results, as in "People (30)" and "Businesses (17)"."""

import re

from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.page import Page

_COUNTED = re.compile(r"(\D{2,40}?) ?\(?(\d[\d,.]*)\)?")
_ALL = re.compile(r"all|tou[st]|todos|tutti", re.IGNORECASE)
_TAB_NAME = re.compile(r"\b(?:tabs?|tablist|pills)\b")


def unseen_tabs(page: Page, rows: int) -> list[str]:
    """The other tabs that have records. Beside an "All" they are only filters."""
    counts = {
        control.text: int(re.sub(r"\D", "", found[2]))
        for control in controls(page)
        if (found := _COUNTED.fullmatch(control.text)) and control.visible and _is_tab(control)
    }
    if rows not in counts.values() or any(map(_ALL.match, counts)):
        return []
    return [text for text, count in counts.items() if count not in (0, rows)]


def _is_tab(control: Control) -> bool:
    around = outwards(control.element, 2)
    return any(_TAB_NAME.search(f"{name_of(e)} {e.get('role')}") for e in around)
