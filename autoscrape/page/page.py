"""The Page: one look at a document, from a browser, plain HTTP, an archive or a file."""

import functools
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from urllib.parse import unquote

from lxml import etree

from autoscrape import limits
from autoscrape.errors import TooLarge
from autoscrape.lazy import lazy
from autoscrape.page import urls
from autoscrape.page.markup import as_dom, close_empty, decode, is_xml, tag, tree_of
from autoscrape.page.style_sheets import in_media, unseen_by
from autoscrape.text.words import clean

if TYPE_CHECKING:
    from autoscrape.page.reply import Reply

Element: TypeAlias = etree._Element
T = TypeVar("T")

# What only a browser knows travels as attributes of `Page.tree`. Saved HTML has none of them.
REF = "as-ref"  # the browser's handle on the element
HIDDEN = "as-hidden"  # neither this element nor anything inside it can be seen
CLOSED = "as-closed"  # hidden, but only until a control on the page is pressed
OFFSCREEN = "as-offscreen"  # moved out of sight or clipped away, for screen readers alone
CLICKABLE = "as-click"  # not a link or button, but has a click handler or a pointer cursor
VALUE = "as-value"  # what a field holds now
CHECKED = "as-checked"  # "1" or "0": a box, radio button or option as it is now
OWNER = "as-form"  # REF of the form that owns a field or button
FLOATS = "as-float"  # positioned over the page, as pop-up lists and dialogs are
SCROLLS = "as-scroll"  # scrolling this element (or <html>) further may bring more content

BLOCKS = frozenset(
    """address article aside blockquote br button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option
    p pre section select summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_UNSEEN = ("head", "script", "style", "template", "iframe", "datalist")
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# The visible text of an element, with U+2029 around each block. Hidden elements are skipped by
# <if>, since a predicate in a `match` takes time that grows with the square of the siblings.
_TEXT_STYLESHEET = f"""<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
  <output method="text" encoding="utf-8"/>
  <template match="/"><for-each select="EACH"><apply-templates/>MARK</for-each></template>
  <template match="{"|".join(_UNSEEN)}"/>
  <template match="*"><if test="SHOWN"><apply-templates/></if></template>
  <template match="{"|".join(sorted(BLOCKS))}">
    <if test="SHOWN"><text>&#x2029;</text><apply-templates/><text>&#x2029;</text></if>
  </template>
</stylesheet>"""


_AFTER_CHILD = "\ufdd0"  # a noncharacter, which Unicode sets aside for such private marks


def _text_reader(shown: str, by_child: bool) -> etree.XSLT:
    """`shown` is the test for an element to be read. Without one, reading takes half the time."""
    sheet = _TEXT_STYLESHEET.replace("SHOWN", shown)
    sheet = sheet if shown else re.sub("</?if[^>]*>", "", sheet)
    each, mark = ("*/*", _AFTER_CHILD) if by_child else ("*", "")
    return etree.XSLT(etree.XML(sheet.replace("EACH", each).replace("MARK", mark)))


class _Tools(threading.local):
    """lxml's stylesheets and XPaths serve one thread at a time."""

    def __init__(self) -> None:
        self.text = functools.cache(_text_reader)
        self.xpath = functools.lru_cache(maxsize=256)(etree.XPath)


_tools = _Tools()


@dataclass(frozen=True)
class Document:
    """A file that a site sent instead of a page, waiting in `path` to be stored."""

    url: str
    name: str
    path: Path
    via: str


@dataclass(eq=False)
class Page:
    """A document at one moment. Readers never change it."""

    url: str
    html: str  # what is saved
    markup: str = ""  # the DOM to read, with any marks; without it, `html` is parsed for one
    via: str = "file"  # browser, http, warc or file
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    encoding: str = "utf-8"  # the one it was sent in, which its forms answer in
    alerts: tuple[str, ...] = ()  # dialogs that the last action raised
    documents: tuple[Document, ...] = ()  # downloads that the last action started
    sent: str = ""  # the markup as the server wrote it, where `html` is the DOM made of that
    closed: "Page | None" = None  # the page as it was found, if this is it with its panels open
    folder: Path | None = None  # of a loose file, whose style sheets may lie there too
    replies: tuple["Reply", ...] = ()  # the JSON that its scripts have received, oldest first
    painted: frozenset[str] = frozenset()  # the texts that they have drawn on a canvas
    readings: dict[object, Any] = field(default_factory=dict, repr=False, init=False)  # a cache

    @classmethod
    def from_file(cls, path: Path, url: str = "") -> "Page":
        return cls(url, decode(read_page(path)), folder=path.parent)

    @lazy
    def tree(self) -> Element:
        """The tree that a browser builds. Frames, shadow roots and templates stand in place."""
        # In a file that was written as XML, <i/> is empty. HTML would leave it open.
        as_xml = not self.markup and is_xml(self.html)
        dom = self.markup or as_dom(close_empty(self.html) if as_xml else self.html)
        root = tree_of(dom)
        if self.via != "browser":
            guess_hidden(root)
        if self.via == "file":
            apply_styles(root, dom, self._local_sheet)
        return root

    def _local_sheet(self, href: str) -> str:
        """A browser's "Save page" puts them in a folder beside the page. No other file is read."""
        name = unquote(href.partition("?")[0])
        if name.startswith(("/", "\\")) or "://" in name:  # Windows would ask "//host/" for it
            return ""
        with suppress(OSError, ValueError, TooLarge):
            path = self.folder and (self.folder / name).resolve()
            is_ours = self.folder and path and path.is_relative_to(self.folder.resolve())
            if path and is_ours and path.suffix.lower() == ".css" and path.is_file():
                return decode(read_page(path), is_page=False)
        return ""

    @lazy
    def base(self) -> str:
        """The address that relative links start from."""
        hrefs = (base.get("href") for base in self.tree.iter("base"))
        return urls.resolve(self.url, next(filter(None, hrefs), "")) or self.url

    @lazy
    def title(self) -> str:
        return clean(self.tree.findtext("head/title") or "")

    @lazy
    def locale(self) -> str:
        """The language that it states, as in "en-GB"."""
        return (self.tree.get("lang") or self.tree.get("xml:lang") or "").strip().replace("_", "-")

    @lazy
    def lines(self) -> list[str]:
        """The visible text, a line for each block or table cell."""
        return self.lines_of(self.tree)

    @lazy
    def text(self) -> str:
        return " ".join(self.lines)

    def text_of(self, element: Element) -> str:
        """The text inside an element, without scripts and hidden descendants."""
        # Most links and cells are one text, in at most a few wrappers.
        while len(element) == 1 and not element.text and _only_wraps(inner := element[0]):
            element = inner
        return clean(self._raw_text(element) if len(element) else element.text or "")

    def lines_of(self, element: Element) -> list[str]:
        return _lines(self._raw_text(element))

    def lines_of_children(self, parent: Element) -> list[list[str]]:
        """As `lines_of` for each child, in one pass."""
        text = _cleaned(self._raw_text(parent, by_child=True).replace(_AFTER_CHILD, "\0\1\0"))
        if text.count("\1") != len(parent):  # the page has one of our marks in its own text
            return list(map(self.lines_of, parent))
        return [[*filter(None, own.split("\0"))] for own in text.split("\0\1\0")[:-1]]

    def _raw_text(self, element: Element, *, by_child: bool = False) -> str:
        shown = f"not(@{HIDDEN}) or @{CLOSED}" if self.closed else f"not(@{HIDDEN})"
        if by_child and not _tools.xpath(f"boolean(descendant::*/@{HIDDEN})")(element):
            shown = ""
        return str(_tools.text(shown, by_child)(element))

    def with_panels_open(self) -> "Page":
        """Another view of the same tree, in which the elements marked as closed are shown."""
        view = replace(self, closed=self)
        view.tree = self.tree
        return view

    def visible(self, element: Element) -> bool:
        return element not in self._unseen

    def hides_any(self, elements: Iterable[Element]) -> bool:
        return not self._unseen.isdisjoint(elements)

    @lazy
    def _unseen(self) -> frozenset[Element]:
        hidden = (e for e in having(self.tree, HIDDEN) if not (self.closed and CLOSED in e.attrib))
        roots = [*self.tree.iter(*_UNSEEN), *hidden]
        return frozenset(inner for root in roots for inner in root.iter())


def _lines(text: str) -> list[str]:
    return [*filter(None, _cleaned(text).split("\0"))]


def _cleaned(text: str) -> str:
    """All its lines cleaned at one go, and parted by NUL, which no tree holds."""
    return clean(text.replace("\u2029", "\0")).replace(" \0", "\0").replace("\0 ", "\0")


def read_page(path: Path) -> bytes:
    if path.stat().st_size > limits.PAGE_BYTES:
        raise TooLarge(f"{path} is over the limit of {limits.PAGE_BYTES >> 20} MiB for a page.")
    return path.read_bytes()


def select(element: Element, xpath: str) -> list[Element]:
    """The elements that one of our own XPaths selects."""
    return in_page_order(_tools.xpath(xpath)(element), element)


def in_page_order(found: list[Element], around: Element) -> list[Element]:
    """Sort what an XPath found.

    libxml2 sorts by numbers that it caches on the elements. Each run of our text stylesheet
    renumbers one subtree from 1, after which libxml2's own order is wrong.
    """
    if len(found) < 2:
        return found
    wanted, tags = set(found), set(map(tag, found))
    ordered = [element for element in around.iter(*tags) if element in wanted]
    if len(ordered) < len(wanted):
        ordered = [element for element in around.getroottree().iter(*tags) if element in wanted]
    return ordered


def having(root: Element, *attributes: str) -> list[Element]:
    """The elements with one of these attributes. XPath's own ".." and "|" take quadratic time."""
    found = (
        value for name in attributes for value in _tools.xpath(f"/descendant::*/@{name}")(root)
    )
    return [value.getparent() for value in found]


def once(reader: Callable[[Page], T]) -> Callable[[Page], T]:
    """Remember a reader's answer for as long as the page lives."""

    @functools.wraps(reader)
    def remembered(page: Page) -> T:
        if reader not in page.readings:
            page.readings[reader] = reader(page)
        answer: T = page.readings[reader]
        return answer

    return remembered


def _only_wraps(element: Element) -> bool:
    return not (element.tail or element.tag in _UNSEEN or HIDDEN in element.attrib)


def style_sheets(root: Element, linked: Callable[[str], str]) -> Iterator[str]:
    """In the page's order. `linked` gives the text of one by its `href`."""
    for element in root.iter("style", "link"):
        if next(element.iterancestors("noscript", "template"), None) is not None:
            continue
        if element.tag == "style":
            yield in_media(element.text or "", element.get("media"))
        elif element.get("rel", "").lower().split() == ["stylesheet"] and element.get("href"):
            yield in_media(linked(element.get("href", "")), element.get("media"))


def apply_styles(root: Element, dom: str, linked: Callable[[str], str]) -> None:
    """Mark what the style sheets take from sight, in place of a browser."""
    unseen = unseen_by(style_sheets(root, linked), root, dom)
    for mark, elements in ((HIDDEN, unseen.hidden), (OFFSCREEN, unseen.offscreen)):
        for element in elements:
            element.set(mark, "")


def is_hidden_by_markup(element: Element) -> bool:
    return "hidden" in element.attrib or _hides(element.get("style", ""))


def _hides(style: str) -> bool:
    lower = style.lower()
    return ("none" in lower or "hidden" in lower) and bool(_HIDING_STYLE.search(style))


def guess_hidden(root: Element) -> None:
    """Without a browser, only the markup itself can say what is hidden."""
    for element in having(root, "hidden", "style"):
        if is_hidden_by_markup(element):
            element.set(HIDDEN, "")
    for element in root.iter("dialog", "noscript"):
        if "open" not in element.attrib:
            element.set(HIDDEN, "")
