"""What a site says about its results: "1-20 of 45", "Page 2 of 9", "no records", "first 500"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from autoscrape.page.furniture import common_ancestor, name_of
from autoscrape.page.lists.listing import Listing, listings
from autoscrape.page.lists.pairs import DIGIT, pairs
from autoscrape.page.notices import counts
from autoscrape.page.notices.beside import count_beside
from autoscrape.page.notices.voice import HEDGE, Line, asserts, own_lines, sentences, typed_text
from autoscrape.page.page import Element, Page, once
from autoscrape.text.phrases import NOTHING_FOUND, Phrases, plain
from autoscrape.text.words import clean, figures, fold

_LONGEST_LINE = 400  # anything longer is an article or a help text
_LONGEST_PLACE = 60  # characters of "Showing 21-40 of 45" on either side of its first number
_COUNTER_NAME = re.compile(r"\b(?:pagina\w+|pager|paging|results? (?:count|total|summary|info))\b")


@dataclass(frozen=True)
class Statements:
    total: int | None = None
    first: int | None = None  # the numbers of the first and last record on this page
    last: int | None = None
    page: int | None = None
    pages: int | None = None
    approximate: bool = False  # "about 1,200", "500+"
    empty: str | None = None  # the sentence that says nothing was found
    cap: int | None = None  # the most that one search shows
    capped: str | None = None  # the sentence that says this search was cut short
    quote: str = ""  # the words that the total, or else the position, was read from
    is_range: bool = False  # the total came with the position, as in "1-20 of 45"

    @property
    def shown(self) -> int | None:
        return self.last - self.first + 1 if self.first and self.last else None


@once
def statements(page: Page) -> Statements:
    lines = own_lines(page)
    said = read_statements([line.text for line in lines])
    if said.empty and not counts.ABOUT_SEARCH.are_in(said.empty) and len(pairs(page)) > 3:
        return Statements()  # "No violations found" is a fact about the one record shown
    if said.total is None and not (said.empty or said.capped):
        return _with_bare_count(replace(said, empty=_in_place_of_rows(lines)), lines)
    return said


def may_state_place(page: Page) -> bool:
    """Spares most pages of a crawl the work of telling the site's own words from its records."""
    if any(typed_text(field).isdecimal() for field in page.tree.iter("input", "select")):
        return True
    text, end, near = plain(page.text), 0, []
    for hint in counts.AFTER_PLACE.pattern.finditer(text):
        start, end = max(end, hint.start() - _LONGEST_PLACE), hint.end() + _LONGEST_PLACE
        near.append(text[start:end])
    wordings = (*counts.RANGES, counts.OPEN_RANGE, counts.PAGE_OF, counts.OF_PAGES)
    return bool(near) and any(each.pattern.search("".join(near)) for each in wordings)


def statements_about(page: Page, listing: Listing | None) -> Statements:
    """As `statements`, but where a sidebar counts a list of its own, the nearer total holds."""
    whole, lines = statements(page), own_lines(page)
    if listing and whole.is_range and _counts_another(page, listing, whole):
        return Statements()
    if listing is None or (whole.shown == len(listing.records) and whole.is_range):
        return whole
    if whole.total is None and not whole.capped and (count := count_beside(page, listing)):
        return replace(whole, total=count[0], quote=count[1])
    regions = [listing.place, *listing.place.iterancestors()]
    distances = {region: distance for distance, region in enumerate(regions)}
    numbered = (line for line in lines if DIGIT.search(line.text))
    reaches = {line: _reach(line.elements[0], distances) for line in numbered}
    for reach in sorted(set(reaches.values()))[:-1]:
        near = read_statements([line.text for line in lines if reaches.get(line, 0) <= reach])
        if near.total is not None:
            near = replace(near, page=near.page or whole.page, pages=near.pages or whole.pages)
            return whole if near.total == whole.total else near
    return whole


def _counts_another(page: Page, listing: Listing, said: Statements) -> bool:
    """Whether a range stands in a box with a table of that many rows, which this list is not in."""
    others = (each for each in listings(page) if each.headers and each.shape != listing.shape)
    places = [each.place for each in others if len(each.records) == said.shown]
    lines = [line for line in own_lines(page) if said.quote in line.text] if places else []
    around = set(listing.place.iterancestors())
    boxes = ([common_ancestor([line.elements[0], place]) for place in places] for line in lines)
    return bool(lines) and not any(around.issuperset(each) for each in boxes)


def _reach(element: Element, distances: dict[Element, int]) -> int:
    return next(distances[e] for e in (element, *element.iterancestors()) if e in distances)


def read_statements(lines: Sequence[str]) -> Statements:
    """The same from loose lines of text, such as a page's alerts."""
    short = (clean(line) for line in lines if len(line) <= _LONGEST_LINE)
    said = [sentence for line in short for sentence in sentences(line)]
    numbers = _Passage(_near_numbers(said))
    found = _read_range(numbers) or _read_total(numbers) or Statements()
    found = _with_position(found, numbers)
    return _with_empty(_with_cap(found, said), said)


class _Passage:
    """Sentences searched as one text, since a statement may be split over several cells."""

    def __init__(self, said: list[str]) -> None:
        self._text = "\n".join(said)
        self._plain = plain(self._text)

    def find(self, phrases: Phrases) -> Iterator[re.Match[str]]:
        return phrases.pattern.finditer(self._plain)

    def around(self, match: re.Match[str]) -> tuple[str, str]:
        """What stands before and after a match in its sentence."""
        start, end = self._bounds(match)
        return self._plain[start : match.start()], self._plain[match.end() : end]

    def quote(self, match: re.Match[str]) -> str:
        start, end = self._bounds(match)
        return clean(self._text[start:end]).rstrip(" (")

    def _bounds(self, match: re.Match[str]) -> tuple[int, int]:
        end = self._plain.find("\n", match.end())
        return self._plain.rfind("\n", 0, match.start()) + 1, len(self._plain) if end < 0 else end


def _near_numbers(said: list[str]) -> list[str]:
    """Sentences with a number, and fragments beside them. A lone number joins the next words."""
    numbered = [False, *(DIGIT.search(sentence) is not None for sentence in said), False]
    kept: list[str] = []
    for place, sentence in enumerate(said):
        if kept and sentence[:1].islower() and kept[-1].replace(",", "").isdecimal():
            kept[-1] += f" {sentence}"
        elif numbered[place + 1] or (len(sentence) < 30 and any(numbered[place : place + 3])):
            kept.append(sentence)
        elif kept and kept[-1] != "¶":
            kept.append("¶")
    return kept


def _total(match: re.Match[str], quote: str) -> Statements:
    """A site that says "500+" or "more than 500" has stopped counting."""
    total, over = figures(match["total"]), bool(match["over"] or match["plus"])
    said = Statements(total, approximate=over or bool(match["roughly"]), quote=quote)
    return replace(said, cap=total, capped=quote) if over else said


def _agreed(found: list[Statements]) -> Statements | None:
    """Totals that differ belong to different lists, and none can be trusted to be the right one."""
    if len({said.total for said in found}) > 1:
        return Statements()
    return found[0] if found else None


def _read_range(passage: _Passage) -> Statements | None:
    found = []
    for match in (match for phrases in counts.RANGES for match in passage.find(phrases)):
        first, last, total = (figures(match[name]) for name in ("first", "last", "total"))
        before, after = passage.around(match)
        is_other = counts.NO_RANGE_BEFORE.are_in(before) or counts.NO_RANGE_AFTER.are_in(after)
        if first <= min(last, total) + (not total) and not is_other:
            said = _total(match, passage.quote(match))
            said = replace(said, first=first, last=min(last, total), is_range=True)
            # "11-20 of more than 20" only says that there is another page.
            open_ended = match["over"] and last == total
            found.append(replace(said, cap=None, capped=None) if open_ended else said)
    return _agreed(found)


def _read_total(passage: _Passage) -> Statements | None:
    for phrases in counts.TOTALS:
        matches = (match for match in passage.find(phrases) if _is_total(passage, match))
        if said := _agreed([_total(match, passage.quote(match)) for match in matches]):
            return said
    return None


def _is_total(passage: _Passage, match: re.Match[str]) -> bool:
    before, after = passage.around(match)
    if match.start("count") == match.start():
        shown = counts.ONLY_SHOWN.are_in(before) and "match" not in match[0]
        if shown or counts.NO_TOTAL_BEFORE.are_in(before):
            return False
    return not (
        counts.NO_TOTAL_AFTER.are_in(after)
        or counts.NOT_RESULTS.are_in(before)
        or HEDGE.are_in(before)
    )


def _with_position(said: Statements, passage: _Passage) -> Statements:
    if said.first is None and (span := next(passage.find(counts.OPEN_RANGE), None)):
        first, last = figures(span["first"]), figures(span["last"])
        if first <= last and not 1900 < first <= last < 2100:
            said = replace(said, first=first, last=last, quote=said.quote or passage.quote(span))
    for phrases in (counts.PAGE_OF, counts.OF_PAGES):
        for match in passage.find(phrases):
            page, pages = figures(match["page"]), figures(match["pages"])
            if 0 < page <= pages:
                sure = None if match.groupdict().get("roughly") else pages
                return replace(
                    said, page=page, pages=sure, quote=said.quote or passage.quote(match)
                )
    return said


def _with_cap(said: Statements, all_said: list[str]) -> Statements:
    cap, capped, is_cut = said.cap, said.capped, False
    for sentence in all_said:
        limit = _cap_in(sentence)
        cap = limit or cap
        if _says_cut_short(sentence):
            capped, is_cut = sentence, True
        elif limit and not (counts.STANDING.are_in(sentence) or HEDGE.are_in(sentence)):
            capped = capped or sentence
    if cap and said.total is not None and not said.approximate and said.total < cap:
        capped = None
    # Beside "too many matches", a total may count only what was left after the cut.
    return replace(said, cap=cap or (said.total if is_cut else None), capped=capped)


@lru_cache(maxsize=1024)  # most of a site's sentences stand on every page
def _says_cut_short(sentence: str) -> bool:
    return asserts(sentence, counts.CUT_SHORT)


def _cap_in(sentence: str) -> int | None:
    if not DIGIT.search(sentence) or not counts.ABOUT_RESULTS.are_in(sentence):
        return None
    if counts.ABOUT_EXPORTS.are_in(sentence):
        return None
    matches = (phrases.pattern.search(plain(sentence)) for phrases in counts.CAPS)
    return next((figures(match["cap"]) for match in matches if match), None)


def _with_empty(said: Statements, all_said: list[str]) -> Statements:
    if said.total:
        return said
    for sentence in all_said:
        if asserts(sentence, NOTHING_FOUND) and not counts.NOT_RESULTS.are_in(sentence):
            return replace(said, empty=sentence)
    return replace(said, empty=said.quote) if said.total == 0 else said


def _with_bare_count(said: Statements, lines: list[Line]) -> Statements:
    """A bare "180 permits" could count anything, unless it stands in a pager or a counter."""
    for line in lines:
        if len(line.text) < 50 and any(_COUNTER_NAME.search(name_of(e)) for e in line.elements):
            match = counts.BARE_COUNT.pattern.fullmatch(plain(line.text))
            if match and match["total"] != "0":
                return replace(said, total=figures(match["total"]), quote=line.text)
    return said


def _in_place_of_rows(lines: list[Line]) -> str | None:
    """A "Not found" across a table's columns. Anywhere else, it may head an error page."""
    across = (line.text for line in lines if "colspan" in line.elements[0].attrib)
    return next((text for text in across if fold(text).rstrip(".") == "not found"), None)
