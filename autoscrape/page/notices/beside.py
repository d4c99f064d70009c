"""Counts that are a total only because they stand right beside a list, as "46 permits" may."""

import math
import re
from collections.abc import Iterator

from autoscrape.page.furniture import name_of, outwards
from autoscrape.page.lists.listing import Listing
from autoscrape.page.notices import counts
from autoscrape.page.notices.voice import own_lines
from autoscrape.page.page import Element, Page
from autoscrape.text.phrases import plain
from autoscrape.text.words import figures, words

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption", "legend")
_YEAR = re.compile(r"(?:19|20)\d\d")
_BADGE = re.compile(r"\b(?:badge|count|counter|total)\b")
_STEM = 5  # letters that "licences" shares with "Licence", and "companies" with "Company"
_MOST_LINES = 3  # in a block that only introduces or closes a list


def count_beside(page: Page, listing: Listing) -> tuple[int, str] | None:
    """The total, and the words that it was read from."""
    for text, match in _counts(page, listing):
        exact = not (match["roughly"] or match["over"] or match["plus"])
        total = figures(match["total"])
        fits = total >= len(listing.records) and not _YEAR.fullmatch(match["total"])
        if exact and fits and not counts.NOT_RESULTS.are_in(text):
            return total, text
    return None


def _counts(page: Page, listing: Listing) -> Iterator[tuple[str, re.Match[str]]]:
    around = outwards(listing.place, 2)
    befores = (element.getprevious() for element in around)
    above = next((e for e in befores if e is not None and e.tag != "thead"), None)
    below = next((e for e in (element.getnext() for element in around) if e is not None), None)
    if above is not None and len(above) < 3:
        text = page.text_of(above)
        if text[:1].isdigit() and (match := counts.BARE_COUNT.pattern.fullmatch(plain(text))):
            yield text, match
        for heading in above.iter(*_HEADINGS):
            if match := counts.TITLED_COUNT.pattern.fullmatch(plain(_title(page, heading))):
                yield text, match
    inside = listing.place if listing.place.tag == "pre" else None
    for text in (text for block in (above, inside, below) for text in _lines_in(page, block)):
        matches = (phrases.pattern.fullmatch(plain(text)) for phrases in counts.NAMED_COUNTS)
        yield from ((text, m) for m in matches if m and _names_rows(m["noun"], page, listing))
        yield from ((text, match) for match in _terse_counts(plain(text), len(listing.records)))


def _terse_counts(text: str, rows: int) -> Iterator[re.Match[str]]:
    """A line that also gives the rows on show, or the pages, must agree with the list."""
    if match := counts.TERSE_COUNTS.pattern.fullmatch(text):
        yield match
    for phrases in counts.TERSE_PLACES:
        if (match := phrases.pattern.fullmatch(text)) and int(match["shown"]) == rows:
            yield match
    for phrases in counts.BESIDE_PAGES:
        match = phrases.pattern.fullmatch(text)
        if match and math.ceil(figures(match["total"]) / rows) == int(match["pages"]):
            yield match


def _title(page: Page, heading: Element) -> str:
    """A number in a badge reads as one in brackets."""
    text = page.text_of(heading)
    badge = next((page.text_of(e) for e in heading if _BADGE.search(name_of(e))), "")
    return f"{text.removesuffix(badge).strip()} ({badge})" if badge[:1].isdigit() else text


def _lines_in(page: Page, block: Element | None) -> list[str]:
    if block is None:
        return []
    numbered = (line for line in own_lines(page) if any(map(str.isdigit, line.text)))
    lines = [line.text for line in numbered if block in outwards(line.elements[0], 4)]
    return lines if len(lines) <= _MOST_LINES else []


def _names_rows(noun: str, page: Page, listing: Listing) -> bool:
    """Whether it is the plural of what the list's first column or the page's title speaks of."""
    if noun == "count":
        return True
    titles = [page.title, *map(page.text_of, page.tree.iter("h1")), *listing.headers[:1]]
    known = {word.removesuffix("s")[:_STEM] for title in titles for word in words(plain(title))}
    return any(word.endswith("s") and word[:-1][:_STEM] in known for word in words(noun))
