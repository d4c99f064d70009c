"""Records outside tables: siblings that are built alike, such as list items and cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from autoscrape.page.furniture import is_furniture
from autoscrape.page.lists.kinds import build_of, kind, likeness
from autoscrape.page.lists.rows import HEADINGS, SAMPLE, Row, are_records, frames_list
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, Element, Page
from autoscrape.text.words import clean

_NEVER_RECORDS = frozenset(
    {"br", "hr", "img", "input", "label", "option", "td", "th", "tr", "thead", "tbody", "b", "i"}
    | {"em", "strong", "code", "pre", "link", "meta", "dt", "dd"}
)


def children_of(page: Page, parent: Element) -> list[Element]:
    """Its visible children. An endless list may put each batch at the end of the one before."""
    children = list(filter(page.visible, parent))
    while len(children) > 2 and len(batch := children[-1]) and batch.tag == parent.tag:
        if not kind(batch[0]) == kind(children[-2]) != kind(batch):
            break
        children[-1:] = filter(page.visible, batch)
    return children


def repeats(page: Page, children: list[Element]) -> Iterator[list[Row]]:
    """Each run of records among the visible children of one element."""
    for spans in (_spans(children), _ruled(children)):
        if spans and are_records(page, rows := rows_of(page, spans)):
            yield rows
            return
    by_tag = defaultdict(list)
    for child in children:
        by_tag[child.tag].append(child)
    for name, siblings in by_tag.items():
        if len(siblings) > 1 and name not in _NEVER_RECORDS and (alike := _alike(siblings)):
            rows = rows_of(page, [[element] for element in unwrap(page, alike)])
            if are_records(page, rows):
                yield rows


def rows_of(page: Page, spans: Sequence[list[Element]]) -> list[Row]:
    """The spans that hold text, less a row of column names and a notice at either end."""
    rows = [Row(span, lines) for span in spans if (lines := _lines(page, span))]
    if len(rows) > 1 and _names_columns(rows[0]) and not _names_columns(rows[1]):
        del rows[0]
    for end in (-1, 0):
        if rows and _is_odd_one(rows[end], rows[-1 - end]):
            del rows[end]
    return rows


def _lines(page: Page, span: list[Element]) -> list[str]:
    """Bare text after a link or a heading belongs to its record."""
    if len(span) == 1 and span[0].tag != "a":
        return page.lines_of(span[0])
    lines = []
    for part in span:
        lines += page.lines_of(part)
        if part.tail and any(map(str.isalnum, part.tail)):
            lines.append(clean(part.tail))
    return lines


def _names_columns(row: Row) -> bool:
    return "head" in row.elements[0].get("class", "").lower()


def _is_odd_one(row: Row, other: Row) -> bool:
    """A record may well say "no records found"; it is then built like the others."""
    element = row.elements[0]
    if row is not other and len(element) and build_of(element) == build_of(other.elements[0]):
        return False
    return is_furniture(element) or (len(row.lines) < 4 and frames_list(row))


def _alike(siblings: list[Element]) -> list[Element]:
    """The siblings that resemble the most usual one. A record may lack parts, or be striped."""
    sample = {element: (kind(element), build_of(element)) for element in siblings[:SAMPLE]}
    counts = Counter(sample.values())
    model = max(sample, key=lambda e: counts[sample[e]] ** 2 * min(1 + len(sample[e][1]), 4))
    usual_kind, usual = sample[model]
    named = "." in usual_kind or model.tag in ("li", "article")

    def belongs(element: Element) -> bool:
        same_kind = kind(element) == usual_kind
        if (same_kind and named) or (element.tag == "li" and not usual):
            return True
        build = sample[element][1] if element in sample else build_of(element)
        if not (usual and build):
            return same_kind and usual == build
        starts_alike = same_kind and kind(element[0]) == kind(model[0])
        return likeness(build, usual) >= (0.3 if starts_alike else 0.5 if same_kind else 0.7)

    members = list(filter(belongs, siblings))
    others = [likeness(sample[e][1], usual) for e in members if e in sample and e is not model]
    return members if others and sum(others) >= 0.45 * len(others) else []


def _spans(children: list[Element]) -> list[list[Element]]:
    """Records made of several siblings: a term and its definition, a heading and paragraphs."""
    parts = [child for child in children if child.tag not in ("br", "hr")]
    if len(parts) < 4:
        return []
    kinds = list(map(kind, parts))
    counts = Counter(kinds)
    leader = next((name for name in kinds if counts[name] > 1), "")
    starts = [place for place, name in enumerate(kinds) if name == leader]
    if not starts or any(after - start < 2 for start, after in pairwise(starts)):
        return []
    followers = Counter(kinds[start + 1] for start in starts if start + 1 < len(kinds))
    if max(followers.values()) < max(2, 0.6 * len(starts)):
        return []
    first, second = parts[starts[0]], parts[starts[0] + 1]
    striped = first.tag == "li" or (
        len(first) and likeness(build_of(first), build_of(second)) > 0.6
    )
    if first.tag == second.tag and striped:
        return []
    spans = [parts[start:after] for start, after in pairwise(starts)]
    inside = {kind(part) for span in spans for part in span[1:]}
    spans.append(span_from(parts[starts[-1] :], inside))
    return [] if any(_is_group(span[1:]) for span in spans) else spans


def _ruled(children: list[Element]) -> list[list[Element]]:
    """Records of loose text and line breaks, with a rule or a blank line between them."""
    if sum(child.tag == "br" for child in children) < 3:
        return []
    spans: list[list[Element]] = [[]]
    for before, child in pairwise([*children[:1], *children]):
        blank = before.tag == child.tag == "br" and not _has_tail(before)
        if child.tag == "hr" or blank:
            spans.append([child] if _has_tail(child) else [])
        elif tag(child) in BLOCKS - {"br"}:
            spans.append([])
        else:
            spans[-1].append(child)
    broken = [span for span in spans if any(e.tag == "br" and _has_tail(e) for e in span[1:])]
    return broken if len(broken) > 2 else []


def _has_tail(element: Element) -> bool:
    return bool(element.tail and not element.tail.isspace())


def span_from(siblings: Sequence[Element], inside: set[str]) -> list[Element]:
    """The first sibling, and those after it as long as they are of the kinds given."""
    stops = (place for place, e in enumerate(siblings) if place and kind(e) not in inside)
    return list(siblings[: next(stops, len(siblings))])


def _is_group(parts: list[Element]) -> bool:
    """A heading above a run of cards or a list names a group of records."""
    cards = Counter(kind(part) for part in parts if len(part) > 1 and part.tag not in ("p", "dd"))
    lone_list = len(parts) == 1 and parts[0].tag in ("ul", "ol") and ":" not in _start(parts[0])
    return lone_list or max(cards.values(), default=0) > 1


def unwrap(page: Page, wrappers: list[Element]) -> list[Element]:
    """The cards inside the rows of a grid, batches or titled groups; else the elements given."""
    groups: list[list[Element]] = []
    for wrapper in wrappers:
        cards = _contents(page, wrapper)
        if not cards or kind(cards[0]) != kind(cards[-1]):
            return wrappers
        if len(cards) > 1 and len(groups) < SAMPLE and not _are_cards(cards[:4]):
            return wrappers
        groups.append(cards)
    if all(len(cards) == 1 for cards in groups[:SAMPLE]):
        return wrappers
    # The fields of a record start with labels, which differ within it and return in the next.
    labels = [{_start(card).partition(":")[0] for card in cards[:4]} for cards in groups[:2]]
    if len(labels[0]) > 1 and len(labels[0] & labels[-1]) > len(labels[0]) / 2:
        return wrappers
    return [card for cards in groups for card in cards]


def _contents(page: Page, wrapper: Element) -> list[Element]:
    """Its children, or those of the one list in it, below a heading that names no record."""
    children = [
        child
        for child in wrapper
        if page.visible(child) and (child.tag not in HEADINGS or child.find("a") is not None)
    ]
    if len(children) == 1 and children[0].tag in ("ul", "ol"):
        return list(children[0])
    return [] if (wrapper.text or "").strip() else children


def _are_cards(elements: list[Element]) -> bool:
    """Cells of one record hold a text each; cards hold several, and items stand under a title."""
    usual = build_of(elements[0])
    if any(likeness(build_of(element), usual) < 0.7 for element in elements):
        return False
    if elements[0].tag == "li":
        before = next(elements[0].iterancestors()).getprevious()
        if before is not None and before.tag in HEADINGS and before.find("a") is None:
            return True
    forms = {tuple(text[0].isdigit() for text in _texts(element)) for element in elements}
    return bool(usual - {"br"}) and len(forms) == 1 and len(forms.pop()) > 1


def _texts(element: Element) -> list[str]:
    return list(islice(filter(None, (str(text).strip() for text in element.itertext())), 2))


def _start(element: Element) -> str:
    return next(iter(_texts(element)), "")
