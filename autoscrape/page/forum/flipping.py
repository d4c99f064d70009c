"""The link to the next page of the same board or thread."""

import re
from collections import Counter
from collections.abc import Callable

from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.forum.addresses import key_of, without_paging
from autoscrape.page.forum.patterns import local
from autoscrape.page.page import Page, select
from autoscrape.page.pager import next_in_list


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
        if url and urls.same_site(url, page.url) and _turns(url, page.url, first):
            stated = control is detected or control.element.get("rel") == "next"
            if stated or is_page(url) or without_paging(url) == without_paging(page.url):
                return control
    return None


def _turns(url: str, here: str, first: str) -> bool:
    """It has a number of its own, and all the numbers that both this page and the first have."""
    if without_paging(url) in (without_paging(here), without_paging(first)):
        return key_of(url) not in (key_of(here), key_of(first))
    numbers, own, firsts = (Counter(re.findall(r"\d+", local(each))) for each in (url, here, first))
    kept = (own & firsts).keys() - {"0", "1"} <= numbers.keys()
    return kept and numbers != own and bool(numbers - firsts)
