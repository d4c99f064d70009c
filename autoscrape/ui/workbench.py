"""The requests of the whole workbench, step by step."""

import threading
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request, send_file
from pydantic import TypeAdapter

from autoscrape import demo
from autoscrape.errors import UsageError
from autoscrape.extract.sources import counted_shape, model_pages
from autoscrape.page import urls
from autoscrape.plan.tables import read_table
from autoscrape.store.files import safe_name
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from autoscrape.ui import folder, preview, progress
from autoscrape.ui.description import Description
from autoscrape.ui.picking import Picker, PickRequest
from autoscrape.ui.runs import Runs
from autoscrape.ui.server import saved_page
from autoscrape.ui.table import ShownRows

Answer = dict[str, Any]
_FORMATS = ("csv", "xlsx", "json")


class Workbench:
    def __init__(self, launched_with: Mapping[str, Any]) -> None:
        self._launched_with = launched_with
        self._runs = Runs(launched_with)
        self._draft: object = None  # what Describe holds, for a tab that is opened anew
        self._open = ExitStack()
        self._portal = cache(lambda: self._open.enter_context(demo.serve()))
        self._picker = lru_cache(maxsize=4)(_picker)
        self._tables: dict[str, tuple[object, ShownRows]] = {}
        self._tabling = threading.Lock()
        self.routes = Blueprint("workbench", __name__)
        for view in (self.start, self.runs, self.run, self.rows, self.download, self.page):
            self.routes.get(f"/{view.__name__}")(view)
        describing = (self.demo, self.draft, self.look, self.upload, self.plan, self.trial)
        for action in (*describing, self.begin, self.stop, self.resume, self.pick):
            self.routes.post(f"/{action.__name__}")(action)

    def close(self) -> None:
        self._runs.stop_all()
        for _, table in self._tables.values():
            table.discard()
        preview.forget_trial()
        self._open.close()

    def start(self) -> Answer:
        return {"folder": str(Path.cwd()), "draft": self._draft}

    def demo(self) -> Answer:
        return {"url": f"{self._portal().rstrip('/')}/permits"}

    def draft(self) -> Answer:
        self._draft = request.json
        return {}

    def look(self) -> Answer:
        return preview.look_at(_description().plan(self._launched_with))

    def upload(self) -> Answer:
        file = folder.keep_upload(request.args["name"], request.get_data())
        table = read_table(file)
        return {"file": file, "labels": table.labels, "rows": len(table.rows)}

    def plan(self) -> Answer:
        description = _description()
        return preview.in_writing(description.plan(self._launched_with), description.is_secret)

    def trial(self) -> Answer:
        return preview.try_first_page(_description().plan(self._launched_with))

    def begin(self) -> Answer:
        return {"source": self._runs.start(_description().plan(self._launched_with))}

    def runs(self) -> Answer:
        found = [progress.headline(run, self._runs.effort(run)) for run in folder.all_runs()]
        return {"runs": sorted(found, key=lambda run: run["started"], reverse=True)}

    def run(self) -> Answer:
        with _run() as run:
            only = request.args.get("only", type=Outcome)
            state = progress.in_full(run, self._runs.effort(run), only)
            return state | {"secrets": self._runs.secrets_wanted(run)}

    def stop(self) -> Answer:
        with _run() as run:
            self._runs.stop(run)
        return {}

    def resume(self) -> Answer:
        with _run() as run:
            self._runs.resume(run, TypeAdapter(dict[str, str]).validate_python(request.json))
        return {}

    def pick(self) -> Answer:
        details = request.args.get("pages") == "details"
        with _run() as run:
            pages = run.counts().pages
            picker = self._picker(str(run), details, sum(pages.values()))
            change = PickRequest.model_validate(request.json)
            answer = picker.answer(change, folder.read_template(run, details))
            folder.keep_template(run, details, answer["text"])
            return answer | {"details": any(role == "detail" for role, _ in pages)}

    def rows(self) -> Answer:
        start = min(max(0, request.args.get("start", 0, int)), 2**53)
        with _run() as run:
            rows = self._table(run).rows(start, request.args.get("containing", ""))
            return rows | {"automatic": not folder.read_template(run, False)}

    def download(self) -> Response:
        if (format := request.args["format"]) not in _FORMATS:
            raise UsageError(f"The formats are {', '.join(_FORMATS)}.")
        with _run() as run:
            table, target = self._table(run), folder.export_file(run, format)
            name = safe_name(f"{urls.hostname(run.plan['urls'][0])}-{target.name}")
        table.save(target)
        return send_file(target.resolve(), as_attachment=True, download_name=name)

    def page(self) -> Response:
        path = folder.inside(request.args["file"])
        if path.suffix != ".html":
            raise folder.Outside(f"{path} is not a saved page.")
        return saved_page(path, folder.inside(f"{path}.css"))

    def _table(self, run: Run) -> ShownRows:
        """Kept until the run has more pages or other templates."""
        templates = [folder.read_template(run, details) for details in (False, True)]
        version = (templates, run.counts())
        with self._tabling:
            known, table = self._tables.get(str(run), (None, None))
            effort = self._runs.effort(run)
            # While a run goes on, every look would otherwise start the rows afresh.
            growing = effort and not effort.over.is_set() and "fresh" not in request.args
            if table is None or (known != version and not growing):
                if table:
                    table.discard()
                table = ShownRows(str(run), *templates)
                self._tables[str(run)] = (version, table)
            return table


def _description() -> Description:
    return Description.model_validate(request.json)


def _run() -> Run:
    return folder.open_run(request.args["run"])


def _picker(source: str, details: bool, pages_so_far: int) -> Picker:
    pages = model_pages(source, details=details)
    return Picker([replace(p, path=folder.inside(p.path)) for p in pages], counted_shape(source))
