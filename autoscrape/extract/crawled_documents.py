"""The documents that a crawl saved, each beside the rows that link to it."""

from collections.abc import Container, Iterator

from autoscrape.page import urls
from autoscrape.records.model import Batch, Values, as_list
from autoscrape.records.scratch import scratch_database
from autoscrape.store.run import Run

_SCHEMA = "CREATE TABLE documents (link TEXT, file TEXT, url TEXT, UNIQUE (link, file))"


class CrawledDocuments:
    def __init__(self, run: Run, link_columns: Container[str]) -> None:
        self._link_columns = link_columns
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

    def add_to(self, batch: Batch, page_url: str) -> None:
        for record in (*batch.records, *(r for rows in batch.further.values() for r in rows)):
            parts = [record.values, *(row for rows in record.children.values() for row in rows)]
            links = (link for values in parts for link in self._links(values, page_url))
            sql = "SELECT file, url FROM documents WHERE link = ?"
            found = (each for link in links for each in self._db.execute(sql, [link]))
            record.documents = list(dict.fromkeys([*record.documents, *found]))
        for records in (batch.records, *batch.further.values()):
            if records is batch.records or any(record.documents for record in records):
                for record in records:
                    record.values["_documents"] = list(dict(record.documents))

    def _links(self, values: Values, page_url: str) -> Iterator[str]:
        for name, value in values.items():
            for text in filter(None, as_list(value)):
                is_link = name in self._link_columns or str(text).startswith("http")
                if is_link and (url := urls.resolve(page_url, str(text))):
                    yield urls.canonical(url)
