"""The parts of a page that surround its content: menus, pagers, facets, footers and widgets."""

import re
from functools import lru_cache

from autoscrape.page.page import Element
from autoscrape.page.phrases import LOADING, MORE, NOTHING_FOUND

_TAGS = frozenset({"nav", "header", "footer", "aside", "select", "button", "svg", "menu"})
_ROLES = frozenset(
    {"navigation", "menu", "menubar", "tablist", "toolbar", "listbox", "radiogroup", "banner"}
    | {"contentinfo", "complementary"}
)
_NAMES = re.compile(
    r"\b(?:\w*nav|navbar|navigation|\w*menu|breadcrumbs?|pagination|pager|paginator|paging|facets?"
    r"|filters?|sidebar|footer|toolbar|tabs|dropdown|\w*datepicker|date picker|carousel|cookies?"
    r"|social|share|tips|help)\b"
)
# "has-sidebar" and "filter-results" describe the content, not something beside it.
_CONTENT_NAMES = re.compile(r"\b(?:has|with|no|layout|content|results?|table|grid|page|is)\b")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PAGE_NUMBERS = re.compile(
    r"(?:pages?:? )?(?:(?:\d{1,4}|[.…<>«»‹›|]+|first|last|prev|previous|next)(?: |$)){2,}"
)


@lru_cache(maxsize=4096)
def words_of(name: str) -> str:
    """The words of a class or id: "btnNext pager__item" gives "btn next pager item"."""
    return " ".join(_WORD.findall(name)).lower()


def name_of(element: Element) -> str:
    """The words that a page's author named an element with."""
    return words_of(f"{element.get('class', '')} {element.get('id', '')}")


def is_furniture(element: Element) -> bool:
    if element.tag in _TAGS or element.get("role") in _ROLES:
        # An unclosed <header> or <nav> swallows the rest of the page.
        return element.find(".//main") is None
    if element.tag in ("html", "body", "main", "table"):
        return False
    named = _names_furniture(f"{element.get('class', '')} {element.get('id', '')}")
    return named and next(element.iter("main", "h1", "thead"), None) is None


@lru_cache(maxsize=4096)
def _names_furniture(names: str) -> bool:
    return any(
        _NAMES.search(words) and not _CONTENT_NAMES.search(words)
        for words in map(words_of, names.split())
    )


def is_notice(text: str) -> bool:
    """Whether something in a record's place only speaks of the list: "No data", "Load more"."""
    return len(text) < 150 and (
        MORE.are_all_of(text.strip(".… ").partition(" (")[0])
        or LOADING.are_all_of(text)
        or NOTHING_FOUND.are_in(text)
        or _PAGE_NUMBERS.fullmatch(text.lower()) is not None
    )
