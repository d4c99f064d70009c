"""What the user asked of an extraction."""

from dataclasses import dataclass

from autoscrape.extract.workers import SECONDS
from autoscrape.templates.syntax import Outline


@dataclass(frozen=True)
class Options:
    """The options of `autoscrape extract`."""

    only: str | None = None  # "results" or "details"
    join: bool = False
    details: Outline | None = None  # the template for detail pages, which implies `join`
    keep_repeats: bool = False
    subset: bool = False
    raw_links: bool = False
    base_url: str = ""
    min_relevance: float | None = None
    workers: int | None = None
    timeout: float = SECONDS

    @property
    def joins(self) -> bool:
        return self.join or self.details is not None
