"""Records outside tables: siblings that are built alike, such as list items and cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from autoscrape.page.furniture import is_furniture
from autoscrape.page.lists.kinds import build_of, kind, likeness
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.lists.rows import (
    SAMPLE,
    Row,
    are_records,
    first_texts,
    frames_list,
    leads_up,
)
from autoscrape.page.lists.spans import spans_among
from autoscrape.page.page import Element, Page
from autoscrape.sampling import spread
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
    for spans in spans_among(children):
        if are_records(page, rows := rows_of(page, spans)):
            yield rows
            return
    by_tag = defaultdict(list)
    for child in children:
        by_tag[child.tag].append(child)
    for name, siblings in by_tag.items():
        if len(siblings) > 1 and name not in _NEVER_RECORDS and (alike := _alike(siblings)):
            rows = rows_of(page, [[element] for element in alike])
            if are_records(page, rows):
                yield rows


def rows_of(page: Page, spans: Sequence[list[Element]]) -> list[Row]:
    """The spans that hold text, less a row of column names and a notice at either end."""
    known = _lines_in_one_pass(page, spans)
    rows = [
        Row(span, lines) for span in spans if (lines := known.get(span[0]) or _lines(page, span))
    ]
    if sum(row.elements[0].tag in ("br", "hr") for row in rows[:SAMPLE]) > 1:
        for row in rows:
            _add_lead(row)
    if len(rows) > 1 and _names_columns(rows[0]) and not _names_columns(rows[1]):
        del rows[0]
    rows[:3] = [row for row in rows[:3] if not leads_up(row)]
    for end in (-1, 0):
        if rows and _is_odd_one(rows[end], rows[-1 - end]):
            del rows[end]
    return _less_prose(rows) if len(rows) > 4 else rows


def _less_prose(rows: list[Row]) -> list[Row]:
    """Paragraphs before and after a list are told from its own by how those all start."""
    ends = [*rows[:3], *rows[-3:]]
    middle = spread(rows[1:-1], SAMPLE)
    if rows[0].elements[0].tag != "p" or sum(map(_is_marked, middle)) < 0.7 * len(middle):
        return rows
    prose = {id(row) for row in ends if not _is_marked(row) and len(row.lines) == 1}
    prose &= {id(row) for row in ends if row.text.endswith((".", ":")) or len(row.text) > 200}
    kept = [place for place, row in enumerate(rows) if id(row) not in prose]
    return rows[kept[0] : kept[-1] + 1] if kept else rows


def _is_marked(row: Row) -> bool:
    element = row.elements[0]
    return not (element.text or "").strip() or DIGIT.search(row.text[:12]) is not None


def _lines_in_one_pass(page: Page, spans: Sequence[list[Element]]) -> dict[Element, list[str]]:
    """For the usual list, in which each child of one element is a record."""
    parent = spans[0][0].getparent() if len(spans) > SAMPLE else None
    if parent is None or len(parent) != len(spans):
        return {}
    if any(len(span) > 1 or span[0].tag == "a" for span in spans):
        return {}
    return dict(zip(parent, page.lines_of_children(parent), strict=True))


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


def _add_lead(row: Row) -> None:
    """Where records start with bare text, that of the first follows no line break."""
    first = row.elements[0]
    before = first.getprevious()
    text = next(first.iterancestors()).text if before is None else before.tail
    if before is None or before.tag not in ("br", "hr"):
        row.lead = clean(text or "")
        row.lines[:0] = filter(None, [row.lead])


def _names_columns(row: Row) -> bool:
    return "head" in row.elements[0].get("class", "").lower()


def _is_odd_one(row: Row, other: Row) -> bool:
    """A record may well say "no records found"; it is then built like the others."""
    element = row.elements[0]
    if row is not other and len(element) and build_of(element) == build_of(other.elements[0]):
        return False
    if row is not other and element.tag == "a" and len(row.lines) == 1 < len(other.lines):
        return not DIGIT.search(row.text)  # such as "New search", or the sort links of a listing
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


def are_cards(cells: list[Element]) -> bool:
    """The cells of one record hold a text each. Cards hold several, of like kinds."""
    usual = build_of(cells[0])
    if not usual - {"br"} or any(likeness(build_of(cell), usual) < 0.7 for cell in cells):
        return False
    texts = list(map(first_texts, cells))
    forms = {tuple(text[0].isdigit() for text in own) for own in texts}
    # Fields that start with labels have them again in the next row, but never side by side.
    is_labelled = any(own[0].endswith(":") for own in texts if own)
    return len(forms) == 1 and len(forms.pop()) > 1 and not is_labelled
