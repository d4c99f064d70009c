"""Which of a page's links a crawl follows, and in what order."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.lazy import lazy
from autoscrape.page.page import Element, Page
from autoscrape.plan.plan import Plan

_GOES_TO = re.compile(
    r"""(?:javascript:|return |void\W)*\s*(?:window\.open\(|(?:\w+\.)*location(?:\.href)?\s*=)"""
    r"""\s*['"]([^'"]+)['"](?!\s*\+)"""
)


class _Indirect(Control):
    """An embedded document, or a control whose script goes to an address that it spells out."""

    @lazy
    def url(self) -> str | None:
        element = self.element
        scripts = (_GOES_TO.match(element.get(key, "").strip()) for key in ("onclick", "href"))
        address = next((found[1] for found in scripts if found), None)
        if element.tag in ("embed", "object"):
            address = element.get("src") or element.get("data")
        return urls.resolve(self.page.base, address) if address else None


def _links(page: Page) -> Iterator[Control]:
    yield from (c if c.url else _Indirect(page, c.element) for c in controls(page))
    yield from (_Indirect(page, element) for element in page.tree.iter("embed", "object"))


class LinkChoice:
    def __init__(self, plan: Plan) -> None:
        self._leave_host = plan.leave_host
        self._only, self._ignored, self._first = (
            Wording(typed) if typed else None
            for typed in (plan.only_links, plan.ignore_links, plan.link_priority)
        )
        typed = plan.ignore_extensions or ""
        self._endings = tuple(f".{word}" for word in re.findall(r"[a-z0-9]+", typed.lower()))

    def on(self, page: Page, skip: Iterable[Element] = ()) -> dict[str, Control]:
        """By canonical address, in the page's order. Links in closed menus count."""
        skipped = set(skip)
        found: dict[str, Control] = {}
        for control in _links(page):
            if control.url and control.element not in skipped:
                key = urls.canonical(control.url)
                better = key not in found or (self._first and self.goes_first(control))
                if better and self._wanted(control) and self.may_follow(control):
                    found[key] = control
        found.pop(urls.canonical(page.url), None)
        return found

    def may_follow(self, control: Control) -> bool:
        """The limits that hold for page turns too."""
        if self._ignored and self._ignored.is_in(control.names):
            return False
        url = control.url
        if url and not (self._leave_host or urls.same_site(url, control.page.url)):
            return False
        if url and self._endings and urlsplit(url).path.lower().endswith(self._endings):
            return False
        return not acts(control)

    def goes_first(self, control: Control) -> bool:
        return bool(self._first and self._first.is_in(control.names))

    def _wanted(self, control: Control) -> bool:
        return not self._only or self._only.is_in(control.names)
