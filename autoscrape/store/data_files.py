"""What the index says of a saved file that holds a list's records and is not a page."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any


class FileSource(StrEnum):
    EXPORT = "export"
    JSON = "json"  # a reply to the page's own request
    ADDRESS = "address"  # the start address, or a search's answer, was itself the file

    @property
    def in_words(self) -> str:
        return {
            FileSource.EXPORT: "the site's export",
            FileSource.JSON: "the JSON behind the page",
            FileSource.ADDRESS: "the file that the site sent",
        }[self]


SOURCE = "source"
SHOWN = "shown"  # the page's column for each field that it showed; without it, all are exported
ALIKE = "alike"  # those of these columns in which an export's values were found to be the page's
ROWS = "rows"  # how many records an export has, before any footnotes
UNSHOWN = "unshown"  # the names of the other fields
REQUEST = "request"  # for JSON: the method and any body, less tokens. Its address is the file's.
LIST = "list"  # for JSON: the shape of the list in it


def file_facts(
    source: FileSource, fields: Iterable[str] = (), shown: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The `facts` of a capture in the role "data" or "evidence"."""
    if shown is None:
        return {SOURCE: source}
    return {SOURCE: source, SHOWN: dict(shown), UNSHOWN: [f for f in fields if f not in shown]}
