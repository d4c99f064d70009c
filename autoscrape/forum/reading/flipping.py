"""The link to the next page of the same board or thread."""

import re
from collections import Counter
from collections.abc import Callable

from autoscrape.forum.reading.addresses import key_of, without_paging
from autoscrape.forum.reading.patterns import local
from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.page import Page, select
from autoscrape.page.paging.pager import next_in_list


def next_page(
    page: Page, first: str, number: int, is_page: Callable[[str], bool] = lambda _: False
) -> Control | None:
    """`page` is page `number` of the list whose address is `first`.

    A board also shows its threads' page numbers, and a thread may offer the next thread, so an
    address must still name this list.
    """
    detected = next_in_list(page)
    if detected and not detected.url:
        return detected
    marked = (Control(page, e) for e in select(page.tree, "//a[@rel='next'] | //link[@rel='next']"))
    numbered = (c for c in controls(page) if len(c.element) < 3 and c.text == str(number + 1))
    for control in filter(None, (detected, *marked, *numbered)):
        url = control.url
        if (
            not url
            or not urls.same_site(url, page.url)
            or key_of(url) in map(key_of, (page.url, first))
        ):
            continue
        if without_paging(url) in map(without_paging, (page.url, first)):
            return control
        added = _added_numbers(url, page.url, first)
        says_next = control is detected or control.element.get("rel") == "next"
        if (added and says_next) or (added == 1 and (is_page(url) or _same_words(url, first))):
            return control
    return None


def _added_numbers(url: str, here: str, first: str) -> int:
    """How many numbers `url` adds to the first page's address; 0 if it drops the list's own id."""
    numbers, own, firsts = (Counter(re.findall(r"\d+", local(each))) for each in (url, here, first))
    kept = (own & firsts).keys() - {"0", "1"} <= numbers.keys()
    return (numbers - firsts).total() if kept and numbers != own else 0


def _same_words(url: str, other: str) -> bool:
    return re.findall(r"[^\W\d]+", local(url)) == re.findall(r"[^\W\d]+", local(other))
