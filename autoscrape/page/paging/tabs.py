"""Tabs that divide a search's results, as in "People (30)" and "Businesses (17)"."""

import re

from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.page import Page
from autoscrape.page.paging.numbering import is_marked
from autoscrape.text.phrases import ALL
from autoscrape.text.words import figures

_COUNTED = re.compile(r"(\D{2,40}?) ?\(?(\d[\d,.]*)\)?")
_TAB_NAME = re.compile(r"\b(?:tabs?|tablist|pills)\b")


def unseen_tabs(page: Page, rows: int) -> list[str]:
    """The other tabs that have records. Beside an "All" they are only filters."""
    tabs = [
        (control, figures(found[2]))
        for control in controls(page)
        if (found := _COUNTED.fullmatch(control.text)) and control.visible and _is_tab(control)
    ]
    fitting = (tab for tab, count in tabs if count == rows)
    shown = max(fitting, key=lambda tab: is_marked(tab.element), default=None)
    if shown is None or any(ALL.are_in(tab.text) for tab, _ in tabs):
        return []
    return list(dict.fromkeys(tab.text for tab, count in tabs if count and tab.text != shown.text))


def _is_tab(control: Control) -> bool:
    around = outwards(control.element, 2)
    return any(_TAB_NAME.search(f"{name_of(e)} {e.get('role')}") for e in around)
