"""Hext on one page, and which elements each record came from. Hext can crash: see workers.py."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from autoscrape.extract.narrow import candidates, cut_down
from autoscrape.extract.syntax import Outline, load_hext
from autoscrape.page.page import Element, Page, select

Values = dict[str, Any]  # a string for each name, or a list where it was captured twice

# Hext does not say where it matched, so elements get a number, which the template also captures.
_MARK = "as-at"


@dataclass(frozen=True)
class Matches:
    records: list[Values]
    _marks: list[list[str]]
    _marked: LexborHTMLParser

    @cached_property
    def page(self) -> Page:
        """The page as Hext saw it."""
        return Page("", self._marked.html or "")

    @cached_property
    def elements(self) -> list[list[Element]]:
        """For each record, what its top-level rules matched; nothing if that cannot be known."""
        marked = {e.get(_MARK): e for e in select(self.page.tree, f"//*[@{_MARK}]")}
        return [[marked[mark] for mark in marks if mark in marked] for marks in self._marks]


def find_matches(template: Outline, html: str) -> Matches:
    """The records that plain Hext gives, in document order if possible."""
    tree = LexborHTMLParser(html)
    if any("attribute-count" in rule.traits for rule in template.rules):
        return _unplaced(run_hext(template.text, html), tree)
    for number, node in enumerate(candidates(tree, template.roots)):
        node.attrs[_MARK] = str(number)
    small = tree.clone()
    cut_down(small, template.roots)
    markup = small.html or ""
    traced = [(as_list(v.pop(_MARK, [])), v) for v in run_hext(_tracing(template), markup)]
    traced = [(sorted(marks, key=int), values) for marks, values in traced if values]
    # Misnested tags can give a tree that no markup gives again.
    if _reads_source(template) or LexborHTMLParser(markup).html != markup:
        plain = run_hext(template.text, html)
        if len(plain) != len(traced):
            return _unplaced(plain, tree)
        traced = [(marks, values) for (marks, _), values in zip(traced, plain, strict=True)]
    traced.sort(key=lambda pair: int(pair[0][0]) if pair[0] else 0)
    return Matches([values for _, values in traced], [marks for marks, _ in traced], tree)


def run_hext(template: str, html: str) -> list[Values]:
    return list(_compiled(template).extract(load_hext().Html(html)))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _unplaced(records: list[Values], tree: LexborHTMLParser) -> Matches:
    return Matches(records, [[] for _ in records], tree)


def _reads_source(template: Outline) -> bool:
    """Whether its records depend on how the markup was spelled, or would show our marks."""
    return any(clause.source == "@inner-html" for clause in template.clauses) or any(
        "type-matches" in rule.traits for rule in template.rules
    )


@lru_cache(maxsize=32)
def _compiled(template: str) -> Any:
    return load_hext().Rule(template)


def _tracing(template: Outline) -> str:
    text = template.text
    for rule in reversed(template.roots):
        text = f'{text[: rule.offset]} {_MARK}:"{_MARK}"?{text[rule.offset :]}'
    return text
