"""The requests of the whole workbench, step by step."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request, send_file
from pydantic import TypeAdapter

from autoscrape.errors import UsageError
from autoscrape.extract.sources import counted_shape, model_pages
from autoscrape.page.forms.form import Form
from autoscrape.plan.column_types import checked_choices
from autoscrape.plan.plan import Plan
from autoscrape.store.model import Outcome
from autoscrape.store.run import Run
from autoscrape.text.words import words
from autoscrape.ui import folder, preview, progress
from autoscrape.ui.description import Description
from autoscrape.ui.folder import TableSettings
from autoscrape.ui.pick.choices import History
from autoscrape.ui.pick.picker import Picker, PickRequest
from autoscrape.ui.practice import Practice
from autoscrape.ui.redescribing import description_of
from autoscrape.ui.runs import Runs, is_forum
from autoscrape.ui.server import saved_page
from autoscrape.ui.sheets import SheetRequest, match_sheet
from autoscrape.ui.take.sources import SourceRequest, source_of
from autoscrape.ui.take.tables import Readings, Table
from autoscrape.ui.wording import LABELS

Answer = dict[str, Any]
_FORMATS = ("csv", "xlsx", "json", "zip")
_LOOKS_KEPT = 8


class Workbench:
    def __init__(self, launched_with: Mapping[str, Any]) -> None:
        self._launched_with = launched_with
        self._practice = Practice()
        self._runs = Runs(launched_with)
        self._draft: object = None  # what Describe holds, for a tab that is opened anew
        self._forms: dict[str, list[Form]] = {}  # of the latest looks, to match a sheet to
        self._picker = lru_cache(maxsize=4)(_picker)
        self._picking = threading.Lock()
        self._readings = Readings()
        self.routes = Blueprint("workbench", __name__)
        views = (self.start, self.runs, self.run, self.description, self.rows, self.download)
        for view in (*views, self.page):
            self.routes.get(f"/{view.__name__}")(view)
        describing = (self.demo, self.draft, self.look, self.upload, self.sheet, self.plan)
        running = (self.trial, self.begin, self.stop, self.resume, self.again)
        for action in (*describing, *running, self.pick, self.arrange, self.source):
            self.routes.post(f"/{action.__name__}")(action)

    def close(self) -> None:
        self._runs.stop_all()
        self._readings.close()
        preview.forget_trial()
        self._practice.close()

    def start(self) -> Answer:
        return {"folder": str(Path.cwd()), "draft": self._draft, "labels": LABELS}

    def demo(self) -> Answer:
        return {"portals": self._practice.portals()}

    def draft(self) -> Answer:
        self._draft = request.json
        return {}

    def look(self) -> Answer:
        (answer, forms), name = preview.look_at(self._plan_to_visit()), secrets.token_hex(4)
        self._forms = dict([*self._forms.items(), (name, forms)][-_LOOKS_KEPT:])
        return answer | {"look": name}

    def upload(self) -> Answer:
        return {"file": folder.keep_upload(request.args["name"], request.get_data())}

    def sheet(self) -> Answer:
        asked = SheetRequest.model_validate(request.json)
        if not 0 <= asked.form < len(forms := self._forms.get(asked.look, [])):
            raise UsageError("The page was opened too long ago. Press “Open page” again.")
        return match_sheet(asked, forms[asked.form])

    def plan(self) -> Answer:
        description = _description()
        return preview.in_writing(description.plan(self._launched_with), description)

    def trial(self) -> Answer:
        return preview.try_first_page(self._plan_to_visit())

    def begin(self) -> Answer:
        source = self._runs.start(self._plan_to_visit(), forum=_description().forum)
        with folder.open_run(source) as run:
            if earlier := run.previous():
                folder.inherit(run, earlier)
        return {"source": source}

    def runs(self) -> Answer:
        found = [progress.headline(run, self._runs.effort(run)) for run in folder.all_runs()]
        return {"runs": sorted(found, key=lambda run: run["started"], reverse=True)}

    def run(self) -> Answer:
        with _run() as run:
            only = request.args.get("only", type=Outcome)
            state = progress.in_full(run, self._runs.effort(run), only, _start())
            return state | {"secrets": self._runs.secrets_wanted(run)}

    def description(self) -> Answer:
        with _run() as run:
            return description_of(self._runs.shareable_plan(run), forum=is_forum(run)).model_dump()

    def stop(self) -> Answer:
        with _run() as run:
            self._runs.stop(run)
        return {}

    def resume(self) -> Answer:
        with _run() as run:
            self._practice.serve_for(run.plan["urls"][0])
            self._runs.resume(run, _secrets())
        return {}

    def again(self) -> Answer:
        with _run() as run:
            self._practice.serve_for(run.plan["urls"][0])
            source = self._runs.again(run, _secrets(), split="split" in request.args)
            with folder.open_run(source) as new:
                folder.inherit(new, run, compare="split" not in request.args)
        return {"source": source}

    def pick(self) -> Answer:
        details = request.args.get("pages") == "details"
        change = PickRequest.model_validate(request.json)
        with _run() as run, self._picking:
            pages = run.counts().pages
            picker = self._picker(str(run), details, sum(pages.values()))
            file = folder.template_file(run, details).with_suffix(".json")
            history = folder.read_model(file, History)
            history.follow(folder.read_template(run, details))
            before = list(history.states)
            answer = picker.answer(change, history)
            if history.states != before:
                folder.keep_model(file, history)
                folder.keep_template(run, details, history.now.text)
            return answer | {"details": any(role == "detail" for role, _ in pages)}

    def rows(self) -> Answer:
        asked = request.args.get("table", ""), _start(), request.args.get("containing", "")
        with _run() as run:
            return self._table(run).shown(*asked) | {"name": progress.name_of(run)}

    def arrange(self) -> Answer:
        settings = TableSettings.model_validate(request.json)
        checked_choices(settings.column_types)
        settings.arrangement.names(name for name, _ in settings.columns)
        with _run() as run:
            folder.keep_settings(run, settings)
        return {}

    def source(self) -> Answer:
        with _run() as run:
            return source_of(run, SourceRequest.model_validate(request.json))

    def download(self) -> Response:
        if (format := request.args["format"]) not in _FORMATS:
            raise UsageError(f"The formats are {', '.join(_FORMATS)}.")
        with _run() as run:
            table, target = self._table(run), folder.export_file(run, format)
            side = request.args.get("table", "") * (format != "xlsx")
            table.save(side, target)
            part = side if table.view == "records" else table.view
            name = "-".join(words(f"{progress.file_stem(run)} {part[:30]}"))
        return send_file(target.resolve(), as_attachment=True, download_name=f"{name}.{format}")

    def page(self) -> Response:
        path = folder.inside(request.args["file"])
        if path.suffix != ".html":
            raise folder.Outside(f"{path} is not a saved page.")
        return saved_page(path, folder.inside(f"{path}.css"))

    def _plan_to_visit(self) -> Plan:
        plan = _description().plan(self._launched_with)
        self._practice.serve_for(plan.urls[0])
        return plan

    def _table(self, run: Run) -> Table:
        effort = self._runs.effort(run)
        growing = bool(effort and not effort.over.is_set() and "fresh" not in request.args)
        return Table(run, request.args.get("view"), partial(self._readings.of, growing=growing))


def _description() -> Description:
    return Description.model_validate(request.json)


def _secrets() -> dict[str, str]:
    return TypeAdapter(dict[str, str]).validate_python(request.json)


def _start() -> int:
    return min(max(0, request.args.get("start", 0, int)), 2**53)


def _run() -> Run:
    return folder.open_run(request.args["run"])


def _picker(source: str, details: bool, pages_so_far: int) -> Picker:
    pages = model_pages(source, details=details)
    return Picker([replace(p, path=folder.inside(p.path)) for p in pages], counted_shape(source))
