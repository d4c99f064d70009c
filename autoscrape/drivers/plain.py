"""Links and plain forms, worked without a browser."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from autoscrape.drivers.driver import Driver, Until
from autoscrape.drivers.entry import KEY, Entry
from autoscrape.drivers.http import get
from autoscrape.drivers.response import Response
from autoscrape.drivers.styles import Styles
from autoscrape.drivers.values import choices_for, text_for
from autoscrape.errors import Refused
from autoscrape.page.controls import Control
from autoscrape.page.forms.submission import Request, request_for
from autoscrape.page.page import Element, Page
from autoscrape.page.reply import Reply


class Source(Protocol):
    """The live site, or an archive of it."""

    def send(
        self,
        request: Request,
        *,
        source: str | None = None,
        headers: Mapping[str, str] | None = None,
        is_page: bool = True,
    ) -> Response: ...

    def close(self) -> None: ...


class PlainDriver(Driver):
    def __init__(self, source: Source, via: str, *, fetches_styles: bool = True) -> None:
        self._fetches_styles = fetches_styles
        self._source = source
        self._via = via
        self._styles = Styles(lambda url: source.send(get(url), is_page=False))

    def open(
        self, url: str, *, beside: Page | None = None, headers: Mapping[str, str] | None = None
    ) -> Page:
        source = beside.url if beside else None
        return self._page(self._source.send(get(url), source=source, headers=headers))

    def press(self, page: Page, element: Element, until: Until) -> Page:
        return self._send(page, request_for(page, element), f'"{Control(page, element).name}"')

    def submit(self, page: Page, entry: Entry, until: Until) -> Page:
        if entry.on_filled:
            entry.on_filled(page)
        return self._send(page, submission(page, entry), "The form")

    def fill(self, page: Page, entry: Entry) -> Page:
        entered(page, entry)
        return page

    def ask(self, page: Page, request: Request, headers: Mapping[str, str]) -> Reply:
        return self._source.send(request, source=page.url, headers=headers).reply(
            request, self._via
        )

    def styles(self, page: Page) -> str:
        return self._styles.of(page)

    def close(self) -> None:
        self._source.close()

    def _send(self, page: Page, request: Request | None, what: str) -> Page:
        if request is None:
            raise Refused(f"{what} at {page.url} works by script. Use --backend auto.")
        return self._page(self._source.send(request, source=page.url))

    def _page(self, response: Response) -> Page:
        page = response.page(self._via)
        return self._styles.applied(page, linked=self._fetches_styles and page.status == 200)


def entered(page: Page, entry: Entry) -> dict[Element, str | bool]:
    """The controls that an entry sets, with their new states."""
    values: dict[Element, str | bool] = {}
    for setting in entry.settings:
        field = entry.field(page, setting)
        value = KEY.sub("", setting.value)
        if field.kind in ("select", "radio", "checkbox"):
            values |= choices_for(field, value, by_place=setting.by_index)
        else:
            values[field.element] = text_for(page, field, value)
    return values


def submission(page: Page, entry: Entry) -> Request | None:
    page = replace(page, encoding="utf-8") if entry.in_utf8 else page
    button = entry.submitter(page)
    pressed = entry.form(page).element if button is None else button
    return request_for(page, pressed, entered(page, entry))
