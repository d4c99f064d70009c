"""The words of a column's header, without those of the controls that share its cell."""

import re

from autoscrape.page.page import OFFSCREEN, Element, Page
from autoscrape.text.words import clean

_ICON_FONT = re.compile(r"material-(?:icons|symbols)|\bmat-icon\b")


def is_lettered_icon(element: Element) -> bool:
    """Some fonts draw an icon in place of its name, such as "arrow_upward"."""
    return not len(element) and bool(_ICON_FONT.search(element.get("class", "")))


def header_words(page: Page, cell: Element) -> str:
    text = page.text_of(cell)
    for part in cell.iterdescendants():
        is_extra = part.tag == "select" or OFFSCREEN in part.attrib or is_lettered_icon(part)
        if is_extra and page.visible(part) and (extra := page.text_of(part)):
            before, _, after = text.rpartition(extra)
            text = clean(f"{before} {after}") or text
    return text
