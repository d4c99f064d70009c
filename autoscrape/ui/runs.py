"""The runs that this workbench carries out, each on a thread that outlives the tab."""

import logging
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from autoscrape.errors import AutoScrapeError, LoginFailed, UsageError
from autoscrape.forum.run import Forum
from autoscrape.plan.checks import OPTIONS, checked, plan_as_stored, plan_from
from autoscrape.plan.inputs import VARIABLE
from autoscrape.plan.plan import BROWSER, PACE, Plan
from autoscrape.plan.plan_file import with_paths
from autoscrape.plan.sharing import shareable
from autoscrape.run.runner import run_plan
from autoscrape.store.run import Run
from autoscrape.ui.description import Extras, refuse_variables
from autoscrape.ui.folder import inside

log = logging.getLogger(__name__)

# A stored plan may have come from anywhere, so how it reached the site is the launch's to say.
_OF_THE_LAUNCH = {
    name
    for name, option in OPTIONS.items()
    if option.metadata.get("group") in (BROWSER, PACE) and name not in Extras.model_fields
}

_FILES_ELSEWHERE = {"warc_directory", "scorer_model", "relevant", "irrelevant", "terms"}


@dataclass
class Effort:
    """One go at a run."""

    plan: Plan
    forum: bool = False
    source: str = ""
    latest: str = ""  # the label of the task in hand
    error: AutoScrapeError | None = None
    begun: threading.Event = field(default_factory=threading.Event)
    stopping: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)


class Runs:
    def __init__(self, launched_with: Mapping[str, Any]) -> None:
        self._launched_with = launched_with
        self._efforts: dict[str, Effort] = {}

    def effort(self, run: Run) -> Effort | None:
        return self._efforts.get(str(run))

    def start(self, plan: Plan, retry: int | None = None, *, forum: bool = False) -> str:
        """The run's name, as soon as it has one."""
        going = (e for e in list(self._efforts.values()) if not e.over.is_set())
        if any(effort.plan.output == plan.output for effort in going):
            raise UsageError("A run on this site is still going. Wait for it, or stop it first.")
        effort = Effort(plan, forum)
        threading.Thread(target=self._carry_out, args=(effort, retry), daemon=True).start()
        effort.begun.wait()
        if effort.error and not effort.source:
            raise effort.error
        return effort.source

    def stop(self, run: Run) -> None:
        if effort := self.effort(run):
            effort.stopping.set()

    def stop_all(self) -> None:
        efforts = list(self._efforts.values())
        for effort in efforts:
            effort.stopping.set()
        for effort in efforts:
            effort.over.wait()

    def resume(self, run: Run, secrets: Mapping[str, str]) -> None:
        self.start(self._plan_of(run, secrets), run.number, forum=is_forum(run))

    def again(self, run: Run, secrets: Mapping[str, str], *, split: bool) -> str:
        """A new run of the same job; to `split` it, one that narrows its search as need be."""
        plan = self._plan_of(run, secrets)
        plan = checked(replace(plan, exhaust=True, yes=True)) if split else plan
        return self.start(plan, forum=is_forum(run))

    def secrets_wanted(self, run: Run) -> list[str]:
        """The store has variables in place of passwords; only this launch's runs know them."""
        wanted = VARIABLE.findall(str(_asked(self.shareable_plan(run))))
        return [] if self._known_plan(run) else list(dict.fromkeys(wanted))

    def shareable_plan(self, run: Run) -> dict[str, Any]:
        """Until its form has been seen, the store hides every value, as it may be a password."""
        return shareable(effort.plan) if (effort := self.effort(run)) else run.plan

    def _known_plan(self, run: Run) -> Plan | None:
        effort = self.effort(run)
        return effort.plan if effort and not isinstance(effort.error, LoginFailed) else None

    def _plan_of(self, run: Run, secrets: Mapping[str, str]) -> Plan:
        if known := self._known_plan(run):
            return known
        is_other = run.note("command") and not run.identity.endswith(_plain_forum_identity(run))
        if is_other or not _FILES_ELSEWHERE.isdisjoint(run.plan):
            raise UsageError("This kind of run is taken up again by the command that began it.")
        if not all(secrets.get(name) for name in self.secrets_wanted(run)):
            raise UsageError("Passwords are never saved. Type them again to go on.")

        def restored(value: Any) -> Any:
            if isinstance(value, list):
                return [restored(each) for each in value]
            return VARIABLE.sub(lambda v: secrets[v[1]], value) if isinstance(value, str) else value

        asked = _asked(self.shareable_plan(run))
        options = {name: restored(value) for name, value in asked.items()}
        refuse_variables(str(options))
        plan = plan_from({**self._launched_with, **with_paths(options, lambda p: str(inside(p)))})
        return replace(plan, output=str(run.folder))

    def _carry_out(self, effort: Effort, retry: int | None) -> None:
        def name(source: str) -> None:
            effort.source, self._efforts[source] = source, effort
            effort.begun.set()

        def watch(run: Run, latest: str) -> bool:
            effort.latest = latest
            name(str(run))
            return not effort.stopping.is_set()

        try:
            how = _as_forum(effort.plan) if effort.forum else {}
            name(run_plan(effort.plan, watch=watch, retry=retry, **how).source)
        except AutoScrapeError as error:
            effort.error = error
        except Exception as error:
            log.exception("The run ended on a fault.")
            effort.error = AutoScrapeError(f"The run ended on a fault of ours: {error!r}.")
        finally:
            effort.over.set()
            effort.begun.set()


def is_forum(run: Run) -> bool:
    return bool(run.note("command") == "autoscrape forum")


def can_exhaust(plan: Plan) -> bool:
    return plan.searches and not (plan.exhaust or plan.each or plan.each_row or plan.input)


def _as_forum(plan: Plan) -> dict[str, Any]:
    return Forum(plan.urls).how(plan, (), learn_only=False, refetch=False)


def _plain_forum_identity(run: Run) -> str:
    """Of a crawl with no plan file or configuration of the user's own."""
    plan = replace(plan_as_stored(run.plan), output=str(run.folder))
    return str(_as_forum(plan)["job_identity"])


def _asked(options: Mapping[str, Any]) -> dict[str, Any]:
    elsewhere = {
        *_OF_THE_LAUNCH,
        "output",
        "export",
        "template",
        "all_fields",
        "types",
        "column_type",
    }
    asked = {name: value for name, value in options.items() if name not in elsewhere}
    is_list_by_export = plan_as_stored(options).takes_list > plan_as_stored(asked).takes_list
    return asked | {"maxdepth": 0} if is_list_by_export else asked
