"""A page as a run of text pieces, in which every element is a range."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from autoscrape.forum.reading.addresses import PROFILE
from autoscrape.lazy import lazy
from autoscrape.page.furniture import words_of
from autoscrape.page.lists.kinds import kind
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, HIDDEN, Element, Page, once
from autoscrape.text.words import clean

_SKIPPED = frozenset(
    {"head", "script", "style", "template", "iframe", "svg", "select", "textarea", "datalist"}
)
LETTER = re.compile(r"[^\W\d_]")
_SERIAL_ID = re.compile(r"([A-Za-z_-]*)\d+$")
_BODY_WORDS = frozenset({"content", "body", "text", "message", "msg", "entry", "markdown"})
_ASIDE_WORDS = frozenset(
    {"user", "author", "profile", "postprofile", "poster", "userinfo", "member", "meta", "sidebar"}
    | {"foot", "footer", "postfoot", "head", "header", "title", "subject", "actions", "controls"}
    | {"likes", "reactions", "thanks", "attachments", "tags", "stats", "share", "edited", "rating"}
)
_SIGNATURE = re.compile(r"(?<!has )(?<!no )(?<!with )\b(?:\w*signatur\w*|sig|postsig|usersig)\b")
_BODY, _ASIDE = 2.0, 0.3
PROMISING = 1.4  # the least worth of text within two levels of a class such as "message"


class FlowPiece(NamedTuple):
    text: str
    owner: Element
    block: Element
    line: int
    link: Element | None
    worth: float  # by the classes around it: 2 in a "message", 0.3 in a "profile", 0 in a signature


class TextFlow:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.pieces: list[FlowPiece] = []
        self.extent: dict[Element, tuple[int, int]] = {}  # of each visible element, in pieces
        # Every layout that is tried asks for these again.
        self.placed: dict[Element, dict[tuple[str, int], Element]] = {}
        self.names: dict[Element, str] = {}
        self._walk()

    @lazy
    def language(self) -> str:
        return self.page.locale.partition("-")[0].lower()

    def children(self, element: Element) -> list[Element]:
        return [child for child in element if child in self.extent]

    def inside(self, element: Element) -> list[FlowPiece]:
        start, end = self.extent[element]
        return self.pieces[start:end]

    def text(self, element: Element) -> str:
        return " ".join(lines(self.inside(element)))

    def holds(self, outer: Element, inner: Element) -> bool:
        (start, end), (first, last) = self.extent[outer], self.extent[inner]
        return start <= first and last <= end and (outer is inner or outer in inner.iterancestors())

    def _walk(self) -> None:
        pieces, line = self.pieces, 0
        root = self.page.tree
        around: list[tuple[Element, int, Element, Element | None, float]]
        around = [(root, 0, root, None, 1.0)]
        walk = etree.iterwalk(root, events=("start", "end"))
        skipped = None
        for event, element in walk:
            name = element.tag
            line += name in BLOCKS
            if event == "start":
                if name in _SKIPPED or (HIDDEN in element.attrib and not self._is_shown(element)):
                    walk.skip_subtree()
                    skipped = element
                    continue
                _, _, block, link, worth = around[-1]
                block = element if name in BLOCKS else block
                link = element if name == "a" and "href" in element.attrib else link
                worth = worth and _worth(element, worth)
                around.append((element, len(pieces), block, link, worth))
                owner, text = element, element.text
            else:
                if element is not skipped:
                    self.extent[element] = (around.pop()[1], len(pieces))
                owner, _, block, link, worth = around[-1]
                text = element.tail
            if not text:
                continue
            if not text.isspace():
                pieces.append(FlowPiece(text, owner, block, line, link, worth))
            elif pieces and pieces[-1].line == line and not pieces[-1].text[-1].isspace():
                pieces[-1] = FlowPiece(pieces[-1].text + " ", *pieces[-1][1:])

    def _is_shown(self, hidden: Element) -> bool:
        """A spoiler is part of its post, and some forums put their whole page in <noscript>."""
        if hidden.tag == "noscript":
            return self.page.via != "browser" and hidden.find(".//a") is not None
        parts = (hidden, hidden.getparent())
        return any(e is not None and "spoil" in e.get("class", "").lower() for e in parts)


flow_of = once(TextFlow)


def lines(pieces: Iterable[FlowPiece]) -> list[str]:
    found = []
    for _, run in groupby(pieces, key=lambda piece: piece.line):
        parts = list(run)
        text = "".join(piece.text for piece in parts)
        found += text.splitlines() if parts[0].block.tag == "pre" else [text]
    return [line for line in map(clean, found) if line]


def step(element: Element) -> str:
    """What the same element is called in every post: its kind, and its id less the number."""
    if element.tag == "a" and "href" not in element.attrib and "name" in element.attrib:
        return "anchor"
    # The class of a link to a profile changes with the person's rank, or with being online.
    if element.tag == "a" and PROFILE.search(element.get("href", "")):
        return "a.profile" if len("".join(element.itertext()).strip()) > 1 else "a.picture"
    serial = _SERIAL_ID.match(element.get("id", "")) if "class" not in element.attrib else None
    return f"{tag(element)}#{serial[1]}" if serial else kind(element)


def naming(element: Element) -> str:
    """The words of its class, id and microdata property."""
    get = element.get
    return words_of(f"{get('class', '')} {get('id', '')} {get('itemprop', '')}")


def _worth(element: Element, inherited: float) -> float:
    if element.tag == "button":
        return 0.0
    if not element.attrib or element.tag in ("html", "body", "table", "tbody"):
        return inherited
    get = element.get
    named = _named_worth(get("itemprop") or get("class") or get("id") or "")
    if named is not None:
        return named
    # Whole pages are wrapped in "content", so that name says less with every level.
    return min(inherited, 1 + (inherited - 1) * 0.7) if element.tag in BLOCKS else inherited


@lru_cache(maxsize=4096)
def _named_worth(names: str) -> float | None:
    """The last known word decides: "message-userContent" is content, not a user's details."""
    worth = None
    for name in map(words_of, names.split()):
        if _SIGNATURE.search(name):
            return 0.0
        if not name.startswith(("has ", "no ", "with ", "is ", "text ", "js ")):
            for word in name.split():
                worth = _BODY if word.endswith(tuple(_BODY_WORDS)) else worth
                worth = _ASIDE if word in _ASIDE_WORDS else worth
    return worth
