"""The documents that a crawl saved, each beside the rows that link to it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import chain

from autoscrape.lazy import lazy
from autoscrape.page import urls
from autoscrape.records.model import Batch, Values, as_list
from autoscrape.records.scratch import scratch_database
from autoscrape.store.model import SavedPage, Task
from autoscrape.store.run import Run

_SCHEMA = "CREATE TABLE documents (link TEXT, file TEXT, url TEXT, UNIQUE (link, file))"


class CrawledDocuments:
    def __init__(self, run: Run, link_columns: Container[str]) -> None:
        self._run, self._link_columns = run, link_columns
        self._db = scratch_database(_SCHEMA)
        self.count = 0
        for saved in run.pages("document"):
            if not saved.row and not saved.search:
                self.count += 1
                # A link may lead to its document by a redirect.
                links = run.task_by_id(saved.task).key, urls.canonical(saved.url)
                known = [(link, str(saved.path), saved.url) for link in links]
                self._db.executemany("INSERT OR IGNORE INTO documents VALUES (?, ?, ?)", known)

    def close(self) -> None:
        self._db.close()

    def add_to(self, batch: Batch, page: SavedPage) -> None:
        if len(batch.records) == 1 and not batch.records[0].number:  # the page is the record
            linked = self._linked_from(self._run.task_by_id(page.task))
            batch.records[0].documents += (each for each in linked if each not in self._standing)
        for record in chain(batch.records, *batch.further.values()):
            parts = chain([record.values], *record.children.values())
            found = self._behind(link for values in parts for link in self._links(values, page.url))
            record.documents = list(dict.fromkeys([*record.documents, *found]))
        for records in (batch.records, *batch.further.values()):
            if records is batch.records or any(record.documents for record in records):
                for record in records:
                    record.values["_documents"] = list(dict(record.documents))

    @lazy
    def _standing(self) -> set[tuple[str, str]]:
        """The site's own documents, such as its terms of use, to which most pages link."""
        times, pages = Counter[tuple[str, str]](), 0
        for task in self._run.tasks(kind="page"):
            pages += "links" in task.progress
            times.update(set(self._linked_from(task)))
        return {document for document, count in times.items() if count > max(1, pages / 2)}

    def _linked_from(self, task: Task) -> Iterator[tuple[str, str]]:
        return self._behind(map(urls.canonical, filter(None, task.progress.get("links", ()))))

    def _behind(self, links: Iterable[str]) -> Iterator[tuple[str, str]]:
        for link in links:
            yield from self._db.execute("SELECT file, url FROM documents WHERE link = ?", [link])

    def _links(self, values: Values, page_url: str) -> Iterator[str]:
        for name, value in values.items():
            for text in filter(None, as_list(value)):
                is_link = name in self._link_columns or str(text).startswith("http")
                if is_link and (url := urls.resolve(page_url, str(text))):
                    yield urls.canonical(url)
