"""Which of a page's links a crawl follows, and in what order."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote, urlsplit

from autoscrape.lazy import lazy
from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, Wording, controls
from autoscrape.page.furniture import outwards
from autoscrape.page.page import Element, Page
from autoscrape.page.paging.addresses import changed_parameters
from autoscrape.plan.plan import DEFAULT_DEPTH, Plan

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


class _OneWay(Control):
    """A link less its way back, by which one record would have an address for each list page."""

    @lazy
    def url(self) -> str | None:
        here = unquote(self.page.url)
        ways_back = (here, here.removeprefix(urls.origin(self.page.url)))
        address, _, query = (Control(self.page, self.element).url or "").partition("?")
        pairs = query.split("&")
        kept = [pair for pair in pairs if unquote(unquote(pair.partition("=")[2])) not in ways_back]
        return f"{address}?{'&'.join(kept)}" if kept else address


def _only_sorts(link: Control) -> bool:
    """A column's header leads to the same records in another order."""
    header = next((e for e in outwards(link.element, 2) if e.tag == "th"), None)
    row = header.getparent() if header is not None else None
    in_head = row is not None and len(row.findall("th")) > 1 and row.find("td") is None
    return in_head and bool(changed_parameters(link.page.url, link.url or ""))


def _links(page: Page) -> Iterator[Control]:
    for control in controls(page):
        if not control.url:
            yield _Indirect(page, control.element)
        elif "?" not in control.url:
            yield control
        elif not _only_sorts(control):
            yield _OneWay(page, control.element)
    yield from (_Indirect(page, element) for element in page.tree.iter("embed", "object"))


class LinkChoice:
    def __init__(self, plan: Plan, is_queued: Callable[[str], bool]) -> None:
        depth = DEFAULT_DEPTH if plan.maxdepth is None else plan.maxdepth
        self.deepest = float("inf") if depth < 0 else depth
        self._is_queued = is_queued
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
                if better and self._wanted(control) and self._is_allowed(key, control):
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

    def _is_allowed(self, key: str, control: Control) -> bool:
        """Most links of a page are its menus, which an earlier page has had checked."""
        return (not self._ignored and self._is_queued(key)) or self.may_follow(control)

    def _wanted(self, control: Control) -> bool:
        return not self._only or self._only.is_in(control.names)
