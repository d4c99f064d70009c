"""The fields of records that nobody gave an example of, found by aligning their trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from autoscrape.extract.builder.align import Found
from autoscrape.extract.builder.draft import Draft
from autoscrape.extract.builder.labels import PREFIX
from autoscrape.extract.builder.marks import classes, names
from autoscrape.extract.builder.spots import Pick
from autoscrape.extract.builder.view import lineage, text_of
from autoscrape.page.furniture import words_of
from autoscrape.page.page import BLOCKS, Element
from autoscrape.page.repeats import HEADINGS
from autoscrape.page.text import clean

_CONTROLS = frozenset({"button", "select", "svg", "textarea"})
_WORDS = re.compile(r"[^\W_]")
_TAG_NAMES = {**dict.fromkeys(HEADINGS, "title"), "time": "date", "address": "address", "a": "link"}


@dataclass(frozen=True)
class Field:
    name: str
    home: int
    pick: Pick
    also: dict[int, Pick] = field(default_factory=dict)


def fields_in(draft: Draft, element: Element, home: int, done: set[Element]) -> Iterator[Field]:
    """Those under this element that no earlier record had. `done` gains their counterparts."""
    page = draft.records.page_of(element)
    waiting = [element]
    while waiting:
        current = waiting.pop()
        if current in done or current.tag in _CONTROLS or not page.visible(current):
            continue
        if not _WORDS.search(text_of(current)) or _is_label(draft, current):
            continue
        prefixed = has_own_label(draft, current, home)
        peers = draft.counterparts(current, home, prefixed)
        if _is_container(peers):
            waiting += reversed(current)
            continue
        peers = {number: peer for number, peer in peers.items() if peer not in done}
        done.update(peers.values())
        if not _is_caption(peers):
            yield from split(draft, peers, home, prefixed)


def links_in(draft: Draft, element: Element) -> Iterator[Element]:
    page = draft.records.page_of(element)
    for link in element.iter("a"):
        href = link.get("href", "").strip().lower()
        if href and not href.startswith(("#", "javascript:")) and page.visible(link):
            yield link


def split(draft: Draft, peers: Found, home: int, prefixed: bool) -> Iterator[Field]:
    """One field for each label or line, if all the records agree on those; else one in all."""
    element = peers[home]
    pieces = {number: pieces_of(peer) for number, peer in peers.items()}
    lines = {tuple(key for key in each if isinstance(key, int)) for each in pieces.values() if each}
    keys = list(dict.fromkeys(key for n in (home, *pieces) for key in pieces[n]))
    labels = [key for key in keys if isinstance(key, str)]
    recurring = [label for label in labels if sum(label in each for each in pieces.values()) > 1]
    chance = draft.records.listed and len(peers) > 1 and 2 * len(recurring) < len(labels)
    if len(lines) > 1 or keys == [0] or len(keys) > 30 or chance or _is_prose(pieces[home]):
        yield Field(name_for(draft, element, home), home, Pick(element))
        return
    for key in keys:
        picks = {
            number: Pick(peers[number], part=pieces[number][key], prefixed=prefixed)
            for number in (home, *pieces)
            if pieces[number].get(key)
        }
        if picks:
            first = next(iter(picks))
            name = key if isinstance(key, str) else name_for(draft, element, home)
            yield Field(name, first, picks.pop(first), picks)


def pieces_of(element: Element) -> dict[str | int, str]:
    """Its text by label; and before the first label, by line."""
    lines = [element.text or ""]
    for child in element:
        text = "" if child.tag in ("script", "style") else text_of(child)
        labels = PREFIX.fullmatch(clean(text + (child.tail or "").strip()[:1].strip(" ")))
        if child.tag == "br" or labels or PREFIX.fullmatch(clean(text)):
            lines.append("")
        lines[-1] += (f" {text} " if child.tag in BLOCKS else text) + (child.tail or "")
    pieces: dict[str | int, str] = {}
    key: str | int = 0
    for number, line in enumerate(filter(None, map(clean, lines))):
        if label := PREFIX.match(line):
            key, line = label[0].strip(" :："), line[label.end() :]
        elif isinstance(key, int):
            key = number
        pieces[key] = f"{pieces.get(key, '')} {line}".strip()
    return pieces


def name_for(draft: Draft, element: Element, home: int) -> str:
    """Its label, or else what the page's author called it."""
    scope = draft.scopes[home]
    if label := draft.labels.of(element, scope):
        return label.text
    for step in lineage(element, scope)[: -1 if len(scope) == 1 else None][:3]:
        for mark in (mark for mark in names(step) if mark.cost < 2.3):
            if words := words_of(
                mark.test.partition("=")[2].rpartition("__")[2].removesuffix("\\d/")
            ):
                return words
    tags = [step.tag for step in lineage(element, scope)[:2] if step.tag in _TAG_NAMES]
    return _TAG_NAMES[tags[-1]] if tags else "text"


def has_own_label(draft: Draft, element: Element, home: int) -> bool:
    """Whether it is one of several lines that each start with a label of their own."""
    pieces = pieces_of(element) if has_own_text(element) else {}
    if len(pieces) != 1 or 0 in pieces:
        return False
    return not draft.records.listed or len(draft.counterparts(element, home, True)) > 1


def has_own_text(element: Element) -> bool:
    return any(_WORDS.search(text or "") for text in (element.text, *(e.tail for e in element)))


def _is_container(peers: Found) -> bool:
    """Whether its children are fields, and not the paragraphs or the tags of a single one."""
    if any(map(has_own_text, peers.values())):
        own = {clean("".join(map(str, e.xpath("text()")))) for e in peers.values()}
        # The same words between the children of every record are the site's, not the record's.
        return (
            len(peers) > 2
            and len(own) == 1
            and all(len(e) for e in peers.values())
            and ":" not in own.pop()
        )
    counts = {len(e) for e in peers.values()}
    kinds = {(child.tag, classes(child)) for e in peers.values() for child in e}
    labelled = any(PREFIX.match(text_of(child)) for e in peers.values() for child in e[:2])
    rich = any(len(child) > 1 and child.tag != "p" for e in peers.values() for child in e[:2])
    return len(counts) == 1 or len(kinds) > 1 or labelled or rich


def _is_label(draft: Draft, element: Element) -> bool:
    after = element.getnext()
    announces = after is not None and draft.labels.before(after) is element
    return announces or PREFIX.fullmatch(clean(text_of(element))) is not None


def _is_caption(peers: Found) -> bool:
    """A link that reads the same in every record, such as "Details"."""
    links = all(peer.tag == "a" for peer in peers.values())
    return (
        links
        and len(peers) > 2
        and len({text_of(peer) for peer in peers.values()}) == 1
        and (len({peer.get("href") for peer in peers.values()}) > 1)
    )


def _is_prose(pieces: dict[str | int, str]) -> bool:
    return 0 in pieces and max(map(len, pieces.values())) > 200
