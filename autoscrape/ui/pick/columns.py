"""The columns of any Hext template, built or typed: where they match, renaming and removing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from autoscrape.extract.api import try_template
from autoscrape.page.page import Element, Page
from autoscrape.records.model import as_list
from autoscrape.templates.builder import Pick
from autoscrape.templates.builder.view import numbered, text_of
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.rule import NUMBER, RECORD, Clause
from autoscrape.templates.syntax import outline, with_group


@dataclass(frozen=True, eq=False)
class Found:
    """One record, as picks that would give it again."""

    elements: list[Element]
    picks: dict[str, Pick]
    rules: set[str] = field(default_factory=set)  # the columns and fallbacks that gave them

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
        used = set()
        for n, (_, clause) in sorted(enumerate(captures), key=lambda c: _is_spare(c[1][1])):
            name = clause.column.removeprefix(ELSE) if _is_spare(clause) else clause.column
            number = values.get(f"{RECORD}-{n}")
            if number and name not in picks and (value := as_list(values.get(name, ""))[0].strip()):
                attribute = None if clause.source.startswith("@") else clause.source
                element = elements[int(as_list(number)[0])]
                if whole := element.get(attribute, "") if attribute else text_of(element):
                    part = value if clause.pipes and value in whole and value != whole else None
                    picks[name] = Pick(element, attribute, part)
                    used.add(clause.column)
        if any(name in values for name in rules.columns):
            own = [elements[int(n)] for n in as_list(values.get(RECORD, []))]
            found.append(Found(own, picks, used))
    return found


def _is_spare(clause: Clause) -> bool:
    return clause.column.startswith(ELSE)


def link_of(element: Element) -> Element | None:
    near = (*element.iter("a"), *element.iterancestors("a"))
    return next((anchor for anchor in near if anchor.get("href")), None)


def renamed(text: str, old: str, new: str) -> str:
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
