"""The link to the next page of the same board or thread."""

import re
from collections.abc import Callable

from autoscrape.page import urls
from autoscrape.page.controls import Control, controls
from autoscrape.page.forum.addresses import key_of, without_paging
from autoscrape.page.forum.patterns import local
from autoscrape.page.page import Page
from autoscrape.page.pager import next_in_list


def next_page(
    page: Page, first: str, number: int, is_page: Callable[[str], bool] = lambda _: False
) -> Control | None:
    """`page` is page `number` of the list whose address is `first`.

    A board also shows its threads' page numbers, and a thread may offer the next thread, so a
    link whose address still names this list comes before one that only looks like Next.
    """
    detected = next_in_list(page)
    numbered = (
        c for c in controls(page) if c.url and len(c.element) < 3 and c.text == str(number + 1)
    )
    for control in (detected, *numbered):
        url = control and control.url
        if url and key_of(url) != key_of(page.url) and _continues(url, (first, page.url), is_page):
            return control
    leaves = detected and detected.url and _names_other(detected.url, first, page.url)
    return None if leaves else detected


def _continues(url: str, own: tuple[str, str], is_page: Callable[[str], bool]) -> bool:
    if not urls.same_site(url, own[1]):
        return False
    same = without_paging(url) in map(without_paging, own)
    return same or (
        is_page(url) and _words(own[0]) <= _words(url) and _script(url) == _script(own[0])
    )


def _names_other(url: str, first: str, here: str) -> bool:
    """Whether it lacks a number that both this page's address and the first's have."""
    numbers = {word for word in _words(first) & _words(here) if word.isdigit()}
    return (
        not urls.same_site(url, here) or bool(numbers - _words(url)) or key_of(url) == key_of(here)
    )


def _words(url: str) -> set[str]:
    return set(re.findall(r"\d+|[^\W\d_]+", local(without_paging(url) + "/"))) - {"0"}


def _script(url: str) -> str:
    return re.findall(r"[^\W\d_]*", local(url)[1:])[0]
