"""The template for some choices: their base, and then each click in turn."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from autoscrape.errors import NotOnPage, UsageError
from autoscrape.extract.api import try_template
from autoscrape.page.page import Element, Page
from autoscrape.records.model import Record
from autoscrape.templates.builder import Pick, pick_template
from autoscrape.templates.builder.view import lineage, numbered
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.syntax import outline
from autoscrape.text.messages import quoted
from autoscrape.ui.pick import columns
from autoscrape.ui.pick.choices import Choices, Spot
from autoscrape.ui.pick.columns import Found

_QUOTED = re.compile(r'"([^"]*)"')
Click = tuple[str, Spot]  # with its column


@dataclass(frozen=True)
class Built:
    text: str
    notes: list[str] = field(default_factory=list)
    taken: tuple[Click, ...] = ()
    refused: dict[Click, str] = field(default_factory=dict)  # with the reason


class Builder:
    def __init__(self, page: Callable[[str], Page], sample: Callable[[], list[Page]]) -> None:
        """`page` loads a file, and `sample` the pages that the template should also fit."""
        self._page, self._sample = page, sample
        # A further click then costs one step, and not one for each click before it.
        self._after = lru_cache(maxsize=256)(self._after_clicks)

    def build(self, choices: Choices) -> Built:
        base, own = choices.base, {c.first_name for c in choices.columns if c.in_base}
        for name in outline(base).columns:
            base = base if name in own else columns.without(base, name)
        clicks = tuple((c.first_name, spot) for c in choices.columns for spot in c.spots)
        built = self._after(base, clicks)
        notes = [f'A click for "{n}" is not used. {why}' for (n, _), why in built.refused.items()]
        if base and built.taken:
            untouched = [column.first_name for column in choices.columns if not column.spots]
            page = self._page(built.taken[-1][1].file)
            if altered := _altered(base, built.text, untouched, page):
                notes.append(f"Picking also changed {quoted(altered)}. Check the table, or undo.")
        names = {column.first_name: column.name for column in choices.columns}
        return _renamed(replace(built, notes=notes + built.notes), names)

    def element(self, spot: Spot) -> Element:
        elements = numbered(self._page(spot.file))[1]
        if not 0 <= spot.element < len(elements):
            raise UsageError("That is not on the page. Reload it, and click again.")
        return elements[spot.element]

    def _after_clicks(self, base: str, clicks: tuple[Click, ...]) -> Built:
        if not clicks:
            return Built(base)
        before = self._after(base, clicks[:-1])
        try:
            taken = (*before.taken, clicks[-1])
            pages = list(dict.fromkeys([*(self._page(s.file) for _, s in taken), *self._sample()]))
            examples = self._examples(before.text, taken, pages)
            template = pick_template(pages, examples, whole_lists=True)
        except NotOnPage as error:
            return replace(before, refused=before.refused | {clicks[-1]: str(error)})
        if (group := outline(base).group) and group not in template.columns:
            template = template.grouped(group)
        return Built(template.text, template.notes, taken, before.refused)

    def _examples(
        self, text: str, clicks: Sequence[Click], pages: Sequence[Page]
    ) -> list[dict[str, Pick]]:
        """The records that were clicked in, and enough others to show every rule so far."""
        if not text.strip():
            return [{name: self._pick(spot)} for name, spot in clicks]
        found = lru_cache(lambda page: columns.find(text, page))
        homes: list[Found] = []
        for name, spot in clicks:
            page, element = self._page(spot.file), self.element(spot)
            home = next((record for record in found(page) if record.holds(element)), None)
            if home is None and name not in outline(text).columns:
                # The record has more to it than the template has met so far.
                home = _nearest(found(page), element, page)
            homes.append(home or Found([], {}))
        chosen = list(dict.fromkeys(homes[:-1]))
        lacking = {clause.column for clause in outline(text).captures}
        if len(found(pages[0])) < 2:  # the builder finds a page's own fallbacks again
            lacking = {name for name in lacking if not name.startswith(ELSE)}
        lacking.difference_update(*(record.rules for record in chosen))
        for page in pages:
            for record in sorted(found(page), key=lambda r: r is homes[-1]) if lacking else ():
                if lacking & record.rules:
                    chosen.append(record)
                    lacking -= record.rules
        examples = {record: dict(record.picks) for record in (*chosen, homes[-1])}
        for (name, spot), home in zip(clicks, homes, strict=True):
            examples[home][name] = self._pick(spot)
        return sorted(filter(None, examples.values()), key=len, reverse=True)

    def _pick(self, spot: Spot) -> Pick:
        element = self.element(spot)
        if not spot.link:
            return Pick(element)
        if (link := columns.link_of(element)) is None:
            raise NotOnPage("That is not a link. Click one, or leave this column as it is.")
        return Pick(link, "href")


def _renamed(built: Built, names: dict[str, str]) -> Built:
    text, changed = built.text, {old: new for old, new in names.items() if old != new}
    # In two steps, because two columns may have swapped names.
    for number, old in enumerate(changed):
        text = columns.renamed(text, old, f"as-renamed-{number}")
    for number, new in enumerate(changed.values()):
        text = columns.renamed(text, f"as-renamed-{number}", new)
    notes = [_QUOTED.sub(lambda name: f'"{names.get(name[1], name[1])}"', n) for n in built.notes]
    refused = {(names[name], spot): why for (name, spot), why in built.refused.items()}
    return replace(built, text=text, notes=notes, refused=refused)


def _nearest(records: Sequence[Found], element: Element, page: Page) -> Found | None:
    """The one that shares the smallest box with the element; of those, the last before it."""
    line = set(lineage(element))
    numbers = {each: number for number, each in enumerate(numbered(page)[1])}

    def closeness(record: Found) -> tuple[int, bool, int]:
        gap = numbers[element] - numbers[record.elements[0]]
        return len(line.intersection(lineage(record.elements[0]))), gap > 0, -abs(gap)

    return max((record for record in records if record.elements), key=closeness, default=None)


def _altered(text: str, rebuilt: str, names: Sequence[str], page: Page) -> list[str]:
    """The columns that have lost values, as a typed rule may when it is built anew."""
    before, after = try_template(text, page).records, try_template(rebuilt, page).records

    def values(name: str, rows: list[Record]) -> set[str]:
        return {str(row.values[name]) for row in rows if row.values.get(name)}

    return [name for name in names if values(name, before) - values(name, after)]
