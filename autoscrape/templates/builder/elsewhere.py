"""Other ways to a page's value, for the pages on which its own rule finds nothing.

Equal values may be chance, as when a person lives where she was born. So another place counts
only if it is named like the column, or if the value is an identifier.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace

from autoscrape.errors import NotOnPage
from autoscrape.page.furniture import words_of
from autoscrape.page.lists.labels import bare
from autoscrape.page.page import Element, Page
from autoscrape.templates.builder import marks
from autoscrape.templates.builder.agreement import agree, is_amount, is_identifier
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.locate import locate
from autoscrape.templates.builder.parts import Cut
from autoscrape.templates.builder.records import whole_pages
from autoscrape.templates.builder.spots import PASSAGE, Pick, occurrences
from autoscrape.templates.builder.template import captured
from autoscrape.templates.builder.view import lineage, start_of
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.rule import Clause, Rule, is_name
from autoscrape.text.words import key

_MOST = 3  # fallbacks for one column
_TRIED = 16
# What holds one amount here may hold an old and a new one elsewhere.
_ONE_AMOUNT = marks.has_pattern(r"^\D*\d[\d., \xc2\xa0]*\D*$", 0).test
_LINKED_DATA = "application/ld+json"
_SCRIPT_KEY = re.compile(r"""(?<![\w"'])(["']?)(\w{2,30})\1\s*:\s*(["'\d{])""")
# An entry's value, by its first character. A text with escapes is better left than garbled.
_ENTRIES = {'"': r'"([^"\\]*)"', "'": r"'([^'\\]*)'", "{": r'\{[^{}]*"name"\s*:\s*"([^"\\]*)"'}
_FIGURES = r"([\d.]+)"
_POSITION = re.compile(r":nth-|:child-count")
_SUPERSEDED = re.compile(r"\b(?:old|original|former|prev\w*|was|before|high|max\w*)\b")

Captured = Mapping[Page, Mapping[str, list[str]]]  # what the template gives without fallbacks
Way = tuple[float, Rule]  # with its cost


@dataclass(frozen=True)
class _Fact:
    """A column's value on the example page, and what the page calls it."""

    column: str
    value: str
    page: Page
    label: str
    declared: str
    holders: list[Element]  # its element and those around it, unless a label says what it is

    def is_named_by(self, name: str) -> bool:
        titles = filter(None, (self.column, self.label, self.declared))
        named = any(marks.resembles(title, name) for title in titles)
        return named and not _SUPERSEDED.search(words_of(name))


def with_fallbacks(draft: Draft) -> Rule:
    """The rule for a whole page, with further ones for the columns that have an example."""
    root, pages = deepcopy(draft.rules[0]), draft.records.pages
    own = {page: captured([root], page) for page in pages if draft.examples}
    # What a page declares about itself is often in its head.
    wider = replace(root, tag="html")
    if root.captures or any(captured([wider], page) != own[page] for page in own):
        return root
    rules = {_capture(rule).column: rule for rule in root.searches}
    for fact in _facts(draft, own):
        first = rules.get(fact.column)
        found = _fallbacks(fact, first, own)
        sure = (rule for rule in found if _can_lead(rule, fact, own))
        if first and _is_guess(first, fact) and (better := next(sure, None)):
            root.searches[root.searches.index(first)] = _named(better, fact.column)
            found = [rule for rule in (*found, first) if rule is not better]
        root.searches.extend(_named(rule, ELSE + fact.column) for rule in found)
    in_head = any(captured([wider], page) != captured([root], page) for page in own)
    return wider if in_head else root


def _facts(draft: Draft, own: Captured) -> Iterator[_Fact]:
    for column, (home, pick) in draft.examples.items():
        page = draft.records.page_of(pick.element)
        values = own[page].get(column)
        if values and len(values[0]) <= PASSAGE and ELSE + column not in draft.examples:
            label = draft.labels.of(pick.element, draft.scopes[home], pick.label)
            words = bare(label.text) if label and label.firm else ""
            holders = [] if words else lineage(pick.element)[:4]
            yield _Fact(column, values[0], page, words, pick.element.get("itemprop", ""), holders)


def _fallbacks(fact: _Fact, first: Rule | None, own: Captured) -> list[Rule]:
    """The surest of each kind, since two of a kind tend to fail on the same pages."""
    costed = [*_ways(fact), *_by_other_ancestors(fact, first)]
    ways = {_demands(rule): rule for _, rule in sorted(costed, key=lambda way: way[0])}
    ways.pop(_demands(first) if first else "", None)
    found: dict[object, Rule] = {}
    for rule in list(ways.values())[:_TRIED]:
        kind = rule.tag == "script", rule.tag == "*", _capture(rule).source.startswith("@")
        if len(found) < _MOST and kind not in found and _bears_out(rule, fact, own):
            found[kind] = rule
    return list(found.values())


def _ways(fact: _Fact) -> Iterator[Way]:
    for element in fact.page.tree.iter("*"):
        if element.tag == "script":
            yield from _in_script(element, fact)
        elif element.attrib:
            yield from _by_own_name(element, fact)

    def rank(pick: Pick) -> tuple[bool, float]:
        around = (value for step in lineage(pick.element)[:3] for value in step.values())
        return not fact.is_named_by(" ".join([pick.label, *around])), pick.cost

    places = [pick for pick in occurrences(fact.page, fact.value) if pick.label or not pick.part]
    for pick in sorted(places[:200], key=rank)[:6]:
        with suppress(NotOnPage):
            yield from _by_surroundings(pick, fact)


def _in_script(script: Element, fact: _Fact) -> Iterator[Way]:
    """The data that a page states for search engines, or for its own scripts."""
    linked = script.get("type") == _LINKED_DATA
    for quote, name, opening in dict.fromkeys(_SCRIPT_KEY.findall(script.text or "")):
        named = fact.is_named_by(name)
        if not (named or (linked and is_identifier(fact.value))):
            continue
        entry = quote + name + quote
        pattern = (entry if quote else rf"\b{name}") + r"\s*:\s*" + _ENTRIES.get(opening, _FIGURES)
        # Linked data starts with the page's own item. Other scripts may list any items.
        said = re.findall(pattern, script.text or "")[: 1 if linked else None]
        if said and all(agree(each, fact.value) for each in said):
            tests = [f'type=="{_LINKED_DATA}"'] * linked + [marks.contains(entry, 0).test]
            capture = Cut(pattern=pattern).capture(fact.column, [])
            cost = (1 if linked else 3) + (not named) + 0.01 * len(name)
            yield cost, Rule("script", tests, True, [capture])


def _by_own_name(element: Element, fact: _Fact) -> Iterator[Way]:
    for name, held in element.items():
        own = name.startswith("data-") and is_name(name) and fact.is_named_by(name)
        if own and agree(held, fact.value):
            yield 2, Rule("*", [name], True, [Clause(fact.column, name)])
    names = marks.names(element, value=fact.value)
    fitting = [mark for mark in names if fact.is_named_by(mark.test.partition("=")[2])]
    if element in fact.holders:
        fitting += [replace(mark, cost=mark.cost + 1) for mark in names if mark.cost < marks.NAME]
    for mark in fitting[:1]:
        if agree(element.get("content", ""), fact.value):
            yield mark.cost - 0.3, Rule("*", [mark.test], True, [Clause(fact.column, "content")])
        elif agree(start_of(element), fact.value):
            tests = [mark.test] + [_ONE_AMOUNT] * is_amount(fact.value)
            yield mark.cost + 0.3, Rule("*", tests, True, [Cut().capture(fact.column, [element])])


def _by_surroundings(pick: Pick, fact: _Fact) -> Iterator[Way]:
    draft = Draft(whole_pages([fact.page], in_body=False), [0])
    draft.add(fact.column, 0, pick)
    label = draft.labels.of(pick.element, (fact.page.tree,), pick.label)
    for rule in draft.rules[0].searches:
        demands = _demands(rule)
        if label and fact.label:
            fits = key(bare(label.text)) in (key(fact.label), key(fact.column))
        else:
            fits = fact.is_named_by(demands) or (is_identifier(fact.value) and "=" in demands)
        if fits and not _POSITION.search(demands):
            yield 1.5 + pick.cost / 4 + (not fact.is_named_by(demands)), rule


def _by_other_ancestors(fact: _Fact, first: Rule | None) -> Iterator[Way]:
    """The same element, for when the wrapper that tells it from its namesakes is renamed."""
    *outer, target = first.walk() if first else [Rule("")]
    avoided = [test for rule in outer for test in rule.tests]
    if fact.holders and avoided and target.captures and "=" in _demands(target):
        page = Rule("html")
        located = locate({0: fact.page.tree}, {0: fact.holders[0]}, 0, fact.column, None, avoided)
        inner = located.attach(page)
        inner.captures = list(target.captures)
        if inner.tests == target.tests and not _POSITION.search(_demands(page)):
            yield 2.4, page.searches[0]


def _bears_out(rule: Rule, fact: _Fact, own: Captured) -> bool:
    """Whether it never contradicts the column's own rule, nor makes a record of another page."""
    for page, record in own.items():
        others, values = _reads(rule, page), record.get(fact.column)
        if (page is fact.page and not others) or (others and not record):
            return False
        others = others[:1] if _LINKED_DATA in _demands(rule) else others
        if values and not all(agree(other, values[0]) for other in others):
            return False
    return True


def _is_guess(rule: Rule, fact: _Fact) -> bool:
    """Whether it goes by position, or cuts the value out of a text with no label to go by."""
    demands, capture = _demands(rule), _capture(rule)
    cuts = ":filter" in capture.pipes and not fact.label
    return rule.optional and (cuts or _POSITION.search(demands) is not None)


def _can_lead(rule: Rule, fact: _Fact, own: Captured) -> bool:
    """Whether it reads what the page declares, and gives the very same values."""
    declared = _LINKED_DATA in _demands(rule) or _capture(rule).source == "content"
    return declared and all(_reads(rule, page) == own[page].get(fact.column, []) for page in own)


def _reads(rule: Rule, page: Page) -> list[str]:
    return next(iter(captured([Rule("html", searches=[rule])], page).values()), [])


def _demands(rule: Rule) -> str:
    """All that it asks of a page. Two rules that ask the same fail on the same pages."""
    tests = ([test for test in each.tests if test != _ONE_AMOUNT] for each in rule.walk())
    return " > ".join(map(" ".join, tests))


def _capture(rule: Rule) -> Clause:
    return next((capture for each in rule.walk() for capture in each.captures), Clause(""))


def _named(rule: Rule, column: str) -> Rule:
    for each in rule.walk():
        each.captures = [replace(capture, column=column) for capture in each.captures]
    return rule
