"""The searches that a plan would send."""

import tempfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from autoscrape.plan.logins import without_logins
from autoscrape.plan.plan import Plan
from autoscrape.plan.secrets import MASK
from autoscrape.plan.sharing import possible_passwords
from autoscrape.run.look import visiting
from autoscrape.run.runner import job_for
from autoscrape.store.writer import RunWriter


def planned_searches(plan: Plan) -> Iterator[str]:
    """The site is asked only for the options behind `*` and --exhaust."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        RunWriter(Path(scratch), {}, "") as run,
        visiting(plan) as visitor,
    ):
        plan = without_logins(plan)
        job = job_for(plan)(plan, run)
        for url in plan.urls:
            for line in job.listed(url, visitor):
                yield visitor.secrets.hide(reduce(_masked, possible_passwords(plan), line))


def _masked(line: str, value: str) -> str:
    return line.replace(f"={value}", f"={MASK}")
