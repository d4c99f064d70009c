"""What the index says of results and records that are divided among tabs."""

from autoscrape.store.model import Task
from autoscrape.store.run import Run

TAB = "tab"  # among a detail page's facts: the further tab of its record that it shows


def tabs_note(search_key: str) -> str:
    """The note that names a search's tabs: first the one that it opened on."""
    return f"tabs of {search_key}"


def tab_of(run: Run, search: Task) -> str | None:
    """The tab under which a search's rows stood."""
    first = search.data.get("first letter", search.key)
    name: str | None = search.data.get("tab") or run.note(tabs_note(first), [None])[0]
    return name
