"""Threads and posts by a user's own XPaths, as a Vigi4Med configuration gives them.

Each XPath runs over the whole page. What it finds is then given to the post that it lies in, and
not paired by position, so a post without an author takes nobody else's.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from lxml import etree

from autoscrape.errors import UsageError
from autoscrape.forum.reading.addresses import resolved, without_session
from autoscrape.forum.reading.flow import flow_of
from autoscrape.forum.reading.layout import bounds_of
from autoscrape.forum.reading.post import Post, Value
from autoscrape.forum.reading.rows import IndexRow, news_in
from autoscrape.forum.reading.stamps import When
from autoscrape.page.page import Element, Page, in_page_order, once
from autoscrape.text.words import clean
from autoscrape.values.dates import find_date, stated_moment
from autoscrape.values.php_dates import read_date

_AUTHOR = ("dc:creator", "dcterms:creator", "sioc:has_creator", "sioc:creator")
_DATE = ("dc:date", "dcterms:date", "dc:created", "dcterms:created", "sioc:created_at")
_TITLE = ("dc:title", "dcterms:title", "sioc:title")
_TEXT = ("sioc:content",)


@dataclass(frozen=True)
class FieldXPath:
    predicate: str
    xpath: str
    type: str = ""  # an RDF datatype, or "@" and a language


@dataclass(frozen=True)
class Section:
    """How to read a list of threads, or of posts."""

    id: str
    rules: tuple[FieldXPath, ...]
    next_page: str = ""
    by_number: bool = False  # `next_page` selects page numbers, not a Next link
    numbered: bool = False  # `id` selects no address, so ids are counted out


@dataclass(frozen=True)
class ForumXPaths:
    threads: Section
    posts: Section
    date_formats: tuple[str, ...] = ()
    months: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        threads, posts = (
            Section(**{**part, "rules": tuple(FieldXPath(**rule) for rule in part["rules"])})
            for part in (stored["threads"], stored["posts"])
        )
        return cls(threads, posts, tuple(stored["date_formats"]), tuple(stored["months"]))


@dataclass(frozen=True)
class _Node:
    """An element, or an attribute or text of one."""

    element: Element
    string: str | None = None
    attribute: str | None = None


def configured_posts(page: Page, rules: ForumXPaths) -> list[Post]:
    page = _as_written_for(page, rules.posts)
    posts = []
    for number, (anchor, found) in enumerate(_records(page, rules.posts), 1):
        text, author, date = (_take(found, names) for names in (_TEXT, _AUTHOR, _DATE))
        name = " ".join(
            _words(page, _Node(n.element) if n.attribute == "href" else n) for n in author[:1]
        )
        more = _values(page, found, rules)
        # The text keeps the language that the configuration gives it.
        more |= {r.predicate: Value("", r.type) for r in rules.posts.rules if r.predicate in _TEXT}
        url = f"{page.url}#post-{number}" if rules.posts.numbered else _identifier(page, anchor)
        posts.append(
            Post(
                text="\n".join(_words(page, node) for node in text),
                author=clean(name) or None,
                author_url=_link(page, author[0]) if author else None,
                when=_when(page, date, rules) if date else None,
                url=url,
                more=more,
            )
        )
    return posts


def configured_rows(page: Page, rules: ForumXPaths) -> list[IndexRow]:
    page = _as_written_for(page, rules.threads)
    rows = []
    for anchor, found in _records(page, rules.threads):
        if url := _link(page, anchor):
            title = _take(found, _TITLE) or [_Node(anchor.element)]
            more = _values(page, found, rules)
            replies = more.get("sioc:num_replies", Value("")).text
            counts = {"replies": int(replies)} if replies.isdecimal() and len(replies) < 12 else {}
            row = next(anchor.element.iterancestors("tr", "li", "article"), anchor.element)
            name = clean(_words(page, title[0]))
            rows.append(IndexRow(url, name, counts, *news_in(page, row), more))
    return rows


def configured_next(page: Page, section: Section, number: int) -> str | None:
    """The address of the page after this one, which is page `number`."""
    page = _as_written_for(page, section)
    nodes = _select(page, section.next_page) if section.next_page else []
    labelled = [(page.text_of(node.element), node) for node in nodes]
    if section.by_number and any(label.isdecimal() for label, _ in labelled):
        nodes = [node for label, node in labelled if label == str(number + 1)]
    return next(filter(None, (_link(page, node) for node in nodes)), None)


def _as_written_for(page: Page, section: Section) -> Page:
    """Browsers add <tbody> and PHP does not, so XPaths are written for one or for the other."""
    xpaths = (section.id, section.next_page, *(rule.xpath for rule in section.rules))
    return _with_tbody(page) if any("tbody" in xpath for xpath in xpaths) else _without_tbody(page)


@once
def _with_tbody(page: Page) -> Page:
    return Page(page.url, page.html)


@once
def _without_tbody(page: Page) -> Page:
    """A <tbody> with attributes was written by the site, and stays."""
    other = Page(page.url, page.html)
    for tbody in list(other.tree.iter("tbody")):
        tbody.tag = "tbody" if tbody.attrib else "added"
    etree.strip_tags(other.tree, "added")
    return other


def _select(page: Page, xpath: str) -> list[_Node]:
    try:
        found = page.tree.xpath(xpath)
    except etree.XPathError as error:
        raise UsageError(f"The XPath {xpath} fails: {error}. Correct the configuration.") from None
    nodes = []
    for item in found if isinstance(found, list) else []:
        if isinstance(item, etree._Element):
            nodes.append(_Node(item))
        elif isinstance(item, etree._ElementUnicodeResult) and item.strip():
            owner = item.getparent()
            owner = owner.getparent() if owner is not None and item.is_tail else owner
            nodes += [] if owner is None else [_Node(owner, str(item), item.attrname)]
    ordered = in_page_order([node.element for node in nodes], page.tree)
    places = {element: place for place, element in enumerate(ordered)}
    return sorted(nodes, key=lambda node: places[node.element])


def _records(page: Page, section: Section) -> list[tuple[_Node, dict[FieldXPath, list[_Node]]]]:
    anchors = list({node.element: node for node in _select(page, section.id)}.values())
    if not anchors:
        return []
    order = {element: number for number, element in enumerate(page.tree.iter())}
    starts = [order[anchor.element] for anchor in anchors]
    owners = _owners(page, [anchor.element for anchor in anchors])
    records: list[dict[FieldXPath, list[_Node]]] = [{} for _ in anchors]
    for rule in section.rules:
        nodes = _select(page, rule.xpath)
        places = [owners.get(node.element) for node in nodes]
        if nodes and all(place is None for place in places):
            leads = order[nodes[0].element] < starts[0] and order[nodes[-1].element] < starts[-1]
            at = [order[node.element] for node in nodes]
            places = [bisect_left(starts, n) if leads else bisect_right(starts, n) - 1 for n in at]
        for node, place in zip(nodes, places, strict=True):
            if place is not None and place >= 0:
                records[place].setdefault(rule, []).append(node)
    return list(zip(anchors, records, strict=True))


def _owners(page: Page, anchors: list[Element]) -> dict[Element, int]:
    """For each element within a post, the number of that post."""
    if len(anchors) < 2:
        return {}
    flow = flow_of(page)
    bounds = max(bounds_of(flow, (), anchors), key=lambda option: option.climb)
    numbers = {anchor: number for number, anchor in enumerate(anchors)}
    owners = {}
    for box in bounds.boxes(flow, anchors):
        inside = [element for part in box for element in part.iter()]
        # A reply may be nested in its parent; it comes later, and takes its own elements back.
        number = next((numbers[element] for element in inside if element in numbers), None)
        owners.update({} if number is None else dict.fromkeys(inside, number))
    return owners


def _take(found: dict[FieldXPath, list[_Node]], predicates: tuple[str, ...]) -> list[_Node]:
    rule = next((rule for rule in found if rule.predicate in predicates), None)
    return found.pop(rule) if rule else []


def _words(page: Page, node: _Node) -> str:
    return "\n".join(page.lines_of(node.element)) if node.string is None else clean(node.string)


def _link(page: Page, node: _Node) -> str | None:
    """The address in an attribute, or of the link that is, holds or surrounds an element."""
    near = (node.element, *node.element.iterdescendants("a"), *node.element.iterancestors("a"))
    hrefs = [node.string] if node.attribute == "href" else [e.get("href") for e in near]
    return resolved(page, next(filter(None, hrefs), ""))


def _identifier(page: Page, node: _Node) -> str | None:
    if node.attribute == "href" or (node.string is None and "href" in node.element.attrib):
        return _link(page, node)
    name = node.string or node.element.get("id") or node.element.get("name")
    return f"{without_session(page.url).partition('#')[0]}#{name}" if name else _link(page, node)


def _when(page: Page, nodes: list[_Node], rules: ForumXPaths) -> When:
    text = clean(" ".join(_words(page, node) for node in nodes))
    exact = read_date(text, rules.date_formats, rules.months) or stated_moment([text])
    return When(text, find_date(text[:200], flow_of(page).language), exact)


def _values(
    page: Page, found: dict[FieldXPath, list[_Node]], rules: ForumXPaths
) -> dict[str, Value]:
    return {rule.predicate: _value(page, rule, nodes, rules) for rule, nodes in found.items()}


def _value(page: Page, rule: FieldXPath, nodes: list[_Node], rules: ForumXPaths) -> Value:
    """A value that does not fit its type stays as plain text."""
    first, text = nodes[0], "\n".join(_words(page, node) for node in nodes)
    if rule.type == "rdf:HTML" and first.string is None:
        parts = (
            etree.tostring(n.element, encoding=str, method="html", with_tail=False) for n in nodes
        )
        return Value(re.sub(r' as-hidden(="")?', "", "".join(parts)), rule.type)
    if rule.type == "xsd:integer":
        number = re.search(r"-?\d{1,3}(?:[.,' ]\d{3})+(?!\d)|-?\d+(?![\d.,]*\s?[kKM]\b)", text[:99])
        return (
            Value(str(int(re.sub(r"[^\d-]", "", number[0]))), rule.type) if number else Value(text)
        )
    if rule.type in ("xsd:dateTime", "xsd:date"):
        when = _when(page, nodes, rules)
        iso = when.exact if not when.date or when.date.relative else when.iso(datetime.now())
        return Value(iso, rule.type) if iso else Value(text)
    if first.attribute == "href" or rule.type == "id":
        return Value(_link(page, first) or text, "id")
    return Value(text, rule.type)
