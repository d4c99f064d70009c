"""The parts of a page that surround its content: menus, pagers, facets, footers and widgets."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from autoscrape.page.page import Element, Page
from autoscrape.text.phrases import LOADING, MORE, NOTHING_FOUND

_TAGS = frozenset({"nav", "header", "footer", "aside", "select", "button", "svg", "menu"})
_ROLES = frozenset(
    {"navigation", "menu", "menubar", "tablist", "toolbar", "listbox", "radiogroup", "banner"}
    | {"contentinfo"}
)
_NAMES = re.compile(
    r"\b(?:\w*nav|navbar|navigation|\w*menu|breadcrumbs?|pagination|pager|paginator|paging|facets?"
    r"|filters?|sidebar|footer|toolbar|dropdown|\w*datepicker|date picker|carousel|cookies?"
    r"|social|share|tips|help|cart|basket)\b"
)
# "has-sidebar" and "filter-results" describe the content, not something beside it.
_CONTENT_NAMES = re.compile(r"\b(?:has|with|no|layout|content|results?|table|grid|page|is)\b")
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "invisible", "ng-hide"})
_SHOWING_CLASS = re.compile(r":|^d-(?:sm|md|lg|xl)-|^(?:show|in|open|active|is-active)$")
_LARGEST_TOOLBAR = 80  # elements
_LONGEST_CAPTION = 200  # characters
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=4096)
def words_of(name: str) -> str:
    """The words of a class or id: "btnNext pager__item" gives "btn next pager item"."""
    return " ".join(_WORD.findall(name)).lower()


def name_of(element: Element) -> str:
    """The words that a page's author named an element with."""
    return words_of(f"{element.get('class', '')} {element.get('id', '')}")


def outwards(element: Element, levels: int) -> list[Element]:
    """An element and its nearest ancestors."""
    return [element, *islice(element.iterancestors(), levels)]


def is_small(element: Element) -> bool:
    """Whether it is no more than a control or a toolbar, with its caption."""
    return next(islice(element.iter(), _LARGEST_TOOLBAR, None), None) is None


def text_around(page: Page, element: Element) -> str:
    """The words in the largest small part of the page that holds it."""
    texts = (page.text_of(e) for e in outwards(element, 3) if is_small(e))
    return max((text for text in texts if len(text) <= _LONGEST_CAPTION), key=len, default="")


def common_ancestor(elements: Iterable[Element]) -> Element:
    """The smallest element that is or holds all of these."""
    first, *others = elements
    line = [first, *first.iterancestors()]
    heights = {ancestor: height for height, ancestor in enumerate(line)}
    highest = 0
    for element in others:
        path = []
        while element not in heights and (parent := element.getparent()) is not None:
            path.append(element)
            element = parent
        heights.update(dict.fromkeys(path, heights[element]))
        highest = max(highest, heights[element])
    return line[highest]


def is_furniture(element: Element) -> bool:
    tag = element.tag
    if tag in _TAGS or element.get("role") in _ROLES:
        # An unclosed <header> or <nav> swallows the rest of the page.
        return next(element.iter("main"), None) is None
    if not _names_furniture(element.get("class"), element.get("id")):
        return False
    content = element.iter("body", "main", "h1", "article", "th")
    return next(content, None) is None and not _wraps_page(element)


def in_furniture(element: Element) -> bool:
    return any(map(is_furniture, outwards(element, 6)))


def _wraps_page(element: Element) -> bool:
    near_top = any(e.tag == "body" for e in outwards(element, 2))
    return near_top and bool(element.xpath("(.//*)[20] and count(.//*) > 0.8 * count(//body//*)"))


@lru_cache(maxsize=4096)
def _names_furniture(classes: str | None, identifier: str | None) -> bool:
    return any(
        _NAMES.search(words) and not _CONTENT_NAMES.search(words)
        for words in map(words_of, f"{classes or ''} {identifier or ''}".split())
    )


def is_dormant(page: Page, element: Element) -> bool:
    """Whether a class keeps it out of sight, where no browser has applied the style sheets."""
    return page.via != "browser" and _hides(element.get("class"))


@lru_cache(maxsize=4096)
def _hides(classes: str | None) -> bool:
    names = (classes or "").split()
    closed = "modal" in names or not _HIDING_CLASSES.isdisjoint(names)
    return closed and not any(map(_SHOWING_CLASS.search, names))


def is_notice(text: str) -> bool:
    """Whether words in a record's place only speak of the list: "No data", "Load more"."""
    return len(text) < 200 and (
        LOADING.are_all_of(text)
        or NOTHING_FOUND.are_in(text)
        or MORE.are_all_of(text.partition(" (")[0].strip(".… "))
    )
