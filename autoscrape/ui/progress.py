"""A run's state, as the list of runs and the Run step show it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from autoscrape.forum.run import verdict_line
from autoscrape.plan.checks import plan_as_stored
from autoscrape.plan.inputs import VARIABLE
from autoscrape.plan.plan_file import plan_toml, with_paths
from autoscrape.plan.sharing import command_line
from autoscrape.run.summary import summarise, task_as_json
from autoscrape.store.caps import met_cap
from autoscrape.store.model import MISSING, NO_FORM, Outcome, Task
from autoscrape.store.run import Run
from autoscrape.ui.runs import Effort, can_exhaust, is_forum
from autoscrape.ui.wording import reworded

_LISTED = 200
_FIRST = (*MISSING[1:], Outcome.UNVERIFIED)  # what the user most needs to see
_NAME_LENGTH = 80


def name_of(run: Run) -> str:
    """What was asked, in a few words."""
    plan = plan_as_stored(run.plan)
    typed = [*plan.fill, *plan.each, *filter(None, [plan.between])]
    parts = [text.replace("=", ": ", 1) for text in typed if not VARIABLE.search(text)]
    parts += [f"Each row of {Path(plan.each_row).name}"] if plan.each_row else []
    parts += ["Everything behind the form"] * plan.exhaust
    parts += [f"Pages about {plan.topic}"] if plan.topic else []
    usual = "A search" if plan.searches else "The list" if run.note(NO_FORM) else "Its pages"
    name = "Forum posts" if is_forum(run) else ", ".join(parts) or usual
    return name if len(name) <= _NAME_LENGTH else f"{name[:_NAME_LENGTH]}…"


def file_stem(run: Run) -> str:
    """For a download: the site, what was asked, and the day."""
    address = urlsplit(run.plan.get("urls", [""])[0])
    last = address.path.rstrip("/").rpartition("/")[2]
    return f"{address.hostname or ''} {last[:30]} {name_of(run)[:40]} {run.started_at[:10]}"


def headline(run: Run, effort: Effort | None) -> dict[str, Any]:
    summary = summarise(run, most=0)
    going = effort is not None and not effort.over.is_set()
    error = str(effort.error) if effort and effort.error else None if going else summary.failure
    return summary.as_json() | {
        "source": str(run),
        "url": run.plan.get("urls", [""])[0],
        "name": name_of(run),
        "searching": plan_as_stored(run.plan).searches or not summary.has_form,
        "forum": is_forum(run) and (verdict_line(run) or "No thread was read yet."),
        "has_form": summary.has_form,
        "conclusion": reworded(summary.conclusion),
        "remarks": list(map(reworded, summary.remarks)),
        "started": run.started_at,
        "going": going,
        "stopping": effort is not None and effort.stopping.is_set(),
        "error": error and reworded(error),
    }


def in_full(run: Run, effort: Effort | None, only: Outcome | None, start: int) -> dict[str, Any]:
    latest = run.latest_page()
    here = f"{Path.cwd()}{os.sep}"
    plan = plan_as_stored(with_paths(run.plan, lambda path: path.removeprefix(here)))
    state = headline(run, effort)
    kind = "search" if state["searching"] else "thread" if state["forum"] else "page"
    tasks = list(islice(_tasks(run, kind, only), start, start + _LISTED + 1))
    short = [] if state["going"] else list(run.tasks(Outcome.INCOMPLETE, kind="search"))
    capped = sum(task.verdict.capped for task in short)
    return state | {
        "doing": effort and effort.latest,
        "latest": latest and {"file": latest.path.as_posix(), "url": latest.url},
        "tasks": [
            task_as_json(t) | {"reason": reworded(t.verdict.reason)} for t in tasks[:_LISTED]
        ],
        "more": len(tasks) > _LISTED,
        "size": _LISTED,
        "capped": capped * plan.searches,
        "only_capped": plan.searches and sum(map(met_cap, short)) == run.counts().missing > 0,
        "can_exhaust": can_exhaust(plan),
        "command": command_line(plan, command="forum" if state["forum"] else None),
        "plan": None if state["forum"] else plan_toml(plan),
    }


def _tasks(run: Run, kind: str, only: Outcome | None) -> Iterator[Task]:
    """Whatever is missing or unverified, then the searches; in a crawl, the pages."""
    for outcome in [only] if only else _FIRST:
        yield from run.tasks(outcome, kind=None if outcome in _FIRST else kind)
    if not only:
        yield from (task for task in run.tasks_in_order(kind) if task.verdict.outcome not in _FIRST)
