"""An A-to-Z bar that divides a list, so that a page shows the records of one letter."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import urlsplit

from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.furniture import common_ancestor, outwards
from autoscrape.page.lists.listing import Listing, record_elements
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.page import Element, Page, once
from autoscrape.page.paging import addresses
from autoscrape.page.paging.numbering import is_marked
from autoscrape.page.paging.pager_parts import pager_parts
from autoscrape.text.phrases import ALL, Phrases, plain

_FEWEST = 5
_ALPHABET = 20  # letters in a row that are a bar, however few of them are links
_OTHER_INITIALS = Phrases(r"#|0 ?- ?9|1 ?- ?9|123|\d|other")


@once
def letter_links(page: Page) -> dict[str, Control]:
    """The entries of the page's bar that can be pressed, by their text."""
    bar = _bar(page)
    if bar is None:
        return {}
    inside = set(bar.iter())
    pages = {c for row in pager_parts(page).numbers if row.current for c in row.links.values()}
    entries = (c for c in controls(page) if c.element in inside and c not in pages)
    return {
        c.text: c
        for c in entries
        if (_is_letter(c.text) or _OTHER_INITIALS.are_all_of(c.text)) and _is_pressable(c)
    }


def other_letters(page: Page, listing: Listing | None, typed: Sequence[str]) -> list[str]:
    """The letters under which the rest of the list is. `typed` is what was searched for."""
    links = letter_links(page)
    if not links or not _keep_search(page, links):
        return []
    # A search for "Smith" shows only S, whatever the bar does.
    words = tuple(filter(None, (plain(value).strip("%*") for value in typed)))
    # Where only a few letters are links, each of them has records.
    is_sparse, bar = len(links) < _FEWEST, _bar(page)
    if bar is None or not is_sparse:
        bar = common_ancestor(link.element for link in links.values())
    marks = {page.text_of(element) for element in bar.iter() if _stands_out(element)}
    marked = list(filter(_is_letter, marks))
    is_sure = len(marked) == 1
    if is_sure and is_sparse and all(_is_tied(link, words) for link in links.values()):
        return [text for text in links if text not in marked]
    columns = _columns(page, listing, only_names=not is_sure) if listing else []
    for letter in marked if is_sure else _guesses(page, bar, links, marks, words):
        if listing is None:
            is_current = is_sure and not any(word.startswith(plain(letter)) for word in words)
        else:
            is_current = _is_filed_under(columns, plain(letter), words)
        if is_current:
            return [text for text in links if text != letter]
    return []


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha()


def _is_pressable(control: Control) -> bool:
    return control.visible and not control.disabled


@once
def _bar(page: Page) -> Element | None:
    """The smallest element around the most letters, which may run over several rows."""
    letters = [c for c in controls(page) if _is_letter(c.text) and _is_pressable(c)]
    if len(letters) < _FEWEST:
        holders = (around for letter in letters for around in outwards(letter.element, 4)[1:])
        return next(filter(_spells_alphabet, holders), None)
    held: dict[Element, set[str]] = defaultdict(set)
    for letter in _without_data(letters):
        for around in outwards(letter.element, 4)[1:]:
            held[around].add(letter.text)
    bar, most = None, 0
    for around, texts in sorted(held.items(), key=lambda entry: len(entry[1])):
        # One more letter, further off, is the "x" that closes something.
        if len(texts) >= max(_FEWEST, most + 2):
            bar, most = around, len(texts)
    return bar


def _spells_alphabet(element: Element) -> bool:
    """Letters without records are often no links."""
    shown = (word for text in element.itertext() for word in str(text).replace("|", " ").split())
    words = list(islice(shown, 2 * _ALPHABET + 1))
    return len(words) <= 2 * _ALPHABET and len(set(filter(_is_letter, words))) >= _ALPHABET


def _without_data(letters: list[Control]) -> list[Control]:
    """A letter in each of many records is a grade or a class."""
    records = record_elements(letters[0].page)
    homes = {c: records.intersection(c.element.iterancestors()) for c in letters}
    is_data = len(set(filter(None, homes.values()))) >= _FEWEST
    return [letter for letter in letters if not (is_data and homes[letter])]


def _keep_search(page: Page, links: dict[str, Control]) -> bool:
    """Whether the letters divide this search. Others browse the site, or jump down the page."""
    if any(map(_jumps, links.values())):
        return False
    asked = [_search_in(link.url) for link in links.values() if link.url]
    if not asked:
        return True
    kept = set.intersection(*asked)
    varied = {name for name, _ in set.union(*asked) - kept}
    dropped = _search_in(page.url) - kept
    return all(name in varied and _is_letter(value) for name, value in dropped)


def _search_in(url: str) -> set[tuple[str, str]]:
    """Many sites repeat what was typed in capitals."""
    return {(name, value.lower()) for name, value in addresses.search_in(url)}


def _jumps(link: Control) -> bool:
    if link.url is None:
        return (link.href or "").startswith("#") and link.href != "#"
    is_here = urls.canonical(link.url) == urls.canonical(link.page.url)
    return is_here and link.url.lower().endswith(f"#{link.text.lower()}")


def _is_tied(link: Control, typed: tuple[str, ...]) -> bool:
    """Whether a letter belongs to this search. After a POST, the address has no query to tell."""
    here = link.page.url
    if link.url is None or addresses.search_in(here):
        return True
    repeats = any(plain(value).strip("%*") in typed for _, value in addresses.search_in(link.url))
    return repeats or urlsplit(link.url).path.startswith(urlsplit(here).path)


def _guesses(
    page: Page, bar: Element, links: dict[str, Control], marks: set[str], typed: tuple[str, ...]
) -> Iterator[str]:
    """Where no letter is marked: those that are no links, and the first."""
    inside = set(bar.iter())
    pressable = (c for c in controls(page) if c.element in inside and not c.disabled)
    offered = {word for control in pressable for word in control.text.split()}
    shown = (word for text in bar.itertext() for word in str(text).replace("|", " ").split())
    unlinked = [word for word in shown if word not in offered]
    yield from filter(_is_letter, unlinked)
    # Under "All", the first page of a sorted list has only A's too.
    shows_all = any(map(ALL.are_all_of, (*marks, *unlinked)))
    if not shows_all and all(_is_tied(link, typed) for link in links.values()):
        yield next(filter(_is_letter, links))


def _stands_out(element: Element) -> bool:
    return element.tag in ("b", "strong") or is_marked(element)


def _columns(page: Page, listing: Listing, *, only_names: bool) -> list[tuple[str, ...]]:
    """The fields that the records may be filed by."""
    rows = [
        [plain(line) for element in record.elements for line in page.lines_of(element)]
        for record in listing.records
    ]
    # A column that says "Active" in every row is not what they are filed by.
    columns = [c for c in zip(*rows, strict=False) if len(rows) == 1 or len(set(c)) > 1]
    if not only_names:
        return columns
    # Nor is "A-1001" or "Apr 3", and of a lone record only the first words are likely a name.
    names = [column for column in columns if not all(map(DIGIT.search, column))]
    return names[:1] if len(rows) == 1 else names


def _is_filed_under(columns: list[tuple[str, ...]], letter: str, typed: tuple[str, ...]) -> bool:
    """Whether one field of every record, or its last word, starts with the letter."""
    for column in columns:
        for names in (column, [text.rpartition(" ")[2] for text in column]):
            if all(name.startswith(letter) for name in names):
                return not all(name.startswith(typed) for name in names)
    return False
