"""Where on a page a typed value stands."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice

from lxml import etree

from autoscrape.page import urls
from autoscrape.page.furniture import common_ancestor, name_of
from autoscrape.page.lists.kinds import classes
from autoscrape.page.lists.labels import bare, is_wordy
from autoscrape.page.page import Element, Page, once
from autoscrape.records.html.pieces import DRESSING
from autoscrape.templates.builder.labels import label_before, pieces_of
from autoscrape.templates.builder.marks import is_named
from autoscrape.templates.builder.view import lineage, text_of
from autoscrape.templates.rule import is_name
from autoscrape.text.words import clean, key, straight

_NOT_TEXT = frozenset({"script", "style", "template"})
_NOT_DATA = frozenset({"class", "style", "width", "height", "colspan", "rowspan", "d", "srcset"})
_BODY = re.compile(r"\b(?:body|content|message|text)\b")
_MOST = 20_000  # occurrences of one value that are looked at
PASSAGE = 60  # a longer value is rarely retyped exactly, and a close text is not a coincidence
_CLOSE = 90  # per cent


@dataclass(frozen=True)
class Pick:
    """An element's text, or one of its attributes."""

    element: Element
    attribute: str | None = None
    part: str | None = None  # the piece of it that is wanted, if not all
    cost: float = 0  # how far this is from what a person who typed the value would mean
    label: str = ""  # the words in the same element that announce the part
    after: bool = False  # the part is in the bare text that follows the element


def is_same(text: str, value: str) -> bool:
    from rapidfuzz import fuzz

    one, other = key(text), key(value)
    return one == other or (len(other) > PASSAGE and fuzz.ratio(one, other) >= _CLOSE)


def occurrences(page: Page, value: str) -> list[Pick]:
    return list(_search(page)(value))


@once
def _search(page: Page) -> Callable[[str], list[Pick]]:
    return cache(partial(_occurrences, page))


def _occurrences(page: Page, value: str) -> list[Pick]:
    found = list(_in_text(page, _shown(page), value))
    if not found:
        found = [
            replace(pick, cost=pick.cost + 2)
            for pick in _in_text(page, _Text(page, hidden=True), value)
        ]
    # Of a value that is mentioned everywhere, only what the page declares is worth adding.
    found += _in_attributes(page, value, "*" if len(found) < 20 else "content")
    return found or _close_passages(page, value)


def nearest(pages: Sequence[Page], value: str) -> list[str]:
    """The texts most like a value that is nowhere."""
    from rapidfuzz import fuzz, process

    texts = {clean(text) for page in pages for text in (*page.lines, *_shown(page).pieces)} - {""}
    best = process.extract(value, sorted(texts), scorer=fuzz.ratio, processor=key, limit=3)
    return [text for text, score, _ in best if score >= max(30, best[0][1] - 20)]


class _Text:
    """A page's text as one string of keys, with the element that each stretch belongs to."""

    def __init__(self, page: Page, hidden: bool) -> None:
        self.pieces: list[str] = []
        self.owners: list[Element] = []
        self.starts: list[int] = []
        self.spans: dict[Element, tuple[int, int]] = {}
        keys, length, opened = [], 0, []
        owner: Element | None
        for event, element in etree.iterwalk(page.tree, events=("start", "end")):
            if event == "start":
                opened.append(length)
                text, owner = element.text, element
            else:
                self.spans[element] = (opened.pop(), length)
                text, owner = element.tail, element.getparent()
            if not text or text.isspace() or owner is None or owner.tag in _NOT_TEXT:
                continue
            if hidden or page.visible(owner):
                keys.append(key(text))
                self.pieces.append(text)
                self.owners.append(owner)
                self.starts.append(length)
                length += len(keys[-1])
        self.keys = "".join(keys)

    def around(self, start: int, end: int) -> Element:
        first, last = (self.owners[bisect_right(self.starts, at) - 1] for at in (start, end - 1))
        return first if first is last else common_ancestor([first, last])


@once
def _shown(page: Page) -> _Text:
    return _Text(page, hidden=False)


def _in_text(page: Page, text: _Text, value: str) -> Iterator[Pick]:
    wanted, seen = key(value), set()
    for match in islice(re.finditer(re.escape(wanted), text.keys), _MOST):
        element = text.around(*match.span())
        if element in seen:
            continue
        seen.add(element)
        if text.spans[element] == match.span():
            if element.tag not in ("tr", "tbody"):
                cost = 0.5 * (page.text_of(element) != clean(value))
                yield settled(Pick(_whole_passage(element, text), cost=cost))
        elif (body := _named_body(element, wanted, text)) is not None:
            yield Pick(body, cost=1)
        else:
            yield from map(settled, _parts(page, element, value))


def _named_body(element: Element, passage: str, text: _Text) -> Element | None:
    """The post body inside the element, if the passage is that body plus a few stray words."""
    for inner in element.iterdescendants() if len(passage) > PASSAGE else ():
        start, end = text.spans[inner]
        most = 0.8 * len(passage) < end - start < len(passage)
        if most and is_named(inner) and text.keys[start:end] in passage:
            return inner if _BODY.search(name_of(inner)) else None
    return None


def settled(pick: Pick) -> Pick:
    """The pick moved out of a link or bold face, which other records may lack, to its holder."""
    element = pick.element
    while not pick.attribute and not pick.label and is_dressing(element):
        outer, text = lineage(element)[1], key(text_of(element))
        if key(text_of(outer)) != text:
            pieces = pieces_of(outer) if element.tag != "span" and len(outer) < 100 else {}
            own = label_before(element)
            if own in pieces and key(pieces[own]) == text:
                return replace(pick, element=outer, part=pick.part or pieces[own], label=own)
            break
        if outer.tag in ("li", "div", "body") and not classes(outer):
            break  # it may be the whole record
        element = outer
    return replace(pick, element=element)


def beside_sibling(pick: Pick, fellows: Iterable[Pick]) -> Pick:
    """A part that is bare text between two elements, as belonging to the first of them."""
    if not pick.part or pick.attribute:
        return pick
    around = {step for fellow in fellows for step in lineage(fellow.element)}
    children = list(pick.element)
    start = next((n for n, child in enumerate(children) if child in around), 0)
    nearby = (children[n] for n in sorted(range(len(children)), key=lambda n: abs(n - start)))
    holders = (child for child in nearby if child.tail and part_of(child.tail, pick.part))
    return next((Pick(child, part=pick.part, after=True) for child in holders), pick)


def is_dressing(element: Element) -> bool:
    return element.tag in DRESSING and not is_named(element)


def _whole_passage(element: Element, text: _Text) -> Element:
    """The element that holds a lone paragraph, since the next record may have several."""
    start, end = text.spans[element]
    if (element.tag == "p" or end - start > PASSAGE) and not _is_holder(element):
        for outer in element.iterancestors():
            if text.spans[outer] != text.spans[element] or outer.tag in ("tr", "body"):
                break
            if _is_holder(outer):
                return outer
    return element


def _is_holder(element: Element) -> bool:
    return bool(classes(element)) or is_named(element) or element.tag in ("td", "dd", "li")


def _parts(page: Page, element: Element, value: str) -> Iterator[Pick]:
    """Picks for a value that is part of the element's text. One that is set off costs less."""
    wanted, whole = key(value), page.text_of(element)
    part = part_of(whole, value)
    pieces = {label: text for label, text in pieces_of(element).items() if wanted in key(text)}
    exact = [label for label, text in pieces.items() if key(text) == wanted]
    nodes = [(None, element.text), *((child, child.tail) for child in element)]
    alone = [(before, text) for before, text in nodes if text and key(text) == wanted]
    if exact and isinstance(exact[0], str):
        yield from (Pick(element, None, pieces[label], 0.5, str(label)) for label in exact)
    elif alone:
        before, text = alone[0]
        label = bare(text_of(before)) if before is not None and is_wordy(before) else ""
        yield Pick(element, None, clean(text), 0.7, label if len(label) > 2 else "")
    elif part:
        label = next((label for label in pieces if isinstance(label, str)), "")
        label = label if len(wanted) <= PASSAGE else ""
        evident = exact or len(wanted) > PASSAGE or not any(map(str.isalpha, wanted))
        rest = min(2, (len(key(whole)) - len(wanted)) / 30)
        yield Pick(element, None, part, (2 if evident else 6) + rest, label)


def part_of(text: str, value: str) -> str | None:
    """The value as this text spells it, unless it is only a piece of a word or a number."""
    tidy = clean(text)
    pattern = " ?".join(map(re.escape, straight(clean(value)).replace(" ", "")))
    for match in re.finditer(pattern, straight(tidy), re.IGNORECASE):
        if not any(_splits_word(tidy, at) for at in match.span()):
            return tidy[match.start() : match.end()]
    return None


def _splits_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    spaced_script = pair < "\u0e00"
    return len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and spaced_script))


def _in_attributes(page: Page, value: str, names: str) -> Iterator[Pick]:
    value = clean(value)
    # An address is copied from the browser in full, however the page writes it.
    ending = re.split(r"[/?=]", value.rstrip("/"))[-1] if "://" in value else value
    for held in page.tree.xpath(f"//@{names}[contains(., $text)]", text=ending or value)[:_MOST]:
        element, name = held.getparent(), held.attrname
        if name in _NOT_DATA or not is_name(name) or name.startswith(("on", "as-")):
            continue
        if clean(held) == value or (name in ("href", "src") and _leads_to(page, held, value)):
            yield Pick(element, name, cost=2 + 2 * name.startswith("data-"))
        elif len(held) < 300 and (part := part_of(held, value)):
            yield Pick(element, name, part, 8)


def _leads_to(page: Page, href: str, address: str) -> bool:
    # A file does not know its own address, so there the typed one stands in for it.
    base = page.base if page.base.startswith("http") else address
    return "://" in address and href[:1] != "#" and urls.resolve(base, href) == address


def _close_passages(page: Page, value: str) -> list[Pick]:
    from rapidfuzz import fuzz

    wanted, text = key(value), _shown(page)
    if len(wanted) < PASSAGE:
        return []
    scores = {
        element: fuzz.ratio(wanted, text.keys[start:end], score_cutoff=_CLOSE)
        for element, (start, end) in text.spans.items()
        if 0.8 < (end - start) / len(wanted) < 1.25
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or not scores[best]:
        return []

    def holds_ends(element: Element) -> int:
        held = text.keys[slice(*text.spans[element])]
        return (wanted[:20] in held) + (wanted[-20:] in held)

    # A long paragraph is nearly the whole passage, but its first or last words are beside it.
    outer = lineage(best)[:2][-1]
    if holds_ends(outer) > holds_ends(best):
        return [Pick(outer, part=clean(value), cost=1)]
    return [Pick(_whole_passage(best, text), cost=1)]
