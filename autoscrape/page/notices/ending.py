"""How markup ends. Only the text as sent can tell: every parser closes what was left open."""

import re
from collections import Counter
from dataclasses import dataclass

from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.markup import as_dom
from autoscrape.page.page import Page

_CLOSED = re.compile(rb"</(?:html|body)\s*>\s*$", re.IGNORECASE)
# Group 1 is set for a script or comment, 3 for an end tag; 4 is the name and 5 the closing ">".
_TOKEN = re.compile(
    r"(<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\2\s*>|\Z))"
    r"|<(/)?([a-z][^\s/>]*+)[^>]*+(>)?|</?\Z",
    re.IGNORECASE | re.DOTALL,
)
_VOID = frozenset(
    "area base br col embed frame hr img input link meta param source track wbr".split()  # noqa: SIM905
)
_FRAME = ("html", "head", "body")
_HOLDS_ROWS = frozenset({"table", "thead", "tbody", "tr", "ul", "ol", "dl"})
_HOLDS_VALUE = frozenset({"td", "th", "li", "dt", "dd"})
_OFTEN_LEFT_OPEN = frozenset({"p", "font", "center"})
_END = "as-end"  # an element that shows where the markup stopped


@dataclass(frozen=True)
class Ending:
    is_document: bool  # it begins as a whole page, not as a fragment
    closed: bool = False  # it has the end tag of a whole page
    inside: str = ""  # the innermost element that is left open, apart from <html> and <body>
    in_text: bool = False  # text comes last, not a tag
    torn: bool = False  # it stops where not even a careless author would

    @property
    def is_clean(self) -> bool:
        return not self.torn and (self.closed or not self.is_document)


def ending_of(data: bytes | bytearray) -> Ending:
    if _CLOSED.search(data[-200:]):
        return Ending(is_document=True, closed=True)
    markup = data.decode("latin-1")
    is_document, closed, end = markup.lstrip()[:9].lower() == "<!doctype", False, 0
    stack: list[str] = []
    opened, ended = Counter[str](), set[str]()
    last_is_end_tag = False
    for token in _TOKEN.finditer(markup):
        end, name = token.end(), (token[4] or "").lower()
        if token[1] and token[1].endswith(">"):
            continue
        if not token[5]:
            return Ending(is_document, torn=not closed, closed=closed)
        last_is_end_tag = bool(token[3])
        if name in _FRAME:
            is_document = True
            if name != "head":
                # Old sites paste whole pages into a cell, which then goes on.
                closed = last_is_end_tag
        elif last_is_end_tag:
            ended.add(name)
            closed = closed and name not in _HOLDS_VALUE
            while opened[name]:
                opened[(inner := stack.pop())] -= 1
                if inner == name:
                    break
        elif name not in _VOID and not token[0].endswith("/>"):
            stack.append(name)
            opened[name] += 1
    inside, in_text = stack[-1] if stack else "", bool(markup[end:].strip())
    if in_text:
        torn = inside in ended and inside not in _OFTEN_LEFT_OPEN
    else:
        torn = inside in _HOLDS_ROWS or (inside in ended & _HOLDS_VALUE and not last_is_end_tag)
    return Ending(is_document, closed, inside, in_text, torn and not closed)


def stops_among_records(markup: str) -> bool:
    """Whether it stops in a record or right after one, and leaves their list open.

    Whoever closes each record closes their list too, even if not the page.
    """
    page = Page("", as_dom(f"{markup}<{_END}>"))
    listing, end = main_listing(page), next(page.tree.iter(_END), None)
    if listing is None or end is None or listing.container.tag in (*_FRAME, *_OFTEN_LEFT_OPEN):
        return False
    last = listing.records[-1].elements
    outer = [end, *end.iterancestors()]
    closes_each = markup.lower().count(f"</{last[0].tag!s}>") >= len(listing.records) - 1
    if listing.container not in outer or not closes_each:
        return False
    part = outer[outer.index(listing.container) - 1]
    if part is end:
        before = end.getprevious()
        return before is not None and last[-1] in before.iter() and not (before.tail or "").strip()
    return last[-1] in part.iter() or kind(part) == kind(last[0])
