"""A saved page, made fit to show: with its saved styles, and with nothing that acts or asks."""

from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from autoscrape.page.page import Element, Page
from autoscrape.templates.builder import as_seen
from autoscrape.templates.builder.view import numbered

# The browser enforces this. Removing things as well covers what a policy cannot, such as
# <link rel="preconnect">.
POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "font-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
_ACTIVE = "script link meta base iframe frame object embed noscript noembed noframes template"
# Inside <svg>, a browser reads as tags what our parser took for these elements' text.
_RAW_TEXT = ("xmp", "plaintext")
_ADDRESSES = ("src", "srcset", "poster", "background", "ping", "action", "formaction", "xlink:href")


def inert(path: Path, styles: str) -> str:
    """Its elements carry the numbers by which the Pick step names them."""
    seen = as_seen(Page.from_file(path))
    tree = Page("", numbered(seen)[0]).tree
    etree.strip_elements(tree, *_ACTIVE.split(), with_tail=False)
    head = tree.find("head")
    etree.SubElement(tree if head is None else head, "style").text = _as_xml_text(styles)
    for element in tree.iter("*"):
        if element.tag in _RAW_TEXT:
            element.tag = "pre"
        if element.tag == "style" and element.text:
            element.text = _as_xml_text(element.text).replace("<", "\\3c ")
        for name in [name for name, value in element.items() if _acts(name, value)]:
            del element.attrib[name]
        if "href" in element.attrib:
            element.set("href", "#")
    doctype = "<!doctype html>" if seen.markup[:9].lower() == "<!doctype" else ""
    return doctype + etree.tostring(tree, method="html", encoding="unicode")


def reading_as(texts: Sequence[str], page: Page) -> list[Element]:
    """The outermost elements that have these texts."""
    found: list[Element] = []
    wanted, waiting = set(texts), [page.tree] if texts else []
    while waiting:
        element = waiting.pop()
        text = page.text_of(element)
        if text in wanted:
            found.append(element)
        elif any(each in text for each in wanted):
            waiting += reversed(element)
    return found


def _acts(name: str, value: str) -> bool:
    embedded = name == "src" and value.startswith("data:")
    return name.startswith(("on", "autofocus")) or (name in _ADDRESSES and not embedded)


def _as_xml_text(text: str) -> str:
    return text.translate(dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], " "))
