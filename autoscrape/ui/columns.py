"""The columns of any Hext template, built or typed: where they match, renaming and removing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from autoscrape.errors import UsageError
from autoscrape.extract.api import try_template
from autoscrape.page.page import Element, Page
from autoscrape.records.model import as_list
from autoscrape.templates.builder import Pick
from autoscrape.templates.builder.build import check_name
from autoscrape.templates.builder.view import numbered, text_of
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.rule import NUMBER, RECORD, Clause
from autoscrape.templates.syntax import outline, with_group


@dataclass(frozen=True)
class Found:
    """One record, as picks that would give it again."""

    elements: list[Element]
    picks: dict[str, Pick]

    def holds(self, element: Element) -> bool:
        return any(step in self.elements for step in (element, *element.iterancestors()))


def find(text: str, seen: Page) -> list[Found]:
    """Each rule is made to capture its element's number too, since Hext does not say it."""
    markup, elements = numbered(seen)
    rules = outline(text)
    captures = [(rule, c) for rule in rules.rules for c in rule.captures]
    marks = [(rule.offset, RECORD) for rule in rules.roots]
    marks += [(rule.offset, f"{RECORD}-{n}") for n, (rule, _) in enumerate(captures)]
    for offset, name in sorted(marks, reverse=True):
        text = f"{text[:offset]} {NUMBER}:{name}?{text[offset:]}"

    found = []
    for values in (record.values for record in try_template(text, Page("", markup)).records):
        picks: dict[str, Pick] = {}
        for n, (_, clause) in enumerate(captures):
            name, number = clause.column, values.get(f"{RECORD}-{n}")
            if number and (value := as_list(values.get(name, ""))[0].strip()):
                attribute = None if clause.source.startswith("@") else clause.source
                element = elements[int(as_list(number)[0])]
                whole = element.get(attribute, "") if attribute else text_of(element)
                part = value if clause.pipes and value in whole else None
                picks.setdefault(name, Pick(element, attribute, part))
        if any(name in values for name in rules.columns):
            found.append(Found([elements[int(n)] for n in as_list(values.get(RECORD, []))], picks))
    return found


def renamed(text: str, old: str, new: str) -> str:
    check_name(new)
    if new != old and new in outline(text).columns:
        raise UsageError(f'There is already a column named "{new}". Choose another name.')

    def rename(clause: Clause) -> str:
        return str(replace(clause, column=new if clause.column == old else ELSE + new))

    text = _rewritten(text, old, rename)
    return with_group(text, new) if old and old == outline(text).group else text


def without(text: str, column: str) -> str:
    """The rule stays, so the same records match."""
    left = _rewritten(text, column, lambda _: "")
    left = with_group(left, "") if column == outline(left).group else left
    return left if outline(left).captures else ""


def _rewritten(text: str, column: str, change: Callable[[Clause], str]) -> str:
    """With each capture of the column changed, and those of its fallbacks."""
    clauses = (c for c in outline(text).captures if c.column in (column, ELSE + column))
    for clause in sorted(clauses, key=lambda clause: clause.span, reverse=True):
        start, end = clause.span
        written = change(clause)
        text = (text[:start] if written else text[:start].rstrip()) + written + text[end:]
    return text
