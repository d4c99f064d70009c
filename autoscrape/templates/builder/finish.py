"""Turns a draft into a template, by running it and comparing what it matches with the records."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from autoscrape.page.lists.kinds import classes
from autoscrape.page.markup import close_empty
from autoscrape.page.page import Element
from autoscrape.sampling import spread
from autoscrape.templates import preparing
from autoscrape.templates.builder import anchor
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.elsewhere import with_fallbacks
from autoscrape.templates.builder.records import written_headers
from autoscrape.templates.builder.template import Template, Trace, trace
from autoscrape.templates.builder.view import start_of
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.rule import write
from autoscrape.templates.syntax import outline
from autoscrape.text.messages import printable
from autoscrape.text.words import clean


def finish(draft: Draft) -> Template:
    records, rules = draft.records, draft.rules
    matches = _keep_to_records(draft) if records.listed else _keep_to_pages(draft)
    text = write(rules if records.listed else [with_fallbacks(draft)])
    titles = [printable(title).replace("|", "/") for title in written_headers(records)]
    sources = [page.html for page in records.pages]
    comments = {
        f"# headers: {' | '.join(titles)}": bool(titles),
        preparing.REQUEST: records.tabular,
        preparing.JOIN_REQUEST: any(preparing.join_words(html) != html for html in sources),
        preparing.CLOSE_REQUEST: any(close_empty(html) != html for html in sources),
    }
    head = "".join(f"{comment}\n" for comment, needed in comments.items() if needed)
    columns = outline(text).columns
    columns = list(dict.fromkeys(c.name for c in draft.columns if c.name in columns))
    return Template(head + text, columns, list(_faults(draft, matches)), rules)


def _run(draft: Draft) -> dict[Element, Trace]:
    pages, tabular = draft.records.pages, draft.records.tabular
    return {m.elements[0]: m for page in pages for m in trace(draft.rules, page, tabular)}


def _keep_to_records(draft: Draft) -> dict[Element, Trace]:
    records, rule = draft.records, draft.rules[0]
    first = next(iter(draft.scopes.values()))[0]
    heads = [first, *(scope[0] for scope in records.scopes if rule.tag in ("*", scope[0].tag))]
    cells = records.cells if records.tabular else list
    anchor.identify(rule, heads, cells)
    matches = _run(draft)
    strays = _strays(draft, matches)
    if len(draft.rules) > 1:
        # A follower that passed for a first element would cut its record short.
        followers = (e for scope in spread(records.scopes, 50) for e in scope[1:])
        strays += (e for e in followers if e.tag == rule.tag and e not in matches)
    if not strays:
        return matches
    anchor.exclude(rule, heads, strays, cells, spanning=len(records.scopes[0]) > 1)
    return _run(draft)


def _strays(draft: Draft, matches: dict[Element, Trace]) -> list[Element]:
    """The matches that are not records. One with the records' classes and two fields passes."""
    heads = {scope[0] for scope in draft.records.scopes}
    shared = frozenset.intersection(*map(classes, heads))

    def passes(match: Trace) -> bool:
        head = match.elements[0]
        named = bool(shared) and shared <= classes(head) and not draft.records.headers
        full = len(match.cells) > 1
        return named and full and not match.repeated and draft.records.page_of(head).visible(head)

    others = (match for head, match in matches.items() if head not in heads)
    return [m.elements[0] for m in others if start_of(m.elements[0]).strip() and not passes(m)]


def _keep_to_pages(draft: Draft) -> dict[Element, Trace]:
    """If pages of another kind match too, require a field that only the right kind has."""
    matches = _run(draft)
    right = {scope[0] for scope in draft.records.scopes}
    for search in draft.rules[0].searches if set(matches) - right else ():
        search.optional = False
        if set(narrowed := _run(draft)) == right:
            return narrowed
        search.optional = True
    return matches


def _faults(draft: Draft, matches: dict[Element, Trace]) -> Iterator[str]:
    heads = [scope[0] for scope in draft.records.scopes]
    expected = {number for column in draft.columns for number in column.found}
    lost = [heads[number] for number in sorted(expected) if heads[number] not in matches]
    if lost:
        yield f"It misses records such as {_excerpt(lost[0])}. Give one as a further example."
    if draft.records.listed and (strays := _strays(draft, matches)):
        yield f"It also matches {len(strays)} that may not be records: {_excerpt(strays[0])}."
    yield from islice(_column_faults(draft, matches), 5)


def _column_faults(draft: Draft, matches: dict[Element, Trace]) -> Iterator[str]:
    heads = [scope[0] for scope in draft.records.scopes]
    repeated = Counter(name for match in matches.values() for name in match.repeated)
    plain = (c for c in draft.columns if not (c.several or c.name.startswith(ELSE)))
    alternatives = [c for c in draft.columns if c.name.startswith(ELSE)]
    for column in plain:
        others = {n for c in alternatives if c.name == ELSE + column.name for n in c.found}
        wrong = [
            heads[number]
            for number in draft.scopes
            if number not in others
            and (match := matches.get(heads[number]))
            and (wanted := column.found.get(number)) is not (got := match.cells.get(column.name))
            and any(e is not None and e is not heads[number] and start_of(e) for e in (wanted, got))
        ]
        if repeated[column.name]:
            yield f'"{column.name}" has several values in {repeated[column.name]} of the records.'
        elif wrong:
            yield f'"{column.name}" may be wrong in records such as {_excerpt(wrong[0])}.'
        elif column.doubtful:
            yield (
                f'"{column.name}" is known only by its place, and some records have fewer parts. '
                "Its values may have shifted in those."
            )


def _excerpt(element: Element) -> str:
    return f'"{clean(start_of(element))[:70]}"'
