"""The fields of records that nobody gave an example of, found by aligning their trees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from autoscrape.page.furniture import words_of
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.page import Element
from autoscrape.templates.builder.align import Found
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.labels import PREFIX, pieces_of
from autoscrape.templates.builder.marks import classes, names
from autoscrape.templates.builder.spots import Pick, is_dressing
from autoscrape.templates.builder.view import lineage, text_of
from autoscrape.text.words import clean

CONTROLS = frozenset({"button", "select", "svg", "textarea"})
_WORDS = re.compile(r"[^\W_]")
_TAG_NAMES = {**dict.fromkeys(HEADINGS, "title"), "time": "date", "address": "address", "a": "link"}


@dataclass(frozen=True)
class Field:
    name: str
    home: int
    pick: Pick
    also: dict[int, Pick] = field(default_factory=dict)
    items: str = ""  # the tag of the children that each give a value, if it is a list


@dataclass
class Walk:
    """The elements, in all the records, that have been dealt with."""

    done: set[Element] = field(default_factory=set)
    containers: set[Element] = field(default_factory=set)


def fields_in(draft: Draft, element: Element, home: int, walk: Walk) -> Iterator[Field]:
    """Those under this element that no earlier record had. `walk` gains their counterparts."""
    page = draft.records.page_of(element)
    waiting, done = [element], walk.done
    while waiting:
        current = waiting.pop()
        if current in done or current.tag in CONTROLS or not page.visible(current):
            continue
        if current in walk.containers:
            waiting += reversed(current)
            continue
        if not _WORDS.search(text_of(current)) or _is_label(draft, current):
            continue
        peers = draft.counterparts(current, home, own_label(draft, current, home))
        if _is_container(peers):
            walk.containers.update(peers.values())
            waiting += reversed(current)
            continue
        peers = {number: peer for number, peer in peers.items() if peer not in done}
        done.update(peers.values())
        if not _is_caption(peers):
            yield from split(draft, peers, home)


def text_after(draft: Draft, sibling: Element, home: int) -> Iterator[Field]:
    """Bare text between the siblings that make up a record, as in `<b>Ada</b><br>Austin<hr>`."""
    text = clean(sibling.tail or "")
    if len(draft.scopes[home]) > 1 and _WORDS.search(text):
        yield Field("text", home, Pick(sibling, part=text, after=True))


def links_in(draft: Draft, element: Element) -> Iterator[Element]:
    page = draft.records.page_of(element)
    for link in element.iter("a"):
        href = link.get("href", "").strip().lower()
        if href and not href.startswith(("#", "javascript:")) and page.visible(link):
            yield link


def split(draft: Draft, peers: Found, home: int) -> Iterator[Field]:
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
        label = key if isinstance(key, str) else ""
        picks = {
            number: Pick(peers[number], part=pieces[number][key], label=label)
            for number in (home, *pieces)
            if pieces[number].get(key)
        }
        if picks:
            first = next(iter(picks))
            yield Field(label or name_for(draft, element, home), first, picks.pop(first), picks)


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


def own_label(draft: Draft, element: Element, home: int) -> str:
    """Its label, if it is one of several lines that each start with their own."""
    keys = list(pieces_of(element)) if has_own_text(element) else []
    if len(keys) != 1 or not isinstance(keys[0], str):
        return ""
    recurs = not draft.records.listed or len(draft.counterparts(element, home, keys[0])) > 1
    return keys[0] if recurs else ""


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
    if all(
        len(e) == 1 and is_dressing(e[0]) and e.tag not in ("li", "div") for e in peers.values()
    ):
        return False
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
