"""One look at a site, outside any run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from autoscrape.errors import AutoScrapeError
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.page import Page
from autoscrape.plan.logins import without_logins
from autoscrape.plan.plan import Plan
from autoscrape.plan.secrets import Secrets
from autoscrape.run.fleet import Fleet
from autoscrape.text.messages import site_answered


@contextmanager
def visiting(plan: Plan) -> Iterator[Visitor]:
    secrets = Secrets(plan)
    with secrets.unprinted(), Fleet(replace(plan, workers=1)) as fleet:
        yield fleet.visitor(secrets)


def start_page(plan: Plan, visitor: Visitor) -> Page:
    """The plan's first address, after its first steps."""
    page = visitor.open(without_logins(plan).urls[0])
    if page.status >= 400:
        raise AutoScrapeError(f"{site_answered(page.status, page.url)} Check the address.")
    return page
