"""What a page says about itself, and what it says about each page that it links to."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, takewhile
from urllib.parse import unquote

from lxml import etree

from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import is_furniture
from autoscrape.page.page import BLOCKS, Element, Page, once
from autoscrape.text.words import clean
from autoscrape.topic.words import words

GIST = 10_000  # characters
_PROSE = 80  # a shorter line is a label, a date or a heading
_ITEM = 400  # the longest card or row that is all about its link
_DESCRIPTION = 100
_SPACE = re.compile(r"\s+")
_SAYS_NOTHING = re.compile(
    r"\w*\d\w*|[a-z]|click|here|read|more|learn|see|view|show|open|continue|reading|details?|full|link"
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
    # A line that is only a link speaks of another page.
    links = {link.text for link in controls(page)}
    own = [line for line in lines if line and line not in links] or lines
    ordered = sorted(own, key=lambda line: len(line) < _PROSE)
    return "\n".join(filter(None, [page.title, *ordered]))[:GIST]


def mentions(page: Page, links: Iterable[tuple[str, Control]]) -> list[Mention]:
    """A mention for each key: the most telling of the links that have it."""
    layout = _layout(page)
    named = [(key, link, link.name[:_DESCRIPTION]) for key, link in links]
    # Words that lead to several places, as "Read more" does, describe none: in any language.
    places = Counter(name for name, _ in {(name, key) for key, _, name in named})
    shared = _shared((key, link.element) for key, link, _ in named)
    best: dict[str, tuple[tuple[bool, bool], Mention]] = {}
    for key, link, name in named:
        in_menu = link.element in layout.furniture
        around = "" if in_menu else _surroundings(layout, link.element, shared)
        tells = places[name] == 1 and _tells(name)
        text = name if tells else around[:_DESCRIPTION] or f"{name} {_file_words(link)}".strip()
        merit = (tells, not in_menu)
        if key not in best or merit > best[key][0]:
            best[key] = merit, Mention(key, text, around, in_menu)
    return [mention for _, mention in best.values()]


def _shared(links: Iterable[tuple[str, Element]]) -> set[Element]:
    """The elements that hold links to more than one place."""
    first: dict[Element, str] = {}
    shared: set[Element] = set()
    for key, link in links:
        for ancestor in takewhile(lambda element: element not in shared, link.iterancestors()):
            if ancestor not in first:
                first[ancestor] = key
            elif first[ancestor] != key:
                shared.add(ancestor)
    return shared


def _surroundings(layout: _Layout, link: Element, shared: set[Element]) -> str:
    """The card or row that is all about a link or, in a longer text, the words next to it."""
    if link not in layout.spans:
        return ""
    start, end = layout.spans[link]

    def between(first: int, last: int) -> str:
        before = layout.text[first : min(start, first + _ITEM)]
        return clean(f"{before} {layout.text[end : min(last, end + _ITEM)]}")

    ancestors = list(islice(link.iterancestors(), 6))
    own = [link, *(ancestor for ancestor in ancestors if ancestor not in shared)][-1]
    if _tells(around := between(*layout.spans[own])):
        return around
    for first, last in map(layout.spans.__getitem__, ancestors):
        if last - first > _ITEM:
            return between(max(first, start - 80), min(last, end + 40))
        if _tells(around := between(first, last)):
            return around
    return ""


def _tells(text: str) -> bool:
    return not all(map(_SAYS_NOTHING.fullmatch, words(text)))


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
        said = "\n" * breaks + (_SPACE.sub(" ", text) if text else "")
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
