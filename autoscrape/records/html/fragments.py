"""All that a record shows, as a flat run of texts. Nothing on show may be dropped here."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote

from autoscrape.page.lists.tables.header_words import is_lettered_icon
from autoscrape.page.page import BLOCKS, CHECKED, CLICKABLE, OFFSCREEN, REF, Element, Page
from autoscrape.text.words import clean

# From a record's element, or from the parent of its several elements, down to an inner one.
Chain = tuple[Element, ...]

_CLIPPED = re.compile(r"\s*(?:\.\.[.>]?|…)\W{0,2}$")
_TOOLTIPS = ("title", "data-original-title", "data-bs-original-title", "data-bs-title")
_GAP_IN_PRE = re.compile(r"\s*\n\s*|\s{3,}|(?<=\d)\s\s|\s\s(?=\d)|\t")
_ICON_CLASS = re.compile(r"(?:^|\s)(?:fa|bi|glyphicon|icon|mdi|ti|ion)-([a-z][a-z-]+)\s*$")
_SPACER = re.compile(r"spacer|blank|pixel|clear|trans|shim|bullet|^(?:dot|1x1|s)$", re.IGNORECASE)
_LEAVES = frozenset({"img", "input", "select", "svg", "textarea"})
_PLAIN_TAGS = frozenset({"a", "b", "br", "div", "em", "font", "i", "p", "span", "strong", "time"})
_PLAIN_ATTRIBUTES = frozenset(
    """align class color content datatype datetime dir download face href hreflang id lang name
    onclick onfocus onmousedown onmouseout onmouseover property rel size style tabindex target
    title type""".split()  # noqa: SIM905
).union([REF, CLICKABLE])
_BREAK = "\0"  # no tree holds one


@dataclass(slots=True)
class Fragment:
    """One stretch of text with no tag in it, or what an icon or a field shows in place of text."""

    text: str  # with its spaces, which say whether it touches its neighbours
    chain: Chain
    line: int
    after: Element | None = None  # it is the bare text after this one of the record's elements
    attribute: str | None = None  # where its text is from, if not from between tags
    is_icon: bool = False
    links: list[Element] = field(default_factory=list)  # those that begin with it


def fragments_of(
    page: Page,
    elements: Sequence[Element],
    *,
    loose: bool = False,
    skipped: Container[Element] = (),
) -> list[Fragment]:
    """In reading order. `loose` adds the bare text that follows each of the elements."""
    found: list[Fragment] = []
    opened: list[Element] = []  # links that have shown nothing yet
    line = 0
    in_pre = next(elements[0].iterancestors("pre"), None) is not None

    def add(text: str | None, chain: Chain, after: Element | None = None) -> None:
        nonlocal line
        if text and text.isspace():
            if found and found[-1].line == line:
                found[-1].text += " "
        elif text:
            for number, part in enumerate(_GAP_IN_PRE.split(text) if in_pre else [text]):
                line += bool(number)
                if part:
                    found.append(Fragment(part, chain, line, after, links=opened[:]))
                    opened.clear()

    top = tuple(islice(elements[-1].iterancestors(), loose or len(elements) > 1))
    waiting = [((*top, element), False) for element in reversed(elements)]
    while waiting:
        chain, closing = waiting.pop()
        element = chain[-1]
        shown = closing or (page.visible(element) and element not in skipped)
        line += shown and element.tag in BLOCKS
        if shown and not closing:
            if element.tag == "a" and leads_somewhere(element):
                opened.append(element)
            text, attribute, is_icon = _in_place_of_text(element)
            if text:
                found.append(Fragment(f" {text} ", chain, line, None, attribute, is_icon))
            if element.tag not in _LEAVES and not (is_icon and element.text and not len(element)):
                add(element.text, chain)
                waiting.append((chain, True))
                waiting += (((*chain, child), False) for child in reversed(element))
                continue
        if opened and opened[-1] is element:
            found.append(Fragment("", chain, line, links=[opened.pop()]))
        if len(chain) > len(top) + 1:
            add(element.tail, chain[:-1])
        elif loose:
            add(element.tail, top, element)
    return found


def plain_text(cell: Element, links: list[Element]) -> str | None:
    """What `joined` would give for a cell that is only words and links, as most are; else None.

    Its links are added to `links`.
    """
    text = _plain(cell, links) if len(cell) else cell.text or ""
    if text is None or "…" in text or ".." in text or "aria-checked" in cell.keys():  # noqa: SIM118
        return None
    if _BREAK not in text:
        return clean(text)
    return "\n".join(filter(None, map(clean, text.split(_BREAK))))


def _plain(element: Element, links: list[Element]) -> str | None:
    text = element.text or ""
    for child in element[:]:  # a slice is made sooner than lxml's iterator
        tag, names = child.tag, child.keys()
        if tag not in _PLAIN_TAGS or (names and not _PLAIN_ATTRIBUTES.issuperset(names)):
            return None
        if tag == "a" and leads_somewhere(child):
            links.append(child)
        inner = _plain(child, links) if len(child) else child.text or ""
        if inner is None:
            return None
        if tag in ("i", "span") and (not inner or ("class" in names and is_lettered_icon(child))):
            return None
        text += (f"{_BREAK}{inner}{_BREAK}" if tag in BLOCKS else inner) + (child.tail or "")
    return text


def leads_somewhere(link: Element) -> bool:
    href = link.get("href", "").strip()
    if href[:1] == "#":
        return len(href) > 2 and href[1] in "/!"
    return href != "" and href[:11].lower() != "javascript:"


def lines_of(fragments: Iterable[Fragment]) -> Iterator[list[Fragment]]:
    line: list[Fragment] = []
    for fragment in fragments:
        if line and line[-1].line != fragment.line:
            yield line
            line = []
        line.append(fragment)
    if line:
        yield line


def joined(fragments: Sequence[Fragment]) -> str:
    """Their text, with its line breaks. Icons count only where there is nothing else.

    So do the words that a page keeps for screen readers.
    """
    words = [f for f in fragments if not f.is_icon and f.text.strip()] or fragments
    if len(words) > 1:
        words = [f for f in words if not any(OFFSCREEN in e.attrib for e in f.chain[-2:])] or words
    lines = (clean("".join(map(_unclipped, line))) for line in lines_of(words))
    return "\n".join(filter(None, lines))


def worded(fragments: Iterable[Fragment]) -> list[str]:
    """The text of each that has a letter or a figure."""
    texts = (clean(fragment.text) for fragment in fragments)
    return [text for text in texts if any(map(str.isalnum, text))]


def _unclipped(fragment: Fragment) -> str:
    """A text that the site cut short often stands whole in its tooltip."""
    text = fragment.text
    if ("…" not in text and ".." not in text) or not (cut := _CLIPPED.search(text.rstrip())):
        return text
    start = clean(text[: cut.start()])
    tips = [clean(e.get(name, "")) for e in fragment.chain[:-4:-1] for name in _TOOLTIPS]
    tips += (unquote(link.get("href", "")).rpartition("/")[2] for link in fragment.links)
    whole = next((tip for tip in tips if start and tip.startswith(start) and tip != start), None)
    return f" {whole} " if whole else text


def _in_place_of_text(element: Element) -> tuple[str, str | None, bool]:
    """What a field or an icon shows, the attribute that holds it, and whether it is an icon."""
    tag = element.tag
    if tag == "input":
        kind = element.get("type", "text").lower()
        is_ticked = element.get(CHECKED) == "1" or "checked" in element.attrib
        if kind == "checkbox" and is_ticked and "disabled" in element.attrib:
            return "yes", "checked", False
        mute = kind in ("hidden", "checkbox", "radio", "password", "image", "file")
        return "" if mute else element.get("value", ""), "value", False
    if tag == "select":
        chosen = element.xpath(".//option[@selected]") or element.xpath("(.//option)[1]")
        return " ".join(option.text or "" for option in chosen), None, False
    if tag == "textarea":
        return element.text or "", None, False
    if element.get("aria-checked") == "true" and element.get("role") in ("cell", "gridcell"):
        return "yes", "aria-checked", True
    if element.text and is_lettered_icon(element):
        return element.get("title") or element.text, None, True
    if tag not in ("img", "svg") and (tag not in ("i", "span") or len(element) or element.text):
        return "", None, False
    for name in ("alt", "title", "aria-label"):
        if element.get(name, "").strip():
            return element.get(name, ""), name, True
    if tag == "svg":
        return element.findtext("title") or "", None, True
    if tag != "img":
        named = _ICON_CLASS.search(element.get("class", ""))
        return named[1] if named else "", None, True
    source = element.get("src", "").partition("?")[0]
    name = "" if source.startswith("data:") else unquote(source.rpartition("/")[2])
    return "" if _SPACER.search(name.partition(".")[0]) else name, None, True
