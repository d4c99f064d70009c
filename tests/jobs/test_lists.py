"""The walk through a list needs no form or search."""

import pytest

from autoscrape.jobs.job import Job
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.walk import ListWalk
from autoscrape.plan.checks import plan_from
from autoscrape.run.runner import run_plan
from autoscrape.store.model import Advance, Outcome, Reason, Task
from autoscrape.store.run import Run
from tests.support.pages import listing
from tests.support.records import records, tokens, tokens_in

ROWS = records(25)


def walking(role):
    class BareList(Job):
        def begin(self):
            return Advance(tasks=[Task("list", "list", self.plan.urls[0])])

        def work(self, task, visitor):
            def first():
                return ListView.first(visitor.open(task.label))

            walk = ListWalk(self.plan, self.run, task, visitor, role)
            yield walk.end((yield from walk.through(first(), first)))

    return BareList


@pytest.mark.parametrize("role", ["result", "crawl", "detail"])
@pytest.mark.parametrize(
    ("next_text", "ending"),
    [
        ("Next", (Outcome.COMPLETE, Reason.LAST_PAGE, 25)),
        (None, (Outcome.INCOMPLETE, Reason.SHORT_OF_TOTAL, 10)),
    ],
)
def test_a_list_is_walked_and_judged_in_any_role(site, tmp_path, role, next_text, ending):
    site.route("/")(lambda request: listing(request, ROWS, next_text=next_text))
    plan = plan_from({"url": site.url, "backend": "requests", "output": tmp_path})

    with Run.open(run_plan(plan, job=walking(role)).source) as run:
        verdict = run.task("list").verdict
        saved = "".join(page.path.read_text("utf-8") for page in run.pages(role))

    assert (verdict.outcome, verdict.code, verdict.rows) == ending
    assert tokens_in(saved) == tokens(ROWS[: verdict.rows])
