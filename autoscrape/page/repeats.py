"""Records outside tables: siblings that are built alike, such as list items and cards."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from autoscrape.page.furniture import is_furniture, is_notice
from autoscrape.page.page import Element, Page
from autoscrape.page.pairs import DIGIT, are_pairs
from autoscrape.page.tables import Row
from autoscrape.page.text import clean

Build = frozenset[str]

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_NEVER_RECORDS = frozenset(
    {"br", "hr", "img", "input", "label", "option", "td", "th", "tr", "thead", "tbody", "b", "i"}
    | {"em", "strong", "code", "pre", "link", "meta", "fieldset"}
)
_PASSING_CLASS = re.compile(
    r"odd|even|alt(?:ernat|row|$)|first|last|active|selected|current|hover|focus|loading|loaded",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"([^\d:]{2,40}):(?: |$)")
_FACET = re.compile(r".{1,40}\([\d,. ]+\)")
_SAMPLE = 24  # how many records, and how many elements of each, are enough to judge by


def kind(element: Element) -> str:
    """Its tag and its first class that is neither a stripe, a state nor a serial number."""
    return _kind(element.tag, element.get("class"))


@lru_cache(maxsize=4096)
def _kind(tag: str, classes: str | None) -> str:
    lasting = (name for name in (classes or "").split() if not _PASSING_CLASS.search(name))
    name = re.sub(r"[^A-Za-z_-]", "", next(lasting, ""))
    return f"{tag}.{name}" if name else tag


def repeats(page: Page, children: list[Element]) -> Iterator[list[Row]]:
    """Each run of records among the visible children of one element."""
    spans = _spans(children)
    if spans:
        rows = rows_of(page, spans)
        if _are_records(page, rows):
            yield rows
        return
    by_tag = defaultdict(list)
    for child in children:
        by_tag[child.tag].append(child)
    for tag, siblings in by_tag.items():
        if len(siblings) > 1 and tag not in _NEVER_RECORDS and (alike := _alike(siblings)):
            rows = rows_of(page, [[element] for element in unwrap(page, alike)])
            if _are_records(page, rows):
                yield rows


def rows_of(page: Page, spans: Sequence[list[Element]]) -> list[Row]:
    """The spans that hold text, less a heading or a notice at either end."""
    rows = [Row(span, lines) for span in spans if (lines := _lines(page, span))]
    if len(rows) > 2 and _heads_columns(rows[0], rows[1]):
        del rows[0]
    for end in (-1, 0):
        if rows and _is_odd_one(rows[end], rows[len(rows) // 2]):
            del rows[end]
    return rows


def _lines(page: Page, span: list[Element]) -> list[str]:
    if len(span) == 1:
        return page.lines_of(span[0])
    return [x for part in span for x in (*page.lines_of(part), clean(part.tail or "")) if x]


def _heads_columns(row: Row, below: Row) -> bool:
    named = ["head" in other.elements[0].get("class", "").lower() for other in (row, below)]
    return named == [True, False]


def _is_odd_one(row: Row, usual: Row) -> bool:
    first = row.elements[0]
    if row is not usual and _build(first) == _build(usual.elements[0]) and len(first):
        return False
    return is_notice(" ".join(row.lines)) or (first.tag != "button" and is_furniture(first))


def _build(element: Element) -> Build:
    return frozenset(map(kind, islice(element.iterdescendants(), _SAMPLE)))


def _likeness(one: Build, other: Build) -> float:
    return 1.0 if one == other else len(one & other) / len(one | other)


def _alike(siblings: list[Element]) -> list[Element]:
    """The siblings that resemble the most usual one. A record may lack parts, or be striped."""
    sample = {element: (kind(element), _build(element)) for element in siblings[:_SAMPLE]}
    counts = Counter(sample.values())
    usual_kind, usual = max(counts, key=lambda form: counts[form] * (2 + len(form[1])))
    if not usual and "." not in usual_kind and usual_kind not in ("li", "a", "p", "div"):
        return []

    def belongs(element: Element) -> bool:
        if kind(element) == usual_kind and ("." in usual_kind or element.tag == "li"):
            return True
        build = sample[element][1] if element in sample else _build(element)
        if not usual:
            return element.tag == "li" or (kind(element) == usual_kind and not build)
        return _likeness(build, usual) >= (0.4 if kind(element) == usual_kind else 0.7)

    members = list(filter(belongs, siblings))
    likeness = [_likeness(sample[member][1], usual) for member in members if member in sample]
    regular = len(members) > 1 and sum(likeness) - 1 >= 0.45 * (len(likeness) - 1)
    return members if regular else []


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
    first, second = parts[starts[0]], parts[starts[0] + 1]
    followers = Counter(kinds[start + 1] for start in starts if start + 1 < len(kinds))
    if max(followers.values()) < max(2, 0.6 * len(starts)):
        return []
    striped = len(first) and _likeness(_build(first), _build(second)) > 0.6
    if first.tag == second.tag and (striped or first.tag == "li"):
        return []
    spans = [parts[start:after] for start, after in pairwise(starts)]
    inside = {kind(part) for span in spans for part in span[1:]}
    spans.append(span_from(parts[starts[-1] :], inside))
    # Headings above runs of cards, lists or tables name groups of records.
    if any(_is_group(span[1:]) for span in spans):
        return []
    return spans


def span_from(siblings: Sequence[Element], inside: set[str]) -> list[Element]:
    """The first sibling, and those after it as long as they are of the kinds given."""
    stops = (place for place, e in enumerate(siblings) if place and kind(e) not in inside)
    return list(siblings[: next(stops, len(siblings))])


def _is_group(parts: list[Element]) -> bool:
    cards = Counter(kind(part) for part in parts if len(part) > 1 and part.tag not in ("p", "dd"))
    lone_list = len(parts) == 1 and parts[0].tag in ("ul", "ol", "table")
    return lone_list or max(cards.values(), default=0) > 1


def unwrap(page: Page, wrappers: list[Element]) -> list[Element]:
    """The cards inside the rows of a grid, or inside batches; else the elements themselves."""
    groups = []
    for wrapper in wrappers:
        cards = _contents(page, wrapper)
        if not cards or kind(cards[0]) != kind(cards[-1]) or (not groups and len(cards) < 2):
            return wrappers
        groups.append(cards)
    sample = [card for cards in groups[:3] for card in cards[:4]]
    usual = _build(sample[0])
    if any(_likeness(_build(card), usual) < 0.7 for card in sample) or not usual:
        return wrappers
    pieces = [[list(filter(None, map(str.strip, c.itertext()))) for c in g[:4]] for g in groups[:2]]
    if any(len(texts) < 2 for texts in pieces[0]):
        return wrappers
    # The fields of a record start with labels, which differ within it and return in the next.
    labels = [[texts[0] for texts in group if texts] for group in pieces]
    if len(set(labels[0])) > 1 and set(labels[0]) & set(labels[-1]):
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


def _are_records(page: Page, rows: list[Row]) -> bool:
    if len(rows) < 2:
        return False
    sample = rows[:_SAMPLE]
    texts = [" ".join(row.lines) for row in sample]
    if len(set(texts)) == 1 or sum(len(text) < 4 for text in texts) > len(texts) / 2:
        return False
    return not (
        is_form(sample)
        or _is_menu(page, sample, texts)
        or _is_prose(sample, texts)
        or _are_facts(page, sample, texts)
    )


def is_form(rows: list[Row]) -> bool:
    """Whether the rows are mostly fields to fill in or options to tick."""
    return sum(map(_asks, rows[:_SAMPLE])) >= len(rows[:_SAMPLE]) / 2


def _asks(row: Row) -> bool:
    for element in row.elements:
        for field in element.iter("input", "select", "textarea"):
            sort = field.get("type", "text").lower()
            if sort in ("checkbox", "radio"):
                return (
                    len(row.lines) == 1
                    or element.find(".//label") is not None
                    and len(row.lines) < 3
                )
            if sort not in ("hidden", "submit", "button", "image"):
                return (
                    len(row.lines) < 3
                    or not DIGIT.search(row.lines[0])
                    and len(row.elements[0]) < 5
                    and element.find(".//a") is None
                )
    return False


def _is_menu(page: Page, rows: list[Row], texts: list[str]) -> bool:
    """Bare links are records when they are long, or numbered in their words or addresses."""
    if all(map(_FACET.fullmatch, texts)) and not all(re.search(r"\(\d{4}\)", t) for t in texts):
        return True
    bare = []
    for row, text in zip(rows, texts, strict=True):
        links = list(islice(row.elements[0].iter("a", "button"), _SAMPLE))
        if "".join(map(page.text_of, links)).replace(" ", "") == text.replace(" ", ""):
            bare.append((text, links[0].get("href", ""), len(links)))
        elif len(rows) - len(bare) > 1 and not bare and row is not rows[0]:
            return False
    if len(bare) < max(2, len(rows) - 2):
        return False
    if is_notice(" ".join(texts)):
        return True
    folders = {href.partition("?")[0].rstrip("/").rpartition("/")[0] for _, href, _ in bare}
    filed = len(folders) == 1 and "" not in folders and len(bare) > 4
    telling = sum(bool(DIGIT.search(t + href)) or len(t) > 30 * n for t, href, n in bare)
    return not filed and telling < 0.8 * len(bare)


def _is_prose(rows: list[Row], texts: list[str]) -> bool:
    """Paragraphs, sections and advice, unless each starts with a link or they count things."""
    first = rows[0].elements[0]
    if first.tag == "span":
        return len(first) < 2
    if first.tag not in HEADINGS | {"p", "section"} and (len(first) or first.tag == "a"):
        return False
    linked = all(_starts_with_link(row.elements[0]) for row in rows)
    numbered = all(DIGIT.search(text[:80]) for text in texts)
    sentences = sum(text.endswith((".", "!", "?", ":")) for text in texts) >= len(texts) / 2
    plain_list = first.tag == "li" or ("." in kind(first) and len(rows) > 2)
    titled = first.tag in HEADINGS and len(rows) > 4
    return not (linked or numbered or titled or (plain_list and not sentences))


def _starts_with_link(element: Element) -> bool:
    return (
        not (element.text or "").strip()
        and len(element) > 0
        and (next(element[0].iter("a"), None) is not None)
    )


def _are_facts(page: Page, rows: list[Row], texts: list[str]) -> bool:
    labels = {match[1] for text in texts if (match := _LABELLED.match(text))}
    if len(labels) >= max(2, 0.7 * len(rows)) and not _starts_with_link(rows[0].elements[0]):
        return True
    parts = [row.elements if len(row.elements) > 1 else list(row.elements[0]) for row in rows]
    if parts[0] and parts[0][0].tag in HEADINGS:
        return False
    two = all(len(part) == 2 or (len(part) > 2 and part[0].tag == "dt") for part in parts)
    return two and are_pairs(page, parts)
