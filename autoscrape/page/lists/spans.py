"""Records made of several siblings: a term and its definition, a heading and its paragraphs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise

from autoscrape.page.lists.kinds import build_of, kind, likeness
from autoscrape.page.lists.rows import HEADINGS, opening_text
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, Element

Span = list[Element]

_LEADERS = 6  # kinds of sibling that are tried as the start of a record
_REGULAR = 0.6  # the share of records that must go on alike


def spans_among(children: list[Element]) -> Iterator[list[Span]]:
    """The ways to cut siblings into records, the surest first."""
    parts = [child for child in children if child.tag not in ("br", "hr")]
    if len(parts) > 3 and (spans := _led(parts, kind)):
        yield spans
    if spans := _ruled(children):
        yield spans
    if len(parts) > 5 and (spans := _led(parts, _opening)) and len(spans) > 2:
        yield spans


def span_from(siblings: Sequence[Element], inside: set[str]) -> Span:
    """The first sibling, and those after it as long as they are of the kinds given."""
    stops = (place for place, e in enumerate(siblings) if place and kind(e) not in inside)
    return list(siblings[: next(stops, len(siblings))])


def _opening(element: Element) -> str:
    """Paragraphs of one kind still differ in how they start: with a link, in bold, or plain."""
    while len(element) and not (element.text or "").strip() and element.tag not in ("a", "b"):
        if element[0].tag in BLOCKS or element.tag == "strong":
            return kind(element)
        element = element[0]
    return {"a": "link", "b": "bold", "strong": "bold"}.get(tag(element), "plain")


def _led(parts: list[Element], form_of: Callable[[Element], str]) -> list[Span]:
    """Each record starts with a sibling of one form. The form that cuts most evenly is taken."""
    forms = [form if (form := form_of(e)) == kind(e) else f"{kind(e)} {form}" for e in parts]
    counts = Counter(forms)
    best: tuple[tuple[float, ...], list[Span]] = ((), [])
    for leader in islice((form for form in counts if counts[form] > 1), _LEADERS):
        starts = [place for place, form in enumerate(forms) if form == leader]
        followers = Counter(
            forms[at + 1]
            for at in starts
            if forms[at + 1 : at + 2] != [leader] and at + 1 < len(forms)
        )
        regular = max(followers.values(), default=0)
        if regular < max(2, _REGULAR * len(starts)) or not _can_lead(parts, starts):
            continue
        is_title = parts[starts[0]].tag in (*HEADINGS, "dt")
        rank = (regular**2 / len(starts) + is_title, -starts[0])
        if rank > best[0]:
            best = rank, _cut(parts, forms, starts, counts)
    spans = best[1]
    if not spans or any(_is_group(span[1:]) for span in spans):
        return []
    # Where another form is far more frequent, these are its headings, or its occasional notes.
    return spans if sum(len(span) > 1 for span in spans) >= _REGULAR * len(spans) else []


def _can_lead(parts: list[Element], starts: list[int]) -> bool:
    """Not one stripe of a striped list. Only a heading's record may consist of it alone."""
    first, second = parts[starts[0]], parts[min(starts[0] + 1, len(parts) - 1)]
    alone = sum(after - start < 2 for start, after in pairwise(starts))
    if alone > len(starts) * (0.3 if first.tag in (*HEADINGS, "dt", "p", "a") else 0):
        return False
    is_striped = first.tag == "li" or (
        len(first) and likeness(build_of(first), build_of(second)) > 0.6
    )
    return not (first.tag == second.tag and is_striped)


def _cut(
    parts: list[Element], forms: list[str], starts: list[int], counts: Counter[str]
) -> list[Span]:
    """A heading that few records have stands over the next ones, and is part of none."""
    spans = []
    for start, after in pairwise(starts):
        titles = (n for n in range(start + 1, after) if _is_title(parts[n], parts[start]))
        rare = (n for n in titles if counts[forms[n]] < 0.9 * len(starts))
        spans.append(parts[start : next(rare, after)])
    last = span_from(parts[starts[-1] :], {kind(part) for span in spans for part in span[1:]})
    return [*spans, last[: max(map(len, spans))] if len(spans) > 3 else last]


def _is_title(part: Element, leader: Element) -> bool:
    if leader.tag in HEADINGS:
        return part.tag in HEADINGS and tag(part) < tag(leader)
    wraps_bold = len(part) == 1 and part[0].tag in ("b", "strong") and not _has_tail(part[0])
    is_bold = part.tag in ("b", "strong") and not _has_tail(part) and part.find("font") is not None
    return part.tag in HEADINGS or is_bold or (wraps_bold and not (part.text or "").strip())


def _is_group(parts: list[Element]) -> bool:
    """A heading above a run of cards or a list names a group of records."""
    cards = Counter(kind(part) for part in parts if len(part) > 1 and part.tag not in ("p", "dd"))
    is_list = len(parts) == 1 and parts[0].tag in ("ul", "ol") and ":" not in opening_text(parts[0])
    return is_list or max(cards.values(), default=0) > 1


def _ruled(children: list[Element]) -> list[Span]:
    """Records of loose text and line breaks, with a rule or a blank line between them."""
    if sum(child.tag == "br" for child in children) < 3:
        return []
    spans: list[Span] = [[]]
    for before, child in pairwise([*children[:1], *children]):
        blank = before.tag == child.tag == "br" and before is not child and not _has_tail(before)
        if child.tag == "hr" or blank or tag(child) in BLOCKS - {"br"}:
            spans.append([child] if _has_tail(child) and child.tag in ("br", "hr") else [])
        else:
            spans[-1].append(child)
    broken = [span for span in spans if _has_two_lines(span)]
    return broken if len(broken) > 2 else []


def _has_two_lines(span: Span) -> bool:
    later = (after for before, after in pairwise(span[1:]) if before.tag == "br")
    breaks = any(element.tag == "br" and _has_tail(element) for element in span[1:])
    return breaks or (bool(span) and _has_tail(span[0]) and any(e.tag != "br" for e in later))


def _has_tail(element: Element) -> bool:
    return bool(element.tail and not element.tail.isspace())
