"""A run's tables as the user has arranged them: on show, and as files."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from autoscrape.errors import UsageError
from autoscrape.export.files import write, write_tables
from autoscrape.export.formats import iso_text
from autoscrape.extract.arranging import Arrangement
from autoscrape.extract.documents import documents
from autoscrape.extract.side_tables import MAIN
from autoscrape.records.model import PLACE, Values, cell_text
from autoscrape.store.run import Run
from autoscrape.templates.syntax import has_hext
from autoscrape.ui import folder
from autoscrape.ui.runs import is_forum
from autoscrape.ui.take import readings
from autoscrape.ui.take.readings import Findings, Rows
from autoscrape.ui.take.table import PAGE, ShownRows
from autoscrape.ui.wording import reworded

_SOURCE = ("_file", "_url", "_detail_file", "_detail_url", "_search", PLACE)


class Readings:
    """Each is kept until its run has more pages, or is to be read in another way."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], tuple[object, object, ShownRows]] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        for *_, rows in self._kept.values():
            rows.discard()

    def of(self, run: Run, name: str, read: partial[Rows], *, growing: bool) -> ShownRows:
        """While a run is `growing`, every look would otherwise start the rows afresh."""
        with self._lock:
            how, counts, rows = self._kept.get((str(run), name), (None, None, None))
            if rows is None or how != read.args or (counts != run.counts() and not growing):
                if rows:
                    rows.discard()
                rows = ShownRows(read)
                self._kept[str(run), name] = (read.args, run.counts(), rows)
            return rows


class Table:
    """One view of a run. Only "records" can have tables beside the main one."""

    def __init__(self, run: Run, view: str | None, kept: Callable[..., ShownRows]) -> None:
        self._run, self._kept = run, partial(kept, run)
        self.settings = settings = folder.read_settings(run)
        self._picked = (folder.read_template(run, False), folder.read_template(run, True))
        self._templates = self._picked if has_hext() else ("", "")
        self.earlier = settings.earlier or str(run.previous() or "")
        offered = {
            "pages": "topic" in run.plan,
            "records": True,
            "documents": any(role == "document" for role, _ in run.counts().pages),
            "changes": bool(self.earlier) and not is_forum(run),
        }
        self.views = [name for name, there in offered.items() if there]
        self.view = view if view in self.views else self.views[0]
        first = {name: name for name in (readings.CHANGE, readings.BEFORE)}
        first |= settings.columns if self.view in ("records", "changes") else ()
        self._arrangement = Arrangement(first, settings.leave_out if self.view != "pages" else ())
        self._rows = self._reading()

    def shown(self, table: str, start: int, containing: str) -> dict[str, Any]:
        done, findings = self._rows.is_whole(), self._rows.findings
        filled = self._rows.filled(table)
        names = self._arrangement.names(filled) if table == MAIN else {n: n for n in filled}
        names = {name: new for name, new in names.items() if new[:1] != "_"}
        rows, matching = self._rows.page(table, start, containing)
        report = findings.more.copy()
        report |= {"lost": findings.lost, "lines": list(map(reworded, findings.lines))}
        report["as_text"] = list(map(reworded, report.get("as_text", ())))
        return {
            "view": self.view,
            "views": self.views,
            "tables": {name: n for name, n in self._rows.lengths.copy().items() if name != MAIN},
            "columns": list(names.values()),
            "blank": {new: self._rows.lengths[table] - filled[n] for n, new in names.items()},
            "rows": [_on_show(row, names) for row in rows],
            "count": self._rows.lengths[table],
            "matching": matching,
            "size": PAGE,
            "done": done,
            "report": report if done else None,
            "all_columns": list(self._records().filled()) if self.view != "pages" else [],
            "of_details": self._records().findings.of_details if self.view == "records" else [],
            "settings": self.settings.model_dump(),
            "automatic": not self._templates[0],
            "unread_template": any(self._picked) and not has_hext(),
            "forum": is_forum(self._run),
        }

    def save(self, table: str, target: Path) -> None:
        if target.suffix == ".zip":
            documents(str(self._run), target)
            return
        self._rows.is_whole(wait=True)
        if table != MAIN and table not in self._rows.lengths:
            raise UsageError(f'There is no table "{table}" any more. Reload the page.')
        typed = self.view == "records" and bool(self.settings.types or self.settings.column_types)
        columns = list(self._arrangement.names(self._rows.filled()).values())
        if target.suffix == ".xlsx":  # the one download that holds all the tables
            others = [name for name in self._rows.lengths if name != MAIN]

            def beside() -> dict[str, Iterator[Values]]:
                return {name: self._all(name) for name in others}

            write_tables(self._all(MAIN), target, None, columns, beside, typed)
        else:
            write(self._all(table), target, columns=columns * (table == MAIN), typed=typed)

    def _all(self, table: str) -> Iterator[Values]:
        arranged = self._arrangement.applied if table == MAIN else self._arrangement.beside
        for row in self._rows.all(table):
            row.pop(PLACE, None)
            yield arranged(row)

    def _reading(self) -> ShownRows:
        source, settings = str(self._run), self.settings
        if self.view == "pages":
            return self._kept("pages", partial(readings.read_pages, source))
        if self.view == "documents":
            return self._kept("documents", partial(readings.read_documents, source))
        if self.view == "changes":
            folder.open_run(self.earlier).close()
            asked = (self.earlier, source, self._templates, settings.key, settings.leave_out)
            return self._kept("changes", partial(_changes, self._records(), *asked))
        if (settings.types or settings.column_types) and not is_forum(self._run):
            typing = (source, self._templates, settings.types, settings.column_types)
            return self._kept("typed", partial(_typed, self._records(), *typing))
        return self._records()

    def _records(self) -> ShownRows:
        source = str(self._run)
        if is_forum(self._run):
            return self._kept(
                "text", partial(readings.read_posts, source, self.settings.real_names)
            )
        return self._kept("text", partial(readings.read_records, source, self._templates, {}))


def _known(records: ShownRows) -> dict[str, int]:
    """The settings may still name a column that has since been removed in the Pick step."""
    records.is_whole(wait=True)
    return records.filled()


def _typed(
    records: ShownRows,
    source: str,
    templates: readings.Templates,
    types: bool,
    by_column: dict[str, str],
    findings: Findings,
) -> Rows:
    known = _known(records)
    chosen = {name: choice for name, choice in by_column.items() if name in known}
    options = {"types": types, "column_types": chosen}
    return readings.read_records(source, templates, options, findings)


def _changes(
    records: ShownRows,
    earlier: str,
    source: str,
    templates: readings.Templates,
    key: str,
    leave_out: list[str],
    findings: Findings,
) -> Rows:
    known = [name for name in _known(records) if name[:1] != "_"]
    ignore = [name for name in leave_out if name in known and name != key]
    return readings.read_changes(earlier, source, templates, key * (key in known), ignore, findings)


def _on_show(row: Values, names: dict[str, str]) -> Values:
    def text(value: Any) -> str:
        return cell_text(value) if value is None or isinstance(value, list) else iso_text(value)

    cells = {new: text(row.get(name)) for name, new in names.items()}
    return cells | {name: row[name] for name in _SOURCE if name in row}
