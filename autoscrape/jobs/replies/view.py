"""One JSON reply, seen as a page of a list."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from autoscrape.jobs.lists.paging import ListView
from autoscrape.lazy import lazy
from autoscrape.page.lists.listing import Listing
from autoscrape.page.lists.rows import Row
from autoscrape.page.notices.failures import LONGEST_ERROR, error_in
from autoscrape.page.notices.statements import Statements
from autoscrape.page.page import Document, Page
from autoscrape.page.reply import Reply
from autoscrape.records.json.finding import JsonList, main_list
from autoscrape.records.json.paging import Paging
from autoscrape.records.json.parsing import Json, decode, parse
from autoscrape.records.json.reader import records_of
from autoscrape.records.json.requests import without_secrets
from autoscrape.records.json.services import Service, service_of
from autoscrape.records.json.statements import Said, said_of
from autoscrape.records.model import Record
from autoscrape.store.data_files import LIST, REQUEST, FileSource, file_facts
from autoscrape.store.model import Capture, Role

_values: WeakKeyDictionary[Reply, Json] = WeakKeyDictionary()


def value_of(reply: Reply) -> Json:
    """None if it is not JSON."""
    if reply not in _values:
        try:
            _values[reply] = parse(decode(reply.data))
        except ValueError:
            _values[reply] = None
    return _values[reply]


def error_of(reply: Reply) -> str | None:
    return error_in(decode(reply.data[: 2 * LONGEST_ERROR]))


@dataclass(frozen=True)
class ReplyView(ListView):
    """Its `page` is the one whose script asked for it, and its `listing` has no elements."""

    reply: Reply
    found: JsonList
    items: list[Record]
    source: FileSource = FileSource.JSON
    total: int | None = None  # where that is known from elsewhere
    others: tuple["ReplyView", ...] = ()  # the page's further replies with records of the same kind

    @classmethod
    def of(cls, page: Page, reply: Reply, like: str | None = None) -> "ReplyView | None":
        found = main_list(value_of(reply), like) if reply.status < 300 else None
        if found is None:
            return None
        items = records_of(found)
        rows = [Row([], [item.text], key=item.key) for item in items]
        return cls(page, Listing(page.tree, rows, found.shape, [], []), reply, found, items)

    def of_same_list(self, reply: Reply) -> "ReplyView | None":
        later = ReplyView.of(self.page, reply, self.found.shape)
        return later and replace(later, source=self.source, total=self.total)

    @lazy
    def said(self) -> Said:
        return said_of(self.found, value_of(self.reply), self.reply.headers)

    @property
    def own_total(self) -> int | None:
        return None if self.said.may_count_reply else self.said.total

    @lazy
    def says(self) -> Statements:
        said = self.said
        return Statements(
            self.own_total if self.total is None else self.total,
            pages=said.pages,
            approximate=said.approximate,
            capped="truncated" if said.truncated and not (said.link or said.cursor) else None,
        )

    @lazy
    def service(self) -> Service | None:
        return service_of(self.reply.request, value_of(self.reply))

    @lazy
    def paging(self) -> Paging:
        return Paging(self.reply.request, self.said, len(self.items), self.service)

    @property
    def is_full(self) -> bool:
        """Whether it holds as many records as were asked for."""
        return len(self.items) == self.paging.size

    @lazy
    def fields(self) -> list[str]:
        return list(dict.fromkeys(name for item in self.items for name in item.values))

    def capture(self, role: Role, position: int, shown: Mapping[str, str] | None) -> Capture:
        """The reply as it came, with its request. `shown` has the page's column for each field."""
        request = without_secrets(self.reply.request)
        sent: dict[str, Any] = {"method": request.method}
        if request.body:
            sent["body"] = request.body.decode(errors="replace")
        with tempfile.NamedTemporaryFile(prefix="autoscrape-", delete=False) as file:
            file.write(self.reply.data)
        document = Document(request.url, "reply.json", Path(file.name), self.reply.via)
        facts = file_facts(self.source, self.fields, shown)
        facts |= {REQUEST: sent, LIST: self.found.shape}
        return Capture(document, role, position, facts=facts)
