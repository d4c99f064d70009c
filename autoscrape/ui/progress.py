"""A run's state, as the list of runs and the Run step show it."""

import os
from itertools import chain, islice
from pathlib import Path
from typing import Any

from autoscrape.plan.checks import plan_as_stored
from autoscrape.plan.plan_file import plan_toml, with_paths
from autoscrape.plan.sharing import command_line
from autoscrape.run.summary import summarise, task_as_json
from autoscrape.store.model import MISSING, NO_FORM, Outcome, Task
from autoscrape.store.run import Run
from autoscrape.ui.runs import Effort

_LISTED = 200
_WORST_FIRST = sorted(Outcome, key=lambda o: (o == Outcome.PENDING, o not in MISSING))


def headline(run: Run, effort: Effort | None) -> dict[str, Any]:
    summary, plan = summarise(run, most=0), run.plan
    asked = [*plan.get("fill", ()), *plan.get("each", ()), plan.get("between")]
    return summary.as_json() | {
        "source": str(run),
        "url": plan.get("urls", [""])[0],
        "asked": list(filter(None, asked)),
        "searching": plan_as_stored(plan).searches or not summary.has_form,
        "conclusion": summary.conclusion,
        "started": run.started_at,
        "going": effort is not None and not effort.over.is_set(),
        "stopping": effort is not None and effort.stopping.is_set(),
        "error": str(effort.error) if effort and effort.error else None,
    }


def in_full(run: Run, effort: Effort | None, only: Outcome | None) -> dict[str, Any]:
    latest = run.latest_page()
    here = f"{Path.cwd()}{os.sep}"
    plan = plan_as_stored(with_paths(run.plan, lambda path: path.removeprefix(here)))
    tasks = _tasks(run, plan.searches or bool(run.note(NO_FORM)), only)
    return headline(run, effort) | {
        "doing": effort and effort.latest,
        "latest": latest and {"file": latest.path.as_posix(), "url": latest.url},
        "tasks": list(map(task_as_json, tasks)),
        "unlisted": len(tasks) == _LISTED,
        "command": command_line(plan),
        "plan": plan_toml(plan),
    }


def _tasks(run: Run, searching: bool, only: Outcome | None) -> list[Task]:
    """Whatever is missing, then the searches; in a crawl, the pages."""
    usual = "search" if searching else "page"
    groups = (
        run.tasks(outcome, kind=None if outcome in MISSING else usual)
        for outcome in ([only] if only else _WORST_FIRST)
    )
    tasks = islice(chain.from_iterable(groups), _LISTED)
    return sorted(tasks, key=lambda t: (t.verdict.outcome not in MISSING[1:], t.id))
