"""The runs that this workbench carries out, each on a thread that outlives the tab."""

import logging
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.plan.checks import OPTIONS, plan_from
from autoscrape.plan.inputs import VARIABLE
from autoscrape.plan.plan import BROWSER, PACE, Plan
from autoscrape.plan.plan_file import with_paths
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


@dataclass
class Effort:
    """One go at a run."""

    plan: Plan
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

    def start(self, plan: Plan, retry: int | None = None) -> str:
        """The run's name, as soon as it has one."""
        going = (e for e in list(self._efforts.values()) if not e.over.is_set())
        if any(effort.plan.output == plan.output for effort in going):
            raise UsageError("A run on this site is still going. Wait for it, or stop it first.")
        effort = Effort(plan)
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
        effort = self.effort(run)
        self.start(effort.plan if effort else self._stored_plan(run, secrets), run.number)

    def secrets_wanted(self, run: Run) -> list[str]:
        """The store has variables in place of passwords; only this launch's runs know them."""
        return [] if self.effort(run) else list(dict.fromkeys(VARIABLE.findall(str(_asked(run)))))

    def _stored_plan(self, run: Run, secrets: Mapping[str, str]) -> Plan:
        if run.note("command") or "topic" in run.plan or "warc_directory" in run.plan:
            raise UsageError("This kind of run is taken up again by the command that began it.")
        if not all(secrets.get(name) for name in self.secrets_wanted(run)):
            raise UsageError("Passwords are never saved. Type them again to go on.")

        def restored(value: Any) -> Any:
            if isinstance(value, list):
                return [restored(each) for each in value]
            return VARIABLE.sub(lambda v: secrets[v[1]], value) if isinstance(value, str) else value

        options = {name: restored(value) for name, value in _asked(run).items()}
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
            name(run_plan(effort.plan, watch=watch, retry=retry).source)
        except AutoScrapeError as error:
            effort.error = error
        except Exception as error:
            log.exception("The run ended on a fault.")
            effort.error = AutoScrapeError(f"The run ended on a fault of ours: {error!r}.")
        finally:
            effort.over.set()
            effort.begun.set()


def _asked(run: Run) -> dict[str, Any]:
    elsewhere = {
        *_OF_THE_LAUNCH,
        "output",
        "export",
        "template",
        "all_fields",
        "types",
        "column_type",
    }
    return {name: value for name, value in run.plan.items() if name not in elsewhere}
