"""What can be read from a run: its records, posts, pages, documents, or what has changed."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autoscrape.extract.api import AUTOMATIC, can_join, records
from autoscrape.extract.comparing.diff import Diff
from autoscrape.extract.documents import document_rows
from autoscrape.extract.side_tables import MAIN
from autoscrape.forum.export.api import Export, export_posts
from autoscrape.records.model import Values
from autoscrape.store.run import Run

Rows = Iterator[tuple[str, Values]]  # each with the name of its table
Templates = tuple[str, str]  # for lists and for details; an empty one is automatic
CHANGE, BEFORE = "What happened", "Values before"
_KINDS = {"added": "new", "removed": "gone"}


@dataclass
class Findings:
    """What a reading has to say beside its rows. It is whole once they have been read."""

    columns: list[str] = field(default_factory=list)  # those that are known to come first
    lines: list[str] = field(default_factory=list)
    of_details: list[str] = field(default_factory=list)  # the columns that detail pages gave
    lost: bool = False
    more: dict[str, Any] = field(default_factory=dict)


def read_records(
    source: str, templates: Templates, types: Mapping[str, Any], findings: Findings
) -> Rows:
    options = {"details": _details(source, templates), "places": True, **types}
    with closing(records(templates[0] or None, source, **options)) as extraction:
        findings.columns, report = extraction.columns, extraction.report
        yield from ((MAIN, row) for row in extraction)
        own = extraction.row_columns
        findings.of_details = [name for name in extraction.columns if own and name not in own]
        for name in report.tables:
            yield from ((name, row) for row in extraction.table(name))
    report.tables = {}
    findings.lines, findings.lost = list(report.lines()), report.lost
    of_details = [each for each in report.details if each.missed or each.misread]
    # A row or cell is quoted after its file; a short search has none.
    faults = [e for r in (report, *of_details) for e in (*r.missed.examples, *r.misread.examples)]
    files = (fault.partition(".html: ")[0] + ".html" for fault in faults if ".html: " in fault)
    with Run.open(source) as run:
        counted = run.counts().rows
    findings.more = {
        "partial": bool(report.partial),
        "missed": report.missed.count,
        "misread": report.misread.count + sum(each.misread.count for each in of_details),
        "file": next(files, None),
        "in_details": bool(of_details) and not (report.missed or report.misread),
        "counted": counted,
        "matches": report.matches,
        "merged": report.merged,
        "as_text": report.as_text,
    }


def read_posts(source: str, real_names: bool, findings: Findings) -> Rows:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "posts.jsonl")
        notes = export_posts([source], Export(file, real_names=real_names))
        with file.open(encoding="utf-8", newline="\n") as lines:
            yield from ((MAIN, json.loads(line)) for line in lines)
    findings.lines = [line.replace(f", written to {file}", "") for line in notes.lines]
    findings.lost = bool(notes.exit_code)
    with Run.open(source) as run:
        counted = sum(rows for _, _, rows in run.rows_by_outcome("thread"))
        findings.more = {"partial": bool(run.counts().missing), "counted": counted}


def read_pages(source: str, findings: Findings) -> Rows:
    """Those of a topic crawl, the most relevant first."""
    with Run.open(source) as run:
        findings.lost = findings.more["partial"] = bool(run.counts().missing)
        for page in sorted(run.pages("crawl"), key=lambda page: -(page.relevance or 0)):
            relevance = page.relevance and round(page.relevance, 2)
            row = {"title": page.facts.get("title", ""), "relevance": relevance, "url": page.url}
            yield MAIN, row | {"_file": str(page.path), "_fetched_at": page.fetched_at}


def read_documents(source: str, findings: Findings) -> Rows:
    for row in document_rows(source):
        yield MAIN, {"document": row.pop("_document")} | row


def read_changes(
    earlier: str,
    source: str,
    templates: Templates,
    key: str,
    ignore: Sequence[str],
    findings: Findings,
) -> Rows:
    diff = Diff(
        earlier,
        source,
        template=templates[0] or None,
        details=_details(source, templates) if can_join([earlier]) else None,
        key=[key or AUTOMATIC],
        ignore=ignore,
    )
    for change in diff:
        was = "; ".join(f"{name}: {value or 'blank'}" for name, value in change.was.items())
        yield MAIN, {CHANGE: _KINDS.get(change.kind, change.kind), BEFORE: was} | change.record
    findings.lines, findings.lost = list(diff.summary()), bool(diff.exit_code)
    findings.more = {"key": next(iter(diff.key), None), "changes": dict(diff.counts)}


def _details(source: str, templates: Templates) -> str | None:
    return templates[1] or (AUTOMATIC if can_join([source]) else None)
