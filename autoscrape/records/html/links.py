"""The columns for the addresses of the links in one value."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from autoscrape.page.page import Element, Page
from autoscrape.records.html.filling import Filling, column_name
from autoscrape.records.model import unused_name

_MOST_COLUMNS = 4  # more links than this are a list, in one column


@dataclass(frozen=True)
class LinkColumns:
    captions: tuple[str, ...] = ()  # such as "Agenda" and "Minutes", which each get a column
    several: bool = False
    repeats: bool = False  # they lead where an earlier link of the record does

    @classmethod
    def learn(cls, seen: Sequence[tuple[Page, list[Element], set[str]]]) -> "LinkColumns":
        """From the value's links in some records, each with the addresses that came before it."""
        filled = [(page, links, before) for page, links, before in seen if links]
        most = max((len(_distinct(links)) for _, links, _ in filled), default=0)
        repeats = bool(filled) and all(
            link.get("href") in before for _, links, before in filled for link in links
        )
        if most < 2:
            return cls(repeats=repeats)
        counts = Counter(_caption(page, a) for page, links, _ in filled for a in _distinct(links))
        usual = [caption for caption, count in counts.items() if caption and count > 1]
        covered = sum(map(counts.__getitem__, usual)) > 0.8 * counts.total()
        if covered and len(usual) <= 2 * _MOST_COLUMNS:
            return cls(tuple(usual), repeats=repeats)
        if most <= _MOST_COLUMNS:
            return cls(repeats=repeats)
        frequent = (caption for caption in usual if counts[caption] > len(filled) / 3)
        return cls(tuple(islice(frequent, _MOST_COLUMNS)), several=True, repeats=repeats)

    def fill(self, page: Page, links: list[Element], name: str, filling: Filling) -> None:
        if self.repeats:
            links = [link for link in links if link.get("href") not in filling.addresses]
        if len(links) == 1 and not self.captions:
            title = unused_name(f"{name} URL", filling.values)
            filling.put_links(title, links, several=self.several)
            return
        columns: dict[str, list[Element]] = {}
        for number, link in enumerate(_distinct(links) if len(links) > 1 else links):
            if self.captions:
                caption = _caption(page, link)
                title = f"{caption if caption in self.captions else name} URL"
                title = f"{name} {title}" if title in filling.values else title
            elif self.several or not number:
                title = f"{name} URL"
            else:
                title = f"{name} URL {min(number + 1, _MOST_COLUMNS)}"
            columns.setdefault(title, []).append(link)
        for title, found in columns.items():
            several = self.several and title == f"{name} URL"
            filling.put_links(unused_name(title, filling.values), found, several=several)


def _distinct(links: list[Element]) -> list[Element]:
    """One for each address. An icon and its text often lead to the same."""
    return list({link.get("href"): link for link in links}.values())


def _caption(page: Page, link: Element) -> str:
    """Its words, less a file's size."""
    return column_name(page.text_of(link).partition("(")[0] or link.get("title", ""))[:40]
