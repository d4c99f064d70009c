"""One look at a site, outside any run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from autoscrape.errors import AutoScrapeError
from autoscrape.jobs.visitor import Visitor
from autoscrape.page.forms.form import forms
from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Page
from autoscrape.plan.logins import without_logins
from autoscrape.plan.plan import Plan
from autoscrape.plan.secrets import Secrets
from autoscrape.run.fleet import Fleet
from autoscrape.text.messages import site_answered

_FEW_WORDS = 200  # characters, as in the toolbar of an application that is still empty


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
    # An application may draw itself only when its server sends it over a socket.
    return page if _has_content(page) else visitor.driver.refreshed(page, _has_content)


def _has_content(page: Page) -> bool:
    return bool(forms(page) or listings(page)) or len(page.text) > _FEW_WORDS
