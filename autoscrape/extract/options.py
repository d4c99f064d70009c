"""What the user asked of an extraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autoscrape.extract.workers import SECONDS


@dataclass(frozen=True)
class Options:
    """The options of `autoscrape extract`."""

    only: str | None = None  # "results" or "details"
    join: bool = False
    list: str = ""  # the name of the list to take as the main one
    all_fields: bool = False
    types: bool = False
    column_types: Mapping[str, str] = field(default_factory=dict)  # the user's choice, by column
    document_urls: bool = False  # a column with the file and address of each of a row's documents
    places: bool = False  # a column with each row's number and text in its page's list
    columns: Mapping[str, str] = field(default_factory=dict)  # these come first, under new names
    leave_out: Sequence[str] = ()
    keep_repeats: bool = False
    subset: bool = False
    raw_links: bool = False
    base_url: str = ""
    min_relevance: float | None = None
    workers: int | None = None
    timeout: float = SECONDS
