"""What a page says about itself, and what it says about each page that it links to."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from lxml import etree

from autoscrape.page.controls import Control
from autoscrape.page.furniture import is_furniture
from autoscrape.page.page import BLOCKS, Element, Page, once
from autoscrape.page.text import clean
from autoscrape.topic.words import words

GIST = 10_000  # characters
_PROSE = 80  # a shorter line is a label, a date or a heading
_ITEM = 400  # the longest card or row that is all about its link
_DESCRIPTION = 100
_SAYS_NOTHING = re.compile(
    r"\w*\d\w*|\w|click|here|read|more|learn|see|view|show|open|continue|reading|details?|full|link"
    r"|this|the|story|article|report|document|file|page|download|pdf|html|docx?|xlsx?|[km]b|next"
)


@dataclass(frozen=True)
class Mention:
    """One page's link to another."""

    key: str
    text: str  # its own words or, where they say nothing, those around it
    surroundings: str
    in_menu: bool = False


@dataclass(frozen=True)
class _Layout:
    text: str  # all that is visible, a line for each block
    spans: dict[Element, tuple[int, int]]  # where each element's text is
    content: str  # without menus, footers and the like
    furniture: set[Element]


def gist(page: Page) -> str:
    """The title, then the prose, then the rest of the content: some scorers read only the start."""
    layout = _layout(page)
    content = layout.content if layout.content.strip() else layout.text
    lines = dict.fromkeys(map(clean, content[: GIST * 10].split("\n")))
    ordered = sorted(lines, key=lambda line: len(line) < _PROSE)
    return "\n".join(filter(None, [page.title, *ordered]))[:GIST]


def mentions(page: Page, links: Iterable[tuple[str, Control]]) -> list[Mention]:
    """A mention for each key: the most telling of the links that have it."""
    layout = _layout(page)
    named = [(key, link, link.name[:_DESCRIPTION]) for key, link in links]
    # Words that lead to several places, as "Read more" does, describe none: in any language.
    places = Counter(name for name, _ in {(name, key) for key, _, name in named})
    best: dict[str, tuple[tuple[bool, bool], Mention]] = {}
    for key, link, name in named:
        in_menu = link.element in layout.furniture
        around = "" if in_menu else _surroundings(layout, link.element)
        tells = places[name] == 1 and not all(map(_SAYS_NOTHING.fullmatch, words(name)))
        text = name if tells else around[:_DESCRIPTION] or f"{name} {_file_words(link)}".strip()
        merit = (tells, not in_menu)
        if key not in best or merit > best[key][0]:
            best[key] = merit, Mention(key, text, around, in_menu)
    return [mention for _, mention in best.values()]


def _surroundings(layout: _Layout, link: Element) -> str:
    """The card, row or list item that holds a link; in a longer text, the words next to it."""
    if link not in layout.spans:
        return ""
    start, end = layout.spans[link]
    for ancestor in islice(link.iterancestors(), 6):
        first, last = layout.spans[ancestor]
        if last - first > _ITEM:
            return clean(layout.text[max(first, start - 80) : min(last, end + 40)])[:_ITEM]
        if len(clean(layout.text[first:start] + layout.text[end:last])) > 15:
            return clean(layout.text[first:last])
    return ""


def _file_words(link: Control) -> str:
    name = (link.url or "").partition("?")[0].rstrip("/").rpartition("/")[2]
    return " ".join(words(unquote(name)))[:_DESCRIPTION]


@once
def _layout(page: Page) -> _Layout:
    parts: list[str] = []
    content: list[str] = []
    spans: dict[Element, tuple[int, int]] = {}
    furniture: set[Element] = set()
    length = 0

    def write(text: str | None, holder: Element | None, breaks: bool) -> None:
        nonlocal length
        said = "\n" * breaks + (re.sub(r"\s+", " ", text) if text else "")
        parts.append(said)
        length += len(said)
        if holder not in furniture:
            content.append(said)

    walk = etree.iterwalk(page.tree, events=("start", "end"))
    for event, element in walk:
        parent, breaks = element.getparent(), element.tag in BLOCKS
        if event == "end":
            if element in spans:
                spans[element] = spans[element][0], length
            write(element.tail, parent, breaks)
        elif page.visible(element):
            if parent in furniture or (breaks and is_furniture(element)):
                furniture.add(element)
            spans[element] = length, length
            write(element.text, element, breaks)
        else:
            walk.skip_subtree()
    return _Layout("".join(parts), spans, "".join(content), furniture)
